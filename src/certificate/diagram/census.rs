//! The sets of placements whose sizes give the numbers of solutions and of classes, by Burnside's lemma.
//!
//! Let I be the interchanges, G the declared symmetries times I, and K those in G that keep the rules. Each other coset
//! of K gives an *image* of the rules. A placement that obeys the rules and n of those has `|K| (1 + n)` members of G that
//! carry it to a solution, and `1 / (1 + n)` is the sum of `(-1)^|T| / (1 + |T|)` over the sets T of the n. So
//!
//! ```text
//! total   = sum over g in I of fixed(g, {}) / |I|
//! classes = sum over T, and over g in G, of (-1)^|T| fixed(g, T) / (|K| (1 + |T|))
//! ```
//!
//! where `fixed(g, T)` counts the best placements that g keeps, and that obey the rules and the images T.

use std::collections::{BTreeMap, VecDeque};

use itertools::{Itertools, iproduct};
use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::Zero;
use rustc_hash::{FxHashMap, FxHashSet};

use super::nodes::Cheapest;
use crate::compile::{translate, translate_watching};
use crate::error::{Error, Result};
use crate::export::legend::name;
use crate::logic::{Inequality, Sum, UnionFind};
use crate::problem::Problem;
use crate::puzzle::Puzzle;
use crate::symmetry::{Permutation, Projection, extend};

/// The most members of G times their variables, and the most sets.
const MOST_ENTRIES: usize = 1 << 22;
const MOST_SUBSETS: usize = 1000;

pub struct Census {
    /// The plain translation, with the gates that `by` reads.
    pub problem: Problem,
    pub by: Option<Sum>,
    /// The cost of the best placements: 0 if there is no objective.
    least_cost: i64,
    /// G, with I first. Without classes it is I alone.
    members: Vec<Permutation>,
    interchanges: usize,
    /// Generators of I, and the declared symmetries that keep the rules.
    exchanges: Vec<Permutation>,
    kept: Vec<Permutation>,
    /// A member of each other coset.
    images: Vec<Permutation>,
    has_classes: bool,
}

/// A set to count.
pub struct Subset {
    pub problem: Problem,
    /// What its size is multiplied by, for the total and for the classes.
    pub shares: [BigRational; 2],
    pub description: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counts {
    /// The number of solutions for each value that they are counted by, which is 0 if there is none.
    pub by_value: BTreeMap<i64, BigUint>,
    pub classes: Option<BigUint>,
}

impl Counts {
    pub fn total(&self) -> BigUint {
        self.by_value.values().sum()
    }
}

fn unsuited(why: &str) -> Error {
    Error::Declined(format!("a decision diagram cannot certify {why}"))
}

fn without_classes(why: &str) -> Error {
    unsuited(&format!("the classes, since {why}; --total leaves them out"))
}

impl Census {
    pub fn new(puzzle: &Puzzle, optimum: Option<i64>, has_classes: bool) -> Result<Census> {
        let (layout, projection, plain) = (&puzzle.layout, Projection::of(puzzle), translate(puzzle));
        if !projection.is_clear {
            return Err(unsuited("a count with `distinct by` or interchangeable tiles"));
        }
        let counted = puzzle.count_by.clone().unwrap_or_default();
        let (problem, watched) =
            translate_watching(puzzle, &counted.weighted().map(|term| term.1).collect_vec());
        let by = Sum::new(counted.weighted().map(|term| term.0).zip(watched), counted.least());
        let by = by.filter(|_| puzzle.count_by.is_some());

        let exchanges = projection.interchange.breakers(layout);
        if !exchanges.iter().all(|exchange| keeps(&problem, by.as_ref(), exchange)) {
            return Err(unsuited("a count whose interchangeable parts are treated differently"));
        }
        let mut declared = vec![Permutation::identity(layout)];
        if has_classes {
            puzzle.expect_few_shifts()?;
            for symmetry in layout.board.symmetries(puzzle.symmetries) {
                let board = Permutation::of_board(layout, &symmetry);
                declared.push(board.ok_or_else(|| without_classes("some copy or step has no image"))?);
            }
        }
        let declared = declared.into_iter().sorted().dedup().collect_vec();
        let entries = projection.interchange.reorderings() * declared.len() * layout.decisions();
        if entries > BigUint::from(MOST_ENTRIES.max(8 * layout.decisions())) {
            return Err(unsuited("a count under so many symmetries and interchanges"));
        }
        let interchanges = Permutation::generated_by(layout, &exchanges);
        let members = iproduct!(&declared, &interchanges).map(|(board, other)| board.then(other)).collect();
        let (kept, others): (Vec<_>, Vec<_>) =
            declared.into_iter().partition(|board| keeps(&plain, None, board));
        let is_first = |board: &&Permutation| kept.iter().all(|member| board.then(member) >= **board);
        let images = others.iter().filter(is_first).cloned().collect();
        let least_cost = optimum.zip(puzzle.objective.as_ref()).map(|(best, goal)| goal.sense.orient(best));
        Ok(Census {
            problem,
            by,
            least_cost: least_cost.unwrap_or(0),
            members,
            interchanges: interchanges.len(),
            exchanges,
            kept,
            images,
            has_classes,
        })
    }

