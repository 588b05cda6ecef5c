//! Reads a position in any form that people write: a diagram (with labels or glyphs, too), FEN, a list such
//! as `Qa1 Qb5`, or a permutation word. A route is its name and a colon, then its squares in order.

use itertools::Itertools;

use super::cells::{Misstep, Speller, Unplaceable, is_glyph, place_cells, place_route};
use super::printed::{solution_in_json, without_brackets, without_heading, without_key};
use super::{Kind, Placement, Puzzle, Route};
use crate::board::{Board, Diagram, Point, Square};
use crate::error::{Error, Result};
use crate::lang::{Mistake, Span};
use crate::logic::Variable;

/// Two that ask for a glyph as text or as an emoji, a byte-order mark, and a space of no width.
const INVISIBLE: [char; 4] = ['\u{fe0e}', '\u{fe0f}', '\u{feff}', '\u{200b}'];

/// A route that cannot go as written gives [`Error::Rejected`]: that is a verdict, not a slip of the pen.
pub fn read_position(puzzle: &Puzzle, file: &str, text: &str) -> Result<Placement> {
    read_attempt(puzzle, file, text)?.map_err(|misstep| Error::Rejected(misstep.why))
}

/// A position, or where one of its routes goes wrong.
pub fn read_attempt(puzzle: &Puzzle, file: &str, text: &str) -> Result<Result<Placement, Misstep>> {
    let text = text.replace(INVISIBLE, "").replace('…', "...");
    let text = solution_in_json(&text).unwrap_or_else(|| without_brackets(puzzle, &without_heading(&text)));
    let (text, key) = without_key(puzzle, &text);
    if text.trim().is_empty() {
        return Err(Error::Input(format!("{file} holds no position; an empty board is written `{{}}`")));
    }
    let speller = Speller::with_key(puzzle, key);
    match (Reader { puzzle, board: puzzle.layout.board, speller, text: &text }).position() {
        Ok(variables) => Ok(Ok(variables.into_iter().collect())),
        Err(Refusal::Unreadable(mistake)) => Err(mistake.draw(file, &text)),
        Err(Refusal::NoRoute(misstep)) => Ok(Err(misstep)),
    }
}

enum Refusal {
    Unreadable(Mistake),
    NoRoute(Misstep),
}

impl From<Mistake> for Refusal {
    fn from(mistake: Mistake) -> Refusal {
        Refusal::Unreadable(mistake)
    }
}

type Read = Result<Vec<Variable>, Refusal>;

/// What the bare squares in a list belong to.
#[derive(Clone, Copy)]
enum Owner {
    Kind(Kind),
    Route(Route),
}

struct Reader<'a> {
    puzzle: &'a Puzzle,
    board: Board,
    speller: Speller<'a>,
    text: &'a str,
}

