//! Random models that call for the arguments of a specialist, against brute force. Each argument has a counter, which
//! must show that it was used.

use std::collections::BTreeMap;

use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::structured::pick;
use super::trial::{Query, Trial, Way};
use super::{seeds, ways};
use crate::answer::EngineChoice;
use crate::board::Square;
use crate::logic::Variable;
use crate::puzzle::{Kind, Placement, Puzzle};
use crate::runtime::Config;

/// Each is a stage and a counter.
const ARGUMENTS: [(&str, &str); 10] = [
    ("presolve", "implied rows"),
    ("presolve", "refutations by parity"),
    ("presolve", "reductions by parity"),
    ("presolve", "exhaustive searches"),
    ("presolve", "counts by orbits"),
    ("encoder", "sums of integers"),
    ("encoder", "rows by elimination"),
    ("encoder", "converses"),
    ("encoder", "channelled views"),
    ("encoder", "bicliques"),
];

fn squares(files: usize, ranks: usize) -> Vec<String> {
    iproduct!(1..=files, 1..=ranks).map(|(file, rank)| format!("square({file}, {rank})")).collect()
}

fn objective(rng: &mut Rng, value: &str) -> String {
    if rng.bool() { String::new() } else { format!("{} {value}", pick(rng, &["minimize", "maximize"])) }
}

/// Sums and comparisons of the digits on a few squares, which may be empty, and may be worth anything.
fn numbers(rng: &mut Rng) -> String {
    let (length, digits) = [(4, 6), (5, 4), (6, 3)][rng.usize(..3)];
    let worths = (1..=digits).map(|digit| if rng.u8(..4) == 0 { rng.i64(-6..12) } else { digit }).join(", ");
    let sum = |rng: &mut Rng, least: usize| {
        let size = rng.usize(least..=length);
        let chosen = rng.choose_multiple(squares(length, 1), size).into_iter();
        chosen
            .map(|square| format!("{} * value({square})", pick(rng, &["1", "1", "1", "2", "-1"])))
            .join(" + ")
    };
    let orders: &[&str] = if rng.u8(..3) == 0 { &["=="] } else { &["<=", ">=", "==", "!="] };
    let comparison = |rng: &mut Rng| {
        let order = pick(rng, orders);
        match rng.u8(..4) {
            0 => format!("value(a1) {order} value(square({}, 1))", rng.usize(2..=length)),
            _ => format!("{} {order} {}", sum(rng, 2), rng.i64(2..14)),
        }
    };
    let mut text = format!(
        "board {length} by 1  piece D[1..{digits}]
         let value(s) = sum([{worths}][k] * (s in D[k]) for k in 1..{digits})
         require {}\n",
        pick(rng, &["true", "occupied == squares", "occupied == squares", "count(d) <= 2 for d in D"])
    );
    for _ in 0..rng.usize(1..=4) {
        let other = if rng.u8(..3) == 0 { comparison(rng) } else { "false".into() };
        text += &format!("require {} or {other}\n", comparison(rng));
    }
    let value = sum(rng, 3);
    format!("{text}{}", objective(rng, &value))
}

/// About as many congruences and equations as squares.
fn parities(rng: &mut Rng) -> String {
    let modulus = [2, 2, 2, 3, 4, 5][rng.usize(..6)];
    let mut text = "board 5 by 2  piece X\n".to_owned();
    let planted = squares(5, 2).into_iter().map(|square| (square, rng.bool())).collect_vec();
    for _ in 0..rng.usize(4..14) {
        let size = rng.usize(2..=6);
        let (mut terms, mut value) = (Vec::new(), i64::from(rng.u8(..8) == 0));
        for (square, holds) in rng.choose_multiple(&planted, size) {
            let weight = if rng.u8(..6) == 0 { rng.i64(1..4) } else { 1 };
            terms.push(format!("{weight} * ({square} in X)"));
            value += weight * i64::from(*holds);
        }
        let sum = terms.join(" + ");
        text += &match rng.u8(..8) {
            0 => format!("require {sum} == {value}\n"),
            1 => format!("require {sum} in [{value}, {}]\n", value + rng.i64(1..4)),
            _ => format!("require ({sum}) % {modulus} == {}\n", value % modulus),
        };
    }
    format!("{text}{}", objective(rng, "count(X) + 2 * count(X & reach(step(1, 0), X))"))
}

/// Demands that the limits can just meet, or nearly.
fn tight_packings(rng: &mut Rng) -> String {
    let rules = match rng.u8(..3) {
        0 => format!(
            "board {} by 1  tile T = [shape({{a1, square(k + {}, 1)}}) for k in 1..3]
             require tiles(t) {} 1 for t in T",
            rng.usize(6..=7),
            rng.usize(1..=2),
            pick(rng, &["==", ">="])
        ),
        _ => format!(
            "board 3 by 2  piece D[1..3]  require count(d & l) {} 1 for d in D for l in rows
             require count(d & l) <= {} for d in D for l in columns",
            pick(rng, &["==", ">="]),
            rng.usize(1..=2)
        ),
    };
    format!("{rules}  require {}", pick(rng, &["true", "true", "true", "a1 not in occupied"]))
}

