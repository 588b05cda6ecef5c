//! Writes the steps of a VeriPB proof, version 3, and numbers the constraints that they derive.
//!
//! Every encoder tells its reasons to a [`Proof`]. One that is switched off ignores them at no cost.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard};

use itertools::Itertools;

use crate::logic::{Literal, Sum, Term, Variable};
use crate::problem::Problem;
use crate::puzzle::Placement;

/// A log that has a file is flushed to it at about this many bytes.
const BUFFER: usize = 1 << 16;

/// The numbers that a proof's formula gives to a problem's rows.
pub trait Numbering: Sync {
    fn rows(&self) -> usize;
    fn constraint(&self, index: usize) -> usize;
    /// In the order of [`Gate::rows`](crate::logic::Gate::rows).
    fn gate(&self, gate: Variable) -> Range<usize>;
}

/// How a proof refers to an inequality that its checker knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstraintId {
    Number(usize),
    /// That a literal is at least 0.
    Axiom(Literal),
}

impl ConstraintId {
    /// Stands for any constraint when no proof is written.
    pub const UNSTATED: ConstraintId = ConstraintId::Number(0);

    /// Its number, if it is a row of the formula or a step of the proof.
    pub fn number(self) -> Option<usize> {
        match self {
            ConstraintId::Number(number) if self != ConstraintId::UNSTATED => Some(number),
            _ => None,
        }
    }
}

/// A literal that holds exactly when a sum reaches a value.
#[derive(Clone, Copy, Debug)]
pub struct Threshold {
    pub literal: Literal,
    /// The sum is at least the value, unless the literal fails.
    pub reached: ConstraintId,
    /// The sum is less than the value, unless the literal holds.
    pub missed: ConstraintId,
}

/// Where a proof goes, and how far it has come.
pub struct ProofLog(Mutex<Writer>);

struct Writer {
    text: Vec<u8>,
    file: Option<Box<dyn Write + Send>>,
    failure: Option<io::Error>,
    last_id: usize,
    /// The last id before a part. The part's own steps are referred to backwards, as -1, -2 and so on, so it
    /// can follow any number of other parts.
    last_shared: usize,
}

impl ProofLog {
    /// Continues a proof whose checker has numbered so many constraints.
    pub fn in_memory(constraints: usize) -> ProofLog {
        let writer = Writer {
            text: Vec::new(),
            file: None,
            failure: None,
            last_id: constraints,
            last_shared: usize::MAX,
        };
        ProofLog(Mutex::new(writer))
    }

    pub fn in_file(file: impl Write + Send + 'static, constraints: usize) -> ProofLog {
        let log = ProofLog::in_memory(constraints);
        log.writer().file = Some(Box::new(file));
        log
    }

    /// Drops the steps so far, which are written elsewhere, and logs a part in a file of its own.
    pub fn start_part(&self, file: impl Write + Send + 'static) {
        let mut writer = self.writer();
        writer.text.clear();
        writer.file = Some(Box::new(file));
        writer.last_shared = writer.last_id;
    }

    pub fn last_id(&self) -> usize {
        self.writer().last_id
    }

    /// The steps of a log that has no file.
    pub fn into_text(self) -> String {
        String::from_utf8(std::mem::take(&mut self.writer().text)).expect("steps are plain text")
    }

    /// Gives the first failure to write, if there was one.
    pub fn close(self) -> io::Result<()> {
        let mut writer = self.writer();
        writer.flush();
        writer.failure.take().map_or(Ok(()), Err)
    }

    fn writer(&self) -> MutexGuard<'_, Writer> {
        self.0.lock().expect("no holder panics")
    }

    /// Writes a line that takes so many ids, and gives the last.
    fn line(&self, ids: usize, fill: impl FnOnce(&mut Writer)) -> ConstraintId {
        let mut writer = self.writer();
        fill(&mut writer);
        writer.text.push(b'\n');
        if writer.text.len() >= BUFFER {
            writer.flush();
        }
        writer.last_id += ids;
        ConstraintId::Number(writer.last_id)
    }
}

impl Writer {
    fn flush(&mut self) {
        if let Some(file) = &mut self.file {
            if let Err(failure) = file.write_all(&self.text) {
                self.failure.get_or_insert(failure);
            }
            self.text.clear();
        }
    }

