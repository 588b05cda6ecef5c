//! Branch and bound on the linear relaxation, with reduced-cost fixing and orbital branching, as in
//! SCIP's `prop_redcost.c` and `symmetry_orbital.c`.
//!
//! It refutes one target after another, from the bound upwards, so a stopped run has a better bound to show.
//! Invariant: only [`Domains`], which counts in integers, fixes a literal or closes a node.

use std::collections::HashSet;

use async_trait::async_trait;
use itertools::Itertools;

use super::domains::{Domains, Matrix, NodeBound, SCALE};
use super::note::{Branch, Unsearched};
use super::tableau::Tableau;
use super::{Row, relaxation};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::logic::{Inequality, Literal, Variable};
use crate::problem::Problem;
use crate::puzzle::Placement;
use crate::runtime::{Context, Incumbent, Outlook, Page, Ticks};
use crate::symmetry::{Permutation, Task};

/// The simplex method stops this far past the target, so that rounding the multipliers does not undo the proof.
const MARGIN: f32 = 0.01;
/// The most work that is still within reach. Its estimate errs on the high side.
const REACH: f64 = 3e10;
/// It pays for so many pivots at a time.
const PIVOTS: usize = 50;

pub struct BranchAndBound;

#[async_trait]
impl Engine for BranchAndBound {
    fn name(&self) -> &'static str {
        "branch-and-bound"
    }

    async fn optimize(&self, task: Task<'_>, incumbent: &Incumbent, context: Context<'_>) -> Result<()> {
        let matrix = &Relaxed::of(task.problem, context).await?.matrix;
        let page = Page::open(context, move |key| key.add(&(task.problem, task.group)));
        let mut resumed = page.as_ref().and_then(|page| Unsearched::from_note(page.read()?));
        let tree = Branching { task, matrix, incumbent, context, page, tracer: None };
        let (root, root_bound) = tree.root().await?;
        let span = matrix.cost.greatest() - matrix.cost.least();
        incumbent.raise_bound(matrix.cost.least() + root_bound.least_cost().clamp(0, span + 1));
        let mut fixed = HashSet::new();
        let (mut step, mut last_work) = (1, 0);
        while !incumbent.is_optimal() {
            let bound = incumbent.bound().expect("it has been raised");
            if bound > matrix.cost.greatest() {
                break;
            }
            if let Some(best) = incumbent.cost() {
                let pieces = task.problem.layout.pieces_and_copies();
                let cheap = root_bound.fixed(best - 1 - matrix.cost.least()).into_iter();
                incumbent.fix(cheap.filter(|&each| each.variable().index() < pieces && fixed.insert(each)));
            }
            let whole =
                Unsearched { target: (bound + step - 1).min(matrix.cost.greatest()), paths: vec![vec![]] };
            let before = context.used();
            let refuted = tree
                .search(&root, resumed.take().filter(|left| left.target >= bound).unwrap_or(whole))
                .await?;
            incumbent.raise_bound(refuted + 1);
            let work = context.used() - before;
            let growth = work as f64 / last_work.max(root.tableau.ticks()) as f64;
            // It is worth more while it is the engine that raises the bound, and the best cost is within its reach.
            let steps_left = incumbent.cost().map(|best| (best - refuted - 1) as f64 / step as f64);
            let remaining =
                steps_left.map_or(f64::INFINITY, |steps| work as f64 * growth.max(4.0).powf(steps));
            let leads = incumbent.bound() == Some(refuted + 1);
            context.report(if leads && remaining < REACH { Outlook::Promising } else { Outlook::Unknown });
            // Steps lengthen until the work grows geometrically, so that all together cost little more than the last.
            step = if growth < 1.5 { 2 * step } else { (step / 2).max(1) };
            last_work = work;
        }
        Ok(())
    }
}

/// Hears the reasons of a search that goes depth first.
pub trait TreeTracer: Sync {
    /// Only so many of the root's branches may stand for their orbits, and no others.
    fn most_orbits(&self) -> usize;
    /// The search goes down to a node in which this literal holds too.
    fn decide(&self, literal: Literal);
    /// The limit on the cost times `scale`, plus these multiples of rows, closes the node or fixes literals in it.
    fn bound(&self, scale: i64, multipliers: &[(usize, i64)]);
    /// The latest literal that was decided fails, given those before it. With none, the whole tree is refuted.
    fn close(&self);
}

/// A relaxation that is small enough for a dense tableau, and leaves out no rule.
pub struct Relaxed {
    pub rows: Vec<Row>,
    matrix: Matrix,
}

