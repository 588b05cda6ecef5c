//! Boards as SVG that stands alone: no style sheet, script or chess font. Names stay text.

use itertools::Itertools;

use super::chessmen::{Chessman, PLINTH};
use super::scene::{Figure, Scene, Stroke};
use crate::board::{Board, Square};
use crate::model::Route;

/// The side of a square, and of a chessman's outline.
const SIDE: i64 = 100;
/// Room for the names of ranks and files.
const MARGIN: i64 = 60;
/// Room for a line of words.
const LINE: i64 = 60;
/// The size on screen, as units to a pixel.
const SCALE: f64 = 2.5;

const LIGHT: &str = "#f4ead5";
const DARK: &str = "#c3a37b";
const INK: &str = "#26201a";
const IVORY: &str = "#fffdf7";
const ALARM: &str = "#d1281c";
const ROUTE_INKS: [&str; 4] = ["#1d4f7c", "#a5301f", "#2c6b3c", "#6b3a86"];
const TINTS: [&str; 10] = [
    IVORY, "#a9cbe8", "#f2a99b", "#b5d9a4", "#f6d66f", "#cdb6e3", "#98d8d0", "#f7bd82", "#f3bfd8", "#cfcfcf",
];

/// Across and down.
type Point = [i64; 2];

/// One document with all the scenes, which are of one puzzle, in rows.
pub fn sheet(scenes: &[Scene]) -> String {
    let first = &scenes[0];
    let figures = first.figures();
    let [width, height] = Panels::of(first.board()).size();
    let height = height + if first.caption.is_some() { LINE } else { 0 };
    let across = if first.board().levels > 1 { 1 } else { columns(scenes.len()) };
    let boards = scenes.iter().zip(0..).map(|(scene, index): (_, i64)| {
        let caption =
            scene.caption.iter().map(|caption| text([width / 2, height - LINE + 20], 36, caption)).join("");
        let (x, y) = (index % across * width, index / across * height);
        format!("<g transform=\"translate({x} {y})\">\n{}{caption}</g>\n", draw(scene, &figures))
    });
    let boards: String = boards.collect();
    let (width, height) = (across * width, (scenes.len() as i64 + across - 1) / across * height);
    let key = key(first, &figures);
    let key: String = key
        .iter()
        .zip(0..)
        .map(|(line, row)| text([width / 2, height + row * LINE + 20], 32, line))
        .collect();
    let height = height + LINE * key.lines().count() as i64;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
         viewBox=\"0 0 {width} {height}\" width=\"{}\" height=\"{}\" role=\"img\" fill=\"{INK}\" \
         font-family=\"Georgia, 'Times New Roman', serif\" text-anchor=\"middle\" \
         stroke-linecap=\"round\" stroke-linejoin=\"round\">\n<title>{}</title>\n<defs>\n{}</defs>\n{boards}{key}</svg>\n",
        width as f64 / SCALE,
        height as f64 / SCALE,
        escape(&first.puzzle.heading()),
        figures.iter().enumerate().map(|(kind, figure)| define(kind, figure)).join(""),
    )
}

/// How many of so many things to put in a row.
fn columns(things: usize) -> i64 {
    if things <= 3 { things as i64 } else { ((things - 1).isqrt() + 1).min(6) as i64 }
}

/// Where a board's levels lie: in rows, level 1 first.
#[derive(Clone, Copy)]
struct Panels {
    board: Board,
    across: i64,
    each: Point,
}

impl Panels {
    fn of(board: Board) -> Panels {
        let [files, ranks, _] = board.extent();
        let heading = if board.solid { LINE } else { MARGIN / 3 };
        let each = [files * SIDE + 2 * MARGIN, heading + ranks * SIDE + MARGIN];
        Panels { board, across: columns(board.levels), each }
    }

    fn size(self) -> Point {
        [
            self.across * self.each[0],
            (self.board.levels as i64 + self.across - 1) / self.across * self.each[1],
        ]
    }

    /// The bottom left corner of a level's squares.
    fn origin(self, level: i64) -> Point {
        [level % self.across * self.each[0] + MARGIN, (level / self.across + 1) * self.each[1] - MARGIN]
    }

