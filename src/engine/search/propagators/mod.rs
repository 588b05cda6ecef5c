//! Constraint propagation at one node: falsifies what cannot be true, and finds the narrowest way to branch.
//!
//! Invariant: propagation removes no solution, and if it leaves the remainder [`Remainder::Solution`], the state
//! itself obeys every constraint here. The shortcuts of a count follow from the constraints' scopes alone.

mod at_least;
mod cover;
mod coverage;
pub mod general;
pub mod linear;
mod pairs;
mod route;

use at_least::AtLeast;
use cover::Covers;
use coverage::{CoverageAtLeast, CoverageAtMost};
use linear::Linears;
use pairs::AtMostOnePair;

use super::state::{Branch, Masks, Packed, Remainder, State};
use crate::logic::Variable;
use crate::logic::bits::Bits;
use crate::presolve::classify::Presolved;
use crate::runtime::Ticks;

/// A kind of constraint.
trait Propagate<B> {
    /// Whether, with one piece left to place, every variable that survives its propagation satisfies it.
    const FILTERS_LAST_PIECE: bool = false;
    /// Whether it never branches, and so should come before those that do.
    const ONLY_FILTERS: bool = false;

    /// The variables whose values can matter to it.
    fn scope(&self, masks: &Masks<B>) -> B;

    /// About how many bit sets one propagation reads.
    fn sets_read(&self, masks: &Masks<B>) -> usize;

    /// Fails if it cannot be satisfied. If the state itself breaks it, it must offer a way to branch.
    fn propagate(&self, masks: &Masks<B>, state: &mut State<B>, branch: &mut Branch<B>) -> Option<()>;
}

/// An enum with an arm for each kind, so that each is inlined into the loop of [`propagate`].
macro_rules! kinds {
    ($($kind:ident),+) => {
        enum Constraint<B> {
            $($kind($kind<B>),)+
        }

        impl<B: Bits> Constraint<B> {
            fn summary(&self, masks: &Masks<B>) -> Summary<B> {
                match self {
                    $(Constraint::$kind(constraint) => Summary::of(constraint, masks),)+
                }
            }

            #[inline(always)]
            fn propagate(&self, masks: &Masks<B>, state: &mut State<B>, branch: &mut Branch<B>) -> Option<()> {
                match self {
                    $(Constraint::$kind(constraint) => constraint.propagate(masks, state, branch),)+
                }
            }
        }
    };
}

kinds!(AtLeast, AtMostOnePair, CoverageAtMost, CoverageAtLeast, Linears);

struct Summary<B> {
    scope: B,
    sets_read: usize,
    filters_last_piece: bool,
    only_filters: bool,
}

impl<B> Summary<B> {
    fn of<P: Propagate<B>>(constraint: &P, masks: &Masks<B>) -> Summary<B> {
        let (scope, sets_read) = (constraint.scope(masks), constraint.sets_read(masks));
        Summary { scope, sets_read, filters_last_piece: P::FILTERS_LAST_PIECE, only_filters: P::ONLY_FILTERS }
    }
}

/// Every constraint of a presolved problem but the general ones.
pub struct Propagators<B> {
    pub masks: Masks<B>,
    pub covers: Covers<B>,
    /// Those that only filter come first, and are so many.
    constraints: Vec<Constraint<B>>,
    filters: usize,
    /// The variables in the scope of anything but conflicts and covers.
    pub scoped: B,
    /// The variables in the scope of a constraint that is not exact at the last variable.
    pub inexact: B,
    /// Whether candidates that hit many cover bits should go first.
    is_ranked: bool,
    /// What a node costs while everything is open.
    pub node_ticks: Ticks,
    /// The number of bits that are open at the root.
    root_bits: usize,
    pub root: Option<State<B>>,
}

impl<B: Bits> Propagators<B> {
    pub fn new(presolved: &Presolved) -> Propagators<B> {
        let masks = Masks::<B>::new(presolved);
        let mut bits = masks.variables.len()..;
        let covers = Covers::new(&masks, masks.set(bits.by_ref().take(presolved.covers.len())));
        let mut constraints = Vec::new();
        for (set, cardinality) in presolved.cardinalities.iter().filter(|(_, bounds)| bounds.least > 0) {
            constraints.push(Constraint::AtLeast(AtLeast::new(&masks, set, cardinality)));
        }
        for coverage in &presolved.coverages {
            let all = coverage.sets.len();
            let cover_bits = masks.set(bits.by_ref().take(all));
            constraints.push(match coverage.least {
                0 => {
                    Constraint::CoverageAtMost(CoverageAtMost { cover_bits, least_open: all - coverage.most })
                }
                least => Constraint::CoverageAtLeast(CoverageAtLeast { cover_bits, most_open: all - least }),
            });
        }
        if !presolved.pairs.is_empty() {
            constraints.push(Constraint::AtMostOnePair(AtMostOnePair::new(&masks, &presolved.pairs)));
        }
        if !presolved.linears.is_empty() {
            constraints.push(Constraint::Linears(Linears::new(&masks, &presolved.linears)));
        }
        constraints.sort_by_cached_key(|constraint| !constraint.summary(&masks).only_filters);

        let (mut scoped, mut inexact, mut filters) = (masks.set([]), masks.set([]), 0);
        let mut sets_read = 4 + presolved.covers.len() / 3 + 2 * masks.limits.len().min(masks.most_true);
        masks.limits.iter().for_each(|limit| scoped.add(&limit.members));
        for summary in constraints.iter().map(|constraint| constraint.summary(&masks)) {
            scoped.add(&summary.scope);
            if !summary.filters_last_piece {
                inexact.add(&summary.scope);
            }
            (filters, sets_read) =
                (filters + usize::from(summary.only_filters), sets_read + summary.sets_read);
        }
        let mut root = State { open: masks.set(0..bits.start), ones: masks.set([]), depth: 0 };
        let mut forced = presolved.forced.members().map(|variable| Variable::new(variable).positive());
        let is_possible = !presolved.is_refuted && forced.all(|literal| masks.assume(&mut root, literal));
        Propagators {
            root_bits: root.open.count().max(1),
            node_ticks: (30 + sets_read * (2 + scoped.words().len()) * 2 / 3) as Ticks,
            is_ranked: covers.has_tight_piece_limit || !presolved.coverages.is_empty(),
            root: is_possible.then_some(root),
            masks,
            covers,
            constraints,
            filters,
            scoped,
            inexact,
        }
    }

