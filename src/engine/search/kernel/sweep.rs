//! Counts by deciding the variables in order across the board, and remembering each subproblem.
//!
//! Where rules are local, few subproblems differ: this is the transfer-matrix method, found afresh for each
//! model. A key holds all that the count depends on, never just a hash of it.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::super::bits::Bits;
use super::count::Count;
use super::examine::{Rest, weight_in};
use super::rules::{Rules, State};
use super::walk::{Halt, Walker};

/// What the two generations of the cache may take together. A hash table can be under half full.
const MOST_BYTES: usize = 256 << 20;

#[derive(PartialEq, Eq, Hash)]
struct Key<B> {
    live: B,
    /// The sums so far of the constraints that have a place here, in mixed radix.
    sums: u128,
    /// The variables that hold in the other constraints that are still open.
    ones: B,
}

/// A constraint whose past matters.
struct Memory<B> {
    members: B,
    shape: Shape,
    /// The number of values that its sum can take, if it has a place among the sums.
    radix: Option<u128>,
}

enum Shape {
    /// A count that means the same from `enough` up.
    Count {
        enough: usize,
    },
    Balance {
        index: usize,
        lowest: i64,
    },
}

pub struct Sweep<'a, B> {
    walker: Walker<'a, B>,
    memories: Vec<Memory<B>>,
    recent: FxHashMap<Key<B>, Count>,
    older: FxHashMap<Key<B>, Count>,
    capacity: usize,
    generations_left: usize,
}

impl<'a, B: Bits> Sweep<'a, B> {
    /// Gives up when the walker's nodes are spent, or once the cache has filled so many times.
    pub fn new(walker: Walker<'a, B>, generations_left: usize) -> Sweep<'a, B> {
        let rules = walker.rules;
        let entry = size_of::<(Key<B>, Count)>() + 16 * rules.covers.words().len();
        let (recent, older) = Default::default();
        let (memories, capacity) = (memories(rules), MOST_BYTES / 2 / entry);
        Sweep { walker, memories, recent, older, capacity, generations_left }
    }

    /// The most items that the decided variables share with the undecided ones, at any point.
    pub fn frontier(rules: &Rules<B>) -> usize {
        let mut touched_later = vec![rules.covers.none()];
        for (item, kills) in rules.kills.iter().enumerate().rev() {
            let mut touched = kills.minus(&rules.all_variables);
            touched.insert(item);
            touched.add(touched_later.last().expect("it starts with one"));
            touched_later.push(touched);
        }
        let mut touched = rules.covers.none();
        let frontiers = rules.kills.iter().zip(touched_later.iter().rev().skip(1)).map(|(kills, later)| {
            touched.add(kills);
            touched.count_in(later)
        });
        frontiers.max().unwrap_or(0)
    }

    pub fn count(&mut self, state: State<B>) -> Result<BigUint, Halt> {
        self.below(state).map(BigUint::from)
    }

    fn below(&mut self, mut state: State<B>) -> Result<Count, Halt> {
        let rules = self.walker.rules;
        // A ban late in one examination can break what was examined early, so it is repeated until none comes.
        let fork = loop {
            let live = state.live.clone();
            match self.walker.step(&mut state, true)? {
                None => return Ok(Count::default()),
                Some(fork) if state.live == live => break fork,
                Some(_) => {}
            }
        };
        let (itself, undecided) = (usize::from(fork.rest == Rest::Solution), rules.undecided(&state));
        if rules.is_last(&state, &fork) {
            return Ok(Count::new(itself + undecided.count()));
        }
        let Some(item) = undecided.first() else { return Ok(Count::new(itself)) };
        let key = self.key(&state);
        if let Some(count) = self.recent.get(&key).or_else(|| self.older.get(&key)) {
            return Ok(count.clone());
        }
        if self.walker.is_spent() {
            return Err(Halt);
        }
        let mut child = state.clone();
        let mut count = if rules.place(&mut child, item) { self.below(child)? } else { Count::default() };
        rules.ban(&mut state, item);
        count.add(self.below(state)?);
        if self.recent.len() >= self.capacity {
            self.generations_left = self.generations_left.checked_sub(1).ok_or(Halt)?;
            std::mem::swap(&mut self.recent, &mut self.older);
            self.recent.clear();
        }
        self.recent.insert(key, count.clone());
        Ok(count)
    }

    fn key(&self, state: &State<B>) -> Key<B> {
        let mut key = Key { live: state.live.clone(), sums: 0, ones: state.ones.none() };
        for memory in &self.memories {
            // One with no live member is settled: it holds, or the state would have been refuted.
            let is_open = memory.members.meets(&state.live);
            let sum = || match memory.shape {
                Shape::Count { enough } => memory.members.count_in(&state.ones).min(enough) as i64,
                Shape::Balance { index, lowest } => {
                    self.walker.rules.balances[index].value(&state.ones) - lowest
                }
            };
            match memory.radix {
                Some(radix) => key.sums = key.sums * radix + if is_open { sum() as u128 } else { 0 },
                None if is_open => key.ones.add(&memory.members.and(&state.ones)),
                None => {}
            }
        }
        key
    }
}

/// The largest constraints are the first to get a place among the sums.
fn memories<B: Bits>(rules: &Rules<B>) -> Vec<Memory<B>> {
    let limits = rules.limits.iter().map(|limit| (&limit.members, limit.count));
    let counts = limits.chain(rules.demands.iter().map(|demand| (&demand.members, demand.least)));
    let counts = counts.map(|(members, enough)| Memory {
        members: members.clone(),
        shape: Shape::Count { enough },
        radix: Some(enough as u128 + 1),
    });
    let balances = rules.balances.iter().enumerate().map(|(index, balance)| {
        let (gains, losses) = (
            weight_in(&balance.gains, &rules.all_variables),
            weight_in(&balance.losses, &rules.all_variables),
        );
        let radix = Some((gains + losses) as u128 + 1);
        Memory { members: balance.members(), shape: Shape::Balance { index, lowest: -losses }, radix }
    });
    let mut memories: Vec<Memory<B>> = counts.chain(balances).collect();
    memories.sort_by_key(|memory| usize::MAX - memory.members.count());
    let mut range = 1u128;
    for memory in &mut memories {
        match memory.radix.and_then(|radix| range.checked_mul(radix)) {
            Some(wider) => range = wider,
            None => memory.radix = None,
        }
    }
    memories
}
