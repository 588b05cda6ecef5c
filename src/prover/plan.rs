//! Chooses how to refute a goal.
//!
//! The linear relaxation and parity go first, since they are quick if they work at all. Then comes the method of the
//! engine that found the answer. The size of a tree search can be estimated, and that of the other provers' proofs
//! cannot. So those are tried next, for a small share of the search's estimate, in rounds of growing effort. Effort is
//! counted and never timed, so on one thread the same puzzle always gives the same proof.

use std::collections::BTreeMap;
use std::io::Write;
use std::ops::RangeInclusive;
use std::path::Path;

use itertools::chain;
use serde::{Deserialize, Serialize};

use super::clauses::Tactic;
use super::forecast::{announce_attempt, announce_size};
use super::goal::{Goal, unwritable};
use super::lp::{Relaxation, relax};
use super::search::{Prepared, Strategy, dolls};
use super::{branch, cuts, parity, states};
use crate::error::{Error, Result};
use crate::platform::files::File;
use crate::runtime::{Context, Control, Meter, Ticks};
use crate::scratch::Scratch;
use crate::threads::in_parallel;

/// The share of the search's estimate that each tactic of clause learning gets.
const TRIAL_SHARE: f64 = 1.0 / 32.0;
/// A shorter trial is not worth its encoding.
const LEAST_EFFORT: f64 = 1.5e7;
/// The most that a tactic gets in the first round. Each round allows four times as much.
const FIRST_EFFORT: f64 = 1.2e10;
/// The winner's method gets so many times the work of finding the answer, and this much more.
const LEAD_FACTOR: f64 = 4.0;
const LEAD_EFFORT: f64 = 3e8;
/// In a round, another prover gets so many times the effort of a tactic: more if the winner suggests it.
const SUGGESTED_SHARE: f64 = 2.0;
const OTHER_SHARE: f64 = 0.25;
/// Subtour cuts bring a route's symmetry, so they get the effort of several tactics, unless the search is tiny.
const ROUTE_TRIALS: f64 = 4.0;
const LEAST_ROUTE_EFFORT: f64 = 6e8;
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
/// About how much of a proof a tick of search, and one of clause learning, writes.
const SEARCH_BYTES: f64 = 0.05;
const CLAUSE_BYTES: f64 = 0.02;

/// The provers that write a whole proof, or give up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Prover {
    Relaxation,
    Parity,
    Cuts,
    Clauses,
    BranchAndBound,
    Dolls,
    States,
}

/// The tree searches that have a bound of their own.
const BOUNDS: [Prover; 2] = [Prover::Dolls, Prover::BranchAndBound];

impl Prover {
    /// What `--stats` calls it.
    fn name(self) -> &'static str {
        match self {
            Prover::Relaxation => "proofs by the relaxation",
            Prover::Parity => "proofs by parity",
            Prover::Cuts => "proofs by cuts",
            Prover::Clauses => "proofs by clause learning",
            Prover::BranchAndBound => "proofs by branch and bound",
            Prover::Dolls => "proofs by dolls",
            Prover::States => "proofs by states",
        }
    }
}

/// How the answer was found.
#[derive(Clone, Copy)]
pub struct Lead {
    pub engine: &'static str,
    /// That of all the engines.
    pub work: Ticks,
}

impl Lead {
    pub const NONE: Lead = Lead { engine: "", work: 0 };

    /// The search's own method is the tree search, which needs no trial.
    fn prover(self) -> Option<Prover> {
        match self.engine {
            "cdcl" | "lex-leader" | "sat" => Some(Prover::Clauses),
            "branch-and-bound" | "mip" => Some(Prover::BranchAndBound),
            "bands" => Some(Prover::Dolls),
            "frontier" => Some(Prover::States),
            _ => None,
        }
    }

    /// Where the search has won and its tree is too large to write down, a better bound may shrink that.
    fn suggests(self, prover: Prover) -> bool {
        self.prover() == Some(prover) || self.engine == "search" && BOUNDS.contains(&prover)
    }

    /// The trials of a round, in order. The states never go before clause learning, since for the same
    /// effort their proof is several times as long.
    fn round(self, effort: f64) -> impl Iterator<Item = (Prover, f64)> {
        let (suggested, others): (Vec<_>, Vec<_>) = BOUNDS.into_iter().partition(|&it| self.suggests(it));
        let share = move |prover| match prover {
            Prover::Clauses => 1.0,
            _ if self.suggests(prover) => SUGGESTED_SHARE,
            _ => OTHER_SHARE,
        };
        chain!(suggested, [Prover::Clauses], others, [Prover::States, Prover::Parity])
            .map(move |prover| (prover, effort * share(prover)))
    }
}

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
    pub lead: Lead,
    /// Where attempts are written.
    pub folder: &'a Path,
    /// After so many rounds the proof is split, whatever its estimate, so that work can be saved and shared.
    pub rounds: i32,
    pub threads: usize,
    pub control: &'a Control,
}

