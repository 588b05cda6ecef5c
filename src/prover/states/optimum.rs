//! A refutation by states. Each lemma says that a state's residuals cannot all hold while the later layers save
//! as much as they must.

use std::collections::BTreeMap;
use std::io::Write;

use itertools::Itertools;

use super::definitions::{Case, Definitions, Fresh, clause, fact, prove};
use super::layers::{Layers, Purpose};
use super::residuals::{Origin, Outcome, Residuals, Role};
use crate::encode::proof::{ConstraintId, Proof, ProofLog, Threshold};
use crate::engine::frontier_order;
use crate::error::{Error, Result};
use crate::prover::forecast::announce_size;
use crate::prover::goal::{Goal, has_solution, unwritable};
use crate::prover::row::Linear;
use crate::runtime::{Context, Ticks};

pub fn refute(goal: Goal, file: impl Write + Send + 'static, context: Context) -> Result<()> {
    let (problem, order) = (goal.problem, frontier_order(goal.problem));
    let savings = Linear::cheaper(goal, ConstraintId::UNSTATED).map(|bound| bound.sum);
    if order.is_empty() || savings.is_none() && goal.best.is_some() {
        return Err(Error::declined("there is no variable, or the cost is too large"));
    }
    let (savings, rows) = (savings.unwrap_or_default(), problem.inequalities().collect_vec());
    let residuals = &Residuals::new(&problem.circuit, (&rows, Role::Fact), savings.terms(), &order, context)?;
    let layers = Layers::of(residuals, Purpose::Refute { need: -savings.least() }, context)?;
    if !layers.states[order.len()].is_empty() {
        return Err(has_solution());
    }
    announce_size(layers.bytes as f64, context.control);

    let log = ProofLog::in_file(file, goal.numbering.rows());
    let (proof, fresh) = (Proof(Some(&log)), &mut Fresh(problem.circuit.variables()));
    let cheaper = goal.suppose_cheaper(proof);
    proof.write("% What is left of each row, and of the bound, as the variables are decided.");
    let stated = |origin| {
        fact(ConstraintId::Number(match origin {
            Origin::Given(index) => goal.numbering.constraint(index),
            Origin::Gate(gate, row) => goal.numbering.gate(gate).start + row,
        }))
    };
    let definitions = Definitions::new(residuals, &layers, stated, fresh, proof);
    let budgets = define_budgets(residuals, &layers, cheaper, fresh, proof, context)?;
    proof.write("% Each state is ruled out, from the last to the first.");
    let (mut below, mut cases, mut terms) = (Vec::new(), <[Case; 2]>::default(), Vec::new());
    for layer in (0..order.len()).rev() {
        let (mut lemmas, mut links) = (Vec::new(), BTreeMap::new());
        for state in &layers.states[layer] {
            let budget = budgets[layer].get(&state.need);
            for (value, case) in [false, true].into_iter().zip(&mut cases) {
                let outcome = definitions.begin(case, layer, state, value);
                definitions.go_onward(case, |_| true);
                match (outcome, state.next[usize::from(value)]) {
                    (Outcome::Open(_), None) => case.hints.extend(budget.map(|budget| budget.reached)),
                    (_, None) => {}
                    (_, Some(next)) => {
                        let need = layers.states[layer + 1][next as usize].need;
                        if let Some((own, left)) = budget.zip(budgets[layer + 1].get(&need)) {
                            let link = || proof.add([(1, own.reached), (1, left.missed)]);
                            case.hints.push(*links.entry((state.need, need)).or_insert_with(link));
                        }
                        case.hints.push(below[next as usize]);
                    }
                }
            }
            let premises = state.residuals.iter().map(|&id| definitions.threshold(id)).chain(budget.copied());
            clause(premises.map(|premise| !premise.literal), &mut terms);
            lemmas.push(prove(proof, &terms, 1, residuals.input(layer), &mut cases));
        }
        below.extend(links.into_values());
        proof.delete_all(&std::mem::replace(&mut below, lemmas));
        context.control.check()?;
    }
    log.close().map_err(unwritable)
}

/// By layer, and by each need that its states have: that it and the later layers save so much.
fn define_budgets(
    residuals: &Residuals,
    layers: &Layers,
    cheaper: ConstraintId,
    fresh: &mut Fresh,
    proof: Proof,
    context: Context,
) -> Result<Vec<BTreeMap<i64, Threshold>>> {
    let mut budgets = vec![BTreeMap::new(); layers.states.len()];
    for (layer, levels) in residuals.layers.iter().enumerate() {
        let terms = residuals.savings[levels.start..].iter().flatten().copied().collect_vec();
        for need in layers.states[layer].iter().map(|state| state.need).filter(|&need| need > 0) {
            let define = || if layer == 0 { fact(cheaper) } else { fresh.define(proof, &terms, need) };
            budgets[layer].entry(need).or_insert_with(define);
        }
        context.spend(200 * (terms.len() * budgets[layer].len()) as Ticks)?;
    }
    Ok(budgets)
}
