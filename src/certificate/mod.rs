//! Certificates: folders that a sceptic can check with other people's programs alone.
//!
//! This is their format and their checking. It imports no solver: `prover` finds the proofs.

mod checker;
mod claim;
mod contents;
mod count;
pub mod diagram;
mod dimacs;
mod drat;
mod folder;
mod formula;
mod meaning;
mod name;
mod part;
mod precheck;
mod proof;
mod proof_file;
mod readme;
mod sections;
mod solution_list;
#[cfg(test)]
mod tests;
mod verify;
mod version_1;

pub use claim::{Claim, Format, Statement, Status, VERSION};
pub use contents::Contents;
pub use count::Count;
pub use folder::{Destination, Draft, expect_room};
pub use formula::Formula;
pub use meaning::is_same_puzzle;
pub use name::{Name, is_released};
#[cfg(any(test, fuzzing))]
pub use proof::{Source, check_proof};
pub use proof_file::ProofFile;
pub use sections::{COVER_MARK, part_mark};
#[cfg(test)]
pub use sections::{HEADER, footer};
pub use solution_list::{MOST_BLOCKED, SolutionList, expect_few};
pub use verify::{check_refutation_in, verify};

use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::error::{Error, Result};
use crate::platform::files::File;

const MODEL: &str = "model.puzzle";
const CLAIM: &str = "claim.json";
const SOLUTIONS: &str = "solutions.txt";
const DIAGRAMS: &str = "diagrams.txt";
const ENCODING: &str = "encoding.pbp";
const README: &str = "README.txt";

fn save(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let write = |file| {
        let mut out = BufWriter::new(file);
        contents(&mut out).and_then(|()| out.flush())
    };
    File::create(path).and_then(write).map_err(Error::file("write", path))
}
