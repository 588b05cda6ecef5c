//! From a problem's gates and constraints to clauses.
//!
//! The problem's variables keep their numbers. Each inequality is read as
//! a limit on the weight of its literals that fail. A limit that applies only under an activation literal takes that
//! literal's negation, `inactive`, as one more literal of its clauses.

use std::sync::OnceLock;

use itertools::Itertools;

use super::adder::Adder;
use super::clauses::Clauses;
use super::counter::{Counter, Counters};
use super::disconnected::disconnect;
use super::integers::{IntegerSum, Integers};
use super::polarity::Polarity;
use super::shared::{add_bicliques, add_channel, add_implied};
use crate::encode::proof::{ConstraintId, Numbering, Proof};
use crate::error::Result;
use crate::logic::{Gate, Graph, Inequality, Literal, Sum, Term, Variable};
use crate::presolve::{self, Block, Blocks, Locality, Numbers, Partition, Reason};
use crate::problem::Problem;
use crate::runtime::Control;

/// A count is encoded as its forbidden subsets if that takes no more clauses than this for each term.
const DIRECT_CLAUSES_PER_TERM: usize = 7;
/// "At least two" takes a clause for each term, with all the others in it.
const LONGEST_DIRECT_CLAUSE: usize = 64;
/// A counter gives way to an adder if it needs more than this share of the clauses that may still be added. So no
/// number of counters can use them up.
const COUNTER_SHARE: f64 = 1.0 / 8.0;
/// A counter's helpers let a solver learn about partial sums, which pays for a count that blocks partition or that
/// spans the board. A propagator takes the rest: short counts, and up to `LONGEST_ROW` terms if they are weighted, or
/// are fewer than the decisions by the factor `LOCAL_SHARE`.
const SHORT_COUNT: usize = 12;
const LONGEST_ROW: usize = 100;
const LOCAL_SHARE: usize = 4;

pub struct Encoder<'a> {
    pub problem: &'a Problem,
    pub clauses: Clauses<'a>,
    pub counters: Counters,
    pub locality: Locality,
    /// `None` if nothing is to be derived. They are found when the first counter needs them.
    blocks: Option<OnceLock<Blocks<'a>>>,
    numbers: OnceLock<Numbers>,
    integers: Integers,
    numbering: Option<&'a dyn Numbering>,
    /// `None` if all must be clauses. Then [`Gate::Connected`] is left undefined.
    pub native: Option<Native<'a>>,
}

/// What is left to a solver's propagators, and has not been taken yet.
#[derive(Default)]
pub struct Native<'a> {
    /// Each holds unless its literal does.
    pub rows: Vec<(Inequality, Literal)>,
    pub sums: Vec<(IntegerSum, Literal)>,
    /// Each is connected if its literal holds. One with a quota may have a negative literal, and then misses it.
    pub graphs: Vec<(&'a Graph, Literal)>,
}

/// A sum that can be limited again and again, with each counter built once.
pub struct Budget {
    terms: Vec<Term>,
    partitions: Vec<(Partition, Option<Counter>)>,
    adder: Option<Adder>,
}

impl Budget {
    /// The partition with the highest floor.
    pub fn tightest(&self) -> &Partition {
        &self.partitions[0].0
    }
}

