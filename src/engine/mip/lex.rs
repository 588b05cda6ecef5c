//! Lex-leader constraints as single linear rows.

use itertools::Itertools;

use crate::engine::Task;
use crate::logic::{Inequality, Sum};

/// For each symmetry to break, a row that reads the first `places` variables that it moves as a binary
/// number, and their images as another that is no greater. The canonical member of each orbit obeys them.
pub fn lex_leader_rows(task: Task, places: usize) -> Vec<Inequality> {
    let breakers = task.group.breakers(&task.problem.layout);
    let rows = breakers.iter().map(|permutation| {
        // Two variables that change places are compared once: the second time, they are known to be equal.
        let pairs = permutation.moves().filter(|&(from, to)| from < to || permutation.image(to) != from);
        let pairs = pairs.take(places).collect_vec();
        let weighted = pairs.iter().rev().enumerate().map(|(place, pair)| (1 << place, pair));
        let terms =
            weighted.flat_map(|(weight, (from, to))| [(weight, from.positive()), (-weight, to.positive())]);
        Sum::new(terms, 0).expect("the places are few").at_least(0)
    });
    rows.filter(|row| row.as_constant().is_none()).unique().collect()
}
