//! The number of a graph's components as plain gates, by vertex elimination in the order of a diagram.
//!
//! A *link* says that two vertices are joined, directly or through eliminated ones. Each component has one vertex that
//! is eliminated last, and only that one then has no link. A vertex goes as soon as its edges are decided, so the links
//! that matter at any time are those of the frontier.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::logic::{Circuit, Literal, Sum};

/// A frontier that needs more would give no diagram of a useful size.
const MOST_LINKS: usize = 1_000_000;

pub struct Edge {
    pub ends: [usize; 2],
    /// It implies that both ends are present.
    pub is_present: Literal,
    /// The place in the order at which that is decided.
    pub place: usize,
}

pub fn components(circuit: &mut Circuit, vertices: &[Literal], edges: &[Edge]) -> Result<Sum> {
    let mut places = vec![0; vertices.len()];
    for edge in edges {
        edge.ends.iter().for_each(|&end| places[end] = places[end].max(edge.place));
    }
    let order = (0..vertices.len()).sorted_by_key(|&vertex| places[vertex]).collect_vec();
    let mut turns = vec![0; vertices.len()];
    order.iter().enumerate().for_each(|(turn, &vertex)| turns[vertex] = turn);

    // By turn, and then by a later turn: the ways in which those two vertices may be joined.
    let mut ways = vec![BTreeMap::<usize, Vec<Literal>>::new(); vertices.len()];
    for Edge { ends, is_present, .. } in edges.iter().filter(|edge| edge.ends[0] != edge.ends[1]) {
        let [a, b] = ends.map(|end| turns[end]);
        ways[a.min(b)].entry(a.max(b)).or_default().push(*is_present);
    }
    let (mut is_last, mut made) = (Vec::new(), 0);
    for (turn, &vertex) in order.iter().enumerate() {
        let own = std::mem::take(&mut ways[turn]);
        let links = own.into_iter().map(|(other, ways)| (other, circuit.or(ways))).collect_vec();
        made += links.len() * links.len() / 2;
        if made > MOST_LINKS {
            return Err(Error::TooLarge("the board is too wide for a diagram of connected things".into()));
        }
        is_last.push(circuit.and(links.iter().map(|&(_, link)| !link).chain([vertices[vertex]])));
        for [&(a, to_a), &(b, to_b)] in links.iter().array_combinations() {
            ways[a].entry(b).or_default().push(circuit.and([to_a, to_b]));
        }
    }
    Ok(Sum::count(is_last))
}
