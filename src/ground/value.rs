//! The values of expressions, and the ways in which one type serves as another.

use std::rc::Rc;

use itertools::Itertools;
use num_bigint::BigInt;

use super::Grounder;
use super::builder::Grounded;
use super::diagrams::Drawing;
use super::number::Number;
use super::region::{Region, Tally};
use super::set::Set;
use crate::board::{Moves, Point, Shape, Square};
use crate::lang::{Diagnostic, Span};
use crate::limits;
use crate::logic::{Literal, Sum};
use crate::model::Constant;
use crate::puzzle::{Kind, Route, Tile};

#[derive(Clone, Debug)]
pub enum Value {
    Integer(i64),
    /// A fixed integer that does not fit in 64 bits. Only claims have these.
    Large(Rc<BigInt>),
    /// An open integer.
    Number(Rc<Number>),
    /// An open integer that has no gates yet, since comparing it takes fewer than spelling it out.
    Tally(Tally),
    Boolean(Literal),
    Square(Point),
    Set(Set),
    /// An open set that has no gates yet, for the same reason.
    Region(Rc<Region>),
    Kind(Kind),
    Tile(Tile),
    Route(Route),
    List(Rc<List>),
    /// The lengths of the runs of these literals, which are not all fixed.
    Runs(Rc<[Literal]>),
    Moves(Rc<Moves>),
    Shape(Rc<Shape>),
    /// Where it stands in the model's text.
    Text(Span),
    Diagram(Rc<Drawing>),
}

#[derive(Debug)]
pub struct List {
    pub items: Vec<Value>,
    /// How deeply lists nest in it, which is limited so that it can be compared and dropped by recursion.
    depth: usize,
}

/// A value, and the expression to blame if it is of the wrong sort.
#[derive(Clone, Debug)]
pub struct Operand {
    pub value: Value,
    pub span: Span,
}

impl From<Number> for Value {
    fn from(number: Number) -> Value {
        number.as_constant().map_or_else(|| Value::Number(Rc::new(number)), Value::Integer)
    }
}

impl From<BigInt> for Value {
    fn from(integer: BigInt) -> Value {
        i64::try_from(&integer).map_or_else(|_| Value::Large(Rc::new(integer)), Value::Integer)
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        Value::Boolean(Literal::constant(truth))
    }
}

impl Value {
    pub fn at(self, span: Span) -> Operand {
        Operand { value: self, span }
    }

    pub fn is_numeric(&self) -> bool {
        matches!(
            self,
            Value::Integer(_) | Value::Large(_) | Value::Number(_) | Value::Tally(_) | Value::Boolean(_)
        )
    }

    /// Whether it is a set, a kind, a tile or a route.
    pub fn is_set(&self) -> bool {
        matches!(self, Value::Set(_) | Value::Region(_) | Value::Kind(_) | Value::Tile(_) | Value::Route(_))
    }

    /// Whether it is a set, or a list of squares.
    pub fn serves_as_set(&self) -> bool {
        match self {
            Value::List(list) => list.items.iter().all(|item| matches!(item, Value::Square(_))),
            other => other.is_set(),
        }
    }

    pub fn as_integer(&self) -> Option<i64> {
        match self {
            Value::Integer(integer) => Some(*integer),
            Value::Boolean(literal) => literal.as_constant().map(i64::from),
            _ => None,
        }
    }

    pub fn as_large(&self) -> Option<BigInt> {
        match self {
            Value::Large(integer) => Some(BigInt::clone(integer)),
            other => other.as_integer().map(BigInt::from),
        }
    }

    pub fn sort(&self) -> &'static str {
        match self {
            Value::Integer(_) | Value::Large(_) | Value::Number(_) | Value::Tally(_) => "an integer",
            Value::Boolean(_) => "a Boolean",
            Value::Square(_) => "a square",
            Value::Set(_) | Value::Region(_) => "a set",
            Value::Kind(_) => "a kind of piece",
            Value::Tile(_) => "a kind of tile",
            Value::Shape(_) => "a shape",
            Value::Route(_) => "a route",
            Value::List(_) => "a list",
            Value::Runs(_) => "a list of runs",
            Value::Moves(_) => "moves",
            Value::Text(_) => "a string",
            Value::Diagram(_) => "a diagram",
        }
    }
}

impl Operand {
    #[cold]
    pub fn mismatch(&self, wanted: &str) -> Diagnostic {
        self.span.mistake(format!("expected {wanted}, found {}", self.value.sort()))
    }

    /// `role` is what must be fixed, such as "an index".
    #[cold]
    pub fn unfixed(&self, role: &str) -> Diagnostic {
        self.span.mistake(format!("{role} must be fixed, but this depends on where the pieces stand"))
    }

