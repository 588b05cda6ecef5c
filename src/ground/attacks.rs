//! `attacks`, `reach`, `attackers` and `peaceful`, each in the form that engines read best.

use std::rc::Rc;

use itertools::Itertools;

use super::builder::{Builder, Grounded};
use super::set::{Member, Set};
use super::value::{Operand, Value};
use super::{Grounder, Memo};
use crate::board::{Moves, Offset, Point, Square, flipped, reversed, undirected};
use crate::logic::{Gate, Literal, Sum};
use crate::model::builtin::Given;
use crate::puzzle::Kind;

/// A square from which a move may arrive at another.
struct Source {
    point: Point,
    /// Whether one of the attacking pieces stands there.
    stands: Literal,
    blocks: Literal,
    /// False if the seam of a twisted board lies between, so that the move would set off in another direction.
    is_aimed: bool,
}

impl Grounder<'_> {
    /// The moves and squares of a kind, or moves and a set.
    fn army(&mut self, arguments: &[Operand]) -> Grounded<(Rc<Moves>, Set)> {
        match arguments {
            [moves, set] => {
                let army = (moves.moves()?, self.set(set)?);
                self.builder.spend(army.0.offsets().count() + army.1.members().len())?;
                Ok(army)
            }
            [set @ Operand { value: Value::Set(_) | Value::Region(_), .. }] => Err(set
                .mismatch("a kind of piece")
                .note("a set has no moves: give them first, as in `reach(queen, S)`")),
            _ => Ok((self.moves[arguments[0].kind()?.0].clone(), self.set(&arguments[0])?)),
        }
    }

    pub fn reach(&mut self, arguments: &[Operand]) -> Grounded<Set> {
        let (moves, pieces) = self.army(arguments)?;
        let memo = match arguments[0].value {
            Value::Kind(kind) => Memo::Reach(kind),
            _ => Memo::ReachFrom(moves.clone(), pieces.clone()),
        };
        self.remembered_set(memo, |grounder| {
            let members = grounder.landings(&pieces, moves.ranges())?;
            grounder.builder.gather(members)
        })
    }

    /// Where each piece can go with nothing in the way.
    fn landings(
        &mut self,
        pieces: &Set,
        ranges: impl Iterator<Item = (Offset, usize)>,
    ) -> Grounded<Vec<Member>> {
        let board = self.board()?;
        let mut landings = Vec::new();
        for (offset, range) in ranges {
            for &(point, stands) in pieces.members() {
                let (before, from) = (landings.len(), self.locate(point, self.builder.here)?);
                landings.extend(board.ray(from, offset).take(range).map(|to| (board.point(to), stands)));
                self.builder.spend(1 + 2 * (landings.len() - before))?;
            }
        }
        Ok(landings)
    }

    pub fn attacks(&mut self, arguments: &[Operand]) -> Grounded<Set> {
        let (moves, pieces) = self.army(arguments)?;
        if moves.rays().is_empty() {
            return self.reach(arguments);
        }
        let memo = match arguments[0].value {
            Value::Kind(kind) => Memo::Attacks(kind),
            _ => Memo::AttacksFrom(moves.clone(), pieces.clone()),
        };
        self.remembered_set(memo, |grounder| {
            let blockers = grounder.blockers(&arguments[0])?;
            // A piece that blocks one of its own army attacks all that it hides.
            match blockers.members().iter().all(|&(point, blocks)| pieces.contains(point) == blocks) {
                true => grounder.reach(arguments),
                false => grounder.blocked_attacks(&moves, &pieces, &blockers),
            }
        })
    }

    /// What stops the rays of a kind, besides its own pieces: the rest of its layer. Bare moves are stopped by all.
    fn blockers(&mut self, first: &Operand) -> Grounded<Set> {
        let Value::Kind(kind) = first.value else {
            return self.given(Given::Occupied).and_then(|all| self.set(&all.at(first.span)));
        };
        let layer = self.puzzle.kinds[kind.0].layer;
        self.remembered_set(Memo::RestOfLayer(kind), |grounder| grounder.occupied_by(Some(layer), Some(kind)))
    }

    fn blocked_attacks(&mut self, moves: &Moves, pieces: &Set, blockers: &Set) -> Grounded<Set> {
        let board = self.board()?;
        let mut members = self.landings(pieces, moves.leaps().iter().map(|&leap| (leap, 1)))?;
        if board.is_twisted() {
            // A track may pass a square twice, and in a direction that the piece does not have. So follow each ray.
            for (&(point, stands), &ray) in pieces.members().iter().cartesian_product(moves.rays()) {
                let mut arrives = stands;
                for to in board.ray(self.locate(point, self.builder.here)?, ray).map(|to| board.point(to)) {
                    self.builder.spend(3)?;
                    members.push((to, arrives));
                    arrives = self.builder.both(arrives, !blockers.contains(to))?;
                }
            }
            return self.builder.gather(members);
        }
        let (pieces, blockers) = (self.by_square(pieces)?, self.by_square(blockers)?);
        let contents = |square: &Square| (pieces[square.index()], blockers[square.index()]);
        for track in moves.rays().iter().flat_map(|&ray| board.tracks(ray)) {
            let mut hit = Literal::FALSE;
            for (place, square) in track.squares.iter().enumerate() {
                // On a closed track each square needs a chain of its own, which leaves that square out.
                if track.closed {
                    let others = track.squares[place + 1..].iter().chain(&track.squares[..place]);
                    hit = self.builder.beam(Literal::FALSE, others.map(contents))?;
                }
                members.push((board.point(*square), hit));
                if !track.closed {
                    hit = self.builder.beam(hit, [contents(square)])?;
                }
            }
        }
        self.builder.gather(members)
    }

    pub fn attackers(&mut self, arguments: &[Operand]) -> Grounded<Value> {
        let (army, target) = arguments.split_at(arguments.len() - 1);
        if army.len() == 1 {
            army[0].kind()?;
        }
        let ((moves, pieces), board) = (self.army(army)?, self.board()?);
        let target = self.locate(target[0].point()?, target[0].span)?;
        let is_blocked = army.len() == 1 || !moves.rays().is_empty();
        let blockers = if is_blocked { self.blockers(&army[0])? } else { Set::default() };
        // For each way in which a move can arrive, the squares that it passes, nearest first.
        let mut approaches = Vec::new();
        for (offset, range) in moves.ranges() {
            let arrivals = if board.is_twisted() { vec![offset, flipped(offset)] } else { vec![offset] };
            for arrival in arrivals.into_iter().dedup() {
                let sources = board.headings(target, reversed(arrival)).take(range).map(|back| {
                    let point = board.point(back.square);
                    let (stands, blocks) = (pieces.contains(point), blockers.contains(point));
                    Source { point, stands, blocks, is_aimed: back.offset == reversed(offset) }
                });
                approaches.push(sources.collect_vec());
                self.builder.spend(1 + 4 * approaches[approaches.len() - 1].len())?;
            }
        }
        let mut hits = Vec::new();
        if !board.is_twisted() && approaches.iter().flatten().map(|source| source.point).all_unique() {
            // Only the nearest piece on an approach attacks, and no piece is on two.
            for approach in &approaches {
                hits.push(match blockers.members() {
                    [] => self.builder.or(approach.iter().map(|source| source.stands))?,
                    _ => self
                        .builder
                        .beam(Literal::FALSE, approach.iter().rev().map(|s| (s.stands, s.blocks)))?,
                });
            }
        } else {
            let mut ways = Vec::new();
            for approach in approaches {
                let mut is_clear = Literal::TRUE;
                for Source { point, stands, blocks, is_aimed } in approach {
                    if is_aimed {
                        ways.push((point, self.builder.both(is_clear, stands)?));
                    }
                    is_clear = self.builder.and([is_clear, !stands, !blocks])?;
                }
            }
            hits.extend(self.builder.gather(ways)?.literals());
        }
        Ok(self.builder.linear(hits.into_iter().map(|hit| (1, hit)), 0)?.into())
    }

    /// The kind P for which a set is `P & reach(P)`, if any. Then `set == {}` is ground as `peaceful(P)`: one
    /// at-most-one constraint for each line, in place of a gate for each square.
    pub fn self_attacking_kind(&mut self, set: &Set) -> Grounded<Option<Kind>> {
        let Some(&(_, first)) = set.members().first() else { return Ok(None) };
        let Some(Gate::And(inputs)) = self.builder.circuit.gate(first.variable()) else { return Ok(None) };
        // A guess, which the comparison below tests: a gate's inputs are sorted, and pieces come first.
        let kind = Kind(inputs[0].variable().index() / self.puzzle.layout.board.area());
        let Some(Value::Set(reach)) = self.memos.get(&Memo::Reach(kind)).cloned() else { return Ok(None) };
        if reach.members().len() != set.members().len() {
            return Ok(None);
        }
        let standing = self.standing(kind)?;
        Ok((self.builder.intersection(&standing, &reach)? == *set).then_some(kind))
    }

    /// At most one piece on each track of a ray, and not both ends of any leap.
    pub fn peaceful(&mut self, arguments: &[Operand]) -> Grounded<Literal> {
        let (moves, pieces) = self.army(arguments)?;
        let board = self.board()?;
        if board.is_twisted() && *moves != moves.with_flips() {
            // Two pieces on one track need not face each other, so forbid each pair that does.
            let landings = self.landings(&pieces, moves.ranges())?;
            let pairs = landings
                .into_iter()
                .map(|(to, stands)| Ok(!self.builder.both(stands, pieces.contains(to))?));
            let pairs = pairs.collect::<Grounded<Vec<_>>>()?;
            return self.builder.and(pairs);
        }
        let pieces = self.by_square(&pieces)?;
        // An offset and its reverse forbid the same pairs.
        let mut parts = Vec::new();
        for ray in undirected(moves.rays()) {
            self.builder.spend(3 * board.area())?;
            for track in board.tracks(ray).iter().filter(|track| track.squares.len() > 1) {
                let standing = Sum::count(track.squares.iter().map(|square| pieces[square.index()]));
                parts.push(self.builder.reify(standing.at_most(1))?);
            }
        }
        for leap in undirected(moves.leaps()) {
            self.builder.spend(2 * board.area())?;
            for from in board.squares() {
                if let Some(to) = board.ray(from, leap).next() {
                    parts.push(!self.builder.both(pieces[from.index()], pieces[to.index()])?);
                }
            }
        }
        self.builder.and(parts)
    }
}

impl Builder {
    /// Whether a ray leaves the last of some squares, given whether one enters the first. Each square is
    /// given as whether an attacker stands on it, and whether a blocker does.
    fn beam(
        &mut self,
        enters: Literal,
        squares: impl IntoIterator<Item = (Literal, Literal)>,
    ) -> Grounded<Literal> {
        squares.into_iter().try_fold(enters, |enters, (attacker, blocker)| {
            self.spend(3)?;
            let passes = self.both(enters, !blocker)?;
            self.either(attacker, passes)
        })
    }
}
