//! JSON, one object a line. Counts are written out in full, and a field that is not known is left out.

use std::fmt::{self, Write};

use num_bigint::BigUint;
use serde::Serialize;
use serde_json::{Map, Number, Value};

use super::escapes::steers;
use crate::answer::ClaimReport;
use crate::error::Error;
use crate::model::Checked;
use crate::puzzle::{GridRead, Origin, Placement, Puzzle, Variant};

/// An object whose fields keep their order.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Record(Map<String, Value>);

impl Record {
    pub fn with(mut self, key: &str, value: impl Serialize) -> Record {
        self.0.insert(key.to_owned(), serde_json::to_value(value).expect("our values have a JSON form"));
        self
    }

    pub fn followed_by(mut self, other: Record) -> Record {
        self.0.extend(other.0);
        self
    }

    pub fn maybe(self, key: &str, value: Option<impl Serialize>) -> Record {
        match value {
            Some(value) => self.with(key, value),
            None => self,
        }
    }
}

/// The greatest integer that every reader of JSON keeps exact.
const MOST_EXACT: u64 = (1 << 53) - 1;

/// A field that holds a larger integer is followed by `KEY_digits`, in which the integers are strings.
impl fmt::Display for Record {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = Map::new();
        for (key, value) in &self.0 {
            fields.insert(key.clone(), value.clone());
            fields.extend(is_rounded(value).then(|| (format!("{key}_digits"), in_digits(value))));
        }
        // serde escapes only the control characters of ASCII.
        for character in Value::Object(fields).to_string().chars() {
            match steers(character) {
                true => write!(out, "\\u{:04x}", u32::from(character))?,
                false => out.write_char(character)?,
            }
        }
        Ok(())
    }
}

fn is_integer(number: &Number) -> bool {
    !number.as_str().contains(['.', 'e', 'E'])
}

fn is_rounded(value: &Value) -> bool {
    match value {
        Value::Number(number) => {
            is_integer(number) && number.as_i64().is_none_or(|small| small.unsigned_abs() > MOST_EXACT)
        }
        Value::Array(items) => items.iter().any(is_rounded),
        Value::Object(fields) => fields.values().any(is_rounded),
        _ => false,
    }
}

fn in_digits(value: &Value) -> Value {
    match value {
        Value::Number(number) if is_integer(number) => number.as_str().into(),
        Value::Array(items) => items.iter().map(in_digits).collect(),
        Value::Object(fields) => fields.iter().map(|(key, value)| (key.clone(), in_digits(value))).collect(),
        other => other.clone(),
    }
}

/// The fields that say which puzzle an answer is about.
pub fn heading(model: &str, variant: &Variant) -> Record {
    Record::default()
        .with("model", model)
        .maybe("case", variant.case.as_ref())
        .with("params", &variant.params)
}

pub fn about(puzzle: &Puzzle) -> Record {
    heading(&puzzle.name, &puzzle.variant).maybe("grids", grids(puzzle))
}

/// How each grid that was given as a parameter was read, if there is any.
pub fn grids(puzzle: &Puzzle) -> Option<&[GridRead]> {
    Some(&puzzle.grids[..]).filter(|grids| !grids.is_empty())
}

pub fn count(number: &BigUint) -> Value {
    Value::Number(number.to_string().parse().expect("digits make a number"))
}

/// To the microsecond.
pub fn seconds(seconds: f64) -> f64 {
    (seconds * 1e6).round() / 1e6
}

/// Each kind's squares, sorted, each tile's copies, and each route's squares in the order of its steps.
pub fn solution(puzzle: &Puzzle, placement: &Placement) -> Value {
    let (layout, board) = (&puzzle.layout, puzzle.layout.board);
    let kinds = (layout.kinds())
        .map(|kind| (puzzle.kinds[kind.0].name.clone(), board.names(placement.squares(layout, kind))));
    let routes = layout.routes().map(|route| {
        let squares = placement.walks(layout, route).into_iter().flatten();
        (layout.routes[route.0].name.clone(), squares.map(|square| board.name(square)).collect())
    });
    let tiles = layout.tiles().map(|tile| {
        let copies = placement.copies(layout, tile).into_iter().map(|copy| board.names(copy.to_vec()));
        (puzzle.tiles[tile.0].name.clone(), copies.collect::<Value>())
    });
    let listed = |(name, squares): (String, Vec<String>)| (name, Value::from(squares));
    kinds.map(listed).chain(tiles).chain(routes.map(listed)).collect()
}

pub fn rule(origin: &Origin) -> Record {
    Record::default()
        .with("line", origin.line)
        .maybe("label", origin.label.as_deref())
        .maybe("instance", origin.instance.as_ref())
        .with("rule", &*origin.text)
}

pub fn claim(report: &ClaimReport) -> Record {
    let record = Record::default().with("id", &report.claim.id);
    let record = match &report.checked {
        Ok(Checked { value, expected, printed, holds, .. }) => record
            .with("value", value)
            .with("expected", expected)
            .maybe("printed", printed.as_ref())
            .with("holds", holds)
            .maybe("differences", Some(value.differences(expected)).filter(|all| !holds && !all.is_empty())),
        Err(Error::Stopped) => record.with("status", "stopped"),
        Err(error) => record.with("holds", false).with("error", error.to_string()),
    };
    record
        .with("model", report.model.name())
        .maybe("case", report.claim.case.as_ref())
        .with("line", report.claim.line)
        .with("seconds", seconds(report.seconds))
}
