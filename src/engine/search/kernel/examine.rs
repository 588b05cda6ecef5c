//! One node of the search: bans what cannot hold, and finds the narrowest way to branch.
//!
//! Branching makes variables hold, one candidate after another, and bans each for its later siblings. A
//! state is read as a placement by leaving every live variable false.

use super::super::bits::Bits;
use super::super::draft::{Balance, Weighted};
use super::rules::{Demand, Limit, Rules, State};

pub struct Fork<B> {
    pub candidates: B,
    /// How many of the candidates need to be tried, whichever come first.
    pub tries: usize,
    pub rest: Rest,
}

/// What is left once the tried candidates are banned.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(usize)] // A fork is copied at every node, and padding made that a quarter of the time.
pub enum Rest {
    Nothing,
    /// Just the state itself, which breaks no rule that the bit sets hold.
    Solution,
    /// More to search.
    Open,
}

impl<B: Bits> Fork<B> {
    /// Whether one variable holds or not.
    #[inline(always)]
    pub(super) fn on(candidate: B) -> Fork<B> {
        Fork { candidates: candidate, tries: 1, rest: Rest::Open }
    }

    /// Takes the other way to branch if it is narrower, or the first that is needed at all.
    #[inline(always)]
    fn consider(&mut self, candidates: B, tries: usize, rest: Rest) {
        let width = |tries: usize, rest: Rest| tries + usize::from(rest == Rest::Open);
        if self.rest == Rest::Solution || width(tries, rest) < width(self.tries, self.rest) {
            *self = Fork { candidates, tries, rest };
        }
    }
}

for_this_processor! {
    /// `None` if the state leads to no solution.
    pub fn examine<B: Bits>(rules: &Rules<B>, state: &mut State<B>) -> Option<Fork<B>> {
        let left = rules.budget.checked_sub(state.placed)?;
        if left == 1 {
            rules.keep_finishers(state)?;
        }
        for duty in &rules.duties {
            if duty.limit.members.count_in(&state.ones) + 1 == duty.limit.count {
                let finishers = rules.hitting_all(state, &duty.limit.members, &duty.covers)?;
                state.live.subtract(&duty.limit.members.minus(&finishers));
            }
        }
        for reserve in &rules.reserves {
            rules.spare(state, &reserve.members, reserve.count, &rules.all_variables)?;
        }
        let mut fork = Fork { candidates: state.live.none(), tries: 0, rest: Rest::Solution };
        if state.live.meets(&rules.covers) {
            fork = if rules.is_frugal { rules.examine_scarce_covers(state, left)? } else { rules.examine_covers(state)? };
        }
        for demand in &rules.demands {
            rules.examine_demand(state, demand, &mut fork)?;
        }
        for shortfall in &rules.shortfalls {
            rules.examine_shortfall(state, shortfall, left, &mut fork)?;
        }
        if !rules.balances.is_empty() {
            let ones = state.ones.clone();
            for trigger in ones.members().chain([rules.variables.len()]) {
                for &balance in &rules.balances_of[trigger] {
                    examine_balance(state, &rules.balances[balance], &mut fork)?;
                }
            }
        }
        if fork.rest == Rest::Solution {
            fork.candidates = rules.undecided(state);
            fork.tries = fork.candidates.count();
        }
        Some(fork)
    }
}

