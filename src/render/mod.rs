//! Answers and boards as text, JSON, SVG, TikZ and HTML. Nothing here solves, prints or writes a file.

#[cfg(feature = "book")]
pub mod book;
mod canvas;
mod chessmen;
mod conflict;
mod contents;
mod drawing;
pub mod escapes;
mod facts;
pub mod json;
mod mixed;
mod paint;
mod panels;
mod pencil;
mod poster;
mod report;
pub mod rows;
mod scene;
pub mod svg;
mod terminal;
pub mod tikz;
mod weights;
mod words;

pub use conflict::Conflict;
pub use paint::Palette;
pub use poster::Poster;
pub use report::{Report, statistics};
pub use scene::Scene;
pub use terminal::Look;
pub use words::{Fields, caption, duration, quantity, quote_rule, title};
