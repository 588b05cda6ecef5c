//! Judges a board straight from the syntax tree, by a tree-walking interpreter over concrete sets.
//!
//! It reads no gate, literal or ground rule, and calls nothing in `ground`, so a fault there cannot fool it.
//! It does share the parser, the resolution of names and cases, the values of the parameters, the `board` module
//! (squares, leaps, lines, shapes and diagrams) and the layout, which says what a placement's variables mean.

mod builtins;
mod declarations;
mod evaluate;
mod operators;
mod pieces;
mod value;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use self::declarations::Declarations;
use self::pieces::Position;
use self::value::{Set, Value};
use crate::board::{Board, Moves, Point};
use crate::lang::syntax::{Change, Clause, Expr, Statement, StatementKind};
use crate::model::{Model, Param};
use crate::puzzle::{Placement, Puzzle, Variant};

/// What the rules as written make of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    /// With the objective's value.
    Valid(Option<i64>),
    /// The first statement that the board breaks is on this line.
    Breaks(usize),
}

/// What could not be evaluated. Grounding has checked the model, so this is a fault in one of the two.
pub type Evaluated<T> = Result<T, &'static str>;

/// The passes of a rule's loops are kept only up to so many values.
const MOST_KEPT: usize = 1 << 22;

/// The address of an expression in the model's tree.
type Place = *const Expr;

/// What does not depend on the board being judged, and so is kept for the next one.
#[derive(Default)]
struct Constants {
    declarations: Rc<Declarations>,
    values: FxHashMap<Place, Value>,
    /// The cells of each diagram, in reading order.
    diagrams: FxHashMap<Param, IndexMap<Point, String>>,
    /// For each rule, the values of its loop variables in each pass.
    passes: FxHashMap<Place, Rc<Vec<Vec<Value>>>>,
}

thread_local! {
    /// Those of the last puzzle judged on this thread. Holding its model keeps their addresses valid.
    static LAST: RefCell<Option<(Model, Variant, Constants)>> = const { RefCell::new(None) };
}

struct Interpreter<'a> {
    model: &'a Model,
    puzzle: &'a Puzzle,
    board: Board,
    statements: Rc<[&'a Statement]>,
    /// The body of each `let`, by the number of its name.
    definitions: FxHashMap<usize, &'a Expr>,
    constants: Constants,
    position: Position,
    /// Results that hold only for this position.
    memo: Memo,
    /// Loop variables and arguments. Those from `frame` on belong to the definition being evaluated.
    locals: Vec<Value>,
    frame: usize,
    /// What the expression being evaluated has read so far.
    reads: Reads,
}

#[derive(Default)]
struct Memo {
    values: FxHashMap<Place, Value>,
    /// By function and arguments: the result, and whether it read the position.
    calls: FxHashMap<(usize, Vec<Value>), (Value, bool)>,
    /// By moves, pieces and blockers.
    attacks: FxHashMap<(Rc<Moves>, Set, Set), Set>,
    /// By the same, how many pieces attack each square.
    attackers: FxHashMap<(Rc<Moves>, Set, Set), HashMap<Point, usize>>,
    /// By moves and set, its connected parts.
    parts: FxHashMap<(Rc<Moves>, Set), Rc<[Set]>>,
    /// By layer, or for all layers.
    occupied: FxHashMap<Option<usize>, Set>,
}

#[derive(Clone, Copy)]
struct Reads {
    /// The index of the outermost local.
    local: usize,
    position: bool,
}

impl Reads {
    const NOTHING: Reads = Reads { local: usize::MAX, position: false };
}

