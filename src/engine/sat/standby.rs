//! A solver that is kept for many questions about one problem, each with some literals given.

use itertools::Itertools;

use super::solver::load;
use crate::cdcl::{ClauseId, Core, Status};
use crate::encode::cnf::encode;
use crate::encode::cnf::encoder::Encoder;
use crate::encode::cnf::polarity::Polarity;
use crate::error::Result;
use crate::logic::{Literal, Variable};
use crate::problem::Problem;
use crate::puzzle::Placement;
use crate::runtime::{Context, Ticks};
use crate::symmetry::{Group, Task};

pub struct Standby {
    core: Core<'static>,
    decisions: usize,
    variables: usize,
}

impl Standby {
    pub async fn new(problem: &Problem, context: Context<'_>) -> Result<Standby> {
        let (problem, group) = (&*problem.with_routes_as_graphs(), &Group::default());
        let encoder = Encoder::for_propagators(problem, context.control);
        let (mut encoder, mut core) =
            (encode(encoder, Task { problem, group }, Polarity::Rules)?, Core::default());
        load(&mut encoder, &mut core, context).await?;
        Ok(Standby { core, decisions: problem.layout.decisions(), variables: encoder.clauses.variables })
    }

    /// The only placement in which the literals hold, or that there is none. It gives nothing if there are two, or if
    /// a search takes more than `work`. No literal may be a constant.
    pub fn settle(&mut self, given: &[Literal], work: Ticks) -> Option<Option<Placement>> {
        match self.core.solve(given, work) {
            Status::Paused => return None,
            Status::Refuted { .. } => return Some(None),
            Status::Satisfiable => {}
        }
        let decisions = (0..self.decisions).map(Variable::new);
        let first: Placement = decisions.clone().filter(|it| self.core.holds(it.positive())).collect();
        // A later question may have the same answer, so the clause that rules it out holds only for this one.
        let is_asked = Variable::new(self.variables).positive();
        self.variables += 1;
        let differs =
            decisions.map(|it| it.is(!self.core.holds(it.positive()))).chain([!is_asked]).collect_vec();
        self.core.grow(self.variables);
        self.core.add_clause(&differs, ClauseId::default());
        let second = self.core.solve(&[given, &[is_asked]].concat(), work);
        self.core.add_clause(&[!is_asked], ClauseId::default());
        matches!(second, Status::Refuted { .. }).then_some(Some(first))
    }
}
