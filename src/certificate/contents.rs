//! A certificate but for its formula and proof: the model, the claim and the boards.
//!
//! The referee shows that what is claimed to exist does. The formula then stands for everything else.

use std::fmt::Write;

use itertools::Itertools;

use super::claim::{Claim, Format, Statement, Status};
use super::diagram::Miter;
use super::formula::Formula;
use super::solution_list::SolutionList;
use super::{CLAIM, Count, DIAGRAMS, MODEL, SOLUTIONS};
use crate::error::{Error, Result};
use crate::lang::printable;
use crate::model::Model;
use crate::position::read_position;
use crate::puzzle::{Placement, Puzzle};
use crate::referee;

/// Heads each board of a count in `solutions.txt`, before its number.
const HEADING: &str = "solution ";

pub struct Contents {
    pub model: Model,
    pub statement: Statement,
    /// The witness or, if the solutions are listed, a board from each orbit.
    pub boards: Vec<Placement>,
}

impl Contents {
    pub fn new(model: Model, puzzle: Puzzle, claim: Claim, boards: Vec<Placement>) -> Contents {
        Contents { model, statement: Statement { claim, puzzle }, boards }
    }

    /// From the texts of `model.puzzle` and `solutions.txt`.
    pub fn read(claim: Claim, model: &str, solutions: &str) -> Result<Contents> {
        let model = Model::parse(&claim.model, MODEL, model)?;
        let counted = claim.by.as_ref().map(|by| model.counting_by(claim.case.as_deref(), by)).transpose()?;
        let puzzle = counted.as_ref().unwrap_or(&model).stored_puzzle(&claim.variant())?;
        check_shape(&claim, &puzzle)?;
        let boards = read_boards(&puzzle, solutions)?;
        Ok(Contents::new(model, puzzle, claim, boards))
    }

    /// The text of `solutions.txt`.
    pub fn solutions(&self) -> String {
        let mut text = String::new();
        for (board, number) in self.boards.iter().zip(1..) {
            if self.statement.claim.lists_solutions() {
                let _ = writeln!(text, "{}{HEADING}{number}\n", if number > 1 { "\n" } else { "" });
            }
            let _ = writeln!(text, "{}", self.statement.puzzle.diagram(board).trim_end());
        }
        text
    }

    /// Referees the boards, and gives the formula that is left to refute.
    pub fn formula(&self) -> Result<Formula<'_>> {
        Formula::new(self, check_boards(&self.statement, &self.boards)?)
    }

    /// For a count by diagrams: referees the witness, and makes sure that their paths give the claim.
    pub fn check_counts(&self, miter: &Miter) -> Result<()> {
        let claim = &self.statement.claim;
        check_boards(&self.statement, &self.boards)?;
        let counted = claim.clone().with_counts(miter);
        require(counted == *claim, || {
            let Statement { puzzle, .. } = &self.statement;
            let words = Statement { claim: counted.clone(), puzzle: puzzle.clone() }.words();
            format!("{CLAIM} is not what the {} diagrams of {DIAGRAMS} give: {words}", miter.sides.len())
        })
    }
}

fn require(holds: bool, flaw: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Rejected(flaw())) }
}

/// The claim must have the fields that its model and status call for, and no others.
fn check_shape(claim: &Claim, puzzle: &Puzzle) -> Result<()> {
    require(claim.variant() == puzzle.settled_variant(), || {
        format!("{CLAIM} does not give the model's parameters")
    })?;
    if claim.diagrams.is_some() {
        require(
            claim.format == Format::Veripb && claim.status == Status::Proved && claim.version > 1,
            || format!("{CLAIM} has diagrams, which need a solution and a VeriPB proof of version 2"),
        )?;
    } else {
        require(claim.total.is_some() == claim.fundamental.is_some(), || {
            format!("{CLAIM} gives only one of `total` and `fundamental`")
        })?;
        require(claim.by.is_none() && claim.totals_by.is_none(), || {
            format!("{CLAIM} gives totals by a value, which only diagrams can show")
        })?;
    }
    let needs_optimum = claim.status == Status::Proved && puzzle.objective.is_some();
    require(claim.optimum.is_some() == needs_optimum, || {
        format!("{CLAIM} must give an optimum if, and only if, there is an objective and a solution")
    })
}

fn read_boards(puzzle: &Puzzle, text: &str) -> Result<Vec<Placement>> {
    let lines = text.lines().collect_vec();
    let diagrams = lines.split(|line| line.starts_with(HEADING)).map(|lines| lines.join("\n"));
    let diagrams = diagrams.filter(|diagram| !diagram.trim().is_empty()).zip(1..);
    let read = |(diagram, number): (String, usize)| {
        read_position(puzzle, &format!("{SOLUTIONS}, board {number}"), &diagram)
    };
    diagrams.map(read).try_collect()
}

/// Referees the boards and, for a count, counts their orbits.
fn check_boards<'a>(statement: &'a Statement, boards: &[Placement]) -> Result<Option<SolutionList<'a>>> {
    let Statement { claim, puzzle } = statement;
    let mut solution_list =
        claim.lists_solutions().then(|| SolutionList::new(puzzle, claim.optimum)).transpose()?;
    require(boards.is_empty() == (claim.status == Status::Impossible), || match claim.status {
        Status::Impossible => format!("{CLAIM} says that there is no solution, but {SOLUTIONS} has a board"),
        Status::Proved => format!("{CLAIM} says that there is a solution, but {SOLUTIONS} has no board"),
    })?;
    for (board, number) in boards.iter().zip(1..) {
        let name = || format!("board {number} of {SOLUTIONS}");
        let verdict = referee::confirmed(puzzle, board)?;
        require(verdict.is_valid(), || {
            match verdict.broken.first().map(|&rule| &puzzle.rules[rule].origin) {
                Some(origin) => {
                    format!("{} breaks the rule on line {}: {}", name(), origin.line, printable(&origin.text))
                }
                None => format!("{} has a route that is not a single walk", name()),
            }
        })?;
        if let Some((score, optimum)) = verdict.score.zip(claim.optimum) {
            require(score == optimum, || {
                format!("{} scores {score}, but the claimed optimum is {optimum}", name())
            })?;
        }
        if let Some(solution_list) = &mut solution_list {
            require(solution_list.add(board)?, || format!("{} is in the orbit of an earlier one", name()))?;
        }
    }
    let claimed = claim.total.clone().zip(claim.fundamental.clone());
    if let Some((solution_list, claimed)) = solution_list.as_ref().zip(claimed) {
        let found = (Count::from(solution_list.total()), Count::from(solution_list.fundamental()));
        require(found == claimed, || {
            format!(
                "the boards of {SOLUTIONS} stand for {} solutions in {} classes, but the claim is {} in {}",
                found.0, found.1, claimed.0, claimed.1
            )
        })?;
    }
    Ok(solution_list)
}
