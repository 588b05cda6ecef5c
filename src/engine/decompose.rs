//! Counting and optimising by components. Each goes to the portfolio by itself, so that a rule costs only what
//! it touches and each component can be won by a different engine.

use std::cmp::Reverse;

use itertools::{Itertools, iproduct};
use num_bigint::BigUint;
use num_traits::One;

use super::{Counting, Found, Polynomial, Portfolio};
use crate::compile::{Problem, Source};
use crate::error::Result;
use crate::logic::{Inequality, Sum};
use crate::model::Placement;
use crate::presolve::{Components, simplify};
use crate::runtime::Incumbent;
use crate::symmetry::{Group, Task, detect};

impl Portfolio<'_> {
    /// As [`Engine::optimize`](super::Engine::optimize). Gives the name of the engine that finished.
    pub fn optimize(&self, task: Task, incumbent: &Incumbent) -> Result<&'static str> {
        let Some(problem) = self.presolve(task.problem)? else { return Ok(self.first_engine()) };
        let components = Components::of(&problem);
        let subproblems = self.subproblems(&components);
        if subproblems.is_empty() {
            return self.optimize_whole(Task { problem: &problem, ..task }, incumbent);
        }
        let bests = subproblems.iter().map(|_| Incumbent::default()).collect_vec();
        // The best placements of the components make the best whole, and their bounds add up.
        let combine = || {
            let fixed = components.fixed.iter().filter(|literal| literal.is_positive()).map(|l| l.variable());
            if let Some(parts) = bests.iter().map(Incumbent::best).collect::<Option<Vec<_>>>() {
                let parts = parts.iter().flat_map(|(part, _)| part.variables().iter().copied());
                let whole: Placement = parts.chain(fixed).collect();
                let cost = problem.cost_of(&whole);
                incumbent.offer(whole, cost);
            }
            let bounds: i64 = bests.iter().map(|best| best.bound().unwrap_or(0)).sum();
            incumbent.raise_bound(problem.cost.as_ref().map_or(0, Sum::least) + bounds);
        };
        // Any placement of every component comes first, so that a run that is stopped has a board to show.
        let mut engine = self.first_engine();
        for has_cost in [false, true].into_iter().take(1 + usize::from(problem.cost.is_some())) {
            for (subproblem, best) in subproblems.iter().zip(&bests).rev() {
                let asked =
                    &Problem { cost: subproblem.cost.clone().filter(|_| has_cost), ..subproblem.clone() };
                let any = Incumbent::default();
                let task = Task { problem: asked, group: &self.group(asked) };
                let outcome = self.optimize_whole(task, if has_cost { best } else { &any });
                if let Some((placement, _)) = any.best() {
                    best.offer(placement.clone(), subproblem.cost_of(&placement));
                }
                combine();
                engine = outcome?;
                if best.cost().is_none() {
                    return Ok(engine);
                }
            }
        }
        Ok(engine)
    }

    /// As [`Engine::count`](super::Engine::count).
    pub fn count(&self, counting: Counting) -> Result<Found<Polynomial>> {
        let Some(problem) = self.presolve(counting.task.problem)? else {
            return Ok(Found { value: Polynomial::new(), engine: self.first_engine() });
        };
        let whole = Counting { task: Task { problem: &problem, ..counting.task }, ..counting };
        if counting.cubes.is_some() {
            return self.counters().run(|engine, context| engine.count(whole, context));
        }
        let components = Components::of(&problem);
        let subproblems = self.subproblems(&components);
        if !subproblems.is_empty() || components.sizes.is_empty() {
            return self.multiply(&problem, &components, &subproblems);
        }
        match self.count_sharing_a_sum(&problem)? {
            Some(found) => Ok(found),
            None => self.counters().run(|engine, context| engine.count(whole, context)),
        }
    }

    /// The symmetries that may prune a search of this problem.
    pub fn group(&self, problem: &Problem) -> Group {
        if self.symmetry { detect(problem) } else { Group::default() }
    }

    fn presolve<'p>(&self, problem: &'p Problem) -> Result<Option<std::borrow::Cow<'p, Problem>>> {
        self.control.check()?;
        if problem.is_refuted_by_colours()? { Ok(None) } else { simplify(problem) }
    }

    fn optimize_whole(&self, task: Task, incumbent: &Incumbent) -> Result<&'static str> {
        let race = self.optimizers(task.problem);
        let found = race.run_for(incumbent, |engine, context| engine.optimize(task, incumbent, context))?;
        incumbent.cost().inspect(|&best| incumbent.raise_bound(best));
        Ok(found.engine)
    }

    /// A problem for each group of components, the largest first; none if splitting would gain nothing. Many
    /// small components make one group, which the frontier engine takes in one pass.
    fn subproblems(&self, components: &Components) -> Vec<Problem> {
        let sizes = &components.sizes;
        self.control.stats().peak("presolve", "components", sizes.len() as u64);
        self.control.stats().peak("presolve", "free variables", components.free.len() as u64);
        let variables =
            components.fixed.len() + components.free.len() + sizes.iter().map(|c| c.1).sum::<usize>();
        let is_lumped = |&(_, size): &(usize, usize)| {
            self.has_frontier()
                && sizes.len() > self.config.many_components
                && size < self.config.small_component
        };
        let apart = sizes.iter().take(self.config.component_work / variables.max(1));
        let (apart, rest) = sizes.split_at(apart.take_while(|component| !is_lumped(component)).count());
        let groups = apart.chunks(1).chain(rest.chunks(rest.len().max(1)));
        if groups.clone().count() < 2 && components.free.is_empty() {
            return Vec::new();
        }
        groups.map(|group| components.subproblem(group)).collect()
    }

    fn multiply(
        &self,
        problem: &Problem,
        components: &Components,
        parts: &[Problem],
    ) -> Result<Found<Polynomial>> {
        let least = problem.cost.as_ref().map_or(0, Sum::least);
        let mut product = Polynomial::from([(least, BigUint::one() << components.free.len())]);
        let mut engine = self.first_engine();
        // The smallest first, in case it has no placement.
        for problem in parts.iter().rev() {
            let task = Task { problem, group: &self.group(problem) };
            let factor = self.counters().run(|engine, context| {
                engine.count(Counting { task, cubes: None, so_far: &|_| {} }, context)
            })?;
            let mut next = Polynomial::new();
            for ((a, ways), (b, other_ways)) in iproduct!(&product, &factor.value) {
                *next.entry(a + b).or_default() += ways * other_ways;
            }
            (product, engine) = (next, factor.engine);
            if product.is_empty() {
                break;
            }
        }
        Ok(Found { value: product, engine })
    }

    /// If a few components are joined only by bounds on one sum, such as the number of bishops on both colours,
    /// counts each by its share of that sum.
    fn count_sharing_a_sum(&self, problem: &Problem) -> Result<Option<Found<Polynomial>>> {
        let longest = problem.inequalities().min_by_key(|row| Reverse(row.terms().len()));
        let Some(sum) = longest.filter(|_| problem.cost.is_none()).map(Inequality::left_side) else {
            return Ok(None);
        };
        let greatest = sum.greatest();
        let (mut rest, mut least, mut most) = (problem.clone(), 0, greatest);
        rest.constraints.retain(|constraint| {
            let row = &constraint.inequality;
            let [is_lower, is_upper] = [&sum, &sum.negated()].map(|side| side.terms() == row.terms());
            least = least.max(if is_lower { row.degree() } else { 0 });
            most = most.min(if is_upper { row.slack() } else { i64::MAX });
            !is_lower && !is_upper
        });
        rest.cost = Some(sum);
        let components = Components::of(&rest);
        let sizes = components.sizes.iter().map(|&(_, size)| size).collect_vec();
        if !(2..=self.config.many_components).contains(&sizes.len())
            || 4 * sizes[0] > 3 * sizes.iter().sum::<usize>()
        {
            return Ok(None);
        }
        self.control.stats().add("presolve", "shared sums", 1);
        let mut parts = components.sizes.chunks(1).map(|one| components.subproblem(one)).collect_vec();
        // Counting a component at a share that the others cannot complete could cost far more than the whole
        // answer. So each gets at most `most` less the others' minima, and at least `least` less their maxima.
        let limits = [(most < greatest).then_some((1, most)), (least > 0).then_some((-1, -least))];
        for (sign, limit) in limits.into_iter().flatten() {
            let mut extremes = Vec::new();
            let signed =
                |part: &Problem| part.cost.clone().map(|sum| if sign > 0 { sum } else { sum.negated() });
            for part in &parts {
                let (problem, best) = (&Problem { cost: signed(part), ..part.clone() }, Incumbent::default());
                let engine = self.optimize_whole(Task { problem, group: &self.group(problem) }, &best)?;
                let Some(extreme) = best.cost() else {
                    return Ok(Some(Found { value: Polynomial::new(), engine }));
                };
                extremes.push(extreme);
            }
            let spare = limit - extremes.iter().sum::<i64>();
            for (part, extreme) in parts.iter_mut().zip(extremes) {
                part.require(
                    signed(part).expect("it has a share").at_most(extreme + spare),
                    Source::Restriction,
                );
            }
        }
        let Found { value, engine } = self.multiply(&rest, &components, &parts)?;
        let within =
            value.into_iter().filter(|(share, _)| (least..=most).contains(share)).map(|(_, ways)| ways);
        Ok(Some(Found {
            value: within.reduce(|a, b| a + b).map(|total| (0, total)).into_iter().collect(),
            engine,
        }))
    }
}
