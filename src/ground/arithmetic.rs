//! The operators that make integers, sets, lists and moves.

use std::rc::Rc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::Grounder;
use super::builder::Grounded;
use super::value::{Operand, Value};
use crate::board::Moves;
use crate::lang::syntax::Operator;
use crate::limits;
use crate::logic::Sum;

const NEGATIVE_POWER: &str = "a power cannot be negative";
const NOTHING: &str = "an empty list has no least or greatest item";

impl Grounder<'_> {
    #[inline(never)]
    pub fn binary(&mut self, operator: Operator, left: &Operand, right: &Operand) -> Grounded<Value> {
        let is_collection = left.value.is_set() || matches!(left.value, Value::List(_));
        match operator {
            Operator::Range => self.range(left, right),
            Operator::Union => self.join(&[left.clone(), right.clone()]),
            Operator::Intersection => {
                let (a, b) = (self.set(left)?, self.set(right)?);
                self.builder.intersection(&a, &b).map(Value::Set)
            }
            Operator::Minus if is_collection => {
                let (a, b) = (self.set(left)?, self.set(right)?);
                self.builder.difference(&a, &b).map(Value::Set)
            }
            Operator::Plus if is_collection => self.concatenate(left, right),
            Operator::Plus
            | Operator::Minus
            | Operator::Times
            | Operator::Quotient
            | Operator::Remainder
            | Operator::Power => self.arithmetic(operator, left, right),
            _ => self.compare(operator, left, right).map(Value::Boolean),
        }
    }

    fn range(&mut self, first: &Operand, last: &Operand) -> Grounded<Value> {
        let (first, last) = (first.integer("a range")?, last.integer("a range")?);
        let length = usize::try_from((i128::from(last) - i128::from(first) + 1).max(0));
        self.builder.within(limits::LIST_LENGTH, length.unwrap_or(usize::MAX))?;
        self.new_list((first..=last).map(Value::Integer).collect()).map(Value::List)
    }

    fn concatenate(&mut self, left: &Operand, right: &Operand) -> Grounded<Value> {
        for side in [left, right] {
            if side.value.is_set() && !self.set(side)?.is_fixed() {
                let mistake = side.mismatch("an integer or a list");
                return Err(mistake.note("`|` joins sets, `count` gives their size, and `[Q]` is a list"));
            }
        }
        let (left, right) = (self.list(left)?, self.list(right)?);
        self.new_list([&left.items[..], &right.items].concat()).map(Value::List)
    }

    /// The union of sets, or of moves.
    pub fn join(&mut self, parts: &[Operand]) -> Grounded<Value> {
        if let Some(Operand { value: Value::Moves(_), .. }) = parts.first() {
            let all = parts.iter().map(Operand::moves).collect::<Grounded<Vec<_>>>()?;
            self.builder.spend(all.iter().map(|moves| 4 * moves.offsets().count()).sum())?;
            return Ok(Value::Moves(Rc::new(Moves::union(all.iter().map(|moves| &**moves)))));
        }
        let sets = parts.iter().map(|part| self.set(part)).collect::<Grounded<Vec<_>>>()?;
        self.builder.union(&sets).map(Value::Set)
    }

    pub fn large(&mut self, integer: BigInt) -> Grounded<Value> {
        self.builder.within(limits::INTEGER_BITS, integer.bits() as usize)?;
        self.builder.spend(8 + integer.bits() as usize / 64)?;
        match integer.into() {
            Value::Large(_) if !self.allows_large => Err(self.builder.overflow()),
            value => Ok(value),
        }
    }

    pub fn negate(&mut self, operand: &Operand) -> Grounded<Value> {
        self.arithmetic(Operator::Minus, &Value::Integer(0).at(operand.span), operand)
    }

    pub fn arithmetic(&mut self, operator: Operator, left: &Operand, right: &Operand) -> Grounded<Value> {
        if let (Some(a), Some(b)) = (left.value.as_integer(), right.value.as_integer())
            && let Some(result) = small(operator, a, b)
        {
            return Ok(Value::Integer(result));
        }
        if matches!(operator, Operator::Quotient | Operator::Remainder) && right.value.as_integer() == Some(0)
        {
            return Err(right.span.mistake("this divides by zero"));
        }
        match (left.value.as_large(), right.value.as_large()) {
            (Some(a), Some(b)) => self.exact(operator, a, b, right),
            _ => self.open(operator, left, right),
        }
    }

    fn exact(&mut self, operator: Operator, a: BigInt, b: BigInt, right: &Operand) -> Grounded<Value> {
        let words = |bits: u64| 1 + bits as usize / 256;
        self.builder.spend(words(a.bits()) * words(b.bits()))?;
        let result = match operator {
            Operator::Plus => a + b,
            Operator::Minus => a - b,
            Operator::Times => a * b,
            Operator::Quotient => a.div_floor(&b),
            Operator::Remainder => a.mod_floor(&b),
            _ if b.is_negative() => return Err(right.span.mistake(NEGATIVE_POWER)),
            // Any power of -1, 0 or 1 is its first or its second.
            _ if a.bits() <= 1 && !b.is_zero() => a.pow(if b.is_odd() { 1 } else { 2 }),
            _ => {
                let exponent = u32::try_from(&b).unwrap_or(u32::MAX);
                let bits = a.bits().saturating_sub(1) * u64::from(exponent);
                if bits > 64 && !self.allows_large {
                    return Err(self.builder.overflow());
                }
                self.builder.within(limits::INTEGER_BITS, usize::try_from(bits).unwrap_or(usize::MAX))?;
                self.builder.spend(words(bits).pow(2))?;
                a.pow(exponent)
            }
        };
        self.large(result)
    }

    fn open(&mut self, operator: Operator, left: &Operand, right: &Operand) -> Grounded<Value> {
        let (a, b) = (self.number(left)?, self.number(right)?);
        let by_cases = match (&a.cases, b.as_constant(), a.as_constant(), &b.cases) {
            (Some(cases), Some(b), ..) => cases.map(|a| small(operator, a, b)),
            (.., Some(a), Some(cases))
                if matches!(operator, Operator::Plus | Operator::Minus | Operator::Times) =>
            {
                cases.map(|b| small(operator, a, b))
            }
            _ => None,
        };
        if let Some(cases) = by_cases {
            return Ok(self.builder.by_cases(cases)?.into());
        }
        let result = match (operator, a.as_constant(), b.as_constant()) {
            (Operator::Plus, ..) => self.builder.add(&[a, b]),
            (Operator::Minus, ..) => self.builder.add(&[a, b.negated().into()]),
            (Operator::Times, Some(factor), _) => self.builder.multiply(&b, factor),
            (Operator::Times, _, Some(factor)) => self.builder.multiply(&a, factor),
            (Operator::Times, ..) => self.builder.product(&a, &b),
            (Operator::Quotient | Operator::Remainder, _, None) => Err(right.unfixed("a divisor")),
            (Operator::Quotient, _, Some(divisor)) => self.builder.quotient(&a, divisor),
            (Operator::Remainder, _, Some(divisor)) => self.builder.remainder(&a, divisor),
            (_, _, None) => Err(right.unfixed("an exponent")),
            (_, _, Some(..0)) => Err(right.span.mistake(NEGATIVE_POWER)),
            (_, _, Some(exponent)) => self.builder.power(&a, exponent),
        };
        Ok(result?.into())
    }

    pub fn sum(&mut self, items: &[Operand]) -> Grounded<Value> {
        let mut fixed = Value::Integer(0).at(self.builder.here);
        let (mut truths, mut open) = (Vec::new(), Vec::new());
        for item in items {
            match item.value {
                Value::Integer(_) | Value::Large(_) => {
                    fixed.value = self.arithmetic(Operator::Plus, &fixed, item)?
                }
                Value::Boolean(literal) => truths.push(literal),
                _ => open.push(self.number(item)?),
            }
        }
        open.push(Rc::new(Sum::count(truths).into()));
        let open = Value::from(self.builder.add(&open)?).at(fixed.span);
        self.arithmetic(Operator::Plus, &fixed, &open)
    }

    /// The greatest of one or more items if `greatest`, else the least.
    pub fn extreme(&mut self, items: &[Operand], greatest: bool) -> Grounded<Value> {
        if let Some(fixed) = items.iter().map(|item| item.value.as_large()).collect::<Option<Vec<_>>>() {
            self.builder.spend(fixed.iter().map(|integer| 2 + integer.bits() as usize / 64).sum())?;
            let extreme = if greatest { fixed.into_iter().max() } else { fixed.into_iter().min() };
            return extreme.map(Value::from).ok_or_else(|| self.builder.here.mistake(NOTHING));
        }
        let numbers = items.iter().map(|item| self.number(item)).collect::<Grounded<Vec<_>>>()?;
        if greatest {
            return Ok(self.builder.greatest(&numbers)?.into());
        }
        self.builder.spend(numbers.iter().map(|number| number.sum.terms().len()).sum())?;
        let negated: Vec<_> = numbers.iter().map(|number| Rc::new(number.negated())).collect();
        Ok(self.builder.greatest(&negated)?.negated().into())
    }
}

/// `None` where 64 bits are not enough, or there is no result.
pub fn small(operator: Operator, a: i64, b: i64) -> Option<i64> {
    match operator {
        Operator::Plus => a.checked_add(b),
        Operator::Minus => a.checked_sub(b),
        Operator::Times => a.checked_mul(b),
        Operator::Quotient => a.checked_div(b).map(|_| Integer::div_floor(&a, &b)),
        Operator::Remainder => a.checked_rem(b).map(|_| a.mod_floor(&b)),
        _ => a.checked_pow(b.try_into().ok()?),
    }
}
