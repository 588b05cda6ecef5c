//! Each way of refuting a goal, on small random puzzles whose optimum is known by brute force, before the checker.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::certify::{AUTOMORPHISM_TICKS, generators, with_goal};
use super::clauses::Tactic;
use super::count::write_diagrams;
use super::cuts;
use super::goal::{Goal, Routes};
use super::lp::{Relaxation, relax};
use super::parts::Parts;
use super::plan::{Lead, Method, Planner, Prover};
use super::search::{Branching, Prepared, Strategy};
use crate::certificate::{Contents, Destination, HEADER, ProofFile, Source, check_proof, footer, verify};
use crate::compile::translate;
use crate::engine::sat::tests::{cheapest, random_puzzle};
use crate::error::{Error, Result};
use crate::export::opb::Opb;
use crate::ground::tests::puzzle;
use crate::puzzle::{Placement, Puzzle};
use crate::runtime::Control;

const LEAN: Strategy = Strategy { branching: Branching::Narrowest, all_gates: false };

/// Lets `work` check any number of proofs, each given as a function that writes its steps.
fn with_checker(
    puzzle: &Puzzle,
    best: Option<&Placement>,
    work: impl FnOnce(Goal, &Path, &dyn Fn(&str, &dyn Fn(&mut File))),
) {
    let (plain, folder) = (translate(puzzle), tempfile::tempdir().unwrap());
    let (problem, hidden) =
        (plain.with_connectivity_encoded().unwrap(), generators(&plain, AUTOMORPHISM_TICKS).unwrap());
    let routes = (!plain.connected.is_empty()).then_some(Routes { problem: &plain, symmetries: &hidden });
    let [formula, proof] = ["formula.opb", "proof.pbp"].map(|name| folder.path().join(name));
    let (opb, symmetries) =
        (Opb::new(puzzle, &problem, "").unwrap(), &generators(&problem, AUTOMORPHISM_TICKS).unwrap());
    opb.write(&mut File::create(&formula).unwrap()).unwrap();
    let value = best.map_or("INF".into(), |best| (problem.cost_of(best) - opb.cost_offset()).to_string());
    let conclusion = format!("BOUNDS {value} {value}");
    let check = |name: &str, write_steps: &dyn Fn(&mut File)| {
        let mut file = File::create(&proof).unwrap();
        writeln!(file, "{HEADER}").unwrap();
        write_steps(&mut file);
        file.write_all(footer(&conclusion).as_bytes()).unwrap();
        let text = fs::read(&proof).unwrap();
        for threads in [1, 2] {
            let source = Source { name: "proof.pbp", text: &text[..], length: text.len() as u64 };
            if let Err(error) = check_proof(&formula, source, &conclusion, threads) {
                let [formula, proof] = [&formula, &proof].map(|path| fs::read_to_string(path).unwrap());
                panic!("{name}: {error}\n{formula:.3000}\n{proof:.6000}");
            }
        }
    };
    work(Goal { problem: &problem, symmetries, numbering: &opb, best, routes }, folder.path(), &check);
}

/// Certifies a claim with each prover that an engine leads to, and verifies it. Gives the provers that took it on.
pub fn certify_by_each(contents: &Contents) -> Result<Vec<String>> {
    let (formula, scratch, control) =
        (&contents.formula()?, tempfile::tempdir().unwrap(), &Control::default());
    let mut names = Vec::new();
    for prover in [Prover::Parity, Prover::BranchAndBound, Prover::Dolls, Prover::States] {
        let steps = with_goal(formula, true, |goal| {
            let planner =
                Planner { goal, lead: Lead::NONE, folder: scratch.path(), rounds: 0, threads: 1, control };
            planner.attempt(prover, 30_000_000)
        });
        let steps = match steps {
            Err(Error::Declined(_) | Error::OutOfWork) => continue,
            steps => steps?,
        };
        let folder = &scratch.path().join(format!("{prover:?}"));
        contents.save(Destination { folder, compress: false }, &formula.conclusion()?, |draft| {
            draft.write_veripb(formula, |out: &mut ProofFile| {
                out.append(steps.path()).map_err(super::goal::unwritable)
            })
        })?;
        verify(folder, 1).map_err(|error| Error::Fault(format!("{prover:?}: {error}")))?;
        names.push(format!("{prover:?}"));
    }
    Ok(names)
}

