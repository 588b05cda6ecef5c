//! The turns, reflections and shifts that map a board to itself and keep its wrapping.

use itertools::{Itertools, iproduct};

use super::{Board, Offset, Square};

/// Which sorts of symmetry are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetries {
    pub turns: bool,
    /// Brings the turns too.
    pub reflections: bool,
    pub shifts: bool,
}

impl Symmetries {
    pub const ALL: Symmetries = Symmetries { turns: true, reflections: true, shifts: true };
    pub const NONE: Symmetries = Symmetries { turns: false, reflections: false, shifts: false };
}

impl Default for Symmetries {
    fn default() -> Symmetries {
        Symmetries { turns: true, reflections: true, shifts: false }
    }
}

/// A symmetry of a board, as the image of each square.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symmetry(Vec<Square>);

impl Symmetry {
    pub fn image(&self, square: Square) -> Square {
        self.0[square.index()]
    }
}

impl Board {
    /// The whole group, each permutation of the squares once, with the identity first.
    pub fn symmetries(self, sorts: Symmetries) -> Vec<Symmetry> {
        iproduct!(self.shifts(sorts), self.turns_and_reflections(sorts))
            .map(|(shift, about_centre)| {
                let shifted = |&square| self.leap(square, shift).expect("only axes that wrap are shifted");
                Symmetry(about_centre.0.iter().map(shifted).collect())
            })
            .unique()
            .collect()
    }

    /// The shift by nothing comes first.
    pub fn shifts(self, sorts: Symmetries) -> impl Iterator<Item = Offset> {
        let (extent, wraps) = (self.extent(), self.wraps());
        let slide = |axis: usize| 0..if sorts.shifts && wraps[axis] { extent[axis] } else { 1 };
        iproduct!(slide(0), slide(1), slide(2)).map(Offset::from)
    }

    fn turns_and_reflections(self, sorts: Symmetries) -> Vec<Symmetry> {
        let (extent, wraps) = (self.extent(), self.wraps());
        let axes = if self.solid { 3 } else { 2 };
        let mut found = Vec::new();
        for (source, flips) in iproduct!((0..axes).permutations(axes), 0..1u32 << axes) {
            let fits = (0..axes).all(|a| extent[source[a]] == extent[a] && wraps[source[a]] == wraps[a]);
            let inversions = source.iter().array_combinations().filter(|[a, b]| a > b).count() as u32;
            let is_turn = (inversions + flips.count_ones()).is_multiple_of(2);
            let is_identity = inversions == 0 && flips == 0;
            if !fits || !(is_identity || sorts.reflections || sorts.turns && is_turn) {
                continue;
            }
            let image = |square| {
                let old = self.coordinates(square);
                let mut new = old;
                for (axis, &from) in source.iter().enumerate() {
                    new[axis] = if flips >> axis & 1 == 1 { extent[axis] - 1 - old[from] } else { old[from] };
                }
                self.square(new).expect("exchanged axes are equally long")
            };
            found.push(Symmetry(self.squares().map(image).collect()));
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Wrap;

    #[test]
    fn groups_have_their_textbook_orders() {
        let turns = Symmetries { turns: true, ..Symmetries::NONE };
        let square = Board::flat(4, 4);
        let cube = Board { levels: 4, solid: true, ..square };
        for (board, sorts, order) in [
            (square, Symmetries::ALL, 8),
            (square, turns, 4),
            (square, Symmetries::NONE, 1),
            (Board::flat(3, 4), Symmetries::ALL, 4),
            (cube, turns, 24),
            (cube, Symmetries::ALL, 48),
            (Board { wrap: Wrap::Cylinder, ..square }, Symmetries::ALL, 4 * 4),
            (Board { wrap: Wrap::Torus, ..square }, Symmetries::ALL, 8 * 16),
        ] {
            assert_eq!(board.symmetries(sorts).len(), order, "{board:?} {sorts:?}");
        }
    }
}
