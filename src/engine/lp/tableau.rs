//! The dual simplex method on a dense, condensed tableau, with steepest-edge pricing and Harris's ratio test
//! (as in Glop's `dual_edge_norms.h` and `entering_variable.cc`).
//!
//! Each column is a quantity that is now 0 and may grow. Each row is another, as `value + sum(cell * column)`.
//! Invariant: no column's cost is negative, so `objective` is a lower bound at every step.
//!
//! It works in single precision, and its errors add up. That is safe because it only suggests multipliers.

use super::domains::{Domains, Matrix};
use crate::logic::{Literal, Variable};
use crate::runtime::Ticks;

const LANES: usize = 16;
/// A smaller violation is none.
const TOLERANCE: f32 = 1e-3;
const LEAST_PIVOT: f32 = 5e-3;
const MOST_DRIFT: f32 = 0.05;
const MOST_NORM: f32 = 1e12;
/// How far below zero Harris's test lets a cost fall, for the sake of a larger pivot.
const COST_TOLERANCE: f32 = 1e-5;

#[derive(Clone, Copy)]
enum Quantity {
    /// Between 0 and 1.
    Free(Literal),
    /// A literal that must be 0. Its column is dropped as soon as it has one.
    False,
    /// By how much the inequality with this index is exceeded.
    Surplus(usize),
}

#[derive(Clone, Copy)]
struct Basic {
    quantity: Quantity,
    value: f32,
    /// The sum of the squares of its cells.
    norm: f32,
}

pub struct Tableau {
    /// Row after row. Each, like the costs, is filled up with zeros to `stride`.
    cells: Vec<f32>,
    costs: Vec<f32>,
    stride: usize,
    rows: Vec<Basic>,
    columns: Vec<Quantity>,
    objective: f32,
}

/// A variable that the relaxation leaves between 0 and 1.
pub struct Fraction {
    pub variable: Variable,
    /// The product of the squared distances that the point must move to make it 0 and to make it 1, roughly.
    pub depth: f32,
}

impl Tableau {
    /// Starts with every variable at its cheaper value. The objective leaves out the cost's least value.
    pub fn new(matrix: &Matrix) -> Tableau {
        let (Matrix { inequalities, cost, .. }, variables) = (matrix, matrix.variables());
        let stride = variables.max(1).next_multiple_of(LANES);
        let mut literals: Vec<_> = (0..variables).map(|index| Variable::new(index).positive()).collect();
        let mut costs = vec![0.0; stride];
        for term in cost.terms() {
            let column = term.literal.variable().index();
            (literals[column], costs[column]) = (term.literal, term.weight as f32);
        }
        let mut cells = vec![0.0; stride * inequalities.len()];
        let mut rows = Vec::new();
        for (index, (inequality, cells)) in inequalities.iter().zip(cells.chunks_mut(stride)).enumerate() {
            let mut value = -inequality.degree() as f32;
            for term in inequality.terms() {
                let (column, weight) = (term.literal.variable().index(), term.weight as f32);
                let is_opposed = literals[column] != term.literal;
                cells[column] = if is_opposed { -weight } else { weight };
                value += if is_opposed { weight } else { 0.0 };
            }
            let norm = cells.iter().map(|cell| cell * cell).sum();
            rows.push(Basic { quantity: Quantity::Surplus(index), value, norm });
        }
        let columns = literals.into_iter().map(Quantity::Free).collect();
        Tableau { cells, costs, stride, rows, columns, objective: 0.0 }
    }

    /// A copy with no more room than its columns need.
    pub fn compacted(&self) -> Tableau {
        let stride = self.columns.len().max(1).next_multiple_of(LANES);
        let mut cells = Vec::with_capacity(stride * self.rows.len());
        self.cells.chunks(self.stride).for_each(|row| cells.extend_from_slice(&row[..stride]));
        let (rows, columns) = (self.rows.clone(), self.columns.clone());
        Tableau { cells, costs: self.costs[..stride].to_vec(), stride, rows, columns, ..*self }
    }

    /// The work of one pivot or copy.
    pub fn ticks(&self) -> Ticks {
        (self.rows.len() * (self.columns.len() / 5 + 8) + 4 * self.columns.len()) as Ticks
    }

    /// Whether rounding errors have spoilt it, given the bound that its multipliers really prove.
    pub fn has_drifted(&self, bound: f32) -> bool {
        !(self.objective - bound < MOST_DRIFT && self.rows.iter().all(|basic| basic.norm < MOST_NORM))
    }

