//! An ordered decision diagram in which every path decides every variable, and the count of its paths.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::logic::{Sum, Variable};
use crate::problem::Signed;

/// The numbers of the two leaves. The nodes follow them.
pub const REJECT: usize = 0;
pub const ACCEPT: usize = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    pub variable: Variable,
    /// Where a path goes if the variable fails, and if it holds.
    pub children: [usize; 2],
}

/// Invariant: the nodes come in layers, one for each variable, the last variable first. A child is [`REJECT`], or is
/// in the layer just before; for the first layer that is [`ACCEPT`]. The root is [`REJECT`], or is in the last layer.
#[derive(Clone, Debug, Default)]
pub struct Diagram {
    /// The node with the number 2 is the first.
    pub nodes: Vec<Node>,
    pub root: usize,
}

/// What a path's variables add to the cost, and to the value that totals are counted by.
pub struct Scores {
    pub constant: [i64; 2],
    /// What each variable adds if it holds.
    pub weights: BTreeMap<Variable, [i64; 2]>,
}

/// The cheapest of some paths.
#[derive(Clone, Default)]
pub struct Cheapest {
    pub cost: i64,
    /// How many have each value. It is empty if there is no path.
    pub paths: BTreeMap<i64, BigUint>,
}

impl Scores {
    pub fn new(cost: &Sum, by: &Sum) -> Scores {
        let mut scores = Scores { constant: [0; 2], weights: BTreeMap::new() };
        for (column, sum) in [cost, by].into_iter().enumerate() {
            let Signed { coefficients, constant } = sum.into();
            scores.constant[column] = constant;
            for (weight, variable) in coefficients {
                scores.weights.entry(variable).or_default()[column] = weight;
            }
        }
        scores
    }
}

impl Cheapest {
    /// Adds other paths, each with these scores more.
    fn add(&mut self, other: &Cheapest, [cost, value]: [i64; 2]) {
        if other.paths.is_empty() {
            return;
        }
        let cost = other.cost + cost;
        match cost.cmp(&self.cost) {
            Ordering::Greater if !self.paths.is_empty() => return,
            Ordering::Less => self.paths.clear(),
            _ => {}
        }
        self.cost = cost;
        for (own, paths) in &other.paths {
            *self.paths.entry(own + value).or_default() += paths;
        }
    }
}

impl Diagram {
    /// Of the paths from the root to [`ACCEPT`].
    pub fn cheapest(&self, scores: &Scores) -> Cheapest {
        let [cost, value] = scores.constant;
        let mut below = vec![Cheapest { cost, paths: [(value, 1u8.into())].into() }];
        let mut first_below = ACCEPT;
        for layer in self.nodes.chunk_by(|a, b| a.variable == b.variable) {
            let weights = scores.weights.get(&layer[0].variable).copied().unwrap_or_default();
            let through = |node: &Node| {
                let mut cheapest = Cheapest::default();
                for (child, weights) in node.children.into_iter().zip([[0; 2], weights]) {
                    if child != REJECT {
                        cheapest.add(&below[child - first_below], weights);
                    }
                }
                cheapest
            };
            let own = layer.iter().map(through).collect();
            first_below += below.len();
            below = own;
        }
        if self.root == REJECT { Cheapest::default() } else { below.swap_remove(self.root - first_below) }
    }
}
