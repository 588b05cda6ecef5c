//! Rows, columns, diagonals, lines of any slope, blocks and the edge, in the order that the manual gives.

use itertools::iproduct;
use num_integer::gcd;

use super::{Board, Offset, Square, reversed};

/// The squares that one leap, repeated, runs through.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Track {
    pub squares: Vec<Square>,
    /// Whether the last square leads back to the first, which is then the least.
    pub closed: bool,
}

impl Board {
    /// The tracks of a leap, sorted by level and then by first square. Each square is on exactly one.
    pub fn tracks(self, offset: Offset) -> Vec<Track> {
        let mut tracks = Vec::new();
        let mut seen = vec![false; self.area()];
        for (_, first) in self.points() {
            if seen[first.index()] {
                continue;
            }
            let moves_along_a_bounded_axis = (0..3).any(|axis| offset[axis] != 0 && !self.wraps()[axis]);
            if moves_along_a_bounded_axis && self.leap(first, reversed(offset)).is_some() {
                continue;
            }
            let squares: Vec<Square> = std::iter::once(first).chain(self.ray(first, offset)).collect();
            squares.iter().for_each(|square| seen[square.index()] = true);
            tracks.push(Track { squares, closed: !moves_along_a_bounded_axis });
        }
        tracks.sort_by_key(|track| self.point(track.squares[0]).level);
        tracks
    }

    /// The rising and the falling diagonal from corner to corner of each level of a square board.
    pub fn long_diagonals(self) -> impl Iterator<Item = Vec<Square>> {
        let [side, _, levels] = self.extent();
        iproduct!(0..levels, [false, true]).map(move |(level, falls)| {
            let square = |file| self.square([file, if falls { side - 1 - file } else { file }, level]);
            (0..side).filter_map(square).collect()
        })
    }

    /// Every maximal straight line through two or more square centres of a board that does not wrap.
    pub fn lines(self) -> impl Iterator<Item = Vec<Square>> {
        let sorted: Vec<(Offset, Square)> = self.points().map(|(_, s)| (self.coordinates(s), s)).collect();
        let pairs = (0..self.area()).flat_map(move |a| (a + 1..self.area()).map(move |b| (a, b)));
        pairs.filter_map(move |(first, second)| {
            let ((start, square), (next, _)) = (sorted[first], sorted[second]);
            let offset: Offset = std::array::from_fn(|axis| next[axis] - start[axis]);
            let is_first = self.square(std::array::from_fn(|axis| start[axis] - offset[axis])).is_none();
            (is_first && offset.into_iter().fold(0, gcd) == 1)
                .then(|| std::iter::once(square).chain(self.ray(square, offset)).collect())
        })
    }

    /// Every rectangle of this size within a level, once each.
    pub fn blocks(self, width: i64, height: i64) -> impl Iterator<Item = Vec<Square>> {
        let (extent, wraps) = (self.extent(), self.wraps());
        // A block that goes all the way round is the same wherever it starts.
        let starts = |axis: usize, length| match wraps[axis] && length < extent[axis] {
            true => 0..extent[axis],
            false => 0..extent[axis] - length + 1,
        };
        iproduct!(0..extent[2], starts(0, width), starts(1, height)).map(move |(level, file, rank)| {
            let square =
                |(x, y): (i64, i64)| self.square([(file + x) % extent[0], (rank + y) % extent[1], level]);
            iproduct!(0..width, 0..height).filter_map(square).collect()
        })
    }

    /// Whether a square lies on a side that does not wrap. With levels, the top and bottom are sides too.
    pub fn is_edge(self, square: Square) -> bool {
        let (at, extent, wraps) = (self.coordinates(square), self.extent(), self.wraps());
        let axes = if self.solid { 3 } else { 2 };
        (0..axes).any(|axis| !wraps[axis] && (at[axis] == 0 || at[axis] == extent[axis] - 1))
    }
}
