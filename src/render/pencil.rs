//! The conventions of pencil puzzles, as a `show` asks for them: shading, outlines, cages, rings, small clues in
//! corners, and clues beside the board.
//!
//! No two hide each other. Shadings are washes, later borders lie further inside, and later clues further out.

use itertools::Itertools;

use super::drawing::{Colour, Font, Paint, Point, Shape};
use super::paint::Painter;
use super::panels::SIDE;
use super::scene::{Clue, Scene, Styled};
use crate::board::Square;
use crate::lang::syntax::{Side, Style};

/// The room for each number beside the board.
const PITCH: i64 = 62;
/// Where the small clues of a square go, in turn.
const CORNERS: [Point; 4] = [[-1, -1], [1, -1], [-1, 1], [1, 1]];

const SIGNS: [Style; 3] = [Style::Rings, Style::Discs, Style::Stars];
/// The corners of a star, in hundredths of its radius.
const STAR: [Point; 10] = [
    [0, -110],
    [26, -36],
    [105, -34],
    [42, 14],
    [65, 89],
    [0, 44],
    [-65, 89],
    [-42, 14],
    [-105, -34],
    [-26, -36],
];

/// The room that the lists take at the left, the right, the top and the bottom.
pub fn margins(scene: &Scene) -> [i64; 4] {
    let mut margins = [0; 4];
    scene.side_lists().for_each(|(_, side, lines)| margins[side as usize] += depth(lines));
    margins
}

fn depth(lines: &[Vec<i64>]) -> i64 {
    PITCH * lines.iter().map(Vec::len).max().unwrap_or(0) as i64 + 10
}

/// A clue such as `14\7`, as its two sums. Either may be empty.
fn sums<'a>(clue: &Clue<'a>) -> Option<(&'a str, &'a str)> {
    clue.text.split_once('\\').filter(|_| clue.is_in_corner)
}

