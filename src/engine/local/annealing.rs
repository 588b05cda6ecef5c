//! Simulated annealing on the pieces, with the gates evaluated rather than searched.
//!
//! This suits rules that reach a piece through many gates, such as attacks that can be blocked. The energy is the
//! cost plus a penalty for each unit by which the constraints fall short. The penalty adapts so that the walk is
//! often feasible, and each cooling is longer than the last.

use fastrand::Rng;
use itertools::iproduct;

use super::Walk;
use super::evaluator::Evaluator;
use super::sparse_set::SparseSet;
use crate::board::{Board, Square};
use crate::logic::Variable;
use crate::problem::Problem;
use crate::puzzle::{Kind, Placement};
use crate::runtime::Ticks;

/// The temperatures at the start and the end of a cooling, in units of a typical term of the cost.
const HOTTEST: f64 = 0.8;
const COLDEST: f64 = 0.12;
/// The temperature and the penalty change after so many moves.
const MOVES_PER_STAGE: u32 = 64;
const FIRST_STAGES: f64 = 50.0;

pub struct Annealing {
    evaluator: Evaluator,
    board: Board,
    kinds: usize,
    decisions: usize,
    /// By piece variable, its kind and square; and the other way round, by kind and then square.
    places: Vec<(Kind, Square)>,
    variables: Vec<Option<Variable>>,
    /// The decision variables that hold.
    pieces: SparseSet,
    unit: f64,
    penalty: f64,
    temperature: f64,
    stages: f64,
    random: Rng,
}

impl Annealing {
    /// The problem must have no steps.
    pub fn new(problem: &Problem, start: &Placement, random: Rng) -> Annealing {
        let (layout, evaluator) = (&problem.layout, Evaluator::new(problem, start));
        let mut pieces = SparseSet::new(layout.decisions());
        start.variables().iter().for_each(|variable| pieces.insert(variable.index()));
        let places = iproduct!(layout.kinds(), layout.board.squares());
        let variables = places.map(|(kind, square)| layout.find_piece(kind, square)).collect();
        let terms = problem.cost.as_ref().map_or(&[][..], |cost| cost.terms());
        let unit =
            (terms.iter().map(|term| term.weight as f64).sum::<f64>() / terms.len().max(1) as f64).max(1.0);
        // A start that is known to be good should not be melted at once.
        let temperature = if start.variables().is_empty() { HOTTEST } else { 2.0 * COLDEST };
        Annealing {
            evaluator,
            board: layout.board,
            kinds: layout.kinds,
            decisions: layout.decisions(),
            places: (0..layout.pieces()).map(|index| layout.piece_at(index)).collect(),
            variables,
            pieces,
            unit,
            penalty: 1.0,
            temperature,
            stages: FIRST_STAGES,
            random,
        }
    }

    /// The variables to flip: a piece is added or taken off, changes its kind, or moves. If another kind stands
    /// where it lands, the two change places. A tile goes anywhere.
    fn propose(&mut self) -> Option<[Option<usize>; 4]> {
        let (any, sort) = (self.random.choice(0..self.decisions)?, self.random.u8(..16));
        let Some(piece) = self.pieces.choose(&mut self.random).filter(|_| sort > 1) else {
            return Some([Some(any), None, None, None]);
        };
        let (Some(&(kind, from)), Some(&(any_kind, any_square)), 3..) =
            (self.places.get(piece), self.places.get(any), sort)
        else {
            return Some([Some(piece), (sort > 2 && any != piece).then_some(any), None, None]);
        };
        let to = match sort {
            3..=5 if self.kinds > 1 => {
                return Some([Some(piece), Some(self.at(any_kind, from)?), None, None]);
            }
            3..=9 => {
                let offset =
                    self.board.extent().map(|extent| if extent > 1 { self.random.i64(-2..=2) } else { 0 });
                self.board.leap(from, offset)?
            }
            _ => any_square,
        };
        let landed = self.at(kind, to)?;
        let stands =
            |&other: &Kind| other != kind && self.at(other, to).is_some_and(|v| self.evaluator.holds(v));
        match (0..self.kinds).map(Kind).find(stands) {
            Some(other) => Some([Some(piece), Some(landed), self.at(other, to), Some(self.at(other, from)?)]),
            None => Some([Some(piece), Some(landed), None, None]),
        }
    }

    fn at(&self, kind: Kind, square: Square) -> Option<usize> {
        self.variables[kind.0 * self.board.area() + square.index()].map(Variable::index)
    }

    fn try_move(&mut self) {
        self.evaluator.work += 40;
        let Some(flips) = self.propose() else { return };
        let (cost, shortfall) = (self.evaluator.cost, self.evaluator.shortfall);
        flips.into_iter().flatten().for_each(|variable| self.evaluator.flip(variable));
        self.evaluator.settle();
        let breakage = (self.evaluator.shortfall - shortfall).clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        let rise = (self.evaluator.cost - cost) as f64 / self.unit + self.penalty * breakage as f64;
        if rise <= 0.0 || self.random.f64() < (-rise / self.temperature).exp() {
            self.evaluator.commit();
            flips
                .into_iter()
                .flatten()
                .for_each(|variable| self.pieces.set(variable, self.evaluator.holds(variable)));
        } else {
            self.evaluator.undo();
        }
    }

    fn end_stage(&mut self) {
        let factor = if self.evaluator.shortfall > 0 { 1.02 } else { 0.99 };
        self.penalty = (self.penalty * factor).clamp(0.25, 64.0 * self.temperature);
        self.temperature *= (COLDEST / HOTTEST).powf(1.0 / self.stages);
        if self.temperature < COLDEST {
            (self.temperature, self.penalty, self.stages) = (HOTTEST, 1.0, self.stages * 1.25);
        }
    }
}

impl Walk for Annealing {
    fn run(&mut self, target: i64, ticks: Ticks) -> (Option<Placement>, Ticks) {
        self.evaluator.work = 0;
        while self.evaluator.work < ticks {
            for _ in 0..MOVES_PER_STAGE {
                if self.evaluator.shortfall == 0 && self.evaluator.cost <= target {
                    let placement = (0..self.decisions).filter(|&index| self.evaluator.holds(index));
                    let work = self.evaluator.work + 10 * self.decisions as Ticks;
                    return (Some(placement.map(Variable::new).collect()), work);
                }
                self.try_move();
            }
            self.end_stage();
        }
        (None, self.evaluator.work)
    }
}
