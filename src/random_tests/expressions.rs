//! A grammar of random expressions. A word in capitals stands for any expression of that sort.

use fastrand::Rng;

pub struct Writer {
    pub rng: Rng,
    pub kinds: &'static [&'static str],
    pub tiles: &'static [&'static str],
    pub routes: &'static [&'static str],
    /// Whether expressions may single out squares and directions.
    pub lopsided: bool,
    pub squares: Vec<String>,
}

/// Forms that end the recursion, and forms that go on.
type Forms = (&'static [&'static str], &'static [&'static str]);

const SET: Forms = (
    &["KIND", "KIND", "TILE", "TILE", "ROUTE", "occupied", "attacks(KIND)", "reach(KIND)", "bends(ROUTE)"],
    &[
        "(SET | SET)",
        "(SET & SET)",
        "(SET - SET)",
        "(SET & FIXED)",
        "(FIXED - SET)",
        "attacks(MOVES, SET)",
        "reach(MOVES, SET)",
        "union(attacks(P) for P in kinds)",
        "(if BOOLEAN then SET else SET)",
        "{s for s in squares if attackers(KIND, s) ORDER SMALL}",
        "region(SET, SET)",
        "region(MOVES, SET, FIXED)",
        "{s for s in SET if count(region(SET, s)) ORDER SMALL}",
        "{s for s in squares if number(FAMILY, s) ORDER SMALL}",
        "{s for s in SET if steps(ROUTE, s) % 2 == 1}",
    ],
);

const INTEGER: Forms = (
    &[
        "count(SET)",
        "count(SET)",
        "f(SET, SMALL)",
        "legs(ROUTE)",
        "tiles(TILE)",
        "attackers(MOVES, SET, SQUARE)",
        "attackers(KIND, SQUARE)",
        "steps(ROUTE, SQUARE)",
        "leg(ROUTE, SQUARE)",
        "number(FAMILY, SQUARE)",
    ],
    &[
        "(INTEGER + INTEGER)",
        "(INTEGER - INTEGER)",
        "(WEIGHT * INTEGER + INTEGER)",
        "(-INTEGER)",
        "(INTEGER * INTEGER)",
        "(INTEGER ^ SMALL)",
        "regions(SET)",
        "regions(MOVES, SET)",
        "count(region(SET, SET))",
        "sum(numbers(FAMILY, FIXED))",
        "(INTEGER / WEIGHT)",
        "(INTEGER % WEIGHT)",
        "abs(INTEGER - SMALL)",
        "min(INTEGER, INTEGER)",
        "max(count(SET & l) for l in LINES)",
        "sum(count(SET & l) ORDER SMALL for l in LINES)",
        "sum(WEIGHED * (s in SET) for s in squares)",
        "sum(dist2(p[1], p[2]) * (p <= SET) for p in subsets(squares, 2))",
        "(if BOOLEAN then INTEGER else SMALL)",
    ],
);

const BOOLEAN: Forms = (
    &[
        "(INTEGER ORDER SMALL)",
        "(INTEGER ORDER SMALL)",
        "(SET ORDER SET)",
        "peaceful(KIND)",
        "connected(SET)",
        "(SQUARE in SET)",
        "linked(ROUTE, SQUARE, SQUARE)",
    ],
    &[
        "(INTEGER ORDER INTEGER)",
        "(INTEGER ORDER SMALL)",
        "(INTEGER in SMALL..4)",
        "(INTEGER in [SMALL, 5])",
        "congruent(SET, SET)",
        "all(region(S, T) ORDER S for S in [SET] for T in [SET])",
        "any(count(r) ORDER SMALL and r & FIXED ORDER SET for r in [region(SET, FIXED)])",
        "any(runs(SET, l) == RUNS for l in LINES)",
        "all(runs(SET, reversed(l)) != RUNS for l in LINES)",
        "different(INTEGER, INTEGER, SMALL)",
        "any(different(numbers(FAMILY, l)) for l in LINES)",
        "any(number(FAMILY, s) == count(region(SET, s)) for s in FIXED)",
        "(not BOOLEAN)",
        "(BOOLEAN and BOOLEAN)",
        "(BOOLEAN or BOOLEAN)",
        "(BOOLEAN implies BOOLEAN)",
        "(BOOLEAN == BOOLEAN)",
        "([INTEGER, SET] != [SMALL, SET])",
        "any(l <= SET for l in LINES)",
        "all(count(SET & l) ORDER SMALL for l in LINES)",
        "(if BOOLEAN then BOOLEAN else BOOLEAN)",
    ],
);

