//! Facts, half-filled boards, seeds and trimmed grids, against brute force.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::brute::{self, Truth};
use super::trial::Trial;
use super::{generate, seeds};
use crate::answer::{self, EngineChoice, Facts, Options, Status};
use crate::board::Square;
use crate::logic::Variable;
use crate::position::{Partial, read_partial};
use crate::puzzle::{Decision, Origin, Placement, Puzzle, Rule};
use crate::{Error, Model, Trimming};

fn options(seed: u64) -> Options {
    use EngineChoice::*;
    let engine = [Auto, Cdcl, Auto, Search, Cdcl, Sat][seed as usize % 6].clone();
    let mut options =
        Options { engine, threads: 1 + usize::from(seed.is_multiple_of(4)), ..Options::default() };
    if seed.is_multiple_of(3) {
        // So that every member of the portfolio takes part, and so do its reviews.
        (options.config.delay, options.config.shortest_step, options.config.first_review) =
            (0, 1000, 200_000);
    }
    options
}

/// The name of a decision's owner, and its squares: in order if it is a step whose direction counts.
fn meaning(puzzle: &Puzzle, variable: Variable) -> (&str, Vec<Square>) {
    let (layout, squares) = (&puzzle.layout, puzzle.layout.squares(variable));
    match layout.decision(variable) {
        Decision::Piece(kind, _) => (&puzzle.kinds[kind.0].name, squares),
        Decision::Copy(tile, _) => (&puzzle.tiles[tile.0].name, squares),
        Decision::Step(route, _) => {
            let route = &layout.routes[route.0];
            (&route.name, if route.undirected { squares.into_iter().sorted().collect() } else { squares })
        }
    }
}

fn meanings<'a>(puzzle: &'a Puzzle, board: &Placement) -> BTreeSet<(&'a str, Vec<Square>)> {
    board.variables().iter().map(|&variable| meaning(puzzle, variable)).collect()
}

/// Gives the number of open squares.
fn compare(puzzle: &Puzzle, facts: &Facts, good: &[Placement], has_helpers: bool, text: &str) -> usize {
    assert_eq!(facts.status, if good.is_empty() { Status::Impossible } else { Status::Proved }, "{text}");
    let spoken = facts.squares.iter().flat_map(|square| &square.may_hold).map(String::as_str).collect_vec();
    let spoken_of =
        |board| meanings(puzzle, board).into_iter().filter(|it| !has_helpers || spoken.contains(&it.0));
    let boards = good.iter().map(|board| spoken_of(board).collect::<BTreeSet<_>>()).collect_vec();
    for (square, found) in puzzle.layout.board.squares().zip(&facts.squares) {
        let here = boards.iter().map(|board| board.iter().filter(|it| it.1.contains(&square)).collect_vec());
        let names = here.clone().map(|all| all.iter().map(|it| it.0).collect::<BTreeSet<_>>()).collect_vec();
        let may: BTreeSet<&str> = names.iter().flatten().copied().collect();
        let must = may.iter().copied().filter(|name| names.iter().all(|all| all.contains(name)));
        let expected =
            (must.collect(), may.clone(), names.iter().any(BTreeSet::is_empty), !{ here }.all_equal());
        let [holds, may_hold] =
            [&found.holds, &found.may_hold].map(|all| all.iter().map(String::as_str).collect());
        assert_eq!(
            (holds, may_hold, found.may_be_empty, found.open),
            expected as (BTreeSet<_>, _, _, _),
            "{found:?}\n{text}"
        );
    }
    let shared = boards.iter().cloned().reduce(|one, other| &one & &other).unwrap_or_default();
    assert_eq!(meanings(puzzle, &facts.certain), shared, "{text}");
    let is_route = |name: &str| puzzle.layout.routes.iter().any(|route| route.name == name);
    let step = |it: &(&str, Vec<Square>)| {
        let [from, to] = [0, 1].map(|end| puzzle.layout.board.name(it.1[end]));
        (it.0.to_owned(), from, to, shared.contains(it))
    };
    let steps: BTreeSet<_> = boards.iter().flatten().filter(|it| is_route(it.0)).map(step).collect();
    let found = facts.steps.iter().cloned().map(|it| (it.route, it.from, it.to, it.always));
    assert_eq!(found.sorted().collect_vec(), Vec::from_iter(steps), "{text}");
    facts.open.len()
}