    pub fn integer(&self, role: &str) -> Grounded<i64> {
        self.value.as_integer().ok_or_else(|| match self.value {
            Value::Large(_) => self.span.mistake(format!("this number is too large for {role}")),
            Value::Number(_) | Value::Tally(_) | Value::Boolean(_) => self.unfixed(role),
            _ => self.mismatch("an integer"),
        })
    }

    pub fn boolean(&self) -> Grounded<Literal> {
        match &self.value {
            Value::Boolean(literal) => Ok(*literal),
            other => {
                let advice = (other.is_numeric() || other.is_set()).then_some("compare it with something");
                Err(self.mismatch("a Boolean").notes(advice))
            }
        }
    }

    pub fn point(&self) -> Grounded<Point> {
        if let Value::Square(point) = self.value { Ok(point) } else { Err(self.mismatch("a square")) }
    }

    pub fn kind(&self) -> Grounded<Kind> {
        if let Value::Kind(kind) = self.value {
            return Ok(kind);
        }
        let advice = match self.value {
            Value::List(_) => Some("take the kinds of a family one at a time, with `for`"),
            Value::Moves(_) => Some("declare a kind with these moves, as in `piece Q = queen`"),
            _ => None,
        };
        Err(self.mismatch("a kind of piece").notes(advice))
    }

    pub fn tile(&self) -> Grounded<Tile> {
        if let Value::Tile(tile) = self.value {
            return Ok(tile);
        }
        let advice = matches!(self.value, Value::List(_))
            .then_some("take the kinds of a family one at a time, with `for`");
        Err(self.mismatch("a kind of tile").notes(advice))
    }

    pub fn drawing(&self) -> Grounded<&Drawing> {
        if let Value::Diagram(drawing) = &self.value { Ok(drawing) } else { Err(self.mismatch("a diagram")) }
    }

    pub fn route(&self) -> Grounded<Route> {
        if let Value::Route(route) = self.value { Ok(route) } else { Err(self.mismatch("a route")) }
    }

    pub fn moves(&self) -> Grounded<Rc<Moves>> {
        if let Value::Moves(moves) = &self.value { Ok(moves.clone()) } else { Err(self.mismatch("moves")) }
    }
}

