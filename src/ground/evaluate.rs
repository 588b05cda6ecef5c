//! The walk over an expression: names, calls, conditionals, loops and indices.

use super::builder::Grounded;
use super::diagrams::Drawing;
use super::set::{Member, Set};
use super::value::{Operand, Value};
use super::{Global, Grounder};
use crate::board::Point;
use crate::lang::syntax::{Call, Clause, Expr, Form, Name, Operator};
use crate::limits;
use crate::logic::Literal;
use crate::model::builtin::Builtin;
use crate::model::names::Meaning;

/// Called for each pass of a loop, with the condition on which that pass counts.
pub type Pass<'v, 'm> = &'v mut dyn FnMut(&mut Grounder<'m>, Literal) -> Grounded<()>;

/// A call of a model's own function, by its number, on at most four integers and squares.
#[derive(PartialEq, Eq, Hash)]
pub struct SimpleCall {
    function: usize,
    /// A bit for each argument that is a square.
    squares: u8,
    arguments: [i64; 4],
}

/// So many results of calls are kept, at about 64 bytes each.
const MOST_CALLS: usize = 1 << 20;

impl SimpleCall {
    fn new(function: usize, arguments: &[Value]) -> Option<SimpleCall> {
        let mut call = SimpleCall { function, squares: 0, arguments: [0; 4] };
        for (place, argument) in arguments.iter().enumerate() {
            *call.arguments.get_mut(place)? = match argument {
                Value::Integer(integer) => *integer,
                // No axis is 2^20 squares long.
                Value::Square(point) => {
                    point.offset().into_iter().fold(0, |packed, part| packed << 20 | part)
                }
                _ => return None,
            };
            call.squares |= u8::from(matches!(argument, Value::Square(_))) << place;
        }
        Some(call)
    }
}

impl<'m> Grounder<'m> {
    /// Most expressions are numbers or loop variables, which skip the bookkeeping of depth and place.
    #[inline]
    pub fn operand(&mut self, expression: &'m Expr) -> Grounded<Operand> {
        let value = match expression.form {
            Form::Integer(integer) => Value::Integer(integer),
            Form::Name(name) => match self.model.names().meaning(name) {
                Meaning::Local(slot) => self.locals[self.frame + slot].clone(),
                _ => return self.compound(expression),
            },
            _ => return self.compound(expression),
        };
        self.builder.spend(1)?;
        Ok(value.at(expression.span))
    }

    fn compound(&mut self, expression: &'m Expr) -> Grounded<Operand> {
        let outer = std::mem::replace(&mut self.builder.here, expression.span);
        let value = self.deeper(|grounder| grounder.evaluate(&expression.form))?;
        self.builder.here = outer;
        Ok(value.at(expression.span))
    }

    pub fn operands(&mut self, expressions: &'m [Expr]) -> Grounded<Vec<Operand>> {
        let mut operands = Vec::with_capacity(expressions.len());
        for expression in expressions {
            operands.push(self.operand(expression)?);
        }
        Ok(operands)
    }

    #[inline]
    fn deeper<T>(&mut self, inner: impl FnOnce(&mut Self) -> Grounded<T>) -> Grounded<T> {
        self.depth += 1;
        self.builder.within(limits::DEPTH, self.depth)?;
        self.builder.spend(1)?;
        let outcome = inner(self);
        self.depth -= 1;
        outcome
    }

    /// Runs `inner` where only `locals` are in scope.
    pub fn in_new_frame<T>(
        &mut self,
        locals: Vec<Value>,
        inner: impl FnOnce(&mut Self) -> Grounded<T>,
    ) -> Grounded<T> {
        let outer = std::mem::replace(&mut self.frame, self.locals.len());
        self.locals.extend(locals);
        let outcome = inner(self);
        self.locals.truncate(self.frame);
        self.frame = outer;
        outcome
    }

