//! FROZEN: counts that are certified by decision diagrams. Stored certificates depend on every choice made here.
//!
//! The [`census`] says which sets of placements must be counted, and how their sizes add up. Each has a [`Diagram`],
//! whose paths anyone can count. The [`Miter`] is a formula which says that some diagram and its set differ on some
//! placement, and the proof refutes that.

mod census;
mod components;
mod file;
mod miter;
mod nodes;
mod opb;

pub use file::{Reader, write_diagrams};
pub use miter::{Draw, Miter, Side};
pub use nodes::{ACCEPT, Diagram, Node, REJECT};
pub use opb::{MiterOpb, SideIds};
