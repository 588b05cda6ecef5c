//! The shape of the search tree: where to branch, how large it is, and how to split it into cubes.
//!
//! A node's children are a chain: the first literal holds; or it fails and the second holds; and so on, until the
//! failures conflict. The size is estimated by stochastic enumeration: expand a random sample of each level, and
//! weigh its cost by how many nodes each member stands for.

use std::cmp::Reverse;
use std::collections::VecDeque;

use fastrand::Rng;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::coverage::Coverage;
use super::lemmas::Lemmas;
use super::propagator::{Database, Propagator};
use super::symmetry::{MOST_LEADERS, Symmetries};
use crate::error::Result;
use crate::logic::{Literal, Variable};
use crate::prover::cubes::Cubes;
use crate::prover::goal::Goal;
use crate::prover::row::Row;
use crate::runtime::Control;

/// What it costs to analyse a conflict, log it and check it, beyond the propagation that found it.
pub const CONFLICT_TICKS: u64 = 3_000;
/// What a leaf costs for each row of the formula, since the checker propagates them all.
const LEAF_TICKS_PER_ROW: u64 = 30;
/// When splitting, a longer chain is broken off, and its last cube holds the rest.
const MOST_CHAIN_TICKS: u64 = 100_000_000;
/// A narrow sample of a deep tree tends to die out and make it look small, so it may overdraw its budget to get this wide.
const LEAST_WIDTH: usize = 32;
/// An estimate gives up beyond this: more than a core does in ten years.
pub const HOPELESS: f64 = 3e17;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Branching {
    /// On the demand with the least slack, which has the fewest children.
    Narrowest,
    /// On the demand that is nearest to being met, which makes the tree shallow.
    Nearest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Strategy {
    pub branching: Branching,
    /// Whether to propagate through all the gates, or leave them to the leaves.
    pub all_gates: bool,
}

pub struct ProofTree<'a> {
    pub goal: Goal<'a>,
    /// The demands are its first rows.
    pub database: Database,
    branching: Branching,
    demands: usize,
    /// For each literal, the demands that it is in, and the literals that it implies.
    serves: Vec<Vec<u32>>,
    implied: Vec<Vec<Literal>>,
    pub leaders: Vec<Variable>,
}

/// The literals of a node's chain, each with whether its child survives propagation.
type Chain = Vec<(Literal, bool)>;

