//! Shares a number of threads between the two engines of a race.
//!
//! The search can estimate its own running time, and the SAT solver cannot. So SAT goes first for a small
//! share of that estimate: a problem that is easy for SAT is hardly delayed, and one that is not costs the
//! search only that share. Neither is ever starved, since the estimate can be far out.

use std::cell::Cell;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::Control;
use crate::error::Result;

/// How long a thread works before it asks whether another should.
const SLICE: Duration = Duration::from_micros(500);
/// The search settles most small puzzles in this time, before SAT has been encoded.
const HEAD_START: Duration = Duration::from_millis(3);
/// SAT goes first for the search's estimate divided by this.
const ALLOWANCE: u32 = 12;
/// Each engine gets at least the other's time divided by this.
const LEAST_SHARE: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runner {
    Search,
    Sat,
}

impl Runner {
    fn rival(self) -> Runner {
        if self == Runner::Search { Runner::Sat } else { Runner::Search }
    }
}

#[derive(Debug)]
pub struct Turns {
    ledger: Mutex<Ledger>,
    changed: Condvar,
}

#[derive(Debug, Default)]
struct Ledger {
    threads: usize,
    accounts: [Account; 2],
    /// How long the search expects to take.
    estimate: Option<Duration>,
    /// Whether SAT has shown that it should not go first.
    conceded: bool,
}

#[derive(Debug, Default)]
struct Account {
    used: Duration,
    working: usize,
    waiting: usize,
    left: bool,
}

impl Ledger {
    fn account(&mut self, runner: Runner) -> &mut Account {
        &mut self.accounts[runner as usize]
    }

    /// Who should have a thread that is free now.
    fn favourite(&self) -> Runner {
        let [search, sat] = &self.accounts;
        let starved = search.working == 0 && search.used < HEAD_START + sat.used / LEAST_SHARE;
        let allowance = match self.estimate {
            _ if self.conceded => search.used / LEAST_SHARE / 2,
            Some(estimate) => estimate.max(search.used) / ALLOWANCE,
            None => search.used,
        };
        if !starved && sat.used < allowance { Runner::Sat } else { Runner::Search }
    }

    fn may_work(&self, runner: Runner) -> bool {
        let [search, sat] = &self.accounts;
        let in_head_start = runner == Runner::Sat && search.used < HEAD_START && !search.left;
        let rival_waits = self.accounts[runner.rival() as usize].waiting > 0;
        search.working + sat.working < self.threads
            && !in_head_start
            && (!rival_waits || self.favourite() == runner)
    }
}

thread_local! {
    /// When this thread's current slice began, if it has a turn.
    static SLICE_START: Cell<Option<Instant>> = const { Cell::new(None) };
}

impl Turns {
    pub fn new(threads: usize) -> Arc<Turns> {
        Arc::new(Turns {
            ledger: Mutex::new(Ledger { threads, ..Ledger::default() }),
            changed: Condvar::new(),
        })
    }

    pub fn lane(self: &Arc<Turns>, runner: Runner) -> Lane {
        Lane { turns: self.clone(), runner }
    }
}

/// One engine's place in a race.
#[derive(Clone, Debug)]
pub struct Lane {
    turns: Arc<Turns>,
    runner: Runner,
}

/// The right to one thread.
pub struct Turn<'a>(&'a Lane);

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        drop(self.0.release());
        self.0.turns.changed.notify_all();
    }
}

impl Lane {
    pub fn take_turn(&self, control: &Control) -> Result<Turn<'_>> {
        self.acquire(self.ledger(), control).map(|()| Turn(self))
    }

    /// If this thread's slice is over, lets the other engine work for as long as it deserves.
    pub fn give_way(&self, control: &Control) -> Result<()> {
        match SLICE_START.get() {
            Some(start) if start.elapsed() >= SLICE => self.acquire(self.release(), control),
            _ => Ok(()),
        }
    }

    pub fn idle<T>(&self, control: &Control, wait: impl FnOnce() -> T) -> Result<T> {
        drop(Turn(self));
        let result = wait();
        self.acquire(self.ledger(), control).map(|()| result)
    }

    pub fn expect(&self, estimate: Duration) {
        self.ledger().estimate = Some(estimate);
    }

    pub fn concede(&self) {
        self.ledger().conceded = true;
    }

    /// This engine has finished or failed, so the other need not wait for it.
    pub fn leave(&self) {
        self.ledger().account(self.runner).left = true;
        self.turns.changed.notify_all();
    }

    fn acquire(&self, mut ledger: MutexGuard<Ledger>, control: &Control) -> Result<()> {
        while !ledger.may_work(self.runner) {
            control.check_stopped()?;
            ledger.account(self.runner).waiting += 1;
            if ledger.account(self.runner.rival()).waiting > 0 && ledger.may_work(self.runner.rival()) {
                self.turns.changed.notify_all();
            }
            // A deadline passes without a notice.
            let patience = Duration::from_millis(50);
            ledger = self.turns.changed.wait_timeout(ledger, patience).expect("no holder panics").0;
            ledger.account(self.runner).waiting -= 1;
        }
        ledger.account(self.runner).working += 1;
        if ledger.account(self.runner.rival()).waiting > 0 && ledger.may_work(self.runner.rival()) {
            self.turns.changed.notify_all();
        }
        SLICE_START.set(Some(Instant::now()));
        Ok(())
    }

    fn release(&self) -> MutexGuard<'_, Ledger> {
        let mut ledger = self.ledger();
        if let Some(start) = SLICE_START.take() {
            let account = ledger.account(self.runner);
            account.used += start.elapsed();
            account.working -= 1;
        }
        ledger
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.turns.ledger.lock().expect("no holder panics")
    }
}
