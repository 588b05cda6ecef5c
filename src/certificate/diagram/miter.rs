//! Each set of the census as rules over one circuit, beside the diagram that is said to accept just that set.

use itertools::Itertools;
use num_rational::BigRational;

use super::census::{Census, Counts, Subset};
use super::components::{Edge, components};
use super::nodes::{Diagram, Scores};
use crate::error::Result;
use crate::logic::{Circuit, Gate, Inequality, Literal, Sum, Variable};
use crate::problem::{Constraint, Problem, Source};
use crate::puzzle::{Puzzle, Route};

/// Where the diagrams come from: a prover, or a certificate's file.
pub trait Draw {
    /// Each decision variable once, in the order in which the next diagram decides them.
    fn order(&mut self, problem: &Problem, shares: &[BigRational; 2]) -> Result<Vec<Variable>>;

    /// That diagram. Its `inputs` are all those of the circuit, in order.
    fn diagram(&mut self, circuit: &Circuit, rules: &[Constraint], inputs: &[Variable]) -> Result<Diagram>;
}

pub struct Miter {
    /// Its inputs are the decision variables and then a *copy* of each gate that a score reads. A rule makes each copy
    /// equal its gate, so that a path shows its scores. It has no [`Gate::Connected`].
    pub circuit: Circuit,
    pub sides: Vec<Side>,
    /// Given if there is an objective, or a value to count by.
    pub scores: Option<Scores>,
    pub counts: Counts,
}

pub struct Side {
    pub shares: [BigRational; 2],
    pub description: String,
    /// Of the decision variables.
    pub order: Vec<Variable>,
    pub rules: Vec<Constraint>,
    pub diagram: Diagram,
}

impl Miter {
    pub fn new(
        puzzle: &Puzzle,
        optimum: Option<i64>,
        has_classes: bool,
        draw: &mut dyn Draw,
    ) -> Result<Miter> {
        let census = Census::new(puzzle, optimum, has_classes)?;
        let decisions = puzzle.layout.decisions();
        let sums = [&census.problem.cost, &census.by].map(|sum| sum.clone().unwrap_or_default());
        let read = sums.iter().flat_map(Sum::terms).map(|term| term.literal.variable());
        let copied = read.filter(|variable| variable.index() >= decisions).sorted().dedup().collect_vec();
        let mut on_path = (0..census.problem.circuit.variables()).map(Variable::new).collect_vec();
        copied.iter().zip(decisions..).for_each(|(gate, copy)| on_path[gate.index()] = Variable::new(copy));
        let images = on_path.iter().map(|variable| variable.positive()).collect_vec();
        let scores = Scores::new(&sums[0].substitute(&images), &sums[1].substitute(&images));

        let (mut circuit, mut sides) = (Circuit::new(decisions + copied.len()), Vec::new());
        let counts = census.take(|Subset { problem, shares, description }| {
            let order = draw.order(&problem, &shares)?;
            let places = places(&problem.circuit, &order);
            let (mut rules, images) = spell_out(&problem, &places, &mut circuit)?;
            for gate in &copied {
                let (own, copy) = (images[gate.index()], on_path[gate.index()].positive());
                let halves = [[own, !copy], [!own, copy]].map(Inequality::clause);
                rules.extend(halves.map(|inequality| Constraint { inequality, source: Source::Definition }));
            }
            rules.retain(|rule| rule.inequality.as_constant() != Some(true));
            let inputs = order.iter().chain(&copied).sorted_by_key(|variable| places[variable.index()]);
            let inputs = inputs.map(|variable| on_path[variable.index()]).collect_vec();
            let diagram = draw.diagram(&circuit, &rules, &inputs)?;
            let cheapest = diagram.cheapest(&scores);
            sides.push(Side { shares, description, order, rules, diagram });
            Ok(cheapest)
        })?;
        let is_scored = census.problem.cost.is_some() || census.by.is_some();
        Ok(Miter { circuit, sides, scores: is_scored.then_some(scores), counts })
    }
}

/// For each variable, the place in the order at which its value is settled.
fn places(circuit: &Circuit, order: &[Variable]) -> Vec<usize> {
    let mut places = vec![0; circuit.inputs()];
    order.iter().enumerate().for_each(|(place, variable)| places[variable.index()] = place);
    for (_, gate) in circuit.gates() {
        places.push(gate.inputs().map(|input| places[input.variable().index()]).max().unwrap_or(0));
    }
    places
}

/// Adds a problem's gates to the circuit, with all connectivity as plain ones. Gives its constraints there, and the
/// images of its variables.
fn spell_out(
    problem: &Problem,
    places: &[usize],
    circuit: &mut Circuit,
) -> Result<(Vec<Constraint>, Vec<Literal>)> {
    let place = |literal: Literal| places.get(literal.variable().index()).copied().unwrap_or(0);
    let mut images = problem.layout.variables().map(Variable::positive).collect_vec();
    for (_, gate) in problem.circuit.gates() {
        let Gate::Connected(graph) = gate else {
            images.push(circuit.copy(gate, &images));
            continue;
        };
        let vertices = graph.vertices().iter().map(|vertex| vertex.substitute(&images)).collect_vec();
        if let Some(quota) = graph.quota() {
            images.push(quota.spelt_out(circuit, &vertices, graph.edges()));
            continue;
        }
        let edge = |&ends: &[usize; 2]| Edge {
            ends,
            is_present: circuit.and(ends.map(|end| vertices[end])),
            place: place(graph.vertices()[ends[0]]).max(place(graph.vertices()[ends[1]])),
        };
        let edges = graph.edges().iter().map(edge).collect_vec();
        let is_connected = components(circuit, &vertices, &edges)?.at_most(1);
        images.push(circuit.reify(is_connected));
    }
    let mut rules = Vec::new();
    for Constraint { inequality, source } in &problem.constraints {
        let own = inequality.substitute(&images);
        rules.push(Constraint { inequality: condition(circuit, &own).unwrap_or(own), source: *source });
    }
    for &route in &problem.connected {
        let inequality = walks(problem, route, places, circuit)?.at_most(1);
        rules.push(Constraint { inequality, source: Source::Connected(route) });
    }
    Ok((rules, images))
}

/// For a rule that says only that a gate holds, that gate's condition, which a path can break sooner.
fn condition(circuit: &Circuit, rule: &Inequality) -> Option<Inequality> {
    let literal = rule.literals().exactly_one().ok()?;
    let condition = circuit.gate(literal.variable())?.condition()?;
    Some(if literal.is_positive() { condition } else { condition.negated() })
}

/// The number of separate walks that a route's steps make.
fn walks(problem: &Problem, route: Route, places: &[usize], circuit: &mut Circuit) -> Result<Sum> {
    let (mut steps_at, mut edges) = (vec![Vec::new(); problem.layout.board.area()], Vec::new());
    for (variable, step) in problem.layout.steps(route) {
        let ends = [step.from.index(), step.to.index()];
        ends.iter().for_each(|&end| steps_at[end].push(variable.positive()));
        edges.push(Edge { ends, is_present: variable.positive(), place: places[variable.index()] });
    }
    let visited = steps_at.into_iter().map(|steps| circuit.or(steps)).collect_vec();
    components(circuit, &visited, &edges)
}
