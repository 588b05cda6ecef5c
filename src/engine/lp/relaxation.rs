//! The rows of a problem's linear relaxation, each with the reason that a proof needs.
//!
//! Every placement, with its gates' true values, obeys every row. Connectivity is left out.

use itertools::Itertools;

use crate::error::Result;
use crate::logic::{Gate, Inequality, Literal, Sum, Variable};
use crate::presolve::Conflicts;
use crate::problem::Problem;

#[derive(Clone, Debug)]
pub struct Row {
    pub inequality: Inequality,
    pub reason: RowReason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowReason {
    /// The problem's constraint with this index.
    Constraint(usize),
    /// The row with this index in [`Gate::rows`].
    Gate(Variable, usize),
    /// All its literals but one hold, because unit propagation refutes any two of them failing together.
    Clique,
}

/// The constraints, the cliques, and each gate in the directions that they or the cost rely on.
pub fn relaxation(problem: &Problem) -> Result<Vec<Row>> {
    let cliques = Conflicts::of(problem).cliques().into_iter();
    rows_with(
        problem,
        cliques.map(|members| clique(members.into_iter().map(|member| !member).collect())).collect(),
    )
}

/// The same without the cliques, which add nothing where every variable is 0 or 1.
pub fn plain_rows(problem: &Problem) -> Result<Vec<Inequality>> {
    let rows = rows_with(problem, Vec::new())?.into_iter().filter(|row| row.reason != RowReason::Clique);
    Ok(rows.map(|row| row.inequality).collect())
}

fn rows_with(problem: &Problem, cliques: Vec<Row>) -> Result<Vec<Row>> {
    let stated = problem.inequalities().cloned().enumerate();
    let stated = stated.map(|(index, inequality)| Row { inequality, reason: RowReason::Constraint(index) });
    let mut rows = stated.chain(cliques).collect_vec();

    // By literal: whether it helps a row or the cost to make it true, and the cliques that it is in.
    let mut is_relied_on = vec![false; 2 * problem.circuit.variables()];
    let mut cliques_of = vec![Vec::new(); is_relied_on.len()];
    for (index, Row { inequality, .. }) in rows.iter().enumerate() {
        inequality.literals().for_each(|literal| is_relied_on[literal.index()] = true);
        if inequality.is_cardinality() && inequality.slack() == 1 {
            inequality.literals().for_each(|literal| cliques_of[literal.index()].push(index));
        }
    }
    problem.cost.iter().flat_map(Sum::terms).for_each(|term| is_relied_on[(!term.literal).index()] = true);
    // A gate is read only by later ones.
    for (output, gate) in problem.circuit.gates().rev() {
        let [onward, back] = [true, false].map(|value| is_relied_on[output.is(value).index()]);
        let definition =
            if matches!(gate, Gate::And(_) | Gate::AtLeast(_)) { gate.rows(output)? } else { continue };
        let last = definition.len() - 1;
        for (index, inequality) in definition.into_iter().enumerate() {
            if if index == last { back } else { onward } {
                inequality.literals().for_each(|literal| is_relied_on[literal.index()] = true);
                rows.push(Row { inequality, reason: RowReason::Gate(output, index) });
            }
        }
        // A conjunction extends each clique of its inputs: a colour is in use if any queen of one line has it.
        if onward && let Gate::And(inputs) = gate {
            let members =
                inputs.iter().flat_map(|&input| cliques_of[input.index()].iter().map(move |&c| (c, input)));
            let members = members.sorted_unstable().collect_vec();
            let shared = members.chunk_by(|a, b| a.0 == b.0).filter(|members| members.len() > 1);
            rows.extend(
                shared.map(|members| clique(members.iter().map(|m| m.1).chain([output.is(false)]).collect())),
            );
        }
    }
    Ok(rows)
}

pub(super) fn clique(literals: Vec<Literal>) -> Row {
    let least = literals.len() as i64 - 1;
    Row { inequality: Sum::count(literals).at_least(least), reason: RowReason::Clique }
}