impl<B: Bits> Rules<'_, B> {
    #[inline(always)]
    fn set_of(&self, flag: usize) -> &B {
        &self.flagged[flag - self.variables.len()]
    }

    /// Those live `variables` that hit all the unmet `covers`. `None` if some are unmet and none does.
    #[inline(always)]
    fn hitting_all(&self, state: &State<B>, variables: &B, covers: &B) -> Option<B> {
        let mut hitters = variables.and(&state.live);
        for flag in state.live.and(covers).members() {
            hitters.keep(self.set_of(flag));
            if hitters.is_empty() {
                return None;
            }
        }
        Some(hitters)
    }

    /// The last variable to hold must meet everything that is still needed.
    #[inline(always)]
    fn keep_finishers(&self, state: &mut State<B>) -> Option<()> {
        let mut finishers = self.hitting_all(state, &self.all_variables, &self.covers)?;
        for demand in &self.demands {
            match demand.least.saturating_sub(demand.members.count_in(&state.ones)) {
                0 => {}
                1 => finishers.keep(&demand.members),
                _ => return None,
            }
        }
        state.live.subtract(&self.all_variables.minus(&finishers));
        Some(())
    }

    #[inline(always)]
    fn examine_covers(&self, state: &State<B>) -> Option<Fork<B>> {
        // The size and the flag in one word, so that the least is found without a branch to mispredict.
        let mut narrowest = usize::MAX;
        for flag in state.live.and(&self.covers).members() {
            narrowest = narrowest.min(self.set_of(flag).count_in(&state.live) << 32 | flag);
        }
        let (tries, flag) = (narrowest >> 32, narrowest & u32::MAX as usize);
        (tries > 0).then(|| Fork {
            candidates: self.set_of(flag).and(&state.live),
            tries,
            rest: Rest::Nothing,
        })
    }

    /// Covers that share no live variable need one each of the `left` that may still hold.
    #[inline(always)]
    fn examine_scarce_covers(&self, state: &mut State<B>, left: usize) -> Option<Fork<B>> {
        let unmet = state.live.and(&self.covers);
        if unmet.count() > left * self.widest {
            return None;
        }
        let fork = self.examine_covers(state)?;
        // When every cover has many candidates, hardly any two are disjoint.
        if fork.tries * left > state.live.count_in(&self.all_variables) || left == 1 {
            return Some(fork);
        }
        let (mut taken, mut needed) = (fork.candidates.clone(), 1);
        for flag in unmet.members() {
            if !self.set_of(flag).meets(&taken) {
                taken.add(&self.set_of(flag).and(&state.live));
                needed += 1;
            }
        }
        if needed == left {
            state.live.subtract(&self.all_variables.minus(&taken));
        }
        (needed <= left).then_some(fork)
    }

    /// `need` of the live `members` must survive, so bans those `suspects` that would leave too few.
    #[inline(always)]
    fn spare(&self, state: &mut State<B>, members: &B, need: usize, suspects: &B) -> Option<()> {
        let alive = members.and(&state.live);
        let slack = alive.count().checked_sub(need)?;
        let suspects = suspects.and(&state.live);
        for (index, (live, &word)) in state.live.words_mut().iter_mut().zip(suspects.words()).enumerate() {
            let (mut word, mut banned) = (word, 0);
            while word != 0 {
                let bit = word.trailing_zeros() as usize;
                banned |= u64::from(self.kills[64 * index + bit].count_in(&alive) > slack) << bit;
                word &= word - 1;
            }
            *live &= !banned;
        }
        Some(())
    }

    #[inline(always)]
    fn examine_demand(&self, state: &mut State<B>, demand: &Demand<B>, fork: &mut Fork<B>) -> Option<()> {
        let need = demand.least.saturating_sub(demand.members.count_in(&state.ones));
        if need == 0 {
            return Some(());
        }
        let candidates = demand.members.and(&state.live);
        // The first of them to hold must leave enough after it.
        let tries = candidates.count().checked_sub(need)? + 1;
        if demand.rivals.meets(&state.live) {
            self.spare(state, &demand.members, need, &demand.rivals)?;
        }
        fork.consider(candidates, tries, Rest::Nothing);
        for tiling in &demand.tilings {
            let (mut usable, mut narrowest) = (0, usize::MAX);
            for (index, clique) in tiling.iter().enumerate() {
                let size = clique.count_in(&state.live);
                usable += usize::from(size > 0);
                narrowest = narrowest.min(size.wrapping_sub(1) << 32 | index);
            }
            let rest = if usable.checked_sub(need)? == 0 { Rest::Nothing } else { Rest::Open };
            let clique = &tiling[narrowest & u32::MAX as usize];
            fork.consider(clique.and(&state.live), (narrowest >> 32) + 1, rest);
        }
        Some(())
    }

    #[inline(always)]
    fn examine_shortfall(
        &self,
        state: &mut State<B>,
        shortfall: &Limit<B>,
        left: usize,
        fork: &mut Fork<B>,
    ) -> Option<()> {
        let unmet = shortfall.members.and(&state.live);
        let need = unmet.count().saturating_sub(shortfall.count);
        if need == 0 {
            return Some(());
        }
        // No variable hits more sets later than it does now.
        let undecided = self.undecided(state);
        let mut best_gain = 0;
        for item in undecided.members() {
            best_gain = best_gain.max(self.kills[item].count_in(&unmet));
        }
        let least_gain = need.saturating_sub(left.checked_sub(1)? * best_gain);
        for item in undecided.members() {
            if self.kills[item].count_in(&unmet) < least_gain {
                state.live.remove(item);
            }
        }
        let (mut lost, mut narrowest, mut useful) = (0, usize::MAX, state.live.none());
        for flag in unmet.members() {
            let size = self.set_of(flag).count_in(&state.live);
            lost += usize::from(size == 0);
            narrowest = narrowest.min(size.wrapping_sub(1) << 32 | flag);
            useful.add(self.set_of(flag));
        }
        let candidates = match shortfall.count.checked_sub(lost)? {
            0 => self.set_of(narrowest & u32::MAX as usize).and(&state.live),
            _ => useful.and(&state.live),
        };
        let tries = candidates.count();
        fork.consider(candidates, tries, Rest::Nothing);
        Some(())
    }
}

