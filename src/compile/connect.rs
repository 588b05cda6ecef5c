//! That a route is a single walk, as constraints: all at once, as a graph, or as cuts against one placement.
//!
//! All rest on the problem's other constraints, which leave a route as one path or none, and some cycles.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::board::Square;
use crate::error::Result;
use crate::logic::{Elimination, Gate, Graph, Inequality, Literal, Sum, elimination_order};
use crate::problem::{Constraint, Problem, Source};
use crate::puzzle::{Placement, Route, Step};

/// One of a route's separate walks, seen against the rest of the board.
struct Subtour {
    closed: bool,
    squares: usize,
    within: Vec<Literal>,
    crossing: Vec<Literal>,
    /// The route must cross unless one of these holds: a step on one side or the other is not taken.
    escapes: Vec<Literal>,
}

impl Problem {
    /// The same placements, with all connectivity as plain gates and constraints: the eager encoding.
    /// Variables and constraints keep their numbers.
    ///
    /// This is vertex elimination (Rankooh and Rintanen, 2022). The steps fully define the new gates, but
    /// the order of elimination is not symmetric, so a symmetry need not permute them.
    pub fn with_connectivity_encoded(&self) -> Result<Problem> {
        let mut problem = self.with_connectivity_defined()?.into_owned();
        let mut known: FxHashSet<Inequality> = self.inequalities().cloned().collect();
        for route in std::mem::take(&mut problem.connected) {
            let steps = self.layout.steps(route).map(|(_, step)| [step.from, step.to]);
            let order = elimination_order(steps, &format!("route {}", self.layout.routes[route.0].name))?;
            for inequality in problem.forbid_cycles(route, &order) {
                if inequality.as_constant() != Some(true) && known.insert(inequality.clone()) {
                    problem.constraints.push(Constraint { inequality, source: Source::Connected(route) });
                }
            }
        }
        Ok(problem)
    }

