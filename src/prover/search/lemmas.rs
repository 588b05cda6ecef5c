//! Implied constraints that turn the counting arguments of a search into unit propagation.
//!
//! | lemma | example | derived by |
//! | --- | --- | --- |
//! | the bound through an equation | 13 white queens and equal armies: 13 black ones | `pol` |
//! | a tight clique partition | 8 queens on 8 ranks, at most one on each: one on every rank | `pol` |
//! | all that a literal implies (probing) | a white queen on a1: no black one in line with it | `rup` |
//! | a count under a literal | a white queen on a1: 13 black ones out of line with it | `pol` |
//! | a limit beside a clause | at most 6 queens, and one attacks a1: at most 5 do not | `pol` |
//! | a counted gate, [flattened](super::flatten) | no V on a1 to c1 and no E on e1 to h1: no word there has V before E | `rup` |
//!
//! The fourth removes a literal as soon as too few are left that go with it, as a clique search prunes by degree.
//! The fifth confines the last piece to the squares that meet every open clause.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::coverage::{is_limit, within};
use super::flatten::flatten;
use super::propagator::{Database, Propagator};
use crate::encode::cnf::encoder::justify;
use crate::encode::proof::{ConstraintId, Proof};
use crate::error::Result;
use crate::logic::{Circuit, Inequality, Literal, Sum, Term};
use crate::presolve::Blocks;
use crate::problem::Source;
use crate::prover::goal::Goal;
use crate::prover::row::{Linear, Row};
use crate::runtime::Control;

/// The most ticks of probing, and the most terms in all the lemmas of one sort.
const PROBING_TICKS: u64 = 50_000_000;
const MOST_TERMS: usize = 400_000;
/// The lemma `l implies count(rest) >= k` is as long as the count. It is added only if `l` uses up at least one part
/// in so many of the count's slack.
const LEAST_LOSS: i64 = 8;
/// The most forms of the bound, through chains of equations.
const MOST_BOUNDS: usize = 8;

#[derive(Clone)]
pub struct Lemmas {
    /// The rows to branch on: those that ask for something to be present, such as a piece that attacks a1.
    pub demands: Vec<Row>,
    /// The other rows on the decision variables and those of the demands.
    pub core: Vec<Row>,
    /// The rows that read any other gate.
    pub rest: Vec<Row>,
    /// The stated rows that allow only a few pieces.
    pub limits: Vec<Row>,
    /// For each literal that was probed, the core literals that it implies.
    pub implied: Vec<Vec<Literal>>,
    /// The bound on the cost, and its forms through equations.
    pub bounds: Vec<Sum>,
}

impl Lemmas {
    pub fn derive(goal: Goal, proof: Proof, cheaper: ConstraintId, control: &Control) -> Result<Lemmas> {
        let problem = goal.problem;
        let (variables, decisions) = (problem.circuit.variables(), problem.layout.decisions());
        // A count's formula has a long clause against each solution. Those are met at the leaves.
        let stated = Row::constraints(goal).into_iter().zip(&problem.constraints);
        let mut rows = stated
            .filter(|(_, stated)| stated.source != Source::Restriction)
            .map(|pair| pair.0)
            .collect_vec();
        proof.write("% Lemmas, with which unit propagation counts.");
        let bounds = bounds(proof, Linear::cheaper(goal, cheaper), &rows);
        rows.extend(bounds.iter().map(|bound| bound.normalised(proof)));
        rows.retain(is_useful);
        let is_demand = |row: &Row| {
            let is_absence =
                |literal: Literal| !literal.is_positive() && literal.variable().index() < decisions;
            !row.inequality.literals().any(is_absence) && row.inequality.terms().len() > 1
        };
        let (mut demands, mut others): (Vec<Row>, Vec<Row>) = rows.into_iter().partition(is_demand);
        let tight = tight_blocks(goal, proof, &demands);
        let limits = others.iter().filter(|row| is_limit(row)).cloned().collect_vec();
        let last_piece = limits_beside_clauses(proof, &limits, &demands);
        demands.extend(tight);
        others.extend(Row::definitions(goal).into_iter().filter(is_useful));
        control.check()?;

        let mut is_core = vec![false; variables];
        is_core[..decisions].fill(true);
        let counts = demands.iter().filter(|row| !row.inequality.is_clause());
        let counted = counts.flat_map(|row| row.inequality.literals()).collect_vec();
        counted.iter().for_each(|literal| is_core[literal.variable().index()] = true);
        let candidates =
            problem.layout.variables().map(|variable| variable.positive()).chain(counted.clone()).unique();
        let database = Database::new(variables, &demands.iter().chain(&others).collect_vec(), 0);
        let mut probes = Probes { proof, implied: vec![Vec::new(); 2 * variables], rows: Vec::new() };
        probes.probe(&database, &candidates.collect_vec(), &is_core);
        probes.condition(&demands);
        probes.bypass_gates(&problem.circuit, &counted, &is_core);
        control.check()?;

        let Probes { implied, rows: mut core, .. } = probes;
        let implies = |a: Literal, b: Literal| implied[a.index()].binary_search(&b).is_ok();
        others.retain(|row| match row.inequality.literals().collect_tuple() {
            Some((a, b)) if row.inequality.is_clause() => !implies(!a, b) && !implies(!b, a),
            _ => true,
        });
        let is_on_core =
            |row: &Row| row.inequality.literals().all(|literal| is_core[literal.variable().index()]);
        let (on_core, rest): (Vec<Row>, Vec<Row>) = others.into_iter().partition(is_on_core);
        core.extend(on_core.into_iter().chain(last_piece));
        core.retain(is_useful);
        Ok(Lemmas {
            demands,
            core,
            rest,
            limits,
            implied,
            bounds: bounds.into_iter().map(|bound| bound.sum).collect(),
        })
    }
}

