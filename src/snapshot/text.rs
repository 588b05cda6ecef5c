//! Comparisons as a terminal shows them.

use itertools::Itertools;

use super::changes::{Change, Moved};
use super::{Comparison, Standing};
use crate::lang::{file_name, printable};
use crate::render::escapes::style;
use crate::render::quantity;

/// A line with the verdict and, below it, what has moved.
pub fn diff(comparison: &Comparison, in_colour: bool) -> String {
    let (verdict, remark) = match (comparison.standing, comparison.is_updated) {
        (Standing::Same, _) => ("ok", String::new()),
        (Standing::Error, _) => ("ERROR", String::new()),
        (Standing::Orphan, true) => ("removed", " had no model".into()),
        (Standing::Orphan, false) => ("ORPHAN", " has no model".into()),
        (_, true) => ("written", format!(" to {}", file_name(&comparison.snapshot))),
        (Standing::New, false) => ("NEW", " has no snapshot".into()),
        (Standing::Changed, false) => {
            ("CHANGED", format!(" differs from {}", file_name(&comparison.snapshot)))
        }
    };
    let verdict = painted(format!("{verdict:7}"), comparison.passes(), in_colour);
    let mut lines = vec![format!("{verdict} {}{remark}", comparison.name())];
    if comparison.standing != Standing::New {
        let patch = comparison.patch.iter().flat_map(|patch| patch.lines().map(String::from));
        let details = comparison.moved.iter().flat_map(entry_lines).chain(patch).map(|line| printable(&line));
        lines.extend(details.map(|line| match line.chars().next() {
            Some(sign @ ('-' | '+')) => painted(line, sign == '+', in_colour),
            _ => line,
        }));
    }
    if lines.len() > 1 {
        lines.push(String::new());
    }
    lines.join("\n") + "\n"
}

fn painted(text: String, is_green: bool, in_colour: bool) -> String {
    match (in_colour, is_green) {
        (false, _) => text,
        (true, true) => style(text).green().to_string(),
        (true, false) => style(text).red().to_string(),
    }
}

fn entry_lines(moved: &Moved) -> Vec<String> {
    let mut lines = vec![String::new(), format!("== {}", moved.heading)];
    for Change { name, before, after, .. } in &moved.values {
        lines.extend(before.iter().map(|value| format!("-{name} = {value}")));
        lines.extend(after.iter().map(|value| format!("+{name} = {value}")));
    }
    for pair in &moved.boards {
        lines.push(String::new());
        lines.extend(pair.lines());
    }
    lines
}

/// Such as "3 snapshots: 1 unchanged, 2 changed". A run that was stopped has some `left`.
pub fn summary(comparisons: &[Comparison], left: usize) -> String {
    let standings = comparisons.iter().map(|comparison| comparison.standing).counts();
    let parts = standings.into_iter().sorted().map(|(standing, number)| {
        let words = match standing {
            Standing::Same => "unchanged",
            Standing::Changed => "changed",
            Standing::New => "new",
            Standing::Orphan => "with no model",
            Standing::Error => "in error",
        };
        format!("{number} {words}")
    });
    let parts = parts.chain((left > 0).then(|| format!("{left} not compared"))).join(", ");
    format!("{}: {parts}", quantity(comparisons.len() + left, "snapshot", "snapshots"))
}
