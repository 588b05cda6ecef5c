//! Sets of squares, fixed or open.
//!
//! A set lists only the squares that it may hold, so work on a short line costs the line and not the board.

use std::rc::Rc;

use itertools::{EitherOrBoth, Itertools};

use super::builder::{Builder, Outcome};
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

pub struct Operation {
    operator: Operator,
    sets: Vec<Set>,
    result: Set,
}

impl Set {
    fn sorted(members: impl IntoIterator<Item = Member>) -> Set {
        Set(members.into_iter().filter(|member| member.1 != Literal::FALSE).collect())
    }

    pub fn fixed(points: impl IntoIterator<Item = Point>) -> Set {
        Set::sorted(points.into_iter().sorted_unstable().dedup().map(|point| (point, Literal::TRUE)))
    }

    pub fn of(board: Board, condition: impl Fn(Square) -> Literal) -> Set {
        Set::sorted(board.points().map(|(point, square)| (point, condition(square))))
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

    pub fn contains(&self, point: Point) -> Literal {
        self.0.binary_search_by_key(&point, |member| member.0).map_or(Literal::FALSE, |at| self.0[at].1)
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

impl Builder {
    /// The set that holds a square if any of its conditions among `members` does.
    pub fn gather(&mut self, mut members: Vec<Member>) -> Outcome<Set> {
        self.spend(members.len())?;
        members.sort_by_key(|member| member.0);
        let merged = members.chunk_by(|a, b| a.0 == b.0).map(|alike| match alike {
            [only] => Ok(*only),
            _ => Ok((alike[0].0, self.or(alike.iter().map(|member| member.1))?)),
        });
        Ok(Set::sorted(merged.collect::<Outcome<Vec<_>>>()?))
    }

    pub fn union(&mut self, sets: &[Set]) -> Outcome<Set> {
        self.recalled(Operator::Union, sets, |builder| {
            builder.spend(sets.iter().map(|set| set.0.len()).sum())?;
            builder.gather(sets.iter().flat_map(Set::members).copied().collect())
        })
    }

    pub fn intersection(&mut self, a: &Set, b: &Set) -> Outcome<Set> {
        let (small, large) = if a.0.len() <= b.0.len() { (a, b) } else { (b, a) };
        self.recalled(Operator::Intersection, &[a.clone(), b.clone()], |builder| {
            builder.restrict(small, |point| large.contains(point))
        })
    }

    pub fn difference(&mut self, a: &Set, b: &Set) -> Outcome<Set> {
        self.recalled(Operator::Minus, &[a.clone(), b.clone()], |builder| {
            builder.restrict(a, |point| !b.contains(point))
        })
    }

    /// A loop meets the very same sets again and again, as in `s in K | attacks(K) for s in squares`.
    fn recalled(
        &mut self,
        operator: Operator,
        sets: &[Set],
        work_out: impl FnOnce(&mut Builder) -> Outcome<Set>,
    ) -> Outcome<Set> {
        let is_same = |(a, b): (&Set, &Set)| Rc::ptr_eq(&a.0, &b.0);
        let known = self.recent.iter().position(|known| {
            known.operator == operator
                && known.sets.len() == sets.len()
                && known.sets.iter().zip(sets).all(is_same)
        });
        let operation = match known.and_then(|place| self.recent.remove(place)) {
            Some(known) => known,
            None => Operation { operator, sets: sets.to_vec(), result: work_out(self)? },
        };
        let result = operation.result.clone();
        self.recent.truncate(MOST_RECALLED - 1);
        self.recent.push_front(operation);
        Ok(result)
    }

    fn restrict(&mut self, set: &Set, keeps: impl Fn(Point) -> Literal) -> Outcome<Set> {
        self.spend(2 * set.0.len())?;
        let kept = set.0.iter().map(|&(point, literal)| Ok((point, self.both(literal, keeps(point))?)));
        Ok(Set::sorted(kept.collect::<Outcome<Vec<_>>>()?))
    }

    /// Applies `combine` to the conditions of each square that either set may hold.
    pub fn pairwise(
        &mut self,
        a: &Set,
        b: &Set,
        combine: impl Fn(&mut Builder, Literal, Literal) -> Outcome<Literal>,
    ) -> Outcome<Set> {
        self.spend(a.0.len() + b.0.len())?;
        let combined = a.beside(b).map(|(point, a, b)| Ok((point, combine(self, a, b)?)));
        Ok(Set::sorted(combined.collect::<Outcome<Vec<_>>>()?))
    }
}
