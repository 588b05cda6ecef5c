//! From text to tokens. Never fails: what cannot be read is a token too, which the parser reports.

use super::Span;

/// The words that begin a statement, and may yet be names: no expression goes on with a name.
pub const UNRESERVED: [&str; 8] = ["route", "without", "tile", "show", "maximal", "minimal", "expect", "pin"];

/// The reserved words that begin a statement.
pub const STATEMENTS: [&str; 13] = [
    "param",
    "board",
    "piece",
    "layer",
    "let",
    "require",
    "minimize",
    "maximize",
    "distinct",
    "interchangeable",
    "symmetry",
    "case",
    "claim",
];

const OTHER_KEYWORDS: [&str; 15] = [
    "if", "then", "else", "implies", "or", "and", "not", "in", "by", "is", "printed", "for", "true", "false",
    "diagram",
];

/// Every word that the language gives a meaning, but for the built-ins.
#[cfg(any(feature = "web", test))]
pub fn keywords() -> impl Iterator<Item = &'static str> {
    STATEMENTS.into_iter().chain(UNRESERVED).chain(OTHER_KEYWORDS)
}

/// Longer ones first.
const SYMBOLS: [&str; 24] = [
    "==", "!=", "<=", ">=", "..", "<", ">", "=", "|", "&", "+", "-", "*", "/", "%", "^", "(", ")", "[", "]",
    "{", "}", ",", ":",
];

/// What word processors and web pages make of the symbols.
const TYPOGRAPHIC: [(char, &str); 6] =
    [('≤', "<="), ('≥', ">="), ('≠', "!="), ('−', "-"), ('–', "-"), ('×', "*")];

const QUOTES: [char; 4] = ['"', '“', '”', '„'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Name,
    Number,
    /// With its quotes.
    Text,
    /// With its triple quotes.
    Picture,
    Keyword(&'static str),
    Symbol(&'static str),
    Comment,
    UnclosedText,
    UnclosedPicture,
    Stray,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub sort: Sort,
    pub span: Span,
    /// From 1.
    pub line: u32,
}

pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let (mut end, mut line, mut counted) = (0, 1, 0);
    std::iter::from_fn(move || {
        let rest = text[end..].trim_start_matches(is_blank);
        let start = text.len() - rest.len();
        let (sort, length) = first_token(rest.chars().next()?, rest);
        line += text[counted..start].bytes().filter(|&byte| byte == b'\n').count() as u32;
        (counted, end) = (start, start + length);
        Some(Token { sort, span: Span::new(start..end), line })
    })
}

/// The bytes between the quotes of a text or a picture.
pub fn unquoted(token: Token, text: &str) -> Span {
    let quoted = &text[token.span.range()];
    let quotes = if token.sort == Sort::Picture { 3 } else { 1 };
    let opening: usize = quoted.chars().take(quotes).map(char::len_utf8).sum();
    let closing: usize = quoted.chars().rev().take(quotes).map(char::len_utf8).sum();
    token.span.part(opening..quoted.len() - closing)
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

fn first_token(first: char, text: &str) -> (Sort, usize) {
    if first == '#' {
        (Sort::Comment, run(text, |c| c != '\n' && c != '\r'))
    } else if first.is_ascii_digit() {
        (Sort::Number, run(text, |c| c.is_ascii_digit() || c == '_'))
    } else if first.is_alphabetic() || first == '_' {
        word(text)
    } else if QUOTES.contains(&first) {
        quotation(first, text)
    } else if let Some(symbol) = SYMBOLS.into_iter().find(|symbol| text.starts_with(symbol)) {
        (Sort::Symbol(symbol), symbol.len())
    } else {
        let symbol = TYPOGRAPHIC.into_iter().find(|&(typed, _)| typed == first);
        (symbol.map_or(Sort::Stray, |(_, symbol)| Sort::Symbol(symbol)), first.len_utf8())
    }
}

fn run(text: &str, goes_on: impl Fn(char) -> bool) -> usize {
    text.find(|c| !goes_on(c)).unwrap_or(text.len())
}

fn word(text: &str) -> (Sort, usize) {
    let is_accent = |c| ('\u{300}'..='\u{36f}').contains(&c);
    let (word, rest) =
        text.split_at(run(text, |c| c.is_alphabetic() || c.is_ascii_digit() || c == '_' || is_accent(c)));
    if let Some(keyword) = STATEMENTS.iter().chain(&OTHER_KEYWORDS).find(|keyword| **keyword == word) {
        return (Sort::Keyword(keyword), word.len());
    }
    // A square's level is part of its name, as in c4:2.
    let level = rest.strip_prefix(':').map_or(0, |digits| run(digits, |c| c.is_ascii_digit()));
    let has_level = level > 0 && word.ends_with(|c: char| c.is_ascii_digit());
    (Sort::Name, word.len() + if has_level { 1 + level } else { 0 })
}

fn quotation(first: char, text: &str) -> (Sort, usize) {
    let triple = |text: &str| {
        let rest = text.strip_prefix(QUOTES)?.strip_prefix(QUOTES)?.strip_prefix(QUOTES)?;
        Some(text.len() - rest.len())
    };
    if let Some(opening) = triple(text) {
        let mut quotes = text[opening..].match_indices(QUOTES).map(|(at, _)| opening + at);
        return match quotes.find_map(|at| Some(at + triple(&text[at..])?)) {
            Some(end) => (Sort::Picture, end),
            None => (Sort::UnclosedPicture, text.len()),
        };
    }
    // Curly quotes inside straight ones are ordinary text.
    let closes = |c: char| c == '"' || first != '"' && QUOTES.contains(&c);
    match text.char_indices().skip(1).find(|&(_, c)| closes(c) || c == '\n') {
        Some((at, c)) if closes(c) => (Sort::Text, at + c.len_utf8()),
        Some((at, _)) => (Sort::UnclosedText, at),
        None => (Sort::UnclosedText, text.len()),
    }
}
