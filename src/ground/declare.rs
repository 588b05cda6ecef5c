//! Reads the declarations: parameters, kinds, tiles and routes. They settle the decision variables.

use std::rc::Rc;

use super::builder::Grounded;
use super::set::Set;
use super::value::Value;
use super::{Global, Grounder, Memo};
use crate::board::{Moves, is_bar};
use crate::lang::syntax::{Body, Clause, Expr, Name, Piece, StatementKind};
use crate::limits;
use crate::logic::Circuit;
use crate::puzzle::{Kind, KindInfo};

impl<'m> Grounder<'m> {
    pub fn declare(&mut self) -> Grounded<()> {
        self.globals = vec![Global::Pending; self.model.names().most_globals()];
        let mut layers = 0..;
        let mut common_layer = None;
        for statement in self.statements.clone() {
            self.builder.begin(statement.span);
            self.builder.spend(4)?;
            match &statement.kind {
                StatementKind::Param { name, value } => self.param(*name, value)?,
                StatementKind::Let { name, value, .. } => self.define(*name, Global::Defined(value)),
                StatementKind::Board(_) => self.puzzle.layout.board = self.board()?,
                StatementKind::Piece(piece) => {
                    common_layer = common_layer.or_else(|| layers.next());
                    self.piece(piece, common_layer.unwrap_or_default())?;
                }
                StatementKind::Layer { pieces, .. } => {
                    let layer = layers.next().unwrap_or_default();
                    pieces.iter().try_for_each(|piece| self.piece(piece, layer))?;
                }
                StatementKind::Route(route) => self.declare_route(route)?,
                StatementKind::Expect { label, condition, loops } => {
                    self.expect(label.as_deref(), condition, loops)?
                }
                _ => continue,
            }
            self.builder.within(limits::KINDS, self.declared.len())?;
            if matches!(
                statement.kind,
                StatementKind::Board(_)
                    | StatementKind::Piece(_)
                    | StatementKind::Layer { .. }
                    | StatementKind::Route(_)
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

    /// Read in its place among the declarations, so that it guards those that follow.
    fn expect(&mut self, label: Option<&str>, condition: &'m Expr, loops: &'m [Clause]) -> Grounded<()> {
        self.each(loops, None, &mut |grounder, _| {
            let operand = grounder.operand(condition)?;
            match operand.boolean()?.as_constant() {
                Some(true) => Ok(()),
                Some(false) => Err(condition.span.mistake(match label {
                    Some(label) => format!("the parameters are not as the model expects: {label}"),
                    None => "the parameters are not as the model expects".to_owned(),
                })),
                None => Err(operand.unfixed("what a model expects")),
            }
        })
    }

    fn piece(&mut self, piece: &'m Piece, layer: usize) -> Grounded<()> {
        self.builder.within(limits::LAYERS, layer + 1)?;
        let marks = piece.family.as_ref().map(|family| self.marks(family)).transpose()?;
        let moves = match &piece.body {
            Body::Moves(moves) => moves.as_ref().map(|moves| self.operand(moves)?.moves()).transpose()?,
            Body::Shape(shape, ways) => return self.declare_tile(piece.name, marks, shape, *ways, layer),
        };
        let moves: Rc<Moves> = moves.unwrap_or_default();
        let chessman = moves.chessman(self.geometry);
        self.declare_kinds(piece.name, marks, |grounder, name, mark| {
            grounder.puzzle.kinds.push(KindInfo { name, mark, layer, chessman });
            grounder.moves.push(moves.clone());
            grounder.puzzle.layout.kinds += 1;
            Ok(Value::Kind(Kind(grounder.moves.len() - 1)))
        })
    }

    /// Declares one kind or, given marks, a family. `add` makes a kind from its name and its mark.
    pub fn declare_kinds(
        &mut self,
        name: Name,
        marks: Option<Vec<String>>,
        mut add: impl FnMut(&mut Self, String, String) -> Grounded<Value>,
    ) -> Grounded<()> {
        let (word, first) = (self.model.word(name), self.declared.len());
        let names = match &marks {
            None => vec![(word.to_string(), word.to_string())],
            Some(marks) => {
                (1..).map(|number| format!("{word}[{number}]")).zip(marks.iter().cloned()).collect()
            }
        };
        self.builder.within(limits::KINDS, first + names.len())?;
        for (name, mark) in names {
            let kind = add(self, name, mark)?;
            self.declared.push(kind);
        }
        let value = match marks {
            None => self.declared[first].clone(),
            Some(_) => Value::List(self.new_list(self.declared[first..].to_vec())?),
        };
        self.define(name, Global::Known(value));
        Ok(())
    }

    fn marks(&mut self, family: &'m Expr) -> Grounded<Vec<String>> {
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
                    .collect::<Grounded<_>>()?
            }
            _ => return Err(family.mismatch("a range such as `1..6` or a string such as `\"ABC\"`")),
        };
        self.builder.within(limits::KINDS, marks.len())?;
        Ok(marks)
    }

    /// The squares that a kind stands on.
    pub fn standing(&mut self, kind: Kind) -> Grounded<Set> {
        self.remembered_set(Memo::Standing(kind), |grounder| {
            let layout = &grounder.puzzle.layout;
            grounder.builder.spend(layout.board.area())?;
            Ok(Set::of(layout.board, |square| grounder.decision(layout.piece(kind, square))))
        })
    }

    /// The squares that the pieces and tiles of a layer, or of all layers, cover, leaving out one kind.
    pub fn occupied_by(&mut self, layer: Option<usize>, except: Option<Kind>) -> Grounded<Set> {
        if !self.is_declared {
            return Err(Value::from(false).at(self.builder.here).unfixed("what a declaration reads"));
        }
        let is_chosen = |info: &KindInfo| layer.is_none_or(|layer| info.layer == layer);
        let mut sets = Vec::new();
        for kind in self.puzzle.layout.kinds() {
            if Some(kind) != except && is_chosen(&self.puzzle.kinds[kind.0]) {
                sets.push(self.standing(kind)?);
            }
        }
        for tile in self.puzzle.layout.tiles() {
            if is_chosen(&self.puzzle.tiles[tile.0]) {
                sets.push(self.covered(tile)?);
            }
        }
        self.builder.union(&sets)
    }
}
