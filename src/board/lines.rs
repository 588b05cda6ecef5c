//! Rows, columns, diagonals, lines of any slope, blocks and the edge, in the order that the manual gives.

use itertools::{Itertools, iproduct};
use num_integer::gcd;

use super::{Board, Heading, Moves, Offset, Shape, Square, flipped, reversed};

/// The squares that one leap, repeated, runs through.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Track {
    pub squares: Vec<Square>,
    /// Whether the last square leads back to the first, which is then the least.
    pub closed: bool,
}

impl Board {
    /// The tracks that start with this leap, sorted by level and then by first square. A hole ends a track.
    ///
    /// Each square is on exactly one, unless the board is twisted: there the seam flips the leap, and the tracks of
    /// a leap and of its flip together pass each square in both ways.
    pub fn tracks(self, offset: Offset) -> Vec<Track> {
        let ways = if self.is_twisted() { vec![offset, flipped(offset)] } else { vec![offset] };
        let starts =
            self.points().flat_map(|(_, square)| ways.iter().map(move |&offset| Heading { square, offset }));
        let is_first = |start: &Heading| self.leap(start.square, reversed(start.offset)).is_none();
        // What the open tracks leave over lies on closed ones. A leap and its flip agree on which comes first.
        let starts = starts
            .sorted_by_cached_key(|start| (!is_first(start), self.point(start.square), -start.offset[1]));
        let mut seen = vec![[false; 2]; self.area()];
        let mut tracks = Vec::new();
        for start in starts {
            let is_new = |at: &Heading| {
                !std::mem::replace(&mut seen[at.square.index()][usize::from(at.offset != offset)], true)
            };
            let passed = std::iter::successors(Some(start), |&at| self.advance(at)).take_while(is_new);
            let mut squares = passed.map(|at| at.square).collect_vec();
            if self.is_twisted() {
                squares = squares.into_iter().unique().collect();
            }
            if start.offset == offset && !squares.is_empty() {
                tracks.push(Track { squares, closed: !is_first(&start) });
            }
        }
        tracks.sort_by_cached_key(|track| (self.point(track.squares[0]).level, self.point(track.squares[0])));
        tracks
    }

    /// A line of the board without its holes, as squares of this one.
    pub fn with_gaps(self, whole: Board, line: Vec<Square>) -> Vec<Square> {
        line.into_iter().filter_map(|square| self.locate(whole.point(square))).collect()
    }

    /// The rising and the falling diagonal from corner to corner of each level of a square board.
    pub fn long_diagonals(self) -> impl Iterator<Item = Vec<Square>> {
        let [side, _, levels] = self.extent();
        iproduct!(0..levels, [false, true]).map(move |(level, falls)| {
            let square = |file| self.square([file, if falls { side - 1 - file } else { file }, level]);
            (0..side).filter_map(square).collect()
        })
    }

    /// Every maximal straight line through two or more square centres of a board with no wrapping and no holes.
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

    /// Every rectangle of this size within a level and without a hole, once each.
    pub fn blocks(self, width: i64, height: i64) -> impl Iterator<Item = Vec<Square>> {
        if self.is_twisted() {
            let fits = width.saturating_mul(height) <= self.area() as i64;
            let block = fits.then(|| Shape::new(iproduct!(0..width, 0..height, 0..1).map(Offset::from)));
            return itertools::Either::Left(self.copies(block.as_slice()).into_iter());
        }
        let (extent, wraps) = (self.extent(), self.wraps());
        // A block that goes all the way round is the same wherever it starts.
        let starts = |axis: usize, length| match wraps[axis] && length < extent[axis] {
            true => 0..extent[axis],
            false => 0..extent[axis] - length + 1,
        };
        let corners = iproduct!(0..extent[2], starts(0, width), starts(1, height));
        itertools::Either::Right(corners.filter_map(move |(level, file, rank)| {
            let square =
                |(x, y): (i64, i64)| self.square([(file + x) % extent[0], (rank + y) % extent[1], level]);
            iproduct!(0..width, 0..height).map(square).collect()
        }))
    }

    /// The squares on a side that does not wrap. With levels, the top and bottom are sides too. A hole makes none.
    pub fn edge(self) -> Vec<Square> {
        let (whole, steps) = (self.without_holes(), Moves::leaper([1, 0, 0], self.geometry()));
        let is_edge = |&square: &Square| steps.offsets().any(|step| whole.leap(square, step).is_none());
        self.with_gaps(whole, whole.squares().filter(is_edge).collect())
    }
}
