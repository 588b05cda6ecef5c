//! Settles the parameters. The model's own value says whether each is an integer, a diagram or a list.

use itertools::Itertools;

use super::builder::Grounded;
use super::diagrams::Drawing;
use super::value::{Operand, Value};
use super::{Global, Grounder};
use crate::lang::printable;
use crate::lang::syntax::{Expr, Form, Name};
use crate::model::Param;

const LISTS: &str = "a list of integers, or of such lists";

impl<'m> Grounder<'m> {
    pub fn param(&mut self, name: Name, value: &'m Expr) -> Grounded<()> {
        let word = self.model.word(name);
        let given = self.variant.params.get(word).cloned();
        // An integer's default is not evaluated if it is overridden.
        let is_skipped = matches!(given, Some(Param::Integer(_)))
            && !matches!(value.form, Form::Diagram(_) | Form::List(_) | Form::ListOf(..));
        let default = if is_skipped { Value::Integer(0).at(value.span) } else { self.operand(value)? };
        let (value, settled) = match (&default.value, given) {
            (Value::Diagram(_), None) => (default.value, None),
            (Value::Diagram(own), Some(Param::Diagram(text))) => {
                self.note_own_diagram(name.span, own);
                (Value::Diagram(Drawing::Given(name.span, text.clone()).into()), Some(Param::Diagram(text)))
            }
            (Value::Diagram(_), Some(Param::Grid(grid))) => {
                (Value::Diagram(Drawing::Settled(name.span, grid.clone()).into()), Some(Param::Grid(grid)))
            }
            (Value::List(_), None) => {
                let own = self.list_param(&default)?;
                (self.param_value(&own)?, None)
            }
            (Value::List(_), Some(given @ (Param::Diagram(_) | Param::List(_)))) => {
                let list = fitted(given, &self.list_param(&default)?).map_err(|why| {
                    let mistake =
                        name.span.mistake(format!("cannot read the list given for `{word}`: {why}"));
                    mistake.note("write JSON, such as `[[2], [1, 1]]`, or a line for each item")
                })?;
                (self.param_value(&list)?, Some(list))
            }
            (_, None) => {
                let own = default.integer("a parameter")?;
                (Value::Integer(own), Some(own.into()))
            }
            (Value::Integer(_), Some(Param::Integer(given))) => (Value::Integer(given), Some(given.into())),
            (own, Some(given)) => {
                let is_filed = matches!(own, Value::Diagram(_) | Value::List(_));
                let wanted = if is_filed { own.sort() } else { "an integer" };
                let found = match given {
                    Param::Integer(_) => "an integer",
                    Param::List(_) => "a list",
                    _ => "a diagram",
                };
                let mistake =
                    name.span.mistake(format!("`{word}` is {wanted}, but {found} was given for it"));
                return Err(
                    mistake.notes(is_filed.then(|| format!("`-p {word}=@FILE` reads {wanted} from a file")))
                );
            }
        };
        self.puzzle.variant.params.extend(settled.map(|settled| (word.to_string(), settled)));
        self.define(name, Global::Known(value));
        Ok(())
    }

    /// A list that the model writes, as a parameter.
    pub fn list_param(&mut self, list: &Operand) -> Grounded<Param> {
        let items = self.items(list)?;
        let items = items.iter().map(|item| match item.value {
            Value::List(_) => self.list_param(item),
            _ => item.integer("a parameter").map(Param::Integer),
        });
        let param = Param::List(items.try_collect()?);
        match has_depth(&param, 1) || has_depth(&param, 2) {
            true => Ok(param),
            false => Err(list.span.mistake(format!("a parameter's list must be {LISTS}"))),
        }
    }

    fn param_value(&mut self, param: &Param) -> Grounded<Value> {
        match param {
            Param::List(items) => {
                let items = items.iter().map(|item| self.param_value(item)).try_collect()?;
                self.new_list(items).map(Value::List)
            }
            Param::Integer(integer) => Ok(Value::Integer(*integer)),
            _ => unreachable!("a list's depth has been checked"),
        }
    }
}

/// Whether it is integers within so many lists. An empty list has any depth but 0.
fn has_depth(param: &Param, depth: usize) -> bool {
    match param {
        Param::Integer(_) => depth == 0,
        Param::List(items) => depth > 0 && items.iter().all(|item| has_depth(item, depth - 1)),
        _ => false,
    }
}

/// A given list or its text, which must be as deep as the model's own.
fn fitted(given: Param, own: &Param) -> Result<Param, String> {
    let (may_be_flat, may_nest) = (has_depth(own, 1), has_depth(own, 2));
    let list = match given {
        Param::Diagram(text) if text.trim_start().starts_with('[') => {
            let json: serde_json::Value = serde_json::from_str(&text).map_err(|error| error.to_string())?;
            Param::try_from(json).map_err(|_| format!("it is not {LISTS}"))?
        }
        Param::Diagram(text) => {
            let lines = integers_by_line(&text)?;
            let is_flat = !may_nest || may_be_flat && lines.iter().all(|line| line.len() == 1);
            if is_flat { lines.concat().into() } else { lines.into() }
        }
        list => list,
    };
    match (may_be_flat, may_nest) {
        _ if may_be_flat && has_depth(&list, 1) || may_nest && has_depth(&list, 2) => Ok(list),
        (true, false) => Err("each item must be an integer".into()),
        (false, true) => Err("each item must be a list of integers".into()),
        _ => Err(format!("it is not {LISTS}")),
    }
}

fn integers_by_line(text: &str) -> Result<Vec<Vec<i64>>, String> {
    let integers = |(line, number): (&str, usize)| {
        let words = line.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
        let refusal = |word: &str| {
            let shown = printable(&word.chars().take(20).collect::<String>());
            format!("`{shown}` in line {number} is not an integer of at most 64 bits")
        };
        words.map(|word| word.parse().map_err(|_| refusal(word))).collect()
    };
    text.lines().zip(1..).map(integers).collect()
}