    /// Takes out the variables that have been fixed, and the inequalities that can no longer fail.
    pub fn restrict(&mut self, domains: &Domains) {
        for row in (0..self.rows.len()).rev() {
            match self.rows[row].quantity {
                Quantity::Surplus(index) if domains.is_met(index) => self.remove_row(row),
                Quantity::Free(literal) => {
                    let Some(holds) = domains.value(literal) else { continue };
                    if holds {
                        self.complement(row, 1.0);
                    }
                    self.rows[row].quantity = Quantity::False;
                }
                _ => {}
            }
        }
        for column in (0..self.columns.len()).rev() {
            let Quantity::Free(literal) = self.columns[column] else { continue };
            let Some(holds) = domains.value(literal) else { continue };
            if holds {
                self.objective += self.costs[column];
                for (basic, cells) in self.rows.iter_mut().zip(self.cells.chunks(self.stride)) {
                    basic.value += cells[column];
                }
            }
            self.remove_column(column);
        }
    }

    /// Pivots until the point is feasible, the objective passes `limit`, or it has made `most` pivots. Gives
    /// their number, and a multiplier for some of the inequalities.
    pub fn solve(&mut self, limit: f32, most: usize) -> (usize, Vec<(usize, f32)>) {
        let mut pivots = 0;
        while self.objective <= limit && pivots < most {
            let Some(row) = self.leaving_row() else { break };
            let Some(column) = entering_column(self.row(row), &self.costs) else {
                return (pivots, self.along_ray(row, limit));
            };
            self.pivot(row, column);
            pivots += 1;
        }
        (pivots, multipliers(self.columns.iter().copied().zip(self.costs.iter().copied())))
    }

    pub fn fractions(&self) -> impl Iterator<Item = Fraction> {
        self.rows.iter().filter_map(|&Basic { quantity, value, norm }| {
            let Quantity::Free(literal) = quantity else { return None };
            let depth = value * (1.0 - value) / norm.max(TOLERANCE);
            (TOLERANCE..1.0 - TOLERANCE)
                .contains(&value)
                .then_some(Fraction { variable: literal.variable(), depth })
        })
    }

    /// The free literals that are nearer to 1 than to 0.
    pub fn rounded(&self) -> impl Iterator<Item = Literal> {
        let columns = self.columns.iter().map(|&quantity| (quantity, 0.0));
        let all = self.rows.iter().map(|basic| (basic.quantity, basic.value)).chain(columns);
        all.filter_map(|(quantity, value)| match quantity {
            Quantity::Free(literal) => Some(if value > 0.5 { literal } else { !literal }),
            _ => None,
        })
    }

    /// The row that is furthest outside its bounds, for its norm. It is turned so that its value is negative.
    fn leaving_row(&mut self) -> Option<usize> {
        let (mut leaving, mut steepest) = (None, 0.0);
        for (row, basic) in self.rows.iter().enumerate() {
            let violation = (-basic.value).max(basic.value - basic.quantity.upper_bound());
            if violation > TOLERANCE && violation * violation > steepest * basic.norm.max(TOLERANCE) {
                (leaving, steepest) = (Some(row), violation * violation / basic.norm.max(TOLERANCE));
            }
        }
        let Basic { quantity, value, .. } = self.rows[leaving?];
        if value > 0.0 {
            self.complement(leaving?, quantity.upper_bound());
        }
        leaving
    }

    fn pivot(&mut self, row: usize, column: usize) {
        // Solve the row for the column's quantity. The row's own quantity takes the column.
        let leaving = self.rows[row];
        let inverse = 1.0 / self.row(row)[column];
        let mut solved: Vec<f32> = self.row(row).iter().map(|cell| -cell * inverse).collect();
        solved[column] = inverse;
        let value = -leaving.value * inverse;

        let cost = std::mem::take(&mut self.costs[column]);
        self.objective += cost * value;
        self.costs.iter_mut().zip(&solved).for_each(|(own, cell)| *own = (*own + cost * cell).max(0.0));
        substitute(&mut self.cells, &mut self.rows, column, &solved, value);

        self.cells[row * self.stride..][..self.stride].copy_from_slice(&solved);
        let norm = squared_norm(&solved);
        self.rows[row] = Basic { quantity: self.columns[column], value, norm };
        self.columns[column] = leaving.quantity;
        if let Quantity::False = leaving.quantity {
            self.remove_column(column);
        }
    }

    /// No column can raise the row, so adding it to the multipliers any number of times keeps the costs
    /// nonnegative, and raises the objective without end (Farkas's lemma). The tableau is of no use after this.
    fn along_ray(&mut self, row: usize, limit: f32) -> Vec<(usize, f32)> {
        let Basic { quantity, value, .. } = self.rows[row];
        let step = (limit + 1.0 - self.objective) / -value;
        self.objective = limit + 1.0;
        let costs = self.costs.iter().zip(self.row(row)).map(|(cost, cell)| cost - step * cell);
        multipliers(self.columns.iter().copied().zip(costs).chain([(quantity, step)]))
    }

