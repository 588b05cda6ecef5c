//! Honest certificates of each kind, altered at random and grafted onto false claims.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use itertools::Itertools;
use tempfile::TempDir;

use super::dimacs::{Dimacs, clause};
use super::*;
use crate::encode::proof::solution_literals;
use crate::fuzz::passes_whole;
use crate::position::read_position;

/// Each with the number of altered copies to try. The larger take longer.
const SAMPLES: [(&str, usize); 11] = [
    ("format-2/kings-by-diagrams", 100),
    ("format-2/cycles-by-length", 20),
    ("format-2/domination-in-parts", 150),
    ("format-2/counted-in-parts", 100),
    ("format-2/three-queens-in-parts", 150),
    ("format-2/five-queens", 30),
    ("format-2/domination-drat", 40),
    ("1affbab/mutilated-tiles", 40),
    ("1affbab/domination-in-parts", 20),
    ("1affbab/snake-cuts", 8),
    ("1affbab/counted-drat", 15),
];

const SPARE_LINES: &[&str] = &[
    "rup >= 1;",
    "rup >= 1; % lemma",
    "rup >= 0; % lemma",
    "rup >= 1 : ~ -1;",
    "rup 1 x1 >= 1; % lemma",
    "% rup >= 1; % lemma",
    "rup >= 0; rup >= 1;",
    "rup >= 1",
    ";",
    "a >= 1;",
    "pol -1;",
    "pol -2 -1 +;",
    "pol 1;",
    "deld -1;",
    "delc 1;",
    "red 1 x999 >= 1 : x999 -> 1;",
    "red >= 1 : x1 -> 1 : subproof",
    "pbc >= 1 : subproof",
    "qed : -1;",
    "load_order;",
    "output NONE;",
    "% a comment",
    "",
    "0",
    "1 0",
    COVER_MARK,
];

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect("a whole number"))
}

fn copy_of(sample: &str) -> TempDir {
    let (from, to) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(sample), TempDir::new().unwrap());
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        fs::write(to.path().join(entry.file_name()), fs::read(entry.path()).unwrap()).unwrap();
    }
    to
}

fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

/// Inserts, deletes, moves, doubles, re-marks or renumbers a few lines, as a rule near a mark or an end.
fn altered(rng: &mut Rng, text: &str) -> String {
    let mut lines = text.lines().map(String::from).collect_vec();
    for _ in 0..rng.usize(1..=3) {
        let marks =
            lines.iter().positions(|line| line.starts_with(['%', 'o'])).chain([lines.len()]).collect_vec();
        let mut place = || match rng.bool() {
            true => (marks[rng.usize(..marks.len())] + rng.usize(..5)).saturating_sub(2).min(lines.len() - 1),
            false => rng.usize(..lines.len()),
        };
        let (at, other) = (place(), place());
        match rng.u8(..8) {
            0 | 1 => lines.insert(at, SPARE_LINES[rng.usize(..SPARE_LINES.len())].into()),
            2 if lines.len() > 1 => drop(lines.remove(at)),
            3 => {
                let line = lines.remove(at);
                lines.insert(other, line);
            }
            4 => lines.insert(other, lines[at].clone()),
            5 => {
                let mut words = lines[at].split(' ').map(String::from).collect_vec();
                let (index, shift) = (rng.usize(..words.len()), rng.i64(-3..=3));
                words[index] =
                    words[index].parse().map_or(words[index].clone(), |n: i64| (n + shift).to_string());
                lines[at] = words.join(" ");
            }
            _ => {
                lines[at] =
                    lines[at].strip_suffix(" % lemma").map_or(lines[at].clone() + " % lemma", String::from)
            }
        }
    }
    lines.join("\n") + "\n"
}

/// The verdict, which must be the same on any number of threads.
fn is_verified(folder: &Path, case: &str) -> bool {
    let verdicts = [1, 2, 3].map(|threads| match verify(folder, threads) {
        Ok(_) => true,
        Err(Error::Rejected(_)) => false,
        Err(error) => panic!("{case}: {error}"),
    });
    assert!(verdicts.iter().all_equal(), "{case}: {verdicts:?}");
    verdicts[0]
}