    fn evaluate(&mut self, form: &'m Form) -> Grounded<Value> {
        match form {
            Form::Integer(integer) => Ok(Value::Integer(*integer)),
            Form::Large(integer) => self.large((**integer).clone()),
            Form::Boolean(truth) => Ok((*truth).into()),
            Form::Text(span) => Ok(Value::Text(*span)),
            Form::Diagram(span) => Ok(Value::Diagram(Drawing::Written(*span).into())),
            Form::Shape(span) => self.shape_literal(*span),
            Form::Name(name) => self.name(*name),
            Form::Call(call) => self.call(call),
            Form::Index(list, index) => self.index(list, index),
            Form::Negate(operand) => self.operand(operand).and_then(|operand| self.negate(&operand)),
            Form::Not(operand) => Ok(Value::Boolean(!self.operand(operand)?.boolean()?)),
            Form::Chain(first, rest) => self.chain(first, rest),
            Form::If(arms, otherwise) => self.conditional(arms, otherwise),
            Form::List(items) => self.list_literal(items),
            Form::Set(items) => self.set_literal(items),
            Form::ListOf(item, loops) => self.list_of(item, loops),
            Form::SetOf(item, loops) => self.set_of(item, loops),
        }
    }

    pub fn name(&mut self, name: Name) -> Grounded<Value> {
        match self.model.names().meaning(name) {
            Meaning::Local(slot) => Ok(self.locals[self.frame + slot].clone()),
            Meaning::Square(point) => self.square(point),
            Meaning::Builtin(Builtin::Given(given)) => self.given(given),
            Meaning::Builtin(Builtin::Measure(measure)) => self.measure(measure, name, &[], &[]),
            Meaning::Builtin(Builtin::Function(_)) => {
                unreachable!("a function's name is checked to be called")
            }
            Meaning::Global(number) => match &self.globals[number] {
                Global::Known(value) => Ok(value.clone()),
                _ => {
                    // The value is kept, so it must not rest on what holds only here.
                    let assumed = std::mem::take(&mut self.regions.assumed);
                    let value = self.apply(name, number, Vec::new())?;
                    self.regions.assumed = assumed;
                    self.globals[number] = Global::Known(value.clone());
                    Ok(value)
                }
            },
        }
    }

    /// A square that the model mentions.
    pub fn square(&mut self, point: Point) -> Grounded<Value> {
        if !self.inquiry.as_ref().is_some_and(|inquiry| inquiry.saw_another_board) {
            self.locate(point, self.builder.here)?;
        }
        Ok(Value::Square(point))
    }

    fn apply(&mut self, name: Name, global: usize, arguments: Vec<Value>) -> Grounded<Value> {
        let Global::Defined(body) = self.globals[global] else {
            let mistake = name.span.mistake("the board is needed before this is declared");
            return Err(mistake.note("move the `board` statement, and what it reads, further up"));
        };
        self.in_new_frame(arguments, |grounder| Ok(grounder.operand(body)?.value))
    }

    fn call(&mut self, call: &'m Call) -> Grounded<Value> {
        let meaning = self.model.names().meaning(call.name);
        if let Meaning::Builtin(Builtin::Measure(measure)) = meaning {
            return self.measure(measure, call.name, &call.arguments, &call.params);
        }
        match meaning {
            Meaning::Builtin(Builtin::Function(function)) => match &call.arguments[..] {
                [only] => self.operand(only).and_then(|only| self.function(function, &[only])),
                several => self.operands(several).and_then(|several| self.function(function, &several)),
            },
            Meaning::Global(function) => self.own_function(call, function),
            _ => unreachable!("only functions are checked to be called"),
        }
    }

    /// Nested loops call a function such as a distance on the same few arguments again and again.
    fn own_function(&mut self, call: &'m Call, function: usize) -> Grounded<Value> {
        let mut arguments = Vec::with_capacity(call.arguments.len());
        for argument in &call.arguments {
            arguments.push(self.operand(argument)?.value);
        }
        let key = SimpleCall::new(function, &arguments);
        if let Some(known) = key.as_ref().and_then(|key| self.calls.get(key)) {
            return Ok(known.clone());
        }
        self.builder.spend(2)?;
        let effects = |grounder: &Self| (grounder.faults.len(), grounder.builder.circuit.variables());
        let before = effects(self);
        let value = self.apply(call.name, function, arguments)?;
        let is_general = effects(self) == before && self.regions.assumed.is_empty();
        if value.as_integer().is_some() && is_general && self.calls.len() < MOST_CALLS {
            self.calls.extend(key.map(|key| (key, value.clone())));
        }
        Ok(value)
    }

