//! Which of some literals can hold, from one incremental solver: the search for a backbone (Janota, Lynce and
//! Marques-Silva, 2015). Each placement strikes out the literals that it shows, and the next must show another.

use std::sync::{Mutex, MutexGuard};

use super::solver::{Solved, Solver};
use crate::encode::cnf::polarity::Polarity;
use crate::error::Result;
use crate::logic::Literal;
use crate::problem::Problem;
use crate::puzzle::Placement;
use crate::runtime::Context;
use crate::symmetry::{Group, Task};

/// The placements that show a problem's literals to be possible. Several engines may add to them.
pub struct Witnesses<'a> {
    pub problem: &'a Problem,
    /// The literals that no placement has shown yet, and the placements that have shown the others.
    state: Mutex<(Vec<Literal>, Vec<Placement>)>,
}

impl<'a> Witnesses<'a> {
    pub fn new(problem: &'a Problem, mut literals: Vec<Literal>) -> Witnesses<'a> {
        literals.retain(|&literal| literal != Literal::FALSE);
        literals.sort_unstable();
        literals.dedup();
        Witnesses { problem, state: Mutex::new((literals, Vec::new())) }
    }

    pub fn unseen(&self) -> Vec<Literal> {
        self.lock().0.clone()
    }

    /// Keeps a placement if it shows something new, and says whether it does.
    pub fn offer(&self, placement: Placement) -> bool {
        let values = self.problem.evaluate(&placement);
        let (unseen, kept) = &mut *self.lock();
        let before = unseen.len();
        unseen.retain(|&literal| !values.holds(literal));
        kept.extend((unseen.len() < before).then_some(placement));
        unseen.len() < before
    }

    pub fn into_placements(self) -> Vec<Placement> {
        std::mem::take(&mut self.lock().1)
    }

    /// Returns once no placement can show any more.
    pub async fn complete(&self, context: Context<'_>) -> Result<()> {
        let (problem, group) = (&*self.problem.with_routes_as_graphs(), &Group::default());
        let mut solver = Solver::new(Task { problem, group }, Polarity::Rules, context).await?;
        solver.define(&self.unseen())?;
        let (mut found, mut was_new) = (0, false);
        loop {
            let unseen = self.unseen();
            // A second solution of a grid lies near the first. Where there are more, far ones show most. The long
            // clause is then added only when steering alone has shown nothing.
            let is_steered = found >= 2;
            if !is_steered || !was_new || unseen.is_empty() {
                solver.add(unseen.iter().copied())?;
            }
            if is_steered {
                solver.prefer(unseen.into_iter().map(|literal| (literal, 1.0))).await?;
            }
            let Solved::Found(placement) = solver.solve(&[]).await? else { return Ok(()) };
            (found, was_new) = (found + 1, self.offer(placement));
        }
    }

    fn lock(&self) -> MutexGuard<'_, (Vec<Literal>, Vec<Placement>)> {
        self.state.lock().expect("no holder panics")
    }
}