    fn push(&mut self, text: &str) {
        self.text.extend_from_slice(text.as_bytes());
    }

    fn push_ids(&mut self, ids: &[ConstraintId]) {
        ids.iter().for_each(|&id| self.push_id(id));
    }

    fn push_inequality(&mut self, terms: &[Term], degree: i64) {
        for term in terms {
            self.push(" ");
            push_number(&mut self.text, term.weight as usize);
            self.push(" ");
            push_literal(&mut self.text, term.literal);
        }
        self.push(" >= ");
        push_number(&mut self.text, degree as usize);
    }

    fn push_id(&mut self, id: ConstraintId) {
        self.push(" ");
        match id {
            ConstraintId::Number(number) if number > self.last_shared => {
                self.push("-");
                push_number(&mut self.text, self.last_id + 1 - number);
            }
            ConstraintId::Number(number) => push_number(&mut self.text, number),
            ConstraintId::Axiom(literal) => push_literal(&mut self.text, literal),
        }
    }
}

/// Nearly all of a proof is numbers, and `write!` takes several times as long over them.
fn push_number(text: &mut Vec<u8>, mut number: usize) {
    let start = text.len();
    loop {
        text.push(b'0' + (number % 10) as u8);
        number /= 10;
        if number == 0 {
            return text[start..].reverse();
        }
    }
}

fn push_literal(text: &mut Vec<u8>, literal: Literal) {
    if !literal.is_positive() {
        text.push(b'~');
    }
    text.push(b'x');
    push_number(text, literal.variable().index() + 1);
}

#[derive(Clone, Copy, Default)]
pub struct Proof<'a>(pub Option<&'a ProofLog>);

