//! Greedy maximal cliques, and the graph of literals that cannot fail together.

use std::cmp::Reverse;

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use crate::compile::Problem;
use crate::logic::bits::{Bits, Wide};
use crate::logic::{Gate, Literal};

/// The graph is a bit matrix, so literals past this many are left out of it.
const MOST_VERTICES: usize = 1 << 13;
/// The most that one clause may add to the graph through the gates that it reads.
const MOST_CONSEQUENCES: usize = 256;
/// The search for cliques ends after about this many operations on rows of the matrix.
const EFFORT: usize = 1 << 21;

/// Two literals are neighbours if unit propagation from a clause of two shows that one of them holds.
pub struct Pairs {
    literals: Vec<Literal>,
    vertices: FxHashMap<Literal, usize>,
    rows: Vec<Wide>,
}

impl Pairs {
    pub fn new(problem: &Problem) -> Pairs {
        let clauses = problem.inequalities().filter(|inequality| inequality.is_clause());
        let sides: Vec<[Vec<Literal>; 2]> = clauses
            .filter_map(|clause| clause.literals().collect_array())
            .map(|pair: [Literal; 2]| pair.map(|literal| consequences(problem, literal)))
            .filter(|[left, right]| left.len() * right.len() <= MOST_CONSEQUENCES)
            .collect();
        let literals = sides.iter().flatten().flatten().copied().sorted_unstable().dedup();
        let literals: Vec<Literal> = literals.take(MOST_VERTICES).collect();
        let vertices: FxHashMap<Literal, usize> = literals.iter().copied().zip(0..).collect();
        let mut rows = vec![Wide::empty(literals.len()); literals.len()];
        for (a, b) in sides.iter().flat_map(|[left, right]| iproduct!(left, right)) {
            if let (Some(&i), Some(&j)) = (vertices.get(a), vertices.get(b))
                && a.variable() != b.variable()
            {
                rows[i].insert(j);
                rows[j].insert(i);
            }
        }
        Pairs { literals, vertices, rows }
    }

    pub fn neighbours(&self, literal: Literal) -> impl Iterator<Item = Literal> {
        let row = self.vertices.get(&literal).map(|&vertex| &self.rows[vertex]);
        row.into_iter().flat_map(Wide::members).map(|vertex| self.literals[vertex])
    }

    /// Maximal cliques of three or more, each sorted, and each with an edge that no earlier one has.
    pub fn cliques(&self) -> Vec<Vec<Literal>> {
        let mut uncovered = self.rows.clone();
        let (mut cliques, mut effort) = (Vec::new(), 0);
        for first in 0..self.rows.len() {
            while let Some(second) = uncovered[first].first().filter(|_| effort < EFFORT) {
                let common = self.rows[first].and(&self.rows[second]);
                let mut clique = grow_clique(&self.rows, common, usize::MAX, |_| {
                    effort += 1;
                    0
                });
                clique.extend([first, second]);
                iproduct!(&clique, &clique).for_each(|(&a, &b)| uncovered[a].remove(b));
                if clique.len() > 2 {
                    cliques.push(clique.iter().map(|&vertex| self.literals[vertex]).sorted().collect());
                }
            }
        }
        cliques
    }
}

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

/// A literal, and the inputs of the conjunctions that it makes true.
fn consequences(problem: &Problem, literal: Literal) -> Vec<Literal> {
    let mut found = vec![literal];
    let mut next = 0;
    while next < found.len() && found.len() <= MOST_CONSEQUENCES {
        if let Some(Gate::And(inputs)) = problem.circuit.gate(found[next].variable())
            && found[next].is_positive()
        {
            found.extend(inputs);
        }
        next += 1;
    }
    found
}
