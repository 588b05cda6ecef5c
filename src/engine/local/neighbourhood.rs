//! Large neighbourhood search: an exact engine rearranges a window of the board, and the rest stays as it is.
//!
//! A window grows when the engine finishes within its allowance, and shrinks when it does not.

use fastrand::Rng;
use itertools::Itertools;

use super::Step;
use crate::board::{Board, Square};
use crate::engine::Engine;
use crate::engine::strategy::restriction::{Ending, Restriction};
use crate::error::Result;
use crate::logic::Inequality;
use crate::presolve::Subproblem;
use crate::problem::Problem;
use crate::puzzle::Placement;
use crate::runtime::{Context, Incumbent, Ticks};

pub struct Neighbourhoods {
    engine: Box<dyn Engine>,
    /// The number of squares in a window.
    size: f64,
    allowance: Ticks,
    /// As good as the incumbent, from which it drifts by equally good rearrangements.
    current: Option<(Placement, i64)>,
    random: Rng,
}

impl Neighbourhoods {
    pub fn new(engine: Box<dyn Engine>, random: Rng, context: Context) -> Neighbourhoods {
        Neighbourhoods {
            engine,
            size: 16.0,
            allowance: context.config.neighbourhood_work,
            current: None,
            random,
        }
    }

    /// By square. It holds those nearest to a random one, by a distance that is stretched at random, so that strips
    /// occur as well as blocks; or, now and then, any squares.
    fn window(&mut self, board: Board) -> Vec<bool> {
        let random = &mut self.random;
        let centre = board.coordinates(Square::new(random.usize(..board.area())));
        let (stretch, noise) =
            (centre.map(|_| 4f64.powf(random.f64())), if random.u8(..4) == 0 { 1e6 } else { 1.0 });
        let distance = |&square: &Square| {
            let apart =
                |axis: usize| board.coordinates(square)[axis].abs_diff(centre[axis]) as f64 * stretch[axis];
            (16.0 * ((0..3).map(apart).fold(0.0, f64::max) + noise * random.f64())) as u64
        };
        let mut is_inside = vec![false; board.area()];
        let nearest = board.squares().sorted_by_cached_key(distance).take(self.size as usize);
        nearest.for_each(|square| is_inside[square.index()] = true);
        is_inside
    }

    pub async fn step(
        &mut self,
        problem: &Problem,
        incumbent: &Incumbent,
        context: Context<'_>,
    ) -> Result<Step> {
        if self.current.as_ref().map(|current| current.1) != incumbent.cost() {
            self.current = incumbent.best();
        }
        context.pay(50 * problem.size() as Ticks).await?;
        let window = self.window(problem.layout.board);
        let (subproblem, is_whole) = match &self.current {
            Some((current, cost)) => rearrangements(problem, &window, current, *cost),
            None => (Subproblem::whole(problem.clone()), true),
        };
        let restriction = Restriction::new(subproblem, context).await?;
        let (ending, found) =
            restriction.improve(&*self.engine, self.allowance, problem, incumbent, context).await?;
        if found.is_some() {
            self.current = found;
        }
        context.count("neighbourhoods", 1);
        match ending {
            Ending::Declined => return Ok(Step::Exhausted),
            Ending::Finished if is_whole => return Ok(Step::Proved),
            Ending::Finished => self.size = (self.size * 1.1 + 1.0).min(window.len() as f64),
            Ending::OutOfWork => {
                self.size = (self.size / 1.2).max(4.0);
                // The allowance creeps up, so that a window can come to be the whole board.
                self.allowance += self.allowance / if self.current.is_some() { 16 } else { 1 };
            }
        }
        Ok(Step::Open)
    }
}

/// Other placements that agree with the current one outside the window, and cost no more. If the window holds every
/// variable they are all the cheaper placements instead, and the flag is set.
fn rearrangements(problem: &Problem, window: &[bool], current: &Placement, cost: i64) -> (Subproblem, bool) {
    let layout = &problem.layout;
    let is_inside = |variable| layout.squares(variable).iter().all(|square| window[square.index()]);
    let is_inside = layout.variables().map(is_inside).collect_vec();
    if !is_inside.contains(&false) {
        return (Subproblem::whole(problem.clone().costing_at_most(cost - 1)), true);
    }
    let Subproblem { problem, lift } = problem.fixing(|v| (!is_inside[v.index()]).then(|| current.holds(v)));
    // Some piece must go or some empty place be filled, whichever there are fewer of.
    let inside = layout.variables().filter(|variable| is_inside[variable.index()]);
    let (held, empty): (Vec<_>, Vec<_>) = inside.partition(|&variable| current.holds(variable));
    let changed = if held.len() < empty.len() && !held.is_empty() { held } else { empty };
    let change = Inequality::clause(changed.into_iter().map(|v| lift.image(v.is(!current.holds(v)))));
    (Subproblem { problem: problem.costing_at_most(cost).restricted([change]), lift }, false)
}
