//! Snapshots: what a model comes to, as a text to keep under version control, and what has moved between two.
//!
//! A snapshot holds only proved numbers and canonical boards, so it is the same bytes on any engine, thread count
//! and machine. One that lacks an entry is never stored.

#[cfg(test)]
mod built_in;
mod changes;
mod comparison;
mod format;
pub mod markdown;
mod pair;
pub mod picture;
pub mod store;
mod stored_board;
mod take;
pub mod text;

pub use changes::Change;
pub use comparison::{Comparison, Standing};
pub use take::{Failure, take};
