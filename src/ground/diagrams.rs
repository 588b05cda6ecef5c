//! Diagrams, written in the model or given as a parameter, and the built-ins that read their cells.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::builder::Grounded;
use super::readings::Query;
use super::set::Set;
use super::value::{Operand, Value};
use super::{Grounder, Memo};
use crate::board::{self, Diagram, EMPTY, Grid, Misfit, Point, Sought, canonical_cell};
use crate::lang::{Diagnostic, Span};
use crate::logic::Literal;
use crate::model::Param;

/// A diagram before it is fitted to a board, which a measure may change.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Drawing {
    /// Where it stands in the model's text.
    Written(Span),
    /// The text given for the parameter whose name stands there.
    Given(Span, Arc<str>),
    /// The cells that such a text was once read as.
    Settled(Span, Arc<Grid>),
}

impl Drawing {
    pub fn text<'a>(&'a self, model: &'a str) -> &'a str {
        match self {
            Drawing::Written(span) => &model[span.range()],
            Drawing::Given(_, text) => text,
            Drawing::Settled(..) => "",
        }
    }

    pub fn as_param(&self, model: &str) -> Param {
        match self {
            Drawing::Settled(_, grid) => Param::Grid(grid.clone()),
            _ => Param::Diagram(self.text(model).into()),
        }
    }

    /// The different cells, whatever the board.
    pub fn cells(&self, model: &str) -> FxHashSet<String> {
        let cells = match self {
            Drawing::Settled(_, grid) => grid.rows.concat(),
            _ => board::loose_cells(self.text(model)),
        };
        cells.iter().map(|cell| canonical_cell(cell).into_owned()).collect()
    }

    pub fn mistake(&self, Misfit { place, message }: Misfit) -> Diagnostic {
        match self {
            Drawing::Written(span) => span.part(place).mistake(message),
            Drawing::Given(name, text) if !place.is_empty() => {
                let number = text[..place.start].matches('\n').count();
                let line: String =
                    text.lines().nth(number).unwrap_or_default().trim().chars().take(80).collect();
                name.mistake(message)
                    .note(format!("in line {} of the diagram given for this: {line}", number + 1))
            }
            Drawing::Given(name, _) | Drawing::Settled(name, _) => name.mistake(message),
        }
    }
}

