//! A stored diagram, read without its model, whose board and pieces may have changed since.

use itertools::Itertools;

use crate::board::{Board, Offset, Square};

#[derive(Clone, Debug)]
pub struct StoredBoard {
    /// It has no holes: they are cells like any other.
    pub board: Board,
    /// By square.
    cells: Vec<String>,
    /// The lines below the board, which give the routes.
    pub routes: Vec<String>,
}

impl StoredBoard {
    /// `None` unless some board is drawn just so.
    pub fn read(diagram: &str) -> Option<StoredBoard> {
        let is_rank = |line: &&str| line.trim_start().starts_with(|first: char| first.is_ascii_digit());
        let rows =
            diagram.lines().filter(is_rank).map(|line| words(line).skip(1).collect_vec()).collect_vec();
        let levels = diagram.split("\n\n").count();
        let (files, ranks) = (rows.first()?.len(), rows.len() / levels);
        let cells = rows.concat();
        let shapes: [(usize, &dyn Fn() -> Board); 4] = [
            (files * ranks, &|| Board::flat(files, ranks)),
            (files * ranks * levels, &|| Board::with_levels(files, ranks, levels)),
            (3 * files * files.saturating_sub(1) + 1, &|| Board::hexagon(files)),
            (ranks * (ranks + 1) / 2, &|| Board::triangle(ranks)),
        ];
        let boards = shapes.iter().filter(|(area, _)| *area == cells.len() && files * ranks > 0);
        boards.map(|(_, board)| board()).find_map(|board| {
            let by_square = board.reading_order().zip(&cells).sorted().map(|(_, cell)| cell.to_string());
            let cells = by_square.collect_vec();
            let drawn = board.draw(|square| cells[square.index()].clone());
            let routes = format!("{diagram}\n").strip_prefix(&drawn)?.lines().map(String::from).collect();
            Some(StoredBoard { board, cells, routes })
        })
    }

    pub fn cell(&self, square: Square) -> &str {
        &self.cells[square.index()]
    }

    /// Where the two differ. What lies off a board is empty.
    pub fn differences(&self, other: &StoredBoard) -> Vec<Offset> {
        let places = [self, other]
            .into_iter()
            .flat_map(|stored| stored.board.squares().map(|s| stored.board.coordinates(s)));
        places.filter(|&place| self.at(place) != other.at(place)).unique().collect()
    }

    fn at(&self, place: Offset) -> &str {
        self.board.square(place).map_or(".", |square| self.cell(square))
    }

    /// The diagram's lines, with brackets round the cells on some squares, which are sorted.
    pub fn bracketing(&self, marked: &[Square]) -> Vec<String> {
        let drawn = self.board.draw(|square| match marked.binary_search(&square) {
            Ok(_) => format!("[{}]", self.cell(square)),
            Err(_) => format!(" {} ", self.cell(square)),
        });
        // The letters of the files belong under the cells, not under their closing brackets.
        let is_letters = |line: &str| words(line).next() == Some("a");
        drawn.lines().map(|line| line[usize::from(is_letters(line))..].trim_end().to_owned()).collect()
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(' ').filter(|word| !word.is_empty())
}