    /// The top left corner of a square.
    fn corner(self, square: Square) -> Point {
        let [file, rank, level] = self.board.coordinates(square);
        let [left, bottom] = self.origin(level);
        [left + file * SIDE, bottom - (rank + 1) * SIDE]
    }

    fn centre(self, square: Square) -> Point {
        self.corner(square).map(|edge| edge + SIDE / 2)
    }
}

fn draw(scene: &Scene, figures: &[Figure]) -> String {
    let (board, panels) = (scene.board(), Panels::of(scene.board()));
    let levels = (0..board.levels as i64).map(|level| chequers(panels, level));
    let marks = scene.marked.iter().map(|&square| {
        let [x, y] = panels.corner(square).map(|edge| edge + 4);
        format!(
            "<rect class=\"marked\" x=\"{x}\" y=\"{y}\" width=\"92\" height=\"92\" fill=\"{ALARM}\" \
             fill-opacity=\".35\" stroke=\"{ALARM}\" stroke-width=\"6\"/>\n"
        )
    });
    let routes = scene.puzzle.layout.routes().map(|route| line(scene, panels, route));
    let occupants = scene.occupants();
    let pieces =
        board.squares().map(|square| stand(panels.corner(square), &occupants[square.index()], figures));
    levels.chain(marks).chain(routes).chain(pieces).collect()
}

/// One level's squares, frame and labels. A side that wraps is dashed.
fn chequers(panels: Panels, level: i64) -> String {
    let board = panels.board;
    let ([files, ranks, _], [left, bottom]) = (board.extent(), panels.origin(level));
    let (width, height, top) = (files * SIDE, ranks * SIDE, bottom - ranks * SIDE);
    let squares =
        (0..ranks).cartesian_product(0..files).filter_map(|(rank, file)| board.square([file, rank, level]));
    let dark = squares.filter(|&square| board.is_dark(square)).map(|square| panels.corner(square));
    let dark = dark.map(|[x, y]| format!("M{x} {y}h{SIDE}v{SIDE}h-{SIDE}z")).join("");
    let mut svg = format!(
        "<path d=\"M{left} {top}h{width}v{height}h-{width}z\" fill=\"{LIGHT}\"/>\n<path d=\"{dark}\" fill=\"{DARK}\"/>\n"
    );
    let sides = [
        format!("M{left} {top}v{height}m{width} 0v-{height}"),
        format!("M{left} {top}h{width}m0 {height}h-{width}"),
    ];
    for (path, wraps) in sides.iter().zip(board.wraps()) {
        let dashes = if wraps { " stroke-dasharray=\"10 15\"" } else { "" };
        svg += &format!("<path d=\"{path}\" fill=\"none\" stroke=\"{INK}\" stroke-width=\"4\"{dashes}/>\n");
    }
    let name = |file: i64| Board::file_name(file as usize);
    svg.extend((0..files).map(|file| text([left + file * SIDE + SIDE / 2, bottom + 40], 30, &name(file))));
    svg.extend((1..=ranks).map(|rank| text([left - 30, bottom - rank * SIDE + 60], 30, &rank.to_string())));
    svg.extend(board.solid.then(|| text([left + width / 2, top - 16], 32, &format!("level {}", level + 1))));
    svg
}

/// A route's line, with a ring on its first square and a dot on its last. A change of level is dashed.
fn line(scene: &Scene, panels: Panels, route: Route) -> String {
    let (layout, ink) = (&scene.puzzle.layout, ROUTE_INKS[route.0 % ROUTE_INKS.len()]);
    // Routes that share a step run side by side.
    let routes = layout.routes.len() as i64;
    let aside = (2 * route.0 as i64 + 1 - routes) * 18 / routes;
    let centre = |square| panels.centre(square).map(|middle| middle + aside);
    let (mut flat, mut climbs) = (String::new(), String::new());
    for step in scene.placement.steps(layout, route) {
        if layout.board.coordinates(step.from)[2] != layout.board.coordinates(step.to)[2] {
            let ([x, y], [to_x, to_y]) = (centre(step.from), centre(step.to));
            climbs += &format!("M{x} {y}Q{} {} {to_x} {to_y}", (x + to_x) / 2, (y + to_y) / 2 - SIDE);
            continue;
        }
        for Stroke { from, right, up } in scene.strokes(step) {
            let [x, y] = centre(from);
            flat += &format!("M{x} {y}l{} {}", right * SIDE / 2, -up * SIDE / 2);
        }
    }
    let mut svg =
        format!("<g class=\"route\" fill=\"none\" stroke=\"{ink}\" stroke-width=\"8\"><path d=\"{flat}\"/>");
    if !climbs.is_empty() {
        svg += &format!("<path d=\"{climbs}\" stroke-width=\"4\" stroke-dasharray=\"4 12\"/>");
    }
    let dot = |square, radius, fill| {
        let [x, y] = centre(square);
        format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" fill=\"{fill}\"/>")
    };
    for walk in scene.placement.walks(layout, route) {
        svg.extend(walk.iter().map(|&square| dot(square, 5, ink)));
        if !layout.routes[route.0].closed {
            svg.extend([dot(walk[0], 17, IVORY), dot(walk[walk.len() - 1], 15, ink)]);
        }
    }
    svg + "</g>\n"
}

