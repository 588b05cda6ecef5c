//! What an engine is given besides its problem: thresholds, threads, memory, and a meter for its work.

use std::panic::resume_unwind;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::thread::{self, Scope, ScopedJoinHandle};

use super::{Config, Control, Forecast, Scheduler, Ticks};
use crate::error::{Error, Result};

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub control: &'a Control,
    pub config: &'a Config,
    /// The most threads that may work at once.
    pub threads: usize,
    /// The most bytes that the engine's tables may take.
    pub memory: usize,
    /// The name under which its statistics go.
    pub stage: &'static str,
    pub meter: &'a Meter,
    /// Its place in a portfolio, if it has rivals.
    pub seat: Option<Seat<'a>>,
    /// The work at which it is stopped, if it is an attempt within another engine's run.
    pub deadline: Option<Ticks>,
}

/// The work that one engine has done, on all its threads.
#[derive(Debug, Default)]
pub struct Meter(AtomicU64);

#[derive(Clone, Copy)]
pub struct Seat<'a> {
    pub scheduler: &'a Scheduler<'a>,
    pub engine: usize,
    /// Starts the engine's rivals, unless they have been started.
    pub start_rivals: &'a (dyn Fn() + Sync),
}

impl<'a> Context<'a> {
    /// One thread with the default thresholds, outside any portfolio.
    #[cfg(test)]
    pub fn alone(control: &'a Control, meter: &'a Meter) -> Context<'a> {
        let config = &Config::DEFAULT;
        Context {
            control,
            config,
            threads: 1,
            memory: super::default_memory(),
            stage: "",
            meter,
            seat: None,
            deadline: None,
        }
    }

    /// Counts some work, and fails once the run should stop. An engine calls it at least every millisecond. In
    /// a portfolio it blocks while rivals have their turns, so a large step is best paid for in advance.
    pub fn spend(&self, ticks: Ticks) -> Result<()> {
        if self.deadline.is_some_and(|deadline| self.used().saturating_add(ticks) > deadline) {
            self.control.stop();
            return self.control.check();
        }
        let before = self.meter.0.fetch_add(ticks, Relaxed);
        let (used, &Config { slice, head_start, .. }) = (before + ticks, self.config);
        if let Some(seat) = self.seat.filter(|_| used / slice > before / slice) {
            self.control.check()?;
            if used >= head_start {
                (seat.start_rivals)();
            }
            seat.scheduler.take_turns(seat.engine, used);
        }
        self.control.check()
    }

    /// Fails, with the size that would do, if so many bytes are too many.
    pub fn expect_memory(&self, bytes: f64) -> Result<()> {
        if bytes <= self.memory as f64 {
            return Ok(());
        }
        let [needed, allowed] = [bytes, self.memory as f64].map(super::size_in_words);
        Err(Error::Input(format!("it needs more than {allowed} of memory; `--memory {needed}` should do")))
    }

    /// Lets its rivals do so much work first, if it has any.
    pub fn wait(&self, ticks: Ticks) -> Result<()> {
        self.spend(if self.seat.is_some() { ticks } else { 0 })
    }

    /// Does some work on one thread, or gives `None` if it stops or would take more than `ticks`. Its forecasts
    /// are not passed on, since they do not speak of the whole problem.
    pub fn within<T>(&self, ticks: Ticks, work: impl FnOnce(Context) -> Result<T>) -> Result<Option<T>> {
        let deadline = Some(self.used().saturating_add(ticks).min(self.deadline.unwrap_or(Ticks::MAX)));
        match work(Context { control: &self.control.aside(), threads: 1, deadline, ..*self }) {
            Err(Error::Stopped) => self.spend(0).map(|()| None),
            outcome => outcome.map(Some),
        }
    }

    fn own_seat(&self) -> Option<Seat<'a>> {
        self.seat.filter(|_| self.deadline.is_none())
    }

    pub fn used(&self) -> Ticks {
        self.meter.0.load(Relaxed)
    }

    /// Tells the portfolio how much work is left, or that this is not known.
    pub fn forecast(&self, forecast: Option<Forecast>) {
        self.own_seat().inspect(|seat| seat.scheduler.forecast(seat.engine, forecast));
    }

    /// The least that a rival forecasts.
    pub fn best_rival_forecast(&self) -> Option<Ticks> {
        self.own_seat().and_then(|seat| seat.scheduler.best_rival_forecast(seat.engine))
    }

    /// Changes this engine's share of the work, which is about 1 while it does well. It must be positive.
    pub fn set_weight(&self, weight: f64) {
        self.own_seat().inspect(|seat| seat.scheduler.set_weight(seat.engine, weight));
    }

    /// Adds to one of this engine's statistics.
    pub fn count(&self, counter: &'static str, amount: u64) {
        self.control.stats().add(self.stage, counter, amount);
    }

    /// Does the tasks numbered below `tasks` in order, on all the threads, until one fails. Each thread has a
    /// state of its own from `start`, and these are given back.
    pub fn in_parallel<S: Send>(
        &self,
        tasks: usize,
        start: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, usize) -> Result<()> + Sync,
    ) -> Result<Vec<S>> {
        let (next, failure) = (AtomicUsize::new(0), Mutex::new(Ok(())));
        let states = Mutex::new(Vec::new());
        self.on_threads(self.threads.min(tasks), &|| {
            let mut state = start();
            let mut claimed =
                std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&n| n < tasks);
            if let Err(error) = claimed.try_for_each(|task| work(&mut state, task)) {
                next.store(tasks, Relaxed);
                let mut failure = failure.lock().expect("no holder panics");
                *failure = failure.clone().and(Err(error));
            }
            states.lock().expect("no holder panics").push(state);
        });
        failure.into_inner().expect("no holder panics")?;
        Ok(states.into_inner().expect("no holder panics"))
    }

    /// Runs the worker on so many threads, this one among them, or on as many as can be started.
    fn on_threads(&self, threads: usize, worker: &(dyn Fn() + Sync)) {
        thread::scope(|scope| {
            let helpers = (1..threads).map_while(|_| {
                spawn(scope, self.seat.map(|seat| (seat.scheduler, seat.engine)), worker)
                    .inspect_err(|cause| self.control.warn(format!("using fewer threads: {cause}")))
                    .ok()
            });
            let helpers: Vec<_> = helpers.collect();
            worker();
            // A helper that has yet to start needs a permit in order to end.
            let _idle = self.seat.filter(|_| !helpers.is_empty()).map(Idle::new);
            helpers.into_iter().for_each(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        });
    }
}

