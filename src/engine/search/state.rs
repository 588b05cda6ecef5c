//! A node's state as two bit sets, and the masks that assign a variable.
//!
//! A *bit* stands for a decision variable or, as a *cover bit*, for a set of them. A variable's bit is *open*
//! until it is assigned, and a cover bit until a member of its set is true. So making a variable true is one
//! subtraction of its *mask*, which both falsifies its conflicts and closes the cover bits that it hits.

use itertools::Itertools;

use crate::logic::bits::{Bits, Wide};
use crate::logic::{Literal, Variable};
use crate::presolve::classify::Presolved;

/// A larger table of pairs would not stay in a processor's cache.
const MOST_PAIR_WORDS: usize = 1 << 19;

/// Read as a placement, it leaves every unassigned variable false.
#[derive(Clone)]
pub struct State<B> {
    pub open: B,
    pub ones: B,
    /// The number of `ones`.
    pub depth: usize,
}

impl<B: Bits> State<B> {
    #[inline(always)]
    pub fn assign(&mut self, other: &State<B>) {
        self.open.assign(&other.open);
        self.ones.assign(&other.ones);
        self.depth = other.depth;
    }
}

/// Makes the candidates true one after another, and each false for its later siblings.
#[derive(Clone)]
pub struct Branch<B> {
    pub candidates: B,
    /// How many of the candidates need to be tried, whichever come first.
    pub tries: usize,
    pub remainder: Remainder,
}

/// What is left of a node once the candidates that were tried are false.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Remainder {
    Nothing,
    /// Just the state itself.
    Solution,
    /// More to search.
    Subtree,
    /// There are no candidates, and the general constraints branch on a step of a route.
    Step,
}

impl<B: Bits> Branch<B> {
    /// Whether one variable is true or false.
    #[inline(always)]
    pub fn on(candidate: B) -> Branch<B> {
        Branch { candidates: candidate, tries: 1, remainder: Remainder::Subtree }
    }

    /// Takes the other way to branch if it is narrower, or the first that is needed at all.
    #[inline(always)]
    pub fn consider(&mut self, candidates: B, tries: usize, remainder: Remainder) {
        let width = |tries: usize, remainder| tries + usize::from(remainder == Remainder::Subtree);
        if self.remainder == Remainder::Solution
            || width(tries, remainder) < width(self.tries, self.remainder)
        {
            *self = Branch { candidates, tries, remainder };
        }
    }
}

/// At most `most` of the members are true.
#[derive(Clone)]
pub struct AtMost<B> {
    pub members: B,
    pub most: usize,
}

/// The constraints that assigning a variable enforces by itself: conflicts and upper limits.
pub struct Masks<B> {
    /// The variable of each bit that has one. They come before the cover bits.
    pub variables: Vec<Variable>,
    bit_of: Vec<Option<usize>>,
    pub all_variables: B,
    /// For each variable, the bits that close when it is true, its own included.
    pub closes: Vec<B>,
    /// For each cover bit, its set: the covers first, then the sets of the coverage constraints.
    sets: Vec<B>,
    pub limits: Vec<AtMost<B>>,
    limits_of: Vec<Vec<u32>>,
    /// If it is not empty, it takes over the limits of two: by two variables, what closes once both are true.
    pair_closes: Vec<B>,
    /// The most variables that can be true.
    pub most_true: usize,
}

/// The number of bits that a problem needs.
pub fn width(presolved: &Presolved) -> usize {
    presolved.allowed.count() + presolved.cover_bits()
}

impl<B: Bits> Masks<B> {
    pub fn new(presolved: &Presolved) -> Masks<B> {
        let layout = &presolved.problem.layout;
        // Square by square, so that the lowest candidate of a branch is next to what has been decided.
        let variables = presolved.allowed.members().map(Variable::new);
        let variables =
            variables.sorted_by_cached_key(|&v| layout.squares(v).into_iter().min()).collect_vec();
        let mut bit_of = vec![None; layout.decisions()];
        variables.iter().enumerate().for_each(|(bit, variable)| bit_of[variable.index()] = Some(bit));
        let mut masks = Masks {
            all_variables: B::of(width(presolved), 0..variables.len()),
            limits_of: vec![Vec::new(); variables.len()],
            most_true: presolved.most_true,
            closes: Vec::new(),
            sets: Vec::new(),
            limits: Vec::new(),
            pair_closes: Vec::new(),
            variables,
            bit_of,
        };
        let coverages = presolved.coverages.iter().flat_map(|coverage| &coverage.sets);
        masks.sets = presolved.covers.iter().chain(coverages).map(|set| masks.pack(set)).collect();
        masks.closes = masks.variables.iter().map(|v| masks.pack(&presolved.conflicts[v.index()])).collect();
        masks.closes.iter_mut().enumerate().for_each(|(bit, closes)| closes.insert(bit));
        for (cover, set) in (masks.variables.len()..).zip(&masks.sets) {
            set.members().for_each(|bit| masks.closes[bit].insert(cover));
        }
        for (set, cardinality) in &presolved.cardinalities {
            let (members, index) = (masks.pack(set), masks.limits.len() as u32);
            if members.count() > cardinality.most {
                members.members().for_each(|bit| masks.limits_of[bit].push(index));
                masks.limits.push(AtMost { members, most: cardinality.most });
            }
        }
        masks.tabulate_pairs();
        masks
    }

