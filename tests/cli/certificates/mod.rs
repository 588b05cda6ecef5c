//! `prove` and `verify`. Expected figures are Dudeney's, or from OEIS A000170, A002562, A002860 and A018807, or by brute force.

use std::fs;
use std::process::Command;

use itertools::Itertools;
use serde_json::json;

mod diagrams;
mod methods;

use crate::desk::Desk;

const KINGS: &str = "board 4 by 4\npiece K = king\nrequire peaceful(K)\nmaximize count(K)\n";

/// OEIS A331968.
const SNAKE: &str = "board 5 by 5 route R = leaper(0, 1) maximize count(R)
    require s in R and t in R implies linked(R, s, t) for s in squares for t in reach(leaper(0, 1), {s})";

/// Without overflow checks, the checker takes this for a contradiction.
const OVERFLOW: &str = "rup >= -9223372036854775807; pol -1 x1 2 * +; pol -1 ~x1 2 * +;";

/// A desk with a certificate in `c`.
fn proved(model: &str, arguments: &str) -> Desk {
    let desk = Desk::with(model);
    desk.run(&format!("prove {arguments} -o c")).exits(0);
    desk
}

impl Desk {
    fn alter(&self, name: &str, change: impl FnOnce(&str) -> String) -> &Desk {
        let (path, before) = (format!("c/{name}"), self.read(&format!("c/{name}")));
        let after = change(&before);
        assert_ne!(before, after, "{name} is unchanged");
        self.write(&path, &after);
        self
    }

    #[track_caller]
    fn is_rejected(&self, reason: &str) {
        self.run("verify c").exits(1).complains(reason);
    }

    #[track_caller]
    fn verifies(&self, expected: serde_json::Value) {
        let record = self.run("verify c --json").exits(0).record();
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(&record[key], value, "{key} in {record}");
        }
    }

    #[track_caller]
    fn passes(&self, checker: &str, files: &[&str]) {
        let output = Command::new(checker).args(files).current_dir(self.path("c")).output();
        let output = output.unwrap_or_else(|_| panic!("{checker} is missing: `cargo install {checker}`"));
        let verdict = String::from_utf8_lossy(&output.stdout);
        assert!(verdict.contains("s VERIFIED") && !verdict.contains("unchecked assumptions"), "{output:?}");
    }
}

#[test]
fn the_crowded_chessboard_is_certified() {
    let desk = proved("", "306");
    desk.verifies(json!({"status": "proved", "optimum": 21, "verified": true}));
    desk.run("verify c").prints("is 21: a placement reaches it, and none gives more");
    assert_eq!(desk.read("c/formula.opb"), desk.run("export 306 --format opb").out);
    assert!(desk.read("c/proof.pbp").len() < 20_000_000);
}

/// Each word is several gates away from the letters. Without lemmas that bypass those, 47,000 steps have no hints,
/// and the checker takes minutes over them.
#[test]
#[ignore = "needs veripb"]
fn the_words_under_the_veil_are_certified() {
    let desk = proved("", "303 --engine search");
    desk.verifies(json!({"optimum": 20}));
    desk.passes("veripb", &["formula.opb", "proof.pbp"]);
    let proof = desk.read("c/proof.pbp");
    let unhinted = proof.lines().filter(|step| step.starts_with("rup ") && !step.contains(':')).count();
    assert!(unhinted < 5000 && proof.len() < 50_000_000, "{unhinted} steps, {} bytes", proof.len());
}

#[test]
fn a_routes_proof_uses_symmetry_and_may_only_weaken_the_formula() {
    let desk = proved(SNAKE, "m.puzzle");
    assert_eq!(desk.run("verify c").exits(0).prints("is 17").err, "");
    let proof = desk.read("c/proof.pbp");
    assert_eq!(proof.matches("\ndom ").count(), 7);
    let deletion = proof.lines().find(|line| line.starts_with("delc ")).unwrap();
    desk.alter("proof.pbp", |_| proof.replace(deletion, "")).is_rejected("does not prove the claim");
    // With every row gone, the best of all values passes for a solution's, and nothing beats it. That is no bound.
    let rows = desk
        .read("c/formula.opb")
        .lines()
        .filter(|line| line.contains(">=") && !line.starts_with('*'))
        .count();
    let (variables, end) =
        (proof.lines().find(|line| line.starts_with("soli ")).unwrap(), proof.find("output ").unwrap());
    let all_true = variables.replace('~', "");
    let forged = format!(
        "pseudo-Boolean proof version 3.0\ndelc {};\n{all_true}\nrup >= 1;\n{}",
        (1..=rows).join(" "),
        &proof[end..]
    );
    desk.alter("proof.pbp", |_| forged).is_rejected("does not prove the claim");
}

