//! A model as it was written: its names, cases, parameters and claims.

pub mod builtin;
mod claim;
mod file;
pub mod in_force;
pub mod names;
mod param;
pub mod ranges;
mod references;

pub use builtin::{Builtin, Function, Given};
pub use claim::{Checked, Claim, Constant};
pub use file::Model;
pub use names::Meaning;
pub use param::{Param, Params};
