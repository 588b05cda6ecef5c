//! What a claim asks of the later stages.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::error::Result;
use crate::logic::{Literal, Sum};
use crate::puzzle::{Placement, Puzzle};

/// Answers the measures in a claim. Within one model, puzzles of equal `variant` have the same rules, and
/// differ at most in gates added to the end of the circuit, so answers may be remembered by variant.
pub trait Measures {
    fn solvable(&mut self, puzzle: &Puzzle) -> Result<bool>;
    /// `None` if there is no solution. The puzzle has an objective.
    fn optimum(&mut self, puzzle: &Puzzle) -> Result<Option<i64>>;
    fn total(&mut self, puzzle: &Puzzle) -> Result<BigUint>;
    /// The total for each value of a sum that occurs.
    fn totals_by(&mut self, puzzle: &Puzzle, by: &Sum) -> Result<BTreeMap<i64, BigUint>>;
    fn fundamental(&mut self, puzzle: &Puzzle) -> Result<BigUint>;
    fn classes_of(&mut self, puzzle: &Puzzle, size: u64) -> Result<BigUint>;
    /// For each literal, whether it holds in some good placement. Serves `always` and `somewhere`.
    fn possible(&mut self, puzzle: &Puzzle, literals: &[Literal]) -> Result<Vec<bool>>;
    fn valid(&mut self, puzzle: &Puzzle, placement: &Placement) -> Result<bool>;
    fn class_size(&mut self, puzzle: &Puzzle, placement: &Placement) -> Result<u64>;
    fn represents(&mut self, puzzle: &Puzzle, placements: &[Placement]) -> Result<bool>;
}
