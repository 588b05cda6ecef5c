//! What a node of the branch and bound knows exactly: the fixed literals, and what they leave of each inequality.

use crate::logic::{Inequality, Literal, Sum, Variable};

/// Multipliers are rounded to whole multiples of one over this.
pub const SCALE: i64 = 1 << 18;
/// With these three limits no sum of products passes 2^61.
const MOST_MULTIPLIER: i64 = 1 << 30;
const MOST_WEIGHT: i64 = 1 << 10;
const MOST_TERMS: usize = 1 << 20;

/// The inequalities and the cost, which all nodes share.
pub struct Matrix {
    pub inequalities: Vec<Inequality>,
    pub cost: Sum,
    /// By literal: the inequalities that it is in, and its weights there.
    occurrences: Vec<Vec<(usize, i64)>>,
}

impl Matrix {
    /// `None` if the numbers are too large.
    pub fn new(inequalities: Vec<Inequality>, cost: Sum, variables: usize) -> Option<Matrix> {
        let terms = inequalities.iter().flat_map(Inequality::terms).chain(cost.terms());
        if terms.clone().count() > MOST_TERMS || terms.clone().any(|term| term.weight > MOST_WEIGHT) {
            return None;
        }
        let mut occurrences = vec![Vec::new(); 2 * variables];
        for (index, inequality) in inequalities.iter().enumerate() {
            inequality
                .terms()
                .iter()
                .for_each(|term| occurrences[term.literal.index()].push((index, term.weight)));
        }
        Some(Matrix { inequalities, cost, occurrences })
    }

    pub fn variables(&self) -> usize {
        self.occurrences.len() / 2
    }
}

#[derive(Clone, Copy)]
struct Remainder {
    /// The weight that must still become true, and the weight that may still become false.
    lacking: i32,
    slack: i32,
    free_terms: i32,
}

#[derive(Clone)]
pub struct Domains<'a> {
    matrix: &'a Matrix,
    values: Vec<Option<bool>>,
    remainders: Vec<Remainder>,
}

impl<'a> Domains<'a> {
    pub fn new(matrix: &'a Matrix) -> Domains<'a> {
        let remainder = |inequality: &Inequality| Remainder {
            lacking: inequality.degree() as i32,
            slack: inequality.slack() as i32,
            free_terms: inequality.terms().len() as i32,
        };
        let remainders = matrix.inequalities.iter().map(remainder).collect();
        Domains { matrix, values: vec![None; matrix.variables()], remainders }
    }

    pub fn value(&self, literal: Literal) -> Option<bool> {
        self.values[literal.variable().index()].map(|value| value == literal.is_positive())
    }

    pub fn is_met(&self, inequality: usize) -> bool {
        self.remainders[inequality].lacking <= 0
    }

    /// How much the variable matters to inequalities that have few terms left, as in the Jeroslow-Wang rule.
    pub fn urgency(&self, variable: Variable) -> f32 {
        let occurrences =
            [true, false].iter().flat_map(|&v| &self.matrix.occurrences[variable.is(v).index()]);
        let open = occurrences.map(|&(index, _)| self.remainders[index]).filter(|rest| rest.lacking > 0);
        open.map(|rest| (rest.free_terms as f32).powi(-2)).sum()
    }

    /// Makes the literals true, with all that follows by unit propagation. Says whether that is consistent.
    pub fn assume(&mut self, mut pending: Vec<Literal>) -> bool {
        while let Some(literal) = pending.pop() {
            match self.value(literal) {
                Some(true) => continue,
                Some(false) => return false,
                None => self.values[literal.variable().index()] = Some(literal.is_positive()),
            }
            for &(index, weight) in &self.matrix.occurrences[literal.index()] {
                self.remainders[index].lacking -= weight as i32;
                self.remainders[index].free_terms -= 1;
            }
            for &(index, weight) in &self.matrix.occurrences[(!literal).index()] {
                self.remainders[index].slack -= weight as i32;
                self.remainders[index].free_terms -= 1;
                let Remainder { lacking, slack, .. } = self.remainders[index];
                if slack < 0 {
                    return false;
                } else if lacking > 0 {
                    let needed = self.matrix.inequalities[index]
                        .terms()
                        .iter()
                        .filter(|t| t.weight > i64::from(slack));
                    pending.extend(needed.map(|term| term.literal).filter(|&l| self.value(l).is_none()));
                }
            }
        }
        true
    }

    /// The sum of [`DualBound`](super::DualBound) at this node. It is in integers, so it is true whatever the
    /// multipliers.
    pub fn bound(&self, multipliers: &[(usize, f32)]) -> NodeBound {
        let Matrix { inequalities, cost, occurrences } = self.matrix;
        let mut prices = vec![0; occurrences.len()];
        cost.terms().iter().for_each(|term| prices[term.literal.index()] = SCALE * term.weight);
        let reduced_costs = Vec::with_capacity(self.values.len());
        let mut bound =
            NodeBound { floor: 0, reduced_costs, multipliers: Vec::with_capacity(multipliers.len()) };
        for &(index, multiplier) in multipliers.iter().filter(|&&(index, _)| !self.is_met(index)) {
            let times = ((multiplier * SCALE as f32 + 0.5) as i64).clamp(0, MOST_MULTIPLIER);
            bound.multipliers.extend((times > 0).then_some((index, times)));
            bound.floor += times * inequalities[index].degree();
            inequalities[index]
                .terms()
                .iter()
                .for_each(|term| prices[term.literal.index()] -= times * term.weight);
        }
        for (variable, value) in (0..).map(Variable::new).zip(&self.values) {
            let price = |value: bool| prices[variable.is(value).index()];
            let taken = value.unwrap_or(price(true) < price(false));
            bound.floor += price(taken);
            if value.is_none() {
                bound.reduced_costs.push((variable.is(taken), price(!taken) - price(taken)));
            }
        }
        bound
    }
}

/// Its costs leave out the least value of the matrix's.
pub struct NodeBound {
    floor: i64,
    /// The cheaper literal of each free variable, and what its failing adds to the floor.
    reduced_costs: Vec<(Literal, i64)>,
    /// Of the inequalities, if the cost is multiplied by [`SCALE`].
    pub multipliers: Vec<(usize, i64)>,
}

impl NodeBound {
    pub fn value(&self) -> f32 {
        self.floor as f32 / SCALE as f32
    }

    pub fn least_cost(&self) -> i64 {
        num_integer::div_ceil(self.floor, SCALE)
    }

    /// The literals that hold in every completion that costs at most `limit` (reduced-cost fixing).
    pub fn fixed(&self, limit: i64) -> Vec<Literal> {
        let gap = SCALE * limit - self.floor;
        self.reduced_costs.iter().filter(|&&(_, extra)| extra > gap).map(|&(literal, _)| literal).collect()
    }
}
