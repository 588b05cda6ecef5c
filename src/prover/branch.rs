//! A refutation by the engine's own branch and bound: a `pol` step for each linear bound that it uses, and a nogood for
//! each node that it closes.
//!
//! The root's branches, and so the order for `dom`, are known only at the end. So the tree is logged as a part, which
//! can follow any steps, and the steps for symmetry are then put before it.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Mutex;

use itertools::Itertools;

use super::goal::{Goal, has_solution, unwritable};
use super::lp::justify;
use super::search::{MOST_LEADERS, Symmetries};
use crate::encode::order::order;
use crate::encode::proof::{ConstraintId, Proof, ProofLog};
use crate::engine::lp::{Relaxed, TreeTracer};
use crate::error::{Error, Result};
use crate::logic::{Literal, Variable};
use crate::platform::files::File;
use crate::runtime::{self, Context};
use crate::scratch::{Scratch, locked};
use crate::symmetry::{Group, Task};

struct Tracer<'a> {
    proof: Proof<'a>,
    cheaper: ConstraintId,
    /// By row of the relaxation.
    rows: Vec<ConstraintId>,
    path: Mutex<Trail>,
}

#[derive(Default)]
struct Trail {
    /// The literals that the node assumes, each with the number of steps that were live before it.
    decisions: Vec<(Literal, usize)>,
    live: Vec<ConstraintId>,
    /// The root's branches.
    leaders: Vec<Variable>,
}

impl TreeTracer for Tracer<'_> {
    fn most_orbits(&self) -> usize {
        MOST_LEADERS
    }

    fn decide(&self, literal: Literal) {
        let trail = &mut *locked(&self.path);
        if trail.decisions.is_empty() && trail.leaders.len() < MOST_LEADERS {
            trail.leaders.push(literal.variable());
        }
        trail.decisions.push((literal, trail.live.len()));
    }

    /// The sum is in conflict, or propagates just the literals that their reduced costs fix.
    fn bound(&self, scale: i64, multipliers: &[(usize, i64)]) {
        let rows = multipliers.iter().map(|&(row, times)| (times, self.rows[row]));
        locked(&self.path).live.push(self.proof.add(rows.chain([(scale, self.cheaper)])));
    }

    fn close(&self) {
        let trail = &mut *locked(&self.path);
        let nogood = self.proof.rup(&trail.decisions.iter().map(|&(literal, _)| !literal).collect_vec(), &[]);
        let kept = trail.decisions.pop().map_or(0, |(_, kept)| kept);
        self.proof.delete_all(&trail.live.split_off(kept));
        trail.live.push(nogood);
    }
}

/// `folder` is for a working file.
pub fn refute(goal: Goal, mut file: File, folder: &Path, context: Context) -> Result<()> {
    let most = goal.most().ok_or_else(|| Error::declined("there is no board to beat"))?;
    let relaxed = runtime::finish(Relaxed::of(goal.problem, context))?;
    let symmetries = Symmetries::new(goal, &[]);
    let group = &Group { geometric: symmetries.permutations(), alike: Vec::new() };

    let [head, tree] = [(); 2].map(|()| ProofLog::in_memory(goal.numbering.rows()));
    let begin = |proof: Proof| {
        let cheaper = goal.suppose_cheaper(proof);
        (cheaper, relaxed.rows.iter().map(|row| justify(goal, proof, row)).collect_vec())
    };
    let (cheaper, rows) = begin(Proof(Some(&tree)));
    let (draft, part) = Scratch::draft_of(&folder.join("tree")).map_err(unwritable)?;
    tree.start_part(part);
    let tracer = Tracer { proof: Proof(Some(&tree)), cheaper, rows, path: Mutex::default() };
    if runtime::finish(relaxed.has_placement(Task { problem: goal.problem, group }, most, &tracer, context))?
    {
        return Err(has_solution());
    }
    let leaders = std::mem::take(&mut locked(&tracer.path).leaders);
    tree.close().map_err(unwritable)?;

    let proof = Proof(Some(&head));
    let is_symmetric = !symmetries.is_empty() && !leaders.is_empty();
    if is_symmetric {
        proof.write(order(&symmetries.ordered(&leaders)));
    }
    begin(proof);
    if is_symmetric {
        symmetries.prove(proof, &leaders);
    }
    proof.write("% Branch and bound.");
    file.write_all(head.into_text().as_bytes()).map_err(unwritable)?;
    File::open(draft.path()).and_then(|mut part| io::copy(&mut part, &mut file)).map(drop).map_err(unwritable)
}
