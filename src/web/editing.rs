//! What the editor and the fields need. `read` evaluates nothing, so it is safe on a stranger's text.

use serde::Serialize;

use super::host::send;
use super::message::{Figure, Message, View};
use super::mistake::Mistake;
use super::request::Subject;
use crate::error::{Error, Result};
use crate::lang::syntax::{Form, StatementKind};
use crate::lang::{Highlight, highlight, keywords};
use crate::model::Model;
use crate::render::Fields;

/// A line for each way of using a built-in: that use, a tab, and what it means.
const HELP: &str = include_str!("help.tsv");

/// A larger picture that nobody asked for would hold up the typing.
const MOST_SQUARES_DRAWN: usize = 2500;

/// A word that can be completed.
#[derive(Serialize)]
pub struct Word {
    pub name: &'static str,
    /// Empty for a keyword.
    pub usage: &'static str,
    pub help: &'static str,
}

#[derive(Default, Serialize)]
pub struct Reading {
    /// From, to and class, with places counted in UTF-16.
    highlights: Vec<(usize, usize, &'static str)>,
    mistake: Option<Mistake>,
    /// Given if the text can be parsed.
    outline: Option<Outline>,
}

#[derive(Serialize)]
struct Outline {
    statement: String,
    cases: Vec<String>,
    /// Those of the chosen case or, if there is no such case, of the model.
    params: Vec<ParamField>,
}

#[derive(Serialize)]
pub struct ParamField {
    pub name: String,
    pub sort: ParamSort,
    /// The model's own value, as it is written.
    pub own: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ParamSort {
    Integer,
    Diagram,
    List,
}

pub fn all_words() -> impl Iterator<Item = Word> {
    let built_in = HELP.lines().filter_map(|line| {
        let (usage, help) = line.split_once('\t')?;
        Some(Word { name: usage.split('(').next()?, usage, help })
    });
    built_in.chain(keywords().map(|name| Word { name, usage: "", help: "" }))
}

pub fn words() -> Result<()> {
    send(Message::Words { words: all_words().collect() });
    Ok(())
}

pub fn read(subject: &Subject) -> Result<()> {
    let mut reading = Reading { highlights: highlights(&subject.text), ..Reading::default() };
    match subject.model() {
        Ok(crate::Model(model)) => {
            let cases = model.cases();
            let params = params(&model, subject.case().filter(|_| cases.contains(&subject.case)))?;
            reading.outline = Some(Outline { statement: model.statement(), cases, params });
        }
        Err(error) => reading.mistake = Some(Mistake::within(subject, &error).ok_or(error)?),
    }
    send(Message::Reading(reading));
    Ok(())
}

fn highlights(text: &str) -> Vec<(usize, usize, &'static str)> {
    let (mut bytes, mut units) = (0, 0);
    let mut advance = |to: usize| {
        units += text[bytes..to].encode_utf16().count();
        bytes = to;
        units
    };
    let class = |highlight| match highlight {
        Highlight::Keyword => "keyword",
        Highlight::Comment => "comment",
        Highlight::Text => "text",
        Highlight::Number => "number",
    };
    highlight(text)
        .into_iter()
        .map(|(place, it)| (advance(place.start), advance(place.end), class(it)))
        .collect()
}

pub fn params(model: &Model, case: Option<&str>) -> Result<Vec<ParamField>> {
    let fields = model.statements_in_force(case)?.into_iter().filter_map(|statement| {
        let StatementKind::Param { name, value } = &statement.kind else { return None };
        let (sort, span) = match value.form {
            Form::Diagram(inside) => (ParamSort::Diagram, inside),
            Form::List(_) | Form::ListOf(..) => (ParamSort::List, value.span),
            _ => (ParamSort::Integer, value.span),
        };
        Some(ParamField { name: model.word(*name).into(), sort, own: model.text()[span.range()].into() })
    });
    Ok(fields.collect())
}

pub fn draw(puzzle: &crate::Puzzle) -> Result<()> {
    let is_small = puzzle.ground.layout.board.squares().count() <= MOST_SQUARES_DRAWN;
    let figures = if is_small { vec![Figure::of_picture(&puzzle.unsolved())] } else { Vec::new() };
    send(Message::Answer(View { fields: Fields::about(&puzzle.ground), figures, ..View::default() }));
    Ok(())
}

/// The cells of a diagram parameter, as the model reads them.
pub fn cells(subject: &Subject, param: &str) -> Result<()> {
    let model = subject.model()?;
    let mut variant = subject.variant(&model)?;
    for field in params(&model.0, subject.case())?.into_iter().filter(|field| field.name == param) {
        variant.params.entry(field.name).or_insert_with(|| field.own.as_str().into());
    }
    let puzzle = model.ground(&variant)?;
    let read = puzzle.grids().iter().find(|read| read.param == param);
    let read = read.ok_or_else(|| Error::Input(format!("no rule reads the diagram `{param}`")))?;
    send(Message::Cells { rows: read.grid.rows.clone() });
    Ok(())
}
