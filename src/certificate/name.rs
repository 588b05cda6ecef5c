//! Whether the name in a claim can be believed. Anyone can write any name there, so it means something only if it is
//! a built-in model's, and goes with that model's puzzle or with a text that some release gave it.

use sha2::{Digest, Sha256};

use super::claim::Statement;
use super::meaning::is_same_puzzle;
use crate::error::Result;
use crate::model::Model;

const RELEASED: &str = include_str!("released.sha256");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name {
    BuiltIn,
    /// No built-in model has it.
    Label,
    /// A built-in model has it, and is another puzzle.
    Borrowed,
}

impl Name {
    pub fn of(model: &Model, Statement { claim, puzzle }: &Statement) -> Result<Name> {
        let digest = format!("{:x}", Sha256::digest(model.text().replace("\r\n", "\n")));
        if is_released(model.name(), &digest) {
            return Ok(Name::BuiltIn);
        }
        let Some(built_in) = Model::builtins()?.into_iter().find(|known| known.name() == model.name()) else {
            return Ok(Name::Label);
        };
        let is_same = |own: _| is_same_puzzle(&own, puzzle, claim.total.is_some());
        let is_built_in =
            built_in.text() == model.text() || built_in.stored_puzzle(&claim.variant()).is_ok_and(is_same);
        Ok(if is_built_in { Name::BuiltIn } else { Name::Borrowed })
    }
}

/// Whether an earlier release gave the built-in model of this name a text with this SHA-256.
pub fn is_released(name: &str, digest: &str) -> bool {
    let wanted = format!("{digest}  {name}.puzzle");
    RELEASED.lines().any(|line| line == wanted)
}
