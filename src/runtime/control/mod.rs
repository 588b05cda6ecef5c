//! Stopping a run from outside. The same handle lets others [watch](progress) the run, and read its [`record`].

mod progress;
mod record;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use progress::Watched;
pub use progress::{Known, Progress};
use record::Record;

use super::Notebook;
use crate::error::{Error, Result};
use crate::platform::Instant;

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
        self.pulse();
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
}
