//! The boards that stand for a puzzle in a snapshot: the start of what `list --classes` gives.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use crate::answer::SolutionSet;
use crate::answer::list::ordered::first;
use crate::answer::optimum::refereed;
use crate::error::{Error, Result};
use crate::puzzle::Placement;

/// Of a puzzle with more classes than this, only the first is shown.
pub const MOST_CLASSES: usize = 12;

#[derive(Default)]
pub struct Gallery {
    /// Canonical boards, each with the size of its class.
    pub boards: Vec<(Placement, u64)>,
    /// Whether there are too many classes to show.
    pub has_more: bool,
}

impl SolutionSet<'_> {
    /// More solutions than this make more than [`MOST_CLASSES`] classes, since no class outnumbers the group.
    pub(super) fn most_in_gallery(&self) -> usize {
        MOST_CLASSES * self.declared(self.puzzle.symmetries).len()
    }

    /// `listed` is all the solutions, or `None` if there are more than [`SolutionSet::most_in_gallery`].
    pub(super) fn gallery(
        &self,
        listed: Option<&FxHashSet<Placement>>,
        value: Option<i64>,
    ) -> Result<Gallery> {
        let declared = self.declared(self.puzzle.symmetries);
        let mut boards = Vec::new();
        // Where a solution is not its own board, each board takes a search, so they are sought only if all are shown.
        match listed.filter(|all| self.counts_by_weight() || all.len() <= self.most_in_gallery()) {
            Some(all) => self.in_order(all, &declared, &mut |board, size| {
                boards.push((board.clone(), size as u64));
                Ok(if boards.len() > MOST_CLASSES {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                })
            })?,
            None => {
                let board = first(&self.problem, self.options)?
                    .ok_or_else(|| Error::Fault("a puzzle with many solutions has no first".into()))?;
                let class = self.class(&declared, &self.projection.solution(&self.problem, board.clone()))?;
                refereed(self.puzzle, &board, value)?;
                return Ok(Gallery { boards: vec![(board, class.len() as u64)], has_more: true });
            }
        }
        let has_more = boards.len() > MOST_CLASSES;
        if has_more {
            boards.truncate(1);
        }
        for (board, _) in &boards {
            refereed(self.puzzle, board, value)?;
        }
        Ok(Gallery { boards, has_more })
    }
}