    /// A fast path for limits of exactly two, as in "no three in line". Where many sets have one, it is
    /// less work to look at the few true variables than at those sets.
    fn tabulate_pairs(&mut self) {
        let (count, is_two) = (self.variables.len(), |limit: &&AtMost<B>| limit.most == 2);
        let memberships: usize = self.limits.iter().filter(is_two).map(|limit| limit.members.count()).sum();
        let is_small = (count * count).saturating_mul(self.all_variables.words().len()) <= MOST_PAIR_WORDS;
        if !is_small || memberships < count * self.most_true.min(count / 4) / 2 {
            return;
        }
        self.pair_closes = vec![self.set([]); count * count];
        for AtMost { members, .. } in self.limits.iter().filter(is_two) {
            for a in members.members() {
                members.members().for_each(|b| self.pair_closes[a * count + b].add(members));
            }
        }
        self.limits_of
            .iter_mut()
            .for_each(|limits| limits.retain(|&index| self.limits[index as usize].most != 2));
    }

    pub fn bit(&self, variable: Variable) -> Option<usize> {
        self.bit_of[variable.index()]
    }

    pub fn set(&self, bits: impl IntoIterator<Item = usize>) -> B {
        B::of(64 * self.all_variables.words().len(), bits)
    }

    /// The bits of a set of decision variables.
    pub fn pack(&self, variables: &Wide) -> B {
        self.set(variables.members().filter_map(|variable| self.bit_of[variable]))
    }

    #[inline(always)]
    pub fn members_of(&self, cover_bit: usize) -> &B {
        &self.sets[cover_bit - self.variables.len()]
    }

    #[inline(always)]
    pub fn unassigned(&self, state: &State<B>) -> B {
        state.open.and(&self.all_variables)
    }

    /// Makes a literal hold, or fails. A variable with no bit is false.
    pub fn assume(&self, state: &mut State<B>, literal: Literal) -> bool {
        match self.bit(literal.variable()) {
            Some(bit) if state.open.has(bit) && literal.is_positive() => self.set_true(state, bit),
            Some(bit) if state.open.has(bit) => state.open.remove(bit),
            bit => return bit.is_some_and(|bit| state.ones.has(bit)) == literal.is_positive(),
        }
        true
    }

    #[inline(always)]
    pub fn set_true(&self, state: &mut State<B>, bit: usize) {
        debug_assert!(state.open.has(bit), "only an unassigned variable is assigned");
        state.open.subtract(&self.closes[bit]);
        if !self.pair_closes.is_empty() {
            let closes = &self.pair_closes[bit * self.variables.len()..];
            state.ones.members().for_each(|other| state.open.subtract(&closes[other]));
        }
        state.ones.toggle(bit);
        state.depth += 1;
        for &index in &self.limits_of[bit] {
            let limit = &self.limits[index as usize];
            if limit.members.count_in(&state.ones) == limit.most {
                state.open.subtract(&limit.members);
            }
        }
    }

    /// `need` of the open `members` must stay open, so falsifies those `suspects` that would leave too few.
    #[inline(always)]
    pub fn keep_open(&self, state: &mut State<B>, members: &B, need: usize, suspects: &B) -> Option<()> {
        let members = members.and(&state.open);
        let slack = members.count().checked_sub(need)?;
        let suspects = suspects.and(&state.open);
        for (index, (open, &word)) in state.open.words_mut().iter_mut().zip(suspects.words()).enumerate() {
            let (mut word, mut falsified) = (word, 0);
            while word != 0 {
                let bit = word.trailing_zeros() as usize;
                falsified |= u64::from(self.closes[64 * index + bit].count_in(&members) > slack) << bit;
                word &= word - 1;
            }
            *open &= !falsified;
        }
        Some(())
    }
}

/// Two numbers below 2^32 in one word, which orders them by the first and then the second with no branch to mispredict.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Packed(u64);

impl Packed {
    pub const LEAST: Packed = Packed(0);
    pub const GREATEST: Packed = Packed(u64::MAX);

    #[inline(always)]
    pub fn new(high: u32, low: u32) -> Packed {
        Packed(u64::from(high) << 32 | u64::from(low))
    }

    #[inline(always)]
    pub fn high(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline(always)]
    pub fn low(self) -> u32 {
        self.0 as u32
    }
}

/// The smallest of some sets, as its size less one and its number.
#[derive(Clone, Copy)]
pub struct Smallest(Packed);

impl Smallest {
    pub const NONE: Smallest = Smallest(Packed::GREATEST);

    /// An empty set wraps round to the greatest size, and so is passed over.
    #[inline(always)]
    pub fn consider(&mut self, size: usize, number: usize) {
        self.0 = self.0.min(Packed::new((size as u32).wrapping_sub(1), number as u32));
    }

    #[inline(always)]
    pub fn number(self) -> usize {
        self.0.low() as usize
    }

    #[inline(always)]
    pub fn size(self) -> usize {
        (self.0.high() as usize).saturating_add(1)
    }
}
