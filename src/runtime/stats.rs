//! What the compiler found and what each engine did, as named counters.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use crate::platform::Instant;

/// By stage or engine, then by counter.
pub type Counters = BTreeMap<&'static str, BTreeMap<&'static str, u64>>;

/// Adding takes a lock, so an inner loop keeps its own count and adds it once.
#[derive(Debug, Default)]
pub struct Stats {
    counters: Mutex<Counters>,
    /// Without this no clock is read, as in a browser there is none.
    is_timed: AtomicBool,
}

impl Stats {
    pub fn add(&self, stage: &'static str, counter: &'static str, amount: u64) {
        if amount > 0 {
            *self.lock().entry(stage).or_default().entry(counter).or_default() += amount;
        }
    }

    pub fn start_timing(&self) {
        self.is_timed.store(true, Relaxed);
    }

    /// Does some work, and adds its time to a stage's if times are wanted.
    pub fn timing<T>(&self, stage: &'static str, work: impl FnOnce() -> T) -> T {
        let start = self.is_timed.load(Relaxed).then(Instant::now);
        let result = work();
        self.add(stage, "microseconds", start.map_or(0, |start| start.elapsed().as_micros() as u64));
        result
    }

    /// Keeps the greatest amount that a counter is given.
    pub fn peak(&self, stage: &'static str, counter: &'static str, amount: u64) {
        let mut counters = self.lock();
        let known = counters.entry(stage).or_default().entry(counter).or_default();
        *known = amount.max(*known);
    }

    #[cfg(test)]
    pub fn get(&self, stage: &str, counter: &str) -> u64 {
        self.lock().get(stage).and_then(|counters| counters.get(counter)).copied().unwrap_or(0)
    }

    /// The sum of one counter over all the stages.
    pub fn total(&self, counter: &str) -> u64 {
        self.lock().values().filter_map(|counters| counters.get(counter)).sum()
    }

    pub fn counters(&self) -> Counters {
        self.lock().clone()
    }

    fn lock(&self) -> MutexGuard<'_, Counters> {
        self.counters.lock().expect("no holder panics")
    }
}
