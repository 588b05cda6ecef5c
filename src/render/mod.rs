//! Answers as text, JSON, SVG and HTML.
