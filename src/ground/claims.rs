//! Works out a claim. Each measure is read by a grounder of its own, for the model as that measure changes it.

use num_bigint::BigInt;

use super::builder::Grounded;
use super::set::Set;
use super::value::{Operand, Value};
use super::{Global, Grounder, Measures, Memo};
use crate::error::{Error, Result};
use crate::lang::syntax::{Claim, Expr, Name, StatementKind};
use crate::lang::{Diagnostic, Span};
use crate::logic::Literal;
use crate::model::builtin::{Given, Measure};
use crate::model::{self, Checked, Model, Param, Params};
use crate::puzzle::{Kind, Placement, Puzzle, Route, Tile, Variant};

pub struct Inquiry<'m> {
    measures: &'m mut dyn Measures,
    /// The grounder with rules that the last measure used, which the next is likely to want.
    ground: Option<Grounder<'m>>,
    /// Likewise for `at`, which needs no rules.
    unground: Option<Grounder<'m>>,
    /// Why a measure has no answer, when that is no mistake in the model.
    failure: Option<Error>,
    /// Whether a measure gave squares of another board. They need not be on this one, so neither need
    /// the squares that they are compared with.
    pub saw_another_board: bool,
}

impl Model {
    /// Recomputes one of this model's claims, with `params` overriding the model's own.
    pub(crate) fn check(
        &self,
        claim: &model::Claim,
        params: &Params,
        measures: &mut dyn Measures,
    ) -> Result<Checked> {
        check(
            self,
            &Variant { case: claim.case.clone(), params: params.clone() },
            self.written(claim)?,
            measures,
        )
    }
}

fn check<'m>(
    model: &'m Model,
    variant: &Variant,
    claim: &'m Claim,
    measures: &'m mut dyn Measures,
) -> Result<Checked> {
    let has_text = variant.params.values().any(|param| matches!(param, Param::Diagram(_)));
    let mut variant = variant.clone();
    if has_text {
        variant.params.extend(model.puzzle(&variant)?.settled_grids());
    }
    let mut grounder = Grounder::new(model, &variant)?;
    grounder.declare().map_err(|mistake| model.draw(mistake))?;
    grounder.allows_large = true;
    let inquiry = Inquiry { measures, ground: None, unground: None, failure: None, saw_another_board: false };
    grounder.inquiry = Some(Box::new(inquiry));
    let checked = grounder.claim(claim);
    checked.map_err(|mistake| grounder.inquiry().failure.take().unwrap_or_else(|| model.draw(mistake)))
}

impl<'m> Inquiry<'m> {
    fn ask<T>(
        &mut self,
        inner: &mut Grounder,
        question: impl FnOnce(&mut dyn Measures, &Puzzle) -> Result<T>,
    ) -> Grounded<T> {
        std::mem::swap(&mut inner.puzzle.circuit, &mut inner.builder.circuit);
        let answer = question(self.measures, &inner.puzzle);
        std::mem::swap(&mut inner.puzzle.circuit, &mut inner.builder.circuit);
        answer.map_err(|failure| self.fail(failure))
    }

    /// Keeps the failure, and gives a mistake that only serves to end the evaluation.
    fn fail(&mut self, failure: Error) -> Diagnostic {
        Span::default().mistake(self.failure.insert(failure).to_string())
    }