/// A DRAT checker that is too plain to be wrong. It deletes nothing.
fn refutes(folder: &Path) -> bool {
    let mut clauses = Dimacs::read("", read(folder, "formula.cnf").as_bytes()).unwrap().clauses;
    for added in read(folder, "proof.drat").lines().filter_map(clause) {
        if !conflicts(&clauses, &added) {
            return false;
        }
        clauses.push(added);
    }
    conflicts(&clauses, &[])
}

/// Whether unit propagation finds a conflict once these literals fail. The samples have few variables.
fn conflicts(clauses: &[Vec<i32>], failing: &[i32]) -> bool {
    let (mut fails, place) = ([false; 2000], |literal: i32| (1000 + literal) as usize);
    failing.iter().for_each(|&literal| fails[place(literal)] = true);
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        'clauses: for clause in clauses {
            let mut open = None;
            for &literal in clause {
                if !fails[place(literal)] && *open.get_or_insert(literal) != literal {
                    continue 'clauses;
                }
            }
            let Some(unit) = open else { return true };
            has_changed |= !std::mem::replace(&mut fails[place(-unit)], true);
        }
    }
    failing.iter().any(|&literal| fails[place(-literal)])
}

/// Calls `judge` with each of so many alterations in place.
fn with_alterations(folder: &Path, sample: &str, rounds: usize, mut judge: impl FnMut(&str)) {
    let files = ["proof.pbp", "proof.drat", ENCODING, "formula.cnf", DIAGRAMS].into_iter();
    let files = files.filter(|name| folder.join(name).exists()).collect_vec();
    let (first, rounds) = (setting("DUDENEY_SEED", 0), rounds as u64 * setting("DUDENEY_PROOFS", 1));
    for seed in first..first + rounds {
        let rng = &mut Rng::with_seed(seed);
        let name = files[rng.usize(..files.len())];
        let whole = read(folder, name);
        let text = altered(rng, &whole);
        fs::write(folder.join(name), &text).unwrap();
        judge(&format!("{sample}, seed {seed}, {name}:\n{text:.10000}"));
        fs::write(folder.join(name), whole).unwrap();
    }
}

#[test]
fn whatever_verify_accepts_one_whole_run_accepts() {
    for (sample, rounds) in SAMPLES {
        let (folder, mut verdicts) = (copy_of(sample), Vec::new());
        let folder = folder.path();
        let passes =
            || if folder.join("proof.pbp").exists() { passes_whole(folder) } else { refutes(folder) };
        assert!(is_verified(folder, sample) && passes(), "{sample}");
        with_alterations(folder, sample, rounds, |case| {
            let verdict = is_verified(folder, case);
            assert!(!verdict || passes(), "{case}");
            verdicts.push(verdict);
        });
        assert!(rounds < 40 || !verdicts.iter().all_equal(), "{sample} gives only one verdict");
    }
}

/// Gives a sample a false claim, with the formula, witness and conclusion that go with that, so that only the checker
/// can object. Without a board, the claim is that there is no solution.
fn falsify(folder: &Path, worse: Option<(i64, &str)>) {
    let honest = Claim::parse(&read(folder, CLAIM)).unwrap();
    let (model, zero) = (read(folder, MODEL), honest.total.as_ref().map(|_| Count::from(0)));
    let was = Contents::read(honest.clone(), &model, &read(folder, SOLUTIONS)).unwrap();
    let claim = match worse {
        Some((optimum, _)) => Claim { optimum: Some(optimum), ..honest },
        None => Claim {
            status: Status::Impossible,
            optimum: None,
            total: zero.clone(),
            fundamental: zero,
            ..honest
        },
    };
    let board = worse.map_or("", |(_, board)| board);
    fs::write(folder.join(CLAIM), serde_json::to_string(&claim).unwrap()).unwrap();
    fs::write(folder.join(SOLUTIONS), board).unwrap();
    let contents = Contents::read(claim, &model, board).unwrap();
    let formula = contents.formula().unwrap();
    formula.save(folder).unwrap();
    let witness = worse.map_or("rup >= 0;".into(), |(_, board)| {
        let board = read_position(&contents.statement.puzzle, "", board).unwrap();
        format!("soli {};", solution_literals(&formula.problem, &board))
    });
    let [old, new] =
        [&was.formula().unwrap(), &formula].map(|formula| footer(&formula.conclusion().unwrap()));
    let graft = |line: &str| match line.split(' ').next() {
        Some("sol" | "soli") => witness.clone(),
        Some("f") => String::new(),
        _ => line.into(),
    };
    for name in ["proof.pbp", ENCODING].into_iter().filter(|name| folder.join(name).exists()) {
        fs::write(
            folder.join(name),
            read(folder, name).replace(&old, &new).lines().map(graft).join("\n") + "\n",
        )
        .unwrap();
    }
}

