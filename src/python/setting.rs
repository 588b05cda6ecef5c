//! Facts and the rows of a batch, as dictionaries.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::{Fields, Picture, Setting, Solution, answer, outsider, status};
use crate::error::Result;
use crate::{Answer, Facts, Model, Options, Puzzle, Row, Status};

#[derive(Clone, Copy)]
pub enum Question {
    Solve,
    Unique,
    Count,
    Facts,
}

pub enum Reply {
    /// With any second solution, if it is known whether there is one.
    Answer(Box<Answer>, Option<Option<crate::Solution>>),
    Facts(Facts),
}

impl Question {
    pub const ALL: [(&str, Question); 4] = [
        ("solve", Question::Solve),
        ("unique", Question::Unique),
        ("count", Question::Count),
        ("facts", Question::Facts),
    ];

    pub fn ask_of_each(
        self,
        model: &Model,
        case: Option<&str>,
        settings: &BTreeMap<String, Setting>,
        options: &Options,
    ) -> Result<Vec<Row<Reply>>> {
        let (mut params, mut grids, mut rows) = (Vec::new(), Vec::new(), Vec::new());
        for (name, setting) in settings {
            match setting.grids(name) {
                Some(each) => grids.push((name.as_str(), each?)),
                None => params.push((name.as_str(), setting.param()?)),
            }
        }
        let keep = |row| {
            rows.push(row);
            ControlFlow::Continue(())
        };
        model.batch(case, &params, &grids)?.each(options, |puzzle, options| self.ask(puzzle, options), keep);
        Ok(rows)
    }

    fn ask(self, puzzle: &Puzzle, options: &Options) -> Result<Reply> {
        let (answer, second) = match self {
            Question::Solve => (puzzle.solve(options)?, None),
            Question::Unique => puzzle.solve_unique(options)?,
            Question::Count => (puzzle.count(options)?, None),
            Question::Facts => return puzzle.facts(options).map(Reply::Facts),
        };
        Ok(Reply::Answer(answer.into(), second))
    }
}

pub fn facts(py: Python<'_>, it: Facts) -> Fields<'_> {
    let square = |it: crate::SquareFacts| fields!(py, it: square, holds, may_hold, may_be_empty, open);
    let step = |it: crate::StepFacts| fields!(py, it: route, always; squares = (it.from, it.to));
    let squares: PyResult<Vec<_>> = it.squares().iter().cloned().map(square).collect();
    let steps: PyResult<Vec<_>> = it.steps().iter().cloned().map(step).collect();
    let (picture, open) =
        (it.picture().map(Picture), (it.status == Status::Proved).then(|| it.open().to_vec()));
    fields!(py, it: optimum, notes; status = status(it.status), on_word_of = outsider(it.on_word_of),
        open = open, squares = squares?, steps = steps?, picture = picture)
}

pub fn row(py: Python<'_>, it: Row<Reply>) -> Fields<'_> {
    let (found, second, error) = match it.outcome {
        Ok(Reply::Answer(found, second)) => (Some(answer(py, *found)?), second, None),
        Ok(Reply::Facts(found)) => (Some(facts(py, found)?), None, None),
        Err(error) => (None, None, Some(PyErr::from(error).into_value(py))),
    };
    fields!(py, it: source, title; answer = found, error = error, unique = second.as_ref().map(Option::is_none),
        second = second.flatten().map(Solution), picture = it.puzzle.map(|puzzle| Picture(puzzle.unsolved())))
}
