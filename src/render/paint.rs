//! Turns scenes into shapes: the ground, then what is shown, tiles, marks, routes, pieces and clues.

use std::mem::discriminant;

use itertools::Itertools;

use super::chessmen::{Chessman, PLINTH};
use super::drawing::{Colour, Drawing, Font, Paint, Point, Shape, Sheet, Stamp};
use super::panels::{LINE, MARGIN, Panels, SIDE, columns};
use super::pencil::margins;
use super::scene::{Figure, Scene, Stroke};
use crate::board::{Board, Offset, Square};
use crate::puzzle::{Overlay, Route, Show};

/// The colours of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Palette {
    /// For a screen.
    #[default]
    Colour,
    /// Black, white and greys, for print. Routes differ by their dashes.
    BlackAndWhite,
}

pub struct Inks {
    /// The light squares, the dark ones, and the third colour of hexagons.
    ground: [Colour; 3],
    pub ink: Colour,
    pub paper: Colour,
    pub hole: Colour,
    shade: Colour,
    alarm: Colour,
    pub lines: &'static [u32],
    tints: &'static [u32],
}

const COLOUR: Inks = Inks {
    ground: [Colour(0xf4ead5), Colour(0xc3a37b), Colour(0xdcc7a8)],
    ink: Colour(0x26201a),
    paper: Colour(0xfffdf7),
    hole: Colour(0x4a423a),
    shade: Colour(0x3f7fb5),
    alarm: Colour(0xd1281c),
    lines: &[0x1d4f7c, 0xa5301f, 0x2c6b3c, 0x6b3a86],
    tints: &[
        0xfffdf7, 0xa9cbe8, 0xf2a99b, 0xb5d9a4, 0xf6d66f, 0xcdb6e3, 0x98d8d0, 0xf7bd82, 0xf3bfd8, 0xcfcfcf,
        0x8fa8e0, 0xd5de7a, 0xd99a9a,
    ],
};

const BLACK_AND_WHITE: Inks = Inks {
    ground: [Colour(0xffffff), Colour(0xd4d4d4), Colour(0xeaeaea)],
    ink: Colour(0),
    paper: Colour(0xffffff),
    hole: Colour(0x222222),
    shade: Colour(0x444444),
    alarm: Colour(0),
    lines: &[0],
    tints: &[0xffffff],
};

/// There must be one scene at least.
pub fn sheet(scenes: &[Scene], palette: Palette) -> Sheet {
    if !scenes.iter().map(|scene| std::ptr::from_ref(scene.puzzle)).all_equal() {
        let each = scenes.chunks(1).map(|scene| sheet(scene, palette));
        return super::mixed::joined(&scenes[0].puzzle.name, each.collect());
    }
    let (first, inks) = (&scenes[0], if palette == Palette::Colour { &COLOUR } else { &BLACK_AND_WHITE });
    let (figures, panels) = (first.figures(), first.panels());
    let painter = |scene| Painter { scene, figures: &figures, panels, inks };
    Sheet {
        title: first.puzzle.heading(),
        stamps: figures.iter().enumerate().map(|(kind, figure)| inks.stamp(kind, figure)).collect(),
        boards: scenes.iter().map(|scene| painter(scene).board()).collect(),
        across: if first.board().levels > 1 { 1 } else { columns(scenes.len()) },
        legend: painter(first).legend(),
    }
}

impl Scene<'_> {
    fn panels(&self) -> Panels {
        Panels::of(self.board()).widened(margins(self))
    }

    /// Where each square lies in a picture of this scene alone: its centre, and its outline as an SVG path.
    #[cfg(any(feature = "web", test))]
    pub fn outlines(&self) -> Vec<(Square, Point, String)> {
        let panels = self.panels();
        let outline = |square| (square, panels.centre(square), panels.cells([square]));
        self.board().reading_order().map(outline).collect()
    }
}

pub struct Painter<'a> {
    pub scene: &'a Scene<'a>,
    pub figures: &'a [Figure],
    pub panels: Panels,
    pub inks: &'static Inks,
}