impl Relaxed {
    pub async fn of(problem: &Problem, context: Context<'_>) -> Result<Relaxed> {
        let unsuited = || Error::declined("the relaxation is not small and whole");
        let (variables, most_cells) = (problem.circuit.variables(), context.config.most_tableau_cells);
        let is_small = variables.saturating_pow(2) <= 2 * most_cells && problem.size() <= most_cells;
        let cost = problem
            .cost
            .clone()
            .filter(|_| problem.has_no_connectivity() && is_small)
            .ok_or_else(unsuited)?;
        context.pay(200 * problem.size() as Ticks).await?;
        let rows = relaxation(problem)?.into_iter().filter(|row| row.inequality.as_constant() != Some(true));
        let mut rows = rows.unique_by(|row| row.inequality.clone()).collect_vec();
        // A clique implies the clauses between its members.
        let is_clique = |row: &&Inequality| row.is_cardinality() && row.slack() == 1 && row.terms().len() > 2;
        let cliques = rows.iter().map(|row| &row.inequality).filter(is_clique);
        let implied: HashSet<[Literal; 2]> =
            cliques.flat_map(|row| row.literals().array_combinations()).collect();
        let is_implied = |row: &Inequality| {
            row.is_clause() && row.literals().collect_array().is_some_and(|pair| implied.contains(&pair))
        };
        rows.retain(|row| !is_implied(&row.inequality));
        // A tableau is kept for each level of the tree, and they shrink on the way down.
        let cells = rows.len().saturating_mul(variables);
        let fits = cells <= most_cells && cells.saturating_mul(2 * variables) <= context.memory;
        context.count("rows", rows.len() as u64);
        let is_open = rows.iter().all(|row| row.inequality.as_constant().is_none());
        let matrix = Matrix::new(rows.iter().map(|row| row.inequality.clone()).collect(), cost, variables);
        Ok(Relaxed { rows, matrix: matrix.filter(|_| fits && is_open).ok_or_else(unsuited)? })
    }

    /// Whether some placement costs at most `target`. If none does, the tracer has heard why.
    pub async fn has_placement(
        &self,
        task: Task<'_>,
        target: i64,
        tracer: &dyn TreeTracer,
        context: Context<'_>,
    ) -> Result<bool> {
        let (matrix, incumbent) = (&self.matrix, &Incumbent::default());
        let tree = Branching { task, matrix, incumbent, context, page: None, tracer: Some(tracer) };
        let (root, _) = tree.root().await?;
        Ok(tree.search(&root, Unsearched { target, paths: vec![vec![]] }).await? < target)
    }
}

struct Branching<'a> {
    task: Task<'a>,
    matrix: &'a Matrix,
    incumbent: &'a Incumbent,
    context: Context<'a>,
    page: Option<Page<'a>>,
    tracer: Option<&'a dyn TreeTracer>,
}

struct Node<'a> {
    domains: Domains<'a>,
    tableau: Tableau,
    /// Those that keep every choice on the way here, and so the node's placements of each cost.
    symmetries: Vec<&'a Permutation>,
    path: Vec<Branch>,
    /// The literals of the path that the domains do not have yet.
    chosen: Vec<Literal>,
}

impl<'a> Node<'a> {
    fn copy(&self) -> Node<'a> {
        Node {
            domains: self.domains.clone(),
            tableau: self.tableau.compacted(),
            symmetries: self.symmetries.clone(),
            path: self.path.clone(),
            chosen: self.chosen.clone(),
        }
    }

    /// Either no image of a literal holds, or one does, and by symmetry it may as well be the literal itself.
    fn take(mut self, branch: Branch) -> Node<'a> {
        let (Branch::Holds(literal) | Branch::NoImage(literal)) = branch;
        let image = |symmetry: &&Permutation| symmetry.image(literal.variable()).is(literal.is_positive());
        match branch {
            Branch::Holds(_) => {
                self.chosen.push(literal);
                self.symmetries.retain(|symmetry| image(symmetry) == literal);
            }
            Branch::NoImage(_) => {
                self.chosen.extend(self.symmetries.iter().map(image).chain([literal]).map(|image| !image));
            }
        }
        self.path.push(branch);
        self
    }
}

impl<'a> Branching<'a> {
    async fn root(&self) -> Result<(Node<'a>, NodeBound)> {
        let (cost, tableau) = (&self.matrix.cost, Tableau::new(self.matrix));
        // The first solution takes a pivot or two for each row. Easy puzzles should be over before it is paid for.
        self.context.pay(self.matrix.inequalities.len() as Ticks * tableau.ticks()).await?;
        let symmetries = self.task.group.geometric.iter().collect();
        let mut root = Node {
            domains: Domains::new(self.matrix),
            tableau,
            symmetries,
            path: Vec::new(),
            chosen: Vec::new(),
        };
        let bound = self.bound(&mut root, cost.greatest() - cost.least()).await?;
        Ok((root, bound))
    }

