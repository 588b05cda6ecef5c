//! The portfolio's scheduler: shares some threads among any number of engines, by counted work.
//!
//! The *favourite* is the engine that forecasts the least remaining work. Its rivals go first for a small share of that
//! forecast. So a problem that is easy for a rival is hardly delayed, and one that is not costs the favourite little.
//! A rival of weight w >= 1 gets w shares, and the lighter ones divide one share by weight. With no forecast, all the
//! engines share by weight.
//!
//! Invariant: at most `threads` threads hold a permit, and only they work. Every choice follows from ticks, so
//! with one permit a run is repeatable.

use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::Config;

/// Counted work. A tick is meant to take about a nanosecond.
pub type Ticks = u64;

/// The work that an engine expects to have left.
#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    pub remaining: Ticks,
    /// Whether it rests on a relaxation, and so may be far too high.
    pub is_guess: bool,
}

#[derive(Clone, Debug)]
struct Share {
    used: Ticks,
    weight: f64,
    /// With the work that had been used when it was made.
    forecast: Option<(Forecast, Ticks)>,
    /// The threads that wait for a permit, and the permits that have been granted but not yet picked up.
    waiting: usize,
    granted: usize,
    has_left: bool,
    /// For the statistics alone: the times at which it took permits, and gave them back, added up.
    taken: Duration,
    returned: Duration,
}

impl Share {
    /// Sampling can miss most of a tree, so an engine that has overrun its forecast is taken to be far from done.
    fn remaining(&self, config: &Config) -> Option<Ticks> {
        let (Forecast { remaining, .. }, made) = self.forecast.filter(|_| !self.has_left)?;
        let spent = self.used - made;
        let overrun = spent.saturating_sub(config.head_start).saturating_sub(remaining);
        Some(remaining.max(overrun.saturating_mul(config.forecast_divisor)))
    }
}

#[derive(Debug)]
struct Queue {
    free_permits: usize,
    shares: Vec<Share>,
}

impl Queue {
    /// The engine that forecasts the least, and how much.
    fn favourite(&self, config: &Config) -> Option<(Ticks, usize)> {
        self.shares.iter().enumerate().filter_map(|(engine, s)| Some((s.remaining(config)?, engine))).min()
    }

    /// The waiting engine that most deserves a permit.
    fn next(&self, config: &Config) -> Option<usize> {
        let behind = |engine: usize| (self.shares[engine].used as f64 / self.shares[engine].weight) as Ticks;
        let waiting = (0..self.shares.len()).filter(|&engine| self.shares[engine].waiting > 0);
        let favourite = self.favourite(config).filter(|&(_, engine)| self.shares[engine].waiting > 0);
        let Some((remaining, favourite)) = favourite else {
            return waiting.min_by_key(|&engine| behind(engine));
        };
        let Share { used, forecast, .. } = self.shares[favourite];
        let (least, most) = match forecast {
            Some((Forecast { is_guess: true, .. }, _)) => (used / 3, used * 4),
            _ if used < config.early_work => (used / config.starvation_factor, used * 2),
            _ => (used / config.starvation_factor, used * config.starvation_factor),
        };
        let allowance = (remaining / config.forecast_divisor).clamp(least, most);
        let rivals = waiting.filter(|&engine| engine != favourite);
        let weights = rivals.clone().map(|rival| self.shares[rival].weight);
        let sharing = weights.filter(|&weight| weight < 1.0).sum::<f64>().max(1.0);
        let is_owed = |&rival: &usize| {
            let divisor = if self.shares[rival].weight < 1.0 { sharing } else { 1.0 };
            let own = self.shares[rival].remaining(config);
            let is_hopeless = own.is_some_and(|own| own / config.hopeless_factor > remaining);
            let allowance = if is_hopeless { allowance.min(used / 8) } else { allowance };
            behind(rival) < (allowance as f64 / divisor) as Ticks
        };
        Some(rivals.filter(is_owed).min_by_key(|&rival| behind(rival)).unwrap_or(favourite))
    }
}

#[derive(Debug)]
pub struct Scheduler<'a> {
    config: &'a Config,
    queue: Mutex<Queue>,
    wakers: Vec<Condvar>,
    started: Instant,
}

