//! Lex-leader constraints as gates, which every engine can take.

use itertools::Itertools;

use super::Permutation;
use crate::logic::{Inequality, Literal, Sum};
use crate::problem::{Problem, Source};

/// Later comparisons hardly ever decide, since all the earlier ones must tie.
const MOST_COMPARISONS: usize = 100;

impl Problem {
    /// Keeps only placements that come no later in canonical order than their images. If the permutations are
    /// symmetries, the first placement of every orbit stays, so an optimum does; but a count does not.
    pub fn with_lex_leaders(&self, permutations: &[Permutation]) -> Problem {
        let mut problem = self.clone();
        for permutation in permutations {
            // Two variables that change places are compared once: the second time, they are known to be equal.
            let pairs = permutation.moves().filter(|&(from, to)| from < to || permutation.image(to) != from);
            // From the last pair back: it is greater here, or no less here and no less from the next pair on.
            let leads = pairs.take(MOST_COMPARISONS).collect_vec().into_iter().rfold(
                Literal::TRUE,
                |rest, (from, to)| {
                    problem.circuit.reify(Sum::count([from.is(true), to.is(false), rest]).at_least(2))
                },
            );
            problem.require(Inequality::clause([leads]), Source::Restriction);
        }
        problem
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use crate::compile::translate;
    use crate::ground::tests::puzzle;
    use crate::puzzle::Placement;
    use crate::symmetry::{Permutation, automorphisms};

    #[test]
    fn the_first_of_each_orbit_stays_and_little_else() {
        let problem =
            translate(&puzzle("board 3 by 3  piece P  require P & l != {} for l in rows + columns"));
        let generators = automorphisms(&problem, u64::MAX, &|_| Ok(())).unwrap();
        let (group, ordered) =
            (Permutation::generated_by(&problem.layout, &generators), problem.with_lex_leaders(&generators));
        let placement =
            |bits: u32| problem.layout.variables().filter(|v| bits >> v.index() & 1 == 1).collect();
        let all: Vec<Placement> = (0..1 << 9).map(placement).filter(|each| problem.admits(each)).collect();
        let firsts =
            all.iter().filter(|&each| group.iter().all(|member| member.apply(each) >= *each)).collect_vec();
        assert!(firsts.iter().all(|first| ordered.admits(first)));
        assert!(all.iter().filter(|each| ordered.admits(each)).count() <= 2 * firsts.len());
    }
}
