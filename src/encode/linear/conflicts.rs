//! Pairs of literals that cannot both hold, as few and strong rows: a cover by cliques and bicliques.
//!
//! Pair by pair, a relaxation could put half a queen on every square of a line; a clique allows one in all.
//! Where each of one set conflicts with each of another, as a line's queens do with its safe squares, a new
//! flag says which set is allowed. That takes fewer rows, and lets a solver branch on the whole line.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::logic::bits::{Bits, Wide};
use crate::logic::{Inequality, Literal, Sum, Variable};
use crate::presolve::grow_clique;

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

    /// Rows that the flags can satisfy exactly when no conflict is broken, and the new number of variables.
    pub fn cover(mut self) -> (Vec<Inequality>, usize) {
        for others in &mut self.against {
            others.sort_unstable();
            others.dedup();
        }
        let mut variables = self.against.len() / 2;
        let (mut rows, mut covered) = (Vec::new(), FxHashSet::default());
        let pair = |(&a, &b): (&Literal, &Literal)| (a.min(b), a.max(b));
        for (a, others) in (0..).map(Literal::from_index).zip(&self.against) {
            for &b in others.iter().filter(|&&b| a < b) {
                if covered.contains(&(a, b)) {
                    continue;
                }
                let clique = self.clique_around(a, b);
                let [left, right] =
                    if clique.len() == 2 { self.biclique_around(a, b) } else { Default::default() };
                let across = left.iter().cartesian_product(&right).map(pair);
                if across.clone().filter(|pair| !covered.contains(pair)).count() > left.len() + right.len() {
                    let flag = Variable::new(variables).positive();
                    variables += 1;
                    covered.extend(across);
                    rows.extend(left.iter().map(|&literal| Inequality::clause([!literal, flag])));
                    rows.extend(right.iter().map(|&literal| Inequality::clause([!literal, !flag])));
                } else {
                    covered.extend(clique.iter().cartesian_product(&clique).map(pair));
                    rows.push(Sum::count(clique).at_most(1));
                }
            }
        }
        (rows, variables)
    }

    /// Two sets, with `a` in one and `b` in the other, that conflict throughout. Starts from all of their
    /// neighbours, and drops whichever fits worst until the rest fit.
    fn biclique_around(&self, a: Literal, b: Literal) -> [Vec<Literal>; 2] {
        let mut sides = [b, a].map(|literal| self.against[literal.index()].clone());
        let mut fits = [0, 1].map(|side| {
            sides[side].iter().map(|&literal| self.among(literal, &sides[1 - side]).count()).collect_vec()
        });
        loop {
            let places = (0..2).flat_map(|side| (0..sides[side].len()).map(move |place| (side, place)));
            let misfits = places.filter(|&(side, place)| fits[side][place] < sides[1 - side].len());
            let Some((side, place)) =
                misfits.min_by_key(|&(side, place)| fits[side][place] * sides[side].len())
            else {
                return sides;
            };
            let dropped = sides[side].swap_remove(place);
            fits[side].swap_remove(place);
            for (&other, fit) in sides[1 - side].iter().zip(&mut fits[1 - side]) {
                *fit -= self.among(dropped, &[other]).count();
            }
        }
    }

    /// A maximal clique with both literals. The graph may be large, so only their common neighbours get a bit matrix.
    fn clique_around(&self, a: Literal, b: Literal) -> Vec<Literal> {
        let common = self.among(a, &self.against[b.index()]).collect_vec();
        let number = |literal| common.binary_search(&literal).expect("it is among them");
        let row = |&literal| Wide::of(common.len(), self.among(literal, &common).map(number));
        let (rows, all) = (common.iter().map(row).collect_vec(), Wide::of(common.len(), 0..common.len()));
        grow_clique(&rows, all, usize::MAX, |_| 0)
            .into_iter()
            .map(|vertex| common[vertex])
            .chain([a, b])
            .collect()
    }

    /// Those of some literals that conflict with one.
    fn among(&self, literal: Literal, others: &[Literal]) -> impl Iterator<Item = Literal> {
        let against = &self.against[literal.index()];
        others.iter().copied().filter(|other| against.binary_search(other).is_ok())
    }
}
