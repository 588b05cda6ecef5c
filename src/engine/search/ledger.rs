//! The search's note: which work units are left, and what the finished ones gave.
//!
//! A unit is entered only once it has been searched to its end. So the units that are left, with what has been
//! entered, always make up the whole search exactly once.

use std::sync::Mutex;

use itertools::Itertools;
use num_bigint::BigUint;

use crate::engine::{Cube, Polynomial, WorkUnit};
use crate::logic::{Literal, Variable};
use crate::puzzle::Placement;
use crate::runtime::{Note, Page};

/// A search that has listed more placements than this writes no further note.
const MOST_PLACEMENTS: usize = 100_000;

/// What some units gave, with their weights.
#[derive(Clone, Default)]
pub struct Harvest {
    pub counts: Polynomial,
    pub placements: Vec<(Placement, BigUint)>,
}

impl Harvest {
    pub fn keep(&mut self, placement: &Placement, weight: &BigUint) {
        if self.is_whole() {
            self.placements.push((placement.clone(), weight.clone()));
        }
    }

    fn is_whole(&self) -> bool {
        self.placements.len() <= MOST_PLACEMENTS
    }
}

/// A search as an earlier run left it.
pub struct Resumed {
    pub units: Vec<WorkUnit>,
    /// The estimated work of the finished units.
    pub ticks_done: f64,
    pub harvest: Harvest,
}

pub struct Ledger<'a> {
    page: Page<'a>,
    units: &'a [WorkUnit],
    entries: Mutex<Entries>,
}

struct Entries {
    is_done: Vec<bool>,
    ticks_done: f64,
    harvest: Harvest,
}

impl<'a> Ledger<'a> {
    pub fn new(page: Page<'a>, units: &'a [WorkUnit], ticks_done: f64, harvest: Harvest) -> Ledger<'a> {
        let entries = Entries { is_done: vec![false; units.len()], ticks_done, harvest };
        Ledger { page, units, entries: Mutex::new(entries) }
    }

    pub fn enter(&self, unit: usize, harvest: Harvest) {
        let mut entries = self.entries.lock().expect("no holder panics");
        entries.is_done[unit] = true;
        entries.ticks_done += self.units[unit].ticks;
        for (cost, count) in harvest.counts {
            *entries.harvest.counts.entry(cost).or_default() += count;
        }
        if entries.harvest.is_whole() {
            entries.harvest.placements.extend(harvest.placements);
        }
        self.write_if_due(&entries, false);
    }

    pub fn close(&self) {
        self.write_if_due(&self.entries.lock().expect("no holder panics"), true);
    }

    /// A head, and then two lists for each unit, count and placement: what it is, and a long integer.
    fn write_if_due(&self, Entries { is_done, ticks_done, harvest }: &Entries, is_last: bool) {
        if !harvest.is_whole() || !self.page.is_due(is_last) {
            return;
        }
        let left = self.units.iter().zip(is_done).filter(|(_, is_done)| !**is_done).collect_vec();
        let mut note = vec![vec![ticks_done.to_bits(), left.len() as u64, harvest.counts.len() as u64]];
        for (WorkUnit { cube, ticks }, _) in left {
            let literals = cube.literals.iter().map(|literal| literal.index() as u64);
            note.extend([
                [ticks.to_bits()].into_iter().chain(literals).collect(),
                cube.weight.to_u64_digits(),
            ]);
        }
        for (&cost, count) in &harvest.counts {
            note.extend([vec![cost as u64], count.to_u64_digits()]);
        }
        for (placement, weight) in &harvest.placements {
            let variables = placement.variables().iter().map(|variable| variable.index() as u64);
            note.extend([variables.collect(), weight.to_u64_digits()]);
        }
        self.page.write(&note.iter().map(Vec::as_slice).collect_vec());
    }
}

impl Resumed {
    pub fn from_note(note: Note) -> Option<Resumed> {
        let (head, lists) = note.split_first()?;
        let [ticks_done, units, counts] = head[..] else { return None };
        let number = |digits: &[u64]| digits.iter().rfold(BigUint::ZERO, |high, &low| (high << 64) + low);
        let mut pairs = lists.iter().tuples().map(|(words, digits)| (words, number(digits)));
        let mut resumed = Resumed {
            units: Vec::new(),
            ticks_done: f64::from_bits(ticks_done),
            harvest: Harvest::default(),
        };
        for _ in 0..units {
            let (words, weight) = pairs.next()?;
            let (&ticks, literals) = words.split_first()?;
            let literals = literals.iter().map(|&index| Literal::from_index(index as usize)).collect();
            resumed.units.push(WorkUnit { cube: Cube { literals, weight }, ticks: f64::from_bits(ticks) });
        }
        for _ in 0..counts {
            let (cost, count) = pairs.next()?;
            resumed.harvest.counts.insert(*cost.first()? as i64, count);
        }
        for (variables, weight) in pairs {
            let placement = variables.iter().map(|&index| Variable::new(index as usize)).collect();
            resumed.harvest.placements.push((placement, weight));
        }
        Some(resumed)
    }
}
