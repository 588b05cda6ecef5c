//! `trim` and `solve --seed`, which together make new puzzles.

use itertools::Itertools;
use serde_json::json;

use crate::desk::{Desk, run};

const FULL: &str = "1 2 3 4\n3 4 1 2\n2 1 4 3\n4 3 2 1";

/// The solutions of a sudoku of 4 by 4, by plain backtracking.
fn solutions(cells: &mut [char]) -> usize {
    let Some(at) = cells.iter().position(|&cell| cell == '.') else { return 1 };
    let sees = |other: usize| {
        other / 4 == at / 4 || other % 4 == at % 4 || (other / 8, other % 4 / 2) == (at / 8, at % 4 / 2)
    };
    let free = ('1'..='4').filter(|&digit| (0..16).all(|other| !sees(other) || cells[other] != digit));
    let mut total = 0;
    for digit in free.collect_vec() {
        cells[at] = digit;
        total += solutions(cells);
    }
    cells[at] = '.';
    total
}

fn trimmed(desk: &Desk, options: &str) -> Vec<char> {
    let record = desk.run(&format!("trim sudoku grid -p grid=@full.txt --json {options}")).exits(0).record();
    assert_eq!(record["spare"].as_array().unwrap().len(), 16);
    record["grid"].as_str().unwrap().split_whitespace().flat_map(str::chars).collect()
}

#[test]
fn a_seeded_board_trims_to_a_puzzle_with_nothing_to_spare() {
    let (desk, mut grids) = (Desk::new(), Vec::new());
    for seed in 1..=4 {
        desk.write("full.txt", &desk.run(&format!("solve sudoku --case empty --seed {seed}")).exits(0).out);
        let mut grid = trimmed(&desk, &format!("--seed {seed}"));
        assert_eq!(grid, trimmed(&desk, &format!("--seed {seed} --threads 1")));
        assert_eq!(solutions(&mut grid), 1);
        for at in (0..16).filter(|&at| grid[at] != '.') {
            assert!(solutions(&mut [&grid[..at], &['.'], &grid[at + 1..]].concat()) > 1);
        }
        grids.push(grid);
    }
    assert!(grids.iter().all_unique());
}

#[test]
fn seeds_give_boards_that_are_far_apart() {
    let desk = Desk::new();
    desk.write("blank.txt", &".".repeat(81));
    let board = |options: String| {
        let record = desk.run(&format!("solve sudoku -p grid=@blank.txt --json {options}")).exits(0).record();
        let digits = record["solution"].as_object().unwrap().clone().into_iter();
        digits
            .flat_map(|(digit, all)| {
                all.as_array().unwrap().iter().map(|at| format!("{digit}{at}")).collect_vec()
            })
            .collect_vec()
    };
    let boards = (1..=4).map(|seed| board(format!("--seed {seed}"))).collect_vec();
    // Two sudokus taken at random agree on 9 squares, on average.
    for [one, other] in boards.iter().array_combinations() {
        assert!(one.iter().filter(|placed| other.contains(placed)).count() < 27);
    }
    assert_eq!(board("--seed 1 --unique --threads 1".into()), boards[0]);
    let best = |seed| run(&format!("solve queen-domination -p n=5 --json --seed {seed}")).exits(0).record();
    let bests = (1..=4).map(best).collect_vec();
    assert!(bests.iter().all(|best| best["optimum"] == 3));
    assert!(bests.iter().map(|best| best["solution"].to_string()).unique().count() > 2);
}

#[test]
fn the_pattern_stays_symmetric() {
    let desk = Desk::new();
    desk.write("full.txt", FULL);
    let grid = trimmed(&desk, "--symmetric");
    assert!(grid.contains(&'.') && (0..16).all(|at| (grid[at] == '.') == (grid[15 - at] == '.')));
    let grid = trimmed(&desk, "--symmetric left-right");
    assert!(grid.contains(&'.') && (0..16).all(|at| (grid[at] == '.') == (grid[at ^ 3] == '.')));
    desk.write("full.txt", &FULL.replacen('1', ".", 1));
    desk.run("trim sudoku grid -p grid=@full.txt --symmetric")
        .exits(2)
        .complains("d1 has a clue and a4 has none");
}

#[test]
fn what_is_printed_reads_back_as_the_grid() {
    let desk = Desk::new();
    desk.write("full.txt", FULL);
    desk.write("new.txt", &desk.run("trim sudoku grid -p grid=@full.txt --svg new.svg").exits(0).out);
    let again = desk.run("trim sudoku grid -p grid=@new.txt --json").exits(0).record();
    assert_eq!([&again["spare"], &again["removed"]], [&json!([]); 2]);
    let clues = again["clues"].as_array().unwrap().len();
    assert_eq!(desk.read("new.svg").matches("class=\"clue\"").count(), clues);
}

#[test]
fn a_clue_may_give_way_to_another_cell() {
    let desk = Desk::with(
        "param grid = diagram \"\"\"1 . 1\"\"\" board grid piece P
         require P & (numbered(grid) | grid[\"#\"]) == {}
         require count(P & reach(king, {s})) == number(grid, s) for s in numbered(grid)",
    );
    let grid = desk.run("trim m.puzzle grid --blank '#' --json").exits(0).record()["grid"].clone();
    assert!(grid == "# . 1\n" || grid == "1 . #\n", "{grid}");
}

#[test]
fn a_grid_must_have_one_solution() {
    run("trim sudoku grid --case empty").exits(1).complains("more than one solution");
    Desk::new().feed("trim sudoku grid -p grid=@-", "11..............").exits(1).complains("no solution");
    run("trim sudoku clues").exits(2).complains("no diagram parameter `clues`");
    run("trim queens n").exits(2).complains("no diagram parameter `n`");
}
