//! Where the cells of a board lie in a drawing, and the paths round them.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::drawing::Point;
use crate::board::{Board, Geometry, Offset, Square};

/// The width of a cell, and of a chessman's outline.
pub const SIDE: i64 = 100;
/// Room for the names of ranks and files.
pub const MARGIN: i64 = 60;
/// Room for a line of words.
pub const LINE: i64 = 60;
/// From one rank of hexagons to the next: `SIDE * √3 / 2`.
const HEXAGON_PITCH: i64 = 87;

/// A cell's corners about its centre, clockwise, each with the neighbour across the edge that follows it.
const SQUARE: [(Point, Offset); 4] =
    [([-50, -50], [0, 1, 0]), ([50, -50], [1, 0, 0]), ([50, 50], [0, -1, 0]), ([-50, 50], [-1, 0, 0])];
const HEXAGON: [(Point, Offset); 6] = [
    ([0, -58], [1, 1, 0]),
    ([50, -29], [1, 0, 0]),
    ([50, 29], [0, -1, 0]),
    ([0, 58], [-1, -1, 0]),
    ([-50, 29], [-1, 0, 0]),
    ([-50, -29], [0, 1, 0]),
];

/// How many of so many things to put in a row.
pub fn columns(things: usize) -> i64 {
    if things <= 3 { things as i64 } else { ((things - 1).isqrt() + 1).min(6) as i64 }
}

/// A panel for each level: in rows, level 1 first.
#[derive(Clone, Copy)]
pub struct Panels {
    pub board: Board,
    across: i64,
    each: Point,
    /// The centre of a1 in its panel.
    origin: Point,
}

impl Panels {
    pub fn of(board: Board) -> Panels {
        let mut panels = Panels { board, across: columns(board.levels), each: [0; 2], origin: [0; 2] };
        let [files, ranks, _] = board.extent();
        let heading = if board.solid { LINE } else { MARGIN / 3 };
        let drop = -panels.displacement([0, ranks - 1])[1];
        // The middle rank of a hexagon starts to the left of a1.
        let whole = board.without_holes();
        let lefts = (0..ranks).filter(|&rank| whole.square([0, rank, 0]).is_some());
        let overhang = lefts.map(|rank| -panels.displacement([0, rank])[0]).max().unwrap_or(0);
        panels.origin = [MARGIN + SIDE / 2 + overhang, heading + SIDE / 2 + drop];
        panels.each = [files * SIDE + 2 * MARGIN, heading + drop + SIDE + MARGIN];
        panels
    }

    /// The same, with so much more room at the left, the right, the top and the bottom of each panel.
    pub fn widened(mut self, [left, right, top, bottom]: [i64; 4]) -> Panels {
        self.origin = [self.origin[0] + left, self.origin[1] + top];
        self.each = [self.each[0] + left + right, self.each[1] + top + bottom];
        self
    }

    pub fn is_hexagonal(self) -> bool {
        self.board.geometry() == Geometry::Hexagonal
    }

    pub fn size(self) -> Point {
        let rows = (self.board.levels as i64 + self.across - 1) / self.across;
        [self.across * self.each[0], rows * self.each[1]]
    }

    /// How far so many files and ranks move a point.
    pub fn displacement(self, [right, up]: [i64; 2]) -> Point {
        if self.is_hexagonal() {
            [right * SIDE - up * SIDE / 2, -up * HEXAGON_PITCH]
        } else {
            [right * SIDE, -up * SIDE]
        }
    }

    /// The centre of a cell, which may be a hole or lie off the board.
    pub fn place(self, [file, rank, level]: Offset) -> Point {
        let panel = [level % self.across, level / self.across];
        [0, 1].map(|axis| {
            panel[axis] * self.each[axis] + self.origin[axis] + self.displacement([file, rank])[axis]
        })
    }

    pub fn centre(self, square: Square) -> Point {
        self.place(self.board.coordinates(square))
    }

    fn corners(self) -> &'static [(Point, Offset)] {
        if self.is_hexagonal() { &HEXAGON } else { &SQUARE }
    }

    /// The outline of a cell with this centre, scaled by a percentage.
    pub fn cell(self, [x, y]: Point, scale: i64) -> String {
        let corner = |([right, down], _): &(Point, Offset)| {
            format!("{} {}", x + right * scale / 100, y + down * scale / 100)
        };
        format!("M{}z", self.corners().iter().map(corner).join("L"))
    }

    pub fn cells(self, squares: impl IntoIterator<Item = Square>) -> String {
        squares.into_iter().map(|square| self.cell(self.centre(square), 100)).collect()
    }

    /// Those edges of the squares that `is_drawn` picks, by the square and the step across the edge. Each cell is
    /// scaled by a percentage.
    pub fn edges(
        self,
        squares: impl IntoIterator<Item = Square>,
        scale: i64,
        is_drawn: impl Fn(Square, Offset) -> bool,
    ) -> String {
        let mut path = String::new();
        for square in squares {
            let [x, y] = self.centre(square);
            for ((from, step), (to, _)) in self.corners().iter().circular_tuple_windows() {
                if is_drawn(square, *step) {
                    let [from, to] = [from, to].map(|corner| corner.map(|length| length * scale / 100));
                    path += &format!("M{} {}L{} {}", x + from[0], y + from[1], x + to[0], y + to[1]);
                }
            }
        }
        path
    }

    /// The same border, drawn further inside and unbroken: an edge goes on to meet that of a neighbour in the set.
    pub fn inner_border(self, squares: &[Square], scale: i64) -> String {
        if self.is_hexagonal() {
            return self.border(squares, scale);
        }
        let set: FxHashSet<Square> = squares.iter().copied().collect();
        let step = |square, step: Offset| self.board.leap(square, step).filter(|next| set.contains(next));
        let mut path = String::new();
        for (&square, (_, out)) in squares.iter().cartesian_product(SQUARE) {
            if step(square, out).is_some() {
                continue;
            }
            let end = |along: Offset| {
                let length = match step(square, along) {
                    None => scale / 2,
                    Some(next) if step(next, out).is_none() => SIDE / 2,
                    // The border turns outwards here.
                    Some(_) => SIDE - scale / 2,
                };
                let ([x, y], [right, up]) =
                    (self.centre(square), [0, 1].map(|it| out[it] * scale / 2 + along[it] * length));
                format!("{} {}", x + right, y - up)
            };
            path += &format!("M{}L{}", end([out[1], out[0], 0]), end([-out[1], -out[0], 0]));
        }
        path
    }

    /// The border of a set, which is open where the set goes on round a side that wraps.
    pub fn border(self, squares: &[Square], scale: i64) -> String {
        let set: FxHashSet<Square> = squares.iter().copied().collect();
        let leaves = |square, step| self.board.leap(square, step).is_none_or(|next| !set.contains(&next));
        self.edges(squares.iter().copied(), scale, leaves)
    }
}
