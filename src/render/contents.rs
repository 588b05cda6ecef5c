//! What stands on a square or is written there: pieces, bare marks and clues.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::drawing::{Colour, Font, Paint, Point, Shape};
use super::paint::Painter;
use super::panels::SIDE;
use super::scene::{BLOCK, Clue, Figure, Scene};
use crate::board::Square;
use crate::lang::syntax::Style;

impl Painter<'_> {
    /// The pieces and the clues. A clue stands for a counter that bears the same text, and makes way for any other.
    pub fn contents(&self) -> Vec<Shape> {
        let (occupants, clues, is_dark) = (self.scene.occupants(), self.scene.clues(), self.dark_squares());
        let Scene { puzzle, placement, .. } = self.scene;
        let on_routes =
            puzzle.layout.routes().flat_map(|route| placement.walks(&puzzle.layout, route).concat());
        let (on_routes, mut shapes): (FxHashSet<Square>, _) = (on_routes.collect(), Vec::new());
        for square in self.scene.board().squares() {
            let is_small = |clue: &Clue| clue.is_in_corner && clue.text != BLOCK;
            let (small, clues): (Vec<Clue>, Vec<Clue>) =
                clues[square.index()].iter().copied().partition(is_small);
            let (mut kinds, styled): (Vec<usize>, Vec<usize>) = occupants[square.index()]
                .iter()
                .partition(|&&kind| self.scene.styles_of(kind).next().is_none());
            let bears =
                |kind: usize, text: &str| matches!(&self.figures[kind], Figure::Token(own) if own == text);
            let is_block =
                clues.iter().any(|clue| clue.text == BLOCK) || kinds.iter().any(|&kind| bears(kind, BLOCK));
            kinds.retain(|&kind| !bears(kind, BLOCK) && !clues.iter().any(|clue| bears(kind, clue.text)));
            shapes.extend(
                (is_block && !is_dark[square.index()])
                    .then(|| Shape::Path(self.panels.cells([square]), Paint::fill(self.inks.hole))),
            );
            let is_dark = is_block || is_dark[square.index()];
            shapes.extend(self.corner_clues(square, &small, is_dark));
            // A line would cross a clue out.
            if on_routes.contains(&square) && !clues.is_empty() && !is_dark {
                let paint = Paint::fill(self.inks.paper).edged(self.inks.ink, 3);
                shapes.push(Shape::Circle(self.panels.centre(square), 34, paint));
            }
            shapes.extend(self.stand(square, &kinds));

            let bare = styled.into_iter().filter(|&kind| self.scene.styles_of(kind).contains(&Style::Text));
            let bare = bare.map(|kind| puzzle.kinds[kind].mark.as_str());
            let bare = bare.filter(|&mark| clues.iter().all(|clue| clue.text != mark));
            let given = clues.iter().filter(|clue| clue.text != BLOCK);
            let given = given.map(|clue| (clue.text, Font::Bold, self.inks.overlay(clue.diagram)));
            let written = bare.map(|mark| (mark, Font::Centred, Colour(self.inks.lines[0]))).chain(given);
            for (place, (text, font, colour)) in (usize::from(!kinds.is_empty())..).zip(written) {
                shapes.push(self.write(
                    square,
                    place,
                    text,
                    font,
                    if is_dark { self.inks.paper } else { colour },
                ));
            }
        }
        shapes
    }

    /// Place 0 is the middle of the square, and the later ones lie round its edge.
    fn write(&self, square: Square, place: usize, text: &str, font: Font, colour: Colour) -> Shape {
        const EDGE: [Point; 8] =
            [[-36, -26], [34, 43], [34, -26], [-36, 43], [0, -26], [0, 43], [-36, 9], [34, 9]];
        let ([x, y], size) = (self.panels.centre(square), (130 / text.chars().count().max(1) as i64).min(56));
        let ([right, down], size) = match place {
            0 => ([0, size * 36 / 100], size),
            _ => (EDGE[(place - 1) % EDGE.len()], size / 2),
        };
        let at = [x + right, y + down];
        let class = if font == Font::Bold { "clue" } else { "mark" };
        Shape::Group(class, vec![Shape::Text { at, size, font, colour, words: text.to_owned() }])
    }

    /// The pieces on one square: two share it corner to corner, and more in a grid.
    fn stand(&self, square: Square, kinds: &[usize]) -> Vec<Shape> {
        let (centre, room) = (self.panels.centre(square), if self.panels.is_hexagonal() { 84 } else { SIDE });
        let across = kinds.len().saturating_sub(1).isqrt() as i64 + 1;
        let piece = |(&index, place): (&usize, i64)| {
            let (size, corner) = match kinds.len() {
                2 => (62, [38 * place; 2]),
                _ => (100 / across, [place % across, place / across].map(|place| place * 100 / across)),
            };
            let at = [0, 1].map(|axis| centre[axis] + (corner[axis] - 50) * room / 100);
            Shape::Stamp { index, at, scale: size * room / 100 }
        };
        kinds.iter().zip(0..).map(piece).collect()
    }
}
