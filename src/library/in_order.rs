//! Numbered tasks on several threads, whose results are taken in order.

use std::ops::ControlFlow;
use std::sync::{Mutex, mpsc};
use std::thread;

use super::Model;

/// The most results that may wait behind a slow task.
const MOST_WAITING: usize = 256;

/// `take` runs on this thread. Once it breaks, no task is begun, and those in hand are waited for.
pub(super) fn in_order<T: Send>(
    tasks: usize,
    threads: usize,
    task: impl Fn(usize) -> T + Sync,
    take: impl FnMut(T) -> ControlFlow<()>,
) {
    let alone = |take| _ = (0..tasks).map(&task).try_for_each(take);
    if threads.min(tasks) < 2 {
        return alone(take);
    }
    // A worker joins the queue with a promise as it claims a task, so the promises are in the tasks' order.
    let (queue, promises) = mpsc::sync_channel(MOST_WAITING.max(threads));
    let unclaimed = Mutex::new(0..tasks);
    thread::scope(|scope| {
        let start = |queue: mpsc::SyncSender<_>| {
            let (unclaimed, task) = (&unclaimed, &task);
            let claim = move || {
                let mut unclaimed = unclaimed.lock().expect("no holder panics");
                let (number, (keep, promise)) = (unclaimed.next()?, mpsc::channel());
                queue.send(promise).ok().map(|()| (number, keep))
            };
            let work =
                move || std::iter::from_fn(claim).for_each(|(number, keep)| _ = keep.send(task(number)));
            thread::Builder::new().stack_size(Model::STACK).spawn_scoped(scope, work).ok()
        };
        match vec![queue; threads.min(tasks)].into_iter().map_while(start).count() {
            0 => alone(take),
            // A promise is broken only by a panic, which the scope passes on.
            _ => _ = promises.into_iter().map_while(|promise| promise.recv().ok()).try_for_each(take),
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_order_until_the_taker_breaks() {
        let task = |number: usize| {
            thread::sleep(std::time::Duration::from_micros(if number.is_multiple_of(7) { 500 } else { 0 }));
            number
        };
        let mut taken = Vec::new();
        in_order(100_000, 3, task, |number| {
            taken.push(number);
            if number < 999 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        assert_eq!(taken, Vec::from_iter(0..1000));
    }
}