/// Symmetric forms, and lopsided ones.
const EITHER: [(&str, Forms); 6] = [
    (
        "SHAPE",
        (
            &[
                "polyominoes(2)[1]",
                "polyominoes(2)[1]",
                "polyominoes(3)[1]",
                "polyominoes(3)[2]",
                "polyominoes(1)[1]",
            ],
            &[
                "polyominoes(2)[1] fixed",
                "polyominoes(4)[2] one_sided",
                "{SQUARE, SQUARE}",
                "{SQUARE, SQUARE} fixed",
            ],
        ),
    ),
    (
        "FIXED",
        (
            &["squares", "edge", "dark", "light"],
            &[
                "{SQUARE, SQUARE}",
                "(squares - {SQUARE})",
                "picture[\"#\"]",
                "rows[1]",
                "numbered(picture)",
                "marked(picture, \"7\")",
            ],
        ),
    ),
    (
        "LINES",
        (
            &[
                "rows + columns",
                "rows + columns",
                "rows",
                "diagonals",
                "long_diagonals",
                "lines",
                "blocks(2, 2)",
                "lines_of(rook)",
                "copies(polyominoes(3)[2])",
            ],
            &["columns", "rising", "falling", "blocks(2, 1)", "parts(picture)"],
        ),
    ),
    (
        "MOVES",
        (
            &[
                "king",
                "queen",
                "rook",
                "rook",
                "bishop",
                "knight",
                "nightrider",
                "leaper(0, 1)",
                "(rider(0, 2) | leaper(1, 1))",
            ],
            &["pawn", "(ray(1, 0) | step(0, 1))", "(step(1, 1) | knight)"],
        ),
    ),
    (
        "ENDS",
        (
            &["", "closed", "closed", "undirected", "undirected", "from edge", "to dark"],
            &["from SQUARE", "from SQUARE to SQUARE", "from FIXED to SQUARE"],
        ),
    ),
    (
        "WEIGHED",
        (
            &["WEIGHT", "(1 + (s in edge))"],
            &["file(s)", "(rank(s) - level(s) * file(s))", "(s == square(1, 1))"],
        ),
    ),
];

impl Writer {
    pub fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    /// The family whose marks are integers, if there is one.
    fn family(&self) -> Option<&'static str> {
        self.kinds.iter().chain(self.tiles).find_map(|name| name.strip_suffix("[1]"))
    }

    /// One of the forms that suit this model, filled in.
    pub fn one_of(&mut self, forms: &[&'static str], depth: usize) -> String {
        let suits = |form: &&str| {
            (!self.kinds.is_empty() || !form.contains("KIND") && !form.contains("occupied"))
                && (!self.tiles.is_empty() || !form.contains("TILE"))
                && (!self.routes.is_empty() || !form.contains("ROUTE"))
                && (self.family().is_some() || !form.contains("FAMILY"))
                && (self.lopsided || !form.contains("SQUARE"))
        };
        let forms: Vec<&str> = forms.iter().copied().filter(suits).collect();
        let form = self.pick(&forms);
        self.fill(form, depth)
    }

    pub fn fill(&mut self, form: &str, depth: usize) -> String {
        let is_capital = |byte: &u8| byte.is_ascii_uppercase();
        let parts = form.as_bytes().chunk_by(|a, b| is_capital(a) == is_capital(b));
        parts.map(|part| self.expand(&String::from_utf8_lossy(part), depth)).collect()
    }

    fn expand(&mut self, word: &str, depth: usize) -> String {
        let mut recursive = |(leaves, branches): Forms| match depth > 0 && self.rng.u8(..3) > 0 {
            true => self.one_of(branches, depth - 1),
            false => self.one_of(leaves, depth.saturating_sub(1)),
        };
        match word {
            "SET" => recursive(SET),
            "INTEGER" => recursive(INTEGER),
            "BOOLEAN" => recursive(BOOLEAN),
            "KIND" => self.pick(self.kinds).into(),
            "TILE" => self.pick(self.tiles).into(),
            "ROUTE" => self.pick(self.routes).into(),
            "FAMILY" => self.family().expect("the form suits the model").into(),
            "RUNS" => self.pick(&["[]", "[1]", "[1]", "[2]", "[1, 1]", "[1, 2]", "[n]"]).into(),
            "SQUARE" => self.squares[self.rng.usize(..self.squares.len())].clone(),
            "ORDER" => self.pick(&["==", "==", "<=", "<=", ">=", ">=", "<", ">", "!="]).into(),
            "SMALL" => self.pick(&["0", "1", "1", "2", "2", "3", "4", "n"]).into(),
            "WEIGHT" => self.pick(&["2", "2", "3", "3", "(-2)", "5", "300"]).into(),
            _ => match EITHER.iter().find(|(name, _)| *name == word) {
                Some((_, (_, lopsided))) if self.lopsided && self.rng.bool() => self.one_of(lopsided, 0),
                Some((_, (symmetric, _))) => self.one_of(symmetric, 0),
                None => word.into(),
            },
        }
    }
}
