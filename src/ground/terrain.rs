//! A set as a graph under some moves, and what can be reached within it.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Grounder;
use super::builder::{Builder, Grounded};
use super::set::Set;
use crate::board::Moves;
use crate::logic::{Graph, Links, Literal, Quota, elimination_order};

/// Up to so many squares, a flood is followed step by step to its end. That is symmetric, but quadratic.
pub const MOST_FLOODED: usize = 36;

/// Its vertices are the places of the set's members.
pub struct Terrain {
    pub set: Set,
    pub is_fixed: bool,
    /// The lesser end of each comes first.
    pub edges: Vec<[usize; 2]>,
    neighbours: Vec<Vec<usize>>,
    links: OnceCell<Links>,
}

/// Some vertices, each with a condition.
pub type Patch = BTreeMap<usize, Literal>;

/// What steps within a terrain reach from some seeds.
pub struct Flood {
    /// The seeds, and then for each step the vertices whose conditions it changes.
    waves: Vec<Patch>,
    /// After the last of them.
    reached: Patch,
}

impl Terrain {
    pub fn len(&self) -> usize {
        self.neighbours.len()
    }

    pub fn present(&self, vertex: usize) -> Literal {
        self.set.members()[vertex].1
    }

    pub fn squares(&self, patch: impl IntoIterator<Item = (usize, Literal)>) -> Set {
        Set::sorted(patch.into_iter().map(|(vertex, holds)| (self.set.members()[vertex].0, holds)))
    }

    /// That the root's part has so many vertices. Only those within one step fewer matter.
    pub fn quota(&self, root: usize, least: usize) -> Graph {
        let (mut near, mut wave) = (IndexSet::<usize, FxBuildHasher>::from_iter([root]), 0..1);
        for _ in 1..least {
            wave.clone().for_each(|place| near.extend(&self.neighbours[near[place]]));
            wave = wave.end..near.len();
        }
        near.sort_unstable();
        let onward = |(from, &vertex): (usize, &usize)| {
            let later = self.neighbours[vertex].iter().filter(move |&&other| other > vertex);
            later.filter_map(|other| near.get_index_of(other)).map(move |to| [from, to])
        };
        let vertices = near.iter().map(|&vertex| self.present(vertex)).collect_vec();
        let quota = Quota { root: near.get_index_of(&root), least };
        Graph::with_quota(&vertices, near.iter().enumerate().flat_map(onward), Some(quota))
    }

    /// The vertices of each part that has one of `starts`, if all are present.
    pub fn parts(&self, starts: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
        let (mut parts, mut seen) = (Vec::new(), FxHashSet::default());
        for start in starts {
            let (mut pending, mut part) = (vec![start], Vec::new());
            while let Some(vertex) = pending.pop() {
                if seen.insert(vertex) {
                    part.push(vertex);
                    pending.extend(&self.neighbours[vertex]);
                }
            }
            parts.extend((!part.is_empty()).then_some(part));
        }
        parts
    }
}

impl Flood {
    pub fn new(seeds: Patch) -> Flood {
        Flood { waves: vec![seeds.clone()], reached: seeds }
    }

    pub fn seeds(&self) -> &Patch {
        &self.waves[0]
    }
}

impl Grounder<'_> {
    pub fn survey(&mut self, moves: &Moves, set: Set) -> Grounded<Terrain> {
        let (board, mut edges) = (self.board()?, Vec::new());
        for (from, &(point, _)) in set.members().iter().enumerate() {
            let square = self.locate(point, self.builder.here)?;
            for (offset, range) in moves.ranges() {
                for to in board.ray(square, offset).take(range) {
                    self.builder.spend(4)?;
                    edges.extend(set.place(board.point(to)).map(|to| [from.min(to), from.max(to)]));
                }
            }
        }
        let edges = edges.into_iter().filter(|[a, b]| a != b).sorted_unstable().dedup().collect_vec();
        let mut neighbours = vec![Vec::new(); set.members().len()];
        edges.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).for_each(|[from, to]| neighbours[from].push(to));
        Ok(Terrain { is_fixed: set.is_fixed(), set, edges, neighbours, links: OnceCell::new() })
    }
}

impl Builder {
    /// What so many steps reach.
    pub fn flood(&mut self, terrain: &Terrain, flood: &mut Flood, steps: usize) -> Grounded<Patch> {
        while let Some(last) =
            flood.waves.last().filter(|last| flood.waves.len() <= steps && !last.is_empty())
        {
            let near = last.keys().flat_map(|&vertex| &terrain.neighbours[vertex]).sorted_unstable().dedup();
            let mut wave = Patch::new();
            for &vertex in near {
                let ways = terrain.neighbours[vertex].iter().filter_map(|other| flood.reached.get(other));
                let seed = flood.seeds().get(&vertex);
                if seed != Some(&terrain.present(vertex)) {
                    let is_near = self.or(ways.chain(seed).copied())?;
                    wave.insert(vertex, self.both(terrain.present(vertex), is_near)?);
                }
            }
            wave.retain(|vertex, holds| {
                *holds != flood.reached.get(vertex).copied().unwrap_or(Literal::FALSE)
            });
            flood.reached.extend(&wave);
            flood.waves.push(wave);
        }
        self.spend(flood.reached.len())?;
        if flood.waves.len() <= steps + 1 {
            return Ok(flood.reached.clone());
        }
        Ok(flood.waves[..=steps].iter().flatten().map(|(&vertex, &holds)| (vertex, holds)).collect())
    }

    /// What any number of steps reach.
    pub fn flood_wholly(&mut self, terrain: &Terrain, flood: &mut Flood) -> Grounded<Patch> {
        let seed = |vertex: &usize| flood.seeds().get(vertex).copied().unwrap_or(Literal::FALSE);
        if terrain.is_fixed {
            let mut reached = Patch::new();
            for part in terrain.parts(flood.seeds().keys().copied()) {
                self.spend(4 * part.len())?;
                let has_seed = self.or(part.iter().map(seed))?;
                reached.extend(part.into_iter().map(|vertex| (vertex, has_seed)));
            }
            Ok(reached)
        } else if terrain.len() <= MOST_FLOODED {
            self.flood(terrain, flood, terrain.len() - 1)
        } else {
            let links = self.links(terrain)?;
            self.spend(40 * links.len())?;
            let seeds = (0..terrain.len()).map(|vertex| seed(&vertex)).collect();
            Ok(links.spread(&mut self.circuit, seeds).into_iter().enumerate().collect())
        }
    }

    pub fn links<'t>(&mut self, terrain: &'t Terrain) -> Grounded<&'t Links> {
        if let Some(known) = terrain.links.get() {
            return Ok(known);
        }
        let order = elimination_order(terrain.edges.iter().copied(), "a set");
        let order = order.map_err(|refusal| self.here.mistake(refusal.to_string()))?;
        self.spend(order.iter().map(|step| 14 * (1 + step.neighbours.len().pow(2))).sum())?;
        let vertices = terrain.set.literals().collect_vec();
        Ok(terrain.links.get_or_init(|| Links::new(&mut self.circuit, &vertices, &terrain.edges, &order)))
    }
}
