//! Runs the two ways of optimising by turns, as if on one thread.
//!
//! Cores are best when the bound is the hard part, and descent when the cores are large; descent also finds
//! good placements early, which a run that is cut short can show. varisat cannot resume once it is stopped,
//! so each solver keeps a thread of its own, and waits inside its proof writer while the other works.

use std::cell::Cell;
use std::sync::mpsc::channel;
use std::thread;

use super::cores::ascend;
use super::descent::descend;
use super::proof::Fact;
use super::solver::Solver;
use crate::engine::{Control, Incumbent, Task};
use crate::error::{Error, Result};
use crate::logic::Sum;

/// Work is measured in bytes of varisat's proof, a few hundred for each conflict, so runs are repeatable.
const CORES_TURN: usize = 1 << 17;
const DESCENT_TURN: usize = 1 << 16;

pub fn optimize(task: Task, cost: &Sum, incumbent: &Incumbent, control: &Control) -> Result<()> {
    let ((go, wait_for_go), (back, wait_for_back)) = (channel(), channel());
    let descent = move || {
        let hand_back = || back.send(()).ok().and_then(|()| wait_for_go.recv().ok());
        wait_for_go.recv().map_err(|_| Error::Stopped)?;
        let pause = by_turns(DESCENT_TURN * super::knob("DT", 4) as usize / 4, incumbent, hand_back);
        descend(Solver::pausing(task, control, &pause)?, cost, incumbent)
    };
    let results = thread::scope(|scope| {
        let descent = scope.spawn(descent);
        let hand_over = move || go.send(()).ok().and_then(|()| wait_for_back.recv().ok());
        let pause = by_turns(CORES_TURN, incumbent, hand_over);
        let cores = Solver::pausing(task, control, &pause)
            .and_then(|solver| ascend(solver, cost, incumbent, Fact::UNSTATED));
        // Hanging up ends the other's wait.
        drop(pause);
        (cores, descent.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    match results {
        (Err(fault @ Error::Fault(_)), _) | (_, Err(fault @ Error::Fault(_))) => Err(fault),
        (Ok(()), _) | (_, Ok(())) => Ok(()),
        _ if incumbent.is_optimal() => Ok(()),
        (Err(Error::Stopped), other) | (other, _) => other,
    }
}

/// Hands over after each turn's work, and says whether there is any reason to go on.
fn by_turns(
    turn: usize,
    incumbent: &Incumbent,
    hand_over: impl Fn() -> Option<()>,
) -> impl Fn(usize) -> bool {
    let done = Cell::new(0);
    move |work| {
        done.set(done.get() + work);
        if done.get() >= turn {
            done.set(0);
            hand_over().is_some() && !incumbent.is_optimal()
        } else {
            true
        }
    }
}