#[test]
fn no_proof_can_be_grafted_onto_a_false_claim() {
    let row_of_queens = Some((5, ".....\n.....\nQQQQQ\n.....\n.....\n"));
    for (sample, worse) in [
        ("format-2/domination-in-parts", None),
        ("format-2/domination-in-parts", row_of_queens),
        ("format-2/domination-drat", None),
        ("format-2/domination-drat", row_of_queens),
        ("format-2/counted-in-parts", None),
        ("format-2/five-queens", None),
        ("1affbab/counted-drat", None),
    ] {
        let folder = copy_of(sample);
        falsify(folder.path(), worse);
        let reject = |case: &str| assert!(!is_verified(folder.path(), case), "{case}");
        reject(sample);
        with_alterations(folder.path(), sample, 40, reject);
    }
    // These parts hold, so all that stands in the way is the cover.
    let folder = copy_of("format-2/five-queens");
    falsify(folder.path(), None);
    let parts = (1..=3).map(|part| format!("{}\nrup >= 0;\n", part_mark(part, 3))).join("");
    let proof = format!("{HEADER}\n{parts}{COVER_MARK}\nrup >= 1;\n{}", footer("UNSAT"));
    fs::write(folder.path().join("proof.pbp"), proof).unwrap();
    with_alterations(folder.path(), "empty parts", 300, |case| {
        assert!(!is_verified(folder.path(), case), "{case}")
    });
}

/// Gives a line the last or the last word but one of the line after it.
fn with_edge_moved(rng: &mut Rng, text: &str) -> String {
    let mut lines = text.lines().map(|line| line.split(' ').collect_vec()).collect_vec();
    let (at, word) = (rng.usize(..lines.len() - 1), rng.usize(2..4));
    if lines[at].len() == 4 && lines[at + 1].len() == 4 {
        lines[at][word] = lines[at + 1][word];
    }
    lines.iter().map(|words| words.join(" ") + "\n").collect()
}

/// Each edit of a diagram comes with the claim and the formula that go with it, so that only the checker can object.
#[test]
fn no_proof_can_be_grafted_onto_a_false_diagram() {
    let (folder, mut false_ones) = (copy_of("format-2/kings-by-diagrams"), 0);
    let (folder, whole) = (folder.path(), read(folder.path(), DIAGRAMS));
    let honest = Claim::parse(&read(folder, CLAIM)).unwrap();
    let contents = Contents::read(honest.clone(), &read(folder, MODEL), &read(folder, SOLUTIONS)).unwrap();
    let (puzzle, first) = (&contents.statement.puzzle, setting("DUDENEY_SEED", 0));
    for seed in first..first + 300 * setting("DUDENEY_PROOFS", 1) {
        let rng = &mut Rng::with_seed(seed);
        let text = if seed % 4 == 0 { altered(rng, &whole) } else { with_edge_moved(rng, &whole) };
        let Ok(miter) = diagram::Miter::new(puzzle, None, true, &mut diagram::Reader::new(&text)) else {
            continue;
        };
        let claim = honest.clone().with_counts(&miter);
        fs::write(folder.join(DIAGRAMS), &text).unwrap();
        fs::write(folder.join(CLAIM), serde_json::to_string(&claim).unwrap()).unwrap();
        let opb = diagram::MiterOpb::new(&miter).unwrap();
        save(&folder.join("formula.opb"), |out| opb.write(puzzle, out)).unwrap();
        false_ones += usize::from(claim != honest);
        assert!(claim == honest || !is_verified(folder, &text), "seed {seed}");
    }
    assert!(false_ones > 2, "{false_ones}");
}

#[test]
fn a_subproof_proves_only_what_it_closes() {
    let formula = "1 x1 1 x2 >= 1 ;";
    for lines in [
        "pbc 1 x1 1 x2 >= 1 : subproof|rup >= 1;",
        "pbc 1 x1 1 x2 >= 1 : subproof|rup >= 1;|qed : -1;|pol -2;",
        "pbc >= 1 : subproof|qed : -1;",
        "pbc >= 1 : subproof|qed;",
        "pbc >= 1;",
        "pbc >= 1 : subproof|red 1 ~x3 >= 1 : x3 -> 0;|red 1 x3 >= 1 : x3 -> 1;|rup >= 1;|qed : -1;",
    ] {
        assert!(flaw(formula, lines, "UNSAT").contains("does not prove the claim"), "{lines}");
    }
}

