//! Defines the gates for connectivity by plain ones, through vertex elimination.

use std::borrow::Cow;

use crate::error::{Error, Result};
use crate::logic::{Circuit, Gate, Graph, Inequality, Links, Literal, Sum, elimination_order};
use crate::problem::{Constraint, Problem, Source};

/// No more quotas are spelt out once a circuit is this large.
const MOST_GATES: usize = 4_000_000;

impl Problem {
    /// The same placements, with each [`Gate::Connected`] constrained to equal a new gate that is built of plain
    /// ones. An encoder may then leave that kind of gate undefined. Variables and constraints keep their numbers.
    pub fn with_connectivity_defined(&self) -> Result<Cow<'_, Problem>> {
        let mut problem = Cow::Borrowed(self);
        for (variable, gate) in self.circuit.gates() {
            let Gate::Connected(graph) = gate else { continue };
            let Problem { circuit, constraints, .. } = problem.to_mut();
            let (own, plain) = (variable.positive(), is_connected(circuit, graph)?);
            let clauses = [[own, !plain], [!own, plain]].map(Inequality::clause).into_iter();
            let clauses = clauses.filter(|clause| clause.as_constant() != Some(true));
            constraints
                .extend(clauses.map(|inequality| Constraint { inequality, source: Source::Definition }));
        }
        Ok(problem)
    }
}

/// Without a quota, the graph is connected if at most one vertex is the last of its component.
fn is_connected(circuit: &mut Circuit, graph: &Graph) -> Result<Literal> {
    if let Some(quota) = graph.quota() {
        if circuit.variables() > MOST_GATES {
            let why = format!("spelling out their sizes takes more than the limit of {MOST_GATES} gates");
            return Err(Error::Input(format!("the regions are too large to write as a formula: {why}")));
        }
        return Ok(quota.spelt_out(circuit, graph.vertices(), graph.edges()));
    }
    let order = elimination_order(graph.edges().iter().copied(), "a set")?;
    let links = Links::new(circuit, graph.vertices(), graph.edges(), &order);
    Ok(circuit.reify(Sum::count(links.is_last).at_most(1)))
}
