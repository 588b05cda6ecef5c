//! The circuit constraint: a route's steps make a single walk.
//!
//! The steps taken so far make *paths*, and each end of a path knows the other, its *mate*. The step that would
//! close a path too early is falsified as soon as the path exists. So once every step is assigned without a
//! conflict, there is no subtour.
//!
//! A route grows at the path end with the fewest ways on, towards the square with the fewest ways on
//! (Warnsdorff's rule). Ties go to the square farthest from the centre, which keeps the rest in one piece.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use crate::logic::{Literal, Variable};
use crate::presolve::{Coloured, Propagator};

/// A route is tested for being cut in two at every node, or once per so many of its steps if it has more.
const STEPS_PER_TEST: usize = 512;

/// One route's view of one square: the route's place among those connected times the area, plus the square's.
type Vertex = usize;

struct Graph {
    area: usize,
    /// By vertex, the steps that touch it and the vertices that they lead to.
    links: Vec<Vec<(Variable, Vertex)>>,
    /// By route.
    steps: Vec<Vec<Variable>>,
    closed: Vec<bool>,
    /// By vertex.
    visited: Vec<Literal>,
    /// By variable, the vertices of a step.
    ends: Vec<Option<[Vertex; 2]>>,
    /// By literal, the route that has a visit more when it holds.
    visitor: Vec<Option<usize>>,
}

#[derive(Clone, Copy)]
struct VertexState {
    /// The steps here that are unassigned, and those that are taken.
    open: u32,
    degree: u32,
    /// At the end of a path, its other end and its number of steps.
    mate: Vertex,
    length: usize,
}

#[derive(Clone, Copy)]
enum Undo {
    Vertex(Vertex, VertexState),
    Visit(usize),
}

#[derive(Clone)]
pub struct Routes {
    graph: Arc<Graph>,
    vertices: Vec<VertexState>,
    /// By route, a number of squares that it is known to visit.
    visits: Vec<usize>,
    trail: Vec<Undo>,
    /// By square: less is preferred in a tie.
    preference: Vec<i64>,
    /// The nodes to pass before the next test of reachability.
    untested: usize,
}

impl Routes {
    pub fn new(Coloured { problem, stops }: &Coloured) -> Routes {
        let (layout, area) = (&problem.layout, problem.layout.board.area());
        let mut graph = Graph {
            area,
            links: vec![Vec::new(); area * stops.len()],
            steps: crate::presolve::route_scopes(problem).collect(),
            closed: problem.connected.iter().map(|route| layout.routes[route.0].closed).collect(),
            visited: stops.iter().flatten().map(|stop| stop.visited).collect(),
            ends: vec![None; layout.decisions()],
            visitor: vec![None; 2 * problem.circuit.variables()],
        };
        for (index, &route) in problem.connected.iter().enumerate() {
            for (variable, step) in layout.steps(route) {
                let [from, to] = [step.from, step.to].map(|square| index * area + square.index());
                graph.links[from].push((variable, to));
                graph.links[to].push((variable, from));
                graph.ends[variable.index()] = Some([from, to]);
            }
            for stop in stops[index].iter().filter(|stop| stop.visited.as_constant().is_none()) {
                graph.visitor[stop.visited.index()] = Some(index);
            }
        }
        let untouched = |(mate, links): (Vertex, &Vec<_>)| VertexState {
            open: links.len() as u32,
            degree: 0,
            mate,
            length: 0,
        };
        let points = layout.board.squares().map(|square| layout.board.coordinates(square)).collect_vec();
        let sums = [0, 1, 2].map(|axis| points.iter().map(|point| point[axis]).sum::<i64>());
        let offset = |point: &[i64; 3], axis: usize| 2 * point[axis] - 2 * sums[axis] / area as i64;
        Routes {
            vertices: graph.links.iter().enumerate().map(untouched).collect(),
            visits: vec![0; stops.len()],
            preference: points
                .iter()
                .map(|point| -(0..3).map(|axis| offset(point, axis).pow(2)).sum::<i64>())
                .collect(),
            graph: Arc::new(graph),
            trail: Vec::new(),
            untested: 0,
        }
    }

    /// By route.
    pub fn steps(&self) -> &[Vec<Variable>] {
        &self.graph.steps
    }