    /// Has each set counted in turn. If no placement obeys some images, no more is asked about those.
    pub fn take(&self, mut count: impl FnMut(Subset) -> Result<Cheapest>) -> Result<Counts> {
        let (mut by_value, mut classes) = (BTreeMap::<i64, BigRational>::new(), BigRational::zero());
        let (mut pending, mut asked) = (VecDeque::from([Vec::new()]), 0);
        while let Some(images) = pending.pop_front() {
            let problem = self.obeying(&images);
            for (index, family) in self.families(images.is_empty()).into_iter().enumerate() {
                asked += 1;
                if asked > MOST_SUBSETS {
                    return Err(without_classes("the rules have too many different images"));
                }
                let subset = self.subset(&problem, &images, &family);
                let [of_total, of_classes] = subset.shares.clone();
                let Cheapest { cost, mut paths } = count(subset)?;
                if !paths.is_empty() && cost < self.least_cost {
                    return Err(Error::Rejected("a diagram accepts a board that beats the optimum".into()));
                } else if cost > self.least_cost {
                    paths.clear();
                }
                // The first family is the identity's, whose set holds all the others.
                if index == 0 && paths.is_empty() {
                    break;
                } else if index == 0 {
                    let later = images.last().map_or(0, |last| last + 1)..self.images.len();
                    pending.extend(later.map(|image| [&images[..], &[image]].concat()));
                }
                for (value, paths) in paths {
                    *by_value.entry(value).or_default() += &of_total * BigInt::from(paths.clone());
                    classes += &of_classes * BigInt::from(paths);
                }
            }
        }
        let by_value = by_value.into_iter().filter(|(_, total)| !total.is_zero());
        Ok(Counts {
            by_value: by_value
                .map(|(value, total)| whole(total).map(|total| (value, total)))
                .try_collect()?,
            classes: self.has_classes.then(|| whole(classes)).transpose()?,
        })
    }

    /// The placements that obey the rules and some of their images, and are best in those images.
    fn obeying(&self, images: &[usize]) -> Problem {
        let (rules, mut problem) = (&self.problem, self.problem.clone());
        let bound = rules.cost.as_ref().map(|cost| cost.at_most(self.least_cost));
        let mut rows = Vec::new();
        for &image in images {
            let back = self.images[image].inverse();
            let inputs = rules.layout.variables().map(|variable| back.image(variable).positive()).collect();
            let moved = problem.circuit.import(&rules.circuit, inputs);
            rows.extend(rules.inequalities().chain(&bound).map(|row| row.substitute(&moved)));
        }
        let known: FxHashSet<&Inequality> = rules.inequalities().collect();
        problem.restricted(rows.into_iter().unique().filter(|row| !known.contains(row)))
    }

