//! The order of the variables: across the board, in whichever direction keeps the frontier shortest.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::network::Network;
use crate::logic::{Inequality, Literal, UnionFind, Variable};
use crate::problem::Problem;

pub struct Order {
    /// By input or gate. The variables of one square share a position, and a gate takes that of its last input.
    pub positions: Vec<usize>,
    /// The longest cut.
    pub width: usize,
    /// The logarithm of the sum, over the cuts, of 2 to half their length: a rough measure of the states.
    score: f64,
}

/// The decision variables of a problem that has not been simplified, in the best order.
pub fn frontier_order(problem: &Problem) -> Vec<Variable> {
    let Order { positions, .. } = best_order(&Network::plain(problem));
    problem.layout.variables().sorted_by_key(|variable| positions[variable.index()]).collect()
}

/// Along each axis and along the diagonals. A diagonal order must be clearly better, since its cuts hold
/// fewer neighbours, which constrain each other, for their length.
pub fn best_order(network: &Network) -> Order {
    let (board, inputs) = (&network.layout.board, network.circuit.inputs());
    let open = (0..inputs).map(Variable::new).filter(|input| network.fixed[input.index()].is_none());
    let squares = open.map(|input| (input, network.squares(input))).collect_vec();
    // A sum over most of the board costs the same in any order.
    let rows = network.constraints.iter().filter(|row| 2 * row.terms().len() < squares.len().max(8));
    let rows = rows.map(|row| row.literals().map(Literal::variable).collect_vec());
    let needed = network.needed();
    let gates = network.circuit.gates().filter(|(gate, _)| needed[gate.index()]);
    let gates =
        gates.map(|(variable, gate)| gate.inputs().map(Literal::variable).chain([variable]).collect_vec());
    let scopes = gates.chain(rows).collect_vec();
    let mut components = UnionFind::new(network.circuit.variables());
    scopes
        .iter()
        .flat_map(|scope| scope.iter().tuple_windows())
        .for_each(|(a, b)| components.unite(a.index(), b.index()));
    let mut equal = equivalences(&network.constraints, network.circuit.variables());

    let points = board.squares().map(|square| board.coordinates(square)).collect_vec();
    let axes = (0..3).filter(|&axis| !points.iter().map(|point| point[axis]).all_equal()).rev().collect_vec();
    let along = axes.iter().permutations(axes.len()).map(|axes| {
        (1.0, points.iter().map(|point| axes.iter().map(|&&axis| point[axis]).collect_vec()).collect_vec())
    });
    let diagonal = |sign: i64| (1.2, points.iter().map(|&[x, y, z]| vec![y + sign * x, x, z]).collect_vec());
    let orders = along.chain([1, -1].map(diagonal)).cartesian_product([false, true]).map(
        |((handicap, keys), by_component)| {
            let mut ranks = vec![0; keys.len()];
            (0..keys.len())
                .sorted_by_key(|&square| &keys[square])
                .zip(0..)
                .for_each(|(square, rank)| ranks[square] = rank);
            // Equal variables are decided together, which folds the board along its symmetry.
            let mut firsts = vec![usize::MAX; inputs];
            for (input, squares) in &squares {
                let first = &mut firsts[equal.find(input.index())];
                *first = squares.iter().map(|square| ranks[square.index()]).fold(*first, usize::min);
            }
            let mut key = |input: Variable| {
                (
                    if by_component { components.find(input.index()) } else { 0 },
                    firsts[equal.find(input.index())],
                )
            };
            let keyed = squares.iter().map(|&(input, _)| (key(input), input)).sorted_unstable().collect_vec();
            let mut positions = vec![0; inputs];
            for (position, together) in keyed.chunk_by(|a, b| a.0 == b.0).enumerate() {
                together.iter().for_each(|(_, input)| positions[input.index()] = position);
            }
            for (_, gate) in network.circuit.gates() {
                positions
                    .push(gate.inputs().map(|input| positions[input.variable().index()]).max().unwrap_or(0));
            }
            measure(positions, &scopes, handicap)
        },
    );
    orders
        .reduce(|best, order| if order.score < 0.98 * best.score { order } else { best })
        .expect("there are orders")
}

/// A cut's length is the number of scopes that cross it or, if less, of the variables behind it that they hold.
fn measure(positions: Vec<usize>, scopes: &[Vec<Variable>], handicap: f64) -> Order {
    let mut changes = vec![[0i64; 2]; positions.iter().max().map_or(0, |last| last + 1)];
    let mut needed_until = positions.clone();
    let mut span = |measure: usize, first: usize, last: usize| {
        changes[first][measure] += 1;
        changes[last][measure] -= 1;
    };
    for scope in scopes {
        let Some((first, last)) = scope.iter().map(|v| positions[v.index()]).minmax().into_option() else {
            continue;
        };
        span(0, first, last);
        scope.iter().for_each(|v| needed_until[v.index()] = needed_until[v.index()].max(last));
    }
    positions.iter().zip(needed_until).for_each(|(&first, last)| span(1, first, last));
    let cuts = changes.iter().scan([0, 0], |open, change| {
        *open = [open[0] + change[0], open[1] + change[1]];
        Some(open[0].min(open[1]))
    });
    let (width, states) =
        cuts.fold((0, 2.0), |(width, states), cut| (width.max(cut), states + (cut as f64 / 2.0).exp2()));
    Order { positions, width: width as usize, score: states.log2() * handicap }
}

/// The classes of variables that pairs of clauses make equal.
fn equivalences(constraints: &[Inequality], variables: usize) -> UnionFind {
    let clauses = constraints.iter().filter(|row| row.is_clause());
    let pairs: FxHashSet<[Literal; 2]> =
        clauses.filter_map(|clause| clause.literals().collect_array()).collect();
    let mut classes = UnionFind::new(variables);
    for [a, b] in
        pairs.iter().filter(|&&[a, b]| a.is_positive() != b.is_positive() && pairs.contains(&[!a, !b]))
    {
        classes.unite(a.variable().index(), b.variable().index());
    }
    classes
}
