//! The claims are computed from the rules: in every model, dropping a rule makes a claim come out wrong.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use itertools::Itertools;
use serde_json::Value;

/// A model, the label of a rule, and a claim that needs it. Each pair is one that stays quick to answer.
const NEEDS: &[[&str; 3]] = &[
    ["288-chequered-board-divisions", "each part holds together", "288.smaller-cuts"],
    ["289-lions-and-crowns", "a lion and a crown each", "289.quarters-refused"],
    ["290-odd-boards", "the parts are congruent", "290.cuts"],
    ["291-grand-lama", "a gem each", "291.ranks-refused"],
    ["292-abbots-window", "even lines", "292.fewest"],
    ["293-chinese-chessboard", "no two parts are alike", "293.twins-refused"],
    ["294-chessboard-sentence", "the whole board is used", "294.gaps-refused"],
    ["295-eight-rooks", "no rook attacks another", "295.small-boards"],
    ["296-four-lions", "no two in one rank or file", "296.total"],
    ["297-bishops-unguarded", "every square is guarded", "297.min"],
    ["298-bishops-guarded", "every bishop is protected", "298.min-one-colour"],
    ["299-bishops-in-convocation", "no bishop attacks another", "299.max"],
    ["300-eight-queens", "no three on a straight line", "300.no-three-total"],
    ["301-eight-stars", "a star on h7", "301.total"],
    ["302-mosaics", "every square is paved", "302.full-board"],
    ["304-bachets-square", "the rising diagonal", "304.one-diagonal"],
    ["305-letter-blocks", "no two alike in line", "305.max-four-complete"],
    ["306-crowded-chessboard", "all the queens, rooks and bishops", "306.max-knights"],
    ["307-coloured-counters", "each counter once", "307.patterns"],
    ["308-stamp-licking", "no two of one value in line", "308.max-greedy"],
    ["309-forty-nine-counters", "each counter once", "309.patterns"],
    ["310-three-sheep", "every pen is guarded", "310.total"],
    ["311-five-dogs", "all in one line", "311.total"],
    ["312-five-crescents", "no crescent under the carpet", "312.total"],
    ["313-queens-and-bishop", "every queen moves", "313.total-new-squares"],
    ["314-southern-cross", "five new stars are covered", "314.total"],
    ["315-hat-pegs", "in the end no queen attacks another", "315.total-repeats-allowed"],
    ["316-amazons", "three queens move", "316.three-moves"],
    ["317-puzzle-with-pawns", "pawns on d4 and e5", "317.total"],
    ["318-lion-hunting", "on different paths", "318.total"],
    ["319-knight-guards", "every square is attacked", "319.min"],
    ["320-rooks-tour", "every square is visited", "320.min"],
    ["321-rooks-journey", "every square is visited", "321.min"],
    ["322-languishing-maiden", "every cell is entered", "322.direct"],
    ["323-dungeon", "every cell is visited", "323.total"],
    ["324-lion-and-man", "the man enters every cell", "324.direct"],
    ["333-queens-journey", "no crossing between squares", "333.crossing-refused"],
    ["334-st-george-and-the-dragon", "every square", "334.short-cut-refused"],
    ["335-farmer-lawrences-cornfields", "the given numbers", "335.centre"],
    ["336-greyhound", "every kennel", "336.total"],
    ["337-four-kangaroos", "a second fence", "337.no-quarters"],
    ["338-board-in-compartments", "every square", "338.four-by-three"],
    ["339-four-knights-tours", "the whole board is used", "339.rings-refused"],
    ["akari", "the numbers", "akari.unique"],
    ["domino-tilings", "every square is covered", "dominoes.strips"],
    ["fillomino", "a region has that many cells", "fillomino.unique"],
    ["heyawake", "no white line through a room", "heyawake.unique"],
    ["kakuro", "no digit twice in a word", "kakuro.unique"],
    ["killer", "the sums", "killer.unique"],
    ["magic-squares", "the same sum", "magic.centre"],
    ["masyu", "the black pearls", "masyu.unique"],
    ["nonogram", "the columns", "nonogram.permutations"],
    ["numberlink", "no two paths meet", "numberlink.crossed"],
    ["slitherlink", "one loop", "slitherlink.loops"],
    ["hexagonal-rooks", "a rook for each rank", "hex-rooks.small"],
    ["mutilated-chessboard", "every square is covered", "mutilated.small"],
    ["nurikabe", "an island for each number", "nurikabe.unique"],
    ["pentominoes", "each piece once", "pentominoes.no-repeats"],
    ["star-battle", "the same in each region", "star-battle.unique"],
    ["sudoku", "every digit once", "sudoku.empty"],
    ["guarded-chessboard", "every queen is protected", "guard.n5-k3-protected"],
    ["knight-domination", "every square is guarded", "knight-domination.min"],
    ["knights-tour", "every square is visited", "knights-tour.small"],
    ["no-three-in-line", "no three on a straight line", "no-three.small"],
    ["non-attacking", "no queen attacks another", "nonattack.queens-small"],
    ["peaceable-queens", "equal armies", "peaceable.max"],
    ["queen-domination", "every square is guarded", "queen-domination.min"],
    ["queens", "no queen attacks another", "queens.small"],
    ["queens-and-pawns", "n + k queens", "queens-and-pawns.small"],
    ["queens-in-three-dimensions", "no queen attacks another", "queens-3d.max"],
    ["queens-relatives", "no two digits differ by their distance", "relatives.first"],
    ["queens-symmetry", "a queen in the centre", "symmetry.b-total"],
    ["toroidal-queens", "no queen attacks another", "toroidal.max"],
    ["two-pieces", "the queens attack each other", "pairs.queens-attacking"],
];

