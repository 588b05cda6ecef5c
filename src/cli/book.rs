//! `book`: writes a static site.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use clap::Args;

use super::check::{exit_for, summary};
use super::options::{EngineArgs, SourceArgs, seconds};
use super::{Exit, Session};
use crate::error::{Error, Result};
use crate::render::book::Chapter;
use crate::render::quantity;
use crate::scratch::locked;
use crate::{Control, Model};

#[derive(Args)]
pub struct Book {
    #[command(flatten)]
    sources: SourceArgs,

    /// The folder to write the site in
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    /// The book's title
    #[arg(long, value_name = "TEXT", default_value = "Chessboard puzzles")]
    title: String,

    /// How long to count, and then to look for boards, for each gallery
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = seconds)]
    gallery_time: Duration,

    #[command(flatten)]
    engine: EngineArgs,
}

impl Book {
    pub fn run(self, session: &Session) -> Result<Exit> {
        // The last report may need them at any time until the process ends.
        let models: &'static [Model] = self.sources.models()?.leak();
        let options = self.engine.options(session.begin("writing"))?;
        let (command, chapters) = (Arc::new(self), Arc::new(Mutex::default()));
        let on_work = |activity: &str, control: &Control| session.progress.follow(activity, control);
        let book = command.book(&on_work);
        book.begin(models, &command.output, &chapters)?;
        let publish = {
            let (command, chapters, control) = (command.clone(), chapters.clone(), options.control.clone());
            move |session: &Session| command.publish(session, &locked(&chapters), &control)
        };
        session.guard(publish.clone(), || book.compute(&chapters, &options))?;
        publish(session)
    }

    fn book<'a>(&'a self, on_work: &'a dyn Fn(&str, &Control)) -> crate::Book<'a> {
        crate::Book { title: &self.title, gallery_time: self.gallery_time, on_work }
    }

    fn publish(&self, session: &Session, chapters: &[Chapter], control: &Control) -> Result<Exit> {
        let is_stopped = session.is_stopping();
        let claims = crate::Book::verdicts(chapters);
        let exits: Vec<Exit> = claims.iter().map(|holds| exit_for(holds.as_ref().copied())).collect();
        match self.book(&|_, _| {}).publish(chapters, &self.output, control) {
            Ok(_) => session.print(self.output.join("index.html").display())?,
            Err(Error::Stopped) => {
                session.note(format!("stopped, so the book in {} is left as it was", self.output.display()));
                session.print(summary(&exits))?;
                return Ok(exits.into_iter().fold(Exit::Stopped, Exit::max));
            }
            Err(error) => return Err(error),
        }
        session.print(format!("{}, {}", quantity(chapters.len(), "model", "models"), summary(&exits)))?;
        Ok(exits.into_iter().fold(if is_stopped { Exit::Stopped } else { Exit::Answered }, Exit::max))
    }
}
