//! Reads a position in any form that people write: a diagram (with labels or glyphs, too), FEN, a list such
//! as `Qa1 Qb5`, or a permutation word. A route is its name and a colon, then its squares in order.

mod diagram;
mod partial;

use std::cell::RefCell;

use itertools::Itertools;

pub use self::partial::{OPEN, Partial, read_partial};
use super::cells::{Misstep, Speller, is_chessman, is_numbered, place_route, place_stretch};
use super::printed::{solution_in_json, without_heading, without_key};
use super::{fen, tiling};
use crate::board::{Board, Diagram, Point, Square, is_prose};
use crate::error::{Error, Result};
use crate::lang::{Diagnostic, Span, printable};
use crate::logic::Variable;
use crate::puzzle::{Kind, Placement, Puzzle, Route, Tile};

/// Two that ask for a glyph as text or as an emoji, a byte-order mark, and a space of no width.
const INVISIBLE: [char; 4] = ['\u{fe0e}', '\u{fe0f}', '\u{feff}', '\u{200b}'];

/// Of the symbols that are read as empty, and of the lines that are skipped, so many are named.
const MOST_NAMED: usize = 8;

/// One of the positions in a file.
pub struct Attempt {
    /// Its line, from 1, if the file holds several.
    pub line: Option<usize>,
    /// The position, or where one of its routes goes wrong.
    pub outcome: Result<Placement, Misstep>,
    /// What the reader took for granted, such as that `#` is an empty square.
    pub notes: Vec<String>,
}

/// A route that cannot go as written gives [`Error::Rejected`]: that is a verdict, not a slip of the pen.
pub fn read_position(puzzle: &Puzzle, file: &str, text: &str) -> Result<Placement> {
    read_attempt(puzzle, file, text)?.outcome.map_err(|misstep| Error::Rejected(misstep.why))
}

/// The one position in a file.
pub fn read_attempt(puzzle: &Puzzle, file: &str, text: &str) -> Result<Attempt> {
    let attempt = read_attempts(puzzle, file, text)?.into_iter().exactly_one();
    attempt.map_err(|all| Error::Input(format!("{file} holds {} positions, not one", all.count())))
}

/// Every position in a file. Only FEN, EPD and PGN can hold more than one.
pub fn read_attempts(puzzle: &Puzzle, file: &str, text: &str) -> Result<Vec<Attempt>> {
    read_all(puzzle, file, text, None)
}

fn read_all(
    puzzle: &Puzzle,
    file: &str,
    text: &str,
    finished: Option<&RefCell<Vec<Square>>>,
) -> Result<Vec<Attempt>> {
    let text = text.replace(INVISIBLE, "").replace('…', "...");
    let text = solution_in_json(&text).unwrap_or_else(|| without_heading(puzzle, &text));
    let text = with_full_rows(&text).unwrap_or(text);
    let (text, key) = without_key(puzzle, &text);
    if text.trim().is_empty() {
        return Err(Error::Input(format!("{file} holds no position; an empty board is written `{{}}`")));
    }
    let (board, speller) = (puzzle.layout.board, Speller::with_key(puzzle, key));
    let reader = Reader { puzzle, board, speller, text: &text, notes: RefCell::default(), finished };
    let attempt = |line, read: Read| {
        let outcome = match read {
            Ok(variables) => Ok(variables.into_iter().collect()),
            Err(Refusal::Unreadable(mistake)) => return Err(mistake.draw(file, &text)),
            Err(Refusal::Impossible(misstep)) => Err(misstep),
        };
        Ok(Attempt { line, outcome, notes: reader.notes.take() })
    };
    let games = fen::of_games(&text).transpose().map_err(|mistake| mistake.draw(file, &text))?;
    let Some(fields) =
        games.or_else(|| fen::fields(board, &text).filter(|_| puzzle.layout.routes.is_empty()))
    else {
        return Ok(vec![attempt(None, reader.position())?]);
    };
    let ends = text.match_indices('\n').map(|(end, _)| end).collect_vec();
    let line = |field| ends.partition_point(|&end| end < reader.span(field).range().start) + 1;
    fields.iter().map(|field| attempt((fields.len() > 1).then(|| line(field)), reader.fen(field))).collect()
}

