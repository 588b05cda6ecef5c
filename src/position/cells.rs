//! What the cells of a diagram mean, in both directions: what [`Puzzle::diagram`] writes reads back.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{symbols, tiling};
use crate::board::{Diagram, EMPTY, HOLE, Square, canonical_cell};
use crate::logic::Variable;
use crate::puzzle::{Kind, Layout, Placement, Puzzle, Route};

/// Each chessman, with its letter and its glyph for White and for Black.
const CHESSMEN: [(&str, [&str; 2], [&str; 2]); 6] = [
    ("king", ["K", "♔"], ["k", "♚"]),
    ("queen", ["Q", "♕"], ["q", "♛"]),
    ("rook", ["R", "♖"], ["r", "♜"]),
    ("bishop", ["B", "♗"], ["b", "♝"]),
    ("knight", ["N", "♘"], ["n", "♞"]),
    ("pawn", ["P", "♙"], ["p", "♟"]),
];

pub fn is_glyph(text: &str) -> bool {
    CHESSMEN.iter().any(|(_, white, black)| text == white[1] || text == black[1])
}

/// Whether a text is a chessman's glyph, or its capital letter.
pub fn is_chessman(text: &str) -> bool {
    is_glyph(text) || CHESSMEN.iter().any(|(_, white, _)| text == white[0])
}

/// The first place at which a route cannot go, or a tile lie, as it is written.
pub struct Misstep {
    /// `None` for a tile.
    pub route: Option<Route>,
    pub why: String,
    pub squares: Vec<Square>,
    /// What was placed up to there.
    pub so_far: Vec<Variable>,
}

impl Misstep {
    pub fn beside(mut self, placed: &[Variable]) -> Misstep {
        self.so_far.extend(placed);
        self
    }
}

/// Why some text is no placement.
pub enum Unplaceable<'a> {
    /// This cell can be read in two ways, or puts a piece on a hole.
    Unclear(&'a str, String),
    /// It is clear, but no route goes so or no tile lies so.
    Impossible(Misstep),
}

/// Reads cells as the marks of kinds.
pub struct Speller<'a> {
    puzzle: &'a Puzzle,
    /// For each layer in order, the kinds that have each mark.
    layers: Vec<FxHashMap<&'a str, Vec<Kind>>>,
    /// The lengths that marks have.
    lengths: Vec<usize>,
}

