//! Products and powers of open integers. As in `number.rs`, nothing depends on the order of the operands.

use itertools::{Itertools, iproduct};

use super::arithmetic::small;
use super::builder::{Builder, Grounded};
use super::cases::Cases;
use super::number::{MOST_RUNGS, Number};
use crate::lang::syntax::Operator;
use crate::logic::Literal;

impl Builder {
    pub fn product(&mut self, a: &Number, b: &Number) -> Grounded<Number> {
        if a.sum == b.sum && a.cases == b.cases {
            return self.power(a, 2);
        }
        let (Some(a), Some(b)) = (&a.cases, &b.cases) else { return self.long_product(a, b) };
        let [a, b] = [self.values(a)?, self.values(b)?]
            .map(|values| values.into_iter().filter(|case| case.0 != 0).collect_vec());
        let listed = self.cross(&a, &b)?;
        self.by_cases(Cases { listed, otherwise: 0 })
    }

    /// The exponent is not negative.
    pub fn power(&mut self, base: &Number, exponent: i64) -> Grounded<Number> {
        // Any power of -1, 0 or 1 is its first or its second, and of anything else a high one overflows.
        let exponent = exponent.min(64 + exponent % 2);
        let raise = |value| small(Operator::Power, value, exponent);
        let (least, greatest) = (base.sum.least(), base.sum.greatest());
        match &base.cases {
            _ if exponent == 0 => self.linear([], 1),
            _ if exponent == 1 => Ok(base.clone()),
            Some(cases) => self.by_cases(cases.map(raise).ok_or_else(|| self.overflow())?),
            None if greatest - least > MOST_RUNGS => {
                (1..exponent).try_fold(base.clone(), |power, _| self.long_product(&power, base))
            }
            None => {
                let (mut terms, mut below) = (Vec::new(), 0);
                for value in least..=greatest {
                    let power = raise(value).ok_or_else(|| self.overflow())?;
                    let rise = power.checked_sub(below).ok_or_else(|| self.overflow())?;
                    terms.push((rise, self.reaches(base, value)?));
                    below = power;
                }
                self.linear(terms, 0)
            }
        }
    }

    fn long_product(&mut self, a: &Number, b: &Number) -> Grounded<Number> {
        let (a, b) = (self.digits(a)?, self.digits(b)?);
        let terms = self.cross(&a, &b)?;
        self.linear(terms, 0)
    }

    /// Each term of one list times each of the other.
    fn cross(&mut self, a: &[(i64, Literal)], b: &[(i64, Literal)]) -> Grounded<Vec<(i64, Literal)>> {
        self.spend(a.len() * b.len())?;
        let term = |(a, b): (&(i64, Literal), &(i64, Literal))| {
            Ok((a.0.checked_mul(b.0).ok_or_else(|| self.overflow())?, self.both(a.1, b.1)?))
        };
        iproduct!(a, b).map(term).collect()
    }

    /// Few terms that add up to the number: its rungs, its bits, or those that it has.
    fn digits(&mut self, number: &Number) -> Grounded<Vec<(i64, Literal)>> {
        let (least, terms) = (number.sum.least(), number.sum.terms().len() as i64);
        let range = number.sum.greatest() - least;
        let mut digits = if range <= terms.min(MOST_RUNGS) {
            (1..=range).map(|rung| Ok((1, self.reaches(number, least + rung)?))).collect::<Grounded<_>>()?
        } else if terms > i64::from(i64::BITS) {
            let bits = self.quotient_bits(number, least, 1)?;
            bits.into_iter().enumerate().map(|(place, bit)| (1 << place, bit)).collect()
        } else {
            number.sum.weighted().collect_vec()
        };
        digits.extend((least != 0).then_some((least, Literal::TRUE)));
        Ok(digits)
    }
}
