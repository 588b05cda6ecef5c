//! Depth-first search, which counts solutions or visits them.
//!
//! Invariant: the branches on the stack, with the node in hand, cover every solution that has not been met
//! exactly once. The stack is a vector, so the depth of a tree asks nothing of the thread's.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::count::Count;
use super::propagators::general::General;
use super::propagators::linear::weight_in;
use super::propagators::{Propagators, propagate_into};
use super::state::{Branch, Remainder, State};
use super::tree::{Halt, Searcher, Visit};
use crate::engine::Polynomial;
use crate::logic::bits::Bits;
use crate::logic::{Literal, Variable};
use crate::presolve::classify::Weighted;
use crate::puzzle::Placement;
use crate::runtime::{Context, Ticks};

const TICKS_BETWEEN_PAUSES: Ticks = 20_000;
/// The cost of one node in so many stands for them all.
const SAMPLED_NODES: Ticks = 7;

/// All that the threads of a search share.
pub struct Kernel<'a, B> {
    pub propagators: Propagators<B>,
    pub general: Option<General<'a, B>>,
    /// The variables that tell solutions apart, if not all do: as bits, and by variable.
    pub projection: Option<(B, &'a [bool])>,
    /// What a count sorts its solutions by, and the constant to add to that.
    pub cost: Vec<Weighted<B>>,
    pub constant: i64,
    pub context: Context<'a>,
}

impl<B: Bits> Kernel<'_, B> {
    pub fn assume(&self, general: &mut Option<General<B>>, state: &mut State<B>, literal: Literal) -> bool {
        match general.as_mut().filter(|general| general.is_step(literal.variable())) {
            Some(general) => general.assume(vec![literal]),
            None => self.propagators.masks.assume(state, literal),
        }
    }

    pub fn placement(&self, general: &Option<General<B>>, state: &State<B>) -> Placement {
        let ones = state.ones.members().map(|bit| self.propagators.masks.variables[bit]);
        ones.chain(general.iter().flat_map(General::steps_taken)).collect()
    }
}

#[derive(Clone)]
struct Frame<B> {
    state: State<B>,
    branch: Branch<B>,
    /// Each solution below stands for two to this power, because so many free variables were set aside.
    doublings: usize,
}

pub struct Dfs<'a, B> {
    kernel: &'a Kernel<'a, B>,
    general: Option<General<'a, B>>,
    /// The stack is the frames below `height`, and the next holds the node in hand. They are overwritten in place,
    /// since moving a frame that has just been written stalls the processor. With no frames, the search is over.
    frames: Vec<Frame<B>>,
    height: usize,
    /// The height of the stack at which every projected variable was assigned. One solution below is enough.
    projected_at: Option<usize>,
    total: Count,
    by_cost: FxHashMap<i64, Count>,
    nodes: u64,
    free_variables: u64,
    counted_leaves: u64,
    /// The work that has not been taken yet, and that of the general constraints when it was last added to.
    unreported: Ticks,
    general_work: Ticks,
}