pub fn judge(model: &Model, puzzle: &Puzzle, placement: &Placement) -> Evaluated<Finding> {
    let statements: Rc<[_]> =
        model.statements_in_force(puzzle.variant.case.as_deref()).or(Err("the case"))?.into();
    let definitions = statements.iter().filter_map(|statement| match &statement.kind {
        StatementKind::Let { name, value, .. } => Some((model.names().global(*name), value)),
        _ => None,
    });
    let known = LAST.take().filter(|(last, variant, _)| last.is(model) && *variant == puzzle.variant);
    let is_new = known.is_none();
    let mut interpreter = Interpreter {
        model,
        puzzle,
        board: puzzle.layout.board,
        definitions: definitions.collect(),
        statements,
        constants: known.map(|known| known.2).unwrap_or_default(),
        position: Position::of(&puzzle.layout, placement),
        memo: Memo::default(),
        locals: Vec::new(),
        frame: 0,
        reads: Reads::NOTHING,
    };
    if is_new {
        interpreter.declare()?;
    }
    let finding = interpreter.finding()?;
    LAST.set(Some((model.clone(), puzzle.variant.clone(), interpreter.constants)));
    Ok(finding)
}

impl<'a> Interpreter<'a> {
    fn finding(&mut self) -> Evaluated<Finding> {
        // Expressions may assume that each route is one walk, and that nothing overlaps.
        if let Some(line) = self.broken_declaration()? {
            return Ok(Finding::Breaks(line));
        }
        if let Some(line) = self.broken_requirement()? {
            return Ok(Finding::Breaks(line));
        }
        let mut score = None;
        for statement in self.statements.clone().iter() {
            match &statement.kind {
                StatementKind::Minimize(value) | StatementKind::Maximize(value) => {
                    score = Some(i64::try_from(self.evaluate(value)?.integer()?).or(Err("the objective"))?);
                }
                StatementKind::Extremal { change, kinds, .. } if !self.is_extreme(*change, kinds)? => {
                    return Ok(Finding::Breaks(statement.line));
                }
                _ => {}
            }
        }
        Ok(Finding::Valid(score))
    }

    /// The line of the first `require` that fails.
    fn broken_requirement(&mut self) -> Evaluated<Option<usize>> {
        for statement in self.statements.clone().iter() {
            if let StatementKind::Require { rule, loops, .. } = &statement.kind
                && !self.holds(rule, loops)?
            {
                return Ok(Some(statement.line));
            }
        }
        Ok(None)
    }

    fn holds(&mut self, rule: &'a Expr, loops: &'a [Clause]) -> Evaluated<bool> {
        if let Some(passes) = self.constants.passes.get(&std::ptr::from_ref(rule)).cloned() {
            for locals in passes.iter() {
                if !self.in_frame(locals, |this| this.evaluate(rule))?.boolean()? {
                    return Ok(false);
                }
            }
            return Ok(true);
        }
        let (mut passes, mut holds) = (Some(Vec::new()), true);
        self.reads = Reads::NOTHING;
        self.each(loops, &mut |this| {
            let of_loops = this.reads;
            holds = holds && this.evaluate(rule)?.boolean()?;
            this.reads = of_loops;
            passes.take_if(|passes| passes.len() * loops.len() > MOST_KEPT);
            passes.iter_mut().for_each(|passes| passes.push(this.locals.clone()));
            Ok(())
        })?;
        if let Some(passes) = passes.filter(|_| !self.reads.position) {
            self.constants.passes.insert(rule, passes.into());
        }
        Ok(holds)
    }

    /// Tries each piece that could be added or removed, and reads the `require`s again.
    fn is_extreme(&mut self, change: Change, kinds: &'a Expr) -> Evaluated<bool> {
        let kinds = match self.evaluate(kinds)? {
            Value::List(kinds) => kinds.to_vec(),
            only => vec![only],
        };
        let original = self.position.clone();
        let changes: Vec<_> = kinds.iter().map(|kind| self.changes(change, kind)).try_collect()?;
        let mut is_extreme = true;
        for (kind, squares) in
            kinds.iter().zip(&changes).flat_map(|(kind, all)| all.iter().map(move |s| (kind, s)))
        {
            self.position.toggle(kind, squares)?;
            self.memo = Memo::default();
            is_extreme = self.broken_requirement()?.is_some();
            self.position.clone_from(&original);
            if !is_extreme {
                break;
            }
        }
        self.memo = Memo::default();
        Ok(is_extreme)
    }
}
