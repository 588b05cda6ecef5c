//! `models`: what is built in.

use clap::Args;

use super::options::OutputArgs;
use super::{Exit, Session};
use crate::error::Result;
use crate::model::Model;
use crate::render::json::Record;
use crate::render::title;

#[derive(Args)]
pub struct Models {
    /// The name or number of the model to print
    name: Option<String>,

    #[command(flatten)]
    output: OutputArgs,
}

impl Models {
    pub fn run(self, session: &Session) -> Result<Exit> {
        let record =
            |model: &Model| Record::default().with("model", model.name()).with("title", title(model));
        if let Some(name) = &self.name {
            let model = Model::find(name)?;
            match self.output.json {
                true => session.print(record(&model).with("text", model.text()))?,
                false => session.print(model.text())?,
            }
            return Ok(Exit::Answered);
        }
        let models = Model::builtins()?;
        let width = models.iter().map(|model| model.name().len()).max().unwrap_or(0);
        for model in &models {
            match self.output.json {
                true => session.print(record(model))?,
                false => session.print(format!("{:width$}  {}", model.name(), title(model)))?,
            }
        }
        Ok(Exit::Answered)
    }
}
