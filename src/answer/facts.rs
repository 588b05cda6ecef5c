//! What each square holds in every good placement, and what it may hold.

use indexmap::IndexSet;
use itertools::Itertools;
use serde::Serialize;

use super::optimum::settle;
use super::possible::{Conditions, Possible, possible};
use super::{Options, Status};
use crate::board::Square;
use crate::error::{Error, Result};
use crate::logic::{Circuit, Literal, Variable};
use crate::puzzle::{Kind, Placement, Puzzle, Route, Step, Tile};

/// Unless the status is `Proved`, there is no fact.
#[derive(Clone, Debug)]
pub struct Facts {
    pub status: Status,
    pub engine: &'static str,
    pub optimum: Option<i64>,
    /// By square.
    pub squares: Vec<SquareFacts>,
    pub steps: Vec<StepFacts>,
    /// The names of the open squares.
    pub open: Vec<String>,
    /// The pieces, copies and steps that every good placement has.
    pub certain: Placement,
    /// The squares on which the pieces or the tiles vary.
    pub unfilled: Vec<Square>,
}

/// What all the solutions have on one square.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SquareFacts {
    /// Such as `a1`.
    #[serde(skip)]
    pub square: String,
    /// The kinds, tiles and routes that are on it in every solution.
    pub holds: Vec<String>,
    /// Those that are on it in some solution.
    pub may_hold: Vec<String>,
    /// Whether some solution has none on it.
    pub may_be_empty: bool,
    /// Whether two solutions differ on it, if only in how a tile lies or a route passes.
    pub open: bool,
}

/// A step that a route takes in some solution. It has no direction if the route is closed or undirected.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StepFacts {
    /// The route's name.
    pub route: String,
    /// The square that it leaves.
    pub from: String,
    /// The square that it enters.
    pub to: String,
    /// Whether every solution takes it.
    pub always: bool,
}

impl Facts {
    pub fn none(status: Status, engine: &'static str) -> Facts {
        let (squares, steps, open, certain, unfilled) = Default::default();
        Facts { status, engine, optimum: None, squares, steps, open, certain, unfilled }
    }
}

/// Given an objective and no bound, they are the facts of the best placements.
pub fn facts(puzzle: &Puzzle, options: &Options) -> Result<Facts> {
    options.control.begin(options.engine.name());
    let best = settle(puzzle, options)?;
    if let Some(best) = best.as_ref().filter(|best| best.status != Status::Proved) {
        return Ok(Facts::none(best.status, best.engine));
    }
    let (optimum, known) = best.map_or((None, None), |best| (best.optimum, best.solution));
    options.control.learn(|known| known.optimum = optimum);
    let survey = Survey::of(puzzle);
    let asked = survey.conditions();
    let conditions = Conditions { circuit: &survey.circuit, literals: &asked.iter().copied().collect_vec() };
    let facts = match possible(puzzle, conditions, options.bound.or(optimum), known.as_ref(), options) {
        Ok(Possible { can_hold, witness: Some(witness), engine }) => {
            let can_hold = |literal| can_hold[asked.get_index_of(&literal).expect("it was asked")];
            survey.conclude(&can_hold, &witness, engine)
        }
        Ok(Possible { engine, .. }) => Facts::none(Status::Impossible, engine),
        Err(Error::Stopped) => Facts::none(Status::Stopped, options.engine.name()),
        Err(error) => return Err(error),
    };
    Ok(Facts { optimum, ..facts })
}

/// The kinds that only help to state the rules, since `distinct by` lists other names. No fact speaks of them.
pub(super) fn helping_kinds(puzzle: &Puzzle) -> Vec<Kind> {
    match puzzle.identity.sets.is_empty() {
        true => puzzle.layout.kinds().collect(),
        false => puzzle.auxiliary_kinds(),
    }
}

/// The conditions of which the facts are made.
struct Survey<'a> {
    puzzle: &'a Puzzle,
    circuit: Circuit,
    /// Each kind, tile and route that is spoken of, and for each square that it is there.
    occupants: Vec<(&'a str, Vec<Literal>)>,
    /// For each square, that none is there.
    empty: Vec<Literal>,
    pieces: Vec<Variable>,
    copies: Vec<Variable>,
    /// Each step, and that it is taken: either way, if its direction does not count.
    steps: Vec<(Route, Step, Variable, Literal)>,
}

