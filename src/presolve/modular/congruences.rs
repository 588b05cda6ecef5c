//! What the constraints say of the remainders of sums.
//!
//! An equation is two opposite rows. `count(S) % 2 == 1`, `count(S) in [1, 3]` and the like are gates that ask whether
//! the sum reaches a value. Each value of the sum is tried on those, and the ones that are left may share a remainder.

use indexmap::IndexMap;
use itertools::Itertools;
use num_integer::gcd;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::error::Result;
use crate::logic::{Circuit, Gate, Inequality, Literal, Sum, Variable};
use crate::problem::Problem;

/// A sum with more values than this is not tried.
const MOST_VALUES: i64 = 256;
/// Nor is a gate with more levels than this between it and the sum.
const DEEPEST: usize = 4;

/// In every placement the sum leaves this residue. An equation has the modulus 0, which every number divides.
pub struct Congruence {
    pub sum: Sum,
    pub modulus: i64,
    pub residue: i64,
}

/// A sum that gates compare with values, and the values that the constraints forbid.
pub struct Gapped {
    pub sum: Sum,
    pub gaps: Vec<Gap>,
}

pub struct Gap {
    pub value: i64,
    /// The index of a constraint that the value breaks.
    pub broken: usize,
    /// The literals of the gates that compare the sum, on which that rests.
    pub settled: Vec<Literal>,
}

impl Gapped {
    /// `None` unless the values that are left share a remainder.
    fn congruence(&self) -> Option<Congruence> {
        let is_allowed = |value: &i64| self.gaps.binary_search_by_key(value, |gap| gap.value).is_err();
        let mut allowed = (0..=self.sum.greatest()).filter(is_allowed);
        let residue = allowed.next()?;
        let modulus = allowed.fold(0, |modulus, value| gcd(modulus, value - residue));
        (modulus != 1).then(|| Congruence { sum: self.sum.clone(), modulus, residue })
    }

    /// Whether it gives a congruence, and every weight is 1. No gate has then cut a weight down.
    pub fn is_telling_count(&self) -> bool {
        self.sum.terms().iter().all(|term| term.weight == 1) && self.congruence().is_some()
    }
}

pub fn congruences(problem: &Problem, spend: &dyn Fn(u64) -> Result<()>) -> Result<Vec<Congruence>> {
    let equation = |row: &Inequality| Congruence { sum: row.left_side(), modulus: 0, residue: row.degree() };
    let gapped = gapped_sums(problem, spend)?;
    Ok(problem
        .equations()
        .into_iter()
        .map(equation)
        .chain(gapped.iter().filter_map(Gapped::congruence))
        .collect())
}

pub fn gapped_sums(problem: &Problem, spend: &dyn Fn(u64) -> Result<()>) -> Result<Vec<Gapped>> {
    spend(60 * problem.size() as u64)?;
    let mut found = Vec::new();
    for (sum, rows) in rows_by_sum(problem) {
        spend(60 * (sum.terms().len() as u64 + 10 * rows.len() as u64) * sum.greatest() as u64)?;
        let mut thresholds = Thresholds::new(&problem.circuit, &sum);
        let mut gap = |value: i64, broken: usize| {
            thresholds.settled.clear();
            let is_broken = thresholds.row(&problem.constraints[broken].inequality, value, 0) == Some(false);
            is_broken.then(|| Gap {
                value,
                broken,
                settled: thresholds.settled.iter().copied().unique().collect(),
            })
        };
        let gaps =
            (0..=sum.greatest()).filter_map(|value| rows.iter().find_map(|&row| gap(value, row))).collect();
        found.push(Gapped { sum, gaps });
    }
    Ok(found)
}

fn scope(row: &Inequality) -> Vec<Variable> {
    row.literals().map(Literal::variable).collect()
}

