//! Comparisons of integers, sets, squares and lists, and membership.

use super::Grounder;
use super::builder::Grounded;
use super::set::Set;
use super::value::{Operand, Value};
use crate::lang::Diagnostic;
use crate::lang::syntax::Operator;
use crate::logic::Literal;

impl Grounder<'_> {
    pub fn compare(&mut self, operator: Operator, left: &Operand, right: &Operand) -> Grounded<Literal> {
        match operator {
            Operator::Equal => self.equal(left, right),
            Operator::Unequal => Ok(!self.equal(left, right)?),
            Operator::In => self.member(left, right),
            Operator::NotIn => Ok(!self.member(left, right)?),
            _ if matches!(left.value, Value::Square(_)) => {
                Err(left.span.to(right.span).mistake("squares have no order").note(
                    "to take each pair once, write `for p in subsets(squares, 2)` and use `p[1]` and `p[2]`; \
                 or compare `file(s)` and `rank(s)`",
                ))
            }
            _ if !left.value.is_numeric() && !left.value.serves_as_set() => {
                Err(left.mismatch("an integer or a set"))
            }
            _ if left.value.is_numeric() != right.value.is_numeric() => Err(incomparable(left, right)),
            Operator::Less => self.exceeds(right, left, true),
            Operator::AtMost => self.exceeds(right, left, false),
            Operator::Greater => self.exceeds(left, right, true),
            _ => self.exceeds(left, right, false),
        }
    }

    /// Whether `high` is at least `low`, or holds it.
    fn exceeds(&mut self, high: &Operand, low: &Operand, strictly: bool) -> Grounded<Literal> {
        let fixed = match (high.value.as_integer(), low.value.as_integer()) {
            (Some(high), Some(low)) => Some(high.cmp(&low)),
            _ => high.value.as_large().zip(low.value.as_large()).map(|(high, low)| high.cmp(&low)),
        };
        if let Some(order) = fixed {
            return Ok(Literal::constant(if strictly { order.is_gt() } else { order.is_ge() }));
        }
        let margin = i64::from(strictly);
        match (&high.value, &low.value) {
            (Value::Tally(high), Value::Integer(low)) => self.tally_reaches(high, low.saturating_add(margin)),
            (Value::Integer(high), Value::Tally(low)) => {
                self.tally_stays_within(low, high.saturating_sub(margin))
            }
            // A bound may be too large to be a sum's constant.
            (Value::Number(high), Value::Integer(low)) => {
                self.builder.reaches(high, low.saturating_add(margin))
            }
            (Value::Integer(high), Value::Number(low)) => {
                self.builder.stays_within(low, high.saturating_sub(margin))
            }
            (numeric, _) if numeric.is_numeric() => {
                let (high, low) = (self.number(high)?, self.number(low)?);
                self.builder.exceeds(&high, &low, margin)
            }
            _ => {
                if let Some(is_whole) = self.is_whole_region(high, low)? {
                    return Ok(if strictly { Literal::FALSE } else { is_whole });
                }
                let (high, low) = (self.set(high)?, self.set(low)?);
                let holds = self.subset(&low, &high)?;
                let is_proper = if strictly { !self.subset(&high, &low)? } else { Literal::TRUE };
                self.builder.both(holds, is_proper)
            }
        }
    }

    fn subset(&mut self, part: &Set, whole: &Set) -> Grounded<Literal> {
        if whole.members().is_empty()
            && let Some(kind) = self.self_attacking_kind(part)?
        {
            return self.peaceful(&[Value::Kind(kind).at(self.builder.here)]);
        }
        let outside = self.builder.difference(part, whole)?;
        if self.inquiry.is_none() {
            self.faults.extend(outside.members());
        }
        Ok(!self.builder.or(outside.literals())?)
    }

    pub fn equal(&mut self, left: &Operand, right: &Operand) -> Grounded<Literal> {
        self.equality(left, right)?.ok_or_else(|| incomparable(left, right))
    }

    /// `None` if the two are not of one type.
    fn equality(&mut self, left: &Operand, right: &Operand) -> Grounded<Option<Literal>> {
        self.builder.spend(1)?;
        let halves = match (&left.value, &right.value) {
            (Value::Integer(a), Value::Integer(b)) => return Ok(Some(Literal::constant(a == b))),
            (Value::Square(a), Value::Square(b)) => return Ok(Some(Literal::constant(a == b))),
            (Value::Text(a), Value::Text(b)) => {
                self.builder.spend(a.range().len() / 64)?;
                return Ok(Some(Literal::constant(self.slice(*a) == self.slice(*b))));
            }
            (Value::Shape(a), Value::Shape(b)) => return self.are_alike(a, b).map(Some),
            (Value::Boolean(a), Value::Boolean(b)) => return self.builder.same(*a, *b).map(Some),
            (Value::List(a), Value::List(b)) if a.items.len() != b.items.len() => {
                return Ok(Some(Literal::FALSE));
            }
            (Value::List(a), Value::List(b)) => {
                let mut pairs = Vec::new();
                for (a, b) in a.items.iter().zip(&b.items) {
                    let same = self.equality(&a.clone().at(left.span), &b.clone().at(right.span))?;
                    match same.unwrap_or(Literal::FALSE) {
                        Literal::FALSE => return Ok(Some(Literal::FALSE)),
                        same => pairs.push(same),
                    }
                }
                pairs
            }
            (Value::Runs(line), Value::List(_)) => return self.has_runs(line, right).map(Some),
            (Value::List(_), Value::Runs(line)) => return self.has_runs(line, left).map(Some),
            (Value::Runs(_), Value::Runs(_)) => {
                return Err(right.unfixed("one of two lists of runs").note(super::runs::ADVICE));
            }
            (a, b) if a.is_numeric() && b.is_numeric() => {
                if let Some(same) = self.equal_by_cases(left, right)? {
                    return Ok(Some(same));
                }
                vec![self.exceeds(left, right, false)?, self.exceeds(right, left, false)?]
            }
            (a, b) if a.serves_as_set() && b.serves_as_set() => {
                for (region, set) in [(left, right), (right, left)] {
                    if let Some(is_whole) = self.is_whole_region(region, set)? {
                        return Ok(Some(is_whole));
                    }
                }
                let (a, b) = (self.set(left)?, self.set(right)?);
                vec![self.subset(&a, &b)?, self.subset(&b, &a)?]
            }
            _ => return Ok(None),
        };
        self.builder.and(halves).map(Some)
    }

    fn member(&mut self, item: &Operand, collection: &Operand) -> Grounded<Literal> {
        if let Value::Tile(tile) = collection.value
            && item.value.serves_as_set()
        {
            return self.is_placed(tile, item);
        }
        if collection.value.is_set() {
            let advice = item.value.is_set().then_some("for a subset, write `<=`");
            let point = item.point().map_err(|mistake| mistake.notes(advice))?;
            let holds = self.set(collection)?.contains(point);
            if self.inquiry.is_none() {
                self.faults.push((point, !holds));
            }
            return Ok(holds);
        }
        let Value::List(list) = &collection.value else { return Err(collection.mismatch("a set or a list")) };
        if let Value::Number(number) = &item.value
            && let Some((first, last)) = as_range(&list.items)
        {
            self.builder.spend(list.items.len())?;
            let (above, below) =
                (self.builder.reaches(number, first)?, self.builder.stays_within(number, last)?);
            return self.builder.both(above, below);
        }
        let (mut matches, mut is_comparable) = (Vec::new(), false);
        for other in &list.items {
            match self.equality(item, &other.clone().at(collection.span))? {
                Some(Literal::TRUE) => return Ok(Literal::TRUE),
                Some(same) => {
                    is_comparable = true;
                    matches.extend((same != Literal::FALSE).then_some(same));
                }
                None => {}
            }
        }
        match list.items.first() {
            Some(first) if !is_comparable && list.items.iter().all(|other| other.sort() == first.sort()) => {
                Err(incomparable(item, &first.clone().at(collection.span)))
            }
            _ => self.builder.or(matches),
        }
    }
}

/// The first and last items, if the list is a run of integers.
fn as_range(items: &[Value]) -> Option<(i64, i64)> {
    let first = items.first()?.as_integer()?;
    let next = |last: i64, item: &Value| last.checked_add(1).filter(|&next| item.as_integer() == Some(next));
    Some((first, items[1..].iter().try_fold(first, next)?))
}

#[cold]
fn incomparable(left: &Operand, right: &Operand) -> Diagnostic {
    let (a, b) = (&left.value, &right.value);
    let advice = match if a.is_set() { (a, b) } else { (b, a) } {
        (set, other) if set.is_set() && other.is_numeric() => Some("`count` gives a set's size"),
        (set, Value::Square(_)) if set.is_set() => Some("a set of one square is written `{a1}`"),
        _ => None,
    };
    left.span.to(right.span).mistake(format!("cannot compare {} with {}", a.sort(), b.sort())).notes(advice)
}
