//! Tiny puzzles that between them use every sort of constraint, and their solutions by brute force.

use std::collections::BTreeSet;

use crate::ground::tests::puzzle;
use crate::puzzle::{Placement, Puzzle};
use crate::referee;

const MODELS: &[&str] = &[
    "board 4 by 4  piece Q = queen  require count(Q) == 4 and peaceful(Q)",
    "board 3 by 3  piece Q = queen  require count(Q) == 3 and peaceful(Q)",
    "board 4 by 3  piece Q = queen  require count(Q) == 2  maximize count(squares - Q - attacks(Q))",
    "board 4 by 3  piece N = knight  require attacks(N) | N == squares  minimize 3 * count(N) - 7",
    "board 3 by 2  piece W = rook  piece B = rook
     require count(W) == count(B) and attacks(W) & B == {}  maximize count(W)",
    "board 3 by 3  piece K = king  require attackers(K, s) != 2 for s in squares
     maximize sum((file(s) - 2 * rank(s)) * (s in K) for s in squares) + 4 * (count(K) >= 4)",
    "board 3 by 3 torus  piece R = rook  require peaceful(R)",
    "board 3 by 3  piece P  require count(P) == 3",
    "board 2 by 2  piece P  maximize 5",
    "board 2 by 2  piece P  require false",
    "board 4 by 3  route R = leaper(0, 1) closed  maximize count(R & edge) - 2 * count(R - edge) + legs(R)",
    "board 5 by 2  route R = leaper(0, 1) closed  require a1 in R and e1 in R  minimize count(R)",
    "board 3 by 2  route R = leaper(0, 1) from a1  maximize count(R) - 3 * (b1 in R and b2 in R)",
    "board 3 by 2  route R = leaper(0, 1)",
];

pub struct Sample {
    pub text: &'static str,
    pub puzzle: Puzzle,
    /// Every placement that the referee passes.
    pub valid: BTreeSet<Placement>,
    /// The best value of the objective among them.
    pub optimum: Option<i64>,
}

pub fn samples() -> &'static [Sample] {
    static SAMPLES: std::sync::OnceLock<Vec<Sample>> = std::sync::OnceLock::new();
    SAMPLES.get_or_init(|| MODELS.iter().map(|text| brute_force(text)).collect())
}

fn brute_force(text: &'static str) -> Sample {
    let puzzle = puzzle(text);
    let layout = &puzzle.layout;
    let placement =
        |bits: u32| layout.variables().filter(|variable| bits >> variable.index() & 1 == 1).collect();
    let placements = (0..1 << layout.decisions()).map(placement);
    let valid: BTreeSet<_> = placements.filter(|each| referee::judge(&puzzle, each).is_valid()).collect();
    let scores = valid.iter().filter_map(|placement| referee::judge(&puzzle, placement).score);
    let optimum =
        puzzle.objective.as_ref().and_then(|goal| scores.min_by_key(|&score| goal.sense.orient(score)));
    Sample { text, puzzle, valid, optimum }
}
