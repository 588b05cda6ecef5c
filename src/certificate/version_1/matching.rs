//! Frozen: a large matching in a graph.

use std::collections::VecDeque;

/// Each vertex's partner. Vertices take their earliest free neighbour first, and keep it where they can.
pub fn matching(neighbours: &[Vec<usize>]) -> Vec<Option<usize>> {
    let mut partners = vec![None; neighbours.len()];
    for (vertex, others) in neighbours.iter().enumerate() {
        if partners[vertex].is_none()
            && let Some(&other) = others.iter().find(|&&other| partners[other].is_none())
        {
            (partners[vertex], partners[other]) = (Some(other), Some(vertex));
        }
    }
    for vertex in 0..neighbours.len() {
        if partners[vertex].is_none() && !neighbours[vertex].is_empty() {
            augment(neighbours, &mut partners, vertex);
        }
    }
    partners
}

/// Flips the shortest alternating path from `root` to another free vertex. Odd cycles may hide one.
fn augment(neighbours: &[Vec<usize>], partners: &mut [Option<usize>], root: usize) {
    let mut reached_from = vec![None; neighbours.len()];
    reached_from[root] = Some(root);
    let mut queue = VecDeque::from([root]);
    while let Some(vertex) = queue.pop_front() {
        for &other in &neighbours[vertex] {
            if reached_from[other].is_some() {
                continue;
            }
            reached_from[other] = Some(vertex);
            let Some(partner) = partners[other] else {
                let mut end = Some(other);
                while let Some((free, from)) = end.and_then(|free| Some((free, reached_from[free]?))) {
                    end = partners[from].replace(free);
                    partners[free] = Some(from);
                }
                return;
            };
            reached_from[partner] = Some(other);
            queue.push_back(partner);
        }
    }
}
