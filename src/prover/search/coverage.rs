//! The counting bound of set cover: k pieces cannot meet more open clauses than the k best would one by one.
//!
//! Let c(x) be the number of open clauses that x is in, and m the k-th greatest c(x) of the unassigned x. The sum
//! of the open clauses and m times the limit on the pieces is a constraint whose slack is the sum of those k
//! values, less the number of open clauses. So the bound is one `pol` step, and then a conflict.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::logic::Literal;
use crate::prover::row::Row;

/// Under a limit of more pieces, counting them seldom prunes.
pub const MOST_PIECES: i64 = 16;

/// A limit on some pieces, and the clauses that ask for one of them. Rows are given by their indices.
pub struct Coverage {
    pub limit: usize,
    pub pieces: Vec<Literal>,
    /// Each with its literals, as indices among the pieces.
    pub clauses: Vec<(usize, Vec<u32>)>,
}

impl Coverage {
    /// That of the limit which the most demands are within. The demands are the first rows.
    pub fn find(rows: &[&Row], demands: usize, stated: &[Row]) -> Option<Coverage> {
        let clauses = (0..demands).filter(|&row| rows[row].inequality.is_clause()).collect_vec();
        let coverage = |limit: &Row| {
            let pieces = limit.inequality.literals().map(|literal| !literal).collect_vec();
            let indices = |row: usize| {
                rows[row]
                    .inequality
                    .literals()
                    .map(|l| pieces.binary_search(&l).ok().map(|at| at as u32))
                    .collect()
            };
            let clauses = clauses.iter().filter_map(|&row| Some(row).zip(indices(row))).collect_vec();
            Some(Coverage { limit: rows.iter().position(|row| row.id == limit.id)?, pieces, clauses })
        };
        let longest = stated.iter().sorted_by_key(|limit| Reverse(limit.inequality.terms().len())).take(4);
        longest
            .filter_map(coverage)
            .filter(|found| found.clauses.len() > 1)
            .max_by_key(|found| found.clauses.len())
    }
}

/// Whether a row says that at most a few of its literals fail.
pub fn is_limit(row: &Row) -> bool {
    row.inequality.is_cardinality()
        && (2..=MOST_PIECES).contains(&row.inequality.slack())
        && row.inequality.degree() > 1
}

/// Whether every literal of a clause is one of the pieces that a limit counts.
pub fn within(limit: &Row) -> impl Fn(&Row) -> bool {
    let pieces: FxHashSet<Literal> = limit.inequality.literals().map(|literal| !literal).collect();
    move |clause| clause.inequality.literals().all(|literal| pieces.contains(&literal))
}