impl Proof<'_> {
    pub fn is_on(self) -> bool {
        self.0.is_some()
    }

    pub fn has_failed(self) -> bool {
        self.0.is_some_and(|log| log.writer().failure.is_some())
    }

    /// Writes a line that derives nothing.
    pub fn write(self, line: impl Display) {
        self.step(0, line);
    }

    /// Writes a line that takes so many ids, and gives the last.
    pub fn step(self, numbers: usize, line: impl Display) -> ConstraintId {
        let Some(log) = self.0 else { return ConstraintId::UNSTATED };
        log.line(numbers, |out| write!(out.text, "{line}").expect("memory takes any text"))
    }

    /// The sum of one or more multiples of constraints.
    pub fn add<N: Into<i128>>(self, parts: impl IntoIterator<Item = (N, ConstraintId)>) -> ConstraintId {
        self.add_and_divide(parts, 1)
    }

    /// The same, divided with rounding up.
    pub fn add_and_divide<N: Into<i128>>(
        self,
        parts: impl IntoIterator<Item = (N, ConstraintId)>,
        by: usize,
    ) -> ConstraintId {
        let Some(log) = self.0 else { return ConstraintId::UNSTATED };
        Proof::write_sum(log, &parts.into_iter().map(|(factor, id)| (factor.into(), id)).collect_vec(), by)
    }

    /// A constraint with its weights cut to its degree, and then divided with rounding up.
    pub fn saturate_and_divide(self, id: ConstraintId, by: i64) -> ConstraintId {
        let Some(log) = self.0 else { return ConstraintId::UNSTATED };
        log.line(1, |out| {
            out.push("pol");
            out.push_id(id);
            out.push(&format!(" s {by} d;"));
        })
    }

    fn write_sum(log: &ProofLog, parts: &[(i128, ConstraintId)], by: usize) -> ConstraintId {
        if let ([(1, only)], 1) = (parts, by) {
            return *only;
        }
        log.line(1, |out| {
            out.push("pol");
            for (index, &(factor, id)) in parts.iter().enumerate() {
                out.push_id(id);
                if factor != 1 {
                    out.push(&format!(" {factor} *"));
                }
                if index > 0 {
                    out.push(" +");
                }
            }
            if by != 1 {
                out.push(&format!(" {by} d"));
            }
            out.push(";");
        })
    }

    /// A clause whose negation unit propagation refutes: on the hints if there are any, else on everything.
    pub fn rup(self, clause: &[Literal], hints: &[ConstraintId]) -> ConstraintId {
        let Some(log) = self.0 else { return ConstraintId::UNSTATED };
        log.line(1, |out| {
            out.push("rup");
            for &literal in clause {
                out.push(" 1 ");
                push_literal(&mut out.text, literal);
            }
            out.push(if hints.is_empty() { " >= 1" } else { " >= 1 : ~" });
            out.push_ids(hints);
            out.push(";");
        })
    }

    /// That the terms reach a positive degree, where unit propagation on the hints refutes the opposite.
    pub fn rup_terms(self, terms: &[Term], degree: i64, hints: &[ConstraintId]) -> ConstraintId {
        let Some(log) = self.0 else { return ConstraintId::UNSTATED };
        log.line(1, |out| {
            out.push("rup");
            out.push_inequality(terms, degree);
            out.push(" : ~");
            out.push_ids(hints);
            out.push(";");
        })
    }

    /// The same, where it takes two cases: the hints are for a variable's failing, and for its holding. Not for a part.
    pub fn by_cases(
        self,
        terms: &[Term],
        degree: i64,
        variable: Variable,
        [if_false, if_true]: [&[ConstraintId]; 2],
    ) -> ConstraintId {
        let Some(log) = self.0 else { return ConstraintId::UNSTATED };
        log.line(4, |out| {
            out.push("pbc");
            out.push_inequality(terms, degree);
            out.push(" : subproof\nrup 1 ");
            push_literal(&mut out.text, variable.positive());
            out.push(" >= 1 : ~ -1");
            out.push_ids(if_false);
            out.push(";\nrup >= 1 : -2 -1");
            out.push_ids(if_true);
            out.push(";\nqed : -1;");
        })
    }

    /// That a sum is at least 0, where unit propagation refutes the opposite.
    pub fn rup_sum(self, sum: &Sum) -> ConstraintId {
        self.step(1, format_args!("rup {} >= {};", weighted(sum.terms(), true), -sum.least()))
    }

    /// Gives a new variable its meaning: that the terms add up to at least `value`.
    pub fn define(self, literal: Literal, terms: &[Term], value: i64) -> Threshold {
        if !self.is_on() {
            return Threshold { literal, reached: ConstraintId::UNSTATED, missed: ConstraintId::UNSTATED };
        }
        let half = |holds: bool, degree: i64| {
            let (sum, name, witness) = (weighted(terms, holds), Name(literal), u8::from(!holds));
            let inactive = Name(if holds { !literal } else { literal });
            self.step(1, format_args!("red {degree} {inactive} {sum} >= {degree} : {name} -> {witness};"))
        };
        let total: i64 = terms.iter().map(|term| term.weight).sum();
        Threshold { literal, reached: half(true, value), missed: half(false, total - value + 1) }
    }

    /// Lets the checker drop a derived constraint.
    pub fn delete(self, id: ConstraintId) {
        self.delete_all(&[id]);
    }

    pub fn delete_all(self, ids: &[ConstraintId]) {
        if let Some(log) = self.0.filter(|_| !ids.is_empty()) {
            log.line(0, |out| {
                out.push("deld");
                out.push_ids(ids);
                out.push(";");
            });
        }
    }
}

/// Terms as a proof writes them, with each literal negated unless `holds`.
fn weighted(terms: &[Term], holds: bool) -> impl Display {
    terms.iter().format_with(" ", move |term, write| {
        write(&format_args!("{} {}", term.weight, Name(if holds { term.literal } else { !term.literal })))
    })
}

/// The value of every variable, as a proof states a solution.
pub fn solution_literals(problem: &Problem, placement: &Placement) -> String {
    let values = problem.evaluate(placement);
    let variables = (0..problem.circuit.variables()).map(Variable::new);
    variables.map(|variable| Name(variable.is(values.holds(variable.positive())))).join(" ")
}

/// A literal as the formula and the proof write it.
pub struct Name(pub Literal);

impl Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.0.is_positive() { "x" } else { "~x" })?;
        (self.0.variable().index() + 1).fmt(f)
    }
}

impl Display for ConstraintId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            ConstraintId::Number(number) => number.fmt(f),
            ConstraintId::Axiom(literal) => Name(literal).fmt(f),
        }
    }
}
