//! Grounding: evaluates a model's expressions into gates over "kind K stands on square s".
//!
//! There is one evaluator. What is fixed folds to a constant as it goes, so the same code builds the rules,
//! works out a claim, and finds an expression's value in a given position.

mod arithmetic;
mod attacks;
mod board;
mod builder;
mod cases;
mod claims;
mod compare;
mod connected;
mod declare;
mod diagrams;
mod evaluate;
mod extremal;
mod functions;
mod geometry;
mod identity;
mod marks;
mod measures;
mod number;
mod params;
mod positions;
mod product;
mod readings;
mod region;
mod route;
mod rules;
mod runs;
mod set;
mod set_algebra;
mod shapes;
mod show;
mod terrain;
#[cfg(test)]
pub mod tests;
mod tiles;
mod value;

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use self::builder::{Builder, Grounded};
use self::claims::Inquiry;
use self::diagrams::Drawing;
use self::evaluate::SimpleCall;
pub use self::measures::Measures;
use self::readings::Attempt;
use self::region::Regions;
use self::route::{Ladders, Network};
use self::set::{Member, Set};
use self::value::Value;
use crate::board::{Board, Geometry, Moves, Symmetries};
use crate::error::{Error, Result};
use crate::lang::syntax::{self, Expr, Statement, StatementKind};
use crate::lang::{Diagnostic, Span};
use crate::logic::{Circuit, Literal, Variable};
use crate::model::Model;
use crate::model::builtin::Given;
use crate::model::in_force::choices;
use crate::puzzle::{Identity, Kind, Layout, Placement, Puzzle, Route, Tile, Variant};

impl Model {
    fn draw(&self, mistake: Diagnostic) -> Error {
        mistake.draw(self.file(), self.text())
    }
}

/// What is known of a declared name.
#[derive(Clone)]
enum Global<'m> {
    /// A kind or a route whose declaration has not been read yet.
    Pending,
    /// A `let` that has not been used yet, or a function.
    Defined(&'m Expr),
    Known(Value),
}

#[derive(Clone, Copy)]
enum BoardState<'m> {
    Unread(&'m syntax::Board, Span),
    Reading,
    Known(Board),
}

/// A value that is worked out once, however often it is mentioned.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Memo {
    Given(Given),
    Standing(Kind),
    Covered(Tile),
    RestOfLayer(Kind),
    Attacks(Kind),
    Reach(Kind),
    AttacksFrom(Rc<Moves>, Set),
    ReachFrom(Rc<Moves>, Set),
    Blocks(i64, i64),
    Parts(Drawing),
    Polyominoes(i64),
    Visited(Route),
    Bends(Route),
}

struct Grounder<'m> {
    model: &'m Model,
    /// The case, and the parameters given from outside.
    variant: Variant,
    statements: Vec<&'m Statement>,
    /// Filled in as the statements are read. Its circuit is in the builder.
    puzzle: Puzzle,
    builder: Builder,
    board: BoardState<'m>,
    solid: bool,
    geometry: Geometry,
    /// Whether all the kinds and routes are known, so that variables can be numbered.
    is_declared: bool,
    /// The kinds, tiles and routes, in order of declaration.
    declared: Vec<Value>,
    /// The moves of each kind.
    moves: Vec<Rc<Moves>>,
    /// The steps of each route.
    networks: Vec<Rc<Network>>,
    /// The numbers of each route's steps (`false`) and straight moves (`true`), if they have been used.
    numberings: FxHashMap<(Route, bool), Rc<Ladders>>,
    regions: Regions,
    globals: Vec<Global<'m>>,
    /// Loop variables and arguments. Those from `frame` on belong to the definition being evaluated.
    locals: Vec<Value>,
    frame: usize,
    depth: usize,
    memos: FxHashMap<Memo, Value>,
    /// The fixed results of the model's own functions.
    calls: FxHashMap<SimpleCall, Value>,
    /// The cells of each diagram that has been used, by square.
    diagrams: IndexMap<Drawing, Arc<[String]>>,
    /// `None` if given diagrams are to be read as the model's own are.
    attempt: Option<Attempt>,
    /// The squares on which the rule being ground can fail, each with the condition on which it does.
    faults: Vec<Member>,
    /// Within `at`: the position, which makes everything fixed.
    placed: Option<Placement>,
    allows_large: bool,
    /// Within a claim: what answers its measures.
    inquiry: Option<Box<Inquiry<'m>>>,
}

