//! Chessboard puzzles as short models, with proved optima and exact counts.
//!
//! ```
//! use dudeney::{Model, Options};
//!
//! let text = "param n = 8  board n by n  piece Q = queen  require count(Q) == n and peaceful(Q)";
//! let puzzle = Model::parse("queens", text)?.puzzle(None, &[("n", 6)])?;
//! let answer = puzzle.count(&Options::default())?;
//! assert_eq!(answer.total, Some(4u32.into()));
//! assert_eq!(answer.fundamental, Some(1u32.into()));
//! # Ok::<(), dudeney::Error>(())
//! ```

// Parts of the stages serve only the command line.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod answer;
mod board;
mod cdcl;
mod certificate;
#[cfg(feature = "cli")]
mod cli;
mod compile;
mod draft;
mod encode;
mod engine;
mod error;
mod export;
mod fit;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod ground;
mod job;
mod lang;
mod library;
mod limits;
mod logic;
mod memory;
mod model;
mod platform;
mod position;
mod presolve;
mod problem;
mod prover;
mod puzzle;
#[cfg(feature = "python")]
mod python;
#[cfg(test)]
mod random_tests;
mod referee;
mod render;
mod runtime;
mod scratch;
mod snapshot;
mod symmetry;
mod threads;
#[cfg(any(all(feature = "web", target_family = "wasm"), test))]
mod web;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

pub use answer::{Asymmetry, EngineChoice, Options, Outsider, SquareFacts, Status, StepFacts};
pub use board::{Skipped, Word};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run as run_command_line;
pub use error::{Error, Place};
pub use fit::{Conjecture, fit};
pub use job::{Event as JobEvent, Pace};
#[cfg(feature = "book")]
pub use library::Book;
pub use library::{
    Answer, Batch, Certificate, Certification, Checkpoint, Claim, Completion, Explanation, ExportFormat,
    Facts, Grids, Job, Listener, Merged, Model, Picture, Progress, ProofFormat, Proving, Puzzle, Review, Row,
    Rule, Snapshots, Solution, Trimmed, Trimming, Verdict, Weights, verify, verify_with,
};
pub use memory::Allocator;
pub use model::Param;
pub use num_bigint::{BigInt, BigUint};
pub use puzzle::GridRead;
pub use render::Palette;
pub use runtime::Control;
pub use snapshot::{Change, Comparison, Standing};
