//! Concrete values. Nothing here is open.

use std::rc::Rc;

use itertools::Itertools;

use super::Evaluated;
use crate::board::{Moves, Point, Shape};
use crate::model::Param;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Integer(i128),
    Boolean(bool),
    Square(Point),
    Set(Set),
    /// These three are numbered as in the layout.
    Kind(usize),
    Tile(usize),
    Route(usize),
    List(Rc<[Value]>),
    Moves(Rc<Moves>),
    Shape(Rc<Shape>),
    Text(Rc<str>),
    Diagram(Param),
}

/// Sorted, and each square once.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Set(Rc<[Point]>);

impl Set {
    pub fn contains(&self, point: Point) -> bool {
        self.0.binary_search(&point).is_ok()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = Point> + Clone {
        self.0.iter().copied()
    }

    /// Without the square if it is there, and otherwise with it.
    pub fn toggled(&self, point: Point) -> Set {
        let mut points = self.0.to_vec();
        match points.binary_search(&point) {
            Ok(place) => _ = points.remove(place),
            Err(place) => points.insert(place, point),
        }
        Set(points.into())
    }

    pub fn is_subset(&self, whole: &Set) -> bool {
        self.iter().all(|point| whole.contains(point))
    }

    pub fn meets(&self, other: &Set) -> bool {
        self.iter().any(|point| other.contains(point))
    }

    pub fn shape(&self) -> Shape {
        Shape::new(self.iter().map(Point::offset))
    }
}

impl FromIterator<Point> for Set {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Set {
        Set(points.into_iter().sorted().dedup().collect())
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Value {
        Value::Integer(count as i128)
    }
}

impl From<&Param> for Value {
    fn from(param: &Param) -> Value {
        match param {
            Param::Integer(integer) => Value::Integer((*integer).into()),
            Param::List(items) => Value::List(items.iter().map(Value::from).collect()),
            diagram => Value::Diagram(diagram.clone()),
        }
    }
}

impl Value {
    pub fn is_numeric(&self) -> bool {
        matches!(self, Value::Integer(_) | Value::Boolean(_))
    }

    pub fn is_set(&self) -> bool {
        matches!(self, Value::Set(_) | Value::Kind(_) | Value::Tile(_) | Value::Route(_))
    }

    pub fn serves_as_set(&self) -> bool {
        self.is_set() || matches!(self, Value::List(items) if items.iter().all(|item| item.point().is_ok()))
    }

    pub fn integer(&self) -> Evaluated<i128> {
        match self {
            Value::Integer(integer) => Ok(*integer),
            other => other.boolean().map(i128::from).or(Err("an integer")),
        }
    }

    pub fn small(&self) -> Evaluated<i64> {
        i64::try_from(self.integer()?).or(Err("a small integer"))
    }

    pub fn boolean(&self) -> Evaluated<bool> {
        if let Value::Boolean(truth) = self { Ok(*truth) } else { Err("a Boolean") }
    }

    pub fn point(&self) -> Evaluated<Point> {
        if let Value::Square(point) = self { Ok(*point) } else { Err("a square") }
    }

    pub fn moves(&self) -> Evaluated<Rc<Moves>> {
        if let Value::Moves(moves) = self { Ok(moves.clone()) } else { Err("moves") }
    }
}
