//! The clauses of three or more literals, one after another in one vector, so that a visit costs one cache miss.
//!
//! Each is a header of four words and then its literals. The header's words are stored as literals too.

use super::ClauseId;
use crate::logic::Literal;

/// Where a clause starts. Valid until the arena is rebuilt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClauseRef(u32);

const ID: usize = 0;
const STATE: usize = 1;
const CURSOR: usize = 2;
const LENGTH: usize = 3;
const HEADER: usize = 4;

/// What decides whether a clause is kept.
#[derive(Clone, Copy, Debug, Default)]
pub struct State {
    /// The fewest decision levels that its literals have been seen to span. 0 if it must never be forgotten.
    pub glue: u16,
    /// How many more reductions it survives without being used.
    pub lives: u8,
    pub is_vivified: bool,
    pub is_garbage: bool,
}

#[derive(Default)]
pub struct Arena(Vec<Literal>);

impl Arena {
    pub fn add(&mut self, literals: &[Literal], id: ClauseId, glue: Option<u32>) -> ClauseRef {
        let clause = ClauseRef(u32::try_from(self.0.len()).expect("the clauses take less than 16 GiB"));
        self.0.extend([id.0 as usize, 0, 2, literals.len()].map(Literal::from_index));
        self.0.extend_from_slice(literals);
        let glue = glue.map_or(0, |glue| glue.clamp(1, u16::MAX.into()) as u16);
        self.set_state(clause, State { glue, lives: 1, ..State::default() });
        clause
    }

    /// A clause of any length that lasts until the arena is compacted.
    pub fn add_garbage(&mut self, literals: &[Literal], id: ClauseId) -> ClauseRef {
        let clause = self.add(literals, id, None);
        self.set_state(clause, State { is_garbage: true, ..State::default() });
        clause
    }

    pub fn words(&self) -> usize {
        self.0.len()
    }

    fn word(&self, clause: ClauseRef, field: usize) -> usize {
        self.0[clause.0 as usize + field].index()
    }

    pub fn id(&self, clause: ClauseRef) -> ClauseId {
        ClauseId(self.word(clause, ID) as u32)
    }

    pub fn state(&self, clause: ClauseRef) -> State {
        let word = self.word(clause, STATE);
        State {
            glue: word as u16,
            lives: (word >> 16) as u8,
            is_vivified: word >> 24 & 1 == 1,
            is_garbage: word >> 25 & 1 == 1,
        }
    }

    pub fn set_state(&mut self, clause: ClauseRef, state: State) {
        let flags = usize::from(state.is_vivified) << 24 | usize::from(state.is_garbage) << 25;
        let word = usize::from(state.glue) | usize::from(state.lives) << 16 | flags;
        self.0[clause.0 as usize + STATE] = Literal::from_index(word);
    }

    pub fn literals(&self, clause: ClauseRef) -> &[Literal] {
        &self.0[clause.0 as usize + HEADER..][..self.word(clause, LENGTH)]
    }

    /// The literals, and the index at which the last search for one to watch ended.
    #[inline]
    pub fn literals_and_cursor(&mut self, clause: ClauseRef) -> (&mut [Literal], Cursor<'_>) {
        let (header, rest) = self.0[clause.0 as usize..].split_at_mut(HEADER);
        (&mut rest[..header[LENGTH].index()], Cursor(&mut header[CURSOR]))
    }

    /// Oldest first, and garbage too.
    pub fn clauses(&self) -> impl Iterator<Item = ClauseRef> {
        let at = |start: usize| (start < self.0.len()).then_some(ClauseRef(start as u32));
        std::iter::successors(at(0), move |&clause| {
            at(clause.0 as usize + HEADER + self.word(clause, LENGTH))
        })
    }

    /// Closes the gaps that garbage leaves.
    pub fn compact(&mut self) {
        let (mut from, mut to) = (0, 0);
        while from < self.0.len() {
            let clause = ClauseRef(from as u32);
            let words = HEADER + self.word(clause, LENGTH);
            if !self.state(clause).is_garbage {
                self.0.copy_within(from..from + words, to);
                to += words;
            }
            from += words;
        }
        self.0.truncate(to);
    }
}

pub struct Cursor<'a>(&'a mut Literal);

impl Cursor<'_> {
    pub fn get(&self) -> usize {
        self.0.index()
    }

    pub fn set(self, index: usize) {
        *self.0 = Literal::from_index(index);
    }
}
