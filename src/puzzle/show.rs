//! What `show` adds to a picture. It changes no answer.

use std::sync::Arc;

use super::{Kind, Placement, Puzzle};
use crate::board::Square;
use crate::lang::syntax::{Side, Style};
use crate::logic::Literal;

/// One `show`. In a [`Puzzle`] each square of a set comes with the condition on which it belongs; for one
/// placement, [`Puzzle::shown`] gives plain squares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Show<Member = (Square, Literal)> {
    /// For the legend.
    pub label: Option<Arc<str>>,
    pub overlay: Overlay<Member>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Overlay<Member> {
    /// A set, to be marked.
    Marks(Vec<Member>),
    /// Sets, each to be given a heavy border.
    Regions(Vec<Vec<Member>>),
    /// The cells of a diagram other than `.`, to be printed on their squares.
    Clues(Vec<(Square, String)>),
    /// The same, to be printed small in a corner.
    Corners(Vec<(Square, String)>),
    /// Sets, each to be drawn in a style.
    Styled(Vec<Vec<Member>>, Style),
    /// Kinds that are drawn in a style, and not as their figures.
    Kinds(Vec<Kind>, Style),
    /// Numbers to be printed beside each row from the top, or each column from the left.
    Beside(Side, Vec<Vec<i64>>),
}

impl Puzzle {
    /// Each `show`, with the pieces placed so.
    pub fn shown(&self, placement: &Placement) -> Vec<Show<Square>> {
        let assignment =
            std::cell::LazyCell::new(|| self.circuit.evaluate(|variable| placement.holds(variable)));
        let squares = |members: &Vec<(Square, Literal)>| {
            members.iter().filter(|member| assignment.holds(member.1)).map(|member| member.0).collect()
        };
        let settled = self.shows.iter().map(|show| Show {
            label: show.label.clone(),
            overlay: match &show.overlay {
                Overlay::Marks(members) => Overlay::Marks(squares(members)),
                Overlay::Regions(regions) => Overlay::Regions(regions.iter().map(squares).collect()),
                Overlay::Clues(clues) => Overlay::Clues(clues.clone()),
                Overlay::Corners(clues) => Overlay::Corners(clues.clone()),
                Overlay::Styled(sets, style) => Overlay::Styled(sets.iter().map(squares).collect(), *style),
                Overlay::Kinds(kinds, style) => Overlay::Kinds(kinds.clone(), *style),
                Overlay::Beside(side, lines) => Overlay::Beside(*side, lines.clone()),
            },
        });
        settled.collect()
    }
}
