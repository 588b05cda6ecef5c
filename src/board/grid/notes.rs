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
pub struct Alphabet<'a>(pub FxHashSet<&'a str>);

impl Alphabet<'_> {
    /// Whether a row might hold this character. Any digit goes with digits, and any letter with a few of its case.
    fn admits(&self, character: char) -> bool {
        let used = || self.0.iter().flat_map(|cell| cell.chars()).unique();
        let like = |is: fn(char) -> bool, least| is(character) && used().filter(|&c| is(c)).count() >= least;
        used().contains(&character)
            || like(char::is_numeric, 1)
            || like(char::is_lowercase, 3)
            || like(char::is_uppercase, 3)
    }

    /// Whether a line beside the grid is no row of it, not even a mistyped one. `cells` are those that it would have.
    pub fn is_note(&self, line: &str, cells: &[&str]) -> bool {
        let is_foreign = |text: &str| text.chars().unique().any(|c| !c.is_whitespace() && !self.admits(c));
        let is_comment = line
            .strip_prefix(['#', '%', ';', '!', '/'])
            .is_some_and(|rest| letter_runs(rest).any(is_foreign));
        let filled = || cells.iter().filter(|cell| !cell.is_empty());
        let known =
            filled().filter(|&cell| self.0.contains(cell) && !cell.starts_with(char::is_numeric)).count();
        let has_spaced_words =
            line.contains(' ') && line.split(' ').any(|word| word.len() > 3 && !self.0.contains(word));
        let is_worded = is_foreign(&letter_runs(line).join("")) || has_spaced_words && cells.is_empty();
        (is_comment || is_setting(line) || is_prose(line) && is_worded) && 2 * known <= filled().count()
    }
}

/// Whether a line gives just the grid's size, as the input of a programming contest starts.
pub fn is_size(line: &str, [files, ranks]: [usize; 2]) -> bool {
    let numbers = line.split([' ', '\t', ',', ';', 'x', '×']).filter(|word| !["", "by"].contains(word));
    match numbers.map(str::parse).collect::<Result<Vec<usize>, _>>().as_deref() {
        Ok(&[side]) => [side, side] == [files, ranks],
        Ok(&[one, other]) => [one, other] == [files, ranks] || [other, one] == [files, ranks],
        _ => false,
    }
}
