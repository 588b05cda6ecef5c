//! Frozen: a limit on a sum, in binary. The clauses force the bits' number to be at least the sum.

use std::collections::VecDeque;

use itertools::Itertools;

use super::clauses::Clauses;
use crate::error::Result;
use crate::logic::{Literal, Term};

/// Keeps the sum at `most` or less unless `inactive` holds.
pub fn limit(clauses: &mut Clauses, terms: &[Term], most: i64, inactive: Literal) -> Result<()> {
    let mut falls_short = vec![inactive];
    for (place, bit) in bits(clauses, terms)?.into_iter().enumerate().rev() {
        if i128::from(most) >> place & 1 == 1 {
            falls_short.push(!bit);
        } else {
            clauses.add(falls_short.iter().copied().chain([!bit]))?;
        }
    }
    Ok(())
}

/// From the lowest.
fn bits(clauses: &mut Clauses, terms: &[Term]) -> Result<Vec<Literal>> {
    let (mut bits, mut carries) = (Vec::new(), Vec::new());
    for place in 0.. {
        let own = terms.iter().filter(|term| i128::from(term.weight) >> place & 1 == 1);
        let mut column: VecDeque<Literal> = own.map(|term| term.literal).chain(carries.drain(..)).collect();
        if column.is_empty() && place >= i64::BITS {
            break;
        }
        while column.len() > 1 {
            let inputs = column.drain(..column.len().min(3)).collect_vec();
            let (carry, low) = (clauses.helper(), clauses.helper());
            for [&a, &b] in inputs.iter().array_combinations() {
                clauses.add([!a, !b, carry])?;
            }
            for &input in &inputs {
                clauses.add([!input, carry, low])?;
            }
            if let [a, b, c] = inputs[..] {
                clauses.add([!a, !b, !c, low])?;
            }
            column.push_back(low);
            carries.push(carry);
        }
        bits.push(column.pop_front().unwrap_or(Literal::FALSE));
    }
    Ok(bits)
}
