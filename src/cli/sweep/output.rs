//! What `sweep` prints. A b-file or a data line holds only proved terms, and has no gap.

use std::collections::HashSet;
use std::iter;

use clap::ValueEnum;
use itertools::Itertools;
use num_bigint::BigInt;

use crate::answer::{Answer, Status};
use crate::cli::Session;
use crate::cli::progress::best_and_bound;
use crate::error::{Error, Result};
use crate::model::ranges::{Point, describe};
use crate::render::json::{self, Record};
use crate::render::{Fields, Report, duration};
use crate::{Conjecture, fit};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Measure {
    Optimum,
    Total,
    #[value(alias = "classes")]
    Fundamental,
}

impl Measure {
    const ALL: [Measure; 3] = [Measure::Optimum, Measure::Total, Measure::Fundamental];

    fn of(self, answer: &Answer) -> Option<BigInt> {
        match self {
            Measure::Optimum => answer.optimum.map(BigInt::from),
            Measure::Total => answer.total.clone().map(BigInt::from),
            Measure::Fundamental => answer.fundamental().map(BigInt::from),
        }
    }

    fn name(self) -> &'static str {
        ["optimum", "total", "fundamental"][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// A row of every measure for each entry.
    Rows,
    Csv,
    Json,
    /// One measure, with the last parameter across.
    Table {
        csv: bool,
    },
    /// With no offset, a term's index is the parameter's value.
    BFile {
        offset: Option<i64>,
    },
    DataLine,
    Fit {
        json: bool,
    },
}

impl Form {
    pub fn is_sequence(self) -> bool {
        matches!(self, Form::BFile { .. } | Form::DataLine)
    }
}

struct Entry {
    point: Point,
    term: Option<BigInt>,
    is_stopped: bool,
}

impl Entry {
    /// The parameters but the last.
    fn row(&self) -> &[(String, i64)] {
        &self.point[..self.point.len() - 1]
    }

    fn column(&self) -> &(String, i64) {
        &self.point[self.point.len() - 1]
    }
}

pub struct Output {
    form: Form,
    measure: Option<Measure>,
    entries: Vec<Entry>,
    /// What has been said on standard error, which need not be said for each entry.
    noted: HashSet<String>,
}

impl Output {
    pub fn new(form: Form, measure: Option<Measure>) -> Output {
        Output { form, measure, entries: Vec::new(), noted: HashSet::new() }
    }

    /// Says what the JSON of an entry holds, and the other forms have no place for.
    fn note_caveats(&mut self, session: &Session, point: &Point, report: &Report) {
        let (answer, at) = (report.answer, describe(point));
        let has_classes = self.measure != Some(Measure::Total) && answer.fundamental().is_some();
        let grids = report.puzzle.iter().flat_map(|puzzle| &puzzle.grids).map(|grid| format!("read {grid}"));
        grids.filter(|grid| self.noted.insert(grid.clone())).for_each(|grid| session.note(grid));
        let caveats = [
            answer.symmetries.filter(|_| has_classes).map(|asymmetry| asymmetry.to_string()),
            answer.on_word_of().map(|outsider| format!("the figures are {outsider}")),
        ];
        for caveat in caveats.into_iter().flatten().filter(|caveat| self.noted.insert(caveat.clone())) {
            session.note(format!("warning: first with {at}, {caveat}"));
        }
        if answer.status == Status::Stopped && matches!(self.form, Form::Csv | Form::Table { .. }) {
            session.note(format!("stopped at {at}{}", known(answer)));
        }
    }

    pub fn add(&mut self, session: &Session, point: &Point, report: &Report) -> Result<()> {
        let (answer, is_first) = (report.answer, self.entries.is_empty());
        let (term, is_stopped) =
            (self.measure.and_then(|it| it.of(answer)), answer.status == Status::Stopped);
        match (self.form, &term) {
            (Form::Rows | Form::Fit { json: false }, _) => session.print(row(point, report, is_first))?,
            (Form::Csv, _) => session.print(csv_row(point, report, is_first))?,
            (Form::Json | Form::Fit { json: true }, _) => session.print(report.json())?,
            (Form::Table { .. }, _) | (Form::DataLine, Some(_)) => {}
            (Form::BFile { offset }, Some(term)) => {
                let index =
                    offset.map_or(point[0].1.into(), |first| BigInt::from(first) + self.entries.len());
                session.print(format!("{index} {term}"))?;
            }
            (Form::BFile { .. } | Form::DataLine, None) => {
                let (at, what) =
                    (describe(point), if self.form == Form::DataLine { "data line" } else { "b-file" });
                if !is_stopped {
                    let lack = if answer.status == Status::Impossible { "solution" } else { "objective" };
                    return Err(Error::Input(format!(
                        "with {at} there is no {lack}, so the {what} has no term"
                    )));
                }
                session.note(format!("stopped at {at}, which is left out of the {what}{}", known(answer)));
            }
        }
        if !matches!(self.form, Form::Json | Form::Fit { json: true }) {
            self.note_caveats(session, point, report);
        }
        self.entries.push(Entry { point: point.clone(), term, is_stopped });
        // An entry that does not heed the stop is reported just before the process ends.
        if is_stopped && session.is_stopping() { self.finish(session) } else { Ok(()) }
    }

