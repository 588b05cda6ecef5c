//! Cardinality from below: at least so many of a set are true.
//!
//! A clique gives at most one, so the cliques of a partition that still have an unassigned member must be at
//! least as many as the members that are still needed. This is the colouring bound of maximum-clique solvers.

use super::Propagate;
use crate::engine::search::state::{Branch, Masks, Remainder, Smallest, State};
use crate::logic::bits::{Bits, Wide};
use crate::presolve::classify::{Cardinality, union};

pub struct AtLeast<B> {
    members: B,
    least: usize,
    partitions: Vec<Vec<B>>,
    /// The variables outside the members that conflict with some of them.
    rivals: B,
}

impl<B: Bits> AtLeast<B> {
    pub fn new(masks: &Masks<B>, set: &Wide, cardinality: &Cardinality) -> AtLeast<B> {
        let members = masks.pack(set);
        let closed = union(members.members().map(|bit| masks.closes[bit].clone())).unwrap_or(members.none());
        let pack = |cliques: &Vec<Wide>| cliques.iter().map(|clique| masks.pack(clique)).collect();
        AtLeast {
            rivals: closed.and(&masks.all_variables).minus(&members),
            partitions: cardinality.partitions.iter().map(pack).collect(),
            least: cardinality.least,
            members,
        }
    }
}

impl<B: Bits> Propagate<B> for AtLeast<B> {
    const FILTERS_LAST_PIECE: bool = true;

    fn scope(&self, _: &Masks<B>) -> B {
        self.members.clone()
    }

    fn sets_read(&self, _: &Masks<B>) -> usize {
        3 + self.rivals.count() / 4 + self.partitions.iter().map(Vec::len).sum::<usize>()
    }

    #[inline(always)]
    fn propagate(&self, masks: &Masks<B>, state: &mut State<B>, branch: &mut Branch<B>) -> Option<()> {
        let need = self.least.saturating_sub(self.members.count_in(&state.ones));
        if need == 0 {
            return Some(());
        } else if state.depth + 1 == masks.most_true {
            (need == 1).then_some(())?;
            state.open.subtract(&masks.all_variables.minus(&self.members));
        }
        let candidates = self.members.and(&state.open);
        // The first of them to be true must leave enough after it.
        let tries = candidates.count().checked_sub(need)? + 1;
        if self.rivals.meets(&state.open) {
            masks.keep_open(state, &self.members, need, &self.rivals)?;
        }
        branch.consider(candidates, tries, Remainder::Nothing);
        for cliques in &self.partitions {
            let (mut usable, mut smallest) = (0, Smallest::NONE);
            for (number, clique) in cliques.iter().enumerate() {
                let size = clique.count_in(&state.open);
                usable += usize::from(size > 0);
                smallest.consider(size, number);
            }
            let remainder =
                if usable.checked_sub(need)? == 0 { Remainder::Nothing } else { Remainder::Subtree };
            branch.consider(cliques[smallest.number()].and(&state.open), smallest.size(), remainder);
        }
        Some(())
    }
}
