//! Greedy maximal cliques.

use std::cmp::Reverse;

use crate::logic::bits::{Bits, Wide};

/// A maximal clique among the candidates, in a graph given by each vertex's neighbours.
///
/// Of the first `breadth` candidates it takes the one that keeps the most others, so that a line is not lost to a
/// triangle. Ties go to the least `tie`, which is also told of each vertex that is weighed.
pub fn grow_clique(
    neighbours: &[Wide],
    mut candidates: Wide,
    breadth: usize,
    mut tie: impl FnMut(usize) -> usize,
) -> Vec<usize> {
    let mut clique = Vec::new();
    loop {
        let rank = |&vertex: &usize| (Reverse(neighbours[vertex].count_in(&candidates)), tie(vertex));
        let Some(next) = candidates.members().take(breadth).min_by_key(rank) else { return clique };
        candidates.keep(&neighbours[next]);
        clique.push(next);
    }
}