#[test]
fn every_sort_of_claim_is_certified_in_both_formats() {
    let latin = "board 3 by 3 piece L[1..3] = rook require peaceful(P) and count(P) == 3 for P in L";
    let hidden = "board 3 by 1 piece A piece B require count(A) == 1 maximize count(B) distinct by [A]";
    let tour = "board 4 by 4 route R = leaper(0, 1) closed require R == squares";
    for (model, arguments, expected) in [
        ("", "queens -p n=3", json!({"status": "impossible"})),
        ("", "queens -p n=3 --count", json!({"status": "impossible", "total": 0})),
        ("", "queens", json!({"status": "proved", "total": null})),
        ("", "queens --count", json!({"total": 92, "fundamental": 12})),
        ("", "319 --count", json!({"optimum": 14, "total": 16, "fundamental": 3})),
        (KINGS, "m.puzzle", json!({"optimum": 4})),
        (&format!("{KINGS} require count(K) > 4"), "m.puzzle", json!({"status": "impossible"})),
        ("board 2 by 2 piece P maximize 7", "m.puzzle", json!({"optimum": 7})),
        (
            "board 2 by 2 piece P minimize count(P) - 3",
            "m.puzzle --count",
            json!({"optimum": -3, "total": 1}),
        ),
        (latin, "m.puzzle --count", json!({"total": 12})),
        (&format!("{latin} interchangeable L"), "m.puzzle --count", json!({"total": 2, "fundamental": 1})),
        (hidden, "m.puzzle --count", json!({"optimum": 2, "total": 3, "fundamental": 2})),
        (tour, "m.puzzle --count", json!({"total": 6, "fundamental": 2})),
    ] {
        for format in ["veripb", "drat"] {
            proved(model, &format!("{arguments} --format {format}")).verifies(expected.clone());
        }
    }
}

#[test]
fn a_name_is_believed_only_with_the_built_in_puzzle() {
    let desk = proved("", "queens -p n=5");
    desk.verifies(json!({"built_in": true}));
    assert!(!desk.run("verify c").out.contains("label"));
    desk.alter("model.puzzle", |model| format!("# Reworded.\n{model}\nclaim \"more\": solvable is true\n"));
    desk.verifies(json!({"built_in": true}));
    // This has the built-in model's formula, and other classes.
    let counted = proved("", "queens -p n=5 --count").read("c/model.puzzle");
    let other = Desk::new();
    other.write("queens.puzzle", &format!("{counted}\nsymmetry none\n"));
    other.run("prove queens.puzzle -p n=5 --count -o c").exits(0);
    other.verifies(json!({"fundamental": 10, "built_in": false}));
    desk.alter("claim.json", |claim| claim.replace("\"queens\"", "\"306-crowded-chessboard\""));
    desk.verifies(json!({"built_in": false}));
    desk.run("verify c").prints("only a label: model.puzzle is NOT the built-in model of that name");
    proved(KINGS, "m.puzzle").run("verify c").prints("m (the name is only a label: read model.puzzle)");
}

/// So `verify`'s self-test would notice such a build of its own checker.
#[test]
#[ignore = "needs veripb, built without overflow checks"]
fn the_known_forgery_fools_an_unchecked_checker() {
    let desk = Desk::new();
    desk.write("c/formula.opb", include_str!("../../../src/certificate/forgery/formula.opb"));
    desk.write("c/proof.pbp", include_str!("../../../src/certificate/forgery/proof.pbp"));
    desk.passes("veripb", &["formula.opb", "proof.pbp"]);
}

