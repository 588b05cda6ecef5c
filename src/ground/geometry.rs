//! The built-ins that describe the board: its regions and lines, coordinates and moves.

use std::rc::Rc;

use super::builder::Grounded;
use super::set::Set;
use super::value::{Operand, Value};
use super::{Grounder, Memo};
use crate::board::{Board, Geometry, Moves, Offset, Point, Square, Wrap, undirected};
use crate::limits;
use crate::logic::Literal;
use crate::model::builtin::{Function, Given};

const RISING: Offset = [1, 1, 0];

impl<'m> Grounder<'m> {
    #[inline(never)]
    pub fn given(&mut self, given: Given) -> Grounded<Value> {
        let falling = if self.geometry == Geometry::Hexagonal { [0, -1, 0] } else { [1, -1, 0] };
        self.remembered(Memo::Given(given), |grounder| match given {
            Given::Squares => grounder.squares_where(|_, _| true),
            Given::Light | Given::Dark => {
                grounder.expect_square_cells("`light` and `dark` need")?;
                grounder.squares_where(|board, square| board.is_dark(square) == (given == Given::Dark))
            }
            Given::Edge => {
                let board = grounder.board()?;
                grounder.builder.spend(6 * board.area())?;
                Ok(Value::Set(Set::fixed(board.edge().into_iter().map(|square| board.point(square)))))
            }
            Given::Occupied => grounder.occupied_by(None, None).map(Value::Set),
            Given::Rows => grounder.tracks(&[[1, 0, 0]]),
            Given::Columns => grounder.tracks(&[[0, 1, 0]]),
            Given::Rising => grounder.tracks(&[RISING]),
            Given::Falling => grounder.tracks(&[falling]),
            Given::Diagonals => grounder.tracks(&[RISING, falling]),
            Given::LongDiagonals => grounder.long_diagonals(),
            Given::Lines => grounder.all_lines(),
            Given::Moves(name) => {
                Ok(Value::Moves(Rc::new(Moves::named(name, grounder.geometry).expect("it is listed"))))
            }
        })
    }

    fn squares_where(&mut self, holds: impl Fn(Board, Square) -> bool) -> Grounded<Value> {
        let board = self.board()?;
        self.builder.spend(board.area())?;
        Ok(Value::Set(Set::of(board, |square| Literal::constant(holds(board, square)))))
    }

    fn expect_square_cells(&self, what_needs: &str) -> Grounded<()> {
        match self.geometry {
            Geometry::Hexagonal => {
                Err(self.builder.here.mistake(format!("{what_needs} square cells, not hexagons")))
            }
            _ => Ok(()),
        }
    }

    /// These run on past holes.
    fn tracks(&mut self, offsets: &[Offset]) -> Grounded<Value> {
        let whole = self.board()?.without_holes();
        let tracks = offsets.iter().flat_map(|&offset| whole.tracks(offset));
        self.lines_with_gaps(whole, tracks.map(|track| track.squares), 1)
    }

    /// These end at holes, as the rider's moves do.
    pub fn lines_of(&mut self, rider: &Operand) -> Grounded<Value> {
        let (moves, board) = (rider.moves()?, self.board()?);
        if !moves.leaps().is_empty() {
            let mistake = rider.span.mistake("these moves include a single leap, which makes no line");
            return Err(mistake.note("a rider repeats its leaps, as `rook` and `rider(1, 2)` do"));
        }
        let rays =
            undirected(if board.is_twisted() { moves.with_flips() } else { Moves::clone(&moves) }.rays());
        self.builder.spend(3 * rays.len() * board.area())?;
        self.lines(rays.into_iter().flat_map(|ray| board.tracks(ray)).map(|track| track.squares))
    }

    fn long_diagonals(&mut self) -> Grounded<Value> {
        self.expect_square_cells("`long_diagonals` needs")?;
        let board = self.board()?.without_holes();
        if board.files != board.ranks {
            let message = format!("`long_diagonals` needs a square board, and this one is {}", board.size());
            return Err(self.builder.here.mistake(message));
        }
        self.lines_with_gaps(board, board.long_diagonals(), 1)
    }

