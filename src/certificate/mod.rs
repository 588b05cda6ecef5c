//! Proofs that other people's programs can check.
