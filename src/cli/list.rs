//! `list`: solutions in canonical order, each printed as soon as it is known.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use clap::Args;

use super::options::{BoundArgs, EngineArgs, OutputArgs, PictureArgs, PuzzleArgs, positive};
use super::progress::best_and_bound;
use super::{Exit, Session};
use crate::error::{Error, Result};
use crate::render::json::{self, Record};
use crate::render::{Look, caption};
use crate::scratch::locked;
use crate::{Model, Options, Progress, Puzzle, Solution};

/// Beyond this, a picture is of no use and a viewer may not open it.
const MOST_DRAWN: usize = 1000;

#[derive(Args)]
pub struct List {
    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// Show one solution from each class, with the class's size
    #[arg(long)]
    classes: bool,

    /// Show only the first K
    #[arg(long, value_name = "K", value_parser = positive)]
    limit: Option<NonZeroUsize>,

    #[command(flatten)]
    bound: BoundArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

/// What has been printed so far.
#[derive(Default)]
struct Listed {
    shown: usize,
    /// The boards for the picture, with their captions.
    drawn: Vec<(Solution, String)>,
    /// Whether the list has been wound up, so that no board may follow.
    is_closed: bool,
}

impl List {
    pub fn run(self, session: &Session) -> Result<Exit> {
        self.picture.check()?;
        let options = Options { bound: self.bound.bound, ..self.engine.options(session.begin("listing"))? };
        let (command, listed) = (Arc::new(self), Arc::new(Mutex::new(Listed::default())));
        let last_report = |puzzle: Option<Puzzle>| {
            let (command, listed, control) = (command.clone(), listed.clone(), options.control.clone());
            move |session: &Session| {
                let so_far = puzzle.map(|puzzle| puzzle.progress(&control));
                command.close(session, &mut locked(&listed), Exit::Stopped, so_far)
            }
        };
        let ground =
            || Model::find(&command.puzzle.model)?.ground_under(&command.puzzle.variant()?, &options);
        let puzzle = match session.guard(last_report(None), ground) {
            Err(Error::Stopped) => return last_report(None)(session),
            puzzle => puzzle?,
        };
        session.note_grids(&puzzle);
        let mut printed = Ok(());
        let mut visit = |solution, class_size| {
            let mut listed = locked(&listed);
            if listed.is_closed {
                return ControlFlow::Break(());
            }
            listed.shown += 1;
            let number = listed.shown;
            printed = command.show(session, &solution, number, class_size);
            if command.picture.is_wanted() && number <= MOST_DRAWN {
                listed.drawn.push((solution, caption(number, class_size)));
            }
            let is_enough =
                printed.is_err() || session.is_unheard() || command.limit == NonZeroUsize::new(number);
            if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let outcome = session.guard(last_report(Some(puzzle.clone())), || match command.classes {
            true => puzzle.list_classes(&options, |solution, size| visit(solution, Some(size))),
            false => puzzle.list(&options, |solution| visit(solution, None)),
        });
        match printed.and(outcome) {
            Ok(()) => command.close(session, &mut locked(&listed), Exit::Answered, None),
            Err(Error::Stopped) => last_report(Some(puzzle))(session),
            Err(error) => Err(error),
        }
    }

    fn close(
        &self,
        session: &Session,
        listed: &mut Listed,
        exit: Exit,
        so_far: Option<Progress>,
    ) -> Result<Exit> {
        listed.is_closed = true;
        let shown = listed.shown;
        if exit == Exit::Stopped {
            let values = so_far.map(|so_far| best_and_bound(so_far.best, so_far.bound)).unwrap_or_default();
            session.note(format!("stopped after {shown}: the list is not complete{values}"));
        } else if shown == 0 && !self.output.json {
            session.print("no solution")?;
        }
        if self.picture.is_wanted() && shown > MOST_DRAWN {
            session.note(format!("the picture holds only the first {MOST_DRAWN} boards"));
        }
        let scenes: Vec<_> =
            listed.drawn.iter().map(|(board, caption)| board.scene().captioned(caption.clone())).collect();
        self.picture.save(session, &scenes).map(|()| exit)
    }

    fn show(
        &self,
        session: &Session,
        solution: &Solution,
        number: usize,
        class_size: Option<u64>,
    ) -> Result<()> {
        if self.output.json {
            let record = Record::default().with("solution", solution.json());
            let grids = json::grids(&solution.puzzle).filter(|_| number == 1);
            return session.print(record.maybe("class_size", class_size).maybe("grids", grids));
        }
        let gap = if number > 1 { "\n" } else { "" };
        let board = solution.scene().text(Look::of_stdout());
        session.print(format!("{gap}{}\n\n{board}", caption(number, class_size)))
    }
}
