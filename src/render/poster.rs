//! One SVG page of lines of text and rows of boards, which may be of different puzzles.

use super::drawing::{Colour, Font, Paint, Point, Shape, Stamp};
use super::panels::{LINE, MARGIN};
use super::{Palette, Scene, paint, svg};

/// A longer line is broken.
const MOST_CHARACTERS: usize = 90;

/// Each thing is added below the last.
pub struct Poster {
    title: String,
    size: Point,
    stamps: Vec<Stamp>,
    body: String,
}

impl Poster {
    pub fn titled(title: &str) -> Poster {
        let mut poster =
            Poster { title: title.into(), size: [0, 0], stamps: Vec::new(), body: String::new() };
        poster.write(title, 52, LINE / 2);
        poster
    }

    pub fn heading(&mut self, words: &str) {
        self.write(words, 48, LINE);
    }

    pub fn subheading(&mut self, words: &str) {
        self.write(words, 40, LINE / 3);
    }

    pub fn line(&mut self, words: &str) {
        self.write(words, 32, 0);
    }

    /// Boards side by side, each with its legend.
    pub fn row(&mut self, scenes: &[Scene]) {
        let (mut left, top) = (0, self.size[1] + LINE / 3);
        for scene in scenes {
            let sheet = paint::sheet(std::slice::from_ref(scene), Palette::Colour);
            let (board, legend) = (&sheet.boards[0], &sheet.legend);
            self.body += &svg::placed(&sheet.stamps, [left, top], &board.shapes);
            self.body += &svg::placed(&sheet.stamps, [left, top + board.size[1]], &legend.shapes);
            left += board.size[0].max(legend.size[0]);
            self.reach([left, top + board.size[1] + legend.size[1]]);
            self.stamps.extend(sheet.stamps);
        }
    }

    /// On white, so that it can be read on a dark page too.
    pub fn svg(&self) -> String {
        let [width, height] = [self.size[0], self.size[1] + MARGIN];
        let paper = Shape::Path(format!("M0 0h{width}v{height}h-{width}z"), Paint::fill(Colour(0xffffff)));
        let body = svg::placed(&[], [0, 0], &[paper]) + self.body.as_str();
        svg::document(&self.title, [width, height], &self.stamps, &body)
    }

    fn write(&mut self, words: &str, size: i64, gap: i64) {
        self.size[1] += gap;
        for line in words.chars().collect::<Vec<_>>().chunks(MOST_CHARACTERS) {
            let baseline = self.size[1] + size * 3 / 2;
            let (at, words) = ([MARGIN, baseline], line.iter().collect::<String>());
            // The reader's font is unknown, and few of its characters are wider than this.
            let width = console::measure_text_width(&words) as i64 * size * 2 / 3;
            let text = Shape::Text { at, size, font: Font::FlushLeft, colour: Colour(0), words };
            self.body += &svg::placed(&[], [0, 0], &[text]);
            self.reach([2 * MARGIN + width, baseline]);
        }
    }

    fn reach(&mut self, [right, bottom]: Point) {
        self.size = [self.size[0].max(right), self.size[1].max(bottom)];
    }
}
