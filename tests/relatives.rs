//! What a newsletter of 2011 says about the relatives of eight queens, claim by claim. A word gives the ranks
//! of the queens on the files a to h.

use std::collections::BTreeSet;
use std::process::{Command, Output};

use dudeney::Word;
use itertools::Itertools;
use serde_json::{Value, json};

/// As printed. Each row is meant to go by `STEPS`.
const CHAINS: [&str; 7] = [
    "15863724 84136275 57263148 42736851 82417536 17582463 36428571 63571428",
    "41586372 58413627 72631485 27368514 71386425 28613574 47531682 52468317",
    "68241753 31758246 64285713 35714286 53847162 46152837 73825164 26174835",
    "36824175 63175824 42857136 57142863 35841726 64158273 37285146 62714853",
    "41582736 58417263 36271485 63728514 74286135 25713864 46831752 53168247",
    "42861357 57138642 24683175 75316824 47382516 52617483 38471625 61528374",
    "51863724 48136275 57263184 42736815 72418536 27581463 36418572 63581427",
];
const STEPS: [fn(&Word) -> Word; 7] =
    [Word::flip, Word::reverse, Word::flip, Word::transpose, Word::flip, Word::reverse, Word::flip];
const SYMMETRIC: &str = "35281746";

fn word(text: &str) -> Word {
    text.parse().unwrap()
}

fn words(text: &str) -> Vec<Word> {
    text.split(' ').map(word).collect()
}

#[test]
fn one_class_is_kept_by_a_half_turn() {
    let symmetric = word(SYMMETRIC);
    let class = Vec::from_iter(symmetric.class());
    assert_eq!(class, words("35281746 46827135 53172864 64718253"), "relatives.symmetric");
    assert_eq!(symmetric.turn().turn(), word("35281746"), "relatives.half-turn");
    for turned in [symmetric.turn(), symmetric.turn().turn().turn()] {
        assert_eq!(turned, word("46827135"), "relatives.quarter-turn");
        assert_eq!(turned.ranks()[2], 8, "relatives.quarter-turn-third, printed as 1");
    }
}

#[test]
fn a_transpose_is_the_inverse_permutation() {
    assert_eq!(word("42736851").transpose(), word("82417536"), "relatives.transpose-example");
}

#[test]
fn each_chain_is_a_whole_class_of_solutions() {
    for chain in CHAINS.map(words) {
        assert!(chain.iter().all(Word::is_solution), "relatives.chains-valid");
        assert!(chain.iter().sorted().eq(&chain[0].class()), "relatives.chains-valid");
    }
}

#[test]
fn one_step_in_the_chains_is_wrong() {
    let mut wrong = Vec::new();
    for chain in CHAINS.map(words) {
        let steps = chain.into_iter().tuple_windows().zip_eq(STEPS);
        wrong.extend(steps.filter(|((from, to), step)| step(from) != *to).map(|(pair, _)| pair));
    }
    assert_eq!(wrong, [(word("35714286"), word("53847162"))], "relatives.chain-steps-wrong, printed as 0");
    assert_eq!(wrong[0].0.transpose(), word("46152837"), "relatives.chain3-transpose, printed as 53847162");
    assert_eq!(word("68241753").transpose(), wrong[0].1);
}

#[test]
fn the_chains_leave_four_classes_out() {
    let mut found = word(SYMMETRIC).class();
    let totals = CHAINS.map(|chain| {
        found.extend(words(chain));
        found.len()
    });
    assert_eq!(totals, [12, 20, 28, 36, 44, 52, 60], "relatives.running-totals");

    let mut representatives = words("24683175 17468253 17582463 41582736 51842736 31758246");
    representatives.extend(words("51468273 71386425 51863724 57142863 63184275 53172864"));
    representatives.retain(|word| !found.contains(word));
    let unreached = words("17468253 51842736 51468273 63184275");
    assert_eq!(representatives, unreached, "relatives.representatives-unreached");
}

#[test]
fn a_roll_moves_a_digit_to_the_other_end() {
    let mut rolled = words("15863724 82417536 68241753").iter().map(Word::roll_right).collect_vec();
    rolled.extend(words("64158273 74286135").iter().map(Word::roll_left));
    assert_eq!(rolled, words("41586372 68241753 36824175 41582736 42861357"), "relatives.roll-results");
}

#[test]
fn rolls_reach_only_some_of_the_solutions() {
    let reached = word("15863724").reachable();
    assert_eq!(reached.len(), 48, "relatives.roll-closure");
    assert_eq!(
        reached.union(&word(SYMMETRIC).reachable()).count(),
        52,
        "relatives.roll-closure-with-symmetric"
    );
}

/// A word with no symmetry has as many images as the group has members.
#[test]
fn the_half_turn_and_the_diagonal_reflections_generate_four_symmetries() {
    let half_turn = |word: &Word| word.turn().turn();
    let mut images = BTreeSet::from([word("15863724")]);
    assert_eq!(word("15863724").class().len(), 8);
    for _ in 0..8 {
        let next = images.iter().flat_map(|w| [half_turn(w), w.transpose(), half_turn(w).transpose()]);
        images.extend(next.collect_vec());
    }
    assert_eq!(images.len(), 4, "symmetry.generated-order, printed as 8");
}

fn relatives(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_dudeney")).arg("relatives").args(arguments).output().unwrap()
}

#[test]
fn the_command_shows_a_words_symmetry_and_rolls() {
    assert_eq!(
        String::from_utf8(relatives(&[SYMMETRIC]).stdout).unwrap(),
        "\
word:          35281746 (a solution)
flip:          64718253
reverse:       64718253
transpose:     53172864
antitranspose: 53172864
clockwise:     46827135
anticlockwise: 46827135
half turn:     35281746
kept by:       half turn
class:         4 words
roll left:     52817463 (no solution)
roll right:    63528174 (no solution)
reachable:     4 words in 1 class, by turns, reflections, and rolls that give solutions

35281746 46827135 53172864 64718253
"
    );
}

#[test]
fn the_command_answers_in_json() {
    let record: Value = serde_json::from_slice(&relatives(&["15863724", "--json"]).stdout).unwrap();
    assert_eq!(record["is_solution"], true);
    assert_eq!(record["images"]["flip"], "84136275");
    assert_eq!(record["kept_by"], json!([]));
    assert_eq!(record["class"], json!(CHAINS[0].split(' ').sorted().collect_vec()));
    assert_eq!(record["roll_right"], json!({"word": "41586372", "is_solution": true}));
    assert_eq!(record["reachable"].as_array().unwrap().len(), 48);
}

#[test]
fn the_command_refuses_what_is_no_permutation() {
    let output = relatives(&["1224"]);
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("it has 2 twice"));
}
