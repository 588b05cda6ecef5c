//! The placements of a problem in canonical order, on any engine and in bounded memory.
//!
//! An engine lists in its own order. So it is asked for a batch at a time: if all the placements with some
//! first values fit in the batch they are sorted, and if not, the next variable splits them in two.

use std::ops::ControlFlow;
use std::sync::Mutex;

use itertools::Itertools;

use super::Options;
use crate::compile::{Problem, Propagator, Source};
use crate::engine::Enumeration;
use crate::error::{Error, Result};
use crate::logic::{Inequality, Literal, Variable};
use crate::model::Placement;
use crate::symmetry::Group;
use crate::symmetry::Task;

/// A batch starts small, in case only a few placements are wanted, and grows with those already given.
const SMALLEST_BATCH: usize = 256;
const LARGEST_BATCH: usize = 1 << 16;
/// The batch when only the first placement is wanted.
const SAMPLE: usize = 16;

pub fn ordered(
    problem: &Problem,
    options: &Options,
    visit: &mut dyn FnMut(Placement) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let Some(mut propagator) = Propagator::new(&problem.circuit, problem.inequalities())? else {
        return Ok(());
    };
    let root = propagator.mark();
    let mut given = 0;
    let mut pending: Vec<Vec<Literal>> = vec![Vec::new()];
    while let Some(prefix) = pending.pop() {
        propagator.backtrack(root);
        if !propagator.assume(prefix.iter().copied()) {
            continue;
        }
        let most = given.clamp(SMALLEST_BATCH, LARGEST_BATCH);
        let batch = batch(&problem.assuming(&prefix), most, options)?;
        if batch.len() > most {
            let mut open =
                problem.layout.variables().filter(|&variable| propagator.value(variable).is_none());
            let next: Variable = open.next().expect("several placements differ somewhere");
            pending.extend([false, true].map(|value| [&prefix[..], &[next.is(value)]].concat()));
            continue;
        }
        given += batch.len();
        for placement in batch {
            options.control.check()?;
            if visit(placement)?.is_break() {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// The first placement in canonical order.
///
/// It walks along the earliest placement that is known. One that agrees with it so far comes before it exactly if it
/// holds a variable sooner, so one question settles each run of variables that do not hold.
pub fn first(problem: &Problem, options: &Options) -> Result<Option<Placement>> {
    let mut sample = batch(problem, SAMPLE, options)?;
    if sample.len() <= SAMPLE {
        return Ok(sample.into_iter().next());
    }
    let mut earliest = sample.swap_remove(0);
    let refuted = || Error::Fault("propagation refutes an engine's board".into());
    let mut propagator = Propagator::new(&problem.circuit, problem.inequalities())?.ok_or_else(refuted)?;
    let mut prefix: Vec<Literal> = Vec::new();
    loop {
        let open = problem.layout.variables().filter(|&variable| propagator.value(variable).is_none());
        let next = open.clone().find(|&variable| earliest.holds(variable));
        let skipped =
            open.take_while(|&variable| Some(variable) != next).map(Variable::positive).collect_vec();
        let mut sample = Vec::new();
        if !skipped.is_empty() {
            let mut sooner = problem.assuming(&prefix);
            sooner.require(Inequality::clause(skipped.iter().copied()), Source::Restriction);
            sample = batch(&sooner, SAMPLE, options)?;
        }
        match (sample.len(), next) {
            (0, None) => return Ok(Some(earliest)),
            (0, Some(next)) => {
                let settled =
                    skipped.into_iter().map(|literal| !literal).chain([next.positive()]).collect_vec();
                prefix.extend(&settled);
                if !propagator.assume(settled) {
                    return Err(refuted());
                }
            }
            (1..=SAMPLE, _) => return Ok(sample.into_iter().next()),
            _ => earliest = sample.swap_remove(0),
        }
    }
}

/// All the placements, sorted; or, if there are more than `most`, more than `most` of them.
fn batch(problem: &Problem, most: usize, options: &Options) -> Result<Vec<Placement>> {
    let task = Task { problem, group: &Group::default() };
    let gather = |batch: &Mutex<Vec<Placement>>, placement, _: &_| {
        let mut batch = batch.lock().expect("no holder panics");
        batch.push(placement);
        if batch.len() > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let found =
        options.portfolio().enumerate(Enumeration { task, projection: None, cubes: None }, gather, |_| {})?;
    let mut batch = found.value.into_inner().expect("no holder panics");
    batch.sort_unstable();
    Ok(batch)
}
