//! The position being judged, and the built-ins that read it: attacks and routes.

use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::declarations::DeclaredRoute;
use super::value::{Set, Value};
use super::{Evaluated, Interpreter};
use crate::board::{Moves, Offset, Point};
use crate::model::Function;
use crate::puzzle::{Layout, Placement};

#[derive(Clone)]
pub struct Position {
    kinds: Vec<Set>,
    pub tiles: Vec<Tiling>,
    pub routes: Vec<Rc<Path>>,
    /// The square of the piece that was last added or removed. A rule that this has broken soonest shows it there.
    changed: Option<Point>,
}

#[derive(Clone)]
pub struct Tiling {
    pub copies: Vec<Set>,
    covered: Set,
}

pub struct Path {
    /// A closed route's may point either way.
    steps: BTreeSet<(Point, Point)>,
    /// The squares met by following the steps from a start, as far as they lead to new ones.
    pub walk: Vec<Point>,
    visited: Set,
}

impl Tiling {
    fn new(copies: Vec<Set>) -> Tiling {
        Tiling { covered: copies.iter().flat_map(Set::iter).collect(), copies }
    }
}

impl Path {
    fn new(steps: BTreeSet<(Point, Point)>, closed: bool) -> Path {
        let backwards = steps.iter().filter(|_| closed).map(|&(from, to)| (to, from));
        let mut onward: FxHashMap<Point, Vec<Point>> = FxHashMap::default();
        steps
            .iter()
            .copied()
            .chain(backwards)
            .for_each(|(from, to)| onward.entry(from).or_default().push(to));
        let entered: Set = steps.iter().map(|step| step.1).collect();
        let mut next = steps.iter().map(|step| step.0).find(|&from| closed || !entered.contains(from));
        let mut walk: Vec<Point> = Vec::new();
        let mut seen = FxHashSet::default();
        while let Some(point) = next {
            walk.push(point);
            seen.insert(point);
            next = onward.get(&point).and_then(|ways| ways.iter().copied().find(|to| !seen.contains(to)));
        }
        Path { visited: walk.iter().copied().collect(), walk, steps }
    }

    fn links(&self, a: Point, b: Point) -> bool {
        self.steps.contains(&(a, b)) || self.steps.contains(&(b, a))
    }
}

impl Position {
    pub fn of(layout: &Layout, placement: &Placement) -> Position {
        let point = |square| layout.board.point(square);
        let tiling = |tile| {
            placement.copies(layout, tile).iter().map(|c| c.iter().copied().map(point).collect()).collect()
        };
        let path = |route| {
            let steps =
                placement.steps(layout, route).into_iter().map(|step| (point(step.from), point(step.to)));
            Rc::new(Path::new(steps.collect(), layout.routes[route.0].closed))
        };
        Position {
            kinds: layout.kinds().map(|kind| placement.squares(layout, kind).map(point).collect()).collect(),
            tiles: layout.tiles().map(|tile| Tiling::new(tiling(tile))).collect(),
            routes: layout.routes().map(path).collect(),
            changed: None,
        }
    }

    pub fn squares(&self, of: &Value) -> Evaluated<&Set> {
        match *of {
            Value::Kind(kind) => Ok(&self.kinds[kind]),
            Value::Tile(tile) => Ok(&self.tiles[tile].covered),
            Value::Route(route) => Ok(&self.routes[route].visited),
            _ => Err("a set"),
        }
    }

    /// The squares of each piece of a kind, or of each copy of a tile.
    pub fn parts(&self, kind: &Value) -> Evaluated<Vec<Set>> {
        match *kind {
            Value::Tile(tile) => Ok(self.tiles[tile].copies.clone()),
            _ => Ok(self.squares(kind)?.iter().map(|point| Set::from_iter([point])).collect()),
        }
    }

    /// Removes a piece or a copy if it is there, and otherwise adds it.
    pub fn toggle(&mut self, kind: &Value, part: &Set) -> Evaluated<()> {
        match *kind {
            Value::Tile(tile) => {
                let mut copies = self.parts(kind)?;
                if copies.extract_if(.., |other| other == part).count() == 0 {
                    copies.push(part.clone());
                }
                self.tiles[tile] = Tiling::new(copies);
            }
            Value::Kind(kind) => {
                let square = part.iter().exactly_one().or(Err("a piece"))?;
                self.kinds[kind] = self.kinds[kind].toggled(square);
                self.changed = Some(square);
            }
            _ => return Err("a kind"),
        }
        Ok(())
    }
}

