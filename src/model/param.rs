//! The value of a parameter.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::board::Grid;

/// Parameters by name.
pub type Params = BTreeMap<String, Param>;

/// The value of a parameter. In JSON, a number, an array, a string or an object with `rows`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "Value", try_from = "Value")]
#[non_exhaustive]
pub enum Param {
    /// Such as the 8 of `n = 8`.
    Integer(i64),
    /// The text of a diagram. For a parameter that is a list, JSON or a line for each item.
    Diagram(Arc<str>),
    /// A list of integers, or of such lists.
    List(Arc<[Param]>),
    /// The cells that such a text was read as, which is what certificates and jobs keep.
    #[doc(hidden)]
    Grid(Arc<Grid>),
}

impl From<i64> for Param {
    fn from(integer: i64) -> Param {
        Param::Integer(integer)
    }
}

impl<T: Into<Param>> From<Vec<T>> for Param {
    fn from(items: Vec<T>) -> Param {
        Param::List(items.into_iter().map(Into::into).collect())
    }
}

impl From<Param> for Value {
    fn from(param: Param) -> Value {
        match param {
            Param::Integer(integer) => integer.into(),
            Param::Diagram(text) => (*text).into(),
            Param::List(items) => items.iter().cloned().collect(),
            Param::Grid(grid) => json!(*grid),
        }
    }
}

impl TryFrom<Value> for Param {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Param, &'static str> {
        let param = match value {
            Value::String(text) => Some(Param::Diagram(text.into())),
            Value::Number(number) => number.as_i64().map(Param::Integer),
            Value::Array(items) => Some(Param::List(items.into_iter().map(Param::try_from).try_collect()?)),
            other => Grid::deserialize(other).ok().map(|grid| Param::Grid(grid.into())),
        };
        param.ok_or("a parameter is an integer, a list, a diagram's text, or its rows of cells")
    }
}

/// A diagram is cut to its first cells, on one line, and a long list to its first items.
impl fmt::Display for Param {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let cells = match self {
            Param::Integer(integer) => return integer.fmt(out),
            Param::List(items) if items.len() > 5 => {
                return write!(out, "[{}, ...]", items[..3].iter().join(", "));
            }
            Param::List(items) => return write!(out, "[{}]", items.iter().join(", ")),
            Param::Diagram(text) => text.split_whitespace().take(20).join(" "),
            Param::Grid(grid) => grid.rows.iter().flatten().take(20).join(" "),
        };
        write!(out, "diagram \"{}...\"", crate::lang::printable(&cells.chars().take(20).collect::<String>()))
    }
}
