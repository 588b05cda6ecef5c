//! The names that every model may use, and how many arguments each takes.

use std::ops::RangeInclusive;

/// A value that needs only the board and the declarations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Given {
    Squares,
    Light,
    Dark,
    Edge,
    Occupied,
    Rows,
    Columns,
    Rising,
    Falling,
    Diagonals,
    LongDiagonals,
    Lines,
    Moves(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Blocks,
    Square,
    File,
    Rank,
    Level,
    Parts,
    Attacks,
    Reach,
    Attackers,
    Peaceful,
    Connected,
    Count,
    Len,
    Abs,
    Sum,
    Min,
    Max,
    Any,
    All,
    Union,
    Leaper,
    Rider,
    Step,
    Ray,
    Linked,
    Bends,
    Legs,
    Steps,
    Leg,
    Shape,
    Polyominoes,
    Copies,
    Congruent,
    Tiles,
    LinesOf,
    Subsets,
    Dist2,
    Numbered,
    Number,
    Numbers,
    Marked,
    Different,
    Region,
    Regions,
    Runs,
    Reversed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Solvable,
    Optimum,
    Total,
    TotalsBy,
    Fundamental,
    ClassesOf,
    Always,
    Somewhere,
    Valid,
    At,
    ClassSize,
    Represents,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Given(Given),
    Function(Function),
    Measure(Measure),
}

pub type Arity = RangeInclusive<usize>;

const ANY: Arity = 1..=usize::MAX;

const GIVEN: [(&str, Given); 12] = [
    ("squares", Given::Squares),
    ("light", Given::Light),
    ("dark", Given::Dark),
    ("edge", Given::Edge),
    ("occupied", Given::Occupied),
    ("rows", Given::Rows),
    ("columns", Given::Columns),
    ("rising", Given::Rising),
    ("falling", Given::Falling),
    ("diagonals", Given::Diagonals),
    ("long_diagonals", Given::LongDiagonals),
    ("lines", Given::Lines),
];

pub const MOVES: [&str; 7] = ["king", "queen", "rook", "bishop", "knight", "pawn", "nightrider"];

const FUNCTIONS: [(&str, Function, Arity); 46] = [
    ("blocks", Function::Blocks, 2..=2),
    ("square", Function::Square, 2..=3),
    ("file", Function::File, 1..=1),
    ("rank", Function::Rank, 1..=1),
    ("level", Function::Level, 1..=1),
    ("parts", Function::Parts, 1..=1),
    ("attacks", Function::Attacks, 1..=2),
    ("reach", Function::Reach, 1..=2),
    ("attackers", Function::Attackers, 2..=3),
    ("peaceful", Function::Peaceful, 1..=2),
    ("connected", Function::Connected, 1..=2),
    ("count", Function::Count, 1..=1),
    ("len", Function::Len, 1..=1),
    ("abs", Function::Abs, 1..=1),
    ("sum", Function::Sum, ANY),
    ("min", Function::Min, ANY),
    ("max", Function::Max, ANY),
    ("any", Function::Any, ANY),
    ("all", Function::All, ANY),
    ("union", Function::Union, ANY),
    ("leaper", Function::Leaper, 2..=3),
    ("rider", Function::Rider, 2..=3),
    ("step", Function::Step, 2..=3),
    ("ray", Function::Ray, 2..=3),
    ("linked", Function::Linked, 3..=3),
    ("bends", Function::Bends, 1..=1),
    ("legs", Function::Legs, 1..=1),
    ("steps", Function::Steps, 2..=2),
    ("leg", Function::Leg, 2..=2),
    ("shape", Function::Shape, 1..=1),
    ("polyominoes", Function::Polyominoes, 1..=1),
    ("copies", Function::Copies, 1..=1),
    ("congruent", Function::Congruent, 2..=2),
    ("tiles", Function::Tiles, 1..=1),
    ("lines_of", Function::LinesOf, 1..=1),
    ("subsets", Function::Subsets, 2..=2),
    ("dist2", Function::Dist2, 2..=2),
    ("numbered", Function::Numbered, 1..=1),
    ("number", Function::Number, 2..=2),
    ("numbers", Function::Numbers, 2..=2),
    ("marked", Function::Marked, 2..=2),
    ("different", Function::Different, ANY),
    ("region", Function::Region, 2..=3),
    ("regions", Function::Regions, 1..=2),
    ("runs", Function::Runs, 2..=2),
    ("reversed", Function::Reversed, 1..=1),
];

const MEASURES: [(&str, Measure, usize); 12] = [
    ("solvable", Measure::Solvable, 0),
    ("optimum", Measure::Optimum, 0),
    ("total", Measure::Total, 0),
    ("totals_by", Measure::TotalsBy, 1),
    ("fundamental", Measure::Fundamental, 0),
    ("classes_of", Measure::ClassesOf, 1),
    ("always", Measure::Always, 1),
    ("somewhere", Measure::Somewhere, 1),
    ("valid", Measure::Valid, 1),
    ("at", Measure::At, 2),
    ("class_size", Measure::ClassSize, 1),
    ("represents", Measure::Represents, 1),
];

/// Each built-in with its name and, if it can be called, the number of its arguments.
pub fn builtins() -> impl Iterator<Item = (&'static str, Builtin, Option<Arity>)> {
    let given = GIVEN.into_iter().chain(MOVES.map(|name| (name, Given::Moves(name))));
    given
        .map(|(name, given)| (name, Builtin::Given(given), None))
        .chain(FUNCTIONS.map(|(name, function, arity)| (name, Builtin::Function(function), Some(arity))))
        .chain(MEASURES.map(|(name, measure, arity)| (name, Builtin::Measure(measure), Some(arity..=arity))))
}
