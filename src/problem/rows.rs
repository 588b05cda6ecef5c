//! The linear form of a gate, which OPB files, LP files and the MIP engine share.

use crate::error::{Error, Result};
use crate::logic::{Gate, Inequality, Literal, Sum, Variable};

impl Gate {
    /// Rows that hold exactly when `output` has this gate's value.
    ///
    /// The last says that the gate's condition implies `output`. The others say the converse: a single row
    /// for an inequality, and for a conjunction a clause per input, in order, which is tighter than their sum.
    pub fn rows(&self, output: Variable) -> Result<Vec<Inequality>> {
        let output = output.positive();
        match self {
            Gate::And(inputs) => {
                let each = inputs.iter().map(|&input| Inequality::clause([!output, input]));
                let all = Inequality::clause(inputs.iter().map(|&input| !input).chain([output]));
                Ok(each.chain([all]).collect())
            }
            Gate::Connected(_) => Ok(Vec::new()),
            Gate::AtLeast(inequality) => {
                Ok(vec![inequality.unless(!output)?, inequality.negated().unless(output)?])
            }
        }
    }
}

impl Inequality {
    /// The row that holds when this one does, or `escape` does. `escape` must not be among its variables.
    pub fn unless(&self, escape: Literal) -> Result<Inequality> {
        let sum = Sum::new(self.left_side().weighted().chain([(self.degree(), escape)]), 0);
        sum.map(|sum| sum.at_least(self.degree())).ok_or_else(|| {
            Error::Input("a comparison's numbers are too large for a linear row: the limit is 2^61".into())
        })
    }
}

/// A sum over variables rather than literals, as linear solvers take it.
pub struct Signed {
    pub coefficients: Vec<(i64, Variable)>,
    pub constant: i64,
}

impl From<&Sum> for Signed {
    fn from(sum: &Sum) -> Signed {
        let signed = |(weight, literal): (i64, Literal)| {
            (if literal.is_positive() { weight } else { -weight }, literal.variable())
        };
        let negated = sum.weighted().filter(|(_, literal)| !literal.is_positive());
        Signed {
            coefficients: sum.weighted().map(signed).collect(),
            constant: sum.least() + negated.map(|(weight, _)| weight).sum::<i64>(),
        }
    }
}

/// The sum that is at least zero exactly when the inequality holds.
impl From<&Inequality> for Signed {
    fn from(inequality: &Inequality) -> Signed {
        let left = Signed::from(&inequality.left_side());
        Signed { constant: left.constant - inequality.degree(), ..left }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::Circuit;

    #[test]
    fn rows_hold_exactly_when_the_output_is_right() {
        let [a, b, c, d] = std::array::from_fn(|index| Variable::new(index).positive());
        let sum = Sum::new([(3, a), (-2, b), (2, !c), (1, d)], 0).unwrap();
        let mut gates = vec![Gate::And(vec![a, !b, d])];
        gates.extend((0..6).map(|bound| Gate::AtLeast(sum.at_least(bound))));
        for (gate, bits) in itertools::iproduct!(&gates, 0..32) {
            let values = Circuit::new(5).evaluate(|variable| bits >> variable.index() & 1 == 1);
            let expected = gate.holds(&values);
            let output = Variable::new(4);
            let rows = gate.rows(output).unwrap();
            assert_eq!(rows.iter().all(|row| row.holds(&values)), values.holds(output.is(expected)));
            for row in &rows {
                let Signed { coefficients, constant } = row.into();
                let held = coefficients.iter().filter(|(_, variable)| values.holds(variable.positive()));
                assert_eq!(held.map(|(weight, _)| weight).sum::<i64>() + constant >= 0, row.holds(&values));
            }
        }
    }
}
