//! What has moved between two snapshots, entry by entry.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::format::{BOARDS, Entry, Snapshot};
use super::pair::{Pair, Side};
use crate::model::Model;
use crate::puzzle::Puzzle;

/// A value or a board that is not as the stored snapshot has it.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The heading of its entry, such as `claims`, `model` or `case torus, n = 5`.
    pub entry: String,
    /// A claim's ID, a measure such as `optimum`, or `board`.
    pub name: String,
    /// `None` if it is new. For a board, what stood on the changed squares.
    pub before: Option<String>,
    /// `None` if it is gone.
    pub after: Option<String>,
}

/// What has moved in one entry.
#[derive(Clone, Debug)]
pub struct Moved {
    pub heading: String,
    pub values: Vec<Change>,
    pub boards: Vec<Pair>,
}

impl Moved {
    /// If the new snapshot is not whole, what it lacks is not taken to be gone. `None` if a board is no diagram.
    pub fn between(before: &Snapshot, after: &Snapshot, is_whole: bool, model: &Model) -> Option<Vec<Moved>> {
        let nothing = Entry::default();
        let mut all = Vec::new();
        for (heading, old, new) in matched(&before.entries, &after.entries, |entry| &entry.heading) {
            let (old, new) = (old.unwrap_or(&nothing), new.unwrap_or(&nothing));
            let values = matched(&old.values, &new.values, |(name, _)| name)
                .filter(|(_, old, new)| old != new && (is_whole || new.is_some()))
                .map(|(name, old, new)| {
                    let [before, after] = [old, new].map(|value| value.map(|(_, value)| value.clone()));
                    Change { entry: heading.into(), name: name.into(), before, after }
                });
            let are_boards_known = is_whole || new.values.iter().any(|(name, _)| name == BOARDS);
            let boards = match are_boards_known && old.classes != new.classes {
                true => Pair::all(heading, &old.classes, &new.classes, puzzle_of(new, model))?,
                false => Vec::new(),
            };
            all.push(Moved { heading: heading.into(), values: values.collect(), boards });
        }
        all.retain(|moved| !moved.values.is_empty() || !moved.boards.is_empty());
        Some(all)
    }

    /// The values, and then the boards in a few words.
    pub fn changes(&self) -> impl Iterator<Item = Change> {
        let boards = self.boards.iter().map(|pair| {
            let [before, after] = [&pair.before, &pair.after].map(|side| side.as_ref().map(Side::summary));
            Change { entry: self.heading.clone(), name: "board".into(), before, after }
        });
        self.values.iter().cloned().chain(boards)
    }
}

/// Without what it shows, since today's clues and regions may not be those of the stored boards.
fn puzzle_of(entry: &Entry, model: &Model) -> Option<Arc<Puzzle>> {
    let puzzle = model.puzzle(entry.variant.as_ref()?).ok()?;
    Some(Arc::new(Puzzle { shows: Vec::new(), ..puzzle }))
}

/// Each name with its item in either list. Those that share a name, as two claims may, are matched in order.
fn matched<'a, T>(
    before: &'a [T],
    after: &'a [T],
    name: fn(&T) -> &str,
) -> impl Iterator<Item = (&'a str, Option<&'a T>, Option<&'a T>)> {
    let mut rows = IndexMap::<(&str, usize), [Option<&T>; 2]>::new();
    for (side, items) in [(1, after), (0, before)] {
        let mut seen = FxHashMap::default();
        for item in items {
            let times: &mut usize = seen.entry(name(item)).or_default();
            *times += 1;
            rows.entry((name(item), *times)).or_default()[side] = Some(item);
        }
    }
    rows.into_iter().map(|((name, _), [old, new])| (name, old, new))
}