#[inline(always)]
fn examine_balance<B: Bits>(state: &mut State<B>, balance: &Balance<B>, fork: &mut Fork<B>) -> Option<()> {
    let margin = balance.value(&state.ones) - balance.least;
    let slack = margin + weight_in(&balance.gains, &state.live);
    if slack < 0 {
        return None;
    }
    for layer in &balance.losses {
        if layer.weight > slack {
            state.live.subtract(&layer.members);
        }
    }
    if margin < 0 {
        // Each gain that is passed over uses up slack, at least as much as the lightest.
        let (mut candidates, mut lightest) = (state.live.none(), 1);
        for layer in &balance.gains {
            if layer.members.meets(&state.live) {
                candidates.add(&layer.members.and(&state.live));
                lightest = layer.weight;
            }
        }
        let tries = candidates.count().min((slack / lightest) as usize + 1);
        fork.consider(candidates, tries, Rest::Nothing);
    }
    Some(())
}

impl<B: Bits> Balance<B> {
    #[inline(always)]
    pub(super) fn value(&self, ones: &B) -> i64 {
        weight_in(&self.gains, ones) - weight_in(&self.losses, ones)
    }
}

#[inline(always)]
pub(super) fn weight_in<B: Bits>(layers: &[Weighted<B>], set: &B) -> i64 {
    let mut weight = 0;
    for layer in layers {
        weight += layer.weight * layer.members.count_in(set) as i64;
    }
    weight
}

impl<B: Bits> Rules<'_, B> {
    pub fn examine(&self, state: &mut State<B>) -> Option<Fork<B>> {
        examine(self, state)
    }

    /// Whether each variable that is live completes a solution, and leaves no room for another.
    #[inline(always)]
    pub fn is_last(&self, state: &State<B>, fork: &Fork<B>) -> bool {
        state.placed + 1 == self.budget
            && fork.rest != Rest::Open
            && self.is_complete()
            && self.twins.is_empty()
            && self.balances.is_empty()
            && self.shortfalls.is_empty()
    }

    /// Takes the fork's next candidate, if any is left to try. It may have been banned in the meantime.
    ///
    /// High in the tree, the one that hits the most flags goes first: it is the likeliest to cover
    /// everything or to fail at once, and banning it does most for its siblings.
    #[inline(always)]
    pub fn next_candidate(&self, state: &State<B>, fork: &mut Fork<B>) -> Option<usize> {
        fork.tries = fork.tries.checked_sub(1)?;
        let is_ranked = self.is_frugal || !self.reserves.is_empty() || !self.shortfalls.is_empty();
        let item = if is_ranked && state.placed + 2 < self.budget {
            let (flags, mut best) = (state.live.minus(&self.all_variables), 0);
            for item in fork.candidates.members() {
                best = best.max(self.kills[item].count_in(&flags) << 32 | !item & u32::MAX as usize);
            }
            !best & u32::MAX as usize
        } else {
            fork.candidates.first()?
        };
        fork.candidates.remove(item);
        Some(item)
    }

    /// The state in which the fork's next candidate holds. `state` is left with that candidate banned.
    #[inline(always)]
    pub fn next_child(&self, state: &mut State<B>, fork: &mut Fork<B>) -> Option<State<B>> {
        loop {
            let item = self.next_candidate(state, fork)?;
            if state.live.has(item) {
                let mut child = state.clone();
                self.ban(state, item);
                if self.place(&mut child, item) {
                    return Some(child);
                }
            }
        }
    }
}
