//! What is left of a placement once `distinct by` and `interchangeable` have been applied: a solution.
//!
//! A solution is written as a placement too, on a layout that has one kind for each set that counts, with
//! the interchangeable ones sorted. So board symmetries apply to it as they do to any placement.

use itertools::Itertools;

use crate::board::Symmetry;
use crate::compile::{Problem, Source};
use crate::logic::{Literal, Sum};
use crate::model::{Kind, Layout, Placement, Puzzle};
use crate::symmetry::{Group, carry};

#[derive(Clone, Debug)]
pub struct Lens {
    pub layout: Layout,
    /// For each variable of the solutions' layout, the problem's literal that it stands for.
    pub shown: Vec<Literal>,
    /// The reorderings that do not count.
    pub interchange: Group,
    /// Whether every decision variable is shown, as itself.
    pub is_clear: bool,
}

impl Lens {
    /// `shown` is still in the puzzle's numbering.
    pub fn of(puzzle: &Puzzle) -> Lens {
        let (identity, real) = (&puzzle.identity, &puzzle.layout);
        // Sorted, so that a list of all the kinds is the real layout in whatever order it was written.
        let order = (0..identity.sets.len()).sorted_by_key(|&set| &identity.sets[set]).collect_vec();
        let kind =
            |&set: &usize| Kind(order.iter().position(|&other| other == set).expect("every set is listed"));
        let routes = identity.routes.iter().copied().sorted().dedup().collect_vec();
        let steps =
            routes.iter().flat_map(|&route| real.steps(route)).map(|(variable, _)| variable.positive());
        let shown =
            order.iter().flat_map(|&set| identity.sets[set].iter().copied()).chain(steps).collect_vec();
        let routes = routes.iter().map(|route| real.routes[route.0].clone()).collect();
        let layout = Layout { board: real.board, kinds: order.len(), routes };
        let alike =
            identity.interchangeable.iter().map(|sets| sets.iter().map(kind).sorted().collect()).collect();
        let is_clear = layout == *real && shown.iter().copied().eq(real.variables().map(|v| v.positive()));
        Lens { layout, shown, interchange: Group { boards: Vec::new(), alike }, is_clear }
    }

    pub fn solution(&self, problem: &Problem, placement: Placement) -> Placement {
        if self.is_clear {
            return self.sorted(placement);
        }
        let assignment = problem.evaluate(&placement);
        self.sorted(self.layout.variables().filter(|v| assignment.holds(self.shown[v.index()])).collect())
    }

    /// The different solutions that the symmetries make of one, whether or not they are good.
    pub fn images(&self, symmetries: &[Symmetry], solution: &Placement) -> Vec<Placement> {
        let images = symmetries.iter().filter_map(|symmetry| carry(&self.layout, symmetry, solution));
        images.map(|image| self.sorted(image)).sorted_unstable().dedup().collect()
    }

    /// The problem's literals for one set that counts.
    pub fn set(&self, kind: Kind) -> impl Iterator<Item = Literal> {
        self.layout.board.squares().map(move |square| self.shown[self.layout.piece(kind, square).index()])
    }

    /// The sets that may stand in one's place, itself included.
    pub fn fellows(&self, kind: Kind) -> Vec<Kind> {
        self.interchange.alike.iter().find(|kinds| kinds.contains(&kind)).cloned().unwrap_or(vec![kind])
    }

    /// The part of a problem whose placements are this solution.
    pub fn showing(&self, problem: &Problem, solution: &Placement) -> Problem {
        let layout = &self.layout;
        let as_in = |literal: Literal, variable| if solution.holds(variable) { literal } else { !literal };
        let steps = layout.routes().flat_map(|route| layout.steps(route));
        let mut fixed =
            steps.map(|(variable, _)| as_in(self.shown[variable.index()], variable)).collect_vec();
        let mut problem = problem.clone();
        for kind in layout.kinds() {
            let has_its_squares = |fellow: Kind| {
                let squares = self.set(fellow).zip(layout.board.squares());
                squares.map(|(literal, square)| as_in(literal, layout.piece(kind, square))).collect_vec()
            };
            let fellows = self.fellows(kind);
            if fellows.len() == 1 {
                fixed.extend(has_its_squares(kind));
                continue;
            }
            let same = |&&fellow: &&Kind| solution.squares(layout, fellow).eq(solution.squares(layout, kind));
            let matches =
                fellows.iter().map(|&fellow| problem.circuit.and(has_its_squares(fellow))).collect_vec();
            let needed = fellows.iter().filter(same).count();
            problem.require(Sum::count(matches).at_least(needed as i64), Source::Restriction);
        }
        problem.assuming(&fixed)
    }

    fn sorted(&self, solution: Placement) -> Placement {
        self.interchange.sort_kinds(&self.layout, solution)
    }
}
