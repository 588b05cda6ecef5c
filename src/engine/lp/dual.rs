//! A safe bound from any multipliers of a relaxation's rows, in exact integers (Neumaier and Shcherbina, *Safe
//! bounds in linear and mixed-integer linear programming*, 2004). Nothing here trusts a solver.
//!
//! Write each row as `surplus >= 0`. Then for every assignment
//!
//! ```text
//! scale * cost = floor + sum(multiplier * surplus) + sum(reduced cost * literal)
//! ```
//!
//! and on a placement neither sum has a negative term. Poor multipliers give a weak bound, never a wrong one.

use num_integer::Integer;

use super::Row;
use crate::logic::{Inequality, Literal, Sum};

#[derive(Clone, Debug)]
pub struct DualBound {
    /// What the cost is multiplied by. It is positive.
    pub scale: i64,
    /// The rows that count, each with its positive multiplier.
    pub rows: Vec<(i64, Row)>,
    reduced_costs: Sum,
}

impl DualBound {
    /// `None` if the numbers grow too large. Multipliers that are not positive are left out.
    pub fn new(cost: &Sum, scale: i64, rows: impl IntoIterator<Item = (i64, Row)>) -> Option<DualBound> {
        let rows: Vec<_> = rows.into_iter().filter(|&(multiplier, _)| multiplier > 0).collect();
        let mut terms = Vec::new();
        for (weight, literal) in cost.weighted().chain([(cost.least(), Literal::TRUE)]) {
            terms.push((weight.checked_mul(scale)?, literal));
        }
        for (multiplier, Row { inequality, .. }) in &rows {
            terms.push((inequality.degree().checked_mul(*multiplier)?, Literal::TRUE));
            for term in inequality.terms() {
                terms.push((-term.weight.checked_mul(*multiplier)?, term.literal));
            }
        }
        (scale > 0).then_some(DualBound { scale, rows, reduced_costs: Sum::new(terms, 0)? })
    }

    /// No placement costs less.
    pub fn least_cost(&self) -> i64 {
        Integer::div_ceil(&self.reduced_costs.least(), &self.scale)
    }

    /// Whether a placement that obeys the [`DualBound::consequences`] of `target` must cost just that. It is so if there
    /// is no gap, since they then make every term of both sums zero.
    pub fn is_exactly(&self, target: i64) -> bool {
        target.checked_mul(self.scale) == Some(self.reduced_costs.least())
    }

    /// What holds of every placement that costs at most `target`. No term can exceed the gap between the target
    /// and the floor, which makes literals false (reduced-cost fixing) and limits the surplus of rows.
    pub fn consequences(&self, target: i64) -> Vec<Inequality> {
        let gap = target.saturating_mul(self.scale).saturating_sub(self.reduced_costs.least());
        let dear = self.reduced_costs.terms().iter().filter(|term| term.weight > gap);
        let limits = self.rows.iter().map(|(multiplier, Row { inequality, .. })| {
            inequality.left_side().at_most(inequality.degree().saturating_add(gap.div_euclid(*multiplier)))
        });
        let all = dear.map(|term| Inequality::clause([!term.literal])).chain(limits);
        all.filter(|inequality| inequality.as_constant() != Some(true)).collect()
    }
}
