//! Long runs: a folder of independent parts, which any number of processes may work on, and be killed at.
//!
//! Nothing in a folder is ever edited. A file appears whole or not at all, carries its own checksum and its
//! job's fingerprint, and has one name whoever writes it. So no part can be lost unnoticed, or counted twice.

mod checkpoint;
mod checksum;
mod folder;
mod format;
mod lock;
mod merge;
mod notes;
mod proof;
mod proof_format;
mod slurm;
mod split;
mod sweep;
mod work;

pub use folder::Job;
pub use format::MOST_PARTS;
pub use proof::{ProofJob, ProofRequest};
#[cfg(feature = "cli")]
pub use slurm::set_command;
pub use split::Request;
pub use sweep::SweepFolder;
pub use work::{Event, Pace};
