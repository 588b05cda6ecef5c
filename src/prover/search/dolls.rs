//! A refutation by Russian doll search, as in the `bands` engine. Each *doll* is the last few terms of the savings, and
//! its lemma says how much those can save.
//!
//! A proof cannot shift a lemma along the board, so only the dolls at one end are used, and each is searched in place.

use itertools::Itertools;

use super::dfs::{Dfs, Leaves};
use super::lemmas::Lemmas;
use super::propagator::Database;
use super::tree::{Branching, ProofTree, Strategy};
use crate::encode::proof::{ConstraintId, Proof, ProofLog};
use crate::error::{Error, Result};
use crate::logic::{Sum, Term, Variable};
use crate::platform::files::File;
use crate::prover::goal::{Goal, has_solution, unwritable};
use crate::prover::row::{Linear, Row};
use crate::runtime::{Context, Ticks};

const MOST_DOLLS: usize = 1000;
const STRATEGY: Strategy = Strategy { branching: Branching::Narrowest, all_gates: true };

pub fn refute(goal: Goal, file: File, context: Context) -> Result<()> {
    let (layout, log) = (&goal.problem.layout, ProofLog::in_file(file, goal.numbering.rows()));
    let proof = Proof(Some(&log));
    let is_decision = |term: &Term| term.literal.variable().index() < layout.decisions();
    let cheaper = Linear::cheaper(goal, goal.suppose_cheaper(proof)).filter(|Linear { sum, .. }| {
        (2..=MOST_DOLLS).contains(&sum.terms().len())
            && sum.terms().iter().all(is_decision)
            && Database::can_hold(&sum.at_least(sum.least() + 1))
    });
    let cheaper = cheaper.ok_or_else(|| Error::declined("the cost does not fall into dolls"))?;
    let terms = cheaper.sum.terms().iter().copied();
    let terms = terms.sorted_by_cached_key(|term| layout.squares(term.literal.variable())).collect_vec();
    let lemmas = Lemmas::derive(Goal { best: None, ..goal }, proof, ConstraintId::UNSTATED, context.control)?;
    let mut dolls = Dolls { goal, lemmas, bounds: Vec::new(), log: &log, context };

    proof.write("% For the last few terms of the cost, and then for more and more: how much they can save.");
    let mut most = 0;
    for first in (1..terms.len()).rev() {
        let bound = dolls.bound(&terms[first..], most)?;
        context.count("dolls", 1);
        match bound {
            Some(bound) => dolls.bounds.push((most, bound)),
            None => most += terms[first].weight,
        }
    }
    let tree = dolls.tree(&cheaper);
    if !Dfs::new(&tree, Some(&Leaves::new(goal)), proof).refute(&[], &|ticks| context.spend(ticks))? {
        return Err(has_solution());
    }
    log.close().map_err(unwritable)
}

struct Dolls<'a> {
    goal: Goal<'a>,
    lemmas: Lemmas,
    /// The most that some dolls save, and the constraints that say so.
    bounds: Vec<(i64, Linear)>,
    log: &'a ProofLog,
    context: Context<'a>,
}

impl<'a> Dolls<'a> {
    /// The constraint that some terms save at most so much, unless the search finds that they may save more.
    fn bound(&self, terms: &[Term], most: i64) -> Result<Option<Linear>> {
        let (proof, savings) =
            (Proof(Some(self.log)), Sum::new(terms.iter().map(|it| (it.weight, it.literal)), 0));
        let savings = savings.expect("it is part of a sum");
        self.context.spend(100 * self.goal.problem.size() as Ticks)?;
        let (first, spare) = (self.log.last_id() + 1, Variable::new(self.goal.problem.circuit.variables()));
        let more = proof.define(spare.positive(), terms, most + 1);
        let sum = Sum::new(savings.weighted().chain([(most + 1, !more.literal)]), -most - 1);
        let tree = self.tree(&Linear { sum: sum.expect("the weights are small"), id: more.reached });
        let mut spent = (first..=self.log.last_id()).map(ConstraintId::Number).collect_vec();

        let is_refuted =
            Dfs::new(&tree, None, proof).refute(&[more.literal], &|ticks| self.context.spend(ticks))?;
        let bound = is_refuted.then(|| {
            let nogood = ConstraintId::Number(self.log.last_id());
            spent.extend([nogood, proof.rup(&[!more.literal], &[nogood])]);
            let id = proof.add([(1, more.missed), (savings.greatest() - most, spent[spent.len() - 1])]);
            Linear { sum: Sum::new(savings.weighted().map(|(w, l)| (-w, l)), most).expect("it is small"), id }
        });
        // So the spare variable is fresh for the next doll.
        proof.delete_all(&spent);
        Ok(bound)
    }

    /// The search for placements that meet a demand. If the last terms can save only so much, the others must save the rest.
    fn tree(&self, demand: &Linear) -> ProofTree<'a> {
        let proof = Proof(Some(self.log));
        // Of the dolls that save the same, the largest says most.
        let largest = self.bounds.iter().rev().dedup_by(|a, b| a.0 == b.0).map(|(_, bound)| bound);
        let limits = largest.filter_map(|bound| Linear::add(proof, &[(1, demand), (1, bound)]));
        let limits = limits.chain([demand.clone()]).map(|limit| limit.normalised(proof)).collect_vec();
        let others: Vec<Row> = self.lemmas.demands.iter().chain(&self.lemmas.core).cloned().collect();
        let lemmas = Lemmas { demands: limits, core: others, limits: Vec::new(), ..self.lemmas.clone() };
        ProofTree::new(self.goal, &lemmas, STRATEGY, Vec::new(), &[])
    }
}