/// No. 319, and OEIS A274616.
#[test]
fn a_bound_of_the_linear_relaxation_is_one_step() {
    let triangle =
        "board 20 by 20 piece X = queen require X <= {s for s in squares if file(s) + rank(s) <= 21}
        require peaceful(X) maximize count(X)";
    for (arguments, optimum) in [("319", 14), ("m.puzzle", 13)] {
        let desk = proved(triangle, arguments);
        desk.verifies(json!({"optimum": optimum}));
        assert_eq!(desk.read("c/proof.pbp").matches("\npol ").count(), 1);
    }
}

#[test]
fn a_changed_rule_is_rejected() {
    proved(KINGS, "m.puzzle")
        .alter("model.puzzle", |model| model.replace("peaceful(K)", "peaceful(K) or count(K) == 16"))
        .is_rejected("formula.opb is not the formula of the model and the claim");
}

#[test]
fn a_changed_claim_is_rejected() {
    let changed = |arguments, from, to, reason| {
        proved(KINGS, arguments).alter("claim.json", |claim| claim.replace(from, to)).is_rejected(reason);
    };
    changed("m.puzzle", "\"optimum\": 4", "\"optimum\": 5", "scores 4, but the claimed optimum is 5");
    changed("m.puzzle", "\"optimum\": 4", "\"optimum\": 4, \"unique\": true", "unknown field `unique`");
    changed(
        "queens",
        "proved",
        "impossible",
        "says that there is no solution, but solutions.txt has a board",
    );
    changed("queens --count", "92", "93", "stand for 92 solutions in 12 classes, but the claim is 93 in 12");
    changed("queens -p n=3", "\"n\": 3", "\"n\": 4", "formula.opb is not the formula");
}

#[test]
fn a_worse_optimum_with_its_own_witness_is_rejected() {
    for (format, reason) in [
        ("veripb", "concludes `BOUNDS -4 -4`, and the claim needs `BOUNDS -1 -1`"),
        ("drat", "does not prove the claim"),
    ] {
        proved(KINGS, &format!("m.puzzle --format {format}"))
            .alter("claim.json", |claim| claim.replace("\"optimum\": 4", "\"optimum\": 1"))
            .alter("solutions.txt", |_| "K...\n....\n....\n....\n".into())
            .is_rejected(reason);
    }
}

#[test]
fn a_moved_piece_is_rejected() {
    proved("", "queens")
        .alter("solutions.txt", |board| board.replacen(". Q", "Q .", 1))
        .is_rejected("board 1 of solutions.txt breaks the rule on line");
}

#[test]
fn a_dropped_or_repeated_solution_is_rejected() {
    let last = |boards: &str| boards.find("solution 12").unwrap();
    let desk = proved("", "queens --count");
    let boards = desk.read("c/solutions.txt");
    desk.alter("solutions.txt", |_| format!("{boards}\n{}", &boards[last(&boards)..]))
        .is_rejected("board 13 of solutions.txt is in the orbit of an earlier one");
    desk.alter("solutions.txt", |_| boards[..last(&boards)].into())
        .is_rejected("in 11 classes, but the claim is 92 in 12");
}

#[test]
fn an_extra_constraint_is_rejected() {
    proved(KINGS, "m.puzzle")
        .alter("formula.opb", |formula| format!("{formula}+1 x1 >= 1 ;\n"))
        .is_rejected("is extra");
}

#[test]
fn a_formula_may_differ_in_its_comments_alone() {
    let desk = proved(KINGS, "m.puzzle");
    desk.alter("formula.opb", |formula| format!("{formula}* a note\n")).verifies(json!({"optimum": 4}));
    desk.alter("formula.opb", |formula| formula.replacen("min: -1 x1", "min: -2 x1", 1))
        .is_rejected("differs");
}

