//! A refutation by another SAT solver. It is given our clauses, and its proof is joined to our derivation of them.

mod restate;
mod steps;

use std::fs::{self, File};
use std::io::{BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use itertools::iproduct;

use restate::{Output, restate};
use steps::{Dialect, Step, read_steps};

use super::certify::with_goal;
use super::clauses::encode;
use super::drat::write_clauses;
use super::goal::unwritable;
use crate::certificate::{Draft, Format, Formula, ProofFile};
use crate::encode::proof::{Proof, ProofLog};
use crate::encode::{Cnf, Reply};
use crate::engine::Program;
use crate::error::{Error, Result};
use crate::puzzle::Placement;
use crate::runtime::Control;
use crate::scratch::Scratch;

/// Unit propagation does not refute it, so its proof has a step with a literal.
const SAMPLE: &str = "p cnf 2 4\n1 2 0\n1 -2 0\n-1 2 0\n-1 -2 0\n";

pub struct Solver {
    program: Program,
    dialect: Dialect,
    /// For the formula and the solver's proof.
    files: Scratch,
}

/// What the solver makes of a formula.
pub enum Verdict {
    Refuted,
    Found(Placement),
}

impl Solver {
    /// Tries the command on a tiny formula, to see how it writes a proof. `None` if it writes none. Its files go in
    /// `within`, which other machines may see too, as they do not see the temporary folder.
    pub fn probe(command: &str, within: &Path, control: &Control) -> Result<Option<Solver>> {
        let files = Scratch::folder(within).map_err(Error::file("write in", within))?;
        let mut solver = Solver {
            program: Program::new(command)?,
            dialect: Dialect { has_hints: false, is_binary: false },
            files,
        };
        fs::write(solver.formula(), SAMPLE).map_err(unwritable)?;
        match solver.ask(control) {
            Err(Error::Stopped) => return Err(Error::Stopped),
            Ok(Reply::Unsatisfiable) => {}
            _ => return Ok(None),
        }
        let proof = fs::read(solver.proof()).unwrap_or_default();
        let fits = |&dialect: &Dialect| {
            let mut clauses = Vec::new();
            let read = read_steps(dialect, &proof[..], |step| {
                clauses.extend(if let Step::Add { clause, .. } = step { Some(clause) } else { None });
                Ok(())
            });
            read.is_ok() && !clauses.is_empty() && clauses.concat().iter().all(|it| it.variable().index() < 2)
        };
        let dialects = iproduct!([false, true], [false, true]);
        let Some(dialect) =
            dialects.map(|(has_hints, is_binary)| Dialect { has_hints, is_binary }).find(fits)
        else {
            return Ok(None);
        };
        solver.dialect = dialect;
        Ok(Some(solver))
    }

    /// Writes a certificate's formula and proof, unless the solver finds a placement that the claim rules out.
    pub fn refute(
        &self,
        formula: &Formula,
        draft: &Draft,
        symmetry: bool,
        control: &Control,
    ) -> Result<Verdict> {
        if formula.contents.statement.claim.format == Format::Drat {
            write_clauses(formula, draft, control)?;
            fs::copy(draft.folder.join(Format::Drat.formula()), self.formula()).map_err(unwritable)?;
            return self.solve(formula, control, |proof| {
                let mut out = BufWriter::with_capacity(1 << 20, draft.create_proof(Format::Drat)?);
                restate(self.dialect, proof, Output::Drat(&mut out), control)?;
                out.flush().map_err(unwritable)
            });
        }
        let mut verdict = Verdict::Refuted;
        draft.write_veripb(formula, |out: &mut ProofFile| {
            with_goal(formula, symmetry, |goal| {
                let log = ProofLog::in_file(out.try_clone().map_err(unwritable)?, goal.numbering.rows());
                let proof = Proof(Some(&log));
                let mut encoder = encode(goal, proof, goal.suppose_cheaper(proof), control)?;
                let (reasons, cnf) = (std::mem::take(&mut encoder.clauses.reasons), Cnf::from(encoder));
                cnf.save(&self.formula(), std::iter::empty()).map_err(unwritable)?;
                let output = Output::VeriPb { proof, variables: cnf.variables, reasons: &reasons };
                drop(cnf);
                verdict = self.solve(formula, control, |own| restate(self.dialect, own, output, control))?;
                log.close().map_err(unwritable)
            })
        })?;
        Ok(verdict)
    }

    /// Moves a finished proof and its formula to a new folder. Says whether there was one, and it has been moved.
    pub fn keep_files(&self, folder: &Path) -> bool {
        let keep = |path: PathBuf| fs::rename(&path, folder.join(path.file_name().unwrap_or_default()));
        self.receipt().exists()
            && fs::create_dir(folder)
                .and_then(|()| [self.formula(), self.proof()].into_iter().try_for_each(keep))
                .is_ok()
    }

    fn solve(
        &self,
        formula: &Formula,
        control: &Control,
        take_proof: impl FnOnce(BufReader<File>) -> Result<()>,
    ) -> Result<Verdict> {
        if let Reply::Found(values) = self.ask(control)? {
            return Ok(Verdict::Found(values.placement(&formula.problem.layout)));
        }
        File::create(self.receipt()).map_err(unwritable)?;
        let proof = File::open(self.proof()).map_err(Error::file("read", &self.proof()))?;
        take_proof(BufReader::with_capacity(1 << 16, proof)).map(|()| Verdict::Refuted)
    }

    fn ask(&self, control: &Control) -> Result<Reply> {
        // So that an earlier proof is never read again. Some solvers also refuse to write over one.
        let _ = fs::remove_file(self.proof());
        self.program.ask(&[&self.formula(), &self.proof()], self.files.path(), control)
    }

    pub fn name(&self) -> &str {
        &self.program.name
    }

    fn formula(&self) -> PathBuf {
        self.files.path().join("formula.cnf")
    }

    fn proof(&self) -> PathBuf {
        self.files.path().join("proof")
    }

    /// It is there once the solver has refuted a real formula.
    fn receipt(&self) -> PathBuf {
        self.files.path().join("refuted")
    }
}
