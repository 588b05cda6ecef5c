//! Proofs by the method that found the answer, by other solvers, and compressed.

use std::process::Command;

use serde_json::{Value, json};

use super::{KINGS, SNAKE, proved};
use crate::desk::Desk;

/// A model, its arguments, the prover's counter and the claim. Langford's problem has no solution for n = 4k + 1. The
/// optima are from OEIS A003002, A006075 and A280984.
fn methods() -> [(&'static str, &'static str, &'static str, Value); 5] {
    let lights = "board 14 by 13 piece P = leaper(0, 1) minimize count(P)
        require (attackers(P, s) + (s in P)) % 2 == 1 for s in squares";
    let langford = "board 34 by 1 tile T = [shape({a1, square(k + 2, 1)}) for k in 1..17]
        require tiles(t) == 1 for t in T";
    let progressions = "board 50 by 1 piece X maximize count(X)
        require count(X & {square(a, 1), square(a + d, 1), square(a + 2 * d, 1)}) <= 2
            for d in 1..25 for a in 1..50 - 2 * d";
    let knights = "board 13 by 13 piece X = knight require X | reach(X) == squares minimize count(X)";
    let dominoes = "board 7 by 7 tile D = shape \"\"\"##\"\"\" maximal D minimize tiles(D)";
    [
        (lights, "", "parity", json!({"status": "proved"})),
        (langford, "", "parity", json!({"status": "impossible"})),
        (progressions, "", "dolls", json!({"optimum": 16})),
        (knights, "", "branch and bound", json!({"optimum": 28})),
        (dominoes, "--engine frontier", "states", json!({"optimum": 17})),
    ]
}

#[test]
fn the_method_that_wins_writes_the_proof() {
    for (model, arguments, prover, claim) in methods() {
        let desk = Desk::with(model);
        let run = desk.run(&format!("prove m.puzzle -o c --threads 1 --json --stats {arguments}")).exits(0);
        assert_eq!(run.record()["stats"]["prover"][format!("proofs by {prover}")], 1, "{model}: {run:?}");
        desk.verifies(claim);
    }
}

#[test]
#[ignore = "needs veripb"]
fn the_stock_checker_accepts_each_method() {
    for (model, arguments, ..) in methods() {
        proved(model, &format!("m.puzzle --threads 1 {arguments}"))
            .passes("veripb", &["formula.opb", "proof.pbp"]);
    }
}

/// The optima are Dudeney's, and from OEIS A250000 and A331968.
fn certify_with(solver: &str) {
    for (arguments, claim) in [
        ("306", json!({"optimum": 21})),
        ("peaceable-queens -p n=6", json!({"optimum": 5})),
        ("m.puzzle", json!({"optimum": 17})),
        ("queens -p n=3", json!({"status": "impossible"})),
        ("queens -p n=6 --count", json!({"total": 4})),
    ] {
        for (format, checker, files) in [
            ("veripb", "veripb", ["formula.opb", "proof.pbp"]),
            ("drat", "rate", ["formula.cnf", "proof.drat"]),
        ] {
            let desk = Desk::with(SNAKE);
            let run = desk
                .run(&format!("prove {arguments} -o c --format {format} --solver '{solver}' --json --stats"));
            assert!(run.exits(0).record()["stats"]["prover"].is_null(), "{arguments}");
            desk.verifies(claim.clone());
            desk.passes(checker, &files);
        }
    }
}

#[test]
#[ignore = "needs cadical, veripb and rate"]
fn another_solvers_drat_proof_ends_in_a_certificate() {
    certify_with("cadical -q");
    certify_with("cadical -q --no-binary");
}

#[test]
#[ignore = "needs CaDiCaL 3, veripb and rate"]
fn another_solvers_lrat_proof_ends_in_a_certificate() {
    certify_with("cadical -q --lrat --factor=1");
    certify_with("cadical -q --lrat --no-binary");
}

#[test]
#[ignore = "needs minisat"]
fn a_solver_that_writes_no_proof_still_finds_the_answer() {
    let desk = Desk::with(KINGS);
    desk.run("prove m.puzzle -o c --solver minisat").exits(0).complains("writes no DRAT or LRAT proof");
    desk.verifies(json!({"optimum": 4}));
}

#[cfg(unix)]
#[test]
fn a_solver_that_lies_gets_no_certificate() {
    let desk = Desk::with(SNAKE);
    let refutes = "printf '1 0\\n0\\n' > \"$2\"; echo s UNSATISFIABLE";
    desk.write("hasty.sh", refutes);
    desk.run("prove 306 -o c --solver 'sh hasty.sh'")
        .exits(1)
        .complains("does not prove the claim")
        .complains("c-solver");
    assert!(!desk.path("c").exists());
    assert_eq!(desk.read("c-solver/proof"), "1 0\n0\n");
    desk.write(
        "fond.sh",
        &format!("if grep -q 'p cnf 2 4' \"$1\"; then {refutes}; else echo s SATISFIABLE; echo v 0; fi"),
    );
    desk.run("prove m.puzzle -o d --solver 'sh fond.sh'").exits(1).complains("values that break its formula");
}

#[test]
fn a_compressed_proof_verifies_and_is_replaced() {
    let desk = proved("", "queen-domination -p n=9");
    let plain = desk.read("c/proof.pbp").len() as u64;
    for (format, name) in [("drat", "c/proof.drat"), ("veripb", "c/proof.pbp")] {
        desk.run(&format!("prove queen-domination -p n=9 -o c --compress --format {format}")).exits(0);
        assert!(!desk.path(name).exists() && desk.path(&format!("{name}.gz")).exists());
        desk.verifies(json!({"optimum": 5}));
    }
    let packed = std::fs::read(desk.path("c/proof.pbp.gz")).unwrap();
    assert!(2 * (packed.len() as u64) < plain, "{} of {plain} bytes", packed.len());
    std::fs::write(desk.path("c/proof.pbp.gz"), &packed[..packed.len() / 2]).unwrap();
    desk.is_rejected("cannot read proof.pbp");
}

#[test]
#[ignore = "needs gunzip and veripb"]
fn stock_tools_read_a_compressed_proof() {
    let desk = proved("", "306 --compress");
    assert!(desk.read("c/README.txt").contains("gunzip proof.pbp.gz"));
    assert!(Command::new("gunzip").arg(desk.path("c/proof.pbp.gz")).status().unwrap().success());
    desk.passes("veripb", &["formula.opb", "proof.pbp"]);
    desk.verifies(json!({"optimum": 21}));
}