/// Two sets that are nearly all in conflict with each other.
fn dense_conflicts(rng: &mut Rng) -> String {
    let mut text = "board 7 by 2  piece X\n".to_owned();
    for [(i, a), (j, b)] in squares(7, 2).iter().enumerate().array_combinations() {
        if rng.u8(..20) < if i % 2 == j % 2 { 9 } else { 19 } {
            text += &format!("require not ({a} in X and {b} in X)\n");
        }
    }
    format!("{text}{}", objective(rng, "count(X)"))
}

/// A quasigroup with a law, or two Latin squares that may have to be orthogonal.
fn latin_squares(rng: &mut Rng) -> String {
    let (order, rules) = match rng.u8(..4) {
        0 => (
            3,
            "layer other { piece B[1..3] }  require count(b & l) == 1 for b in B for l in rows + columns
                  require count(a & b) == 1 for a in A for b in B"
                .to_owned(),
        ),
        1 => (4, String::new()),
        _ => {
            let order = rng.usize(3..=4);
            let laws = [
                "gives(b, a, c) and gives(c, b, d) implies gives(d, b, a)",
                "gives(a, b, c) and gives(b, a, d) implies gives(c, d, a)",
                "gives(a, b, c) and gives(b, a, d) implies gives(d, c, a)",
                "gives(a, b, c) and gives(c, b, d) implies gives(d, a, b)",
            ];
            let unknowns = ["a", "b", "c", "d"].map(|name| format!("for {name} in 1..{order}")).join(" ");
            (order, format!("require {} {unknowns}", pick(rng, &laws)))
        }
    };
    format!(
        "board {order} by {order}  piece A[1..{order}]  let gives(a, b, c) = square(a, b) in A[c]
         require count(a & l) == 1 for a in A for l in rows + columns
         {rules}  require {}  {}",
        pick(rng, &["true", "true", "true", "a1 not in A[1]", "b2 in A[2]", "count(A[1] & dark) >= 2"]),
        objective(rng, "count(A[2] & long_diagonals[1])")
    )
}

/// Every placement with a Latin square on each layer. The rules of [`latin_squares`] allow no other.
fn all_latin_squares(puzzle: &Puzzle) -> Vec<Placement> {
    let layout = &puzzle.layout;
    let order = layout.board.area().isqrt();
    let mut squares: Vec<Vec<usize>> = vec![Vec::new()];
    for _ in 0..order {
        let longer = iproduct!(&squares, (0..order).permutations(order));
        let fits = |(rows, row): &(&Vec<usize>, Vec<usize>)| {
            rows.iter().zip(row.iter().cycle()).all(|(a, b)| a != b)
        };
        squares = longer.filter(fits).map(|(rows, row)| [&rows[..], &row].concat()).collect();
    }
    let on_layer = |layer: usize| {
        let piece = move |(index, symbol): (usize, &usize)| {
            layout.piece(Kind(layer * order + symbol), Square::new(index))
        };
        squares.iter().map(move |square| square.iter().enumerate().map(piece).collect::<Vec<Variable>>())
    };
    let layers = (0..layout.kinds / order).map(on_layer).multi_cartesian_product();
    layers.map(|layers| layers.into_iter().flatten().collect()).collect()
}

#[test]
fn each_argument_agrees_with_brute_force() {
    let seeds = seeds(300);
    let models = seeds.end - seeds.start;
    let mut uses: BTreeMap<&str, u64> = BTreeMap::new();
    for seed in seeds {
        let rng = &mut Rng::with_seed(seed);
        let families = [numbers, numbers, numbers, parities, parities, tight_packings, dense_conflicts];
        let (text, trial) = match families.get(seed as usize % 10) {
            Some(family) => {
                let text = family(rng);
                (text.clone(), Trial::new(&text))
            }
            None => {
                let text = latin_squares(rng);
                (text.clone(), Trial::among(&text, all_latin_squares))
            }
        };
        let mut trial = trial.unwrap_or_else(|| panic!("seed {seed} gave a bad model:\n{text}"));
        // The race is reviewed after its first step. Trying everything would leave the other arguments no work.
        let exhaustive_factor = if rng.u8(..3) == 0 { 1 << 7 } else { 0 };
        trial.one_thread = Config { first_review: 0, shortest_step: 1, exhaustive_factor, ..Config::DEFAULT };
        let engines =
            iproduct!([EngineChoice::Auto, EngineChoice::Cdcl], [Query::Solve, Query::Count, Query::List]);
        let own = engines.map(|(engine, query)| Way::Engine { engine, symmetry: true, threads: 1, query });
        let is_quick = |way: &Way| !matches!(way, Way::Engine { engine: EngineChoice::Mip, .. });
        for way in
            own.chain([Way::Clausal, Way::Provers]).chain(ways(Some(seed / 10)).into_iter().filter(is_quick))
        {
            assert_eq!(trial.fault(&way), None, "seed {seed}, {way:?}\n{text}");
        }
        let is_by_parity = trial.certified_by.take().iter().any(|prover| prover == "Parity");
        *uses.entry("proofs by parity").or_default() += u64::from(is_by_parity);
        for (stage, counter) in ARGUMENTS {
            *uses.entry(counter).or_default() += u64::from(trial.control.stats().get(stage, counter) > 0);
        }
    }
    println!("{models} models; those on which each argument was used: {uses:?}");
    assert!(
        models < 300 || uses.values().all(|&uses| 100 * uses >= models),
        "some argument is hardly compared: {uses:?}"
    );
}
