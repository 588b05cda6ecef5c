//! Component decomposition: sets of variables that no constraint's scope joins.
//!
//! The *scope* of a gate or an inequality is the decision variables below it, and that of a route's
//! connectivity is its steps. The placements of a problem are the product of those of its components.

use itertools::Itertools;

use crate::compile::Problem;
use crate::logic::{Inequality, Literal, Sum, UnionFind, Variable};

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
    /// Each by its least variable, with its number of decision variables; the largest first.
    pub sizes: Vec<(usize, usize)>,
    /// The variables that only a unit clause constrains, as it has them.
    pub fixed: Vec<Literal>,
    /// The variables that no constraint or cost reads.
    pub free: Vec<Variable>,
}

impl<'a> Components<'a> {
    /// The problem must have been simplified.
    pub fn of(problem: &'a Problem) -> Components<'a> {
        let component_of = component_of(problem, problem.inequalities(), route_scopes(problem));
        let mut is_read = problem.route_steps();
        let (units, others): (Vec<_>, Vec<_>) =
            problem.inequalities().partition(|row| row.terms().len() == 1);
        let costly = problem.cost.iter().flat_map(Sum::terms).map(|term| term.literal);
        let gates = problem.circuit.gates().map(|(gate, _)| gate.positive());
        for literal in others.into_iter().flat_map(Inequality::literals).chain(costly).chain(gates) {
            is_read[component_of[literal.variable().index()]] = true;
        }
        let is_alone = |variable: Variable| !is_read[component_of[variable.index()]];
        let fixed = units.into_iter().flat_map(Inequality::literals).filter(|l| is_alone(l.variable()));
        let fixed = fixed.sorted_unstable().dedup().collect_vec();
        let is_fixed = |v: &Variable| fixed.binary_search_by_key(v, |literal| literal.variable()).is_ok();
        let free = problem.layout.variables().filter(|v| is_alone(*v) && !is_fixed(v)).collect();
        let members = problem.layout.variables().filter(|&v| !is_alone(v)).map(|v| component_of[v.index()]);
        let sizes = members.sorted_unstable().dedup_with_count().map(|(size, least)| (least, size));
        let sizes = sizes.sorted_by_cached_key(|&(_, size)| usize::MAX - size).collect();
        Components { problem, component_of, sizes, fixed, free }
    }

    /// The problem of some components alone, with their share of the cost. All other variables are false in it.
    pub fn subproblem(&self, components: &[(usize, usize)]) -> Problem {
        let Problem { layout, circuit, constraints, connected, cost } = self.problem;
        let mut is_chosen = vec![false; layout.decisions()];
        components.iter().for_each(|&(least, _)| is_chosen[least] = true);
        let is_own = |literal: Literal| is_chosen[self.component_of[literal.variable().index()]];
        let own = Problem {
            layout: layout.clone(),
            circuit: circuit.clone(),
            constraints: constraints
                .iter()
                .filter(|c| c.inequality.literals().any(is_own))
                .cloned()
                .collect(),
            connected: (connected.iter().copied())
                .filter(|&route| layout.steps(route).any(|(step, _)| is_own(step.positive())))
                .collect(),
            cost: cost.as_ref().map(|cost| {
                Sum::new(cost.weighted().filter(|&(_, literal)| is_own(literal)), 0)
                    .expect("it is part of a sum")
            }),
        };
        let literals = layout.variables().map(Variable::positive);
        let images = literals.clone().map(|literal| if is_own(literal) { literal } else { Literal::FALSE });
        let others =
            literals.filter(|&literal| !is_own(literal)).map(|literal| Inequality::clause([!literal]));
        own.substitute(&images.collect_vec()).restricted(others)
    }
}
