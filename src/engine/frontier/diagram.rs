//! The decision diagram of a program: every layer's states, with an arc for each transition.
//!
//! Each path from the root to the last layer is one solution. Once the dead ends are trimmed every node is on
//! such a path, so the solutions can be listed without backtracking.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::compile::too_wide;
use super::forecast::DISTRUST;
use super::program::{Key, Program, Table, at_key_width};
use crate::error::Result;
use crate::logic::Variable;
use crate::memory;
use crate::runtime::{Context, Outlook, Ticks};

const NODES_PER_CHECK: usize = 1024;

#[derive(Clone, Copy)]
struct Arc {
    from: u32,
    to: u32,
    choice: u32,
}

pub struct Diagram<'a> {
    program: &'a Program,
    /// By layer, in order of `from`.
    arcs: Vec<Vec<Arc>>,
    /// The number of paths, roughly.
    pub solutions: f64,
}

impl<'a> Diagram<'a> {
    pub async fn of(program: &'a Program, context: Context<'_>) -> Result<Diagram<'a>> {
        let (mut arcs, goals) = at_key_width!(program, grow(program, context).await)?;
        if program.partitions.iter().any(|field| field.has_overflowed.load(Relaxed)) {
            return Err(too_wide());
        }
        let mut paths = vec![1.0; goals];
        for layer in arcs.iter_mut().rev() {
            context.spend(5 * layer.len() as Ticks)?;
            layer.retain(|arc| paths.get(arc.to as usize).is_some_and(|&paths| paths > 0.0));
            let mut before = vec![0.0; layer.last().map_or(0, |arc| arc.from as usize + 1)];
            layer.iter().for_each(|arc| before[arc.from as usize] += paths[arc.to as usize]);
            paths = before;
        }
        Ok(Diagram { program, arcs, solutions: paths.iter().sum() })
    }

    /// Gives the visitor the true variables of each solution, which costs so many ticks.
    pub async fn visit(
        &self,
        ticks: Ticks,
        context: Context<'_>,
        mut visit: impl FnMut(Vec<Variable>) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>> {
        if self.solutions == 0.0 {
            return Ok(ControlFlow::Continue(()));
        }
        // By layer, the index of the arc that the path takes.
        let mut path: Vec<usize> = Vec::new();
        loop {
            context.pay(ticks).await?;
            while let Some(layer) = self.arcs.get(path.len()) {
                let node = path.last().map_or(0, |&arc| self.arcs[path.len() - 1][arc].to);
                path.push(layer.partition_point(|arc| arc.from < node));
            }
            let choices = self.program.layers.iter().zip(&self.arcs).zip(&path);
            let ones =
                choices.flat_map(|((layer, arcs), &arc)| &layer.choices[arcs[arc].choice as usize].ones);
            if visit(ones.copied().collect()).is_break() {
                return Ok(ControlFlow::Break(()));
            }
            let has_sibling = |layer: &usize| {
                self.arcs[*layer]
                    .get(path[*layer] + 1)
                    .is_some_and(|next| next.from == self.arcs[*layer][path[*layer]].from)
            };
            let Some(layer) = (0..path.len()).rev().find(has_sibling) else { break };
            path.truncate(layer + 1);
            path[layer] += 1;
        }
        Ok(ControlFlow::Continue(()))
    }
}

/// The arcs of each layer, and the number of states after the last.
async fn grow<const W: usize>(program: &Program, context: Context<'_>) -> Result<(Vec<Vec<Arc>>, usize)> {
    let mut states = IndexSet::<Key<W>, FxBuildHasher>::from_iter((!program.is_refuted).then_some([0; W]));
    let (mut all, mut widths, mut bytes) = (Vec::new(), Vec::new(), 0);
    for (done, layer) in program.layers.iter().enumerate() {
        let (mut table, mut next, mut arcs) = (
            Table::<W>::new(program, layer, states.len()),
            IndexSet::<_, FxBuildHasher>::default(),
            Vec::new(),
        );
        let (ticks, layers_left) = (
            60 + 10 * W + layer.choices.len() * (10 + 4 * W) + 80 * program.partitions.len(),
            program.layers.len() - done,
        );
        widths.push(states.len() as Ticks);
        // As in the forecast of a pass: unless the rules are local, the recent growth is taken to happen once more.
        let growth = (widths[done] / widths[2 * done / 3].max(1)).max(1);
        let margin = if program.is_local { 1 } else { DISTRUST * growth };
        context
            .report(Outlook::Forecast(margin.saturating_mul(widths[done] * (ticks * layers_left) as Ticks)));
        for (from, key) in (0..).zip(&states) {
            if (from as usize).is_multiple_of(NODES_PER_CHECK) {
                let tabulating = std::mem::take(&mut table.work);
                context.pay((ticks * states.len().min(NODES_PER_CHECK) + tabulating) as Ticks).await?;
                let layer_bytes = 2 * size_of_val(&arcs[..]) + (states.len() + next.len()) * (32 + 16 * W);
                if memory::in_use().max(bytes) + layer_bytes > context.memory {
                    let needed = memory::in_use().max(bytes) as f64 + layer_bytes as f64 * layers_left as f64;
                    return Err(context.out_of_memory(Some(needed)));
                }
            }
            table.successors(key, |choice, _, key| {
                arcs.push(Arc { from, to: next.insert_full(key).0 as u32, choice: choice as u32 });
            });
        }
        context.count("states", states.len() as u64);
        arcs.shrink_to_fit();
        bytes += size_of_val(&arcs[..]);
        all.push(arcs);
        states = next;
    }
    Ok((all, states.len()))
}
