//! Depth-first walks that count solutions or visit them. Nothing is allocated on the way down.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::super::bits::Bits;
use super::count::Count;
use super::examine::{Fork, Rest, examine};
use super::residue::{Entry, News, Residue};
use super::rules::{Rules, State};
use crate::error::Result;
use crate::model::Placement;

/// The walk was cut short: by its visitor, or because it was told to stop.
pub struct Halt;

/// The walker asks whether to go on after about so many words' worth of nodes.
const WORK_BETWEEN_POLLS: usize = 4096;

#[derive(Clone)]
pub struct Walker<'a, B> {
    pub(super) rules: &'a Rules<'a, B>,
    residue: Option<Residue<B>>,
    should_go_on: &'a (dyn Fn() -> bool + Sync),
    /// Only the variables that tell solutions apart are searched to the end.
    telling: Option<B>,
    until_poll: usize,
    nodes: u64,
}

type Visit<'a> = &'a mut dyn FnMut(Placement) -> ControlFlow<()>;

impl<'a, B: Bits> Walker<'a, B> {
    /// `None` if there is plainly no solution.
    pub fn new(
        rules: &'a Rules<'a, B>,
        telling: Option<B>,
        should_go_on: &'a (dyn Fn() -> bool + Sync),
    ) -> Result<Option<Walker<'a, B>>> {
        let walker = |residue| Walker { rules, residue, should_go_on, telling, until_poll: 0, nodes: 0 };
        Ok(if rules.is_complete() { Some(walker(None)) } else { Residue::new(rules)?.map(Some).map(walker) })
    }

    pub fn count(&mut self, state: State<B>) -> Result<BigUint, Halt> {
        count(self, state).map(BigUint::from)
    }

    pub fn visit(&mut self, state: State<B>, visitor: Visit) -> Result<(), Halt> {
        visit(self, state, false, visitor).map(drop)
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Knuth's estimate of the number of nodes below a state, from one random path.
    pub fn probe(&mut self, mut state: State<B>, random: &mut fastrand::Rng) -> Result<f64, Halt> {
        let entry = self.enter(&state);
        let (mut nodes, mut breadth) = (1.0, 1.0f64);
        while let Some(mut fork) = self.step(&mut state, true)? {
            if self.is_last(&state, &fork) {
                break;
            }
            let (mut chosen, mut children) = (None, 0);
            let mut offer = |child: State<B>| {
                children += 1;
                if random.usize(..children) == 0 {
                    chosen = Some(child);
                }
            };
            std::iter::from_fn(|| self.rules.next_child(&mut state, &mut fork)).for_each(&mut offer);
            if fork.rest == Rest::Open {
                offer(state);
            }
            let Some(child) = chosen else { break };
            state = child;
            breadth = (breadth * children as f64).min(1e100);
            nodes += breadth;
        }
        if let (Some(residue), Some(entry)) = (&mut self.residue, entry) {
            residue.abandon(entry);
        }
        Ok(nodes)
    }

    /// Examines a node by all the rules. If the fork's rest is a solution, it is one of the whole problem.
    #[inline(always)]
    pub(super) fn step(&mut self, state: &mut State<B>, propagates: bool) -> Result<Option<Fork<B>>, Halt> {
        self.nodes += 1;
        match self.until_poll.checked_sub(state.live.words().len()) {
            Some(rest) => self.until_poll = rest,
            None if (self.should_go_on)() => self.until_poll = WORK_BETWEEN_POLLS,
            None => return Err(Halt),
        }
        Ok(if self.residue.is_some() {
            self.step_with_residue(state, propagates)
        } else {
            examine(self.rules, state)
        })
    }

    #[inline(never)]
    fn step_with_residue(&mut self, state: &mut State<B>, propagates: bool) -> Option<Fork<B>> {
        let (rules, residue) = (self.rules, self.residue.as_mut()?);

        let fork = loop {
            let fork = examine(rules, state)?;
            if !propagates && fork.rest != Rest::Solution {
                return Some(fork);
            }
            let before = residue.work();
            let news = residue.propagate(rules, state);
            self.until_poll = self.until_poll.saturating_sub((residue.work() - before) as usize / 8);
            match news {
                News::None => break fork,
                News::Decided => {}
                News::Refuted => return None,
            }
        };
        if fork.rest != Rest::Solution {
            return Some(fork);
        }
        if let Some(item) = fork.candidates.first() {
            return Some(Fork::on(rules.unit(item)));
        }
        let problem = rules.problem;
        let is_connected = |&route| rules.placement(state).walks(&problem.layout, route).len() <= 1;
        problem.connected.iter().all(is_connected).then_some(fork)
    }

    /// Whether each candidate that is live completes a solution, and leaves no room for another.
    #[inline(always)]
    pub(super) fn is_last(&self, state: &State<B>, fork: &Fork<B>) -> bool {
        let rules = self.rules;
        state.placed + 1 == rules.budget
            && fork.rest != Rest::Open
            && self.residue.is_none()
            && rules.twins.is_empty()
            && rules.balances.is_empty()
            && rules.shortfalls.is_empty()
    }

    /// Bans the variables that nothing constrains any more, and says how many free choices they make.
    #[inline(always)]
    fn take_free(&self, state: &mut State<B>) -> usize {
        let rules = self.rules;
        let mut free = state.live.and(&rules.loose);
        for item in free.clone().members() {
            if rules.kills[item].count_in(&state.live) > 1 {
                free.remove(item);
            }
        }
        let mut choices = 0;
        for item in free.members() {
            if state.live.has(item) && rules.twins.get(item).is_none_or(|twins| twins.is_within(&free)) {
                rules.ban(state, item);
                choices += 1;
            }
        }
        choices
    }

    #[inline(always)]
    fn enter(&mut self, state: &State<B>) -> Option<Entry<B>> {
        self.residue.as_mut().map(|residue| residue.enter(state))
    }

    #[inline(always)]
    fn leave(&mut self, entry: Option<Entry<B>>) {
        if let (Some(residue), Some(entry)) = (&mut self.residue, entry) {
            residue.leave(entry);
        }
    }
}

