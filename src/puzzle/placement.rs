//! Where the pieces stand, the tiles lie and the routes go.

use std::cmp::Ordering;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Kind, Layout, Route, Step, Tile};
use crate::board::Square;
use crate::logic::Variable;

/// The decision variables that hold, sorted.
///
/// Placements are in *canonical order*: at the first variable on which two differ, the one in which it
/// holds comes first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Placement(Vec<Variable>);

impl Placement {
    /// The squares of the pieces, tiles and steps that only one of the two has.
    pub fn differences(&self, other: &Placement, layout: &Layout) -> Vec<Square> {
        let all = self.variables().iter().chain(other.variables());
        let unshared = all.filter(|&&variable| self.holds(variable) != other.holds(variable));
        unshared.flat_map(|&variable| layout.squares(variable)).sorted().dedup().collect()
    }

    pub fn holds(&self, variable: Variable) -> bool {
        self.0.binary_search(&variable).is_ok()
    }

    pub fn variables(&self) -> &[Variable] {
        &self.0
    }

    pub fn squares<'a>(&'a self, layout: &'a Layout, kind: Kind) -> impl Iterator<Item = Square> + Clone {
        let range = layout.piece_range(kind);
        let before = |end: usize| self.0.partition_point(|variable| variable.index() < end);
        let own = &self.0[before(range.start)..before(range.end)];
        own.iter().map(|variable| layout.piece_at(variable.index()).1)
    }

    /// The squares of each copy of a tile that is placed.
    pub fn copies<'a>(&self, layout: &'a Layout, tile: Tile) -> Vec<&'a [Square]> {
        let range = layout.copy_range(tile);
        let own = self.0.iter().map(|variable| variable.index()).filter(|index| range.contains(index));
        own.map(|index| &layout.tiles[tile.0][index - range.start][..]).collect()
    }

    pub fn steps(&self, layout: &Layout, route: Route) -> Vec<Step> {
        layout.steps(route).filter(|&(variable, _)| self.holds(variable)).map(|(_, step)| step).collect()
    }

    /// The separate walks that a route's steps make, each as its squares in order: one, if the route is
    /// connected. A cycle starts at its least square and, if it has no direction, goes to the lesser
    /// neighbour. Assumes that no square is entered or left twice.
    pub fn walks(&self, layout: &Layout, route: Route) -> Vec<Vec<Square>> {
        let steps = self.steps(layout, route);
        let mut onward: FxHashMap<Square, Vec<Square>> = FxHashMap::default();
        let mut entered = vec![false; layout.board.area()];
        for &Step { from, to } in &steps {
            onward.entry(from).or_default().push(to);
            entered[to.index()] = true;
            if layout.routes[route.0].closed {
                onward.entry(to).or_default().push(from);
            }
        }
        let mut starts: Vec<Square> = steps.iter().map(|step| step.from).collect();
        starts.sort_by_key(|&square| (entered[square.index()], square));
        let mut visited = vec![false; layout.board.area()];
        let mut walks = Vec::new();
        for start in starts {
            let mut walk = Vec::new();
            let mut next = Some(start).filter(|square| !visited[square.index()]);
            while let Some(square) = next {
                visited[square.index()] = true;
                walk.push(square);
                next =
                    onward.get(&square).into_iter().flatten().copied().filter(|s| !visited[s.index()]).min();
            }
            walks.extend((!walk.is_empty()).then_some(walk));
        }
        walks
    }
}

impl FromIterator<Variable> for Placement {
    fn from_iter<I: IntoIterator<Item = Variable>>(variables: I) -> Placement {
        fn sorted(mut variables: Vec<Variable>) -> Placement {
            variables.sort_unstable();
            variables.dedup();
            Placement(variables)
        }
        sorted(variables.into_iter().collect())
    }
}

impl Ord for Placement {
    fn cmp(&self, other: &Placement) -> Ordering {
        let first_difference = self.0.iter().zip(&other.0).map(|(a, b)| a.cmp(b)).find(|order| order.is_ne());
        first_difference.unwrap_or(other.0.len().cmp(&self.0.len()))
    }
}

impl PartialOrd for Placement {
    fn partial_cmp(&self, other: &Placement) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
