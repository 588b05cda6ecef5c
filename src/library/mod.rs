//! The public Rust interface, which the command line and Python use too. It is kept small because it must never
//! break. What is only `pub(crate)` serves the terminal's output.

mod batch;
#[cfg(feature = "book")]
mod book;
mod certificate;
mod certifier;
mod claims;
mod export;
mod facts;
mod grids;
mod in_order;
mod job;
mod model;
mod puzzle;
mod results;
mod snapshot;
mod solution;
mod sources;
mod trim;
mod unique;

pub use batch::{Batch, Row};
#[cfg(feature = "book")]
pub use book::Book;
pub use certificate::{Certificate, ProofFormat, verify, verify_with};
pub use certifier::{Certification, Proving};
pub use claims::Claim;
pub use export::ExportFormat;
pub use facts::{Completion, Facts};
pub use grids::Grids;
pub use job::{Checkpoint, Job, Listener, Merged};
pub use model::Model;
pub use puzzle::Puzzle;
pub use results::{Answer, Explanation, Progress, Rule, Verdict, Weights};
pub use snapshot::{Review, Snapshots};
pub use solution::{Picture, Solution};
pub use trim::{Trimmed, Trimming};