    /// Members of G that keep equally many placements: those with the same cycles, and those that are conjugate by a
    /// symmetry of the set. Each family is sorted, and so are they.
    fn families(&self, has_no_image: bool) -> Vec<Vec<usize>> {
        let numbers: FxHashMap<&Permutation, usize> = self.members.iter().zip(0..).collect();
        let conjugators = self.exchanges.iter().chain(self.kept.iter().filter(|_| has_no_image));
        let conjugators = conjugators.map(|by| (by.inverse(), by)).collect_vec();
        let (mut joined, mut by_cycles) = (UnionFind::new(self.members.len()), FxHashMap::default());
        for (number, member) in self.members.iter().enumerate() {
            joined.unite(number, *by_cycles.entry(self.cycles(member)).or_insert(number));
            for (back, by) in &conjugators {
                joined.unite(number, numbers[&back.then(member).then(by)]);
            }
        }
        let families = (0..self.members.len()).into_group_map_by(|&number| joined.find(number));
        let in_order = |family: Vec<usize>| family.into_iter().sorted_by_key(|&it| &self.members[it]);
        let families = families.into_values().map(|family| in_order(family).collect_vec());
        families.sorted_by_key(|family| &self.members[family[0]]).collect()
    }

    /// For each variable, the first of its cycle.
    fn cycles(&self, member: &Permutation) -> Vec<usize> {
        let decisions = self.problem.layout.decisions();
        let mut cycles = UnionFind::new(decisions);
        member.moves().for_each(|(from, to)| cycles.unite(from.index(), to.index()));
        (0..decisions).map(|variable| cycles.find(variable)).collect()
    }

    fn subset(&self, obeying: &Problem, images: &[usize], family: &[usize]) -> Subset {
        let ratio = |above: usize, below: usize| BigRational::new(above.into(), below.into());
        let interchanges = family.iter().filter(|&&it| it < self.interchanges && images.is_empty()).count();
        let of_classes = ratio(
            if self.has_classes { family.len() } else { 0 },
            self.kept.len() * self.interchanges * (1 + images.len()),
        );
        let of_classes = if images.len().is_multiple_of(2) { of_classes } else { -of_classes };

        let member = &self.members[family[0]];
        let equal = member.moves().flat_map(|(from, to)| [true, false].map(|it| [from.is(it), to.is(!it)]));
        let problem = obeying.clone().restricted(equal.map(Inequality::clause).unique());
        let mut description = "the placements that obey the rules".to_owned();
        if !images.is_empty() {
            description += &format!(" and their images {}", images.iter().map(|it| it + 1).format(" and "));
        }
        if member.moves().next().is_some() {
            let moves = member.moves().take(3).map(|(from, to)| format!("{} to {}, ", name(from), name(to)));
            description += &format!(", and that a symmetry keeps: it takes {}and so on", moves.format(""));
        }
        Subset { problem, shares: [ratio(interchanges, self.interchanges), of_classes], description }
    }
}

/// Whether a permutation carries each gate to a gate and each constraint to a constraint, and keeps the sums.
fn keeps(problem: &Problem, by: Option<&Sum>, permutation: &Permutation) -> bool {
    let rows: FxHashSet<&Inequality> = problem.inequalities().collect();
    extend(problem, permutation).is_some_and(|images| {
        rows.iter().all(|row| rows.contains(&row.substitute(&images)))
            && problem.cost.iter().chain(by).all(|sum| sum.substitute(&images) == *sum)
    })
}

fn whole(number: BigRational) -> Result<BigUint> {
    let whole = number.is_integer().then(|| number.to_integer().to_biguint()).flatten();
    whole.ok_or_else(|| Error::Rejected(format!("the diagrams give {number}, which is no count")))
}