impl Painter<'_> {
    /// Each `show` in one of these styles, with the number of those before it.
    fn numbered(&self, styles: &[Style]) -> impl Iterator<Item = (usize, Styled<'_>)> {
        self.scene.styled().into_iter().filter(|shown| styles.contains(&shown.style)).enumerate()
    }

    pub fn shadings(&self) -> Vec<Shape> {
        let shade = |(number, shown): (usize, Styled)| {
            let cells = self.panels.cells(shown.sets.concat().into_iter().unique());
            Shape::Group("shading", vec![Shape::Path(cells, self.shading(number))])
        };
        self.numbered(&[Style::Shading]).map(shade).collect()
    }

    fn shading(&self, number: usize) -> Paint {
        if number == 0 { Paint::wash(self.inks.hole, 82) } else { Paint::wash(self.inks.overlay(number), 35) }
    }

    /// By square, whether what is written there must be light.
    pub fn dark_squares(&self) -> Vec<bool> {
        let mut is_dark = vec![false; self.scene.board().area()];
        let discs = self.numbered(&[Style::Discs, Style::Stars]);
        for (_, shown) in self.numbered(&[Style::Shading]).take(1).chain(discs) {
            shown.sets.concat().into_iter().for_each(|square| is_dark[square.index()] = true);
        }
        is_dark
    }

    /// The outlines and the cages. They are numbered on from the lists of regions.
    pub fn borders(&self) -> Vec<Shape> {
        let draw = |(shown, (scale, paint)): (Styled, (i64, Paint))| {
            let borders = shown.sets.iter().map(|set| self.panels.inner_border(set, scale));
            Shape::Group("border", vec![Shape::Path(borders.collect(), paint)])
        };
        self.border_lines().into_iter().map(draw).collect()
    }

    fn border_lines(&self) -> Vec<(Styled<'_>, (i64, Paint))> {
        let regions = self.scene.region_lists().len();
        let (mut is_edge_free, mut next_inner) = (regions == 0, regions.max(1));
        let line = |(_, shown): (usize, Styled<'_>)| {
            if shown.style == Style::Outline && std::mem::take(&mut is_edge_free) {
                // It must stand out from the frame, along which it may run.
                return (100, Paint::line(Colour(self.inks.lines[0]), 10));
            }
            next_inner += 1;
            let (scale, dashed) = self.inks.border(next_inner - 1);
            (scale, if shown.style == Style::Cages { dashed } else { Paint::line(self.inks.ink, 5) })
        };
        let styles = &[Style::Outline, Style::Cages];
        self.numbered(styles).map(|(_, shown)| shown).zip(self.numbered(styles).map(line)).collect()
    }

    /// The rings, discs and stars. On one square, each is smaller than the one before.
    pub fn signs(&self) -> Vec<Shape> {
        let (mut shapes, mut before) = (Vec::new(), vec![0; self.scene.board().area()]);
        for (_, shown) in self.numbered(&SIGNS) {
            for square in shown.sets.concat().into_iter().unique() {
                let radius = (32 - 8 * before[square.index()]).max(6);
                shapes.push(self.sign(self.panels.centre(square), radius, shown.style));
                before[square.index()] += 1;
            }
        }
        shapes
    }

    fn sign(&self, centre: Point, radius: i64, style: Style) -> Shape {
        if style == Style::Stars {
            let corner =
                |[x, y]: Point| format!("{} {}", centre[0] + x * radius / 100, centre[1] + y * radius / 100);
            return Shape::Path(
                format!("M{}z", STAR.map(corner).join("L")),
                Paint::fill(self.inks.ink).edged(self.inks.paper, 1),
            );
        }
        let fill = if style == Style::Discs { self.inks.ink } else { self.inks.paper };
        Shape::Circle(centre, radius, Paint::fill(fill).edged(self.inks.ink, 4))
    }

    /// A square's small clues. One with a backslash makes it a block, with a sum on either side of its diagonal.
    pub fn corner_clues(&self, square: Square, clues: &[Clue], is_dark: bool) -> Vec<Shape> {
        let ([x, y], mut shapes) = (self.panels.centre(square), Vec::new());
        let text = |[right, down]: Point, size: i64, colour: Colour, words: &str| {
            let at = [x + right, y + down + size * 36 / 100];
            Shape::Text { at, size, font: Font::Bold, colour, words: words.to_owned() }
        };
        let (split, plain): (Vec<&Clue>, Vec<&Clue>) = clues.iter().partition(|clue| sums(clue).is_some());
        if let Some((down, across)) = split.first().and_then(|clue| sums(clue)) {
            let (paper, half) = (self.inks.paper, SIDE / 2);
            shapes
                .push(Shape::Path(self.panels.cells([square]), Paint::fill(self.inks.hole).edged(paper, 1)));
            shapes.push(Shape::Path(
                format!("M{} {}l{SIDE} {SIDE}", x - half, y - half),
                Paint::line(paper, 2),
            ));
            let sums = [([-21, 23], down), ([21, -23], across)].into_iter().filter(|it| !it.1.is_empty());
            shapes.extend(sums.map(|(at, words)| text(at, 34, paper, words)));
        }
        let is_dark = is_dark || !split.is_empty();
        // The sums lie in the second and the third corner.
        let corners = CORNERS.into_iter().filter(|[right, down]| split.is_empty() || right == down).cycle();
        for (clue, [right, down]) in split.iter().skip(1).chain(&plain).zip(corners) {
            let (length, colour) =
                (clue.text.chars().count() as i64, if is_dark { self.inks.paper } else { self.inks.ink });
            let size = (130 / length.max(1)).min(22);
            let width = length * size * 64 / 100;
            let at = [right * (45 - width / 2), down * 34];
            // It breaks the dashes of a cage.
            let patch =
                format!("M{} {}h{width}v{size}h-{width}z", x + at[0] - width / 2, y + at[1] - size / 2);
            shapes.extend((!is_dark).then(|| Shape::Path(patch, Paint::fill(self.inks.paper))));
            shapes.push(text(at, size, colour, clue.text));
        }
        shapes
    }

    /// The numbers beside the board. Those of a row or a column end next to it.
    pub fn side_clues(&self) -> Vec<Shape> {
        let (mut shapes, mut taken) = (Vec::new(), [0; 4]);
        let [files, ranks, _] = self.scene.board().extent();
        for (_, side, lines) in self.scene.side_lists() {
            for (numbers, line) in lines.iter().zip(0..) {
                let (end, [right, down]) = match side {
                    Side::Left => ([0, ranks - 1 - line, 0], [-1, 0]),
                    Side::Right => ([files - 1, ranks - 1 - line, 0], [1, 0]),
                    Side::Top => ([line, ranks - 1, 0], [0, -1]),
                    Side::Bottom => ([line, 0, 0], [0, 1]),
                };
                let [x, y] = self.panels.place(end);
                for (number, place) in numbers.iter().zip(0..) {
                    let further = if right + down < 0 { numbers.len() as i64 - 1 - place } else { place };
                    let (words, distance) = (number.to_string(), (SIDE + PITCH) / 2 + 5 + PITCH * further);
                    let (distance, size) =
                        (distance + taken[side as usize], (96 / words.len() as i64).min(46));
                    let at = [x + right * distance, y + down * distance + size * 36 / 100];
                    shapes.push(Shape::Text { at, size, font: Font::Bold, colour: self.inks.ink, words });
                }
            }
            taken[side as usize] += depth(lines);
        }
        shapes
    }

    /// For each styled `show` with a label: that, and its sample.
    pub fn samples(&self) -> Vec<(&str, Sample<'_>)> {
        let mut samples: Vec<(Option<&str>, Sample)> = Vec::new();
        for (number, shown) in self.numbered(&[Style::Shading]) {
            samples.push((
                shown.label,
                Box::new(move |at| Shape::Path(self.panels.cell(at, 80), self.shading(number))),
            ));
        }
        for (shown, (_, paint)) in self.border_lines() {
            samples.push((shown.label, Box::new(move |at| Shape::Path(self.panels.cell(at, 80), paint))));
        }
        for (_, shown) in self.numbered(&SIGNS) {
            samples.push((shown.label, Box::new(move |at| self.sign(at, 32, shown.style))));
        }
        samples.into_iter().filter_map(|(label, sample)| Some((label?, sample))).collect()
    }
}

/// Draws a style's sample, centred on a point.
type Sample<'a> = Box<dyn Fn(Point) -> Shape + 'a>;
