//! The states before each layer, and the transitions between them.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::residuals::{Id, Outcome, Residuals, Use};
use crate::error::{Error, Result};
use crate::runtime::{Context, Ticks};

/// What it takes to find a state and write its lemma: for the state, and for each residual that it has or uses.
pub const TICKS_PER_STATE: Ticks = 2_000;
const TICKS_PER_RESIDUAL: Ticks = 40;
/// The bytes of that lemma, in the same way.
const BYTES_PER_STATE: u64 = 110;
const BYTES_PER_RESIDUAL: u64 = 8;
const STATES_PER_CHECK: usize = 1024;
/// The later layers are taken to be this many times smaller than the latest, on average.
const OPTIMISM: Ticks = 3;

pub struct State {
    pub residuals: Box<[Id]>,
    /// What the later layers must still save, on the best way here.
    pub need: i64,
    /// By the value of the layer's input, the index of a state before the next layer.
    pub next: [Option<u32>; 2],
}

pub struct Layers {
    /// The last has at most the one state in which every row is met.
    pub states: Vec<Vec<State>>,
    /// By residual, and by the value of its first variable: whether some transition takes that step.
    pub is_used: Vec<[bool; 2]>,
    /// About the length of a lemma for each state.
    pub bytes: u64,
}

/// What the states are for.
#[derive(Clone, Copy)]
pub enum Purpose {
    /// Every completion of a state matters.
    Count,
    /// To show that the rows cannot be met while so much is saved. A state may then stand in for a harder one.
    Refute { need: i64 },
}

type Found = IndexMap<Box<[Id]>, i64, FxBuildHasher>;

impl Layers {
    pub fn of(residuals: &Residuals, purpose: Purpose, context: Context) -> Result<Layers> {
        let need = if let Purpose::Refute { need } = purpose { need.max(0) } else { 0 };
        let mut states = vec![State { residuals: Box::default(), need, next: [None; 2] }];
        let is_used = vec![[false; 2]; residuals.all.len()];
        let mut layers = Layers { states: Vec::new(), is_used, bytes: 0 };
        let mut savings_left: i64 = residuals.savings.iter().flatten().map(|term| term.weight).sum();
        for (layer, levels) in residuals.layers.iter().enumerate() {
            savings_left -=
                residuals.savings[levels.clone()].iter().flatten().map(|it| it.weight).sum::<i64>();
            let before = context.used();
            let found = layers.expand(residuals, layer, &mut states, savings_left, context)?;
            let layers_left = (residuals.layers.len() - layer) as Ticks;
            let foreseen = context.used() + (context.used() - before) * layers_left / OPTIMISM;
            if context.deadline.is_some_and(|deadline| foreseen > deadline) {
                return Err(Error::OutOfWork);
            }
            let stand_ins = match purpose {
                Purpose::Count => (0..found.len()).collect(),
                Purpose::Refute { .. } => stand_ins(&found),
            };
            let next = keep(found, &stand_ins, &mut states);
            layers.states.push(std::mem::replace(&mut states, next));
        }
        layers.states.push(states);
        context.count("states", layers.states.iter().map(|states| states.len() as u64).sum());
        Ok(layers)
    }

    /// The states after a layer, each with its least need.
    fn expand(
        &mut self,
        residuals: &Residuals,
        layer: usize,
        states: &mut [State],
        savings_left: i64,
        context: Context,
    ) -> Result<Found> {
        let (mut found, mut next, mut uses) = (Found::default(), Vec::new(), Vec::new());
        for states in states.chunks_mut(STATES_PER_CHECK) {
            let mut size = 0;
            for state in states.iter_mut() {
                size += state.residuals.len();
                for value in [false, true] {
                    next.clear();
                    next.extend_from_slice(&state.residuals);
                    let outcome = residuals.advance(layer, value, &mut next, &mut uses);
                    size += uses.len();
                    for step in &uses {
                        if let Use::Step(id, value) = *step {
                            self.is_used[id as usize][usize::from(value)] = true;
                        }
                    }
                    let Outcome::Open(saved) = outcome else { continue };
                    let need = (state.need - saved).max(0);
                    if need <= savings_left {
                        let index = found.get_index_of(&next[..]);
                        let index = index.unwrap_or_else(|| found.insert_full(next[..].into(), need).0);
                        found[index] = need.min(found[index]);
                        state.next[usize::from(value)] = Some(index as u32);
                    }
                }
            }
            self.bytes += BYTES_PER_STATE * states.len() as u64 + BYTES_PER_RESIDUAL * size as u64;
            context.spend(TICKS_PER_STATE * states.len() as Ticks + TICKS_PER_RESIDUAL * size as Ticks)?;
            context.reserve(100 * found.len())?;
        }
        Ok(found)
    }
}

/// For each state, one with no more residuals and no greater need. Whatever rules that out rules this out.
fn stand_ins(found: &Found) -> Vec<usize> {
    let (mut stand_ins, mut fewer) = ((0..found.len()).collect_vec(), Vec::new());
    for (index, (state, need)) in found.iter().enumerate().sorted_by_key(|(_, (state, _))| state.len()) {
        for without in 0..state.len() {
            fewer.clear();
            fewer.extend_from_slice(&state[..without]);
            fewer.extend_from_slice(&state[without + 1..]);
            let Some(other) = found.get_index_of(&fewer[..]).map(|other| stand_ins[other]) else { continue };
            if found[other] <= *need {
                stand_ins[index] = other;
                break;
            }
        }
    }
    stand_ins
}

/// The states that stand for themselves. The transitions from `before` are led to those.
fn keep(found: Found, stand_ins: &[usize], before: &mut [State]) -> Vec<State> {
    let (mut kept, mut places) = (Vec::new(), Vec::new());
    for (index, (residuals, need)) in found.into_iter().enumerate() {
        places.push(kept.len() as u32);
        if stand_ins[index] == index {
            kept.push(State { residuals, need, next: [None; 2] });
        }
    }
    for next in before.iter_mut().flat_map(|state| &mut state.next).flatten() {
        *next = places[stand_ins[*next as usize]];
    }
    kept
}
