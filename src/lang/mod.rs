//! From text to a syntax tree, with spans.

mod expressions;
mod highlight;
mod lexer;
mod mistake;
mod parser;
mod statements;
pub mod syntax;
mod text;

pub use highlight::highlight;
pub use mistake::{Mistake, Span, alternatives, nearest};
pub use statements::parse;
pub use text::{file_name, printable, read_text};
