//! Cuts a text of many grids into one text for each, to be read as any other is.
//!
//! Most of the parts must look like grids. The others are kept too, so that a mistyped grid fails and is not lost.

use itertools::Itertools;
use serde_json::Value;

use super::many::{LEAST_FOLDED, are_many_runs, folded_side};
use super::{is_prose, notes, spread};

/// What may stand between a grid on one line and its name or rating, or between the cells of a table.
const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// One grid of many.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// Its first line, from 1; in JSON, its number.
    pub place: usize,
    /// The words above it or beside it.
    pub title: Option<String>,
    /// Its text, or why that is no grid.
    pub text: Result<String, String>,
}

/// `None` unless there are two grids or more. A text that this cuts up may still be one grid, of several levels say.
pub fn split(text: &str) -> Option<Vec<Part>> {
    let are_grids = |parts: &Vec<Part>, may_be_folded: bool| {
        let is_whole = |part: &&Part| part.text.as_ref().is_ok_and(|text| looks_whole(text, may_be_folded));
        parts.len() > 1 && parts.iter().filter(is_whole).nth((parts.len() - 1) / 2).is_some()
    };
    let lines = text.lines().collect_vec();
    let mut data = lines.iter().filter(|line| !is_comment(line) && !line.starts_with("```"));
    if let Ok(value) = serde_json::from_str::<Value>(&data.join("\n")) {
        return Some(items(value)).filter(|parts| are_grids(parts, true));
    }
    let roles = roles(&lines);
    let by = |divider| {
        Some(blocks(&lines, &roles, divider)).filter(|it| are_grids(it, divider == Divider::EveryLine))
    };
    // The bands of one grid may be set apart by a blank line or a rule, and then its neighbours by more.
    (by(Divider::Blank).map(rejoined).or_else(|| by(Divider::TwoBlanks)).or_else(|| by(Divider::Title)))
        .or_else(|| runs(&lines))
        .or_else(|| by(Divider::Rule))
        .or_else(|| by(Divider::EveryLine))
}

/// The number of cells that most rows of a text have, and the number of those rows. `None` if they are a list of
/// grids on one line each.
fn shape(text: &str) -> Option<(usize, usize)> {
    let lines = super::lines(text);
    let rows = lines.iter().filter(|line| !notes::is_rule(&line.text) || line.words.len() > 1);
    let widths = rows.map(|row| spread(row.words.iter().map(String::as_str).collect(), usize::MAX).len());
    let (width, rows) = widths.counts().into_iter().max_by_key(|&(width, rows)| (rows, width))?;
    let with_runs = || lines.iter().filter(|line| line.words.iter().any(|word| is_run(word)));
    let is_list = match folded_side(width) {
        Some(_) => are_many_runs(with_runs().count(), width),
        None => 2 * with_runs().count() >= rows,
    };
    (!is_list).then_some((width, rows))
}

/// Whether a text is about as tall as a grid of its width would be, or is a square grid on one line.
fn looks_whole(text: &str, may_be_folded: bool) -> bool {
    match shape(text) {
        Some((width, 1)) => may_be_folded && folded_side(width).is_some(),
        Some((width, rows)) => rows >= width / 2,
        None => false,
    }
}

/// Joins the pieces into which stray blank lines have cut a grid, if together they are of the usual size.
fn rejoined(parts: Vec<Part>) -> Vec<Part> {
    let shapes = parts.iter().map(|part| shape(part.text.as_ref().ok()?)).collect_vec();
    let counts = shapes.iter().flatten().counts();
    let Some((&&(width, rows), _)) = counts.iter().max_by_key(|(shape, count)| (shape.1 * *count, **shape))
    else {
        return parts;
    };
    let (mut joined, mut at) = (Vec::new(), 0);
    while at < parts.len() {
        let heights = (at..parts.len()).take(rows).scan(0, |height, next| {
            *height +=
                shapes[next].filter(|it| it.0 == width && (next == at || parts[next].title.is_none()))?.1;
            Some(*height)
        });
        let pieces = &parts[at..=at + { heights }.position(|height| height == rows).unwrap_or(0)];
        let text = pieces.iter().map(|piece| piece.text.clone()).collect::<Result<Vec<_>, _>>();
        joined.push(Part { text: text.map(|texts| texts.join("\n")), ..pieces[0].clone() });
        at += pieces.len();
    }
    joined
}

fn items(value: Value) -> Vec<Part> {
    let titled = match value {
        Value::Array(items) => items.into_iter().map(|item| (None, item)).collect(),
        Value::Object(members) if members.len() == 1 => {
            return members.into_values().flat_map(items).collect();
        }
        Value::Object(members) => members.into_iter().map(|(key, item)| (Some(key), item)).collect(),
        _ => Vec::new(),
    };
    let part = |((title, item), place): ((Option<String>, Value), usize)| Part {
        place,
        title,
        text: Ok(item.as_str().map_or_else(|| item.to_string(), str::to_owned)),
    };
    titled.into_iter().zip(1..).map(part).collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Blank,
    Title,
    Rule,
    Row,
}

