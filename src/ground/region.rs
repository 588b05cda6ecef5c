//! `region` and `regions`. Spelling one out takes many gates, so that waits until nothing less will do.
//!
//! - A region of k squares lies within k - 1 steps of its seeds, so comparing its size takes only so many steps.
//! - So does all that a conjunction says of the region after it has limited its size.
//! - `region(S, T) == S` says that S is connected, once a hub is joined to T.
//! - A size that matters only on some condition is left as a quota, since there may be one for each square and size.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Grounder;
use super::builder::Grounded;
use super::number::Number;
use super::set::Set;
use super::terrain::{Flood, MOST_FLOODED, Patch, Terrain};
use super::value::{Operand, Value};
use crate::board::Moves;
use crate::logic::{Gate, Graph, Literal, Sum};

/// Smaller sizes are always spelt out, which takes few gates, and lets every engine reason about them.
const LEAST_QUOTA: usize = 5;

pub struct Region {
    terrain: Rc<Terrain>,
    flood: RefCell<Flood>,
}

#[derive(Clone)]
pub enum Tally {
    /// `count(region(S, T))`.
    Size(Rc<Region>),
    /// `regions(S)`.
    Parts(Rc<Terrain>),
}

/// A region's squares, as they are if a flood of some steps has come to its end.
pub struct Limited {
    key: Key,
    squares: Set,
}

/// The address of a region's terrain, and its seeds.
type Key = (*const Terrain, Patch);

#[derive(Default)]
pub struct Regions {
    terrains: IndexMap<(Rc<Moves>, Set), Rc<Terrain>>,
    spelt_out: FxHashMap<Key, Set>,
    /// By the literal that says that the flood has ended.
    limited: FxHashMap<Literal, Rc<Limited>>,
    /// What follows from the earlier parts of the conjunctions that are being read.
    pub assumed: Vec<Rc<Limited>>,
    /// Whether what is being read comes after an open premise, and nothing will be assumed of it.
    pub is_conditional: bool,
}

impl fmt::Debug for Region {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a region")
    }
}

impl fmt::Debug for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a tally")
    }
}

impl Region {
    fn key(&self) -> Key {
        (Rc::as_ptr(&self.terrain), self.flood.borrow().seeds().clone())
    }
}

