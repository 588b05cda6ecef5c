//! Reads the statements that follow from the declarations: rules, the objective, and what tells solutions apart.

use std::sync::Arc;

use itertools::Itertools;

use super::Grounder;
use super::builder::Grounded;
use super::value::{Operand, Value};
use crate::board::Square;
use crate::lang::syntax::{Clause, Expr, Statement, StatementKind};
use crate::logic::{Literal, Sum, Variable};
use crate::puzzle::{Objective, Origin, Rule, Sense, Show};

/// What storing a rule costs in steps of work.
const RULE: usize = 30;

impl<'m> Grounder<'m> {
    pub fn ground(&mut self) -> Grounded<()> {
        let (mut layers, mut has_common_layer) = (0, false);
        let mut counted = self.declared.iter().map(|value| value.clone().at(self.builder.here)).collect();
        let mut alike = Vec::new();
        for statement in self.statements.clone() {
            self.builder.begin(statement.span);
            match &statement.kind {
                StatementKind::Piece(_) if has_common_layer => {}
                StatementKind::Piece(_) | StatementKind::Layer { .. } => {
                    has_common_layer |= matches!(statement.kind, StatementKind::Piece(_));
                    self.layer_rules(layers, statement)?;
                    layers += 1;
                }
                StatementKind::Route(route) => self.route_rules(route, statement)?,
                StatementKind::Require { label, rule, loops } => {
                    self.require(rule, loops, &Origin { label: label.clone(), ..origin(statement) })?;
                }
                StatementKind::Minimize(value) => self.objective(Sense::Minimize, value, statement)?,
                StatementKind::Maximize(value) => self.objective(Sense::Maximize, value, statement)?,
                StatementKind::Distinct(list) => counted = self.listed(list)?,
                StatementKind::Interchangeable(list) => alike.push(self.listed(list)?),
                StatementKind::Symmetry(sorts) => self.puzzle.symmetries = *sorts,
                _ => {}
            }
        }
        self.identity(counted, alike)?;
        self.extremal_rules()?;
        self.refuse_dropped_cells()?;
        // Last, since gates are numbered as they are made, and a picture must not change the formula.
        for statement in self.statements.clone() {
            if let (StatementKind::Let { value, .. }, true) =
                (&statement.kind, self.model.is_count_by(statement))
            {
                let value = self.operand(value)?;
                self.puzzle.count_by = Some(self.number(&value)?.sum.clone());
            } else if let StatementKind::Show { label, value, manner } = &statement.kind {
                self.builder.begin(statement.span);
                let overlay = self.operand(value).and_then(|shown| self.overlay(&shown, *manner))?;
                self.puzzle.shows.push(Show { label: label.clone(), overlay });
            }
        }
        self.puzzle.clues = self.diagrams.values().cloned().collect();
        Ok(())
    }

    fn extremal_rules(&mut self) -> Grounded<()> {
        let mut requirements = None;
        for statement in self.statements.clone() {
            if let StatementKind::Extremal { label, change, kinds } = &statement.kind {
                self.builder.begin(statement.span);
                let mut known = requirements.take().map_or_else(|| self.requirements(), Ok)?;
                self.extremal(
                    &mut known,
                    *change,
                    kinds,
                    &Origin { label: label.clone(), ..origin(statement) },
                )?;
                requirements = Some(known);
            }
        }
        Ok(())
    }

    pub fn implied(&self, statement: &Statement, label: &str) -> Origin {
        Origin { label: Some(Arc::from(label)), implied: true, ..origin(statement) }
    }

    pub fn rule(&mut self, holds: Literal, origin: Origin) -> Grounded<()> {
        self.puzzle.rules.push(Rule { holds, origin });
        self.builder.spend(RULE)
    }

    /// An implied rule about one square.
    pub fn rule_on(&mut self, square: Square, holds: Literal, origin: &Origin) -> Grounded<()> {
        if holds == Literal::TRUE {
            return Ok(());
        }
        let instance = Some(self.puzzle.layout.board.name(square));
        self.rule(holds, Origin { instance, faults: vec![(square, !holds)], ..origin.clone() })
    }

    fn layer_rules(&mut self, layer: usize, statement: &Statement) -> Grounded<()> {
        let layout = &self.puzzle.layout;
        let kinds = layout.kinds().filter(|kind| self.puzzle.kinds[kind.0].layer == layer).collect_vec();
        let tiles = layout.tiles().filter(|tile| self.puzzle.tiles[tile.0].layer == layer).collect_vec();
        self.builder.spend(layout.kinds + layout.tiles.len())?;
        if kinds.len() < 2 && tiles.is_empty() {
            return Ok(());
        }
        let mut covering = vec![Vec::new(); layout.board.area()];
        for (copy, squares) in tiles.iter().flat_map(|&tile| layout.copies(tile)) {
            squares.iter().for_each(|square| covering[square.index()].push(copy));
        }
        let what = if tiles.is_empty() { "piece" } else { "piece or tile" };
        let origin = self.implied(statement, &format!("a square holds at most one {what} of a layer"));
        for (square, copies) in layout.board.squares().zip(covering) {
            let pieces = kinds.iter().map(|&kind| self.puzzle.layout.piece(kind, square)).chain(copies);
            let holds = self.builder.reify(Sum::count(pieces.map(Variable::positive)).at_most(1))?;
            self.rule_on(square, holds, &origin)?;
        }
        Ok(())
    }

    fn require(&mut self, rule: &'m Expr, loops: &'m [Clause], origin: &Origin) -> Grounded<()> {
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

    fn objective(&mut self, sense: Sense, value: &'m Expr, statement: &Statement) -> Grounded<()> {
        let value = self.operand(value)?;
        let value = self.number(&value)?.sum.clone();
        self.puzzle.objective = Some(Objective { sense, value, origin: origin(statement) });
        Ok(())
    }

    fn listed(&mut self, list: &'m Expr) -> Grounded<Vec<Operand>> {
        let list = self.operand(list)?;
        match list.value {
            Value::List(_) => self.items(&list),
            _ => Err(list.mismatch("a list").note("a list is written in square brackets, as in `[Q]`")),
        }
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
