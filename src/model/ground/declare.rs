//! Reads the declarations: parameters, the board, kinds and routes. They settle the decision variables.

use std::rc::Rc;

use super::builder::Outcome;
use super::set::Set;
use super::value::Value;
use super::{BoardState, Global, Grounder, Memo};
use crate::board::{Board, Moves, Wrap, is_bar};
use crate::lang::syntax::{Expr, Name, Piece, Says};
use crate::limits;
use crate::logic::Circuit;
use crate::model::{Kind, KindInfo};

impl<'m> Grounder<'m> {
    pub fn declare(&mut self) -> Outcome<()> {
        self.globals = vec![Global::Pending; self.model.names().most_globals()];
        let mut layers = 0..;
        let mut common_layer = None;
        for statement in self.script.clone() {
            self.builder.here = statement.span;
            self.builder.spend(4)?;
            match &statement.says {
                Says::Param { name, value } => self.param(*name, value)?,
                Says::Let { name, value, .. } => self.define(*name, Global::Defined(value)),
                Says::Board { .. } => self.puzzle.layout.board = self.board()?,
                Says::Piece(piece) => {
                    common_layer = common_layer.or_else(|| layers.next());
                    self.piece(piece, common_layer.unwrap_or_default())?;
                }
                Says::Layer { pieces, .. } => {
                    let layer = layers.next().unwrap_or_default();
                    pieces.iter().try_for_each(|piece| self.piece(piece, layer))?;
                }
                Says::Route(route) => self.declare_route(route)?,
                _ => continue,
            }
            self.builder.within(limits::KINDS, self.declared.len())?;
            if matches!(
                statement.says,
                Says::Board { .. } | Says::Piece(_) | Says::Layer { .. } | Says::Route(_)
            ) {
                self.builder.within(limits::DECISIONS, self.puzzle.layout.decisions())?;
            }
        }
        self.builder.circuit = Circuit::new(self.puzzle.layout.decisions());
        self.is_declared = true;
        Ok(())
    }

    pub fn define(&mut self, name: Name, global: Global<'m>) {
        self.globals[self.model.names().global(name)] = global;
    }

    fn param(&mut self, name: Name, value: &'m Expr) -> Outcome<()> {
        let word = self.model.word(name);
        let value = match self.variant.params.get(word) {
            Some(&given) => given,
            None => self.operand(value)?.integer("a parameter")?,
        };
        self.puzzle.variant.params.insert(word.to_string(), value);
        self.define(name, Global::Known(Value::Integer(value)));
        Ok(())
    }

    /// The board, which is read when it is first needed.
    pub fn board(&mut self) -> Outcome<Board> {
        match self.board {
            BoardState::Known(board) => Ok(board),
            BoardState::Reading => {
                Err(self.builder.here.mistake("the board's size cannot depend on the board"))
            }
            BoardState::Unread(statement) => {
                let Says::Board { sides, wrap } = &statement.says else { unreachable!("it is a board") };
                self.board = BoardState::Reading;
                let here = std::mem::replace(&mut self.builder.here, statement.span);
                let board = self.in_new_frame(Vec::new(), |grounder| grounder.read_board(sides, *wrap))?;
                (self.board, self.builder.here) = (BoardState::Known(board), here);
                Ok(board)
            }
        }
    }

    fn read_board(&mut self, sides: &'m [Expr], wrap: Wrap) -> Outcome<Board> {
        let mut lengths = [1; 3];
        for (side, length) in sides.iter().zip(&mut lengths) {
            let given = self.operand(side)?.integer("a board's side")?;
            let too_short = || side.span.mistake(format!("a board's side must be at least 1, not {given}"));
            *length = usize::try_from(given).ok().filter(|&length| length > 0).ok_or_else(too_short)?;
        }
        self.builder.within(limits::SQUARES, lengths.into_iter().fold(1, usize::saturating_mul))?;
        let [files, ranks, levels] = lengths;
        Ok(Board { files, ranks, levels, solid: self.solid, wrap })
    }

    fn piece(&mut self, piece: &'m Piece, layer: usize) -> Outcome<()> {
        self.builder.within(limits::LAYERS, layer + 1)?;
        let word = self.model.word(piece.name);
        let marks = piece.family.as_ref().map(|family| self.marks(family)).transpose()?;
        let moves = piece.moves.as_ref().map(|moves| self.operand(moves)?.moves()).transpose()?;
        let moves: Rc<Moves> = moves.unwrap_or_default();
        let chessman = moves.chessman(self.solid);
        let mut add = |name, mark| {
            self.puzzle.kinds.push(KindInfo { name, mark, layer, chessman });
            self.moves.push(moves.clone());
            self.declared.push(Value::Kind(Kind(self.moves.len() - 1)));
            Value::Kind(Kind(self.moves.len() - 1))
        };
        let value = match marks {
            None => add(word.to_string(), word.to_string()),
            Some(marks) => {
                let kinds: Vec<Value> = marks
                    .into_iter()
                    .zip(1..)
                    .map(|(mark, number)| add(format!("{word}[{number}]"), mark))
                    .collect();
                Value::List(self.new_list(kinds)?)
            }
        };
        self.puzzle.layout.kinds = self.moves.len();
        self.define(piece.name, Global::Known(value));
        self.builder.within(limits::KINDS, self.declared.len())
    }

    fn marks(&mut self, family: &'m Expr) -> Outcome<Vec<String>> {
        let family = self.operand(family)?;
        let marks: Vec<String> = match family.value {
            Value::Text(span)
                if self
                    .slice(span)
                    .contains(|c: char| c == '.' || c.is_whitespace() || c.is_control() || is_bar(c)) =>
            {
                return Err(family.span.mistake("a space, a dot or part of a frame cannot be a kind's mark"));
            }
            Value::Text(span) => self.slice(span).chars().map(String::from).collect(),
            Value::List(_) => {
                let items = self.items(&family)?;
                items
                    .iter()
                    .map(|item| Ok(item.integer("a kind's number")?.to_string()))
                    .collect::<Outcome<_>>()?
            }
            _ => return Err(family.mismatch("a range such as `1..6` or a string such as `\"ABC\"`")),
        };
        self.builder.within(limits::KINDS, marks.len())?;
        Ok(marks)
    }

    /// The squares that a kind stands on.
    pub fn standing(&mut self, kind: Kind) -> Outcome<Set> {
        self.remembered_set(Memo::Standing(kind), |grounder| {
            let layout = &grounder.puzzle.layout;
            grounder.builder.spend(layout.board.area())?;
            Ok(Set::of(layout.board, |square| grounder.decision(layout.piece(kind, square))))
        })
    }

    /// The squares that any of the chosen kinds stand on.
    pub fn occupied_by(&mut self, chosen: impl Fn(Kind, &KindInfo) -> bool) -> Outcome<Set> {
        if !self.is_declared {
            return Err(Value::from(false).at(self.builder.here).unfixed("what a declaration reads"));
        }
        let kinds = self.puzzle.layout.kinds().filter(|kind| chosen(*kind, &self.puzzle.kinds[kind.0]));
        let kinds: Vec<Kind> = kinds.collect();
        let sets = kinds.into_iter().map(|kind| self.standing(kind)).collect::<Outcome<Vec<_>>>()?;
        self.builder.union(&sets)
    }
}