/// What, besides a title, sets two grids apart.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Divider {
    Blank,
    TwoBlanks,
    Title,
    Rule,
    EveryLine,
}

fn roles(lines: &[&str]) -> Vec<Role> {
    let outline = |at: Option<usize>| {
        let line = lines.get(at?)?.trim();
        let is_one_word = !line.contains([' ', ',', ';', '\t']);
        Some((is_one_word, if is_one_word { line.chars().count() } else { line.split_whitespace().count() }))
    };
    let role = |(at, line): (usize, &&str)| {
        let words = bare(line);
        // A row of letters is no title if it is one word, even if it is mistyped; nor if it is like the next row.
        let is_worded =
            is_prose(words) && !words.chars().all(char::is_alphabetic) && !words.contains(['{', '[']);
        let is_row = !words.contains(' ')
            && [at.checked_sub(1), Some(at + 1)].map(outline).contains(&outline(Some(at)));
        match words {
            "" => Role::Blank,
            _ if is_worded && !is_row && !words.contains(DELIMITERS) && run_words(words).next().is_none() => {
                Role::Title
            }
            _ if is_comment(words) => Role::Title,
            _ if notes::is_rule(words) && !words.contains([' ', '.', '+']) => Role::Rule,
            _ => Role::Row,
        }
    };
    let mut roles = lines.iter().enumerate().map(role).collect_vec();
    // Where a table leaves its empty cells blank, a line of delimiters is a row.
    let has_gaps = |line: &str| line.split(DELIMITERS).rev().skip(1).any(|cell| cell.trim().is_empty());
    if lines
        .iter()
        .zip(&roles)
        .any(|(line, role)| *role == Role::Row && has_gaps(line.trim_start_matches('\t')))
    {
        let emptied = lines.iter().zip(&mut roles).filter(|(line, _)| line.contains(DELIMITERS));
        emptied.filter(|(_, role)| **role == Role::Blank).for_each(|(_, role)| *role = Role::Row);
    }
    roles
}

/// A line without the empty fields that a spreadsheet pads it with.
fn bare(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || c == '"' || DELIMITERS.contains(&c))
}

/// A `#` may be a wall, so it starts a comment only before words.
fn is_comment(line: &str) -> bool {
    line.starts_with("//") || line.starts_with("% ") || line.starts_with("# ") && is_prose(line)
}

fn blocks(lines: &[&str], roles: &[Role], divider: Divider) -> Vec<Part> {
    let divides = |at: usize| match roles[at] {
        Role::Title => true,
        Role::Row => false,
        Role::Rule => divider == Divider::Rule,
        Role::Blank if divider == Divider::TwoBlanks => roles.get(at + 1) == Some(&Role::Blank),
        Role::Blank => divider != Divider::Title,
    };
    let all = (0..lines.len()).collect_vec();
    let (mut parts, mut title) = (Vec::new(), None);
    for block in all.chunk_by(|&at, &next| divider != Divider::EveryLine && !divides(at) && !divides(next)) {
        if roles[block[0]] == Role::Title {
            title = Some(bare(lines[block[0]]).trim_start_matches(['#', '/', '%', ' ']).to_owned());
        } else if let Some(first) = block.iter().position(|&at| roles[at] == Role::Row) {
            let first = block.iter().position(|&at| roles[at] != Role::Blank).unwrap_or(first);
            let text = Ok(block[first..].iter().map(|&at| lines[at]).join("\n"));
            parts.push(Part { place: block[first] + 1, title: title.take(), text });
        }
    }
    parts
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split(|c: char| c.is_whitespace() || DELIMITERS.contains(&c) || "|\"':[]{}".contains(c));
    words.filter(|word| !word.is_empty())
}

/// Whether a word has as many characters as a square grid has cells.
fn is_run(word: &str) -> bool {
    folded_side(word.chars().count()).is_some() && !word.contains(' ')
}

fn run_words(line: &str) -> impl Iterator<Item = &str> {
    words(line).filter(|word| is_run(word))
}