impl<'a> Survey<'a> {
    fn of(puzzle: &'a Puzzle) -> Survey<'a> {
        let (layout, identity, auxiliary) = (&puzzle.layout, &puzzle.identity, helping_kinds(puzzle));
        let mut circuit = Circuit::new(layout.decisions());
        let (mut occupants, mut pieces, mut copies, mut steps) = (vec![], vec![], vec![], vec![]);
        // A set that `distinct by` lists may be made of anything, unless it is a whole kind.
        let lists_names = identity.sets.is_empty() || !auxiliary.is_empty();
        for kind in layout.kinds().filter(|kind| !auxiliary.contains(kind)) {
            let own = layout.piece_range(kind).map(Variable::new);
            occupants.push((&*puzzle.kinds[kind.0].name, own.clone().map(Variable::positive).collect()));
            pieces.extend(own);
        }
        let covering = |circuit: &mut Circuit, variables: &mut dyn Iterator<Item = Variable>| {
            let mut ways = vec![Vec::new(); layout.board.area()];
            for variable in variables {
                layout.squares(variable).iter().for_each(|at| ways[at.index()].push(variable.positive()));
            }
            ways.into_iter().map(|ways| circuit.or(ways)).collect_vec()
        };
        for tile in layout.tiles().filter(|tile: &Tile| !lists_names || identity.tiles.contains(tile)) {
            let own = layout.copy_range(tile).map(Variable::new);
            occupants.push((&puzzle.tiles[tile.0].name, covering(&mut circuit, &mut own.clone())));
            copies.extend(own);
        }
        for route in layout.routes().filter(|route| !lists_names || identity.routes.contains(route)) {
            let visits = covering(&mut circuit, &mut layout.steps(route).map(|step| step.0));
            occupants.push((&layout.routes[route.0].name, visits));
            for (variable, step) in layout.steps(route) {
                let back =
                    layout.step(route, step.to, step.from).filter(|_| layout.routes[route.0].undirected);
                let is_taken = circuit.or(back.into_iter().chain([variable]).map(Variable::positive));
                steps.push((route, step, variable, is_taken));
            }
        }
        let empty = (0..layout.board.area()).map(|at| circuit.and(occupants.iter().map(|one| !one.1[at])));
        Survey { empty: empty.collect(), puzzle, circuit, occupants, pieces, copies, steps }
    }

    /// Where a tile may lie is not asked: a hard packing has thousands of places, and each is a search.
    fn conditions(&self) -> IndexSet<Literal> {
        let present = self.occupants.iter().flat_map(|one| one.1.iter().copied());
        let either_way = present.chain(self.steps.iter().map(|step| step.3)).flat_map(|it| [it, !it]);
        let absent = self.copies.iter().map(|copy| copy.is(false));
        either_way.chain(absent).chain(self.empty.iter().copied()).chain([Literal::TRUE]).collect()
    }

    fn conclude(
        &self,
        can_hold: &dyn Fn(Literal) -> bool,
        witness: &Placement,
        engine: &'static str,
    ) -> Facts {
        let (layout, board) = (&self.puzzle.layout, self.puzzle.layout.board);
        let must_hold = |literal: Literal| !can_hold(!literal);
        let placed = self.pieces.iter().chain(&self.copies).copied().filter(|it| must_hold(it.positive()));
        // The witness gives the certain steps of an undirected route one direction.
        let taken = self.steps.iter().filter(|step| must_hold(step.3) && witness.holds(step.2));
        let certain: Placement = placed.chain(taken.map(|step| step.2)).collect();

        // A square's tile varies if the witness has an uncertain copy there, or if it has none and another board has.
        let laid = self.copies.iter().filter(|&&copy| witness.holds(copy) && !certain.holds(copy));
        let mut unfilled = laid.flat_map(|&copy| layout.squares(copy)).collect_vec();
        let routes = self.steps.iter().map(|step| &*layout.routes[step.0.0].name).dedup().collect_vec();
        for (_, present) in self.occupants.iter().filter(|one| !routes.contains(&one.0)) {
            let varies = |at: &Square| can_hold(present[at.index()]) && !must_hold(present[at.index()]);
            unfilled.extend(board.squares().filter(varies));
        }
        let unfilled = unfilled.into_iter().sorted().dedup().collect_vec();

        let possible_steps = self.steps.iter().filter(|step| can_hold(step.3)).unique_by(|step| step.3);
        let uncertain = possible_steps.clone().filter(|step| !must_hold(step.3));
        let mut is_open = vec![false; board.area()];
        let open = uncertain.flat_map(|step| [step.1.from, step.1.to]).chain(unfilled.iter().copied());
        open.for_each(|square| is_open[square.index()] = true);

        let of_square = |square: Square| {
            let names = |passes: &dyn Fn(Literal) -> bool| {
                let passing = self.occupants.iter().filter(|one| passes(one.1[square.index()]));
                passing.map(|one| one.0.to_owned()).collect()
            };
            SquareFacts {
                square: board.name(square),
                holds: names(&must_hold),
                may_hold: names(can_hold),
                may_be_empty: can_hold(self.empty[square.index()]),
                open: is_open[square.index()],
            }
        };
        let of_step =
            |&(route, Step { from, to }, _, is_taken): &(Route, Step, Variable, Literal)| StepFacts {
                route: layout.routes[route.0].name.clone(),
                from: board.name(from),
                to: board.name(to),
                always: must_hold(is_taken),
            };
        let (squares, steps) =
            (board.squares().map(of_square).collect(), possible_steps.map(of_step).collect());
        let open = board.names(board.squares().filter(|square| is_open[square.index()]));
        Facts { status: Status::Proved, engine, optimum: None, squares, steps, open, certain, unfilled }
    }
}
