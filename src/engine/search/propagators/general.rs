//! General constraints and routes, by unit propagation on a trail that runs beside the bit sets.
//!
//! Only variables in their scope concern them. Once those are all assigned and checked, the constraints are
//! *entailed* and cost nothing in the subtree. Until then they cost far more than a node does, so at each depth
//! the search tries some subtrees with propagation and some without, and keeps to whichever has been cheaper.

use super::route::Routes;
use super::{Propagators, propagate};
use crate::engine::search::state::{Branch, Masks, Remainder, State};
use crate::error::Result;
use crate::logic::bits::Bits;
use crate::logic::{Inequality, Literal, Variable};
use crate::presolve::{Coloured, Mark, Propagator};
use crate::problem::Problem;
use crate::runtime::Ticks;

/// Each way is tried on so many subtrees before it is judged.
const TRIAL: u32 = 12;
/// After that, trying the worse way again may add about one part in so many to the work at a depth.
const RETRIAL: f32 = 128.0;

#[derive(Clone)]
pub struct General<'a, B> {
    problem: &'a Problem,
    constraints: &'a [&'a Inequality],
    propagator: Propagator,
    routes: Option<Routes>,
    scope: B,
    /// The current node comes last, after its ancestors.
    levels: Vec<Level<B>>,
    /// The work that is not the propagator's.
    other_work: Ticks,
    /// No node propagates until the work reaches this.
    lazy_until: Ticks,
    /// By depth.
    records: Vec<Record>,
}

#[derive(Clone)]
struct Level<B> {
    marks: (Mark, usize),
    /// The variables of the scope whose values the propagator has not been told.
    untold: B,
    is_entailed: bool,
    propagates: bool,
    /// What the node must assume when it is next propagated: a step, or its negation.
    decision: Option<Literal>,
    /// The depth and the work so far, if the node chose whether to propagate and so adds to the record.
    trial: Option<(usize, Ticks)>,
}

/// The subtrees that were tried without propagation and with it, and the running mean of their work.
#[derive(Clone, Copy, Default)]
struct Record {
    subtrees: [u32; 2],
    work: [f32; 2],
    /// The subtrees since the worse way was last tried.
    rested: u32,
}

impl Record {
    fn should_propagate(&mut self) -> bool {
        if self.subtrees.iter().any(|&subtrees| subtrees < TRIAL) {
            return self.subtrees[1] < TRIAL;
        }
        let [without, with] = self.work;
        let tries_again =
            self.rested as f32 > TRIAL as f32 + RETRIAL * (with - without).abs() / with.min(without);
        self.rested = if tries_again { 0 } else { self.rested.saturating_add(1) };
        (with <= without) != tries_again
    }
}

