//! `number` and `numbers` of a family: the marks of its members, as a number on each square.

use itertools::Itertools;

use super::Grounder;
use super::builder::Grounded;
use super::cases::Cases;
use super::set::Set;
use super::value::{Operand, Value};

impl Grounder<'_> {
    /// The number on a square or, if `is_list`, those along a list.
    pub fn marks_on(&mut self, family: &Operand, at: &Operand, is_list: bool) -> Grounded<Value> {
        let members = self.numbered_members(family)?;
        let number_on = |grounder: &mut Self, square: &Operand| {
            let point = square.point()?;
            let listed = members.iter().map(|(mark, set)| (*mark, set.contains(point))).collect();
            grounder.builder.by_cases(Cases { listed, otherwise: 0 }).map(Value::from)
        };
        if !is_list {
            let advice = at.value.serves_as_set().then_some("`numbers` reads several squares");
            at.point().map_err(|mistake| mistake.notes(advice))?;
            return number_on(self, at);
        }
        let advice = at.point().is_ok().then_some("`number` reads one square");
        let squares = self.items(at).map_err(|mistake| mistake.notes(advice))?;
        let numbers = squares.iter().map(|square| number_on(self, square)).try_collect()?;
        self.new_list(numbers).map(Value::List)
    }

    /// The mark and the squares of each member. They share a layer, so at most one stands on a square.
    fn numbered_members(&mut self, family: &Operand) -> Grounded<Vec<(i64, Set)>> {
        let advice = "a family such as `piece D[1..9]` is a number on each square";
        if !matches!(family.value, Value::List(_)) {
            return Err(family.mismatch("a diagram or a family").note(advice));
        }
        let (mut members, mut layer) = (Vec::new(), None);
        for member in self.items(family)? {
            let (info, identity) = match member.value {
                Value::Kind(kind) => (&self.puzzle.kinds[kind.0], (false, kind.0)),
                Value::Tile(tile) => (&self.puzzle.tiles[tile.0], (true, tile.0)),
                other => {
                    let message = format!("expected a family, found a list that holds {}", other.sort());
                    return Err(family.span.mistake(message).note(advice));
                }
            };
            let Ok(mark) = info.mark.parse() else {
                let message = format!("the mark of {} is `{}`, not an integer", info.name, info.mark);
                return Err(family.span.mistake(message).note(advice));
            };
            if *layer.get_or_insert(info.layer) != info.layer {
                return Err(family
                    .span
                    .mistake("these kinds are in different layers, so a square may hold two"));
            }
            members.push((identity, (mark, self.set(&member)?)));
        }
        Ok(members.into_iter().unique_by(|member| member.0).map(|member| member.1).collect())
    }
}
