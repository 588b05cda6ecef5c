//! Comparisons as one picture: what has moved, and the boards before and after with their changed squares marked.

use std::sync::Arc;

use super::changes::Change;
use super::pair::{Pair, Side};
use super::stored_board::StoredBoard;
use super::text::summary;
use super::{Comparison, Standing};
use crate::logic::Circuit;
use crate::puzzle::{Layout, Overlay, Placement, Puzzle, Show};
use crate::render::{Poster, Scene};

pub fn svg(comparisons: &[Comparison], left: usize) -> String {
    let mut poster = Poster::titled(&summary(comparisons, left));
    for comparison in comparisons.iter().filter(|comparison| comparison.standing != Standing::Same) {
        let remark = match comparison.standing {
            Standing::New => ": a new model",
            Standing::Orphan => ": its model is gone",
            Standing::Error => ": in error",
            _ if comparison.patch.is_some() => ": the text of its snapshot differs",
            _ => "",
        };
        poster.heading(&(comparison.name() + remark));
        for moved in &comparison.moved {
            poster.subheading(&moved.heading);
            for Change { name, before, after, .. } in &moved.values {
                let [before, after] = [before, after].map(|value| value.as_deref().unwrap_or("–"));
                poster.line(&format!("{name}: {before} → {after}"));
            }
            moved.boards.iter().for_each(|pair| draw(pair, &mut poster));
        }
    }
    poster.svg()
}

fn draw(pair: &Pair, poster: &mut Poster) {
    let sides = pair.sides().into_iter().filter_map(|(caption, side)| Some((caption, side?, placed(side?))));
    let sides: Vec<_> = sides.collect();
    let scenes = sides.iter().map(|(caption, side, (puzzle, placement))| {
        Scene::new(puzzle, placement).marking(side.changed_on(puzzle.layout.board)).captioned(caption.clone())
    });
    poster.row(&scenes.collect::<Vec<_>>());
}

fn placed(side: &Side) -> (Arc<Puzzle>, Placement) {
    side.placed.clone().unwrap_or_else(|| (Arc::new(lettered(&side.stored)), Placement::default()))
}

/// A board of a puzzle that is no more: a puzzle with nothing to place, whose clues are the stored cells.
fn lettered(stored: &StoredBoard) -> Puzzle {
    let cells = stored.board.squares().map(|square| (square, stored.cell(square).to_owned()));
    let overlay = Overlay::Clues(cells.filter(|(_, cell)| cell != ".").collect());
    Puzzle {
        name: String::new(),
        model: None,
        variant: Default::default(),
        layout: Layout {
            board: stored.board,
            kinds: 0,
            kept_pieces: None,
            tiles: Vec::new(),
            routes: Vec::new(),
        },
        kinds: Vec::new(),
        tiles: Vec::new(),
        circuit: Circuit::new(0),
        rules: Vec::new(),
        objective: None,
        identity: Default::default(),
        count_by: None,
        symmetries: Default::default(),
        clues: Vec::new(),
        grids: Vec::new(),
        shows: vec![Show { label: None, overlay }],
    }
}