fn is_useful(row: &Row) -> bool {
    row.inequality.as_constant() != Some(true) && Database::can_hold(&row.inequality)
}

/// The bound, and each sum of it and constraints in which all its variables cancel.
fn bounds(proof: Proof, cheaper: Option<Linear>, constraints: &[Row]) -> Vec<Linear> {
    // Each with what has been added, which `dom` needs to see that an exchange of kinds keeps the cost.
    let mut found: Vec<(Linear, Option<Linear>)> = cheaper.into_iter().map(|bound| (bound, None)).collect();
    let mut next = 0;
    while let Some((bound, added)) = found.get(next).cloned() {
        next += 1;
        let Some(&first) = bound.sum.terms().first() else { continue };
        for row in
            constraints.iter().filter(|row| row.inequality.terms().len() == 2 * bound.sum.terms().len())
        {
            let opposite = row.inequality.terms().iter().find(|term| term.literal == !first.literal);
            let Some((opposite, row)) = opposite.zip(row.linear()) else { continue };
            let factor = (first.weight / opposite.weight).max(1);
            let is_new = |sum: Sum| {
                sum.terms().len() == bound.sum.terms().len()
                    && found.iter().all(|(known, _)| known.sum != sum)
            };
            if found.len() < MOST_BOUNDS && Linear::total(&[(1, &bound), (factor, &row)]).is_some_and(is_new)
            {
                let added = Linear::add(
                    proof,
                    &added.iter().map(|added| (1, added)).chain([(factor, &row)]).collect_vec(),
                );
                found.extend(Linear::add(proof, &[(1, &bound), (factor, &row)]).map(|image| (image, added)));
            }
        }
    }
    found.into_iter().map(|(bound, _)| bound).collect()
}

/// For a count that a partition into blocks only just allows, what each block must then hold.
fn tight_blocks(goal: Goal, proof: Proof, demands: &[Row]) -> Vec<Row> {
    let counts = demands.iter().filter(|row| !row.inequality.is_clause()).collect_vec();
    let blocks = (!counts.is_empty()).then(|| Blocks::new(goal.problem));
    let (mut found, mut terms_left) = (Vec::new(), MOST_TERMS);
    for (count, blocks) in counts.into_iter().cartesian_product(&blocks) {
        let absent = count
            .inequality
            .terms()
            .iter()
            .map(|&term| Term { literal: !term.literal, ..term })
            .collect_vec();
        for partition in
            blocks.partitions(&absent).into_iter().filter(|partition| partition.unfolded.is_empty())
        {
            let spare = count.inequality.slack() - partition.floor();
            let is_tight = |weight: i64, room: usize| weight * room as i64 > spare;
            let is_wanted =
                partition.blocks.iter().any(|(w, block)| is_tight(*w, block.literals.len() - block.least));
            let Some((count, left)) = count
                .linear()
                .zip(terms_left.checked_sub(absent.len() * partition.blocks.len()))
                .filter(|_| is_wanted)
            else {
                continue;
            };
            terms_left = left;
            let floors = partition.blocks.iter().map(|(weight, block)| {
                let sum = Sum::new(block.literals.iter().map(|&literal| (1, literal)), -(block.least as i64));
                let id = justify(proof, goal.problem, goal.numbering, block);
                (*weight, Linear { sum: sum.expect("a count is small"), id })
            });
            let loose = partition.loose.iter().map(|term| (term.weight, Linear::axiom(term.literal)));
            let floors = floors.chain(loose).collect_vec();
            for (index, (weight, block)) in partition.blocks.iter().enumerate() {
                if is_tight(*weight, block.literals.len() - block.least) {
                    let others = floors.iter().enumerate().filter(|(other, _)| *other != index);
                    let parts =
                        [(1, &count)].into_iter().chain(others.map(|(_, (weight, floor))| (*weight, floor)));
                    found.extend(Linear::add(proof, &parts.collect_vec()).map(|sum| sum.normalised(proof)));
                }
            }
        }
    }
    found.into_iter().filter(is_useful).unique_by(|row| row.inequality.clone()).collect()
}

