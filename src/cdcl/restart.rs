//! When to undo all decisions. Two modes take turns of equal and growing work (Oh, 2015).
//!
//! The *focused* mode restarts as soon as its clauses are worse than usual, which suits refutations (Biere and
//! Fröhlich, 2015). The *stable* mode restarts seldom, by Luby's sequence, which suits finding solutions.

/// The conflicts of the first focused turn. Its work is the unit for all later turns.
const FIRST_TURN: u64 = 1000;
/// The conflicts for each unit of Luby's sequence.
const LUBY_UNIT: u64 = 512;
/// The fewest conflicts between two focused restarts.
const SHORTEST_RUN: u64 = 8;
/// Recent glue must exceed the usual by this factor.
const MARGIN: f64 = 1.1;
/// The conflicts over which recent glue and usual glue are averaged.
const RECENT: u64 = 32;
const USUAL: u64 = 8192;

#[derive(Default)]
pub struct Restarts {
    conflicts: u64,
    since_restart: u64,
    recent_glue: f64,
    usual_glue: f64,
    stable_restarts: u64,
    /// The turns that have ended.
    turns: u64,
    first_turn_ticks: u64,
    turn_ends_at: u64,
}

impl Restarts {
    pub fn is_stable(&self) -> bool {
        self.turns % 2 == 1
    }

    pub fn note_conflict(&mut self, glue: u32) {
        self.conflicts += 1;
        self.since_restart += 1;
        self.recent_glue += (f64::from(glue) - self.recent_glue) / self.conflicts.min(RECENT) as f64;
        self.usual_glue += (f64::from(glue) - self.usual_glue) / self.conflicts.min(USUAL) as f64;
    }

    /// Whether to restart now. If so, it is taken to be done.
    pub fn is_due(&mut self, ticks: u64) -> bool {
        let is_due = if self.since_restart < SHORTEST_RUN {
            false
        } else if self.change_mode(ticks) {
            true
        } else if self.is_stable() {
            self.since_restart >= LUBY_UNIT * luby(self.stable_restarts + 1)
        } else {
            self.recent_glue > MARGIN * self.usual_glue
        };
        if is_due {
            self.since_restart = 0;
            self.stable_restarts += u64::from(self.is_stable());
        }
        is_due
    }

    fn change_mode(&mut self, ticks: u64) -> bool {
        if self.conflicts < FIRST_TURN || ticks < self.turn_ends_at {
            return false;
        } else if self.turns == 0 {
            self.first_turn_ticks = ticks;
        }
        self.turns += 1;
        self.stable_restarts = 0;
        self.turn_ends_at = ticks + self.first_turn_ticks * (self.turns / 2 + 1).pow(2);
        true
    }
}

/// 1, 1, 2, 1, 1, 2, 4, ..., from index 1.
fn luby(mut index: u64) -> u64 {
    while !(index + 1).is_power_of_two() {
        index -= (1 << index.ilog2()) - 1;
    }
    index.div_ceil(2)
}
