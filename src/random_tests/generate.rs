//! Random model text over the whole language, one statement to a line.

use fastrand::Rng;
use itertools::Itertools;

use super::brute::{choices, combinations};
use super::expressions::Writer;
use super::ground;
use super::large::briefly;
use crate::answer::{self, EngineChoice};
use crate::puzzle::{Placement, Puzzle};
use crate::referee::judge;

/// The most placements that brute force is asked to try.
pub const MOST_TRIED: usize = 1 << 16;

const BOARDS: [&str; 23] = [
    "hexagon 2",
    "hexagon 2 except {b2}",
    "triangle n",
    "triangle n + 1",
    "n by n except {b2}",
    "n by n except {a1}",
    "4 by n except {a1, square(4, n)}",
    "n by n",
    "n by n",
    "n by n",
    "n by n",
    "n by n",
    "2 by 2",
    "2 by 2",
    "n by 2",
    "2 by n",
    "4 by 2",
    "4 by n",
    "n + 2 by 1",
    "4 by 4",
    "2 by 2 by 2",
    "2 by 2 by n",
    "n by 1 by 2",
];

const LARGE_BOARDS: [&str; 10] = [
    "triangle n + 2",
    "n by n except {b2, c3}",
    "n by n",
    "n by n",
    "n by n",
    "n by n",
    "n by n",
    "n by 4",
    "2 * n by 3",
    "3 by 3 by n - 2",
];

type Names = &'static [&'static str];

/// Declarations, and the kinds, tiles and routes that they make. MOVES, SHAPE and ENDS are filled in.
const CASTS: [(&str, Names, Names, Names); 20] = [
    ("piece A = MOVES", &["A"], &[], &[]),
    ("piece A = MOVES", &["A"], &[], &[]),
    ("piece A = MOVES", &["A"], &[], &[]),
    ("piece A = MOVES\npiece B = MOVES", &["A", "B"], &[], &[]),
    ("piece A = MOVES\npiece B", &["A", "B"], &[], &[]),
    ("piece L[1..2] = MOVES", &["L[1]", "L[2]"], &[], &[]),
    ("piece L[\"xyz\"] = MOVES", &["L[\"x\"]", "L[2]", "L[3]"], &[], &[]),
    ("piece L[[3, 0, -1]] = MOVES", &["L[1]", "L[2]", "L[3]"], &[], &[]),
    ("piece L[1..2] = MOVES\nlayer top { piece A = MOVES }", &["L[1]", "L[2]", "A"], &[], &[]),
    ("layer low { piece A = king }\nlayer top { piece B = king }", &["A", "B"], &[], &[]),
    ("route R = MOVES ENDS", &[], &[], &["R"]),
    ("route R = MOVES ENDS\npiece A = MOVES", &["A"], &[], &["R"]),
    ("route R = MOVES ENDS\nroute S = MOVES ENDS", &[], &[], &["R", "S"]),
    ("route R[1..2] = MOVES from [FIXED, FIXED]", &[], &[], &["R[1]", "R[2]"]),
    ("tile D = SHAPE", &[], &["D"], &[]),
    ("tile D = SHAPE\ntile E = SHAPE", &[], &["D", "E"], &[]),
    ("tile T[1..2] = SHAPE", &[], &["T[1]", "T[2]"], &[]),
    ("piece A = MOVES\ntile D = SHAPE", &["A"], &["D"], &[]),
    ("piece A = MOVES\nlayer top { tile D = SHAPE }", &["A"], &["D"], &[]),
    ("route R = MOVES ENDS\ntile D = SHAPE", &[], &["D"], &["R"]),
];

