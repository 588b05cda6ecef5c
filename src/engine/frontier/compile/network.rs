//! A problem as the frontier engine takes it, with the direction of open routes forgotten where that is sound.
//!
//! Each path that crosses the frontier can run either way, which multiplies the states by 2 to the number of
//! paths. But a route is settled by its undirected edges and its two ends. So if the constraints read a route
//! only through what each square's *passage* is, whichever way it runs, they are restated on edges and ends.

use itertools::{Itertools, iproduct};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::board::Square;
use crate::logic::{Circuit, Gate, Inequality, Literal, Sum, Term, Variable};
use crate::problem::Problem;
use crate::puzzle::{Layout, Placement, Route, Step};

/// A route with more steps than this at one square keeps its direction.
const MOST_STEPS_AT_SQUARE: usize = 16;

#[derive(Clone)]
pub struct Network<'a> {
    pub layout: &'a Layout,
    /// Its inputs are the decision variables and then, for each open route and square, "starts here" and
    /// "ends here". Those are false unless the route's direction is forgotten.
    pub circuit: Circuit,
    pub constraints: Vec<Inequality>,
    pub cost: Sum,
    /// By input, its value if no constraint but a unit clause needs to know it.
    pub fixed: Vec<Option<bool>>,
    pub connected: &'a [Route],
    /// For each route without direction, and each of its steps, the variable that stands for it either way.
    undirected: Vec<(Route, FxHashMap<Variable, Variable>)>,
}

/// How a route uses a square: the step by which it comes and that by which it goes, if any.
type Passage = [Option<Variable>; 2];

