//! What is left of a placement once `distinct by`, `interchangeable` and `undirected` have been applied: a solution.
//!
//! A solution is written as a placement too, on a layout that has one kind for each set that counts, with
//! the interchangeable ones sorted. So board symmetries apply to it as they do to any placement.

use itertools::Itertools;

use super::{Interchange, carry};
use crate::board::Symmetry;
use crate::logic::{Literal, Sum, Variable};
use crate::problem::{Problem, Source};
use crate::puzzle::{Copies, Kind, Layout, Placement, Puzzle, Tile};

#[derive(Clone, Debug)]
pub struct Projection {
    pub layout: Layout,
    /// For each variable of the solutions' layout, the problem's literal that it stands for.
    pub shown: Vec<Literal>,
    /// The reorderings and reversals that do not count.
    pub interchange: Interchange,
    /// Whether every decision variable is shown, as itself, and no tiles are interchangeable.
    pub is_clear: bool,
}

impl Projection {
    /// `shown` is still in the puzzle's numbering.
    pub fn of(puzzle: &Puzzle) -> Projection {
        let (identity, real) = (&puzzle.identity, &puzzle.layout);
        // Sorted, so that a list of all the kinds is the real layout in whatever order it was written.
        let order = (0..identity.sets.len()).sorted_by_key(|&set| &identity.sets[set]).collect_vec();
        let kind =
            |&set: &usize| Kind(order.iter().position(|&other| other == set).expect("every set is listed"));
        let routes = identity.routes.iter().copied().sorted().dedup().collect_vec();
        let steps =
            routes.iter().flat_map(|&route| real.steps(route)).map(|(variable, _)| variable.positive());
        // Interchangeable tiles need the same variables, so each is given the copies of them all.
        let tiles = (0..identity.tiles.len()).map(|place| -> Copies {
            let group = identity.interchangeable_tiles.iter().find(|group| group.contains(&place));
            let places = group.map_or(std::slice::from_ref(&place), Vec::as_slice).iter();
            places
                .flat_map(|&place| real.tiles[identity.tiles[place].0].iter().cloned())
                .sorted()
                .dedup()
                .collect()
        });
        let tiles = tiles.collect_vec();
        let copies = identity.tiles.iter().zip(&tiles).flat_map(|(&tile, copies)| {
            copies.iter().map(move |copy| real.copy(tile, copy).map_or(Literal::FALSE, Variable::positive))
        });
        let sets = order.iter().flat_map(|&set| identity.sets[set].iter().copied());
        let shown = sets.chain(copies).chain(steps).collect_vec();
        let routes = routes.iter().map(|route| real.routes[route.0].clone()).collect();
        let layout = Layout { board: real.board, kinds: order.len(), kept_pieces: None, tiles, routes };
        let alike =
            identity.interchangeable.iter().map(|sets| sets.iter().map(kind).sorted().collect()).collect();
        let alike_tiles =
            identity.interchangeable_tiles.iter().map(|places| places.iter().copied().map(Tile).collect());
        let interchange = Interchange::new(&layout, alike, alike_tiles.collect());
        let is_clear = layout == *real
            && shown.iter().copied().eq(real.variables().map(|v| v.positive()))
            && interchange.tiles.is_empty();
        Projection { layout, shown, interchange, is_clear }
    }

    pub fn solution(&self, problem: &Problem, placement: Placement) -> Placement {
        if self.is_clear {
            return self.sorted(placement);
        }
        let assignment = problem.evaluate(&placement);
        self.sorted(self.layout.variables().filter(|v| assignment.holds(self.shown[v.index()])).collect())
    }

    /// The different solutions that the symmetries make of one, whether or not they are good.
    pub fn images(&self, symmetries: &[Symmetry], solution: &Placement) -> Vec<Placement> {
        let images = symmetries.iter().filter_map(|symmetry| carry(&self.layout, symmetry, solution));
        images.map(|image| self.sorted(image)).sorted_unstable().dedup().collect()
    }

    /// The problem's literals for one set that counts.
    pub fn set(&self, kind: Kind) -> impl Iterator<Item = Literal> {
        self.layout.board.squares().map(move |square| self.shown[self.layout.piece(kind, square).index()])
    }

    /// The sets that may stand in one's place, itself included.
    pub fn fellows(&self, kind: Kind) -> Vec<Kind> {
        self.interchange.alike.iter().find(|kinds| kinds.contains(&kind)).cloned().unwrap_or(vec![kind])
    }

    /// The part of a problem whose placements are this solution.
    pub fn showing(&self, problem: &Problem, solution: &Placement) -> Problem {
        let layout = &self.layout;
        let (mut problem, mut fixed) = (problem.clone(), Vec::new());
        let as_in = |literal: Literal, variable| if solution.holds(variable) { literal } else { !literal };
        for route in layout.routes() {
            for (variable, step) in layout.steps(route) {
                let back =
                    layout.step(route, step.to, step.from).filter(|_| layout.routes[route.0].undirected);
                let ways = [variable].into_iter().chain(back);
                let is_taken = problem.circuit.or(ways.clone().map(|way| self.shown[way.index()]));
                fixed.push(if { ways }.any(|way| solution.holds(way)) { is_taken } else { !is_taken });
            }
        }
        // For each kind and tile, its variables and those of each one that may stand in its place.
        let of_kind = |kind| layout.board.squares().map(|square| layout.piece(kind, square)).collect_vec();
        let of_tile = |tile| layout.copies(tile).map(|copy| copy.0).collect_vec();
        let kinds = layout
            .kinds()
            .map(|kind| (of_kind(kind), self.fellows(kind).into_iter().map(of_kind).collect_vec()));
        let tiles = layout.tiles().map(|tile| {
            let fellows = self.interchange.tiles.iter().find(|tiles| tiles.contains(&tile));
            (of_tile(tile), fellows.cloned().unwrap_or(vec![tile]).into_iter().map(of_tile).collect())
        });
        for (own, fellows) in kinds.chain(tiles) {
            let lies_so = |fellow: &Vec<Variable>| {
                fellow.iter().zip(&own).map(|(its, &own)| as_in(self.shown[its.index()], own)).collect_vec()
            };
            if fellows.len() == 1 {
                fixed.extend(lies_so(&own));
                continue;
            }
            let is_same = |fellow: &&Vec<Variable>| {
                fellow.iter().zip(&own).all(|(&its, &own)| solution.holds(its) == solution.holds(own))
            };
            let matches = fellows.iter().map(|fellow| problem.circuit.and(lies_so(fellow))).collect_vec();
            let needed = fellows.iter().filter(is_same).count();
            problem.require(Sum::count(matches).at_least(needed as i64), Source::Restriction);
        }
        problem.assuming(&fixed)
    }

    fn sorted(&self, solution: Placement) -> Placement {
        self.interchange.canonical(&self.layout, solution)
    }
}