/// Each sum that gates compare with values, and the indices of the constraints that read it or those gates.
fn rows_by_sum(problem: &Problem) -> Vec<(Sum, Vec<usize>)> {
    // Weights are cut down to the degree, so the heaviest form of a sum is the truest.
    let weight = |row: &&Inequality| row.degree() + row.slack();
    // By variable, the heaviest sum that it reads.
    let mut anchors: Vec<Option<&Inequality>> = vec![None; problem.circuit.inputs()];
    for (_, gate) in problem.circuit.gates() {
        let own = if let Gate::AtLeast(row) = gate { Some(row) } else { None };
        let below = gate.inputs().filter_map(|input| anchors[input.variable().index()]);
        anchors.push(below.chain(own).max_by_key(weight));
    }
    let mut groups: IndexMap<Vec<Variable>, (&Inequality, Vec<usize>), FxBuildHasher> = IndexMap::default();
    for (index, row) in problem.inequalities().enumerate() {
        let read = row.literals().filter_map(|literal| anchors[literal.variable().index()]);
        if let Some(anchor) = read.max_by_key(weight).filter(|anchor| weight(anchor) <= MOST_VALUES) {
            let (heaviest, rows) = groups.entry(scope(anchor)).or_insert((anchor, Vec::new()));
            *heaviest = std::cmp::max_by_key(*heaviest, anchor, weight);
            rows.push(index);
        }
    }
    for (index, row) in problem.inequalities().enumerate() {
        // The first and the last threshold of a sum are conjunctions, which may be all that a constraint reads.
        let conjunctions = row.literals().filter_map(|literal| problem.circuit.gate(literal.variable()));
        let scopes = conjunctions.map(|gate| gate.inputs().map(Literal::variable).collect_vec());
        for scope in scopes.take(2).chain([scope(row)]) {
            if let Some((_, rows)) = groups.get_mut(&scope).filter(|(_, rows)| rows.last() != Some(&index)) {
                rows.push(index);
            }
        }
    }
    groups.into_values().map(|(anchor, rows)| (anchor.left_side(), rows)).collect()
}

/// Evaluates rows and gates as far as the value of one sum settles them.
struct Thresholds<'a> {
    circuit: &'a Circuit,
    /// Each row that says only that the sum reaches a value (`true`), or that it does not.
    meanings: FxHashMap<Inequality, (i64, bool)>,
    conditions: FxHashMap<Variable, Option<Inequality>>,
    /// The literals of the gates that were found to have such rows.
    settled: Vec<Literal>,
}

impl<'a> Thresholds<'a> {
    fn new(circuit: &'a Circuit, sum: &Sum) -> Thresholds<'a> {
        let both =
            |value: i64| [(sum.at_least(value), (value, true)), (sum.at_most(value - 1), (value, false))];
        let meanings = (1..=sum.greatest()).flat_map(both).collect();
        Thresholds { circuit, meanings, conditions: FxHashMap::default(), settled: Vec::new() }
    }

    fn row(&mut self, row: &Inequality, value: i64, depth: usize) -> Option<bool> {
        if let Some(&(threshold, reaches)) = self.meanings.get(row) {
            return Some((value >= threshold) == reaches);
        }
        let (mut held, mut failed) = (0, 0);
        for term in row.terms() {
            match self.literal(term.literal, value, depth) {
                Some(true) => held += term.weight,
                Some(false) => failed += term.weight,
                None => {}
            }
        }
        if held >= row.degree() { Some(true) } else { (failed > row.slack()).then_some(false) }
    }

    fn literal(&mut self, literal: Literal, value: i64, depth: usize) -> Option<bool> {
        let gate = self.circuit.gate(literal.variable()).filter(|_| depth < DEEPEST)?;
        let condition =
            self.conditions.entry(literal.variable()).or_insert_with(|| gate.condition()).clone()?;
        let holds = self.row(&condition, value, depth + 1)?;
        self.settled.extend(self.meanings.contains_key(&condition).then(|| literal.variable().is(holds)));
        Some(holds == literal.is_positive())
    }
}
