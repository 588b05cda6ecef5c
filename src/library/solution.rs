//! Boards, by the names of their squares and as pictures.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::answer::{Facts, Weights};
use crate::board::Square;
use crate::puzzle::{Placement, Puzzle};
use crate::referee;
use crate::render::escapes::for_terminal;
use crate::render::{Look, Palette, Scene, json, svg, tikz};

/// A board that obeys the rules. It displays as a labelled diagram.
#[derive(Clone)]
pub struct Solution {
    pub(crate) puzzle: Arc<Puzzle>,
    pub(crate) placement: Placement,
    /// Worked out when first asked for, so that a long list pays only for what it reads.
    named: OnceLock<Named>,
}

#[derive(Clone, PartialEq)]
struct Named {
    squares: BTreeMap<String, Vec<String>>,
    tiles: BTreeMap<String, Vec<Vec<String>>>,
}

impl Named {
    fn of(puzzle: &Puzzle, placement: &Placement) -> Named {
        let (layout, board) = (&puzzle.layout, puzzle.layout.board);
        let pieces = layout
            .kinds()
            .map(|kind| (puzzle.kinds[kind.0].name.clone(), board.names(placement.squares(layout, kind))));
        let routes = layout.routes().map(|route| {
            let squares = placement.walks(layout, route).concat().into_iter();
            (layout.routes[route.0].name.clone(), squares.map(|square| board.name(square)).collect())
        });
        let tiles = layout.tiles().map(|tile| {
            let copies = placement.copies(layout, tile).into_iter().map(|copy| board.names(copy.to_vec()));
            (puzzle.tiles[tile.0].name.clone(), copies.collect())
        });
        let tiles: BTreeMap<String, Vec<Vec<String>>> = tiles.collect();
        let covered = tiles.iter().map(|(name, copies)| (name.clone(), copies.concat()));
        Named { squares: pieces.chain(covered).chain(routes).collect(), tiles }
    }
}

impl Solution {
    pub(super) fn of(puzzle: &Arc<Puzzle>, placement: &Placement) -> Solution {
        Solution { puzzle: puzzle.clone(), placement: placement.clone(), named: OnceLock::new() }
    }

    /// The names of the kinds, tiles and routes, sorted.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.named().squares.keys().map(String::as_str)
    }

    /// The squares of a kind such as `Q` or `L[1]`, sorted; of a tile, copy after copy; or of a route, in order.
    pub fn squares(&self, name: &str) -> Option<&[String]> {
        self.named().squares.get(name).map(Vec::as_slice)
    }

    /// The squares of each copy of a tile.
    pub fn copies(&self, tile: &str) -> Option<&[Vec<String>]> {
        self.named().tiles.get(tile).map(Vec::as_slice)
    }

    /// The board, to be drawn.
    pub fn picture(&self) -> Picture {
        Picture { puzzle: self.puzzle.clone(), subject: Subject::Board(self.placement.clone(), Vec::new()) }
    }

    /// The objective's value.
    pub fn score(&self) -> Option<i64> {
        referee::judge(&self.puzzle, &self.placement).score
    }

    pub(crate) fn scene(&self) -> Scene<'_> {
        Scene::new(&self.puzzle, &self.placement)
    }

    pub(crate) fn json(&self) -> serde_json::Value {
        json::solution(&self.puzzle, &self.placement)
    }

    fn named(&self) -> &Named {
        self.named.get_or_init(|| Named::of(&self.puzzle, &self.placement))
    }
}

impl PartialEq for Solution {
    fn eq(&self, other: &Solution) -> bool {
        self.named() == other.named() && self.to_string() == other.to_string()
    }
}

impl Eq for Solution {}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.puzzle.diagram(&self.placement))
    }
}

impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Solution").field(&self.named().squares).finish()
    }
}

/// A board to draw. It displays as plain text.
#[derive(Clone)]
pub struct Picture {
    pub(super) puzzle: Arc<Puzzle>,
    pub(super) subject: Subject,
}

#[derive(Clone)]
pub(super) enum Subject {
    Unsolved,
    /// With some squares marked.
    Board(Placement, Vec<Square>),
    Weights(Weights),
    Facts(Arc<Facts>),
}

impl Picture {
    /// An SVG document that needs no font or style sheet.
    pub fn svg(&self, palette: Palette) -> String {
        svg::sheet(&[self.scene()], palette)
    }

    /// A TikZ picture, for a LaTeX document that has `\usepackage{tikz}`.
    pub fn tikz(&self, palette: Palette) -> String {
        tikz::sheet(&[self.scene()], palette)
    }

    /// One SVG document of many boards, each above its caption. `None` if there is no board.
    pub fn svg_sheet(pictures: &[(String, Picture)], palette: Palette) -> Option<String> {
        (!pictures.is_empty()).then(|| svg::sheet(&Picture::scenes(pictures), palette))
    }

    /// The same in TikZ.
    pub fn tikz_sheet(pictures: &[(String, Picture)], palette: Palette) -> Option<String> {
        (!pictures.is_empty()).then(|| tikz::sheet(&Picture::scenes(pictures), palette))
    }

    pub(crate) fn scenes(pictures: &[(String, Picture)]) -> Vec<Scene<'_>> {
        pictures.iter().map(|(caption, picture)| picture.scene().captioned(caption.clone())).collect()
    }

    pub(crate) fn scene(&self) -> Scene<'_> {
        match &self.subject {
            Subject::Unsolved => Scene::unsolved(&self.puzzle),
            Subject::Board(placement, marked) => Scene::new(&self.puzzle, placement).marking(marked.clone()),
            Subject::Weights(weights) => weights.scene(&self.puzzle),
            Subject::Facts(facts) => facts.scene(&self.puzzle),
        }
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&for_terminal(&match &self.subject {
            Subject::Facts(facts) => facts.board(&self.puzzle),
            _ => self.scene().text(Look::Plain),
        }))
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Picture").field(&self.puzzle.heading()).finish()
    }
}
