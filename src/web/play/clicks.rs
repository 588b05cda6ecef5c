//! What a click does. A piece takes one, a tile one on each of its squares, and a step one on each of its ends.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{read_position, write_position};
use crate::board::{Point, Square};
use crate::logic::Variable;
use crate::puzzle::{Decision, Kind, Placement, Puzzle, Route, Tile};
use crate::web::request::Click;

pub struct Hand<'a> {
    puzzle: &'a Puzzle,
    pub placement: Placement,
    pub pending: Vec<Square>,
    /// Why the last click did not do what was likely meant.
    pub note: Option<String>,
}

type Drawn = BTreeSet<Variable>;

impl<'a> Hand<'a> {
    pub fn new(puzzle: &'a Puzzle, placement: Placement, pending: &[String]) -> Hand<'a> {
        let pending = pending.iter().filter_map(|name| locate(puzzle, name)).collect();
        Hand { puzzle, placement, pending, note: None }
    }

    /// A click that cannot be made leaves the board as it was.
    pub fn click(&mut self, click: &Click, givens: &Placement) {
        if let Err(why) = self.try_click(click, givens) {
            self.note = Some(why);
        }
    }

    fn try_click(&mut self, Click { brush, square: name }: &Click, givens: &Placement) -> Result<(), String> {
        let puzzle = self.puzzle;
        let square = locate(puzzle, name).ok_or_else(|| format!("the board has no square {name}"))?;
        let mut drawn: Drawn = self.placement.variables().iter().copied().collect();
        let pending = std::mem::take(&mut self.pending);
        if let Some(kind) = puzzle.kinds.iter().position(|kind| kind.name == *brush) {
            self.stand(&mut drawn, Kind(kind), square);
        } else if let Some(tile) = puzzle.tiles.iter().position(|tile| tile.name == *brush) {
            self.pending = self.lay(&mut drawn, Tile(tile), pending, square);
        } else if let Some(route) = puzzle.layout.routes.iter().position(|route| route.name == *brush) {
            self.pending = self.step(&mut drawn, Route(route), pending.last().copied(), square);
        } else {
            drawn.retain(|&variable| !puzzle.layout.squares(variable).contains(&square));
        }
        let placement: Placement = drawn.into_iter().collect();
        if givens.variables().iter().any(|&given| !placement.holds(given)) {
            return Err(format!("what is on {name} is given"));
        }
        // The page keeps a position as text, and only a route that forks or meets itself head on has none.
        let read = read_position(puzzle, &write_position(puzzle, &placement));
        if !read.is_ok_and(|read| read.drawn.is_ok_and(|read| read == placement)) {
            return Err(format!("{brush} would fork at {name}, or run against itself"));
        }
        self.placement = placement;
        Ok(())
    }

    fn stand(&self, drawn: &mut Drawn, kind: Kind, square: Square) {
        let piece = self.puzzle.layout.piece(kind, square);
        if !drawn.remove(&piece) {
            self.clear(drawn, self.puzzle.kinds[kind.0].layer, &[square]);
            drawn.insert(piece);
        }
    }

    /// Gives the squares that wait for the rest of a copy.
    fn lay(&mut self, drawn: &mut Drawn, tile: Tile, mut chosen: Vec<Square>, square: Square) -> Vec<Square> {
        let layout = &self.puzzle.layout;
        let mut copies = layout.copies(tile);
        if let Some((laid, _)) = copies.clone().find(|(it, on)| drawn.contains(it) && on.contains(&square)) {
            drawn.remove(&laid);
            return Vec::new();
        } else if chosen.contains(&square) {
            return chosen.into_iter().filter(|&other| other != square).collect();
        }
        chosen.push(square);
        if !copies.any(|(_, on)| chosen.iter().all(|square| on.contains(square))) {
            self.note = Some(format!("the tile cannot cover {}", layout.board.names(chosen).join(" ")));
            chosen = vec![square];
        }
        let Some(copy) = layout.copy(tile, &chosen.iter().copied().sorted().collect_vec()) else {
            return chosen;
        };
        self.clear(drawn, self.puzzle.tiles[tile.0].layer, &chosen);
        drawn.insert(copy);
        Vec::new()
    }

    /// Takes a step, or takes it back. Gives the square to go on from.
    fn step(&mut self, drawn: &mut Drawn, route: Route, from: Option<Square>, to: Square) -> Vec<Square> {
        let layout = &self.puzzle.layout;
        let Some(from) = from else { return vec![to] };
        if from == to {
            return Vec::new();
        }
        let (onward, back) = (layout.step(route, from, to), layout.step(route, to, from));
        if onward.iter().chain(&back).any(|step| drawn.remove(step)) {
            return vec![to];
        }
        drawn.extend(onward);
        if onward.is_none() {
            let (from, to) = (layout.board.name(from), layout.board.name(to));
            self.note =
                Some(format!("there is no step from {from} to {to}, so a new stretch starts at {to}"));
        }
        vec![to]
    }

    /// Makes room in a layer.
    fn clear(&self, drawn: &mut Drawn, layer: usize, squares: &[Square]) {
        let Puzzle { layout, kinds, tiles, .. } = self.puzzle;
        drawn.retain(|&variable| {
            let own = match layout.decision(variable) {
                Decision::Piece(kind, _) => kinds[kind.0].layer,
                Decision::Copy(tile, _) => tiles[tile.0].layer,
                Decision::Step(..) => return true,
            };
            own != layer || layout.squares(variable).iter().all(|square| !squares.contains(square))
        });
    }
}

fn locate(puzzle: &Puzzle, name: &str) -> Option<Square> {
    puzzle.layout.board.locate(Point::parse(name)?)
}
