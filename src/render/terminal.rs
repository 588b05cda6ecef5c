//! Boards as text: chequered on a terminal, and otherwise the plain diagram that reads back as a position.

use itertools::Itertools;

use super::canvas::{Canvas, Point};
use super::escapes::style;
use super::scene::{BLOCK, Figure, Scene, Stroke, Styled};
use crate::board::{Board, Geometry, Outline, Square};
use crate::lang::printable;
use crate::lang::syntax::Style;
use crate::position::SHOWN;

const LIGHT: u8 = 223;
const DARK: u8 = 180;
/// The third colour of hexagons.
const MIDDLE: u8 = 187;
const PAPER: u8 = 230;
const HOLE: u8 = 240;
const SHADED: u8 = 246;
const MARKED: u8 = 210;
const BLACK: u8 = 16;
const FAINT: u8 = 137;
/// For tokens and routes: dark enough to read on any square.
const INKS: [u8; 8] = [18, 88, 22, 90, 16, 24, 94, 54];
/// For tiles and regions.
const TINTS: [u8; 12] = [153, 217, 157, 229, 183, 116, 215, 225, 252, 111, 185, 174];
/// The sign and the paper of each set that is shown.
const SIGNS: [(&str, u8); 4] = [("×", 110), ("◆", 150), ("▪", 182), ("▲", 221)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Plain,
    Chequered,
}

impl Look {
    /// Plain in a pipe or a file, and under `NO_COLOR`.
    pub fn of_stdout() -> Look {
        if console::colors_enabled() { Look::Chequered } else { Look::Plain }
    }
}

impl Scene<'_> {
    pub fn text(&self, look: Look) -> String {
        if look == Look::Plain && self.marked.is_empty() && !self.is_unsolved {
            let board = self.board();
            let line = |(label, squares): (Option<&str>, &[Square])| {
                let label = label.map(|label| format!(" {}:", printable(label))).unwrap_or_default();
                let squares = if squares.is_empty() {
                    "none".to_owned()
                } else {
                    board.names(squares.to_vec()).join(" ")
                };
                format!("{SHOWN}{label} {squares}\n")
            };
            return self.puzzle.diagram(&self.placement)
                + self.shown_sets().into_iter().map(line).join("").as_str();
        }
        let drawing = Drawing::new(self, look);
        let levels = (0..self.board().levels).map(|level| drawing.level(level)).join("\n");
        levels + drawing.key().as_str()
    }
}

struct Drawing<'a> {
    scene: &'a Scene<'a>,
    look: Look,
    /// What stands for each kind, and its ink.
    symbols: Vec<(String, u8)>,
    /// The texts on each square, with their inks.
    contents: Vec<Vec<(String, u8)>>,
    papers: Vec<u8>,
    /// Whether each rank lies half a cell to the left of the one below, as hexagons do.
    is_staggered: bool,
    /// Whether a route has a step that is neither level nor upright. Such lines need larger squares.
    slants: bool,
    /// The size of a square, in characters.
    cell: Point,
}

/// The pieces on each square or, if it has none, its clue, or else the sign of a set that holds it. With tiles,
/// the cells are those of the plain diagram, so that a copy of the text reads back.
fn contents(scene: &Scene, symbols: &[(String, u8)]) -> Vec<Vec<(String, u8)>> {
    let mut contents: Vec<Vec<(String, u8)>> = match scene.puzzle.tiles.is_empty() {
        true => scene
            .occupants()
            .into_iter()
            .map(|kinds| kinds.into_iter().map(|kind| symbols[kind].clone()).collect())
            .collect(),
        false => {
            let cells = scene.puzzle.cells(&scene.placement).into_iter();
            cells.map(|cell| Vec::from_iter((cell != ".").then_some((cell, BLACK)))).collect()
        }
    };
    for (texts, clues) in contents.iter_mut().zip(scene.clues()).filter(|(_, clues)| !clues.is_empty()) {
        if texts.iter().all(|(text, _)| clues.iter().any(|clue| clue.text == text)) {
            let written = clues.iter().enumerate().map(|(place, clue)| {
                let ink = clue.diagram.checked_sub(1).map_or(BLACK, |later| INKS[later % INKS.len()]);
                (format!("{}{}", if place > 0 { "/" } else { "" }, printable(clue.text)), ink)
            });
            *texts = written.collect();
        }
    }
    for shown in scene.styled().into_iter().filter(|shown| !shown.is_of_kinds) {
        for (square, sign) in shown.sets.concat().into_iter().cartesian_product(style_sign(shown.style)) {
            let texts = &mut contents[square.index()];
            texts.extend(texts.is_empty().then(|| (sign.to_owned(), BLACK)));
        }
    }
    for ((_, squares), (sign, _)) in scene.shown_sets().into_iter().zip(SIGNS.iter().cycle()) {
        for square in squares {
            let texts = &mut contents[square.index()];
            texts.extend(texts.is_empty().then(|| (sign.to_string(), BLACK)));
        }
    }
    contents
}