/// Lends a thread's permit out until it is dropped.
struct Idle<'a>(Seat<'a>);

impl<'a> Idle<'a> {
    fn new(seat: Seat<'a>) -> Idle<'a> {
        seat.scheduler.release(seat.engine);
        Idle(seat)
    }
}

impl Drop for Idle<'_> {
    fn drop(&mut self) {
        self.0.scheduler.enqueue(self.0.engine);
        self.0.scheduler.acquire(self.0.engine);
    }
}

/// An engine's permit, which is given back when it is dropped, even by a panic.
pub struct Permit<'a>(pub &'a Scheduler<'a>, pub usize);

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        self.0.release(self.1);
    }
}

/// Starts a thread. Given a scheduler and an engine, it works only while it has a permit.
pub fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    queue: Option<(&'scope Scheduler<'scope>, usize)>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> std::io::Result<ScopedJoinHandle<'scope, T>> {
    queue.inspect(|&(scheduler, engine)| scheduler.enqueue(engine));
    let thread = thread::Builder::new().spawn_scoped(scope, move || {
        let _permit = queue.map(|(scheduler, engine)| {
            scheduler.acquire(engine);
            Permit(scheduler, engine)
        });
        work()
    });
    thread.inspect_err(|_| queue.into_iter().for_each(|(scheduler, engine)| scheduler.dequeue(engine)))
}
