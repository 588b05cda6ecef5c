//! Branch and bound on the owners of the lines.
//!
//! A node says where each army may still stand. A line is *contested* while two armies may stand on it, and a
//! branch gives it to each in turn. An army's *slack* is how many squares it has beyond its need.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::armies::Armies;
use crate::error::Result;
use crate::logic::Variable;
use crate::logic::bits::{Bits, Fixed, Wide};
use crate::runtime::{Context, Ticks};
use crate::symmetry::Task;

pub const MOST_ARMIES: usize = 4;
pub const MOST_SQUARES: usize = 256;

type Squares = Fixed<{ MOST_SQUARES / 64 }>;
pub type Territories = [Squares; MOST_ARMIES];

enum Verdict {
    Refuted,
    Contested(Squares),
    /// No line is contested, and every army has enough squares.
    Settled,
}

pub struct LineTree<'a> {
    armies: &'a Armies,
    families: Vec<Vec<Squares>>,
    node_ticks: Ticks,
}

impl<'a> LineTree<'a> {
    pub fn new(armies: &'a Armies) -> LineTree<'a> {
        let families =
            armies.families.iter().map(|family| family.iter().map(pack).collect_vec()).collect_vec();
        let node_ticks = (3 * armies.kinds.len() * families.iter().map(Vec::len).sum::<usize>()) as Ticks;
        LineTree { armies, families, node_ticks }
    }

    fn children(&self, node: &Territories, line: &Squares) -> impl Iterator<Item = Territories> + use<> {
        let (node, line) = (node.clone(), line.clone());
        let claims = (0..self.armies.kinds.len()).map(move |owner| {
            let share =
                |army: usize| if army == owner { node[army].clone() } else { node[army].minus(&line) };
            node[owner].meets(&line).then(|| std::array::from_fn(share))
        });
        claims.flatten()
    }

    /// Nodes that between them have an image of every placement. The lines are given out in an order that the group
    /// keeps, the most crossed first, so that many nodes are images of each other.
    pub fn roots(&self, Task { problem, group }: Task, context: Context) -> Result<Vec<Territories>> {
        let lines = self.families.iter().flatten().collect_vec();
        let crossings =
            |line: &&Squares| lines.iter().map(|other| other.count_in(line) * other.count()).sum::<usize>();
        let allowed = |army| self.armies.allowed.get(army).map_or(Squares::empty(0), pack);
        let mut nodes: Vec<Territories> = vec![std::array::from_fn(allowed)];
        for line in lines.iter().copied().sorted_by_cached_key(crossings).rev() {
            if nodes.len() >= context.config.line_roots {
                break;
            }
            context.spend(
                nodes.len() as Ticks
                    * ((1 + group.geometric.len()) * problem.layout.decisions() * 30) as Ticks,
            )?;
            let split = |node: &Territories| {
                Some(self.children(node, line).collect_vec()).filter(|all| !all.is_empty())
            };
            nodes = nodes.into_iter().flat_map(|node| split(&node).unwrap_or(vec![node])).collect();
            nodes.retain(|node| !matches!(propagate(self, &mut node.clone()), Verdict::Refuted));
            // Only whole orbits of lines leave many nodes symmetric, and merging sooner would hide some of those.
            if lines.iter().rev().rfind(|other| crossings(other) == crossings(&line)) == Some(&line) {
                let (layout, mut seen) = (&problem.layout, FxHashSet::default());
                let others = layout.kinds().filter(|kind| !self.armies.kinds.contains(kind));
                let others =
                    others.flat_map(|kind| layout.piece_range(kind)).map(Variable::new).collect_vec();
                nodes.retain(|node| {
                    let allowed = self
                        .armies
                        .variables(layout, node)
                        .variables()
                        .iter()
                        .chain(&others)
                        .copied()
                        .collect();
                    seen.insert(group.canonical(layout, &allowed))
                });
            }
        }
        Ok(nodes)
    }

    /// Knuth's estimate of the work below a node, from one random path.
    pub fn estimate(&self, root: &Territories, random: &mut fastrand::Rng) -> f64 {
        let (mut node, mut width, mut nodes) = (root.clone(), 1.0, 1.0);
        while let Verdict::Contested(line) = propagate(self, &mut node) {
            let mut children = self.children(&node, &line).collect_vec();
            width *= children.len() as f64;
            nodes += width;
            node = children.swap_remove(random.usize(..children.len()));
        }
        nodes * self.node_ticks as f64
    }

    /// Gives `settled` each leaf with no contested line, until it or `poll` says to stop. Says whether neither did.
    pub fn search(
        &self,
        root: &Territories,
        poll: &dyn Fn(Ticks) -> Result<bool>,
        settled: &dyn Fn(&Territories) -> Result<bool>,
    ) -> Result<bool> {
        const NODES_BETWEEN_POLLS: Ticks = 64;
        let (mut stack, mut nodes) = (vec![root.clone()], 0);
        while let Some(mut node) = stack.pop() {
            if nodes % NODES_BETWEEN_POLLS == 0 && !poll(NODES_BETWEEN_POLLS * self.node_ticks)? {
                return Ok(false);
            }
            nodes += 1;
            match propagate(self, &mut node) {
                Verdict::Contested(line) => stack.extend(self.children(&node, &line)),
                Verdict::Settled if !settled(&node)? => return Ok(false),
                Verdict::Settled | Verdict::Refuted => {}
            }
        }
        Ok(true)
    }
}

fn pack(squares: &Wide) -> Squares {
    Squares::of(MOST_SQUARES, squares.members())
}

for_this_processor! {
    /// Gives a line to an army that has more than its slack on it. All but one army lose their squares on each line,
    /// so the least that a family of lines can cost must not exceed the slacks together.
    fn propagate(tree: &LineTree, node: &mut Territories) -> Verdict {
        let needs = &tree.armies.needs;
        'again: loop {
            let mut slacks = [0; MOST_ARMIES];
            for (army, &need) in needs.iter().enumerate() {
                let Some(slack) = node[army].count().checked_sub(need) else { return Verdict::Refuted };
                slacks[army] = slack;
            }
            let (mut best, mut dearest, mut has_changed) = (None, 0, false);
            for family in &tree.families {
                let mut losses = 0;
                for line in family {
                    let (mut all, mut most, mut owner) = (0, 0, None);
                    for army in 0..needs.len() {
                        let held = node[army].count_in(line);
                        (all, most) = (all + held, most.max(held));
                        owner = if held > slacks[army] { Some(army) } else { owner };
                    }
                    losses += all - most;
                    if let Some(owner) = owner.filter(|_| all > most) {
                        (0..needs.len()).filter(|&army| army != owner).for_each(|army| node[army].subtract(line));
                        has_changed = true;
                    } else if (all - most) * most > dearest {
                        (best, dearest) = (Some(line), (all - most) * most);
                    }
                }
                if losses > slacks.iter().sum::<usize>() {
                    return Verdict::Refuted;
                } else if has_changed {
                    continue 'again;
                }
            }
            return best.map_or(Verdict::Settled, |line| Verdict::Contested(line.clone()));
        }
    }
}
