//! Squares, moves, lines, shapes, diagrams and geometric symmetries. Knows nothing of models.

mod diagram;
mod geometry;
mod grid;
mod lines;
mod moves;
mod numbering;
mod point;
mod ragged;
mod shape;
mod squares;
mod symmetry;
mod word;

pub use diagram::{Diagram, HOLE, canonical_cell};
pub use geometry::{Geometry, Orientation};
pub use grid::{
    EMPTY, Grid, Misfit, Part, Reading, Skipped, Sought, is_bar, is_prose, loose_cells, readings, split,
};
pub use moves::{Moves, reversed, undirected};
pub use point::Point;
pub use shape::Shape;
pub use squares::{Board, Heading, Offset, Outline, Square, Wrap, flipped};
pub use symmetry::{Symmetries, Symmetry};
pub use word::Word;