impl Grounder<'_> {
    /// The files and ranks of the board that a diagram shows.
    pub fn diagram_size(&mut self, operand: &Operand) -> Grounded<[usize; 2]> {
        let (drawing, model) = (operand.drawing()?, self.model.text());
        let size = match (drawing, self.taken_reading(drawing, None)?) {
            (_, Some(reading)) => reading.grid.size(),
            (Drawing::Settled(_, grid), _) => grid.size(),
            // A model's own diagram is taken as it stands, if it can be.
            _ => board::readings(drawing.text(model), Sought::Written)
                .map_err(|misfit| drawing.mistake(misfit))?[0]
                .grid
                .size(),
        };
        if size.contains(&0) { Err(operand.span.mistake("this diagram has no cells")) } else { Ok(size) }
    }

    pub fn fitted(&mut self, drawing: &Drawing) -> Grounded<Diagram> {
        let (board, text) = (self.board()?, drawing.text(self.model.text()));
        self.builder.spend(2 * board.area() + text.len())?;
        let diagram = match (drawing, self.taken_reading(drawing, Some(board))?) {
            (_, Some(reading)) => Diagram::lay(board, &reading.grid, &reading.places),
            (Drawing::Settled(_, grid), _) => Diagram::lay(board, grid, &[]),
            _ => Diagram::read(board, text),
        };
        diagram.map_err(|misfit| drawing.mistake(misfit))
    }

    /// A diagram's cells, by square.
    pub fn cells(&mut self, operand: &Operand) -> Grounded<Arc<[String]>> {
        let (drawing, board) = (operand.drawing()?, self.board()?);
        if !self.diagrams.contains_key(drawing) {
            let diagram = self.fitted(drawing)?;
            let cells = board.squares().map(|square| canonical_cell(diagram.cell(square)).into_owned());
            self.diagrams.insert(drawing.clone(), cells.collect());
        }
        Ok(self.diagrams[drawing].clone())
    }

    /// The squares whose cells are this text.
    pub fn cells_equal(&mut self, diagram: &Operand, text: &str) -> Grounded<Value> {
        let text = canonical_cell(text);
        self.cells_where(diagram, Query::Cell(text.to_string()), |cell| cell == text)
    }

    pub fn numbered(&mut self, diagram: &Operand) -> Grounded<Value> {
        self.cells_where(diagram, Query::Numbers, |cell| cell.parse::<i64>().is_ok())
    }

    /// The squares whose cells hold a text.
    pub fn marked(&mut self, diagram: &Operand, text: &Operand) -> Grounded<Value> {
        diagram.drawing()?;
        let Value::Text(span) = text.value else { return Err(text.mismatch("a text in quotes")) };
        match self.slice(span) {
            "" => Err(text.span.mistake("every cell holds the empty text")),
            part => self.cells_where(diagram, Query::Part(part.into()), |cell| cell.contains(part)),
        }
    }

    fn cells_where(
        &mut self,
        diagram: &Operand,
        query: Query,
        passes: impl Fn(&str) -> bool,
    ) -> Grounded<Value> {
        let (cells, board) = (self.cells(diagram)?, self.board()?);
        self.note_query(diagram.drawing()?, query);
        self.builder.spend(3 * board.area())?;
        Ok(Value::Set(Set::of(board, |square| Literal::constant(passes(&cells[square.index()])))))
    }

    pub fn number_on(&mut self, diagram: &Operand, at: &Operand) -> Grounded<Value> {
        let (cells, point) = (self.cells(diagram)?, at.point()?);
        let cell = &cells[self.locate(point, at.span)?.index()];
        self.note_query(diagram.drawing()?, Query::Cell(cell.clone()));
        cell.parse().map(Value::Integer).map_err(|_| {
            let mistake = at
                .span
                .mistake(format!("the cell on {} is `{cell}`, not an integer", point.name(self.solid)));
            mistake.note("`numbered` gives the squares whose cells are integers")
        })
    }

    /// Each run of digits in a cell. A dash is a sign only if the whole cell is an integer.
    pub fn numbers_in_cell(&mut self, diagram: &Operand, at: &Operand) -> Grounded<Value> {
        let (cells, point) = (self.cells(diagram)?, at.point()?);
        let cell = &cells[self.locate(point, at.span)?.index()];
        self.builder.spend(cell.len())?;
        let runs = cell.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
        let numbers: Result<Vec<i64>, _> =
            cell.parse().map(|whole| vec![whole]).or_else(|_| runs.map(str::parse).collect());
        let numbers = numbers.map_err(|_| {
            at.span.mistake(format!("a number in the cell on {} is too large", point.name(self.solid)))
        })?;
        if !numbers.is_empty() {
            self.note_query(diagram.drawing()?, Query::Cell(cell.clone()));
        }
        self.new_list(numbers.into_iter().map(Value::Integer).collect()).map(Value::List)
    }

    pub fn parts(&mut self, operand: &Operand) -> Grounded<Value> {
        self.remembered(Memo::Parts(operand.drawing()?.clone()), |grounder| {
            let (cells, board) = (grounder.cells(operand)?, grounder.board()?);
            grounder.note_query(operand.drawing()?, Query::All);
            grounder.builder.spend(2 * board.area())?;
            let mut parts: IndexMap<&str, Vec<Point>> = IndexMap::new();
            for square in board.reading_order().filter(|square| cells[square.index()] != EMPTY) {
                parts.entry(&cells[square.index()]).or_default().push(board.point(square));
            }
            let sets = parts.into_values().map(|points| Value::Set(Set::fixed(points)));
            grounder.new_list(sets.collect()).map(Value::List)
        })
    }
}
