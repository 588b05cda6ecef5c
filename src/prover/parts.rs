//! A refutation in parts: a head that they share, a lemma against each cube, and a proof that the cubes cover
//! everything.
//!
//! A part refers only to the formula, the head and itself. So parts can be written in any order and on any machine,
//! and end to end they make one ordinary proof. The same goal, method and number of parts give the same bytes.

use super::clauses;
use super::goal::{Goal, unwritable};
use super::plan::{Method, choose_method};
use super::row::Row;
use super::search::{Prepared, Search, Strategy, refute_alone};
use super::split::{Head, Split};
use crate::encode::proof::{ConstraintId, Proof, ProofLog};
use crate::error::Result;
use crate::platform::files::File;
use crate::runtime::Control;

/// Cubes differ widely in size, and a part of several evens that out.
const CUBES_PER_PART: usize = 8;

pub struct Parts<'a> {
    goal: Goal<'a>,
    pub split: Split,
    refuter: Refuter<'a>,
}

enum Refuter<'a> {
    Search(Box<Search<'a>>),
    ClauseLearning,
    /// A search after a head that it would not have written. Each part derives its own lemmas.
    SearchAlone(Strategy),
}

impl<'a> Parts<'a> {
    pub fn new(goal: Goal<'a>, method: Method, count: usize, control: &Control) -> Result<Parts<'a>> {
        let wanted = if count == 1 { 1 } else { count * CUBES_PER_PART };
        let (head, refuter) = begin(goal, method, control)?;
        let cubes = match &refuter {
            Refuter::Search(search) => search.split(wanted, control)?,
            _ => Prepared::new(goal, control)?.plain_cubes(method.strategy(), wanted, control)?,
        };
        let cover = ProofLog::in_memory(0);
        cubes.prove_cover(Proof(Some(&cover)));
        let split = Split { head, parts: count, cubes: cubes.leaves, cover: cover.into_text() };
        Ok(Parts { goal, split, refuter })
    }

    /// Goes on with a split that any release made, by a method that this one may not know. Gives `None` if it needs
    /// clause learning and its head has other counters than ours, since a part cannot define any.
    pub fn resume(
        goal: Goal<'a>,
        method: Option<Method>,
        split: Split,
        control: &Control,
    ) -> Result<Option<Parts<'a>>> {
        let refuter = match method {
            None => Refuter::SearchAlone(choose_method(goal, control)?.strategy()),
            Some(method) => match begin(goal, method, control)? {
                (head, refuter) if head.steps == split.head.steps => refuter,
                (_, Refuter::ClauseLearning) => return Ok(None),
                _ => Refuter::SearchAlone(method.strategy()),
            },
        };
        Ok(Some(Parts { goal, split, refuter }))
    }

    /// Parts are numbered from 1.
    pub fn write(&self, part: usize, file: File, control: &Control) -> Result<()> {
        let (cubes, head) = (self.split.cubes_of(part), &self.split.head);
        let log = ProofLog::in_memory(head.last_id);
        match &self.refuter {
            Refuter::ClauseLearning => return clauses::refute_cubes(self.goal, &cubes, file, control),
            Refuter::Search(search) => {
                log.start_part(file);
                search.refute(&cubes, Proof(Some(&log)), control)?;
            }
            Refuter::SearchAlone(strategy) => {
                log.start_part(file);
                refute_alone(self.goal, *strategy, head, &cubes, &log, control)?;
            }
        }
        log.close().map_err(unwritable)
    }
}

fn begin<'a>(goal: Goal<'a>, method: Method, control: &Control) -> Result<(Head, Refuter<'a>)> {
    let head = |order: String, log: ProofLog, cheaper: ConstraintId, facts: Vec<Row>| Head {
        last_id: log.last_id(),
        steps: order + log.into_text().as_str(),
        bound_id: cheaper.number(),
        facts: facts.into_iter().filter_map(|row| Some((row.id.number()?, row.inequality))).collect(),
    };
    Ok(match method {
        Method::Search(strategy) => {
            let prepared = Prepared::new(goal, control)?;
            let cheaper = prepared.cheaper;
            let (search, log, symmetry_rows) = prepared.finish(strategy);
            (head(search.order(), log, cheaper, symmetry_rows), Refuter::Search(Box::new(search)))
        }
        Method::CubeAndConquer(_) => {
            let log = ProofLog::in_memory(goal.numbering.rows());
            let proof = Proof(Some(&log));
            let cheaper = goal.suppose_cheaper(proof);
            clauses::encode(goal, proof, cheaper, control)?;
            (head(String::new(), log, cheaper, Vec::new()), Refuter::ClauseLearning)
        }
    })
}