/// The shapes that real puzzles have, and that engines have shortcuts for.
const PLAIN_RULES: [&str; 24] = [
    "peaceful(P) for P in kinds",
    "peaceful(P) for P in kinds",
    "peaceful(KIND)",
    "count(P) == SMALL for P in kinds",
    "count(P) ORDER SMALL for P in kinds",
    "count(occupied) ORDER SMALL",
    "count(KIND) == count(KIND)",
    "count(P & l) == 1 for P in kinds for l in LINES",
    "count(P & l) <= 1 for P in kinds for l in LINES",
    "count(occupied & l) ORDER SMALL for l in LINES",
    "count(occupied & l) ORDER 1 for l in LINES if len(l) > 1",
    "count(KIND & l) <= 2 for l in LINES",
    "occupied | union(attacks(P) for P in kinds) == squares",
    "KIND <= attacks(KIND)",
    "KIND & reach(KIND) == {}",
    "kinds[i] & attacks(kinds[j]) == {} for i in 1..len(kinds) for j in 1..len(kinds) if i != j",
    "attackers(KIND, s) ORDER 1 for s in squares",
    "occupied <= FIXED",
    "occupied == squares",
    "SQUARE in KIND",
    "s in P implies count(region(P, s)) ORDER SMALL for P in kinds for s in squares",
    "region(P, FIXED) == P for P in kinds",
    "runs(KIND, l) != RUNS for l in LINES",
    "sum(numbers(FAMILY, l)) ORDER SMALL for l in LINES",
];

const ROUTE_RULES: [&str; 5] = [
    "ROUTE == squares",
    "count(ROUTE) ORDER SMALL + 2",
    "legs(ROUTE) ORDER SMALL",
    "SQUARE in ROUTE",
    "FIXED <= ROUTE",
];

const TILE_RULES: [&str; 6] = [
    "occupied == squares",
    "FIXED <= occupied",
    "tiles(TILE) ORDER SMALL",
    "tiles(TILE) == tiles(TILE)",
    "count(TILE & l) ORDER SMALL for l in LINES",
    "SQUARE in TILE",
];

const EXTREMAL: [&str; 6] =
    ["maximal KIND", "minimal KIND", "maximal kinds", "maximal TILE", "minimal TILE", "show SET"];

const PLAIN_OBJECTIVES: [&str; 4] = [
    "count(occupied)",
    "count(KIND)",
    "count(squares - occupied - attacks(KIND))",
    "min(count(P) for P in kinds)",
];

const IDENTITIES: [&str; 11] = [
    "distinct by [TILE]",
    "interchangeable [TILE, TILE]",
    "interchangeable [TILE, TILE]",
    "distinct by [SET]",
    "distinct by [occupied]",
    "distinct by [KIND]",
    "distinct by kinds + [SET]",
    "interchangeable kinds",
    "interchangeable kinds",
    "interchangeable [KIND, KIND]",
    "interchangeable kinds\ndistinct by [KIND, KIND]",
];

const SYMMETRIES: [&str; 5] = ["none", "turns", "reflections", "shifts", "turns, reflections, shifts"];

/// Only their values are compared, so what they expect does not matter.
const CLAIMS: [&str; 5] = [
    "solvable, total, fundamental, classes_of(2^SMALL)",
    "always(BOOLEAN), somewhere(SET)",
    "valid(POSITION), class_size(POSITION), represents([POSITION])",
    "class_size(POSITION), at(POSITION, INTEGER)",
    "if solvable then OPTIMUM else 0, fundamental(n = 2)",
];

/// A model for brute force. Most rules are kept only if a planted placement obeys them, so most models have
/// solutions.
pub fn small(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let (mut writer, header, puzzle) = loop {
        // The largest searches are made rare, since they take most of the time.
        let most = if rng.u8(..8) == 0 { MOST_TRIED } else { 7_000 };
        let is_small = |puzzle: &Puzzle| {
            let tried = choices(puzzle, most).as_deref().and_then(combinations);
            tried.is_some_and(|tried| (10..=most).contains(&tried))
        };
        if let Some(declared) = declarations(&mut rng, 3, &BOARDS).filter(|(_, _, puzzle)| is_small(puzzle)) {
            break declared;
        }
    };
    let (planted, is_plain) = (plant(&puzzle, &mut rng), rng.bool());
    let mut text = with_rules(&mut writer, header, is_plain, rng.usize(1..=4), |puzzle| {
        judge(puzzle, &planted).is_valid()
    });
    let before = text.len();
    add_question(&mut writer, is_plain, &mut text);
    let optimum = if text.contains("imize ") { "optimum" } else { "total" };
    let claim =
        writer.pick(&CLAIMS).replace("OPTIMUM", optimum).replace("POSITION", &position(&puzzle, &planted));
    text += &format!("claim \"c\": [{}] is []\n", writer.fill(&claim, 1));
    if rng.u8(..6) == 0 {
        text.insert_str(before, "require \"dropped\": false\ncase c {\nwithout \"dropped\"\n");
        text += "}\n";
    }
    text
}

