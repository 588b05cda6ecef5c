//! Frozen: from gates and constraints to clauses. An inequality is a limit on the weight of its literals that fail.

use itertools::Itertools;

use super::adder;
use super::clauses::Clauses;
use super::counter::{Counter, Counters};
use super::locality::Locality;
use super::partition::{Blocks, Partition};
use crate::error::Result;
use crate::logic::{Gate, Inequality, Literal, Term};
use crate::problem::Problem;

const DIRECT_CLAUSES_PER_TERM: usize = 7;
const LONGEST_DIRECT_CLAUSE: usize = 64;
const MOST_COUNTER_CLAUSES: f64 = 2e6;

struct Encoder<'a> {
    clauses: Clauses,
    counters: Counters,
    locality: Locality,
    blocks: Blocks<'a>,
}

/// The problem's variables keep their numbers, and its cost is left out.
pub fn encode(problem: &Problem) -> Result<Clauses> {
    let mut encoder = Encoder {
        clauses: Clauses { variables: problem.circuit.variables(), list: Vec::new() },
        counters: Counters::default(),
        locality: Locality::new(problem),
        blocks: Blocks::new(problem),
    };
    for (variable, gate) in problem.circuit.gates() {
        let output = variable.positive();
        match gate {
            Gate::And(inputs) => {
                inputs.iter().try_for_each(|&input| encoder.clauses.add([!output, input]))?;
                encoder.clauses.add(inputs.iter().map(|&input| !input).chain([output]))?;
            }
            Gate::AtLeast(inequality) => {
                encoder.require(inequality, !output)?;
                encoder.require(&inequality.negated(), output)?;
            }
            Gate::Connected(_) => {}
        }
    }
    problem.inequalities().try_for_each(|inequality| encoder.require(inequality, Literal::FALSE))?;
    Ok(encoder.clauses)
}

impl Encoder<'_> {
    /// Makes the inequality hold unless `inactive` does.
    fn require(&mut self, inequality: &Inequality, inactive: Literal) -> Result<()> {
        let most = inequality.slack();
        if inequality.as_constant() == Some(true) {
            return Ok(());
        } else if inequality.is_clause() {
            return self.clauses.add(inequality.literals().chain([inactive]));
        } else if inequality.is_cardinality() && has_few_subsets(inequality.terms().len(), most as usize + 1)
        {
            let mut subsets = inequality.literals().combinations(most as usize + 1);
            return subsets.try_for_each(|subset| self.clauses.add(subset.into_iter().chain([inactive])));
        }
        let failures =
            inequality.terms().iter().map(|term| Term { literal: !term.literal, ..*term }).collect_vec();
        if most > 1 && self.blocks.caps(&failures, most) {
            return Ok(());
        }
        self.limit(&failures, most, inactive)
    }

    /// Keeps the sum at `most` or less unless `inactive` holds.
    fn limit(&mut self, terms: &[Term], most: i64, inactive: Literal) -> Result<()> {
        if most < 0 {
            return self.clauses.add([inactive]);
        } else if terms.iter().map(|term| term.weight).sum::<i64>() <= most {
            return Ok(());
        }
        let mut is_limited = false;
        for (index, partition) in self.blocks.partitions(terms).iter().enumerate() {
            if index > 0 && !is_near_tight(partition, most) {
                continue;
            }
            let (counter, excess) = (self.count(partition), most + 1 - partition.constant);
            if self.counters.size(counter, excess) <= MOST_COUNTER_CLAUSES {
                self.counters.imply(&mut self.clauses, counter, excess, inactive)?;
                is_limited |= index == 0;
            }
        }
        if is_limited { Ok(()) } else { adder::limit(&mut self.clauses, terms, most, inactive) }
    }

    fn count(&mut self, partition: &Partition) -> Counter {
        let mut parts = Vec::new();
        for &(weight, ref block) in &partition.blocks {
            let terms = block.literals.iter().map(|&literal| Term { literal, weight }).collect();
            parts.push(self.counters.block(&self.locality, terms, weight * block.least as i64));
        }
        parts.extend(partition.loose.iter().map(|&term| self.counters.single(term)));
        self.counters.join(&self.locality, &parts)
    }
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
