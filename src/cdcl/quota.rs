//! That the component of one vertex has at least so many vertices, or that it has fewer.
//!
//! Each search stops once it has seen that many. A component is too small because of the absent vertices round it,
//! and too large because of some of its own.

use super::trail::{Conflict, Constraint, Reason, Trail};
use crate::logic::{Graph, Literal, Quota};

/// All the quotas. They are many and small, and most are idle, so they wake apart from the connected graphs.
#[derive(Default)]
pub struct Quotas {
    entries: Vec<Entry>,
    /// For each variable, the entries that read it.
    readers: Vec<Vec<u32>>,
    /// For each entry, its guard and its root. It is idle unless both hold.
    triggers: Vec<[Literal; 2]>,
    is_stale: Vec<bool>,
    stale: Vec<u32>,
    /// How many literals of the trail have been seen.
    head: usize,
    search: Search,
}

struct Entry {
    /// Also stands for the vertices that are always present.
    guard: Literal,
    /// Whether the quota must be met, or else missed.
    is_met: bool,
    root: u32,
    least: usize,
    literals: Vec<Literal>,
    /// The neighbours of vertex v are from `starts[v]` to `starts[v + 1]`.
    neighbours: Vec<u32>,
    starts: Vec<u32>,
}

/// A breadth-first search, whose buffers are kept.
#[derive(Default)]
struct Search {
    inside: Vec<u32>,
    border: Vec<u32>,
    is_seen: Vec<bool>,
}

impl Search {
    /// Spreads from the root through the vertices whose literals pass, and gives how many it found, up to `most`.
    fn run(
        &mut self,
        entry: &Entry,
        most: usize,
        passes: impl Fn(Literal) -> bool,
        ticks: &mut u64,
    ) -> usize {
        self.inside
            .drain(..)
            .chain(self.border.drain(..))
            .for_each(|seen| self.is_seen[seen as usize] = false);
        let (mut arrivals, mut next) = (std::slice::from_ref(&entry.root), 0);
        loop {
            for &vertex in arrivals {
                if self.inside.len() < most && !std::mem::replace(&mut self.is_seen[vertex as usize], true) {
                    let side = if passes(entry.literals[vertex as usize]) {
                        &mut self.inside
                    } else {
                        &mut self.border
                    };
                    side.push(vertex);
                }
            }
            if next == self.inside.len() || self.inside.len() == most {
                *ticks += 30 + 25 * next as u64;
                return self.inside.len();
            }
            let vertex = self.inside[next] as usize;
            arrivals = &entry.neighbours[entry.starts[vertex] as usize..entry.starts[vertex + 1] as usize];
            next += 1;
        }
    }
}

impl Entry {
    fn literals(&self, vertices: &[u32]) -> impl Iterator<Item = Literal> {
        vertices.iter().map(|&vertex| self.literals[vertex as usize])
    }

    /// What follows while the guard and the root hold. In a conflict, that is that the guard fails.
    fn implied(&self, search: &mut Search, trail: &Trail, ticks: &mut u64) -> Vec<Literal> {
        if search.run(self, self.least, |literal| trail.is_true(literal), ticks) == self.least {
            return if self.is_met { Vec::new() } else { vec![!self.guard] };
        }
        let mut exits: Vec<Literal> =
            self.literals(&search.border).filter(|&exit| trail.is_open(exit)).collect();
        if !self.is_met {
            exits.retain(|&exit| {
                search.run(self, self.least, |l| l == exit || trail.is_true(l), ticks) == self.least
            });
            return exits.into_iter().map(|exit| !exit).collect();
        }
        let room = search.run(self, self.least + 1, |literal| !trail.is_false(literal), ticks);
        if room < self.least {
            return vec![!self.guard];
        } else if room == self.least {
            return self.literals(&search.inside).collect();
        }
        exits.retain(|&exit| {
            search.run(self, self.least, |l| l != exit && !trail.is_false(l), ticks) < self.least
        });
        exits
    }
}

