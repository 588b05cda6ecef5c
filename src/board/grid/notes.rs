//! Tells frames and notes from rows. In doubt a line is a row, so that a mistyped row is refused and not skipped.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::is_bar;

/// Whether a line has only the strokes and joints of a frame.
pub fn is_rule(line: &str) -> bool {
    let is_stroke = |c: char| "-_=~‾¯–—`".contains(c) || is_bar(c) && !"|│┃║╎╏┆┇┊┋".contains(c);
    let is_joint = |c: char| is_bar(c) || c.is_whitespace() || "+.:,'/\\*".contains(c);
    // Strokes that stand apart between two bars are cells, as in `| - - |`.
    let is_framed_row = line.matches('|').count() == 2
        && line.starts_with('|')
        && line.split(' ').all(|word| word.len() <= 1);
    line.trim() == "\\hline"
        || !is_framed_row && line.contains(is_stroke) && line.chars().all(|c| is_stroke(c) || is_joint(c))
}

/// Whether a line has a word of three different letters, or a setting such as `n = 8`.
pub fn is_prose(line: &str) -> bool {
    is_setting(line) || letter_runs(line).any(|word| word.chars().unique().count() >= 3)
}

fn is_setting(line: &str) -> bool {
    line.split_once(['=', ':']).is_some_and(|(name, _)| name.trim_end().ends_with(char::is_alphabetic))
}

fn letter_runs(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// The cells that the rows of a grid use.
pub struct Alphabet<'a> {
    cells: FxHashSet<&'a str>,
    characters: FxHashSet<char>,
}

impl<'a> Alphabet<'a> {
    pub fn of(cells: impl Iterator<Item = &'a str>) -> Alphabet<'a> {
        let cells: FxHashSet<&str> = cells.collect();
        Alphabet { characters: cells.iter().flat_map(|cell| cell.chars()).collect(), cells }
    }

    pub fn has(&self, cell: &str) -> bool {
        self.cells.contains(cell)
    }

    /// Whether no row would hold this letter. One that is not used yet goes with a few others of its case.
    fn is_foreign(&self, letter: char) -> bool {
        let is_alike = |other: &&char| other.is_alphabetic() && other.is_uppercase() == letter.is_uppercase();
        !self.characters.contains(&letter) && self.characters.iter().filter(is_alike).count() < 3
    }

    /// Whether a line beside the grid is no row of it, not even a mistyped one. `cells` are those that it would have.
    pub fn is_note(&self, line: &str, cells: &[&str], width: usize) -> bool {
        let has_foreign_letter = line.chars().any(|c| c.is_alphabetic() && self.is_foreign(c));
        // A `#` may be a wall, so it starts a comment only if such a letter follows.
        let is_comment = line.starts_with(['#', '!']) && has_foreign_letter
            || line.starts_with("% ")
            || line.starts_with("//");
        let is_about_as_long = cells.len().abs_diff(width) <= 1;
        let has_long_word =
            line.contains(' ') && line.split(' ').any(|word| word.len() > 3 && !self.has(word));
        let has_short_word =
            letter_runs(line).any(|word| word.chars().filter(|&c| self.is_foreign(c)).count() > 1);
        let is_worded = match is_prose(line) {
            true => has_foreign_letter || has_long_word && !is_about_as_long,
            false => has_short_word && !is_about_as_long && line.contains(' '),
        };
        let words = if is_about_as_long { cells.to_vec() } else { line.split_whitespace().collect() };
        let filled = words.into_iter().filter(|word| !word.is_empty()).collect_vec();
        let known = filled.iter().filter(|word| self.has(word) && !word.starts_with(char::is_numeric));
        (is_comment || is_setting(line) || is_worded) && 2 * known.count() <= filled.len()
    }
}

/// The one or two small numbers that are all that a line has.
pub fn numbers(line: &str) -> Option<Vec<usize>> {
    let words = line.split([' ', '\t', ',', ';', 'x', '×']).filter(|word| !["", "by"].contains(word));
    let numbers: Vec<usize> =
        words.map(|word| word.parse().ok().filter(|_| word.len() <= 3)).collect::<Option<_>>()?;
    Some(numbers).filter(|numbers| (1..=2).contains(&numbers.len()))
}

/// Whether a line gives just the grid's size, as the input of a programming contest starts.
pub fn is_size(line: &str, [files, ranks]: [usize; 2]) -> bool {
    match numbers(line).as_deref() {
        Some(&[side]) => [side, side] == [files, ranks],
        Some(&[one, other]) => [one, other] == [files, ranks] || [other, one] == [files, ranks],
        _ => false,
    }
}
