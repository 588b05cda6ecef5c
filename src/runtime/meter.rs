//! What passes between an engine and the portfolio: the work done, the work allowed, and how it looks.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

/// Counted work. A tick is meant to take about a nanosecond.
pub type Ticks = u64;

/// What an engine knows of the work that it has left. What follows from that is the portfolio's to decide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outlook {
    #[default]
    Unknown,
    /// The problem has the structure that the engine is made for.
    Promising,
    /// About so many ticks are left.
    Forecast(Ticks),
    /// The same, but it may be far out.
    Guess(Ticks),
}

/// The work of one engine, on all its threads.
#[derive(Debug)]
pub struct Meter {
    used: AtomicU64,
    /// The work at which the present step ends.
    step_end: AtomicU64,
    /// The threads that the present step may use.
    threads: AtomicUsize,
    /// Whether the last step had work for several threads.
    is_parallel: AtomicBool,
    /// With the work that had been used when it was given.
    outlook: Mutex<(Outlook, Ticks)>,
}

/// One endless step.
impl Default for Meter {
    fn default() -> Meter {
        Meter {
            used: AtomicU64::new(0),
            step_end: AtomicU64::new(Ticks::MAX),
            threads: AtomicUsize::new(usize::MAX),
            is_parallel: AtomicBool::new(false),
            outlook: Mutex::default(),
        }
    }
}

impl Meter {
    pub fn used(&self) -> Ticks {
        self.used.load(Relaxed)
    }

    pub fn begin_step(&self, budget: Ticks, threads: usize) {
        self.step_end.store(self.used().saturating_add(budget), Relaxed);
        self.threads.store(threads, Relaxed);
        self.is_parallel.store(false, Relaxed);
    }

    pub fn is_parallel(&self) -> bool {
        self.is_parallel.load(Relaxed)
    }

    /// The latest outlook, and the work that has been done since it was given.
    pub fn outlook(&self) -> (Outlook, Ticks) {
        let (outlook, given_at) = *self.outlook.lock().expect("no holder panics");
        (outlook, self.used() - given_at)
    }

    pub(super) fn add(&self, ticks: Ticks) {
        self.used.fetch_add(ticks, Relaxed);
    }

    pub(super) fn is_step_over(&self) -> bool {
        self.used() >= self.step_end.load(Relaxed)
    }

    /// Notes that there is work for so many threads, and gives the number that may be used.
    pub(super) fn ask_for_threads(&self, wanted: usize) -> usize {
        self.is_parallel.fetch_or(wanted > 1, Relaxed);
        wanted.min(self.threads.load(Relaxed))
    }

    pub(super) fn set_outlook(&self, outlook: Outlook) {
        *self.outlook.lock().expect("no holder panics") = (outlook, self.used());
    }
}
