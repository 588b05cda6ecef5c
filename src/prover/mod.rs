//! Finds the proof of a certificate. Nothing here is trusted: the checker sees every step.

mod certify;
mod clauses;
mod cubes;
mod cuts;
mod drat;
mod goal;
mod lp;
mod parts;
mod plan;
mod row;
mod search;
mod split;
#[cfg(test)]
mod tests;
mod tracer;

pub use certify::{Request, find_claim, plan, prove, with_goal, write_steps};
pub use parts::Parts;
pub use plan::{Method, Plan, choose_method};
pub use split::{Head, Split};
