//! Orbital branching at the root, proved by dominance.
//!
//! The root branches on *leaders* x1, x2, ..., each from a new orbit. Read them as a binary number, x1 the
//! highest. `dom` shows that some solution is no less than any of its images. So if x1 to xk all fail, their
//! images fail too, and one refuted branch stands for its whole orbit.
//!
//! That leaves the solutions that hold both a leader and an image of it. So a short order goes on through other
//! variables, and the search propagates the inequalities of `dom` themselves, which are lex-leader constraints.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::encode::cnf::lex::dominate;
use crate::encode::proof::Proof;
use crate::logic::{Literal, Sum, Variable};
use crate::prover::goal::Goal;
use crate::prover::row::{Linear, Row};
use crate::symmetry::{Permutation, extend};

/// The checker maps the whole formula for each symmetry, so their number times its size is limited.
const MOST_SYMMETRIES: usize = 2048;
const MOST_MAPPED_ROWS: usize = 1_000_000;
/// So that the order's coefficients fit in 64 bits.
pub const MOST_LEADERS: usize = 60;
/// So that the propagator can hold a lex-leader constraint, whose weights add up to twice 2 to this power.
const MOST_COMPARED: usize = 28;
/// The generators come first, and further lex-leader constraints cost more than they prune.
const MOST_COMPARISONS: usize = 64;

pub struct Symmetries {
    /// Each as the image of every variable. The identity is left out.
    members: Vec<Vec<Literal>>,
    decisions: usize,
}

impl Symmetries {
    /// Those members of the group that the checker will see to keep the formula and the bound. `bounds` is
    /// that bound and its other forms, if any have been derived.
    pub fn new(goal: Goal, bounds: &[Sum]) -> Symmetries {
        let (problem, layout) = (goal.problem, &goal.problem.layout);
        let most = MOST_SYMMETRIES
            .min(MOST_MAPPED_ROWS / goal.numbering.rows().max(problem.circuit.variables()).max(1));
        let generators = goal.symmetries;
        let mut members = IndexSet::from([Permutation::identity(layout)]);
        let mut next = 0;
        while let Some(member) = members.get_index(next).cloned().filter(|_| members.len() <= most) {
            members.extend(generators.iter().map(|generator| member.then(generator)));
            next += 1;
        }
        let keeps_bound = |images: &Vec<Literal>| match bounds.first() {
            Some(bound) => bounds.contains(&bound.substitute(images)),
            None => problem.cost.iter().all(|cost| cost.substitute(images) == *cost),
        };
        let extended = members.iter().skip(1).take(most).filter_map(|member| extend(problem, member));
        Symmetries { members: extended.filter(keeps_bound).collect(), decisions: layout.decisions() }
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn permutations(&self) -> Vec<Permutation> {
        let of_decisions =
            |images: &Vec<Literal>| images[..self.decisions].iter().map(|it| it.variable()).collect();
        self.members.iter().map(of_decisions).collect()
    }

    /// The other literals that some symmetry carries this one to.
    pub fn images(&self, literal: Literal) -> Vec<Literal> {
        self.members
            .iter()
            .map(|images| literal.substitute(images))
            .filter(|&image| image != literal)
            .unique()
            .collect()
    }

    /// The variables of the order: the leaders, and then others that some symmetry moves.
    pub fn ordered(&self, leaders: &[Variable]) -> Vec<Variable> {
        let moved = (0..self.decisions).map(Variable::new).filter(|v| !self.images(v.positive()).is_empty());
        leaders.iter().copied().chain(moved).unique().take(MOST_COMPARED.max(leaders.len())).collect()
    }

    /// Logs, for each leader, that its images fail unless it or an earlier leader holds, and the lex-leader
    /// constraints. The [order](Symmetries::ordered) must be loaded.
    pub fn prove(&self, proof: Proof, leaders: &[Variable]) -> Vec<Row> {
        let ordered = self.ordered(leaders);
        proof.write("% Of the placements that a symmetry relates, it is enough to try the first.");
        let (mut seen, mut comparisons, mut spent) = (FxHashSet::default(), Vec::new(), Vec::new());
        for images in &self.members {
            // One symmetry is enough for each image of a leader.
            let moves = leaders.iter().map(|leader| (leader.positive(), images[leader.index()]));
            let news =
                moves.filter(|&(leader, image)| leader != image && seen.insert((leader, image))).count();
            let is_compared = ordered.len() <= MOST_COMPARED && comparisons.len() < MOST_COMPARISONS;
            match is_compared.then(|| lead(&ordered, images)).filter(|sum| !sum.terms().is_empty()) {
                Some(sum) => comparisons.push(Linear { sum, id: dominate(proof, &ordered, images) }),
                None if news > 0 => spent.push(dominate(proof, &ordered, images)),
                None => {}
            }
        }
        proof.write("load_order;");
        let mut rows = Vec::new();
        for (index, leader) in leaders.iter().enumerate() {
            let excused = &leaders[..=index];
            let mut images = self.images(leader.positive());
            images.retain(|image| !excused.contains(&image.variable()));
            let total = images.len() as i64;
            let terms =
                images.iter().map(|&image| (1, !image)).chain(excused.iter().map(|v| (total, v.positive())));
            if let Some(sum) = Sum::new(terms, -total).filter(|_| total > 0) {
                rows.push(Linear { id: proof.rup_sum(&sum), sum }.normalised(proof));
            }
        }
        proof.delete_all(&spent);
        rows.extend(comparisons.iter().map(|comparison| comparison.normalised(proof)));
        rows
    }
}

/// The ordered variables as a binary number, less their images as one.
fn lead(ordered: &[Variable], images: &[Literal]) -> Sum {
    let digits = ordered.iter().rev().zip(0..);
    let terms = digits.flat_map(|(v, place)| [(1 << place, v.positive()), (-1 << place, images[v.index()])]);
    Sum::new(terms, 0).expect("the order is short")
}
