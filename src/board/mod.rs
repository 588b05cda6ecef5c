//! Squares, sets of squares, moves, lines and geometric symmetries. Knows nothing of models.

mod shape;
mod symmetry;

pub use shape::{Board, Offset, Square, Wrap};
pub use symmetry::{Symmetries, Symmetry};
