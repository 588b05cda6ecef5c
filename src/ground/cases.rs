//! Integers with a literal for each value, such as the number on a square. Comparing one takes no arithmetic.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;

use super::Grounder;
use super::builder::{Builder, Grounded};
use super::number::Number;
use super::value::{Operand, Value};
use crate::logic::{Literal, Sum};

#[derive(Debug, PartialEq, Eq)]
pub struct Cases {
    /// At most one of the literals holds, wherever the layers' rules do. A value may have several.
    pub listed: Vec<(i64, Literal)>,
    /// The value if none does.
    pub otherwise: i64,
}

impl Cases {
    /// `None` if the function fails on some value.
    pub fn map(&self, function: impl Fn(i64) -> Option<i64>) -> Option<Cases> {
        let listed = self.listed.iter().map(|&(value, literal)| Some((function(value)?, literal)));
        Some(Cases { listed: listed.collect::<Option<_>>()?, otherwise: function(self.otherwise)? })
    }
}

impl Builder {
    pub fn by_cases(&mut self, mut cases: Cases) -> Grounded<Number> {
        let otherwise = cases.otherwise;
        cases.listed.retain(|&(value, literal)| value != otherwise && literal != Literal::FALSE);
        let terms =
            cases.listed.iter().map(|&(value, literal)| Some((value.checked_sub(otherwise)?, literal)));
        let terms = terms.collect::<Option<Vec<_>>>().ok_or_else(|| self.overflow())?;
        let mut number = self.linear(terms, otherwise)?;
        number.cases = Some(Rc::new(cases));
        Ok(number)
    }

    /// Whether the integer's value passes a test.
    pub fn passes(&mut self, cases: &Cases, test: impl Fn(i64) -> bool) -> Grounded<Literal> {
        self.spend(cases.listed.len() / 4)?;
        let by_default = test(cases.otherwise);
        let exceptions = cases.listed.iter().filter(|case| test(case.0) != by_default);
        let is_exception = self.or(exceptions.map(|case| case.1))?;
        Ok(if by_default { !is_exception } else { is_exception })
    }

    /// Each value, with the condition on which the integer has it.
    pub fn values(&mut self, cases: &Cases) -> Grounded<BTreeMap<i64, Literal>> {
        let mut values =
            BTreeMap::from([(cases.otherwise, self.passes(cases, |value| value == cases.otherwise)?)]);
        for alike in cases.listed.iter().sorted().collect_vec().chunk_by(|a, b| a.0 == b.0) {
            values.insert(alike[0].0, self.or(alike.iter().map(|case| case.1))?);
        }
        Ok(values)
    }
}

fn cases_of(operand: &Operand) -> Option<&Cases> {
    if let Value::Number(number) = &operand.value { number.cases.as_deref() } else { None }
}

impl Grounder<'_> {
    /// Whether two integers are equal, if one has cases and the other is as cheap to compare with each value.
    pub fn equal_by_cases(&mut self, left: &Operand, right: &Operand) -> Grounded<Option<Literal>> {
        let (cases, other) = match (cases_of(left), cases_of(right)) {
            (Some(cases), _) => (cases, right),
            (_, Some(cases)) => (cases, left),
            _ => return Ok(None),
        };
        let theirs = match (&other.value, cases_of(other)) {
            (Value::Integer(only), _) => return self.builder.passes(cases, |value| value == *only).map(Some),
            (Value::Tally(_), _) => None,
            (_, Some(theirs)) => Some(self.builder.values(theirs)?),
            _ => return Ok(None),
        };
        let mut ways = Vec::new();
        for (value, holds) in self.builder.values(cases)? {
            let is_matched = match &theirs {
                Some(theirs) => theirs.get(&value).copied().unwrap_or(Literal::FALSE),
                None => self.equal(other, &Value::Integer(value).at(other.span))?,
            };
            ways.push(self.builder.both(holds, is_matched)?);
        }
        self.builder.or(ways).map(Some)
    }

    /// Each value is had by at most one of the integers with cases. The others are compared in pairs.
    pub fn different(&mut self, items: &[Operand]) -> Grounded<Literal> {
        let mut holders: BTreeMap<i64, Vec<Literal>> = BTreeMap::new();
        let (mut compared, mut others) = (Vec::new(), Vec::new());
        for item in items {
            let values = match (item.value.as_integer(), cases_of(item)) {
                (Some(only), _) => [(only, Literal::TRUE)].into(),
                (_, Some(cases)) => self.builder.values(cases)?,
                _ if !item.value.is_numeric() => return Err(item.mismatch("an integer")),
                _ => {
                    others.push(item);
                    continue;
                }
            };
            values.into_iter().for_each(|(value, holds)| holders.entry(value).or_default().push(holds));
            compared.push(item);
        }
        let parts = holders.into_values().map(|holders| self.builder.reify(Sum::count(holders).at_most(1)));
        let mut parts: Vec<Literal> = parts.try_collect()?;
        for item in others {
            for earlier in &compared {
                parts.push(!self.equal(earlier, item)?);
            }
            compared.push(item);
        }
        self.builder.and(parts)
    }
}
