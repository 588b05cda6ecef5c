//! A search tree, whatever the width of its bit sets. Only the inner loop is compiled for each width; what
//! estimates, cuts and shares out a tree is written once, against these traits.

use std::ops::ControlFlow;

use super::state::Remainder;
use crate::engine::Polynomial;
use crate::logic::{Literal, Variable};
use crate::puzzle::Placement;
use crate::runtime::Ticks;

pub trait Tree: Send + Sync {
    /// The node in which the literals hold, unless that is plainly impossible.
    fn node(&self, literals: &[Literal]) -> Option<BoxedNode<'_>>;

    /// About what a search spends on a node, and what [`Node::expand`] does.
    fn node_ticks(&self) -> [Ticks; 2];

    /// Whether it has general constraints, which make an estimate a guess.
    fn is_general(&self) -> bool;

    fn searcher(&self) -> Box<dyn Searcher + '_>;
}

pub type BoxedNode<'a> = Box<dyn Node<'a> + 'a>;

/// A node to look at. Without routes it ignores the general constraints.
pub trait Node<'a>: Send {
    fn fork(&self) -> BoxedNode<'a>;

    /// Makes a literal on a decision variable hold, or fails.
    fn assume(&mut self, literal: Literal) -> bool;

    /// Propagates. `None` if the node leads to no solution.
    fn expand(&mut self) -> Option<Expansion>;

    /// About what a search spends on it.
    fn ticks(&self) -> Ticks;

    /// But for steps.
    fn unassigned(&self) -> Vec<Variable>;
}

/// A [`Branch`](super::state::Branch) on variables.
pub struct Expansion {
    /// Those that need to be tried come first, in order.
    pub candidates: Vec<Variable>,
    pub tries: usize,
    pub remainder: Remainder,
    /// Whether a count would take the children all at once.
    pub is_last: bool,
    /// The node itself, if it is known to be a solution.
    pub solution: Option<Placement>,
}

pub type Visit<'a> = &'a mut dyn FnMut(Placement) -> ControlFlow<()>;

/// Why a search has returned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Halt {
    /// It has worked for some microseconds, and can be resumed.
    Paused,
    Finished,
    /// The visitor wants no more.
    Broken,
}

/// One thread's depth-first search.
pub trait Searcher: Send {
    /// Leaves any search that is under way, for that of the solutions in which the literals hold.
    fn start(&mut self, literals: &[Literal]);

    /// Goes on visiting them or, with no visitor, counting them.
    fn resume(&mut self, visit: Option<Visit>) -> Halt;

    /// The work that has been done since the last call.
    fn take_work(&mut self) -> Ticks;

    /// What has been counted since the last call.
    fn take_counts(&mut self) -> Polynomial;

    /// Breaks the ties of routes differently from now on.
    fn shuffle(&mut self, random: &mut fastrand::Rng);
}
