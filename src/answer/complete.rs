//! Fills in the pieces that nobody draws: those of the kinds that `distinct by` disregards.

use super::{Options, solve};
use crate::error::Result;
use crate::logic::{Literal, Sum};
use crate::puzzle::{Objective, Origin, Placement, Puzzle, Rule, Sense};
use crate::referee;
use crate::runtime::Control;

/// How long to look for the completion that breaks fewest rules. It decides which rules are shown, never the verdict.
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(5);

/// The position with pieces of auxiliary kinds added so that it obeys the rules, if any can be, and otherwise so that
/// it breaks few. `None` if there is nothing to add.
pub fn complete(puzzle: &Puzzle, drawn: &Placement) -> Result<Option<Placement>> {
    let (layout, auxiliary) = (&puzzle.layout, puzzle.auxiliary_kinds());
    if auxiliary.is_empty() || referee::judge(puzzle, drawn).is_valid() {
        return Ok(None);
    }
    let mut is_open = vec![false; layout.decisions()];
    for (&kind, square) in itertools::iproduct!(&auxiliary, layout.board.squares()) {
        is_open[layout.piece(kind, square).index()] = !drawn.holds(layout.piece(kind, square));
    }
    let as_drawn = layout.variables().filter(|variable| !is_open[variable.index()]).map(|variable| {
        let holds = if drawn.holds(variable) { variable.positive() } else { !variable.positive() };
        Rule { holds, origin: Origin { implied: true, ..Origin::default() } }
    });
    let mut fixed = Puzzle { model: None, ..puzzle.clone() };
    fixed.rules.extend(as_drawn);
    let options = Options { threads: 1, ..Options::default() };
    let mut found = solve(&fixed, &options)?.solution;
    if found.is_none() {
        let stated = fixed.rules.extract_if(.., |rule| !rule.origin.implied).map(|rule| rule.holds);
        let value = Sum::count(stated.collect::<Vec<Literal>>());
        fixed.objective = Some(Objective { sense: Sense::Maximize, value, origin: Origin::default() });
        found = solve(&fixed, &Options { control: Control::with_time_limit(Some(PATIENCE)), ..options })?
            .solution;
    }
    Ok(found.filter(|found| found != drawn))
}
