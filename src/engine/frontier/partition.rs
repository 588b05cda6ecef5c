//! The part of a state that says which vertices of the frontier are connected behind it.
//!
//! Each vertex has a *slot* of four bits: 0 if it is absent, and otherwise the label of its component. Labels are
//! numbered in order of first appearance, so equal partitions are equal numbers. A component that loses its last
//! slot can never grow again: the graph is then complete if nothing else is or becomes present, and broken if so.
//!
//! For a route this is the state of Knuth's SIMPATH, with labels in the place of mates. See Ben Lynn's notes on
//! ZDDs, "Slither Link".

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::program::Mask;
use crate::logic::bits::Bits;

pub const MOST_SLOTS: usize = 31;
/// The lowest bit of every slot. A set of slots is a subset of these bits.
const SLOTS: u128 = u128::MAX / 15;
const COMPLETE: u128 = 1;
const BROKEN: u128 = 2;

/// Makes the `added` slots one component with those `neighbours` that are present.
#[derive(Hash)]
pub struct Join {
    pub added: u128,
    pub neighbours: u128,
}

#[derive(Hash)]
pub struct PartitionStep {
    pub joins: Vec<Join>,
    pub released: u128,
    /// Whether the graph must have turned out connected, or must not, if it ends here.
    pub verdict: Option<bool>,
}

/// Where a partition is in a key: its slots, then two bits for "complete" and "broken".
pub struct PartitionField {
    bit: usize,
    slots: usize,
    /// Whether a broken graph is no solution.
    is_required: bool,
    /// Whether some state had more components than there are labels, and was lost.
    pub has_overflowed: AtomicBool,
}

impl Hash for PartitionField {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.bit, self.slots, self.is_required).hash(hasher);
    }
}

#[inline(always)]
fn present(labels: u128) -> u128 {
    let pairs = labels | labels >> 1;
    (pairs | pairs >> 2) & SLOTS
}

#[inline(always)]
fn labelled(labels: u128, label: u128) -> u128 {
    present(labels ^ (SLOTS * label)) ^ SLOTS
}

/// The slots of the component of the first of some slots that are present.
#[inline(always)]
fn component(labels: u128, slots: u128) -> u128 {
    labelled(labels, labels >> slots.trailing_zeros() & 15)
}

impl PartitionField {
    pub fn new(bit: usize, slots: usize, is_required: bool) -> PartitionField {
        PartitionField { bit, slots, is_required, has_overflowed: AtomicBool::new(false) }
    }

    /// Adds the lowest bits of some slots to a mask.
    pub fn mark(&self, slots: u128, mask: &mut Mask) {
        (0..self.slots)
            .filter(|slot| slots >> (4 * slot) & 1 == 1)
            .for_each(|slot| mask.insert(self.bit + 4 * slot));
    }

    #[inline(always)]
    fn read<const W: usize>(&self, key: &[u64; W]) -> u128 {
        let word = |index: usize| u128::from(*key.get(index).unwrap_or(&0));
        (word(self.bit / 64) | word(self.bit / 64 + 1) << 64) >> (self.bit % 64)
            & ((4 << (4 * self.slots)) - 1)
    }

    #[inline(always)]
    fn flip<const W: usize>(&self, key: &mut [u64; W], bits: u128) {
        let bits = bits << (self.bit % 64);
        for (index, word) in key.iter_mut().enumerate() {
            *word ^= [bits as u64, (bits >> 64) as u64, 0][index.wrapping_sub(self.bit / 64).min(2)];
        }
    }

    /// Leaves only which slots are present, which no relabelling changes.
    #[inline(always)]
    pub fn forget_labels<const W: usize>(&self, key: &mut [u64; W]) {
        let field = self.read(key);
        self.flip(key, field ^ present(field & ((1 << (4 * self.slots)) - 1)));
    }

    #[inline(always)]
    pub fn step<const W: usize>(&self, key: &mut [u64; W], step: &PartitionStep) -> Option<()> {
        let before = self.read(key);
        if step.joins.is_empty() && before & (15 * step.released) == 0 && step.verdict.is_none() {
            return Some(());
        }
        let (mut labels, mut status) = (before & ((1 << (4 * self.slots)) - 1), before >> (4 * self.slots));
        for join in &step.joins {
            let (mut joined, mut rest) = (join.added, present(labels) & (join.added | join.neighbours));
            while rest != 0 {
                joined |= component(labels, rest);
                rest &= !component(labels, rest);
            }
            labels &= !(15 * joined);
            let Some(unused) = (1..=15).rev().find(|&label| labelled(labels, label) == 0) else {
                self.has_overflowed.store(true, Relaxed);
                return None;
            };
            labels |= unused * joined;
            status = if status == 0 { 0 } else { BROKEN };
        }
        let (mut canonical, mut label, mut rest) = (0, 0, present(labels) & !step.released);
        let mut ended = present(labels) & step.released;
        while rest != 0 {
            let slots = component(labels, rest);
            label += 1;
            canonical |= label * (slots & !step.released);
            (rest, ended) = (rest & !slots, ended & !slots);
        }
        if ended != 0 {
            let is_alone = status == 0 && canonical == 0 && ended & !component(labels, ended) == 0;
            status = if is_alone { COMPLETE } else { BROKEN };
        }
        let after = match step.verdict {
            Some(is_connected) => (is_connected == (status != BROKEN)).then_some(0)?,
            None if status == BROKEN => (!self.is_required).then_some(BROKEN << (4 * self.slots))?,
            None => canonical | status << (4 * self.slots),
        };
        self.flip(key, before ^ after);
        Some(())
    }
}
