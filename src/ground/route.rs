//! Routes. Only the steps are decisions: visited squares, ends and bends are gates over them.
//!
//! The rules here give each square its right number of steps. That the steps make a single walk, with no
//! cycle apart from it, is left to later stages.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::{Itertools, iproduct};

use super::builder::Grounded;
use super::set::Set;
use super::value::{Operand, Value};
use super::{Grounder, Memo};
use crate::board::{Offset, Square};
use crate::lang::syntax::{self, Expr, Statement};
use crate::limits;
use crate::logic::{Literal, Sum};
use crate::model::builtin::Function;
use crate::puzzle::{Route, RouteSteps, Step};

/// A route's steps by square. A closed route's are listed in both directions.
pub struct Network {
    closed: bool,
    undirected: bool,
    leaving: Vec<Vec<Link>>,
    entering: Vec<Vec<Link>>,
}

impl Network {
    /// Whether the route is straight at a square when it is walked backwards. On a small board that wraps, a pawn's
    /// may be straight one way only.
    fn is_straight_backwards(&self, square: Square, entry: &Link, exit: &Link) -> bool {
        let back_in = self.entering[square.index()].iter().find(|link| link.other == exit.other);
        let back_out = self.leaving[square.index()].iter().find(|link| link.other == entry.other);
        back_in.zip(back_out).is_some_and(|(entry, exit)| is_straight(entry, exit))
    }
}

/// A step, as one of its squares sees it.
#[derive(Clone)]
struct Link {
    other: Square,
    directions: Rc<Directions>,
}

/// The directions in which a step is made: more than one only on a small board that wraps.
#[derive(Default)]
struct Directions {
    at_start: Vec<Offset>,
    /// The same, unless the step crosses the seam of a twisted board.
    at_end: Vec<Offset>,
}

/// Whether a route that comes in by one link and goes out by the other keeps its direction.
fn is_straight(entry: &Link, exit: &Link) -> bool {
    entry.other != exit.other
        && entry.directions.at_end.iter().any(|way| exit.directions.at_start.contains(way))
}

/// For each square, the rungs of a number.
pub type Ladders = Vec<Vec<Literal>>;

impl<'m> Grounder<'m> {
    pub fn declare_route(&mut self, route: &'m syntax::Route) -> Grounded<()> {
        let size = route.family.as_ref().map(|family| self.family_size(family)).transpose()?;
        let (network, steps) = self.network(route)?;
        let marks = size.map(|size| (1..=size).map(|number| number.to_string()).collect());
        self.declare_kinds(route.name, marks, |grounder, name, _| {
            grounder.builder.spend(steps.len())?;
            let (closed, undirected, steps) = (route.closed, route.undirected, steps.clone());
            grounder.puzzle.layout.routes.push(RouteSteps { name, closed, undirected, steps });
            grounder.networks.push(network.clone());
            Ok(Value::Route(Route(grounder.networks.len() - 1)))
        })
    }

    fn family_size(&mut self, family: &'m Expr) -> Grounded<usize> {
        let family = self.operand(family)?;
        match &family.value {
            Value::List(list) if list.items.iter().zip(1..).all(|(item, k)| item.as_integer() == Some(k)) => {
                self.builder.within(limits::KINDS, list.items.len()).map(|()| list.items.len())
            }
            _ => Err(family.span.mistake("a family of routes is numbered from 1, as in `route R[1..3]`")),
        }
    }

