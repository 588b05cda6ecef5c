//! Chooses how to refute a goal.
//!
//! The linear relaxation goes first, since its proof is one step. The size of a tree search can be estimated, and that
//! of clause learning cannot. So clause learning is tried next, for a small share of the search's estimate, in rounds
//! of growing effort. Effort is counted and never timed, so on one thread the same goal always gives the same proof.

use std::fs::File;
use std::io::Write;
use std::ops::RangeInclusive;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::clauses::Tactic;
use super::cuts;
use super::goal::{Goal, unwritable};
use super::lp::{Relaxation, relax};
use super::search::{Prepared, Strategy};
use crate::error::{Error, Result};
use crate::runtime::Control;
use crate::scratch::Scratch;
use crate::threads::in_parallel;

/// About what it takes to learn a clause and log it.
const TICKS_PER_CLAUSE: f64 = 30_000.0;
/// The share of the search's estimate that each tactic of clause learning gets.
const TRIAL_SHARE: f64 = 1.0 / 32.0;
/// A trial of fewer learnt clauses is not worth its encoding.
const LEAST_EFFORT: f64 = 500.0;
/// The most clauses that a tactic may learn in the first round. Each round allows four times as many.
const FIRST_EFFORT: f64 = 400_000.0;
/// Subtour cuts bring a route's symmetry, so they get the effort of several tactics, unless the search is tiny.
const ROUTE_TRIALS: f64 = 4.0;
const LEAST_ROUTE_EFFORT: f64 = 20_000.0;
const LEAST_ROUTE_TICKS: f64 = 1e6;
/// The ticks for the first estimate of each strategy, and the most for a later one.
const FIRST_SAMPLE: u64 = 5_000_000;
const LARGEST_SAMPLE: f64 = 2e9;
/// The ticks that the linear relaxation may take in the first round.
const RELAXATION_TICKS: RangeInclusive<f64> = 5e7..=4e9;
/// With no rounds left, a search of up to about ten days of one core is preferred to cube and conquer.
const LARGEST_SEARCH: f64 = 1e15;
/// A part should take about a fifth of a second, within these limits on their number.
const TICKS_PER_PART: f64 = 1e8;
const MOST_PARTS: usize = 4096;
const CLAUSE_LEARNING_PARTS: usize = 64;

/// How the parts of a proof are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    Search(Strategy),
    /// Clause learning, under the cubes of a search's tree.
    CubeAndConquer(Strategy),
}

impl Method {
    /// For a search of so many ticks.
    fn for_search(strategy: Strategy, ticks: f64) -> Method {
        if ticks <= LARGEST_SEARCH { Method::Search(strategy) } else { Method::CubeAndConquer(strategy) }
    }

    pub(super) fn strategy(self) -> Strategy {
        let (Method::Search(strategy) | Method::CubeAndConquer(strategy)) = self;
        strategy
    }
}

/// The method for a proof that must be in parts.
pub fn choose_method(goal: Goal, control: &Control) -> Result<Method> {
    let (strategy, ticks) = Prepared::new(goal, control)?.best_strategy(FIRST_SAMPLE, control)?;
    Ok(Method::for_search(strategy, ticks))
}

pub enum Plan {
    /// A file with all the steps of a refutation.
    Proved(Scratch),
    InParts(Method, usize),
}

impl Plan {
    pub fn of_steps(steps: &str, folder: &Path) -> Result<Plan> {
        let (draft, mut file) = Scratch::draft_of(&folder.join("steps")).map_err(unwritable)?;
        file.write_all(steps.as_bytes()).map(|()| Plan::Proved(draft)).map_err(unwritable)
    }
}

pub struct Planner<'a> {
    pub goal: Goal<'a>,
    /// Where attempts are written.
    pub folder: &'a Path,
    /// After so many rounds the proof is split, whatever its estimate, so that work can be saved and shared.
    pub rounds: i32,
    pub threads: usize,
    pub control: &'a Control,
}

impl Planner<'_> {
    pub fn plan(&self) -> Result<Plan> {
        let prepared = Prepared::new(self.goal, self.control)?;
        let (mut strategy, mut ticks) = prepared.best_strategy(FIRST_SAMPLE, self.control)?;
        let (mut tried, mut tried_cuts, mut may_relax) = (0.0, 0.0, true);
        for round in 0..self.rounds {
            let allowed =
                (ticks / 4.0).clamp(*RELAXATION_TICKS.start(), RELAXATION_TICKS.end() * 4f64.powi(round));
            match may_relax.then(|| relax(self.goal, allowed as u64, self.control)).transpose()? {
                Some(Relaxation::Refutes(steps)) => return Plan::of_steps(&steps, self.folder),
                outcome => may_relax = matches!(outcome, Some(Relaxation::TooDear)),
            }
            let fair = ticks * TRIAL_SHARE / TICKS_PER_CLAUSE;
            if let Some(routes) = self.goal.routes.filter(|_| ticks > LEAST_ROUTE_TICKS) {
                let effort = (fair * ROUTE_TRIALS).clamp(LEAST_ROUTE_EFFORT, FIRST_EFFORT * 4f64.powi(round));
                if effort > 2.0 * tried_cuts {
                    tried_cuts = effort;
                    let (draft, file) = self.draft()?;
                    if cuts::attempt(
                        self.goal,
                        routes,
                        (effort * TICKS_PER_CLAUSE) as u64,
                        file,
                        self.control,
                    )? {
                        return Ok(Plan::Proved(draft));
                    }
                }
            }
            // The estimate is noisy, so a trial near its fair share is enough.
            if fair < LEAST_EFFORT.max(2.0 * tried) {
                break;
            }
            tried = fair.min(FIRST_EFFORT * 4f64.powi(round));
            if let Some(steps) = self.learn_clauses((tried * TICKS_PER_CLAUSE) as u64)? {
                return Ok(Plan::Proved(steps));
            }
            // Few paths tend to underestimate a tree, so it is sampled again before more is staked on it.
            let sample = (tried * TICKS_PER_CLAUSE / 8.0).min(LARGEST_SAMPLE) as u64;
            if sample > 2 * FIRST_SAMPLE {
                (strategy, ticks) = prepared.best_strategy(sample, self.control)?;
            }
        }
        let method = Method::for_search(strategy, ticks);
        let parts = match method {
            Method::Search(_) => ((ticks / TICKS_PER_PART) as usize).clamp(1, MOST_PARTS),
            Method::CubeAndConquer(_) => CLAUSE_LEARNING_PARTS,
        };
        Ok(Plan::InParts(method, parts))
    }

    fn draft(&self) -> Result<(Scratch, File)> {
        Scratch::draft_of(&self.folder.join("steps")).map_err(unwritable)
    }

    /// Tries every tactic. The first to succeed stops the others.
    fn learn_clauses(&self, effort: u64) -> Result<Option<Scratch>> {
        let (tactics, race) = (Tactic::all_for(self.goal), self.control.child());
        let found = std::sync::OnceLock::new();
        let outcome = in_parallel(tactics.len(), self.threads, |index| {
            race.check()?;
            let (draft, file) = self.draft()?;
            if tactics[index].attempt(self.goal, effort, file, &race)? {
                found.get_or_init(|| draft);
                race.stop();
            }
            Ok(())
        });
        match (found.into_inner(), outcome) {
            (Some(steps), Ok(()) | Err(Error::Stopped)) => Ok(Some(steps)),
            (_, outcome) => outcome.map(|()| None),
        }
    }
}
