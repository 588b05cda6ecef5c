//! Stopping a run from outside.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};

/// Tells a run when to stop. Clones share their state.
#[derive(Clone, Debug, Default)]
pub struct Control {
    stopped: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl Control {
    pub fn with_time_limit(limit: Option<Duration>) -> Control {
        Control { deadline: limit.and_then(|limit| Instant::now().checked_add(limit)), ..Control::default() }
    }

    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    /// Fails once the run should stop. Engines call it about every millisecond: in a race on fewer threads
    /// than engines, this is also where one waits for its next turn.
    pub fn check(&self) -> Result<()> {
        let late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if late || self.stopped.load(Relaxed) { Err(Error::Stopped) } else { Ok(()) }
    }
}