    /// The steps that a route may take, by square and as its decisions.
    fn network(&mut self, route: &'m syntax::Route) -> Grounded<(Rc<Network>, Vec<Step>)> {
        let (moves, board) = (self.operand(&route.moves)?.moves()?, self.board()?);
        let most = board.area() * moves.offsets().count();
        self.builder.spend(most.saturating_mul(12))?;
        let mut steps: BTreeMap<Step, Directions> = BTreeMap::new();
        for (from, offset) in iproduct!(board.squares(), moves.offsets().collect_vec()) {
            let length = offset.into_iter().fold(0, num_integer::gcd);
            if let Some(end) = board.headings(from, offset).next() {
                let directions = steps.entry(Step { from, to: end.square }).or_default();
                directions.at_start.push(offset.map(|part| part / length));
                directions.at_end.push(end.offset.map(|part| part / length));
            }
        }
        self.builder.within(limits::DECISIONS, steps.len())?;
        if (route.closed || route.undirected)
            && steps.keys().any(|step| !steps.contains_key(&Step { from: step.to, to: step.from }))
        {
            let sort = if route.closed { "a closed" } else { "an undirected" };
            let message =
                format!("{sort} route has no direction, so each of its moves must also go backwards");
            return Err(route.moves.span.mistake(message));
        }
        let nowhere = vec![Vec::new(); board.area()];
        let mut network = Network {
            closed: route.closed,
            undirected: route.undirected,
            leaving: nowhere.clone(),
            entering: nowhere,
        };
        for (step, directions) in &mut steps {
            let directions = Rc::new(std::mem::take(directions));
            network.leaving[step.from.index()].push(Link { other: step.to, directions: directions.clone() });
            network.entering[step.to.index()].push(Link { other: step.from, directions });
        }
        let steps = steps.into_keys().filter(|step| !route.closed || step.from < step.to).collect();
        Ok((Rc::new(network), steps))
    }

    fn takes(&self, route: Route, from: Square, to: Square) -> Literal {
        self.puzzle.layout.step(route, from, to).map_or(Literal::FALSE, |step| self.decision(step))
    }

    fn entries(&self, route: Route, square: Square) -> Vec<Literal> {
        let links = &self.networks[route.0].entering[square.index()];
        links.iter().map(|link| self.takes(route, link.other, square)).collect()
    }

    fn exits(&self, route: Route, square: Square) -> Vec<Literal> {
        let links = &self.networks[route.0].leaving[square.index()];
        links.iter().map(|link| self.takes(route, square, link.other)).collect()
    }

    fn each_square(&mut self, mut gate: impl FnMut(&mut Self, Square) -> Grounded<Literal>) -> Grounded<Set> {
        let board = self.board()?;
        let literals: Vec<Literal> = board.squares().map(|square| gate(self, square)).try_collect()?;
        Ok(Set::of(board, |square| literals[square.index()]))
    }

    pub fn visited(&mut self, route: Route) -> Grounded<Set> {
        self.remembered_set(Memo::Visited(route), |grounder| {
            grounder.each_square(|grounder, square| {
                let steps = [grounder.entries(route, square), grounder.exits(route, square)].concat();
                grounder.builder.or(steps)
            })
        })
    }

    /// What the declaration of a route, or of a family, implies.
    pub fn route_rules(&mut self, written: &'m syntax::Route, statement: &Statement) -> Grounded<()> {
        let declared = self.name(written.name)?.at(written.name.span);
        let routes = if written.family.is_some() { self.items(&declared)? } else { vec![declared] };
        for (place, route) in routes.iter().enumerate() {
            let route = route.route()?;
            let name = self.puzzle.layout.routes[route.0].name.clone();
            self.step_rules(route, &name, statement)?;
            if written.closed {
                self.closing_rules(route, &name, statement)?;
                continue;
            }
            for (ends, word, backwards) in [(&written.from, "start", false), (&written.to, "end", true)] {
                let mut allowed = ends.as_ref().map(|ends| self.operand(ends)).transpose()?;
                if let (Some(list), Some(_)) = (&allowed, &written.family) {
                    allowed = Some(self.item_for_route(list, place, routes.len())?);
                }
                self.end_rules(route, allowed, statement, &format!("{name} has one {word}"), backwards)?;
            }
        }
        Ok(())
    }

    fn item_for_route(&mut self, list: &Operand, place: usize, routes: usize) -> Grounded<Operand> {
        let advice = "a family of routes takes a list, with a square or a set for each route";
        let items = &self.list(list).map_err(|mistake| mistake.note(advice))?.items;
        if items.len() != routes {
            let message = format!("this list's length is {}, and the family's is {routes}", items.len());
            return Err(list.span.mistake(message).note(advice));
        }
        Ok(items[place].clone().at(list.span))
    }

