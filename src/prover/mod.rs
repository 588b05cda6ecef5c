//! Finds the proof of a certificate. Nothing here is trusted: the checker sees every step.

mod branch;
mod certify;
mod claim;
mod clauses;
mod count;
mod counting;
mod cubes;
mod cuts;
mod drat;
mod forecast;
mod goal;
mod lp;
mod outside;
mod parity;
mod parts;
mod plan;
mod row;
mod search;
mod split;
mod states;
#[cfg(test)]
pub mod tests;
mod tracer;

pub use certify::{Request, plan, prove, with_goal, write_steps};
pub use claim::claim_answer;
#[cfg(test)]
pub use claim::claim_best;
pub use count::list;
pub use parts::Parts;
pub use plan::{Lead, Method, Plan, choose_method};
pub use split::{Head, Split};
