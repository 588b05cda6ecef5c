//! Counting two ways: if some demands need all that some limits allow, then each of those limits is met exactly.
//!
//! Nine digits in a row of nine squares, at most one to a square, put one on each. This states the other view of a
//! permutation or a Latin square, and turns a tight packing into equations. Each row that it gives is a sum of the
//! demands and of the other limits.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::logic::{Inequality, Literal, UnionFind, Variable};
use crate::problem::Problem;

/// So many disjoint families of each sort are tried: enough for the rows, columns and boxes of a grid.
const FAMILIES: usize = 3;

/// Counts of decision variables.
type Family<'a> = Vec<&'a Inequality>;

/// Rows that the problem implies and does not state. If it has no placement, one of them may never hold.
pub fn tight_limits(problem: &Problem) -> Vec<Inequality> {
    let implied = comparisons(problem).into_iter().flat_map(|comparison| comparison.implied);
    implied.map(|(row, _)| row).filter(|row| row.as_constant() != Some(true)).unique().collect()
}

/// Some limits against some demands. Each row comes with the number of its cluster.
pub struct Comparison<'a> {
    /// The stated rows, each with its multiple.
    pub premises: Vec<(i64, &'a Inequality, usize)>,
    /// Each follows from the sum of its cluster's premises, less the limit that it is the opposite of.
    pub implied: Vec<(Inequality, usize)>,
}

pub fn comparisons(problem: &Problem) -> Vec<Comparison<'_>> {
    let decisions = problem.layout.decisions();
    let counts = |sign: bool| {
        let is_own =
            move |literal: Literal| literal.is_positive() == sign && literal.variable().index() < decisions;
        problem
            .inequalities()
            .filter(move |row| row.terms().len() > 1 && row.literals().all(is_own) && row.is_cardinality())
    };
    let demands: Family = counts(true).collect();
    if demands.is_empty() || counts(false).all(|limit| limit.terms().len() == 2) {
        return Vec::new();
    }
    let stated: FxHashSet<&Inequality> = demands.iter().copied().collect();
    let limits: Family = counts(false).filter(|limit| !stated.contains(&limit.opposite())).collect();
    if limits.is_empty() {
        return Vec::new();
    }
    let mut families = disjoint_families(limits.clone(), decisions);
    // Limits that overlap evenly, as the squares under tiles of one size do, are tight only when taken together.
    if families.len() > 1 {
        families.push(limits);
    }
    let demands = disjoint_families(demands, decisions);
    let pairs = families.iter().cartesian_product(&demands);
    pairs.map(|(limits, demands)| compare(limits, demands, decisions)).collect()
}

fn indices(row: &Inequality) -> impl Iterator<Item = usize> + Clone {
    row.literals().map(|literal| literal.variable().index())
}

fn disjoint_families(mut rows: Family, decisions: usize) -> Vec<Family> {
    let mut families = Vec::new();
    while families.len() < FAMILIES && !rows.is_empty() {
        let mut is_taken = vec![false; decisions];
        let take = |row: &mut &Inequality| {
            let is_free = indices(row).all(|index| !is_taken[index]);
            if is_free {
                indices(row).for_each(|index| is_taken[index] = true);
            }
            is_free
        };
        families.push(rows.extract_if(.., take).collect());
    }
    families
}

/// The demands are disjoint. Each cluster of rows that overlap is argued by itself.
fn compare<'a>(limits: &Family<'a>, demands: &Family<'a>, decisions: usize) -> Comparison<'a> {
    let mut clusters = UnionFind::new(decisions);
    for row in limits.iter().chain(demands) {
        indices(row).tuple_windows().for_each(|(a, b)| clusters.unite(a, b));
    }
    let cluster = (0..decisions).map(|index| clusters.find(index)).collect_vec();
    let cluster_of = |row: &Inequality| cluster[row.terms()[0].literal.variable().index()];

    // By variable, how much of the limits it uses up. By cluster, how much of them the demands leave.
    let mut usage = vec![0; decisions];
    let mut spare = vec![0; decisions];
    for limit in limits {
        indices(limit).for_each(|index| usage[index] += 1);
        spare[cluster_of(limit)] += limit.slack();
    }
    // By variable, how much of its usage a demand accounts for.
    let mut needed = vec![0; decisions];
    let mut premises = limits.iter().map(|&limit| (1, limit, cluster_of(limit))).collect_vec();
    for &demand in demands {
        // A variable under no limit still holds at most once.
        let unlimited = indices(demand).filter(|&index| usage[index] == 0).count();
        let least = indices(demand).map(|index| usage[index].max(1)).min().expect("a demand has variables");
        indices(demand).for_each(|index| needed[index] = least);
        spare[cluster_of(demand)] += unlimited as i64 - least * demand.degree();
        premises.push((least, demand, cluster_of(demand)));
    }
    if let Some(short) = spare.iter().position(|&spare| spare < 0) {
        return Comparison { premises, implied: vec![(Inequality::clause([]), short)] };
    }
    let exact = limits.iter().filter(|limit| spare[cluster_of(limit)] == 0);
    let exact = exact.map(|limit| (limit.opposite(), cluster_of(limit)));
    let wasteful = (0..decisions).filter(|&index| spare[cluster[index]] == 0 && usage[index] > needed[index]);
    let wasteful =
        wasteful.map(|index| (Inequality::clause([Variable::new(index).is(false)]), cluster[index]));
    Comparison { premises, implied: exact.chain(wasteful).collect() }
}
