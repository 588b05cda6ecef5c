//! Frozen: the graph of literals that cannot fail together, and its cliques.

use std::cmp::Reverse;

use itertools::{Itertools, iproduct};
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::logic::{Gate, Literal};
use crate::problem::Problem;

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
    /// The neighbours of each vertex, as bits.
    rows: Vec<BigUint>,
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
        let mut rows = vec![BigUint::ZERO; literals.len()];
        for (a, b) in sides.iter().flat_map(|[left, right]| iproduct!(left, right)) {
            if let (Some(&i), Some(&j)) = (vertices.get(a), vertices.get(b))
                && a.variable() != b.variable()
            {
                rows[i].set_bit(j as u64, true);
                rows[j].set_bit(i as u64, true);
            }
        }
        Pairs { literals, vertices, rows }
    }

    pub fn neighbours(&self, literal: Literal) -> impl Iterator<Item = Literal> {
        let row = self.vertices.get(&literal).map(|&vertex| &self.rows[vertex]);
        row.into_iter().flat_map(members).map(|vertex| self.literals[vertex])
    }

    /// Maximal cliques of three or more, each sorted, and each with an edge that no earlier one has.
    pub fn cliques(&self) -> Vec<Vec<Literal>> {
        let mut uncovered = self.rows.clone();
        let (mut cliques, mut effort) = (Vec::new(), 0);
        for first in 0..self.rows.len() {
            while let Some(second) = members(&uncovered[first]).next().filter(|_| effort < EFFORT) {
                let (mut clique, mut common) = (Vec::new(), &self.rows[first] & &self.rows[second]);
                // The candidate that keeps the most others goes first.
                while let Some(next) = members(&common)
                    .min_by_key(|&vertex| Reverse((&self.rows[vertex] & &common).count_ones()))
                {
                    effort += common.count_ones() as usize;
                    common &= &self.rows[next];
                    clique.push(next);
                }
                clique.extend([first, second]);
                iproduct!(&clique, &clique).for_each(|(&a, &b)| uncovered[a].set_bit(b as u64, false));
                if clique.len() > 2 {
                    cliques.push(clique.iter().map(|&vertex| self.literals[vertex]).sorted().collect());
                }
            }
        }
        cliques
    }
}

/// The bits that are set, from the lowest.
fn members(set: &BigUint) -> impl Iterator<Item = usize> + use<> {
    let words = set.iter_u64_digits().enumerate().filter(|&(_, word)| word != 0).collect_vec();
    words.into_iter().flat_map(|(index, word)| {
        (0..64).filter(move |bit| word >> bit & 1 == 1).map(move |bit| 64 * index + bit)
    })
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