/// A pattern in the plaintext format of the Game of Life, whose rows end at their last live cell.
fn with_full_rows(text: &str) -> Option<String> {
    let rows = || text.trim_end().lines().filter(|line| !line.starts_with('!'));
    let is_pattern =
        text.starts_with('!') && rows().all(|row| row.trim_end().chars().all(|c| ".O*".contains(c)));
    let width = rows().map(|row| row.trim_end().len()).max().filter(|_| is_pattern)?;
    let full = |line: &str| {
        if line.starts_with('!') { line.to_owned() } else { format!("{:.<width$}", line.trim_end()) }
    };
    Some(text.trim_end().lines().map(full).join("\n"))
}

/// Why a text that is no diagram is not read, if it is in a form that people do use.
fn unread_form(text: &str) -> Option<&'static str> {
    let is_pair =
        |inside: &str| inside.split(',').filter(|number| number.trim().parse::<u32>().is_ok()).count() == 2;
    let mut brackets =
        text.split(['(', '[']).skip(1).filter_map(|rest| rest.split_once([')', ']'])).peekable();
    if brackets.peek().is_some() && brackets.all(|(inside, _)| is_pair(inside)) {
        return Some(
            "pairs of numbers may give the file or the rank first, and count from 0 or 1; write squares as `a1`",
        );
    }
    (text.contains('$') && text.trim_end().ends_with('!'))
        .then_some("a run-length pattern is not read; save it as plain text")
}

enum Refusal {
    Unreadable(Diagnostic),
    Impossible(Misstep),
}

impl From<Diagnostic> for Refusal {
    fn from(mistake: Diagnostic) -> Refusal {
        Refusal::Unreadable(mistake)
    }
}

type Read = Result<Vec<Variable>, Refusal>;

/// What the bare squares in a list belong to.
#[derive(Clone, Copy)]
enum Owner {
    Kind(Kind),
    Tile(Tile),
    Route(Route),
}

struct Reader<'a> {
    puzzle: &'a Puzzle,
    board: Board,
    speller: Speller<'a>,
    text: &'a str,
    notes: RefCell<Vec<String>>,
    /// Given if the board is half filled. It gets the squares that are not.
    finished: Option<&'a RefCell<Vec<Square>>>,
}

