//! From a syntax tree, a case and parameters to a [`Puzzle`]: the rules as ground expressions.

mod builtin;
mod cells;
mod claim;
mod fen;
mod file;
mod grid_read;
mod ground;
mod layout;
mod lift;
mod measures;
mod names;
mod param;
mod placement;
mod position;
mod printed;
mod puzzle;
mod references;
mod script;
mod show;
mod symbols;
#[cfg(test)]
pub mod tests;
mod tiling;

pub use builtin::{Builtin, Function, Given};
pub use cells::Misstep;
pub use claim::{Checked, Claim, Constant};
pub use file::Model;
pub use grid_read::GridRead;
pub use layout::{Copies, Decision, Kind, Layout, Route, RouteSteps, Step, Tile};
pub use lift::Lift;
pub use measures::Measures;
pub use names::Meaning;
pub use param::{Param, Params};
pub use placement::Placement;
pub use position::{Attempt, read_attempt, read_attempts, read_position};
pub use printed::SHOWN;
pub use puzzle::{Identity, KindInfo, Objective, Origin, Puzzle, Rule, Sense, Variant};
pub use show::{Overlay, Show};
