//! Coverage: bounds on how many of some sets are hit, such as the number of attacked squares.

use super::Propagate;
use crate::engine::search::state::{Branch, Masks, Remainder, Smallest, State};
use crate::logic::bits::Bits;

/// At least `least_open` of the sets are never hit.
pub struct CoverageAtMost<B> {
    pub cover_bits: B,
    pub least_open: usize,
}

/// At most `most_open` of the sets are never hit.
pub struct CoverageAtLeast<B> {
    pub cover_bits: B,
    pub most_open: usize,
}

fn hitters<B: Bits>(masks: &Masks<B>, cover_bits: &B) -> B {
    masks.set(masks.all_variables.members().filter(|&bit| masks.closes[bit].meets(cover_bits)))
}

impl<B: Bits> Propagate<B> for CoverageAtMost<B> {
    const FILTERS_LAST_PIECE: bool = true;
    const ONLY_FILTERS: bool = true;

    fn scope(&self, masks: &Masks<B>) -> B {
        hitters(masks, &self.cover_bits)
    }

    fn sets_read(&self, masks: &Masks<B>) -> usize {
        masks.variables.len() / 3
    }

    #[inline(always)]
    fn propagate(&self, masks: &Masks<B>, state: &mut State<B>, _: &mut Branch<B>) -> Option<()> {
        masks.keep_open(state, &self.cover_bits, self.least_open, &masks.all_variables)
    }
}

impl<B: Bits> Propagate<B> for CoverageAtLeast<B> {
    fn scope(&self, masks: &Masks<B>) -> B {
        hitters(masks, &self.cover_bits)
    }

    fn sets_read(&self, masks: &Masks<B>) -> usize {
        masks.variables.len() + self.cover_bits.count() / 2
    }

    #[inline(always)]
    fn propagate(&self, masks: &Masks<B>, state: &mut State<B>, branch: &mut Branch<B>) -> Option<()> {
        let unmet = self.cover_bits.and(&state.open);
        let need = unmet.count().saturating_sub(self.most_open);
        if need == 0 {
            return Some(());
        }
        // No variable hits more sets later than it does now. So with k more to come, each must hit at least
        // need - (k - 1) * best_gain.
        let (unassigned, mut best_gain) = (masks.unassigned(state), 0);
        for bit in unassigned.members() {
            best_gain = best_gain.max(masks.closes[bit].count_in(&unmet));
        }
        let least_gain = need.saturating_sub((masks.most_true - state.depth).checked_sub(1)? * best_gain);
        for bit in unassigned.members() {
            if masks.closes[bit].count_in(&unmet) < least_gain {
                state.open.remove(bit);
            }
        }
        let (mut lost, mut smallest, mut useful) = (0, Smallest::NONE, state.open.none());
        for cover in unmet.members() {
            let size = masks.members_of(cover).count_in(&state.open);
            lost += usize::from(size == 0);
            smallest.consider(size, cover);
            useful.add(masks.members_of(cover));
        }
        let candidates = match self.most_open.checked_sub(lost)? {
            0 => masks.members_of(smallest.number()).and(&state.open),
            _ => useful.and(&state.open),
        };
        let tries = candidates.count();
        branch.consider(candidates, tries, Remainder::Nothing);
        Some(())
    }
}
