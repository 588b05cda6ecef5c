//! Which board symmetries and exchanges of kinds keep a problem.
//!
//! The test is structural: the permutation must map every gate to a gate and every constraint to a
//! constraint. That can miss a symmetry, which costs only speed, but never invents one.

use rustc_hash::FxHashSet;

use super::{Colour, Group, Permutation, colour};
use crate::board::Symmetries;
use crate::logic::{Gate, Inequality, Literal, Sum};
use crate::problem::Problem;
use crate::puzzle::Layout;

/// Shifts are left out when the group's permutations would have more entries than this in all.
const MOST_ENTRIES: usize = 1 << 21;

pub fn detect(problem: &Problem) -> Group {
    let layout = &problem.layout;
    let constraints: FxHashSet<&Inequality> = problem.stated().collect();
    let profiles = profiles(problem, &constraints);
    let keeps = |permutation: &Permutation| {
        if permutation.moves().any(|(from, to)| profiles[from.index()] != profiles[to.index()]) {
            return false;
        }
        extend(problem, permutation).is_some_and(|images| {
            problem.stated().all(|inequality| constraints.contains(&inequality.substitute(&images)))
                && problem.cost.as_ref().is_none_or(|cost| keeps_cost(cost, &images, &constraints))
        })
    };

    let shifts = can_shift(layout);
    let mut members = vec![Permutation::identity(layout)];
    let mut known: FxHashSet<Permutation> = members.iter().cloned().collect();
    let mut generators = Vec::new();
    for symmetry in layout.board.symmetries(Symmetries { shifts, ..Symmetries::ALL }) {
        let Some(candidate) = Permutation::of_board(layout, &symmetry) else { continue };
        if known.contains(&candidate) || !keeps(&candidate) {
            continue;
        }
        // Products of symmetries are symmetries, and need no test.
        generators.push(candidate);
        members = Permutation::generated_by(layout, &generators);
        known.extend(members.iter().cloned());
    }

    let everything = Group { geometric: Vec::new(), alike: vec![layout.kinds().collect()] };
    let squares = |kind| layout.piece_range(kind).map(|index| layout.piece_at(index).1);
    let alike = everything.alike_if(|a, b| {
        squares(a).len() > 0 && squares(a).eq(squares(b)) && keeps(&Permutation::exchange(layout, a, b))
    });
    Group { geometric: members.split_off(1), alike }
}

/// By variable, a hash of the sorts of constraint and gate that read it. A symmetry keeps it, so most candidates
/// fail at a glance on a grid with clues.
fn profiles(problem: &Problem, constraints: &FxHashSet<&Inequality>) -> Vec<Colour> {
    let mut profiles: Vec<Colour> = vec![0; problem.circuit.variables()];
    let add = |profiles: &mut [Colour], literal: Literal, reader: Colour| {
        let profile = &mut profiles[literal.variable().index()];
        *profile = profile.wrapping_add(colour((reader, literal.is_positive())));
    };
    for row in constraints {
        let sort = colour((row.terms().len(), row.degree()));
        row.terms()
            .iter()
            .for_each(|term| add(&mut profiles, term.literal, sort.wrapping_add(term.weight as Colour)));
    }
    // A gate is read only by later ones, so its own profile is complete by now.
    for (variable, gate) in problem.circuit.gates().rev() {
        let sort = colour((gate.inputs().count(), profiles[variable.index()]));
        gate.inputs().for_each(|input| add(&mut profiles, input, sort));
    }
    profiles
}

/// Whether the shifts are few enough to be tried.
pub fn can_shift(layout: &Layout) -> bool {
    let area = layout.board.area();
    // However few variables a subproblem has, each symmetry is first listed for every square.
    let entries =
        if layout.kept_pieces.is_some() { layout.decisions().max(area) } else { layout.decisions() };
    (area * 8).saturating_mul(entries) <= MOST_ENTRIES
}

/// The image of every variable, gates included, if the permutation maps each gate to a gate.
pub fn extend(problem: &Problem, permutation: &Permutation) -> Option<Vec<Literal>> {
    let mut images: Vec<Literal> =
        problem.layout.variables().map(|v| permutation.image(v).positive()).collect();
    for (_, gate) in problem.circuit.gates() {
        let image = match gate {
            Gate::And(inputs) => {
                let mut inputs: Vec<Literal> = inputs.iter().map(|input| input.substitute(&images)).collect();
                inputs.sort_unstable();
                Gate::And(inputs)
            }
            Gate::AtLeast(inequality) => Gate::AtLeast(inequality.substitute(&images)),
            Gate::Connected(graph) => Gate::Connected(graph.substitute(&images)),
        };
        images.push(problem.circuit.find(&image)?.positive());
    }
    Some(images)
}

/// Whether the cost equals its image, outright or because the constraints make their difference zero.
///
/// It is enough that the image never costs more: a permutation returns to the start when repeated.
fn keeps_cost(cost: &Sum, images: &[Literal], constraints: &FxHashSet<&Inequality>) -> bool {
    let image = cost.substitute(images);
    let difference = cost.weighted().chain(image.weighted().map(|(weight, literal)| (-weight, literal)));
    Sum::new(difference, 0).is_some_and(|saving| {
        let never_worse = saving.at_least(0);
        never_worse.as_constant() == Some(true) || constraints.contains(&never_worse)
    })
}
