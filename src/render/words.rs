//! The phrases that every command shares.

use std::fmt::{self, Display};

use super::escapes::style;
use crate::fit::Conjecture;
use crate::lang::printable;
use crate::model::Model;
use crate::puzzle::{Origin, Puzzle};

/// Lines of the form `key: value`, with the values in a column.
#[derive(Default, serde::Serialize)]
pub struct Fields(Vec<(&'static str, String)>);

impl Fields {
    /// Those that say which puzzle an answer is about.
    pub fn about(puzzle: &Puzzle) -> Fields {
        let fields = Fields::default().with("model", puzzle.heading());
        puzzle.grids.iter().fold(fields, |fields, grid| fields.with("read", grid))
    }

    pub fn with_conjecture(self, variable: &str, conjecture: &Conjecture) -> Fields {
        self.with("conjecture", conjecture.formula())
            .with("for", format!("{variable} >= {}", conjecture.holds_from()))
            .with("evidence", conjecture.evidence())
    }

    pub fn with(self, key: &'static str, value: impl Display) -> Fields {
        self.maybe(key, Some(value))
    }

    pub fn maybe(mut self, key: &'static str, value: Option<impl Display>) -> Fields {
        self.0.extend(value.map(|value| (key, value.to_string())));
        self
    }
}

impl Display for Fields {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let width = self.0.iter().map(|(key, _)| key.len() + 1).max().unwrap_or(0);
        // A value's later lines stay in its column, so that none can pass for another field.
        let indent = format!("\n{:width$} ", "");
        self.0.iter().try_for_each(|(key, value)| {
            writeln!(out, "{:width$} {}", style(format!("{key}:")).dim(), value.replace('\n', &indent))
        })
    }
}

/// The first line of the model's opening comment, or else its name.
pub fn title(model: &Model) -> String {
    let statement = model.statement();
    statement.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or(model.name()).to_owned()
}

/// What a board of a list is called.
pub fn caption(number: usize, class_size: Option<u64>) -> String {
    match class_size {
        Some(size) => format!("class {number}, of size {size}"),
        None => format!("solution {number}"),
    }
}

pub fn quantity(number: impl Display, one: &str, many: &str) -> String {
    let number = number.to_string();
    format!("{number} {}", if number == "1" { one } else { many })
}

pub fn duration(seconds: f64) -> String {
    let decimals = [1.0, 10.0, 100.0].iter().filter(|&&limit| seconds < limit).count();
    format!("{seconds:.decimals$} s")
}

/// A rule's place and words, in a form that editors can jump to. What a declaration implies is spelt out.
pub fn quote_rule(file: &str, origin: &Origin) -> String {
    let place = style(format!("{file}:{}:", origin.line)).with(console::Style::cyan);
    let label = origin.label.as_ref().filter(|_| origin.implied).map(|label| format!(" ({label})"));
    format!("{place} {}{}", printable(&origin.text), label.unwrap_or_default())
}