impl<'a> ProofTree<'a> {
    pub fn new(
        goal: Goal<'a>,
        lemmas: &Lemmas,
        strategy: Strategy,
        leaders: Vec<Variable>,
        extra: &[Row],
    ) -> ProofTree<'a> {
        // A doll's demands have one variable more.
        let variables = goal.problem.circuit.variables() + 1;
        let rest = lemmas.rest.iter().filter(|_| strategy.all_gates);
        let rows = lemmas.demands.iter().chain(&lemmas.core).chain(extra).chain(rest).collect_vec();
        let mut serves = vec![Vec::new(); 2 * variables];
        for (demand, index) in lemmas.demands.iter().zip(0..) {
            demand.inequality.literals().for_each(|literal| serves[literal.index()].push(index));
        }
        let (demands, implied) = (lemmas.demands.len(), lemmas.implied.clone());
        let mut database = Database::new(variables, &rows, demands);
        database.coverage = Coverage::find(&rows, demands, &lemmas.limits);
        ProofTree { goal, database, branching: strategy.branching, demands, serves, implied, leaders }
    }

    /// The root's chain, if each literal that fails takes its orbit with it.
    pub fn leaders(&self, symmetries: &Symmetries) -> Vec<Variable> {
        let (mut propagator, mut conflict) = Propagator::new(&self.database);
        let mut leaders = Vec::new();
        while conflict.is_none() && leaders.len() < MOST_LEADERS && !symmetries.is_empty() {
            let Some(leader) = self.choose(&mut propagator).filter(|literal| literal.is_positive()) else {
                break;
            };
            leaders.push(leader.variable());
            for literal in symmetries.images(leader).into_iter().chain([leader]) {
                if conflict.is_none() && propagator.is_unassigned(literal) {
                    conflict = propagator.decide(!literal);
                }
            }
        }
        leaders
    }

    pub fn has_open_demand(&self, propagator: &Propagator) -> bool {
        (0..self.demands).any(|demand| propagator.unmet(demand) > 0)
    }

    /// The literal to try next. `None` at a leaf, where every decision variable has a value.
    pub fn choose(&self, propagator: &mut Propagator) -> Option<Literal> {
        let mut decisions = self.goal.problem.layout.variables().map(Variable::positive);
        let unassigned = decisions.find(|&literal| propagator.is_unassigned(literal))?;
        propagator.ticks += (unassigned.variable().index() + 2 * self.demands) as u64;
        let leader =
            self.leaders.iter().map(|leader| leader.positive()).find(|&leader| !propagator.holds(!leader));
        if let Some(leader) = leader.filter(|&leader| !propagator.holds(leader)) {
            return Some(leader);
        }
        let is_open = |demand: usize| propagator.unmet(demand) > 0;
        let demand =
            (0..self.demands).filter(|&demand| is_open(demand)).min_by_key(|&demand| match self.branching {
                Branching::Narrowest => (propagator.slack(demand), 0),
                Branching::Nearest => (propagator.unmet(demand), propagator.slack(demand)),
            });
        let Some(demand) = demand else { return Some(unassigned) };
        // The literal that changes most goes first, since all its later siblings are then spared it.
        let mut ticks = 0;
        let mut effect = |literal: Literal| {
            let (serves, implied) = (&self.serves[literal.index()], &self.implied[literal.index()]);
            ticks += serves.len() + implied.len();
            serves.iter().filter(|&&demand| is_open(demand as usize)).count()
                + implied.iter().filter(|&&literal| !propagator.holds(literal)).count()
        };
        let open = self.database.rows[demand]
            .terms
            .iter()
            .filter(|&&(literal, _)| propagator.is_unassigned(literal));
        let best = open.min_by_key(|&&(literal, weight)| Reverse((weight, effect(literal))));
        propagator.ticks += ticks as u64;
        best.map(|&(literal, _)| literal)
    }

    /// A node's chain, and the ticks that the search spends on the node. The chain is broken off after `most` ticks.
    fn expand(&self, propagator: &mut Propagator, most: u64) -> (Chain, u64) {
        let (start, mut chain) = (propagator.ticks, Vec::new());
        propagator.mark();
        let last = loop {
            let Some(literal) = self.choose(propagator) else {
                break LEAF_TICKS_PER_ROW * self.goal.numbering.rows() as u64;
            };
            propagator.mark();
            chain.push((literal, propagator.decide(literal).is_none()));
            propagator.undo();
            if propagator.decide(!literal).is_some() {
                break 0;
            } else if propagator.ticks - start > most {
                break HOPELESS as u64;
            }
        };
        propagator.undo();
        let conflicts = CONFLICT_TICKS * (chain.len() as u64 + 1);
        (chain, propagator.ticks - start + conflicts + last)
    }

    /// The ticks that the whole search would take, from ever wider samples that take about `budget` in all.
    pub fn estimate(&self, budget: u64, control: &Control) -> Result<f64> {
        let (mut propagator, None) = Propagator::new(&self.database) else { return Ok(0.0) };
        let (mut rng, mut width, mut latest) = (Rng::with_seed(budget), 2, HOPELESS);
        loop {
            let (mut level, mut weight, mut ticks) = (vec![Vec::new()], 1.0, 0.0);
            while !level.is_empty() {
                let mut next = Vec::new();
                for path in &level {
                    control.check()?;
                    let (chain, cost) = self.expand_at(&mut propagator, path, 16 * budget);
                    ticks += weight * cost as f64;
                    let alive = chain.iter().positions(|&(_, is_alive)| is_alive);
                    next.extend(
                        alive.map(|index| path.iter().copied().chain(child(&chain, index)).collect_vec()),
                    );
                }
                if ticks > HOPELESS {
                    return Ok(HOPELESS);
                } else if propagator.ticks > 64 * budget {
                    return Ok(latest);
                }
                rng.shuffle(&mut next);
                weight *= (next.len() as f64 / width as f64).max(1.0);
                next.truncate(width);
                level = next;
            }
            // With a weight of 1, the whole tree has been seen.
            let allowed = if width < LEAST_WIDTH { 16 * budget } else { budget };
            if weight == 1.0 || 3 * propagator.ticks > allowed {
                return Ok(ticks);
            }
            (width, latest) = (4 * width, ticks);
        }
    }

    fn expand_at(&self, propagator: &mut Propagator, path: &[Literal], most: u64) -> (Chain, u64) {
        propagator.mark();
        let is_consistent = path.iter().all(|&literal| propagator.decide(literal).is_none());
        debug_assert!(is_consistent);
        let expansion = self.expand(propagator, most);
        propagator.undo();
        expansion
    }

    /// Expands nodes breadth first, until so many cubes survive propagation or none can be expanded.
    pub fn split(&self, wanted: usize, control: &Control) -> Result<Cubes> {
        let (mut propagator, conflict) = Propagator::new(&self.database);
        let (mut cubes, mut open) = (Cubes::default(), VecDeque::from([Vec::new()]));
        while conflict.is_none() && open.len() < wanted {
            control.check()?;
            let Some(path) = open.pop_front() else { break };
            let (chain, _) = self.expand_at(&mut propagator, &path, MOST_CHAIN_TICKS);
            // The child past the end of the chain is that in which all its literals fail.
            for index in 0..=chain.len() {
                let cube = path.iter().copied().chain(child(&chain, index)).collect();
                match chain.get(index) {
                    Some((_, true)) => open.push_back(cube),
                    _ => cubes.leaves.push(cube),
                }
            }
            cubes.inner.push(path);
        }
        cubes.leaves.extend(open);
        Ok(cubes)
    }
}

/// The decisions that lead from a node to one of its children.
fn child(chain: &Chain, index: usize) -> impl Iterator<Item = Literal> {
    chain[..index].iter().map(|&(literal, _)| !literal).chain(chain.get(index).map(|&(literal, _)| literal))
}
