//! A bound by decomposition, for a board that is too wide for a proof.
//!
//! The board is cut into bands of ranks, and each term of the cost goes to one of them. In a band's constraints,
//! every literal that reads beyond it is taken to hold. That is a relaxation, so the bands' optima add up to a bound.

use std::collections::hash_map::Entry;

use async_trait::async_trait;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Engine;
use super::frontier::Frontier;
use super::search::Search;
use crate::compile::{Constraint, Problem};
use crate::error::{Error, Result};
use crate::logic::{Gate, Inequality, Literal, Sum, Term, Variable};
use crate::presolve::simplify;
use crate::runtime::{Context, Incumbent, Ticks};
use crate::symmetry::{Group, Task, detect};

/// A constraint is local if it reads at most so many ranks.
const LOCAL_RANKS: usize = 3;

pub struct Bands;

/// The first and the last rank that something reads.
#[derive(Clone, Copy)]
struct Span {
    first: usize,
    last: usize,
}

impl Span {
    fn ranks(self) -> usize {
        self.last - self.first + 1
    }

    fn of_all(spans: impl Iterator<Item = Span>) -> Span {
        let join = |a: Span, b: Span| Span { first: a.first.min(b.first), last: a.last.max(b.last) };
        spans.reduce(join).unwrap_or(Span { first: 0, last: 0 })
    }
}

#[async_trait]
impl Engine for Bands {
    fn name(&self) -> &'static str {
        "bands"
    }

    async fn optimize(
        &self,
        Task { problem, .. }: Task<'_>,
        incumbent: &Incumbent,
        context: Context<'_>,
    ) -> Result<()> {
        let unsuited = || Error::declined("the problem has no cost that falls into bands");
        let cost = problem.cost.as_ref().filter(|_| problem.is_plain()).ok_or_else(unsuited)?;
        let spans = Spans::of(problem);
        let method = Method::choose(problem, cost, &spans).ok_or_else(unsuited)?;
        let whole = spans.of_literals(cost.terms().iter().map(|term| term.literal));
        let ranks = whole.ranks();
        let mut solved: FxHashMap<Formula, i64> = FxHashMap::default();
        for bands in (2..ranks).map(|height| ranks.div_ceil(height)).dedup().collect_vec() {
            let mut bound = cost.least();
            for band in 0..bands {
                let [first, end] = [band, band + 1].map(|cut| whole.first + cut * ranks / bands);
                context.pay(200 * problem.size() as Ticks).await?;
                let own = Span { first, last: end - 1 };
                let seen = method.seen_from(own);
                let relaxed = spans.relax(problem, cost, own, seen);
                let outside = problem.layout.variables().filter(|&variable| !spans.is_within(variable, seen));
                let outside = outside.collect_vec();
                bound += match solved.entry(Formula::of(&relaxed, &outside)) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => *new.insert(method.least_cost(&relaxed, &outside, context).await?),
                };
            }
            context.count("decompositions", 1);
            incumbent.raise_bound(bound);
            if incumbent.is_optimal() {
                return Ok(());
            }
        }
        Err(Error::declined("every width of band has been tried"))
    }
}

/// How a band is solved.
#[derive(Clone, Copy)]
enum Method {
    /// For local rules. A band also sees the rank on either side of it.
    Frontier,
    /// For rules that reach across the board, if each term of the cost lies on one rank.
    Search,
}

impl Method {
    fn choose(problem: &Problem, cost: &Sum, spans: &Spans) -> Option<Method> {
        let local =
            problem.inequalities().filter(|row| spans.of_literals(row.literals()).ranks() <= LOCAL_RANKS);
        if 10 * local.count() >= 9 * problem.constraints.len() {
            return Some(Method::Frontier);
        }
        cost.terms()
            .iter()
            .all(|term| spans.of_literals([term.literal]).ranks() == 1)
            .then_some(Method::Search)
    }

    fn seen_from(self, band: Span) -> Span {
        match self {
            Method::Frontier => Span { first: band.first.saturating_sub(1), last: band.last + 1 },
            Method::Search => band,
        }
    }

    async fn least_cost(self, band: &Problem, outside: &[Variable], context: Context<'_>) -> Result<i64> {
        let (band, found) = (band.normalised(), Incumbent::default());
        let context = Context { memory: context.memory / 4, ..context };
        let no_bound = || Error::declined("a band has no optimum within reach");
        let (engine, problem, group): (&dyn Engine, _, _) = match self {
            Method::Frontier => (&Frontier, band, Group::default()),
            Method::Search => {
                // Nothing reads the variables outside the band, so they may as well be false.
                let band = band
                    .restricted(outside.iter().map(|variable| Inequality::clause([!variable.positive()])));
                (&Search, simplify(&band)?.ok_or_else(no_bound)?.into_owned(), detect(&band))
            }
        };
        let task = Task { problem: &problem, group: &group };
        match context.within(Ticks::MAX).run(|context| engine.optimize(task, &found, context)).await {
            Err(Error::Input(_) | Error::TooLarge(_)) => Err(no_bound()),
            outcome => outcome?.and(found.cost()).ok_or_else(no_bound),
        }
    }
}

