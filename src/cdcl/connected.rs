//! That the present vertices of a graph are connected, as in semiexp's cspuz.
//!
//! One depth-first search from a present vertex, through those that are not absent, finds all that follows. A vertex
//! that it does not reach is absent, and an articulation point with present vertices on both sides is present (Hopcroft
//! and Tarjan, 1973). The reason is always a *cut*: a set of vertices that separates two others, so that if those two
//! are present, some vertex of the set is present too.

use super::trail::{Conflict, Constraint, Reason, Trail};
use crate::logic::{Graph, Literal};

/// Of a vertex that the search has not reached.
const UNSEEN: u32 = u32::MAX;

pub struct Connected {
    /// The constraint applies while this holds. It also stands for the vertices that are always present.
    guard: Literal,
    literals: Vec<Literal>,
    /// The neighbours of vertex v are from `starts[v]` to `starts[v + 1]`.
    neighbours: Vec<u32>,
    starts: Vec<u32>,
    /// The vertices that are not absent for good.
    possible: Vec<u32>,
    /// For each vertex, how many the search reached before it.
    numbers: Vec<u32>,
    path: Vec<Visit>,
}

/// A vertex on the search's path.
#[derive(Clone, Copy)]
struct Visit {
    vertex: u32,
    /// Its next neighbour, as an index into all of them.
    next: u32,
    /// The least number that its subtree has an edge to.
    low: u32,
    /// Whether its subtree has a present vertex.
    is_needed: bool,
}

/// Where a vertex lies, while a cut is being found.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Unknown,
    Inside,
    /// Absent, and next to the inside.
    Border,
    /// On the border, and next to the outside too.
    Cut,
    Outside,
}

/// The neighbours of each vertex in turn, and where those of each start.
pub fn adjacency(graph: &Graph) -> (Vec<u32>, Vec<u32>) {
    let vertices = graph.vertices().len();
    let mut starts = vec![0; vertices + 1];
    graph.edges().iter().flatten().for_each(|&end| starts[end] += 1);
    (0..vertices).for_each(|vertex| starts[vertex + 1] += starts[vertex]);
    let mut neighbours = vec![0; 2 * graph.edges().len()];
    for [from, to] in graph.edges().iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
        starts[from] -= 1;
        neighbours[starts[from] as usize] = to as u32;
    }
    (neighbours, starts)
}

impl Connected {
    pub fn new(guard: Literal, graph: &Graph) -> Connected {
        let vertices = graph.vertices().len();
        let (neighbours, starts) = adjacency(graph);
        let literals =
            graph.vertices().iter().map(|&own| if own == Literal::TRUE { guard } else { own }).collect();
        let (possible, numbers) = ((0..vertices as u32).collect(), vec![UNSEEN; vertices]);
        Connected { guard, literals, neighbours, starts, possible, numbers, path: Vec::new() }
    }

    /// The literals that it reads.
    pub fn scope(&self) -> impl Iterator<Item = Literal> {
        self.literals.iter().copied().chain([self.guard])
    }

    fn literal(&self, vertex: u32) -> Literal {
        self.literals[vertex as usize]
    }

