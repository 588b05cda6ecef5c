//! The solutions that finish a half-filled board.

use super::facts::helping_kinds;
use super::optimum::{find, refereed};
use super::{Answer, Options, Status};
use crate::compile::translate;
use crate::error::{Error, Result};
use crate::logic::{Literal, Variable};
use crate::position::Partial;
use crate::problem::Problem;
use crate::puzzle::{Decision, Origin, Puzzle, Rule, Step};

/// The puzzle with more rules, which say that a board keeps what is drawn. The referee still reads the model, and
/// finds fault with a board that passes that and breaks these.
pub fn starting_from(puzzle: &Puzzle, partial: &Partial) -> Puzzle {
    let (layout, auxiliary, mut started) = (&puzzle.layout, helping_kinds(puzzle), puzzle.clone());
    let required: Vec<Literal> = match &partial.drawn {
        Err(_) => vec![Literal::FALSE],
        Ok(drawn) => {
            let demand = |variable: Variable| match (layout.decision(variable), drawn.holds(variable)) {
                (Decision::Step(route, Step { from, to }), true) if layout.routes[route.0].undirected => {
                    let ways = layout.step(route, to, from).into_iter().chain([variable]);
                    Some(started.circuit.or(ways.map(Variable::positive)))
                }
                (_, true) => Some(variable.positive()),
                (Decision::Step(..), false) => None,
                (Decision::Piece(kind, _), false) if auxiliary.contains(&kind) => None,
                _ => {
                    let is_finished = |square| partial.finished.binary_search(square).is_ok();
                    layout.squares(variable).iter().any(is_finished).then_some(variable.is(false))
                }
            };
            layout.variables().filter_map(demand).collect()
        }
    };
    let rule = |holds| Rule { holds, origin: Origin { implied: true, ..Origin::default() } };
    started.rules.extend(required.into_iter().map(rule));
    started
}

/// Any board that obeys the rules and keeps what is drawn. Its score is `best`, and need not be the optimum.
pub fn finish(puzzle: &Puzzle, partial: &Partial, options: &Options) -> Result<Answer> {
    let (started, engine) = (starting_from(puzzle, partial), options.engine.name());
    options.control.begin(engine);
    match find(&Problem { cost: None, ..translate(&started) }, options) {
        Ok(Some(board)) => {
            let best = refereed(&started, &board, None)?;
            Ok(Answer { best, solution: Some(board), ..Answer::new(Status::Proved, engine) })
        }
        Ok(None) => Ok(Answer::new(Status::Impossible, engine)),
        Err(Error::Stopped) => Ok(Answer::new(Status::Stopped, engine)),
        Err(error) => Err(error),
    }
}
