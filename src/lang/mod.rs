//! From text to a syntax tree, with spans.

mod diagnostic;
mod expressions;
mod highlight;
mod lexer;
mod parser;
mod statements;
pub mod syntax;
mod text;

pub use diagnostic::{Diagnostic, Span, alternatives, nearest};
pub use highlight::highlight;
pub use statements::parse;
pub use text::{file_name, printable, read_text};
#[cfg(any(feature = "web", test))]
pub use {highlight::Highlight, lexer::keywords};