impl Planner<'_> {
    pub fn plan(&self) -> Result<Plan> {
        let mut trials = Trials { planner: self, efforts: BTreeMap::new() };
        let usual = LEAD_FACTOR * self.lead.work as f64 + LEAD_EFFORT;
        // A route's own prover is that by cuts.
        let lead = self.lead.prover().filter(|_| self.goal.routes.is_none());
        let first = [(Prover::Relaxation, *RELAXATION_TICKS.start()), (Prover::Parity, usual)];
        if let Some(steps) = trials.run(first.into_iter().chain(lead.map(|lead| (lead, usual))))? {
            return Ok(Plan::Proved(steps));
        }
        let prepared = Prepared::new(self.goal, self.control)?;
        let (mut strategy, mut ticks) = prepared.best_strategy(FIRST_SAMPLE, self.control)?;
        let mut tried = 0.0;
        for round in 0..self.rounds {
            let (fair, growth) = (ticks * TRIAL_SHARE, 4f64.powi(round));
            let (most, effort) = (FIRST_EFFORT * growth, fair.min(FIRST_EFFORT * growth));
            let relaxation = (ticks / 4.0).clamp(*RELAXATION_TICKS.start(), RELAXATION_TICKS.end() * growth);
            let cuts = if self.goal.routes.is_some() && ticks > LEAST_ROUTE_TICKS {
                (fair * ROUTE_TRIALS).clamp(LEAST_ROUTE_EFFORT, most)
            } else {
                0.0
            };
            // If the search is far longer than the answer took, one of these may have the bound that it lacks.
            let brief = if ticks > 2.0 * usual { usual / 2.0 } else { 0.0 };
            let early = [(Prover::Relaxation, relaxation), (Prover::Cuts, cuts)];
            if let Some(steps) = trials.run(early.into_iter().chain(BOUNDS.map(|prover| (prover, brief))))? {
                return Ok(Plan::Proved(steps));
            } else if fair < LEAST_EFFORT.max(2.0 * tried) {
                // The estimate is noisy, so a trial near its fair share is enough.
                break;
            }
            tried = effort;
            announce_attempt(effort * CLAUSE_BYTES, self.control);
            if let Some(steps) = trials.run(self.lead.round(effort))? {
                return Ok(Plan::Proved(steps));
            }
            // Few paths tend to underestimate a tree, so it is sampled again before more is staked on it.
            let sample = (effort / 8.0).min(LARGEST_SAMPLE) as u64;
            if sample > 2 * FIRST_SAMPLE {
                (strategy, ticks) = prepared.best_strategy(sample, self.control)?;
            }
        }
        let method = Method::for_search(strategy, ticks);
        let parts = match method {
            Method::Search(_) => ((ticks / TICKS_PER_PART) as usize).clamp(1, MOST_PARTS),
            Method::CubeAndConquer(_) => CLAUSE_LEARNING_PARTS,
        };
        if let Method::Search(_) = method {
            self.control.stats().add("prover", "proofs by tree search", 1);
            announce_size(ticks * SEARCH_BYTES, self.control);
        }
        Ok(Plan::InParts(method, parts))
    }

    /// A file with a whole refutation. The error says whether more effort could help.
    pub fn attempt(&self, prover: Prover, effort: Ticks) -> Result<Scratch> {
        let (goal, meter) = (self.goal, Meter::default());
        let context =
            Context { stage: "prover", deadline: Some(effort), ..Context::alone(self.control, &meter) };
        let (draft, mut file) = self.draft()?;
        match prover {
            Prover::Relaxation => match relax(goal, effort, self.control)? {
                Relaxation::Refutes(steps) => file.write_all(steps.as_bytes()).map_err(unwritable),
                Relaxation::TooWeak => Err(Error::declined("the relaxation is too weak")),
                Relaxation::TooDear => Err(Error::OutOfWork),
            },
            Prover::Parity => parity::refute(goal, file, context),
            Prover::Cuts => {
                let routes = goal.routes.ok_or_else(|| Error::declined("no route hides a symmetry"))?;
                cuts::attempt(goal, routes, effort, file, self.control)?.then_some(()).ok_or(Error::OutOfWork)
            }
            Prover::Clauses => return self.learn_clauses(effort)?.ok_or(Error::OutOfWork),
            Prover::BranchAndBound => branch::refute(goal, file, self.folder, context),
            Prover::Dolls => dolls::refute(goal, file, context),
            Prover::States => states::refute(goal, file, context),
        }?;
        Ok(draft)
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

/// The attempts so far.
struct Trials<'a> {
    planner: &'a Planner<'a>,
    /// The most that each prover has had. It is infinite if no effort would do.
    efforts: BTreeMap<Prover, f64>,
}

impl Trials<'_> {
    /// Tries each prover in turn, unless it has failed with about that much effort before.
    fn run(&mut self, trials: impl Iterator<Item = (Prover, f64)>) -> Result<Option<Scratch>> {
        for (prover, effort) in trials {
            let before = self.efforts.entry(prover).or_default();
            if effort < LEAST_EFFORT.max(1.5 * *before) {
                continue;
            }
            *before = match self.planner.attempt(prover, effort as Ticks) {
                Err(Error::OutOfWork) => effort,
                Err(Error::Declined(_)) => f64::INFINITY,
                Err(Error::TooLarge(_)) if prover != Prover::Clauses => f64::INFINITY,
                outcome => {
                    self.planner.control.stats().add("prover", prover.name(), 1);
                    return outcome.map(Some);
                }
            };
        }
        Ok(None)
    }
}