    fn all_lines(&mut self) -> Grounded<Value> {
        let board = self.board()?.without_holes();
        if board.wrap != Wrap::None {
            return Err(self.builder.here.mistake("`lines` needs a board that does not wrap"));
        }
        self.builder.spend(board.area().saturating_pow(2) / 2)?;
        self.lines_with_gaps(board, board.lines(), 2)
    }

    /// Lines of the whole board, less their holes. Those left with fewer than `least` squares are dropped.
    fn lines_with_gaps(
        &mut self,
        whole: Board,
        lines: impl Iterator<Item = Vec<Square>>,
        least: usize,
    ) -> Grounded<Value> {
        let board = self.board()?;
        self.builder.spend(whole.area() - board.area())?;
        self.lines(lines.map(|line| board.with_gaps(whole, line)).filter(|line| line.len() >= least))
    }

    fn lines(&mut self, lines: impl Iterator<Item = Vec<Square>>) -> Grounded<Value> {
        let board = self.board()?;
        let lists = lines.map(|line| {
            let squares = line.into_iter().map(|square| Value::Square(board.point(square)));
            self.new_list(squares.collect()).map(Value::List)
        });
        let lists = lists.collect::<Grounded<_>>()?;
        self.new_list(lists).map(Value::List)
    }

    pub fn blocks(&mut self, width: &Operand, height: &Operand) -> Grounded<Value> {
        let side = |side: &Operand| match side.integer("a block's side")? {
            length @ 1.. => Ok(length),
            length => Err(side.span.mistake(format!("a block's side must be at least 1, not {length}"))),
        };
        let (width, height, board) = (side(width)?, side(height)?, self.board()?);
        self.expect_square_cells("`blocks` needs")?;
        self.remembered(Memo::Blocks(width, height), |grounder| {
            if board.is_twisted() || board.has_holes() {
                let size = width.saturating_mul(height).min(board.area() as i64) as usize;
                grounder.builder.spend(size * board.without_holes().area())?;
            }
            let sets = board.blocks(width, height).map(|block| {
                grounder.builder.spend(2 * block.len())?;
                Ok(Value::Set(Set::fixed(block.into_iter().map(|square| board.point(square)))))
            });
            let sets = sets.collect::<Grounded<_>>()?;
            grounder.new_list(sets).map(Value::List)
        })
    }

    /// Two numbers, and a third that is `flat` unless the board has levels.
    fn triple(&self, arguments: &[Operand], role: &str, flat: i64) -> Grounded<[i64; 3]> {
        let third = arguments.get(2).map_or(Ok(flat), |third| third.integer(role))?;
        if third != flat && !self.solid {
            return Err(arguments[2].span.mistake("this board has no levels"));
        }
        Ok([arguments[0].integer(role)?, arguments[1].integer(role)?, third])
    }

    pub fn square_at(&mut self, arguments: &[Operand]) -> Grounded<Value> {
        let numbers = self.triple(arguments, "a square's coordinate", 1)?;
        if let Some(square) = Point::numbered(numbers).and_then(|point| self.square(point).ok()) {
            return Ok(square);
        }
        let shown = numbers.map(|number| number.to_string())[..arguments.len()].join(", ");
        let board = self.board()?;
        let is_hole =
            Point::numbered(numbers).is_some_and(|point| board.without_holes().locate(point).is_some());
        let message = format!(
            "square({shown}) is {} the {} board",
            if is_hole { "a hole in" } else { "off" },
            board.size()
        );
        Err(self.builder.here.mistake(message))
    }

    pub fn new_moves(&mut self, function: Function, arguments: &[Operand]) -> Grounded<Value> {
        let offset = self.triple(arguments, "a move", 0)?;
        offset
            .iter()
            .try_for_each(|length| self.builder.within(limits::LEAP, length.unsigned_abs() as usize))?;
        self.builder.spend(100)?;
        Ok(Value::Moves(Rc::new(match function {
            Function::Leaper => Moves::leaper(offset, self.geometry),
            Function::Rider => Moves::leaper(offset, self.geometry).riding(),
            Function::Step => Moves::step(offset),
            _ => Moves::step(offset).riding(),
        })))
    }
}
