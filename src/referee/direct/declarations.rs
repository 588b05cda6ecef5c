//! Reads the declarations, and checks what they imply: layers, the shapes of tiles, and routes.

use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::value::{Set, Value};
use super::{Evaluated, Interpreter};
use crate::board::Moves;
use crate::lang::syntax::{Body, Change, Expr, Name, Piece, Route, StatementKind};

#[derive(Clone, Default)]
pub struct Declarations {
    /// Parameters, kinds, families and routes, by the numbers of their names.
    pub names: FxHashMap<usize, Value>,
    pub marks: FxHashMap<Value, Rc<str>>,
    /// Each kind and tile with its layer, and the line that declares it.
    pub members: Vec<(Value, usize, usize)>,
    /// For each kind.
    pub moves: Vec<Rc<Moves>>,
    /// For each tile, where it may lie.
    copies: Vec<BTreeSet<Set>>,
    pub routes: Vec<DeclaredRoute>,
}

#[derive(Clone)]
pub struct DeclaredRoute {
    pub moves: Rc<Moves>,
    pub closed: bool,
    pub undirected: bool,
}

impl Declarations {
    pub fn layer(&self, kind: &Value) -> Evaluated<usize> {
        self.members.iter().find(|member| member.0 == *kind).map(|member| member.1).ok_or("a kind")
    }
}

impl<'a> Interpreter<'a> {
    fn declarations(&mut self) -> &mut Declarations {
        Rc::make_mut(&mut self.constants.declarations)
    }

    fn define(&mut self, name: Name, value: Value) {
        let number = self.model.names().global(name);
        self.declarations().names.insert(number, value);
    }

    /// Pieces outside any layer are in layer 0.
    pub fn declare(&mut self) -> Evaluated<()> {
        let params = self.puzzle.settled_variant().params;
        for (layer, statement) in (1..).zip(self.statements.clone().iter()) {
            match &statement.kind {
                StatementKind::Param { name, value } => {
                    let value = match params.get(self.model.word(*name)) {
                        Some(given) => given.into(),
                        None => self.evaluate(value)?,
                    };
                    self.define(*name, value);
                }
                StatementKind::Piece(piece) => self.piece(piece, 0, statement.line)?,
                StatementKind::Layer { pieces, .. } => {
                    pieces.iter().try_for_each(|p| self.piece(p, layer, statement.line))?
                }
                StatementKind::Route(route) => self.route(route)?,
                _ => {}
            }
        }
        let (own, layout) = (&self.constants.declarations, &self.puzzle.layout);
        let counts = [own.moves.len(), own.copies.len(), own.routes.len()];
        (counts == [layout.kinds, layout.tiles.len(), layout.routes.len()])
            .then_some(())
            .ok_or("as many kinds")
    }

    fn route(&mut self, route: &'a Route) -> Evaluated<()> {
        let size =
            route.family.as_ref().map(|family| self.marks(family)).transpose()?.map(|marks| marks.len());
        let (moves, first) = (self.evaluate(&route.moves)?.moves()?, self.declarations().routes.len());
        let declared = DeclaredRoute { moves, closed: route.closed, undirected: route.undirected };
        self.declarations().routes.extend(vec![declared; size.unwrap_or(1)]);
        let family = size.map(|size| Value::List((first..first + size).map(Value::Route).collect()));
        self.define(route.name, family.unwrap_or(Value::Route(first)));
        Ok(())
    }

    fn marks(&mut self, family: &'a Expr) -> Evaluated<Vec<String>> {
        match self.evaluate(family)? {
            Value::Text(text) => Ok(text.chars().map(String::from).collect()),
            list => self.list(&list)?.iter().map(|number| Ok(number.integer()?.to_string())).collect(),
        }
    }

