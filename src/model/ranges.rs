//! The values that a sweep gives its parameters, such as `m=1..8 n=1..m`, and the order in which it takes them.

use std::iter;

use itertools::Itertools;

use super::{Param, Params};
use crate::error::{Error, Result};

const FORM: &str = "expected NAME=A..B, such as n=4..12, n=2..20:2, n=3,5,8 or n=1..m";

/// A value for each parameter that is swept, in the order in which they are given.
pub type Point = Vec<(String, i64)>;

type Points<'a> = Box<dyn Iterator<Item = Result<Point>> + 'a>;

/// One parameter and its values.
#[derive(Clone)]
pub struct Range {
    pub name: String,
    runs: Vec<Run>,
}

/// `first..last:step`. Each is an expression in the parameters that come earlier.
#[derive(Clone)]
struct Run([String; 3]);

impl Range {
    pub fn parse(text: &str) -> Result<Range, String> {
        let (name, list) = text.split_once('=').ok_or(FORM)?;
        let run = |item: &str| {
            let (ends, step) = item.split_once(':').unwrap_or((item, "1"));
            let (first, last) = ends.split_once("..").unwrap_or((ends, ends));
            let constant = |text| evaluate(text, &|_| None);
            if let (Ok(first), Ok(last), Ok(step)) = (constant(first), constant(last), constant(step))
                && step > 0
                && last < first
            {
                return Err(format!("the range is empty, since {last} is less than {first}"));
            }
            Ok(Run([first, last, step].map(str::to_owned)))
        };
        Ok(Range { name: name.trim().to_owned(), runs: list.split(',').map(run).try_collect()? })
    }

    /// Whether the values are written as a plain `A..B`.
    pub fn is_consecutive(&self) -> bool {
        matches!(&self.runs[..], [Run([.., step])] if step.trim() == "1")
    }

    fn values(
        &self,
        known: &dyn Fn(&str) -> Option<i64>,
    ) -> Result<impl Iterator<Item = i64> + Clone + use<>> {
        let refuse = |why| Error::Input(format!("in the range of {}, {why}", self.name));
        let mut runs = Vec::new();
        for Run([first, last, step]) in &self.runs {
            let [first, last, step] = [first, last, step].map(|text| evaluate(text, known).map_err(refuse));
            let step = usize::try_from(step?).ok().filter(|&step| step > 0);
            runs.push(
                (first?..=last?).step_by(step.ok_or_else(|| refuse("the step must be 1 or more".into()))?),
            );
        }
        Ok(runs.into_iter().flatten())
    }
}

/// The ranges of a sweep, beside the parameters that `-p` fixes.
pub struct Ranges<'a> {
    pub ranges: &'a [Range],
    pub fixed: &'a Params,
}

impl Ranges<'_> {
    /// Every point, with the last parameter changing fastest.
    pub fn by_rows(&self) -> Points<'_> {
        let start: Points = Box::new(iter::once(Ok(Point::new())));
        self.ranges.iter().fold(start, |points, range| {
            let extend = move |point: Result<Point>| {
                let point = point?;
                let values = range.values(&|name| self.value(&point, name))?;
                Ok(values.map(move |value| [&point[..], &[(range.name.clone(), value)]].concat()))
            };
            Box::new(points.map(extend).flatten_ok())
        })
    }

    /// (1, 1), (1, 2), (2, 1), (1, 3) and so on, or (1, 1), (2, 1), (1, 2) if `upwards`. Ends before the first
    /// point that is outside the ranges, so that the sequence has no gap.
    pub fn by_antidiagonals(&self, upwards: bool) -> Result<Points<'_>> {
        let misuse =
            || Error::Input("--antidiagonals needs two ranges, neither in terms of the other".into());
        let [one, other] = self.ranges else { return Err(misuse()) };
        let known = |name: &str| self.value(&[], name);
        let (rows, columns) = (one.values(&known)?, other.values(&known).map_err(|_| misuse())?);
        let places = (0..)
            .flat_map(move |sum| (0..=sum).map(move |k| if upwards { (sum - k, k) } else { (k, sum - k) }));
        Ok(Box::new(places.map_while(move |(row, column)| {
            let (row, column) = (rows.clone().nth(row)?, columns.clone().nth(column)?);
            Some(Ok(vec![(one.name.clone(), row), (other.name.clone(), column)]))
        })))
    }

    fn value(&self, point: &[(String, i64)], name: &str) -> Option<i64> {
        match self.ranges.iter().position(|range| range.name == name) {
            Some(index) => point.get(index).map(|setting| setting.1),
            None => match self.fixed.get(name)? {
                Param::Integer(value) => Some(*value),
                _ => None,
            },
        }
    }
}

pub fn expect_distinct(ranges: &[Range]) -> Result<()> {
    if let Some(name) = ranges.iter().map(|range| &range.name).duplicates().next() {
        return Err(Error::Input(format!(
            "{name} has two ranges; join them with a comma, as in {name}=1..4,8"
        )));
    }
    Ok(())
}

/// Such as `m = 3, n = 2`.
pub fn describe(point: &[(String, i64)]) -> String {
    point.iter().map(|(name, value)| format!("{name} = {value}")).join(", ")
}

/// Integers and names under `+`, `-`, `*`, `/` (which rounds down) and parentheses.
fn evaluate(text: &str, known: &dyn Fn(&str) -> Option<i64>) -> Result<i64, String> {
    let text = text.trim();
    if let Ok(number) = text.parse() {
        return Ok(number);
    }
    if text.len() > 200 {
        return Err("an expression is too long".to_owned());
    }
    for operators in ["+-", "*/"] {
        let mut depth = 0;
        let last = text.char_indices().rev().find(|&(at, c)| {
            depth += i32::from(c == ')') - i32::from(c == '(');
            depth == 0 && operators.contains(c) && !text[..at].trim_end().ends_with(['+', '-', '*', '/'])
        });
        let Some((at, operator)) = last else { continue };
        let left = if at == 0 && operator == '-' { 0 } else { evaluate(&text[..at], known)? };
        let right = evaluate(&text[at + 1..], known)?;
        let value = match operator {
            '+' => left.checked_add(right),
            '-' => left.checked_sub(right),
            '*' => left.checked_mul(right),
            _ => left.checked_div_euclid(right).filter(|_| right > 0),
        };
        return value.ok_or_else(|| format!("`{text}` is not an integer of at most 64 bits"));
    }
    match text.strip_prefix('(').and_then(|text| text.strip_suffix(')')) {
        Some(inner) => evaluate(inner, known),
        None => known(text).ok_or_else(|| format!("`{text}` is neither an integer nor an earlier parameter")),
    }
}
