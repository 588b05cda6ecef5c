//! One question about one puzzle, with a report however the run ends.

use std::sync::Arc;

use super::{Exit, Session};
use crate::error::{Error, Result};
use crate::puzzle::Variant;
use crate::render::Report;
use crate::{Answer, Model, Options, Puzzle, Status, answer};

pub type Show = Arc<dyn Fn(&Session, Report) -> Result<()> + Send + Sync>;

/// What is known while a puzzle is still being measured.
pub type SoFar = Arc<dyn Fn(&Puzzle) -> Result<Answer> + Send + Sync>;

pub fn so_far(options: &Options) -> SoFar {
    let control = options.control.clone();
    Arc::new(move |puzzle| puzzle.answer_so_far(&control))
}

/// Grounds the model, measures it, and shows exactly one report, even if neither step heeds a stop.
pub fn ask(
    session: &Session,
    model: &Model,
    variant: &Variant,
    options: &Options,
    measure: &dyn Fn(&Puzzle) -> Result<Answer>,
    so_far: SoFar,
    show: Show,
) -> Result<Exit> {
    let started = session.seconds();
    let (name, variant_asked, asked_for) = (model.name().to_owned(), variant.clone(), options.bound);
    let tell = move |session: &Session, found: Option<(&Puzzle, Answer)>| {
        let (puzzle, answer) = match found {
            Some((puzzle, answer)) => (Some(&*puzzle.ground), answer.full),
            None => (None, answer::Answer::new(Status::Stopped, "")),
        };
        let variant = puzzle.map_or(&variant_asked, |puzzle| &puzzle.variant);
        let (answer, seconds) = (&answer, session.seconds() - started);
        show(session, Report { model: &name, variant, puzzle, asked_for, symmetric: &[], answer, seconds })?;
        Ok(Exit::from(answer.status))
    };
    let last_report = |puzzle: Option<Puzzle>| {
        let (tell, so_far) = (tell.clone(), so_far.clone());
        move |session: &Session| match &puzzle {
            Some(puzzle) => tell(session, Some((puzzle, so_far(puzzle)?))),
            None => tell(session, None),
        }
    };
    let puzzle = match session.guard(last_report(None), || model.ground_under(variant, options)) {
        Err(Error::Stopped) => return tell(session, None),
        puzzle => puzzle?,
    };
    let answer = match session.guard(last_report(Some(puzzle.clone())), || measure(&puzzle)) {
        Err(Error::Stopped) => so_far(&puzzle)?,
        answer => answer?,
    };
    tell(session, Some((&puzzle, answer)))
}
