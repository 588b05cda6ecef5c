//! Reads the statements that follow from the declarations: rules, the objective, and what tells solutions apart.

use std::sync::Arc;

use itertools::Itertools;

use super::Grounder;
use super::builder::Outcome;
use super::value::{Operand, Value};
use crate::board::Square;
use crate::lang::syntax::{Clause, Expr, Says, Statement};
use crate::logic::{Literal, Sum};
use crate::model::{Kind, Objective, Origin, Route, Rule, Sense};

/// What storing a rule costs in steps of work.
const RULE: usize = 30;

impl<'m> Grounder<'m> {
    pub fn ground(&mut self) -> Outcome<()> {
        let (mut routes, mut layers, mut has_common_layer) = (0, 0, false);
        let mut counted = self.declared.iter().map(|value| value.clone().at(self.builder.here)).collect();
        let mut alike = Vec::new();
        for statement in self.script.clone() {
            self.builder.here = statement.span;
            match &statement.says {
                Says::Piece(_) if has_common_layer => {}
                Says::Piece(_) | Says::Layer { .. } => {
                    has_common_layer |= matches!(statement.says, Says::Piece(_));
                    self.layer_rules(layers, statement)?;
                    layers += 1;
                }
                Says::Route(route) => {
                    self.route_rules(Route(routes), route, statement)?;
                    routes += 1;
                }
                Says::Require { label, rule, loops } => {
                    self.require(rule, loops, &Origin { label: label.clone(), ..origin(statement) })?;
                }
                Says::Minimize(value) => self.objective(Sense::Minimize, value, statement)?,
                Says::Maximize(value) => self.objective(Sense::Maximize, value, statement)?,
                Says::Distinct(list) => counted = self.listed(list)?,
                Says::Interchangeable(list) => {
                    alike.push(self.listed(list)?.iter().map(Operand::kind).try_collect()?)
                }
                Says::Symmetry(sorts) => self.puzzle.symmetries = *sorts,
                _ => {}
            }
        }
        self.identity(counted, alike)
    }

    pub fn implied(&self, statement: &Statement, label: &str) -> Origin {
        Origin { label: Some(Arc::from(label)), implied: true, ..origin(statement) }
    }

    pub fn rule(&mut self, holds: Literal, origin: Origin) -> Outcome<()> {
        self.puzzle.rules.push(Rule { holds, origin });
        self.builder.spend(RULE)
    }

    /// An implied rule about one square.
    pub fn rule_on(&mut self, square: Square, holds: Literal, origin: &Origin) -> Outcome<()> {
        if holds == Literal::TRUE {
            return Ok(());
        }
        let instance = Some(self.puzzle.layout.board.name(square));
        self.rule(holds, Origin { instance, faults: vec![(square, !holds)], ..origin.clone() })
    }

    fn layer_rules(&mut self, layer: usize, statement: &Statement) -> Outcome<()> {
        let layout = &self.puzzle.layout;
        let kinds = layout.kinds().filter(|kind| self.puzzle.kinds[kind.0].layer == layer).collect_vec();
        self.builder.spend(layout.kinds)?;
        if kinds.len() < 2 {
            return Ok(());
        }
        let origin = self.implied(statement, "a square holds at most one piece of a layer");
        for square in layout.board.squares() {
            let pieces = kinds.iter().map(|&kind| self.puzzle.layout.piece(kind, square).positive());
            let holds = self.builder.reify(Sum::count(pieces).at_most(1))?;
            self.rule_on(square, holds, &origin)?;
        }
        Ok(())
    }

    fn require(&mut self, rule: &'m Expr, loops: &'m [Clause], origin: &Origin) -> Outcome<()> {
        let variables =
            loops.iter().filter_map(|c| if let Clause::For(name, _) = c { Some(*name) } else { None });
        let board = self.board()?;
        self.each(loops, None, &mut |grounder, _| {
            grounder.faults.clear();
            let holds = grounder.operand(rule)?.boolean()?;
            if holds == Literal::TRUE {
                return Ok(());
            }
            let mut bindings =
                variables.clone().zip(&grounder.locals).map(|(n, value)| grounder.binding(n, value));
            let instance = (!loops.is_empty()).then(|| bindings.join(", "));
            grounder.builder.spend(instance.as_ref().map_or(0, String::len))?;
            let faults =
                grounder.faults.drain(..).filter_map(|(point, fails)| Some((board.locate(point)?, fails)));
            let origin = Origin { instance, faults: faults.collect(), ..origin.clone() };
            grounder.rule(holds, origin)
        })
    }

    fn objective(&mut self, sense: Sense, value: &'m Expr, statement: &Statement) -> Outcome<()> {
        let value = self.operand(value)?;
        let value = self.number(&value)?.sum.clone();
        self.puzzle.objective = Some(Objective { sense, value, origin: origin(statement) });
        Ok(())
    }

    fn listed(&mut self, list: &'m Expr) -> Outcome<Vec<Operand>> {
        let list = self.operand(list)?;
        match list.value {
            Value::List(_) => self.items(&list),
            _ => Err(list.mismatch("a list").note("a list is written in square brackets, as in `[Q]`")),
        }
    }

    fn identity(&mut self, counted: Vec<Operand>, alike: Vec<Vec<Kind>>) -> Outcome<()> {
        // Where each kind stands among the sets, if it is itself one of them.
        let mut places = vec![None; self.puzzle.layout.kinds];
        for item in counted {
            match item.value {
                Value::Route(route) => self.puzzle.identity.routes.push(route),
                Value::Kind(kind) if places[kind.0].is_some() => {}
                _ => {
                    if let Value::Kind(kind) = item.value {
                        places[kind.0] = Some(self.puzzle.identity.sets.len());
                    }
                    let set = self.set(&item)?;
                    let literals = self.by_square(&set)?;
                    self.puzzle.identity.sets.push(literals);
                }
            }
        }
        self.puzzle.identity.routes.sort_unstable();
        self.puzzle.identity.routes.dedup();
        // Lists that share a kind make one group, since exchanges compose.
        let mut groups: Vec<Vec<Kind>> = Vec::new();
        for mut kinds in alike {
            kinds.sort_unstable();
            self.builder.spend(groups.iter().map(Vec::len).sum())?;
            let overlap = |group: &mut Vec<Kind>| group.iter().any(|kind| kinds.binary_search(kind).is_ok());
            let joined = groups.extract_if(.., overlap).flatten().collect_vec();
            groups.push(kinds.into_iter().chain(joined).sorted_unstable().dedup().collect());
        }
        let groups =
            groups.iter().map(|kinds| kinds.iter().filter_map(|kind| places[kind.0]).sorted().collect_vec());
        self.puzzle.identity.interchangeable = groups.filter(|group| group.len() > 1).collect();
        Ok(())
    }
}

fn origin(statement: &Statement) -> Origin {
    Origin {
        line: statement.line,
        span: statement.span.range(),
        text: statement.text.clone(),
        ..Origin::default()
    }
}