impl<'a, B: Bits> General<'a, B> {
    /// `None` if they are refuted from the start.
    pub fn new(
        coloured: &'a Coloured,
        constraints: &'a [&'a Inequality],
        masks: &Masks<B>,
    ) -> Result<Option<Self>> {
        let problem = &coloured.problem;
        let Some(propagator) = Propagator::new(&problem.circuit, constraints.iter().copied())? else {
            return Ok(None);
        };
        let cone = problem.circuit.cone(constraints.iter().flat_map(|row| row.literals()));
        let scope =
            masks.set(masks.all_variables.members().filter(|&bit| cone[masks.variables[bit].index()]));
        let mut routes = (!problem.connected.is_empty()).then(|| Routes::new(coloured));
        let is_step = problem.route_steps();
        let without_bit =
            problem.layout.variables().filter(|&v| masks.bit(v).is_none() && !is_step[v.index()]);
        let Some(mut implied) = routes
            .as_mut()
            .map_or(Some(Vec::new()), |routes| routes.notify(&propagator, propagator.assigned()))
        else {
            return Ok(None);
        };
        implied.extend(without_bit.map(|variable| variable.is(false)));
        let (marks, untold) = ((propagator.mark(), 0), scope.clone());
        let levels =
            vec![Level { marks, untold, is_entailed: false, propagates: true, decision: None, trial: None }];
        let records = vec![Record::default(); if routes.is_some() { 0 } else { masks.variables.len() + 1 }];
        let mut general = General {
            problem,
            constraints,
            propagator,
            routes,
            scope,
            levels,
            other_work: 0,
            lazy_until: 0,
            records,
        };
        Ok(general.assume(implied).then_some(general))
    }

    pub fn work(&self) -> Ticks {
        2 * self.propagator.work() + self.other_work
    }

    /// About what it takes to clone this, and to propagate one node.
    pub fn clone_ticks(&self) -> Ticks {
        (1_000 + 30 * self.problem.layout.board.area() + self.propagator.rows() / 2) as Ticks
    }

    pub fn routes(&mut self) -> Option<&mut Routes> {
        self.routes.as_mut()
    }

    pub fn has_routes(&self) -> bool {
        self.routes.is_some()
    }

    pub fn is_step(&self, variable: Variable) -> bool {
        self.routes.as_ref().is_some_and(|routes| routes.is_step(variable))
    }

    pub fn steps_taken(&self) -> impl Iterator<Item = Variable> {
        let steps = self.routes.iter().flat_map(Routes::steps).flatten().copied();
        steps.filter(|&step| self.propagator.value(step) == Some(true))
    }

    /// Whether those steps are all assigned that are marked, by variable.
    pub fn has_assigned(&self, marked: &[bool]) -> bool {
        let mut steps = self.routes.iter().flat_map(Routes::steps).flatten();
        steps.all(|&step| !marked[step.index()] || self.propagator.value(step).is_some())
    }

    #[inline(always)]
    pub fn is_entailed(&self) -> bool {
        self.levels.last().is_some_and(|level| level.is_entailed)
    }

    /// The step that [`Remainder::Step`] branches on. The node is then left to its caller.
    pub fn take_step(&mut self) -> Variable {
        self.level().decision.take().expect("it branches on a step").variable()
    }

    /// Goes down to a child. If the node branched on a step, the child takes it and the node is left without it.
    pub fn enter(&mut self, depth: usize, node_ticks: Ticks) {
        let (work, marks) =
            (self.work(), (self.propagator.mark(), self.routes.as_ref().map_or(0, Routes::mark)));
        let mut level = Level { marks, trial: None, ..self.level().clone() };
        level.decision = level.decision.map(|negated| !negated);
        self.other_work += node_ticks;
        if self.routes.is_none() && !level.is_entailed {
            level.trial = (work >= self.lazy_until).then_some((depth, work));
            level.propagates = level.trial.is_some() && self.records[depth].should_propagate();
            // Propagation goes off for the whole subtree, since skipping one node would only put its work off. It
            // comes on again after twice the mean work of a subtree that had it.
            if level.trial.is_some() && !level.propagates {
                self.lazy_until = work + 2 * self.records[depth].work[1] as Ticks;
            }
        }
        self.levels.push(level);
    }

    pub fn leave(&mut self) {
        let level = self.levels.pop().expect("a node was entered");
        if let Some((depth, before)) = level.trial {
            let (work, way, record) =
                ((self.work() - before) as f32, usize::from(level.propagates), &mut self.records[depth]);
            record.subtrees[way] = (record.subtrees[way] + 1).min(4 * TRIAL);
            record.work[way] += (work - record.work[way]) / record.subtrees[way] as f32;
            self.lazy_until = 0;
        }
        self.propagator.backtrack(level.marks.0);
        self.routes.iter_mut().for_each(|routes| routes.backtrack(level.marks.1));
    }

    /// Leaves every node.
    pub fn reset(&mut self) {
        while self.levels.len() > 1 {
            self.level().trial = None;
            self.leave();
        }
    }

    /// Makes the literals hold, with all that follows. After a conflict, the node must be left.
    pub fn assume(&mut self, mut literals: Vec<Literal>) -> bool {
        while !literals.is_empty() {
            let mark = self.propagator.mark();
            if !self.propagator.assume(literals.drain(..)) {
                return false;
            }
            let Some(routes) = &mut self.routes else { break };
            let Some(implied) = routes.notify(&self.propagator, self.propagator.since(mark)) else {
                return false;
            };
            literals = implied;
        }
        true
    }

    /// As [`propagate`], with the general constraints too: the remainder is a solution only if they are entailed.
    /// Routes are branched on once the bits of the scope are assigned or, if a step of theirs is `urgent`, at once.
    pub fn propagate(
        &mut self,
        propagators: &Propagators<B>,
        state: &mut State<B>,
        urgent: &dyn Fn(&State<B>, &[Variable]) -> bool,
    ) -> Option<Branch<B>> {
        let (masks, decision) = (&propagators.masks, self.level().decision.take());
        self.assume(Vec::from_iter(decision)).then_some(())?;
        loop {
            let branch = propagate(propagators, state)?;
            let (unassigned, is_solution) =
                (self.scope.and(&state.open), branch.remainder == Remainder::Solution);
            if !self.level().propagates && unassigned.is_empty() {
                self.evaluate(masks, state)?;
            } else if (self.level().propagates || is_solution) && self.exchange(masks, state)? {
                continue;
            }
            let pending = self.routes.iter().flat_map(|routes| {
                routes.steps().iter().enumerate().filter(|&(route, _)| !routes.is_assigned(route))
            });
            let pending = pending.map(|(route, steps)| (!urgent(state, steps), route)).min();
            match (pending, unassigned.first()) {
                (Some((false, route)), _) | (Some((_, route)), None) => {
                    if self.choose_step(route)? {
                        return Some(Branch {
                            candidates: state.open.none(),
                            tries: 0,
                            remainder: Remainder::Step,
                        });
                    }
                }
                (_, Some(bit)) => {
                    return Some(if is_solution { Branch::on(unassigned.only(bit)) } else { branch });
                }
                (None, None) => {
                    self.level().is_entailed = true;
                    return Some(branch);
                }
            }
        }
    }

    /// Says whether the node now has a step to branch on. If not, more steps have been assigned.
    fn choose_step(&mut self, route: usize) -> Option<bool> {
        let (routes, values) = (self.routes.as_mut()?, &self.propagator);
        self.other_work += 20 * self.problem.layout.board.area() as Ticks;
        let mut implied = routes.unreachable(values, route);
        if implied.is_empty() {
            if let Some(step) = routes.next_step(values, route) {
                self.level().decision = Some(step.is(false));
                return Some(true);
            }
            implied = routes.finish(values, route);
        }
        self.assume(implied).then_some(false)
    }

    /// One pass over the gates is much less work than propagating a whole placement and taking it back.
    fn evaluate(&mut self, masks: &Masks<B>, state: &State<B>) -> Option<()> {
        let circuit = &self.problem.circuit;
        self.other_work += (2 * circuit.variables() + circuit.wires() / 2) as Ticks;
        let assignment =
            circuit.evaluate(|variable| masks.bit(variable).is_some_and(|bit| state.ones.has(bit)));
        self.constraints.iter().all(|inequality| inequality.holds(&assignment)).then_some(())
    }

    /// Tells the propagator what the bit sets have assigned, and the reverse. Says whether the state has changed.
    fn exchange(&mut self, masks: &Masks<B>, state: &mut State<B>) -> Option<bool> {
        let assigned = self.level().untold.minus(&state.open);
        self.level().untold.keep(&state.open);
        // The true ones come first, since a conflict is likeliest to follow from them.
        let (ones, zeros) = (assigned.and(&state.ones), assigned.minus(&state.ones));
        let ones = ones.members().map(|bit| masks.variables[bit].is(true));
        self.assume(ones.chain(zeros.members().map(|bit| masks.variables[bit].is(false))).collect())
            .then_some(())?;
        let mut has_changed = false;
        for variable in self.scope.and(&state.open).members().map(|bit| masks.variables[bit]) {
            if let Some(value) = self.propagator.value(variable) {
                masks.assume(state, variable.is(value)).then_some(())?;
                has_changed = true;
            }
        }
        Some(has_changed)
    }

    fn level(&mut self) -> &mut Level<B> {
        self.levels.last_mut().expect("the root stays")
    }
}
