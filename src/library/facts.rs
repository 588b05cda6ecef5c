//! What all the solutions agree on, and whether a half-filled board can be finished.

use std::fmt;
use std::sync::Arc;

use super::solution::Subject;
use super::{Answer, Picture, Puzzle, Solution};
use crate::answer::{self, Options, Outsider, SquareFacts, Status, StepFacts};
use crate::error::Result;
use crate::position::{Partial, read_partial};
use crate::render::escapes::for_terminal;

/// What the solutions have in common; given an objective, the best ones. It displays as a board.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Facts {
    /// Unless it is `Proved`, there is no fact.
    pub status: Status,
    /// The objective's proved best value.
    pub optimum: Option<i64>,
    /// The solver that is trusted, unchecked, for what no solution has.
    pub on_word_of: Option<Outsider>,
    /// What the reader of a position took for granted.
    pub notes: Vec<String>,
    pub(crate) full: Arc<answer::Facts>,
    puzzle: Arc<crate::puzzle::Puzzle>,
}

impl Facts {
    /// Each square of the board.
    pub fn squares(&self) -> &[SquareFacts] {
        &self.full.squares
    }

    /// The square with a name such as `a1`.
    pub fn square(&self, name: &str) -> Option<&SquareFacts> {
        self.squares().iter().find(|square| square.square == name)
    }

    /// The squares on which two solutions differ.
    pub fn open(&self) -> &[String] {
        &self.full.open
    }

    /// Each step that a route may take.
    pub fn steps(&self) -> &[StepFacts] {
        &self.full.steps
    }

    /// What is certain, with the open squares pencilled in or shaded.
    pub fn picture(&self) -> Option<Picture> {
        let subject = Subject::Facts(self.full.clone());
        (self.status == Status::Proved).then(|| Picture { puzzle: self.puzzle.clone(), subject })
    }
}

impl fmt::Display for Facts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.status {
            Status::Proved => f.write_str(&for_terminal(&self.full.board(&self.puzzle))),
            Status::Impossible => f.write_str("there is no solution\n"),
            Status::Stopped => f.write_str("no fact is proved\n"),
        }
    }
}

/// Whether a half-filled board can be finished.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Completion {
    /// `Proved` if it can be, and `Impossible` if it cannot.
    pub status: Status,
    /// One way to finish it, which need not be a best one.
    pub solution: Option<Solution>,
    /// What the reader took for granted, and any route or tile that cannot be as it is written.
    pub notes: Vec<String>,
}

impl Puzzle {
    /// What each square holds in every solution, and what it may hold.
    ///
    /// ```
    /// let puzzle = dudeney::Model::find("queens")?.puzzle(None, &[("n", 4)])?;
    /// let facts = puzzle.facts(&dudeney::Options::default())?;
    /// assert!(facts.square("a1").is_some_and(|corner| corner.may_hold.is_empty()));
    /// # Ok::<(), dudeney::Error>(())
    /// ```
    pub fn facts(&self, options: &Options) -> Result<Facts> {
        Ok(self.wrap_facts(answer::facts(&self.ground, options)?, Vec::new(), options))
    }

    /// The same for the solutions that finish a half-filled board. `name` stands for it in messages.
    pub fn facts_from(&self, name: &str, position: &str, options: &Options) -> Result<Facts> {
        let partial = read_partial(&self.ground, name, position)?;
        let facts = answer::facts(&answer::starting_from(&self.ground, &partial), options)?;
        Ok(self.wrap_facts(facts, notes(partial), options))
    }

    /// Whether more can be added to a half-filled board so that it obeys the rules.
    pub fn finish(&self, name: &str, position: &str, options: &Options) -> Result<Completion> {
        let partial = read_partial(&self.ground, name, position)?;
        let Answer { status, solution, .. } =
            Answer::of(&self.ground, answer::finish(&self.ground, &partial, options)?);
        if status == Status::Impossible {
            options.warn_of_outsider();
        }
        Ok(Completion { status, solution, notes: notes(partial) })
    }

    fn wrap_facts(&self, facts: answer::Facts, notes: Vec<String>, options: &Options) -> Facts {
        let answer::Facts { status, optimum, .. } = facts;
        let on_word_of = options.outsider().filter(|_| status != Status::Stopped);
        on_word_of.inspect(|_| options.warn_of_outsider());
        Facts { status, optimum, on_word_of, notes, full: facts.into(), puzzle: self.ground.clone() }
    }
}

fn notes(Partial { drawn, mut notes, .. }: Partial) -> Vec<String> {
    notes.extend(drawn.err().map(|misstep| misstep.why));
    notes
}
