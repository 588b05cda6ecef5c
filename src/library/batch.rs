//! One question about each of many grids.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::grids::Entry;
use super::in_order::in_order;
use super::model::owned;
use super::{Grids, Model, Puzzle};
use crate::answer::Options;
use crate::error::{Error, Result};
use crate::memory;
use crate::model::Param;
use crate::puzzle::Variant;

/// A model with many values for its diagrams.
#[derive(Clone)]
pub struct Batch {
    model: Model,
    variant: Variant,
    /// For each parameter that varies, its grids. All have as many.
    columns: Vec<(String, Vec<Entry>)>,
}

/// What came of one grid.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row<T> {
    /// Its file and, if that holds many, its first line, as in `daily.txt:12`. In JSON the number is its place.
    pub source: String,
    /// The words above it or beside it in the file.
    pub title: Option<String>,
    /// `None` if the model did not take it.
    pub puzzle: Option<Puzzle>,
    /// The answer, or why there is none.
    pub outcome: Result<T>,
}

impl Model {
    /// A puzzle for each of some grids. Where several parameters have many, they are paired in order. A text that
    /// the model takes as one grid is not cut up.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// let grids = dudeney::Grids::parse("two", "................\n11..............");
    /// let batch = dudeney::Model::find("sudoku")?.batch(None, &[], &[("grid", grids)])?;
    /// let mut totals = Vec::new();
    /// batch.each(&dudeney::Options::default(), dudeney::Puzzle::count, |row| {
    ///     totals.push(row.outcome.ok().and_then(|answer| answer.total));
    ///     ControlFlow::Continue(())
    /// });
    /// assert_eq!(totals, [Some(288u32.into()), Some(0u32.into())]);
    /// # Ok::<(), dudeney::Error>(())
    /// ```
    pub fn batch(
        &self,
        case: Option<&str>,
        params: &[(&str, Param)],
        grids: &[(&str, Grids)],
    ) -> Result<Batch> {
        let variant = Variant { case: case.map(str::to_owned), params: owned(params) };
        self.batch_under(variant, grids, false, &Options::default())
    }

    /// With `is_cut`, a text is cut up wherever it can be.
    pub(crate) fn batch_under(
        &self,
        mut variant: Variant,
        grids: &[(&str, Grids)],
        is_cut: bool,
        options: &Options,
    ) -> Result<Batch> {
        let known = self.parameters(variant.case.as_deref())?;
        let mut given = variant.params.keys().map(String::as_str).chain(grids.iter().map(|it| it.0));
        if let Some(unknown) = given.find(|name| !known.contains(name)) {
            let known = crate::model::in_force::choices("parameters", &known);
            return Err(Error::Input(format!("{} has no parameter `{unknown}`; {known}", self.name())));
        }
        variant
            .params
            .extend(grids.iter().filter_map(|(name, grids)| Some((name.to_string(), grids.whole()?))));
        let mut columns = Vec::new();
        for (name, grids) in grids {
            let is_one = |whole: Param| {
                let mut variant = variant.clone();
                variant.params.insert(name.to_string(), whole);
                match (!is_cut).then(|| self.ground_under(&variant, options)) {
                    Some(Err(Error::Stopped)) => Err(Error::Stopped),
                    outcome => Ok(matches!(outcome, Some(Ok(_)))),
                }
            };
            columns.push((name.to_string(), grids.entries(is_one, &options.control)?));
        }
        // A lone grid goes with each of the others.
        if columns.iter().any(|column| column.1.len() != 1) {
            columns.retain(|(name, entries)| entries.len() != 1 || !variant.params.contains_key(name));
        }
        if columns.is_empty() || !columns.iter().map(|column| column.1.len()).all_equal() {
            let sizes =
                columns.iter().map(|(name, entries)| format!("; `{name}` has {}", entries.len())).join("");
            return Err(Error::Input(format!("a batch needs grids, and as many for each parameter{sizes}")));
        }
        columns.iter().for_each(|(name, _)| _ = variant.params.remove(name));
        Ok(Batch { model: self.clone(), variant, columns })
    }
}

impl Batch {
    /// The number of grids.
    pub fn len(&self) -> usize {
        self.columns[0].1.len()
    }

    /// Whether there is no grid.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Asks about each grid, on all the threads, and visits the rows in order until the visitor breaks. A grid that
    /// fails does so alone. Once the run is stopped, each row that is left has [`Error::Stopped`].
    pub fn each<T: Send>(
        &self,
        options: &Options,
        ask: impl Fn(&Puzzle, &Options) -> Result<T> + Sync,
        mut visit: impl FnMut(Row<T>) -> ControlFlow<()>,
    ) {
        let (threads, control) = (options.threads.min(memory::most_threads()), options.control.child());
        let options = Options { threads: (threads / self.len().max(1)).max(1), ..options.for_many() };
        let row = |number: usize| {
            let options = Options { control: control.child_without_progress(), ..options.clone() };
            let Entry { source, title, .. } = self.columns[0].1[number].clone();
            match control.check().and_then(|()| self.puzzle(number, &options)) {
                Ok(puzzle) => Row { source, title, outcome: ask(&puzzle, &options), puzzle: Some(puzzle) },
                Err(error) => Row { source, title, outcome: Err(error), puzzle: None },
            }
        };
        let mut done = 0;
        in_order(self.len(), threads, row, |row| {
            done += 1;
            control.report_share(f64::from(done) / self.len() as f64);
            let flow = visit(row);
            flow.is_break().then(|| control.stop());
            flow
        });
    }

    /// The rows from this one on, for a caller that will wait for them no longer.
    pub(crate) fn stopped_rows<T>(&self, first: usize) -> impl Iterator<Item = Row<T>> {
        let entries = self.columns[0].1.iter().skip(first).cloned();
        entries.map(|Entry { source, title, .. }| Row {
            source,
            title,
            puzzle: None,
            outcome: Err(Error::Stopped),
        })
    }

    fn puzzle(&self, number: usize, options: &Options) -> Result<Puzzle> {
        let mut variant = self.variant.clone();
        for (name, entries) in &self.columns {
            variant.params.insert(name.clone(), entries[number].value.clone()?);
        }
        self.model.ground_under(&variant, options)
    }
}