    fn step_rules(&mut self, route: Route, name: &str, statement: &Statement) -> Grounded<()> {
        let once = self.implied(statement, &format!("{name} visits no square twice"));
        for square in self.board()?.squares() {
            let (entries, exits) = (self.entries(route, square), self.exits(route, square));
            let mut parts = Vec::new();
            if self.networks[route.0].closed {
                parts.push(self.builder.reify(Sum::count(exits).at_most(2))?);
            } else {
                parts.push(self.builder.reify(Sum::count(entries).at_most(1))?);
                parts.push(self.builder.reify(Sum::count(exits).at_most(1))?);
                for link in &self.networks[route.0].clone().leaving[square.index()] {
                    let (there, back) =
                        (self.takes(route, square, link.other), self.takes(route, link.other, square));
                    parts.push(!self.builder.both(there, back)?);
                }
            }
            let holds = self.builder.and(parts)?;
            self.rule_on(square, holds, &once)?;
        }
        Ok(())
    }

    /// No square has a single step, and there is a step.
    fn closing_rules(&mut self, route: Route, name: &str, statement: &Statement) -> Grounded<()> {
        let closed = self.implied(statement, &format!("{name} is closed"));
        for square in self.board()?.squares() {
            let steps = self.exits(route, square);
            let followed = steps
                .iter()
                .map(|&step| self.builder.or(steps.iter().map(|&s| if s == step { !s } else { s })));
            let followed: Vec<Literal> = followed.try_collect()?;
            let holds = self.builder.and(followed)?;
            self.rule_on(square, holds, &closed)?;
        }
        let holds = self.builder.or(self.puzzle.layout.steps(route).map(|(step, _)| step.positive()))?;
        self.rule(holds, closed)
    }

    /// Exactly one square is left but not entered, and it is among `allowed`. `backwards` exchanges the verbs.
    fn end_rules(
        &mut self,
        route: Route,
        allowed: Option<Operand>,
        statement: &Statement,
        label: &str,
        backwards: bool,
    ) -> Grounded<()> {
        let (allowed, label) = match allowed {
            None => (self.each_square(|_, _| Ok(Literal::TRUE))?, label.to_string()),
            Some(Operand { value: Value::Square(point), .. }) => {
                (Set::fixed([point]), format!("{label}, on {}", point.name(self.solid)))
            }
            Some(set) => (self.set(&set)?, format!("{label}, among the squares given")),
        };
        let origin = self.implied(statement, &label);
        let mut ends = Vec::new();
        for (square, is_allowed) in self.board()?.squares().zip(self.by_square(&allowed)?) {
            let (entries, exits) = (self.entries(route, square), self.exits(route, square));
            let (inward, outward) = if backwards { (exits, entries) } else { (entries, exits) };
            let led_up_to = outward
                .iter()
                .map(|&step| self.builder.or(inward.iter().copied().chain([!step, is_allowed])));
            let led_up_to: Vec<Literal> = led_up_to.try_collect()?;
            let holds = self.builder.and(led_up_to)?;
            self.rule_on(square, holds, &origin)?;
            if is_allowed != Literal::FALSE {
                let (is_entered, is_left) = (self.builder.or(inward)?, self.builder.or(outward)?);
                ends.push(self.builder.both(is_left, !is_entered)?);
            }
        }
        let ends = Sum::count(ends);
        let (some, few) = (self.builder.reify(ends.at_least(1))?, self.builder.reify(ends.at_most(1))?);
        let holds = self.builder.both(some, few)?;
        self.rule(holds, origin)
    }

    pub fn route_function(&mut self, function: Function, arguments: &[Operand]) -> Grounded<Value> {
        let route = arguments[0].route()?;
        if !self.is_declared {
            return Err(arguments[0].unfixed("what a declaration reads"));
        }
        let closed = self.networks[route.0].closed;
        let squares = arguments[1..].iter().map(|square| self.locate(square.point()?, square.span));
        match (function, &squares.collect::<Grounded<Vec<_>>>()?[..]) {
            (_, &[a, b]) => {
                self.builder.either(self.takes(route, a, b), self.takes(route, b, a)).map(Value::Boolean)
            }
            (_, [_]) if closed => Err(arguments[0].span.mistake("a closed route has no start to count from")),
            (_, [_]) if self.puzzle.layout.routes[route.0].undirected => {
                Err(arguments[0].span.mistake("an undirected route has no start to count from"))
            }
            (_, [square]) => {
                let rungs = self.numbering(route, function == Function::Leg)?[square.index()].clone();
                Ok(self.builder.ladder(0, rungs)?.into())
            }
            (Function::Bends, _) => self.bends(route).map(Value::Set),
            _ => {
                let bends = self.bends(route)?;
                Ok(self.builder.linear(bends.literals().map(|bend| (1, bend)), i64::from(!closed))?.into())
            }
        }
    }

