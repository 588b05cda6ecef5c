//! The numbers of ranks and the letters of files, and which way up they say that the board is.

use std::fmt;

use itertools::{Either, Itertools};

use crate::board::Board;

/// Whether an axis runs as in a diagram from White's side: files from a, and ranks from the top one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Usual,
    Reversed,
}

impl Direction {
    pub fn arrange<T>(self, items: &[T]) -> impl Iterator<Item = &T> {
        match self {
            Direction::Usual => Either::Left(items.iter()),
            Direction::Reversed => Either::Right(items.iter().rev()),
        }
    }
}

/// Where the numbers of the ranks stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sides {
    Neither,
    Left,
    Right,
    Both,
    /// One digit that the cells run on from, as in `8..Q.`.
    RunOn,
}

impl Sides {
    pub const ALL: [Sides; 5] = [Sides::Neither, Sides::Left, Sides::Right, Sides::Both, Sides::RunOn];

    /// A row's number, and the rest of it.
    pub fn strip(self, words: &[String]) -> (Option<usize>, Vec<&str>) {
        let number = |word: &str| word.trim_end_matches([':', '.', ')']).parse::<usize>().ok();
        let (label, cells) = match (self, words) {
            (Sides::Left, [label, cells @ ..]) | (Sides::Right, [cells @ .., label]) => {
                (number(label), cells)
            }
            (Sides::Both, [left, cells @ .., right]) if number(left) == number(right) => {
                (number(left), cells)
            }
            (Sides::RunOn, [run]) if run.is_char_boundary(1) => return (number(&run[..1]), vec![&run[1..]]),
            _ => (None, words),
        };
        (label, cells.iter().map(String::as_str).collect())
    }
}

/// The way that these labels run, level after level. Numbers from 0 are an array's indices and name no rank, so
/// they leave the board as it is drawn.
pub fn of_ranks(labels: &[usize], ranks: usize) -> Option<Direction> {
    let follow =
        |label: &dyn Fn(usize) -> usize| labels.iter().zip(0..).all(|(&is, row)| is == label(row % ranks));
    if follow(&|row| ranks - row) || follow(&|row| row) || follow(&|row| ranks - 1 - row) {
        return Some(Direction::Usual);
    }
    follow(&|row| row + 1).then_some(Direction::Reversed)
}

/// A line that labels the files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Header {
    Letters(Direction),
    Numbers(Direction),
    /// A table's names for its columns, such as `V1, V2, V3`.
    Names,
}

/// The way that a line runs, if its words are these labels, set apart or run together.
fn direction(words: &[String], labels: impl Iterator<Item = String>) -> Option<Direction> {
    let (line, labels) = (words.concat().to_ascii_lowercase(), labels.collect_vec());
    [Direction::Usual, Direction::Reversed].into_iter().find(|way| way.arrange(&labels).join("") == line)
}

pub fn lettered(words: &[String], files: usize) -> Option<Direction> {
    direction(words, (0..files).map(Board::file_name))
}

/// Above the ranks' numbers, a header may have a word in its corner.
pub fn of_files(words: &[String], files: usize, has_corner: bool) -> Option<Header> {
    let header = |words: &[String]| {
        let counted =
            |name: &str, first| direction(words, (first..first + files).map(|n| format!("{name}{n}")));
        let numbered = |name: &str| counted(name, 1).or_else(|| counted(name, 0));
        let name = words.last()?.trim_end_matches(char::is_numeric).to_ascii_lowercase();
        (lettered(words, files).map(Header::Letters))
            .or_else(|| numbered("").map(Header::Numbers))
            .or_else(|| numbered(&name).map(|_| Header::Names))
    };
    let is_cornered = has_corner && words.first().is_some_and(|word| word.parse::<usize>().is_err());
    header(words).or_else(|| is_cornered.then(|| header(&words[1..]))?)
}

/// Which way both axes run.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub across: Direction,
    pub down: Direction,
}

/// The views that the labels allow. If only one axis is labelled, and backwards, the board may be mirrored or
/// seen from Black's side. A table that labels no files counts its records, and not the ranks.
pub fn views(header: Option<Header>, down: Option<Direction>, is_table: bool) -> Vec<View> {
    let across = match header {
        Some(Header::Letters(direction) | Header::Numbers(direction)) => Some(direction),
        Some(Header::Names) | None => None,
    };
    let down = down.filter(|_| across.is_some() || !is_table);
    let is_backwards = [across, down].contains(&Some(Direction::Reversed));
    let choices = |known: Option<Direction>| match known {
        None if is_backwards => vec![Direction::Usual, Direction::Reversed],
        _ => vec![known.unwrap_or(Direction::Usual)],
    };
    choices(across)
        .into_iter()
        .cartesian_product(choices(down))
        .map(|(across, down)| View { across, down })
        .collect()
}

impl fmt::Display for View {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match (self.down, self.across) {
            (Direction::Usual, Direction::Usual) => "with a1 at the bottom left",
            (Direction::Usual, Direction::Reversed) => "with a1 at the bottom right",
            (Direction::Reversed, Direction::Usual) => "with a1 at the top left",
            (Direction::Reversed, Direction::Reversed) => {
                "with a1 at the top right, as Black sees it; label both the files and the ranks"
            }
        })
    }
}
