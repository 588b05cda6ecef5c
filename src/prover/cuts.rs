//! Symmetry for routes, by way of subtour cuts.
//!
//! The formula keeps a route connected by eliminating squares in a fixed order. A reflection does not map those rows
//! to themselves, so `dom` cannot use it while they are there. But a refutation needs only some of the clauses that
//! they imply, each against a separate cycle. So clause learning runs twice. The first run logs nothing, and gathers
//! such cuts with all their images. The proof then derives each cut by `rup`, deletes the rows of the elimination, and
//! refutes what is left, which is symmetric.

use indexmap::IndexSet;
use itertools::Itertools;

use super::clauses::{Tactic, encode};
use super::goal::{Extended, Goal, Routes, has_solution};
use super::row::Row;
use super::search::{Database, Propagator};
use crate::cdcl::{ClauseId, Core, Status};
use crate::encode::proof::{ConstraintId, Proof, ProofLog};
use crate::error::{Error, Result};
use crate::logic::{Inequality, Literal, Variable};
use crate::platform::files::File;
use crate::problem::{Constraint, Problem, Source};
use crate::puzzle::Placement;
use crate::runtime::Control;

/// The ticks between two looks at the stop.
const SLICE: u64 = 1_000_000;

/// Sorted literals, each against a step.
type Cut = Vec<Literal>;

/// Writes a whole refutation, and says whether about `effort` ticks were enough for it.
pub fn attempt(goal: Goal, routes: Routes, effort: u64, file: File, control: &Control) -> Result<bool> {
    let Some(mut relaxed) = Relaxed::find(goal, routes, effort, control)? else { return Ok(false) };
    let log = ProofLog::in_file(file, goal.numbering.rows());
    // The best placement must be logged while the formula is whole.
    let cheaper = goal.suppose_cheaper(Proof(Some(&log)));
    relaxed.prove(Proof(Some(&log)));
    // A refutation is now known to be within reach, so the second run is let finish.
    Tactic::Direct.finish(relaxed.goal(), log, cheaper, u64::MAX, control)
}

/// The rules but for connectivity, and cuts in its place.
struct Relaxed<'a> {
    whole: Goal<'a>,
    routes: Routes<'a>,
    problem: Problem,
    /// It has the id of the first cut once they are logged.
    numbering: Extended<'a>,
}

impl<'a> Relaxed<'a> {
    /// With enough cuts to leave no solution. `None` if `effort` is too little to find them.
    fn find(
        whole: Goal<'a>,
        routes: Routes<'a>,
        effort: u64,
        control: &Control,
    ) -> Result<Option<Relaxed<'a>>> {
        let numbering =
            Extended { formula: whole.numbering, stated: routes.problem.constraints.len(), first: 0 };
        let mut relaxed = Relaxed { whole, routes, problem: routes.problem.clone(), numbering };
        relaxed.problem.connected.clear();
        // A count's clauses against its solutions are long, and no help against a cycle.
        let stated = Row::constraints(whole).into_iter().zip(&whole.problem.constraints);
        let stated = stated.filter(|(_, stated)| stated.source != Source::Restriction).map(|(row, _)| row);
        let rows = stated.chain(Row::definitions(whole)).collect_vec();
        let rows = rows.iter().filter(|row| Database::can_hold(&row.inequality)).collect_vec();
        let database = Database::new(whole.problem.circuit.variables(), &rows, 0);
        let (propagator, None) = Propagator::new(&database) else { return Ok(None) };
        let mut separator = Separator { routes, propagator, cuts: IndexSet::new() };