    fn index(&mut self, list: &'m Expr, index: &'m Expr) -> Grounded<Value> {
        let (list, index) = (self.operand(list)?, self.operand(index)?);
        self.item(&list, &index)
    }

    #[inline(never)]
    fn item(&mut self, list: &Operand, index: &Operand) -> Grounded<Value> {
        match (&list.value, &index.value) {
            (Value::Diagram(_), Value::Text(text)) => return self.cells_equal(list, self.slice(*text)),
            (Value::Diagram(_), Value::Integer(number)) => {
                return self.cells_equal(list, &number.to_string());
            }
            (Value::Diagram(_), _) => {
                return Err(index.mismatch("a cell's text in quotes, or a fixed integer"));
            }
            (Value::List(family), Value::Text(text)) => {
                self.builder.spend(family.items.len())?;
                let mark = self.slice(*text);
                let is_marked = |item: &&Value| match item {
                    Value::Kind(kind) => self.puzzle.kinds[kind.0].mark == mark,
                    Value::Tile(tile) => self.puzzle.tiles[tile.0].mark == mark,
                    _ => false,
                };
                let missing = || index.span.mistake(format!("no kind in this list has the mark `{mark}`"));
                return family.items.iter().find(is_marked).cloned().ok_or_else(missing);
            }
            _ => {}
        }
        let (list, number) = (self.list(list)?, index.integer("an index")?);
        let item = usize::try_from(number).ok().and_then(|number| list.items.get(number.checked_sub(1)?));
        item.cloned().ok_or_else(|| {
            let message = format!("there is no item {number} in a list of {}", list.items.len());
            index.span.mistake(message).notes((number == 0).then_some("lists count from 1"))
        })
    }

    fn chain(&mut self, first: &'m Expr, rest: &'m [(Operator, Expr)]) -> Grounded<Value> {
        if let Operator::Implies | Operator::Or | Operator::And = rest[0].0 {
            let (assumed, is_conditional) = (self.regions.assumed.len(), self.regions.is_conditional);
            let holds = self.connective(first, rest);
            self.regions.assumed.truncate(assumed);
            self.regions.is_conditional = is_conditional;
            return holds.map(Value::Boolean);
        }
        let mut left = self.operand(first)?;
        for (operator, right) in rest {
            let right = self.operand(right)?;
            let span = left.span.to(right.span);
            self.builder.here = span;
            left = self.binary(*operator, &left, &right)?.at(span);
        }
        Ok(left.value)
    }

    /// Each of these is one conjunction, perhaps negated, and ends at its first fixed false part.
    fn connective(&mut self, first: &'m Expr, rest: &'m [(Operator, Expr)]) -> Grounded<Literal> {
        let (operator, is_conditional) = (rest[0].0, self.regions.is_conditional);
        let mut parts = Vec::new();
        for (place, expression) in std::iter::once(first).chain(rest.iter().map(|link| &link.1)).enumerate() {
            self.regions.is_conditional = match operator {
                Operator::And => is_conditional && place == rest.len(),
                _ => is_conditional || !parts.is_empty(),
            };
            let literal = self.operand(expression)?.boolean()?;
            let is_denied = operator == Operator::Or || operator == Operator::Implies && place == rest.len();
            match if is_denied { !literal } else { literal } {
                Literal::FALSE => return Ok(Literal::constant(operator != Operator::And)),
                Literal::TRUE => {}
                open => {
                    self.assume(open);
                    parts.push(open);
                }
            }
        }
        let all = self.builder.and(parts)?;
        Ok(if operator == Operator::And { all } else { !all })
    }

    fn conditional(&mut self, arms: &'m [(Expr, Expr)], mut otherwise: &'m Expr) -> Grounded<Value> {
        let mut open = Vec::new();
        for (condition, then) in arms {
            match self.operand(condition)?.boolean()? {
                Literal::FALSE => {}
                Literal::TRUE => {
                    otherwise = then;
                    break;
                }
                literal => open.push((literal, self.operand(then)?)),
            }
        }
        let mut chosen = self.operand(otherwise)?;
        for (condition, then) in open.into_iter().rev() {
            chosen.value = self.choose(condition, &then, &chosen)?;
        }
        Ok(chosen.value)
    }

