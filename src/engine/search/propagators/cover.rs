//! Covers: at least one of a set is true. The search branches on the smallest, as in Knuth's Algorithm X.

use std::iter::zip;
use std::ops::Range;

use crate::engine::search::state::{AtMost, Branch, Masks, Packed, Remainder, State};
use crate::logic::bits::Bits;

/// In sets of more words than this, skipping words and covers saves more than its branches cost.
const MOST_DENSE_WORDS: usize = 16;

pub struct Covers<B> {
    pub bits: B,
    /// Whether so few variables may be true that bounds from their number are worth their cost.
    pub has_tight_piece_limit: bool,
    /// The most covers that one variable hits.
    widest: usize,
    /// Limits on only some of the variables, each with the covers that those alone can hit.
    sublimits: Vec<(AtMost<B>, B)>,
    /// By cover, the words from its first member to its last.
    spans: Vec<Range<usize>>,
}

impl<B: Bits> Covers<B> {
    pub fn new(masks: &Masks<B>, bits: B) -> Covers<B> {
        let sublimits = masks.limits.iter().filter(|limit| limit.most < masks.most_true).map(|limit| {
            let own = bits.members().filter(|&cover| masks.members_of(cover).is_within(&limit.members));
            (limit.clone(), masks.set(own))
        });
        Covers {
            has_tight_piece_limit: !bits.is_empty()
                && masks.limits.iter().any(|limit| limit.most * 2 > masks.most_true),
            widest: masks.closes.iter().map(|closes| closes.count_in(&bits)).max().unwrap_or(0),
            sublimits: sublimits.filter(|(limit, own)| own.count() > limit.most).collect(),
            spans: bits.members().map(|cover| span(masks.members_of(cover).words())).collect(),
            bits,
        }
    }

    /// The last variable that may become true, of all or under one limit, must hit every cover that is left.
    #[inline(always)]
    pub fn filter_last(&self, masks: &Masks<B>, state: &mut State<B>, left: usize) -> Option<()> {
        if left == 1 {
            keep_hitting_all(masks, state, &masks.all_variables, &self.bits)?;
        }
        for (limit, covers) in &self.sublimits {
            if limit.members.count_in(&state.ones) + 1 == limit.most {
                keep_hitting_all(masks, state, &limit.members, covers)?;
            }
        }
        Some(())
    }

    /// Some cover must be open, and at most `left` more variables may become true. The branch's candidates must
    /// include every open variable.
    #[inline(always)]
    pub fn branch(
        &self,
        masks: &Masks<B>,
        state: &mut State<B>,
        left: usize,
        branch: &mut Branch<B>,
    ) -> Option<()> {
        if self.has_tight_piece_limit && state.open.count_in(&self.bits) > left * self.widest {
            return None;
        }
        let smallest = self.smallest(masks, &state.open);
        let (tries, cover) = (smallest.high() as usize, smallest.low() as usize);
        if tries == 0 {
            return None;
        }
        branch.candidates.keep(masks.members_of(cover));
        branch.candidates.keep(&state.open);
        (branch.tries, branch.remainder) = (tries, Remainder::Nothing);
        // Covers that share no variable need one each. When each has many candidates, hardly any two are disjoint.
        if self.has_tight_piece_limit && left > 1 && tries * left <= state.open.count_in(&masks.all_variables)
        {
            let (mut taken, mut needed) = (branch.candidates.clone(), 1);
            for cover in state.open.and(&self.bits).members() {
                if !masks.members_of(cover).meets(&taken) {
                    taken.add(&masks.members_of(cover).and(&state.open));
                    needed += 1;
                }
            }
            if left.checked_sub(needed)? == 0 {
                state.open.subtract(&masks.all_variables.minus(&taken));
            }
        }
        Some(())
    }

    /// The size and the bit of the cover to branch on.
    #[inline(always)]
    fn smallest(&self, masks: &Masks<B>, open: &B) -> Packed {
        let mut smallest = Packed::GREATEST;
        if open.words().len() <= MOST_DENSE_WORDS {
            for cover in open.and(&self.bits).members() {
                smallest =
                    smallest.min(Packed::new(masks.members_of(cover).count_in(open) as u32, cover as u32));
            }
            return smallest;
        }
        let first = masks.variables.len();
        let live = span(&open.words()[..first.div_ceil(64)]);
        for cover in open.members_from(first) {
            let Some(own) = self.spans.get(cover - first) else { break };
            let start = own.start.max(live.start);
            let words = start..own.end.min(live.end).max(start);
            let pairs = zip(&masks.members_of(cover).words()[words.clone()], &open.words()[words]);
            let size: usize = pairs.map(|(members, open)| (members & open).count_ones() as usize).sum();
            smallest = smallest.min(Packed::new(size as u32, cover as u32));
            // A forced move may be made at once: any cover that is empty now will still be empty after it.
            if size <= 1 {
                break;
            }
        }
        smallest
    }
}

/// From the first word that is not zero to the last.
#[inline(always)]
fn span(words: &[u64]) -> Range<usize> {
    let end = words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
    words.iter().position(|&word| word != 0).unwrap_or(0)..end
}

#[inline(always)]
fn keep_hitting_all<B: Bits>(
    masks: &Masks<B>,
    state: &mut State<B>,
    variables: &B,
    covers: &B,
) -> Option<()> {
    let mut hitters = variables.and(&state.open);
    for cover in state.open.and(covers).members() {
        hitters.keep(masks.members_of(cover));
        if hitters.is_empty() {
            return None;
        }
    }
    state.open.subtract(&variables.minus(&hitters));
    Some(())
}