    /// Offers the placements of some nodes that meet the target, each better than the last. Gives a cost that none is within.
    async fn search(&self, root: &Node<'a>, Unsearched { mut target, paths }: Unsearched) -> Result<i64> {
        let mut pending =
            paths.into_iter().map(|path| path.into_iter().fold(root.copy(), Node::take)).collect_vec();
        // The target is below the incumbent's cost before any node uses them.
        let fixed = self.incumbent.fixed_since(0);
        pending.iter_mut().for_each(|node| node.chosen.extend(&fixed));
        while let Some(mut node) = pending.pop() {
            target = target.min(self.incumbent.cost().map_or(target, |best| best - 1));
            if self.incumbent.bound() > Some(target) {
                break;
            }
            if let Some(page) = self.page.as_ref().filter(|page| page.is_due(false)) {
                let paths = pending.iter().chain([&node]).map(|node| node.path.clone()).collect();
                Unsearched { target, paths }.write(page);
            }
            self.context.count("nodes", 1);
            let is_open = self.tighten(&mut node, target).await?;
            match is_open.then(|| self.branching_literal(&node)).flatten() {
                Some(literal) => pending.extend(self.children(node, literal)),
                None => self.tracer.iter().for_each(|tracer| tracer.close()),
            }
        }
        Ok(target.min(self.incumbent.cost().map_or(target, |best| best - 1)))
    }

    /// The one that is searched first comes last.
    fn children(&self, mut node: Node<'a>, mut literal: Literal) -> [Node<'a>; 2] {
        if let Some(tracer) = self.tracer {
            if node.path.len() >= tracer.most_orbits() {
                node.symmetries.clear();
            } else if !node.symmetries.is_empty() {
                // A proof's order prefers the placements in which a variable holds.
                literal = literal.variable().positive();
            }
            tracer.decide(literal);
        }
        let mut holds = node.copy().take(Branch::Holds(literal));
        holds.symmetries.retain(|_| self.tracer.is_none());
        [node.take(Branch::NoImage(literal)), holds]
    }

    /// Assumes the chosen literals, and all that the relaxation then forces. Says whether the node is still open.
    async fn tighten(&self, node: &mut Node<'_>, target: i64) -> Result<bool> {
        let mut literals = std::mem::take(&mut node.chosen);
        let limit = target - self.matrix.cost.least();
        while node.domains.assume(literals) {
            let mut bound = self.bound(node, limit).await?;
            if bound.least_cost() <= limit && node.tableau.has_drifted(bound.value()) {
                self.context.count("tableaus made afresh", 1);
                node.tableau = Tableau::new(self.matrix);
                bound = self.bound(node, limit).await?;
            }
            literals = bound.fixed(limit);
            if bound.least_cost() <= limit && literals.is_empty() {
                return Ok(true);
            }
            self.tracer.iter().for_each(|tracer| tracer.bound(SCALE, &bound.multipliers));
            if bound.least_cost() > limit {
                break;
            }
        }
        Ok(false)
    }

    /// The relaxation's bound, or any that passes `limit`.
    async fn bound(&self, Node { domains, tableau, .. }: &mut Node<'_>, limit: i64) -> Result<NodeBound> {
        let rows = self.matrix.inequalities.len();
        tableau.restrict(domains);
        // Rounding errors could make it cycle.
        let mut rounds = 1 + 4 * rows / PIVOTS;
        loop {
            let (pivots, multipliers) = tableau.solve(limit as f32 + MARGIN, PIVOTS);
            self.context.pay((pivots as Ticks + 2) * tableau.ticks() + 15 * rows as Ticks).await?;
            rounds -= 1;
            if pivots < PIVOTS || rounds == 0 {
                return Ok(domains.bound(&multipliers));
            }
        }
    }

    /// The costly literal of the variable that should tighten both branches most. If the relaxation's point is
    /// whole it is offered, and any free decision will do. With none left, the node holds no other placement.
    fn branching_literal(&self, Node { domains, tableau, symmetries, .. }: &Node) -> Option<Literal> {
        let problem = self.task.problem;
        // A symmetry is known by what it does to the decisions alone.
        let is_decision = |variable: Variable| variable.index() < problem.layout.decisions();
        let fractions =
            tableau.fractions().filter(|each| symmetries.is_empty() || is_decision(each.variable));
        let scored = fractions.map(|each| (each.depth * domains.urgency(each.variable), each.variable));
        let variable = scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1).or_else(|| {
            let fixed = problem.layout.variables().filter(|v| domains.value(v.positive()) == Some(true));
            let rounded = tableau.rounded().filter(|literal| literal.is_positive()).map(Literal::variable);
            let placement: Placement =
                fixed.chain(rounded.filter(|&variable| is_decision(variable))).collect();
            if problem.admits(&placement) {
                self.incumbent.offer(placement.clone(), problem.cost_of(&placement));
            }
            problem.layout.variables().find(|variable| domains.value(variable.positive()).is_none())
        })?;
        let costly = self.matrix.cost.terms().iter().find(|term| term.literal.variable() == variable);
        Some(costly.map_or(variable.positive(), |term| term.literal))
    }
}