impl Grounder<'_> {
    fn terrain(&mut self, arguments: &[Operand]) -> Grounded<Rc<Terrain>> {
        let key = self.steps_within(arguments)?;
        // A loop asks about the very same few sets again and again.
        let mut recent = self.regions.terrains.iter().rev().take(4);
        if let Some((_, known)) = recent.find(|(known, _)| known.1.is(&key.1) && known.0 == key.0) {
            return Ok(known.clone());
        }
        self.builder.spend(key.1.members().len() / 4)?;
        if let Some(known) = self.regions.terrains.get(&key) {
            return Ok(known.clone());
        }
        let terrain = Rc::new(self.survey(&key.0, key.1.clone())?);
        Ok(self.regions.terrains.entry(key).or_insert(terrain).clone())
    }

    /// What is fixed is worked out at once, and so is what a claim might carry into a measure.
    fn can_wait(&self, terrain: &Terrain) -> bool {
        !terrain.is_fixed && self.inquiry.is_none()
    }

    pub fn region(&mut self, arguments: &[Operand]) -> Grounded<Value> {
        let (from, within) = arguments.split_last().expect("the arguments have been counted");
        let terrain = self.terrain(within)?;
        let from = match from.value {
            Value::Square(point) => Set::fixed([point]),
            _ if from.value.serves_as_set() => self.set(from)?,
            _ => return Err(from.mismatch("a square or a set")),
        };
        let seeds = self.builder.intersection(&from, &terrain.set)?;
        let seeds =
            seeds.members().iter().filter_map(|&(point, holds)| Some((terrain.set.place(point)?, holds)));
        let region = Region { flood: Flood::new(seeds.collect()).into(), terrain };
        if self.can_wait(&region.terrain) && !region.flood.borrow().seeds().is_empty() {
            return Ok(Value::Region(Rc::new(region)));
        }
        self.region_squares(&region).map(Value::Set)
    }

    pub fn regions(&mut self, arguments: &[Operand]) -> Grounded<Value> {
        let terrain = self.terrain(arguments)?;
        match self.can_wait(&terrain) {
            true => Ok(Value::Tally(Tally::Parts(terrain))),
            false => self.spell_out(&Tally::Parts(terrain)).map(Value::from),
        }
    }

    pub fn region_squares(&mut self, region: &Region) -> Grounded<Set> {
        let key = region.key();
        self.builder.spend(key.1.len())?;
        let assumed = self.regions.assumed.iter().find(|limited| limited.key == key);
        if let Some(known) = assumed.map(|limited| &limited.squares).or(self.regions.spelt_out.get(&key)) {
            return Ok(known.clone());
        } else if key.1.is_empty() {
            return Ok(Set::default());
        }
        let reached = self.builder.flood_wholly(&region.terrain, &mut region.flood.borrow_mut())?;
        Ok(self.regions.spelt_out.entry(key).or_insert(region.terrain.squares(reached)).clone())
    }

    pub fn spell_out(&mut self, tally: &Tally) -> Grounded<Number> {
        let counted = match tally {
            Tally::Size(region) => self.region_squares(region)?.literals().collect(),
            Tally::Parts(terrain) if terrain.is_fixed => {
                vec![Literal::TRUE; terrain.parts(0..terrain.len()).len()]
            }
            Tally::Parts(terrain) => self.builder.links(terrain)?.is_last.clone(),
        };
        self.builder.linear(counted.into_iter().map(|literal| (1, literal)), 0)
    }

    pub fn tally_reaches(&mut self, tally: &Tally, bound: i64) -> Grounded<Literal> {
        match (tally, usize::try_from(bound)) {
            (_, Ok(0) | Err(_)) => Ok(Literal::TRUE),
            (Tally::Size(region), Ok(size)) if size > region.terrain.len() => Ok(Literal::FALSE),
            (Tally::Size(region), Ok(size)) => {
                if let Some(root) = self.quota_root(region, size) {
                    let graph = region.terrain.quota(root, size);
                    self.builder.spend(12 + graph.vertices().len() + graph.edges().len())?;
                    return Ok(self.builder.circuit.connected(graph));
                }
                let reached = self.within_steps(region, size - 1)?;
                self.builder.reify(Sum::count(reached.into_values()).at_least(bound))
            }
            _ => Ok(!self.tally_stays_within(tally, bound - 1)?),
        }
    }

    pub fn tally_stays_within(&mut self, tally: &Tally, bound: i64) -> Grounded<Literal> {
        match (tally, usize::try_from(bound)) {
            (_, Err(_)) => Ok(Literal::FALSE),
            (Tally::Size(_), Ok(0)) => Ok(!self.tally_reaches(tally, 1)?),
            (Tally::Size(region), Ok(size)) if size >= region.terrain.len() => Ok(Literal::TRUE),
            (Tally::Size(region), Ok(size)) if self.quota_root(region, size).is_some() => {
                Ok(!self.tally_reaches(tally, bound + 1)?)
            }
            (Tally::Size(region), Ok(size)) => {
                let (reached, has_ended) = self.limit(region, size - 1)?;
                let is_small = self.builder.reify(Sum::count(reached.literals()).at_most(bound))?;
                self.builder.both(has_ended, is_small)
            }
            (Tally::Parts(terrain), Ok(0)) => Ok(!self.builder.or(terrain.set.literals())?),
            (Tally::Parts(terrain), Ok(1)) => {
                self.is_connected(terrain.set.literals().collect(), terrain.edges.clone())
            }
            (Tally::Parts(_), _) => {
                let parts = self.spell_out(tally)?;
                self.builder.stays_within(&parts, bound)
            }
        }
    }

    /// The region's one seed, if comparing it with this size is best left as a quota.
    fn quota_root(&self, region: &Region, size: usize) -> Option<usize> {
        let (&root, &is_seed) = region.flood.borrow().seeds().iter().exactly_one().ok()?;
        let is_large = size >= LEAST_QUOTA && region.terrain.len() > MOST_FLOODED;
        (self.regions.is_conditional && is_large && is_seed == region.terrain.present(root)).then_some(root)
    }

    fn within_steps(&mut self, region: &Region, steps: usize) -> Grounded<Patch> {
        self.builder.flood(&region.terrain, &mut region.flood.borrow_mut(), steps)
    }

    /// The squares within so many steps, and whether they are the whole region.
    fn limit(&mut self, region: &Region, steps: usize) -> Grounded<(Set, Literal)> {
        let (reached, further) = (self.within_steps(region, steps)?, self.within_steps(region, steps + 1)?);
        let is_old = further.iter().map(|(vertex, &later)| {
            self.builder.either(!later, reached.get(vertex).copied().unwrap_or(Literal::FALSE))
        });
        let is_old: Vec<Literal> = is_old.try_collect()?;
        let (squares, has_ended) = (region.terrain.squares(reached), self.builder.and(is_old)?);
        self.regions
            .limited
            .insert(has_ended, Rc::new(Limited { key: region.key(), squares: squares.clone() }));
        Ok((squares, has_ended))
    }

    /// Notes what a part of a conjunction says of regions, for the parts after it. They matter only if it holds.
    pub fn assume(&mut self, part: Literal) {
        if self.regions.limited.is_empty() {
            return;
        }
        // That a flood has ended is a conjunct of `<=`, which is one of `==`.
        let mut conjuncts = vec![part];
        for _ in 0..3 {
            let Regions { limited, assumed, .. } = &mut self.regions;
            assumed.extend(conjuncts.iter().filter_map(|conjunct| limited.get(conjunct)).cloned());
            let inputs = |conjunct: &Literal| match self.builder.circuit.gate(conjunct.variable()) {
                Some(Gate::And(inputs)) if conjunct.is_positive() && inputs.len() == 2 => inputs.clone(),
                _ => Vec::new(),
            };
            conjuncts = conjuncts.iter().flat_map(inputs).collect();
        }
    }

    /// Whether `region(S, T)` holds all of `set`, if that is S.
    pub fn is_whole_region(&mut self, region: &Operand, set: &Operand) -> Grounded<Option<Literal>> {
        let Value::Region(region) = &region.value else { return Ok(None) };
        let terrain = &region.terrain;
        if self.set(set)? != terrain.set {
            return Ok(None);
        }
        let (mut vertices, mut edges, hub) =
            (terrain.set.literals().collect_vec(), terrain.edges.clone(), terrain.len());
        vertices.push(Literal::TRUE);
        for (&vertex, &is_seed) in region.flood.borrow().seeds() {
            if is_seed == terrain.present(vertex) {
                edges.push([vertex, hub]);
            } else {
                edges.extend([[vertex, vertices.len()], [hub, vertices.len()]]);
                vertices.push(is_seed);
            }
        }
        self.is_connected(vertices, edges).map(Some)
    }

    fn is_connected(&mut self, vertices: Vec<Literal>, edges: Vec<[usize; 2]>) -> Grounded<Literal> {
        self.builder.spend(vertices.len() + 4 * edges.len())?;
        Ok(self.builder.circuit.connected(Graph::new(&vertices, edges)))
    }
}
