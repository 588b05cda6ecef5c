//! Finds what each name means.
//!
//! Every statement of every case is checked here, evaluated or not: names are declared once and before use,
//! calls have the right number of arguments, and measures stand only where they may.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::advice::{counted, known_moves, misplaced};
use super::{Meaning, Names, Settings};
use crate::board::Point;
use crate::lang::syntax::{Body, Call, Clause, Expr, Form, Name, Piece, Statement, StatementKind, Tree};
use crate::lang::{Diagnostic, Span};
use crate::model::builtin::{Arity, Builtin, builtins};
use crate::model::in_force::sole_role;

type Checked<T = ()> = Result<T, Diagnostic>;

static BUILTINS: LazyLock<FxHashMap<&str, (Builtin, Option<Arity>)>> =
    LazyLock::new(|| builtins().map(|(name, builtin, arity)| (name, (builtin, arity))).collect());

impl Names {
    pub fn resolve(tree: &Tree, text: &str) -> Checked<Names> {
        let names = Names { meanings: vec![Meaning::Local(0); tree.names], ..Names::default() };
        let mut resolver = Resolver {
            text,
            names,
            globals: Vec::new(),
            numbers: FxHashMap::default(),
            horizon: None,
            board_place: None,
            layers: FxHashSet::default(),
            locals: Vec::new(),
            slots: FxHashMap::default(),
            place: Place::Elsewhere,
            block: &[],
        };
        resolver.block(&tree.statements)?;
        Ok(resolver.names)
    }
}

/// A case may replace a parameter or a route by another of the same name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Param,
    Route,
    Other,
}

struct Global {
    span: Span,
    sort: Sort,
    arity: Option<Arity>,
}

#[derive(Clone, Copy)]
enum Place {
    Elsewhere,
    LeftOfClaim,
    /// Within this measure, round which stand so many loop variables.
    Measure(Name, usize),
}

struct Resolver<'a> {
    text: &'a str,
    names: Names,
    globals: Vec<Global>,
    numbers: FxHashMap<&'a str, usize>,
    /// While a case's statement is read in an outer one's place: how many globals are declared there.
    horizon: Option<usize>,
    board_place: Option<usize>,
    layers: FxHashSet<&'a str>,
    locals: Vec<&'a str>,
    /// Where each name stands among the locals, innermost last.
    slots: FxHashMap<&'a str, Vec<usize>>,
    place: Place,
    block: &'a [Statement],
}