impl Reader<'_> {
    fn span(&self, part: &str) -> Span {
        Span::of(part, self.text)
    }

    fn note(&self, note: String) {
        self.notes.borrow_mut().push(note);
    }

    fn note_skipped(&self, lines: &[&str]) {
        let lines = lines.iter().filter(|line| line.contains(char::is_alphanumeric)).collect_vec();
        if !lines.is_empty() {
            self.note(format!("skipped as no part of the board: {}", named(lines.into_iter().copied())));
        }
    }

    fn position(&self) -> Read {
        let heads_a_route = |line: &&str| {
            line.split_once(':')
                .is_some_and(|(name, _)| matches!(self.owner(name.trim()), Some(Owner::Route(_))))
        };
        let Some(line) = self.text.lines().find(heads_a_route) else { return self.pieces(self.text) };
        let (pieces, routes) = self.text.split_at(self.span(line).range().start);
        // With no kinds, a picture above the routes only shows them again.
        let has_pieces = self.puzzle.layout.pieces_and_copies() > 0 && !pieces.trim().is_empty();
        Ok([if has_pieces { self.pieces(pieces)? } else { Vec::new() }, self.list(routes)?].concat())
    }

    /// A list or a word may have notes above and below it, as a diagram may.
    fn pieces(&self, text: &str) -> Read {
        let whole = self.any_form(text);
        let is_note = |line: &&str| {
            line.trim().is_empty()
                || is_prose(line)
                    && !words(line).any(|word| split_square(word).is_some() || self.owner(word).is_some())
        };
        let body = text.lines().filter(|line| !is_note(line)).collect_vec();
        let (Err(Refusal::Unreadable(_)), Some(first), Some(last)) = (&whole, body.first(), body.last())
        else {
            return whole;
        };
        let (all, kept) = (self.span(text).range(), self.span(first).to(self.span(last)).range());
        let body = &self.text[kept.clone()];
        if body.trim() == text.trim() || !(self.is_list(body) || is_word(body)) {
            return whole;
        }
        self.notes.take();
        let outside = self.text[all.start..kept.start].lines().chain(self.text[kept.end..all.end].lines());
        self.note_skipped(&outside.map(str::trim).collect_vec());
        self.any_form(body)
    }

    fn is_list(&self, text: &str) -> bool {
        !text.contains('/')
            && words(text).all(|word| split_square(word).is_some() || self.owner(word).is_some())
            && (words(text).any(|word| split_square(word).is_some()) || text.contains(['{', ':']))
    }

    fn any_form(&self, text: &str) -> Read {
        let is_one_line = text.trim().lines().count() == 1;
        let starts_as_list = words(text).take(2).any(|word| split_square(word).is_some());
        let is_list = self.is_list(text) || is_one_line && starts_as_list && self.board.ranks > 1;
        let is_fen = is_one_line && text.contains('/');
        let has_punctuated_marks =
            self.puzzle.kinds.iter().any(|kind| kind.mark.contains([',', ';', '[', '(', '{']));
        let plain = has_punctuated_marks.then(|| Diagram::read_plain(self.board, text).ok()).flatten();
        match plain.map_or_else(|| Diagram::read(self.board, text), Ok) {
            Ok(diagram) if !(is_list || is_fen && self.board.ranks > 1) || self.is_all_marks(&diagram) => {
                self.diagram(diagram, text)
            }
            _ if is_fen => self.fen(fen::field(text).unwrap_or(text)),
            Ok(_) => self.list(text),
            Err(_) if is_list => self.list(text),
            Err(_) if is_word(text) => self.permutation(text),
            Err(_) if starts_as_list && self.board.readings(text).is_err() => self.list(text),
            Err(misfit) => {
                let forms =
                    "a position is a diagram, FEN, a list such as `Qa1 Qb5`, or a word such as `2413`";
                let message = unread_form(text).map_or(misfit.message, str::to_owned);
                let mistake = self.span(text).part(misfit.place).mistake(message);
                Err(mistake.notes(is_one_line.then_some(forms)).into())
            }
        }
    }

    fn stand(&self, kinds: &[Kind], square: Square) -> Vec<Variable> {
        kinds.iter().map(|&kind| self.puzzle.layout.piece(kind, square)).collect()
    }

    fn owner(&self, name: &str) -> Option<Owner> {
        let kind = self.puzzle.kinds.iter().position(|kind| kind.name == name);
        let route = || self.puzzle.layout.routes.iter().position(|route| route.name == name);
        let tile = || self.puzzle.tiles.iter().position(|tile| tile.name == name);
        kind.map(|kind| Owner::Kind(Kind(kind)))
            .or_else(|| tile().map(|tile| Owner::Tile(Tile(tile))))
            .or_else(|| route().map(|route| Owner::Route(Route(route))))
    }

    /// The kinds that a name, marks, a chessman's letter or a glyph stands for.
    fn kinds(&self, sign: &str, place: Span) -> Result<Vec<Kind>, Diagnostic> {
        if let Some(Owner::Kind(kind)) = self.owner(sign) {
            return Ok(vec![kind]);
        }
        let spelt = self.speller.read(sign).map_err(|why| place.mistake(why))?;
        if !spelt.is_empty() {
            return Ok(spelt);
        }
        let kinds = &self.puzzle.kinds;
        self.speller.chessman(sign).map(|kind| vec![kind]).ok_or_else(|| {
            let names = kinds.iter().map(|kind| &kind.name).take(20).collect_vec();
            let mistake = place.mistake(format!("the model has no one kind that `{sign}` stands for"));
            mistake.note(crate::model::in_force::choices("kinds", &names))
        })
    }

    fn locate(&self, point: Point, word: &str) -> Result<Square, Diagnostic> {
        self.board.locate(point).ok_or_else(|| self.span(word).mistake(self.board.absence(point)))
    }

    fn list(&self, text: &str) -> Read {
        let layout = &self.puzzle.layout;
        let mut owner = match (layout.kinds, layout.tiles.len(), layout.routes.len()) {
            (0, 1, 0) => Some(Owner::Tile(Tile(0))),
            (1, 0, 0) => Some(Owner::Kind(Kind(0))),
            (0, 0, 1) => Some(Owner::Route(Route(0))),
            _ => None,
        };
        let mut variables = Vec::new();
        let mut covered = vec![Vec::new(); layout.tiles.len()];
        let mut walks = vec![(Route(0), Vec::new())];
        for word in words(text) {
            if let Some(named) = self.owner(word) {
                owner = Some(named);
                if let Owner::Route(route) = named {
                    walks.push((route, Vec::new()));
                }
                continue;
            }
            match (self.entry(word)?, owner, walks.last_mut()) {
                ((Some(kinds), square), ..) => variables.extend(self.stand(&kinds, square)),
                ((None, square), Some(Owner::Kind(kind)), _) => variables.push(layout.piece(kind, square)),
                ((None, square), Some(Owner::Tile(tile)), _) => covered[tile.0].push(square),
                ((None, square), Some(_), Some((_, walk))) => walk.push(square),
                _ => {
                    let mistake = self.span(word).mistake("this does not say what stands on the square");
                    let advice = match (self.puzzle.kinds.first(), layout.routes.first()) {
                        (None, Some(route)) => {
                            format!("start with the route's name, as in `{}: a1 a2`", route.name)
                        }
                        _ => "put the kind's name before it, as in `Qa1`".to_owned(),
                    };
                    return Err(mistake.note(advice).into());
                }
            }
        }
        // A tile's squares are listed copy by copy, and its copies are all of one size.
        for (tile, squares) in layout.tiles().zip(covered) {
            for copy in squares.chunks(layout.tiles[tile.0].first().map_or(usize::MAX, Vec::len)) {
                let placed = tiling::place_copy(self.puzzle, tile, copy);
                variables.push(placed.map_err(|misstep| Refusal::Impossible(misstep.beside(&variables)))?);
            }
        }
        for (route, walk) in walks.iter().filter(|(_, walk)| !walk.is_empty()) {
            let steps = match (self.finished, walk.len()) {
                (None, _) => place_route(layout, *route, walk),
                (Some(_), 2..) => place_stretch(layout, *route, walk),
                (Some(_), _) => {
                    let why = "a stretch of a route has two squares or more";
                    return Err(self.span(text.trim()).mistake(why).into());
                }
            };
            variables.extend(steps.map_err(|misstep| Refusal::Impossible(misstep.beside(&variables)))?);
        }
        Ok(variables)
    }

    /// Whether what stands before a square names no piece. A tour is written as chess moves are: `Na1 Nc2`.
    fn is_bare(&self, sign: &str) -> bool {
        let is_mover = matches!(self.owner(sign), Some(Owner::Route(_))) || is_chessman(sign);
        sign.is_empty() || is_mover && is_numbered(&self.puzzle.layout)
    }

    /// A square, and the kinds written before it.
    fn entry(&self, word: &str) -> Result<(Option<Vec<Kind>>, Square), Diagnostic> {
        let unreadable =
            || self.span(word).mistake("expected a square such as `a1`, or a piece such as `Qa1`");
        let last_letter = split_square(word).ok_or_else(unreadable)?;
        // A file may have more letters than one. The reading with the shortest file wins.
        let most_letters = Board::file_name(self.board.files - 1).len();
        let mut readings =
            (last_letter.saturating_sub(most_letters - 1)..=last_letter).rev().filter_map(|split| {
                let (sign, name) = word.split_at_checked(split)?;
                let point = Point::parse(&name.to_ascii_lowercase())?;
                let kinds = (!self.is_bare(sign)).then(|| self.kinds(sign, self.span(sign))).transpose();
                Some(kinds.and_then(|kinds| Ok((kinds, self.locate(point, word)?))))
            });
        let first = readings.next().ok_or_else(unreadable)?;
        let is_bare = most_letters > 1 && word.bytes().all(|byte| !byte.is_ascii_uppercase());
        match readings.rfind(Result::is_ok) {
            Some(longer) if first.is_err() || is_bare => longer,
            _ => first,
        }
    }

    fn fen(&self, field: &str) -> Read {
        let (rows, needed) = (field.split('/').collect_vec(), self.board.ranks * self.board.levels);
        if rows.len() != needed {
            let message = format!("this FEN has {} ranks, but the board needs {needed}", rows.len());
            return Err(self.span(field).mistake(message).into());
        }
        let mut variables = Vec::new();
        for (row, squares) in rows.into_iter().zip(self.board.without_holes().rows_of_points()) {
            let width = fen::width(row);
            if width != squares.len() {
                let message =
                    format!("this rank has {width} squares, but the board has {} files", squares.len());
                return Err(self.span(row).mistake(message).into());
            }
            let mut file = 0;
            for (sign, length) in fen::runs(row) {
                if let Some(sign) = sign {
                    variables.extend(
                        self.stand(&self.kinds(sign, self.span(sign))?, self.locate(squares[file], sign)?),
                    );
                }
                file += length;
            }
        }
        Ok(variables)
    }

    /// The rank of the piece on each file, as digits run together or numbers set apart.
    fn permutation(&self, text: &str) -> Read {
        let whole = self.span(text.trim());
        if self.puzzle.layout.kinds != 1 {
            return Err(whole.mistake("a word of ranks needs a model with just one kind of piece").into());
        }
        let ranks = match words(text).collect_vec()[..] {
            [run] => run.split_inclusive(|_| true).collect_vec(),
            ref numbers => numbers.to_vec(),
        };
        if ranks.len() != self.board.files {
            let message = format!(
                "this word gives {} ranks, but the board has {} files",
                ranks.len(),
                self.board.files
            );
            return Err(whole.mistake(message).into());
        }
        let zeros = ranks.iter().filter(|rank| rank.parse() == Ok(0u32)).count();
        if zeros > 1 {
            let why =
                "0 may be the first rank, or a file with no piece; write a list such as `a1 b5` instead";
            return Err(whole.mistake(why).into());
        }
        if zeros == 1 {
            self.note("the word counts its ranks from 0".to_owned());
        }
        let first = if zeros == 1 { 0 } else { 1 };
        let pieces = ranks.into_iter().zip(0..).map(|(rank, file)| {
            let square = rank.parse().ok().and_then(|rank: i64| self.board.square([file, rank - first, 0]));
            let counting = if zeros == 1 { ", counting from 0" } else { "" };
            let square = square
                .ok_or_else(|| self.span(rank).mistake(format!("the board has no rank {rank}{counting}")))?;
            Ok(self.puzzle.layout.piece(Kind(0), square))
        });
        pieces.collect()
    }
}