impl<'a> Network<'a> {
    /// The problem must have been simplified.
    pub fn of(problem: &'a Problem) -> Network<'a> {
        let layout = &problem.layout;
        let open =
            problem.connected.iter().copied().filter(|route| !layout.routes[route.0].closed).collect_vec();
        let ends = if open.is_empty() { 0 } else { 2 * layout.routes.len() * layout.board.area() };
        let mut circuit = Circuit::new(layout.decisions() + ends);
        let images = circuit.import(&problem.circuit, layout.variables().map(Variable::positive).collect());
        let mut network = Network {
            layout,
            circuit,
            constraints: problem.inequalities().map(|row| row.substitute(&images)).collect(),
            cost: problem.cost.as_ref().map_or(Sum::default(), |cost| cost.substitute(&images)),
            fixed: [vec![None; layout.decisions()], vec![Some(false); ends]].concat(),
            connected: &problem.connected,
            undirected: Vec::new(),
        };
        for route in open {
            network = network.without_direction(route).unwrap_or(network);
        }
        network.set_aside_units();
        network
    }

    /// The problem just as it is.
    pub fn plain(problem: &'a Problem) -> Network<'a> {
        Network {
            layout: &problem.layout,
            circuit: problem.circuit.clone(),
            constraints: problem.inequalities().cloned().collect(),
            cost: problem.cost.clone().unwrap_or_default(),
            fixed: vec![None; problem.layout.decisions()],
            connected: &problem.connected,
            undirected: Vec::new(),
        }
    }

    /// By input or gate, whether the constraints or the cost read it.
    pub fn needed(&self) -> Vec<bool> {
        let rows = self.constraints.iter().flat_map(Inequality::terms);
        self.circuit.cone(rows.chain(self.cost.terms()).map(|term| term.literal))
    }

    /// The squares that an input speaks of.
    pub fn squares(&self, input: Variable) -> Vec<Square> {
        match input.index().checked_sub(self.layout.decisions()) {
            None => self.layout.squares(input),
            Some(end) => vec![Square::new(end / 2 % self.layout.board.area())],
        }
    }

    /// A route's steps that may be taken.
    pub fn edges(&self, route: Route) -> impl Iterator<Item = (Variable, Step)> {
        self.layout.steps(route).filter(|(step, _)| self.fixed[step.index()] != Some(false))
    }

    /// The placement in which these variables hold, beside the fixed ones.
    pub fn placement(&self, ones: impl Iterator<Item = Variable>) -> Placement {
        let fixed = self.fixed.iter().positions(|&value| value == Some(true)).map(Variable::new);
        let ones: Placement = ones.chain(fixed).collect();
        let mut steps = Vec::new();
        for (route, edges) in &self.undirected {
            let taken = self.layout.steps(*route).filter(|(step, _)| ones.holds(edges[step]));
            let exits = taken.into_group_map_by(|(_, step)| step.from);
            let start = self.layout.board.squares().find(|&square| ones.holds(self.end(*route, square, 0)));
            let (mut before, mut at) = (start, start);
            while let Some(&(variable, step)) =
                at.and_then(|at| exits.get(&at)?.iter().find(|(_, step)| Some(step.to) != before))
            {
                steps.push(variable);
                (before, at) = (at, Some(step.to));
            }
        }
        let is_own = |v: &Variable| {
            v.index() < self.layout.decisions()
                && self.undirected.iter().all(|(_, edges)| !edges.contains_key(v))
        };
        ones.variables().iter().copied().filter(is_own).chain(steps).collect()
    }

    /// Side 0 is the start, and side 1 the end.
    fn end(&self, route: Route, square: Square, side: usize) -> Variable {
        Variable::new(
            self.layout.decisions() + 2 * (route.0 * self.layout.board.area() + square.index()) + side,
        )
    }

    fn set_aside_units(&mut self) {
        let longer =
            self.constraints.iter().filter(|row| row.terms().len() > 1).flat_map(Inequality::literals);
        let roots = longer.chain(self.cost.terms().iter().map(|term| term.literal));
        let mut is_read =
            self.circuit.cone(roots.chain(self.circuit.gates().map(|(gate, _)| gate.positive())));
        let taken = self
            .connected
            .iter()
            .flat_map(|&route| self.layout.steps(route))
            .map(|(step, _)| step.positive());
        let units: FxHashSet<Literal> =
            self.constraints.iter().filter_map(|row| row.literals().exactly_one().ok()).collect();
        taken.filter(|step| units.contains(step)).for_each(|step| is_read[step.variable().index()] = true);
        self.constraints.retain(|row| match row.literals().exactly_one() {
            Ok(unit) if !is_read[unit.variable().index()] && !units.contains(&!unit) => {
                self.fixed[unit.variable().index()] = Some(unit.is_positive());
                false
            }
            _ => true,
        });
    }

    /// `None` if something depends on the direction.
    fn without_direction(&self, route: Route) -> Option<Network<'a>> {
        let passages = Passages::of(self, route)?;
        let (circuit, homes) = (&self.circuit, &passages.homes);
        let mut network =
            Network { circuit: Circuit::new(circuit.inputs()), constraints: Vec::new(), ..self.clone() };
        // An edge takes the variable of one of its steps that is possible, and the other step's is false.
        let stands_for = |step: Variable| {
            let both = [step, passages.reverse[&step]].into_iter();
            both.min_by_key(|&step| (!passages.possible.contains(&step), step)).expect("there are two")
        };
        let edges: FxHashMap<_, _> =
            self.layout.steps(route).map(|(step, _)| (step, stands_for(step))).collect();
        let mut images = (0..circuit.inputs()).map(|input| Variable::new(input).positive()).collect_vec();
        for (&step, _) in
            edges.iter().filter(|&(step, edge)| step != edge || !passages.possible.contains(step))
        {
            (images[step.index()], network.fixed[step.index()]) = (Literal::FALSE, Some(false));
        }
        // By square, each passage that can occur, with the gate that says so.
        let mut minterms: Vec<Vec<(Passage, Literal)>> = Vec::new();
        for (square, allowed) in self.layout.board.squares().zip(&passages.allowed) {
            let may_be_end =
                [0, 1].map(|side| allowed.iter().any(|p| p[side].is_none() && p[1 - side].is_some()));
            let ends = [0, 1]
                .into_iter()
                .filter(|&side| may_be_end[side])
                .map(|side| (side, self.end(route, square, side)));
            ends.clone().for_each(|(_, end)| network.fixed[end.index()] = None);
            let own = allowed.iter().map(|&passage| {
                let is_used = |edge: Variable| passage.iter().flatten().any(|step| edges[step] == edge);
                let steps = passages.steps[square.index()].iter().map(|step| edges[step]);
                let steps = steps.map(|edge| edge.is(is_used(edge)).substitute(&images));
                let ends = ends
                    .clone()
                    .map(|(side, end)| end.is(passage[side].is_none() && passage[1 - side].is_some()));
                (passage, network.circuit.and(steps.chain(ends)))
            });
            minterms.push(own.collect());
            network
                .constraints
                .push(Inequality::clause(minterms[square.index()].iter().map(|&(_, gate)| gate)));
        }

        for side in [0, 1] {
            let ends = self.layout.board.squares().map(|square| self.end(route, square, side));
            let ends =
                Sum::count(ends.filter(|end| network.fixed[end.index()].is_none()).map(Variable::positive));
            network.constraints.extend([ends.at_least(1), ends.at_most(1)]);
        }

        // Whether a gate's image has its value in every solution, and whether a sum's terms then add up the same.
        let mut is_faithful = vec![true; circuit.inputs()];
        let keeps = |terms: &[Term], is_faithful: &[bool]| {
            terms.iter().all(|term| match passages.reverse.get(&term.literal.variable()) {
                None => is_faithful[term.literal.variable().index()],
                Some(back) => {
                    let twin = Term { literal: back.is(term.literal.is_positive()), ..*term };
                    [term.literal.variable(), *back].iter().any(|step| !passages.possible.contains(step))
                        || terms.contains(&twin)
                }
            })
        };
        for (variable, gate) in circuit.gates() {
            let is_kept = match gate {
                Gate::AtLeast(inequality) => keeps(inequality.terms(), &is_faithful),
                Gate::And(_) => keeps(Sum::count(gate.inputs()).terms(), &is_faithful),
                Gate::Connected(_) => {
                    gate.inputs().all(|input| keeps(Sum::count([input]).terms(), &is_faithful))
                }
            };
            let tabulated = homes[variable.index()].first().filter(|_| !is_kept).and_then(|&home| {
                let values = minterms[home.index()]
                    .iter()
                    .map(|&(p, minterm)| (minterm, passages.holds(home, p, variable)));
                let values = values.sorted().dedup().collect_vec();
                values.iter().map(|(minterm, _)| minterm).all_unique().then_some(())?;
                let is_end = |side: usize| {
                    let agrees = |&(p, _): &(Passage, _)| {
                        passages.holds(home, p, variable) == (p[side].is_none() && p[1 - side].is_some())
                    };
                    minterms[home.index()].iter().all(agrees)
                        && network.fixed[self.end(route, home, side).index()].is_none()
                };
                let end = [0, 1]
                    .into_iter()
                    .find(|&side| is_end(side))
                    .map(|side| self.end(route, home, side).positive());
                Some(end.unwrap_or_else(|| {
                    network.circuit.or(values.iter().filter(|(_, holds)| *holds).map(|&(minterm, _)| minterm))
                }))
            });
            is_faithful.push(is_kept || tabulated.is_some());
            images.push(if is_kept {
                network.circuit.copy(gate, &images)
            } else {
                tabulated.unwrap_or(Literal::FALSE)
            });
        }
        for row in self.constraints.iter().filter(|row| common_homes(homes, row.literals()).is_empty()) {
            network.constraints.push(keeps(row.terms(), &is_faithful).then(|| row.substitute(&images))?);
        }
        network.cost = keeps(self.cost.terms(), &is_faithful).then(|| self.cost.substitute(&images))?;
        network.constraints.retain(|row| row.as_constant() != Some(true));
        network.undirected.push((route, edges));
        Some(network)
    }
}

/// The passages of a route that the constraints local to each square allow.
struct Passages {
    /// By square.
    steps: Vec<Vec<Variable>>,
    allowed: Vec<Vec<Passage>>,
    reverse: FxHashMap<Variable, Variable>,
    /// The steps that a walk can take if it may also use the reverse of any allowed passage.
    possible: FxHashSet<Variable>,
    /// By variable or gate, the squares such that it reads only the route's steps there.
    homes: Vec<Vec<Square>>,
    /// The local gates that each allowed passage makes true.
    true_gates: FxHashSet<(Square, Passage, Variable)>,
}

impl Passages {
    /// `None` unless the reverse of each allowed passage is allowed too, or impossible anyway.
    fn of(network: &Network, route: Route) -> Option<Passages> {
        let (Network { layout, circuit, .. }, area) = (network, network.layout.board.area());
        let (mut sides, mut homes) =
            (vec![[vec![None], vec![None]]; area], vec![Vec::new(); circuit.variables()]);
        let mut reverse = FxHashMap::default();
        for (variable, Step { from, to }) in layout.steps(route) {
            sides[to.index()][0].push(Some(variable));
            sides[from.index()][1].push(Some(variable));
            homes[variable.index()] = vec![from, to];
            reverse.insert(variable, layout.step(route, to, from).filter(|_| from != to)?);
        }
        let (mut gates, mut rows) = (vec![Vec::new(); area], vec![Vec::new(); area]);
        for (variable, gate) in circuit.gates() {
            homes[variable.index()] = common_homes(&homes, gate.inputs());
            homes[variable.index()].iter().for_each(|home| gates[home.index()].push((variable, gate)));
        }
        for row in &network.constraints {
            common_homes(&homes, row.literals()).iter().for_each(|home| rows[home.index()].push(row));
        }
        let steps =
            sides.iter().map(|sides| sides.iter().flatten().flatten().copied().collect_vec()).collect_vec();
        steps.iter().all(|steps| steps.len() <= MOST_STEPS_AT_SQUARE).then_some(())?;

        let (mut allowed, mut true_gates) = (vec![Vec::new(); area], FxHashSet::default());
        let mut values = circuit.evaluate(|_| false);
        for (square, [entries, exits]) in layout.board.squares().zip(&sides) {
            for passage in iproduct!(entries, exits).map(|(&entry, &exit)| [entry, exit]) {
                steps[square.index()]
                    .iter()
                    .for_each(|&step| values.set(step, passage.contains(&Some(step))));
                gates[square.index()]
                    .iter()
                    .for_each(|&(variable, gate)| values.set(variable, gate.holds(&values)));
                let turns_back = passage[0].is_some_and(|entry| passage[1] == Some(reverse[&entry]));
                if !turns_back && rows[square.index()].iter().all(|row| row.holds(&values)) {
                    allowed[square.index()].push(passage);
                    let held = gates[square.index()]
                        .iter()
                        .filter(|(variable, _)| values.holds(variable.positive()));
                    true_gates.extend(held.map(|&(variable, _)| (square, passage, variable)));
                }
            }
        }
        let reversed = |&[entry, exit]: &Passage| Some([Some(reverse[&exit?]), Some(reverse[&entry?])]);
        let mut either_way = allowed
            .iter()
            .map(|own| own.iter().copied().chain(own.iter().filter_map(reversed)).collect_vec())
            .collect_vec();
        // A step is possible if it is a passage's exit on one square and a passage's entry on the next.
        let possible = loop {
            let [entries, exits] = [0, 1]
                .map(|side| either_way.iter().flatten().filter_map(|p| p[side]).collect::<FxHashSet<_>>());
            let (possible, before) = (&entries & &exits, either_way.iter().map(Vec::len).sum::<usize>());
            either_way
                .iter_mut()
                .for_each(|own| own.retain(|p| p.iter().flatten().all(|step| possible.contains(step))));
            if either_way.iter().map(Vec::len).sum::<usize>() == before {
                break possible;
            }
        };
        let is_reversible =
            either_way.iter().zip(&allowed).all(|(own, allowed)| own.iter().all(|p| allowed.contains(p)));
        is_reversible.then_some(Passages { steps, allowed: either_way, reverse, possible, homes, true_gates })
    }

    fn holds(&self, square: Square, passage: Passage, gate: Variable) -> bool {
        self.true_gates.contains(&(square, passage, gate))
    }
}

fn common_homes(homes: &[Vec<Square>], literals: impl Iterator<Item = Literal>) -> Vec<Square> {
    let each = literals.map(|literal| homes[literal.variable().index()].clone());
    each.reduce(|a, b| a.into_iter().filter(|home| b.contains(home)).collect()).unwrap_or_default()
}