impl<'a> Speller<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Speller<'a> {
        Speller::with_key(puzzle, Vec::new())
    }

    /// The key's symbols serve as marks too.
    pub fn with_key(puzzle: &'a Puzzle, key: Vec<(&'a str, Kind)>) -> Speller<'a> {
        let marks = puzzle.kinds.iter().map(|info| info.mark.as_str()).zip(puzzle.layout.kinds());
        let marks = marks.chain(key).collect_vec();
        let mut layers: BTreeMap<usize, FxHashMap<&str, Vec<Kind>>> = BTreeMap::new();
        for &(mark, kind) in &marks {
            layers.entry(puzzle.kinds[kind.0].layer).or_default().entry(mark).or_default().push(kind);
        }
        let lengths = marks.iter().map(|(mark, _)| mark.len()).sorted().dedup().collect();
        Speller { puzzle, layers: layers.into_values().collect(), lengths }
    }

    /// The one kind that a chessman's letter or glyph can mean.
    pub fn chessman(&self, sign: &str) -> Option<Kind> {
        let kinds = &self.puzzle.kinds;
        let (chessman, white, _) =
            CHESSMEN.iter().find(|(_, white, black)| white.contains(&sign) || black.contains(&sign))?;
        let mut alike = kinds.iter().positions(|kind| kind.chessman == Some(chessman)).collect_vec();
        if alike.is_empty() {
            alike.extend(kinds.iter().positions(|kind| kind.mark == white[0]));
        }
        if let [first, second] = alike[..]
            && kinds[first].is_black_beside(&kinds[second])
        {
            alike.reverse();
        }
        let chosen = if white.contains(&sign) { alike.first() } else { alike.last() };
        chosen.copied().filter(|_| alike.len() <= 2).map(Kind)
    }

    /// Up to two ways in which marks spell the cell, at most one from each layer and in their order.
    fn spellings(&self, cell: &str) -> Vec<Vec<Kind>> {
        let mut by_length: BTreeMap<usize, Vec<Vec<Kind>>> = BTreeMap::from([(0, vec![Vec::new()])]);
        for marks in &self.layers {
            for (spelt, starts) in by_length.clone() {
                for &length in &self.lengths {
                    let kinds = cell.get(spelt..spelt + length).and_then(|mark| marks.get(mark));
                    for (start, &kind) in starts.iter().cartesian_product(kinds.into_iter().flatten().take(2))
                    {
                        let ways = by_length.entry(spelt + length).or_default();
                        ways.extend((ways.len() < 2).then(|| [&start[..], &[kind]].concat()));
                    }
                }
            }
        }
        by_length.remove(&cell.len()).unwrap_or_default()
    }

    /// The kinds that a cell holds: those whose marks spell it or, failing that, whose names `+` joins, or whose
    /// glyph it is.
    pub fn read(&self, cell: &str) -> Result<Vec<Kind>, String> {
        match &self.spellings(cell)[..] {
            [only] => Ok(only.clone()),
            [] if cell.contains(['+', '[']) => {
                let kind = |name| self.puzzle.kinds.iter().position(|info| info.name == name).map(Kind);
                let names = cell.strip_suffix('+').unwrap_or(cell).split('+');
                Ok(names.map(kind).collect::<Option<_>>().unwrap_or_default())
            }
            [] if is_glyph(cell) => Ok(self.chessman(cell).into_iter().collect()),
            [] => Ok(Vec::new()),
            ways => {
                let ways = ways.iter().map(|kinds| self.names(kinds)).join(" or ");
                Err(format!("the cell `{cell}` can be read in two ways: as {ways}"))
            }
        }
    }

    pub fn is_mark(&self, cell: &str) -> bool {
        self.read(cell) != Ok(Vec::new())
    }

    /// Whether a cell places anything: a piece, a copy of a tile, or a step of a numbered route.
    pub fn is_used(&self, cell: &str) -> bool {
        let layout = &self.puzzle.layout;
        let has_tiles = !layout.tiles.is_empty();
        self.is_mark(cell)
            || has_tiles && cell.split(tiling::AND).any(|part| tiling::is_label(part) || self.is_mark(part))
            || is_numbered(layout) && step_number(cell).is_some()
    }

    fn names(&self, kinds: &[Kind]) -> String {
        kinds.iter().map(|kind| &self.puzzle.kinds[kind.0].name).join("+")
    }

    /// The shortest cell that reads back as these kinds.
    pub fn write(&self, kinds: &[Kind]) -> String {
        let kinds = kinds.iter().copied().sorted_by_key(|kind| self.puzzle.kinds[kind.0].layer).collect_vec();
        let marks = kinds.iter().map(|kind| &self.puzzle.kinds[kind.0].mark).join("");
        let mut forms = [marks, self.names(&kinds)].into_iter();
        let clear = forms.find(|cell| !cell.is_empty() && self.read(cell).as_ref() == Ok(&kinds));
        clear.unwrap_or_else(|| if kinds.is_empty() { ".".to_string() } else { self.names(&kinds) + "+" })
    }
}

/// Whether a diagram's cells number the squares of a route, which they do if there is nothing else to show.
pub fn is_numbered(layout: &Layout) -> bool {
    layout.kinds == 0 && layout.tiles.is_empty() && layout.routes.len() == 1
}

fn step_number(cell: &str) -> Option<u32> {
    canonical_cell(cell).parse().ok()
}