    fn piece(&mut self, piece: &'a Piece, layer: usize, line: usize) -> Evaluated<()> {
        let mut marks = piece.family.as_ref().map(|family| self.marks(family)).transpose()?;
        let body = match &piece.body {
            Body::Moves(None) => Value::Moves(Rc::default()),
            Body::Moves(Some(body)) | Body::Shape(body, _) => self.evaluate(body)?,
        };
        let bodies = match &body {
            Value::List(shapes) if shapes.is_empty() || !body.serves_as_set() => {
                marks.get_or_insert_with(|| (1..=shapes.len()).map(|number| number.to_string()).collect());
                shapes.to_vec()
            }
            _ => vec![body; marks.as_ref().map_or(1, Vec::len)],
        };
        let mut kinds = Vec::new();
        for (place, body) in bodies.iter().enumerate() {
            let kind = if let Body::Shape(_, ways) = piece.body {
                let images = self.shape(body)?.images(self.board.geometry(), ways);
                let copies = self.board.copies(&images).into_iter().map(|copy| self.points(copy)).collect();
                self.declarations().copies.push(copies);
                Value::Tile(self.declarations().copies.len() - 1)
            } else {
                self.declarations().moves.push(body.moves()?);
                Value::Kind(self.declarations().moves.len() - 1)
            };
            let mark = marks.as_ref().map_or(self.model.word(piece.name), |marks| &marks[place]).into();
            self.declarations().marks.insert(kind.clone(), mark);
            self.declarations().members.push((kind.clone(), layer, line));
            kinds.push(kind);
        }
        self.define(piece.name, if marks.is_some() { Value::List(kinds.into()) } else { kinds.remove(0) });
        Ok(())
    }

    /// The line of the first declaration that the position does not obey.
    pub fn broken_declaration(&mut self) -> Evaluated<Option<usize>> {
        let declarations = self.constants.declarations.clone();
        let mut taken = FxHashSet::default();
        for (kind, layer, line) in &declarations.members {
            let parts = self.position.parts(kind)?;
            let fits = |copy| {
                if let Value::Tile(tile) = kind { declarations.copies[*tile].contains(copy) } else { true }
            };
            if !parts.iter().all(|part| fits(part) && part.iter().all(|point| taken.insert((layer, point)))) {
                return Ok(Some(*line));
            }
        }
        let statements = self.statements.clone();
        let mut routes = Vec::new();
        for statement in statements.iter() {
            let StatementKind::Route(route) = &statement.kind else { continue };
            match &declarations.names[&self.model.names().global(route.name)] {
                Value::List(family) => {
                    routes.extend((0..family.len()).map(|k| (route, Some(k), statement.line)))
                }
                _ => routes.push((route, None, statement.line)),
            }
        }
        if let Some(number) = (0..routes.len()).find(|&number| !self.is_a_walk(number)) {
            return Ok(Some(routes[number].2));
        }
        for (number, (route, place, line)) in routes.into_iter().enumerate() {
            let walk = self.position.routes[number].walk.clone();
            for (allowed, end) in [(&route.from, walk[0]), (&route.to, walk[walk.len() - 1])] {
                let mut allowed = allowed.as_ref().map(|allowed| self.evaluate(allowed)).transpose()?;
                if let (Some(list), Some(place)) = (&allowed, place) {
                    allowed = Some(self.list(list)?.get(place).cloned().ok_or("an end for each route")?);
                }
                let is_allowed = match allowed {
                    None => true,
                    Some(Value::Square(only)) => only == end,
                    Some(set) => self.set(&set)?.contains(end),
                };
                if !is_allowed {
                    return Ok(Some(line));
                }
            }
        }
        Ok(None)
    }

    /// The pieces or copies of a kind that `maximal` could add, or `minimal` remove.
    pub fn changes(&mut self, change: Change, kind: &Value) -> Evaluated<Vec<Set>> {
        if change == Change::Remove {
            return self.position.parts(kind);
        }
        let taken = self.occupied(Some(self.constants.declarations.layer(kind)?));
        let places = match kind {
            Value::Tile(tile) => self.constants.declarations.copies[*tile].iter().cloned().collect_vec(),
            _ => self.board.squares().map(|square| self.points([square])).collect(),
        };
        Ok(places.into_iter().filter(|place| !place.meets(&taken)).collect())
    }
}