#[test]
fn facts_agree_with_brute_force() {
    let (mut mixed, mut unfinishable, models) = (0, 0, seeds(300).count());
    for seed in seeds(300) {
        let (text, options, mut rng) = (generate::small(seed), options(seed), Rng::with_seed(seed));
        let Trial { puzzle, truth, .. } = Trial::new(&text).expect("it is a small model");
        let (text, has_helpers) = (format!("seed {seed}\n{text}"), text.contains("distinct by"));
        let facts = answer::facts(&puzzle, &options).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(facts.optimum, truth.optimum, "{text}");
        let open = compare(&puzzle, &facts, &truth.good, has_helpers, &text);
        mixed += usize::from(0 < open && open < facts.squares.len());

        if facts.status == Status::Proved {
            let read = read_partial(&puzzle, "facts", &facts.board(&puzzle));
            let read = read.unwrap_or_else(|error| panic!("{error}\n{text}"));
            assert_eq!(read.drawn.as_ref().ok(), Some(&facts.certain), "{}\n{text}", facts.board(&puzzle));
            let again = answer::facts(&answer::starting_from(&puzzle, &read), &options).unwrap();
            assert_eq!(again.squares, facts.squares, "{}\n{text}", facts.board(&puzzle));
        }

        let drawn: Placement = rng.choose_multiple(puzzle.layout.variables(), 2).into_iter().collect();
        let keeps = |board: &&Placement| meanings(&puzzle, board).is_superset(&meanings(&puzzle, &drawn));
        let left = Truth::among(&puzzle, truth.valid.iter().filter(keeps).cloned().collect_vec().into_iter());
        let partial = Partial { drawn: Ok(drawn.clone()), finished: Vec::new(), notes: Vec::new() };
        let facts = answer::facts(&answer::starting_from(&puzzle, &partial), &options).unwrap();
        compare(&puzzle, &facts, &left.good, has_helpers, &format!("from {drawn:?}, {text}"));
        let finished = answer::finish(&puzzle, &partial, &options).unwrap().solution;
        assert!(finished.map_or(left.valid.is_empty(), |board| left.valid.contains(&board)), "{text}");
        unfinishable += usize::from(left.valid.is_empty() && !truth.valid.is_empty());
    }
    assert!(models < 100 || mixed.min(unfinishable) * 10 > models, "{mixed} and {unfinishable} are too few");
}

#[test]
fn a_seed_picks_a_good_board() {
    for seed in seeds(100) {
        let text = generate::small(seed);
        let Trial { puzzle, truth, .. } = Trial::new(&text).expect("it is a small model");
        let board = answer::solve(&puzzle, &options(seed).with_seed(seed + 1).varied()).unwrap().solution;
        assert!(
            board.map_or(truth.good.is_empty(), |board| truth.good.contains(&board)),
            "seed {seed}\n{text}"
        );
    }
}

#[test]
fn a_solver_that_is_kept_for_alike_puzzles_agrees_with_brute_force() {
    let (mut kept, models) = (0, seeds(150).count() as u64);
    for seed in seeds(150) {
        let (text, mut rng) = (generate::small(seed), Rng::with_seed(seed));
        let Trial { puzzle, truth, .. } = Trial::new(&text).expect("it is a small model");
        let options = Options { threads: 1, ..Options::default() }.for_many();
        for _ in (0..6).filter(|_| puzzle.objective.is_none()) {
            let planted = rng.choice(&truth.valid).cloned().unwrap_or_default();
            let given = puzzle.layout.variables().map(|it| it.is(planted.holds(it) != (rng.u8(..40) == 0)));
            let given = given.collect_vec().into_iter().filter(|_| rng.u8(..4) > 0).collect_vec();
            let mut grid = puzzle.clone();
            grid.rules.extend(given.iter().map(|&holds| Rule { holds, origin: Origin::default() }));
            let left = Truth::among(&grid, truth.valid.iter().cloned());
            let (first, second) = answer::solve_twice(&grid, &options, &|_| {}).unwrap();
            let found = first.solution.iter().chain(&second).filter(|board| left.good.contains(board));
            assert_eq!(found.count(), left.solutions.len().min(2), "seed {seed}, {given:?}\n{text}");
        }
        kept += options.control.stats().get("cdcl", "kept solvers");
    }
    assert!(models < 100 || kept > models, "a solver was kept only {kept} times");
}

