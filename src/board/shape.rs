//! A board's shape, and the numbering of its squares.

/// A square's number: a1, b1, ... rank by rank, then level by level.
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub files: usize,
    pub ranks: usize,
    pub levels: usize,
    /// Whether the board was declared with levels, even a single one.
    pub solid: bool,
    pub wrap: Wrap,
}

impl Board {
    pub fn flat(files: usize, ranks: usize) -> Board {
        Board { files, ranks, levels: 1, solid: false, wrap: Wrap::None }
    }

    /// The number of squares.
    pub fn area(self) -> usize {
        self.files * self.ranks * self.levels
    }

    pub fn squares(self) -> impl DoubleEndedIterator<Item = Square> + Clone {
        (0..self.area()).map(Square::new)
    }

    /// The number of squares along each axis.
    pub fn extent(self) -> Offset {
        [self.files, self.ranks, self.levels].map(|length| length as i64)
    }

    /// Whether each axis wraps.
    pub fn wraps(self) -> [bool; 3] {
        let torus = self.wrap == Wrap::Torus;
        [self.wrap != Wrap::None, torus, torus && self.solid]
    }

    /// File, rank and level, from 0.
    pub fn coordinates(self, square: Square) -> Offset {
        let index = square.index();
        [index % self.files, index / self.files % self.ranks, index / (self.files * self.ranks)]
            .map(|coordinate| coordinate as i64)
    }

    /// The square with these coordinates from 0, with no wrapping.
    pub fn square(self, coordinates: Offset) -> Option<Square> {
        let [files, ranks, levels] = self.extent();
        let [file, rank, level] = coordinates;
        ((0..files).contains(&file) && (0..ranks).contains(&rank) && (0..levels).contains(&level))
            .then(|| Square::new((file + files * (rank + ranks * level)) as usize))
    }

    /// Where a leap lands, wrapping as the board does.
    pub fn leap(self, from: Square, offset: Offset) -> Option<Square> {
        let (start, extent, wraps) = (self.coordinates(from), self.extent(), self.wraps());
        self.square(std::array::from_fn(|axis| match wraps[axis] {
            true => (start[axis] + offset[axis].rem_euclid(extent[axis])) % extent[axis],
            false => start[axis].saturating_add(offset[axis]),
        }))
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
        squares.sort_by_key(|&square| self.coordinates(square));
        squares.into_iter().map(|square| self.name(square)).collect()
    }
}
