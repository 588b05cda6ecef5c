//! Diagrams whose rows differ in length: those of hexagonal cells, and those that leave their holes out.
//!
//! Indentation means nothing, since each row's length says where it lies.

use itertools::Itertools;

use super::grid::{self, EMPTY, Grid, Line, Misfit, Reading, Standing, spread};
use super::{Board, Point};

impl Board {
    /// The points of each rank that has any, as a diagram shows them.
    pub fn rows_of_points(self) -> Vec<Vec<Point>> {
        let points = self.reading_order().map(|square| self.point(square)).collect_vec();
        points.chunk_by(|a, b| (a.rank, a.level) == (b.rank, b.level)).map(<[Point]>::to_vec).collect()
    }

    /// A cell for each square. The ranks may be numbered on the left, and the files lettered.
    pub(super) fn ragged_reading(self, text: &str) -> Result<Reading, Misfit> {
        let (rows, mut lines) = (self.rows_of_points(), grid::lines(text));
        let is_letters =
            |line: &Line| line.words.iter().zip(0..).all(|(word, file)| *word == Board::file_name(file));
        if lines.len() > rows.len() && lines.last().is_some_and(is_letters) {
            lines.pop();
        }
        let cells = |line: &Line, skip: usize, wanted: usize| {
            let cells =
                spread(line.words.iter().skip(skip).map(String::as_str).collect(), wanted).into_iter();
            cells.map(|cell| if cell.is_empty() { EMPTY } else { cell }.to_owned()).collect_vec()
        };
        if let [only] = &lines[..]
            && cells(only, 0, self.area()).len() == self.area()
        {
            let mut rest = cells(only, 0, self.area()).into_iter();
            let line =
                |row: &Vec<Point>| Line { words: rest.by_ref().take(row.len()).collect(), ..only.clone() };
            lines = rows.iter().map(line).collect();
        }
        if lines.len() != rows.len() {
            let (found, size, wanted) = (lines.len(), self.size(), rows.len());
            let message = format!("the {size} board needs {wanted} rows, but the diagram has {found}");
            let place = lines.get(wanted).or(lines.last()).map_or(0..0, |line| line.place.clone());
            return Err(Misfit { place, message });
        }
        let pairs = || lines.iter().zip(&rows);
        let is_bare = pairs().all(|(line, row)| cells(line, 0, row.len()).len() == row.len());
        let is_labelled =
            !is_bare && pairs().all(|(line, row)| line.words.first() == Some(&(row[0].rank + 1).to_string()));
        let read = pairs().zip(1..).map(|((line, row), number)| {
            let cells = cells(line, usize::from(is_labelled), row.len());
            let message =
                format!("row {number} of the diagram needs {} cells, but has {}", row.len(), cells.len());
            if cells.len() == row.len() {
                Ok(cells)
            } else {
                Err(Misfit { place: line.place.clone(), message })
            }
        });
        let (grid, places) =
            (Grid { rows: read.try_collect()? }, lines.iter().map(|line| line.place.clone()).collect());
        Ok(Reading { grid, places, skipped: Vec::new(), manner: String::new(), standing: Standing::Plain })
    }
}
