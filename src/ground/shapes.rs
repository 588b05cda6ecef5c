//! The built-ins on shapes: `shape`, `polyominoes`, `copies` and `congruent`.

use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::{Itertools, iproduct};

use super::builder::Grounded;
use super::set::Set;
use super::value::{Operand, Value};
use super::{Grounder, Memo};
use crate::board::{Geometry, Offset, Point, Shape, Square, Symmetries, Wrap};
use crate::lang::Span;
use crate::logic::{Literal, Sum};

impl Grounder<'_> {
    pub fn shape_literal(&mut self, span: Span) -> Grounded<Value> {
        self.builder.spend(span.range().len())?;
        let shape = Shape::read(self.slice(span), self.geometry);
        Ok(Value::Shape(Rc::new(
            shape.map_err(|(part, why)| Span::of(part, self.model.text()).mistake(why))?,
        )))
    }

    /// A shape, or that of a fixed set.
    pub fn shape(&mut self, operand: &Operand) -> Grounded<Rc<Shape>> {
        match &operand.value {
            Value::Shape(shape) => Ok(shape.clone()),
            other if other.serves_as_set() => {
                let set = Some(self.set(operand)?)
                    .filter(Set::is_fixed)
                    .ok_or_else(|| operand.unfixed("a shape"))?;
                self.builder.spend(4 * set.members().len())?;
                Ok(Rc::new(Shape::new(set.members().iter().map(|member| member.0.offset()))))
            }
            _ => Err(operand.mismatch("a shape")),
        }
    }

    /// Grows each shape by one square at a time. They are flat on a board with levels, and polyhexes on hexagons.
    pub fn polyominoes(&mut self, size: &Operand) -> Grounded<Value> {
        let area = size.integer("a polyomino's size")?;
        if area < 1 {
            return Err(size.span.mistake(format!("a polyomino has at least 1 square, not {area}")));
        }
        let plane = if self.solid { Geometry::Square } else { self.geometry };
        self.remembered(Memo::Polyominoes(area), |grounder| {
            let mut shapes = BTreeSet::from([Shape::new([[0; 3]])]);
            for smaller in 1..area as usize {
                grounder.builder.spend(shapes.len() * 60 * smaller.pow(2))?;
                shapes = shapes.iter().flat_map(|shape| shape.grown(plane)).collect();
            }
            let shapes = shapes.into_iter().map(|shape| Value::Shape(Rc::new(shape)));
            grounder.new_list(shapes.collect()).map(Value::List)
        })
    }

    /// Where a shape may lie on the board, given the ways in which it may be turned.
    pub fn copies(&mut self, operand: &Operand, ways: Symmetries) -> Grounded<Vec<Vec<Square>>> {
        let (shape, board) = (self.shape(operand)?, self.board()?);
        if shape.area() == 0 {
            return Err(operand.span.mistake("this shape has no squares"));
        }
        self.builder.spend(48 * shape.area())?;
        let images = shape.images(self.geometry, ways);
        self.builder.spend((images.len() * board.area()).saturating_mul(4 + shape.area()))?;
        Ok(board.copies(&images))
    }

    pub fn list_of_copies(&mut self, shape: &Operand) -> Grounded<Value> {
        let (copies, board) = (self.copies(shape, Symmetries::default())?, self.board()?);
        let sets =
            copies.iter().map(|copy| Value::Set(Set::fixed(copy.iter().map(|&square| board.point(square)))));
        self.new_list(sets.collect()).map(Value::List)
    }

    pub fn are_alike(&mut self, a: &Shape, b: &Shape) -> Grounded<Literal> {
        self.builder.spend(100 * (a.area() + b.area()))?;
        Ok(Literal::constant(a.canonical(self.geometry) == b.canonical(self.geometry)))
    }

    pub fn congruent(&mut self, first: &Operand, second: &Operand) -> Grounded<Literal> {
        let board = self.board()?;
        if board.wrap != Wrap::None {
            return Err(self.builder.here.mistake("`congruent` needs a board that does not wrap"));
        }
        match (&first.value, &second.value) {
            (Value::Shape(a), Value::Shape(b)) => return self.are_alike(a, b),
            (Value::Shape(_), _) => return self.congruent(second, first),
            _ => {}
        }
        let a = self.set(first)?;
        let b = match &second.value {
            Value::Shape(shape) => shape.offsets().iter().map(|&at| (at, Literal::TRUE)).collect_vec(),
            _ => self.set(second)?.members().iter().map(|member| (member.0.offset(), member.1)).collect(),
        };
        if a.is_fixed() && b.iter().all(|member| member.1 == Literal::TRUE) {
            let shape = self.shape(first)?;
            return self.are_alike(&shape, &Shape::new(b.iter().map(|member| member.0)));
        }
        // One way for each motion that can carry a square of `b` onto one of `a`, and one for two empty sets.
        let mut ways = vec![!self.builder.or(a.literals().chain(b.iter().map(|member| member.1)))?];
        for orientation in self.geometry.orientations(Symmetries::ALL) {
            let turned = b.iter().map(|&(at, holds)| (orientation.apply(at), holds)).collect_vec();
            self.builder.spend(a.members().len() * b.len())?;
            let slides = iproduct!(a.members(), &turned).map(|(to, from)| -> Offset {
                std::array::from_fn(|axis| to.0.offset()[axis] - from.0[axis])
            });
            for slide in slides.unique() {
                ways.push(self.coincide(&a, &turned, slide)?);
            }
        }
        let some_way = self.builder.or(ways)?;
        // Equal sizes follow, but no engine could see that through the disjunction.
        let sizes = [Sum::count(a.literals()), Sum::count(b.iter().map(|member| member.1))];
        let [a, b] = sizes.map(|size| Value::from(super::number::Number::from(size)).at(first.span));
        let is_as_large = self.equal(&a, &b)?;
        self.builder.both(is_as_large, some_way)
    }

    /// Whether a set is these squares, slid so far.
    fn coincide(&mut self, set: &Set, squares: &[(Offset, Literal)], slide: Offset) -> Grounded<Literal> {
        self.builder.spend(set.members().len() + squares.len())?;
        let (mut parts, mut slid) = (Vec::new(), Vec::new());
        for &(at, holds) in squares {
            match Point::numbered(std::array::from_fn(|axis| at[axis] + slide[axis] + 1)) {
                Some(point) => slid.push((point, holds)),
                None => parts.push(!holds),
            }
        }
        slid.sort_unstable();
        for (_, a, b) in set.beside(&Set::sorted(slid)) {
            parts.extend([self.builder.either(!a, b)?, self.builder.either(a, !b)?]);
        }
        self.builder.and(parts)
    }
}
