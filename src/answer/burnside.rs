//! Classes without listing: from the number of placements that each subgroup fixes.

use itertools::{Itertools, iproduct};
use num_bigint::BigUint;

use super::{Floor, Good, Tally};
use crate::board::Symmetries;
use crate::engine::{Control, Cube, Search};
use crate::error::Result;
use crate::model::Kind;
use crate::symmetry::{Group, Lattice, Permutation, Subgroup};

/// With more ways than this to reorder interchangeable kinds, there are too many subgroups.
const MOST_REORDERINGS: u32 = 6;

/// The declared symmetries times the interchanges. A class is an orbit of this group.
pub struct FullGroup {
    /// The interchanges alone come first.
    lattice: Lattice,
    boards: usize,
    reorderings: usize,
}

impl Good<'_> {
    /// `None` if the group does not keep the rules, or is too large.
    pub(super) fn full_group(&self, symmetries: Symmetries) -> Option<FullGroup> {
        let (layout, interchange) = (&self.problem.layout, &self.lens.interchange);
        if interchange.reorderings() > MOST_REORDERINGS.into() {
            return None;
        }
        let boards = self.declared_if_kept(symmetries)?;
        let reorderings = Permutation::generated_by(layout, &interchange.breakers(layout));
        (boards.len() * reorderings.len() <= Lattice::MOST_ELEMENTS).then(|| {
            let elements = iproduct!(&boards, &reorderings).map(|(board, kinds)| board.then(kinds)).collect();
            FullGroup {
                lattice: Lattice::new(layout, elements),
                boards: boards.len(),
                reorderings: reorderings.len(),
            }
        })
    }

    pub(super) fn count_fixed(
        &self,
        search: &Search,
        group: FullGroup,
        cubes: Option<&[Cube]>,
        control: &Control,
        floor: &Floor,
    ) -> Result<Tally> {
        let counter = search.counter(&self.problem, control)?;
        let pruning = self.pruning(Symmetries::NONE);
        // Only what commutes with a subgroup keeps the placements that it fixes.
        let is_lone = |kinds: &&Vec<Kind>| self.lens.fellows(kinds[0]).len() == 1;
        let commuting =
            Group { boards: Vec::new(), alike: pruning.alike.iter().filter(is_lone).cloned().collect() };
        let fixed_by = |subgroup: &Subgroup| match subgroup.order() {
            1 => counter.count(&pruning, &[], cubes, &|so_far| floor.raise(so_far / group.reorderings)),
            _ => counter.count(&commuting, &group.lattice.generators(subgroup), cubes, &|_| {}),
        };
        // Conjugate subgroups fix equally many of all the placements, but not of those in a few cubes.
        let stabilisers = group.lattice.stabilisers(|class| match cubes {
            None => Ok(fixed_by(&class[0])? * class.len()),
            Some(_) => class.iter().map(fixed_by).process_results(|counts| counts.sum::<BigUint>()),
        })?;
        let mut tally = Tally::default();
        for (stabiliser, placements) in stabilisers {
            let interchanges = stabiliser.members().filter(|&member| member < group.reorderings).count();
            let class_size = group.boards * interchanges / stabiliser.order();
            tally.add(class_size as u64, placements * interchanges);
        }
        Ok(tally)
    }
}