    /// The squares that a route goes through, but not straight through.
    fn bends(&mut self, route: Route) -> Grounded<Set> {
        let network = self.networks[route.0].clone();
        self.remembered_set(Memo::Bends(route), |grounder| {
            grounder.each_square(|grounder, square| {
                let (entries, exits) = (grounder.entries(route, square), grounder.exits(route, square));
                grounder.builder.spend(entries.len() * exits.len())?;
                let ways_in = network.entering[square.index()].iter().zip(entries.clone());
                let ways_out = network.leaving[square.index()].iter().zip(exits.clone());
                let mut parts = vec![grounder.builder.or(entries)?, grounder.builder.or(exits)?];
                for ((entry, enters), (exit, leaves)) in iproduct!(ways_in, ways_out) {
                    if is_straight(entry, exit)
                        || network.undirected && network.is_straight_backwards(square, entry, exit)
                    {
                        parts.push(!grounder.builder.both(enters, leaves)?);
                    }
                }
                grounder.builder.and(parts)
            })
        })
    }

    /// For each square, the number of the step or straight move that arrives on it. It exceeds k if the
    /// step or move comes from a square whose number is at least k.
    fn numbering(&mut self, route: Route, by_legs: bool) -> Grounded<Rc<Ladders>> {
        if let Some(known) = self.numberings.get(&(route, by_legs)) {
            return Ok(known.clone());
        }
        let board = self.board()?;
        let mut arrivals = vec![Vec::new(); board.area()];
        let mut rung = Vec::new();
        for square in board.squares() {
            rung.push(self.builder.or(self.entries(route, square))?);
            let links = &self.networks[route.0].entering[square.index()];
            if !by_legs {
                arrivals[square.index()] =
                    links.iter().map(|l| (l.other, self.takes(route, l.other, square))).collect();
            } else {
                for (end, runs) in self.moves_from_bend(route, square)? {
                    arrivals[end.index()].push((square, runs));
                }
            }
        }
        let mut ladders = vec![Vec::new(); board.area()];
        for _ in 1..board.area() {
            ladders.iter_mut().zip(&rung).for_each(|(ladder, &holds)| ladder.push(holds));
            let higher = arrivals.iter().map(|arrivals| {
                let ways =
                    arrivals.iter().map(|&(from, arrives)| self.builder.both(arrives, rung[from.index()]));
                let ways: Vec<Literal> = ways.try_collect()?;
                self.builder.spend(1)?;
                self.builder.or(ways)
            });
            rung = higher.try_collect()?;
        }
        Ok(self.numberings.entry((route, by_legs)).or_insert(Rc::new(ladders)).clone())
    }

    /// Each square that a straight move from a bend on `start` may pass or end on, and when it does.
    fn moves_from_bend(&mut self, route: Route, start: Square) -> Grounded<Vec<(Square, Literal)>> {
        let (network, board) = (self.networks[route.0].clone(), self.board()?);
        let bends = self.bends(route)?.contains(board.point(start));
        let mut reached = Vec::new();
        // The last step of each run so far: the square that it leaves, its link, and when it is so taken.
        let mut runs = Vec::new();
        for exit in &network.leaving[start.index()] {
            runs.push((start, exit, self.builder.both(bends, self.takes(route, start, exit.other))?));
        }
        for _ in 1..board.area() {
            let mut longer: BTreeMap<(Square, usize), Vec<Literal>> = BTreeMap::new();
            for (from, link, is_run) in runs.drain(..) {
                reached.push((link.other, is_run));
                let entry = Link { other: from, directions: link.directions.clone() };
                let exits = &network.leaving[link.other.index()];
                self.builder.spend(exits.len())?;
                for way in exits.iter().positions(|exit| exit.other != start && is_straight(&entry, exit)) {
                    longer.entry((link.other, way)).or_default().push(is_run);
                }
            }
            for ((from, way), lead_ups) in longer {
                let (exit, led_up_to) = (&network.leaving[from.index()][way], self.builder.or(lead_ups)?);
                runs.push((from, exit, self.builder.both(led_up_to, self.takes(route, from, exit.other))?));
            }
            if runs.is_empty() {
                break;
            }
        }
        Ok(reached)
    }
}
