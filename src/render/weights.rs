//! A proof by weights as a board of numbers, a few sentences, and JSON.

use itertools::Itertools;

use super::Scene;
use super::json::Record;
use super::words::quantity;
use crate::answer::Weights;
use crate::board::{Board, Square};
use crate::puzzle::{Overlay, Placement, Puzzle, Show};

impl Weights {
    /// Each square's own weight if the weights belong on squares, and otherwise its load.
    fn numbers(&self) -> Vec<Option<String>> {
        let mut numbers = self.loads.clone();
        if self.is_on_squares() {
            numbers.fill(None);
            for (square, weight) in self.groups.iter().filter_map(|group| Some((group.covers?, group.weight)))
            {
                numbers[square.index()] = Some(weight);
            }
        }
        numbers.into_iter().map(|number| number.as_ref().map(i64::to_string)).collect()
    }

    pub fn diagram(&self, puzzle: &Puzzle) -> String {
        let numbers = self.numbers();
        puzzle.layout.board.draw(|square| numbers[square.index()].clone().unwrap_or(".".into()))
    }

    pub fn scene<'a>(&self, puzzle: &'a Puzzle) -> Scene<'a> {
        let clues = puzzle
            .layout
            .board
            .squares()
            .zip(self.numbers())
            .filter_map(|(square, number)| Some((square, number?)));
        let shows = vec![Show { label: None, overlay: Overlay::Clues(clues.collect()) }];
        Scene { shows, ..Scene::new(puzzle, &Placement::default()) }
    }

    /// The groups of each weight, unless the weights belong on squares.
    pub fn lines(&self, puzzle: &Puzzle) -> Vec<String> {
        let groups = self.groups.iter().filter(|_| !self.is_on_squares());
        let groups = groups.sorted_by_key(|group| (-group.weight, group.pieces)).collect_vec();
        let alike = groups.chunk_by(|a, b| (a.weight, a.pieces) == (b.weight, b.pieces));
        let side = if self.is_covering { "least" } else { "most" };
        let lines = alike.map(|groups| {
            let names = groups.iter().map(|group| group_name(puzzle.layout.board, &group.squares)).join(", ");
            format!("weight {}, with at {side} {} on each: {names}", groups[0].weight, groups[0].pieces)
        });
        lines.collect()
    }

    pub fn sentences(&self, puzzle: &Puzzle) -> Vec<String> {
        let (piece, total, each, pieces) =
            (&puzzle.kinds[self.kind.0].name, self.total(), self.per_piece(), self.pieces);
        let (reached, many) = (pieces * each, quantity(pieces, "piece", "pieces"));
        let limit = |number: i64, side: &str| format!("there must be at {side} {number}");
        if self.is_on_squares() {
            return vec![
                format!("Each numbered square must be covered, and together they weigh {total}."),
                format!("Wherever it stands, one {piece} covers squares that weigh at most {each}."),
                format!(
                    "So {many} can cover at most {reached}, which is too little: {}.",
                    limit(pieces + 1, "least")
                ),
            ];
        }
        let score = format!(
            "Let each {piece} score the weights of all the groups that it stands in, as the board shows"
        );
        match self.is_covering {
            true => vec![
                format!("{score}: at most {each}."),
                format!("The groups need a score of at least {total} in all."),
                format!("But {many} can score at most {reached}: {}.", limit(pieces + 1, "least")),
            ],
            false => vec![
                format!("{score}: at least {each}."),
                format!("The groups allow a score of at most {total} in all."),
                format!("But {many} would score at least {reached}: {}.", limit(pieces - 1, "most")),
            ],
        }
    }

    pub fn json(&self, puzzle: &Puzzle) -> Record {
        let board = puzzle.layout.board;
        let groups = self.groups.iter().map(|group| {
            let record = Record::default()
                .with("weight", group.weight)
                .with("squares", board.names(group.squares.iter().copied()));
            let record = record.with(if self.is_covering { "at_least" } else { "at_most" }, group.pieces);
            record.maybe("covers", group.covers.map(|square| board.name(square)))
        });
        let rules = self.rules.iter().map(|&rule| &puzzle.rules[rule].origin).unique_by(|origin| origin.line);
        Record::default()
            .with("kind", &puzzle.kinds[self.kind.0].name)
            .with("pieces", self.pieces)
            .with("per_piece", self.per_piece())
            .with("total", self.total())
            .with("groups", groups.collect_vec())
            .with("lines", rules.map(|origin| origin.line).collect_vec())
    }
}

/// Such as `a1-h8` for all the squares from one to the other, or `{a1 c2}`.
fn group_name(board: Board, squares: &[Square]) -> String {
    let step = |(&from, &to): (&Square, &Square)| {
        [0, 1, 2].map(|axis| board.coordinates(to)[axis] - board.coordinates(from)[axis])
    };
    let is_line = squares
        .iter()
        .tuple_windows()
        .map(step)
        .all_equal_value()
        .is_ok_and(|step| step.iter().all(|d| d.abs() <= 1));
    match squares {
        [only] => board.name(*only),
        [first, .., last] if is_line => format!("{}-{}", board.name(*first), board.name(*last)),
        _ => format!("{{{}}}", squares.iter().map(|&square| board.name(square)).format(" ")),
    }
}