    fn answer(&mut self, inner: &mut Grounder, measure: Measure, arguments: &[Operand]) -> Grounded<Value> {
        let here = inner.builder.here;
        let count = |count| Value::from(BigInt::from_biguint(num_bigint::Sign::Plus, count));
        Ok(match measure {
            Measure::Solvable => self.ask(inner, |measures, puzzle| measures.solvable(puzzle))?.into(),
            Measure::Optimum if inner.puzzle.objective.is_none() => {
                return Err(here.mistake("there is no optimum, since there is no `minimize` or `maximize`"));
            }
            Measure::Optimum => {
                let optimum = self.ask(inner, |measures, puzzle| measures.optimum(puzzle))?;
                Value::Integer(
                    optimum.ok_or_else(|| here.mistake("there is no optimum, since there is no solution"))?,
                )
            }
            Measure::Total => count(self.ask(inner, |measures, puzzle| measures.total(puzzle))?),
            Measure::TotalsBy => {
                let by = inner.number(&arguments[0])?.sum.clone();
                let mut totals = self.ask(inner, |measures, puzzle| measures.totals_by(puzzle, &by))?;
                if let Some((least, _)) = totals.first_key_value().filter(|(least, _)| **least < 0) {
                    let mistake = arguments[0]
                        .span
                        .mistake(format!("this is {least} in some solution, and the list starts at 0"));
                    return Err(mistake.note("add a constant, or use `dudeney count --by`"));
                }
                let length = totals.last_key_value().map_or(0, |(greatest, _)| greatest + 1);
                inner.builder.within(crate::limits::LIST_LENGTH, length as usize)?;
                let items = (0..length).map(|value| count(totals.remove(&value).unwrap_or_default()));
                Value::List(inner.new_list(items.collect())?)
            }
            Measure::Fundamental => count(self.ask(inner, |measures, puzzle| measures.fundamental(puzzle))?),
            Measure::ClassesOf => match u64::try_from(arguments[0].integer("a class's size")?) {
                Ok(size) => count(self.ask(inner, |measures, puzzle| measures.classes_of(puzzle, size))?),
                Err(_) => Value::Integer(0),
            },
            Measure::Always => {
                let fails = [!arguments[0].boolean()?];
                (!self.ask(inner, |measures, puzzle| measures.possible(puzzle, &fails))?[0]).into()
            }
            Measure::Somewhere => {
                let set = inner.set(&arguments[0])?;
                let literals: Vec<Literal> = set.literals().collect();
                let possible = self.ask(inner, |measures, puzzle| measures.possible(puzzle, &literals))?;
                Value::Set(set.with(possible.into_iter().map(Literal::constant)))
            }
            Measure::Valid => match inner.position(&arguments[0])? {
                Ok(placement) => {
                    self.ask(inner, |measures, puzzle| measures.valid(puzzle, &placement))?.into()
                }
                Err(_) => false.into(),
            },
            Measure::ClassSize => match inner.position(&arguments[0])? {
                Ok(placed) => {
                    count(self.ask(inner, |measures, puzzle| measures.class_size(puzzle, &placed))?.into())
                }
                Err(_) => Value::Integer(0),
            },
            Measure::Represents => {
                let items = inner.items(&arguments[0])?;
                let positions =
                    items.iter().map(|item| inner.position(item)).collect::<Grounded<Vec<_>>>()?;
                match positions.into_iter().collect::<Result<Vec<Placement>, _>>() {
                    Ok(all) => self.ask(inner, |measures, puzzle| measures.represents(puzzle, &all))?.into(),
                    Err(_) => false.into(),
                }
            }
            Measure::At => unreachable!("`at` asks nothing of later stages"),
        })
    }
}

