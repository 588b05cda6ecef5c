//! `runs`: whether the runs of a set along a line have given lengths.
//!
//! The line is matched from both ends, and each square must agree with some match that passes it. One end would be
//! enough to define the rule, but with both, unit propagation finds all that follows from one line, and a line read
//! backwards gives the same gate.

use itertools::Itertools;

use super::Grounder;
use super::builder::{Builder, Grounded};
use super::value::{Operand, Value};
use crate::logic::Literal;

pub const ADVICE: &str =
    "runs that depend on the pieces can only be compared with a fixed list, by `==` or `!=`";

impl Grounder<'_> {
    pub fn runs(&mut self, set: &Operand, line: &Operand) -> Grounded<Value> {
        let (set, squares) = (self.set(set)?, self.items(line)?);
        let line = squares.iter().map(|square| Ok(set.contains(square.point()?)));
        self.runs_of(line.collect::<Grounded<_>>()?)
    }

    pub fn runs_of(&mut self, line: Vec<Literal>) -> Grounded<Value> {
        self.builder.spend(line.len())?;
        if line.iter().any(|literal| literal.as_constant().is_none()) {
            return Ok(Value::Runs(line.into()));
        }
        let runs = line.split(|&literal| literal == Literal::FALSE).filter(|run| !run.is_empty());
        self.new_list(runs.map(|run| Value::Integer(run.len() as i64)).collect()).map(Value::List)
    }

    pub fn has_runs(&mut self, line: &[Literal], lengths: &Operand) -> Grounded<Literal> {
        let lengths: Vec<i64> =
            self.items(lengths)?.iter().map(|item| item.integer("a run's length")).try_collect()?;
        let fitting =
            |length| usize::try_from(length).ok().filter(|length| (1..=line.len()).contains(length));
        match lengths.into_iter().map(fitting).collect::<Option<Vec<_>>>() {
            Some(lengths) => self.builder.has_runs(line, &lengths),
            None => Ok(Literal::FALSE),
        }
    }
}

/// A line with an empty square added at each end. Each run, with the gap after it, may be shifted by up to `slack`
/// squares from its earliest place.
struct Pattern {
    line: Vec<Literal>,
    lengths: Vec<usize>,
    slack: usize,
}

impl Pattern {
    /// The earliest place of the gap before each run, and of the one after the last.
    fn gaps(&self) -> Vec<usize> {
        let later = self.lengths.iter().scan(0, |place, length| {
            *place += length + 1;
            Some(*place)
        });
        [0].into_iter().chain(later).collect()
    }

    fn reversed(mut self) -> Pattern {
        self.line.reverse();
        self.lengths.reverse();
        self
    }
}

impl Builder {
    fn has_runs(&mut self, line: &[Literal], lengths: &[usize]) -> Grounded<Literal> {
        let Some(slack) = (line.len() + 1).checked_sub(lengths.iter().sum::<usize>() + lengths.len()) else {
            return Ok(Literal::FALSE);
        };
        let line = [&[Literal::FALSE], line, &[Literal::FALSE]].concat();
        let pattern = Pattern { line: line.clone(), lengths: lengths.to_vec(), slack };
        let (gaps, before) = (pattern.gaps(), self.prefixes(&pattern)?);
        let after = self.prefixes(&pattern.reversed())?;
        let after = |gap: usize, shift: usize| after[lengths.len() - gap][slack - shift];

        // For each square, the ways in which it can be empty, and those in which it can be filled.
        let mut ways = line.iter().map(|&filled| [vec![filled], vec![!filled]]).collect_vec();
        let mut parts = Vec::new();
        for (gap, &earliest) in gaps.iter().enumerate() {
            let mut places = Vec::new();
            for (shift, place) in (earliest..=earliest + slack).enumerate() {
                ways[place][0].push(self.both(before[gap][shift], after(gap, shift))?);
                let Some(&length) = lengths.get(gap) else { continue };
                let run = place + 1..=place + length;
                let ends = [before[gap][shift], after(gap + 1, shift)];
                let lies_here = self.and(line[run.clone()].iter().copied().chain(ends))?;
                ways[run].iter_mut().for_each(|ways| ways[1].push(lies_here));
                places.push(lies_here);
            }
            if gap < lengths.len() {
                parts.push(self.or(places)?);
            }
        }
        for ways in ways.into_iter().flatten() {
            parts.push(self.or(ways)?);
        }
        self.and(parts)
    }

    /// By gap and shift: whether that square is empty, and the line up to it has just the runs before that gap.
    fn prefixes(&mut self, pattern: &Pattern) -> Grounded<Vec<Vec<Literal>>> {
        let (line, gaps) = (&pattern.line, pattern.gaps());
        let mut prefixes: Vec<Vec<Literal>> = Vec::new();
        for (gap, &earliest) in gaps.iter().enumerate() {
            let (mut shifts, mut so_far) = (Vec::new(), Literal::constant(gap == 0));
            for (shift, place) in (earliest..=earliest + pattern.slack).enumerate() {
                if let Some(earlier) = prefixes.last() {
                    let run = &line[gaps[gap - 1] + shift + 1..place];
                    let ends_here = self.and(run.iter().copied().chain([earlier[shift]]))?;
                    so_far = self.either(so_far, ends_here)?;
                }
                so_far = self.both(so_far, !line[place])?;
                shifts.push(so_far);
            }
            prefixes.push(shifts);
        }
        Ok(prefixes)
    }
}
