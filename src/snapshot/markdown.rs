//! Comparisons as a summary for a pull request: a table of what has moved, and then the boards.
//!
//! Whatever came from a user's file stands in a code span or a fenced block, where it can be no markup, link or mention.

use itertools::Itertools;

use super::changes::Change;
use super::text::summary;
use super::{Comparison, Standing};
use crate::lang::printable;
use crate::render::quantity;

/// GitHub takes 65,536 characters in a comment. These are the bytes for the table, the errors and the boards.
const ROOM: [usize; 3] = [30_000, 5_000, 29_000];

const COLUMNS: &str = "| model | entry | what | before | after |\n| --- | --- | --- | --- | --- |\n";

pub fn page(comparisons: &[Comparison], left: usize) -> String {
    let mut page = format!("### {}\n", summary(comparisons, left));
    // What has changed comes before what is new, in case there is no room for both.
    let comparisons = comparisons.iter().sorted_by_key(|comparison| comparison.standing).collect_vec();
    let rows = comparisons.iter().flat_map(|comparison| rows(comparison)).collect_vec();
    if !rows.is_empty() {
        page += &format!("\n{COLUMNS}{}", fitted(rows, ROOM[0], ["row", "rows"]));
    }
    let errors = comparisons.iter().flat_map(|comparison| comparison.errors());
    let errors = errors.map(|error| format!("\n{}", fenced("text", error.lines())));
    page += &fitted(errors.collect(), ROOM[1], ["error", "errors"]);
    let figures = comparisons.iter().flat_map(|comparison| figures(comparison));
    page + fitted(figures.collect(), ROOM[2], ["figure", "figures"]).as_str()
}

fn rows(comparison: &Comparison) -> Vec<String> {
    let model = cell(&comparison.name());
    let remark = match comparison.standing {
        Standing::New => Some("a new model"),
        Standing::Orphan => Some("its model is gone"),
        Standing::Error => Some("an error: see below"),
        _ => comparison.patch.as_ref().map(|_| "the file's text: see below"),
    };
    let changes = comparison.changes().into_iter().map(|Change { entry, name, before, after }| {
        let [before, after] = [before, after].map(|value| value.map_or("–".into(), |value| cell(&value)));
        format!("| {model} | {} | {} | {before} | {after} |\n", cell(&entry), cell(&name))
    });
    remark.map(|remark| format!("| {model} | | {remark} | | |\n")).into_iter().chain(changes).collect()
}

fn figures(comparison: &Comparison) -> Vec<String> {
    let model = code(&comparison.name());
    let boards = comparison.moved.iter().flat_map(|moved| &moved.boards).map(|pair| {
        format!(
            "\n{model}, {}:\n\n{}",
            code(&pair.entry),
            fenced("text", pair.lines().iter().map(String::as_str))
        )
    });
    let patch =
        comparison.patch.iter().map(|patch| format!("\n{model}:\n\n{}", fenced("diff", patch.lines())));
    boards.chain(patch).collect()
}

/// The parts that there is room for, and a line on the rest.
fn fitted(parts: Vec<String>, room: usize, [one, many]: [&str; 2]) -> String {
    let (mut text, mut omitted) = (String::new(), 0);
    for part in parts {
        if text.len() + part.len() <= room {
            text += &part;
        } else {
            omitted += 1;
        }
    }
    if omitted > 0 {
        text +=
            &format!("\nThere is no room for {}. The snapshots have it all.\n", quantity(omitted, one, many));
    }
    text
}

/// A bar ends a cell even within a code span.
fn cell(text: &str) -> String {
    code(text).replace('|', "\\|")
}

fn code(text: &str) -> String {
    let (text, fence) = (printable(text), fence(text, 1));
    let is_padded = text.is_empty() || text.contains('`');
    if is_padded { format!("{fence} {text} {fence}") } else { format!("{fence}{text}{fence}") }
}

fn fenced<'a>(language: &str, lines: impl Iterator<Item = &'a str>) -> String {
    let text = lines.map(printable).join("\n");
    let fence = fence(&text, 3);
    format!("{fence}{language}\n{text}\n{fence}\n")
}

/// More backticks than the text has in a row.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}
