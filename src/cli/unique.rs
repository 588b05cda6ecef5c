//! `solve --unique`: one solution, and then a proof that there is no other, or a second one.

use std::sync::{Arc, OnceLock};

use super::ask::ask;
use super::options::PictureArgs;
use super::solve::Printer;
use super::{Exit, Session};
use crate::error::Result;
use crate::puzzle::Variant;
use crate::render::json::Record;
use crate::render::{Fields, Look, Report, Scene};
use crate::{Answer, Model, Options, Puzzle, Solution, Status};

pub fn solve(
    session: &Session,
    model: &Model,
    variant: &Variant,
    options: &Options,
    printer: Printer,
    picture: PictureArgs,
) -> Result<Exit> {
    // Set once the first solution is settled, and once it is known whether there is a second.
    let (first, second) =
        (Arc::new(OnceLock::<Answer>::new()), Arc::new(OnceLock::<Option<Solution>>::new()));
    let measure = |puzzle: &Puzzle| {
        let (answer, other) = puzzle.solve_twice(options, &|answer| _ = first.set(answer))?;
        if answer.solution.is_some() && answer.status == Status::Proved {
            second.get_or_init(|| other);
        }
        Ok(answer)
    };
    let (settled, control) = (first.clone(), options.control.clone());
    let so_far = move |puzzle: &Puzzle| {
        let Some(mut answer) = settled.get().cloned() else { return puzzle.answer_so_far(&control) };
        answer.full.status = Status::Stopped;
        Ok(answer)
    };
    let (found, outsider) = (second.clone(), options.outsider());
    let show = move |session: &Session, report: Report| {
        let pair =
            report.puzzle.zip(report.answer.solution.as_ref()).zip(found.get().and_then(Option::as_ref));
        let Some(((puzzle, first), second)) = pair else {
            let is_unique = found.get().map(Option::is_none);
            let outsider = is_unique.and(outsider);
            let word = outsider.map(|outsider| format!(", {outsider}")).unwrap_or_default();
            let verdict = is_unique
                .map(|_| Fields::default().with("unique", format!("yes: there is no other solution{word}")));
            let json = || record(&report, found.get());
            printer.print(session, json, || beside(&report, verdict))?;
            return picture.save(session, report.scene().as_slice());
        };
        let differences = first.differences(&second.placement, &puzzle.layout);
        let names = puzzle.layout.board.names(differences.iter().copied());
        let scene = |placement| Scene::new(puzzle, placement).marking(differences.clone());
        let json = || record(&report, found.get());
        printer.print(session, json, || {
            let verdict = Fields::default().with("unique", "no: a second solution is below");
            let board = scene(&second.placement).text(Look::of_stdout());
            format!(
                "{}\nsolution 2, which differs at {}\n\n{board}",
                beside(&report, Some(verdict)),
                names.join(" ")
            )
        })?;
        picture.save(
            session,
            &[
                scene(first).captioned("solution 1".into()),
                scene(&second.placement).captioned("solution 2".into()),
            ],
        )
    };
    ask(session, model, variant, options, &measure, Arc::new(so_far), Arc::new(show))
}

/// The report as JSON. `second` is given if it is known whether there is a second solution.
pub fn record(report: &Report, second: Option<&Option<Solution>>) -> Record {
    report.json_with_second(second.map(|second| second.as_ref().map(|second| &second.placement)))
}

/// The report, with the verdict under its other fields.
fn beside(report: &Report, verdict: Option<Fields>) -> String {
    let text = report.text(Look::of_stdout());
    match (text.split_once("\n\n"), verdict) {
        (Some((fields, board)), Some(verdict)) => format!("{fields}\n{verdict}\n{board}"),
        _ => text,
    }
}