/// With two more clauses any formula is contradictory, and has a DRAT proof of one line.
#[test]
fn clauses_must_follow_from_the_rules() {
    let desk = proved("", "queens --format drat");
    desk.alter("formula.cnf", |formula| format!("{formula}c a note\n")).verifies(json!({"status": "proved"}));
    desk.alter("claim.json", |claim| claim.replace("proved", "impossible"));
    desk.alter("solutions.txt", |_| String::new()).write("c/proof.drat", "0\n");
    desk.is_rejected("proof.drat does not prove the claim");
    desk.alter("formula.cnf", |_| "p cnf 1 2\n1 0\n-1 0\n".into())
        .is_rejected("formula.cnf is not the formula");
    desk.alter("encoding.pbp", |steps| steps.replace("output ", "a >= 1;\noutput "))
        .is_rejected("the rule `a`");
    desk.alter("claim.json", |claim| claim.replace("\"version\": 2", "\"version\": 1"));
    desk.is_rejected("formula.cnf is not the formula of the model and the claim: clause 1 differs");
    desk.alter("formula.cnf", |formula| formula.replace("1 2", "1 1")).is_rejected("as many clauses as");
}

#[test]
fn a_truncated_proof_is_rejected() {
    let half = |proof: &str| proof.lines().take(proof.lines().count() / 2).join("\n");
    proved("", "queens --count").alter("proof.pbp", half).is_rejected("proof.pbp is cut short");
    proved("", "queens --count --format drat")
        .alter("proof.drat", half)
        .is_rejected("proof.drat does not prove the claim");
}

#[test]
fn a_proof_that_assumes_or_dodges_its_conclusion_is_rejected() {
    let desk = proved("", "queens --count");
    for (version, steps, conclusion, reason) in [
        ("3.0", "a >= 1;", "UNSAT", "line 2: the rule `a` assumes a constraint without proof"),
        ("3.0", "solx x1;", "UNSAT", "the rule `solx`"),
        ("3.0", "", "NONE", "concludes `NONE`, and the claim needs `UNSAT`"),
        ("2.0", "a >= 1;", "UNSAT", "expected `pseudo-Boolean proof version 3.0`"),
        ("3.0", "rup >= 1;", "UNSAT", "does not prove the claim"),
        ("3.0", OVERFLOW, "UNSAT", "when a number overflows"),
        ("3.0", "", "UNSAT", "does not prove the claim"),
    ] {
        let footer = format!("output NONE;\nconclusion {conclusion};\nend pseudo-Boolean proof;\n");
        desk.alter("proof.pbp", |_| format!("pseudo-Boolean proof version {version}\n{steps}\n{footer}"))
            .is_rejected(reason);
    }
}

/// The test above shows what they are for, but only in the profile that it runs in.
#[test]
fn a_release_build_of_the_checker_has_overflow_checks() {
    let manifest = include_str!("../../../Cargo.toml").split("[profile.release.package]").nth(1).unwrap();
    let names =
        include_str!("../../../Cargo.lock").lines().filter_map(|line| line.strip_prefix("name = \"veripb"));
    let manifest = manifest.split("\n[").next().unwrap();
    let lines = names.map(|rest| format!("veripb{} = ", rest.trim_end_matches('"')));
    let is_checked = |start: String| {
        manifest.lines().any(|line| line.starts_with(&start) && line.contains("overflow-checks = true"))
    };
    assert_eq!(lines.map(is_checked).collect_vec(), [true; 4]);
}

#[test]
fn a_lemma_in_the_cover_does_not_prove_itself() {
    let desk = proved("", "queens");
    desk.alter("claim.json", |claim| claim.replace("proved", "impossible"));
    desk.alter("solutions.txt", |_| String::new());
    desk.alter("proof.pbp", |_| {
        "pseudo-Boolean proof version 3.0\n% part 1 of 2\nrup >= 0;\n% part 2 of 2\nrup >= 0;
% the parts cover everything\nrup >= 1; % lemma\noutput NONE;\nconclusion UNSAT;\nend pseudo-Boolean proof;\n"
            .into()
    });
    for threads in 1..=3 {
        desk.run(&format!("verify c --threads {threads}"))
            .exits(1)
            .complains("does not prove the claim")
            .complains("proof.pbp:7\n");
    }
}

