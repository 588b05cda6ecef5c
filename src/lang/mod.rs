//! From text to a syntax tree, with spans.