impl Painter<'_> {
    fn board(&self) -> Drawing {
        let (scene, panels, inks) = (self.scene, self.panels, self.inks);
        let [width, height] = panels.size();
        let sets = scene.shown_sets();
        let mut shapes = self.ground();
        shapes.extend(self.tiles().into_iter().chain(self.shadings()));
        for ((_, squares), number) in sets.iter().zip(0..).take(1) {
            shapes.push(self.shown(number, squares.iter().map(|&square| panels.centre(square))));
        }
        for (number, (_, regions)) in scene.region_lists().into_iter().enumerate() {
            let (scale, paint) = inks.border(number);
            shapes.push(Shape::Path(
                regions.iter().map(|region| panels.inner_border(region, scale)).join(""),
                paint,
            ));
        }
        shapes.extend(self.frame().into_iter().chain(self.borders()).chain(self.side_clues()));
        shapes.extend(if scene.has_coordinates { self.labels() } else { Vec::new() });
        shapes.extend(scene.marked.iter().map(|&square| {
            let (centre, paint) = (panels.centre(square), Paint::wash(inks.alarm, 35).edged(inks.alarm, 6));
            // A frame would hide the borders of tiles.
            let mark = match scene.puzzle.tiles.is_empty() {
                true => Shape::Path(panels.cell(centre, 92), paint),
                false => Shape::Circle(centre, 16, paint),
            };
            Shape::Group("marked", vec![mark])
        }));
        shapes.extend(scene.puzzle.layout.routes().map(|route| self.route(route)));
        shapes.extend(self.signs().into_iter().chain(self.contents()));
        for ((_, squares), number) in sets.iter().zip(0..).skip(1) {
            shapes.push(self.shown(number, squares.iter().map(|&square| panels.centre(square))));
        }
        let caption =
            scene.caption.iter().map(|words| inks.text([width / 2, height + 20], 36, Font::Centred, words));
        shapes.extend(caption);
        Drawing { size: [width, height + if scene.caption.is_some() { LINE } else { 0 }], shapes }
    }

    /// Chequers, or a plain grid under regions and clues. Holes are dark.
    fn ground(&self) -> Vec<Shape> {
        let (board, panels, inks) = (self.scene.board(), self.panels, self.inks);
        let whole = board.without_holes();
        let holes =
            whole.squares().map(|place| whole.coordinates(place)).filter(|&at| board.square(at).is_none());
        let holes =
            Shape::Path(holes.map(|at| panels.cell(panels.place(at), 100)).collect(), Paint::fill(inks.hole));
        let all = panels.cells(board.squares());
        if !self.scene.is_chequered() {
            return vec![holes, Shape::Path(all, Paint::fill(inks.paper).edged(inks.hole, 2))];
        }
        let of_shade = |shade| board.squares().filter(move |&square| self.scene.shade(square) == shade);
        let dark =
            [1, 2].map(|shade| Shape::Path(panels.cells(of_shade(shade)), Paint::fill(inks.ground[shade])));
        [holes, Shape::Path(all, Paint::fill(inks.ground[0]))].into_iter().chain(dark).collect()
    }

    /// A side that wraps is dashed.
    fn frame(&self) -> [Shape; 2] {
        let (board, line) = (self.scene.board(), Paint::line(self.inks.ink, 4));
        let is_outer = |square, step: Offset| {
            board.square(std::array::from_fn(|axis| board.coordinates(square)[axis] + step[axis])).is_none()
        };
        [(false, line), (true, line.dashed([10, 15]))].map(|(wraps, paint)| {
            let is_drawn =
                |square, step| is_outer(square, step) && board.leap(square, step).is_some() == wraps;
            Shape::Path(self.panels.edges(board.squares(), 100, is_drawn), paint)
        })
    }

    /// Each rank is numbered beside its first cell, and each file lettered below its lowest.
    fn labels(&self) -> Vec<Shape> {
        let (panels, whole) = (self.panels, self.scene.board().without_holes());
        let [files, ranks, levels] = whole.extent();
        let label = |at, [right, down]: Point, size, words: &str| {
            let [x, y] = panels.place(at);
            self.inks.text([x + right, y + down], size, Font::Centred, words)
        };
        let is_on_board = |at: &Offset| whole.square(*at).is_some();
        let [left, _, top, bottom] = margins(self.scene);
        let below = if panels.is_hexagonal() { [42, 80 + bottom] } else { [0, 90 + bottom] };
        let mut labels = Vec::new();
        for level in 0..levels {
            for file in 0..files {
                let lowest = (0..ranks).map(|rank| [file, rank, level]).find(is_on_board);
                labels.extend(lowest.map(|at| label(at, below, 30, &Board::file_name(file as usize))));
            }
            for rank in 0..ranks {
                let first = (0..files).map(|file| [file, rank, level]).find(is_on_board);
                labels.extend(first.map(|at| label(at, [-80 - left, 10], 30, &(rank + 1).to_string())));
            }
            let above = [(files - 1) * SIDE / 2, -66 - top];
            labels.extend(
                whole.solid.then(|| label([0, ranks - 1, level], above, 32, &format!("level {}", level + 1))),
            );
        }
        labels
    }

    /// The ground shows through, since the colours of its squares matter in a dissection.
    fn tiles(&self) -> Vec<Shape> {
        let (copies, Inks { tints, ink, .. }) = (self.scene.copies(), self.inks);
        let fills =
            copies.iter().zip(self.scene.tile_colours(tints.len() - 1)).map(|((_, squares), colour)| {
                let paint = match tints.get(colour + 1) {
                    Some(&tint) => Paint::wash(Colour(tint), 80),
                    None => Paint::wash(Colour(0xbbbbbb), 50),
                };
                Shape::Path(self.panels.cells(squares.iter().copied()), paint)
            });
        let border = |squares| {
            Shape::Group("tile", vec![Shape::Path(self.panels.border(squares, 100), Paint::line(*ink, 6))])
        };
        fills.chain(copies.iter().map(|(_, squares)| border(squares))).collect()
    }

    /// The first set that is shown is shaded. Each of the others has a sign in a corner, so that they may overlap.
    fn shown(&self, number: usize, centres: impl Iterator<Item = Point>) -> Shape {
        let Inks { shade, lines, paper, .. } = self.inks;
        if number == 0 {
            let cells = centres.map(|centre| self.panels.cell(centre, 100)).collect();
            return Shape::Group("shown", vec![Shape::Path(cells, Paint::wash(*shade, 55))]);
        }
        const SIGNS: [&str; 3] = ["m0 -12l12 12l-12 12l-12 -12z", "m-9 -9h18v18h-18z", "m0 -11l12 20h-24z"];
        const CORNERS: [Point; 4] = [[30, -28], [30, 28], [-30, 28], [-30, -28]];
        let (sign, [right, down]) =
            (SIGNS[(number - 1) % SIGNS.len()], CORNERS[(number - 1) % CORNERS.len()]);
        let signs = centres.map(|[x, y]| format!("M{} {}{sign}", x + right, y + down)).collect();
        let paint = Paint::fill(Colour(lines[number % lines.len()])).edged(*paper, 2);
        Shape::Group("shown", vec![Shape::Path(signs, paint)])
    }

    /// A route's line, with a ring on its first square and a dot on its last. A change of level is dashed.
    fn route(&self, route: Route) -> Shape {
        let (Scene { puzzle, placement, .. }, lines) = (self.scene, self.inks.lines);
        let (layout, ink) = (&puzzle.layout, Colour(lines[route.0 % lines.len()]));
        // Routes that meet run side by side.
        let routes = layout.routes.len() as i64;
        let squares = layout.routes().flat_map(|route| placement.walks(layout, route).concat());
        let aside =
            if { squares }.all_unique() { 0 } else { (2 * route.0 as i64 + 1 - routes) * 18 / routes };
        let centre = |square| self.panels.centre(square).map(|middle| middle + aside);
        let (mut flat, mut climbs) = (String::new(), String::new());
        for step in placement.steps(layout, route) {
            if layout.board.coordinates(step.from)[2] != layout.board.coordinates(step.to)[2] {
                let ([x, y], [to_x, to_y]) = (centre(step.from), centre(step.to));
                let (right, down) = (to_x - x, to_y - y);
                climbs += &format!("M{x} {y}q{} {} {right} {down}", right / 2, down / 2 - SIDE);
                continue;
            }
            for Stroke { from, right, up } in self.scene.strokes(step) {
                let ([x, y], [across, down]) = (centre(from), self.panels.displacement([right, up]));
                flat += &format!("M{x} {y}l{} {}", across / 2, down / 2);
            }
        }
        let line = match (route.0 / lines.len()) as i64 {
            0 => Paint::line(ink, 8),
            lap => Paint::line(ink, 8).dashed([if lap % 2 == 1 { 1 } else { 14 }, 12 + lap]),
        };
        let mut shapes =
            vec![Shape::Path(flat, line), Shape::Path(climbs, Paint::line(ink, 4).dashed([4, 12]))];
        let dot =
            |square, radius, fill| Shape::Circle(centre(square), radius, Paint::fill(fill).edged(ink, 8));
        for walk in placement.walks(layout, route) {
            shapes.extend(walk.iter().map(|&square| dot(square, 5, ink)));
            if !layout.routes[route.0].closed {
                let start = if layout.routes[route.0].undirected { ink } else { self.inks.paper };
                shapes.extend([dot(walk[0], 16, start), dot(walk[walk.len() - 1], 16, ink)]);
            }
        }
        Shape::Group("route", shapes)
    }

    /// A line for each counter whose name was cut short, and for each `show` with a label.
    fn legend(&self) -> Drawing {
        let (mut shapes, mut top, mut longest) = (Vec::new(), 0, 0);
        let mut line = |sign: &dyn Fn(Point) -> Option<Shape>, words: &str| {
            shapes.extend(sign([MARGIN + SIDE / 2, top + SIDE / 2]));
            shapes.push(self.inks.text([MARGIN + SIDE + 20, top + 62], 34, Font::FlushLeft, words));
            (top, longest) = (top + SIDE + 20, longest.max(words.chars().count() as i64));
        };
        for ((index, figure), kind) in self.figures.iter().enumerate().zip(&self.scene.puzzle.kinds) {
            let is_drawn = !self.scene.is_unsolved && self.scene.styles_of(index).next().is_none();
            if matches!(figure, Figure::Token(letters) if *letters != kind.mark) && is_drawn {
                line(
                    &|centre| Some(Shape::Stamp { index, at: centre.map(|middle| middle - 50), scale: 100 }),
                    &kind.name,
                );
            }
        }
        for ((label, _), number) in self.scene.shown_sets().into_iter().zip(0..) {
            let swatch = |centre| {
                let cell = Shape::Path(
                    self.panels.cell(centre, 100),
                    Paint::fill(self.inks.paper).edged(self.inks.hole, 2),
                );
                Some(Shape::Group("legend", vec![cell, self.shown(number, [centre].into_iter())]))
            };
            label.into_iter().for_each(|label| line(&swatch, label));
        }
        for (index, show) in self.scene.shows.iter().enumerate() {
            let is_alike =
                |other: &&Show<Square>| discriminant(&other.overlay) == discriminant(&show.overlay);
            let number = self.scene.shows[..index].iter().filter(is_alike).count();
            let sign = |[x, y]: Point| match &show.overlay {
                Overlay::Clues(clues) | Overlay::Corners(clues) => clues.first().map(|(_, words)| {
                    let colour = self.inks.overlay(number);
                    Shape::Text { at: [x, y + 14], size: 40, font: Font::Bold, colour, words: words.clone() }
                }),
                Overlay::Regions(_) => {
                    Some(Shape::Path(self.panels.cell([x, y], 80), self.inks.border(number).1))
                }
                _ => None,
            };
            let has_sample =
                matches!(show.overlay, Overlay::Marks(_) | Overlay::Styled(..) | Overlay::Kinds(..));
            show.label.iter().filter(|_| !has_sample).for_each(|label| line(&sign, label));
        }
        self.samples().into_iter().for_each(|(label, sample)| line(&|at| Some(sample(at)), label));
        Drawing { size: [if top > 0 { 2 * MARGIN + SIDE + 19 * longest } else { 0 }, top], shapes }
    }
}