/// Lines are parted by `|`, and `[1]`, `[2]` and `[c]` stand for the marks.
fn flaw(formula: &str, lines: &str, conclusion: &str) -> String {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("formula.opb");
    fs::write(&path, formula.replace('|', "\n") + "\n").unwrap();
    let lines =
        lines.replace("[1]", &part_mark(1, 2)).replace("[2]", &part_mark(2, 2)).replace("[c]", COVER_MARK);
    let text = format!("{HEADER}\n{}\n{}", lines.replace('|', "\n"), footer(conclusion));
    let outcomes = [1, 2, 3].map(|threads| {
        // With the longer length the parts are in one run, and with the shorter each is in its own.
        let length = if threads == 1 { text.len() as u64 } else { 0 };
        check_proof(&path, Source { name: "p", text: text.as_bytes(), length }, conclusion, threads)
    });
    assert!(outcomes.iter().map(Result::is_ok).all_equal(), "{lines}");
    outcomes[0].clone().err().map_or_else(String::new, |error| error.to_string())
}

#[test]
fn each_part_meets_the_head_alone() {
    // All eight clauses on three variables. It takes two steps to derive x1, and two more to derive its negation.
    let signs = (1..=3).map(|variable| [format!("1 x{variable} "), format!("1 ~x{variable} ")]);
    let formula = signs.multi_cartesian_product().map(|terms| terms.concat() + ">= 1 ;").join("|");
    let with = |lines: &str| {
        let lines = lines.replace("A", "rup 1 x1 1 x2 >= 1;").replace("B", "rup 1 x1 >= 1;");
        flaw(&formula, &lines.replace("C", "rup 1 ~x1 1 x2 >= 1;|rup >= 1;"), "UNSAT")
    };
    assert_eq!(with("[1]|A|B|deld -2;|[2]|% a comment||[c]|C"), "");
    for (lines, expected) in [
        ("[1]|A|[2]|B|[c]|C", "at p:5\n"),
        ("[1]|A|B % lemma|deld -1 -2;|[2]|[c]|C", "followed by the cover"),
        ("[1]|A|[2]|[c]|deld -1;|B|C", "only constraints of its own"),
        ("[1]|A|B|[2]|deld 9 10;|[c]|C", "only constraints of its own"),
        ("[1]|A|B|[2]|pol -1;|[c]|C", "only constraints of its own"),
        // In one whole run, 9 is the first step of part 1, which is gone.
        ("[1]|A|B|deld -2;|[2]|rup >= 0;|pol 9;|[c]|C", "does not prove the claim"),
        ("red >= 0 : x1 -> 1 : subproof|[1]|[2]|[c]|C", "in the middle of a step"),
        ("red 1 x1 >= 1 : x1 -> 1 : subproof|rup >= 0;|[1]|[2]|[c]|C", "does not prove the claim"),
    ] {
        assert!(with(lines).contains(expected), "{lines}: {}", with(lines));
    }
    let beyond = flaw(&formula, "[1]|rup >= 0;|pol 9;|[2]|rup >= 0;|deld -1;|[c]", "NONE");
    assert!(beyond.contains("followed by the cover"), "{beyond}");
}

#[test]
fn a_witness_must_come_before_the_formula_is_weakened() {
    let formula = "min: 1 x1 1 x2 ;|1 x1 >= 1 ;|1 x1 1 ~x2 >= 1 ;";
    assert_eq!(flaw(formula, "soli x1 ~x2;|delc 2;|rup >= 1;", "BOUNDS 1 1"), "");
    assert_eq!(flaw(formula, "soli x1 ~x2;|delc 2;|[1]|[2]|rup >= 1;|[c]", "BOUNDS 1 1"), "");
    for lines in ["delc 2;|soli x1 ~x2;|rup >= 1;", "soli x1 x2;|delc 2;|rup 1 x1 1 x2 >= 1;"] {
        assert!(flaw(formula, lines, "BOUNDS 1 1").contains("does not prove the claim"), "{lines}");
    }
}
