//! Squares, moves, lines, diagrams and geometric symmetries. Knows nothing of models.

mod diagram;
mod lines;
mod moves;
mod point;
mod shape;
mod symmetry;
mod word;

pub use diagram::{Diagram, is_bar};
pub use moves::{Moves, reversed};
pub use point::Point;
pub use shape::{Board, Offset, Square, Wrap};
pub use symmetry::{Symmetries, Symmetry};
pub use word::Word;
