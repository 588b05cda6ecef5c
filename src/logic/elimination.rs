//! Vertex elimination, which turns connectivity into gates. Vertices leave a graph one by one, and a *link*
//! between two that remain says that a path joins them through eliminated vertices only.
//!
//! The order of elimination is not symmetric, so a symmetry of the vertices need not permute these gates.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Circuit, Literal};
use crate::error::{Error, Result};

/// The most links that one graph may need. Each costs up to four gates.
const MOST_LINKS: usize = 1_000_000;

/// A vertex taken out of a graph, and the vertices that were then its neighbours, in order.
pub struct Elimination<V> {
    pub vertex: V,
    pub neighbours: Vec<V>,
}

/// The minimum-degree order, which keeps the links few. `subject` is what an error calls the graph.
pub fn elimination_order<V: Ord + Copy>(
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

/// The links of a graph whose vertices are present when their literals hold.
pub struct Links {
    /// The vertices that have an edge, in order of elimination, each with its links to later ones.
    onward: Vec<(usize, Vec<(usize, Literal)>)>,
    /// For each vertex, whether it is present and has no link. Each component has one such: its last.
    pub is_last: Vec<Literal>,
}

impl Links {
    /// The lesser end of each edge comes first.
    pub fn new(
        circuit: &mut Circuit,
        vertices: &[Literal],
        edges: &[[usize; 2]],
        order: &[Elimination<usize>],
    ) -> Links {
        let mut links: FxHashMap<[usize; 2], Literal> =
            edges.iter().map(|&edge| (edge, circuit.and(edge.map(|end| vertices[end])))).collect();
        let (mut onward, mut is_last) = (Vec::new(), vertices.to_vec());
        for &Elimination { vertex, ref neighbours } in order {
            let own = neighbours.iter().map(|&other| (other, links[&[vertex.min(other), vertex.max(other)]]));
            let own = own.collect_vec();
            is_last[vertex] = circuit.and(own.iter().map(|&(_, link)| !link).chain([vertices[vertex]]));
            for [&(a, to_a), &(b, to_b)] in own.iter().array_combinations() {
                let (through, link) =
                    (circuit.and([to_a, to_b]), links.entry([a, b]).or_insert(Literal::FALSE));
                *link = circuit.or([through, *link]);
            }
            onward.push((vertex, own));
        }
        Links { onward, is_last }
    }

    pub fn len(&self) -> usize {
        self.onward.iter().map(|(_, links)| links.len()).sum()
    }

    /// For each vertex, whether its component has a seed. A seed must be present. The news travels up the links to
    /// the component's last vertex, and then down them again.
    pub fn spread(&self, circuit: &mut Circuit, mut seeds: Vec<Literal>) -> Vec<Literal> {
        for (vertex, links) in &self.onward {
            for &(later, link) in links {
                let passed = circuit.and([seeds[*vertex], link]);
                seeds[later] = circuit.or([seeds[later], passed]);
            }
        }
        for (vertex, links) in self.onward.iter().rev() {
            let passed = links.iter().map(|&(later, link)| circuit.and([seeds[later], link])).collect_vec();
            seeds[*vertex] = circuit.or(passed.into_iter().chain([seeds[*vertex]]));
        }
        seeds
    }
}
