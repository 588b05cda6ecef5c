//! The questions whose answers come one by one: lists, claims and sweeps.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use itertools::Itertools;
use num_bigint::BigInt;

use super::host::send;
use super::message::{ClaimRow, Figure, Message, TermRow, View};
use super::questions::Asking;
use super::request::{Measure, Page, Request, Subject};
use crate::answer::ClaimReport;
use crate::error::{Error, Result};
use crate::model::ranges::{Range, Ranges, describe, expect_distinct};
use crate::render::escapes::for_terminal;
use crate::render::json::{self, Record};
use crate::render::{Fields, caption, duration};
use crate::{Answer, Model, Options, Solution, fit};

pub fn list(asking: &Asking, &Page { skip, take, classes }: &Page, options: &Options) -> Result<()> {
    let (puzzle, mut seen) = (asking.begin(options)?, 0);
    let mut visit = |solution: Solution, class_size| {
        seen += 1;
        if seen > skip + take {
            return ControlFlow::Break(());
        } else if seen > skip {
            let record = Record::default().with("solution", solution.json()).maybe("class_size", class_size);
            let figure = Figure::of_solution(&solution).captioned(caption(seen, class_size));
            send(Message::Board { figure, json: record.to_string() });
        }
        ControlFlow::Continue(())
    };
    match classes {
        true => puzzle.list_classes(options, |solution, size| visit(solution, Some(size)))?,
        false => puzzle.list(options, |solution| visit(solution, None))?,
    }
    send(Message::PageEnd { has_more: seen > skip + take });
    if seen == 0 {
        let bound = options.bound.map(|bound| format!(" of {bound} or better")).unwrap_or_default();
        let fields = Fields::about(&puzzle.ground).with("status", format!("there is no solution{bound}"));
        send(Message::Answer(View { fields, ..View::default() }));
    }
    Ok(())
}

/// Every claim of the model, as it is written.
pub fn check(subject: &Subject, options: &Options) -> Result<()> {
    let model = subject.model()?;
    if model.0.claims().is_empty() {
        return Err(Error::Input(
            "the model makes no claim; add one such as `claim \"a\": total is 92`".into(),
        ));
    }
    Model::check_each(&[model], &|_| true, &BTreeMap::new(), None, options, &mut |report, _| {
        send(Message::Claim(claim_row(report)));
        Ok(ControlFlow::Continue(()))
    })
}

fn claim_row(report: ClaimReport) -> ClaimRow {
    let (json, checked) = (json::claim(&report).to_string(), report.checked.as_ref());
    ClaimRow {
        holds: checked.is_ok_and(|checked| checked.holds),
        value: checked.map_or_else(|error| for_terminal(&error.to_string()), |it| it.value.to_string()),
        expected: checked.ok().map(|checked| checked.expected.to_string()),
        printed: checked.ok().and_then(|checked| checked.printed.as_ref()).map(ToString::to_string),
        id: report.claim.id,
        line: report.claim.line,
        json,
    }
}

/// Ends with a conjecture, if there is one parameter and its terms suggest a formula.
pub fn sweep(request: &Request, ranges: &str, measure: Measure) -> Result<()> {
    if request.bound.is_some() {
        return Err(Error::Input("a sweep takes no bound, so clear that field".into()));
    }
    let ranges = ranges.split('=').map(str::trim).join("=");
    let ranges: Vec<Range> =
        ranges.split_whitespace().map(Range::parse).try_collect().map_err(Error::Input)?;
    if ranges.is_empty() {
        return Err(Error::Input("a sweep needs a range, such as n=4..12".into()));
    }
    expect_distinct(&ranges)?;
    let model = request.subject.model()?;
    let (base, mut terms) = (request.subject.variant(&model)?, BTreeMap::new());
    for point in (Ranges { ranges: &ranges, fixed: &base.params }).by_rows() {
        let (point, mut variant, asking) = (point?, base.clone(), Asking::new(request));
        variant.params.extend(point.iter().map(|(name, value)| (name.clone(), (*value).into())));
        let options = &Options { classes: measure == Measure::Fundamental, ..request.options() };
        let puzzle = model.ground_under(&variant, options)?;
        if measure == Measure::Optimum && puzzle.ground.objective.is_none() {
            return Err(Error::Input(
                "the model has no `minimize` or `maximize`, so it has no optimum".into(),
            ));
        }
        asking.watch(&puzzle, &options.control);
        let answer = if measure == Measure::Optimum { puzzle.solve(options) } else { puzzle.count(options) }?;
        if let Some(asymmetry) = answer.symmetries {
            send(Message::Warning { text: format!("with {}, {asymmetry}", describe(&point)) });
        }
        let (report, term) = (asking.report(&puzzle, &answer.full), term(&answer, measure));
        terms.extend(term.clone().map(|term| (point[0].1, term)));
        let (status, time, json) = (report.status(), duration(report.seconds), report.json().to_string());
        send(Message::Term(TermRow { point, status, term: term.map(|term| term.to_string()), time, json }));
    }
    let conjecture = match &ranges[..] {
        [only] => fit(&only.name, &terms).map(|it| Fields::default().with_conjecture(&only.name, &it)),
        _ => None,
    };
    send(Message::Answer(View { fields: conjecture.unwrap_or_default(), ..View::default() }));
    Ok(())
}

fn term(answer: &Answer, measure: Measure) -> Option<BigInt> {
    match measure {
        Measure::Optimum => answer.optimum.map(BigInt::from),
        Measure::Total => answer.total.clone().map(BigInt::from),
        Measure::Fundamental => answer.fundamental.clone().map(BigInt::from),
    }
}
