//! The referee's verdict on a position that someone has written: each rule that it breaks, and where.

use super::{Verdict, confirmed, offending_squares};
use crate::board::Square;
use crate::error::Result;
use crate::position::Misstep;
use crate::puzzle::{Origin, Placement, Puzzle, Route};

/// A rule that the position breaks, and where.
pub struct Breach {
    pub origin: Origin,
    pub squares: Vec<Square>,
}

pub struct Ruling {
    pub placement: Placement,
    pub score: Option<i64>,
    pub breaches: Vec<Breach>,
}

impl Ruling {
    pub fn on(puzzle: &Puzzle, position: Result<Placement, Misstep>) -> Result<Ruling> {
        Ok(match position {
            Ok(placement) => {
                let verdict = confirmed(puzzle, &placement)?;
                Ruling { breaches: breaches(puzzle, &placement, &verdict), placement, score: verdict.score }
            }
            // The other rules mean nothing on a route that is cut short.
            Err(Misstep { route, why, squares, so_far }) => {
                let breaches = vec![of_route(puzzle, route, why, squares)];
                Ruling { placement: so_far.into_iter().collect(), score: None, breaches }
            }
        })
    }
}

fn breaches(puzzle: &Puzzle, placement: &Placement, verdict: &Verdict) -> Vec<Breach> {
    let assignment = puzzle.circuit.evaluate(|variable| placement.holds(variable));
    let broken = verdict.broken.iter().map(|&rule| Breach {
        origin: puzzle.rules[rule].origin.clone(),
        squares: offending_squares(puzzle, rule, &assignment),
    });
    broken.chain(verdict.disconnected.iter().map(|&route| in_pieces(puzzle, placement, route))).collect()
}

/// Blames every walk but the first.
fn in_pieces(puzzle: &Puzzle, placement: &Placement, route: Route) -> Breach {
    let label = format!("{} is a single walk", puzzle.layout.routes[route.0].name);
    let squares = placement.walks(&puzzle.layout, route).into_iter().skip(1).flatten().collect();
    of_route(puzzle, Some(route), label, squares)
}

/// Blames a route's declaration.
fn of_route(puzzle: &Puzzle, route: Option<Route>, label: String, squares: Vec<Square>) -> Breach {
    let name = route.map(|route| puzzle.layout.routes[route.0].name.as_str());
    let declares = |origin: &&Origin| {
        let words = origin.text.split([' ', '=']);
        // With no route it is a tile, whose layer has the rules.
        origin.implied
            && name.map_or(!origin.text.starts_with("route "), |name| words.take(2).eq(["route", name]))
    };
    let declaration =
        puzzle.rules.iter().map(|rule| &rule.origin).find(declares).cloned().unwrap_or_default();
    let origin = Origin { label: Some(label.into()), instance: None, implied: true, ..declaration };
    Breach { origin, squares }
}