impl<'a> Resolver<'a> {
    fn word(&self, name: Name) -> &'a str {
        &self.text[name.span.range()]
    }

    fn line(&self, span: Span) -> usize {
        self.text[..span.range().start].matches('\n').count() + 1
    }

    /// The whole model, or a case. Its cases come last, since they see all that is around them.
    fn block(&mut self, statements: &'a [Statement]) -> Checked {
        let (outer_globals, outer_board) = (self.globals.len(), self.board_place);
        self.block = statements;
        self.refuse_repeats(statements)?;
        statements.iter().try_for_each(|statement| self.statement(statement))?;
        for statement in statements {
            if let StatementKind::Case { statements, .. } = &statement.kind {
                self.block(statements)?;
            }
        }
        for global in self.globals.split_off(outer_globals) {
            self.numbers.remove(&self.text[global.span.range()]);
        }
        for statement in statements {
            if let StatementKind::Layer { name, .. } = statement.kind {
                self.layers.remove(self.word(name));
            }
        }
        self.board_place = outer_board;
        Ok(())
    }

    fn refuse_repeats(&self, statements: &[Statement]) -> Checked {
        let mut seen = FxHashMap::default();
        for statement in statements {
            let role = match &statement.kind {
                StatementKind::Case { name, .. } => format!("a case named `{name}`"),
                StatementKind::Param { name, .. } => format!("a parameter named `{}`", self.word(*name)),
                StatementKind::Route(route) => format!("a route named `{}`", self.word(route.name)),
                other => match sole_role(other) {
                    Some(role) => role.to_string(),
                    None => continue,
                },
            };
            if let Some(line) = seen.insert(role.clone(), statement.line) {
                return Err(statement.span.mistake(format!("there is already {role}, on line {line}")));
            }
        }
        Ok(())
    }

    fn statement(&mut self, statement: &'a Statement) -> Checked {
        match &statement.kind {
            StatementKind::Param { name, value } => self.replaceable(*name, Sort::Param, [value]),
            StatementKind::Board(board) => {
                let outer = self.board_place;
                self.board_place.get_or_insert(self.globals.len());
                self.in_place(outer, board.sides.iter().chain(&board.holes))
            }
            StatementKind::Piece(piece) => self.piece(piece),
            StatementKind::Layer { name, pieces } => {
                if !self.layers.insert(self.word(*name)) {
                    return Err(name
                        .span
                        .mistake(format!("there is already a layer named `{}`", self.word(*name))));
                }
                pieces.iter().try_for_each(|piece| self.piece(piece))
            }
            StatementKind::Route(route) => self.replaceable(
                route.name,
                Sort::Route,
                route.family.iter().chain([&route.moves]).chain(&route.from).chain(&route.to),
            ),
            StatementKind::Let { name, arguments, value } => {
                self.definition(*name, arguments.as_deref(), value)
            }
            StatementKind::Require { rule, loops, .. } => self.comprehension(rule, loops),
            StatementKind::Expect { condition, loops, .. } => self.comprehension(condition, loops),
            StatementKind::Minimize(value) | StatementKind::Maximize(value) => self.expression(value),
            StatementKind::Extremal { kinds: value, .. } | StatementKind::Show { value, .. } => {
                self.expression(value)
            }
            StatementKind::Distinct(list) | StatementKind::Interchangeable(list) => self.expression(list),
            StatementKind::Symmetry(_)
            | StatementKind::Pin(_)
            | StatementKind::Case { .. }
            | StatementKind::Without { .. } => Ok(()),
            StatementKind::Claim(claim) => {
                self.place = Place::LeftOfClaim;
                self.expression(&claim.value)?;
                self.place = Place::Elsewhere;
                self.all([&claim.expected].into_iter().chain(&claim.printed))
            }
        }
    }

    fn replaceable<'e>(
        &mut self,
        name: Name,
        sort: Sort,
        reads: impl IntoIterator<Item = &'e Expr>,
    ) -> Checked {
        let outer =
            self.numbers.get(self.word(name)).copied().filter(|&outer| self.globals[outer].sort == sort);
        self.in_place(outer, reads)?;
        match outer {
            Some(outer) => self.names.meanings[name.number] = Meaning::Global(outer),
            None => self.declare(name, sort, None)?,
        }
        Ok(())
    }

    fn in_place<'e>(&mut self, horizon: Option<usize>, all: impl IntoIterator<Item = &'e Expr>) -> Checked {
        self.horizon = horizon;
        self.all(all)?;
        self.horizon = None;
        Ok(())
    }

    fn piece(&mut self, piece: &Piece) -> Checked {
        self.all(&piece.family)?;
        match &piece.body {
            Body::Shape(shape, _) => self.expression(shape)?,
            Body::Moves(moves) => {
                let is_one_name = matches!(moves, Some(Expr { form: Form::Name(_), .. }));
                self.all(moves).map_err(|mistake| mistake.notes(is_one_name.then(known_moves)))?;
            }
        }
        self.declare(piece.name, Sort::Other, None)
    }

    fn definition(&mut self, name: Name, arguments: Option<&[Name]>, value: &Expr) -> Checked {
        for &argument in arguments.unwrap_or_default() {
            if self.bind(argument) {
                return Err(argument
                    .span
                    .mistake(format!("two arguments are named `{}`", self.word(argument))));
            }
        }
        self.expression(value)?;
        self.unbind(0);
        self.declare(name, Sort::Other, arguments.map(|arguments| arguments.len()..=arguments.len()))
    }

    fn declare(&mut self, name: Name, sort: Sort, arity: Option<Arity>) -> Checked {
        if let Some(earlier) = self.numbers.insert(self.word(name), self.globals.len()) {
            let line = self.line(self.globals[earlier].span);
            return Err(name
                .span
                .mistake(format!("`{}` is already declared, on line {line}", self.word(name))));
        }
        self.names.meanings[name.number] = Meaning::Global(self.globals.len());
        self.globals.push(Global { span: name.span, sort, arity });
        self.names.most_globals = self.names.most_globals.max(self.globals.len());
        Ok(())
    }

    /// Whether the new local shadows another.
    fn bind(&mut self, name: Name) -> bool {
        let word = self.word(name);
        let slots = self.slots.entry(word).or_default();
        slots.push(self.locals.len());
        self.locals.push(word);
        slots.len() > 1
    }

    fn unbind(&mut self, kept: usize) {
        for word in self.locals.drain(kept..) {
            self.slots.entry(word).or_default().pop();
        }
    }

    fn all<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expr>) -> Checked {
        expressions.into_iter().try_for_each(|expression| self.expression(expression))
    }

    fn expression(&mut self, expression: &Expr) -> Checked {
        match &expression.form {
            Form::Integer(_) | Form::Large(_) | Form::Boolean(_) | Form::Text(_) => Ok(()),
            Form::Diagram(_) | Form::Shape(_) => Ok(()),
            Form::Name(name) => self.mention(*name, None),
            Form::Call(call) => self.call(call),
            Form::Index(list, index) => self.all([&**list, index]),
            Form::Negate(operand) | Form::Not(operand) => self.expression(operand),
            Form::Chain(first, rest) => {
                self.all([&**first].into_iter().chain(rest.iter().map(|link| &link.1)))
            }
            Form::If(arms, otherwise) => {
                self.all(arms.iter().flat_map(|(a, b)| [a, b]).chain([&**otherwise]))
            }
            Form::List(items) | Form::Set(items) => self.all(items),
            Form::ListOf(item, loops) | Form::SetOf(item, loops) => self.comprehension(item, loops),
        }
    }

    fn comprehension(&mut self, item: &Expr, loops: &[Clause]) -> Checked {
        let outer = self.locals.len();
        for clause in loops {
            let (Clause::For(_, expression) | Clause::If(expression)) = clause;
            self.expression(expression)?;
            if let Clause::For(name, _) = clause {
                self.bind(*name);
            }
        }
        self.expression(item)?;
        self.unbind(outer);
        Ok(())
    }

    fn call(&mut self, call: &Call) -> Checked {
        let is_measure = matches!(self.look_up(call.name)?.0, Meaning::Builtin(Builtin::Measure(_)));
        if let Some((name, _)) = call.params.first().filter(|_| !is_measure) {
            let mistake = name.span.mistake("only a measure takes parameters by name");
            return Err(mistake.note("to compare two values, write `==`"));
        }
        self.mention(call.name, Some(call.arguments.len()))?;
        let outer = self.place;
        if is_measure {
            self.place = Place::Measure(call.name, 0);
            let mut given = FxHashSet::default();
            for (name, value) in &call.params {
                if !given.insert(self.word(*name)) {
                    return Err(name.span.mistake(format!("`{}` is given twice", self.word(*name))));
                }
                self.expression(value)?;
            }
            self.note_settings(call)?;
            self.place = Place::Measure(call.name, self.locals.len());
        }
        self.all(&call.arguments)?;
        self.place = outer;
        Ok(())
    }

    /// Keeps what a measure changes, to be checked when all the cases are known.
    fn note_settings(&mut self, call: &Call) -> Checked {
        let (cases, params): (Vec<_>, Vec<_>) =
            call.params.iter().partition(|(name, _)| self.word(*name) == "case");
        let case = match cases.first().map(|(_, value)| value) {
            Some(Expr { form: Form::Text(path), .. }) => Some(*path),
            Some(other) => return Err(other.span.mistake("expected a case's full name in quotes")),
            None => None,
        };
        let params = params.into_iter().map(|(name, _)| *name).collect();
        self.names.settings.push(Settings { place: call.name.span, case, params });
        Ok(())
    }

    /// A use of a name, with so many arguments if it is called.
    fn mention(&mut self, name: Name, arguments: Option<usize>) -> Checked {
        let (meaning, arity) = self.look_up(name)?;
        self.names.meanings[name.number] = meaning;
        let word = self.word(name);
        let is_measure = matches!(meaning, Meaning::Builtin(Builtin::Measure(_)));
        match (meaning, self.place) {
            (Meaning::Local(slot), Place::Measure(measure, around)) if slot < around => {
                self.names.captures.entry(measure.number).or_default().push(slot);
            }
            (_, Place::Elsewhere) if is_measure => {
                let message =
                    format!("`{word}` is a measure, so it can stand only on the left side of a claim");
                return Err(name.span.mistake(message));
            }
            (_, Place::Measure(..)) if is_measure => {
                return Err(name.span.mistake(format!("the measure `{word}` cannot stand inside another")));
            }
            _ => {}
        }
        let complaint = match (arity, arguments.or(is_measure.then_some(0))) {
            (None, None) => return Ok(()),
            (Some(arity), Some(given)) if arity.contains(&given) => return Ok(()),
            (None, Some(_)) => format!("`{word}` is not a function"),
            (Some(arity), None) => {
                format!("`{word}` is a function, and needs {} in brackets", counted(arity))
            }
            (Some(arity), Some(given)) => format!("`{word}` takes {}, not {given}", counted(arity)),
        };
        let shadows = !matches!(meaning, Meaning::Builtin(_)) && BUILTINS.contains_key(word);
        Err(name
            .span
            .mistake(complaint)
            .notes(shadows.then(|| format!("your `{word}` hides the built-in one"))))
    }

    fn look_up(&self, name: Name) -> Checked<(Meaning, Option<Arity>)> {
        let word = self.word(name);
        let global = self.numbers.get(word).filter(|&&number| self.horizon.is_none_or(|end| number < end));
        if let Some(&slot) = self.slots.get(word).and_then(|slots| slots.last()) {
            Ok((Meaning::Local(slot), None))
        } else if let Some(&number) = global {
            Ok((Meaning::Global(number), self.globals[number].arity.clone()))
        } else if let Some((builtin, arity)) = BUILTINS.get(word) {
            Ok((Meaning::Builtin(*builtin), arity.clone()))
        } else if let Some(point) = square(word) {
            Ok((Meaning::Square(point), None))
        } else {
            Err(self.undeclared(name))
        }
    }

    #[cold]
    fn undeclared(&self, name: Name) -> Diagnostic {
        let word = self.word(name);
        let mistake = name.span.mistake(format!("`{word}` is not declared"));
        if self.numbers.contains_key(word) {
            return mistake
                .note("this is read in the place of the statement that it replaces, so declare the name above that one");
        }
        if let Some(advice) = misplaced(name, self.block, self.text) {
            return mistake.note(advice);
        }
        let lower = word.to_lowercase();
        let own = self.locals.iter().chain(self.numbers.keys());
        let known = own.chain(BUILTINS.keys()).copied().chain(["true", "false"]);
        mistake.suggest(word, known.chain(square(&lower).map(|_| lower.as_str())))
    }
}

/// Three letters are more likely a misspelt name such as `row1` than a file past the 702nd.
fn square(word: &str) -> Option<Point> {
    Point::parse(word).filter(|point| point.file < 26 + 26 * 26)
}
