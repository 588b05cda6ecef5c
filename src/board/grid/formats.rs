//! Splits the formats that have a syntax: JSON, the nested lists of other languages, CSV, TSV and LaTeX's tables.

use itertools::Itertools;
use serde_json::Value;

use super::{EMPTY, Line, plain};

const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];
pub const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

/// The lines of a text that is in one of these formats, and whether they are a table's.
pub fn split(text: &str) -> Option<(Vec<Line>, bool)> {
    match json(text).or_else(|| lists(text)) {
        Some(lines) => Some((lines, false)),
        None => {
            [b'\t', b';', b',', b'&'].into_iter().find_map(|delimiter| Some((table(text, delimiter)?, true)))
        }
    }
}

/// A row for each innermost array. Keys, and the values that are no grids, become notes.
fn json(text: &str) -> Option<Vec<Line>> {
    let value =
        serde_json::from_str(text).ok().filter(|value: &Value| value.is_array() || value.is_object())?;
    let (mut lines, mut pending) = (Vec::new(), vec![(String::new(), &value, false)]);
    let word = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().to_owned(),
        other => other.to_string(),
    };
    while let Some((key, value, follows_gap)) = pending.pop() {
        let mut add = |text: String, words| lines.push(Line { place: 0..0, text, words, follows_gap });
        match value {
            Value::Array(items) if items.iter().all(|item| !item.is_array() && !item.is_object()) => {
                add(value.to_string().replace("null", ""), items.iter().map(word).collect());
            }
            Value::Array(items) => {
                pending
                    .extend(items.iter().enumerate().rev().map(|(at, item)| (String::new(), item, at == 0)));
            }
            Value::Object(members) => pending.extend(members.iter().rev().map(|(k, v)| (k.clone(), v, true))),
            Value::String(rows) if !super::is_prose(rows) && rows.len() >= super::many::LEAST_FOLDED => {
                lines.extend(plain::split(rows).into_iter().map(|line| Line { place: 0..0, ..line }));
            }
            other => add(format!("{key}: {other}"), Vec::new()),
        }
    }
    Some(with_strings_as_rows(lines))
}

/// A row for each innermost pair of brackets, as Python, NumPy, MATLAB and Mathematica print them.
fn lists(text: &str) -> Option<Vec<Line>> {
    let (mut lines, mut start, mut closed) = (Vec::new(), 0, 0);
    let (mut listed, mut loose) = (0, 0);
    for piece in text.split_inclusive(|c| OPENING.contains(&c) || CLOSING.contains(&c)) {
        let is_list = text[..start].ends_with(OPENING) && piece.ends_with(CLOSING);
        let inside = piece.trim_end_matches(OPENING).trim_end_matches(CLOSING);
        for part in inside.split(if is_list { ';' } else { '\n' }) {
            let words = items(if is_list { part } else { part.trim().trim_matches([',', ';']) });
            *(if is_list && words.len() > 1 { &mut listed } else { &mut loose }) += words.len();
            if !words.is_empty() {
                lines.push(Line { words, follows_gap: closed > 1, ..plain::line(text, part) });
                closed = 0;
            }
        }
        closed += usize::from(piece.ends_with(CLOSING));
        start += piece.len();
    }
    (listed > 0 && listed >= loose).then(|| with_strings_as_rows(lines))
}

/// The items of a list, which commas set apart or, as NumPy has it, spaces.
fn items(list: &str) -> Vec<String> {
    let list = list.trim().strip_suffix(',').unwrap_or(list.trim());
    let items = if list.contains(',') {
        list.split(',').collect_vec()
    } else if list.starts_with(QUOTES) {
        list.split(QUOTES).skip(1).step_by(2).collect()
    } else {
        list.split_whitespace().collect()
    };
    items.into_iter().map(unquoted).collect()
}

pub fn unquoted(item: &str) -> String {
    let item = item.trim();
    item.strip_prefix(QUOTES).and_then(|rest| rest.strip_suffix(QUOTES)).unwrap_or(item).trim().to_owned()
}

/// A list of strings such as `["A..B", "...."]` or `["A . . B", ". . . ."]` has a row in each.
fn with_strings_as_rows(lines: Vec<Line>) -> Vec<Line> {
    let is_strings = |line: &Line| {
        line.text.contains(QUOTES) && line.words.len() > 1 && line.words.iter().all(|word| word.len() > 1)
    };
    if lines.iter().filter(|line| line.words.len() > 1 && line.text.contains(QUOTES)).count() != 1 {
        return lines;
    }
    let rows = |line: Line| {
        let row = |row: Line| Line { place: line.place.clone(), ..row };
        if is_strings(&line) {
            plain::split(&line.words.join("\n")).into_iter().map(row).collect()
        } else {
            vec![line]
        }
    };
    lines.into_iter().flat_map(rows).collect()
}

/// The records of a table, if this delimiter is what sets its cells apart. No cell holds a space, so `. 1,2 .` is
/// no record of two fields, and a title is one that is no row.
fn table(text: &str, delimiter: u8) -> Option<Vec<Line>> {
    let separates = |line: &str| {
        let line = if delimiter == b'\t' { line.trim() } else { line.trim_end() };
        line.strip_suffix(char::from(delimiter)).unwrap_or(line).contains(char::from(delimiter))
    };
    if delimiter == b'&' && !text.contains("\\\\") {
        return None;
    }
    text.lines().find(|line| separates(line) || delimiter == b'\t' && line.contains("\t\t\t"))?;
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut lines, mut delimiters, mut others) = (Vec::new(), 0, 0);
    for record in reader.records() {
        let record = record.ok()?;
        let rest = &text[record.position()?.byte() as usize..];
        let source = rest.trim_start_matches(['\n', '\r']).lines().next()?;
        let field = |field: &str| unquoted(field.replace("\\hline", "").trim_end().trim_end_matches("\\\\"));
        let words = record.iter().map(field).collect_vec();
        if words.len() > 1 && !words.iter().any(|word| word.contains(char::is_whitespace)) {
            delimiters += words.len() - 1;
        } else if source.trim().is_empty() {
            continue;
        } else {
            others += 1;
        }
        lines.push(Line { words, follows_gap: rest.starts_with('\n'), ..plain::line(text, source) });
    }
    // Where dots mark the empty cells, a delimiter at the end of a line only ends it.
    let has_blanks = lines.iter().any(|line| line.words.iter().rev().skip(1).any(String::is_empty));
    if !has_blanks && lines.iter().any(|line| line.words.iter().any(|word| word == EMPTY)) {
        lines.iter_mut().for_each(|line| line.words.retain(|word| !word.is_empty()));
    }
    // Tabs that only indent a diagram, or end its lines, leave one column of text.
    let columns = lines.iter().flat_map(|line| line.words.iter().positions(|word| !word.is_empty())).unique();
    let is_indented =
        delimiter == b'\t' && columns.count() == 1 && lines.iter().all(|line| line.text.len() > 1);
    (delimiters > others && !is_indented).then_some(lines)
}
