//! Reads what another solver printed: competition output, the result files of MiniSat and Glucose, the `v`
//! lines of MaxSAT and pseudo-Boolean solvers, and the solution files of MIP solvers. Whatever is garbled,
//! contradictory or visibly cut short is an error.

mod mip;

use std::collections::BTreeMap;

use crate::logic::Variable;
use crate::puzzle::{Layout, Placement};

const GAVE_UP: &str = "the solver gave up without an answer";
/// What solvers print in place of an answer, after `s` or `c` or alone.
const UNDECIDED: [&str; 8] =
    ["UNKNOWN", "UNSUPPORTED", "INDET", "INDETERMINATE", "TIMELIMIT", "TIMEOUT", "MEMLIMIT", "MEMOUT"];
/// How many variables end every solution of a WCNF export with the same values.
pub const FIXED_VARIABLES: usize = 32;

#[derive(Debug, PartialEq)]
pub enum Reply {
    Found(Values),
    Unsatisfiable,
}

#[derive(Debug, PartialEq)]
pub struct Values {
    pub notation: Notation,
    /// By the variables' numbers, from 1.
    given: BTreeMap<usize, bool>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Notation {
    /// `1 -2 0`. The `0` shows that the list is whole, and variables that do not matter may be left out.
    Sat,
    /// `1 -2` or `10`.
    MaxSat,
    /// `x1 -x2`.
    PseudoBoolean,
    /// Columns by name, of which those left out are 0, and the value that the solver gave the objective.
    Mip { objective: f64 },
}

impl Values {
    /// A variable that was left out is false.
    pub fn holds(&self, variable: Variable) -> bool {
        self.given.get(&(variable.index() + 1)) == Some(&true)
    }

    pub fn gives(&self, variable: Variable) -> bool {
        self.given.contains_key(&(variable.index() + 1))
    }

    /// The highest number among the variables.
    pub fn last(&self) -> usize {
        self.given.last_key_value().map_or(0, |(&number, _)| number)
    }

    /// Whether no variable before the last was left out.
    pub fn is_unbroken(&self) -> bool {
        self.given.len() == self.last()
    }

    pub fn placement(&self, layout: &Layout) -> Placement {
        layout.variables().filter(|&variable| self.holds(variable)).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Satisfiable,
    Optimum,
    Unsatisfiable,
    Unknown,
}

/// The lines that matter.
#[derive(Default)]
struct Lines<'a> {
    status: Option<Status>,
    has_cost: bool,
    /// The lines of the last solution, with their numbers. An optimiser's last solution is its best.
    values: Vec<(usize, &'a str)>,
}

impl Reply {
    /// An error is a clause that says what is wrong, and where.
    pub fn parse(text: &str) -> Result<Reply, String> {
        if let Some(reply) = mip::parse(text) {
            return reply;
        }
        let lines = Lines::sort(text)?;
        match (lines.status, lines.values.is_empty()) {
            (None, _) if text.trim().is_empty() => Err("it is empty".into()),
            (None, _) => Err("it has no status line, such as `s SATISFIABLE`: was it cut short?".into()),
            (Some(Status::Unsatisfiable), true) => Ok(Reply::Unsatisfiable),
            (Some(Status::Unsatisfiable), false) => Err("it says unsatisfiable, yet gives values".into()),
            (Some(Status::Unknown), true) => Err(GAVE_UP.into()),
            (Some(_), true) => Err("it says that there is a solution, but gives no values".into()),
            (Some(_), false) => lines.read_values().map(Reply::Found),
        }
    }
}

impl<'a> Lines<'a> {
    fn sort(text: &'a str) -> Result<Lines<'a>, String> {
        let mut lines = Lines::default();
        let (mut is_result_file, mut gave_up) = (false, false);
        // Whether an `o` or `s` line has come since the last `v` line.
        let mut is_apart = false;
        for (number, line) in (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty()) {
            let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            match (first, rest.trim_start()) {
                ("s", "SATISFIABLE") => lines.settle(number, Status::Satisfiable)?,
                ("s", "OPTIMUM FOUND") => lines.settle(number, Status::Optimum)?,
                ("s", "UNSATISFIABLE") | ("UNSAT", "") => lines.settle(number, Status::Unsatisfiable)?,
                ("s", word) | (word, "") if UNDECIDED.contains(&word) => {
                    lines.settle(number, Status::Unknown)?
                }
                ("c", word) if UNDECIDED.contains(&word) => gave_up = true,
                ("SAT", "") => {
                    lines.settle(number, Status::Satisfiable)?;
                    is_result_file = true;
                }
                ("o", _) => lines.has_cost = true,
                ("v", values) => {
                    if std::mem::take(&mut is_apart) && lines.has_cost {
                        lines.values.clear();
                    }
                    lines.values.push((number, values));
                }
                _ if line.starts_with('c') => {}
                _ if is_result_file => lines.values.push((number, line)),
                // Glucose's result file has no `SAT` line.
                _ if lines.status.is_none() && !lines.has_cost && literal(first, false).is_some() => {
                    (lines.status, is_result_file) = (Some(Status::Satisfiable), true);
                    lines.values.push((number, line));
                }
                _ => return Err(format!("line {number} is no part of a solver's answer: {}", quote(line))),
            }
            is_apart |= matches!(first, "o" | "s");
        }
        lines.status = lines.status.or(gave_up.then_some(Status::Unknown));
        if lines.is_optimising() {
            lines.values.drain(..lines.last_start());
        }
        Ok(lines)
    }

    /// An optimiser may say `s SATISFIABLE` of each solution on its way.
    fn settle(&mut self, number: usize, status: Status) -> Result<(), String> {
        match self.status.replace(status) {
            Some(Status::Satisfiable) if self.has_cost && status != Status::Unsatisfiable => Ok(()),
            Some(_) => Err(format!("line {number} is a second status line")),
            None => Ok(()),
        }
    }

    fn is_optimising(&self) -> bool {
        self.has_cost || self.status == Some(Status::Optimum)
    }

    /// Where the last solution starts, if several follow each other with no line between. A line starts a
    /// solution if it opens with the same variable as the first, or is a string of bits with the same fixed end.
    fn last_start(&self) -> usize {
        let mark = |line: &'a str| match is_bits(line) {
            true => line.ends_with('1').then(|| line.get(line.len().checked_sub(FIXED_VARIABLES)?..))?,
            false => line.split_whitespace().next().map(|word| word.trim_start_matches(['-', '~'])),
        };
        let first = self.values.first().and_then(|&(_, line)| mark(line));
        self.values.iter().rposition(|&(_, line)| first.is_some() && mark(line) == first).unwrap_or(0)
    }

