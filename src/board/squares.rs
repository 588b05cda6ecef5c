//! A board's size, outline and holes, and the numbering of its squares.
//!
//! Every board lies within a *frame* of files, ranks and levels. Only the squares that it has are numbered, so
//! later stages need not know its outline.

use super::numbering::Numbering;
use super::{Geometry, Point};

/// A square's number: a1, b1, ... rank by rank, then level by level. Holes have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u32);

impl Square {
    pub fn new(index: usize) -> Square {
        Square(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// So many files, ranks and levels: a move, or a square's distance from a1.
pub type Offset = [i64; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    None,
    /// The files wrap.
    Cylinder,
    /// Every axis wraps.
    Torus,
    /// The files wrap, with up and down exchanged.
    Mobius,
    /// The same, and the ranks wrap plainly.
    Klein,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outline {
    Rectangle,
    /// Of hexagonal cells, with a1 at the bottom left: see [`Geometry::Hexagonal`].
    Hexagon,
    /// Of hexagonal cells, standing on one side.
    Triangle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub files: usize,
    pub ranks: usize,
    pub levels: usize,
    /// Whether the board was declared with levels, even a single one.
    pub solid: bool,
    pub wrap: Wrap,
    pub outline: Outline,
    /// `None` if the board fills its frame.
    numbering: Option<&'static Numbering>,
}

/// A square, and the leap that a ray takes from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Heading {
    pub square: Square,
    pub offset: Offset,
}

/// The leap with up and down exchanged, as it is after crossing the seam of a twisted board.
pub fn flipped([right, up, higher]: Offset) -> Offset {
    [right, -up, higher]
}

impl Board {
    pub fn flat(files: usize, ranks: usize) -> Board {
        let outline = Outline::Rectangle;
        Board { files, ranks, levels: 1, solid: false, wrap: Wrap::None, outline, numbering: None }
    }

    pub fn with_levels(files: usize, ranks: usize, levels: usize) -> Board {
        Board { levels, solid: true, ..Board::flat(files, ranks) }
    }

    /// With so many cells to a side.
    pub fn hexagon(side: usize) -> Board {
        Board { outline: Outline::Hexagon, ..Board::flat(2 * side - 1, 2 * side - 1) }.without_holes()
    }

    pub fn triangle(side: usize) -> Board {
        Board { outline: Outline::Triangle, ..Board::flat(side, side) }.without_holes()
    }

    pub fn wrapping(self, wrap: Wrap) -> Board {
        Board { wrap, ..self }
    }

    /// The board less some of its squares.
    pub fn except(self, is_hole: impl Fn(Point) -> bool) -> Board {
        self.keeping(|point| self.locate(point).is_some() && !is_hole(point))
    }

    /// The whole rectangle, hexagon or triangle.
    pub fn without_holes(self) -> Board {
        match self.outline {
            Outline::Rectangle => Board { numbering: None, ..self },
            Outline::Hexagon => self.keeping(|at| at.file.abs_diff(at.rank) as usize <= self.files / 2),
            Outline::Triangle => self.keeping(|at| at.rank <= at.file),
        }
    }

    fn keeping(self, keeps: impl Fn(Point) -> bool) -> Board {
        let frame = Board { numbering: None, ..self };
        Board { numbering: Numbering::of(frame.squares().map(|place| keeps(frame.point(place)))), ..self }
    }

    pub fn has_holes(self) -> bool {
        self.area() < self.without_holes().area()
    }

    pub fn geometry(self) -> Geometry {
        Geometry::of(self.outline, self.solid)
    }

    /// Whether the files wrap with a flip.
    pub fn is_twisted(self) -> bool {
        matches!(self.wrap, Wrap::Mobius | Wrap::Klein)
    }

    /// The number of squares.
    pub fn area(self) -> usize {
        self.numbering.map_or(self.files * self.ranks * self.levels, Numbering::squares)
    }

    pub fn squares(self) -> impl DoubleEndedIterator<Item = Square> + Clone {
        (0..self.area()).map(Square::new)
    }

    /// The number of squares along each axis of the frame.
    pub fn extent(self) -> Offset {
        [self.files, self.ranks, self.levels].map(|length| length as i64)
    }

    /// Whether each axis wraps.
    pub fn wraps(self) -> [bool; 3] {
        let torus = self.wrap == Wrap::Torus;
        [self.wrap != Wrap::None, torus || self.wrap == Wrap::Klein, torus && self.solid]
    }

    /// File, rank and level, from 0.
    pub fn coordinates(self, square: Square) -> Offset {
        let index = self.numbering.map_or(square.index(), |numbering| numbering.place(square.index()));
        [index % self.files, index / self.files % self.ranks, index / (self.files * self.ranks)]
            .map(|coordinate| coordinate as i64)
    }

    /// The square with these coordinates from 0, with no wrapping. `None` off the board and on a hole.
    pub fn square(self, coordinates: Offset) -> Option<Square> {
        let [files, ranks, levels] = self.extent();
        let [file, rank, level] = coordinates;
        let is_within =
            (0..files).contains(&file) && (0..ranks).contains(&rank) && (0..levels).contains(&level);
        let place = is_within.then(|| (file + files * (rank + ranks * level)) as usize)?;
        self.numbering.map_or(Some(place), |numbering| numbering.square(place)).map(Square::new)
    }

    /// Where a leap lands, wrapping as the board does. It passes over holes.
    pub fn leap(self, from: Square, offset: Offset) -> Option<Square> {
        self.advance(Heading { square: from, offset }).map(|heading| heading.square)
    }

    /// Where a leap lands, and the leap that goes straight on from there.
    pub fn advance(self, Heading { square, mut offset }: Heading) -> Option<Heading> {
        let (start, extent, wraps) = (self.coordinates(square), self.extent(), self.wraps());
        let mut end: Offset = std::array::from_fn(|axis| start[axis].saturating_add(offset[axis]));
        if self.is_twisted() && end[0].div_euclid(extent[0]) % 2 != 0 {
            (end[1], offset) = (extent[1] - 1 - end[1], flipped(offset));
        }
        let wrapped = |axis: usize| if wraps[axis] { end[axis].rem_euclid(extent[axis]) } else { end[axis] };
        Some(Heading { square: self.square(std::array::from_fn(wrapped))?, offset })
    }

    /// The square of the distance between two centres, the shortest way round. Neighbours are 1 apart.
    pub fn distance_squared(self, from: Point, to: Point) -> i64 {
        let (from, to, extent, wraps) = (from.offset(), to.offset(), self.extent(), self.wraps());
        let laps = |axis: usize| if wraps[axis] { -1..=1 } else { 0..=0 };
        let lengths = itertools::iproduct!(laps(0), laps(1), laps(2)).map(Offset::from).map(|laps| {
            let mut image = to;
            if self.is_twisted() && laps[0] != 0 {
                image[1] = extent[1] - 1 - to[1];
            }
            self.geometry().norm(std::array::from_fn(|a| image[a] + laps[a] * extent[a] - from[a]))
        });
        lengths.min().expect("there is the direct way")
    }

    /// a1 is dark, and colours alternate along every axis.
    pub fn is_dark(self, square: Square) -> bool {
        self.coordinates(square).iter().sum::<i64>() % 2 == 0
    }

    /// The letters of a file, from 0: a to z, then aa, ab and so on.
    pub fn file_name(file: usize) -> String {
        let letter = char::from(b'a' + (file % 26) as u8);
        if file < 26 { letter.to_string() } else { format!("{}{letter}", Board::file_name(file / 26 - 1)) }
    }

    /// Such as `c4`, or `c4:2` on a board with levels.
    pub fn name(self, square: Square) -> String {
        self.point(square).name(self.solid)
    }

    /// The squares' names, sorted by file, rank and level.
    pub fn names(self, squares: impl IntoIterator<Item = Square>) -> Vec<String> {
        let mut squares: Vec<Square> = squares.into_iter().collect();
        squares.sort_by_cached_key(|&square| self.coordinates(square));
        squares.into_iter().map(|square| self.name(square)).collect()
    }
}
