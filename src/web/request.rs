//! What the page asks. `web/src/library/protocol.ts` has the same types.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde::Deserialize;

use super::editing::{ParamSort, params};
use super::host::send;
use super::message::Message;
use crate::error::{Error, Result};
use crate::lang::printable;
use crate::puzzle::Variant;
use crate::render::escapes::for_terminal;
use crate::{ExportFormat, Model, Options, Param, Puzzle, model};

/// Of the 4 GiB that WebAssembly can address. The rest is for the gaps between blocks.
pub const MOST_MEMORY: usize = 3 << 30;

#[derive(Deserialize)]
pub struct Request {
    #[serde(default)]
    pub subject: Subject,
    pub task: Task,
    pub bound: Option<i64>,
    /// In MiB.
    pub memory: Option<usize>,
}

/// A model with the choices that the page's fields make.
#[derive(Clone, Default, PartialEq, Deserialize)]
pub struct Subject {
    pub name: String,
    pub text: String,
    /// Empty for none.
    pub case: String,
    /// As they were typed.
    pub params: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Task {
    Words,
    Read,
    /// Grounds the model, which finds the mistakes that reading cannot, and draws its board.
    Draw,
    /// Those of a diagram parameter.
    Cells(String),
    Gallery,
    Play(Turn),
    Solve,
    Unique,
    Count {
        by: String,
        classes: bool,
    },
    /// Perhaps from a position.
    Facts(Option<String>),
    Explain,
    Finish(String),
    List(Page),
    Check,
    Sweep {
        ranges: String,
        measure: Measure,
    },
    Export {
        format: ExportFormat,
        break_symmetry: bool,
    },
    Prove {
        count: bool,
    },
}

/// A position, and perhaps a click on it.
#[derive(Deserialize)]
pub struct Turn {
    pub position: String,
    /// The squares of a tile that is half laid, or the square that a route goes on from.
    pub pending: Vec<String>,
    pub click: Option<Click>,
}

#[derive(Deserialize)]
pub struct Click {
    /// The name of a kind, a tile or a route. Any other clears the square.
    pub brush: String,
    pub square: String,
}

#[derive(Deserialize)]
pub struct Page {
    pub skip: usize,
    pub take: usize,
    pub classes: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Measure {
    Optimum,
    Total,
    Fundamental,
}

thread_local! {
    /// Each click asks about the same puzzle.
    static LAST: RefCell<Option<(Subject, Puzzle)>> = const { RefCell::new(None) };
}

impl Request {
    pub fn options(&self) -> Options {
        let memory = self.memory.map(|mebibytes| mebibytes.saturating_mul(1 << 20).min(MOST_MEMORY));
        let options = Options { threads: 1, bound: self.bound, memory, ..Options::default() };
        options.control.on_warning(|text| send(Message::Warning { text: for_terminal(text) }));
        options.control.on_check(super::watch::pulse);
        options
    }
}

impl Subject {
    pub fn file(&self) -> String {
        format!("{}.puzzle", printable(&self.name))
    }

    pub fn case(&self) -> Option<&str> {
        Some(self.case.as_str()).filter(|case| !case.is_empty())
    }

    pub fn model(&self) -> Result<Model> {
        model::Model::parse(&printable(&self.name), &self.file(), &self.text).map(Model)
    }

    /// A field that is blank, or whose parameter the case lacks, changes nothing.
    pub fn variant(&self, model: &Model) -> Result<Variant> {
        let mut variant = Variant { case: self.case().map(str::to_owned), ..Variant::default() };
        for param in params(&model.0, self.case())? {
            let Some(text) = self.params.get(&param.name).filter(|text| !text.trim().is_empty()) else {
                continue;
            };
            let value = match param.sort {
                ParamSort::Integer => Param::Integer(text.trim().parse().map_err(|_| {
                    Error::Input(format!(
                        "{} must be an integer of at most 64 bits, not `{text}`",
                        param.name
                    ))
                })?),
                ParamSort::Diagram | ParamSort::List => text.as_str().into(),
            };
            variant.params.insert(param.name, value);
        }
        Ok(variant)
    }

    pub fn puzzle(&self, options: &Options) -> Result<Puzzle> {
        let puzzle = match LAST.take() {
            Some((subject, puzzle)) if subject == *self => puzzle,
            other => {
                drop(other);
                let model = self.model()?;
                model.ground_under(&self.variant(&model)?, options)?
            }
        };
        LAST.set(Some((self.clone(), puzzle.clone())));
        Ok(puzzle)
    }
}
