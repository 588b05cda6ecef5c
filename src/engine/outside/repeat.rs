//! Enumeration for solvers that start afresh on each call and give one placement.
//!
//! Each placement found is forbidden by a clause. When a cube has gathered many, it is split in two, and
//! each half keeps only its own: so calls stay small, and memory does not grow with the number of solutions.

use crate::engine::leaders::Receiver;
use crate::error::Result;
use crate::logic::Literal;
use crate::problem::Problem;
use crate::puzzle::Placement;

/// The most placements that one call must avoid.
const MOST_FORBIDDEN: usize = 48;

/// Gives a placement that obeys some extra clauses, or `None` once it has proved that there is none.
pub type Finder<'a> = &'a mut dyn FnMut(&[Vec<Literal>]) -> Result<Option<Placement>>;

#[derive(Default)]
struct Cube {
    literals: Vec<Literal>,
    /// For each placement found in the cube, the clause that the others obey. Place by place, they are over
    /// the same variables.
    forbidden: Vec<Vec<Literal>>,
}

/// Visits one placement for each way in which `projection` can hold; by default, the decision variables.
pub fn enumerate(
    problem: &Problem,
    projection: Option<&[Literal]>,
    find: Finder,
    visit: Receiver,
) -> Result<()> {
    let mut variables: Vec<_> = match projection {
        Some(projection) => {
            projection.iter().filter(|l| l.as_constant().is_none()).map(|l| l.variable()).collect()
        }
        None => problem.layout.variables().collect(),
    };
    variables.sort_unstable();
    variables.dedup();
    let mut pending = vec![Cube::default()];
    while let Some(mut cube) = pending.pop() {
        let units = cube.literals.iter().map(|&literal| vec![literal]);
        let Some(placement) = find(&units.chain(cube.forbidden.iter().cloned()).collect::<Vec<_>>())? else {
            continue;
        };
        let values = problem.evaluate(&placement);
        if visit(placement).is_break() || variables.is_empty() {
            break;
        }
        cube.forbidden.push(variables.iter().map(|v| v.is(!values.holds(v.positive()))).collect());
        if cube.forbidden.len() > MOST_FORBIDDEN {
            pending.extend(cube.split());
        } else {
            pending.push(cube);
        }
    }
    Ok(())
}

impl Cube {
    /// Splits on the variable that parts the placements most evenly. They differ, so neither half has all.
    fn split(self) -> [Cube; 2] {
        let imbalance = |&place: &usize| {
            let positive = self.forbidden.iter().filter(|clause| clause[place].is_positive()).count();
            self.forbidden.len().abs_diff(2 * positive)
        };
        let place =
            (0..self.forbidden[0].len()).min_by_key(imbalance).expect("the projection has a variable");
        let pivot = self.forbidden[0][place];
        [pivot, !pivot].map(|literal| Cube {
            literals: self.literals.iter().copied().chain([literal]).collect(),
            forbidden: self.forbidden.iter().filter(|clause| clause[place] != literal).cloned().collect(),
        })
    }
}
