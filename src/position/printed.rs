//! Takes away what the commands print round a board, so that their output reads back as a position.

use itertools::Itertools;

use super::cells::is_glyph;
use crate::puzzle::{Kind, Puzzle};

/// Starts each line under a board that says what a `show` marks.
pub const SHOWN: &str = "shown:";

/// Starts each line under a board of facts that says what some open squares may hold.
pub const OPEN_LINE: &str = "open:";

pub fn solution_in_json(text: &str) -> Option<String> {
    Some(serde_json::from_str::<serde_json::Value>(text).ok()?.get("solution")?.to_string())
}

/// Blanks the lines that `solve` and `list` print above a board, and its legend.
pub fn without_heading(puzzle: &Puzzle, text: &str) -> String {
    let is_ours = match text.split_whitespace().next_array() {
        Some(["solution" | "class", number]) => number.starts_with(|first: char| first.is_ascii_digit()),
        words => matches!(words, Some(["model:", _])),
    };
    let blank = text.lines().take_while(|line| line.trim().is_empty()).count();
    let heading =
        blank + text.lines().skip(blank).take_while(|line| is_ours && !line.trim().is_empty()).count();
    let routes = puzzle.layout.routes.iter().map(|route| &route.name);
    let names = routes.chain(puzzle.kinds.iter().map(|kind| &kind.name)).collect_vec();
    let is_a_name = |start: &str| names.iter().any(|name| start.strip_suffix(':') == Some(name));
    let starts = [SHOWN, OPEN_LINE].into_iter().filter(|start| !is_a_name(start)).collect_vec();
    let is_legend = |line: &str| starts.iter().any(|start| line.starts_with(start));
    text.lines()
        .enumerate()
        .map(|(index, line)| if index < heading || is_legend(line) { "" } else { line })
        .join("\n")
}

/// Blanks the key under a chequered board, such as `♛ Q   St Star`, and gives its symbols.
pub fn without_key<'a>(puzzle: &Puzzle, text: &'a str) -> (String, Vec<(&'a str, Kind)>) {
    let entry = |pair: &[&'a str]| {
        let &[symbol, name] = pair else { return None };
        let is_symbol = is_glyph(symbol) || symbol != name && name.starts_with(symbol);
        let kind = is_symbol.then(|| puzzle.kinds.iter().position(|kind| kind.name == name))??;
        Some((symbol, Kind(kind)))
    };
    let mut lines = text.lines().collect_vec();
    let top = lines.iter().take_while(|line| line.trim().is_empty()).count();
    for index in top + 2..lines.len() {
        let words = lines[index].split_whitespace().collect_vec();
        if lines[index - 1].trim().is_empty()
            && !words.is_empty()
            && let Some(key) = words.chunks(2).map(entry).collect::<Option<Vec<_>>>()
        {
            lines[index] = "";
            return (lines.join("\n"), key.into_iter().unique().collect());
        }
    }
    (text.to_owned(), Vec::new())
}
