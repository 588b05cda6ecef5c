//! Boards as text, in both directions: what we print, and what people write.

pub mod cells;
pub mod fen;
pub mod printed;
pub mod read;
pub mod symbols;
pub mod tiling;

pub use cells::Misstep;
pub use printed::SHOWN;
pub use read::{Attempt, read_attempt, read_attempts, read_position};