for_this_processor! {
    fn count<B: Bits>(walker: &mut Walker<B>, state: State<B>) -> Result<Count, Halt> {
        let (rules, mut state) = (walker.rules, state);
        let entry = walker.enter(&state);
        let mut total = Count::default();
        while let Some(mut fork) = walker.step(&mut state, entry.as_ref().is_some_and(|entry| entry.propagates))? {
            let itself = usize::from(fork.rest == Rest::Solution);
            if walker.is_last(&state, &fork) {
                total.add(Count::new(itself + state.live.count_in(&rules.all_variables)));
                break;
            }
            let free = if itself == 1 { walker.take_free(&mut state) } else { 0 };
            let mut below = Count::new(itself);
            while let Some(child) = rules.next_child(&mut state, &mut fork) {
                below.add(count(walker, child)?);
            }
            total.add(below.doubled(free));
            if fork.rest != Rest::Open {
                break;
            }
        }
        walker.leave(entry);
        Ok(total)
    }
}

for_this_processor! {
    /// Says whether there was a solution. With `once`, it stops at the first.
    fn visit<B: Bits>(walker: &mut Walker<B>, state: State<B>, once: bool, visitor: Visit) -> Result<bool, Halt> {
        let (rules, mut state, mut once) = (walker.rules, state, once);
        let entry = walker.enter(&state);
        let mut found = false;
        'forks: while let Some(mut fork) = walker.step(&mut state, entry.as_ref().is_some_and(|entry| entry.propagates))? {
            if let Some(telling) = walker.telling.as_ref().filter(|_| !once) {
                let is_forced = fork.tries == 1 && fork.rest == Rest::Nothing;
                match telling.and(&state.live).first() {
                    None => (once, found) = (true, false),
                    Some(item) if !is_forced && !fork.candidates.is_within(telling) => fork = Fork::on(rules.unit(item)),
                    Some(_) => {}
                }
            }
            if fork.rest == Rest::Solution {
                if visitor(rules.placement(&state)).is_break() {
                    return Err(Halt);
                }
                found = true;
            }
            while !(once && found) {
                match rules.next_child(&mut state, &mut fork) {
                    Some(child) => found |= visit(walker, child, once, visitor)?,
                    None if fork.rest == Rest::Open => continue 'forks,
                    None => break,
                }
            }
            break;
        }
        walker.leave(entry);
        Ok(found)
    }
}
