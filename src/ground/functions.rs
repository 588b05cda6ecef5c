//! The built-in functions. The number of their arguments has been checked with the names.

use itertools::Itertools;

use super::Grounder;
use super::builder::Grounded;
use super::region::Tally;
use super::value::{Operand, Value};
use crate::limits;
use crate::model::builtin::Function;

impl Grounder<'_> {
    #[inline(never)]
    pub fn function(&mut self, function: Function, arguments: &[Operand]) -> Grounded<Value> {
        let first = &arguments[0];
        match function {
            Function::Blocks => self.blocks(first, &arguments[1]),
            Function::Square => self.square_at(arguments),
            Function::File => Ok(Value::Integer(i64::from(first.point()?.file) + 1)),
            Function::Rank => Ok(Value::Integer(i64::from(first.point()?.rank) + 1)),
            Function::Level => Ok(Value::Integer(i64::from(first.point()?.level) + 1)),
            Function::Parts => self.parts(first),
            Function::Leaper | Function::Rider | Function::Step | Function::Ray => {
                self.new_moves(function, arguments)
            }
            Function::Attacks => self.attacks(arguments).map(Value::Set),
            Function::Reach => self.reach(arguments).map(Value::Set),
            Function::Attackers => self.attackers(arguments),
            Function::Peaceful => self.peaceful(arguments).map(Value::Boolean),
            Function::Connected => self.connected(arguments).map(Value::Boolean),
            Function::Numbered => self.numbered(first),
            Function::Number | Function::Numbers if !matches!(first.value, Value::Diagram(_)) => {
                self.marks_on(first, &arguments[1], function == Function::Numbers)
            }
            Function::Number => self.number_on(first, &arguments[1]),
            Function::Numbers => self.numbers_in_cell(first, &arguments[1]),
            Function::Marked => self.marked(first, &arguments[1]),
            Function::Region => self.region(arguments),
            Function::Regions => self.regions(arguments),
            Function::Runs => self.runs(first, &arguments[1]),
            Function::Reversed => match &first.value {
                Value::Runs(line) => self.runs_of(line.iter().rev().copied().collect()),
                _ => {
                    let items = self.list(first)?.items.iter().rev().cloned().collect();
                    self.new_list(items).map(Value::List)
                }
            },
            Function::Shape => self.shape(first).map(Value::Shape),
            Function::Polyominoes => self.polyominoes(first),
            Function::Copies => self.list_of_copies(first),
            Function::Congruent => self.congruent(first, &arguments[1]).map(Value::Boolean),
            Function::Tiles => self.tally_copies(first, false),
            Function::LinesOf => self.lines_of(first),
            Function::Subsets => self.subsets(first, &arguments[1]),
            Function::Dist2 => {
                Ok(Value::Integer(self.board()?.distance_squared(first.point()?, arguments[1].point()?)))
            }
            // A position in `at` may have copies that overlap.
            Function::Count if matches!(first.value, Value::Tile(_)) && self.placed.is_none() => {
                self.tally_copies(first, true)
            }
            Function::Count if matches!(first.value, Value::Shape(_)) => {
                Ok(Value::Integer(self.shape(first)?.area() as i64))
            }
            Function::Count => {
                if let Value::Region(region) = &first.value {
                    return Ok(Value::Tally(Tally::Size(region.clone())));
                }
                let set = self.set(first)?;
                Ok(self.builder.linear(set.literals().map(|literal| (1, literal)), 0)?.into())
            }
            Function::Len => Ok(Value::Integer(self.list(first)?.items.len() as i64)),
            Function::Abs => {
                let negated = self.negate(first)?.at(first.span);
                self.extreme(&[first.clone(), negated, Value::Integer(0).at(first.span)], true)
            }
            Function::Sum
            | Function::Min
            | Function::Max
            | Function::Any
            | Function::All
            | Function::Different
            | Function::Union => self.aggregate(function, arguments),
            Function::Linked | Function::Bends | Function::Legs | Function::Steps | Function::Leg => {
                self.route_function(function, arguments)
            }
        }
    }

    fn subsets(&mut self, list: &Operand, size: &Operand) -> Grounded<Value> {
        let (list, wanted) = (self.list(list)?, size.integer("a sublist's length")?);
        let negative = || size.span.mistake(format!("a sublist's length must be at least 0, not {wanted}"));
        let wanted = usize::try_from(wanted).map_err(|_| negative())?;
        let mut sublists = Vec::new();
        for sublist in list.items.iter().cloned().combinations(wanted.min(list.items.len() + 1)) {
            sublists.push(Value::List(self.new_list(sublist)?));
            self.builder.within(limits::LIST_LENGTH, sublists.len())?;
        }
        self.new_list(sublists).map(Value::List)
    }

    /// Takes one list, or several arguments.
    fn aggregate(&mut self, function: Function, arguments: &[Operand]) -> Grounded<Value> {
        let items = match arguments {
            [only] if function == Function::Union && only.value.serves_as_set() => arguments.to_vec(),
            [only @ Operand { value: Value::List(_) | Value::Runs(_), .. }] => self.items(only)?,
            _ => arguments.to_vec(),
        };
        let truths = || items.iter().map(Operand::boolean).collect::<Grounded<Vec<_>>>();
        match function {
            Function::Sum => self.sum(&items),
            Function::Min | Function::Max => self.extreme(&items, function == Function::Max),
            Function::Any => self.builder.or(truths()?).map(Value::Boolean),
            Function::All => self.builder.and(truths()?).map(Value::Boolean),
            Function::Different => self.different(&items).map(Value::Boolean),
            _ => self.join(&items),
        }
    }
}
