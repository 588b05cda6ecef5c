//! A model with its case and parameters settled, and every rule ground.

use std::ops::Range;
use std::sync::Arc;

use super::{GridRead, Kind, Layout, Show};
use crate::board::{Square, Symmetries};
use crate::error::{Error, Result};
use crate::limits;
use crate::logic::{Circuit, Literal, Sum};
use crate::model::{Model, Param, Params};

/// A choice of case and parameters.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variant {
    /// Such as `a.b`.
    pub case: Option<String>,
    pub params: Params,
}

impl Variant {
    /// Such as `case torus` and `n = 8`.
    pub fn settings(&self) -> impl Iterator<Item = String> {
        let case = self.case.iter().map(|case| format!("case {case}"));
        case.chain(self.params.iter().map(|(name, value)| format!("{name} = {value}")))
    }

    /// Such as `queens, case torus, n = 8`.
    pub fn heading(&self, model: &str) -> String {
        self.settings().fold(model.to_owned(), |heading, setting| format!("{heading}, {setting}"))
    }
}

#[derive(Clone, Debug)]
pub struct Puzzle {
    /// The model's name, such as `306-crowded-chessboard`.
    pub name: String,
    /// What it was ground from, which the referee reads for itself. `None` once the rules have been changed.
    pub model: Option<Model>,
    /// The case, and the value of every parameter, but for diagrams that are as the model writes them.
    pub variant: Variant,
    pub layout: Layout,
    pub kinds: Vec<KindInfo>,
    pub tiles: Vec<KindInfo>,
    /// Its inputs are the layout's decision variables.
    pub circuit: Circuit,
    /// Includes what declarations imply: a square holds one piece per layer, and a route enters and leaves
    /// each square at most once and has the right ends. That a route is connected is implied by the layout.
    pub rules: Vec<Rule>,
    pub objective: Option<Objective>,
    pub identity: Identity,
    /// What a count sorts its totals by.
    pub count_by: Option<Sum>,
    /// What `fundamental` disregards.
    pub symmetries: Symmetries,
    /// What every picture adds to the board.
    pub shows: Vec<Show>,
    /// The cells of each diagram that the rules or the pictures read, by square.
    pub clues: Vec<Arc<[String]>>,
    /// How each diagram that was given as text was read.
    pub grids: Vec<GridRead>,
}

impl Puzzle {
    pub fn heading(&self) -> String {
        self.variant.heading(&self.name)
    }

    /// Each diagram that was given as text, as the cells that it was read as.
    pub fn settled_grids(&self) -> impl Iterator<Item = (String, Param)> {
        self.grids.iter().map(|read| (read.param.clone(), Param::Grid(read.grid.clone())))
    }

    /// The variant to store, which no later reader of grids can take for another.
    pub fn settled_variant(&self) -> Variant {
        let mut variant = self.variant.clone();
        variant.params.extend(self.settled_grids());
        variant
    }

    /// The kinds that only help to state the rules: those that a `distinct by` of whole kinds leaves out.
    pub fn auxiliary_kinds(&self) -> Vec<Kind> {
        let layout = &self.layout;
        let own_set =
            |kind: Kind| layout.board.squares().map(move |square| layout.piece(kind, square).positive());
        let is_listed =
            |&kind: &Kind| self.identity.sets.iter().any(|set| set.iter().copied().eq(own_set(kind)));
        let (listed, others): (Vec<Kind>, Vec<Kind>) = layout.kinds().partition(is_listed);
        if !listed.is_empty() && listed.len() == self.identity.sets.len() { others } else { Vec::new() }
    }

    /// The most that a placement may cost if its objective is to be `bound` or better.
    pub fn cost_limit(&self, bound: i64) -> Result<i64> {
        let limit = self.objective.as_ref().map(|objective| objective.sense.orient(bound));
        let advice = "`minimize` or `maximize`";
        limit.ok_or_else(|| {
            Error::Input(format!("a bound needs an objective, and {} has no {advice}", self.name))
        })
    }

    /// Fails if the declared symmetries are too many to spell out, as classes need them to be.
    pub fn expect_few_shifts(&self) -> Result<()> {
        let board = self.layout.board;
        let shifts = board.shifts(self.symmetries).count();
        let symmetries = shifts * if board.solid { 48 } else { 8 };
        let size = symmetries.saturating_mul(self.layout.decisions().max(board.area()));
        limits::SHIFTS.check(if shifts > 1 { size } else { 0 }).map_err(Error::Input)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KindInfo {
    /// Such as `Q` or `L[1]`.
    pub name: String,
    /// What stands for it in a diagram.
    pub mark: String,
    /// Numbered from 0 in order of declaration.
    pub layer: usize,
    /// `queen`, `knight` and so on, if it moves exactly as that chess piece does.
    pub chessman: Option<&'static str>,
}

/// One instance of a `require`, or what a declaration implies.
#[derive(Clone, Debug)]
pub struct Rule {
    pub holds: Literal,
    pub origin: Origin,
}

/// Where a rule was written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// From 1.
    pub line: usize,
    /// The statement's bytes in the model's text.
    pub span: Range<usize>,
    /// The statement, on one line and without comments.
    pub text: Arc<str>,
    /// The `require`'s label, or words for what a declaration implies.
    pub label: Option<Arc<str>>,
    /// The values of the rule's loop variables, such as `P = Q, l = a1..h1`.
    pub instance: Option<String>,
    /// Whether a declaration implies it.
    pub implied: bool,
    /// The squares that the rule speaks of one by one, each with the condition on which it fails there.
    pub faults: Vec<(Square, Literal)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    Minimize,
    Maximize,
}

impl Sense {
    /// Turns a value into a cost, of which less is better, or a cost back into a value.
    pub fn orient(self, number: i64) -> i64 {
        if self == Sense::Minimize { number } else { number.saturating_neg() }
    }
}

#[derive(Clone, Debug)]
pub struct Objective {
    pub sense: Sense,
    pub value: Sum,
    pub origin: Origin,
}

/// What tells solutions apart: `distinct by` and `interchangeable`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    /// The sets of squares that count, each as a literal per square. A kind's are its own variables.
    pub sets: Vec<Vec<Literal>>,
    /// The tiles whose copies count, sorted.
    pub tiles: Vec<super::Tile>,
    /// The routes whose steps count.
    pub routes: Vec<super::Route>,
    /// Disjoint groups of two or more indices into `sets` whose order does not count.
    pub interchangeable: Vec<Vec<usize>>,
    /// The same for `tiles`.
    pub interchangeable_tiles: Vec<Vec<usize>>,
}

impl KindInfo {
    /// Of two kinds that move alike, the first is White, unless only its name starts with B.
    pub fn is_black_beside(&self, second: &KindInfo) -> bool {
        self.name.starts_with(['B', 'b']) && !second.name.starts_with(['B', 'b'])
    }
}

impl Objective {
    /// What to minimise.
    pub fn cost(&self) -> Sum {
        match self.sense {
            Sense::Minimize => self.value.clone(),
            Sense::Maximize => self.value.negated(),
        }
    }
}
