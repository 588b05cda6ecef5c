//! Each shortcut, on a board too large to do without it: the answer against a publication or a formula, and the
//! statistics to show that the shortcut ran.

use num_bigint::BigUint;
use num_integer::binomial;

use crate::answer::EngineChoice::{self, Auto, Frontier, Search};
use crate::answer::{Answer, Asymmetry, Options, Status, count, solve};
use crate::ground::tests::puzzle;
use crate::runtime::Config;

/// One thread, and `search` as backtracking alone.
fn on(engine: EngineChoice) -> Options {
    let config = Config { search_with_frontier: false, ..Config::DEFAULT };
    Options { engine, threads: 1, config, ..Options::default() }
}

/// Counts in under two seconds' worth of ticks, and by the shortcut that has this statistic.
fn counted(text: &str, options: Options, [stage, counter]: [&str; 2]) -> Answer {
    let (answer, stats) = (count(&puzzle(text), &options).unwrap(), options.control.stats());
    assert!(stats.get(stage, counter) > 0, "no {counter}: {text}\n{stats:?}");
    let ticks: u64 = stats.counters().values().filter_map(|counters| counters.get("ticks")).sum();
    assert!(ticks < 2_000_000_000, "{ticks} ticks: {text}");
    answer
}

fn power(base: u32, exponent: u32) -> BigUint {
    BigUint::from(base).pow(exponent)
}

#[test]
fn a_rule_in_one_corner_leaves_the_rest_free() {
    let text = "board 9 by 9 piece P symmetry none
                require (a1 in P and a2 in P) or (b1 in P and b2 in P) or (c1 in P and c2 in P)";
    let total = (power(4, 3) - power(3, 3)) * power(2, 75);
    assert_eq!(counted(text, on(Auto), ["presolve", "free variables"]).total, Some(total));
}

#[test]
fn backtracking_sets_free_variables_aside_once_a_general_constraint_is_entailed() {
    let text = "board 6 by 6 piece P symmetry none
                require (a1 in P and a2 in P and a3 in P) or (b1 in P and b2 in P and b3 in P)
                        or (c1 in P and c2 in P and c3 in P) require occupied != {}";
    let total = (power(8, 3) - power(7, 3)) * power(2, 27);
    assert_eq!(counted(text, on(Search), ["search", "free variables"]).total, Some(total));
}

#[test]
fn a_route_beside_the_pieces_is_a_component_of_its_own() {
    let text = "board 11 by 11 piece Q = queen require count(Q) == 11 and peaceful(Q)
                route R = leaper(0, 1) from a1 to a2 require R == {a1, a2}";
    // OEIS A000170.
    assert_eq!(counted(text, on(Auto), ["search", "orbits branched on"]).total, Some(2_680u32.into()));
}

#[test]
fn components_that_share_a_count_are_counted_by_their_shares() {
    // OEIS A002465.
    let text = "board 8 by 8 piece B = bishop require peaceful(B) and count(B) == 8";
    assert_eq!(counted(text, on(Search), ["presolve", "shared sums"]).total, Some(22_522_960u32.into()));
}

#[test]
fn the_last_piece_is_counted_and_not_placed() {
    let text = "board 12 by 12 piece P require count(P) == 3";
    assert_eq!(
        counted(text, on(Search), ["search", "leaves counted at once"]).total,
        Some(binomial(144u32, 3).into())
    );
}

#[test]
fn a_limit_on_coverage_prunes_rightly_past_one_word_of_variables() {
    // Two rooks leave 8 x 7 squares if they share one of the 18 lines, and otherwise 7 x 7.
    let text = "board 9 by 9 piece R = rook symmetry none
                require count(R) == 2 and count(squares - R - attacks(R)) >= 56";
    let options = Options { symmetry: false, ..on(Search) };
    assert_eq!(count(&puzzle(text), &options).unwrap().total, Some((18 * binomial(9u32, 2)).into()));
}

#[test]
fn a_count_at_the_greatest_size_needs_no_counter() {
    // OEIS A018807. Every row of blocks is full, so the second rule always holds.
    let text = "board 12 by 12 piece K = king require peaceful(K) and count(K) == 36
                require count(K & (rows[1] | rows[2])) >= 3 or count(K & rows[12]) >= 3";
    assert_eq!(
        counted(text, on(Auto), ["frontier", "counts at an extreme"]).total,
        Some(5_109_144_543u64.into())
    );
}

#[test]
fn one_piece_on_a_huge_board_has_its_classes() {
    let answer = counted("board 141 by 141 piece P require count(P) == 1", on(Auto), ["frontier", "wins"]);
    // One class for each square of an eighth of the board, its borders included.
    assert_eq!((answer.fundamental(), answer.total), (Some((71u32 * 72 / 2).into()), Some(power(141, 2))));
}

