//! Gives the cells of a position file's diagram their meaning: pieces, tiles or the steps of a route.
//!
//! Each step rewrites cells as a model's own diagrams have them, and says what it took for granted.

use itertools::Itertools;

use super::{Read, Reader, Refusal, named};
use crate::board::{Diagram, EMPTY, canonical_cell};
use crate::lang::{Diagnostic, Span};
use crate::position::cells::{Unplaceable, is_glyph, is_numbered, place_cells, without_clues};
use crate::position::{fen, symbols};
use crate::puzzle::Kind;

impl Reader<'_> {
    pub(super) fn is_all_marks(&self, diagram: &Diagram) -> bool {
        symbols::of(self.board, diagram).into_iter().all(|cell| cell == EMPTY || self.speller.is_mark(cell))
    }

    /// `text` is what the diagram was read from.
    pub(super) fn diagram(&self, mut diagram: Diagram, text: &str) -> Read {
        let written = diagram.clone();
        let blame = |cell: &str| self.span(text).part(written.place(cell, text));
        let notes = diagram
            .skipped
            .iter()
            .filter(|line| line.role == "note")
            .map(|line| line.text.clone())
            .collect_vec();
        self.note_skipped(&notes.iter().map(String::as_str).collect_vec());
        self.rewrite(&mut diagram, |cell| Some(self.undecorated(cell).to_owned()));
        self.take_open_marks(&mut diagram);
        without_clues(&self.speller, &mut diagram, &self.puzzle.auxiliary_kinds());
        if self.finished.is_some() && self.puzzle.layout.pieces_and_copies() == 0 {
            return self.no_steps(&diagram, &blame);
        }
        if !is_numbered(&self.puzzle.layout) {
            self.name_pieces(&mut diagram, &blame)?;
        }
        let is_idle = |cell: &&str| {
            *cell != EMPTY && (symbols::is_empty(cell) || !cell.contains(char::is_alphanumeric))
        };
        let mut empty =
            symbols::of(self.board, &diagram).into_iter().filter(is_idle).map(str::to_owned).collect_vec();
        empty.retain(|cell| !self.speller.is_used(cell));
        if !empty.is_empty() {
            self.note(format!("read as empty: {}", named(empty.iter().map(String::as_str))));
        }
        self.rewrite(&mut diagram, |cell| {
            (symbols::is_empty(cell) && empty.contains(&cell.into())).then(|| EMPTY.into())
        });
        let variables = place_cells(&self.speller, &diagram).map_err(|why| match why {
            Unplaceable::Impossible(misstep) => Refusal::Impossible(misstep),
            Unplaceable::Unclear(cell, why) => blame(cell).mistake(why).into(),
        })?;
        // A chess program prints the FEN under the board.
        let notes = text.lines().filter(|line| notes.iter().any(|note| note == line.trim()));
        let mut fields = notes.filter_map(|note| fen::fitting_field(self.board, note));
        let differs = |field: &&str| {
            self.fen(field).is_ok_and(|other| !other.iter().sorted().eq(variables.iter().sorted()))
        };
        match fields.find(differs) {
            Some(field) => Err(self
                .span(field)
                .mistake("the position may be the diagram or this FEN, which differ")
                .into()),
            None => Ok(variables),
        }
    }

    /// A half-filled diagram cannot give a route's steps, since its numbers would say more than which they are.
    fn no_steps(&self, diagram: &Diagram, blame: &dyn Fn(&str) -> Span) -> Read {
        match symbols::of(self.board, diagram).into_iter().find(|cell| !symbols::is_empty(cell)) {
            None => Ok(Vec::new()),
            Some(cell) => {
                let name = self.puzzle.layout.routes.first().map_or("R", |route| &route.name);
                let advice = format!("write a line for each stretch of it, such as `{name}: a1 a2 b2`");
                Err(blame(cell).mistake("a diagram cannot give part of a route").note(advice).into())
            }
        }
    }

    fn rewrite(&self, diagram: &mut Diagram, new_cell: impl Fn(&str) -> Option<String>) {
        for square in self.board.squares() {
            if let Some(cell) = new_cell(diagram.cell(square)) {
                diagram.set(square, cell);
            }
        }
    }

    /// `judge` marks a square as `[Q]`, and a ruled board may have `_Q_`.
    fn undecorated<'c>(&self, cell: &'c str) -> &'c str {
        let unmarked = cell.strip_prefix('[').and_then(|cell| cell.strip_suffix(']')).unwrap_or(cell);
        let bare = cell.trim_matches(['[', ']', '(', ')', '{', '}', '_']);
        let mark = [cell, unmarked].into_iter().find(|form| self.speller.is_mark(form));
        mark.unwrap_or(if bare.is_empty() { cell } else { bare })
    }

    /// Puts marks in the place of the other signs that stand for pieces.
    fn name_pieces(&self, diagram: &mut Diagram, blame: &dyn Fn(&str) -> Span) -> Result<(), Diagnostic> {
        let auxiliary = self.puzzle.auxiliary_kinds();
        let drawn = self.puzzle.layout.kinds().filter(|kind| !auxiliary.contains(kind)).collect_vec();
        let (marks, others): (Vec<&str>, Vec<&str>) =
            symbols::of(self.board, diagram).into_iter().partition(|cell| self.speller.is_used(cell));
        let is_drawn = |cell: &&str| {
            self.speller.read(cell).is_ok_and(|kinds| kinds.iter().any(|kind| drawn.contains(kind)))
        };
        let is_named = |cell: &&str| self.owner(cell).is_some() || self.speller.chessman(cell).is_some();
        let mut meanings: Vec<(String, Vec<Kind>)> = Vec::new();
        if let ([only], []) = (&drawn[..], &self.puzzle.tiles[..])
            && !marks.iter().any(is_drawn)
            && !others.iter().any(is_named)
        {
            let name = &self.puzzle.kinds[only.0].name;
            let advice = format!("write `{name}` for a piece, and `.` for an empty square");
            let piece = symbols::standing_out(self.board, diagram, &others);
            if let Some(symbol) = piece.map_err(|(symbol, why)| blame(symbol).mistake(why).note(advice))? {
                self.note(format!("read as {name}: {}", named([symbol].into_iter())));
                meanings.push((symbol.to_owned(), vec![*only]));
            }
        } else {
            let is_meant = |cell: &&str| {
                is_glyph(cell) || cell.contains(char::is_alphanumeric) && !symbols::is_empty(cell)
            };
            for cell in others.into_iter().filter(is_meant) {
                meanings.push((cell.to_owned(), self.kinds(&canonical_cell(cell), blame(cell))?));
            }
        }
        let meaning = |cell: &str| meanings.iter().find(|(symbol, _)| symbol == cell);
        self.rewrite(diagram, |cell| meaning(cell).map(|(_, kinds)| self.speller.write(kinds)));
        Ok(())
    }
}
