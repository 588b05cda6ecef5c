//! From a syntax tree, a case and parameters to a [`Puzzle`]: the rules as ground expressions.

mod layout;
mod measures;
mod placement;
mod puzzle;

pub use layout::{Decision, Kind, Layout, Route, RouteSteps, Step};
pub use measures::Measures;
pub use placement::Placement;
pub use puzzle::{Identity, KindInfo, Objective, Origin, Puzzle, Rule, Sense, Variant};
