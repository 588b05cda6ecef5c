//! The last variables of a clausal export, which unit clauses fix so as to name the puzzle.
//!
//! A solver's answer has no header, but it must repeat them. So an answer to another puzzle's file is known
//! for one even if its board happens to be valid, and so is an answer whose end is missing. The fingerprint
//! depends on what the model says, not on its name, the format, the bound or the encoding.

use itertools::Itertools;
use sha2::{Digest, Sha256};

use crate::encode::reply::{FIXED_VARIABLES, Values};
use crate::logic::{Literal, Variable};
use crate::puzzle::Puzzle;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(u32);

impl Fingerprint {
    pub const VARIABLES: usize = FIXED_VARIABLES;

    /// The top byte of every fingerprint. Its top bit is set, so the last variable shows in a partial answer too.
    const MARK: u32 = 0xB5;

    pub fn of(puzzle: &Puzzle) -> Fingerprint {
        let written = puzzle.rules.iter().map(|rule| &rule.origin).filter(|origin| !origin.implied);
        let statements = written.chain(puzzle.objective.iter().map(|objective| &objective.origin));
        let board = puzzle.layout.board;
        let words = (board.extent().into_iter().chain(board.wraps().map(i64::from)).map(|n| n.to_string()))
            .chain(
                (board.area() < board.files * board.ranks * board.levels)
                    .then(|| board.names(board.squares()).concat()),
            )
            .chain(board.is_twisted().then(|| "twisted".to_owned()))
            .chain(puzzle.kinds.iter().chain(&puzzle.tiles).map(|kind| kind.name.clone()))
            .chain(puzzle.layout.routes.iter().map(|route| route.name.clone()))
            .chain(
                puzzle
                    .variant
                    .params
                    .iter()
                    .map(|(name, value)| format!("{name}={}", serde_json::json!(value))),
            )
            .chain(statements.map(|origin| &origin.text).dedup().map(|text| text.replace(' ', "")))
            .join("\n");
        let digest = Sha256::digest(words);
        Fingerprint(u32::from_be_bytes([Fingerprint::MARK as u8, digest[0], digest[1], digest[2]]))
    }

    /// The fingerprint that an answer's last variables encode, if they encode one.
    pub fn at_end_of(values: &Values) -> Option<Fingerprint> {
        let first = values.last().checked_sub(Fingerprint::VARIABLES)?;
        let bit = |place: usize| u32::from(values.holds(Variable::new(first + place))) << place;
        Some(Fingerprint((0..Fingerprint::VARIABLES).map(bit).sum()))
            .filter(|fingerprint| fingerprint.0 >> 24 == Fingerprint::MARK)
    }

    /// The literals that encode it after `variables` other variables.
    pub fn literals(self, variables: usize) -> impl Iterator<Item = Literal> {
        (0..Fingerprint::VARIABLES)
            .map(move |place| Variable::new(variables + place).is(self.0 >> place & 1 == 1))
    }
}
