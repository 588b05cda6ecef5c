//! Boards as text, in both directions: what we print, and what people write.

pub mod cells;
pub mod fen;
pub mod printed;
pub mod read;
pub mod symbols;
pub mod tiling;

pub use cells::Misstep;
pub use printed::{OPEN_LINE, SHOWN};
pub use read::{Attempt, OPEN, Partial, read_attempt, read_attempts, read_partial, read_position};