    pub fn is_step(&self, variable: Variable) -> bool {
        self.graph.ends[variable.index()].is_some()
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn backtrack(&mut self, mark: usize) {
        for undo in self.trail.drain(mark..).rev() {
            match undo {
                Undo::Vertex(vertex, state) => self.vertices[vertex] = state,
                Undo::Visit(route) => self.visits[route] -= 1,
            }
        }
    }

    /// Breaks ties differently from now on.
    pub fn shuffle(&mut self, random: &mut fastrand::Rng) {
        let order = (0..self.preference.len()).sorted_by_key(|&square| self.preference[square]).collect_vec();
        let spread = 2 + order.len() as i64 / 8;
        for (rank, square) in (0..).zip(order) {
            self.preference[square] = rank + random.i64(0..spread);
        }
    }

    /// Takes in literals that have come to hold, and gives those that must follow; `None` on a conflict.
    pub fn notify(&mut self, values: &Propagator, literals: &[Literal]) -> Option<Vec<Literal>> {
        for route in literals.iter().filter_map(|literal| self.graph.visitor[literal.index()]) {
            self.visits[route] += 1;
            self.trail.push(Undo::Visit(route));
        }
        let mut implied = Vec::new();
        for literal in literals {
            let Some(&Some(ends)) = self.graph.ends.get(literal.variable().index()) else { continue };
            for vertex in ends {
                let state = self.change(vertex);
                state.open -= 1;
                state.degree += u32::from(literal.is_positive());
            }
            if literal.is_positive() {
                self.join(values, ends, &mut implied)?;
            }
        }
        Some(implied)
    }

    /// The negated steps of the squares that a route cannot reach from one that it must visit. After a conflict
    /// the next node is tested too, until the search has backed out of the cause.
    pub fn unreachable(&mut self, values: &Propagator, route: usize) -> Vec<Literal> {
        let vertices = self.vertices_of(route);
        self.untested = self.untested.saturating_sub(1);
        let first = vertices.clone().take_while(|_| self.untested == 0).find(|&v| self.must_visit(values, v));
        let Some(first) = first else { return Vec::new() };
        let (mut is_reached, mut pending) = (vec![false; self.vertices.len()], vec![first]);
        is_reached[first] = true;
        while let Some(vertex) = pending.pop() {
            for &(step, next) in &self.graph.links[vertex] {
                if !is_reached[next] && values.value(step) != Some(false) {
                    is_reached[next] = true;
                    pending.push(next);
                }
            }
        }
        let cut_off =
            vertices.filter(|&vertex| !is_reached[vertex]).flat_map(|vertex| &self.graph.links[vertex]);
        let implied =
            cut_off.filter(|(step, _)| values.value(*step) != Some(false)).map(|(step, _)| step.is(false));
        let implied = implied.collect_vec();
        self.untested =
            if implied.is_empty() { 1 + self.graph.steps[route].len() / STEPS_PER_TEST } else { 0 };
        implied
    }

    pub fn is_assigned(&self, route: usize) -> bool {
        self.vertices[self.vertices_of(route)].iter().all(|state| state.open == 0)
    }

    /// The step to branch on in a route that is not assigned. If there is none, what is taken is the whole route.
    pub fn next_step(&self, values: &Propagator, route: usize) -> Option<Variable> {
        let ways =
            |vertex: Vertex| (self.vertices[vertex].open, self.preference[vertex - route * self.graph.area]);
        let open = self.vertices_of(route).filter(|&vertex| self.vertices[vertex].open > 0);
        let vertex = match self.vertices_of(route).any(|vertex| self.vertices[vertex].degree > 0) {
            true => {
                open.filter(|&vertex| self.vertices[vertex].degree > 0).min_by_key(|&vertex| ways(vertex))
            }
            false => open.min_by_key(|&vertex| (!self.must_visit(values, vertex), ways(vertex))),
        };
        let links = self.graph.links[vertex?].iter().filter(|&&(step, _)| values.value(step).is_none());
        links.min_by_key(|&&(_, next)| ways(next)).map(|&(step, _)| step)
    }

    /// The negations of a route's unassigned steps.
    pub fn finish(&self, values: &Propagator, route: usize) -> Vec<Literal> {
        let open = self.graph.steps[route].iter().filter(|&&step| values.value(step).is_none());
        open.map(|step| step.is(false)).collect()
    }

    fn vertices_of(&self, route: usize) -> Range<Vertex> {
        route * self.graph.area..(route + 1) * self.graph.area
    }

    fn must_visit(&self, values: &Propagator, vertex: Vertex) -> bool {
        let visited = self.graph.visited[vertex];
        visited
            .as_constant()
            .unwrap_or_else(|| values.value(visited.variable()) == Some(visited.is_positive()))
    }

    fn join(&mut self, values: &Propagator, [a, b]: [Vertex; 2], implied: &mut Vec<Literal>) -> Option<()> {
        let route = a / self.graph.area;
        let (closed, [at_a, at_b]) = (self.graph.closed[route], [a, b].map(|vertex| self.vertices[vertex]));
        if at_a.mate == b {
            // A cycle must be the whole route.
            let taken = self.graph.steps[route].iter().filter(|&&step| values.value(step) == Some(true));
            implied.extend(self.finish(values, route));
            return (closed && taken.count() == at_a.length + 1).then_some(());
        }
        let length = at_a.length + 1 + at_b.length;
        for (end, mate) in [(at_a.mate, at_b.mate), (at_b.mate, at_a.mate)] {
            let state = self.change(end);
            (state.mate, state.length) = (mate, length);
        }
        if length > 1 && (!closed || self.visits[route] > length + 1) {
            let closing = self.graph.links[at_a.mate].iter().filter(|&&(_, other)| other == at_b.mate);
            implied.extend(closing.map(|(step, _)| step.is(false)));
        }
        Some(())
    }

    fn change(&mut self, vertex: Vertex) -> &mut VertexState {
        self.trail.push(Undo::Vertex(vertex, self.vertices[vertex]));
        &mut self.vertices[vertex]
    }
}
