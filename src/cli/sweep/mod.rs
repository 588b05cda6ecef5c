//! `sweep`: one entry for each value of some parameters, as a table, as a sequence, or fitted by a formula.

mod output;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use clap::Args;
use itertools::Itertools;

use super::ask::{ask, so_far};
use super::checkpoint::{CheckpointArgs, measure};
use super::options::{EngineArgs, OutputArgs, PuzzleArgs, seconds};
use super::{Exit, Session};
use crate::error::{Error, Result};
use crate::model::ranges::{Range, Ranges, describe, expect_distinct};
use crate::render::Report;
use crate::scratch::locked;
use crate::{Answer, Model, Options, Puzzle, Status};
use output::{Form, Measure, Output};

#[derive(Args)]
pub struct Sweep {
    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// A parameter and its values: `n=4..12`, `n=2..20:2` in steps, or `n=3,5,8`. A later range may use an
    /// earlier parameter: `m=1..8 n=1..m`
    #[arg(value_name = "NAME=A..B", value_parser = Range::parse, required = true)]
    ranges: Vec<Range>,

    /// Give up on an entry after this long, mark it, and go on
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    each_limit: Option<Duration>,

    /// Count only the totals, and not the classes
    #[arg(long, conflicts_with = "measure")]
    total: bool,

    /// Print one measure as a table, with a column for each value of the last parameter
    #[arg(long, value_enum, value_name = "MEASURE", group = "measure", conflicts_with = "json")]
    table: Option<Measure>,

    /// Print one measure as an OEIS b-file
    #[arg(long, value_enum, value_name = "MEASURE", group = "measure", conflicts_with_all = ["json", "csv"])]
    bfile: Option<Measure>,

    /// Print one measure as an OEIS data line
    #[arg(long, value_enum, value_name = "MEASURE", group = "measure", conflicts_with_all = ["json", "csv"])]
    oeis: Option<Measure>,

    /// Conjecture a polynomial, quasi-polynomial or linear recurrence in the last parameter
    #[arg(long, value_enum, value_name = "MEASURE", group = "measure", conflicts_with_all = ["csv", "antidiagonals"])]
    fit: Option<Measure>,

    /// Take two parameters by antidiagonals, and not by rows: T(1,1), T(1,2), T(2,1)
    #[arg(long)]
    antidiagonals: bool,

    /// Take each antidiagonal upwards: T(1,1), T(2,1), T(1,2)
    #[arg(long, requires = "antidiagonals")]
    upwards: bool,

    /// The index of a b-file's first term [default: the parameter's value in a plain A..B, or else 1]
    #[arg(long, value_name = "K", requires = "bfile", allow_negative_numbers = true)]
    offset: Option<i64>,

    /// Print comma-separated values
    #[arg(long, conflicts_with = "json")]
    csv: bool,

    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    checkpoint: CheckpointArgs,
}

impl Sweep {
    pub fn run(self, session: &Session) -> Result<Exit> {
        expect_distinct(&self.ranges)?;
        let model = Model::find(&self.puzzle.model)?;
        let output = Arc::new(Mutex::new(Output::new(self.form(), self.measure())));
        let outcome = self.measure_all(session, &model, &output);
        let finished = locked(&output).finish(session);
        outcome.and_then(|exit| finished.map(|()| exit))
    }

    fn measure(&self) -> Option<Measure> {
        self.table.or(self.bfile).or(self.oeis).or(self.fit)
    }

    fn form(&self) -> Form {
        let is_indexed_by_value = matches!(&self.ranges[..], [only] if only.is_consecutive());
        match self {
            Sweep { table: Some(_), csv, .. } => Form::Table { csv: *csv },
            Sweep { bfile: Some(_), offset, .. } => {
                Form::BFile { offset: offset.or((!is_indexed_by_value).then_some(1)) }
            }
            Sweep { oeis: Some(_), .. } => Form::DataLine,
            Sweep { fit: Some(_), output, .. } => Form::Fit { json: output.json },
            Sweep { csv: true, .. } => Form::Csv,
            _ if self.output.json => Form::Json,
            _ => Form::Rows,
        }
    }

    /// A sequence has no room for a caveat, and is compared with others that divide by all the symmetries.
    fn expect_known_classes(&self, puzzle: &Puzzle, answer: &Answer, entry: &str) -> Result<()> {
        let is_of_classes = self.form().is_sequence() && self.measure() == Some(Measure::Fundamental);
        match answer.symmetries {
            Some(asymmetry)
                if is_of_classes && answer.status == Status::Proved && !puzzle.declares_symmetry() =>
            {
                Err(Error::Input(format!(
                    "with {entry}, {asymmetry}\nSay in the model which classes you mean: \
                     `symmetry turns, reflections` for these, or `symmetry none`. Pieces that should turn with the board are tiles"
                )))
            }
            _ => Ok(()),
        }
    }

    fn measure_all(&self, session: &Session, model: &Model, output: &Arc<Mutex<Output>>) -> Result<Exit> {
        let base = self.puzzle.variant()?;
        let ranges = Ranges { ranges: &self.ranges, fixed: &base.params };
        let points = match self.antidiagonals {
            true => ranges.by_antidiagonals(self.upwards)?,
            false => ranges.by_rows(),
        };
        let names = self.ranges.iter().map(|range| range.name.as_str()).collect_vec();
        let count = self.measure() != Some(Measure::Optimum);
        let classes = !self.total && self.measure() != Some(Measure::Total);
        let mut worst = None;
        for point in points.take_while(|_| !session.is_unheard()) {
            let (point, mut variant) = (point?, base.clone());
            variant.params.extend(point.iter().map(|(name, value)| (name.clone(), (*value).into())));
            let name = describe(&point);
            let control = session.begin_within(&name, self.each_limit);
            let options = Options { classes, ..self.engine.options(control)? };
            let output = output.clone();
            let show = move |session: &Session, report: Report| locked(&output).add(session, &point, &report);
            // The folder is touched only once the puzzle is ground, so a mistyped parameter does not claim it.
            let entry = |puzzle: &Puzzle| {
                let folder =
                    self.checkpoint.folder().map(|all| puzzle.folder_in_sweep(all, &names, &variant, count));
                let answer = measure(session, puzzle, count, folder.transpose()?.as_deref(), &options)?;
                self.expect_known_classes(puzzle, &answer, &name).map(|()| answer)
            };
            let exit = ask(session, model, &variant, &options, &entry, so_far(&options), Arc::new(show))?;
            worst = worst.max(Some(exit));
            let goes_on = self.each_limit.is_some() && !session.is_stopping() && !self.form().is_sequence();
            if exit == Exit::Stopped && !goes_on {
                break;
            }
        }
        worst.ok_or_else(|| Error::Input("the ranges are empty".into()))
    }
}
