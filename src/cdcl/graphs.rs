//! Which of the graphs that must be connected to search, and when.
//!
//! A search costs as much as its graph, so it comes after all other propagation. A graph whose searches find nothing
//! lets more and more turns go by, but never the last one, when every variable is assigned.

use super::connected::Connected;
use super::trail::{Conflict, Trail};
use crate::logic::Literal;

/// The most turns that a graph lets go by.
const LONGEST_WAIT: u64 = 256;

struct Entry {
    graph: Connected,
    /// Whether a variable that it reads has been assigned since its last search.
    is_stale: bool,
    /// How many searches in a row have found nothing.
    misses: u64,
    /// How many turns have gone by since the last.
    waited: u64,
}

#[derive(Default)]
pub struct Graphs {
    entries: Vec<Entry>,
    /// For each variable, the graphs that read it.
    readers: Vec<Vec<u32>>,
    stale: Vec<u32>,
    /// How many literals of the trail have been seen.
    head: usize,
}

impl Graphs {
    pub fn add(&mut self, graph: Connected, variables: usize) {
        let index = self.entries.len() as u32;
        self.readers.resize(variables, Vec::new());
        graph.scope().for_each(|literal| self.readers[literal.variable().index()].push(index));
        self.entries.push(Entry { graph, is_stale: true, misses: 0, waited: 0 });
        self.stale.push(index);
    }

    /// Stops at the first graph that implies something.
    pub fn propagate(&mut self, trail: &mut Trail, ticks: &mut u64) -> Result<(), Conflict> {
        if self.entries.is_empty() {
            return Ok(());
        }
        self.head = self.wake(trail.literals());
        *ticks += 3 * self.stale.len() as u64;
        let is_urgent = trail.level() == 0 || trail.literals().len() == trail.variables();
        for place in (0..self.stale.len()).rev() {
            let index = self.stale[place];
            let entry = &mut self.entries[index as usize];
            if !is_urgent && entry.waited < entry.misses.min(LONGEST_WAIT) {
                entry.waited += 1;
                continue;
            }
            let misses = std::mem::take(&mut entry.misses);
            entry.waited = 0;
            entry.graph.propagate(index, trail, ticks)?;
            entry.is_stale = false;
            self.stale.swap_remove(place);
            if trail.literals().len() > self.head {
                break;
            }
            entry.misses = misses + 1;
        }
        Ok(())
    }

    fn wake(&mut self, assigned: &[Literal]) -> usize {
        for literal in &assigned[self.head..] {
            for &index in self.readers.get(literal.variable().index()).into_iter().flatten() {
                if !std::mem::replace(&mut self.entries[index as usize].is_stale, true) {
                    self.stale.push(index);
                }
            }
        }
        assigned.len()
    }

    /// When the trail is cut to this length.
    pub fn undo(&mut self, kept: usize) {
        self.head = self.head.min(kept);
    }

    pub fn get(&self, index: u32) -> &Connected {
        &self.entries[index as usize].graph
    }
}
