//! A puzzle as plain data: its variables, its ground rules, and placements of its pieces.

mod grid_read;
mod layout;
mod lift;
mod placement;
mod rules;
mod show;

pub use grid_read::GridRead;
pub use layout::{Copies, Decision, Kind, Layout, Route, RouteSteps, Step, Tile};
pub use lift::Lift;
pub use placement::Placement;
pub use rules::{Identity, KindInfo, Objective, Origin, Puzzle, Rule, Sense, Variant};
pub use show::{Overlay, Show};
