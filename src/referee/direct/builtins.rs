//! The built-in values and functions, each as the manual defines it.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use itertools::Itertools;

use super::value::{Set, Value};
use super::{Evaluated, Interpreter};
use crate::board::{
    Board, Diagram, Geometry, Moves, Offset, Point, Shape, Square, Symmetries, canonical_cell, undirected,
};
use crate::model::{Function, Given, Param};

impl Interpreter<'_> {
    pub fn points(&self, squares: impl IntoIterator<Item = Square>) -> Set {
        squares.into_iter().map(|square| self.board.point(square)).collect()
    }

    fn sets(&self, sets: impl IntoIterator<Item = Vec<Square>>) -> Value {
        Value::List(sets.into_iter().map(|set| Value::Set(self.points(set))).collect())
    }

    /// Lines of some board, less this one's holes, if they keep so many squares.
    fn lines(&self, of: Board, lines: impl Iterator<Item = Vec<Square>>, least: usize) -> Value {
        let lines = lines.map(|line| self.board.with_gaps(of, line)).filter(|line| line.len() >= least);
        let list = |line: Vec<Square>| {
            Value::List(line.into_iter().map(|s| Value::Square(self.board.point(s))).collect())
        };
        Value::List(lines.map(list).collect())
    }

    fn tracks(&self, of: Board, offsets: &[Offset]) -> Value {
        self.lines(of, offsets.iter().flat_map(|&offset| of.tracks(offset)).map(|track| track.squares), 1)
    }

    #[inline(never)]
    pub fn given(&mut self, given: Given) -> Evaluated<Value> {
        let (board, whole) = (self.board, self.board.without_holes());
        let (rising, falling) = ([1, 1, 0], [i64::from(board.geometry() != Geometry::Hexagonal), -1, 0]);
        Ok(match given {
            Given::Squares => Value::Set(self.points(board.squares())),
            Given::Dark => Value::Set(self.points(board.squares().filter(|&square| board.is_dark(square)))),
            Given::Light => Value::Set(self.points(board.squares().filter(|&square| !board.is_dark(square)))),
            Given::Edge => Value::Set(self.points(board.edge())),
            Given::Occupied => Value::Set(self.occupied(None)),
            Given::Rows => self.tracks(whole, &[[1, 0, 0]]),
            Given::Columns => self.tracks(whole, &[[0, 1, 0]]),
            Given::Rising => self.tracks(whole, &[rising]),
            Given::Falling => self.tracks(whole, &[falling]),
            Given::Diagonals => self.tracks(whole, &[rising, falling]),
            Given::LongDiagonals => self.lines(whole, whole.long_diagonals(), 1),
            Given::Lines => self.lines(whole, whole.lines(), 2),
            Given::Moves(name) => {
                Value::Moves(Moves::named(name, board.geometry()).ok_or("a chessman")?.into())
            }
        })
    }

    #[inline(never)]
    pub fn function(&mut self, function: Function, arguments: &[Value]) -> Evaluated<Value> {
        let (board, geometry) = (self.board, self.board.geometry());
        let (first, last) = (&arguments[0], &arguments[arguments.len() - 1]);
        let triple = |third| {
            Ok([first.small()?, arguments[1].small()?, arguments.get(2).map_or(Ok(third), Value::small)?])
        };
        Ok(match function {
            Function::Square => Value::Square(Point::numbered(triple(1)?).ok_or("a square")?),
            Function::File => Value::Integer(i128::from(first.point()?.file) + 1),
            Function::Rank => Value::Integer(i128::from(first.point()?.rank) + 1),
            Function::Level => Value::Integer(i128::from(first.point()?.level) + 1),
            Function::Dist2 => Value::Integer(board.distance_squared(first.point()?, last.point()?).into()),
            Function::Blocks => self.sets(board.blocks(first.small()?, last.small()?)),
            Function::LinesOf => {
                let moves = first.moves()?;
                self.tracks(
                    board,
                    &undirected(if board.is_twisted() { moves.with_flips().into() } else { moves }.rays()),
                )
            }
            Function::Leaper => Value::Moves(Moves::leaper(triple(0)?, geometry).into()),
            Function::Rider => Value::Moves(Moves::leaper(triple(0)?, geometry).riding().into()),
            Function::Step => Value::Moves(Moves::step(triple(0)?).into()),
            Function::Ray => Value::Moves(Moves::step(triple(0)?).riding().into()),
            Function::Count if matches!(first, Value::Shape(_)) => self.shape(first)?.area().into(),
            Function::Count => self.set(first)?.len().into(),
            Function::Len => self.list(first)?.len().into(),
            Function::Abs => Value::Integer(first.integer()?.abs()),
            Function::Subsets => {
                let list = self.list(first)?;
                let length = usize::try_from(last.integer()?).or(Err("a length"))?.min(list.len() + 1);
                Value::List(
                    list.iter()
                        .cloned()
                        .combinations(length)
                        .map(|items| Value::List(items.into()))
                        .collect(),
                )
            }
            Function::Sum
            | Function::Min
            | Function::Max
            | Function::Any
            | Function::All
            | Function::Different
            | Function::Union => self.aggregate(function, arguments)?,
            Function::Number if matches!(first, Value::List(_)) => self.mark_on(first, last)?,
            Function::Numbers if matches!(first, Value::List(_)) => {
                Value::List(self.list(last)?.iter().map(|square| self.mark_on(first, square)).try_collect()?)
            }
            Function::Parts
            | Function::Numbered
            | Function::Number
            | Function::Numbers
            | Function::Marked => self.read_diagram(function, arguments)?,
            Function::Reversed => Value::List(self.list(first)?.iter().rev().cloned().collect()),
            Function::Runs => {
                let (set, line) = (self.set(first)?, self.list(last)?);
                let line: Vec<Point> = line.iter().map(Value::point).try_collect()?;
                let runs = line.split(|&point| !set.contains(point)).filter(|run| !run.is_empty());
                Value::List(runs.map(|run| run.len().into()).collect())
            }
            Function::Shape => Value::Shape(self.shape(first)?.into()),
            Function::Polyominoes => {
                let plane = if board.solid { Geometry::Square } else { geometry };
                let grow =
                    |shapes: BTreeSet<Shape>, _| shapes.iter().flat_map(|shape| shape.grown(plane)).collect();
                let shapes = (1..first.integer()?).fold([Shape::new([[0; 3]])].into(), grow);
                Value::List(shapes.into_iter().map(|shape| Value::Shape(shape.into())).collect())
            }
            Function::Copies => {
                let images = self.shape(first)?.images(geometry, Symmetries::ALL);
                self.sets(board.copies(&images))
            }
            Function::Congruent => Value::Boolean(
                self.shape(first)?.canonical(geometry) == self.shape(last)?.canonical(geometry),
            ),
            Function::Connected | Function::Regions | Function::Region => {
                self.region_function(function, arguments)?
            }
            Function::Tiles => match first {
                Value::Tile(tile) => self.position().tiles[*tile].copies.len().into(),
                _ => return Err("a tile"),
            },
            Function::Attacks | Function::Reach | Function::Peaceful | Function::Attackers => {
                self.attack_function(function, arguments)?
            }
            Function::Linked | Function::Bends | Function::Legs | Function::Steps | Function::Leg => {
                self.route_function(function, arguments)?
            }
        })
    }

    pub fn shape(&mut self, value: &Value) -> Evaluated<Shape> {
        if let Value::Shape(shape) = value { Ok(Shape::clone(shape)) } else { Ok(self.set(value)?.shape()) }
    }

    fn aggregate(&mut self, function: Function, arguments: &[Value]) -> Evaluated<Value> {
        let items = match arguments {
            [only @ Value::List(items)] if function != Function::Union || !only.serves_as_set() => items,
            _ => arguments,
        };
        if function == Function::Union {
            return self.union(items);
        }
        let mut integers = items.iter().map(Value::integer).collect::<Evaluated<Vec<_>>>()?.into_iter();
        Ok(match function {
            Function::Sum => Value::Integer(integers.sum()),
            Function::Min => Value::Integer(integers.min().ok_or("a least item")?),
            Function::Max => Value::Integer(integers.max().ok_or("a greatest item")?),
            Function::Different => Value::Boolean(integers.all_unique()),
            Function::Any => Value::Boolean(integers.any(|truth| truth == 1)),
            _ => Value::Boolean(integers.all(|truth| truth == 1)),
        })
    }

    /// The mark of the member of a family that stands on a square, or 0.
    fn mark_on(&mut self, family: &Value, square: &Value) -> Evaluated<Value> {
        for kind in self.list(family)?.iter() {
            if self.set(kind)?.contains(square.point()?) {
                let mark = self.constants.declarations.marks.get(kind).and_then(|mark| mark.parse().ok());
                return mark.map(Value::Integer).ok_or("a numbered kind");
            }
        }
        Ok(Value::Integer(0))
    }

    /// The cells of a diagram, in reading order.
    fn cells(&mut self, drawn: &Param) -> Evaluated<&IndexMap<Point, String>> {
        let board = self.board;
        if !self.constants.diagrams.contains_key(drawn) {
            let diagram = match drawn {
                Param::Diagram(text) => Diagram::read(board, text).ok(),
                Param::Grid(grid) => Diagram::lay(board, grid, &[]).ok(),
                Param::Integer(_) | Param::List(_) => None,
            };
            let diagram = diagram.ok_or("a diagram")?;
            let cells = board
                .reading_order()
                .map(|square| (board.point(square), canonical_cell(diagram.cell(square)).into_owned()));
            self.constants.diagrams.insert(drawn.clone(), cells.collect());
        }
        Ok(&self.constants.diagrams[drawn])
    }

    pub fn cells_where(&mut self, drawn: &Param, passes: impl Fn(&str) -> bool) -> Evaluated<Value> {
        Ok(Value::Set(
            self.cells(drawn)?.iter().filter(|(_, cell)| passes(cell)).map(|(&point, _)| point).collect(),
        ))
    }

    fn read_diagram(&mut self, function: Function, arguments: &[Value]) -> Evaluated<Value> {
        let Value::Diagram(text) = &arguments[0] else { return Err("a diagram") };
        match function {
            Function::Numbered => self.cells_where(text, |cell| cell.parse::<i64>().is_ok()),
            Function::Number => {
                let cell = self.cells(text)?.get(&arguments[1].point()?);
                cell.and_then(|cell| cell.parse().ok()).map(Value::Integer).ok_or("a numbered cell")
            }
            Function::Numbers => {
                let cell = self.cells(text)?.get(&arguments[1].point()?).ok_or("a cell")?;
                let spaced = cell.replace(|c: char| !c.is_ascii_digit(), " ");
                let words = if cell.parse::<i64>().is_ok() { cell } else { &spaced }.split_whitespace();
                let numbers = words.map(|word| word.parse().map(Value::Integer).or(Err("a number")));
                numbers.try_collect().map(Value::List)
            }
            Function::Marked => match &arguments[1] {
                Value::Text(part) => self.cells_where(text, |cell| cell.contains(&**part)),
                _ => Err("a text"),
            },
            _ => {
                let mut parts: IndexMap<&str, Vec<Point>> = IndexMap::new();
                for (&point, cell) in self.cells(text)?.iter().filter(|(_, cell)| *cell != ".") {
                    parts.entry(cell).or_default().push(point);
                }
                Ok(Value::List(
                    parts.into_values().map(|part| Value::Set(part.into_iter().collect())).collect(),
                ))
            }
        }
    }
}