/// A model that is one random rule or objective, with placements that its declarations allow.
pub fn one_expression(seed: u64) -> (String, Vec<Placement>) {
    let mut rng = Rng::with_seed(seed);
    loop {
        let Some((mut writer, header, puzzle)) = declarations(&mut rng, 3, &BOARDS) else { continue };
        let forms =
            ["require BOOLEAN", "maximize INTEGER", "maximize INTEGER", "require BOOLEAN\nmaximal KIND"];
        let text = header + writer.one_of(&forms, 3).as_str();
        if choices(&puzzle, 3_000).is_some() && ground(&text).is_ok() {
            return (text, (0..8).map(|_| plant(&puzzle, &mut rng)).collect());
        }
    }
}

/// A model of 20 to 81 squares. Most rules are kept only if SAT soon finds a placement that obeys them.
pub fn large(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let (mut writer, header, _) = loop {
        let n = rng.usize(5..=9).min(rng.usize(5..=9));
        if let Some(declared) = declarations(&mut rng, n, &LARGE_BOARDS) {
            break declared;
        }
    };
    let is_plain = rng.u8(..4) > 0;
    let mut text = with_rules(&mut writer, header, is_plain, rng.usize(2..=5), |puzzle| {
        answer::solve(puzzle, &briefly(EngineChoice::Sat, false, 1)).is_ok_and(|a| a.solution.is_some())
    });
    add_question(&mut writer, is_plain, &mut text);
    text
}