    #[inline(never)]
    fn choose(&mut self, condition: Literal, then: &Operand, otherwise: &Operand) -> Grounded<Value> {
        match (&then.value, &otherwise.value) {
            (Value::Boolean(a), Value::Boolean(b)) => {
                self.builder.choose(condition, *a, *b).map(Value::Boolean)
            }
            (a, _) if a.is_numeric() => {
                let (a, b) = (self.number(then)?, self.number(otherwise)?);
                Ok(self.builder.choose_number(condition, &a, &b)?.into())
            }
            (a, _) if a.serves_as_set() => {
                let (a, b) = (self.set(then)?, self.set(otherwise)?);
                self.builder.pairwise(&a, &b, |builder, a, b| builder.choose(condition, a, b)).map(Value::Set)
            }
            _ => Err(then
                .mismatch("an integer, a Boolean or a set")
                .note("a condition that depends on where the pieces stand can pick only between those")),
        }
    }

    fn list_literal(&mut self, items: &'m [Expr]) -> Grounded<Value> {
        let items = self.operands(items)?.into_iter().map(|item| item.value).collect();
        self.new_list(items).map(Value::List)
    }

    fn set_literal(&mut self, items: &'m [Expr]) -> Grounded<Value> {
        let points = self.operands(items)?.iter().map(Operand::point).collect::<Grounded<Vec<_>>>()?;
        Ok(Value::Set(Set::fixed(points)))
    }

    fn list_of(&mut self, item: &'m Expr, loops: &'m [Clause]) -> Grounded<Value> {
        let mut items = Vec::new();
        self.each(loops, None, &mut |grounder, _| {
            items.push(grounder.operand(item)?.value);
            grounder.builder.within(limits::LIST_LENGTH, items.len())
        })?;
        self.new_list(items).map(Value::List)
    }

    fn set_of(&mut self, item: &'m Expr, loops: &'m [Clause]) -> Grounded<Value> {
        let mut members: Vec<Member> = Vec::new();
        self.each(loops, Some(Literal::TRUE), &mut |grounder, condition| {
            members.push((grounder.operand(item)?.point()?, condition));
            Ok(())
        })?;
        self.builder.gather(members).map(Value::Set)
    }

    /// Runs the loops. `guard` is the condition so far, or `None` where conditions must be fixed.
    pub fn each(&mut self, loops: &'m [Clause], guard: Option<Literal>, pass: Pass<'_, 'm>) -> Grounded<()> {
        let Some((clause, inner)) = loops.split_first() else {
            return pass(self, guard.unwrap_or(Literal::TRUE));
        };
        let (Clause::For(_, expression) | Clause::If(expression)) = clause;
        let operand = self.operand(expression)?;
        let mut go_on = |grounder: &mut Self, condition: Literal| match (condition, guard) {
            (Literal::FALSE, _) => Ok(()),
            (Literal::TRUE, _) => grounder.deeper(|grounder| grounder.each(inner, guard, pass)),
            (open, Some(guard)) => {
                let guard = Some(grounder.builder.both(guard, open)?);
                grounder.deeper(|grounder| grounder.each(inner, guard, pass))
            }
            (_, None) => {
                Err(operand.unfixed("a loop's condition").note("move it inside, with `implies` or `and`"))
            }
        };
        let Clause::For(name, _) = clause else { return go_on(self, operand.boolean()?) };
        let mut visit = |grounder: &mut Self, value: Value, condition| {
            grounder.locals.push(value);
            let outcome = go_on(grounder, condition);
            let value = grounder.locals.pop().expect("it was pushed above");
            outcome
                .map_err(|mistake| mistake.context(|| format!("where {}", grounder.binding(*name, &value))))
        };
        if guard.is_some() && operand.value.is_set() {
            let set = self.set(&operand)?;
            return set
                .members()
                .iter()
                .try_for_each(|&(point, holds)| visit(self, Value::Square(point), holds));
        }
        let list = self.list(&operand)?;
        list.items.iter().try_for_each(|item| visit(self, item.clone(), Literal::TRUE))
    }

    /// Such as `P = Q`.
    pub fn binding(&self, name: Name, value: &Value) -> String {
        format!("{} = {}", self.model.word(name), self.describe(value, 4))
    }
}
