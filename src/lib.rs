//! Chessboard puzzles as short models, with proved optima and exact counts.

mod answer;
mod board;
mod certificate;
mod cli;
mod compile;
mod engine;
mod error;
mod export;
mod job;
mod lang;
mod limits;
mod logic;
mod model;
mod referee;
mod render;
mod symmetry;

pub use board::Word;
#[doc(hidden)]
pub use cli::run as run_command_line;
pub use error::Error;
