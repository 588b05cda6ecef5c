//! The count of light and dark squares, found from the structure of a route's moves.
//!
//! If the squares can be given two colours so that every step changes colour, a closed route visits equally
//! many of each, and an open one has a square to spare only of a colour that both its ends have. Clause
//! learning needs exponential time to see this. Everything here follows from the constraints, so it changes
//! no placement; exports and certificates do without it.

use itertools::Itertools;

use super::Propagator;
use crate::error::Result;
use crate::logic::{Inequality, Literal, Sum};
use crate::problem::{Constraint, Problem, Source};
use crate::puzzle::Route;

/// Probing ends once so many literals have been assigned in vain.
const MOST_PROBED: usize = 400_000;
/// Probing reads no constraint with more levels of gates than this. Those that say where a route goes and
/// ends have few, and the numbering of its steps has a great many.
const DEEPEST_PROBED: usize = 6;

/// What a square is to a route.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    pub visited: Literal,
    pub start: Literal,
    pub end: Literal,
}

/// A problem with what follows from the shape of its routes stated, so that propagation can use it.
pub struct Coloured {
    pub problem: Problem,
    /// By route that must be connected, then by square.
    pub stops: Vec<Vec<Stop>>,
}

impl Problem {
    /// Whether the colours show that there is no placement.
    pub fn is_refuted_by_colours(&self) -> Result<bool> {
        Ok(self.connected.iter().any(|&route| self.colours(route).is_some()) && self.coloured()?.is_none())
    }

    /// `None` if propagation then shows that there is no placement.
    pub fn coloured(&self) -> Result<Option<Coloured>> {
        let mut problem = self.clone();
        if self.connected.is_empty() {
            return Ok(Some(Coloured { problem, stops: Vec::new() }));
        }
        let stops = self.connected.iter().map(|&route| problem.state_shape(route)).collect_vec();
        let Some(facts) = problem.probe(&stops.concat())? else { return Ok(None) };
        let facts = facts.into_iter().map(|fact| Inequality::clause([fact]));
        problem
            .constraints
            .extend(facts.map(|inequality| Constraint { inequality, source: Source::Restriction }));
        Ok(Some(Coloured { problem, stops }))
    }

    /// For each square, one of two colours such that every step changes colour.
    fn colours(&self, route: Route) -> Option<Vec<bool>> {
        let mut neighbours = vec![Vec::new(); self.layout.board.area()];
        for (_, step) in self.layout.steps(route) {
            neighbours[step.from.index()].push(step.to.index());
            neighbours[step.to.index()].push(step.from.index());
        }
        let mut colours = vec![None; neighbours.len()];
        for first in 0..colours.len() {
            let mut pending = vec![(first, colours[first].unwrap_or(true))];
            while let Some((square, colour)) = pending.pop() {
                match colours[square].replace(colour) {
                    None => pending.extend(neighbours[square].iter().map(|&next| (next, !colour))),
                    Some(known) if known != colour => return None,
                    Some(_) => {}
                }
            }
        }
        colours.into_iter().collect()
    }

    /// States how many steps each visited square needs, and the count of colours.
    fn state_shape(&mut self, route: Route) -> Vec<Stop> {
        let mut sides = vec![(Vec::new(), Vec::new()); self.layout.board.area()];
        for (variable, step) in self.layout.steps(route) {
            sides[step.to.index()].0.push(variable.positive());
            sides[step.from.index()].1.push(variable.positive());
        }
        let closed = self.layout.routes[route.0].closed;
        let (mut stops, mut rows) = (Vec::new(), Vec::new());
        for (entries, exits) in &sides {
            let stop = self.stop(closed, entries, exits);
            let links = match closed {
                true => [&entries[..], exits].concat(),
                false => self.links(route, entries, exits),
            };
            let escapes = [stop.start, stop.end, !stop.visited, !stop.visited];
            rows.push(Sum::count(links.into_iter().chain(escapes)).at_least(2));
            for (steps, escape) in [(entries, stop.start), (exits, stop.end)].into_iter().filter(|_| !closed)
            {
                rows.push(Inequality::clause(steps.iter().copied().chain([escape, !stop.visited])));
            }
            stops.push(stop);
        }
        rows.push(Sum::count(stops.iter().map(|stop| stop.start)).at_most(1));
        rows.push(Sum::count(stops.iter().map(|stop| stop.end)).at_most(1));
        rows.extend(
            self.colours(route).into_iter().flat_map(|colours| colour_counts(closed, &stops, &colours)),
        );
        let rows = rows.into_iter().filter(|row| row.as_constant() != Some(true));
        self.constraints
            .extend(rows.map(|inequality| Constraint { inequality, source: Source::Connected(route) }));
        stops
    }

