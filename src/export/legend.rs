//! The words in an export's comments: what the file is, and what each variable means.

use itertools::Itertools;

use crate::logic::{Gate, Inequality, Literal, Variable};
use crate::problem::Source;
use crate::puzzle::{Decision, Origin, Puzzle};

/// The first comment of every export.
pub fn title(puzzle: &Puzzle) -> String {
    plain(&format!("dudeney model {}", puzzle.heading()))
}

/// A decision variable in words, such as `Q on a1` or `R steps a1 to a2`.
pub fn meaning(puzzle: &Puzzle, variable: Variable) -> String {
    let board = puzzle.layout.board;
    plain(&match puzzle.layout.decision(variable) {
        Decision::Piece(kind, square) => format!("{} on {}", puzzle.kinds[kind.0].name, board.name(square)),
        Decision::Copy(tile, _) => {
            format!(
                "{} on {}",
                puzzle.tiles[tile.0].name,
                board.names(puzzle.layout.squares(variable)).join(" ")
            )
        }
        Decision::Step(route, step) => {
            let (route, from, to) =
                (&puzzle.layout.routes[route.0], board.name(step.from), board.name(step.to));
            match route.closed {
                true => format!("{} links {from} and {to}", route.name),
                false => format!("{} steps from {from} to {to}", route.name),
            }
        }
    })
}

/// A variable's name in OPB and LP files.
pub fn name(variable: Variable) -> String {
    format!("x{}", variable.index() + 1)
}

/// A gate in words, such as `x70 says: x1 and not x2`.
pub fn definition(variable: Variable, gate: &Gate) -> String {
    let condition = match gate {
        Gate::And(inputs) if inputs.iter().all(|input| !input.is_positive()) => {
            format!("none of {}", inputs.iter().map(|&input| word(!input)).format(", "))
        }
        Gate::Connected(graph) => {
            let how = match graph.quota() {
                Some(quota) => format!("give one of them a region of {} or more", quota.least),
                None => "are connected".into(),
            };
            format!(
                "the squares of {} {how}, as later constraints define",
                gate.inputs().map(word).format(", ")
            )
        }
        Gate::And(inputs) => inputs.iter().copied().map(word).join(" and "),
        Gate::AtLeast(inequality) => at_least(inequality),
    };
    format!("{} says: {condition}", name(variable))
}

fn word(literal: Literal) -> String {
    format!("{}{}", if literal.is_positive() { "" } else { "not " }, name(literal.variable()))
}

pub fn at_least(inequality: &Inequality) -> String {
    let terms = inequality.terms().iter().map(|term| match term.weight {
        1 => word(term.literal),
        weight => format!("{weight} times {}", word(term.literal)),
    });
    format!("at least {} of {}", inequality.degree(), terms.format(", "))
}

/// Why some constraints are there. `restriction` says what those of [`Source::Restriction`] are for.
pub fn source(puzzle: &Puzzle, source: Source, restriction: &str) -> String {
    match source {
        Source::Rule(rule) => statement(&puzzle.rules[rule].origin),
        Source::Connected(route) => {
            plain(&format!("route {} is a single walk", puzzle.layout.routes[route.0].name))
        }
        Source::Definition => "what `connected` means".to_string(),
        Source::Bound => "the bound on the objective".to_string(),
        Source::Restriction | Source::Implied => plain(restriction),
    }
}

/// A statement of the model, with its line.
pub fn statement(origin: &Origin) -> String {
    let implied = origin.label.iter().filter(|_| origin.implied).map(|label| format!(" ({label})"));
    plain(&format!("line {}: {}{}", origin.line, origin.text, implied.format("")))
}

/// Text that is safe in any format's comment: printable ASCII on one line, and no `--`, which CaDiCaL reads
/// as the start of an option.
pub fn plain(text: &str) -> String {
    let mut safe = String::new();
    for character in text.chars() {
        match character {
            '-' if safe.ends_with('-') => safe.push_str(" -"),
            ' '..='~' => safe.push(character),
            _ => safe.extend(character.escape_default()),
        }
    }
    safe
}
