//! An answer in words and as JSON. Only what was proved is called an optimum or a total.

use std::collections::BTreeMap;

use itertools::Itertools;
use num_bigint::BigUint;

use super::escapes::style;
use super::json::{self, Record};
use super::{Fields, Look, Scene, duration};
use crate::answer::{Answer, Outsider, Status};
use crate::puzzle::{Placement, Puzzle, Sense, Variant};
use crate::runtime::Counters;

pub struct Report<'a> {
    pub model: &'a str,
    pub variant: &'a Variant,
    /// `None` if the run stopped before the rules were ground.
    pub puzzle: Option<&'a Puzzle>,
    /// The bound on the objective that the question set.
    pub asked_for: Option<i64>,
    /// The symmetries that the question asked a board to have.
    pub symmetric: &'a [String],
    pub answer: &'a Answer,
    pub seconds: f64,
}

impl Report<'_> {
    pub fn status(&self) -> &'static str {
        match self.answer.status {
            Status::Proved => "proved",
            Status::Impossible => "impossible",
            Status::Stopped => "stopped",
        }
    }

    pub fn scene(&self) -> Option<Scene<'_>> {
        Some(Scene::new(self.puzzle?, self.answer.solution.as_ref()?))
    }

    pub fn json(&self) -> Record {
        let answer = self.answer;
        let classes_of = answer.classes_of.as_ref().map(|classes| {
            classes.iter().map(|(size, number)| (*size, json::count(number))).collect::<BTreeMap<_, _>>()
        });
        let totals_by = answer.totals_by.as_ref().map(|totals| {
            totals
                .iter()
                .map(|(value, total)| (value.to_string(), json::count(total)))
                .collect::<serde_json::Map<_, _>>()
        });
        let solution = self.puzzle.zip(answer.solution.as_ref());
        json::heading(self.model, self.variant)
            .maybe("grids", self.puzzle.and_then(json::grids))
            .maybe("symmetric", Some(self.symmetric).filter(|names| !names.is_empty()))
            .with("status", self.status())
            .maybe("on_word_of", answer.on_word_of())
            .maybe("optimum", answer.optimum)
            .maybe("best", answer.best)
            .maybe("bound", answer.bound)
            .maybe("total", answer.total.as_ref().map(json::count))
            .maybe("totals_by", totals_by)
            .maybe("at_least", answer.at_least.as_ref().map(json::count))
            .maybe("fundamental", answer.fundamental().as_ref().map(json::count))
            .maybe("classes_of", classes_of)
            .maybe("symmetries", answer.symmetries)
            .maybe("engine", self.engine())
            .with("seconds", json::seconds(self.seconds))
            .maybe("solution", solution.map(|(puzzle, placement)| json::solution(puzzle, placement)))
    }

    /// `second` is given if it is known whether there is a second solution.
    pub fn json_with_second(&self, second: Option<Option<&Placement>>) -> Record {
        let record = self.json().maybe("unique", second.map(|second| second.is_none()));
        match (self.puzzle.zip(self.answer.solution.as_ref()), second) {
            (Some((puzzle, first)), Some(Some(second))) => {
                let differences = puzzle.layout.board.names(first.differences(second, &puzzle.layout));
                record.with("second", json::solution(puzzle, second)).with("differences", differences)
            }
            (_, Some(None)) => record.maybe("on_word_of", Outsider::named(self.answer.engine)),
            _ => record,
        }
    }

    pub fn fields(&self) -> Fields {
        let answer = self.answer;
        let unground = || Fields::default().with("model", self.variant.heading(self.model));
        let fields = self.puzzle.map_or_else(unground, Fields::about).with("status", self.verdict());
        self.objective(fields)
            .maybe("total", answer.total.as_ref().map(|total| style(total).bold()))
            .maybe("at least", answer.at_least.as_ref())
            .maybe("fundamental", answer.fundamental())
            .maybe("classes", answer.classes_of.as_ref().filter(|sizes| !sizes.is_empty()).map(class_sizes))
            .maybe("symmetries", answer.symmetries.filter(|_| answer.classes_of.is_some()))
    }

    /// A table, if the solutions were counted by a value.
    pub fn totals_by(&self) -> String {
        self.answer.totals_by.as_ref().map_or(String::new(), totals_by)
    }

    pub fn text(&self, look: Look) -> String {
        let fields = format!("{}{}", self.fields(), self.totals_by());
        match self.scene() {
            Some(scene) => format!("{fields}\n{}", scene.text(look)),
            None => fields,
        }
    }

    /// Adds what is known of the objective.
    fn objective(&self, fields: Fields) -> Fields {
        let Answer { status, optimum, best, bound, .. } = *self.answer;
        let sense = self.puzzle.and_then(|puzzle| puzzle.objective.as_ref()).map(|objective| objective.sense);
        let (extreme, at_best) =
            if sense == Some(Sense::Minimize) { ("minimum", "at least") } else { ("maximum", "at most") };
        let asked_for = self.asked_for.filter(|_| status != Status::Impossible);
        let doubt = if best == bound { String::new() } else { format!(" (not proved to be the {extreme})") };
        fields
            .maybe(
                "only",
                (!self.symmetric.is_empty())
                    .then(|| format!("boards kept by {}", self.symmetric.join(" and "))),
            )
            .maybe("asked for", asked_for.map(|value| format!("{value} or better")))
            .maybe("optimum", optimum.map(|optimum| format!("{} (the {extreme})", style(optimum).bold())))
            .maybe("best", best.map(|best| format!("{best}{doubt}")))
            .maybe("bound", bound.map(|bound| format!("the {extreme} is {at_best} {bound}")))
    }

    fn engine(&self) -> Option<&'static str> {
        Some(self.answer.engine).filter(|name| !name.is_empty())
    }

    fn verdict(&self) -> String {
        let sort = if self.symmetric.is_empty() { "" } else { "symmetric " };
        let meaning = match (self.answer.status, self.asked_for) {
            (Status::Proved, _) => String::new(),
            (Status::Impossible, None) => format!(": there is no {sort}solution"),
            (Status::Impossible, Some(bound)) => format!(": there is no {sort}solution of {bound} or better"),
            (Status::Stopped, _) if self.answer.total.is_some() => {
                ": the total is proved, but the classes are missing".to_owned()
            }
            (Status::Stopped, _) => ": the answer is unproved".to_owned(),
        };
        let effort = self.engine().map(str::to_owned).into_iter().chain([duration(self.seconds)]).join(", ");
        let word = match (self.answer.on_word_of(), self.answer.status) {
            (None, _) => String::new(),
            (Some(outsider), Status::Proved) => format!(" only {outsider}"),
            (Some(outsider), Status::Impossible) => format!(", {outsider}"),
            (Some(outsider), Status::Stopped) => format!("; any bound or total is {outsider}"),
        };
        format!("{}{meaning}{word} ({effort})", self.status())
    }
}

fn class_sizes(classes: &BTreeMap<u64, BigUint>) -> String {
    classes.iter().rev().map(|(size, number)| format!("{number} of size {size}")).join(", ")
}

fn totals_by(totals: &BTreeMap<i64, BigUint>) -> String {
    let width = totals.keys().map(|value| value.to_string().len()).fold("value".len(), usize::max);
    let rows = totals.iter().map(|(value, total)| format!("{value:>width$}  {total}\n")).join("");
    if rows.is_empty() {
        rows
    } else {
        format!("\n{}\n{rows}", style(format!("{:>width$}  total", "value")).dim())
    }
}

/// A paragraph for each stage and engine.
pub fn statistics(counters: &Counters) -> String {
    let paragraph = |(stage, counters): (&&str, &BTreeMap<&'static str, u64>)| {
        let rows = counters
            .iter()
            .filter(|(_, amount)| **amount > 0)
            .map(|(name, amount)| format!("{amount:>15}  {name}\n"));
        Some(rows.collect::<String>())
            .filter(|rows| !rows.is_empty())
            .map(|rows| format!("\n{}\n{rows}", style(stage).bold()))
    };
    counters.iter().filter_map(paragraph).collect()
}