    /// Prints what needs all the entries, once.
    pub fn finish(&mut self, session: &Session) -> Result<()> {
        let entries = std::mem::take(&mut self.entries);
        let terms = || entries.iter().filter_map(|entry| entry.term.as_ref());
        match (self.form, self.measure) {
            (Form::DataLine, _) if terms().next().is_some() => session.print(terms().join(", ")),
            (Form::Table { csv }, _) if !entries.is_empty() => session.print(table(&entries, csv)),
            (Form::Fit { json }, Some(measure)) => {
                let mut rows = entries.chunk_by(|one, other| one.row() == other.row());
                rows.try_for_each(|row| session.print(fitted(row, measure, json)))
            }
            _ => Ok(()),
        }
    }
}

/// What a stopped entry had found, such as `, best 20, bound 23`.
fn known(answer: &Answer) -> String {
    let found = answer.at_least.as_ref().map(|found| format!(", at least {found} solutions"));
    [best_and_bound(answer.best, answer.bound), found.unwrap_or_default()].concat()
}

/// A measure that is not known is `?`, and one that does not exist is `-`.
fn cell(known: Option<impl ToString>, is_stopped: bool) -> String {
    known.map_or_else(|| if is_stopped { "?" } else { "-" }.to_owned(), |known| known.to_string())
}

fn row(point: &Point, report: &Report, is_first: bool) -> String {
    let (answer, is_stopped) = (report.answer, report.answer.status == Status::Stopped);
    let line = |values: Vec<String>, [optimum, total, classes, time]: [&str; 4]| {
        let widths = point.iter().map(|(name, _)| name.len().max(3));
        let values = values.iter().zip(widths).map(|(value, width)| format!("{value:>width$}")).join("  ");
        format!("{values}  {optimum:>7}  {total:>15}  {classes:>15}  {time:>8}")
    };
    let at_least = answer.at_least.as_ref().map(|found| format!(">= {found}"));
    let row = line(
        point.iter().map(|(_, value)| value.to_string()).collect(),
        [
            &cell(answer.optimum, is_stopped),
            &cell(answer.total.as_ref().map(ToString::to_string).or(at_least), is_stopped),
            &cell(answer.fundamental(), is_stopped),
            &duration(report.seconds),
        ],
    );
    let names = point.iter().map(|(name, _)| name.clone()).collect();
    let header = is_first.then(|| line(names, ["optimum", "total", "classes", "time"]) + "\n");
    let remark = is_stopped.then(|| format!("  stopped{}", best_and_bound(answer.best, answer.bound)));
    format!("{}{row}{}", header.unwrap_or_default(), remark.unwrap_or_default())
}

fn csv_row(point: &Point, report: &Report, is_first: bool) -> String {
    let (names, values) = (point.iter().map(|it| &it.0).join(","), point.iter().map(|it| it.1).join(","));
    let header =
        is_first.then(|| format!("{names},status,{},seconds\n", Measure::ALL.map(Measure::name).join(",")));
    let terms = Measure::ALL.map(|measure| measure.of(report.answer).iter().join("")).join(",");
    format!(
        "{}{values},{},{terms},{}",
        header.unwrap_or_default(),
        report.status(),
        json::seconds(report.seconds)
    )
}

fn table(entries: &[Entry], csv: bool) -> String {
    let columns = entries.iter().map(Entry::column).sorted().dedup().collect_vec();
    let header = entries[0].row().iter().map(|(name, _)| name.clone());
    let mut lines =
        vec![header.chain(columns.iter().map(|(name, value)| format!("{name}={value}"))).collect_vec()];
    let rows = entries.iter().into_group_map_by(|entry| entry.row());
    for row in entries.iter().map(Entry::row).unique() {
        let mut cells = vec![String::new(); columns.len()];
        for entry in &rows[row] {
            cells[columns.partition_point(|&column| column < entry.column())] =
                cell(entry.term.as_ref(), entry.is_stopped);
        }
        lines.push(row.iter().map(|(_, value)| value.to_string()).chain(cells).collect());
    }
    let width = |column| lines.iter().map(|line: &Vec<String>| String::len(&line[column])).max().unwrap_or(0);
    let widths = (0..lines[0].len()).map(width).collect_vec();
    let write = |line: &Vec<String>| match csv {
        true => line.join(","),
        false => iter::zip(line, &widths)
            .map(|(text, width)| format!("{text:>width$}"))
            .join("  ")
            .trim_end()
            .to_owned(),
    };
    lines.iter().map(write).join("\n")
}

/// The conjecture for one row of entries.
fn fitted(row: &[Entry], measure: Measure, json: bool) -> String {
    let terms = row.iter().filter_map(|entry| Some((entry.column().1, entry.term.clone()?))).collect();
    let (name, fixed) = (&row[0].column().0, row[0].row());
    let conjecture = fit(name, &terms);
    if json {
        let record = |it: &Conjecture| {
            Record::default()
                .with("kind", it.kind())
                .with("formula", it.formula())
                .with("from", it.holds_from())
                .with("fitted", it.fitted())
                .with("confirmed", it.confirmed())
        };
        let params = fixed.iter().fold(Record::default(), |record, (name, value)| record.with(name, value));
        let heading =
            Record::default().with("fit", measure.name()).with("params", params).with("variable", name);
        return heading.maybe("conjecture", conjecture.as_ref().map(record)).to_string();
    }
    let subject =
        iter::once(measure.name().to_owned()).chain((!fixed.is_empty()).then(|| describe(fixed))).join(", ");
    let fields = Fields::default().with("fit", subject);
    let fields = match conjecture {
        Some(it) => fields.with_conjecture(name, &it),
        None => fields.with("conjecture", "none that other terms confirm; more terms may show one"),
    };
    format!("\n{fields}")
}