impl Reader<'_> {
    fn span(&self, part: &str) -> Span {
        Span::of(part, self.text)
    }

    fn position(&self) -> Read {
        let heads_a_route = |line: &&str| {
            line.split_once(':')
                .is_some_and(|(name, _)| matches!(self.owner(name.trim()), Some(Owner::Route(_))))
        };
        let Some(line) = self.text.lines().find(heads_a_route) else { return self.pieces(self.text) };
        let (pieces, routes) = self.text.split_at(self.span(line).range().start);
        // With no kinds, a picture above the routes only shows them again.
        let has_pieces = self.puzzle.layout.kinds > 0 && !pieces.trim().is_empty();
        Ok([if has_pieces { self.pieces(pieces)? } else { Vec::new() }, self.list(routes)?].concat())
    }

    fn pieces(&self, text: &str) -> Read {
        let is_one_line = text.trim().lines().count() == 1;
        let is_list = !text.contains('/')
            && words(text).all(|word| split_square(word).is_some() || self.owner(word).is_some())
            && (words(text).any(|word| split_square(word).is_some()) || text.contains(['{', ':']));
        let is_word = is_one_line && words(text).all(|word| word.bytes().all(|byte| byte.is_ascii_digit()));
        match Diagram::read(self.board, text) {
            Ok(diagram) if !is_list || self.is_all_marks(&diagram) => self.diagram(&diagram),
            Ok(_) => self.list(text),
            Err(_) if is_list => self.list(text),
            Err(_) if is_one_line && text.contains('/') => self.fen(text),
            Err(_) if is_word => self.permutation(text),
            Err(_) if words(text).take(2).any(|word| split_square(word).is_some()) => self.list(text),
            Err(misfit) => {
                let forms =
                    "a position is a diagram, FEN, a list such as `Qa1 Qb5`, or a word such as `2413`";
                let mistake = self.span(text).part(misfit.place).mistake(misfit.message);
                Err(mistake.notes(is_one_line.then_some(forms)).into())
            }
        }
    }

    fn is_all_marks(&self, diagram: &Diagram) -> bool {
        let mut cells = self.board.squares().map(|square| diagram.cell(square)).unique();
        cells.all(|cell| cell == "." || self.speller.read(cell) != Ok(Vec::new()))
    }

    fn diagram(&self, diagram: &Diagram) -> Read {
        let mut variables = place_cells(&self.speller, diagram).map_err(|why| match why {
            Unplaceable::NoRoute(misstep) => Refusal::NoRoute(misstep),
            Unplaceable::Unclear(square, why) => self.span(diagram.cell(square)).mistake(why).into(),
        })?;
        // The speller takes a glyph that fits no one kind for an empty cell. Here that is a mistake.
        for glyph in self.board.squares().map(|square| diagram.cell(square)).filter(|cell| is_glyph(cell)) {
            self.kinds(glyph)?;
        }
        // Letters beside pieces are labels, but letters alone were meant as pieces.
        if variables.is_empty() {
            for square in self.board.squares().filter(|&s| diagram.cell(s).chars().any(char::is_alphanumeric))
            {
                variables.extend(self.stand(&self.kinds(diagram.cell(square))?, square));
            }
        }
        Ok(variables)
    }

    fn stand(&self, kinds: &[Kind], square: Square) -> Vec<Variable> {
        kinds.iter().map(|&kind| self.puzzle.layout.piece(kind, square)).collect()
    }

    fn owner(&self, name: &str) -> Option<Owner> {
        let kind = self.puzzle.kinds.iter().position(|kind| kind.name == name);
        let route = || self.puzzle.layout.routes.iter().position(|route| route.name == name);
        kind.map(|kind| Owner::Kind(Kind(kind))).or_else(|| route().map(|route| Owner::Route(Route(route))))
    }

    /// The kinds that a name, marks, a chessman's letter or a glyph stands for.
    fn kinds(&self, sign: &str) -> Result<Vec<Kind>, Mistake> {
        if let Some(Owner::Kind(kind)) = self.owner(sign) {
            return Ok(vec![kind]);
        }
        let spelt = self.speller.read(sign).map_err(|why| self.span(sign).mistake(why))?;
        if !spelt.is_empty() {
            return Ok(spelt);
        }
        let kinds = &self.puzzle.kinds;
        self.speller.chessman(sign).map(|kind| vec![kind]).ok_or_else(|| {
            let names = kinds.iter().map(|kind| &kind.name).take(20).collect_vec();
            let mistake =
                self.span(sign).mistake(format!("the model has no one kind that `{sign}` stands for"));
            mistake.note(super::script::choices("kinds", &names))
        })
    }

    fn locate(&self, point: Point, word: &str) -> Result<Square, Mistake> {
        let off = || format!("{} is off the {} board", point.name(self.board.solid), self.board.size());
        self.board.locate(point).ok_or_else(|| self.span(word).mistake(off()))
    }

    fn list(&self, text: &str) -> Read {
        let layout = &self.puzzle.layout;
        let mut owner = match (layout.kinds, layout.routes.len()) {
            (1, 0) => Some(Owner::Kind(Kind(0))),
            (0, 1) => Some(Owner::Route(Route(0))),
            _ => None,
        };
        let mut variables = Vec::new();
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
        for (route, walk) in walks.iter().filter(|(_, walk)| !walk.is_empty()) {
            let steps = place_route(layout, *route, walk);
            variables.extend(steps.map_err(|misstep| Refusal::NoRoute(misstep.beside(&variables)))?);
        }
        Ok(variables)
    }

    /// A square, and the kinds written before it.
    fn entry(&self, word: &str) -> Result<(Option<Vec<Kind>>, Square), Mistake> {
        let unreadable =
            || self.span(word).mistake("expected a square such as `a1`, or a piece such as `Qa1`");
        let last_letter = split_square(word).ok_or_else(unreadable)?;
        // A file may have more letters than one. The reading with the shortest file wins.
        let most_letters = Board::file_name(self.board.files - 1).len();
        let mut readings =
            (last_letter.saturating_sub(most_letters - 1)..=last_letter).rev().filter_map(|split| {
                let (sign, name) = word.split_at_checked(split)?;
                let point = Point::parse(&name.to_ascii_lowercase())?;
                let kinds = (!sign.is_empty()).then(|| self.kinds(sign)).transpose();
                Some(kinds.and_then(|kinds| Ok((kinds, self.locate(point, word)?))))
            });
        let first = readings.next().ok_or_else(unreadable)?;
        let is_bare = most_letters > 1 && word.bytes().all(|byte| !byte.is_ascii_uppercase());
        match readings.rfind(Result::is_ok) {
            Some(longer) if first.is_err() || is_bare => longer,
            _ => first,
        }
    }

    fn fen(&self, text: &str) -> Read {
        let field =
            text.split_whitespace().find(|field| field.contains('/')).unwrap_or(text).trim_matches('"');
        let (rows, needed) = (field.split('/').collect_vec(), self.board.ranks * self.board.levels);
        if rows.len() != needed {
            let message = format!("this FEN has {} ranks, but the board needs {needed}", rows.len());
            return Err(self.span(field).mistake(message).into());
        }
        let mut variables = Vec::new();
        for (row, squares) in
            rows.into_iter().zip(self.board.reading_order().collect_vec().chunks(self.board.files))
        {
            let (mut rest, mut file) = (row, 0usize);
            while let Some(first) = rest.chars().next() {
                let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
                let (sign, after) = rest.split_at(digits.max(first.len_utf8()));
                if let (0, Some(&square)) = (digits, squares.get(file)) {
                    variables.extend(self.stand(&self.kinds(sign)?, square));
                }
                let width = if digits == 0 { 1 } else { sign.parse().unwrap_or(usize::MAX) };
                (rest, file) = (after, file.saturating_add(width));
            }
            if file != squares.len() {
                let message =
                    format!("this rank has {file} squares, but the board has {} files", squares.len());
                return Err(self.span(row).mistake(message).into());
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
        let pieces = ranks.into_iter().zip(0..).map(|(rank, file)| {
            let square = rank.parse().ok().and_then(|rank: i64| self.board.square([file, rank - 1, 0]));
            let square =
                square.ok_or_else(|| self.span(rank).mistake(format!("the board has no rank {rank}")))?;
            Ok(self.puzzle.layout.piece(Kind(0), square))
        });
        pieces.collect()
    }
}

/// The words of a list, without the punctuation that sets, lists, routes and JSON put round them.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || ",;{}\"“”‘’=-−–—>→".contains(c)).map(|word| {
        let word = word.trim_start_matches([':', '[']).trim_end_matches(':');
        if word.contains('[') { word } else { word.trim_end_matches(']') }
    });
    words.filter(|word| !word.is_empty())
}

/// Where the last letter of the square that ends a word stands.
fn split_square(word: &str) -> Option<usize> {
    let letters = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == ':');
    (letters.len() < word.len() && letters.ends_with(|c: char| c.is_ascii_alphabetic()))
        .then(|| letters.len() - 1)
}
