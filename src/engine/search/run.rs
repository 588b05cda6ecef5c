//! One search of a tree: cut by symmetry, estimated, and shared among the threads.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::covering::WeightedSearch;
use super::estimate::Estimator;
use super::orbital::{self, Purpose};
use super::tree::{Poll, Searcher, Tree};
use crate::engine::{Cube, Outcome, Polynomial, Visitor, WorkUnit};
use crate::error::Result;
use crate::model::Placement;
use crate::runtime::{Context, Forecast, Ticks};
use crate::symmetry::Task;

/// A restart on routes may visit so many nodes for each decision variable.
const RESTART_NODES: Ticks = 2;
/// The restarts that come before any estimate.
const FIRST_RESTARTS: Ticks = 3;

#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub tree: &'a dyn Tree,
    pub task: Task<'a>,
    /// If given, only these are searched, and the group is not used.
    pub cubes: Option<&'a [Cube]>,
    pub context: Context<'a>,
}

/// Searches one cube. Breaks if the whole search is to end.
type Work<'a> = &'a (dyn Fn(&mut dyn Searcher, &Cube) -> ControlFlow<()> + Sync);

impl Run<'_> {
    pub fn count(self, so_far: &(dyn Fn(&num_bigint::BigUint) + Sync)) -> Result<Polynomial> {
        let counts = Mutex::new(Polynomial::new());
        self.search_all(&|searcher, cube| {
            let flow = searcher.search(&cube.literals, None);
            let mut counts = counts.lock().expect("no holder panics");
            for (cost, count) in searcher.take_counts() {
                *counts.entry(cost).or_default() += count * &cube.weight;
            }
            so_far(&counts.values().sum());
            flow
        })?;
        Ok(counts.into_inner().expect("no holder panics"))
    }

    pub fn enumerate(self, visit: Visitor) -> Result<()> {
        self.search_all(&|searcher, cube| {
            searcher.search(&cube.literals, Some(&mut |placement| visit(placement, &cube.weight)))
        })
    }

    /// Gives `found` a solution or, from several threads, a few; unless it is moot first.
    pub fn find(
        self,
        is_moot: &(dyn Fn() -> bool + Sync),
        found: &(dyn Fn(Placement) + Sync),
    ) -> Result<Outcome> {
        let Run { tree, context, .. } = self;
        let poll = |ticks| context.spend(ticks).is_ok() && !is_moot();
        let work = |searcher: &mut dyn Searcher, cube: &Cube| {
            let mut take_first = |placement| {
                found(placement);
                ControlFlow::Break(())
            };
            searcher.search(&cube.literals, Some(&mut take_first))
        };
        let mut random = fastrand::Rng::with_seed(0);
        let mut restarts = |allowance| self.restart(allowance, &poll, &mut random, &work);
        if let Some(outcome) = restarts(0) {
            return context.control.check().map(|()| outcome);
        }
        let cubes = self.cubes(Purpose::Find)?;
        let mut estimator = Estimator::new(tree, context, context.config.estimate_work);
        let estimate = estimator.estimate(&cubes, context.config.estimate_population, true)?;
        let allowance = (estimate.ticks as Ticks / 20).min(context.config.most_heuristic_work);
        if estimate.solution.is_none() {
            self.forecast(estimate.ticks);
        }
        let outcome = match estimate.solution.or_else(|| self.local_search(allowance, &poll)) {
            Some(solution) => {
                found(solution);
                Outcome::Open
            }
            None => match restarts(allowance) {
                Some(outcome) => outcome,
                None => self.dispatch(cubes, estimate.ticks, Purpose::Find, &poll, &work)?,
            },
        };
        context.control.check().map(|()| outcome)
    }

    /// As [`Engine::split`](crate::engine::Engine::split).
    pub fn split(self, units: usize) -> Result<Vec<WorkUnit>> {
        let config = self.context.config;
        let mut estimator =
            Estimator::new(self.tree, self.context, config.estimate_work * (4 + units as Ticks / 32));
        estimator.cut(self.cubes(Purpose::Count)?, units, config.job_population)
    }

    fn cubes(self, purpose: Purpose) -> Result<Vec<Cube>> {
        self.cubes
            .map_or_else(|| orbital::cubes(self.tree, self.task, purpose, self.context), |c| Ok(c.to_vec()))
    }

    fn forecast(self, ticks: f64) {
        self.context.forecast(Some(Forecast { remaining: ticks as Ticks, is_guess: self.tree.is_general() }));
    }

    fn search_all(self, work: Work) -> Result<()> {
        let Run { tree, context, .. } = self;
        let cubes = self.cubes(Purpose::Count)?;
        let mut estimator = Estimator::new(tree, context, context.config.estimate_work);
        let ticks = estimator.estimate(&cubes, context.config.estimate_population, false)?.ticks;
        self.forecast(ticks);
        match self.dispatch(cubes, ticks, Purpose::Count, &|ticks| context.spend(ticks).is_ok(), work)? {
            Outcome::Refuted => Ok(()),
            Outcome::Open => context.control.check(),
        }
    }

    /// Does the work on every cube, cut finer if that helps to share it out or to show its progress. Gives
    /// [`Outcome::Refuted`] if nothing broke off.
    fn dispatch(
        self,
        cubes: Vec<Cube>,
        ticks: f64,
        purpose: Purpose,
        poll: Poll,
        work: Work,
    ) -> Result<Outcome> {
        let (Run { tree, mut context, .. }, config) = (self, self.context.config);
        let is_short = ticks < config.parallel_work as f64;
        let units = if is_short {
            context.threads = 1;
            cubes.into_iter().map(|cube| WorkUnit { cube, ticks: 0.0 }).collect()
        } else {
            let worthwhile =
                ((ticks / 4.0 / config.parallel_work as f64) as usize).saturating_add(context.threads);
            let shown =
                if purpose == Purpose::Count { (ticks / config.progress_work as f64) as usize } else { 0 };
            let units = worthwhile
                .min(config.units_per_thread * context.threads)
                .max(shown.min(config.most_progress_units));
            context.control.report_share(0.0);
            // Cubes are taken to be of one size if symmetry has made enough, or if measuring them could take as
            // long as searching them.
            let is_measured = cubes.len() < units && ticks > config.estimate_work as f64;
            let allowance = if is_measured { config.estimate_work } else { 0 };
            Estimator::new(tree, context, allowance).cut(cubes, units, config.job_population.div_ceil(12))?
        };
        let (whole, done) = (units.iter().map(|unit| unit.ticks).sum::<f64>(), Mutex::new(0.0));
        let (is_over, start) = (AtomicBool::new(false), context.used());
        let poll = |ticks| poll(ticks) && !is_over.load(Relaxed);
        // Threads take the units in order, which is best first when a solution is wanted.
        context.in_parallel(
            units.len(),
            || tree.searcher(&poll),
            |searcher, index| {
                if is_over.load(Relaxed) || work(&mut **searcher, &units[index].cube).is_break() {
                    is_over.store(true, Relaxed);
                } else if !is_short {
                    let mut done = done.lock().expect("no holder panics");
                    *done += units[index].ticks;
                    let share = *done / whole.max(1.0);
                    context.control.report_share(share);
                    // The first few units say little, so the estimate counts as a fiftieth of the evidence.
                    self.forecast(
                        ((context.used() - start) as f64 + ticks / 50.0) * (1.0 - share) / (share + 0.02),
                    );
                }
                Ok(())
            },
        )?;
        Ok(if is_over.into_inner() { Outcome::Open } else { Outcome::Refuted })
    }

    /// Short searches of the whole tree, or `None` if they settle nothing. One probe meets a loose bound sooner
    /// than the tree could be cut by symmetry. A route that goes wrong early can take very long to back out of,
    /// so it gets several, with other ties.
    fn restart(
        self,
        allowance: Ticks,
        poll: Poll,
        random: &mut fastrand::Rng,
        work: Work,
    ) -> Option<Outcome> {
        let problem = self.task.problem;
        let (length, rounds) = if problem.connected.is_empty() {
            (self.context.config.probe_work, Ticks::from(allowance == 0))
        } else {
            let length = RESTART_NODES * problem.layout.decisions() as Ticks * self.tree.node_ticks()[0];
            (length, if allowance == 0 { FIRST_RESTARTS } else { allowance / length.max(1) })
        };
        let (left, is_moot) = (AtomicU64::new(0), AtomicBool::new(false));
        let poll = |ticks| {
            is_moot.store(!poll(ticks), Relaxed);
            left.store(left.load(Relaxed).saturating_sub(ticks), Relaxed);
            left.load(Relaxed) > 0 && !is_moot.load(Relaxed)
        };
        let mut searcher = (length > 0 && rounds > 0).then(|| self.tree.searcher(&poll))?;
        for round in 0..rounds {
            if allowance > 0 || round > 0 {
                searcher.shuffle(random);
            }
            self.context.count("restarts", 1);
            left.store(length, Relaxed);
            if work(&mut *searcher, &Cube::whole()).is_continue() {
                return Some(Outcome::Refuted);
            } else if left.load(Relaxed) > 0 || is_moot.load(Relaxed) {
                return Some(Outcome::Open);
            }
        }
        None
    }

    fn local_search(self, allowance: Ticks, poll: Poll) -> Option<Placement> {
        const STEPS: usize = 50;
        let covering = self.tree.covering()?;
        let (mut search, ticks) = (WeightedSearch::new(&covering), covering.step_ticks() * STEPS as Ticks);
        let chosen = (0..allowance / ticks).take_while(|_| poll(ticks)).find_map(|_| search.run(STEPS))?;
        self.context.count("covers by local search", 1);
        self.tree.node(&chosen)?.expand()?.solution
    }
}
