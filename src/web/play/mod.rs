//! A board to try a puzzle on. After each click the referee says which rules are broken, and where.

mod brushes;
mod clicks;
mod settled;

use itertools::Itertools;
use serde::Serialize;

use self::brushes::{Brush, brushes};
use self::clicks::Hand;
use self::settled::{Settled, givens};
use super::host::send;
use super::message::{Figure, Message};
use super::request::Turn;
use crate::answer;
use crate::board::Square;
use crate::error::Result;
use crate::position::{Partial, read_partial};
use crate::puzzle::{Origin, Placement, Puzzle};
use crate::referee::{self, Ruling};
use crate::render::Scene;
use crate::render::escapes::for_terminal;

/// All that the page shows of a position.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Table {
    figure: Figure,
    squares: Vec<Cell>,
    brushes: Vec<Brush>,
    pending: Vec<String>,
    is_valid: bool,
    /// In digits, since JavaScript would round a large number.
    score: Option<String>,
    faults: Vec<Fault>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Cell {
    name: String,
    /// What stands on it, for a reader of the screen.
    holds: String,
    centre: [i64; 2],
    outline: String,
}

/// A statement that the position does not obey.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Fault {
    line: usize,
    label: Option<String>,
    text: String,
    squares: Vec<String>,
    /// Whether something must be taken away. If not, more pieces may yet mend it.
    is_broken: bool,
}

/// One instance of such a statement.
struct Breach {
    origin: Origin,
    squares: Vec<Square>,
    is_broken: bool,
}

pub fn turn(crate::Puzzle { ground: puzzle, .. }: &crate::Puzzle, turn: &Turn) -> Result<()> {
    // The model may have changed since the position was played. Its text is kept until the next click.
    let Partial { drawn, mut notes, .. } = read_position(puzzle, &turn.position).unwrap_or_else(|error| {
        let why = for_terminal(&error.to_string());
        let note = format!("The position does not fit this board. Click a square to start afresh.\n{why}");
        Partial { notes: vec![note], ..empty_position() }
    });
    let (drawn, misstep) = match drawn {
        Ok(drawn) => (drawn.variables().to_vec(), None),
        Err(misstep) => (misstep.so_far.clone(), Some(misstep)),
    };
    let givens = givens(puzzle);
    let placement = drawn.into_iter().chain(givens.variables().iter().copied()).collect();
    let mut hand = Hand::new(puzzle, placement, &turn.pending);
    if let Some(click) = &turn.click {
        hand.click(click, &givens);
        notes = hand.note.take().into_iter().collect();
    }
    let Hand { placement, pending, .. } = hand;
    let (score, breaches) = match misstep.filter(|_| turn.click.is_none()) {
        Some(misstep) => breaches_of(Ruling::on(puzzle, Err(misstep))?, std::iter::repeat(true)),
        None => judge(puzzle, &placement)?,
    };
    let marked = breaches.iter().filter(|breach| breach.is_broken).flat_map(|breach| breach.squares.clone());
    let scene = match placement.variables().is_empty() {
        true => Scene::unsolved(puzzle),
        false => Scene::new(puzzle, &placement),
    };
    let (board, cells) = (puzzle.layout.board, puzzle.cells(&placement));
    let cell = |(square, centre, outline): (Square, _, _)| Cell {
        name: board.name(square),
        holds: cells[square.index()].clone(),
        centre,
        outline,
    };
    // The givens are left out, or they would stay on the board when the grid is changed.
    let played = placement.variables().iter().copied().filter(|&variable| !givens.holds(variable));
    let position = Some(write_position(puzzle, &played.collect()));
    send(Message::Table(Table {
        squares: scene.outlines().into_iter().map(cell).collect(),
        figure: Figure { position, ..Figure::of_scene(scene.marking(marked)) },
        brushes: brushes(puzzle),
        pending: pending.into_iter().map(|square| board.name(square)).collect(),
        is_valid: breaches.is_empty(),
        score: score.map(|score| score.to_string()),
        faults: faults(puzzle, &breaches),
        notes,
    }));
    Ok(())
}

fn judge(puzzle: &Puzzle, drawn: &Placement) -> Result<(Option<i64>, Vec<Breach>)> {
    let completed = answer::complete(puzzle, drawn)?.unwrap_or_else(|| drawn.clone());
    let (settled, rules) = (Settled::by(puzzle, drawn), referee::judge(puzzle, &completed).broken);
    let are_broken = rules.into_iter().map(|rule| settled.value(puzzle.rules[rule].holds) == Some(false));
    // After the rules come the routes that are in several stretches, which may yet be joined.
    Ok(breaches_of(Ruling::on(puzzle, Ok(completed))?, are_broken.chain(std::iter::repeat(false))))
}

fn breaches_of(ruling: Ruling, are_broken: impl Iterator<Item = bool>) -> (Option<i64>, Vec<Breach>) {
    let breaches = ruling.breaches.into_iter().zip(are_broken);
    let breaches =
        breaches.map(|(it, is_broken)| Breach { origin: it.origin, squares: it.squares, is_broken });
    (ruling.score, breaches.collect())
}

/// One for each statement. If any of its instances is broken, only those are shown.
fn faults(puzzle: &Puzzle, breaches: &[Breach]) -> Vec<Fault> {
    let is_one_statement =
        |a: &Breach, b: &Breach| (&a.origin.span, &a.origin.label) == (&b.origin.span, &b.origin.label);
    let fault = |instances: &[Breach]| {
        let (origin, is_broken) = (&instances[0].origin, instances.iter().any(|breach| breach.is_broken));
        let shown = instances.iter().filter(|breach| breach.is_broken == is_broken);
        let squares = shown.flat_map(|breach| breach.squares.iter().copied()).sorted().dedup();
        let (label, text) = (origin.label.as_deref().map(str::to_owned), origin.text.to_string());
        Fault { line: origin.line, label, text, squares: puzzle.layout.board.names(squares), is_broken }
    };
    breaches.chunk_by(is_one_statement).map(fault).sorted_by_key(|fault| !fault.is_broken).collect()
}

/// A blank text is the empty board.
fn read_position(puzzle: &Puzzle, text: &str) -> Result<Partial> {
    match text.trim().is_empty() {
        true => Ok(empty_position()),
        false => read_partial(puzzle, "position", text),
    }
}

fn empty_position() -> Partial {
    Partial { drawn: Ok(Placement::default()), finished: Vec::new(), notes: Vec::new() }
}

/// As a half-filled board is read: a route is any number of stretches, and a cycle repeats its first square.
pub fn write_position(puzzle: &Puzzle, placement: &Placement) -> String {
    let (layout, board, cells) = (&puzzle.layout, puzzle.layout.board, puzzle.cells(placement));
    let has_pieces = placement.variables().first().is_some_and(|it| it.index() < layout.pieces_and_copies());
    let mut text =
        if has_pieces { board.draw(|square| cells[square.index()].clone()) } else { String::new() };
    for route in layout.routes() {
        let is_taken = |from, to| layout.step(route, from, to).is_some_and(|step| placement.holds(step));
        for mut walk in placement.walks(layout, route) {
            if walk.len() > 2 && is_taken(walk[walk.len() - 1], walk[0]) {
                walk.push(walk[0]);
            }
            let names = walk.into_iter().map(|square| board.name(square)).join(" ");
            text += &format!("{}: {names}\n", layout.routes[route.0].name);
        }
    }
    text
}