impl<'m> Grounder<'m> {
    fn inquiry(&mut self) -> &mut Inquiry<'m> {
        self.inquiry.as_mut().expect("measures are checked to stand only in claims")
    }

    fn claim(&mut self, claim: &'m Claim) -> Grounded<Checked> {
        self.builder.begin(claim.value.span);
        let found = self.operand(&claim.value)?;
        let value = self.constant(&found)?;
        let mut side = |side: &'m Expr| {
            let side = self.operand(side)?;
            Ok((self.constant(&side)?, self.equal(&found, &side)? == Literal::TRUE))
        };
        let (expected, is_expected) = side(&claim.expected)?;
        let (printed, is_printed) = claim.printed.as_ref().map(side).transpose()?.unzip();
        Ok(Checked { value, expected, printed, holds: is_expected && is_printed != Some(true) })
    }

    #[inline(never)]
    pub fn measure(
        &mut self,
        measure: Measure,
        name: Name,
        arguments: &'m [Expr],
        params: &'m [(Name, Expr)],
    ) -> Grounded<Value> {
        let variant = self.changed_variant(params)?;
        let mut inner = self.inner(&variant, measure != Measure::At)?;
        (inner.builder.here, inner.depth) = (self.builder.here, self.depth);
        self.builder.spend(100 + inner.statements.len())?;
        inner.builder.account_with(&self.builder);
        let locals = self.carry_locals(name, &mut inner)?;
        let value = if let (Measure::At, [position, value]) = (measure, arguments) {
            let position = inner.in_new_frame(locals, |inner| inner.operand(position))?;
            let placement = inner.position(&position)??;
            inner.place(Some(placement));
            let locals = self.carry_locals(name, &mut inner)?;
            let value = inner.in_new_frame(locals, |inner| inner.operand(value))?;
            let value = inner.settled(&value)?;
            inner.place(None);
            value
        } else {
            let arguments = inner.in_new_frame(locals, |inner| inner.operands(arguments))?;
            self.inquiry().answer(&mut inner, measure, &arguments)?
        };
        self.builder.account_with(&inner.builder);
        let is_another_board = inner.puzzle.layout.board != self.puzzle.layout.board;
        let inquiry = self.inquiry();
        inquiry.saw_another_board |= is_another_board && !value.is_numeric();
        *(if measure == Measure::At { &mut inquiry.unground } else { &mut inquiry.ground }) = Some(inner);
        Ok(value)
    }

    fn changed_variant(&mut self, params: &'m [(Name, Expr)]) -> Grounded<Variant> {
        let mut variant = self.variant.clone();
        for (name, value) in params {
            let value = self.operand(value)?;
            match (self.model.word(*name), &value.value) {
                ("case", Value::Text(path)) => {
                    variant.case = Some(self.slice(*path).into()).filter(|_| !path.range().is_empty())
                }
                (name, Value::Diagram(drawing)) => {
                    variant.params.insert(name.into(), drawing.as_param(self.model.text()));
                }
                (name, Value::List(_)) => _ = variant.params.insert(name.into(), self.list_param(&value)?),
                (name, _) => _ = variant.params.insert(name.into(), value.integer("a parameter")?.into()),
            }
        }
        if variant.case != self.variant.case {
            // What was given from outside need not mean anything in the other case.
            let known =
                self.model.params(variant.case.as_deref()).map_err(|failure| self.inquiry().fail(failure))?;
            variant.params.retain(|name, _| known.contains(&name.as_str()));
        }
        Ok(variant)
    }

    fn inner(&mut self, variant: &Variant, with_rules: bool) -> Grounded<Grounder<'m>> {
        let inquiry = self.inquiry();
        let last = if with_rules { inquiry.ground.take() } else { inquiry.unground.take() };
        if let Some(last) = last.filter(|last| last.variant == *variant) {
            return Ok(last);
        }
        let mut inner = Grounder::new(self.model, variant).map_err(|failure| self.inquiry().fail(failure))?;
        inner.depth = self.depth;
        inner.declare().and_then(|()| if with_rules { inner.ground() } else { Ok(()) }).map_err(
            |mistake| {
                let changed = variant
                    .params
                    .iter()
                    .filter(|&(name, value)| self.variant.params.get(name) != Some(value));
                changed.fold(mistake, |mistake, (name, value)| {
                    mistake.context(|| format!("where {name} = {value}"))
                })
            },
        )?;
        inner.allows_large = true;
        Ok(inner)
    }

    /// Fixes where the pieces stand, or frees them again, and forgets all that depended on them.
    fn place(&mut self, placement: Option<Placement>) {
        self.placed = placement;
        self.faults.clear();
        self.numberings.clear();
        self.calls.clear();
        self.memos.retain(|memo, _| match memo {
            Memo::Given(given) => *given != Given::Occupied,
            other => matches!(other, Memo::Blocks(..) | Memo::Parts(_) | Memo::Polyominoes(_)),
        });
        for statement in &self.statements {
            if let StatementKind::Let { name, value, .. } = &statement.kind {
                self.globals[self.model.names().global(*name)] = Global::Defined(value);
            }
        }
    }

    /// A value of `at`, with each kind and route replaced by its squares.
    fn settled(&mut self, operand: &Operand) -> Grounded<Value> {
        match &operand.value {
            Value::Kind(_) | Value::Tile(_) | Value::Route(_) => self.set(operand).map(Value::Set),
            Value::List(_) => {
                let items =
                    self.items(operand)?.iter().map(|item| self.settled(item)).collect::<Grounded<_>>()?;
                self.new_list(items).map(Value::List)
            }
            other => Ok(other.clone()),
        }
    }

    /// The loop variables round a measure, as `inner` knows them. Those that it does not read are left blank.
    fn carry_locals(&mut self, measure: Name, inner: &mut Grounder) -> Grounded<Vec<Value>> {
        let mut locals = vec![Value::Integer(0); self.locals.len() - self.frame];
        let mut carrier = Carrier { outer: self, inner, images: Vec::new() };
        for &slot in self.model.names().captures(measure) {
            locals[slot] = carrier.carry(&self.locals[self.frame + slot])?;
        }
        Ok(locals)
    }
}

