//! What to colour in a model's text.

use std::ops::Range;

use super::lexer::{Sort, UNRESERVED, tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Highlight {
    Keyword,
    Comment,
    /// A string or a diagram.
    Text,
    Number,
}

/// The parts of any text that have a colour, in order and without overlap.
pub fn highlight(text: &str) -> Vec<(Range<usize>, Highlight)> {
    let coloured = tokens(text).filter_map(|token| {
        let highlight = match token.sort {
            Sort::Keyword(_) => Highlight::Keyword,
            Sort::Name if UNRESERVED.contains(&&text[token.span.range()]) => Highlight::Keyword,
            Sort::Comment => Highlight::Comment,
            Sort::Text | Sort::Picture => Highlight::Text,
            Sort::Number => Highlight::Number,
            _ => return None,
        };
        Some((token.span.range(), highlight))
    });
    coloured.collect()
}

#[test]
fn keywords_comments_strings_and_numbers_are_highlighted() {
    let text = "require \"a # b\": x1 in 12 # note";
    let coloured: Vec<_> =
        highlight(text).into_iter().map(|(place, colour)| (&text[place], colour)).collect();
    let (keyword, string, number) = (Highlight::Keyword, Highlight::Text, Highlight::Number);
    assert_eq!(
        coloured,
        [
            ("require", keyword),
            ("\"a # b\"", string),
            ("in", keyword),
            ("12", number),
            ("# note", Highlight::Comment)
        ]
    );
}
