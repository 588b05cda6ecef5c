//! Sets of squares, fixed or open.
//!
//! A set lists only the squares that it may hold, so work on a short line costs the line and not the board.

use std::collections::VecDeque;
use std::rc::Rc;

use itertools::{EitherOrBoth, Itertools};

use crate::board::{Board, Point, Square};
use crate::lang::syntax::Operator;
use crate::logic::Literal;

/// A square, and the condition on which it is in a set.
pub type Member = (Point, Literal);

/// Sorted by point, each at most once, and none with a false condition.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Set(Rc<[Member]>);

/// More operations on sets than the body of a loop is likely to have.
const MOST_RECALLED: usize = 16;

struct Operation {
    operator: Operator,
    sets: Vec<Set>,
    result: Set,
}

impl Set {
    /// The members must be in order.
    pub fn sorted(members: impl IntoIterator<Item = Member>) -> Set {
        Set(members.into_iter().filter(|member| member.1 != Literal::FALSE).collect())
    }

    pub fn fixed(points: impl IntoIterator<Item = Point>) -> Set {
        Set::sorted(points.into_iter().sorted_unstable().dedup().map(|point| (point, Literal::TRUE)))
    }

    pub fn of(board: Board, condition: impl Fn(Square) -> Literal) -> Set {
        Set::sorted(board.points().map(|(point, square)| (point, condition(square))))
    }

    /// Whether the two are clones of one.
    pub fn is(&self, other: &Set) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    pub fn members(&self) -> &[Member] {
        &self.0
    }

    pub fn literals(&self) -> impl Iterator<Item = Literal> {
        self.0.iter().map(|member| member.1)
    }

    pub fn is_fixed(&self) -> bool {
        self.literals().all(|literal| literal == Literal::TRUE)
    }

    /// Where a square stands among the members.
    pub fn place(&self, point: Point) -> Option<usize> {
        self.0.binary_search_by_key(&point, |member| member.0).ok()
    }

    pub fn contains(&self, point: Point) -> Literal {
        self.place(point).map_or(Literal::FALSE, |at| self.0[at].1)
    }

    /// The same squares, with new conditions in the old ones' order.
    pub fn with(&self, conditions: impl IntoIterator<Item = Literal>) -> Set {
        Set::sorted(self.0.iter().map(|member| member.0).zip(conditions))
    }

    /// Each square that either set may hold, with its condition in both.
    pub fn beside<'a>(&'a self, other: &'a Set) -> impl Iterator<Item = (Point, Literal, Literal)> {
        self.0.iter().merge_join_by(other.members(), |a, b| a.0.cmp(&b.0)).map(|pair| match pair {
            EitherOrBoth::Both(a, b) => (a.0, a.1, b.1),
            EitherOrBoth::Left(a) => (a.0, a.1, Literal::FALSE),
            EitherOrBoth::Right(b) => (b.0, Literal::FALSE, b.1),
        })
    }
}

/// A cache of the latest operations, most recently used first. Operands are compared by address.
#[derive(Default)]
pub struct RecentOperations(VecDeque<Operation>);

impl RecentOperations {
    pub fn recall(&mut self, operator: Operator, sets: &[Set]) -> Option<Set> {
        let is_same = |(a, b): (&Set, &Set)| a.is(b);
        let place = self.0.iter().position(|known| {
            known.operator == operator
                && known.sets.len() == sets.len()
                && known.sets.iter().zip(sets).all(is_same)
        })?;
        let known = self.0.remove(place)?;
        let result = known.result.clone();
        self.0.push_front(known);
        Some(result)
    }

    pub fn keep(&mut self, operator: Operator, sets: &[Set], result: &Set) {
        self.0.truncate(MOST_RECALLED - 1);
        self.0.push_front(Operation { operator, sets: sets.to_vec(), result: result.clone() });
    }
}