/// Certifies a count by diagrams, however few its solutions. Says `false` if they do not suit it, or would be large.
pub fn certify_by_diagrams(contents: &mut Contents, folder: &Path) -> Result<bool> {
    match write_diagrams(
        contents,
        None,
        None,
        5_000,
        &Default::default(),
        Destination { folder, compress: false },
    ) {
        Err(Error::Declined(_) | Error::OutOfWork) => Ok(false),
        outcome => outcome.map(|()| true),
    }
}

fn write_in_parts(goal: Goal, method: Method, count: usize, folder: &Path, out: &mut File) {
    let (control, path) = (&Control::default(), |part: usize| folder.join(part.to_string()));
    let parts = Parts::new(goal, method, count, control).unwrap();
    (1..=count).for_each(|part| parts.write(part, File::create(path(part)).unwrap(), control).unwrap());
    parts.split.assemble(&mut ProofFile::plain(out.try_clone().unwrap()), path).unwrap();
}

/// The first part is written by the prover that made the split, and the others by one that does not know its method.
fn write_with_another_prover(goal: Goal, method: Method, folder: &Path, out: &mut File) {
    let (control, path) = (&Control::default(), |part: usize| folder.join(part.to_string()));
    let parts = Parts::new(goal, method, 3, control).unwrap();
    parts.write(1, File::create(path(1)).unwrap(), control).unwrap();
    let parts = Parts::resume(goal, None, parts.split, control).unwrap().unwrap();
    (2..=3).for_each(|part| parts.write(part, File::create(path(part)).unwrap(), control).unwrap());
    parts.split.assemble(&mut ProofFile::plain(out.try_clone().unwrap()), path).unwrap();
}

#[test]
fn the_checker_accepts_the_proof_of_every_method() {
    let (mut rng, control) = (Rng::with_seed(2), &Control::default());
    let strategies = iproduct!([Branching::Narrowest, Branching::Nearest], [false, true]);
    let strategies = strategies.map(|(branching, all_gates)| Strategy { branching, all_gates }).collect_vec();
    let mut relaxed = 0;
    for round in 0..150 {
        let puzzle = random_puzzle(&mut rng);
        with_checker(&puzzle, cheapest(&translate(&puzzle)).as_ref(), |goal, folder, check| {
            for &tactic in Tactic::all_for(goal) {
                check(&format!("{tactic:?}"), &|out| {
                    assert!(tactic.attempt(goal, u64::MAX, out.try_clone().unwrap(), control).unwrap());
                });
            }
            if let Relaxation::Refutes(steps) = relax(goal, u64::MAX, control).unwrap() {
                relaxed += 1;
                check("relaxation", &|out| out.write_all(steps.as_bytes()).unwrap());
            }
            let strategy = strategies[round % strategies.len()];
            for method in [Method::Search(strategy), Method::CubeAndConquer(strategy)] {
                check(&format!("{method:?}"), &|out| {
                    write_in_parts(goal, method, 1 + round % 3, folder, out)
                });
                if round % 3 == 0 {
                    check("another prover", &|out| write_with_another_prover(goal, method, folder, out));
                }
            }
        });
    }
    assert!((30..150).contains(&relaxed), "{relaxed}");
}

/// The optima are from OEIS A250000, A075458 and A072567.
#[test]
fn lemmas_and_symmetry_keep_the_search_small() {
    let armies = "board 6 by 6 piece W = queen piece B = queen require count(W) == count(B)
        require attacks(W) & B == {} and attacks(B) & W == {} maximize 3 * count(W)";
    let guards = "board 8 by 8 piece Q = queen require Q | attacks(Q) == squares minimize count(Q)";
    let grid = "board 5 by 5 piece P maximize count(P)
        require count(P & (rows[a] | rows[b]) & (columns[c] | columns[d])) <= 3
            for a in 1..5 for b in 1..a - 1 for c in 1..5 for d in 1..c - 1";
    // Any row and any column may be exchanged: so there are more symmetries than the 64 that are compared.
    for (text, optimum, symmetries, most) in
        [(armies, 15, 15..16, 1500), (guards, 5, 7..8, 1500), (grid, 12, 64..2048, 300)]
    {
        let puzzle = puzzle(text);
        let answer = crate::answer::solve(&puzzle, &Default::default()).unwrap();
        assert_eq!(answer.optimum, Some(optimum));
        with_checker(&puzzle, answer.solution.as_ref(), |goal, folder, check| {
            check(text, &|out| write_in_parts(goal, Method::Search(LEAN), 2, folder, out));
            let proof = fs::read_to_string(folder.join("proof.pbp")).unwrap();
            assert!(symmetries.contains(&proof.matches("\ndom ").count()), "{text}");
            assert!(proof.matches(" : ~").count() < most, "{} nogoods", proof.matches(" : ~").count());
            check(text, &|out| write_with_another_prover(goal, Method::Search(LEAN), folder, out));
            let nogoods = fs::read_to_string(folder.join("proof.pbp")).unwrap().matches(" : ~").count();
            assert!(nogoods < 2 * most, "{nogoods} nogoods from another prover");
        });
    }
}

