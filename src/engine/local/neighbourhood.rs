//! Large neighbourhood search: an exact engine rearranges a window of the board, and the rest stays as it is.
//!
//! A window grows when the engine finishes within its allowance, and shrinks when it does not.

use fastrand::Rng;
use itertools::Itertools;

use super::{Step, attempt};
use crate::board::{Board, Square};
use crate::compile::Problem;
use crate::engine::Engine;
use crate::error::Result;
use crate::logic::Inequality;
use crate::model::Placement;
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
        let layout = &problem.layout;
        if self.current.as_ref().map(|current| current.1) != incumbent.cost() {
            self.current = incumbent.best();
        }
        let window = self.window(layout.board);
        let (mut restrictions, mut is_whole) = (Vec::new(), true);
        if let Some((current, cost)) = &self.current {
            let (inside, outside): (Vec<_>, Vec<_>) = layout
                .variables()
                .partition(|&v| layout.squares(v).iter().all(|square| window[square.index()]));
            is_whole = outside.is_empty();
            restrictions.extend(outside.into_iter().map(|v| Inequality::clause([v.is(current.holds(v))])));
            restrictions
                .extend(problem.cost.iter().flat_map(|sum| problem.limit(sum, cost - i64::from(is_whole))));
            // Some piece must go or some empty place be filled, whichever there are fewer of.
            let (held, empty): (Vec<_>, Vec<_>) = inside.into_iter().partition(|&v| current.holds(v));
            let changed = if held.len() < empty.len() && !held.is_empty() { held } else { empty };
            let change = Inequality::clause(changed.into_iter().map(|v| v.is(!current.holds(v))));
            restrictions.extend((!is_whole).then_some(change));
        }
        let (restricted, found) = (problem.clone().restricted(restrictions), Incumbent::default());
        let is_finished = attempt(&*self.engine, &restricted, &found, self.allowance, context).await;
        if let Some((placement, cost)) = found.best() {
            incumbent.offer(placement.clone(), cost);
            self.current = Some((placement, cost));
        }
        let Some(is_finished) = is_finished? else { return Ok(Step::Exhausted) };
        context.count("neighbourhoods", 1);
        self.size = if is_finished { self.size * 1.1 + 1.0 } else { (self.size / 1.2).max(4.0) };
        self.size = self.size.min(layout.board.area() as f64);
        // The allowance creeps up, so that a window can come to be the whole board.
        self.allowance +=
            if is_finished { 0 } else { self.allowance / if self.current.is_some() { 16 } else { 1 } };
        Ok(if is_finished && is_whole { Step::Proved } else { Step::Open })
    }
}
