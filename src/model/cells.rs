//! What the cells of a diagram mean, in both directions: what [`Puzzle::diagram`] writes reads back.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Kind, Layout, Placement, Puzzle, Route};
use crate::board::{Diagram, Square};
use crate::logic::Variable;

/// Why some text is no placement.
pub enum Unplaceable {
    /// This square's cell can be read in two ways.
    Unclear(Square, String),
    /// It is clear, but no route goes so.
    NoRoute(String),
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
        let mut layers: BTreeMap<usize, FxHashMap<&str, Vec<Kind>>> = BTreeMap::new();
        for (kind, info) in puzzle.layout.kinds().zip(&puzzle.kinds) {
            layers.entry(info.layer).or_default().entry(&info.mark).or_default().push(kind);
        }
        let lengths = puzzle.kinds.iter().map(|info| info.mark.len()).sorted().dedup().collect();
        Speller { puzzle, layers: layers.into_values().collect(), lengths }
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

    /// The kinds that a cell holds: those whose marks spell it or, failing that, whose names `+` joins.
    pub fn read(&self, cell: &str) -> Result<Vec<Kind>, String> {
        match &self.spellings(cell)[..] {
            [only] => Ok(only.clone()),
            [] if cell.contains(['+', '[']) => {
                let kind = |name| self.puzzle.kinds.iter().position(|info| info.name == name).map(Kind);
                let names = cell.strip_suffix('+').unwrap_or(cell).split('+');
                Ok(names.map(kind).collect::<Option<_>>().unwrap_or_default())
            }
            [] => Ok(Vec::new()),
            ways => {
                let ways = ways.iter().map(|kinds| self.names(kinds)).join(" or ");
                Err(format!("the cell `{cell}` can be read in two ways: as {ways}"))
            }
        }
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
fn is_numbered(layout: &Layout) -> bool {
    layout.kinds == 0 && layout.routes.len() == 1
}

/// The decisions that a diagram makes.
pub fn place_cells(puzzle: &Puzzle, diagram: &Diagram) -> Result<Vec<Variable>, Unplaceable> {
    let layout = &puzzle.layout;
    if is_numbered(layout) {
        let number = |square| Some((diagram.cell(square).parse::<u32>().ok()?, square));
        let (numbers, walk): (Vec<u32>, Vec<Square>) =
            layout.board.squares().filter_map(number).sorted().unzip();
        if let Some(pair) = numbers.windows(2).find(|pair| pair[1] - pair[0] != 1) {
            let why = format!("the route's numbers go from {} to {}, not up by one", pair[0], pair[1]);
            return Err(Unplaceable::NoRoute(why));
        }
        return place_route(layout, Route(0), &walk).map_err(Unplaceable::NoRoute);
    }
    let speller = Speller::new(puzzle);
    let mut known = FxHashMap::default();
    let mut variables = Vec::new();
    for square in layout.board.reading_order() {
        let cell = diagram.cell(square);
        match known.entry(cell).or_insert_with(|| speller.read(cell)) {
            Ok(kinds) => variables.extend(kinds.iter().map(|&kind| layout.piece(kind, square))),
            Err(why) => return Err(Unplaceable::Unclear(square, why.clone())),
        }
    }
    Ok(variables)
}

/// The steps of a route through these squares in order. A closed route may repeat its first square last.
pub fn place_route(layout: &Layout, route: Route, walk: &[Square]) -> Result<Vec<Variable>, String> {
    let (name, closed, board) = (&layout.routes[route.0].name, layout.routes[route.0].closed, layout.board);
    let walk = if closed && walk.len() > 1 && walk.first() == walk.last() { &walk[1..] } else { walk };
    if let Some(&again) = walk.iter().duplicates().next() {
        return Err(format!("{name} visits {} twice", board.name(again)));
    }
    let squares = walk.iter().chain(walk.first().filter(|_| closed && walk.len() > 2));
    let steps = squares.tuple_windows().map(|(&from, &to)| {
        let illegal = || format!("{name} cannot step from {} to {}", board.name(from), board.name(to));
        layout.step(route, from, to).ok_or_else(illegal)
    });
    steps.collect()
}

impl Puzzle {
    /// A plain diagram with labels, and under it each route's squares in order.
    pub fn diagram(&self, placement: &Placement) -> String {
        let (layout, board) = (&self.layout, self.layout.board);
        let speller = Speller::new(self);
        let mut standing = vec![Vec::new(); board.area()];
        for kind in layout.kinds() {
            placement.squares(layout, kind).for_each(|square| standing[square.index()].push(kind));
        }
        let mut cells: Vec<String> = standing.iter().map(|kinds| speller.write(kinds)).collect();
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