impl Inks {
    /// The colour of the first list of regions or the first diagram that is shown, of the second, and so on.
    pub fn overlay(&self, number: usize) -> Colour {
        number.checked_sub(1).map_or(self.ink, |later| Colour(self.lines[later % self.lines.len()]))
    }

    /// The first list of regions has heavy borders. Each later one is dashed, further inside its cells, so that
    /// borders that coincide are all seen. Gives the cells' scale as a percentage, and the line.
    pub fn border(&self, number: usize) -> (i64, Paint) {
        match number as i64 {
            0 => (100, Paint::line(self.ink, 8)),
            later => {
                (84 - 12 * ((later - 1) % 5), Paint::line(self.overlay(number), 3).dashed([4 * later + 4, 8]))
            }
        }
    }

    fn text(&self, at: Point, size: i64, font: Font, words: &str) -> Shape {
        Shape::Text { at, size, font, colour: self.ink, words: words.to_owned() }
    }

    fn stamp(&self, kind: usize, figure: &Figure) -> Stamp {
        match figure {
            Figure::Chessman { man, is_black } => Stamp {
                name: format!("{}-{}", if *is_black { "black" } else { "white" }, man.name()),
                shapes: self.chessman(*man, *is_black),
            },
            Figure::Token(letters) => {
                let size =
                    (96 / letters.chars().count().max(1) as i64).min(if letters.len() > 1 { 38 } else { 46 });
                let tint = self.tints[kind % self.tints.len()];
                let disc = Shape::Circle([50, 50], 36, Paint::fill(Colour(tint)).edged(self.ink, 3));
                // A page that holds several pictures has one set of names for them all.
                let name = format!(
                    "token-{tint:06x}-{}",
                    letters.bytes().map(|byte| format!("{byte:02x}")).join("")
                );
                Stamp {
                    name,
                    shapes: vec![disc, self.text([50, 50 + size * 36 / 100], size, Font::Bold, letters)],
                }
            }
        }
    }

    fn chessman(&self, man: Chessman, is_black: bool) -> Vec<Shape> {
        let (body, lines) = if is_black { (self.ink, self.paper) } else { (self.paper, self.ink) };
        let (outline, paint) = (man.outline(), Paint::fill(body).edged(self.ink, 3));
        let parts = outline.body.iter().chain(&[PLINTH]).map(|&path| Shape::Path(path.to_owned(), paint));
        let balls = outline.balls.iter().map(|&(centre, radius)| Shape::Circle(centre, radius, paint));
        let details = Shape::Path(format!("{}M33 78h34", outline.details), Paint::line(lines, 3));
        parts.chain(balls).chain([details]).collect()
    }
}
