//! Pictures of a board as text: top rank first, level 1 first. What is drawn here reads back.

use std::ops::Range;

use itertools::Itertools;

use super::{Board, Square};

/// The text of each square's cell.
#[derive(Clone, Debug)]
pub struct Diagram<'a>(Vec<&'a str>);

/// Why a text is no diagram of the board.
#[derive(Clone, Debug)]
pub struct Misfit {
    /// The bytes of the row at fault.
    pub place: Range<usize>,
    pub message: String,
}

#[derive(Clone)]
struct Row<'a> {
    place: Range<usize>,
    words: Vec<&'a str>,
}

impl<'a> Diagram<'a> {
    /// Reads bare rows of cells or, failing that, rows with labels and a frame round them.
    pub fn read(board: Board, text: &'a str) -> Result<Diagram<'a>, Misfit> {
        let rows = rows(text);
        let bare = fit(board, &rows);
        if bare.is_err() { fit(board, &unlabelled(board, rows)) } else { bare }
    }

    pub fn cell(&self, square: Square) -> &'a str {
        self.0[square.index()]
    }
}

impl Board {
    /// The squares in the order that a diagram shows them.
    pub fn reading_order(self) -> impl Iterator<Item = Square> {
        let rows = (0..self.levels)
            .flat_map(move |level| (0..self.ranks).rev().map(move |r| level * self.ranks + r));
        rows.flat_map(move |row| (0..self.files).map(move |file| Square::new(row * self.files + file)))
    }

    /// A diagram with its ranks, files and levels labelled.
    pub fn draw(self, cell: impl Fn(Square) -> String) -> String {
        let cells: Vec<String> = self.reading_order().map(cell).collect();
        let files: Vec<String> = (0..self.files).map(Board::file_name).collect();
        let width = cells.iter().chain(&files).map(|text| text.chars().count()).max().unwrap_or(1);
        let margin = self.ranks.to_string().len();
        let line = |label: String, texts: &[String]| {
            format!("{label:>margin$} {}\n", texts.iter().map(|text| format!("{text:>width$}")).join(" "))
        };
        let mut levels = cells.chunks(self.files * self.ranks).zip(1..).map(|(cells, level)| {
            let heading = if self.solid { format!("level {level}\n") } else { String::new() };
            let ranks = cells.chunks(self.files).zip((1..=self.ranks).rev());
            let body: String = ranks.map(|(cells, rank)| line(rank.to_string(), cells)).collect();
            [heading, body, line(String::new(), &files)].concat()
        });
        levels.join("\n")
    }
}

fn rows(text: &str) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let words: Vec<&str> = line.split_whitespace().collect();
        if !words.is_empty() {
            let indent = line.len() - line.trim_start().len();
            rows.push(Row { place: start + indent..start + line.trim_end().len(), words });
        }
        start += line.len();
    }
    rows
}

/// Whether a character may be part of a frame.
pub fn is_bar(character: char) -> bool {
    character == '|' || ('\u{2500}'..='\u{257f}').contains(&character)
}

/// Takes away frames, headings of levels, lines of file letters and the numbers of ranks.
fn unlabelled(board: Board, mut rows: Vec<Row>) -> Vec<Row> {
    let letters: String = (0..board.files).map(Board::file_name).collect();
    rows.retain_mut(|row| {
        row.words = row.words.iter().flat_map(|word| word.split(is_bar)).filter(|w| !w.is_empty()).collect();
        let text = row.words.concat();
        let is_rule = text.is_empty() || text.contains("+-") && text.chars().all(|c| "+-".contains(c));
        let is_heading = row.words.len() == 2 && row.words[0].eq_ignore_ascii_case("level");
        !(is_rule || is_heading || text.eq_ignore_ascii_case(&letters))
    });
    let starts_with_number = |row: &Row| row.words.len() > 1 && row.words[0].parse::<usize>().is_ok();
    let ranks = (1..=board.ranks).rev().map(|rank| rank.to_string()).cycle();
    let counts_down = rows.iter().zip(ranks).take(2).all(|(row, rank)| row.words[0] == rank);
    if counts_down && rows.iter().all(starts_with_number) {
        for row in &mut rows {
            let label = row.words.remove(0);
            if row.words.len() == board.files + 1 && row.words.last() == Some(&label) {
                row.words.pop();
            }
        }
    }
    rows
}

fn fit<'a>(board: Board, rows: &[Row<'a>]) -> Result<Diagram<'a>, Misfit> {
    let plural = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let mut cells = Vec::new();
    for (row, number) in rows.iter().zip(1..) {
        let before = cells.len();
        match row.words[..] {
            [run] if board.files > 1 => cells.extend(run.split_inclusive(|_| true)),
            _ => cells.extend(&row.words),
        }
        if cells.len() - before != board.files {
            let (found, wanted) = (plural(cells.len() - before, "cell"), plural(board.files, "file"));
            let message = format!("row {number} of the diagram has {found}, but the board has {wanted}");
            return Err(Misfit { place: row.place.clone(), message });
        }
    }
    let needed = board.ranks * board.levels;
    if rows.len() != needed {
        let place = rows.get(needed).or(rows.last()).map_or(0..0, |row| row.place.clone());
        let found = plural(rows.len(), "row");
        let message = format!("the diagram has {found}, but the {} board needs {needed}", board.size());
        return Err(Misfit { place, message });
    }
    let mut by_square = vec![""; board.area()];
    board.reading_order().zip(cells).for_each(|(square, cell)| by_square[square.index()] = cell);
    Ok(Diagram(by_square))
}