impl Quotas {
    /// While `guard` holds, the graph's quota is met if `is_met`, and is missed otherwise.
    pub fn add(&mut self, graph: &Graph, guard: Literal, is_met: bool, variables: usize) {
        let Some(Quota { root: Some(root), least }) = graph.quota() else {
            unreachable!("it is no constant")
        };
        let (neighbours, starts) = super::connected::adjacency(graph);
        let literals: Vec<Literal> =
            graph.vertices().iter().map(|&own| if own == Literal::TRUE { guard } else { own }).collect();
        let index = self.entries.len() as u32;
        self.readers.resize(variables, Vec::new());
        for literal in literals.iter().filter(|&&literal| literal != guard).chain([&guard]) {
            self.readers[literal.variable().index()].push(index);
        }
        self.search.is_seen.resize(self.search.is_seen.len().max(literals.len()), false);
        self.triggers.push([guard, literals[root]]);
        self.entries.push(Entry { guard, is_met, root: root as u32, least, literals, neighbours, starts });
        self.is_stale.push(true);
        self.stale.push(index);
    }

    /// Stops at the first entry that implies something. Other clauses must say that a quota that is met has its root.
    pub fn propagate(&mut self, trail: &mut Trail, ticks: &mut u64) -> Result<(), Conflict> {
        if self.entries.is_empty() {
            return Ok(());
        }
        let is_busy =
            |trail: &Trail, [guard, root]: [Literal; 2]| trail.is_true(root) && trail.is_true(guard);
        for literal in &trail.literals()[self.head..] {
            let readers = self.readers.get(literal.variable().index()).map_or(&[][..], Vec::as_slice);
            *ticks += 2 * readers.len() as u64;
            for &index in readers.iter().filter(|&&index| is_busy(trail, self.triggers[index as usize])) {
                if !std::mem::replace(&mut self.is_stale[index as usize], true) {
                    self.stale.push(index);
                }
            }
        }
        self.head = trail.literals().len();
        while let Some(&index) = self.stale.last().filter(|_| trail.literals().len() == self.head) {
            if is_busy(trail, self.triggers[index as usize]) {
                let (entry, reason) = (&self.entries[index as usize], Reason::Lazy(Constraint::Quota(index)));
                // Vertices may share a variable. If two of these clash, the next search finds the conflict.
                for literal in entry.implied(&mut self.search, trail, ticks) {
                    if literal == !entry.guard {
                        return Err(Conflict { literal, reason });
                    } else if trail.is_open(literal) {
                        trail.assign(literal, reason);
                    }
                }
            }
            self.is_stale[index as usize] = false;
            self.stale.pop();
        }
        Ok(())
    }

    /// When the trail is cut to this length.
    pub fn undo(&mut self, kept: usize) {
        self.head = self.head.min(kept);
    }

    /// Completes a clause of one literal. With that literal false, and the trail as it was before the literal was
    /// implied, the component has the wrong size.
    pub fn explain(&mut self, index: u32, clause: &mut Vec<Literal>, trail: &Trail, ticks: &mut u64) {
        let (entry, implied) = (&self.entries[index as usize], clause[0]);
        let before = if trail.is_true(implied) { trail.position(implied.variable()) } else { usize::MAX };
        let is_false = |literal: Literal| literal == implied || trail.is_false_before(literal, before);
        let passes = |literal: Literal| if entry.is_met { !is_false(literal) } else { is_false(!literal) };
        let size = self.search.run(entry, entry.least, passes, ticks);
        debug_assert_eq!(size < entry.least, entry.is_met, "the size is not wrong");
        let mut others: Vec<Literal> = match entry.is_met {
            true => entry.literals(&self.search.border).collect(),
            false => entry.literals(&self.search.inside).map(|literal| !literal).collect(),
        };
        others.push(!entry.guard);
        others.sort_unstable();
        others.dedup();
        clause.extend(others.into_iter().filter(|&literal| literal != implied));
    }
}
