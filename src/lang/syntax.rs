//! The syntax tree. Runs of operators and of `else if` are flat, so its depth is that of real nesting.

use std::sync::Arc;

use num_bigint::BigInt;

use super::Span;
use crate::board::{Outline, Symmetries, Wrap};

#[derive(Debug)]
pub struct Tree {
    pub statements: Vec<Statement>,
    /// How many [`Name`]s it holds.
    pub names: usize,
}

/// One occurrence of a name.
#[derive(Clone, Copy, Debug)]
pub struct Name {
    pub span: Span,
    /// Occurrences are numbered from 0, so that a table can say what each means.
    pub number: usize,
}

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    /// Of a layer or a case, only the part before the brace.
    pub span: Span,
    pub line: usize,
    /// The span on one line and without comments.
    pub text: Arc<str>,
}

#[derive(Debug)]
pub enum StatementKind {
    Param {
        name: Name,
        value: Expr,
    },
    Board(Board),
    Piece(Piece),
    Layer {
        name: Name,
        pieces: Vec<Piece>,
    },
    Route(Route),
    Let {
        name: Name,
        arguments: Option<Vec<Name>>,
        value: Expr,
    },
    Require {
        label: Option<Arc<str>>,
        rule: Expr,
        loops: Vec<Clause>,
    },
    /// A fixed condition on the parameters.
    Expect {
        label: Option<Arc<str>>,
        condition: Expr,
        loops: Vec<Clause>,
    },
    /// `maximal` or `minimal`.
    Extremal {
        label: Option<Arc<str>>,
        change: Change,
        kinds: Expr,
    },
    Show {
        label: Option<Arc<str>>,
        value: Expr,
        manner: Option<Manner>,
    },
    /// Drops the outer rules with these labels (the bytes between their quotes), or the outer objective.
    Without {
        labels: Vec<Span>,
        objective: Option<Span>,
    },
    Minimize(Expr),
    Maximize(Expr),
    Distinct(Expr),
    Interchangeable(Expr),
    Symmetry(Symmetries),
    Pin(Pinned),
    Case {
        name: String,
        statements: Vec<Statement>,
    },
    Claim(Claim),
}

#[derive(Debug)]
pub struct Board {
    pub outline: Outline,
    /// A rectangle with one side takes its size from that, which is a diagram.
    pub sides: Vec<Expr>,
    pub wrap: Wrap,
    pub holes: Option<Expr>,
}

/// What a snapshot holds of a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pinned {
    pub optimum: bool,
    pub total: bool,
    pub fundamental: bool,
    pub boards: bool,
}

impl Pinned {
    pub const ALL: Pinned = Pinned { optimum: true, total: true, fundamental: true, boards: true };
    pub const NONE: Pinned = Pinned { optimum: false, total: false, fundamental: false, boards: false };
}

/// What `maximal` or `minimal` tries with one piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Add,
    Remove,
}

/// A `piece` or a `tile`.
#[derive(Debug)]
pub struct Piece {
    pub name: Name,
    /// The numbers or characters of a family.
    pub family: Option<Expr>,
    pub body: Body,
}

#[derive(Debug)]
pub enum Body {
    Moves(Option<Expr>),
    /// A tile's shape, and the ways in which it may lie.
    Shape(Expr, Symmetries),
}

#[derive(Debug)]
pub struct Route {
    pub name: Name,
    /// The numbers of a family. Then `from` and `to` are lists, with an item for each.
    pub family: Option<Expr>,
    pub moves: Expr,
    pub from: Option<Expr>,
    pub to: Option<Expr>,
    pub closed: bool,
    pub undirected: bool,
}

#[derive(Debug)]
pub struct Claim {
    pub id: String,
    pub value: Expr,
    pub expected: Expr,
    pub printed: Option<Expr>,
}

#[derive(Debug)]
pub enum Clause {
    For(Name, Expr),
    If(Expr),
}

#[derive(Debug)]
pub struct Expr {
    pub form: Form,
    pub span: Span,
}

#[derive(Debug)]
pub enum Form {
    Integer(i64),
    Large(Box<BigInt>),
    Boolean(bool),
    /// The bytes between the quotes.
    Text(Span),
    /// The bytes between the quotes.
    Diagram(Span),
    /// The bytes between the quotes.
    Shape(Span),
    Name(Name),
    Call(Box<Call>),
    Index(Box<Expr>, Box<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    /// One or more operators of equal precedence.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    /// Conditions with their values, and the value if none holds.
    If(Vec<(Expr, Expr)>, Box<Expr>),
    List(Vec<Expr>),
    Set(Vec<Expr>),
    ListOf(Box<Expr>, Vec<Clause>),
    SetOf(Box<Expr>, Vec<Clause>),
}

#[derive(Debug)]
pub struct Call {
    pub name: Name,
    pub arguments: Vec<Expr>,
    /// A measure's `n = 5`.
    pub params: Vec<(Name, Expr)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Implies,
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
    Range,
    Union,
    Intersection,
    Plus,
    Minus,
    Times,
    Quotient,
    Remainder,
    Power,
}

/// How a `show` draws its value: `as` a style, or `at` a side of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    As(Style),
    At(Side),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Shading,
    Outline,
    Cages,
    Rings,
    Discs,
    Stars,
    /// A kind's bare mark.
    Text,
    Nothing,
    Corners,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

impl Style {
    pub const WORDS: [(&str, Style); 9] = [
        ("shading", Style::Shading),
        ("outline", Style::Outline),
        ("cages", Style::Cages),
        ("rings", Style::Rings),
        ("discs", Style::Discs),
        ("stars", Style::Stars),
        ("text", Style::Text),
        ("nothing", Style::Nothing),
        ("corners", Style::Corners),
    ];
}

impl Side {
    pub const WORDS: [(&str, Side); 4] =
        [("left", Side::Left), ("right", Side::Right), ("top", Side::Top), ("bottom", Side::Bottom)];

    /// Whether it runs along the ends of the rows.
    pub fn is_upright(self) -> bool {
        matches!(self, Side::Left | Side::Right)
    }

    pub fn word(self) -> &'static str {
        Side::WORDS[self as usize].0
    }
}
