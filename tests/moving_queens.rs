//! The claims about Nos. 314 and 315 that concern the moves, which are read off the listed solutions.

use std::collections::BTreeSet;
use std::process::Command;

use itertools::Itertools;
use serde_json::Value;

type Squares = BTreeSet<String>;

/// For each solution of a model, the squares of the named kinds.
fn solutions(model: &str, kinds: &[&str]) -> Vec<Vec<Squares>> {
    let list = Command::new(env!("CARGO_BIN_EXE_dudeney")).args(["list", model, "--json"]).output().unwrap();
    assert!(list.status.success(), "{}", String::from_utf8_lossy(&list.stderr));
    let read = |line: &str| {
        let mut record: Value = serde_json::from_str(line).unwrap();
        kinds.iter().map(|kind| serde_json::from_value(record["solution"][kind].take()).unwrap()).collect()
    };
    String::from_utf8(list.stdout).unwrap().lines().map(read).collect()
}

fn squares(names: &str) -> Squares {
    names.split(' ').map(String::from).collect()
}

/// Whether a queen can go from one square to the other without meeting a piece.
fn is_open(from: &str, to: &str, pieces: &Squares) -> bool {
    let coordinates = |name: &str| [0, 1].map(|axis| i32::from(name.as_bytes()[axis]));
    let ([x, y], [to_x, to_y]) = (coordinates(from), coordinates(to));
    let distance = (to_x - x).abs().max((to_y - y).abs());
    let after = |steps: i32| [x + steps * (to_x - x).signum(), y + steps * (to_y - y).signum()];
    after(distance) == [to_x, to_y]
        && (1..=distance).all(|steps| pieces.iter().all(|piece| coordinates(piece) != after(steps)))
}

/// Whether, in some order, each queen not yet on a goal can make one open move to a goal.
fn can_reach(queens: &Squares, goal: &Squares) -> bool {
    let mut moves = queens.difference(goal).cartesian_product(goal.difference(queens));
    queens == goal
        || moves.any(|(from, to)| {
            let moved = queens.iter().map(|queen| if queen == from { to } else { queen });
            is_open(from, to, queens) && can_reach(&moved.cloned().collect(), goal)
        })
}

#[test]
fn no_planet_need_jump_over_another() {
    let start = squares("d6 e4 e5 e7 f6");
    assert!(!can_reach(&squares("a1 b1 b2"), &squares("c1 b1 b2")), "a jump must be refused");
    let reached = solutions("314", &["Q"]).into_iter().filter(|solution| can_reach(&start, &solution[0]));
    assert_eq!(reached.count(), 42, "314.total-no-jumping");
}

#[test]
fn only_the_last_hat_has_a_choice_of_pegs() {
    let moves = |positions: Vec<Squares>| -> Vec<String> {
        let positions = [squares("d2 d3 d4 d5 d8")].into_iter().chain(positions);
        let name =
            |(old, new): (Squares, Squares)| old.difference(&new).chain(new.difference(&old)).join("-");
        positions.tuple_windows().map(name).collect()
    };
    let sequences = solutions("315", &["A", "B", "C", "D"]).into_iter().map(moves).collect_vec();
    let openings = sequences.iter().map(|moves| &moves[..3]).unique().collect_vec();
    assert_eq!(openings, [["d2-h1", "d5-a2", "d3-g5"]], "315.first-moves");
    let endings = sequences.iter().map(|moves| &moves[3]).sorted().collect_vec();
    assert_eq!(endings, ["d8-b8", "d8-c8"], "315.last-moves");
}