impl<'m> Grounder<'m> {
    fn new(model: &'m Model, variant: &Variant) -> Result<Grounder<'m>> {
        let statements = model.statements_in_force(variant.case.as_deref())?;
        let params = model.params_of(&statements);
        if let Some(unknown) = variant.params.keys().find(|name| !params.contains(&name.as_str())) {
            let known = choices("parameters", &params);
            return Err(Error::Input(format!("{} has no parameter `{unknown}`; {known}", model.name())));
        }
        let board = statements.iter().find_map(|statement| match &statement.kind {
            StatementKind::Board(board) => Some((board, statement.span)),
            _ => None,
        });
        let (board, board_span) = board.ok_or_else(|| missing_board(model))?;
        let solid = board.sides.len() == 3;
        let puzzle = Puzzle {
            name: model.name().to_string(),
            model: Some(model.clone()),
            variant: Variant { case: variant.case.clone(), ..Variant::default() },
            layout: Layout {
                board: Board::flat(0, 0),
                kinds: 0,
                kept_pieces: None,
                tiles: Vec::new(),
                routes: Vec::new(),
            },
            kinds: Vec::new(),
            tiles: Vec::new(),
            shows: Vec::new(),
            clues: Vec::new(),
            grids: Vec::new(),
            circuit: Circuit::new(0),
            rules: Vec::new(),
            objective: None,
            identity: Identity::default(),
            count_by: None,
            symmetries: Symmetries::default(),
        };
        Ok(Grounder {
            model,
            variant: variant.clone(),
            statements,
            puzzle,
            builder: Builder::new(),
            board: BoardState::Unread(board, board_span),
            solid,
            geometry: Geometry::of(board.outline, solid),
            is_declared: false,
            declared: Vec::new(),
            moves: Vec::new(),
            networks: Vec::new(),
            numberings: FxHashMap::default(),
            regions: Regions::default(),
            globals: Vec::new(),
            locals: Vec::new(),
            frame: 0,
            depth: 0,
            memos: FxHashMap::default(),
            calls: FxHashMap::default(),
            diagrams: IndexMap::new(),
            attempt: None,
            faults: Vec::new(),
            placed: None,
            allows_large: false,
            inquiry: None,
        })
    }

    fn into_puzzle(self) -> Result<Puzzle> {
        let (name, cases) = (self.model.name(), self.model.cases());
        if self.declared.is_empty() && self.puzzle.rules.is_empty() && !cases.is_empty() {
            let cases = choices("cases", &cases);
            return Err(Error::Input(format!("{name} has nothing to place until a case is chosen; {cases}")));
        }
        Ok(Puzzle { circuit: self.builder.circuit, ..self.puzzle })
    }

    fn slice(&self, span: Span) -> &'m str {
        &self.model.text()[span.range()]
    }

    fn decision(&self, variable: Variable) -> Literal {
        self.placed.as_ref().map_or(variable.positive(), |placed| Literal::constant(placed.holds(variable)))
    }

    fn remembered(
        &mut self,
        memo: Memo,
        work_out: impl FnOnce(&mut Self) -> Grounded<Value>,
    ) -> Grounded<Value> {
        if let Some(value) = self.memos.get(&memo) {
            return Ok(value.clone());
        }
        let value = work_out(self)?;
        self.memos.insert(memo, value.clone());
        Ok(value)
    }

    fn remembered_set(
        &mut self,
        memo: Memo,
        work_out: impl FnOnce(&mut Self) -> Grounded<Set>,
    ) -> Grounded<Set> {
        let value = self.remembered(memo, |grounder| work_out(grounder).map(Value::Set))?;
        self.set(&value.at(self.builder.here))
    }
}

fn missing_board(model: &Model) -> Error {
    let cases = model.cases();
    let advice = match cases.is_empty() {
        true => "add a line such as `board 8 by 8`".to_string(),
        false => format!("add a line such as `board 8 by 8`, or choose a case: {}", cases.join(", ")),
    };
    Error::Input(format!("{} has no board; {advice}", model.file()))
}
