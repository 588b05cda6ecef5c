//! What a run leaves besides its answer: statistics and warnings.

use std::sync::{Mutex, OnceLock};

use super::Control;
use crate::runtime::Stats;

#[derive(Debug, Default)]
pub(super) struct Record {
    on_warning: OnceLock<fn(&str)>,
    on_check: OnceLock<fn()>,
    stats: Stats,
    warnings: Mutex<Vec<String>>,
}

impl Control {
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

    /// Has `report` called whenever the run checks for a stop, for a caller that has no other thread to watch from.
    #[cfg(any(feature = "web", test))]
    pub(crate) fn on_check(&self, report: fn()) {
        let _ = self.record.on_check.set(report);
    }

    pub(super) fn pulse(&self) {
        self.record.on_check.get().inspect(|report| report());
    }

    /// What the command line would have printed as warnings, each once and in order: that an engine was left out,
    /// say, or that an answer rests on an outside solver's word.
    pub fn warnings(&self) -> Vec<String> {
        self.record.warnings.lock().expect("no holder panics").clone()
    }
}
