//! Positions as a model writes them: a diagram, or a list with an item for each kind and route.

use itertools::Itertools;

use super::Grounder;
use super::builder::Outcome;
use super::value::{Operand, Value};
use crate::lang::{Mistake, Span};
use crate::logic::Variable;
use crate::model::cells::{Speller, Unplaceable, place_cells, place_route};
use crate::model::{Kind, Placement, Route};

/// A placement, or why a route cannot go as it is written. Such a position is not valid, but no error.
pub type Position = Result<Placement, Mistake>;

impl Grounder<'_> {
    pub fn position(&mut self, operand: &Operand) -> Outcome<Position> {
        if let Value::Diagram(_) = operand.value {
            let diagram = self.diagram(operand)?;
            self.builder.spend(self.puzzle.layout.decisions())?;
            return match place_cells(&Speller::new(&self.puzzle), &diagram) {
                Ok(variables) => Ok(Ok(variables.into_iter().collect())),
                Err(Unplaceable::NoRoute(misstep)) => Ok(Err(operand.span.mistake(misstep.why))),
                Err(Unplaceable::Unclear(square, why)) => {
                    Err(Span::of(diagram.cell(square), self.model.text()).mistake(why))
                }
            };
        }
        let items = match &operand.value {
            whole if self.declared.len() == 1 && whole.serves_as_set() => vec![operand.clone()],
            Value::List(list) if list.items.len() == self.declared.len() => self.items(operand)?,
            _ => {
                let wanted = self.declared.iter().take(12).map(|item| self.describe(item, 0)).join(", ");
                let advice = format!("a position is a diagram, or a list with an item for each of: {wanted}");
                let mistake = match &operand.value {
                    Value::List(list) => {
                        let (found, wanted) = (list.items.len(), self.declared.len());
                        operand.span.mistake(format!("expected a list of {wanted}, found a list of {found}"))
                    }
                    _ => operand.mismatch("a position"),
                };
                return Err(mistake.note(advice));
            }
        };
        let mut variables = Vec::new();
        for (declared, item) in self.declared.clone().into_iter().zip(&items) {
            match declared {
                Value::Kind(kind) => variables.extend(self.pieces(kind, item)?),
                _ => match self.walk(declared.at(item.span).route()?, item)? {
                    Ok(steps) => variables.extend(steps),
                    Err(why) => return Ok(Err(item.span.mistake(why))),
                },
            }
        }
        Ok(Ok(variables.into_iter().collect()))
    }

    fn pieces(&mut self, kind: Kind, item: &Operand) -> Outcome<Vec<Variable>> {
        let set = self.set(item)?;
        if !set.is_fixed() {
            return Err(item.unfixed("a position"));
        }
        self.builder.spend(set.members().len())?;
        let squares: Vec<_> =
            set.members().iter().map(|member| self.locate(member.0, item.span)).try_collect()?;
        Ok(squares.into_iter().map(|square| self.puzzle.layout.piece(kind, square)).collect())
    }

    fn walk(&mut self, route: Route, item: &Operand) -> Outcome<Result<Vec<Variable>, String>> {
        if !matches!(item.value, Value::List(_)) {
            return Err(item.mismatch("a route's squares in order, such as `[a1, a2, b2]`"));
        }
        let squares: Vec<_> =
            self.items(item)?.iter().map(|at| self.locate(at.point()?, at.span)).try_collect()?;
        Ok(place_route(&self.puzzle.layout, route, &squares).map_err(|misstep| misstep.why))
    }
}