/// A band's problem with its own variables numbered first, so that bands which differ by a shift are equal.
#[derive(PartialEq, Eq, Hash)]
struct Formula {
    gates: Vec<Gate>,
    constraints: Vec<Inequality>,
    cost: Option<Sum>,
}

impl Formula {
    /// `outside` is in order.
    fn of(band: &Problem, outside: &[Variable]) -> Formula {
        let order = band.layout.variables().sorted_by_key(|variable| outside.binary_search(variable).is_ok());
        let mut images = vec![Literal::FALSE; band.layout.decisions()];
        for (variable, image) in order.zip(band.layout.variables()) {
            images[variable.index()] = image.positive();
        }
        let renamed = band.substitute(&images);
        Formula {
            gates: renamed.circuit.gates().map(|(_, gate)| gate.clone()).collect(),
            constraints: renamed.inequalities().cloned().collect(),
            cost: renamed.cost,
        }
    }
}

/// By variable or gate.
struct Spans(Vec<Span>);

impl Spans {
    fn of(Problem { layout, circuit, .. }: &Problem) -> Spans {
        let rank = |square| layout.board.coordinates(square)[1] as usize;
        let ranks = |variable| layout.squares(variable).into_iter().map(rank);
        let span = |variable| Span::of_all(ranks(variable).map(|rank| Span { first: rank, last: rank }));
        let mut spans = Spans(layout.variables().map(span).collect());
        for (_, gate) in circuit.gates() {
            spans.0.push(spans.of_literals(gate.inputs()));
        }
        spans
    }

    fn of_literals(&self, literals: impl IntoIterator<Item = Literal>) -> Span {
        Span::of_all(literals.into_iter().map(|literal| self.0[literal.variable().index()]))
    }

    fn is_within(&self, variable: Variable, ranks: Span) -> bool {
        let Span { first, last } = self.0[variable.index()];
        ranks.first <= first && last <= ranks.last
    }

    /// The terms of the cost whose middle rank is among `own`, under what the constraints say of the ranks `seen`.
    fn relax(&self, problem: &Problem, cost: &Sum, own: Span, seen: Span) -> Problem {
        let is_own = |&(_, literal): &(i64, Literal)| {
            let Span { first, last } = self.of_literals([literal]);
            (own.first..=own.last).contains(&first.midpoint(last))
        };
        let mut relaxed = Problem { cost: Sum::new(cost.weighted().filter(is_own), 0), ..problem.clone() };
        for Constraint { inequality, .. } in &mut relaxed.constraints {
            let held = |term: &Term| {
                let is_seen = self.is_within(term.literal.variable(), seen);
                (term.weight, if is_seen { term.literal } else { Literal::TRUE })
            };
            let sum = Sum::new(inequality.terms().iter().map(held), 0).expect("the weights are the same");
            *inequality = sum.at_least(inequality.degree());
        }
        relaxed
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::translate;
    use crate::engine::samples::samples;
    use crate::model::tests::puzzle;
    use crate::runtime::{Control, Meter, finish};

    fn bound(problem: &Problem) -> Option<i64> {
        let (task, incumbent) = (Task { problem, group: &Group::default() }, Incumbent::default());
        let outcome =
            finish(Bands.optimize(task, &incumbent, Context::alone(&Control::default(), &Meter::default())));
        assert!(matches!(outcome, Err(Error::Declined(_))), "it has no board to offer");
        incumbent.bound()
    }

    #[test]
    fn no_placement_beats_the_bound() {
        let mut bounded = 0;
        for sample in samples() {
            let problem = &translate(&sample.puzzle);
            let Some(bound) = bound(problem) else { continue };
            assert!(sample.valid.iter().all(|each| bound <= problem.cost_of(each)), "{}", sample.text);
            bounded += 1;
        }
        assert!(bounded > 1);
    }

    #[test]
    fn rules_that_reach_across_the_board_are_cut_too() {
        // A068940 gives 13 queens for the cube, which has 25 columns.
        let cube = "board 5 by 5 by 5  piece Q = queen  require peaceful(Q)  maximize count(Q)";
        assert!((-24..=-13).contains(&bound(&translate(&puzzle(cube))).unwrap()));
    }

    #[test]
    fn the_bound_is_close_under_local_rules() {
        // Each 2 x 2 block holds one king. A055397 gives 28 cells for the still life, in a box of 49.
        let kings = "board 8 by 8  piece K = king  require peaceful(K)  maximize count(K)";
        assert_eq!(bound(&translate(&puzzle(kings))), Some(-16));
        let life = "board 9 by 9  piece X = king  require X & edge == {}  maximize count(X)
            require attackers(X, s) == 3 implies s in X for s in squares
            require s in X implies attackers(X, s) == 2 or attackers(X, s) == 3 for s in squares";
        assert!((-35..=-28).contains(&bound(&translate(&puzzle(life))).unwrap()));
    }
}