/// "At most k of S" plus "one of C", for C within S: at most k - 1 of S - C.
fn limits_beside_clauses(proof: Proof, limits: &[Row], demands: &[Row]) -> Vec<Row> {
    let clauses = demands.iter().filter(|row| row.inequality.is_clause()).collect_vec();
    let (mut found, mut terms) = (Vec::new(), 0);
    for limit in limits {
        let is_within = within(limit);
        for clause in clauses.iter().filter(|clause| is_within(clause)) {
            terms += limit.inequality.terms().len();
            if let Some((limit, clause)) = limit.linear().zip(clause.linear()).filter(|_| terms <= MOST_TERMS)
            {
                found.extend(
                    Linear::add(proof, &[(1, &limit), (1, &clause)]).map(|sum| sum.normalised(proof)),
                );
            }
        }
    }
    found
}

struct Probes<'a> {
    proof: Proof<'a>,
    implied: Vec<Vec<Literal>>,
    rows: Vec<Row>,
}

impl Probes<'_> {
    fn probe(&mut self, database: &Database, candidates: &[Literal], is_core: &[bool]) {
        let (mut propagator, conflict) = Propagator::new(database);
        if conflict.is_some() {
            self.rows.push(Row { inequality: Inequality::clause([]), id: self.proof.rup(&[], &[]) });
            return;
        }
        let since = |propagator: &Propagator, start: usize| {
            let literals = propagator.trail[start..].iter().map(|&(literal, _)| literal);
            literals.filter(|literal| is_core[literal.variable().index()]).sorted().collect_vec()
        };
        let (fixed, mut terms) = (propagator.trail.len(), 0);
        self.keep(&[], &since(&propagator, 0));
        for &literal in candidates {
            if !propagator.is_unassigned(literal) || propagator.ticks > PROBING_TICKS || terms > MOST_TERMS {
                continue;
            }
            propagator.mark();
            if propagator.decide(literal).is_some() {
                self.keep(&[], &[!literal]);
            } else {
                let implied = since(&propagator, fixed + 1);
                terms += implied.len();
                self.keep(&[literal], &implied);
                self.implied[literal.index()] = implied;
            }
            propagator.undo();
        }
    }

    /// For each clause that counted gates imply through other gates, that they all fail if it does.
    fn bypass_gates(&mut self, circuit: &Circuit, counted: &[Literal], is_core: &[bool]) {
        let is_deep = |literal: &Literal| {
            let gate = circuit.gate(literal.variable());
            gate.is_some_and(|gate| gate.inputs().any(|input| !is_core[input.variable().index()]))
        };
        let deep = counted.iter().copied().filter(is_deep).unique().collect_vec();
        let (clauses, mut failing) = (flatten(circuit, &deep), BTreeMap::<_, Vec<_>>::new());
        for literal in deep {
            // Probing has found the clauses of one literal.
            for clause in clauses[literal.index()].iter().filter(|clause| clause.len() > 1) {
                failing.entry(clause).or_default().push(!literal);
            }
        }
        let mut terms = 0;
        for (clause, failing) in failing {
            terms += clause.len() + failing.len();
            if terms <= MOST_TERMS {
                self.keep(&clause.iter().map(|&literal| !literal).collect_vec(), &failing);
            }
        }
    }

    fn keep(&mut self, premises: &[Literal], implied: &[Literal]) {
        let terms = implied.iter().map(|&literal| Term { literal, weight: 1 }).collect_vec();
        if !terms.is_empty() {
            let row = self.implication(premises, &terms).normalised(self.proof);
            self.rows.push(row);
        }
    }

    /// That all the terms hold if the premises do: their sum, plus their total weight times each premise's
    /// negation, is at least their total weight.
    fn implication(&self, premises: &[Literal], terms: &[Term]) -> Linear {
        let total: i64 = terms.iter().map(|term| term.weight).sum();
        let excuses = premises.iter().map(|&premise| (total, !premise));
        let weighted = terms.iter().map(|term| (term.weight, term.literal)).chain(excuses);
        let sum = Sum::new(weighted, -total).expect("the rows' weights are small");
        Linear { id: self.proof.rup_sum(&sum), sum }
    }

    /// For each count, and each literal outside it that rules out several of its terms, the count of the others.
    fn condition(&mut self, demands: &[Row]) {
        let mut size = 0;
        for count in demands.iter().filter(|row| !row.inequality.is_clause()) {
            let (terms, Some(linear)) = (count.inequality.terms(), count.linear()) else { continue };
            let find = |literal: Literal| terms.binary_search_by_key(&literal, |term| term.literal).ok();
            for (index, implied) in self.implied.iter().enumerate().filter(|(_, implied)| implied.len() > 1) {
                let premise = Literal::from_index(index);
                let lost =
                    implied.iter().filter_map(|&literal| Some(Term { literal, ..terms[find(!literal)?] }));
                let lost = lost.collect_vec();
                let is_telling = lost.len() > 1
                    && LEAST_LOSS * lost.iter().map(|term| term.weight).sum::<i64>()
                        >= count.inequality.slack();
                if is_telling && find(premise).is_none() && find(!premise).is_none() && size <= MOST_TERMS {
                    size += terms.len();
                    let parts = [(1, &linear), (1, &self.implication(&[premise], &lost))];
                    self.rows.extend(Linear::add(self.proof, &parts).map(|sum| sum.normalised(self.proof)));
                }
            }
        }
    }
}
