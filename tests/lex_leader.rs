//! The exported lex-leader clauses leave one solution of each class, in both of the cases where the half-turn
//! rule does not (see `docs/errata.md`).

use std::process::Command;

use dudeney::Word;
use itertools::Itertools;
use varisat::{ExtendFormula, Lit, Solver};

/// Every placement of the queens that satisfies the exported clauses.
fn survivors(case: &str, n: usize) -> Vec<Word> {
    let export = Command::new(env!("CARGO_BIN_EXE_dudeney"))
        .args(["export", "queens-symmetry", "--format", "dimacs", "--break-symmetry"])
        .args(["--case", case, "-p", &format!("n={n}")])
        .output()
        .unwrap();
    assert!(export.status.success(), "{}", String::from_utf8_lossy(&export.stderr));
    let mut solver = Solver::new();
    solver.add_dimacs_cnf(&export.stdout[..]).unwrap();

    let mut found = Vec::new();
    while solver.solve().unwrap() {
        let is_queen = |literal: &Lit| literal.is_positive() && literal.index() < n * n;
        let queens = solver.model().unwrap().into_iter().filter(is_queen).collect_vec();
        let by_file = queens.iter().sorted_by_key(|queen| queen.index() % n);
        found.push(by_file.map(|queen| queen.index() / n + 1).join(",").parse().unwrap());
        solver.add_clause(&queens.into_iter().map(|queen| !queen).collect_vec());
    }
    found
}

fn assert_one_of_each_class(case: &str, n: usize, solutions: usize, classes: usize) {
    let survivors = survivors(case, n);
    assert!(survivors.iter().all(Word::is_solution), "n = {n}");
    assert!(survivors.iter().map(Word::class).all_unique(), "two of one class survive at n = {n}");
    assert_eq!(survivors.len(), classes, "n = {n}");
    assert_eq!(survivors.iter().flat_map(Word::class).count(), solutions, "n = {n}");
}

/// The figures are those of `symmetry.a-total` and `symmetry.a-classes`.
#[test]
fn with_no_queen_on_a_long_diagonal() {
    for (n, solutions, classes) in [(4, 2, 1), (6, 4, 1), (8, 12, 2), (10, 12, 3), (12, 760, 107)] {
        assert_one_of_each_class("a", n, solutions, classes);
    }
}

/// The figures are those of `symmetry.b-total` and `symmetry.b-classes`.
#[test]
fn with_a_queen_in_the_centre() {
    for (n, solutions, classes) in [(5, 2, 1), (7, 8, 2), (9, 40, 7), (11, 216, 33)] {
        assert_one_of_each_class("b", n, solutions, classes);
    }
}