/// What a clue may say of the pieces. After the first three, to blank a cell also adds a rule, or may be refused.
const CLUES: [&str; 6] = [
    "require count(P & reach(king, {s})) == number(grid, s) for s in numbered(grid)",
    "require count(P & reach(rook, {s})) == number(grid, s) for s in numbered(grid)",
    "require (s in P) == (number(grid, s) > 1) for s in numbered(grid)",
    "require count(P & reach(king, {s})) == number(grid, s) and s not in P for s in numbered(grid)
     require P & numbered(grid) == {} and count(P) * 2 >= count(grid[\".\"])",
    "require count(P & reach(king, {s})) == number(grid, s) for s in numbered(grid)
     require peaceful(leaper(0, 1), P & grid[\".\"])",
    "require count(P & reach(king, {s})) == number(grid, s) for s in numbered(grid)
     expect count(numbered(grid)) != 5",
];

const GOALS: [&str; 5] = ["", "", "require connected(P)", "minimize count(P)", "distinct by [P & dark]"];

/// A grid of 3 by 3 whose clues describe some board, as one of the first three rules reads them.
fn planted(rule: usize, rng: &mut Rng) -> Vec<String> {
    let places = iproduct!(0..3usize, 0..3usize).collect_vec();
    let pieces = places.iter().copied().filter(|_| rng.u8(..5) < 2).collect_vec();
    let clue = |&(row, file): &(usize, usize)| {
        let others = pieces.iter().filter(|&&piece| piece != (row, file));
        match rule {
            1 => others.filter(|piece| piece.0 == row || piece.1 == file).count(),
            2 => 1 + usize::from(pieces.contains(&(row, file))),
            _ => others.filter(|piece| piece.0.abs_diff(row) < 2 && piece.1.abs_diff(file) < 2).count(),
        }
    };
    let is_blank = |place| rule == 3 && pieces.contains(place);
    places.iter().map(|place| if is_blank(place) { ".".into() } else { clue(place).to_string() }).collect()
}

#[test]
fn trimming_agrees_with_brute_force() {
    let (mut trimmed_some, mut refused, models) = (0, 0, seeds(90).count());
    for seed in seeds(90) {
        let (mut rng, rule) = (Rng::with_seed(seed), seed as usize % CLUES.len());
        let (cells, goal) = (planted(rule, &mut rng), GOALS[rng.usize(..GOALS.len())]);
        let name = |at: usize| format!("{}{}", ["a", "b", "c"][at % 3], 3 - at / 3);
        let text = |gone: &[String]| {
            let cell = |at: usize| if gone.contains(&name(at)) { "." } else { &cells[at] };
            let rows = (0..3).map(|row| (0..3).map(|file| cell(3 * row + file)).join(" ")).join("\n");
            format!(
                "param grid = diagram \"\"\"\n{rows}\n\"\"\"\nboard 3 by 3 piece P\n{}\n{goal}",
                CLUES[rule]
            )
        };
        let only = |gone: &[String]| -> Option<brute::Solution> {
            let puzzle = super::ground(&text(gone)).ok()?.1;
            Truth::of(&puzzle, 1 << 9)?.solutions.into_keys().exactly_one().ok()
        };
        let Ok(puzzle) = Model::parse("random", &text(&[])).unwrap().puzzle(None, &[]) else { continue };
        let is_symmetric = rule != 3 && rng.bool();
        let how = Trimming {
            symmetric: Vec::from_iter(is_symmetric.then(|| "half-turn".into())),
            ..Trimming::default()
        };
        let (found, text) = (puzzle.trim("grid", &how, &options(rng.u64(..12)).with_seed(seed)), text(&[]));
        let Some(solution) = only(&[]) else {
            assert!(matches!(found, Err(Error::Rejected(_))), "seed {seed}\n{text}");
            refused += 1;
            continue;
        };
        let (found, keeps) = (found.unwrap(), |gone: &[String]| only(gone).as_ref() == Some(&solution));
        let clues = (0..9).filter(|&at| cells[at] != ".").collect_vec();
        let spare =
            clues.iter().map(|&at| name(at)).filter(|clue| keeps(std::slice::from_ref(clue))).sorted();
        assert_eq!(found.spare, Some(spare.collect()), "seed {seed}\n{text}");
        assert!(found.status == Status::Proved && keeps(&found.removed), "seed {seed}\n{text}");
        for at in clues.into_iter().filter(|&at| !found.removed.contains(&name(at))) {
            let group = [name(at), name(if is_symmetric { 8 - at } else { at })];
            assert!(!found.removed.contains(&group[1]), "seed {seed} is lopsided\n{text}");
            assert!(
                !keeps(&[&found.removed[..], &group].concat()),
                "seed {seed} can spare {group:?}\n{text}"
            );
        }
        trimmed_some += usize::from(!found.removed.is_empty());
    }
    assert!(models < 90 || trimmed_some * 3 > models && refused * 20 > models, "{trimmed_some}, {refused}");
}