const VEIL: &str = "303-under-the-veil";

fn models() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/models"))
}

#[test]
fn every_model_is_tried() {
    let files = fs::read_dir(models()).unwrap().map(|entry| entry.unwrap().path());
    let names = files.map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned());
    let tried = NEEDS.iter().map(|[model, ..]| *model).chain([VEIL]);
    assert_eq!(names.sorted().collect_vec(), tried.sorted().collect_vec());
}

/// Runs a command on a model in which one rule keeps its label, which a case may name, but always holds.
fn run_without(model: &str, label: &str, arguments: &[&str]) -> Output {
    let (folder, file) = (tempfile::tempdir().unwrap(), format!("{model}.puzzle"));
    let text = fs::read_to_string(models().join(&file)).unwrap();
    let rule = format!("require \"{label}\":");
    assert!(text.contains(&rule), "{file} has no rule \"{label}\"");
    fs::write(folder.path().join(&file), text.replace(&rule, &format!("{rule} false implies"))).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_dudeney"));
    command.args(arguments).args([&file, "--json"]).current_dir(&folder).output().unwrap()
}

/// Without a rule its new optimum is out of reach, but one board is enough to beat the claimed 20.
#[test]
fn the_veil_scores_more_without_its_rule() {
    let solve = run_without(VEIL, "no two alike in line", &["solve", "--bound", "21"]);
    let answer: Value = serde_json::from_slice(&solve.stdout).unwrap();
    assert!(answer["best"].as_i64().is_some_and(|score| score > 20), "{answer}");
}

#[test]
fn a_claim_fails_without_its_rule() {
    for [model, label, id] in NEEDS {
        let check = run_without(model, label, &["check", "--only", id]);
        assert_eq!(check.status.code(), Some(1), "{id}: {}", String::from_utf8_lossy(&check.stderr));
        let mut records = serde_json::Deserializer::from_slice(&check.stdout).into_iter::<Value>().flatten();
        let record = records.find(|record| record["id"] == *id).unwrap();
        assert_ne!(record["value"], record["expected"], "{id} does not need \"{label}\"");
    }
}
