//! Stopping a run from outside, and watching how far it has come.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::{Floor, Incumbent, Notebook, Stats};
use crate::error::{Error, Result};
use crate::puzzle::{Placement, Sense};

/// Tells a run when to stop. Clones share their state.
#[derive(Clone, Debug)]
pub struct Control {
    /// This run's flag comes last, after those of the runs that it is part of.
    stopped: Vec<Arc<AtomicBool>>,
    deadline: Option<Instant>,
    watched: Arc<Mutex<Watched>>,
    record: Arc<Record>,
    notebook: Option<Arc<dyn Notebook>>,
}

#[derive(Debug, Default)]
struct Record {
    on_warning: OnceLock<fn(&str)>,
    stats: Stats,
    warnings: Mutex<Vec<String>>,
}

#[derive(Debug, Default)]
struct Watched {
    incumbent: Option<(Arc<Incumbent>, Option<Sense>)>,
    share: Option<f64>,
    seen: u64,
    known: Known,
}

/// What a run has established besides a board and a bound, for a report that cannot wait for the run to return.
#[derive(Clone, Debug, Default)]
pub struct Known {
    /// The name of the chosen engine.
    pub engine: &'static str,
    pub optimum: Option<i64>,
    pub floor: Option<Arc<Floor>>,
    /// The proved totals, by the value that they are counted by.
    pub totals: Option<BTreeMap<i64, BigUint>>,
    /// Rules that cannot hold together, as indices into the puzzle's.
    pub conflict: Option<Vec<usize>>,
}

/// How far a run has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    /// The objective's best value so far.
    pub best: Option<i64>,
    /// The value that the objective is proved not to beat.
    pub bound: Option<i64>,
    /// The share of a count that is done, from 0 to 1.
    pub share: Option<f64>,
    /// The boards that have been met one by one, by methods that cannot tell their share.
    pub seen: u64,
}

impl Default for Control {
    fn default() -> Control {
        Control {
            stopped: vec![Arc::default()],
            deadline: None,
            watched: Arc::default(),
            record: Arc::default(),
            notebook: None,
        }
    }
}

impl Control {
    /// A control that stops its run once `limit` has passed, counted from now.
    pub fn with_time_limit(limit: Option<Duration>) -> Control {
        Control { deadline: limit.and_then(|limit| Instant::now().checked_add(limit)), ..Control::default() }
    }

    /// Stops the run. Any thread may call it.
    pub fn stop(&self) {
        self.stopped.last().expect("a run has its own flag").store(true, Relaxed);
    }

    /// Fails once the run should stop.
    pub(crate) fn check(&self) -> Result<()> {
        let late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if late || self.stopped.iter().any(|flag| flag.load(Relaxed)) { Err(Error::Stopped) } else { Ok(()) }
    }

    /// A control for part of this run, which can also be stopped by itself.
    pub(crate) fn child(&self) -> Control {
        let mut child = self.clone();
        child.stopped.push(Arc::default());
        child
    }

    /// A child whose progress is not shown.
    pub(crate) fn child_without_progress(&self) -> Control {
        Control { watched: Arc::default(), ..self.child() }
    }

    /// A child with a progress of its own, which also stops once `limit` has passed.
    pub(crate) fn child_with_deadline(&self, limit: Duration) -> Control {
        let deadline = self.deadline.into_iter().chain(Instant::now().checked_add(limit)).min();
        Control { deadline, ..self.child_without_progress() }
    }

    /// The same run, whose engines keep their notes here.
    pub(crate) fn with_notebook(&self, notebook: Arc<dyn Notebook>) -> Control {
        Control { notebook: Some(notebook), ..self.clone() }
    }

    pub(crate) fn notebook(&self) -> Option<&Arc<dyn Notebook>> {
        self.notebook.as_ref()
    }

    pub(crate) fn stats(&self) -> &Stats {
        &self.record.stats
    }

    /// Records, once, something that the user should know of the run, and that its answer does not show.
    pub(crate) fn warn(&self, warning: String) {
        let mut warnings = self.record.warnings.lock().expect("no holder panics");
        if !warnings.contains(&warning) {
            self.record.on_warning.get().inspect(|tell| tell(&warning));
            warnings.push(warning);
        }
    }

    /// Has each warning told as it arises.
    pub(crate) fn on_warning(&self, tell: fn(&str)) {
        let _ = self.record.on_warning.set(tell);
    }

    /// What the command line would have printed as warnings, each once and in order: that an engine was left out,
    /// say, or that an answer rests on an outside solver's word.
    pub fn warnings(&self) -> Vec<String> {
        self.record.warnings.lock().expect("no holder panics").clone()
    }

    /// The best placement of the optimisation that is being watched. It has not been refereed.
    pub(crate) fn best_placement(&self) -> Option<Placement> {
        let watched = self.watched();
        let (placement, _) = watched.incumbent.as_ref()?.0.best()?;
        Some(placement)
    }

    pub(crate) fn progress(&self) -> Progress {
        let watched = self.watched();
        let (best, bound) = watched.incumbent.as_ref().map_or((None, None), |(incumbent, sense)| {
            let value = |cost: Option<i64>| sense.zip(cost).map(|(sense, cost)| sense.orient(cost));
            (value(incumbent.cost()), value(incumbent.bound()))
        });
        Progress { best, bound, share: watched.share, seen: watched.seen }
    }

    /// Forgets what was known of an earlier question.
    pub(crate) fn begin(&self, engine: &'static str) {
        *self.watched() = Watched { known: Known { engine, ..Known::default() }, ..Watched::default() };
    }

    /// Shows a search's board in the progress and, if it has an objective, its values.
    pub(crate) fn watch(&self, incumbent: Arc<Incumbent>, sense: Option<Sense>) {
        self.watched().incumbent = Some((incumbent, sense));
    }

    pub(crate) fn report_share(&self, share: f64) {
        self.watched().share = Some(share);
    }

    pub(crate) fn learn(&self, add: impl FnOnce(&mut Known)) {
        add(&mut self.watched().known);
    }

    pub(crate) fn known(&self) -> Known {
        self.watched().known.clone()
    }

    pub(crate) fn report_seen(&self, boards: u64) {
        self.watched().seen += boards;
    }

    fn watched(&self) -> MutexGuard<'_, Watched> {
        self.watched.lock().expect("no holder panics")
    }
}