fn style_sign(style: Style) -> Option<&'static str> {
    match style {
        Style::Shading => Some("░"),
        Style::Rings => Some("○"),
        Style::Discs => Some("●"),
        Style::Stars => Some("★"),
        _ => None,
    }
}

/// A terminal has no room for borders, so tiles and the first list of regions differ in colour. The key has the others.
fn papers(scene: &Scene) -> Vec<u8> {
    let ground =
        |square| if scene.is_chequered() { [LIGHT, DARK, MIDDLE][scene.shade(square)] } else { PAPER };
    let mut papers = scene.board().squares().map(ground).collect_vec();
    let copies = scene.copies().into_iter().map(|copy| copy.1).collect();
    let regions = scene.region_lists().into_iter().take(1).flat_map(|list| list.1).map(Vec::as_slice);
    for sets in [regions.collect_vec(), copies] {
        for (set, colour) in sets.iter().zip(scene.map_colours(&sets, TINTS.len())) {
            set.iter().for_each(|square| papers[square.index()] = TINTS[colour]);
        }
    }
    let shaded = scene.styled().into_iter().filter(|shown| shown.style == Style::Shading);
    shaded.flat_map(|shown| shown.sets.concat()).for_each(|square| papers[square.index()] = SHADED);
    for ((_, squares), (_, paper)) in scene.shown_sets().into_iter().zip(SIGNS.iter().cycle()) {
        squares.iter().for_each(|square| papers[square.index()] = *paper);
    }
    papers
}

