//! The [`Tree`] of a presolved problem, at the narrowest width of bit set that holds it.

use itertools::Itertools;

use super::dfs::{Dfs, Kernel};
use super::propagators::general::General;
use super::propagators::{Propagators, propagate};
use super::state::{Remainder, State, width};
use super::tree::{BoxedNode, Expansion, Node, Searcher, Tree};
use crate::error::Result;
use crate::logic::bits::{Bits, Fixed, Wide};
use crate::logic::{Literal, Sum, Variable};
use crate::presolve::Coloured;
use crate::presolve::classify::{Presolved, Weighted};
use crate::problem::Signed;
use crate::runtime::{Context, Ticks};

#[derive(Clone, Copy)]
pub struct Blueprint<'a> {
    pub presolved: &'a Presolved<'a>,
    pub coloured: &'a Coloured,
    /// By variable, whether it tells solutions apart, if not all do.
    pub projection: Option<&'a [bool]>,
    /// What a count sorts its solutions by: a sum of variables that are no steps.
    pub cost: Option<&'a Sum>,
    pub context: Context<'a>,
}

impl<'a> Blueprint<'a> {
    pub async fn build(self) -> Result<Box<dyn Tree + 'a>> {
        let bits = width(self.presolved);
        self.context.pay((bits * (200 + bits / 8)) as Ticks).await?;
        match bits.div_ceil(64) {
            0..=2 => self.at_width::<Fixed<2>>(),
            3..=4 => self.at_width::<Fixed<4>>(),
            5..=8 => self.at_width::<Fixed<8>>(),
            9..=16 => self.at_width::<Fixed<16>>(),
            _ => self.at_width::<Wide>(),
        }
    }

    fn at_width<B: Bits + 'a>(self) -> Result<Box<dyn Tree + 'a>> {
        let Blueprint { presolved, coloured, projection, context, .. } = self;
        let (mut propagators, mut general) = (Propagators::<B>::new(presolved), None);
        if !presolved.general.is_empty() || !coloured.problem.connected.is_empty() {
            context.spend(100 * (coloured.problem.circuit.wires() + presolved.general.len()) as Ticks)?;
            general = General::new(coloured, &presolved.general, &propagators.masks)?;
            propagators.root.take_if(|_| general.is_none());
        }
        let masks = &propagators.masks;
        let Signed { coefficients, constant } = Signed::from(&self.cost.cloned().unwrap_or_default());
        let cost =
            coefficients.into_iter().into_group_map().into_iter().map(|(weight, variables)| Weighted {
                weight,
                members: masks.set(variables.into_iter().filter_map(|variable| masks.bit(variable))),
            });
        let cost = cost.collect_vec();
        let bits =
            |projection: &[bool]| masks.set(masks.variables.iter().positions(|v| projection[v.index()]));
        let projection = projection.map(|projection| (bits(projection), projection));
        // The cost is one more scope, in which no shortcut of a count holds.
        for term in &cost {
            propagators.scoped.add(&term.members);
            propagators.inexact.add(&term.members);
        }
        Ok(Box::new(Kernel { propagators, general, projection, cost, constant, context }))
    }
}

impl<B: Bits> Tree for Kernel<'_, B> {
    fn node(&self, literals: &[Literal]) -> Option<BoxedNode<'_>> {
        let state = self.propagators.root.clone()?;
        let general = self.general.as_ref().filter(|general| general.has_routes()).cloned();
        let mut node = KernelNode { kernel: self, state, general };
        literals.iter().all(|&literal| node.assume(literal)).then(|| Box::new(node) as _)
    }

    fn node_ticks(&self) -> [Ticks; 2] {
        let routes = self.general.as_ref().filter(|general| general.has_routes());
        let ticks = self.propagators.node_ticks + routes.map_or(0, General::clone_ticks);
        [ticks, 400 + 2 * ticks + self.propagators.masks.variables.len() as Ticks]
    }

    fn is_general(&self) -> bool {
        self.general.is_some()
    }

    fn searcher(&self) -> Box<dyn Searcher + '_> {
        Box::new(Dfs::new(self))
    }
}

#[derive(Clone)]
struct KernelNode<'a, B> {
    kernel: &'a Kernel<'a, B>,
    state: State<B>,
    general: Option<General<'a, B>>,
}

impl<'a, B: Bits> Node<'a> for KernelNode<'a, B> {
    fn fork(&self) -> BoxedNode<'a> {
        Box::new(self.clone())
    }

    fn assume(&mut self, literal: Literal) -> bool {
        self.kernel.assume(&mut self.general, &mut self.state, literal)
    }

    fn expand(&mut self) -> Option<Expansion> {
        let KernelNode { kernel, state, general } = self;
        let (propagators, was_exact) = (&kernel.propagators, kernel.propagators.is_exact(state));
        let branch = match general {
            Some(general) => general.propagate(propagators, state, &|_, _| false)?,
            None => propagate(propagators, state)?,
        };
        let (remainder, is_exact) = (branch.remainder, general.is_some() || kernel.general.is_none());
        if let Some(general) = general.as_mut().filter(|_| remainder == Remainder::Step) {
            let (candidates, remainder) = (vec![general.take_step()], Remainder::Subtree);
            return Some(Expansion { candidates, tries: 1, remainder, is_last: false, solution: None });
        }
        let is_last = kernel.general.is_none() && propagators.is_last(was_exact, &branch);
        let (bits, tries) = (propagators.candidates(state, &branch), branch.tries);
        let candidates = bits.into_iter().map(|bit| propagators.masks.variables[bit]).collect();
        let solution =
            (remainder == Remainder::Solution && is_exact).then(|| kernel.placement(general, state));
        Some(Expansion { candidates, tries, remainder, is_last, solution })
    }

    fn ticks(&self) -> Ticks {
        self.kernel.propagators.ticks(&self.state) + self.general.as_ref().map_or(0, General::clone_ticks)
    }

    fn unassigned(&self) -> Vec<Variable> {
        let masks = &self.kernel.propagators.masks;
        masks.unassigned(&self.state).members().map(|bit| masks.variables[bit]).collect()
    }
}