    fn words(&self) -> impl Iterator<Item = (usize, &'a str)> {
        self.values.iter().flat_map(|&(number, line)| line.split_whitespace().map(move |word| (number, word)))
    }

    fn read_values(&self) -> Result<Values, String> {
        let optimising = self.is_optimising();
        let only_bits = self.values.iter().all(|(_, line)| is_bits(line));
        if only_bits && (optimising || matches!(self.values[..], [(_, line)] if line.len() > 1)) {
            let bits = self.values.iter().flat_map(|(_, line)| line.bytes()).map(|bit| bit == b'1');
            return Ok(Values { notation: Notation::MaxSat, given: (1..).zip(bits).collect() });
        }
        let named = self.words().next().is_some_and(|(_, word)| word.contains('x'));
        let (mut given, mut ended) = (BTreeMap::new(), false);
        for (line, word) in self.words() {
            if ended {
                return Err(format!("line {line} has values after the closing 0"));
            }
            ended = word == "0";
            if !ended {
                let (number, value) = literal(word, named)
                    .ok_or_else(|| format!("line {line} has {} where a literal belongs", quote(word)))?;
                if given.insert(number, value) == Some(!value) {
                    return Err(format!("line {line} makes variable {number} both true and false"));
                }
            }
        }
        let notation = match (named, ended, optimising) {
            (true, _, _) => Notation::PseudoBoolean,
            (_, true, _) => Notation::Sat,
            (_, _, true) => Notation::MaxSat,
            _ => return Err("it was cut short: its values do not end in 0".into()),
        };
        Ok(Values { notation, given })
    }
}

fn is_bits(line: &str) -> bool {
    line.bytes().all(|byte| b"01".contains(&byte))
}

/// A variable's number and value, from a word such as `-7` or, if `named`, `-x7`.
fn literal(word: &str, named: bool) -> Option<(usize, bool)> {
    let negated = word.strip_prefix(['-', '~']);
    let digits = negated.unwrap_or(word).strip_prefix(if named { "x" } else { "" })?;
    let number: u32 = digits.parse().ok().filter(|_| !digits.starts_with(['0', '+']))?;
    Some((number as usize, negated.is_none()))
}

/// The start of some foreign text, safe to show on a terminal.
pub fn quote(text: &str) -> String {
    let start: String = text.chars().take(72).collect();
    format!("{start:?}{}", if start.len() < text.len() { "..." } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_notation_gives_the_same_values() {
        for (text, notation) in [
            ("c hello\ns SATISFIABLE\nv 3 -2\nc between\nv 1 0\n", Notation::Sat),
            ("s SATISFIABLE\r\nv 1\r\nv -2\r\nv 3\r\nv 0\r\n", Notation::Sat),
            ("SAT\n1 -2 3 0\n", Notation::Sat),
            ("1 -2 3 0\n", Notation::Sat),
            ("o 9\nv 000\no 4\nv 10\nv 1\ns OPTIMUM FOUND\n", Notation::MaxSat),
            ("v 000\no 9\nv 101\no 4\ns OPTIMUM FOUND\n", Notation::MaxSat),
            ("o 9\ns SATISFIABLE\nv 000\no 4\ns OPTIMUM FOUND\nv 101\n", Notation::MaxSat),
            ("v -1 2\nv 3\nv 1 -2\nv 3\ns OPTIMUM FOUND\n", Notation::MaxSat),
            ("o 9\nv -1 2 3 0\no 4\nv 1 -2 3 0\ns UNKNOWN\n", Notation::Sat),
            ("o 9\nv -x1 x2 x3\no 4\nv x1 -x2 x3\ns SATISFIABLE\n", Notation::PseudoBoolean),
            ("o 9\no 4\ns OPTIMUM FOUND\nv 1 -2 3\n", Notation::MaxSat),
            ("s OPTIMUM FOUND\no 4\nv 101\n", Notation::MaxSat),
            ("s SATISFIABLE\nv 101", Notation::MaxSat),
            ("v x1 -x2\nv x3\ns SATISFIABLE\n", Notation::PseudoBoolean),
        ] {
            let given = BTreeMap::from([(1, true), (2, false), (3, true)]);
            assert_eq!(Reply::parse(text), Ok(Reply::Found(Values { notation, given })), "{text}");
        }
        for text in
            ["c UNKNOWN\ns UNSATISFIABLE\n", "UNSAT\n", "solution status: infeasible\nno solution available"]
        {
            assert_eq!(Reply::parse(text), Ok(Reply::Unsatisfiable));
        }
    }

    #[test]
    fn each_flaw_is_named() {
        for (text, flaw) in [
            (" \n", "it is empty"),
            ("v 1 2 0\n", "it has no status line, such as `s SATISFIABLE`: was it cut short?"),
            ("s SATISFIABLE\n", "it says that there is a solution, but gives no values"),
            ("s SATISFIABLE\nv 1 -2", "it was cut short: its values do not end in 0"),
            ("SAT\n1 -2 3", "it was cut short: its values do not end in 0"),
            ("1 -2 3", "it was cut short: its values do not end in 0"),
            ("INDET\n", GAVE_UP),
            ("s INDETERMINATE\n", GAVE_UP),
            ("o 7\ns TIMELIMIT\n", GAVE_UP),
            ("c solving\nc UNKNOWN\nc exit 0\n", GAVE_UP),
            (
                "Stopped on time (no integer solution - continuous used) - objective value 2\n0 x1 0.5 0",
                GAVE_UP,
            ),
            ("solution status: time limit reached\nno solution available\n", GAVE_UP),
            ("Model status\nTime limit reached\n\n# Primal solution values\nNone\n", GAVE_UP),
            ("s mip 1 2 u 0\nj 1 0\nj 2 0\n", GAVE_UP),
            (
                "objective value: 1\none 1\nx1 0.5\n",
                "x1 is \"0.5\", and not 0 or 1: was only the relaxation solved?",
            ),
            ("s UNSATISFIABLE\nv 1 0\n", "it says unsatisfiable, yet gives values"),
            ("s SATISFIABLE\ns UNSATISFIABLE\n", "line 2 is a second status line"),
            ("s UNSATISF", "line 1 is no part of a solver's answer: \"s UNSATISF\""),
            ("s SATISFIABLE\nv 1 0\nv 2 0\n", "line 3 has values after the closing 0"),
            ("s SATISFIABLE\nv 1 -1 0\n", "line 2 makes variable 1 both true and false"),
            ("s SATISFIABLE\nv 1 x2 0\n", "line 2 has \"x2\" where a literal belongs"),
            ("s SATISFIABLE\nv 99999999999 0\n", "line 2 has \"99999999999\" where a literal belongs"),
        ] {
            assert_eq!(Reply::parse(text), Err(flaw.to_string()), "{text}");
        }
    }
}