/// Grids that are each one run of characters, as sudokus are kept. The rest of a line is the title of its grids.
fn runs(lines: &[&str]) -> Option<Vec<Part>> {
    let is_skipped = |line: &str| {
        line.is_empty()
            || is_comment(line)
            || notes::is_rule(line) && !line.contains('.') && run_words(line).next().is_none()
    };
    let lines =
        lines.iter().map(|line| bare(line)).zip(1..).filter(|(line, _)| !is_skipped(line)).collect_vec();
    let lengths = lines.iter().flat_map(|(line, _)| run_words(line)).map(|run| run.chars().count()).counts();
    let (&usual, _) = lengths.iter().max_by_key(|&(length, runs)| (runs, length))?;
    let (mut parts, mut above) = (Vec::new(), None);
    for (line, place) in lines {
        // A word of another length is a mistyped grid, unless it is a long name beside a whole one.
        let has_whole = words(line).any(|word| word.chars().count() == usual);
        let is_grid = |word: &&str| match word.chars().count() {
            length if length == usual => true,
            _ if has_whole && is_prose(word) => false,
            length => length >= LEAST_FOLDED.max(usual * 3 / 4) || is_run(word) && !is_prose(word),
        };
        let (mut grids, others): (Vec<&str>, Vec<&str>) = words(line).partition(is_grid);
        let mut title = Some(others.join(" ")).filter(|title| !title.is_empty());
        if grids.is_empty() && is_prose(line) {
            // A header over all the grids is no title of the first.
            above = title.filter(|_| !line.contains(DELIMITERS));
            continue;
        } else if grids.is_empty() {
            (grids, title) = (vec![line], None);
        }
        let title = title.or(above.take());
        parts.extend(grids.into_iter().map(|grid| {
            let length = grid.chars().filter(|c| !c.is_whitespace()).count();
            let text = match folded_side(length) {
                Some(_) => Ok(grid.to_owned()),
                None => Err(format!("this line has {length} cells, and the other grids have {usual}")),
            };
            Part { place, title: title.clone(), text }
        }));
    }
    let whole = parts.iter().filter(|part| part.text.is_ok()).count();
    (parts.len() > 1 && 2 * whole >= parts.len()).then_some(parts)
}

#[cfg(test)]
mod tests {
    use super::*;

    const RUN: &str = "1..............2";

    /// Such as `3 Easy`, or `3 !` for a part that is no grid.
    fn places(text: &str) -> String {
        let describe = |part: Part| {
            let words = [Some(part.place.to_string()), part.title, part.text.err().map(|_| "!".into())];
            words.into_iter().flatten().join(" ")
        };
        split(text).into_iter().flatten().map(describe).join(", ")
    }

    #[test]
    fn grids_are_found_however_they_are_set_apart() {
        let banded = "1 . . . . .\n. . . . . .\n\n. . . . . .\n. . . . . .\n\n. . . . . .\n. . . . . 2";
        for (text, expected) in [
            ("1..\n...\n..2\n\n3..\n...\n..4\n".to_owned(), "1, 5"),
            ("1..\n...\n..2\n=====\n3..\n...\n..4".to_owned(), "1, 5"),
            ("Grid 01\n1..\n...\n..2\nGrid 02\n3..\n...\n..4".to_owned(), "2 Grid 01, 6 Grid 02"),
            ("ABC\nABC\nABC\n\nABC\nCBAA\nABC\n\nCBA\nCBA\nCBA".to_owned(), "1, 5, 9"),
            ("1,.\n.,2\n,\n3,.\n.,4".to_owned(), "1, 4"),
            ("1,,\n,,\n,,2\n\n3,,\n,,\n,,4".to_owned(), "1, 5"),
            (format!("{banded}\n\n\n{banded}"), "1, 11"),
            ("[[[1, 0], [0, 2]], [[3, 0], [0, 4]]]".to_owned(), "1, 2"),
            (format!("{{\"grids\": {{\"easy\": \"{RUN}\", \"hard\": \"{RUN}\"}}}}"), "1 easy, 2 hard"),
            ("[[1, 0], [0, 2]]\n[[3, 0], [0, 4]]".to_owned(), "1, 2"),
            (format!("# From Monday\n{RUN}\n\n{RUN}  3.4\n"), "2, 4 3.4"),
            (format!("{0}\n{0}\n\n{0}\n{0}", ".".repeat(81)), "1, 2, 4, 5"),
            ("1..\n\n...\n..2\n\n3..\n...\n..4".to_owned(), "1, 6"),
            (format!("name,grid\nAnne-Marie-Dupont,{RUN}\n\nBo,{RUN}"), "2 Anne-Marie-Dupont, 4 Bo"),
            (format!("id,puzzle\nA1,{RUN}\nA2,\"{RUN}\""), "2 A1, 3 A2"),
            (format!("{RUN}\n{RUN}.\n1..\n{RUN}"), "1, 2 !, 3 !, 4"),
        ] {
            assert_eq!(places(&text), expected, "{text}");
        }
    }

    #[test]
    fn one_grid_is_not_cut_up() {
        let band = "1 . . . . . . . .\n. . . . . . . . .\n. . . . . . . . 2";
        for text in
            [RUN.into(), [band; 3].join("\n\n"), [band; 3].join("\n-----\n"), "[[1, 0], [0, 2]]".into()]
        {
            assert_eq!(places(&text), "", "{text}");
        }
    }
}
