//! Permutations of the decision variables.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::board::Symmetry;
use crate::logic::Variable;
use crate::puzzle::{Decision, Kind, Layout, Placement, Route, Tile};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Permutation(Vec<Variable>);

impl Permutation {
    pub fn identity(layout: &Layout) -> Permutation {
        Permutation(layout.variables().collect())
    }

    /// `None` if the symmetry carries some piece, copy or step to one that has no variable.
    pub fn of_board(layout: &Layout, symmetry: &Symmetry) -> Option<Permutation> {
        let images = layout.variables().map(|variable| carry_variable(layout, symmetry, variable));
        images.collect::<Option<_>>().map(Permutation)
    }

    /// The two kinds must have variables on the same squares.
    pub fn exchange(layout: &Layout, a: Kind, b: Kind) -> Permutation {
        let mut permutation = Permutation::identity(layout);
        layout.piece_range(a).zip_eq(layout.piece_range(b)).for_each(|(a, b)| permutation.0.swap(a, b));
        permutation
    }

    /// The two tiles must have the same copies.
    pub fn exchange_tiles(layout: &Layout, a: Tile, b: Tile) -> Permutation {
        let mut permutation = Permutation::identity(layout);
        layout.copy_range(a).zip_eq(layout.copy_range(b)).for_each(|(a, b)| permutation.0.swap(a, b));
        permutation
    }

    /// Turns an undirected route round.
    pub fn reversal(layout: &Layout, route: Route) -> Permutation {
        let mut permutation = Permutation::identity(layout);
        for (variable, step) in layout.steps(route) {
            permutation.0[variable.index()] =
                layout.step(route, step.to, step.from).expect("its steps go both ways");
        }
        permutation
    }

    /// Every product of the generators, once, with the identity first.
    pub fn generated_by(layout: &Layout, generators: &[Permutation]) -> Vec<Permutation> {
        let mut members = IndexSet::<_, FxBuildHasher>::from_iter([Permutation::identity(layout)]);
        let mut next = 0;
        while let Some(member) = members.get_index(next).cloned() {
            members.extend(generators.iter().map(|generator| member.then(generator)));
            next += 1;
        }
        members.into_iter().collect()
    }

    pub fn image(&self, variable: Variable) -> Variable {
        self.0[variable.index()]
    }

    /// Each variable that moves, in order, with its image.
    pub fn moves(&self) -> impl Iterator<Item = (Variable, Variable)> + Clone {
        (0..).map(Variable::new).zip(self.0.iter().copied()).filter(|(from, to)| from != to)
    }

    pub fn apply(&self, placement: &Placement) -> Placement {
        placement.variables().iter().map(|&variable| self.image(variable)).collect()
    }

    /// Whether it carries the placement to itself.
    pub fn keeps(&self, placement: &Placement) -> bool {
        placement.variables().iter().all(|&variable| placement.holds(self.image(variable)))
    }

    /// This permutation, and after it `next`.
    pub fn then(&self, next: &Permutation) -> Permutation {
        Permutation(self.0.iter().map(|&variable| next.image(variable)).collect())
    }

    pub fn inverse(&self) -> Permutation {
        let mut inverse = self.clone();
        self.moves().for_each(|(from, to)| inverse.0[to.index()] = from);
        inverse
    }
}

/// A placement's image under a board symmetry, unless that has a step or a copy which the layout lacks.
pub fn carry(layout: &Layout, symmetry: &Symmetry, placement: &Placement) -> Option<Placement> {
    placement.variables().iter().map(|&variable| carry_variable(layout, symmetry, variable)).collect()
}

fn carry_variable(layout: &Layout, symmetry: &Symmetry, variable: Variable) -> Option<Variable> {
    match layout.decision(variable) {
        Decision::Piece(kind, square) => layout.find_piece(kind, symmetry.image(square)),
        Decision::Copy(tile, copy) => {
            let squares = layout.tiles[tile.0][copy].iter().map(|&square| symmetry.image(square));
            layout.copy(tile, &squares.sorted_unstable().collect_vec())
        }
        Decision::Step(route, step) => layout.step(route, symmetry.image(step.from), symmetry.image(step.to)),
    }
}

/// From the image of each variable in turn. No two may be the same.
impl FromIterator<Variable> for Permutation {
    fn from_iter<I: IntoIterator<Item = Variable>>(images: I) -> Permutation {
        Permutation(images.into_iter().collect())
    }
}