fn declarations(rng: &mut Rng, n: usize, boards: &[&'static str]) -> Option<(Writer, String, Puzzle)> {
    let (cast, kinds, tiles, routes) = rng.choice(CASTS)?;
    let mut writer =
        Writer { rng: rng.fork(), kinds, tiles, routes, lopsided: rng.u8(..3) == 0, squares: Vec::new() };
    let wrap = writer.pick(&["", "", "", "", "", "", "", " torus", " cylinder", " mobius", " klein"]);
    let mut text = format!("param n = {n}\nboard {}{wrap}\n", writer.pick(boards));
    let board = ground(&text).ok()?.1.layout.board;
    writer.squares = board.names(board.squares());
    let rows = board.without_holes().rows_of_points().into_iter();
    let mut rows = rows.map(|row| row.iter().map(|_| writer.pick(&["#", ".", "7"])).join(" "));
    text += &format!("param picture = diagram \"\"\"{}\"\"\"\n", rows.join("\n"));
    text += &writer.fill(cast, 1);
    text += &format!("\nlet kinds = [{}]\nlet f(S, k) = count(S) + k\n", kinds.join(", "));
    let puzzle = ground(&text).ok()?.1;
    Some((writer, text, puzzle))
}

/// Adds up to so many rules that say something, nearly all of which leave the puzzle solvable.
fn with_rules(
    writer: &mut Writer,
    mut text: String,
    is_plain: bool,
    mut wanted: usize,
    is_solvable: impl Fn(&Puzzle) -> bool,
) -> String {
    let mut stated = 0;
    for _ in 0..40 {
        let longer = format!("{text}require {}\n", rule(writer, is_plain));
        let Ok((_, puzzle)) = ground(&longer) else { continue };
        let rules = puzzle.rules.iter().filter(|rule| !rule.origin.implied).count();
        if rules > stated && (writer.rng.u8(..25) == 0 || is_solvable(&puzzle)) {
            (text, stated, wanted) = (longer, rules, wanted - 1);
        }
        if wanted == 0 {
            break;
        }
    }
    text
}

/// May add an objective, what tells solutions apart, `maximal` or the like, and the symmetries.
fn add_question(writer: &mut Writer, is_plain: bool, text: &mut String) {
    let mut lines = String::new();
    if writer.rng.u8(..5) < 2 {
        let value = if is_plain { writer.pick(&PLAIN_OBJECTIVES) } else { "INTEGER" };
        let without_kinds = if writer.tiles.is_empty() { "legs(ROUTE)" } else { "count(TILE)" };
        let value = if writer.kinds.is_empty() && is_plain { without_kinds } else { value };
        let sense = writer.pick(&["minimize", "maximize"]);
        lines += &writer.fill(&format!("{sense} {value}\n"), 2);
    }
    if writer.rng.u8(..5) < 2 {
        lines += &(writer.one_of(&IDENTITIES, 1) + "\n");
    }
    if writer.rng.u8(..4) == 0 {
        lines += &(writer.one_of(&EXTREMAL, 1) + "\n");
    }
    if writer.rng.u8(..3) == 0 {
        lines += &format!("symmetry {}\n", writer.pick(&SYMMETRIES));
    }
    for line in lines.split_inclusive('\n') {
        if ground(&format!("{text}{line}")).is_ok() {
            text.push_str(line);
        }
    }
}

/// Tiles may overlap other kinds, so it tries until the declarations are obeyed.
fn plant(puzzle: &Puzzle, rng: &mut Rng) -> Placement {
    let choices = choices(puzzle, MOST_TRIED).expect("they were listed before");
    let attempts = (0..50).map(|_| -> Placement {
        let density = rng.u8(2..=8);
        let chosen = choices.iter().filter_map(|ways| {
            let is_left_empty = ways.last().is_some_and(Vec::is_empty) && rng.u8(..8) >= density;
            rng.choice(ways).filter(|_| !is_left_empty)
        });
        chosen.flatten().copied().collect()
    });
    { attempts }.find_or_last(|placement| judge(puzzle, placement).is_valid()).expect("there are attempts")
}

fn rule(writer: &mut Writer, is_plain: bool) -> String {
    if !is_plain && writer.rng.u8(..3) > 0 {
        writer.one_of(&["BOOLEAN", "BOOLEAN", "\"label\": (s in SET) implies (s in SET) for s in FIXED"], 2)
    } else if !writer.tiles.is_empty() && (writer.kinds.len() + writer.routes.len() == 0 || writer.rng.bool())
    {
        writer.one_of(&TILE_RULES, 0)
    } else if writer.kinds.is_empty() || !writer.routes.is_empty() && writer.rng.bool() {
        writer.one_of(&ROUTE_RULES, 0)
    } else {
        writer.one_of(&PLAIN_RULES, 0)
    }
}

/// A placement as a model writes it. Every cast declares its routes first, and its tiles last.
fn position(puzzle: &Puzzle, placement: &Placement) -> String {
    let (layout, board) = (&puzzle.layout, puzzle.layout.board);
    let walks = layout.routes().map(|route| placement.walks(layout, route).concat());
    let walks = walks.map(|walk| format!("[{}]", walk.iter().map(|&square| board.name(square)).join(", ")));
    let set = |squares: Vec<_>| format!("{{{}}}", board.names(squares).join(", "));
    let sets = layout.kinds().map(|kind| set(placement.squares(layout, kind).collect()));
    let tiles = layout.tiles().map(|tile| placement.copies(layout, tile));
    let tiles = tiles.map(|copies| format!("[{}]", copies.iter().map(|copy| set(copy.to_vec())).join(", ")));
    let items = walks.chain(sets).chain(tiles).collect_vec();
    if layout.tiles.len() == items.len() && items.len() == 1 {
        items.concat()
    } else {
        format!("[{}]", items.join(", "))
    }
}
