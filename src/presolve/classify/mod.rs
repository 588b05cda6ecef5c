//! Sorts a problem's constraints into the kinds that bit sets handle well.
//!
//! What fits no kind is a *general constraint*, and is left to unit propagation. So is whatever reads a route's
//! steps. Invariant: the kinds and the general constraints together admit exactly the problem's placements.

mod inline;
#[cfg(test)]
mod tests;
mod tighten;

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::error::{Error, Result};
use crate::logic::bits::{Bits, Wide};
use crate::logic::{Inequality, Literal, Variable};
use crate::problem::Problem;
use crate::runtime::{Config, Context, Ticks};

pub type Pair = [Variable; 2];

/// The search keeps a bit for each on its stack.
pub const MOST_PAIR_CONSTRAINTS: usize = 2_048;

/// Sets here are sets of decision variables.
#[derive(Clone)]
pub struct Presolved<'a> {
    pub problem: &'a Problem,
    config: &'a Config,
    /// By variable or gate.
    reads_steps: Arc<[bool]>,
    pub is_refuted: bool,
    /// The variables that must hold.
    pub forced: Wide,
    /// The variables that may hold, forced ones included.
    pub allowed: Wide,
    /// For each variable, those that cannot hold with it.
    pub conflicts: Vec<Wide>,
    /// Sets of which at most one holds. The conflicts say the same, but less tidily.
    cliques: Vec<Wide>,
    /// Sets of which at least one holds.
    pub covers: IndexSet<Wide, FxBuildHasher>,
    pub cardinalities: IndexMap<Wide, Cardinality, FxBuildHasher>,
    pub linears: Vec<Linear<Wide>>,
    pub coverages: Vec<Coverage>,
    /// Lists of pairs, of which at most one has both its variables true.
    pub pairs: Vec<Vec<Pair>>,
    pub general: Vec<&'a Inequality>,
    /// The most variables that can hold in all.
    pub most_true: usize,
}

/// A cardinality constraint: how many of a set hold.
#[derive(Clone, Debug)]
pub struct Cardinality {
    pub least: usize,
    pub most: usize,
    /// Ways to cut the set into cliques, not many more than `least`.
    pub partitions: Vec<Vec<Wide>>,
}

/// Any other linear constraint: the gains, less the losses, come to at least `least`.
#[derive(Clone, Debug)]
pub struct Linear<B> {
    pub gains: Vec<Weighted<B>>,
    pub losses: Vec<Weighted<B>>,
    pub least: i64,
}

#[derive(Clone, Debug)]
pub struct Weighted<B> {
    pub weight: i64,
    pub members: B,
}

/// A coverage constraint: how many of some sets are *hit*, that is, have a member that holds: attacked squares, for instance.
#[derive(Clone, Debug)]
pub struct Coverage {
    pub sets: Vec<Wide>,
    pub least: usize,
    pub most: usize,
}

impl<B: Bits> Linear<B> {
    pub fn members(&self) -> B {
        let sets =
            self.gains.iter().chain(&self.losses).map(|terms_of_weight| terms_of_weight.members.clone());
        union(sets).expect("a linear has terms")
    }
}

pub fn union<B: Bits>(sets: impl IntoIterator<Item = B>) -> Option<B> {
    sets.into_iter().reduce(|mut all, set| {
        all.add(&set);
        all
    })
}

