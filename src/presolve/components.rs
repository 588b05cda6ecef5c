//! Component decomposition: sets of variables that no constraint's scope joins.
//!
//! The *scope* of a gate or an inequality is the decision variables below it, and that of a route's
//! connectivity is its steps. The placements of a problem are the product of those of its components.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::logic::{Inequality, Literal, Sum, UnionFind, Variable};
use crate::presolve::Subproblem;
use crate::problem::Problem;

/// For each variable and gate, the least variable that the gates, these inequalities and these further scopes
/// join it to.
pub fn component_of<'a>(
    problem: &Problem,
    inequalities: impl Iterator<Item = &'a Inequality>,
    scopes: impl Iterator<Item = Vec<Variable>>,
) -> Vec<usize> {
    let mut components = UnionFind::new(problem.circuit.variables());
    let mut unite = |(a, b): (Variable, Variable)| components.unite(a.index(), b.index());
    for (variable, gate) in problem.circuit.gates() {
        gate.inputs().for_each(|input| unite((variable, input.variable())));
    }
    inequalities.for_each(|row| row.literals().map(Literal::variable).tuple_windows().for_each(&mut unite));
    scopes.for_each(|scope| scope.into_iter().tuple_windows().for_each(&mut unite));
    (0..problem.circuit.variables()).map(|index| components.find(index)).collect()
}

/// By route that must be connected, its steps.
pub fn route_scopes(problem: &Problem) -> impl Iterator<Item = Vec<Variable>> {
    problem.connected.iter().map(|&route| problem.layout.steps(route).map(|(step, _)| step).collect())
}

pub struct Components<'a> {
    problem: &'a Problem,
    component_of: Vec<usize>,
    /// Those that some constraint or the cost reads, the largest first.
    pub read: Vec<Component>,
    /// The number of other variables.
    pub free: usize,
}

#[derive(Clone, Copy)]
pub struct Component {
    least: usize,
    /// The number of its decision variables.
    pub size: usize,
}

impl<'a> Components<'a> {
    /// No constraint of the problem may be constant.
    pub fn of(problem: &'a Problem) -> Components<'a> {
        let component_of = component_of(problem, problem.inequalities(), route_scopes(problem));
        let mut is_read = problem.route_steps();
        let constrained = problem.inequalities().flat_map(Inequality::literals);
        let costly = problem.cost.iter().flat_map(Sum::terms).map(|term| term.literal);
        let gates = problem.circuit.gates().map(|(gate, _)| gate.positive());
        for literal in constrained.chain(costly).chain(gates) {
            is_read[component_of[literal.variable().index()]] = true;
        }
        let mut sizes = vec![0; problem.layout.decisions()];
        problem.layout.variables().for_each(|variable| sizes[component_of[variable.index()]] += 1);
        let all = sizes.into_iter().enumerate().map(|(least, size)| Component { least, size });
        let (mut read, free): (Vec<_>, Vec<_>) =
            all.filter(|component| component.size > 0).partition(|component| is_read[component.least]);
        read.sort_by_key(|component| Reverse(component.size));
        Components { problem, component_of, read, free: free.len() }
    }

    /// A subproblem for each group, with its share of the cost. Between them the groups must have all that are read.
    pub fn subproblems<'g>(&self, groups: impl Iterator<Item = &'g [Component]>) -> Vec<Subproblem> {
        let mut group_of = vec![None; self.problem.layout.decisions()];
        let mut count = 0;
        for group in groups {
            group.iter().for_each(|component| group_of[component.least] = Some(count));
            count += 1;
        }
        let part_of = self.component_of.iter().map(|&least| group_of[least]).collect_vec();
        self.problem.split(&part_of, count)
    }
}
