//! Sparse rows modulo a power of a prime, in echelon form. Every row is a sum of multiples of those that were given.

use itertools::{EitherOrBoth, Itertools};
use num_integer::gcd;

use super::congruences::Congruence;
use crate::error::Result;
use crate::logic::{Literal, Variable};
use crate::problem::Signed;

const TICKS_PER_TERM: u64 = 6;

/// That the terms add up to the residue.
#[derive(Clone, Default)]
pub struct Row {
    /// Sorted, with no factor 0. The last is the *pivot*.
    pub terms: Vec<(Variable, u32)>,
    pub residue: u32,
    /// For a proof: the multiples of given rows that make it, sorted by their indices.
    pub multiples: Vec<(usize, u32)>,
}

impl Row {
    /// `None` if the congruence says nothing modulo this.
    pub fn of(congruence: &Congruence, modulus: u32) -> Option<Row> {
        let modulus = i64::from(modulus);
        let Signed { coefficients, constant } = Signed::from(&congruence.sum);
        let reduce = |number: i64| number.rem_euclid(modulus) as u32;
        let terms = coefficients.into_iter().map(|(factor, variable)| (variable, reduce(factor)));
        (congruence.modulus % modulus == 0).then(|| Row {
            terms: terms.filter(|&(_, factor)| factor != 0).collect(),
            residue: reduce(congruence.residue - constant),
            multiples: Vec::new(),
        })
    }

    /// This row plus a multiple of another.
    fn plus(&self, times: u32, other: &Row, modulus: u32) -> Row {
        Row {
            terms: plus(&self.terms, times, &other.terms, modulus),
            residue: (self.residue + times * other.residue) % modulus,
            multiples: plus(&self.multiples, times, &other.multiples, modulus),
        }
    }

    /// The literals that it makes hold by itself. With no terms it makes `FALSE` hold, unless its residue is 0.
    pub fn fixed(&self) -> Vec<Literal> {
        match self.terms[..] {
            [] if self.residue != 0 => vec![Literal::FALSE],
            [(variable, factor)] => {
                let sums = [(variable.is(true), 0), (variable.is(false), factor)];
                sums.into_iter().filter(|&(_, otherwise)| otherwise != self.residue).map(|it| it.0).collect()
            }
            _ => Vec::new(),
        }
    }

    fn pivot_factor(&self) -> u32 {
        self.terms.last().expect("it has a pivot").1
    }
}

fn plus<K: Copy + Ord>(own: &[(K, u32)], times: u32, other: &[(K, u32)], modulus: u32) -> Vec<(K, u32)> {
    let merged = own.iter().merge_join_by(other, |a, b| a.0.cmp(&b.0));
    let terms = merged.map(|either| match either {
        EitherOrBoth::Left(&own) => own,
        EitherOrBoth::Right(&(key, factor)) => (key, times * factor % modulus),
        EitherOrBoth::Both(&(key, own), &(_, factor)) => (key, (own + times * factor) % modulus),
    });
    terms.filter(|&(_, factor)| factor != 0).collect()
}

pub struct Echelon {
    modulus: u32,
    /// By pivot.
    rows: Vec<Option<Row>>,
}

impl Echelon {
    pub fn new(modulus: u32, variables: usize) -> Echelon {
        Echelon { modulus, rows: vec![None; variables] }
    }

    /// Gives a row with no terms and some residue, if the rows no longer have a solution in integers.
    pub fn insert(&mut self, row: Row, spend: &dyn Fn(u64) -> Result<()>) -> Result<Option<Row>> {
        let (modulus, mut pending) = (self.modulus, vec![row]);
        while let Some(row) = pending.pop() {
            spend(100 + 2 * TICKS_PER_TERM * (row.terms.len() + row.multiples.len()) as u64)?;
            let Some(&(pivot, factor)) = row.terms.last() else {
                if row.residue != 0 {
                    return Ok(Some(row));
                }
                continue;
            };
            let known = &mut self.rows[pivot.index()];
            if let Some(rest) = known.as_ref().and_then(|known| cancel(&row, factor, known, modulus)) {
                pending.push(rest);
                continue;
            }
            // A pivot that divides the modulus vanishes from a multiple of its row, which may then say more.
            if gcd(factor, modulus) > 1 {
                pending.push(Row::default().plus(modulus / gcd(factor, modulus), &row, modulus));
            }
            // The new pivot has fewer factors of the prime than the old, so it can cancel that one.
            pending.extend(known.replace(row));
        }
        Ok(None)
    }

    /// The rows whose pivots are below `variables`, in order, each rid of the other pivots where they divide.
    pub fn reduced(mut self, variables: usize, spend: &dyn Fn(u64) -> Result<()>) -> Result<Vec<Row>> {
        self.rows.truncate(variables);
        for pivot in 0..variables {
            let Some(mut row) = self.rows[pivot].take() else { continue };
            for (variable, _) in row.terms.clone().into_iter().rev() {
                let place = row.terms.binary_search_by_key(&variable, |term| term.0);
                if let (Ok(place), Some(known)) = (place, &self.rows[variable.index()]) {
                    spend(100 + TICKS_PER_TERM * (row.terms.len() + known.terms.len()) as u64)?;
                    row = cancel(&row, row.terms[place].1, known, self.modulus).unwrap_or(row);
                }
            }
            self.rows[pivot] = Some(row);
        }
        Ok(self.rows.into_iter().flatten().collect())
    }
}

/// A row without the pivot of `known`, of which it has `factor`, if some multiple of `known` takes that away.
fn cancel(row: &Row, factor: u32, known: &Row, modulus: u32) -> Option<Row> {
    let times = (1..modulus).find(|times| (factor + times * known.pivot_factor()).is_multiple_of(modulus))?;
    Some(row.plus(times, known, modulus))
}
