//! Pictures of a board as text: top rank first, level 1 first. What is drawn here reads back.

use std::borrow::Cow;
use std::ops::Range;

use itertools::Itertools;

use super::grid::{self, Grid, Misfit, Reading, Skipped, Sought};
use super::{Board, Geometry, Point, Square};

/// What a diagram shows on a hole.
pub const HOLE: &str = "#";

/// The text of each square's cell.
#[derive(Clone, Debug)]
pub struct Diagram {
    cells: Vec<String>,
    /// For each square, the bytes of its row's line.
    places: Vec<Range<usize>>,
    /// The cells that lie on holes.
    pub holes: Vec<(Point, String)>,
    pub skipped: Vec<Skipped>,
}

impl Diagram {
    /// The one reading of a text that fits the board.
    pub fn read(board: Board, text: &str) -> Result<Diagram, Misfit> {
        Diagram::only(board, board.readings(text)?)
    }

    /// The same, where commas and brackets are parts of cells.
    pub fn read_plain(board: Board, text: &str) -> Result<Diagram, Misfit> {
        Diagram::only(board, grid::literal_readings(text, board.sought())?)
    }

    fn only(board: Board, readings: Vec<Reading>) -> Result<Diagram, Misfit> {
        let reading = &readings[0];
        if let Some(other) = readings.get(1) {
            let message =
                format!("the diagram can be read in two ways: {}, or {}", reading.manner, other.manner);
            return Err(Misfit { place: reading.places[0].clone(), message });
        }
        let diagram = Diagram::lay(board, &reading.grid, &reading.places)?;
        Ok(Diagram { skipped: reading.skipped.clone(), ..diagram })
    }

    /// Lays a grid on the board. Each hole has a cell, or none does. `places` are those of its rows, if known.
    pub fn lay(board: Board, grid: &Grid, places: &[Range<usize>]) -> Result<Diagram, Misfit> {
        let fits = |rows: &Vec<Vec<Point>>| rows.iter().map(Vec::len).eq(grid.rows.iter().map(Vec::len));
        let Some(points) = [board.without_holes(), board].into_iter().map(Board::rows_of_points).find(fits)
        else {
            let [files, ranks] = grid.size();
            let message =
                format!("the diagram is {files} by {ranks}, and does not fit the {} board", board.size());
            return Err(Misfit { place: 0..0, message });
        };
        let (cells, unplaced) = (vec![String::new(); board.area()], vec![0..0; board.area()]);
        let mut diagram = Diagram { cells, places: unplaced, holes: Vec::new(), skipped: Vec::new() };
        for (row, (points, cells)) in points.into_iter().zip(&grid.rows).enumerate() {
            for (point, cell) in points.into_iter().zip(cells) {
                match board.locate(point) {
                    Some(square) => {
                        diagram.cells[square.index()] = cell.clone();
                        diagram.places[square.index()] = places.get(row).cloned().unwrap_or_default();
                    }
                    None => diagram.holes.push((point, cell.clone())),
                }
            }
        }
        Ok(diagram)
    }

    /// As it was written, or `.` for a blank.
    pub fn cell(&self, square: Square) -> &str {
        &self.cells[square.index()]
    }

    pub fn set(&mut self, square: Square, cell: String) {
        self.cells[square.index()] = cell;
    }

    /// The bytes at which a cell, or a part of one, first stands in the text that was read.
    pub fn place(&self, cell: &str, text: &str) -> Range<usize> {
        let holder = self.cells.iter().positions(|other| other == cell || other.split('&').contains(&cell));
        let line = holder
            .map(|index| self.places[index].clone())
            .min_by_key(|line| line.start)
            .unwrap_or(0..text.len());
        text[line.clone()]
            .rfind(cell)
            .map_or(line.clone(), |at| line.start + at..line.start + at + cell.len())
    }
}

/// A cell with any whole number in its shortest form, so that `5`, `05`, `5.0` and `5.00e+00` are one.
pub fn canonical_cell(cell: &str) -> Cow<'_, str> {
    let digits = cell.strip_prefix('-').unwrap_or(cell);
    if let Ok(integer) = cell.parse::<i64>() {
        return if cell.starts_with('+') { cell.into() } else { integer.to_string().into() };
    }
    let is_decimal = digits.starts_with(|first: char| first.is_ascii_digit()) && digits.contains(['.', '+']);
    match cell.parse::<f64>() {
        Ok(number) if is_decimal && number.fract() == 0.0 && number.abs() < 1e15 => {
            (number as i64).to_string().into()
        }
        _ => cell.into(),
    }
}

impl Board {
    fn sought(self) -> Sought {
        Sought::Sized { files: self.files, ranks: self.ranks, levels: self.levels }
    }

    /// The readings of a text that fit this board, of which there is at least one.
    pub fn readings(self, text: &str) -> Result<Vec<Reading>, Misfit> {
        let whole = self.without_holes();
        let found = match self.geometry() {
            Geometry::Hexagonal => whole.ragged_reading(text).map(|only| vec![only]),
            _ => grid::readings(text, self.sought()),
        };
        match found {
            Err(misfit) if whole != self => self.ragged_reading(text).map(|only| vec![only]).or(Err(misfit)),
            found => found,
        }
    }

    /// The squares in the order that a diagram shows them.
    pub fn reading_order(self) -> impl Iterator<Item = Square> {
        let [files, ranks, levels] = self.extent();
        itertools::iproduct!(0..levels, (0..ranks).rev(), 0..files)
            .filter_map(move |(level, rank, file)| self.square([file, rank, level]))
    }

    /// A diagram with its ranks, files and levels labelled. Rows of hexagons are staggered.
    pub fn draw(self, cell: impl Fn(Square) -> String) -> String {
        let is_staggered = self.geometry() == Geometry::Hexagonal;
        let cell = |&point: &Point| self.locate(point).map_or_else(|| HOLE.to_owned(), &cell);
        let rows = self.without_holes().rows_of_points();
        let rows = rows.iter().map(|row| (row[0], row.iter().map(cell).collect_vec())).collect_vec();
        let files = (0..rows[rows.len() - 1].1.len()).map(Board::file_name).collect_vec();
        let widest = rows.iter().flat_map(|row| &row.1).chain(&files).map(|text| text.chars().count()).max();
        // A cell and its space must be of even width, to be halved.
        let width = widest.unwrap_or(1) | usize::from(is_staggered);
        let half_cells = |file: u32, rank: i64| if is_staggered { 2 * i64::from(file) - rank } else { 0 };
        let leftmost =
            rows.iter().map(|(first, _)| half_cells(first.file, first.rank.into())).min().unwrap_or(0);
        let margin = self.ranks.to_string().len();
        let line = |label: String, half_cells: i64, texts: &[String]| {
            let indent = " ".repeat((half_cells - leftmost) as usize * width.div_ceil(2));
            let texts = texts.iter().format_with(" ", |text, write| write(&format_args!("{text:>width$}")));
            format!("{label:>margin$} {indent}{texts}\n")
        };
        let mut levels = rows.chunks(self.ranks).zip(1..).map(|(rows, level)| {
            let heading = if self.solid { format!("level {level}\n") } else { String::new() };
            let body = rows.iter().map(|(first, cells)| {
                line((first.rank + 1).to_string(), half_cells(first.file, first.rank.into()), cells)
            });
            [heading, body.collect(), line(String::new(), half_cells(0, -1), &files)].concat()
        });
        levels.join("\n")
    }
}