/// Takes values from a claim into the model that one of its measures reads.
struct Carrier<'a, 'outer, 'inner> {
    outer: &'a Grounder<'outer>,
    inner: &'a mut Grounder<'inner>,
    /// The inner literal for each outer variable, once one is needed.
    images: Vec<Literal>,
}

impl Carrier<'_, '_, '_> {
    fn carry(&mut self, value: &Value) -> Grounded<Value> {
        let here = self.inner.builder.here;
        let (outer, inner) = (&self.outer.puzzle, &self.inner.puzzle);
        let missing = |name: &str| here.mistake(format!("the model that this measure reads has no `{name}`"));
        Ok(match value {
            Value::Square(point) => self.inner.square(*point)?,
            Value::Kind(kind) => {
                let name = &outer.kinds[kind.0].name;
                Value::Kind(Kind(
                    inner.kinds.iter().position(|info| info.name == *name).ok_or_else(|| missing(name))?,
                ))
            }
            Value::Tile(tile) => {
                let name = &outer.tiles[tile.0].name;
                Value::Tile(Tile(
                    inner.tiles.iter().position(|info| info.name == *name).ok_or_else(|| missing(name))?,
                ))
            }
            Value::Route(route) => {
                let name = &outer.layout.routes[route.0].name;
                let found = inner.layout.routes.iter().position(|route| route.name == *name);
                Value::Route(Route(found.ok_or_else(|| missing(name))?))
            }
            Value::Boolean(literal) => Value::Boolean(self.image(*literal)?),
            Value::Number(number) => {
                let terms = number.sum.weighted().map(|(weight, literal)| Ok((weight, self.image(literal)?)));
                let terms = terms.collect::<Grounded<Vec<_>>>()?;
                self.inner.builder.linear(terms, number.sum.least())?.into()
            }
            Value::Set(set) => Value::Set(self.carry_set(set)?),
            Value::Runs(line) => {
                let line = line.iter().map(|&literal| self.image(literal)).collect::<Grounded<_>>()?;
                self.inner.runs_of(line)?
            }
            Value::List(list) => {
                let items = list.items.iter().map(|item| self.carry(item)).collect::<Grounded<_>>()?;
                Value::List(self.inner.new_list(items)?)
            }
            other => other.clone(),
        })
    }

    fn carry_set(&mut self, set: &Set) -> Grounded<Set> {
        self.inner.builder.spend(set.members().len())?;
        let images =
            set.members().iter().map(|&(point, literal)| self.inner.square(point).and(self.image(literal)));
        Ok(set.with(images.collect::<Grounded<Vec<_>>>()?))
    }

    fn image(&mut self, literal: Literal) -> Grounded<Literal> {
        if literal.as_constant().is_none() && self.images.is_empty() {
            let (layout, circuit) = (&self.outer.puzzle.layout, &self.outer.builder.circuit);
            if *layout != self.inner.puzzle.layout {
                let message = "a loop variable that depends on the pieces cannot be read on another board";
                return Err(self.inner.builder.here.mistake(message));
            }
            self.images = layout.variables().map(|variable| self.inner.decision(variable)).collect();
            let builder = &mut self.inner.builder;
            builder.spend(4 * (circuit.variables() + circuit.wires()))?;
            for (_, gate) in circuit.gates() {
                self.images.push(builder.circuit.copy(gate, &self.images));
            }
        }
        Ok(literal.substitute(&self.images))
    }
}