/// Such as `` `#`, `*` and 2 more ``.
fn named<'a>(mut texts: impl ExactSizeIterator<Item = &'a str>) -> String {
    let shorten = |text: &str| {
        printable(&text.chars().take(40).chain(text.chars().nth(40).map(|_| '…')).collect::<String>())
    };
    let first = texts.by_ref().take(MOST_NAMED).map(|text| format!("`{}`", shorten(text))).join(", ");
    if texts.len() > 0 { format!("{first} and {} more", texts.len()) } else { first }
}

/// Whether the text is one list of numbers on one line. Several lists may be pairs of coordinates.
fn is_word(text: &str) -> bool {
    text.trim().lines().count() == 1
        && text.trim().trim_start_matches(['[', '(']).matches(['[', '(']).count() == 0
        && !text.contains('.')
        && words(text).all(|word| word.bytes().all(|byte| byte.is_ascii_digit()))
}

/// The words of a list, without the punctuation that sets, lists, routes and JSON put round them.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || ",;{}()'\"“”‘’=-−–—>→".contains(c)).map(|word| {
        let word = word.trim_start_matches([':', '[']).trim_end_matches(':');
        if word.contains('[') { word } else { word.trim_end_matches(']') }
    });
    // The moves of a tour may be numbered: `1. Na1 2.Nc2`.
    let words = words.map(|word| match word.split_once('.') {
        Some((number, rest))
            if number.parse::<u32>().is_ok() && (rest.is_empty() || split_square(rest).is_some()) =>
        {
            rest
        }
        _ => word,
    });
    words.filter(|word| !word.is_empty())
}

/// Where the last letter of the square that ends a word stands.
fn split_square(word: &str) -> Option<usize> {
    let letters = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == ':');
    (letters.len() < word.len() && letters.ends_with(|c: char| c.is_ascii_alphabetic()))
        .then(|| letters.len() - 1)
}
