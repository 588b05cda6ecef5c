//! `snapshot`: compares models with their stored snapshots. The status is 0 only if every snapshot is now right.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use clap::Args;

use super::exit::complaint;
use super::options::{EngineArgs, OutputArgs, seconds};
use super::output::expect_writable;
use super::{Exit, Session};
use crate::error::{Error, Result};
use crate::lang::file_name;
use crate::render::json::Record;
use crate::render::svg;
use crate::scratch::locked;
use crate::snapshot::{Failure, text};
use crate::{Comparison, Review, Snapshots, Standing};

#[derive(Args)]
pub struct Snapshot {
    /// Files, or folders of .puzzle files; the snapshot of NAME.puzzle is NAME.snap
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// Write the snapshots that are new or changed, and remove those that have no model
    #[arg(long)]
    update: bool,

    /// How long each optimum, count and set of boards may take [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pin_time: Option<Duration>,

    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(Args, Clone)]
struct ReportArgs {
    /// Print a summary for a pull request: a table of what has moved, and the boards before and after
    #[arg(long, conflicts_with = "json")]
    markdown: bool,

    /// Also draw what has moved in an SVG file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    #[command(flatten)]
    output: OutputArgs,
}

impl Snapshot {
    pub fn run(self, session: &Session) -> Result<Exit> {
        let snapshots = Snapshots::find(&self.paths)?;
        self.report.svg.iter().try_for_each(|path| expect_writable(path, svg::is_ours))?;
        let options = self.engine.options(session.begin("taking snapshots"))?;
        let review = Arc::new(Mutex::new(snapshots.blank_review()));
        let conclude = {
            let (review, report) = (review.clone(), self.report.clone());
            move |session: &Session| report.conclude(&locked(&review), session)
        };
        // A reader that has gone ends a comparison, but an update or a picture is still wanted.
        let is_only_printed = !self.update && self.report.svg.is_none();
        let mut listen = |comparison: Comparison| {
            let mut review = locked(&review);
            self.report.tell(&comparison, session)?;
            review.add(comparison);
            Ok(if is_only_printed && session.is_unheard() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        };
        let pin_time = self.pin_time.unwrap_or(Snapshots::PIN_TIME);
        session.guard(conclude.clone(), || {
            snapshots.compare_each(self.update, pin_time, &options, &mut listen)
        })?;
        conclude(session)
    }
}

impl ReportArgs {
    fn tell(&self, comparison: &Comparison, session: &Session) -> Result<()> {
        if self.output.json {
            session.print(record(comparison))?;
        } else if !self.markdown {
            session.print(text::diff(comparison, true))?;
        }
        for Failure { cause, message } in &comparison.failures {
            session.note(match cause {
                Error::Diagnostic(_) => complaint(cause),
                _ => format!("error: {message}"),
            });
        }
        for id in &comparison.false_claims {
            session.note(format!("warning: {}: the claim \"{id}\" does not hold", comparison.name()));
        }
        Ok(())
    }

    fn conclude(&self, review: &Review, session: &Session) -> Result<Exit> {
        let comparisons = review.comparisons();
        if self.markdown {
            session.print(review.markdown())?;
        } else if !self.output.json {
            session.print(review.summary())?;
            if comparisons.iter().any(|it| !it.passes() && it.standing != Standing::Error) {
                session.print("if that is as it should be, run again with --update")?;
            }
        }
        if let Some(path) = &self.svg {
            session.save(path, svg::is_ours, &|out| out.write_all(review.svg().as_bytes()))?;
        }
        let stopped = (review.left > 0).then_some(Exit::Stopped);
        Ok(comparisons.iter().map(exit_for).chain(stopped).max().unwrap_or(Exit::Answered))
    }
}

fn exit_for(comparison: &Comparison) -> Exit {
    let failures = comparison.failures.iter().map(|failure| Exit::from(&failure.cause));
    failures.max().unwrap_or(if comparison.passes() { Exit::Answered } else { Exit::Failed })
}

fn record(comparison: &Comparison) -> Record {
    Record::default()
        .maybe("model", comparison.model.as_deref().map(file_name))
        .with("snapshot", file_name(&comparison.snapshot))
        .with("standing", comparison.standing)
        .with("updated", comparison.is_updated)
        .with("changes", comparison.changes())
        .with("false_claims", &comparison.false_claims)
        .with("errors", comparison.errors())
}
