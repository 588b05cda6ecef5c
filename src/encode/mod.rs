//! A [`Problem`](crate::problem::Problem) in the forms that solvers read, and their answers read back. Knows no solver.

pub mod cnf;
pub mod linear;
pub mod order;
pub mod proof;
pub mod reply;

pub use cnf::{Cnf, write_clause};
pub use linear::{Program, lex_leader_rows};
pub use proof::Numbering;
pub use reply::{Notation, Reply, Values};