/// Takes out the puzzle's own clues, which people leave in their answers. A clue that places something stays, as
/// a sudoku's digit does, unless it only happens to be the mark of one of the `auxiliary` kinds.
pub fn without_clues(speller: &Speller, diagram: &mut Diagram, auxiliary: &[Kind]) {
    let is_auxiliary =
        |cell: &str| speller.read(cell).is_ok_and(|kinds| kinds.iter().any(|kind| auxiliary.contains(kind)));
    for (clues, square) in
        speller.puzzle.clues.iter().cartesian_product(speller.puzzle.layout.board.squares())
    {
        let (clue, cell) = (clues[square.index()].as_str(), canonical_cell(diagram.cell(square)));
        if clue == EMPTY || speller.is_used(&cell) && !(cell == clue && is_auxiliary(clue)) {
            continue;
        }
        // A piece may be drawn beside its square's clue, as in `A*`.
        let rest = cell.strip_prefix(clue).or_else(|| cell.strip_suffix(clue));
        match rest.filter(|rest| speller.is_mark(rest) || !rest.contains(char::is_alphanumeric)) {
            Some("") => diagram.set(square, EMPTY.to_owned()),
            Some(rest) => diagram.set(square, rest.to_owned()),
            None => {}
        }
    }
}

/// The decisions that a diagram makes. No letter or digit passes for an empty square, and nor does any other
/// sign that is all there is to see.
pub fn place_cells<'a>(speller: &Speller, diagram: &'a Diagram) -> Result<Vec<Variable>, Unplaceable<'a>> {
    let layout = &speller.puzzle.layout;
    let has_tiles = !layout.tiles.is_empty();
    let is_placed = |cell: &str| cell != HOLE && speller.is_used(cell) && step_number(cell) != Some(0);
    if let Some((point, cell)) = diagram.holes.iter().find(|(_, cell)| is_placed(cell)) {
        return Err(Unplaceable::Unclear(cell, layout.board.absence(*point)));
    }
    let (used, unused): (Vec<&str>, Vec<&str>) = symbols::of(layout.board, diagram)
        .into_iter()
        .partition(|cell| speller.is_used(cell) || speller.is_mark(&canonical_cell(cell)));
    let is_missed = |cell: &str| is_numbered(layout) && canonical_cell(cell) == "-1";
    let is_meant = |cell: &&str| {
        (cell.contains(char::is_alphanumeric)
            || is_glyph(cell)
            || used.is_empty() && !symbols::is_empty(cell))
            && !is_missed(cell)
    };
    if let Some(cell) = unused.into_iter().find(is_meant) {
        let wanted = match (is_numbered(layout), has_tiles) {
            (true, _) => "the number of a step of the route",
            (_, true) => "a kind's mark, or a letter or digit for each copy of a tile",
            _ => "a kind's mark",
        };
        return Err(Unplaceable::Unclear(
            cell,
            format!("expected {wanted}, or `.` for an empty square, found `{cell}`"),
        ));
    }
    if is_numbered(layout) {
        return place_numbers(layout, diagram).map_err(Unplaceable::Impossible);
    }
    let read =
        |part: &str| speller.read(&if speller.is_mark(part) { part.into() } else { canonical_cell(part) });
    let mut known = FxHashMap::default();
    let (mut variables, mut labels) = (Vec::new(), Vec::new());
    for square in layout.board.reading_order() {
        for part in diagram.cell(square).splitn(if has_tiles { usize::MAX } else { 1 }, tiling::AND) {
            match known.entry(part).or_insert_with(|| read(part)) {
                Ok(kinds) if kinds.is_empty() && has_tiles && tiling::is_label(part) => {
                    labels.push((part, square))
                }
                Ok(kinds) => variables.extend(kinds.iter().map(|&kind| layout.piece(kind, square))),
                Err(why) => return Err(Unplaceable::Unclear(part, why.clone())),
            }
        }
    }
    variables.extend(tiling::place_labels(speller.puzzle, &labels)?);
    Ok(variables)
}

