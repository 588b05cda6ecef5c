//! Parity, and the same argument for other small moduli: Gaussian elimination on what the constraints say of sums.
//!
//! Lights Out is a linear system modulo 2. Langford's problem is not, but its equations have no solution modulo 2.

mod congruences;
mod echelon;

use itertools::Itertools;

use super::Subproblem;
use crate::error::Result;
use crate::logic::{Literal, Sum, Variable};
use crate::problem::Problem;
use congruences::{Congruence, congruences};
pub use congruences::{Gap, Gapped, gapped_sums};
use echelon::{Echelon, Row};

/// The powers of 2 and 3 find what a colouring of the board in more colours would.
const MODULI: [u32; 6] = [2, 3, 5, 7, 8, 9];

/// What elimination shows of a problem that it does not refute.
pub struct Residues {
    /// Decision literals that hold in every placement, sorted.
    pub fixed: Vec<Literal>,
    /// Every placement is in it.
    pub subspace: Subspace,
}

/// The values of the decision variables that a system modulo 2 allows.
pub struct Subspace {
    pub free: Vec<Variable>,
    /// For each other variable: its value if no free one holds, and the free ones that each flip it.
    pub dependent: Vec<(Variable, bool, Vec<Variable>)>,
}

/// `None` if there is no placement.
pub fn eliminate(problem: &Problem, spend: &dyn Fn(u64) -> Result<()>) -> Result<Option<Residues>> {
    let (congruences, decisions) = (congruences(problem, spend)?, problem.layout.decisions());
    let subspace = Subspace { free: problem.layout.variables().collect(), dependent: Vec::new() };
    let mut residues = Residues { fixed: Vec::new(), subspace };
    for modulus in MODULI {
        let mut echelon = Echelon::new(modulus, problem.circuit.variables());
        for congruence in &congruences {
            if let Some(row) = Row::of(congruence, modulus)
                && echelon.insert(row, spend)?.is_some()
            {
                return Ok(None);
            }
        }
        // A row's pivot is its last variable, so those with a decision as their pivot read no gate.
        let rows = echelon.reduced(decisions, spend)?;
        residues.fixed.extend(rows.iter().flat_map(Row::fixed));
        if modulus == 2 {
            residues.subspace = Subspace::of(problem, &rows);
        }
    }
    residues.fixed = residues.fixed.into_iter().sorted().dedup().collect();
    let is_contradictory = residues.fixed.iter().tuple_windows().any(|(&a, &b)| a == !b);
    Ok((!is_contradictory).then_some(residues))
}

/// That a literal holds, since otherwise a sum of multiples of equations would fail modulo a number.
pub struct Deduction {
    /// It may be `FALSE`.
    pub literal: Literal,
    pub modulus: u32,
    /// By the indices of the equations.
    pub multiples: Vec<(usize, u32)>,
}

/// The same argument for a proof: what follows for the first `decisions` variables if some sums are all 0.
pub fn deduce(
    sums: &[Sum],
    variables: usize,
    decisions: usize,
    spend: &dyn Fn(u64) -> Result<()>,
) -> Result<Vec<Deduction>> {
    let mut deductions = Vec::new();
    for modulus in MODULI {
        let deduce = |row: Row| {
            let fixed = row.fixed().into_iter();
            fixed.map(move |literal| Deduction { literal, modulus, multiples: row.multiples.clone() })
        };
        let mut echelon = Echelon::new(modulus, variables);
        for (index, sum) in sums.iter().enumerate() {
            let row = Row::of(&Congruence { sum: sum.clone(), modulus: 0, residue: 0 }, modulus);
            let row =
                Row { multiples: vec![(index, 1)], ..row.expect("an equation holds modulo any number") };
            if let Some(contradiction) = echelon.insert(row, spend)? {
                return Ok(deduce(contradiction).collect());
            }
        }
        deductions.extend(echelon.reduced(decisions, spend)?.into_iter().flat_map(deduce));
    }
    Ok(deductions)
}

impl Residues {
    /// The problem without the pieces and copies that are fixed.
    pub fn reducing(&self, problem: &Problem) -> Subproblem {
        let pieces = problem.layout.pieces_and_copies();
        problem.fixing(|variable| {
            let place = self.fixed.binary_search_by_key(&variable, |literal| literal.variable()).ok()?;
            (variable.index() < pieces).then_some(self.fixed[place].is_positive())
        })
    }
}

impl Subspace {
    /// The rows are reduced modulo 2, and in the order of their pivots.
    fn of(problem: &Problem, rows: &[Row]) -> Subspace {
        let dependent = |row: &Row| {
            let mut variables = row.terms.iter().map(|&(variable, _)| variable).collect_vec();
            (variables.pop().expect("it has a pivot"), row.residue == 1, variables)
        };
        let dependent = rows.iter().map(dependent).collect_vec();
        let is_free = |variable: &Variable| dependent.binary_search_by_key(variable, |each| each.0).is_err();
        Subspace { free: problem.layout.variables().filter(is_free).collect(), dependent }
    }
}