impl<'a> Scheduler<'a> {
    /// The calling thread starts with a permit of the first engine's.
    pub fn new(config: &'a Config, threads: usize, weights: &[f64]) -> Scheduler<'a> {
        let share = |&weight| Share {
            used: 0,
            weight,
            forecast: None,
            waiting: 0,
            granted: 0,
            has_left: false,
            taken: Duration::ZERO,
            returned: Duration::ZERO,
        };
        let queue = Queue { free_permits: threads - 1, shares: weights.iter().map(share).collect() };
        Scheduler {
            config,
            queue: Mutex::new(queue),
            wakers: weights.iter().map(|_| Condvar::new()).collect(),
            started: Instant::now(),
        }
    }

    /// Queues one more thread of an engine. It is queued before it is spawned, so that the order of turns does
    /// not depend on how soon it starts.
    pub fn enqueue(&self, engine: usize) {
        self.update(|queue| queue.shares[engine].waiting += 1);
    }

    /// Takes back [`Scheduler::enqueue`] for a thread that could not be spawned.
    pub fn dequeue(&self, engine: usize) {
        self.update(|queue| match &mut queue.shares[engine] {
            Share { waiting: waiting @ 1.., .. } => *waiting -= 1,
            share => (share.granted, queue.free_permits) = (share.granted - 1, queue.free_permits + 1),
        });
    }

    /// Blocks a queued thread until it has a permit.
    pub fn acquire(&self, engine: usize) {
        let queue = self.wakers[engine].wait_while(self.lock(), |queue| queue.shares[engine].granted == 0);
        let share = &mut queue.expect("no holder panics").shares[engine];
        share.granted -= 1;
        share.taken += self.started.elapsed();
    }

    pub fn release(&self, engine: usize) {
        self.update(|queue| {
            queue.shares[engine].returned += self.started.elapsed();
            queue.free_permits += 1;
        });
    }

    /// Records an engine's work so far, and lets others work for as long as they deserve.
    pub fn take_turns(&self, engine: usize, used: Ticks) {
        self.update(|queue| {
            let share = &mut queue.shares[engine];
            (share.used, share.waiting) = (used.max(share.used), share.waiting + 1);
            share.returned += self.started.elapsed();
            queue.free_permits += 1;
        });
        self.acquire(engine);
    }

    pub fn forecast(&self, engine: usize, forecast: Option<Forecast>) {
        let share = &mut self.lock().shares[engine];
        share.forecast = forecast.map(|forecast| (forecast, share.used));
    }

    pub fn set_weight(&self, engine: usize, weight: f64) {
        self.lock().shares[engine].weight = weight;
    }

    pub fn leave(&self, engine: usize) {
        self.lock().shares[engine].has_left = true;
    }

    /// The least that another engine forecasts.
    pub fn best_rival_forecast(&self, engine: usize) -> Option<Ticks> {
        let queue = self.lock();
        let rivals = queue.shares.iter().enumerate().filter(|&(other, _)| other != engine);
        rivals.filter_map(|(_, share)| share.remaining(self.config)).min()
    }

    /// How long each engine has held permits, once all are given back.
    pub fn times(&self) -> Vec<Duration> {
        self.lock().shares.iter().map(|share| share.returned.saturating_sub(share.taken)).collect()
    }

    fn update(&self, change: impl FnOnce(&mut Queue)) {
        let mut queue = self.lock();
        change(&mut queue);
        while let Some(engine) = queue.next(self.config).filter(|_| queue.free_permits > 0) {
            queue.free_permits -= 1;
            queue.shares[engine].waiting -= 1;
            queue.shares[engine].granted += 1;
            self.wakers[engine].notify_one();
        }
    }

    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().expect("no holder panics")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The work of three engines after a second of turns on one thread, in milliseconds.
    fn shares(forecasts: [Option<Ticks>; 3]) -> [Ticks; 3] {
        let scheduler = Scheduler::new(&Config::DEFAULT, 1, &[1.0, 1.0, 0.5]);
        let mut queue = scheduler.lock();
        queue.shares.iter_mut().for_each(|share| share.waiting = 1);
        for _ in 0..1_000 {
            for (share, remaining) in queue.shares.iter_mut().zip(forecasts) {
                share.forecast =
                    remaining.map(|remaining| (Forecast { remaining, is_guess: false }, share.used));
            }
            let next = queue.next(&Config::DEFAULT).unwrap();
            queue.shares[next].used += 1_000_000;
        }
        [0, 1, 2].map(|engine| queue.shares[engine].used / 1_000_000)
    }

    #[test]
    fn with_no_forecast_engines_share_by_weight() {
        assert_eq!(shares([None; 3]), [400, 400, 200]);
    }

    #[test]
    fn rivals_get_a_sixteenth_of_the_least_forecast() {
        assert_eq!(shares([Some(Ticks::MAX), Some(1_600_000_000), None]), [100, 850, 50]);
    }

    #[test]
    fn a_hopeless_favourite_is_not_starved() {
        assert_eq!(shares([Some(Ticks::MAX), None, None])[0], 60);
    }
}