    fn around(&self, vertex: u32) -> &[u32] {
        &self.neighbours[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }

    /// `index` is its own, for the reasons.
    pub fn propagate(&mut self, index: u32, trail: &mut Trail, ticks: &mut u64) -> Result<(), Conflict> {
        if !trail.is_true(self.guard) {
            return Ok(());
        } else if trail.level() == 0 {
            self.possible.retain(|&vertex| !trail.is_false(self.literals[vertex as usize]));
        }
        *ticks += 50 + 2 * self.possible.len() as u64;
        let Some(&root) = self.possible.iter().find(|&&vertex| trail.is_true(self.literal(vertex))) else {
            return Ok(());
        };
        let mut implied = self.articulation_points(root, trail, ticks);
        let reason = Reason::Lazy(Constraint::Connected(index));
        for &vertex in self.possible.iter().filter(|&&vertex| self.numbers[vertex as usize] == UNSEEN) {
            if trail.is_true(self.literal(vertex)) {
                return Err(Conflict { literal: !self.guard, reason });
            } else if trail.is_open(self.literal(vertex)) {
                implied.push(!self.literal(vertex));
            }
        }
        // Vertices may share a variable. If two of these clash, the next search finds the conflict.
        for literal in implied {
            if trail.is_open(literal) {
                trail.assign(literal, reason);
            }
        }
        Ok(())
    }

    /// Numbers the vertices that can be reached, and gives the literals of the open ones that present ones need.
    fn articulation_points(&mut self, root: u32, trail: &Trail, ticks: &mut u64) -> Vec<Literal> {
        let Connected { literals, neighbours, starts, numbers, path, .. } = self;
        self.possible.iter().for_each(|&vertex| numbers[vertex as usize] = UNSEEN);
        let (mut points, mut reached) = (Vec::new(), 1);
        let mut visit = Visit { vertex: root, next: starts[root as usize], low: 0, is_needed: true };
        numbers[root as usize] = 0;
        loop {
            if visit.next < starts[visit.vertex as usize + 1] {
                let vertex = neighbours[visit.next as usize];
                let (literal, number) = (literals[vertex as usize], numbers[vertex as usize]);
                visit.next += 1;
                if trail.is_false(literal) {
                    continue;
                } else if number != UNSEEN {
                    visit.low = visit.low.min(number);
                    continue;
                }
                path.push(visit);
                numbers[vertex as usize] = reached;
                visit = Visit {
                    vertex,
                    next: starts[vertex as usize],
                    low: reached,
                    is_needed: trail.is_true(literal),
                };
                reached += 1;
            } else if let Some(parent) = path.pop() {
                let literal = literals[parent.vertex as usize];
                if visit.is_needed && visit.low >= numbers[parent.vertex as usize] && trail.is_open(literal) {
                    points.push(literal);
                }
                visit = Visit {
                    low: parent.low.min(visit.low),
                    is_needed: parent.is_needed || visit.is_needed,
                    ..parent
                };
            } else {
                *ticks += 9 * u64::from(reached);
                return points;
            }
        }
    }

    /// Completes a clause of one literal. With that literal false, and the trail as it was before the literal was
    /// implied, two present vertices are apart.
    pub fn explain(&self, clause: &mut Vec<Literal>, trail: &Trail, ticks: &mut u64) {
        let implied = clause[0];
        let before = if trail.is_true(implied) { trail.position(implied.variable()) } else { usize::MAX };
        let is_false = |literal: Literal| literal == implied || trail.is_false_before(literal, before);
        let is_absent = |vertex: u32| is_false(self.literal(vertex));
        // The sooner a vertex was present, the further back the learnt clause jumps.
        let soonest_present = |sides: &[Side], side: Side| {
            let on_side = self.possible.iter().copied().filter(|&vertex| sides[vertex as usize] == side);
            let present = on_side.filter(|&vertex| is_false(!self.literal(vertex)));
            present.min_by_key(|&vertex| trail.position(self.literal(vertex).variable()))
        };
        let mut sides = vec![Side::Unknown; self.literals.len()];
        let first = soonest_present(&sides, Side::Unknown).expect("a vertex is present");
        let first_size = self.fill_inside(first, &mut sides, is_absent);
        let second = soonest_present(&sides, Side::Unknown).expect("another is apart from it");
        let mut other_sides = vec![Side::Unknown; self.literals.len()];
        let mut outer = second;
        if self.fill_inside(second, &mut other_sides, is_absent) < first_size {
            (sides, outer) = (other_sides, first);
        }
        let cut = self.fill_outside(outer, &mut sides);
        *ticks += 100 + 15 * self.literals.len() as u64;
        let ends = [!self.guard, !self.literal(first), !self.literal(second)];
        let others = cut.iter().map(|&vertex| self.literal(vertex)).chain(ends);
        clause.extend(others.filter(|&literal| literal != implied));
        debug_assert!(self.is_cut(&cut, first, second), "{clause:?} is no cut");
    }

    /// Marks the component of a vertex and its border, and gives the size of the border.
    fn fill_inside(&self, start: u32, sides: &mut [Side], is_absent: impl Fn(u32) -> bool) -> usize {
        let (mut pending, mut border) = (vec![start], 0);
        sides[start as usize] = Side::Inside;
        while let Some(vertex) = pending.pop() {
            for &next in self.around(vertex) {
                if sides[next as usize] != Side::Unknown {
                    continue;
                } else if is_absent(next) {
                    sides[next as usize] = Side::Border;
                    border += 1;
                } else {
                    sides[next as usize] = Side::Inside;
                    pending.push(next);
                }
            }
        }
        border
    }

    /// Gives the part of the border that a vertex outside can reach, present or not. None of it can be spared.
    fn fill_outside(&self, start: u32, sides: &mut [Side]) -> Vec<u32> {
        let (mut pending, mut cut) = (vec![start], Vec::new());
        sides[start as usize] = Side::Outside;
        while let Some(vertex) = pending.pop() {
            for &next in self.around(vertex) {
                if sides[next as usize] == Side::Unknown {
                    sides[next as usize] = Side::Outside;
                    pending.push(next);
                } else if sides[next as usize] == Side::Border {
                    sides[next as usize] = Side::Cut;
                    cut.push(next);
                }
            }
        }
        cut
    }

    fn is_cut(&self, cut: &[u32], from: u32, to: u32) -> bool {
        let mut sides = vec![Side::Unknown; self.literals.len()];
        self.fill_inside(from, &mut sides, |vertex| cut.contains(&vertex));
        sides[to as usize] == Side::Unknown
    }
}
