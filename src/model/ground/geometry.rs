//! The built-ins that describe the board: its regions and lines, coordinates, moves and diagrams.

use std::rc::Rc;

use indexmap::IndexMap;

use super::builder::Outcome;
use super::set::Set;
use super::value::{Operand, Value};
use super::{Grounder, Memo};
use crate::board::{Board, Diagram, Moves, Offset, Point, Square, Wrap};
use crate::limits;
use crate::logic::Literal;
use crate::model::builtin::{Function, Given};

const RISING: Offset = [1, 1, 0];
const FALLING: Offset = [1, -1, 0];

impl<'m> Grounder<'m> {
    #[inline(never)]
    pub fn given(&mut self, given: Given) -> Outcome<Value> {
        self.remembered(Memo::Given(given), |grounder| match given {
            Given::Squares => grounder.region(|_, _| true),
            Given::Light => grounder.region(|board, square| !board.is_dark(square)),
            Given::Dark => grounder.region(Board::is_dark),
            Given::Edge => grounder.region(Board::is_edge),
            Given::Occupied => grounder.occupied_by(|_, _| true).map(Value::Set),
            Given::Rows => grounder.tracks(&[[1, 0, 0]]),
            Given::Columns => grounder.tracks(&[[0, 1, 0]]),
            Given::Rising => grounder.tracks(&[RISING]),
            Given::Falling => grounder.tracks(&[FALLING]),
            Given::Diagonals => grounder.tracks(&[RISING, FALLING]),
            Given::LongDiagonals => grounder.long_diagonals(),
            Given::Lines => grounder.all_lines(),
            Given::Moves(name) => {
                Ok(Value::Moves(Rc::new(Moves::named(name, grounder.solid).expect("it is listed"))))
            }
        })
    }

    fn region(&mut self, holds: impl Fn(Board, Square) -> bool) -> Outcome<Value> {
        let board = self.board()?;
        self.builder.spend(board.area())?;
        Ok(Value::Set(Set::of(board, |square| Literal::constant(holds(board, square)))))
    }

    fn tracks(&mut self, offsets: &[Offset]) -> Outcome<Value> {
        let board = self.board()?;
        self.lines(offsets.iter().flat_map(|&offset| board.tracks(offset)).map(|track| track.squares))
    }

    fn long_diagonals(&mut self) -> Outcome<Value> {
        let board = self.board()?;
        if board.files != board.ranks {
            let message = format!("`long_diagonals` needs a square board, and this one is {}", board.size());
            return Err(self.builder.here.mistake(message));
        }
        self.lines(board.long_diagonals())
    }

    fn all_lines(&mut self) -> Outcome<Value> {
        let board = self.board()?;
        if board.wrap != Wrap::None {
            return Err(self.builder.here.mistake("`lines` needs a board that does not wrap"));
        }
        self.builder.spend(board.area().saturating_pow(2) / 2)?;
        self.lines(board.lines())
    }

    fn lines(&mut self, lines: impl Iterator<Item = Vec<Square>>) -> Outcome<Value> {
        let board = self.board()?;
        let lists = lines.map(|line| {
            let squares = line.into_iter().map(|square| Value::Square(board.point(square)));
            self.new_list(squares.collect()).map(Value::List)
        });
        let lists = lists.collect::<Outcome<_>>()?;
        self.new_list(lists).map(Value::List)
    }

    pub fn blocks(&mut self, width: &Operand, height: &Operand) -> Outcome<Value> {
        let side = |side: &Operand| match side.integer("a block's side")? {
            length @ 1.. => Ok(length),
            length => Err(side.span.mistake(format!("a block's side must be at least 1, not {length}"))),
        };
        let (width, height, board) = (side(width)?, side(height)?, self.board()?);
        self.remembered(Memo::Blocks(width, height), |grounder| {
            let sets = board.blocks(width, height).map(|block| {
                grounder.builder.spend(2 * block.len())?;
                Ok(Value::Set(Set::fixed(block.into_iter().map(|square| board.point(square)))))
            });
            let sets = sets.collect::<Outcome<_>>()?;
            grounder.new_list(sets).map(Value::List)
        })
    }

    /// Two numbers, and a third that is `flat` unless the board has levels.
    fn triple(&self, arguments: &[Operand], role: &str, flat: i64) -> Outcome<[i64; 3]> {
        let third = arguments.get(2).map_or(Ok(flat), |third| third.integer(role))?;
        if third != flat && !self.solid {
            return Err(arguments[2].span.mistake("this board has no levels"));
        }
        Ok([arguments[0].integer(role)?, arguments[1].integer(role)?, third])
    }

    pub fn square_at(&mut self, arguments: &[Operand]) -> Outcome<Value> {
        let numbers = self.triple(arguments, "a square's coordinate", 1)?;
        if let Some(square) = Point::numbered(numbers).and_then(|point| self.square(point).ok()) {
            return Ok(square);
        }
        let shown = numbers.map(|number| number.to_string())[..arguments.len()].join(", ");
        let message = format!("square({shown}) is off the {} board", self.board()?.size());
        Err(self.builder.here.mistake(message))
    }

    pub fn new_moves(&mut self, function: Function, arguments: &[Operand]) -> Outcome<Value> {
        let offset = self.triple(arguments, "a move", 0)?;
        offset
            .iter()
            .try_for_each(|length| self.builder.within(limits::LEAP, length.unsigned_abs() as usize))?;
        self.builder.spend(100)?;
        Ok(Value::Moves(Rc::new(match function {
            Function::Leaper => Moves::leaper(offset, self.solid),
            Function::Rider => Moves::leaper(offset, self.solid).riding(),
            Function::Step => Moves::step(offset),
            _ => Moves::step(offset).riding(),
        })))
    }

    /// A diagram, fitted to the board.
    pub fn diagram(&mut self, operand: &Operand) -> Outcome<Rc<Diagram<'m>>> {
        let Value::Diagram(span) = operand.value else { return Err(operand.mismatch("a diagram")) };
        let board = self.board()?;
        self.builder.spend(2 * board.area())?;
        if !self.diagrams.contains_key(&span) {
            let diagram = Diagram::read(board, self.slice(span));
            let diagram = diagram.map_err(|misfit| span.part(misfit.place).mistake(misfit.message))?;
            self.diagrams.insert(span, Rc::new(diagram));
        }
        Ok(self.diagrams[&span].clone())
    }

    /// The squares whose whole cell is `text`.
    pub fn cells(&mut self, diagram: &Operand, text: &str) -> Outcome<Value> {
        let diagram = self.diagram(diagram)?;
        self.region(|_, square| diagram.cell(square) == text)
    }

    pub fn parts(&mut self, operand: &Operand) -> Outcome<Value> {
        let Value::Diagram(span) = operand.value else { return Err(operand.mismatch("a diagram")) };
        self.remembered(Memo::Parts(span), |grounder| {
            let (diagram, board) = (grounder.diagram(operand)?, grounder.board()?);
            let mut parts: IndexMap<&str, Vec<Point>> = IndexMap::new();
            for square in board.reading_order().filter(|&square| diagram.cell(square) != ".") {
                parts.entry(diagram.cell(square)).or_default().push(board.point(square));
            }
            let sets = parts.into_values().map(|points| Value::Set(Set::fixed(points)));
            grounder.new_list(sets.collect()).map(Value::List)
        })
    }
}
