//! The way back from the placements of a subproblem to those of the whole problem.

use super::Placement;
use crate::logic::{Literal, Variable};

/// Decision variables of the whole problem, sorted, each with what stands for it in the subproblem: a variable, or
/// `TRUE`. Those that are not listed are false, so a lift is no larger than the boards that it gives.
#[derive(Clone, Debug)]
pub struct Lift(Vec<(Variable, Literal)>);

impl Lift {
    /// The images must be in the order of their variables, and none may be a negated variable.
    pub fn new(images: impl IntoIterator<Item = (Variable, Literal)>) -> Lift {
        Lift(images.into_iter().filter(|&(_, image)| image != Literal::FALSE).collect())
    }

    /// The placement of the whole problem that one of the subproblem stands for.
    pub fn apply(&self, placement: &Placement) -> Placement {
        let holds = |image: Literal| image == Literal::TRUE || placement.holds(image.variable());
        self.0.iter().filter(|&&(_, image)| holds(image)).map(|&(variable, _)| variable).collect()
    }

    /// The placement of the subproblem that stands for one of the whole problem, if any does.
    pub fn project(&self, whole: &Placement) -> Option<Placement> {
        let images = whole.variables().iter().map(|variable| self.image(variable.positive()));
        let own = images.filter(|image| image.as_constant().is_none()).map(Literal::variable).collect();
        (self.apply(&own) == *whole).then_some(own)
    }

    /// What stands in the subproblem for a constant, or for a literal of a decision variable.
    pub fn image(&self, literal: Literal) -> Literal {
        if literal.as_constant().is_some() {
            return literal;
        }
        let found = self.0.binary_search_by_key(&literal.variable(), |&(variable, _)| variable);
        let image = found.map_or(Literal::FALSE, |index| self.0[index].1);
        if literal.is_positive() { image } else { !image }
    }

    /// The lift from a subproblem of the subproblem.
    pub fn after(&self, inner: &Lift) -> Lift {
        Lift::new(self.0.iter().map(|&(variable, image)| (variable, inner.image(image))))
    }
}