#[test]
fn many_interchangeable_kinds_are_counted_without_listing() {
    // Burnside's lemma on S4: a reordering keeps a square if it is empty or its colour stays.
    let total = (power(5, 25) + power(3, 25) * 6u8 + power(2, 25) * 8u8 + 9u8) / 24u8;
    let answer =
        counted("board 5 by 5 piece L[1..4] interchangeable L", on(Auto), ["classes", "symmetric counts"]);
    assert_eq!(answer.total, Some(total));
    // Any colouring of 3 x 3 with unnamed colours: the Bell number B(9), and OEIS A264787's 2,966 classes.
    let options = Options { config: Config { burnside_always_below: 1e9, ..Config::DEFAULT }, ..on(Auto) };
    let text = "board 3 by 3 piece L[1..9] interchangeable L require occupied == squares";
    let answer = count(&puzzle(text), &options).unwrap();
    assert_eq!((answer.fundamental(), answer.total), (Some(2_966u32.into()), Some(21_147u32.into())));
    assert_eq!(options.control.stats().get("classes", "listings"), 0);
}

#[test]
fn asymmetric_rules_have_their_classes_and_say_so() {
    let text = "board 16 by 16 piece P require count(P & r) == 1 for r in rows";
    let answer = counted(text, on(Auto), ["classes", "symmetric counts"]);
    assert_eq!(
        (answer.total, answer.symmetries),
        (Some(power(16, 16)), Some(Asymmetry { declared: 8, kept: 4 }))
    );
    assert!(answer.classes_of.is_some());
}

#[test]
fn a_long_strip_is_counted_and_the_limit_of_the_search_is_told() {
    let options = Options { classes: false, ..on(Auto) };
    let control = options.control.clone();
    let answer =
        counted("board 2 by 10001 piece K = king require peaceful(K)", options, ["frontier", "wins"]);
    // A rank is empty, or has a king on either file and follows an empty one: a(n) = a(n-1) + 2 a(n-2).
    assert_eq!(answer.total, Some((power(2, 10_003) + 1u8) / 3u8));
    assert!(control.warnings()[0].contains("limit is 20000 decision variables"), "{:?}", control.warnings());
}

#[test]
fn local_counts_match_the_oeis_on_any_number_of_threads() {
    let grid = "piece X = leaper(0, 1) require";
    for (source, size, rules, total) in [
        ("A003763", 10, "route R = leaper(0, 1) closed require R == squares", 467_260_456_608u128),
        ("A140517", 7, "route R = leaper(0, 1) closed", 487_150_371),
        ("A007764", 10, "route R = leaper(0, 1) from a1 to j10", 41_044_208_702_632_496_804),
        ("A059525", 5, &format!("{grid} X != {{}} and connected(X)"), 2_301_877),
        ("A059525", 5, &format!("{grid} not connected(X)"), (1 << 25) - 1 - 2_301_877),
        ("A133515", 9, &format!("{grid} X | reach(X) == squares"), 155_026_375_803_222_057_878_889),
        ("A197048", 12, &format!("{grid} peaceful(X) and X | reach(X) == squares"), 232_966_546_265_096),
    ] {
        for threads in [1, 3] {
            let config = Config { bucket_words: 64, ..Config::DEFAULT };
            let options = Options { threads, config, classes: false, ..on(Frontier) };
            let answer =
                counted(&format!("board {size} by {size} {rules}"), options, ["frontier", "buckets"]);
            assert_eq!(answer.total, Some(total.into()), "{source}");
        }
    }
}

#[test]
fn local_optima_match_the_oeis() {
    for (source, text, optimum) in [
        ("A104519", "board 11 by 11 piece X = leaper(0, 1) require X | reach(X) == squares minimize count(X)", 29),
        ("A369692", "board 7 by 7 piece X = leaper(0, 1) require X | reach(X) == squares and connected(X) minimize count(X)", 20),
        (
            "A331968",
            "board 7 by 7 route R = leaper(0, 1) maximize count(R)
             require s in R and t in R implies linked(R, s, t) for s in squares for t in reach(leaper(0, 1), {s})",
            33,
        ),
    ] {
        assert_eq!(solve(&puzzle(text), &on(Frontier)).unwrap().optimum, Some(optimum), "{source}");
    }
}

#[test]
fn the_frontier_engine_agrees_with_backtracking_on_random_strips() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut solvable = 0;
    for _ in 0..48 {
        let mut pick = |options: &[&'static str]| options[random.usize(..options.len())];
        let board = pick(&["2 by 9", "9 by 2", "3 by 6", "6 by 3 cylinder", "2 by 2 by 4", "4 by 4 torus"]);
        let moves =
            if board.contains("2 by 2") { "king" } else { pick(&["king", "knight", "leaper(0, 1)", "rook"]) };
        let rules = [0, 1, 2].map(|_| {
            pick(&[
                "peaceful(X)",
                "X | reach(X) == squares",
                "connected(X)",
                "connected(king, squares - X)",
                "not connected(X)",
                "count(X) >= 5",
                "count(attacks(X)) <= 14",
                "count(X & edge) != count(X - edge)",
                "count(X & r) <= 2 for r in rows",
                "s in X implies attackers(X, s) != 1 for s in squares",
            ])
        });
        let objective = pick(&["", "minimize count(X)", "maximize count(attacks(X) - X)"]);
        let text = format!("board {board} piece X = {moves} require {} {objective}", rules.join(" require "));
        let [layered, searched] = [Frontier, Search].map(|engine| count(&puzzle(&text), &on(engine)));
        if layered.as_ref().is_err_and(|error| error.to_string().contains("not local enough")) {
            continue;
        }
        let [layered, searched] = [layered, searched].map(Result::unwrap);
        solvable += usize::from(layered.status == Status::Proved);
        assert_eq!((layered.optimum, layered.classes_of), (searched.optimum, searched.classes_of), "{text}");
    }
    assert!(solvable > 20, "only {solvable} models with solutions were compared");
}

