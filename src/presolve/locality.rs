//! Which variables belong together, so that a counter counts them together.
//!
//! A solver can only learn facts about the partial sums that a counter names. "This colour needs 14 knights"
//! and "this corner needs 3" are short to prove; facts about the first few ranks are not.

use itertools::Itertools;

use super::component_of;
use crate::logic::{Inequality, Term, Variable};
use crate::problem::Problem;
use crate::puzzle::Decision;

/// File, rank and level.
type Point = [f32; 3];

#[derive(Clone, Copy)]
struct Place {
    /// The least variable that local constraints link to this one.
    component: usize,
    /// The kind or route; for a gate, that of its first input.
    owner: usize,
    point: Point,
}

pub struct Locality(Vec<Place>);

impl Locality {
    pub fn new(problem: &Problem) -> Locality {
        let layout = &problem.layout;
        let point = |square| layout.board.coordinates(square).map(|coordinate| coordinate as f32);
        let owner = |variable| match layout.decision(variable) {
            Decision::Piece(kind, _) => kind.0,
            Decision::Copy(tile, _) => layout.kinds + tile.0,
            Decision::Step(route, _) => layout.kinds + layout.tiles.len() + route.0,
        };
        let place = |variable| (owner(variable), centre(layout.squares(variable).into_iter().map(point)));
        let mut places: Vec<(usize, Point)> = layout.variables().map(place).collect();
        for (_, gate) in problem.circuit.gates() {
            let inputs = gate.inputs().map(|input| places[input.variable().index()]);
            let owner = inputs.clone().next().map_or(0, |(owner, _)| owner);
            places.push((owner, centre(inputs.map(|(_, point)| point))));
        }
        let places = places.into_iter().zip(components(problem));
        Locality(places.map(|((owner, point), component)| Place { component, owner, point }).collect())
    }

    /// Puts a helper variable in the midst of the terms that it counts.
    pub fn adopt(&mut self, helper: Variable, terms: &[Term]) {
        let places = terms.iter().map(|term| self.0[term.literal.variable().index()]);
        let place = Place {
            point: centre(places.map(|place| place.point)),
            ..self.0[terms[0].literal.variable().index()]
        };
        self.0.resize(self.0.len().max(helper.index() + 1), place);
        self.0[helper.index()] = place;
    }

    /// Reorders two or more groups of terms, and gives the length of the first of two parts: by weight if
    /// they differ in it, else by component, else by kind, else across the longest side of their region.
    pub fn halve<T>(&self, groups: &mut [T], terms: impl Fn(&T) -> &[Term]) -> usize {
        let place = |term: &Term| self.0[term.literal.variable().index()];
        let point = |group: &T| centre(terms(group).iter().map(|term| place(term).point));
        let length = |axis: usize| {
            let span = groups.iter().map(|group| point(group)[axis]).minmax().into_option();
            span.map_or(0.0, |(least, most)| most - least)
        };
        let axis = (0..3).max_by(|&a, &b| length(a).total_cmp(&length(b))).expect("there are axes");
        let keys: [&dyn Fn(&T) -> i64; 4] = [
            &|group| terms(group)[0].weight,
            &|group| place(&terms(group)[0]).component as i64,
            &|group| place(&terms(group)[0]).owner as i64,
            &|group| (point(group)[axis] * 16.0) as i64,
        ];
        let middle = groups.len() / 2;
        let Some(key) = keys.into_iter().find(|key| !groups.iter().map(key).all_equal()) else {
            return middle;
        };
        groups.sort_by_cached_key(key);
        let cuts = (1..groups.len()).filter(|&cut| key(&groups[cut - 1]) != key(&groups[cut]));
        cuts.min_by_key(|cut| cut.abs_diff(middle)).unwrap_or(middle)
    }
}

fn centre(points: impl Iterator<Item = Point>) -> Point {
    let (mut sum, mut count) = ([0.0; 3], 0.0);
    for point in points {
        sum = std::array::from_fn(|axis| sum[axis] + point[axis]);
        count += 1.0;
    }
    sum.map(|total| total / count)
}

/// For each variable, the least one in its component. A count over much of the board links nothing.
fn components(problem: &Problem) -> Vec<usize> {
    let is_local = |row: &&Inequality| row.is_clause() || 2 * row.terms().len() < problem.layout.board.area();
    component_of(problem, problem.inequalities().filter(is_local), std::iter::empty())
}