#[test]
fn a_certificate_survives_an_odd_name_and_an_editor() {
    let desk = Desk::new();
    let name = if cfg!(unix) { "two\nlines.puzzle" } else { "m.puzzle" };
    desk.write(name, KINGS);
    desk.run(&format!("prove '{name}' --count -o c")).exits(0);
    for name in ["solutions.txt", "claim.json", "model.puzzle"] {
        desk.alter(name, |text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    desk.run("verify c").exits(0).prints("There are exactly 79 best solutions, in 14 classes.");
}

#[test]
fn a_claim_of_the_wrong_shape_is_rejected() {
    for (arguments, from, to, reason) in [
        ("m.puzzle", ",\n  \"optimum\": 4", "", "must give an optimum if"),
        ("queens", "\"proved\"", "\"proved\", \"optimum\": 8", "must give an optimum if"),
        ("queens", "\"proved\"", "\"proved\", \"fundamental\": 1", "only one of `total` and `fundamental`"),
        ("queens", "\"n\": 8", "", "does not give the model's parameters"),
        ("queens", "\"queens\"", "\"queens\\nverified\"", "has a control character"),
        ("queens -p n=3", "impossible", "proved", "solutions.txt has no board"),
        ("queens --count", "12", "11", "but the claim is 92 in 11"),
    ] {
        proved(KINGS, arguments).alter("claim.json", |claim| claim.replace(from, to)).is_rejected(reason);
    }
}

#[test]
fn another_models_proof_is_rejected() {
    let other = proved(&KINGS.replace("king", "rook"), "m.puzzle").read("c/proof.pbp");
    proved(KINGS, "m.puzzle").alter("proof.pbp", |_| other).is_rejected("proof.pbp does not prove the claim");
}

#[test]
fn random_damage_never_ends_in_a_fault() {
    let (desk, mut rng) = (proved(KINGS, "m.puzzle"), fastrand::Rng::with_seed(1));
    let mut rejected = 0;
    for name in
        ["proof.pbp", "proof.pbp", "claim.json", "formula.opb", "solutions.txt", "model.puzzle"].repeat(20)
    {
        let path = desk.path("c").join(name);
        let whole = fs::read(&path).unwrap();
        let mut damaged = whole.clone();
        damaged[rng.usize(..whole.len())] = *rng.choice(b"0179 -~x;:\n\xff").unwrap();
        fs::write(&path, damaged).unwrap();
        let run = desk.run("verify c");
        assert!(matches!(run.status, Some(0..=2)) && !run.err.contains("panicked"), "{name}: {run:?}");
        rejected += usize::from(run.status == Some(1));
        fs::write(&path, whole).unwrap();
    }
    assert!(rejected > 40, "{rejected}");
}

#[test]
fn a_later_version_and_a_missing_folder_are_bad_input() {
    let desk = proved(KINGS, "m.puzzle");
    desk.alter("claim.json", |claim| claim.replace("\"version\": 2", "\"version\": 3"));
    desk.run("verify c").exits(2).complains("format version 3");
    desk.run("verify nowhere").exits(2).complains("nowhere is not a certificate");
}

#[test]
fn too_many_solutions_are_refused_and_nothing_is_lost() {
    let desk = proved(KINGS, "m.puzzle");
    desk.write(
        "many.puzzle",
        "board 3 by 3 piece L[1..9] require count(P) == 1 for P in L interchangeable L",
    );
    desk.run("prove 309 --count --format drat -o d").exits(2).complains("the limit is 200000");
    assert!(!desk.path("d").exists());
    desk.run("prove many.puzzle -o many").exits(0);
    let refused = desk.run("prove many.puzzle --count -o many").exits(2);
    refused.complains("the limit is 200000").complains("so many symmetries and interchanges");
    desk.run("verify many").exits(0);
}

#[test]
fn only_a_certificate_of_the_same_puzzle_is_replaced() {
    let desk = proved(KINGS, "m.puzzle");
    desk.run("prove queens -o c").exits(2).complains("c certifies another puzzle (m,");
    desk.write("m.puzzle", &KINGS.replace("king", "rook"));
    desk.run("prove m.puzzle -o c").exits(2).complains("certifies another puzzle");
    assert_eq!(desk.read("c/model.puzzle"), KINGS);
    desk.write("m.puzzle", &format!("# Kings\n{KINGS}"));
    desk.run("prove m.puzzle --format drat -o c").exits(0);
    desk.run("prove m.puzzle --count -o c").exits(0);
    desk.verifies(json!({"total": 79}));
    assert_eq!(desk.path("c").read_dir().unwrap().count(), 6);
    desk.run("prove queens -p n=4 -o q").exits(0);
    desk.run("prove queens -p n=5 -o q").exits(2).complains("(queens, n = 4,");
    for file in
        ["notes/README.txt", "letters/to-the-editor.txt", "c/formula.cnf", "c/kernel.pbp", "c/README.txt"]
    {
        desk.write(file, "mine");
        let (folder, name) = file.split_once('/').unwrap();
        desk.run(&format!("prove m.puzzle -o {folder}")).exits(2).complains(&format!("{name} is in the way"));
        assert_eq!(desk.read(file), "mine");
        fs::remove_file(desk.path(file)).unwrap();
    }
}

#[test]
fn a_model_cannot_steer_the_terminal_through_a_certificate() {
    let escape = "\u{1b}[2K";
    let model = format!("board 2 by 1 piece P require \"{escape}\": count(P) <= 1 maximize count(P)");
    let desk = proved(&model, "m.puzzle");
    let mut shown = vec![desk.read("c/README.txt"), desk.run("verify c").exits(0).out];
    shown.push(
        desk.alter("solutions.txt", |_| "P P\n".into()).run("verify c").exits(1).complains("breaks").err,
    );
    desk.alter("claim.json", |claim| claim.replace("\"optimum\"", "\"\\u001b[2K\""));
    shown.push(desk.run("verify c").exits(1).complains("unknown field").err);
    assert!(shown.iter().all(|text| !text.contains('\u{1b}')), "{shown:?}");
}

#[test]
#[ignore = "needs veripb and rate"]
fn other_peoples_checkers_agree() {
    for arguments in ["306", "queens -p n=3", "queens --count", "319 --count"] {
        proved("", arguments).passes("veripb", &["formula.opb", "proof.pbp"]);
        proved("", &format!("{arguments} --format drat")).passes("rate", &["formula.cnf", "proof.drat"]);
    }
    proved("", "316 --count").passes("veripb", &["formula.opb", "proof.pbp"]);
    // One more piece than there are squares is false outright.
    let full = "board 2 by 2 piece A require a1 in A maximize count(A)";
    proved(full, "m.puzzle --format drat").passes("rate", &["formula.cnf", "proof.drat"]);
}

/// Elaboration restates a proof in the kernel rules that the formally verified checker CakePB reads.
#[test]
#[ignore = "needs veripb"]
fn every_sort_of_proof_elaborates() {
    for arguments in [
        "306",
        "319",
        "queens",
        "queens --count",
        "peaceable-queens -p n=7",
        "queen-domination -p n=9",
        "m.puzzle",
    ] {
        let desk = proved(SNAKE, arguments);
        desk.passes("veripb", &["formula.opb", "proof.pbp", "--elaborate", "kernel.pbp"]);
        desk.passes("veripb", &["formula.opb", "kernel.pbp"]);
    }
}

#[test]
#[ignore = "needs veripb"]
fn the_stock_checker_accepts_dudeneys_optima() {
    for (arguments, optimum) in [
        ("297", 8),
        ("297 --case one_colour", 4),
        ("298", 10),
        ("298 --case one_colour", 5),
        ("299", 14),
        ("302 --case complete_colours", 6),
        ("303 --case lowest", 0),
        ("305", 32),
        ("305 --case three_complete", 30),
        ("305 --case four_complete", 28),
        ("306 --case all_pieces", 51),
        ("308", 50),
        ("308 --case greedy", 48),
        ("312 --case upright", 5),
        ("314 --case anywhere", 5),
        ("316", 11),
        ("319", 14),
        ("319 --case one_colour", 7),
        ("319 --case plain", 12),
        ("320", 16),
    ] {
        let desk = proved("", arguments);
        desk.verifies(json!({"optimum": optimum}));
        desk.passes("veripb", &["formula.opb", "proof.pbp"]);
    }
}
