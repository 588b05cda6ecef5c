//! Reports on a run from within it, since the worker has no other thread.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use crate::platform::Instant;

const REPORT_EVERY: Duration = Duration::from_millis(100);
/// On a large board a report is slow. The run then gets so many times as long before the next.
const WORK_PER_REPORT: u32 = 20;
/// Reading the clock calls JavaScript, so it is done only at one check in so many.
const CHECKS_PER_LOOK: u32 = 8;

struct Watch {
    due: Instant,
    report: Box<dyn Fn()>,
}

thread_local! {
    static WATCH: RefCell<Option<Watch>> = const { RefCell::new(None) };
    static CHECKS: Cell<u32> = const { Cell::new(0) };
}

pub fn begin(report: impl Fn() + 'static) {
    WATCH.set(Some(Watch { due: Instant::now() + REPORT_EVERY, report: Box::new(report) }));
}

pub fn end() {
    WATCH.take();
}

/// Called whenever the run checks for a stop.
pub fn pulse() {
    CHECKS.set((CHECKS.get() + 1) % CHECKS_PER_LOOK);
    if CHECKS.get() > 0 {
        return;
    }
    let Some(mut watch) = WATCH.take() else { return };
    let now = Instant::now();
    if now >= watch.due {
        (watch.report)();
        watch.due = now + REPORT_EVERY.max(WORK_PER_REPORT * now.elapsed());
    }
    WATCH.set(Some(watch));
}