fn place_numbers(layout: &Layout, diagram: &Diagram) -> Result<Vec<Variable>, Misstep> {
    let number = |square| Some((step_number(diagram.cell(square))?, square));
    let mut numbered = layout.board.squares().filter_map(number).sorted().collect_vec();
    // One 0 starts a route that counts from 0. Several are the squares that it misses.
    if numbered.get(1).is_some_and(|second| second.0 == 0) {
        numbered.retain(|cell| cell.0 != 0);
    }
    let (numbers, walk): (Vec<u32>, Vec<Square>) = numbered.into_iter().unzip();
    match numbers.windows(2).position(|pair| pair[1] - pair[0] != 1) {
        None => place_route(layout, Route(0), &walk),
        Some(last) => Err(Misstep {
            route: Some(Route(0)),
            why: format!(
                "the route's numbers go from {} to {}, not up by one",
                numbers[last],
                numbers[last + 1]
            ),
            squares: walk[last..=last + 1].to_vec(),
            so_far: Vec::new(),
        }),
    }
}

/// The steps of a route through these squares in order. A closed route may repeat its first square last.
pub fn place_route(layout: &Layout, route: Route, walk: &[Square]) -> Result<Vec<Variable>, Misstep> {
    place_walk(layout, route, walk, layout.routes[route.0].closed)
}

/// The same for a stretch of a route, which closes only if it repeats its first square.
pub fn place_stretch(layout: &Layout, route: Route, walk: &[Square]) -> Result<Vec<Variable>, Misstep> {
    place_walk(
        layout,
        route,
        walk,
        layout.routes[route.0].closed && walk.len() > 3 && walk.first() == walk.last(),
    )
}

fn place_walk(
    layout: &Layout,
    route: Route,
    walk: &[Square],
    closed: bool,
) -> Result<Vec<Variable>, Misstep> {
    let (name, board) = (&layout.routes[route.0].name, layout.board);
    let is_repeated = closed && walk.len() > 1 && walk.first() == walk.last();
    let walk = &walk[..walk.len() - usize::from(is_repeated)];
    let squares = walk.iter().chain(walk.first().filter(|_| closed && walk.len() > 2));
    let (mut so_far, mut visited) = (Vec::new(), FxHashSet::default());
    for (&from, &to) in squares.tuple_windows() {
        visited.insert(from);
        if visited.contains(&to) && visited.len() < walk.len() {
            let why = format!("{name} visits {} twice", board.name(to));
            return Err(Misstep { route: Some(route), why, squares: vec![to], so_far });
        }
        let Some(step) = layout.step(route, from, to) else {
            let why = format!("{name} cannot step from {} to {}", board.name(from), board.name(to));
            return Err(Misstep { route: Some(route), why, squares: vec![from, to], so_far });
        };
        so_far.push(step);
    }
    Ok(so_far)
}

impl Puzzle {
    /// The text that shows the pieces and tiles on each square.
    pub fn cells(&self, placement: &Placement) -> Vec<String> {
        let (layout, board) = (&self.layout, self.layout.board);
        let speller = Speller::new(self);
        let mut standing = vec![Vec::new(); board.area()];
        for kind in layout.kinds() {
            placement.squares(layout, kind).for_each(|square| standing[square.index()].push(kind));
        }
        let mut written = FxHashMap::default();
        let write =
            |kinds| written.entry(kinds).or_insert_with_key(|kinds: &Vec<_>| speller.write(kinds)).clone();
        let mut cells: Vec<String> = standing.into_iter().map(write).collect();
        for (label, copy) in tiling::labels(self, placement, |text| speller.is_mark(text)) {
            for square in copy {
                let cell = &mut cells[square.index()];
                *cell = if cell == "." { label.clone() } else { [cell, tiling::AND, &label].concat() };
            }
        }
        cells
    }

    /// A plain diagram with labels, and under it each route's squares in order.
    pub fn diagram(&self, placement: &Placement) -> String {
        let (layout, board, mut cells) = (&self.layout, self.layout.board, self.cells(placement));
        let mut listed = String::new();
        for route in layout.routes() {
            for walk in placement.walks(layout, route) {
                let names = walk.iter().map(|&square| board.name(square)).join(" ");
                listed += &format!("{}: {names}\n", layout.routes[route.0].name);
                for (square, number) in walk.iter().zip(1..).filter(|_| is_numbered(layout)) {
                    cells[square.index()] = usize::to_string(&number);
                }
            }
        }
        board.draw(|square| cells[square.index()].clone()) + listed.as_str()
    }
}
