//! Strategies: members of the portfolio that only make other problems, and hand them to an engine.

pub mod bands;
pub mod lex_leader;
pub mod restriction;
