//! Smaller problems, made by putting constants or other variables in the place of decision variables.

use itertools::Itertools;

use super::translate::normalise;
use super::{Constraint, Problem, Source};
use crate::logic::{Circuit, Inequality, Literal, UnionFind, Variable};
use crate::model::Placement;

/// The placements in which some variables are equal, as a problem over one representative of each class.
pub struct Quotient {
    /// The other members of a class are false in it, but for steps: a route needs them all to be connected.
    pub problem: Problem,
    /// By decision variable, the literal that stands for it.
    pub images: Vec<Literal>,
}

impl Quotient {
    /// The placement of the whole problem that one of the quotient stands for.
    pub fn expand(&self, placement: &Placement) -> Placement {
        placement.expanded(&self.images)
    }
}

impl Problem {
    /// The placements in which the two variables of each pair are equal.
    pub fn quotient(&self, equal: impl IntoIterator<Item = (Variable, Variable)>) -> Quotient {
        let mut classes = UnionFind::new(self.layout.decisions());
        equal.into_iter().for_each(|(a, b)| classes.unite(a.index(), b.index()));
        let (is_step, mut images, mut clauses) = (self.route_steps(), Vec::new(), Vec::new());
        for variable in self.layout.variables() {
            let (own, first) =
                (variable.positive(), Variable::new(classes.find(variable.index())).positive());
            images.push(if is_step[variable.index()] { own } else { first });
            match (own == first, is_step[variable.index()]) {
                (true, _) => {}
                (false, true) => clauses.extend([[own, !first], [!own, first]].map(Inequality::clause)),
                (false, false) => clauses.push(Inequality::clause([!own])),
            }
        }
        Quotient { problem: self.substitute(&images).restricted(clauses), images }
    }

    /// Replaces each decision variable by `images[variable]` in the gates, the constraints and the cost.
    pub fn substitute(&self, images: &[Literal]) -> Problem {
        let (mut circuit, mut images) = (Circuit::new(self.circuit.inputs()), images.to_vec());
        for (_, gate) in self.circuit.gates() {
            images.push(circuit.copy(gate, &images));
        }
        let reify = |constraint: &Constraint| {
            (circuit.reify(constraint.inequality.substitute(&images)), constraint.source)
        };
        let rules = self.constraints.iter().map(reify).collect_vec();
        let cost = self.cost.as_ref().map(|cost| cost.substitute(&images));
        Problem {
            connected: self.connected.clone(),
            ..normalise(&self.layout, &circuit, &rules, cost, &[]).0
        }
    }

    /// Back in normal form after its constraints or cost were edited, and without the gates that nothing reads.
    pub fn normalised(&self) -> Problem {
        self.substitute(&self.layout.variables().map(Variable::positive).collect_vec())
    }

    /// Adds constraints that it does not have yet.
    pub fn restricted(mut self, inequalities: impl IntoIterator<Item = Inequality>) -> Problem {
        let constraint = |inequality| Constraint { inequality, source: Source::Restriction };
        self.constraints.extend(inequalities.into_iter().map(constraint));
        self
    }

    /// By decision variable, whether it is a step of a route that must be connected.
    pub fn route_steps(&self) -> Vec<bool> {
        let mut is_step = vec![false; self.layout.decisions()];
        let steps = self.connected.iter().flat_map(|&route| self.layout.steps(route));
        steps.for_each(|(variable, _)| is_step[variable.index()] = true);
        is_step
    }
}
