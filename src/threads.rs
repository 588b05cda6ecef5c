//! Numbered tasks on a few threads, outside any engine.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use crate::error::Result;

/// Starts the tasks in order, until one fails. It uses this thread, and as many of the others as can be started.
pub fn in_parallel(tasks: usize, threads: usize, task: impl Fn(usize) -> Result<()> + Sync) -> Result<()> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let mut claimed = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&n| n < tasks);
        claimed.try_for_each(&task).inspect_err(|_| next.store(tasks, Relaxed))
    };
    thread::scope(|scope| {
        let start = |_| thread::Builder::new().spawn_scoped(scope, worker).ok();
        let helpers: Vec<_> = (1..threads.min(tasks)).map_while(start).collect();
        let own = worker();
        let others =
            helpers.into_iter().map(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        others.fold(own, Result::and)
    })
}