    /// The same placements, with each route's connectivity as a [`Gate::Connected`] that must hold. Its vertices are
    /// the steps and the squares that they visit. Variables and constraints keep their numbers.
    pub fn with_routes_as_graphs(&self) -> Cow<'_, Problem> {
        if self.connected.is_empty() {
            return Cow::Borrowed(self);
        }
        let mut problem = self.clone();
        for route in std::mem::take(&mut problem.connected) {
            let squares = self.layout.board.area();
            let (mut steps, mut steps_at, mut edges) = (Vec::new(), vec![Vec::new(); squares], Vec::new());
            for (variable, step) in self.layout.steps(route) {
                for end in [step.from.index(), step.to.index()] {
                    steps_at[end].push(variable.positive());
                    edges.push([end, squares + steps.len()]);
                }
                steps.push(variable.positive());
            }
            let visited = steps_at.into_iter().map(|steps| problem.circuit.or(steps));
            let vertices = visited.chain(steps).collect_vec();
            let is_connected = problem.circuit.connected(Graph::new(&vertices, edges));
            problem.require(Inequality::clause([is_connected]), Source::Connected(route));
        }
        Cow::Owned(problem)
    }

    /// Clauses over steps that every solution obeys and this placement breaks; none if it is connected.
    pub fn cuts(&self, placement: &Placement) -> Vec<Vec<Literal>> {
        let clause =
            |subtour: Subtour| subtour.crossing.into_iter().chain(subtour.escapes).sorted().collect();
        self.subtours(placement).into_iter().map(clause).unique().collect()
    }

    /// As [`Problem::cuts`], in the stronger form that a linear solver can use.
    pub fn cut_rows(&self, placement: &Placement) -> Vec<Inequality> {
        let row = |subtour: Subtour| {
            if subtour.closed {
                // A cycle that crosses must cross back.
                let crossing = subtour.crossing.iter().map(|&step| (1, step));
                let escapes = subtour.escapes.iter().map(|&escape| (2, escape));
                Sum::new(crossing.chain(escapes), 0).expect("the weights are small").at_least(2)
            } else {
                Sum::count(subtour.within).at_most(subtour.squares as i64 - 1)
            }
        };
        self.subtours(placement).into_iter().map(row).unique().collect()
    }

    /// A link says that the route leads from one square to another through eliminated squares only. So each
    /// cycle shrinks until it shows: as two opposite links on an open route, which may have no cycle, and as
    /// a triangle on a closed one, which may then visit no other square that is left.
    fn forbid_cycles(&mut self, route: Route, order: &[Elimination<Square>]) -> Vec<Inequality> {
        let closed = self.layout.routes[route.0].closed;
        let key = |from: Square, to: Square| if closed && to < from { (to, from) } else { (from, to) };
        let mut links: FxHashMap<(Square, Square), Literal> = self
            .layout
            .steps(route)
            .map(|(variable, step)| ((step.from, step.to), variable.positive()))
            .collect();
        let link = |links: &FxHashMap<_, _>, from, to| *links.get(&key(from, to)).unwrap_or(&Literal::FALSE);
        let three_left = if closed { self.three_left(route, order) } else { Vec::new() };
        let mut clauses = Vec::new();
        for (index, &Elimination { vertex: square, ref neighbours }) in order.iter().enumerate() {
            for (&from, &to) in neighbours.iter().cartesian_product(neighbours) {
                let halves = [link(&links, from, square), link(&links, square, to)];
                if from == to && !closed {
                    clauses.push(Inequality::clause(halves.map(|half| !half)));
                } else if from < to || !closed {
                    let (through, direct) = (self.circuit.and(halves), link(&links, from, to));
                    if closed {
                        clauses.push(Inequality::clause([!through, !direct, !three_left[index]]));
                    }
                    links.insert((from, to), self.circuit.or([through, direct]));
                }
            }
        }
        clauses
    }

    /// For each elimination, whether the route visits three or more of the squares that come after it.
    fn three_left(&mut self, route: Route, order: &[Elimination<Square>]) -> Vec<Literal> {
        let ends = self.layout.steps(route).flat_map(|(v, step)| [step.from, step.to].map(|end| (end, v)));
        let steps_at = ends.into_group_map();
        let mut at_least = [Literal::TRUE, Literal::FALSE, Literal::FALSE, Literal::FALSE];
        let mut three_left = Vec::new();
        for Elimination { vertex: square, .. } in order.iter().rev() {
            three_left.push(at_least[3]);
            let visited = self.circuit.or(steps_at[square].iter().map(|step| step.positive()));
            for count in (1..=3).rev() {
                let reached = self.circuit.and([visited, at_least[count - 1]]);
                at_least[count] = self.circuit.or([at_least[count], reached]);
            }
        }
        three_left.reverse();
        three_left
    }

    fn subtours(&self, placement: &Placement) -> Vec<Subtour> {
        let mut subtours = Vec::new();
        for &route in &self.connected {
            let walks = placement.walks(&self.layout, route);
            if walks.len() > 1 {
                let compulsory = self.compulsory_squares(route);
                subtours.extend(walks.iter().map(|walk| self.subtour(route, walk, placement, &compulsory)));
            }
        }
        subtours
    }

    fn subtour(
        &self,
        route: Route,
        walk: &[Square],
        placement: &Placement,
        compulsory: &[Square],
    ) -> Subtour {
        let mut inside = vec![false; self.layout.board.area()];
        walk.iter().for_each(|square| inside[square.index()] = true);
        let with_ends_inside = |ends: usize| {
            let count = |step: &Step| [step.from, step.to].iter().filter(|end| inside[end.index()]).count();
            let steps = self.layout.steps(route).filter(|(_, step)| count(step) == ends);
            steps.map(|(variable, _)| variable.positive()).collect_vec()
        };
        let within = with_ends_inside(2);
        let mut escapes = Vec::new();
        for (side, steps) in [(true, &within), (false, &with_ends_inside(0))] {
            if compulsory.iter().all(|square| inside[square.index()] != side) {
                escapes.extend(steps.iter().find(|step| placement.holds(step.variable())).map(|&step| !step));
            }
        }
        let closed = self.layout.routes[route.0].closed;
        Subtour { closed, squares: walk.len(), within, crossing: with_ends_inside(1), escapes }
    }

    /// Squares that the route visits in every solution, because some constraint needs a step there.
    fn compulsory_squares(&self, route: Route) -> Vec<Square> {
        // For each literal, up to two squares that the route visits whenever it holds.
        type Visits = [Option<Square>; 2];
        fn common(visits: &[Visits], literals: impl Iterator<Item = Literal>) -> Visits {
            let each = literals.map(|literal| visits[literal.index()]);
            each.reduce(|a, b| a.map(|square| square.filter(|_| b.contains(&square)))).unwrap_or_default()
        }
        let mut visits = vec![Visits::default(); 2 * self.circuit.variables()];
        for (variable, step) in self.layout.steps(route) {
            visits[variable.positive().index()] = [Some(step.from), Some(step.to)];
        }
        for (variable, gate) in self.circuit.gates().filter(|(_, gate)| !matches!(gate, Gate::Connected(_))) {
            visits[variable.is(false).index()] = common(&visits, gate.inputs().map(|input| !input));
            visits[variable.is(true).index()] = match gate {
                Gate::And(inputs) => {
                    inputs.iter().map(|input| visits[input.index()]).max().unwrap_or_default()
                }
                _ => common(&visits, gate.inputs()),
            };
        }
        self.inequalities().flat_map(|inequality| common(&visits, inequality.literals())).flatten().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Board;
    use crate::logic::{Circuit, Variable};
    use crate::puzzle::{Layout, RouteSteps};

    /// A rook's single steps on a board, with no constraints.
    fn grid(files: usize, ranks: usize, closed: bool) -> Problem {
        let board = Board::flat(files, ranks);
        let leaps = board.squares().cartesian_product([[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0]]);
        let steps = leaps.filter_map(|(from, leap)| Some(Step { from, to: board.leap(from, leap)? }));
        let steps = steps.filter(|step| !closed || step.from < step.to).sorted().collect();
        let layout = Layout {
            board,
            kinds: 0,
            kept_pieces: None,
            tiles: Vec::new(),
            routes: vec![RouteSteps { name: "R".into(), closed, undirected: false, steps }],
        };
        let circuit = Circuit::new(layout.decisions());
        Problem { layout, circuit, constraints: Vec::new(), connected: vec![Route(0)], cost: None }
    }

    /// Every choice of steps with the right number at each square, connected or not.
    fn candidates(problem: &Problem) -> Vec<Placement> {
        let RouteSteps { closed, steps, .. } = &problem.layout.routes[0];
        let mut partial = vec![(Vec::new(), vec![[0, 0]; problem.layout.board.area()])];
        for (index, step) in steps.iter().enumerate() {
            for (mut taken, mut degrees) in partial.clone() {
                taken.push(Variable::new(index));
                degrees[step.from.index()][0] += 1;
                degrees[step.to.index()][1] += 1;
                if degrees.iter().all(|&[a, b]| if *closed { a + b <= 2 } else { a.max(b) <= 1 }) {
                    partial.push((taken, degrees));
                }
            }
        }
        partial.retain(|(taken, degrees)| {
            let ends = degrees.iter().filter(|[a, b]| a + b == 1).count();
            !taken.is_empty() && ends == if *closed { 0 } else { 2 }
        });
        partial.into_iter().map(|(taken, _)| taken.into_iter().collect()).collect()
    }

    #[test]
    fn spelling_out_keeps_exactly_the_single_walks() {
        // OEIS A140517 gives 213 cycles on 4 x 4; A236753 gives 653 directed paths on 3 x 3, 9 with no step.
        for (problem, walks) in [(grid(4, 4, true), 213), (grid(3, 3, false), 653 - 9)] {
            let spelt = problem.with_connectivity_encoded().unwrap();
            assert!(spelt.connected.is_empty());
            let candidates = candidates(&problem);
            assert!(candidates.iter().all(|placement| spelt.admits(placement) == problem.admits(placement)));
            assert_eq!(candidates.iter().filter(|placement| spelt.admits(placement)).count(), walks);
            assert!(candidates.len() > walks);
        }
    }

    #[test]
    fn cuts_break_the_placement_and_no_single_walk() {
        for (mut problem, corner) in
            [grid(4, 4, true), grid(4, 2, false)].into_iter().cartesian_product([0, 1])
        {
            let at_corner = problem.layout.steps(Route(0)).filter(|(_, step)| step.from.index() == 0);
            let need = Sum::count(at_corner.map(|(variable, _)| variable.positive())).at_least(corner);
            problem.require(need.clone(), Source::Restriction);
            let mut candidates = candidates(&problem);
            candidates.retain(|placement| need.holds(&problem.evaluate(placement)));
            let (good, bad): (Vec<_>, Vec<_>) = candidates.iter().partition(|p| problem.admits(p));
            assert!(!bad.is_empty() && good.iter().all(|placement| problem.cuts(placement).is_empty()));
            for placement in bad {
                let clauses = problem.cuts(placement).into_iter().map(Inequality::clause).collect_vec();
                let (rows, values) = (problem.cut_rows(placement), problem.evaluate(placement));
                assert!(!clauses.is_empty() && clauses.iter().all(|clause| !clause.holds(&values)));
                assert!(rows.iter().any(|row| !row.holds(&values)));
                for values in good.iter().map(|walk| problem.evaluate(walk)) {
                    assert!(clauses.iter().chain(&rows).all(|cut| cut.holds(&values)));
                }
            }
        }
    }

    #[test]
    fn a_square_is_compulsory_only_if_a_rule_cannot_hold_without_it() {
        let compulsory = |condition: &str| {
            let rule = format!("2 * ({condition}) + linked(R, b1, c1) + linked(R, b1, b2) >= 2");
            let text = format!("board 4 by 3 route R = leaper(0, 1) closed require {rule}");
            let problem = crate::compile::translate(&crate::ground::tests::puzzle(&text));
            problem.layout.board.names(problem.compulsory_squares(Route(0)).into_iter().unique())
        };
        assert_eq!(compulsory("linked(R, a1, b1) or linked(R, b1, b2)"), ["b1"]);
        assert!(compulsory("not (linked(R, a1, b1) and linked(R, b1, b2))").is_empty());
    }

    #[test]
    fn a_huge_route_is_refused() {
        let error = grid(150, 150, true).with_connectivity_encoded().unwrap_err();
        assert!(error.to_string().starts_with("route R is too large to write as a formula"), "{error}");
    }
}