/// The pieces on one square: two share it corner to corner, and more in a grid.
fn stand([left, top]: Point, kinds: &[usize], figures: &[Figure]) -> String {
    let across = kinds.len().saturating_sub(1).isqrt() + 1;
    let piece = |(index, &kind): (usize, &usize)| {
        let (size, [x, y]) = match kinds.len() {
            2 => (62, [38 * index; 2]),
            _ => (100 / across, [index % across, index / across].map(|place| place * 100 / across)),
        };
        let scale = if size == 100 { String::new() } else { format!(" scale({})", size as f64 / 100.0) };
        let (id, x, y) = (identifier(kind, &figures[kind]), left + x as i64, top + y as i64);
        format!("<use xlink:href=\"#{id}\" transform=\"translate({x} {y}){scale}\"/>\n")
    };
    kinds.iter().enumerate().map(piece).collect()
}

fn identifier(kind: usize, figure: &Figure) -> String {
    match figure {
        Figure::Chessman { man, is_black } => format!("{}-{}", colour(*is_black), man.name()),
        Figure::Token(_) => format!("token-{kind}"),
    }
}

fn colour(is_black: bool) -> &'static str {
    if is_black { "black" } else { "white" }
}

fn define(kind: usize, figure: &Figure) -> String {
    let shapes = match figure {
        Figure::Chessman { man, is_black } => chessman(*man, *is_black),
        Figure::Token(letters) => {
            let size =
                (96 / letters.chars().count().max(1) as i64).min(if letters.len() > 1 { 38 } else { 46 });
            format!(
                "<circle cx=\"50\" cy=\"50\" r=\"36\" fill=\"{}\" stroke=\"{INK}\" stroke-width=\"3\"/>\
                 <g font-family=\"Helvetica, Arial, sans-serif\" font-weight=\"bold\">{}</g>",
                TINTS[kind % TINTS.len()],
                text([50, 50 + size * 36 / 100], size, letters).trim_end(),
            )
        }
    };
    format!("<g id=\"{}\">{shapes}</g>\n", identifier(kind, figure))
}

fn chessman(man: Chessman, is_black: bool) -> String {
    let (body, lines) = if is_black { (INK, IVORY) } else { (IVORY, INK) };
    let outline = man.outline();
    let parts = outline.body.iter().chain(&[PLINTH]).map(|path| format!("<path d=\"{path}\"/>")).join("");
    format!(
        "<g fill=\"{body}\" stroke=\"{INK}\" stroke-width=\"3\">{parts}\
         <path d=\"{}M33 78h34\" fill=\"none\" stroke=\"{lines}\"/></g>",
        outline.details
    )
}

/// A line for each token whose name was cut short.
fn key(scene: &Scene, figures: &[Figure]) -> Vec<String> {
    let entry = |(figure, kind): (&Figure, &crate::model::KindInfo)| match figure {
        Figure::Token(letters) if *letters != kind.mark => Some(format!("{letters} = {}", kind.name)),
        _ => None,
    };
    figures.iter().zip(&scene.puzzle.kinds).filter_map(entry).collect()
}

fn text([x, y]: Point, size: i64, words: &str) -> String {
    format!("<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\">{}</text>\n", escape(words))
}

/// XML has no way to write most control characters, so they are replaced.
fn escape(words: &str) -> String {
    let words = words.replace(
        |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'),
        "\u{fffd}",
    );
    words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
