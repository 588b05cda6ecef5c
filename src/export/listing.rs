//! A problem as commented linear rows, in the order in which a person would audit them.
//!
//! Each rule comes with the gates that it is the first to read. Every gate is listed, exactly once.

use std::ops::Range;

use super::legend;
use crate::error::{Error, Result};
use crate::logic::{Inequality, Literal, Variable};
use crate::problem::{Problem, Source};
use crate::puzzle::Puzzle;

pub enum Line {
    /// Opens a part of the file.
    Heading(String),
    Comment(String),
    Row(Inequality),
}

pub struct Listing<'a> {
    pub puzzle: &'a Puzzle,
    pub problem: &'a Problem,
    pub lines: Vec<Line>,
    pub rows: usize,
    /// The numbers of each variable's defining rows, from 1. An input has none.
    pub definitions: Vec<Range<usize>>,
    /// The number of each constraint's row.
    pub numbers: Vec<usize>,
}

impl<'a> Listing<'a> {
    /// `restriction` heads the constraints whose source is [`Source::Restriction`].
    pub fn new(puzzle: &'a Puzzle, problem: &'a Problem, restriction: &str) -> Result<Listing<'a>> {
        if !problem.connected.is_empty() {
            return Err(Error::Fault("a route's connectedness was not encoded".into()));
        }
        let definitions = vec![0..0; problem.circuit.variables()];
        let mut listing =
            Listing { puzzle, problem, lines: Vec::new(), rows: 0, definitions, numbers: Vec::new() };
        let mut previous = None;
        for constraint in &problem.constraints {
            listing.introduce(constraint.source, previous.replace(constraint.source), restriction);
            let rows = listing.rows;
            listing.define(constraint.inequality.literals())?;
            if listing.rows > rows {
                listing.lines.push(Line::Comment("so the rule says:".into()));
            }
            listing.push(constraint.inequality.clone());
            listing.numbers.push(listing.rows);
        }
        let unread = problem.circuit.gates().map(|(variable, _)| variable);
        let unread: Vec<Variable> = unread.filter(|v| listing.definitions[v.index()].is_empty()).collect();
        if !unread.is_empty() {
            listing.lines.push(Line::Heading("helpers that no rule reads, such as the objective's".into()));
            listing.define(unread.into_iter().map(Variable::positive))?;
        }
        Ok(listing)
    }

    fn introduce(&mut self, source: Source, previous: Option<Source>, restriction: &str) {
        let puzzle = self.puzzle;
        let heading = |source| legend::source(puzzle, source, restriction);
        if previous == Some(source) {
            return;
        }
        if previous.map(heading) != Some(heading(source)) {
            self.lines.push(Line::Heading(heading(source)));
        }
        if let Source::Rule(rule) = source
            && let Some(instance) = &puzzle.rules[rule].origin.instance
        {
            self.lines.push(Line::Comment(legend::plain(&format!("for {instance}"))));
        }
    }

    /// Lists the gates behind some literals, each after those that it reads.
    fn define(&mut self, literals: impl Iterator<Item = Literal>) -> Result<()> {
        let circuit = &self.problem.circuit;
        let mut pending: Vec<Variable> = literals.map(Literal::variable).collect();
        let mut fresh = std::collections::BTreeMap::new();
        while let Some(variable) = pending.pop() {
            if let Some(gate) = circuit.gate(variable)
                && self.definitions[variable.index()].is_empty()
                && fresh.insert(variable, gate).is_none()
            {
                pending.extend(gate.inputs().map(Literal::variable));
            }
        }
        for (&variable, gate) in &fresh {
            self.lines.push(Line::Comment(legend::definition(variable, gate)));
            let first = self.rows + 1;
            gate.rows(variable)?.into_iter().for_each(|row| self.push(row));
            self.definitions[variable.index()] = first..self.rows + 1;
        }
        Ok(())
    }

    fn push(&mut self, row: Inequality) {
        self.lines.push(Line::Row(row));
        self.rows += 1;
    }
}