impl<'a> Encoder<'a> {
    pub fn plain(problem: &'a Problem, control: &'a Control) -> Encoder<'a> {
        Encoder {
            problem,
            clauses: Clauses::new(problem.circuit.variables(), Proof::default(), control),
            counters: Counters::default(),
            locality: Locality::new(problem),
            blocks: None,
            numbers: OnceLock::new(),
            integers: Integers::default(),
            numbering: None,
            native: None,
        }
    }

    pub fn tuned(problem: &'a Problem, control: &'a Control) -> Encoder<'a> {
        Encoder { blocks: Some(OnceLock::new()), ..Encoder::plain(problem, control) }
    }

    /// For a solver that has propagators for rows and graphs.
    pub fn for_propagators(problem: &'a Problem, control: &'a Control) -> Encoder<'a> {
        Encoder { native: Some(Native::default()), ..Encoder::tuned(problem, control) }
    }

    pub fn proving(mut self, proof: Proof<'a>, numbering: &'a dyn Numbering) -> Encoder<'a> {
        self.clauses.proof = proof;
        Encoder { numbering: Some(numbering), ..self }
    }

    fn blocks(&self) -> Option<&Blocks<'a>> {
        Some(self.blocks.as_ref()?.get_or_init(|| Blocks::new(self.problem)))
    }

    fn numbers(&self) -> Option<&Numbers> {
        self.blocks().map(|blocks| self.numbers.get_or_init(|| Numbers::of(self.problem, blocks)))
    }

    /// Encodes the gates and the constraints.
    pub fn rules(&mut self, polarity: Polarity) -> Result<()> {
        let problem = self.problem;
        let guarded = polarity.guarded(problem);
        for (variable, gate) in problem.circuit.gates() {
            for output in [variable.is(true), variable.is(false)] {
                if guarded[output.index()] {
                    self.guard(output, gate)?;
                }
            }
        }
        let conflicts = || problem.inequalities().filter_map(conflict).collect_vec();
        let bicliques = self.blocks.as_ref().and_then(|_| presolve::bicliques(&conflicts()));
        for (index, inequality) in problem.inequalities().enumerate() {
            if bicliques.is_none() || conflict(inequality).is_none() {
                self.require(inequality, Literal::FALSE, self.constraint_id(index))?;
            }
        }
        if let Some(bicliques) = bicliques {
            self.clauses.count("bicliques", bicliques.sides.len());
            add_bicliques(&mut self.clauses, &bicliques)?;
        }
        self.add_equations()?;
        self.add_views()
    }

    fn add_equations(&mut self) -> Result<()> {
        // So far the numbers are known only if there is a weighted row, and no proof.
        let Some(numbers) = self.numbers.get() else { return Ok(()) };
        let rows = presolve::implied_equations(self.problem, numbers);
        self.clauses.count("rows by elimination", rows.len());
        rows.iter().try_for_each(|row| self.require(row, Literal::FALSE, ConstraintId::UNSTATED))
    }

    fn add_views(&mut self) -> Result<()> {
        let problem = self.problem;
        if self.blocks.is_none() || !presolve::may_have_views(problem) {
            return Ok(());
        }
        let Some((blocks, numbers)) = self.blocks().zip(self.numbers()) else { return Ok(()) };
        let (converses, channel) =
            (presolve::converses(problem, blocks, numbers), presolve::channel(problem, numbers));
        self.clauses.count("converses", converses.len());
        self.clauses.count("channelled views", channel.views.len());
        converses.iter().try_for_each(|clause| add_implied(&mut self.clauses, clause))?;
        add_channel(&mut self.clauses, &channel)
    }

    /// Encodes a row as a sum of integers, if it is one, and says whether it did. A proof takes the row as it stands.
    fn require_of_integers(&mut self, row: &Inequality, inactive: Literal) -> Result<bool> {
        if self.clauses.proof.is_on() || row.is_cardinality() {
            return Ok(false);
        }
        let Some(read) = self.numbers().and_then(|numbers| numbers.read(row)) else { return Ok(false) };
        let numbers = self.numbers.get().expect("they have been found");
        let sum = self.integers.sum(&mut self.clauses, numbers, &read)?;
        match &mut self.native {
            Some(native) if !sum.is_comparison() => native.sums.push((sum, inactive)),
            _ if sum.is_small() => sum.encode(&mut self.clauses, inactive)?,
            _ => return Ok(false),
        }
        self.clauses.count("sums of integers", 1);
        Ok(true)
    }

    /// Lets a gate's output, or its negation, hold only when it really does.
    pub fn guard(&mut self, output: Literal, gate: &'a Gate) -> Result<()> {
        let variable = output.variable();
        match (gate, output.is_positive()) {
            (Gate::And(inputs), true) => {
                let mut rows = inputs.iter().enumerate();
                rows.try_for_each(|(row, &input)| {
                    self.clauses.add([!output, input], self.gate_id(variable, row))
                })
            }
            (Gate::And(inputs), false) => {
                let clause = inputs.iter().map(|&input| !input).chain([!output]);
                self.clauses.add(clause, self.gate_id(variable, inputs.len()))
            }
            (Gate::Connected(graph), is_connected) => match &mut self.native {
                None => Ok(()),
                Some(native) if is_connected || graph.quota().is_some() => {
                    native.graphs.push((graph, output));
                    Ok(())
                }
                Some(_) => disconnect(&mut self.clauses, graph, !output),
            },
            (Gate::AtLeast(inequality), true) => self.require(inequality, !output, self.gate_id(variable, 0)),
            (Gate::AtLeast(inequality), false) => {
                self.require(&inequality.negated(), !output, self.gate_id(variable, 1))
            }
        }
    }

    fn constraint_id(&self, index: usize) -> ConstraintId {
        self.numbering
            .map_or(ConstraintId::UNSTATED, |numbering| ConstraintId::Number(numbering.constraint(index)))
    }

    fn gate_id(&self, gate: Variable, row: usize) -> ConstraintId {
        self.numbering.map_or(ConstraintId::UNSTATED, |numbering| {
            ConstraintId::Number(numbering.gate(gate).start + row)
        })
    }

    /// Makes the inequality hold unless `inactive` does, given the id of the constraint that says so.
    fn require(&mut self, inequality: &Inequality, inactive: Literal, id: ConstraintId) -> Result<()> {
        let most = inequality.slack();
        if inequality.as_constant() == Some(true) {
            return Ok(());
        } else if inequality.is_clause() {
            return self.clauses.add(inequality.literals().chain([inactive]), id);
        } else if inequality.is_cardinality() && has_few_subsets(inequality.terms().len(), most as usize + 1)
        {
            let mut subsets = inequality.literals().combinations(most as usize + 1);
            return subsets.try_for_each(|subset| self.clauses.add(subset.into_iter().chain([inactive]), id));
        }
        self.clauses.check()?;
        if self.require_of_integers(inequality, inactive)? {
            return Ok(());
        }
        if inequality.terms().len() <= if inequality.is_cardinality() { SHORT_COUNT } else { LONGEST_ROW }
            && let Some(native) = &mut self.native
        {
            native.rows.push((inequality.clone(), inactive));
            return Ok(());
        }
        let failures =
            inequality.terms().iter().map(|term| Term { literal: !term.literal, ..*term }).collect_vec();
        // Only longer constraints are dropped for shorter ones, so no two are dropped for each other.
        if most > 1 && self.blocks().is_some_and(|blocks| blocks.caps(&failures, most)) {
            return Ok(());
        }
        let mut budget = self.budget(&failures);
        let is_local = failures.len() <= LONGEST_ROW.min(self.problem.layout.decisions() / LOCAL_SHARE);
        let is_partitioned =
            budget.tightest().blocks.iter().any(|(_, block)| block.literals.len() < failures.len());
        if is_local
            && !is_partitioned
            && let Some(native) = &mut self.native
        {
            native.rows.push((inequality.clone(), inactive));
            return Ok(());
        }
        self.limit(&mut budget, most, inactive, id)
    }

    pub fn budget(&self, terms: &[Term]) -> Budget {
        let partitions = match if terms.is_empty() { None } else { self.blocks() } {
            Some(blocks) => blocks.partitions(terms),
            None => vec![Partition::plain(terms)],
        };
        let partitions = partitions.into_iter().map(|partition| (partition, None)).collect();
        Budget { terms: terms.to_vec(), partitions, adder: None }
    }

    /// Keeps the sum at `most` or less unless `inactive` holds, given the id of the constraint that says so.
    pub fn limit(
        &mut self,
        budget: &mut Budget,
        most: i64,
        inactive: Literal,
        id: ConstraintId,
    ) -> Result<()> {
        if most < 0 {
            return self.clauses.add([inactive], id);
        } else if budget.terms.iter().map(|term| term.weight).sum::<i64>() <= most {
            return Ok(());
        }
        let sum =
            Sum::new(budget.terms.iter().map(|term| (term.weight, term.literal)), 0).expect("it is a sum");
        if self.require_of_integers(&sum.at_most(most), inactive)? {
            return Ok(());
        }
        let mut is_limited = false;
        for (index, (partition, counter)) in budget.partitions.iter_mut().enumerate() {
            if index > 0 && !is_near_tight(partition, most) {
                continue;
            }
            let counter = *counter.get_or_insert_with(|| self.count(partition));
            let excess = most + 1 - partition.constant;
            if self.counters.size(counter, excess) <= COUNTER_SHARE * self.clauses.room() as f64 {
                let id = self.unfold(partition, id);
                self.counters.imply(&mut self.clauses, counter, excess, inactive, id)?;
                is_limited |= index == 0;
            }
        }
        if is_limited {
            return Ok(());
        }
        let adder = budget.adder.take().map_or_else(|| Adder::new(&mut self.clauses, &budget.terms), Ok)?;
        budget.adder.insert(adder).limit(&mut self.clauses, most, inactive, id)
    }

    /// The limit on a sum, restated for a partition's terms.
    pub fn unfold(&self, partition: &Partition, limit: ConstraintId) -> ConstraintId {
        let definitions = partition.unfolded.iter().map(|term| {
            let gate = term.literal.variable();
            let inputs = self.problem.circuit.gate(gate).map_or(0, |gate| gate.inputs().count());
            (term.weight, self.gate_id(gate, inputs))
        });
        let parts = std::iter::once((1, limit)).chain(definitions).collect_vec();
        self.clauses.proof.add(parts)
    }

    fn count(&mut self, partition: &Partition) -> Counter {
        let mut parts =
            partition.blocks.iter().map(|(weight, block)| self.block(*weight, block)).collect_vec();
        parts.extend(partition.loose.iter().map(|&term| self.counters.single(&mut self.clauses, term)));
        self.counters.join(&mut self.clauses, &self.locality, &parts)
    }

    pub fn block(&mut self, weight: i64, block: &Block) -> Counter {
        let justified = |numbering| justify(self.clauses.proof, self.problem, numbering, block);
        let least = self.numbering.map_or(ConstraintId::UNSTATED, justified);
        let floored = self.clauses.proof.add([(weight, least)]);
        let terms = block.literals.iter().map(|&literal| Term { literal, weight }).collect();
        self.counters.block(&mut self.clauses, &self.locality, terms, weight * block.least as i64, floored)
    }
}