    fn stop(&mut self, closed: bool, entries: &[Literal], exits: &[Literal]) -> Stop {
        let visited = self.circuit.or(entries.iter().chain(exits).copied());
        let mut only = |some: &[Literal], none: &[Literal]| {
            if closed {
                return Literal::FALSE;
            }
            let some = self.circuit.or(some.iter().copied());
            self.circuit.and(none.iter().map(|&step| !step).chain([some]))
        };
        Stop { visited, start: only(exits, entries), end: only(entries, exits) }
    }

    /// For each neighbour of a square on an open route, whether a step joins the two, either way.
    fn links(&mut self, route: Route, entries: &[Literal], exits: &[Literal]) -> Vec<Literal> {
        let first = self.layout.steps(route).next().map_or(0, |(variable, _)| variable.index());
        let step = |literal: Literal| self.layout.routes[route.0].steps[literal.variable().index() - first];
        let entries = entries.iter().map(|&entry| (step(entry).from, entry));
        let steps = entries.chain(exits.iter().map(|&exit| (step(exit).to, exit))).sorted().collect_vec();
        let pairs = steps.chunk_by(|a, b| a.0 == b.0);
        pairs.map(|pair| self.circuit.or(pair.iter().map(|&(_, step)| step))).collect()
    }

    /// What must hold of the stops because the opposite fails at once; `None` if both fail.
    fn probe(&self, stops: &[Stop]) -> Result<Option<Vec<Literal>>> {
        let depths = self.circuit.depths();
        let is_shallow = |literal: Literal| depths[literal.variable().index()] <= DEEPEST_PROBED;
        let shallow = self.inequalities().filter(|inequality| inequality.literals().all(is_shallow));
        let Some(mut propagator) = Propagator::new(&self.circuit, shallow)? else { return Ok(None) };
        let guesses: [fn(&Stop) -> Literal; 5] =
            [|s| !s.visited, |s| !s.start, |s| !s.end, |s| s.start, |s| s.end];
        let guesses = guesses.into_iter().flat_map(|guess| stops.iter().map(guess));
        let (mut facts, mut wasted) = (Vec::new(), 0);
        for guess in guesses.filter(|guess| guess.as_constant().is_none()) {
            let mark = propagator.mark();
            let is_possible = wasted > MOST_PROBED || propagator.assume([guess]);
            wasted += if is_possible { propagator.since(mark).len() } else { 0 };
            propagator.backtrack(mark);
            if !is_possible {
                facts.push(!guess);
                if !propagator.assume([!guess]) {
                    return Ok(None);
                }
            }
        }
        Ok(Some(facts))
    }
}

/// The visited squares of one colour, less those of the other, plus the ends on the other, make 1 on an open
/// route and 0 on a closed one. Either colour's equation implies the other's, but not by propagation.
fn colour_counts(closed: bool, stops: &[Stop], colours: &[bool]) -> Vec<Inequality> {
    let equation = |own: bool| {
        let terms = stops.iter().zip(colours).flat_map(|(stop, &colour)| match colour == own {
            true => vec![(1, stop.visited)],
            false => vec![(-1, stop.visited), (1, stop.start), (1, stop.end)],
        });
        let surplus = Sum::new(terms, -i64::from(!closed)).expect("a count is small");
        [surplus.at_least(0), surplus.at_most(0)]
    };
    [true, false].into_iter().flat_map(equation).unique().collect()
}
