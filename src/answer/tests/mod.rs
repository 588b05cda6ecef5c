//! Tests of whole answers.

pub mod resuming;
pub mod shortcuts;
