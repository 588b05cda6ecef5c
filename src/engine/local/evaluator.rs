//! Incremental evaluation of a problem's circuit: a change of some inputs visits only the gates that it reaches.
//!
//! Every gate and constraint is a threshold on a weighted sum. Invariant: after [`Evaluator::settle`], each sum is
//! that of the current values, and each gate has the value that its sum gives.

use itertools::Itertools;

use crate::logic::{Gate, Inequality, Variable};
use crate::problem::Problem;
use crate::puzzle::Placement;
use crate::runtime::Ticks;

pub struct Evaluator {
    /// By variable.
    values: Vec<bool>,
    /// By variable, and then by constraint: the weight that holds, less the degree.
    surpluses: Vec<i64>,
    /// By variable: the gates and the constraints that read it, and what each gains when it becomes true.
    gates: Vec<Vec<(u32, i64)>>,
    constraints: Vec<Vec<(u32, i64)>>,
    prices: Vec<i64>,
    /// The gates whose sums have crossed their thresholds, as bits. None is in a word outside the range.
    stale: Vec<u64>,
    stale_words: (usize, usize),
    /// The variables that have been flipped since the last commit.
    trail: Vec<usize>,
    pub cost: i64,
    /// What the constraints fall short by, in all.
    pub shortfall: i128,
    pub work: Ticks,
}

impl Evaluator {
    /// The problem must have no connectivity gate.
    pub fn new(problem: &Problem, start: &Placement) -> Evaluator {
        let (variables, assignment) = (problem.circuit.variables(), problem.evaluate(start));
        let cost = problem.cost.clone().unwrap_or_default();
        let mut evaluator = Evaluator {
            values: (0..variables).map(|index| assignment.holds(Variable::new(index).positive())).collect(),
            surpluses: vec![0; problem.circuit.inputs()],
            gates: vec![Vec::new(); variables],
            constraints: vec![Vec::new(); variables],
            prices: vec![0; variables],
            stale: vec![0; variables.div_ceil(64)],
            stale_words: (usize::MAX, 0),
            trail: Vec::new(),
            cost: cost.value(&assignment),
            shortfall: 0,
            work: 0,
        };
        let condition = |(_, gate): (_, &Gate)| gate.condition().expect("nothing must be connected");
        let gates = problem.circuit.gates().map(condition).collect_vec();
        for row in gates.iter().chain(problem.inequalities()) {
            evaluator.add(row, row.left_side().value(&assignment) - row.degree());
        }
        for (weight, literal) in cost.weighted() {
            evaluator.prices[literal.variable().index()] =
                if literal.is_positive() { weight } else { -weight };
        }
        evaluator
    }

    fn add(&mut self, row: &Inequality, surplus: i64) {
        let (index, is_gate) = (self.surpluses.len(), self.surpluses.len() < self.values.len());
        let readers = if is_gate { &mut self.gates } else { &mut self.constraints };
        for term in row.terms() {
            let gain = if term.literal.is_positive() { term.weight } else { -term.weight };
            readers[term.literal.variable().index()].push((index as u32, gain));
        }
        self.surpluses.push(surplus);
        self.shortfall -= if is_gate { 0 } else { surplus.min(0).into() };
    }

    pub fn holds(&self, variable: usize) -> bool {
        self.values[variable]
    }

    pub fn flip(&mut self, variable: usize) {
        self.trail.push(variable);
        self.toggle::<true>(variable);
    }

    fn toggle<const MARKS: bool>(&mut self, variable: usize) {
        self.values[variable] ^= true;
        let sign = if self.values[variable] { 1 } else { -1 };
        self.cost += sign * self.prices[variable];
        self.work += 8 + 2 * (self.gates[variable].len() + self.constraints[variable].len()) as Ticks;
        for &(gate, gain) in &self.gates[variable] {
            let gate = gate as usize;
            self.surpluses[gate] += sign * gain;
            if MARKS && (self.surpluses[gate] >= 0) != self.values[gate] {
                self.stale[gate / 64] |= 1 << (gate % 64);
                self.stale_words = (self.stale_words.0.min(gate / 64), self.stale_words.1.max(gate / 64 + 1));
            }
        }
        for &(constraint, gain) in &self.constraints[variable] {
            let surplus = &mut self.surpluses[constraint as usize];
            self.shortfall += i128::from((*surplus).min(0) - (*surplus + sign * gain).min(0));
            *surplus += sign * gain;
        }
    }

    /// A gate reads only earlier variables, so in order each is flipped at most once.
    pub fn settle(&mut self) {
        let mut word = self.stale_words.0;
        while word < self.stale_words.1 {
            while self.stale[word] != 0 {
                let gate = 64 * word + self.stale[word].trailing_zeros() as usize;
                self.stale[word] &= self.stale[word] - 1;
                if (self.surpluses[gate] >= 0) != self.values[gate] {
                    self.flip(gate);
                }
            }
            (word, self.work) = (word + 1, self.work + 1);
        }
        self.stale_words = (usize::MAX, 0);
    }

    pub fn commit(&mut self) {
        self.trail.clear();
    }

    /// Goes back to the last commit, from a settled state.
    pub fn undo(&mut self) {
        while let Some(variable) = self.trail.pop() {
            self.toggle::<false>(variable);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::translate;
    use crate::engine::samples::samples;

    #[test]
    fn it_agrees_with_evaluating_afresh() {
        let mut random = fastrand::Rng::with_seed(1);
        for problem in
            samples().iter().map(|sample| translate(&sample.puzzle)).filter(Problem::has_no_connectivity)
        {
            let (mut evaluator, decisions) =
                (Evaluator::new(&problem, &Placement::default()), problem.layout.decisions());
            for _ in 0..200 {
                (0..random.u8(1..4)).for_each(|_| evaluator.flip(random.usize(..decisions)));
                evaluator.settle();
                if random.bool() {
                    evaluator.commit()
                } else {
                    evaluator.undo()
                }
                let placement = problem.layout.variables().filter(|v| evaluator.holds(v.index())).collect();
                assert_eq!(evaluator.cost, problem.cost_of(&placement));
                assert_eq!(evaluator.shortfall == 0, problem.admits(&placement));
            }
        }
    }
}
