//! Lex-leader clauses, and their proof by dominance (Bogaerts, Gocht, McCreesh and Nordström).
//!
//! Read the decision variables as a binary number, the first the highest. A placement whose image under a
//! symmetry is a greater number can be traded for that image, so some solution is at least all its images.
//! The proof states that inequality for each symmetry, and then peels a clause off it for each variable.

use itertools::Itertools;
use num_bigint::BigInt;

use super::clauses::Clauses;
use crate::encode::order::{MOST_ORDERED, order, place};
use crate::encode::proof::{ConstraintId, Name, Proof};
use crate::error::Result;
use crate::logic::{Literal, Term, Variable};
use crate::problem::Problem;
use crate::symmetry::{Permutation, extend};

/// Later comparisons hardly ever decide, since all the earlier ones must tie.
const MOST_COMPARISONS: usize = 400;
/// For all the symmetries together, of which a torus has thousands.
const ALL_COMPARISONS: usize = 20_000;

/// A symmetry to break.
pub struct Breaker {
    permutation: Permutation,
    /// That a placement is at least its image.
    leads: ConstraintId,
}

impl Breaker {
    pub fn unproved(permutation: Permutation) -> Breaker {
        Breaker { permutation, leads: ConstraintId::UNSTATED }
    }

    /// Must come before any helper is defined, as the symmetries permute only the problem's own variables.
    pub fn proved(proof: Proof, problem: &Problem, permutations: Vec<Permutation>) -> Vec<Breaker> {
        let decisions = problem.layout.decisions();
        let extended = permutations.into_iter().filter_map(|p| Some((extend(problem, &p)?, p)));
        // The checker would need a proof that an equality keeps the cost.
        let extended =
            extended.filter(|(images, _)| problem.cost.iter().all(|cost| cost.substitute(images) == *cost));
        let extended = extended.take(if decisions <= MOST_ORDERED { 64 } else { 0 }).collect_vec();
        if extended.is_empty() {
            return Vec::new();
        }
        proof.write("% Of the placements that a symmetry relates, it is enough to try the first.");
        let variables = problem.layout.variables().collect_vec();
        proof.write(order(&variables));
        let prove = |(images, permutation): (Vec<Literal>, Permutation)| Breaker {
            leads: dominate(proof, &variables, &images),
            permutation,
        };
        let breakers = extended.into_iter().map(prove).collect();
        proof.write("load_order;");
        breakers
    }
}

pub fn break_symmetries(clauses: &mut Clauses, breakers: &[Breaker], decisions: usize) -> Result<()> {
    let length = MOST_COMPARISONS.min(ALL_COMPARISONS / breakers.len().max(1));
    breakers.iter().try_for_each(|breaker| compare(clauses, breaker, decisions, length))
}

/// While all earlier variables tie with their images, a variable must hold if its image does.
fn compare(clauses: &mut Clauses, breaker: &Breaker, decisions: usize, length: usize) -> Result<()> {
    let (permutation, mut leads) = (&breaker.permutation, breaker.leads);
    let mut tied = Literal::TRUE;
    let mut compared: Vec<(Variable, ConstraintId)> = Vec::new();
    for (variable, image) in permutation.moves() {
        if compared.len() == length {
            break;
        }
        let (own, other) = (variable.positive(), image.positive());
        let earlier = compared.binary_search_by_key(&image, |&(variable, _)| variable).ok();
        let no_greater = match earlier.filter(|_| permutation.image(image) == variable) {
            // The same two variables have tied before.
            Some(index) => compared[index].1,
            None => {
                let clause = [!tied, own, !other].into_iter().filter(|&l| l != Literal::FALSE).collect_vec();
                let no_less = clauses.proof.rup(&clause, &[]);
                clauses.add(clause, no_less)?;
                compared.push((variable, no_less));
                let terms =
                    [(2, tied), (1, !own), (1, other)].map(|(weight, literal)| Term { literal, weight });
                let next = if tied == Literal::TRUE {
                    clauses.define(&terms[1..], 1)
                } else {
                    clauses.define(&terms, 3)
                };
                clauses.add([!tied, own, next.literal], next.missed)?;
                clauses.add([!tied, !other, next.literal], next.missed)?;
                tied = next.literal;
                clauses.proof.rup(&[!tied, !own, other], &[next.reached])
            }
        };
        if clauses.proof.is_on() {
            let rest = clauses.proof.step(
                1,
                format_args!("pol {leads} {no_greater} {} * +;", place(decisions, variable.index())),
            );
            clauses.proof.delete(std::mem::replace(&mut leads, rest));
        }
    }
    clauses.proof.delete(leads);
    Ok(())
}

/// Derives that a placement is at least its image, on the loaded order's variables. If it were less, the image
/// would come strictly earlier.
pub fn dominate(proof: Proof, ordered: &[Variable], images: &[Literal]) -> ConstraintId {
    if !proof.is_on() {
        return ConstraintId::UNSTATED;
    }
    let mut coefficients = vec![BigInt::ZERO; images.len()];
    for (index, variable) in ordered.iter().enumerate() {
        coefficients[variable.index()] += BigInt::from(place(ordered.len(), index));
        coefficients[images[variable.index()].variable().index()] -=
            BigInt::from(place(ordered.len(), index));
    }
    let variables = (0..).map(|index| Variable::new(index).positive());
    let terms =
        coefficients.iter().zip(variables.clone()).filter(|(coefficient, _)| **coefficient != BigInt::ZERO);
    let terms = terms.map(|(coefficient, variable)| format!("{coefficient} {}", Name(variable))).format(" ");
    let moves = variables.zip(images).filter(|(variable, image)| variable != *image);
    let witness =
        moves.map(|(variable, &image)| format!("{} -> {}", Name(variable), Name(image))).format(" ");
    let is_less = proof.step(1, format_args!("dom {terms} >= 0 : {witness} : subproof"));
    for goal in 1..=2 {
        proof.step(2, format_args!("  proofgoal #{goal}\n    pol {is_less} -1 +;\n  qed : -1;"));
    }
    proof.step(1, "qed;")
}