impl<'a> Drawing<'a> {
    fn new(scene: &'a Scene, look: Look) -> Drawing<'a> {
        let symbol = |(kind, figure): (usize, Figure)| match (look, figure) {
            (Look::Plain, _) => (scene.puzzle.kinds[kind].mark.clone(), BLACK),
            (_, Figure::Chessman { man, is_black }) => (man.glyph(is_black).to_string(), BLACK),
            (_, Figure::Token(text)) => (text, INKS[kind % INKS.len()]),
        };
        let symbols: Vec<(String, u8)> =
            (0..scene.puzzle.kinds.len()).zip(scene.figures()).map(symbol).collect();
        let layout = &scene.puzzle.layout;
        let steps = layout.routes().flat_map(|route| scene.placement.steps(layout, route));
        let is_staggered = layout.board.geometry() == Geometry::Hexagonal;
        let slants = steps
            .flat_map(|step| scene.strokes(step))
            .any(|half| half.up != 0 && (half.right != 0 || is_staggered));
        let (contents, papers) = (contents(scene, &symbols), papers(scene));
        let mut drawing =
            Drawing { scene, look, symbols, contents, papers, is_staggered, slants, cell: [0, 0] };
        let widest = layout.board.squares().map(|square| drawing.width_of(square)).max().unwrap_or(1);
        drawing.cell = if slants { [(widest + 2).max(4), 2] } else { [widest + 2, 1] };
        drawing.cell[0] += drawing.cell[0] % 2 * i64::from(is_staggered);
        drawing
    }

    /// The characters that a square's contents take.
    fn width_of(&self, square: Square) -> i64 {
        self.contents[square.index()].iter().map(|(text, _)| text.chars().count()).sum::<usize>().max(1)
            as i64
    }

    /// The top left corner of a cell, which may be a hole or lie off the board.
    fn place(&self, file: i64, rank: i64) -> Point {
        let board = self.scene.board();
        // The widest rank is the middle one of a hexagon, and the first of a triangle.
        let widest = if board.outline == Outline::Hexagon { board.ranks as i64 / 2 } else { 0 };
        let indent = if self.is_staggered { (widest - rank) * self.cell[0] / 2 } else { 0 };
        [file * self.cell[0] + indent, (board.ranks as i64 - 1 - rank) * self.cell[1]]
    }

    fn corner(&self, square: Square) -> Point {
        let [file, rank, _] = self.scene.board().coordinates(square);
        self.place(file, rank)
    }

    fn centre(&self, square: Square) -> Point {
        let [left, top] = self.corner(square);
        [left + (self.cell[0] - 1) / 2, top]
    }

    fn level(&self, level: usize) -> String {
        let board = self.scene.board();
        let is_here = |square: Square| board.coordinates(square)[2] == level as i64;
        let mut canvas = Canvas::new([board.files as i64 * self.cell[0], board.ranks as i64 * self.cell[1]]);
        board.squares().filter(|&square| is_here(square)).for_each(|square| self.ground(&mut canvas, square));
        let whole = board.without_holes();
        for at @ [file, rank, _] in whole.squares().map(|place| whole.coordinates(place)) {
            if at[2] == level as i64 && board.square(at).is_none() {
                let [left, top] = self.place(file, rank);
                canvas.fill([left, top], self.cell, HOLE);
                canvas.write([left + (self.cell[0] - 1) / 2, top], BLOCK, BLACK);
            }
        }
        self.routes(&mut canvas, is_here);
        board.squares().filter(|&square| is_here(square)).for_each(|square| self.pieces(&mut canvas, square));
        let heading = if board.solid { format!("level {}\n", level + 1) } else { String::new() };
        heading + self.labelled(&canvas).as_str()
    }

    fn ground(&self, canvas: &mut Canvas, square: Square) {
        canvas.fill(self.corner(square), self.cell, self.papers[square.index()]);
        match self.look {
            Look::Plain => canvas.write(self.centre(square), ".", BLACK),
            // A copy of the text loses the colours, and needs the dots to keep its files.
            Look::Chequered if self.scene.puzzle.layout.routes.is_empty() => {
                canvas.write(self.centre(square), "·", FAINT)
            }
            Look::Chequered => {}
        }
    }

    fn routes(&self, canvas: &mut Canvas, is_here: impl Fn(Square) -> bool) {
        let (Scene { puzzle, placement, .. }, [width, height]) = (self.scene, self.cell);
        for route in puzzle.layout.routes() {
            let ink = INKS[route.0 % INKS.len()];
            let steps = placement.steps(&puzzle.layout, route);
            let strokes = steps.iter().flat_map(|&step| self.scene.strokes(step));
            for Stroke { from, right, up } in strokes.filter(|stroke| is_here(stroke.from)) {
                let [left, top] = self.corner(from);
                match self.slants {
                    true => canvas.dotted(
                        [2 * left + width - 1, 4 * top + 3],
                        [
                            right * width - if self.is_staggered { up * width / 2 } else { 0 },
                            -up * 2 * height,
                        ],
                        ink,
                    ),
                    false => canvas.rule(self.centre(from), [right * width, -up * height], ink),
                }
            }
            let walks = placement.walks(&puzzle.layout, route);
            for walk in walks.iter().filter(|_| !puzzle.layout.routes[route.0].closed) {
                let ends = [
                    (walk[0], if puzzle.layout.routes[route.0].undirected { "●" } else { "○" }),
                    (walk[walk.len() - 1], "●"),
                ];
                for (square, sign) in ends.into_iter().filter(|&(square, _)| is_here(square)) {
                    canvas.write(self.centre(square), sign, ink);
                }
            }
        }
    }

    fn pieces(&self, canvas: &mut Canvas, square: Square) {
        let [left, top] = self.corner(square);
        let mut column = left + (self.cell[0] - self.width_of(square)) / 2;
        for (symbol, ink) in &self.contents[square.index()] {
            canvas.write([column, top], symbol, *ink);
            column += symbol.chars().count() as i64;
        }
        if self.scene.marked.binary_search(&square).is_ok() {
            canvas.fill([left, top], self.cell, MARKED);
            canvas.write([left, top], "[", BLACK);
            canvas.write([left + self.cell[0] - 1, top], "]", BLACK);
        }
    }

    fn labelled(&self, canvas: &Canvas) -> String {
        let board = self.scene.board();
        let (margin, [width, height]) = (board.ranks.to_string().len(), self.cell.map(|size| size as usize));
        let label =
            |text: String| style(text).dim().with(|it| it.force_styling(self.look == Look::Chequered));
        let rows = canvas.rows(self.look == Look::Chequered).enumerate().map(|(row, squares)| {
            let rank =
                if row % height == 0 { (board.ranks - row / height).to_string() } else { String::new() };
            format!("{:>margin$} {}\n", label(rank), squares.trim_end())
        });
        let whole = board.without_holes();
        let lowest = (0..board.files).filter(|&file| whole.square([file as i64, 0, 0]).is_some());
        let names = lowest.map(|file| format!("{:^width$}", Board::file_name(file)));
        let files: String = [" ".repeat(self.place(0, -1)[0] as usize)].into_iter().chain(names).collect();
        format!("{}{:margin$} {}\n", rows.collect::<String>(), "", label(files.trim_end().to_owned()))
    }

    /// Of several lists of regions, those that the colours do not show.
    fn region_lines(&self) -> Vec<String> {
        let lists = self.scene.region_lists();
        let coloured = usize::from(self.look == Look::Chequered || lists.len() == 1);
        let line = |(index, (label, regions)): (usize, (Option<&str>, &[Vec<Square>]))| {
            let mut regions = regions.iter().map(|region| self.scene.board().names(region.clone()).join(" "));
            let label = label.map_or_else(|| format!("regions {}", index + 1), printable);
            format!("{SHOWN} {label}: {}", regions.join(" | "))
        };
        lists.into_iter().enumerate().skip(coloured).map(line).collect()
    }

    /// The cages and outlines of sets, and the numbers beside the board.
    fn style_lines(&self) -> Vec<String> {
        let is_border =
            |shown: &Styled| !shown.is_of_kinds && matches!(shown.style, Style::Cages | Style::Outline);
        let borders = self.scene.styled().into_iter().filter(is_border).map(|shown| {
            let mut sets = shown.sets.into_iter().map(|set| self.scene.board().names(set).join(" "));
            let usual = if shown.style == Style::Cages { "cages" } else { "outline" };
            format!("{SHOWN} {}: {}", printable(shown.label.unwrap_or(usual)), sets.join(" | "))
        });
        let lists = self.scene.side_lists().map(|(label, side, lines)| {
            let mut lines = lines.iter().map(|numbers| numbers.iter().join(" "));
            format!("{SHOWN} {}: {}", printable(label.unwrap_or(side.word())), lines.join(" | "))
        });
        borders.chain(lists).collect()
    }

    /// Says which kind each symbol stands for, and gives each route's squares in order.
    fn key(&self) -> String {
        let Scene { puzzle, placement, .. } = self.scene;
        let named = puzzle.kinds.iter().zip(&self.symbols).filter(|(kind, (symbol, _))| kind.mark != *symbol);
        let kinds = named.map(|(kind, (symbol, _))| format!("{symbol} {}", kind.name)).join("   ");
        let routes = puzzle.layout.routes().flat_map(|route| {
            placement.walks(&puzzle.layout, route).into_iter().map(move |walk| {
                let squares = walk.into_iter().map(|square| puzzle.layout.board.name(square)).join(" ");
                format!("{}: {squares}", puzzle.layout.routes[route.0].name)
            })
        });
        let sets = self.scene.shown_sets().into_iter().zip(SIGNS.iter().cycle());
        let shown =
            sets.filter_map(|((label, _), (sign, _))| Some(format!("{SHOWN} {sign} {}", printable(label?))));
        let is_lone_chessman = matches!(self.scene.figures()[..], [Figure::Chessman { .. }]);
        let lines = (!is_lone_chessman && !self.scene.is_unsolved && !kinds.is_empty())
            .then_some(kinds)
            .into_iter()
            .chain(routes)
            .chain(shown)
            .chain(self.region_lines())
            .chain(self.style_lines());
        let key: String = lines.map(|line| line + "\n").collect();
        if key.is_empty() { key } else { format!("\n{key}") }
    }
}
