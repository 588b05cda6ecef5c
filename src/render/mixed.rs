//! A sheet of different puzzles, whose boards may differ in size and in their kinds.

use itertools::Itertools;

use super::drawing::{Drawing, Shape, Sheet};
use super::panels::columns;

/// One sheet from a sheet for each board. Each gets the room of the largest.
pub fn joined(title: &str, sheets: Vec<Sheet>) -> Sheet {
    let sizes = sheets.iter().flat_map(|sheet| &sheet.boards).map(|board| board.size).collect_vec();
    let size = [0, 1].map(|axis| sizes.iter().map(|size| size[axis]).max().unwrap_or(0));
    let (across, legend) = (columns(sizes.len()), Drawing { size: [0, 0], shapes: Vec::new() });
    let mut all = Sheet { title: title.to_owned(), stamps: Vec::new(), boards: Vec::new(), across, legend };
    for Sheet { stamps, boards, mut legend, .. } in sheets {
        let first = all.stamps.len();
        all.stamps.extend(stamps);
        all.stamps[first..].iter_mut().for_each(|stamp| renumber(&mut stamp.shapes, first));
        for mut board in boards {
            renumber(&mut board.shapes, first);
            all.boards.push(Drawing { size, ..board });
        }
        if legend.shapes.len() > all.legend.shapes.len() {
            renumber(&mut legend.shapes, first);
            all.legend = legend;
        }
    }
    all
}

/// For shapes whose stamps now start at `first`.
fn renumber(shapes: &mut [Shape], first: usize) {
    for shape in shapes {
        match shape {
            Shape::Stamp { index, .. } => *index += first,
            Shape::Group(_, shapes) => renumber(shapes, first),
            _ => {}
        }
    }
}
