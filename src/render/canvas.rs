//! A grid of coloured characters, on which lines that meet or cross join up.

use console::Style;
use itertools::Itertools;

use super::escapes::style;

/// Colours are numbers in the 256-colour palette.
#[derive(Clone, Copy)]
struct Cell {
    character: char,
    ink: Option<u8>,
    paper: Option<u8>,
}

/// Each character's index has a bit for each of its arms: left, right, up and down.
const ARMS: [char; 16] = [' ', '╴', '╶', '─', '╵', '╯', '╰', '┴', '╷', '╮', '╭', '┬', '│', '┤', '├', '┼'];

/// A Braille character is this plus a bit for each of its dots, two across and four down.
const BRAILLE: u32 = 0x2800;
const DOTS: [[u32; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

/// Column and row, from the top left. Whatever is drawn off the canvas is dropped.
pub type Point = [i64; 2];

pub struct Canvas(Vec<Vec<Cell>>);

impl Canvas {
    pub fn new([columns, rows]: Point) -> Canvas {
        let blank = Cell { character: ' ', ink: None, paper: None };
        Canvas(vec![vec![blank; columns as usize]; rows as usize])
    }

    pub fn fill(&mut self, [left, top]: Point, [width, height]: Point, paper: u8) {
        for (column, row) in (left..left + width).cartesian_product(top..top + height) {
            self.change([column, row], |cell| cell.paper = Some(paper));
        }
    }

    pub fn write(&mut self, [left, row]: Point, text: &str, ink: u8) {
        for (column, character) in (left..).zip(text.chars()) {
            self.draw([column, row], ink, |_| character);
        }
    }

    /// Draws a level or upright line from the middle of a character, so many half characters long.
    pub fn rule(&mut self, [column, row]: Point, [across, down]: Point, ink: u8) {
        let (onward, back) = match (across.signum(), down.signum()) {
            (-1, _) => (1, 2),
            (1, _) => (2, 1),
            (_, -1) => (4, 8),
            _ => (8, 4),
        };
        for half in 0..(across + down).abs() {
            let (distance, arm) = ((half + 1) / 2, if half % 2 == 0 { onward } else { back });
            let point = [column + distance * across.signum(), row + distance * down.signum()];
            self.draw(point, ink, |old| ARMS[ARMS.iter().position(|&arms| arms == old).unwrap_or(0) | arm]);
        }
    }

    /// Draws a line at any slope, from a dot, so many dots across and down.
    pub fn dotted(&mut self, from: Point, offset: Point, ink: u8) {
        let length = offset[0].abs().max(offset[1].abs()).max(1);
        for along in 0..=length {
            let [x, y] =
                [0, 1].map(|axis| from[axis] + (2 * offset[axis] * along + length).div_euclid(2 * length));
            let dot = DOTS[y.rem_euclid(4) as usize][x.rem_euclid(2) as usize];
            self.draw([x.div_euclid(2), y.div_euclid(4)], ink, |old| {
                let dots = u32::from(old).checked_sub(BRAILLE).filter(|&dots| dots < 256).unwrap_or(0);
                char::from_u32(BRAILLE + (dots | dot)).unwrap_or(old)
            });
        }
    }

    pub fn rows(&self, in_colour: bool) -> impl Iterator<Item = String> {
        self.0.iter().map(move |row| {
            let runs = row.chunk_by(|a, b| (a.ink, a.paper) == (b.ink, b.paper)).map(|run| {
                let colours = Style::new().force_styling(in_colour);
                let colours = run[0].ink.into_iter().fold(colours, Style::color256);
                let colours = run[0].paper.into_iter().fold(colours, Style::on_color256);
                style(run.iter().map(|cell| cell.character).collect::<String>()).with(|_| colours).to_string()
            });
            runs.collect()
        })
    }

    fn draw(&mut self, point: Point, ink: u8, character: impl FnOnce(char) -> char) {
        self.change(point, |cell| (cell.character, cell.ink) = (character(cell.character), Some(ink)));
    }

    fn change(&mut self, [column, row]: Point, change: impl FnOnce(&mut Cell)) {
        let row = usize::try_from(row).ok().and_then(|row| self.0.get_mut(row));
        if let Some(cell) = row.and_then(|row| row.get_mut(usize::try_from(column).ok()?)) {
            change(cell);
        }
    }
}