        let clauses = encode(relaxed.goal(), Proof(None), ConstraintId::UNSTATED, control)?.clauses;
        let mut core = Core::default();
        core.grow(clauses.variables);
        clauses.fresh.iter().for_each(|clause| core.add_clause(clause, ClauseId::default()));
        let mut spent = 0;
        loop {
            control.check()?;
            spent += core.take_effort().ticks + std::mem::take(&mut separator.propagator.ticks);
            if spent > effort {
                return Ok(None);
            }
            match core.solve(&[], SLICE) {
                Status::Refuted { .. } => break,
                Status::Paused => {}
                Status::Satisfiable => {
                    let known = separator.cuts.len();
                    let held = routes.problem.layout.variables().filter(|v| core.holds(v.positive()));
                    separator.separate(&held.collect())?;
                    separator.cuts[known..].iter().for_each(|cut| core.add_clause(cut, ClauseId::default()));
                }
            }
        }
        let cuts = separator.cuts.into_iter().map(Inequality::clause);
        let source = Source::Connected(routes.problem.connected[0]);
        relaxed.problem.constraints.extend(cuts.map(|inequality| Constraint { inequality, source }));
        Ok(Some(relaxed))
    }

    fn goal(&self) -> Goal<'_> {
        let symmetries = self.routes.symmetries;
        Goal {
            problem: &self.problem,
            symmetries,
            numbering: &self.numbering,
            best: self.whole.best,
            routes: None,
        }
    }

    /// Logs the cuts, and puts them in the place of the rows for connectivity.
    fn prove(&mut self, proof: Proof) {
        let (Goal { problem: whole, numbering, .. }, plain) = (self.whole, self.routes.problem);
        proof.write(
            "% Cuts against separate cycles replace the rows for connectivity, which are not symmetric.",
        );
        let cuts = &self.problem.constraints[plain.constraints.len()..];
        let first = proof.0.map_or(0, |log| log.last_id() + 1);
        self.numbering.first = first;
        for cut in cuts {
            proof.rup(&cut.inequality.literals().collect_vec(), &[]);
        }
        if !cuts.is_empty() {
            proof.write(format_args!("core range {first} {};", first + cuts.len()));
        }
        let gates = (plain.circuit.variables()..whole.circuit.variables()).map(Variable::new);
        let rows = (plain.constraints.len()..whole.constraints.len()).map(|row| numbering.constraint(row));
        let spelt = rows.chain(gates.flat_map(|gate| numbering.gate(gate))).join(" ");
        if !spelt.is_empty() {
            proof.write(format_args!("delc {spelt};"));
        }
    }
}

/// Finds cuts that follow from the whole formula by unit propagation, as all their images do.
struct Separator<'a> {
    routes: Routes<'a>,
    propagator: Propagator<'a>,
    cuts: IndexSet<Cut>,
}

impl Separator<'_> {
    /// Adds cuts that a placement breaks. A cycle is often ruled out alone. If not, it is beside part of another walk.
    fn separate(&mut self, placement: &Placement) -> Result<()> {
        let problem = self.routes.problem;
        let walks = problem.connected.iter().map(|&route| (route, placement.walks(&problem.layout, route)));
        let (route, walks) = walks.max_by_key(|(_, walks)| walks.len()).expect("there is a route");
        if walks.len() < 2 {
            return Err(has_solution());
        }
        let taken =
            problem.layout.steps(route).filter(|&(variable, _)| placement.holds(variable)).collect_vec();
        let against = |walk: &Vec<_>| -> Cut {
            taken.iter().filter(|(_, step)| walk.contains(&step.from)).map(|(v, _)| v.is(false)).collect()
        };
        let walks = walks.iter().map(against).sorted_by_key(Vec::len).collect_vec();
        let mut orbits = walks.iter().filter_map(|walk| self.orbit(walk)).collect_vec();
        if orbits.is_empty() {
            let mut cut: Cut = walks[0].iter().merge(&walks[1]).copied().collect();
            for step in &walks[1] {
                let shorter = cut.iter().copied().filter(|other| other != step).collect_vec();
                if self.orbit(&shorter).is_some() {
                    cut = shorter;
                }
            }
            let unseen = || Error::Fault("the formula lets two cycles of a route pass".into());
            orbits.push(self.orbit(&cut).ok_or_else(unseen)?);
        }
        self.cuts.extend(orbits.into_iter().flatten());
        Ok(())
    }

    /// A clause and its images, if they all follow.
    fn orbit(&mut self, cut: &Cut) -> Option<IndexSet<Cut>> {
        let (mut orbit, mut next) = (IndexSet::from([cut.clone()]), 0);
        while let Some(member) = orbit.get_index(next).cloned() {
            next += 1;
            if !self.follows(&member) {
                return None;
            }
            self.propagator.ticks += 10 * (self.routes.symmetries.len() * member.len()) as u64;
            orbit.extend(self.routes.symmetries.iter().map(|symmetry| {
                member.iter().map(|step| symmetry.image(step.variable()).is(false)).sorted().collect()
            }));
        }
        Some(orbit)
    }

    fn follows(&mut self, cut: &Cut) -> bool {
        let propagator = &mut self.propagator;
        propagator.mark();
        let follows = cut.iter().any(|&literal| {
            propagator.holds(literal)
                || propagator.is_unassigned(literal) && propagator.decide(!literal).is_some()
        });
        propagator.undo();
        follows
    }
}
