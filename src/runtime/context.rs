//! What an engine is given besides its problem: thresholds, threads, memory, and a meter for its work.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::step::{give_way, on_threads};
use super::{Config, Control, Meter, Outlook, Ticks, Work, step};
use crate::error::{Error, Result};
use crate::memory;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub control: &'a Control,
    pub config: &'a Config,
    /// The most threads that may work at once.
    pub threads: usize,
    /// The allowance: the most bytes that the process may have in use.
    pub memory: usize,
    /// The name under which its statistics go.
    pub stage: &'static str,
    pub meter: &'a Meter,
    /// For an attempt within another engine's run, the reading of the meter past which `spend` gives `OutOfWork`.
    pub deadline: Option<Ticks>,
}

impl<'a> Context<'a> {
    /// One thread with the default thresholds, outside any portfolio.
    pub fn alone(control: &'a Control, meter: &'a Meter) -> Context<'a> {
        let (config, memory) = (&Config::DEFAULT, memory::process_allowance());
        Context { control, config, threads: 1, memory, stage: "", meter, deadline: None }
    }

    /// Counts some work. Fails once the run should stop, if an attempt cannot afford it, or if this step has taken
    /// the memory past its allowance. Slower growth is left to the race, which drops the member that grew most.
    pub fn spend(&self, ticks: Ticks) -> Result<()> {
        let limit = self.deadline.unwrap_or(Ticks::MAX).min(self.config.most_work);
        if self.used().saturating_add(ticks) > limit {
            return Err(Error::OutOfWork);
        }
        self.meter.add(ticks);
        if memory::in_use() > self.memory && memory::growth() > (self.memory / 16) as isize {
            return Err(self.out_of_memory(None));
        }
        self.control.check()
    }

    /// Lets other engines work, if this step's budget is used up. Every long loop must call this or `pay`.
    pub async fn pause(&self) {
        if self.meter.is_step_over() {
            give_way().await;
        }
    }

    /// Spends and pauses. Before a long stretch with no pause, it lets the other engines have their shares first.
    pub async fn pay(&self, ticks: Ticks) -> Result<()> {
        self.spend(ticks)?;
        if self.meter.is_step_over() {
            give_way().await;
            self.control.check()?;
        }
        Ok(())
    }

    pub fn used(&self) -> Ticks {
        self.meter.used()
    }

    /// Fails unless so many more bytes fit. It comes before any allocation that may be far larger than the problem.
    pub fn reserve(&self, bytes: usize) -> Result<()> {
        let needed = memory::in_use().saturating_add(bytes);
        if needed <= self.memory { Ok(()) } else { Err(self.out_of_memory(Some(1.25 * needed as f64))) }
    }

    /// `needed` is the allowance that should do, if that is known.
    pub fn out_of_memory(&self, needed: Option<f64>) -> Error {
        Error::TooLarge(memory::shortage(self.memory, needed))
    }

    /// The context of an attempt at part of the problem: on one thread, for at most `ticks`, and with no outlook or
    /// progress of its own. `child` must come from [`Control::child_without_progress`].
    fn attempt<'b>(&self, child: &'b Control, ticks: Ticks) -> Context<'b>
    where
        'a: 'b,
    {
        let deadline = self.used().saturating_add(ticks).min(self.deadline.unwrap_or(Ticks::MAX));
        Context { control: child, threads: 1, deadline: Some(deadline), ..*self }
    }

    /// Sets up an attempt that may take at most `ticks` of work.
    pub fn within(&self, ticks: Ticks) -> Attempt<'a> {
        Attempt { outer: *self, control: self.control.child_without_progress(), ticks }
    }

    /// Tells the portfolio how the work looks. An attempt does not speak of the whole problem, so it is not heard.
    pub fn report(&self, outlook: Outlook) {
        if self.deadline.is_none() {
            self.meter.set_outlook(outlook);
        }
    }

    /// Adds to one of this engine's statistics.
    pub fn count(&self, counter: &'static str, amount: u64) {
        self.control.stats().add(self.stage, counter, amount);
    }

    /// Does the tasks numbered below `tasks` in order, on all the threads, until one fails. Each thread has a
    /// state of its own from `start`, and these are given back.
    pub async fn in_parallel<S: Send>(
        &self,
        tasks: usize,
        start: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, usize) -> Result<()> + Sync,
    ) -> Result<Vec<S>> {
        let (next, start, work) = (&AtomicUsize::new(0), &start, &work);
        let worker = |_| -> Work<Option<S>> {
            Box::pin(async move {
                let mut state = None;
                while let Some(task) = Some(next.fetch_add(1, Relaxed)).filter(|&task| task < tasks) {
                    work(state.get_or_insert_with(start), task)?;
                    self.pause().await;
                }
                Ok(state)
            })
        };
        let states = self.together((0..self.threads.min(tasks)).map(worker).collect()).await?;
        Ok(states.into_iter().flatten().collect())
    }

    /// Works on all of these, on as many threads as each step is given, until all are done or one fails.
    pub async fn together<T: Send>(&self, workers: Vec<Work<'_, T>>) -> Result<Vec<T>> {
        let mut workers: Vec<_> = workers.into_iter().map(|work| (work, None)).collect();
        let mut results = Vec::new();
        while !workers.is_empty() {
            let threads = self.meter.ask_for_threads(workers.len());
            let chosen = workers.iter_mut().take(threads).collect();
            if let Err(cause) = on_threads(chosen, |(work, result)| *result = step(work.as_mut())) {
                self.control.warn(format!("using fewer threads: {cause}"));
            }
            for (_, result) in workers.extract_if(.., |(_, result)| result.is_some()) {
                results.extend(result.transpose()?);
            }
            // A worker that has begun a task must not wait for ever behind the others.
            if threads < workers.len() {
                workers.rotate_left(threads);
            }
            self.pause().await;
        }
        Ok(results)
    }
}

/// A limit on the work for part of a problem.
pub struct Attempt<'a> {
    outer: Context<'a>,
    control: Control,
    ticks: Ticks,
}

impl Attempt<'_> {
    /// The work's result, or `None` if it would pass the limit.
    pub async fn run<'b, T, F>(&'b self, work: impl FnOnce(Context<'b>) -> F) -> Result<Option<T>>
    where
        F: Future<Output = Result<T>>,
    {
        let context = self.outer.attempt(&self.control, self.ticks);
        match work(context).await {
            // The limit that was met may be that of an attempt round this one.
            Err(Error::OutOfWork) if context.deadline != self.outer.deadline => Ok(None),
            outcome => outcome.map(Some),
        }
    }
}
