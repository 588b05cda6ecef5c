//! Integers that may depend on where the pieces stand.
//!
//! No construction here depends on the order of its operands or of their terms. Symmetries are detected
//! by structure, so symmetric rules must give symmetric circuits.

use std::rc::Rc;

use num_integer::{div_floor, mod_floor};

use super::builder::{Builder, Grounded};
use super::cases::Cases;
use crate::lang::Diagnostic;
use crate::logic::{Literal, Sum};

/// A result with up to this many values gets a gate for each; a wider one gets a gate for each bit.
pub const MOST_RUNGS: i64 = 256;

#[derive(Clone, Debug)]
pub struct Number {
    pub sum: Sum,
    ladder: Option<Ladder>,
    pub cases: Option<Rc<Cases>>,
}

/// A number in unary, which makes comparing it free: `rungs[k]` says that it exceeds `base + k`.
#[derive(Clone, Debug)]
struct Ladder {
    base: i64,
    rungs: Rc<[Literal]>,
}

impl Ladder {
    fn at_least(&self, bound: i64) -> Literal {
        match usize::try_from(bound.saturating_sub(self.base + 1)) {
            Ok(rung) => self.rungs.get(rung).copied().unwrap_or(Literal::FALSE),
            Err(_) => Literal::TRUE,
        }
    }
}

impl From<Sum> for Number {
    fn from(sum: Sum) -> Number {
        Number { sum, ladder: None, cases: None }
    }
}

impl Number {
    pub fn as_constant(&self) -> Option<i64> {
        self.sum.terms().is_empty().then(|| self.sum.least())
    }

    pub fn negated(&self) -> Number {
        let ladder = self.ladder.as_ref().map(|Ladder { base, rungs }| Ladder {
            base: -base - rungs.len() as i64,
            rungs: rungs.iter().rev().map(|&rung| !rung).collect(),
        });
        Number { sum: self.sum.negated(), ladder, cases: None }
    }
}

impl Builder {
    #[cold]
    pub fn overflow(&self) -> Diagnostic {
        let mistake = self.here.mistake("this number is too large");
        mistake.note("outside claims a fixed integer has 64 bits, and one that depends on the pieces has 61")
    }

    pub fn linear(
        &mut self,
        terms: impl IntoIterator<Item = (i64, Literal)>,
        constant: i64,
    ) -> Grounded<Number> {
        let mut length = 0;
        let sum =
            Sum::new(terms.into_iter().inspect(|_| length += 1), constant).ok_or_else(|| self.overflow())?;
        self.spend(2 + 2 * length)?;
        Ok(sum.into())
    }

    /// `base`, plus one for each rung that holds. Each rung must imply the one before it.
    pub fn ladder(&mut self, base: i64, rungs: Vec<Literal>) -> Grounded<Number> {
        let sum = self.linear(rungs.iter().map(|&rung| (1, rung)), base)?.sum;
        Ok(Number { sum, ladder: Some(Ladder { base, rungs: rungs.into() }), cases: None })
    }

    pub fn add(&mut self, numbers: &[Rc<Number>]) -> Grounded<Number> {
        self.spend(numbers.iter().map(|number| number.sum.terms().len()).sum())?;
        let constants = numbers.iter().map(|number| (number.sum.least(), Literal::TRUE));
        let mut total =
            self.linear(numbers.iter().flat_map(|number| number.sum.weighted()).chain(constants), 0)?;
        let mut open = numbers.iter().filter(|number| number.as_constant().is_none());
        if let (Some(only), None) = (open.next(), open.next()) {
            let shift = total.sum.least() - only.sum.least();
            total.ladder = only.ladder.clone().map(|ladder| Ladder { base: ladder.base + shift, ..ladder });
        }
        Ok(total)
    }

    pub fn multiply(&mut self, number: &Number, factor: i64) -> Grounded<Number> {
        let terms = number.sum.weighted().chain([(number.sum.least(), Literal::TRUE)]);
        let scaled = terms.map(|(weight, literal)| Some((weight.checked_mul(factor)?, literal)));
        self.linear(scaled.collect::<Option<Vec<_>>>().ok_or_else(|| self.overflow())?, 0)
    }

    pub fn reaches(&mut self, number: &Number, bound: i64) -> Grounded<Literal> {
        match (&number.ladder, &number.cases) {
            (Some(ladder), _) => Ok(ladder.at_least(bound)),
            (_, Some(cases)) => self.passes(cases, |value| value >= bound),
            _ => self.reify(number.sum.at_least(bound)),
        }
    }

    /// Whether `number <= bound`.
    pub fn stays_within(&mut self, number: &Number, bound: i64) -> Grounded<Literal> {
        match (&number.ladder, &number.cases) {
            (Some(ladder), _) => Ok(!ladder.at_least(bound.saturating_add(1))),
            (_, Some(cases)) => self.passes(cases, |value| value <= bound),
            _ => self.reify(number.sum.at_most(bound)),
        }
    }

    /// Whether `a >= b + margin`.
    pub fn exceeds(&mut self, a: &Number, b: &Number, margin: i64) -> Grounded<Literal> {
        match (a.as_constant(), b.as_constant(), &a.ladder, &b.ladder) {
            (_, Some(bound), ..) => self.reaches(a, bound + margin),
            (Some(bound), ..) => self.stays_within(b, bound - margin),
            (.., Some(high), Some(low)) => {
                let values = low.base..=low.base + low.rungs.len() as i64;
                let steps =
                    values.map(|value| self.either(!low.at_least(value), high.at_least(value + margin)));
                let steps = steps.collect::<Grounded<Vec<_>>>()?;
                self.and(steps)
            }
            _ => {
                let taken = b.sum.weighted().map(|(weight, literal)| (-weight, literal));
                let difference = self.linear(a.sum.weighted().chain(taken), a.sum.least() - b.sum.least())?;
                self.reaches(&difference, margin)
            }
        }
    }

