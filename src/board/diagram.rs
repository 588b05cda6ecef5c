//! Pictures of a board as text: top rank first, level 1 first. What is drawn here reads back.

use itertools::Itertools;

use super::grid::{Finder, Misfit, Size};
use super::{Board, Geometry, Point, Square};

/// What a diagram shows on a hole.
pub const HOLE: &str = "#";

/// The text of each square's cell.
#[derive(Clone, Debug)]
pub struct Diagram<'a> {
    cells: Vec<&'a str>,
    /// The cells that lie on holes.
    pub holes: Vec<(Point, &'a str)>,
    /// The lines above and below that are no part of it.
    pub notes: Vec<&'a str>,
}

impl<'a> Diagram<'a> {
    /// Reads a grid of the board's size, however its cells are set apart, framed and labelled. Each hole has a
    /// cell, or none does.
    pub fn read(board: Board, text: &'a str) -> Result<Diagram<'a>, Misfit> {
        let whole = board.without_holes();
        let found = match board.geometry() {
            Geometry::Hexagonal => whole.ragged_cells(text).map(|cells| (cells, Vec::new())),
            _ => board.finder(text).find(&board.size()).map(|grid| (grid.cells, grid.notes)),
        };
        match found {
            Ok((cells, notes)) => Ok(Diagram::of(board, whole, cells, notes)),
            Err(misfit) if misfit.is_ambiguous || whole == board => Err(misfit),
            Err(misfit) => board
                .ragged_cells(text)
                .map(|cells| Diagram::of(board, board, cells, Vec::new()))
                .or(Err(misfit)),
        }
    }

    /// Reads a grid in which commas, brackets and quotes are parts of cells.
    pub fn read_plain(board: Board, text: &'a str) -> Option<Diagram<'a>> {
        let grid = board.finder(text).find_plain().filter(|_| board.geometry() != Geometry::Hexagonal)?;
        Some(Diagram::of(board, board.without_holes(), grid.cells, grid.notes))
    }

    /// The files and ranks of a flat board that the text shows.
    pub fn size(text: &str) -> Result<[usize; 2], Misfit> {
        super::grid::size_of(text).map(|size| [size.files, size.ranks])
    }

    /// From a cell for each square of `drawn`, in reading order.
    fn of(board: Board, drawn: Board, found: Vec<&'a str>, notes: Vec<&'a str>) -> Diagram<'a> {
        let (mut cells, mut holes) = (vec![""; board.area()], Vec::new());
        for (point, cell) in drawn.reading_order().map(|square| drawn.point(square)).zip(found) {
            match board.locate(point) {
                Some(square) => cells[square.index()] = cell,
                None => holes.push((point, cell)),
            }
        }
        Diagram { cells, holes, notes }
    }

    /// A slice of the text that was read, or `.` for a blank.
    pub fn cell(&self, square: Square) -> &'a str {
        self.cells[square.index()]
    }

    /// The same diagram, with each cell rewritten.
    pub fn map(mut self, rewrite: impl Fn(&'a str) -> &'a str) -> Diagram<'a> {
        self.cells.iter_mut().for_each(|cell| *cell = rewrite(cell));
        self
    }
}

impl Board {
    fn finder(self, text: &str) -> Finder<'_> {
        Finder { text, size: Size { files: self.files, ranks: self.ranks, levels: self.levels } }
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
