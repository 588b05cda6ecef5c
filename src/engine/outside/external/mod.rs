//! Any DIMACS solver as an engine, called afresh for each question.
//!
//! Each of its boards is checked against the problem. That there is none is taken on its word, but only if
//! it says so plainly and ends normally.

mod child;
mod program;

use std::path::Path;
use std::process::ExitStatus;

use async_trait::async_trait;

pub use program::Program;
use program::read;

use super::repeat;
use crate::encode::{Cnf, Reply};
use crate::engine::leaders::{self, Lister, Receiver};
use crate::engine::{Conclusion, Descent, Engine, Enumeration, Visitor};
use crate::error::{Error, Result};
use crate::logic::Literal;
use crate::problem::Problem;
use crate::puzzle::Placement;
use crate::runtime::{Context, Control, Incumbent};
use crate::scratch::Scratch;
use crate::symmetry::Task;

pub struct External {
    command: String,
}

impl External {
    /// The command is split into words as a shell would, and given the path of a DIMACS file after them.
    pub fn new(command: impl Into<String>) -> External {
        External { command: command.into() }
    }
}

#[async_trait]
impl Engine for External {
    fn name(&self) -> &'static str {
        "external"
    }

    async fn optimize(&self, task: Task<'_>, incumbent: &Incumbent, context: Context<'_>) -> Result<()> {
        let (mut calls, rules) =
            (Calls::new(&self.command, context.control)?, task.problem.with_connectivity_defined()?);
        let least = rules.cost.as_ref().map_or(0, |cost| cost.least());
        let mut descent = Descent::new(least, incumbent, context);
        while let Some(question) = descent.next_question() {
            let problem = rules.bounded(question.target.unwrap_or(i64::MAX));
            let cnf = Cnf::tuned(Task { problem: &problem, ..task })?;
            let found = calls.find(&problem, &cnf, &[])?;
            descent.record(&question, if found.is_some() { Conclusion::Open } else { Conclusion::Refuted });
            if let Some(placement) = found {
                let cost = rules.cost_of(&placement);
                incumbent.offer(placement, cost);
            }
        }
        Ok(())
    }

    async fn enumerate(
        &self,
        enumeration: Enumeration<'_>,
        context: Context<'_>,
        visit: Visitor<'_>,
    ) -> Result<()> {
        leaders::enumerate(self, enumeration, context, visit).await
    }
}

#[async_trait]
impl Lister for External {
    async fn list(
        &self,
        task: Task<'_>,
        projection: Option<&[Literal]>,
        context: Context<'_>,
        receive: Receiver<'_>,
    ) -> Result<()> {
        let mut calls = Calls::new(&self.command, context.control)?;
        let problem = &*task.problem.with_connectivity_defined()?;
        let cnf = Cnf::tuned(Task { problem, ..task })?;
        repeat::enumerate(problem, projection, &mut |extra| calls.find(problem, &cnf, extra), receive)
    }
}

/// What lasts from one call of the solver to the next.
struct Calls<'a> {
    program: Program,
    folder: Scratch,
    /// Whether it writes its answer to a file named after the formula, as MiniSat does.
    wants_result_file: bool,
    cuts: Vec<Vec<Literal>>,
    control: &'a Control,
}

impl<'a> Calls<'a> {
    fn new(command: &str, control: &'a Control) -> Result<Calls<'a>> {
        let (program, folder) = (Program::new(command)?, Scratch::temporary()?);
        Ok(Calls { program, folder, wants_result_file: false, cuts: Vec::new(), control })
    }

    /// A placement of the problem, of which `cnf` is the encoding, that obeys the extra clauses too.
    fn find(&mut self, problem: &Problem, cnf: &Cnf, extra: &[Vec<Literal>]) -> Result<Option<Placement>> {
        loop {
            self.control.check()?;
            let formula = self.folder.path().join("formula.cnf");
            let clauses = extra.iter().chain(&self.cuts);
            cnf.save(&formula, clauses).map_err(Error::file("write", &formula))?;
            let Reply::Found(values) = self.ask(&formula)? else { return Ok(None) };
            let placement = values.placement(&problem.layout);
            let assignment = problem.evaluate(&placement);
            let holds = |clause: &Vec<Literal>| clause.iter().any(|&literal| assignment.holds(literal));
            if values.last() > cnf.variables
                || !problem.inequalities().all(|inequality| inequality.holds(&assignment))
                || !extra.iter().chain(&self.cuts).all(holds)
            {
                return Err(Error::Rejected(format!(
                    "{} gave values that break its formula",
                    self.program.name
                )));
            }
            let cuts = problem.cuts(&placement);
            if cuts.is_empty() {
                return Ok(Some(placement));
            }
            self.cuts.extend(cuts);
        }
    }

    fn ask(&mut self, formula: &Path) -> Result<Reply> {
        let (status, reply) = self.call(formula)?;
        let reply = match reply {
            // It claims an answer but did not print one.
            Err(flaw) if !self.wants_result_file && matches!(status.code(), Some(10 | 20)) => {
                self.wants_result_file = true;
                let (again, reply) = self.call(formula)?;
                reply.ok().filter(|_| again == status).ok_or(flaw)
            }
            reply => reply,
        };
        self.program.believe(status, reply, self.folder.path())
    }

    fn call(&self, formula: &Path) -> Result<(ExitStatus, Result<Reply, String>)> {
        let (folder, result) = (self.folder.path(), self.folder.path().join("result"));
        if !self.wants_result_file {
            let (status, printed) = self.program.run(&[formula], folder, self.control)?;
            return Ok((status, Reply::parse(&printed)));
        }
        // Emptied, so that an earlier answer is never read again.
        std::fs::write(&result, "").map_err(Error::file("write", &result))?;
        let (status, _) = self.program.run(&[formula, &result], folder, self.control)?;
        Ok((status, Reply::parse(&read(&result))))
    }
}
