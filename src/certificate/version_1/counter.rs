//! Frozen: totalizers, whose nodes have a literal that the clauses make true when their terms reach a value.

use indexmap::IndexSet;
use itertools::Itertools;
use num_integer::{Integer, gcd};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::clauses::Clauses;
use super::locality::Locality;
use crate::error::Result;
use crate::logic::{Literal, Term};

#[derive(Clone, Copy)]
pub struct Counter(usize);

struct Node {
    /// Its terms, as an index into the sums, and whether they are that sum's with each literal negated.
    sum: usize,
    negated: bool,
    /// The sum is a multiple of `step` from `floor` to `total`.
    step: i64,
    floor: i64,
    total: i64,
    /// A single term has none, nor has a block in which all the terms but one hold.
    halves: Option<[Counter; 2]>,
    outputs: FxHashMap<i64, Literal>,
}

#[derive(Default)]
pub struct Counters {
    nodes: Vec<Node>,
    /// Sorted, and with the first literal positive.
    sums: IndexSet<Vec<Term>, FxBuildHasher>,
    /// Each means that a sum reaches a value.
    helpers: FxHashMap<(usize, i64), Literal>,
}

impl Counters {
    pub fn single(&mut self, term: Term) -> Counter {
        self.push(vec![term], 0, None)
    }

    /// Counts terms of one weight, which add up to at least `floor`.
    pub fn block(&mut self, locality: &Locality, terms: Vec<Term>, floor: i64) -> Counter {
        if floor >= terms[0].weight * (terms.len() as i64 - 1) {
            return self.push(terms, floor, None);
        }
        let singles = terms.iter().map(|&term| self.single(term)).collect_vec();
        let counter = self.join(locality, &singles);
        self.nodes[counter.0].floor = floor;
        counter
    }

    /// Adds up one or more counters that share no variable.
    pub fn join(&mut self, locality: &Locality, parts: &[Counter]) -> Counter {
        let mut parts = parts.iter().map(|&part| (part, self.terms(part))).collect_vec();
        self.grow(locality, &mut parts)
    }

    fn grow(&mut self, locality: &Locality, parts: &mut [(Counter, Vec<Term>)]) -> Counter {
        if let [(only, _)] = parts {
            return *only;
        }
        let cut = locality.halve(parts, |(_, terms)| terms);
        let (left, right) = parts.split_at_mut(cut);
        let halves = [left, right].map(|half| self.grow(locality, half));
        let floor = halves.iter().map(|half| self.nodes[half.0].floor).sum();
        self.push(parts.iter().flat_map(|(_, terms)| terms).copied().collect(), floor, Some(halves))
    }

    fn push(&mut self, mut terms: Vec<Term>, floor: i64, halves: Option<[Counter; 2]>) -> Counter {
        let step = terms.iter().fold(0, |step, term| gcd(step, term.weight));
        let total = terms.iter().map(|term| term.weight).sum();
        terms.sort_unstable();
        let negated = !terms[0].literal.is_positive();
        if negated {
            terms.iter_mut().for_each(|term| term.literal = !term.literal);
        }
        let (sum, _) = self.sums.insert_full(terms);
        self.nodes.push(Node { sum, negated, step, floor, total, halves, outputs: FxHashMap::default() });
        Counter(self.nodes.len() - 1)
    }

    fn terms(&self, counter: Counter) -> Vec<Term> {
        let node = &self.nodes[counter.0];
        let sign =
            |term: &Term| Term { literal: if node.negated { !term.literal } else { term.literal }, ..*term };
        self.sums[node.sum].iter().map(sign).collect()
    }

    /// Roughly how many clauses it takes to keep the sum below `value`.
    pub fn size(&self, counter: Counter, value: i64) -> f64 {
        let root = &self.nodes[counter.0];
        let window = (value - root.floor).min(root.total - value + 1).max(0);
        let values = |node: &Node| ((node.total - node.floor).min(window) / node.step + 1) as f64;
        let (mut size, mut pending) = (0.0, vec![(root, 1.0)]);
        while let Some((node, outputs)) = pending.pop() {
            if let Some([left, right]) = node.halves.map(|halves| halves.map(|half| &self.nodes[half.0])) {
                size += outputs * values(left).min(values(right));
                pending.extend([left, right].map(|half| (half, values(half))));
            }
        }
        size
    }

    /// The output for a value that is no more than the total.
    fn output(&mut self, clauses: &mut Clauses, counter: Counter, value: i64) -> Result<Literal> {
        let node = &self.nodes[counter.0];
        if value <= node.floor {
            return Ok(Literal::TRUE);
        } else if let Some(&known) = node.outputs.get(&value) {
            return Ok(known);
        } else if node.step == node.total {
            return Ok(self.terms(counter)[0].literal);
        }
        let own = if node.negated { node.total - value + 1 } else { value };
        let helper = *self.helpers.entry((node.sum, own)).or_insert_with(|| clauses.helper());
        let output = if node.negated { !helper } else { helper };
        self.imply(clauses, counter, value, output)?;
        self.nodes[counter.0].outputs.insert(value, output);
        Ok(output)
    }

    /// Makes `literal` hold if the sum is at least `value`.
    pub fn imply(
        &mut self,
        clauses: &mut Clauses,
        counter: Counter,
        value: i64,
        literal: Literal,
    ) -> Result<()> {
        let node = &self.nodes[counter.0];
        if value <= node.floor {
            return clauses.add([literal]);
        } else if value > node.total {
            return Ok(());
        }
        let Some(mut halves) = node.halves else {
            return clauses.add(self.terms(counter).iter().map(|term| !term.literal).chain([literal]));
        };
        halves.sort_by_key(|half| {
            let half = &self.nodes[half.0];
            (half.total - half.floor) / half.step
        });
        for values in self.splits(halves, value) {
            let left = self.output(clauses, halves[0], values[0])?;
            let right = self.output(clauses, halves[1], values[1])?;
            clauses.add([!left, !right, literal])?;
        }
        Ok(())
    }

    /// The least values of two halves that together reach `value`.
    fn splits(&self, halves: [Counter; 2], value: i64) -> Vec<[i64; 2]> {
        let [left, right] = halves.map(|half| &self.nodes[half.0]);
        let needed =
            |node: &Node, other: i64| Integer::next_multiple_of(&(value - other).max(node.floor), &node.step);
        let last = needed(left, right.floor).min(left.total);
        let lefts = (needed(left, right.total)..=last).step_by(left.step as usize);
        lefts.map(|own| [own, needed(right, own)]).dedup_by(|a, b| a[1] == b[1]).collect()
    }
}