impl<'a, B: Bits> Dfs<'a, B> {
    pub fn new(kernel: &'a Kernel<'a, B>) -> Dfs<'a, B> {
        Dfs {
            kernel,
            general: kernel.general.clone(),
            frames: Vec::new(),
            height: 0,
            projected_at: None,
            total: Count::default(),
            by_cost: FxHashMap::default(),
            nodes: 0,
            free_variables: 0,
            counted_leaves: 0,
            unreported: 0,
            general_work: kernel.general.as_ref().map_or(0, General::work),
        }
    }

    #[inline(always)]
    fn enter(&mut self, state: &State<B>) {
        if let Some(general) = &mut self.general {
            general.enter(state.depth, self.kernel.propagators.node_ticks);
        }
    }

    #[inline(always)]
    fn leave(&mut self) {
        if let Some(general) = &mut self.general {
            general.leave();
        }
    }

    #[inline(always)]
    fn propagate(&mut self, Frame { state, branch, .. }: &mut Frame<B>) -> Option<()> {
        self.nodes += 1;
        if self.nodes % SAMPLED_NODES == 1 {
            self.unreported += SAMPLED_NODES * self.kernel.propagators.ticks(state);
        }
        match &self.general {
            Some(general) if !general.is_entailed() => {
                self.propagate_in_general(state).map(|own| *branch = own)
            }
            _ => propagate_into(&self.kernel.propagators, state, branch),
        }
    }

    #[inline(never)]
    fn propagate_in_general(&mut self, state: &mut State<B>) -> Option<Branch<B>> {
        let (general, projection) = (self.general.as_mut()?, self.kernel.projection.as_ref());
        let urgent = |state: &State<B>, steps: &[Variable]| {
            projection.is_some_and(|(bits, all)| {
                !bits.meets(&state.open) && steps.iter().any(|step| all[step.index()])
            })
        };
        let branch = general.propagate(&self.kernel.propagators, state, &urgent);
        self.unreported += general.work() - std::mem::replace(&mut self.general_work, general.work());
        branch
    }

    /// Counts the node's own solutions, and says whether any are left to its children.
    #[inline(always)]
    fn count(&mut self, was_exact: bool, frame: &mut Frame<B>) -> bool {
        let (propagators, Frame { state, branch, doublings }) = (&self.kernel.propagators, frame);
        let mut solutions = usize::from(branch.remainder == Remainder::Solution);
        let is_last =
            propagators.is_last(was_exact, branch) && self.general.as_ref().is_none_or(General::is_entailed);
        if is_last {
            self.counted_leaves += 1;
            solutions += state.open.count_in(&propagators.masks.all_variables);
        } else if solutions == 1 {
            // A variable is free if it is in no scope but that of covers, which are met, and of dead conflicts.
            for bit in propagators.masks.unassigned(state).minus(&propagators.scoped).members() {
                if propagators.masks.closes[bit].count_in(&state.open) == 1 {
                    state.open.remove(bit);
                    (*doublings, self.free_variables) = (*doublings + 1, self.free_variables + 1);
                }
            }
        }
        if solutions > 0 {
            let count = match &self.kernel.cost[..] {
                [] => &mut self.total,
                cost => self.by_cost.entry(weight_in(cost, &state.ones)).or_default(),
            };
            count.add(Count::new(solutions).doubled(*doublings));
        }
        !is_last
    }

    /// Visits the node's own solution, and says whether any are wanted of its children. Under a projection the
    /// projected variables are branched on first, and the search leaves a subtree at its first solution.
    #[inline(never)]
    fn visit(&mut self, frame: &mut Frame<B>, height: &mut usize, visit: Visit) -> ControlFlow<(), bool> {
        let (kernel, Frame { state, branch, .. }) = (self.kernel, frame);
        self.projected_at.take_if(|projected_at| *height <= *projected_at);
        if let Some((bits, all)) = kernel.projection.as_ref().filter(|_| self.projected_at.is_none()) {
            let is_forced = branch.tries == 1 && branch.remainder == Remainder::Nothing;
            match bits.and(&state.open).first() {
                Some(bit)
                    if branch.remainder == Remainder::Step
                        || !is_forced && !branch.candidates.is_within(bits) =>
                {
                    self.general.iter_mut().filter(|_| branch.remainder == Remainder::Step).for_each(
                        |general| {
                            general.take_step();
                        },
                    );
                    *branch = Branch::on(bits.only(bit));
                }
                None if self.general.as_ref().is_none_or(|general| general.has_assigned(all)) => {
                    self.projected_at = Some(*height);
                }
                _ => {}
            }
        }
        if branch.remainder != Remainder::Solution {
            return ControlFlow::Continue(true);
        }
        self.unreported += 200;
        visit(kernel.placement(&self.general, state))?;
        let Some(projected_at) = self.projected_at else { return ControlFlow::Continue(true) };
        (projected_at..std::mem::replace(height, projected_at)).for_each(|_| self.leave());
        ControlFlow::Continue(false)
    }
}

