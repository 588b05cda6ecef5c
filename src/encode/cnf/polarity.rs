//! Which halves of the gates' definitions a solver needs (Plaisted and Greenbaum).
//!
//! A gate that is only ever wanted true needs only the clauses that stop it from being true wrongly. The
//! decision variables of a solution then still obey the rules, and cost no more than the solver believes.

use crate::logic::{Circuit, Gate, Inequality, Literal, Variable};
use crate::problem::Problem;

/// What a solver's clauses must get right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Polarity {
    Rules,
    /// The rules, and limits on the cost.
    Cost,
    /// The value of every gate.
    Gates,
}

impl Polarity {
    /// For each literal, whether it may hold only when it really does.
    pub fn guarded(self, problem: &Problem) -> Vec<bool> {
        let mut guarded = vec![self == Polarity::Gates; 2 * problem.circuit.variables()];
        let savings = costly(problem).filter(|_| self == Polarity::Cost).map(|literal| !literal);
        let wanted = problem.inequalities().flat_map(|inequality| inequality.literals()).chain(savings);
        wanted.for_each(|literal| guarded[literal.index()] = true);
        for (variable, gate) in problem.circuit.gates().rev() {
            for value in [true, false] {
                // A vertex can break connectivity by being present, and by being absent.
                let is_monotone = !matches!(gate, Gate::Connected(_));
                if guarded[variable.is(value).index()] || !is_monotone && guarded[variable.is(!value).index()]
                {
                    gate.inputs()
                        .for_each(|input| guarded[if value { input } else { !input }.index()] = true);
                }
            }
        }
        guarded
    }
}

/// The problem without its cost and the gates that only the cost reads, which would slow every solution down.
pub fn rules_alone(problem: &Problem) -> Problem {
    let is_read = problem.circuit.cone(problem.inequalities().flat_map(Inequality::literals));
    let mut circuit = Circuit::new(problem.circuit.inputs());
    let inputs = problem.layout.variables().map(Variable::positive).collect();
    let images = circuit.import_with(&problem.circuit, inputs, &is_read, Circuit::copy);
    let mut rules = Problem { circuit, cost: None, ..problem.clone() };
    for constraint in &mut rules.constraints {
        constraint.inequality = constraint.inequality.substitute(&images);
    }
    rules
}

/// Whether the cost stands behind so many layers of gates that a limit on it hardly guides a solver.
pub fn has_intricate_cost(problem: &Problem) -> bool {
    let depths = problem.circuit.depths();
    costly(problem).any(|literal| depths[literal.variable().index()] >= 3)
}

fn costly(problem: &Problem) -> impl Iterator<Item = Literal> {
    problem.cost.iter().flat_map(|cost| cost.terms()).map(|term| term.literal)
}
