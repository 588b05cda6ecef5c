//! `trim`: the clues that a grid can spare, and a grid with none to spare. What it prints reads back as that grid.

use std::sync::{Arc, Mutex};

use clap::Args;

use super::options::{EngineArgs, OutputArgs, PictureArgs, PuzzleArgs};
use super::{Exit, Session};
use crate::error::{Error, Result};
use crate::render::{Fields, duration, json, quantity};
use crate::scratch::locked;
use crate::{Model, Puzzle, Status, Trimmed, Trimming};

#[derive(Args)]
pub struct Trim {
    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// The diagram parameter that holds the clues, such as `grid`
    #[arg(id = "diagram", value_name = "PARAMETER")]
    param: String,

    /// Keep the pattern of the clues symmetric: by half-turn, unless NAME is quarter-turn, left-right, top-bottom,
    /// diagonal or antidiagonal; may be repeated
    #[arg(long, value_name = "NAME", num_args = 0..=1, default_missing_value = "half-turn")]
    symmetric: Vec<String>,

    /// What stands in the place of a clue that is taken out
    #[arg(long, value_name = "CELL", default_value = ".", allow_hyphen_values = true)]
    blank: String,

    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Trim {
    pub fn run(self, session: &Session) -> Result<Exit> {
        self.picture.check()?;
        let options = &self.engine.options(session.begin("trimming"))?;
        let (model, variant) = (Model::find(&self.puzzle.model)?, self.puzzle.variant()?);
        let given = session.guard_all_or_nothing(|| model.ground_under(&variant, options))?;
        let Trim { param, symmetric, blank, output, picture, .. } = self;
        let show = {
            let given = given.clone();
            move |session: &Session, trimmed: &Trimmed| {
                match output.json {
                    true => session.print(record(&given, trimmed, session.seconds())),
                    false => session.print(text(&given, trimmed, session.seconds())),
                }?;
                picture.save(session, &[trimmed.puzzle.unsolved().scene()])?;
                Ok(Exit::from(trimmed.status))
            }
        };
        let so_far = Arc::new(Mutex::new(None));
        let last_report = {
            let (show, so_far) = (show.clone(), so_far.clone());
            move |session: &Session| show(session, &locked(&so_far).clone().ok_or(Error::Stopped)?)
        };
        let (how, keep) =
            (Trimming { symmetric, blank }, |now: &Trimmed| *locked(&so_far) = Some(now.clone()));
        show(session, &session.guard(last_report, || given.trim_telling(&param, &how, options, &keep))?)
    }
}

fn record(given: &Puzzle, trimmed: &Trimmed, seconds: f64) -> json::Record {
    json::about(&given.ground)
        .with("status", if trimmed.status == Status::Proved { "proved" } else { "stopped" })
        .maybe("on_word_of", trimmed.on_word_of)
        .with("clues", &trimmed.clues)
        .maybe("spare", trimmed.spare.as_ref())
        .with("removed", &trimmed.removed)
        .with("grid", &trimmed.grid)
        .with("seconds", json::seconds(seconds))
        .with("solution", trimmed.solution.json())
}

fn text(given: &Puzzle, trimmed: &Trimmed, seconds: f64) -> String {
    let Trimmed { clues, spare, removed, grid, .. } = trimmed;
    let status = match trimmed.status {
        Status::Proved => "proved: the grid below has the same one solution, and nothing to spare",
        _ => "stopped: the grid below has the same one solution, but may have clues to spare",
    };
    let spare = spare.as_ref().map(|spare| match spare.len() {
        0 => "none of the given clues".to_owned(),
        all if all == clues.len() => "any one of the given clues".to_owned(),
        _ => format!("any one of {}", spare.join(" ")),
    });
    let fields = Fields::about(&given.ground)
        .with("status", format!("{status} ({})", duration(seconds)))
        .maybe("spare", spare)
        .with(
            "kept",
            format!("{} of {}", clues.len() - removed.len(), quantity(clues.len(), "clue", "clues")),
        );
    format!("{fields}\n{grid}")
}
