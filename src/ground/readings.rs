//! Chooses among the readings of the diagrams that were given as parameters.
//!
//! The model is ground once for each combination of readings. A reading is allowed if every `expect` holds and no
//! cell would be dropped. Exactly one must be.

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Grounder;
use super::builder::{Grounded, StopCheck};
use super::diagrams::Drawing;
use crate::board::{self, Board, EMPTY, HOLE, Reading, Sought, canonical_cell};
use crate::error::Result;
use crate::lang::{Diagnostic, Span};
use crate::model::Model;
use crate::position::symbols;
use crate::puzzle::{GridRead, Puzzle, Variant};

/// A file with more readings than this is refused.
const MOST_TRIED: usize = 64;

/// What the rules ask of a diagram's cells.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Query {
    /// Where this cell is.
    Cell(String),
    /// Which cells hold this text.
    Part(String),
    Numbers,
    All,
}

/// The state of one attempt to ground a model with given diagrams.
#[derive(Default)]
pub struct Attempt {
    /// For each choice so far, in order: the option to take, and how many there are.
    choices: Vec<(usize, usize)>,
    made: usize,
    /// The cells of the diagram that the model itself has for each parameter.
    own_cells: Vec<(Span, FxHashSet<String>)>,
    taken: Vec<Taken>,
    /// Whether it failed only for a cell that no rule reads, which says more than a failed `expect`.
    has_dropped_a_cell: bool,
}

/// The reading that an attempt took for one parameter.
struct Taken {
    name: Span,
    text: Arc<str>,
    reading: Reading,
    read_as_empty: Vec<String>,
    queries: FxHashSet<Query>,
}

impl Attempt {
    fn choose(&mut self, options: usize) -> usize {
        if self.made == self.choices.len() {
            self.choices.push((0, options));
        }
        self.made += 1;
        self.choices[self.made - 1].0
    }

    /// The attempt that makes the next combination of choices.
    fn next(mut self) -> Option<Attempt> {
        let last = self.choices.iter().rposition(|&(taken, options)| taken + 1 < options)?;
        self.choices.truncate(last + 1);
        self.choices[last].0 += 1;
        Some(Attempt { choices: self.choices, ..Attempt::default() })
    }

    fn own_cells(&self, name: Span) -> &FxHashSet<String> {
        &self.own_cells.iter().find(|own| own.0 == name).expect("a parameter is declared before use").1
    }

    /// Such as `` `grid` as 9 by 9 from line 2 ``.
    fn describe(&self, model: &Model) -> String {
        let one = |taken: &Taken| {
            let ([files, ranks], name) = (taken.reading.grid.size(), &model.text()[taken.name.range()]);
            format!("`{name}` as {files} by {ranks} {}", taken.reading.manner).trim_end().to_owned()
        };
        self.taken.iter().map(one).join(" and ")
    }
}

impl Model {
    /// The rules of one case, with its parameters settled.
    pub(crate) fn puzzle(&self, variant: &Variant) -> Result<Puzzle> {
        self.puzzle_until(variant, || Ok(()))
    }

