//! Unit propagation on any inequalities and the gates behind them, with a trail to go back along.
//!
//! Each gate is propagated both ways, so once the decision variables are all assigned, propagation fails
//! exactly when some inequality does.

use crate::error::Result;
use crate::logic::{Circuit, Inequality, Literal, Term, Variable};

#[derive(Clone, Debug)]
pub struct Propagator {
    rows: std::sync::Arc<Rows>,
    /// For each row, how much more weight may turn out false.
    slack: Vec<i64>,
    /// By literal.
    holds: Vec<bool>,
    trail: Vec<Literal>,
    /// How many literals of the trail the slacks account for.
    propagated: usize,
    work: u64,
}

#[derive(Debug)]
struct Rows {
    /// Each row's terms, heaviest first.
    terms: Vec<Vec<Term>>,
    /// By literal, the rows that lose slack when it holds.
    losses: Vec<Vec<Loss>>,
}

#[derive(Clone, Copy, Debug)]
struct Loss {
    row: usize,
    weight: i64,
    /// The row forces nothing while its slack is at least this.
    heaviest: i64,
}

/// A point on the trail.
#[derive(Clone, Copy, Debug)]
pub struct Mark(usize);

impl Propagator {
    /// `None` if propagation alone refutes the inequalities.
    pub fn new<'a>(
        circuit: &Circuit,
        inequalities: impl Iterator<Item = &'a Inequality>,
    ) -> Result<Option<Propagator>> {
        Propagator::of_rows(circuit, inequalities.cloned().collect())
    }

    fn of_rows(circuit: &Circuit, mut rows: Vec<Inequality>) -> Result<Option<Propagator>> {
        let needed = circuit.cone(rows.iter().flat_map(Inequality::literals));
        for (variable, gate) in circuit.gates().filter(|(variable, _)| needed[variable.index()]) {
            rows.extend(gate.rows(variable)?);
        }
        let mut rows: Vec<(Vec<Term>, i64)> =
            rows.iter().map(|row| (row.terms().to_vec(), row.slack())).collect();
        let mut losses = vec![Vec::new(); 2 * circuit.variables()];
        for (row, (terms, _)) in rows.iter_mut().enumerate() {
            terms.sort_by_key(|term| -term.weight);
            for term in terms.iter() {
                losses[(!term.literal).index()].push(Loss {
                    row,
                    weight: term.weight,
                    heaviest: terms[0].weight,
                });
            }
        }
        let (terms, slack): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
        let holds = vec![false; losses.len()];
        let rows = Rows { terms, losses }.into();
        let mut propagator = Propagator { rows, slack, holds, trail: Vec::new(), propagated: 0, work: 0 };
        for (terms, &slack) in propagator.rows.terms.iter().zip(&propagator.slack) {
            if slack < 0 {
                return Ok(None);
            }
            force(terms, slack, &mut propagator.holds, &mut propagator.trail);
        }
        Ok(propagator.assume([]).then_some(propagator))
    }

    pub fn value(&self, variable: Variable) -> Option<bool> {
        [true, false].into_iter().find(|&value| self.holds[variable.is(value).index()])
    }

    /// Makes the literals hold, with all that follows. After a contradiction, go back to an earlier mark.
    pub fn assume(&mut self, literals: impl IntoIterator<Item = Literal>) -> bool {
        for literal in literals {
            if self.holds[(!literal).index()] {
                return false;
            }
            if !std::mem::replace(&mut self.holds[literal.index()], true) {
                self.trail.push(literal);
            }
        }
        self.propagate()
    }

    fn propagate(&mut self) -> bool {
        let mut consistent = true;
        while consistent && self.propagated < self.trail.len() {
            let losses = &self.rows.losses[self.trail[self.propagated].index()];
            // Each loss is met again on the way back.
            self.work += 2 * (1 + losses.len() as u64);
            for loss in losses {
                let slack = self.slack[loss.row] - loss.weight;
                self.slack[loss.row] = slack;
                consistent &= slack >= 0;
                if slack < loss.heaviest && consistent {
                    self.work += self.rows.terms[loss.row].len() as u64;
                    force(&self.rows.terms[loss.row], slack, &mut self.holds, &mut self.trail);
                }
            }
            self.propagated += 1;
        }
        consistent
    }

    /// How many rows and terms have been looked at: a measure of time that is the same on every run.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// The number of rows, to which the cost of a clone is proportional.
    pub fn rows(&self) -> usize {
        self.slack.len()
    }

    pub fn mark(&self) -> Mark {
        Mark(self.trail.len())
    }

    /// Every literal that holds.
    pub fn assigned(&self) -> &[Literal] {
        &self.trail
    }

    /// The literals that have come to hold since a mark.
    pub fn since(&self, mark: Mark) -> &[Literal] {
        &self.trail[mark.0..]
    }

    pub fn backtrack(&mut self, mark: Mark) {
        for (index, literal) in (mark.0..).zip(self.trail.drain(mark.0..)) {
            self.holds[literal.index()] = false;
            if index < self.propagated {
                self.rows.losses[literal.index()].iter().for_each(|loss| self.slack[loss.row] += loss.weight);
            }
        }
        self.propagated = self.propagated.min(mark.0);
    }
}

/// Makes each unassigned literal hold that the row cannot do without.
fn force(terms: &[Term], slack: i64, holds: &mut [bool], trail: &mut Vec<Literal>) {
    for term in terms.iter().take_while(|term| term.weight > slack) {
        if !holds[term.literal.index()] && !holds[(!term.literal).index()] {
            holds[term.literal.index()] = true;
            trail.push(term.literal);
        }
    }
}