for_this_processor! {
    fn search<B: Bits>(dfs: &mut Dfs<B>, frames: &mut Vec<Frame<B>>, visit: Option<Visit>) -> Halt {
        let (propagators, mut visit, mut height) = (&dfs.kernel.propagators, visit, dfs.height);
        loop {
            if dfs.unreported >= TICKS_BETWEEN_PAUSES {
                dfs.height = height;
                return Halt::Paused;
            }
            let frame = &mut frames[height];
            let was_exact = propagators.is_exact(&frame.state);
            let has_children = dfs.propagate(frame).is_some() && match &mut visit {
                None => dfs.count(was_exact, frame),
                Some(visit) => match dfs.visit(frame, &mut height, visit) {
                    ControlFlow::Continue(has_children) => has_children,
                    ControlFlow::Break(()) => return Halt::Broken,
                },
            };
            if has_children { height += 1 } else { dfs.leave() }
            if height == frames.len() {
                frames.extend_from_within(..1);
            }
            // The next node: a child of the deepest frame that has one, or that frame's remainder.
            loop {
                let [.., top, next] = &mut frames[..=height] else { return Halt::Finished };
                next.doublings = top.doublings;
                if propagators.next_child(&mut top.state, &mut top.branch, &mut next.state).is_some() {
                    dfs.enter(&next.state);
                    break;
                }
                match top.branch.remainder {
                    Remainder::Nothing | Remainder::Solution => {
                        height -= 1;
                        dfs.leave();
                    }
                    Remainder::Subtree => {
                        height -= 1;
                        break;
                    }
                    Remainder::Step => {
                        top.branch.remainder = Remainder::Subtree;
                        next.state.assign(&top.state);
                        dfs.enter(&next.state);
                        break;
                    }
                }
            }
        }
    }
}

impl<B: Bits> Searcher for Dfs<'_, B> {
    fn start(&mut self, literals: &[Literal]) {
        self.general.iter_mut().for_each(General::reset);
        self.frames.clear();
        (self.height, self.projected_at) = (0, None);
        let Some(mut state) = self.kernel.propagators.root.clone() else { return };
        self.enter(&state);
        if literals.iter().all(|&literal| self.kernel.assume(&mut self.general, &mut state, literal)) {
            self.frames.push(Frame { branch: Branch::on(state.open.none()), state, doublings: 0 });
        }
    }

    fn resume(&mut self, visit: Option<Visit>) -> Halt {
        let mut frames = std::mem::take(&mut self.frames);
        let halt = if frames.is_empty() { Halt::Finished } else { search(self, &mut frames, visit) };
        if halt == Halt::Paused {
            self.frames = frames;
        }
        halt
    }

    fn take_work(&mut self) -> Ticks {
        std::mem::take(&mut self.unreported)
    }

    fn take_counts(&mut self) -> Polynomial {
        let counts = self
            .by_cost
            .drain()
            .chain(Some((0, std::mem::take(&mut self.total))).filter(|_| self.kernel.cost.is_empty()));
        let counts = counts.map(|(cost, count)| (cost + self.kernel.constant, count.into()));
        counts.filter(|(_, count)| *count != num_bigint::BigUint::ZERO).collect()
    }

    fn shuffle(&mut self, random: &mut fastrand::Rng) {
        self.general.iter_mut().filter_map(General::routes).for_each(|routes| routes.shuffle(random));
    }
}

impl<B> Drop for Dfs<'_, B> {
    fn drop(&mut self) {
        let context = self.kernel.context;
        context.count("nodes", self.nodes);
        context.count("free variables", self.free_variables);
        context.count("leaves counted at once", self.counted_leaves);
    }
}