/// Derives that enough of a block's literals hold.
pub fn justify(proof: Proof, problem: &Problem, numbering: &dyn Numbering, block: &Block) -> ConstraintId {
    let literals = &block.literals;
    if let Reason::Constraint(index) = block.reason {
        let others = problem.constraints[index].inequality.literals().filter(|l| !literals.contains(l));
        let stated = ConstraintId::Number(numbering.constraint(index));
        return proof
            .add(std::iter::once(stated).chain(others.map(|l| ConstraintId::Axiom(!l))).map(|id| (1, id)));
    }
    prove_clique(proof, literals)
}

/// Derives that all but one of two or more literals hold, given that unit propagation refutes any two failing.
pub fn prove_clique(proof: Proof, literals: &[Literal]) -> ConstraintId {
    // With k literals so far: k - 1 times their constraint, plus the new literal's k pairs, divided by k.
    let mut so_far = proof.rup(&literals[..2], &[]);
    for (k, &new) in literals.iter().enumerate().skip(2) {
        let pairs = literals[..k].iter().map(|&old| (1, proof.rup(&[old, new], &[])));
        let parts = std::iter::once((k as i64 - 1, so_far)).chain(pairs).collect_vec();
        so_far = proof.add_and_divide(parts, k);
    }
    so_far
}

/// The two literals that a clause of two says are not both true.
fn conflict(row: &Inequality) -> Option<[Literal; 2]> {
    row.literals().map(|literal| !literal).collect_array().filter(|_| row.is_clause())
}

fn has_few_subsets(terms: usize, size: usize) -> bool {
    let next = |subsets: usize, taken: usize| {
        Some(subsets * (terms - taken) / (taken + 1)).filter(|&more| more <= DIRECT_CLAUSES_PER_TERM * terms)
    };
    size <= LONGEST_DIRECT_CLAUSE && (0..size.min(terms - size)).try_fold(1, next).is_some()
}

/// Whether a second partition is worth its clauses: its blocks are long, and most of them must be at their
/// floor.
fn is_near_tight(partition: &Partition, most: i64) -> bool {
    let literals: usize = partition.blocks.iter().map(|(_, block)| block.literals.len()).sum();
    3 * (partition.blocks.len() + partition.loose.len()) <= literals
        && most - partition.floor() <= partition.room() / 3
}
