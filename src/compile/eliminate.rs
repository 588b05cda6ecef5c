//! Vertex elimination, which turns connectivity into gates. Vertices leave a graph one by one, and a *link*
//! between two that remain says that a path joins them through eliminated vertices only.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::logic::{Circuit, Gate, Graph, Inequality, Literal, Sum};
use crate::problem::{Constraint, Problem, Source};

/// The most links that one graph may need. Each costs up to four gates.
const MOST_LINKS: usize = 1_000_000;

/// A vertex taken out of a graph, and the vertices that were then its neighbours, in order.
pub(super) struct Elimination<V> {
    pub vertex: V,
    pub neighbours: Vec<V>,
}

/// The minimum-degree order, which keeps the links few. `subject` is what an error calls the graph.
pub(super) fn elimination_order<V: Ord + Copy>(
    edges: impl Iterator<Item = [V; 2]>,
    subject: &str,
) -> Result<Vec<Elimination<V>>> {
    let mut graph: BTreeMap<V, BTreeSet<V>> = BTreeMap::new();
    for [a, b] in edges.filter(|[a, b]| a != b) {
        graph.entry(a).or_default().insert(b);
        graph.entry(b).or_default().insert(a);
    }
    let mut queue: BTreeSet<_> = graph.iter().map(|(&vertex, near)| (near.len(), vertex)).collect();
    let (mut order, mut links) = (Vec::new(), 0);
    while let Some((degree, vertex)) = queue.pop_first() {
        links += degree * degree.saturating_sub(1) / 2;
        if links > MOST_LINKS {
            return Err(Error::Input(format!(
                "{subject} is too large to write as a formula: saying that it is connected takes more than \
                 the limit of {MOST_LINKS} links between squares"
            )));
        }
        let neighbours = Vec::from_iter(graph.remove(&vertex).unwrap_or_default());
        for &neighbour in &neighbours {
            let near = graph.entry(neighbour).or_default();
            queue.remove(&(near.len(), neighbour));
            near.extend(neighbours.iter().filter(|&&other| other != neighbour));
            near.remove(&vertex);
            queue.insert((near.len(), neighbour));
        }
        order.push(Elimination { vertex, neighbours });
    }
    Ok(order)
}

impl Problem {
    /// The same placements, with each [`Gate::Connected`] constrained to equal a new gate that is built of plain
    /// ones. An encoder may then leave that kind of gate undefined. Variables and constraints keep their numbers.
    pub fn with_connectivity_defined(&self) -> Result<Cow<'_, Problem>> {
        let mut problem = Cow::Borrowed(self);
        for (variable, gate) in self.circuit.gates() {
            let Gate::Connected(graph) = gate else { continue };
            let Problem { circuit, constraints, .. } = problem.to_mut();
            let (own, plain) = (variable.positive(), is_connected(circuit, graph)?);
            let clauses = [[own, !plain], [!own, plain]].map(Inequality::clause).into_iter();
            let clauses = clauses.filter(|clause| clause.as_constant() != Some(true));
            constraints
                .extend(clauses.map(|inequality| Constraint { inequality, source: Source::Definition }));
        }
        Ok(problem)
    }
}

/// Each component has one vertex that is eliminated last, and only that one then has no link. So the graph is
/// connected if at most one present vertex has none.
fn is_connected(circuit: &mut Circuit, graph: &Graph) -> Result<Literal> {
    let vertices = graph.vertices();
    let mut links: FxHashMap<[usize; 2], Literal> =
        graph.edges().iter().map(|&edge| (edge, circuit.and(edge.map(|end| vertices[end])))).collect();
    let mut is_last = vertices.to_vec();
    for Elimination { vertex, neighbours } in elimination_order(graph.edges().iter().copied(), "a set")? {
        let own = neighbours.iter().map(|&other| (other, links[&[vertex.min(other), vertex.max(other)]]));
        let own = own.collect_vec();
        is_last[vertex] = circuit.and(own.iter().map(|&(_, link)| !link).chain([vertices[vertex]]));
        for [&(a, to_a), &(b, to_b)] in own.iter().array_combinations() {
            let (through, link) = (circuit.and([to_a, to_b]), links.entry([a, b]).or_insert(Literal::FALSE));
            *link = circuit.or([through, *link]);
        }
    }
    Ok(circuit.reify(Sum::count(is_last).at_most(1)))
}
