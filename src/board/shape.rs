//! Shapes: sets of squares that may be slid anywhere, and their copies on a board.

use itertools::{Itertools, iproduct};

use super::{Board, Geometry, Moves, Offset, Orientation, Square, Symmetries};

/// Sorted, and slid so that the first square is the origin.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape(Vec<Offset>);

impl Shape {
    pub fn new(squares: impl IntoIterator<Item = Offset>) -> Shape {
        let squares = squares.into_iter().sorted_unstable().dedup().collect_vec();
        Shape(squares.iter().map(|square| std::array::from_fn(|a| square[a] - squares[0][a])).collect())
    }

    /// Reads a pattern of `#`, with `.` or a space for a gap. If only every other column is used, as hexagonal cells
    /// need, the spaces between just set the cells apart. An error gives the part of the text at fault, and why.
    pub fn read(text: &str, geometry: Geometry) -> Result<Shape, (&str, &'static str)> {
        let rows = text.lines().filter(|row| !row.trim().is_empty()).collect_vec();
        let margins = rows.iter().map(|row| &row[..row.len() - row.trim_start().len()]).collect_vec();
        // Dots spell out the gaps, so rows of one length need not be lined up.
        let is_spelt_out = geometry != Geometry::Hexagonal
            && text.contains('.')
            && rows.iter().map(|row| row.trim().chars().map(char::is_whitespace).collect_vec()).all_equal();
        if !is_spelt_out && geometry != Geometry::Hexagonal {
            if rows.len() > 1
                && text.starts_with(rows[0])
                && margins[1..].iter().all(|margin| !margin.is_empty())
            {
                return Err((
                    rows[0].trim(),
                    "spaces in a shape are gaps, so start its first row on a line of its own",
                ));
            }
            let tabs = |row: &&str| row.chars().positions(|c| c == '\t').collect_vec();
            if !rows.iter().map(tabs).all_equal() {
                return Err((text.trim(), "spaces in a shape are gaps, so line up its rows without tabs"));
            }
        }
        let mut marks = Vec::new();
        for (row, rank) in rows.iter().rev().zip(0i64..) {
            let row = if is_spelt_out { row.trim() } else { row };
            for (cell, column) in
                row.split_inclusive(|_| true).zip(0i64..).filter(|(cell, _)| !cell.trim().is_empty())
            {
                if cell != "#" && cell != "." {
                    return Err((cell, "a shape is drawn with `#` and `.`"));
                }
                // Each row of hexagons lies half a cell aside from the next.
                marks.push((
                    cell,
                    if geometry == Geometry::Hexagonal { column + rank } else { column },
                    rank,
                ));
            }
        }
        let stray = marks.iter().find(|(_, column, _)| (column - marks[0].1) % 2 != 0);
        if let (Some((cell, ..)), Geometry::Hexagonal) = (stray, geometry) {
            return Err((
                cell,
                "hexagons need a space between them, and each row one column aside from the next",
            ));
        }
        let stride = if stray.is_some() { 1 } else { 2 };
        let squares = marks.iter().filter(|(cell, ..)| *cell == "#");
        Ok(Shape::new(squares.map(|&(_, column, rank)| [column / stride, rank, 0])))
    }

    /// The number of its squares.
    pub fn area(&self) -> usize {
        self.0.len()
    }

    pub fn offsets(&self) -> &[Offset] {
        &self.0
    }

    fn oriented(&self, orientation: Orientation) -> Shape {
        Shape::new(self.0.iter().map(|&square| orientation.apply(square)))
    }

    /// The different shapes that these sorts of symmetry make of this one, sorted.
    pub fn images(&self, geometry: Geometry, sorts: Symmetries) -> Vec<Shape> {
        geometry.orientations(sorts).into_iter().map(|each| self.oriented(each)).sorted().dedup().collect()
    }

    /// The same for all shapes that are congruent to this one.
    pub fn canonical(&self, geometry: Geometry) -> Shape {
        self.images(geometry, Symmetries::ALL).swap_remove(0)
    }

    /// The canonical shapes that have one more square, across an edge from one of these. Some may repeat.
    pub fn grown(&self, geometry: Geometry) -> Vec<Shape> {
        let neighbours = iproduct!(&self.0, Moves::leaper([1, 0, 0], geometry).leaps().to_vec())
            .map(|(square, step)| -> Offset { std::array::from_fn(|axis| square[axis] + step[axis]) });
        let added = neighbours.filter(|square| self.0.binary_search(square).is_err()).unique();
        added.map(|square| Shape::new(self.0.iter().copied().chain([square])).canonical(geometry)).collect()
    }
}

impl Board {
    /// The sets of squares that one of these shapes can be slid onto, wrapping as the board does. Each is sorted,
    /// as is the list.
    pub fn copies(self, shapes: &[Shape]) -> Vec<Vec<Square>> {
        let copies = iproduct!(shapes, self.squares()).filter_map(|(shape, first)| {
            let squares = shape.0.iter().map(|&offset| self.leap(first, offset));
            let copy =
                squares.collect::<Option<Vec<_>>>()?.into_iter().sorted_unstable().dedup().collect_vec();
            // On a small board that wraps, a shape may come round onto itself.
            (copy.len() == shape.area()).then_some(copy)
        });
        copies.sorted_unstable().dedup().collect()
    }
}