    /// What a node costs. Propagation passes over what is decided or met, which deep in a tree is nearly all.
    #[inline(always)]
    pub fn ticks(&self, state: &State<B>) -> Ticks {
        let copying = 16 + 5 * state.open.words().len() as Ticks;
        copying + self.node_ticks * state.open.count() as Ticks / self.root_bits as Ticks
    }

    /// Whether only one more variable may be true, and propagation will falsify each that would not do.
    #[inline(always)]
    pub fn is_exact(&self, state: &State<B>) -> bool {
        state.depth + 1 == self.masks.most_true && !state.open.meets(&self.inexact)
    }

    /// Whether each variable that is still unassigned completes a solution, and leaves no room for another.
    /// `was_exact` speaks of the state before the propagation that gave the branch.
    #[inline(always)]
    pub fn is_last(&self, was_exact: bool, branch: &Branch<B>) -> bool {
        was_exact && branch.remainder != Remainder::Subtree
    }

    /// High in the tree, the candidate that hits the most of these bits goes first: it is the likeliest to cover
    /// everything or to fail at once, and falsifying it does most for its siblings.
    #[inline(always)]
    fn ranking_bits(&self, state: &State<B>) -> Option<B> {
        let is_high = state.depth + 2 < self.masks.most_true;
        (self.is_ranked && is_high).then(|| state.open.minus(&self.masks.all_variables))
    }

    /// The greatest goes first. The candidate is the low half, complemented.
    #[inline(always)]
    fn rank(&self, bit: usize, cover_bits: &B) -> Packed {
        Packed::new(self.masks.closes[bit].count_in(cover_bits) as u32, !(bit as u32))
    }

    /// All the candidates, in the order of their turns.
    pub fn candidates(&self, state: &State<B>, branch: &Branch<B>) -> Vec<usize> {
        let Some(cover_bits) = self.ranking_bits(state) else { return branch.candidates.members().collect() };
        let mut ranks: Vec<_> = branch.candidates.members().map(|bit| self.rank(bit, &cover_bits)).collect();
        ranks.sort_unstable();
        ranks.into_iter().rev().map(|rank| !rank.low() as usize).collect()
    }

    /// Takes the branch's next candidate, if any is left to try. It may have become false in the meantime.
    #[inline(always)]
    fn next_candidate(&self, state: &State<B>, branch: &mut Branch<B>) -> Option<usize> {
        branch.tries = branch.tries.checked_sub(1)?;
        let bit = match self.ranking_bits(state) {
            Some(cover_bits) => {
                let mut best = Packed::LEAST;
                for bit in branch.candidates.members() {
                    best = best.max(self.rank(bit, &cover_bits));
                }
                !best.low() as usize
            }
            None => branch.candidates.first()?,
        };
        branch.candidates.toggle(bit);
        Some(bit)
    }

    /// Makes `child` the state in which the branch's next candidate is true, if there is one. `state` is left
    /// with that candidate false.
    #[inline(always)]
    pub fn next_child(
        &self,
        state: &mut State<B>,
        branch: &mut Branch<B>,
        child: &mut State<B>,
    ) -> Option<()> {
        loop {
            let bit = self.next_candidate(state, branch)?;
            if state.open.has(bit) {
                child.assign(state);
                state.open.toggle(bit);
                self.masks.set_true(child, bit);
                return Some(());
            }
        }
    }
}

/// `None` if the state leads to no solution.
pub fn propagate<B: Bits>(propagators: &Propagators<B>, state: &mut State<B>) -> Option<Branch<B>> {
    let mut branch = Branch::on(state.open.none());
    propagate_into(propagators, state, &mut branch).map(|()| branch)
}

for_this_processor! {
    /// As [`propagate`], and overwrites `branch`.
    pub fn propagate_into<B: Bits>(
        propagators: &Propagators<B>,
        state: &mut State<B>,
        branch: &mut Branch<B>,
    ) -> Option<()> {
        let Propagators { masks, covers, constraints, filters, .. } = propagators;
        let left = masks.most_true.checked_sub(state.depth)?;
        covers.filter_last(masks, state, left)?;
        branch.candidates.assign(&state.open);
        branch.remainder = Remainder::Solution;
        for index in 0..=constraints.len() {
            if index == *filters && state.open.meets(&covers.bits) {
                covers.branch(masks, state, left, branch)?;
            }
            if let Some(constraint) = constraints.get(index) {
                constraint.propagate(masks, state, branch)?;
            }
        }
        if branch.remainder == Remainder::Solution {
            branch.candidates.keep(&state.open);
            branch.candidates.keep(&masks.all_variables);
            branch.tries = branch.candidates.count();
        }
        Some(())
    }
}
