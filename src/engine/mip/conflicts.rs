//! Pairs of literals that cannot both hold, as few and strong rows: one for each clique of a cover.
//!
//! Pair by pair, a relaxation could put half a queen on every square of a line; a clique allows one in all.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::logic::{Inequality, Literal, Sum};

pub struct Conflicts {
    /// For each literal, those that it conflicts with.
    against: Vec<Vec<Literal>>,
}

impl Conflicts {
    pub fn new(variables: usize) -> Conflicts {
        Conflicts { against: vec![Vec::new(); 2 * variables] }
    }

    pub fn add(&mut self, a: Literal, b: Literal) {
        self.against[a.index()].push(b);
        self.against[b.index()].push(a);
    }

    /// Rows that hold exactly when no conflict is broken.
    pub fn rows(mut self) -> Vec<Inequality> {
        for others in &mut self.against {
            others.sort_unstable();
            others.dedup();
        }
        let mut covered = FxHashSet::default();
        let mut rows = Vec::new();
        for (a, others) in (0..).map(Literal::from_index).zip(&self.against) {
            for &b in others.iter().filter(|&&b| a < b) {
                if !covered.contains(&(a, b)) {
                    let clique = self.clique_around(a, b);
                    covered.extend(clique.iter().copied().array_combinations().map(|[a, b]| (a, b)));
                    rows.push(Sum::count(clique).at_most(1));
                }
            }
        }
        rows
    }

    /// A maximal clique, sorted, grown by whichever literal conflicts with the most of the others.
    fn clique_around(&self, a: Literal, b: Literal) -> Vec<Literal> {
        let common = self.among(a, &self.against[b.index()]).collect_vec();
        let ranked = common.iter().sorted_by_cached_key(|&&literal| self.among(literal, &common).count());
        let mut clique = vec![a, b];
        for &literal in ranked.rev() {
            if self.among(literal, &clique).count() == clique.len() {
                clique.push(literal);
            }
        }
        clique.sort_unstable();
        clique
    }

    /// Those of some literals that conflict with one.
    fn among(&self, literal: Literal, others: &[Literal]) -> impl Iterator<Item = Literal> {
        let against = &self.against[literal.index()];
        others.iter().copied().filter(|other| against.binary_search(other).is_ok())
    }
}