    fn row(&self, row: usize) -> &[f32] {
        &self.cells[row * self.stride..][..self.stride]
    }

    /// Replaces the row's quantity by its distance from `bound`.
    fn complement(&mut self, row: usize, bound: f32) {
        let basic = &mut self.rows[row];
        basic.value = bound - basic.value;
        if let Quantity::Free(literal) = &mut basic.quantity {
            *literal = !*literal;
        }
        self.cells[row * self.stride..][..self.stride].iter_mut().for_each(|cell| *cell = -*cell);
    }

    fn remove_row(&mut self, row: usize) {
        self.rows.swap_remove(row);
        let last = self.rows.len() * self.stride;
        self.cells.copy_within(last.., row * self.stride);
        self.cells.truncate(last);
    }

    fn remove_column(&mut self, column: usize) {
        self.columns.swap_remove(column);
        let last = self.columns.len();
        for (basic, cells) in self.rows.iter_mut().zip(self.cells.chunks_mut(self.stride)) {
            basic.norm -= cells[column] * cells[column];
            cells[column] = cells[last];
            cells[last] = 0.0;
        }
        self.costs[column] = self.costs[last];
        self.costs[last] = 0.0;
    }
}

impl Quantity {
    fn upper_bound(self) -> f32 {
        match self {
            Quantity::Free(_) => 1.0,
            Quantity::False => 0.0,
            Quantity::Surplus(_) => f32::INFINITY,
        }
    }
}

/// The cost of an inequality's surplus is its multiplier.
fn multipliers(costs: impl Iterator<Item = (Quantity, f32)>) -> Vec<(usize, f32)> {
    let multiplier = |(quantity, cost)| match quantity {
        Quantity::Surplus(index) if cost > 0.0 => Some((index, cost)),
        _ => None,
    };
    costs.filter_map(multiplier).collect()
}

for_this_processor! {
    /// Of the columns that raise a row most cheaply, to within the tolerance, the one with the largest cell.
    fn entering_column(cells: &[f32], costs: &[f32]) -> Option<usize> {
        let mut ratios = [f32::INFINITY; LANES];
        for (cells, costs) in cells.as_chunks::<LANES>().0.iter().zip(costs.as_chunks::<LANES>().0) {
            for lane in 0..LANES {
                let ratio = (costs[lane] + COST_TOLERANCE) / cells[lane];
                let is_less = (cells[lane] > LEAST_PIVOT) & (ratio < ratios[lane]);
                ratios[lane] = if is_less { ratio } else { ratios[lane] };
            }
        }
        let least = ratios.into_iter().fold(f32::INFINITY, f32::min);
        let (mut entering, mut largest) = (None, LEAST_PIVOT);
        for (column, (&cell, &cost)) in cells.iter().zip(costs).enumerate() {
            if (cell > largest) & (cost <= least * cell) {
                (entering, largest) = (Some(column), cell);
            }
        }
        entering
    }
}

for_this_processor! {
    /// Puts `value + solved` in place of the column's quantity, in every row.
    fn substitute(cells: &mut [f32], rows: &mut [Basic], column: usize, solved: &[f32], value: f32) {
        for (basic, cells) in rows.iter_mut().zip(cells.chunks_exact_mut(solved.len())) {
            let factor = cells[column];
            // Also keeps rounding errors from filling the tableau with slow subnormal numbers.
            if factor.abs() < 1e-6 {
                continue;
            }
            let mut squares = [0.0; LANES];
            for (own, other) in cells.as_chunks_mut::<LANES>().0.iter_mut().zip(solved.as_chunks::<LANES>().0) {
                for lane in 0..LANES {
                    own[lane] += factor * other[lane];
                    squares[lane] += own[lane] * own[lane];
                }
            }
            // The column's old entry is replaced, not added to.
            let (sum, entry) = (factor + factor * solved[column], factor * solved[column]);
            cells[column] = entry;
            basic.norm = total(squares) - sum * sum + entry * entry;
            basic.value += factor * value;
        }
    }
}

fn squared_norm(cells: &[f32]) -> f32 {
    let add =
        |sums: [f32; LANES], cells: &[f32; LANES]| std::array::from_fn(|at| sums[at] + cells[at] * cells[at]);
    total(cells.as_chunks().0.iter().fold([0.0; LANES], add))
}

/// Adds by halves, which vector instructions can do.
#[inline(always)]
fn total(lanes: [f32; LANES]) -> f32 {
    // If the optimiser sees these sums, it may split the loop that fills the lanes into pairs, at half the speed.
    let lanes = std::hint::black_box(lanes);
    let eight: [f32; 8] = std::array::from_fn(|at| lanes[at] + lanes[at + 8]);
    let four: [f32; 4] = std::array::from_fn(|at| eight[at] + eight[at + 4]);
    (four[0] + four[2]) + (four[1] + four[3])
}
