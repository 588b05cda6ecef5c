//! Depth-first walks that count solutions or visit them. At a fixed width, nothing is allocated on the way down.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::super::bits::Bits;
use super::count::Count;
use super::examine::{Fork, Rest, examine};
use super::residue::{Entry, News, Residue};
use super::rules::{Rules, State};
use crate::error::Result;
use crate::model::Placement;

/// The walk was cut short: by its visitor, because its nodes are spent, or because it was told to stop.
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
    effort: usize,
    until_poll: usize,
    nodes: u64,
    most_nodes: u64,
}

type Visit<'a> = &'a mut dyn FnMut(Placement) -> ControlFlow<()>;

impl<'a, B: Bits> Walker<'a, B> {
    /// `None` if there is plainly no solution.
    pub fn new(
        rules: &'a Rules<'a, B>,
        telling: Option<B>,
        should_go_on: &'a (dyn Fn() -> bool + Sync),
    ) -> Result<Option<Walker<'a, B>>> {
        let effort = rules.effort();
        let walker = |residue| Walker {
            rules,
            residue,
            should_go_on,
            telling,
            effort,
            until_poll: 0,
            nodes: 0,
            most_nodes: u64::MAX,
        };
        Ok(if rules.is_complete() { Some(walker(None)) } else { Residue::new(rules)?.map(Some).map(walker) })
    }

    pub fn count(&mut self, state: State<B>) -> Result<BigUint, Halt> {
        count(self, state).map(BigUint::from)
    }

    pub fn visit(&mut self, state: State<B>, visitor: Visit) -> Result<(), Halt> {
        visit(self, state, false, visitor).map(drop)
    }

    /// A copy that halts at its first poll after so many more nodes.
    pub fn within(&self, nodes: f64) -> Self {
        Walker { most_nodes: self.nodes.saturating_add(nodes as u64), ..self.clone() }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.nodes > self.most_nodes
    }

    /// Examines a node by all the rules. If the fork's rest is a solution, it is one of the whole problem.
    #[inline(always)]
    pub(super) fn step(&mut self, state: &mut State<B>, propagates: bool) -> Result<Option<Fork<B>>, Halt> {
        self.nodes += 1;
        match self.until_poll.checked_sub(self.effort) {
            Some(rest) => self.until_poll = rest,
            None if !self.is_spent() && (self.should_go_on)() => self.until_poll = WORK_BETWEEN_POLLS,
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

        let before = residue.work();
        let fork = loop {
            let fork = examine(rules, state)?;
            match (propagates, fork.rest, fork.tries) {
                (false, Rest::Nothing | Rest::Open, _) => break Some(fork),
                (false, Rest::Solution, 0) => break residue.holds(rules, state).then_some(fork),
                _ => match residue.propagate(rules, state) {
                    News::None => break Some(fork),
                    News::Decided => {}
                    News::Refuted => break None,
                },
            }
        };
        self.until_poll = self.until_poll.saturating_sub((residue.work() - before) as usize / 8);
        let fork = fork?;
        // Until every variable is decided, the residue may yet fail.
        let undecided = fork.candidates.first().filter(|_| fork.rest == Rest::Solution);
        Some(undecided.map_or(fork, |item| Fork::on(rules.unit(item))))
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
            if rules.is_last(&state, &fork) {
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