impl Grounder<'_> {
    pub fn new_list(&mut self, items: Vec<Value>) -> Grounded<Rc<List>> {
        let depth_of = |item: &Value| if let Value::List(inner) = item { inner.depth } else { 0 };
        let depth = 1 + items.iter().map(depth_of).max().unwrap_or(0);
        self.builder.within(limits::NESTING, depth)?;
        self.builder.within(limits::LIST_LENGTH, items.len())?;
        self.builder.spend(4 + items.len())?;
        Ok(Rc::new(List { items, depth }))
    }

    pub fn list(&mut self, operand: &Operand) -> Grounded<Rc<List>> {
        match &operand.value {
            Value::List(list) => Ok(list.clone()),
            other if other.is_set() => {
                let set = self.set(operand)?;
                if !set.is_fixed() {
                    let advice = "go through `squares` instead, and ask of each whether it is `in` this set";
                    return Err(operand.unfixed("a set that serves as a list").note(advice));
                }
                self.new_list(set.members().iter().map(|member| Value::Square(member.0)).collect())
            }
            Value::Runs(_) => Err(operand.unfixed("the length of a list").note(super::runs::ADVICE)),
            _ => Err(operand.mismatch("a list")),
        }
    }

    pub fn items(&mut self, operand: &Operand) -> Grounded<Vec<Operand>> {
        let list = self.list(operand)?;
        self.builder.spend(list.items.len())?;
        Ok(list.items.iter().map(|item| item.clone().at(operand.span)).collect())
    }

    pub fn set(&mut self, operand: &Operand) -> Grounded<Set> {
        match &operand.value {
            Value::Set(set) => Ok(set.clone()),
            Value::Region(region) => self.region_squares(region),
            Value::Kind(_) | Value::Tile(_) | Value::Route(_) if !self.is_declared => {
                Err(operand.unfixed("what a declaration reads"))
            }
            Value::Kind(kind) => self.standing(*kind),
            Value::Tile(tile) => self.covered(*tile),
            Value::Route(route) => self.visited(*route),
            Value::List(list) => {
                self.builder.spend(list.items.len())?;
                let points = list.items.iter().map(|item| match item {
                    Value::Square(point) => Ok(*point),
                    other => {
                        let message = format!("expected a set, found a list that holds {}", other.sort());
                        let advice = match other.is_numeric() {
                            true => "`sum` adds up a list, and `len` gives its length",
                            false => "`union` joins a list of sets, and `len` gives a list's length",
                        };
                        Err(operand.span.mistake(message).note(advice))
                    }
                });
                points.process_results(|points| Set::fixed(points))
            }
            Value::Square(_) => Err(operand.mismatch("a set").note("a set of one square is written `{a1}`")),
            _ => Err(operand.mismatch("a set")),
        }
    }

    pub fn number(&mut self, operand: &Operand) -> Grounded<Rc<Number>> {
        match &operand.value {
            Value::Number(number) => Ok(number.clone()),
            Value::Tally(tally) => self.spell_out(tally).map(Rc::new),
            Value::Integer(integer) => self.builder.linear([], *integer).map(Rc::new),
            Value::Boolean(literal) => Ok(Rc::new(Sum::count([*literal]).into())),
            Value::Large(_) => Err(self.builder.overflow()),
            other => {
                Err(operand.mismatch("an integer").notes(other.is_set().then_some("`count` gives its size")))
            }
        }
    }

    /// The square at a point, which must be on the board.
    pub fn locate(&mut self, point: Point, span: Span) -> Grounded<Square> {
        let board = self.board()?;
        board.locate(point).ok_or_else(|| span.mistake(board.absence(point)))
    }

    /// A set's condition for each square of the board, by the square's number.
    pub fn by_square(&mut self, set: &Set) -> Grounded<Vec<Literal>> {
        let mut literals = vec![Literal::FALSE; self.board()?.area()];
        self.builder.spend(literals.len())?;
        for &(point, literal) in set.members() {
            literals[self.locate(point, self.builder.here)?.index()] = literal;
        }
        Ok(literals)
    }

    pub fn constant(&mut self, operand: &Operand) -> Grounded<Constant> {
        let open =
            || operand.unfixed("outside its measures, a claim").note("ask with `always(...)` or `at(...)`");
        self.builder.spend(4)?;
        Ok(match &operand.value {
            Value::Integer(integer) => Constant::Integer((*integer).into()),
            Value::Large(integer) => {
                self.builder.spend((integer.bits() as usize / 64).pow(2))?;
                Constant::Integer(BigInt::clone(integer))
            }
            Value::Number(_) | Value::Runs(_) => return Err(open()),
            Value::Boolean(literal) => Constant::Boolean(literal.as_constant().ok_or_else(open)?),
            Value::Square(point) => Constant::Square(point.name(self.solid)),
            Value::Set(_) | Value::Kind(_) | Value::Tile(_) | Value::Route(_) => {
                let set = Some(self.set(operand)?).filter(Set::is_fixed).ok_or_else(open)?;
                self.builder.spend(4 * set.members().len())?;
                Constant::Set(set.members().iter().map(|member| member.0.name(self.solid)).collect())
            }
            Value::List(_) => {
                Constant::List(self.items(operand)?.iter().map(|i| self.constant(i)).try_collect()?)
            }
            _ => return Err(operand.mismatch("an integer, a Boolean, a square, a set or a list")),
        })
    }

    /// A few words that tell a person which value a loop variable has.
    pub fn describe(&self, value: &Value, room: usize) -> String {
        let abridged = |length: usize, item: &dyn Fn(usize) -> String| match length {
            _ if length <= room => (0..length).map(item).join(", "),
            _ if room < 3 => "...".to_string(),
            _ => format!("{}, {}, ..., {}", item(0), item(1), item(length - 1)),
        };
        match value {
            Value::Integer(integer) => integer.to_string(),
            Value::Boolean(Literal::TRUE) => "true".to_string(),
            Value::Boolean(Literal::FALSE) => "false".to_string(),
            Value::Square(point) => point.name(self.solid),
            Value::Kind(kind) => self.puzzle.kinds[kind.0].name.clone(),
            Value::Tile(tile) => self.puzzle.tiles[tile.0].name.clone(),
            Value::Route(route) => self.puzzle.layout.routes[route.0].name.clone(),
            Value::Text(span) => format!("\"{}\"", self.slice(*span).chars().take(20).collect::<String>()),
            Value::Set(set) if set.is_fixed() => {
                format!("{{{}}}", abridged(set.members().len(), &|at| set.members()[at].0.name(self.solid)))
            }
            Value::List(list) => match list.items[..] {
                [Value::Square(first), _, .., Value::Square(last)] if is_straight(&list.items) => {
                    format!("{}..{}", first.name(self.solid), last.name(self.solid))
                }
                _ => format!(
                    "[{}]",
                    abridged(list.items.len(), &|at| self.describe(&list.items[at], room / 2))
                ),
            },
            other => other.sort().to_string(),
        }
    }
}

/// Whether the items are squares at equal steps, as those of a line that does not wrap are.
fn is_straight(items: &[Value]) -> bool {
    let mut steps = items.windows(2).map(|pair| match pair {
        [Value::Square(a), Value::Square(b)] => {
            Some([b.file.wrapping_sub(a.file), b.rank.wrapping_sub(a.rank), b.level.wrapping_sub(a.level)])
        }
        _ => None,
    });
    steps.all_equal_value().is_ok_and(|step| step.is_some())
}