    pub fn choose_number(
        &mut self,
        condition: Literal,
        then: &Number,
        otherwise: &Number,
    ) -> Grounded<Number> {
        let mut terms = Vec::new();
        for (condition, Number { sum, .. }) in [(condition, then), (!condition, otherwise)] {
            for (weight, literal) in sum.weighted().chain([(sum.least(), Literal::TRUE)]) {
                terms.push((weight, self.both(condition, literal)?));
            }
        }
        self.linear(terms, 0)
    }

    /// The greatest of one or more numbers.
    pub fn greatest(&mut self, numbers: &[Rc<Number>]) -> Grounded<Number> {
        self.spend(numbers.iter().map(|number| number.sum.terms().len()).sum())?;
        let base = numbers.iter().map(|number| number.sum.least()).max().unwrap_or(0);
        let top = numbers.iter().map(|number| number.sum.greatest()).max().unwrap_or(0);
        let rivals: Vec<&Number> = numbers.iter().filter(|n| n.sum.greatest() > base).map(|n| &**n).collect();
        match rivals[..] {
            [only] if only.sum.least() == base => Ok(only.clone()),
            _ if top - base > MOST_RUNGS => self.greatest_in_binary(&rivals, base),
            _ => {
                let mut rungs = Vec::new();
                for bound in base + 1..=top {
                    let reached = rivals.iter().map(|rival| self.reaches(rival, bound));
                    let reached = reached.collect::<Grounded<Vec<_>>>()?;
                    rungs.push(self.or(reached)?);
                }
                self.ladder(base, rungs)
            }
        }
    }

    /// A bit of the excess over `base` is set if it is set in a rival that no other beats.
    fn greatest_in_binary(&mut self, rivals: &[&Number], base: i64) -> Grounded<Number> {
        let mut ways: Vec<Vec<Literal>> = Vec::new();
        for rival in rivals {
            let unbeaten = rivals.iter().map(|other| self.exceeds(rival, other, 0));
            let unbeaten = unbeaten.collect::<Grounded<Vec<_>>>()?;
            let wins = self.and(unbeaten)?;
            let bits = self.quotient_bits(rival, base, 1)?;
            ways.resize(ways.len().max(bits.len()), Vec::new());
            for (place, bit) in bits.into_iter().enumerate() {
                ways[place].push(self.both(wins, bit)?);
            }
        }
        let bits = ways.into_iter().enumerate().map(|(place, ways)| Ok((1 << place, self.or(ways)?)));
        let bits = bits.collect::<Grounded<Vec<_>>>()?;
        self.linear(bits, base)
    }

    /// The bits of `(number - base) / divisor` by long division, lowest first; none is set below `base`.
    pub fn quotient_bits(&mut self, number: &Number, base: i64, divisor: i64) -> Grounded<Vec<Literal>> {
        let most = (number.sum.greatest() - base) / divisor;
        let mut taken = Vec::new();
        for place in (0..i64::BITS - most.leading_zeros()).rev() {
            let rest =
                self.linear(number.sum.weighted().chain(taken.iter().copied()), number.sum.least() - base)?;
            taken.push((-(divisor << place), self.reaches(&rest, divisor << place)?));
        }
        Ok(taken.into_iter().rev().map(|(_, bit)| bit).collect())
    }

    /// Rounds down. The divisor is not zero, and within [`Sum::LIMIT`].
    pub fn quotient(&mut self, number: &Number, divisor: i64) -> Grounded<Number> {
        if divisor < 0 {
            return self.quotient(&number.negated(), -divisor);
        }
        let (base, top) = (div_floor(number.sum.least(), divisor), div_floor(number.sum.greatest(), divisor));
        if number.sum.weighted().all(|(weight, _)| weight % divisor == 0) {
            self.linear(number.sum.weighted().map(|(weight, literal)| (weight / divisor, literal)), base)
        } else if top - base <= MOST_RUNGS {
            let rungs = (base + 1..=top).map(|quotient| self.reaches(number, quotient * divisor));
            let rungs = rungs.collect::<Grounded<_>>()?;
            self.ladder(base, rungs)
        } else {
            let bits = self.quotient_bits(number, base * divisor, divisor)?;
            self.linear(bits.into_iter().enumerate().map(|(place, bit)| (1 << place, bit)), base)
        }
    }

    /// Has the divisor's sign. The divisor is not zero, and within [`Sum::LIMIT`].
    pub fn remainder(&mut self, number: &Number, divisor: i64) -> Grounded<Number> {
        if divisor < 0 {
            return Ok(self.remainder(&number.negated(), -divisor)?.negated());
        }
        let terms = number.sum.weighted().map(|(weight, literal)| (weight % divisor, literal));
        let reduced = self.linear(terms, mod_floor(number.sum.least(), divisor))?;
        let top = reduced.sum.greatest();
        if top < divisor {
            return Ok(reduced);
        }
        if top > MOST_RUNGS {
            let quotient = self.quotient(&reduced, divisor)?;
            let taken = self.multiply(&quotient, -divisor)?;
            return self.add(&[reduced.into(), taken.into()]);
        }
        let mut rungs = Vec::new();
        for least in 1..divisor {
            let mut ways = Vec::new();
            for multiple in (0..=top).step_by(divisor as usize) {
                let enough = self.reaches(&reduced, multiple + least)?;
                let too_many = self.reaches(&reduced, multiple + divisor)?;
                ways.push(self.both(enough, !too_many)?);
            }
            rungs.push(self.or(ways)?);
        }
        self.ladder(0, rungs)
    }
}
