//! How a piece moves: single leaps, and rays that repeat a leap.

use itertools::{Itertools, iproduct};

use super::{Board, Offset, Square};

/// In normal form: both lists are sorted, no offset is zero, and no leap is also the start of a ray.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Moves {
    leaps: Vec<Offset>,
    rays: Vec<Offset>,
}

pub fn reversed(offset: Offset) -> Offset {
    offset.map(|length| -length)
}

impl Moves {
    const CHESSMEN: [&str; 6] = ["king", "queen", "rook", "bishop", "knight", "pawn"];

    fn new(mut leaps: Vec<Offset>, mut rays: Vec<Offset>) -> Moves {
        for offsets in [&mut leaps, &mut rays] {
            offsets.retain(|&offset| offset != [0; 3]);
            offsets.sort_unstable();
            offsets.dedup();
        }
        leaps.retain(|leap| rays.binary_search(leap).is_err());
        Moves { leaps, rays }
    }

    pub fn step(offset: Offset) -> Moves {
        Moves::new(vec![offset], Vec::new())
    }

    /// The leap with all its changes of sign and exchanges of axes: three axes if `solid`, else two.
    pub fn leaper(offset: Offset, solid: bool) -> Moves {
        let exchanges = [[0, 1, 2], [1, 0, 2], [0, 2, 1], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        let leaps = iproduct!(&exchanges[..if solid { 6 } else { 2 }], 0..8).map(|(axes, signs)| {
            std::array::from_fn(|axis| offset[axes[axis]] * if signs >> axis & 1 == 1 { -1 } else { 1 })
        });
        Moves::new(leaps.collect(), Vec::new())
    }

    /// Each leap, repeated as far as it goes.
    pub fn riding(&self) -> Moves {
        Moves::new(Vec::new(), self.offsets().collect())
    }

    pub fn union<'a>(all: impl Iterator<Item = &'a Moves> + Clone) -> Moves {
        let leaps = all.clone().flat_map(|moves| &moves.leaps).copied().collect();
        Moves::new(leaps, all.flat_map(|moves| &moves.rays).copied().collect())
    }

    /// The moves of a chessman or of the nightrider.
    pub fn named(name: &str, solid: bool) -> Option<Moves> {
        let leaper = |offset| Moves::leaper(offset, solid);
        Some(match name {
            "king" => {
                let levels = if solid { -1..=1 } else { 0..=0 };
                Moves::new(iproduct!(-1..=1, -1..=1, levels).map(Offset::from).collect(), Vec::new())
            }
            "queen" => Moves::named("king", solid)?.riding(),
            "rook" => leaper([1, 0, 0]).riding(),
            "bishop" => leaper([1, 1, 0]).riding(),
            "knight" => leaper([1, 2, 0]),
            "nightrider" => leaper([1, 2, 0]).riding(),
            "pawn" => Moves::new(vec![[-1, 1, 0], [1, 1, 0]], Vec::new()),
            _ => return None,
        })
    }

    /// The chessman that moves exactly so.
    pub fn chessman(&self, solid: bool) -> Option<&'static str> {
        Moves::CHESSMEN.into_iter().find(|name| Moves::named(name, solid).as_ref() == Some(self))
    }

    pub fn leaps(&self) -> &[Offset] {
        &self.leaps
    }

    pub fn rays(&self) -> &[Offset] {
        &self.rays
    }

    /// Every leap, and the first leap of every ray.
    pub fn offsets(&self) -> impl Iterator<Item = Offset> + Clone {
        self.leaps.iter().merge(&self.rays).copied()
    }

    /// Each offset with how often it may be repeated.
    pub fn ranges(&self) -> impl Iterator<Item = (Offset, usize)> {
        self.leaps.iter().map(|&leap| (leap, 1)).chain(self.rays.iter().map(|&ray| (ray, usize::MAX)))
    }
}

impl Board {
    /// The squares that repeating a leap lands on, until it leaves the board or wraps round to its start.
    pub fn ray(self, from: Square, offset: Offset) -> impl Iterator<Item = Square> {
        let onward = move |square: &Square| self.leap(*square, offset).filter(|&next| next != from);
        std::iter::successors(Some(from), onward).skip(1)
    }
}