#[test]
fn too_little_memory_is_refused_with_a_size_that_does() {
    let text = "board 13 by 13 piece X = leaper(0, 1) require X | reach(X) == squares";
    let within =
        |bytes| count(&puzzle(text), &Options { memory: Some(bytes), classes: false, ..on(Frontier) });
    let refusal = within(1 << 20).unwrap_err().to_string();
    let size = refusal.split("--memory ").nth(1).and_then(|rest| rest.split('`').next()).expect(&refusal);
    let (number, unit) = size.split_at(size.len() - 1);
    assert_eq!(
        within(number.parse::<usize>().unwrap() << if unit == "K" { 10 } else { 20 }).unwrap().status,
        Status::Proved
    );
}

#[test]
fn one_thread_gives_the_same_board_and_counters_each_time() {
    let text =
        "board 7 by 7 piece Q = queen piece N = knight require count(Q) == 7 and peaceful(Q) and peaceful(N)
                piece B = bishop require count(B) == 12 and peaceful(B) maximize count(N)";
    let run = || {
        let options = Options { config: Config { delay: 1, ..Config::DEFAULT }, ..on(Auto) };
        let board = solve(&puzzle(text), &options).unwrap().solution;
        let mut counters = options.control.stats().counters();
        counters.values_mut().for_each(|counters| _ = counters.remove("microseconds"));
        (board, counters)
    };
    let first = run();
    assert!(
        first.0.is_some() && ["search", "cdcl"].iter().all(|engine| first.1[engine]["ticks"] > 0),
        "{first:?}"
    );
    assert!((0..3).all(|_| run() == first));
}

/// Backtracking's bounds from a limit on the pieces, against an engine that has none of them.
#[test]
fn the_optima_of_backtracking_agree_with_sat() {
    let pieces = ["knight", "bishop", "king", "leaper(1, 3)", "leaper(2, 3) | leaper(0, 1)", "nightrider"];
    let questions = [
        "require P | attacks(P) == squares minimize count(P)",
        "require attacks(P) == squares minimize count(P)",
        "require P | attacks(P) == squares and peaceful(P) minimize count(P)",
        "require peaceful(P) maximize count(P) + count(P & edge)",
        "require count(P) == 3 maximize count(attacks(P))",
    ];
    for board in ["5 by 6", "5 by 4 cylinder"] {
        for (piece, question) in itertools::iproduct!(pieces, questions) {
            let text = format!("board {board} piece P = {piece} {question}");
            let verdict =
                |engine| solve(&puzzle(&text), &on(engine)).map(|answer| (answer.status, answer.optimum));
            assert_eq!(verdict(Search).unwrap(), verdict(EngineChoice::Sat).unwrap(), "{text}");
        }
    }
}

#[test]
fn tiles_that_may_touch_only_themselves_are_conflicts() {
    let rules = "board 4 by 4  tile P = polyominoes(4)  require tiles(p) <= 1 for p in P
        require reach(leaper(0, 1), p) & occupied <= p for p in P  require sum(tiles(p) for p in P) == 2";
    let (options, puzzle) = (on(Search), &puzzle(rules));
    let total = count(puzzle, &options).unwrap().total;
    assert_eq!(options.control.stats().get("presolve", "general constraints"), 0);
    assert_eq!(total, count(puzzle, &on(EngineChoice::Sat)).unwrap().total);
    assert!(total > Some(BigUint::ZERO));
}

#[test]
fn fixed_variables_leave_the_problem_and_like_kinds_stay_alike() {
    // The 4 x 4 Latin squares (OEIS A002860), in the middle of a larger board.
    let text = "board 6 by 6  piece L[1..4]  require occupied == squares - edge
                require count(P & l) <= 1 for P in L for l in rows + columns";
    let options = on(Search);
    assert_eq!(count(&puzzle(text), &options).unwrap().total, Some(576u32.into()));
    assert_eq!(options.control.stats().get("presolve", "variables left"), 4 * 16);
    assert!(options.control.stats().get("search", "orbits branched on") > 0);
}

#[test]
fn classes_under_a_large_group_are_weighed_by_their_stabilisers() {
    // A class of two squares is their distances along the two axes, in either order: each is 0 to 4, and not both are
    // below 2.
    let text = "board 8 by 8 torus  piece K = king  require peaceful(K) and count(K) == 2
                symmetry turns, reflections, shifts";
    let answer = counted(text, on(Auto), ["classes", "listings"]);
    assert_eq!(
        [answer.total.clone(), answer.fundamental()],
        [64u32 * 55 / 2, 15 - 3].map(|figure| Some(figure.into()))
    );
}