    /// The same, unless `stop_check` fails first. It is called about every millisecond.
    pub(crate) fn puzzle_until(
        &self,
        variant: &Variant,
        stop_check: impl Fn() -> Result<()> + 'static,
    ) -> Result<Puzzle> {
        let stop_check: StopCheck = Rc::new(stop_check);
        let mut allowed: Option<(Puzzle, String)> = None;
        let mut refused = Vec::new();
        let mut pending = Some(Attempt::default());
        while let Some(attempt) = pending {
            let mut grounder = Grounder::new(self, variant)?;
            grounder.attempt = Some(attempt);
            grounder.builder.stop_check = Some(stop_check.clone());
            let outcome = grounder.declare().and_then(|()| grounder.ground());
            if let Some(interruption) = grounder.builder.interruption.take() {
                return Err(interruption);
            }
            let attempt = grounder.attempt.take().expect("it was set above");
            let description = attempt.describe(self);
            match (outcome, &allowed) {
                (Ok(()), Some((_, other))) => {
                    return Err(self.draw(ambiguity(&attempt, other, &description)));
                }
                (Ok(()), None) => {
                    let grids = attempt.taken.iter().map(|taken| taken.report(self)).collect();
                    allowed = Some((Puzzle { grids, ..grounder.into_puzzle()? }, description));
                }
                // A reading that is too large to try has not been ruled out.
                (Err(mistake), _) if attempt.taken.is_empty() || grounder.builder.is_overworked() => {
                    return Err(self.draw(mistake));
                }
                (Err(mistake), _) if refused.len() == MOST_TRIED => {
                    return Err(
                        self.draw(mistake.note("the file can be read in too many ways to try them all"))
                    );
                }
                (Err(mistake), _) => refused.push((attempt.has_dropped_a_cell, mistake, description)),
            }
            pending = attempt.next();
        }
        if let Some((puzzle, _)) = allowed {
            return Ok(puzzle);
        }
        let nearest = refused.iter().position(|refusal| refusal.0).unwrap_or(0);
        let (_, mistake, description) = refused.remove(nearest);
        let others = refused.iter().take(3).map(|(_, _, other)| format!("nor does the model allow {other}"));
        Err(self.draw(mistake.note(format!("this reads {description}")).notes(others)))
    }

    /// The same, for the parameters of a certificate or a job. What was accepted once is not questioned again.
    pub(crate) fn stored_puzzle(&self, variant: &Variant) -> Result<Puzzle> {
        let mut grounder = Grounder::new(self, variant)?;
        grounder.declare().and_then(|()| grounder.ground()).map_err(|mistake| self.draw(mistake))?;
        grounder.into_puzzle()
    }
}

fn ambiguity(attempt: &Attempt, one: &str, other: &str) -> Diagnostic {
    let mistake =
        attempt.taken[0].name.mistake(format!("the file can be read in two ways: {one}, or {other}"));
    mistake.note(
        "save just the rows, with `.` in each empty cell; or say with `expect` which grids the model takes",
    )
}

impl Taken {
    fn report(&self, model: &Model) -> GridRead {
        let Reading { grid, skipped, .. } = self.reading.clone();
        let ([width, height], param) = (grid.size(), model.text()[self.name.range()].to_owned());
        GridRead {
            param,
            width,
            height,
            skipped,
            read_as_empty: self.read_as_empty.clone(),
            grid: grid.into(),
        }
    }

    fn empty(&mut self, is_empty: impl Fn(&str) -> bool) {
        for cell in
            self.reading.grid.rows.iter_mut().flatten().filter(|cell| *cell != EMPTY && is_empty(cell))
        {
            let sign = std::mem::replace(cell, EMPTY.to_owned());
            if !self.read_as_empty.contains(&sign) {
                self.read_as_empty.push(sign);
            }
        }
    }

    fn has(&self, wanted: &str) -> bool {
        self.reading.grid.rows.iter().flatten().any(|cell| canonical_cell(cell) == wanted)
    }

    /// Whether the puzzle has all that the cell says.
    fn is_kept(&self, cell: &str) -> bool {
        let is_asked = |query| self.queries.contains(&query);
        cell == EMPTY
            || is_asked(Query::All)
            || is_asked(Query::Cell(cell.into()))
            || is_asked(Query::Numbers) && cell.parse::<i64>().is_ok()
            || self.queries.iter().any(|query| matches!(query, Query::Part(part) if cell.contains(part)))
    }
}