/// A closed walk on a grid has an even length, a snake of 4 by 4 has 11 squares (OEIS A331968). On 4 ranks a closed
/// knight's tour would alternate between outer and inner ranks as between colours, so there is none; and 4 by 4
/// has no open one either.
#[test]
fn cuts_let_the_proof_of_a_route_use_symmetry() {
    let snake = "require s in R and t in R implies linked(R, s, t) for s in squares for t in reach(leaper(0, 1), {s})";
    let mut with_cuts = 0;
    for (text, optimum, symmetries) in [
        ("board 5 by 3 route R = leaper(0, 1) closed maximize count(R)".into(), Some(14), 3),
        (format!("board 4 by 4 route R = leaper(0, 1) {snake} maximize count(R)"), Some(11), 7),
        ("board 4 by 4 route R = knight maximize count(R)".into(), Some(15), 7),
        ("board 6 by 4 route R = knight closed require R == squares minimize 0".into(), None, 3),
        (
            "board 5 by 5 route R = leaper(0, 1) closed require {a1, a5, e1, e5} <= R minimize count(R)"
                .into(),
            Some(16),
            7,
        ),
    ] {
        let (puzzle, control) = (puzzle(&text), &Control::default());
        let answer = crate::answer::solve(&puzzle, &Default::default()).unwrap();
        assert_eq!(answer.optimum, optimum);
        with_checker(&puzzle, answer.solution.as_ref(), |goal, folder, check| {
            let attempt =
                |effort, file| cuts::attempt(goal, goal.routes.unwrap(), effort, file, control).unwrap();
            check(&text, &|out| assert!(attempt(u64::MAX, out.try_clone().unwrap())));
            let proof = fs::read_to_string(folder.join("proof.pbp")).unwrap();
            assert_eq!(proof.matches("\ndom ").count(), symmetries, "{text}");
            with_cuts += usize::from(proof.contains("\ncore range "));
        });
    }
    assert!(with_cuts >= 2, "{with_cuts}");
}

#[test]
fn cuts_prove_nothing_of_a_route_that_is_not_the_best() {
    let ring = "board 4 by 4 route R = leaper(0, 1) closed maximize count(R)";
    let short = crate::answer::solve(&puzzle(&ring.replace("max", "min")), &Default::default()).unwrap();
    with_checker(&puzzle(ring), short.solution.as_ref(), |goal, folder, _| {
        let file = File::create(folder.join("steps")).unwrap();
        let outcome = cuts::attempt(goal, goal.routes.unwrap(), u64::MAX, file, &Control::default());
        assert!(matches!(outcome, Err(Error::Fault(_))));
    });
}

#[test]
fn a_placement_that_is_not_the_best_gives_a_fault_and_no_proof() {
    let (puzzle, control) =
        (puzzle("board 3 by 3 piece K = king require peaceful(K) maximize count(K)"), &Control::default());
    with_checker(&puzzle, Some(&Placement::default()), |goal, folder, _| {
        let file = || File::create(folder.join("steps")).unwrap();
        for method in [Method::Search(LEAN), Method::CubeAndConquer(LEAN)] {
            let written = Parts::new(goal, method, 1, control).unwrap().write(1, file(), control);
            assert!(matches!(written, Err(Error::Fault(_))), "{method:?}");
        }
        for tactic in Tactic::all_for(goal) {
            assert!(
                matches!(tactic.attempt(goal, u64::MAX, file(), control), Err(Error::Fault(_))),
                "{tactic:?}"
            );
        }
    });
}

#[test]
fn a_search_that_is_out_of_reach_is_estimated_so() {
    let puzzle =
        puzzle("board 30 by 30 piece X = leaper(0, 1) require X | reach(X) == squares and count(X) < 190");
    with_checker(&puzzle, None, |goal, _, _| {
        let control = &Control::default();
        assert!(Prepared::new(goal, control).unwrap().best_strategy(1 << 20, control).unwrap().1 > 1e15);
    });
}
