//! `README.txt`: the claim in words, the command that checks it, and what is left to trust.

use itertools::Itertools;

use super::claim::{Format, Statement};
use crate::lang::printable;

/// How the file begins.
pub const OPENING: &str = "Certificate for ";

pub fn text(statement: &Statement, conclusion: &str, is_compressed: bool) -> String {
    let claim = &statement.claim;
    let title = printable(&claim.variant().heading(&claim.model));
    let (mut check, mut trust) = match claim.format {
        Format::Veripb => (veripb(conclusion), VERIPB_TRUST.to_owned()),
        Format::Drat if claim.is_existence() => (NO_PROOF.to_owned(), String::new()),
        Format::Drat => (DRAT.to_owned(), DRAT_TRUST.to_owned()),
    };
    if is_compressed && (claim.format == Format::Veripb || !claim.is_existence()) {
        check = format!("First unpack the proof:\n\n    gunzip {}.gz\n\n{check}", claim.format.proof());
    }
    if claim.diagrams.is_some() {
        check += &count_paths(claim.optimum.is_some() || claim.by.is_some());
        trust += DIAGRAM_TRUST;
    } else if claim.total.is_some() {
        trust += COUNT_TRUST;
    } else if claim.format == Format::Drat && (claim.optimum.is_some() || claim.is_existence()) {
        trust += WITNESS_TRUST;
    }
    format!(
        "{OPENING}{title}

THE CLAIM

{}
The rules are in model.puzzle, and the claim is also in claim.json.

HOW TO CHECK IT

{check}
`dudeney verify .` checks the whole folder, from the model on, and runs no solver.

WHAT IS LEFT TO TRUST

{trust}",
        statement.words()
    )
}

fn veripb(conclusion: &str) -> String {
    let (verdict, note) = match conclusion.split(' ').collect_vec()[..] {
        ["BOUNDS", "INF", _] => {
            ("BOUNDS INF <= obj <= INF".to_owned(), "which means that there is no solution, ")
        }
        ["BOUNDS", value, _] => (
            format!("BOUNDS {value} <= obj <= {value}"),
            "where obj is the sum after `min:` in formula.opb (the comment there turns it into the\nobjective), ",
        ),
        ["SAT"] => ("SATISFIABLE".to_owned(), ""),
        _ => ("UNSATISFIABLE".to_owned(), ""),
    };
    format!(
        "With VeriPB 3.0.2, built so that a number that overflows stops it:

    CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS=true cargo install --locked veripb@3.0.2
    veripb formula.opb proof.pbp

It must print `s VERIFIED {verdict}`,
{note}and no warning about unchecked assumptions.
A route's proof may draw one about unchecked deletion, which only weakens what is refuted.
"
    )
}

fn count_paths(is_scored: bool) -> String {
    let (weights, program) = match is_scored {
        true => (WEIGHTS, include_str!("diagram/scored_paths.txt")),
        false => ("", include_str!("diagram/paths.txt")),
    };
    let indented = program.lines().map(|line| format!("    {line}").trim_end().to_owned()).join("\n");
    format!("{DIAGRAMS}{weights}This Python program counts the paths:\n\n{indented}\n")
}

const DIAGRAMS: &str = "
So each diagram in diagrams.txt accepts exactly the placements that formula.opb describes beside it. A node's
line has its number, its variable, and the nodes that follow if that is false and true. Node 0 rejects and
node 1 accepts. A diagram's heading has the shares of its paths in the total and in the classes.
";

const WEIGHTS: &str = "\
A `weight` line has what a true variable adds to the cost, which is the objective or, if that is maximised,
its negation; and what it adds to the value that the totals are counted by.
";

const DIAGRAM_TRUST: &str = "\
- That the rows for the nodes in formula.opb are those of diagrams.txt, that each node is defined once, and
  that each path decides every variable once. `dudeney verify` checks all this.
- If there are several diagrams, that their symmetries and shares are those of Burnside's lemma.
";

const VERIPB_TRUST: &str = "\
- That formula.opb says what the puzzle says. It is the plain translation of the rules, with a comment on
  each, so that it can be read. Cliques, counters and symmetry breaking are derived in the proof.
- The checker.
";

const DRAT: &str = "\
With any DRAT checker, such as rate (`cargo install rate`):

    rate formula.cnf proof.drat

It must print `s VERIFIED`.
";

const NO_PROOF: &str = "There is nothing to refute: the board in solutions.txt shows the claim.\n";

const DRAT_TRUST: &str = "\
- That formula.cnf is satisfiable if the claim is false. It is no plain translation, and the proof takes it
  as given: its counters, the cliques and tight counts that they are built on, any constraint that is left
  out because shorter ones imply it, and any bound on the objective. It breaks no symmetry.
  `dudeney verify` takes none of these on trust: it follows encoding.pbp from the plain translation of
  the rules to each clause.
- The checker.
";

const COUNT_TRUST: &str = "\
- That the formula's constraints against counted solutions stand for solutions, as many as are claimed, and
  in so many classes. They are the boards in solutions.txt and their images under the symmetries of the
  rules. The proof shows only that there is no other.
";

const WITNESS_TRUST: &str =
    "- That the board in solutions.txt obeys the rules, and has any value that is claimed.\n";
