//! How much memory the process has in use, and how much it may use.
//!
//! A *limit*, such as `--memory` gives, is on the whole process. The program's code takes a fixed part of it, and
//! the rest is the heap's. Work may fill two thirds of the heap: that is its *allowance*. It looks at [`in_use`]
//! between steps and before a large allocation, and gives up in good order. The last third is for what grows between
//! two looks, for the gaps between blocks, and for the report. Work that does not look in time meets the
//! allocator's ceiling.

mod allocator;
mod machine;

use std::sync::OnceLock;

pub use allocator::{Allocator, Exhaustion, growth, in_use, reset_growth};
pub use machine::most_threads;

/// What the program's code and stacks keep resident.
const PROGRAM: usize = 14 << 20;
/// What a last report adds to that.
const REPORT: usize = 2 << 20;
/// A lower limit counts as this one.
const LEAST_LIMIT: usize = 16 << 20;

static PROCESS_LIMIT: OnceLock<usize> = OnceLock::new();

/// Sets the limit of the process, for a program that owns it. `on_exhaustion` is called by [`Allocator`], on the
/// thread that would pass the ceiling.
pub fn limit_process(asked: Option<usize>, on_exhaustion: fn(Exhaustion)) {
    let limit = *PROCESS_LIMIT.get_or_init(|| machine::limit(asked));
    machine::tune_malloc(limit);
    // The least heap is always allowed, however much of the program is resident.
    let resident = if limit <= LEAST_LIMIT { usize::MAX } else { limit - limit / 16 - REPORT };
    let (heap, step) = (heap(limit) / 8 * 7, limit / 64);
    allocator::set_ceiling(allocator::Ceiling { heap, resident, step, on_exhaustion });
}

fn process_limit() -> usize {
    *PROCESS_LIMIT.get_or_init(|| machine::limit(None))
}

fn heap(limit: usize) -> usize {
    limit.max(LEAST_LIMIT) - PROGRAM
}

/// The bytes that work may have in use under a limit.
pub fn allowance(limit: usize) -> usize {
    heap(limit) / 3 * 2
}

/// The limit that gives an allowance.
fn limit_for(allowance: f64) -> f64 {
    1.5 * allowance + PROGRAM as f64
}

/// The allowance under the limit of the process.
pub fn process_allowance() -> usize {
    allowance(process_limit())
}

/// Whether so many more bytes fit in an allowance. If not, gives the words that say so.
pub fn expect_room(more: usize, allowance: usize) -> Result<(), String> {
    if in_use().saturating_add(more) <= allowance { Ok(()) } else { Err(shortage(allowance, None)) }
}

/// Says that an allowance is too small, and which limit should do for the bytes needed, if those are known.
pub fn shortage(allowance: usize, needed: Option<f64>) -> String {
    let limit = limit_for(allowance as f64);
    let remedy = match needed {
        _ if limit >= 0.99 * machine::limit(Some(usize::MAX)) as f64 => {
            "`ulimit` or the control group allows no more".to_owned()
        }
        Some(needed) => format!("`--memory {}` should do", size_in_words(limit_for(needed))),
        None => "`--memory` can allow more".to_owned(),
    };
    format!("it needs more than {} of memory; {remedy}", size_in_words(limit))
}

/// Such as `512M` or `3G`, rounded up: the form that `--memory` takes.
fn size_in_words(bytes: f64) -> String {
    let units = [(40, "T"), (30, "G"), (20, "M"), (10, "K")].map(|(bits, unit)| (2f64.powi(bits), unit));
    let (size, unit) = units.into_iter().find(|&(size, _)| bytes >= 2.0 * size).unwrap_or(units[3]);
    format!("{:.0}{unit}", (bytes / size).ceil())
}
