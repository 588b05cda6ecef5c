//! `connected`: whether the squares of a set are one component under some moves.

use std::rc::Rc;

use super::Grounder;
use super::builder::Grounded;
use super::set::Set;
use super::value::Operand;
use crate::board::Moves;
use crate::logic::{Graph, Literal};

impl Grounder<'_> {
    /// A set, and the moves that come before it. Without any, steps cross edges.
    pub fn steps_within(&mut self, arguments: &[Operand]) -> Grounded<(Rc<Moves>, Set)> {
        let (moves, set) = match arguments {
            [moves, set] => (moves.moves()?, set),
            _ => (Rc::new(Moves::leaper([0, 1, 0], self.geometry)), &arguments[0]),
        };
        Ok((moves, self.set(set)?))
    }

    pub fn connected(&mut self, arguments: &[Operand]) -> Grounded<Literal> {
        let ((moves, set), board, mut edges) = (self.steps_within(arguments)?, self.board()?, Vec::new());
        let present = self.by_square(&set)?;
        for from in board.squares().filter(|square| present[square.index()] != Literal::FALSE) {
            for (offset, range) in moves.ranges() {
                let before = edges.len();
                edges.extend(board.ray(from, offset).take(range).map(|to| [from.index(), to.index()]));
                self.builder.spend(1 + 4 * (edges.len() - before))?;
            }
        }
        Ok(self.builder.circuit.connected(Graph::new(&present, edges)))
    }
}