impl Grounder<'_> {
    pub fn note_own_diagram(&mut self, name: Span, own: &Drawing) {
        if let Some(attempt) = &mut self.attempt {
            attempt.own_cells.push((name, own.cells(self.model.text())));
        }
    }

    /// This attempt's reading of a given text, which gives the board its size if there is no board yet. `None` if
    /// the diagram is not one to choose a reading for.
    pub fn taken_reading(&mut self, drawing: &Drawing, board: Option<Board>) -> Grounded<Option<&Reading>> {
        let (Some(attempt), &Drawing::Given(name, ref text)) = (&mut self.attempt, drawing) else {
            return Ok(None);
        };
        if let Some(known) = attempt.taken.iter().position(|taken| taken.name == name) {
            return Ok(Some(&attempt.taken[known].reading));
        }
        let readings =
            board.map_or_else(|| board::readings(text, Sought::Given), |board| board.readings(text));
        let mut readings = readings.map_err(|misfit| drawing.mistake(misfit))?;
        let reading = readings.swap_remove(attempt.choose(readings.len()));
        let (read_as_empty, queries) = Default::default();
        let mut taken = Taken { name, text: text.clone(), reading, read_as_empty, queries };
        // A string can only be written out, so a rule reads no sign that the model's text lacks.
        let (own, source) = (attempt.own_cells(name), self.model.text());
        let is_foreign = |cell: &str| !own.contains(cell) && !source.contains(&format!("\"{cell}\""));
        taken.empty(|cell| symbols::is_empty(cell) && canonical_cell(cell) != "0" && is_foreign(cell));
        // Where the model's own diagram has empty cells, and the file has none, zeros may stand for them.
        if own.contains(EMPTY)
            && is_foreign("0")
            && !source.contains("[0]")
            && taken.has("0")
            && !taken.has(EMPTY)
        {
            if attempt.choose(2) == 0 {
                taken.empty(|cell| canonical_cell(cell) == "0");
                taken.reading.manner += " with 0 for an empty cell";
            } else {
                taken.reading.manner += " with 0 as a number";
            }
        }
        attempt.taken.push(taken);
        Ok(attempt.taken.last().map(|taken| &taken.reading))
    }

    pub fn note_query(&mut self, drawing: &Drawing, query: Query) {
        let (Some(attempt), Drawing::Given(name, _)) = (&mut self.attempt, drawing) else { return };
        if let Some(taken) = attempt.taken.iter_mut().find(|taken| taken.name == *name) {
            taken.queries.insert(query);
        }
    }

    /// Called when all the rules have been read, and before any `show`, which is no rule.
    pub fn refuse_dropped_cells(&mut self) -> Grounded<()> {
        let Some(attempt) = &mut self.attempt else { return Ok(()) };
        let board = self.puzzle.layout.board;
        for taken in &attempt.taken {
            let (drawing, own) =
                (Drawing::Given(taken.name, taken.text.clone()), attempt.own_cells(taken.name));
            let laid = board::Diagram::lay(board, &taken.reading.grid, &taken.reading.places);
            let diagram = laid.map_err(|misfit| drawing.mistake(misfit))?;
            let on_squares = board.reading_order().map(|square| (board.point(square), diagram.cell(square)));
            let on_holes = diagram
                .holes
                .iter()
                .map(|(point, cell)| (*point, cell.as_str()))
                .filter(|hole| hole.1 != HOLE);
            let is_dropped = |cell: &str| !taken.is_kept(cell) && !own.contains(cell);
            let mut cells = on_squares.chain(on_holes).unique_by(|&(_, cell)| cell);
            if let Some((point, cell)) = cells.find(|(_, cell)| is_dropped(&canonical_cell(cell))) {
                let (shown, square) = (cell.chars().take(20).collect::<String>(), point.name(board.solid));
                let message = format!("no rule reads the cell `{shown}` on {square}, so it would be dropped");
                let mistake =
                    drawing.mistake(board::Misfit { place: diagram.place(cell, &taken.text), message });
                let known = own.iter().sorted_by_key(|cell| (cell.len(), *cell)).take(20).join(" ");
                attempt.has_dropped_a_cell = true;
                return Err(
                    mistake.note(format!("an empty cell is `.`, and the model's own diagram has: {known}"))
                );
            }
        }
        Ok(())
    }
}