impl Interpreter<'_> {
    /// The position, noting that the expression being evaluated depends on it.
    pub fn position(&mut self) -> &Position {
        self.reads.position = true;
        &self.position
    }

    pub fn occupied(&mut self, layer: Option<usize>) -> Set {
        self.reads.position = true;
        let members = self.constants.declarations.members.iter();
        let members = members.filter(|member| layer.is_none_or(|layer| member.1 == layer));
        let squares = members.filter_map(|member| self.position.squares(&member.0).ok()).flat_map(Set::iter);
        self.memo.occupied.entry(layer).or_insert_with(|| squares.collect()).clone()
    }

    /// The squares that repeating a leap lands on.
    fn ray(&self, from: Point, offset: Offset) -> impl Iterator<Item = Point> + use<> {
        let board = self.board;
        board
            .locate(from)
            .into_iter()
            .flat_map(move |from| board.ray(from, offset))
            .map(move |to| board.point(to))
    }

    /// What one piece attacks. Each ray includes the first square that blocks it.
    fn targets(
        &self,
        moves: &Moves,
        from: Point,
        blocks: impl Fn(Point) -> bool + Copy,
    ) -> impl Iterator<Item = Point> {
        let ray = move |(offset, range)| {
            self.ray(from, offset).take(range).take_while_inclusive(move |&to| !blocks(to))
        };
        moves.ranges().flat_map(ray)
    }

    pub fn attack_function(&mut self, function: Function, arguments: &[Value]) -> Evaluated<Value> {
        let declarations = self.constants.declarations.clone();
        let (moves, pieces, layer) = match &arguments[0] {
            kind @ Value::Kind(number) => {
                (declarations.moves[*number].clone(), self.set(kind)?, Some(declarations.layer(kind)?))
            }
            moves => (moves.moves()?, self.set(&arguments[1])?, None),
        };
        let is_blocked =
            matches!(function, Function::Attacks | Function::Attackers) && !moves.rays().is_empty();
        let blockers = if is_blocked { self.occupied(layer) } else { Set::default() };
        if function == Function::Attackers {
            let target = arguments[arguments.len() - 1].point()?;
            let key = (moves, pieces, blockers);
            if !self.memo.attackers.contains_key(&key) {
                let (moves, pieces, blockers) = &key;
                let blocks = |point| blockers.contains(point) || pieces.contains(point);
                let targets =
                    pieces.iter().flat_map(|from| self.targets(moves, from, blocks).sorted().dedup());
                let counts = targets.counts();
                self.memo.attackers.insert(key.clone(), counts);
            }
            return Ok(self.memo.attackers[&key].get(&target).copied().unwrap_or(0).into());
        }
        if function == Function::Peaceful {
            let changed = self.position.changed.filter(|&square| pieces.contains(square));
            let sources = changed.into_iter().chain(pieces.iter());
            let mut targets = sources.flat_map(|from| self.targets(&moves, from, |_| false));
            return Ok(Value::Boolean(!targets.any(|to| pieces.contains(to))));
        }
        let key = (moves, pieces, blockers);
        if !self.memo.attacks.contains_key(&key) {
            let (moves, pieces, blockers) = &key;
            let targets = pieces
                .iter()
                .flat_map(|from| self.targets(moves, from, |to| blockers.contains(to)))
                .collect();
            self.memo.attacks.insert(key.clone(), targets);
        }
        Ok(Value::Set(self.memo.attacks[&key].clone()))
    }

    /// The connected parts of a set, by flood fill. Two squares are joined if either reaches the other.
    fn connected_parts(&self, moves: &Moves, set: &Set) -> Vec<Set> {
        let pairs =
            set.iter().flat_map(|from| self.targets(moves, from, |_| false).map(move |to| (from, to)));
        let mut joined =
            pairs.filter(|&(_, to)| set.contains(to)).flat_map(|(a, b)| [(a, b), (b, a)]).into_group_map();
        let (mut parts, mut reached) = (Vec::new(), FxHashSet::default());
        for start in set.iter() {
            let (mut pending, mut part) = (vec![start], Vec::new());
            while let Some(point) = pending.pop() {
                part.extend(reached.insert(point).then_some(point));
                pending.extend(joined.remove(&point).unwrap_or_default());
            }
            parts.extend((!part.is_empty()).then(|| part.into_iter().collect()));
        }
        parts
    }

    pub fn region_function(&mut self, function: Function, arguments: &[Value]) -> Evaluated<Value> {
        let (moves, arguments) = match arguments {
            [Value::Moves(moves), rest @ ..] => (moves.clone(), rest),
            _ => (Moves::leaper([1, 0, 0], self.board.geometry()).into(), arguments),
        };
        let key = (moves, self.set(&arguments[0])?);
        if !self.memo.parts.contains_key(&key) {
            self.memo.parts.insert(key.clone(), self.connected_parts(&key.0, &key.1).into());
        }
        let parts = self.memo.parts[&key].clone();
        let seeds = match (function, arguments.get(1)) {
            (Function::Connected, _) => return Ok(Value::Boolean(parts.len() <= 1)),
            (_, None) => return Ok(parts.len().into()),
            (_, Some(Value::Square(only))) => Set::from_iter([*only]),
            (_, Some(set)) => self.set(set)?,
        };
        Ok(Value::Set(parts.iter().filter(|part| seeds.meets(part)).flat_map(Set::iter).collect()))
    }

    /// The leaps of a route that lead from one square to another.
    fn leaps(&self, route: usize, from: Point, to: Point) -> Vec<Offset> {
        let moves = &self.constants.declarations.routes[route].moves;
        moves.offsets().filter(|&offset| self.ray(from, offset).next() == Some(to)).collect()
    }

    /// Whether a route's steps are its own moves, and make one path or, if it is closed, one cycle.
    pub fn is_a_walk(&self, route: usize) -> bool {
        let path = &self.position.routes[route];
        let (steps, length) = (path.steps.len(), path.walk.len());
        let is_whole = match self.constants.declarations.routes[route].closed {
            true => length >= 3 && steps == length && path.links(path.walk[0], path.walk[length - 1]),
            false => length >= 2 && steps == length - 1,
        };
        is_whole && path.steps.iter().all(|&(from, to)| !self.leaps(route, from, to).is_empty())
    }

    /// Whether a route can come from one square and go on to another without changing its direction.
    fn is_straight(&self, route: usize, [before, at, after]: [Point; 3]) -> bool {
        let direction =
            |offset: Offset| offset.map(|part| part / offset.into_iter().fold(0, num_integer::gcd));
        let start = self.board.locate(before);
        let arrivals = self
            .leaps(route, before, at)
            .into_iter()
            .filter_map(|leap| self.board.headings(start?, leap).next());
        let departures = self.leaps(route, at, after).into_iter().map(direction).collect_vec();
        { arrivals }.any(|arrival| departures.contains(&direction(arrival.offset)))
    }

    pub fn route_function(&mut self, function: Function, arguments: &[Value]) -> Evaluated<Value> {
        let Value::Route(route) = arguments[0] else { return Err("a route") };
        let path = self.position().routes[route].clone();
        let DeclaredRoute { closed, undirected, .. } = self.constants.declarations.routes[route];
        let round = path.walk.iter().chain(path.walk.iter().take(if closed { 2 } else { 0 }));
        // With no direction, either way counts. On a small board that wraps, a pawn's route may be straight one way only.
        let is_straight = |a, b, c| {
            self.is_straight(route, [a, b, c]) || (closed || undirected) && self.is_straight(route, [c, b, a])
        };
        let bends = round.copied().tuple_windows().filter(|&(a, b, c)| !is_straight(a, b, c)).map(|at| at.1);
        Ok(match function {
            Function::Linked => Value::Boolean(path.links(arguments[1].point()?, arguments[2].point()?)),
            Function::Bends => Value::Set(bends.collect()),
            Function::Legs => (bends.count() + usize::from(!closed)).into(),
            _ => {
                let wanted = arguments[1].point()?;
                match path.walk.iter().position(|&point| point == wanted).unwrap_or(0) {
                    steps if steps == 0 || function == Function::Steps => steps.into(),
                    steps => (1 + bends.filter(|bend| path.walk[..steps].contains(bend)).count()).into(),
                }
            }
        })
    }
}
