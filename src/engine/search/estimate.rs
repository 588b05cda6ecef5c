//! Estimates the work in a search tree by following a small population down it, level by level, and cuts a tree
//! into work units by such estimates.
//!
//! This is stochastic enumeration. One random path, as in Knuth's estimate, nearly always dies early and so
//! misses most of the tree; here the dead are replaced by the children of the living. Invariant: the weights of
//! a level add up, on average, to its number of nodes.

use super::state::Remainder;
use super::tree::{BoxedNode, Expansion, Tree};
use crate::engine::{Cube, WorkUnit};
use crate::error::Result;
use crate::puzzle::Placement;
use crate::runtime::{Context, Ticks};

/// Of a node with more children, only about so many are expanded.
const MOST_CHILDREN: usize = 8;
/// What a tree is taken to need if even its estimate is too much work.
const HUGE: f64 = 1e30;

pub struct Estimate {
    pub ticks: f64,
    /// A solution that was met on the way, if one was wanted. The estimate is then of no use.
    pub solution: Option<Placement>,
}

pub struct Estimator<'a> {
    tree: &'a dyn Tree,
    context: Context<'a>,
    /// Seeded, so that a job is cut in the same way each time.
    random: fastrand::Rng,
    /// How much more work it may do.
    allowance: Ticks,
}

impl<'a> Estimator<'a> {
    pub fn new(tree: &'a dyn Tree, context: Context<'a>, allowance: Ticks) -> Estimator<'a> {
        Estimator { tree, context, random: fastrand::Rng::with_seed(0), allowance }
    }

    pub async fn estimate(
        &mut self,
        cubes: &[Cube],
        population: usize,
        wants_solution: bool,
    ) -> Result<Estimate> {
        let expansion_ticks = self.tree.node_ticks()[1];
        let stride = cubes.len().div_ceil(MOST_CHILDREN * population).max(1);
        let (mut level, mut ticks) = (Vec::new(), 0.0);
        for cube in cubes.iter().step_by(stride).filter(|_| self.allowance > 0) {
            level.extend(self.tree.node(&cube.literals).map(|node| (node, stride as f64)));
        }
        while !level.is_empty() && self.allowance > 0 {
            let work = level.len() as Ticks * expansion_ticks;
            self.allowance = self.allowance.saturating_sub(work);
            self.context.pay(work).await?;
            let mut living = Vec::new();
            for (mut node, weight) in level.drain(..) {
                ticks += weight * node.ticks() as f64;
                match node.expand() {
                    Some(Expansion { solution: solution @ Some(_), .. }) if wants_solution => {
                        return Ok(Estimate { ticks: 0.0, solution });
                    }
                    expansion => living.extend(expansion.filter(|e| !e.is_last).map(|e| ((node, e), weight))),
                }
            }
            for ((node, expansion), weight) in resample(living, population, &mut self.random) {
                self.sample_children(node, &expansion, weight, &mut level);
            }
        }
        Ok(Estimate { ticks: if self.allowance == 0 { HUGE } else { ticks }, solution: None })
    }

    fn sample_children(
        &mut self,
        mut node: BoxedNode<'a>,
        expansion: &Expansion,
        weight: f64,
        level: &mut Vec<(BoxedNode<'a>, f64)>,
    ) {
        let stride = expansion.tries.div_ceil(MOST_CHILDREN).max(1);
        let first = self.random.usize(..stride);
        for (index, candidate) in expansion.candidates[..expansion.tries].iter().enumerate() {
            if let Some(mut child) = (index % stride == first).then(|| node.fork()) {
                level.extend(
                    child.assume(candidate.is(true)).then_some((child, (weight * stride as f64).min(HUGE))),
                );
            }
            if !node.assume(candidate.is(false)) {
                return;
            }
        }
        level.extend((expansion.remainder == Remainder::Subtree).then_some((node, weight)));
    }

    /// Cuts the cubes, keeping their order, until none seems larger than one in `units` of them all. Once the
    /// allowance is spent, children are taken to share their parent's work evenly.
    pub async fn cut(&mut self, cubes: Vec<Cube>, units: usize, population: usize) -> Result<Vec<WorkUnit>> {
        let most = cubes.len() + 8 * units;
        let mut all = self.measure(cubes, HUGE, population).await?;
        // A chain of forced moves makes no new units, so the rounds are limited too.
        for _ in 0..64 {
            let largest = all.iter().map(|unit| unit.ticks).sum::<f64>() / units as f64;
            let (mut next, mut size, mut is_cut) = (Vec::new(), all.len(), false);
            for unit in all {
                match (unit.ticks > largest && size < most).then(|| self.children(&unit.cube)).flatten() {
                    None => next.push(unit),
                    Some(children) => {
                        (size, is_cut) = (size + children.len() - 1, true);
                        next.extend(self.measure(children, unit.ticks, population).await?);
                    }
                }
            }
            all = next;
            if !is_cut {
                break;
            }
        }
        self.context.count("work units", all.len() as u64);
        Ok(all)
    }

    async fn measure(&mut self, cubes: Vec<Cube>, together: f64, population: usize) -> Result<Vec<WorkUnit>> {
        self.context.spend(self.tree.node_ticks()[1])?;
        let even_share = together / cubes.len() as f64;
        let mut units = Vec::new();
        for cube in cubes {
            let ticks = self.estimate(std::slice::from_ref(&cube), population, false).await?.ticks;
            units.push(WorkUnit { cube, ticks: if self.allowance == 0 { even_share } else { ticks } });
        }
        Ok(units)
    }

    /// Cubes that cover this one's solutions exactly once, unless it has nothing left to decide.
    fn children(&self, cube: &Cube) -> Option<Vec<Cube>> {
        let Some(expansion) = self.tree.node(&cube.literals).and_then(|mut node| node.expand()) else {
            return Some(Vec::new());
        };
        let (mut children, mut rest) = (Vec::new(), cube.clone());
        for candidate in &expansion.candidates[..expansion.tries] {
            children.push(Cube {
                literals: [&rest.literals[..], &[candidate.is(true)]].concat(),
                ..cube.clone()
            });
            rest.literals.push(candidate.is(false));
        }
        let rest = (expansion.remainder != Remainder::Nothing).then_some(rest);
        (!children.is_empty()).then(|| children.into_iter().chain(rest).collect())
    }
}

/// About `population` of the members, each kept with a chance in proportion to its weight.
fn resample<T>(mut members: Vec<(T, f64)>, population: usize, random: &mut fastrand::Rng) -> Vec<(T, f64)> {
    if members.len() > population {
        let share = members.iter().map(|(_, weight)| weight).sum::<f64>() / population as f64;
        let mut credit = random.f64();
        random.shuffle(&mut members);
        members.retain_mut(|(_, weight)| {
            credit += (*weight / share).min(1.0);
            *weight = weight.max(share);
            let is_kept = credit >= 1.0;
            credit -= f64::from(is_kept);
            is_kept
        });
    }
    members
}
