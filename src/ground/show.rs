//! Reads a `show` statement.

use itertools::Itertools;

use super::Grounder;
use super::builder::Grounded;
use super::value::{Operand, Value};
use crate::board::Square;
use crate::lang::syntax::{Manner, Side, Style};
use crate::logic::Literal;
use crate::puzzle::{Kind, Overlay};

type Member = (Square, Literal);

impl Grounder<'_> {
    pub fn overlay(&mut self, shown: &Operand, manner: Option<Manner>) -> Grounded<Overlay<Member>> {
        match (manner, &shown.value) {
            (None, Value::Diagram(_)) => self.clues(shown).map(Overlay::Clues),
            (None, set) if set.serves_as_set() => self.members(shown).map(Overlay::Marks),
            (None, Value::List(_)) => self.sets(shown).map(Overlay::Regions),
            (None, _) => Err(shown.mismatch("a set, a list of sets or a diagram")),
            (Some(Manner::At(side)), _) => self.beside(shown, side).map(|lines| Overlay::Beside(side, lines)),
            (Some(Manner::As(Style::Corners)), Value::Diagram(_)) => self.clues(shown).map(Overlay::Corners),
            (Some(Manner::As(Style::Corners)), _) => Err(shown.mismatch("a diagram")),
            (Some(Manner::As(style)), _) => self.styled(shown, style),
        }
    }

    fn styled(&mut self, shown: &Operand, style: Style) -> Grounded<Overlay<Member>> {
        match (kinds(&shown.value), style, &shown.value) {
            (Some(kinds), ..) => Ok(Overlay::Kinds(kinds, style)),
            (None, Style::Text | Style::Nothing, _) => {
                Err(shown.mismatch("a kind of piece, or a list of kinds"))
            }
            (None, _, set) if set.serves_as_set() => Ok(Overlay::Styled(vec![self.members(shown)?], style)),
            (None, _, Value::List(_)) => Ok(Overlay::Styled(self.sets(shown)?, style)),
            (None, ..) => Err(shown.mismatch("a set or a list of sets")),
        }
    }

    fn clues(&mut self, diagram: &Operand) -> Grounded<Vec<(Square, String)>> {
        let cells = self.cells(diagram)?;
        let clues = self.board()?.squares().zip(cells.iter().cloned());
        Ok(clues.filter(|(_, cell)| cell != ".").collect())
    }

    /// The numbers beside each row, or each column.
    fn beside(&mut self, shown: &Operand, side: Side) -> Grounded<Vec<Vec<i64>>> {
        let (board, items) = (self.board()?, self.items(shown)?);
        let (lines, word) = if side.is_upright() { (board.ranks, "row") } else { (board.files, "column") };
        if items.len() != lines {
            let mistake = format!("this has {} items, and needs one for each {word}: {lines}", items.len());
            return Err(shown.span.mistake(mistake));
        }
        let mut numbers = |item: &Operand| {
            let parts = if let Value::List(_) = item.value { self.items(item)? } else { vec![item.clone()] };
            parts.iter().map(|part| part.integer("a clue beside the board")).try_collect()
        };
        items.iter().map(&mut numbers).try_collect()
    }

    fn sets(&mut self, list: &Operand) -> Grounded<Vec<Vec<Member>>> {
        self.items(list)?.iter().map(|set| self.members(set)).try_collect()
    }

    fn members(&mut self, operand: &Operand) -> Grounded<Vec<Member>> {
        let set = self.set(operand)?;
        self.builder.spend(set.members().len())?;
        set.members().iter().map(|&(point, holds)| Ok((self.locate(point, operand.span)?, holds))).collect()
    }
}

/// A kind, or the kinds of a list that has nothing else.
fn kinds(value: &Value) -> Option<Vec<Kind>> {
    match value {
        Value::Kind(kind) => Some(vec![*kind]),
        Value::List(list) if !list.items.is_empty() => {
            list.items.iter().map(kinds).collect::<Option<Vec<_>>>().map(|kinds| kinds.concat())
        }
        _ => None,
    }
}