impl<'a> Presolved<'a> {
    /// Its connectivity gates must have been defined.
    pub fn of(problem: &'a Problem, context: Context<'a>) -> Result<Presolved<'a>> {
        let (config, mut reads_steps) = (context.config, problem.route_steps());
        let variables = reads_steps.iter().rposition(|is_step| !is_step).map_or(0, |last| last + 1);
        if variables > config.most_bit_variables {
            return Err(Error::TooLarge(format!(
                "the search engine's limit is {} decision variables, and this model has {variables}",
                config.most_bit_variables
            )));
        }
        // This matrix, a copy, and the search's own.
        let bytes = 3 * variables * variables / 8;
        context.reserve(bytes)?;
        context.spend(bytes as Ticks)?;
        for (_, gate) in problem.circuit.gates() {
            reads_steps.push(gate.inputs().any(|input| reads_steps[input.variable().index()]));
        }
        let none = Wide::empty(variables);
        let mut presolved = Presolved {
            problem,
            config,
            is_refuted: false,
            allowed: Wide::of(variables, (0..variables).filter(|&variable| !reads_steps[variable])),
            reads_steps: reads_steps.into(),
            conflicts: vec![none.clone(); variables],
            forced: none,
            cliques: Vec::new(),
            covers: IndexSet::default(),
            cardinalities: IndexMap::default(),
            linears: Vec::new(),
            coverages: Vec::new(),
            pairs: Vec::new(),
            general: Vec::new(),
            most_true: variables,
        };
        presolved.add_all(problem.inequalities(), context)?;
        Ok(presolved)
    }

    pub fn variables(&self) -> usize {
        self.conflicts.len()
    }

    /// The variables that are still to be decided.
    pub fn open(&self) -> Wide {
        self.allowed.minus(&self.forced)
    }

    /// Constraints on gates come last, since the conflicts help to take them apart.
    pub fn add_all(
        &mut self,
        inequalities: impl Iterator<Item = &'a Inequality>,
        context: Context,
    ) -> Result<()> {
        let variables = self.variables();
        let (on_routes, inequalities): (Vec<_>, Vec<_>) =
            inequalities.partition(|row| row.literals().any(|l| self.reads_steps[l.variable().index()]));
        self.general.extend(on_routes);
        let is_direct =
            |inequality: &&Inequality| inequality.literals().all(|l| l.variable().index() < variables);
        let (direct, gated): (Vec<_>, Vec<_>) = inequalities.into_iter().partition(is_direct);
        let (clauses, sums): (Vec<_>, Vec<_>) =
            gated.into_iter().partition(|inequality| inequality.is_clause());
        for batch in direct.chunks(256) {
            context.spend(self.ticks_to_add(batch.iter().copied()))?;
            for &inequality in batch {
                if self.is_full() { self.general.push(inequality) } else { self.add_direct(inequality) }
            }
        }
        self.add_gated_clauses(&clauses, context)?;
        sums.into_iter().for_each(|sum| self.add_gated_sum(sum));
        Ok(())
    }

    /// The number of sets that the search must mark when they are hit.
    pub fn cover_bits(&self) -> usize {
        self.covers.len() + self.coverages.iter().map(|coverage| coverage.sets.len()).sum::<usize>()
    }

    fn report(&self, context: Context) {
        for (kind, constraints) in [
            ("conflicts", self.conflicts.iter().map(Bits::count).sum::<usize>() / 2),
            ("covers", self.covers.len()),
            ("cardinality constraints", self.cardinalities.len()),
            ("coverage constraints", self.coverages.len()),
            ("constraints on pairs", self.pairs.len()),
            ("linear constraints", self.linears.len()),
            ("general constraints", self.general.len()),
        ] {
            context.control.stats().peak("presolve", kind, constraints as u64);
        }
    }

    /// A set is made for each, and may be added to each member's conflicts.
    fn ticks_to_add<'r>(&self, rows: impl Iterator<Item = &'r Inequality>) -> Ticks {
        rows.map(|row| 100 + row.terms().len() * (10 + self.variables() / 128)).sum::<usize>() as Ticks
    }

    fn is_full(&self) -> bool {
        let sets = self.cliques.len() + self.cover_bits() + self.cardinalities.len() + 2 * self.linears.len();
        self.variables().max(512).saturating_mul(sets) > self.config.most_bits
            || self.cover_bits() > self.config.most_cover_bits
    }

    fn set_of(&self, literals: impl IntoIterator<Item = Literal>) -> Wide {
        Wide::of(self.variables(), literals.into_iter().map(|literal| literal.variable().index()))
    }

    /// Adds an inequality on decision variables.
    fn add_direct(&mut self, inequality: &Inequality) {
        let is_uniform =
            inequality.is_cardinality() && inequality.literals().map(Literal::is_positive).all_equal();
        let Some(first) = inequality.literals().next() else {
            self.is_refuted |= inequality.degree() > 0;
            return;
        };
        match (is_uniform, first.is_positive()) {
            (true, true) => self.at_least(self.set_of(inequality.literals()), inequality.degree() as usize),
            (true, false) => self.at_most(self.set_of(inequality.literals()), inequality.slack() as usize),
            (false, _) => self.add_weighted(inequality),
        }
    }

    pub fn at_least(&mut self, set: Wide, least: usize) {
        match least {
            0 => {}
            _ if least > set.count() => self.is_refuted = true,
            _ if least == set.count() => self.forced.add(&set),
            1 => drop(self.covers.insert(set)),
            _ => self.cardinality(set, |cardinality| cardinality.least = cardinality.least.max(least)),
        }
    }

    pub fn at_most(&mut self, set: Wide, most: usize) {
        match most {
            _ if most >= set.count() => {}
            0 => self.allowed.subtract(&set),
            1 => {
                for member in set.members() {
                    self.conflicts[member].add(&set);
                    self.conflicts[member].remove(member);
                }
                self.cliques.extend((set.count() > 2).then_some(set));
            }
            _ => self.cardinality(set, |cardinality| cardinality.most = cardinality.most.min(most)),
        }
    }

    fn cardinality(&mut self, set: Wide, narrow: impl FnOnce(&mut Cardinality)) {
        narrow(self.cardinalities.entry(set).or_insert(Cardinality {
            least: 0,
            most: usize::MAX,
            partitions: Vec::new(),
        }));
    }

    fn add_weighted(&mut self, inequality: &Inequality) {
        let by_weights = |positive: bool| {
            let terms = inequality.terms().iter().filter(|term| term.literal.is_positive() == positive);
            let by_weight = terms.sorted_by_key(|term| -term.weight).chunk_by(|term| term.weight);
            let terms_of_weight = |(weight, terms)| Weighted {
                weight,
                members: self.set_of(Iterator::map(terms, |term: &crate::logic::Term| term.literal)),
            };
            by_weight.into_iter().map(terms_of_weight).collect_vec()
        };
        let (gains, losses) = (by_weights(true), by_weights(false));
        // A limit on a weighted sum also limits a plain count, which counting arguments can use.
        if let ([], [.., lightest]) = (&gains[..], &losses[..]) {
            self.at_most(self.set_of(inequality.literals()), (inequality.slack() / lightest.weight) as usize);
        }
        let all_losses: i64 = losses
            .iter()
            .map(|terms_of_weight| terms_of_weight.weight * terms_of_weight.members.count() as i64)
            .sum();
        self.linears.push(Linear { gains, losses, least: inequality.degree() - all_losses });
    }

    fn is_clique(&self, set: &Wide) -> bool {
        set.members().all(|member| self.conflicts[member].count_in(set) + 1 == set.count())
    }
}
