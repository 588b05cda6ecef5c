//! Russian doll search (Verfaillie, Lemaître and Schiex, 1996), where a shift keeps the rules.
//!
//! The *dolls* are the bands of 1, 2, 3, ... ranks, up to the whole board. Every band of a doll obeys the rules of the
//! smaller doll of its height. So if the last ranks must cost so much, the first ones may cost only what is left.

use itertools::Itertools;

use super::spans::{Formula, Span, Spans};
use crate::engine::search::Search;
use crate::engine::strategy::restriction::{Ending, Restriction, offer};
use crate::error::{Error, Result};
use crate::logic::{Inequality, Literal, Sum};
use crate::presolve::Subproblem;
use crate::problem::Problem;
use crate::puzzle::Placement;
use crate::runtime::{Context, Incumbent, Outlook, Ticks};

/// The dolls are all kept, so their sizes may add up to only about this.
const MOST_SIZE: usize = 1 << 24;
/// With so many ranks for each variable of a rank, the dolls are close enough in size to bound each other well.
const THIN: usize = 4;
/// The work is forecast to go on growing as it has over so many dolls.
const FORECAST_DOLLS: usize = 12;
/// A cover by sets no larger than this is searched as a packing of what it leaves out.
const SHORT_CLAUSE: usize = 3;

pub struct Dolls<'a> {
    whole: &'a Problem,
    /// Whether each variable of the dolls says that the whole's does not hold.
    is_complemented: bool,
    is_thin: bool,
    /// The smallest first. Each lifts to the next.
    dolls: Vec<Subproblem>,
    first_rank: usize,
}

impl<'a> Dolls<'a> {
    /// `None` unless each doll is the same without its first rank as without its last. Each term of the cost must
    /// lie on one of the ranks.
    pub async fn of(whole: &'a Problem, ranks: Span, context: Context<'_>) -> Result<Option<Dolls<'a>>> {
        if whole.size().saturating_mul(ranks.ranks()) > MOST_SIZE {
            return Ok(None);
        }
        let is_short_cover = |row: &Inequality| {
            row.is_clause() && row.terms().len() <= SHORT_CLAUSE && row.literals().all(Literal::is_positive)
        };
        let is_complemented = whole.inequalities().all(is_short_cover);
        let is_thin = THIN * whole.layout.decisions() <= ranks.ranks().pow(2);
        let images = whole.layout.variables().map(|variable| variable.is(!is_complemented)).collect_vec();
        let mut dolls = vec![Subproblem::whole(whole.substitute(&images))];
        for last in (ranks.first + 1..=ranks.last).rev() {
            let larger = &dolls[dolls.len() - 1].problem;
            context.pay(150 * larger.size() as Ticks).await?;
            let spans = Spans::of(larger);
            let [lower, upper] = [ranks.first, ranks.first + 1].map(|first| {
                let band = Span { first, last: first + last - ranks.first - 1 };
                let doll = spans.relax(larger, band, band);
                (Formula::of(&doll.problem, first), doll)
            });
            if lower.0 != upper.0 {
                return Ok(None);
            } else if dolls.len() == 1 && is_thin {
                context.report(Outlook::Promising);
            }
            dolls.push(lower.1);
        }
        dolls.reverse();
        Ok(Some(Dolls { whole, is_complemented, is_thin, dolls, first_rank: ranks.first }))
    }

    /// As [`Engine::optimize`](crate::engine::Engine::optimize).
    pub async fn optimize(&self, incumbent: &Incumbent, context: Context<'_>) -> Result<()> {
        // By height, a cost that no band of that height is below, leaving out the constant.
        let mut floors = vec![0; self.dolls.len() + 1];
        let mut best: Option<Placement> = None;
        let mut work = Vec::new();
        for (height, Subproblem { problem: doll, lift }) in (1..).zip(&self.dolls) {
            let is_whole = height == self.dolls.len();
            let least = doll.cost.as_ref().map_or(0, Sum::least);
            best = best.filter(|smaller| doll.admits(smaller));
            loop {
                if let Some(best) = best.as_ref().filter(|_| is_whole) {
                    offer(self.whole, &self.restored(best), incumbent)?;
                }
                let to_beat =
                    if is_whole { incumbent.cost() } else { best.as_ref().map(|best| doll.cost_of(best)) };
                let most = to_beat.map(|cost| cost - least - 1);
                if most.is_some_and(|most| most < floors[height]) {
                    break;
                }
                let limits = most.map_or(Vec::new(), |most| self.limits(doll, height, most, &floors));
                match (find(doll, limits, context).await?, most) {
                    (Some(better), _) => best = Some(better),
                    (None, Some(most)) => floors[height] = most + 1,
                    // If a relaxation has no placement, neither has the problem.
                    (None, None) => return Ok(()),
                }
            }
            for taller in height + 1..floors.len() {
                floors[taller] = floors[taller].max(floors[height] + floors[taller - height]);
            }
            context.count("dolls", 1);
            work.push(context.used() as f64);
            if self.is_thin
                && let Some(earlier) = work.iter().rev().nth(FORECAST_DOLLS)
            {
                let spans_left = (self.dolls.len() - height) as f64 / FORECAST_DOLLS as f64;
                let now = context.used() as f64;
                context.report(Outlook::Forecast((now * (now / earlier).powf(spans_left)) as Ticks));
            }
            incumbent.raise_bound(self.whole.cost.as_ref().map_or(0, Sum::least) + floors[self.dolls.len()]);
            if incumbent.is_optimal() {
                break;
            }
            best = best.map(|best| lift.apply(&best));
        }
        Ok(())
    }

    /// That a doll's terms cost at most `most`, and what follows for the bands at its two ends.
    fn limits(&self, doll: &Problem, height: usize, most: i64, floors: &[i64]) -> Vec<Inequality> {
        let (spans, cost) = (Spans::of(doll), doll.cost.clone().unwrap_or_default());
        let mut limits = Vec::new();
        for is_from_top in [false, true] {
            let mut slack = 0;
            for ranks in 1..=height {
                let first = self.first_rank + if is_from_top { height - ranks } else { 0 };
                let share = spans.share(&cost, Span { first, last: first + ranks - 1 });
                let allowed = most - floors[height - ranks];
                // A taller band says no more, unless more of its weight must be saved.
                if share.greatest() - allowed > slack {
                    slack = share.greatest() - allowed;
                    limits.push(share.at_most(allowed));
                }
            }
        }
        limits.into_iter().unique().collect()
    }

    fn restored(&self, placement: &Placement) -> Placement {
        self.whole.layout.variables().filter(|&each| placement.holds(each) != self.is_complemented).collect()
    }
}

async fn find(doll: &Problem, limits: Vec<Inequality>, context: Context<'_>) -> Result<Option<Placement>> {
    let question = Subproblem::whole(Problem { cost: None, ..doll.clone().restricted(limits) });
    let (question, found) =
        (Restriction::new(question, context).await?.with_symmetry(), Incumbent::default());
    match question.solve(&Search, Ticks::MAX, &found, context).await? {
        Ending::Finished => Ok(found.best().map(|(placement, _)| placement)),
        Ending::OutOfWork | Ending::Declined => Err(Error::declined("a doll has no optimum within reach")),
    }
}
