//! The command line: one file per command, each run inside a [`Session`].

mod ask;
mod batch;
mod book;
mod check;
mod checkpoint;
mod decode;
mod exit;
mod explain;
mod export;
mod facts;
mod help;
mod job_progress;
mod judge;
mod list;
mod merge;
mod models;
mod options;
mod output;
mod progress;
mod prove;
mod relatives;
mod session;
mod snapshot;
mod solve;
mod split;
mod sweep;
mod trim;
mod unique;
mod verify;
mod work;

use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, Subcommand};

use crate::error::Result;
use exit::Exit;
use session::Session;

/// Chessboard puzzles as short models: proved optima, exact counts and checkable certificates
#[derive(Parser)]
#[command(
    name = "dudeney",
    bin_name = "dudeney",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  dudeney solve 306
  dudeney count queens -p n=10
  dudeney solve my.puzzle --svg board.svg

Exit status:
  0    answered, \"no solution\" included
  1    a claim, snapshot, position, decoded board or certificate failed
  2    bad input
  3    stopped by --time-limit or --memory (130 after Ctrl-C, 143 after SIGTERM)
  4    a fault in dudeney"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Stop after this long, and give what is known so far
    #[arg(long, global = true, value_name = "SECONDS", value_parser = options::seconds)]
    #[arg(allow_negative_numbers = true, display_order = 100)]
    time_limit: Option<Duration>,

    /// Allow this much work to spell out the rules
    #[arg(long, global = true, value_name = "STEPS", value_parser = crate::limits::steps, display_order = 101)]
    work_limit: Option<usize>,

    /// Stay within this much memory, such as 500M or 8G [default: 3/4 of what there is]
    #[arg(long, global = true, value_name = "SIZE", value_parser = options::size, display_order = 102)]
    memory: Option<usize>,
}

#[derive(Subcommand)]
enum Command {
    /// Find one solution; given an objective, a proved best one
    #[command(after_help = "Example:\n  dudeney solve 306 -p n=10 --svg board.svg")]
    Solve(solve::Solve),
    /// Count the solutions and their classes; given an objective, the best ones
    #[command(after_help = "Example:\n  dudeney count queens -p n=10")]
    Count(solve::Count),
    /// Show every solution, or one from each class, always in the same order
    #[command(after_help = "Example:\n  dudeney list queens --classes --svg classes.svg")]
    List(list::List),
    /// Say what each square holds in every solution, and what it may hold
    #[command(after_help = "Example:\n  dudeney facts queens -p n=6")]
    Facts(facts::Facts),
    /// Find the clues that a grid can spare, and a grid with none to spare
    #[command(after_help = "Example:\n  dudeney trim sudoku grid --symmetric --seed 7")]
    Trim(trim::Trim),
    /// Recompute the claims in models
    #[command(after_help = "Examples:\n  dudeney check my.puzzle\n  dudeney check --only 306.")]
    Check(check::Check),
    /// Compare models with their stored snapshots, and show the numbers and boards that have moved
    #[command(
        after_help = "Examples:\n  dudeney snapshot my-puzzles --update\n  dudeney snapshot my-puzzles --markdown --svg moved.svg"
    )]
    Snapshot(snapshot::Snapshot),
    /// List the built-in models, or print one
    #[command(after_help = "Example:\n  dudeney models queens > my.puzzle")]
    Models(models::Models),
    /// Write a file for another solver
    #[command(after_help = "Example:\n  dudeney export 306 --format dimacs --bound 21 -o knights.cnf")]
    Export(export::Export),
    /// Turn another solver's answer into a board, and check it against the rules
    #[command(after_help = "Example:\n  cadical knights.cnf | dudeney decode 306 -")]
    Decode(decode::Decode),
    /// Write a certificate of the answer, which other people's programs can check
    #[command(
        after_help = "Examples:\n  dudeney prove 306 -o knights\n  dudeney prove queens --count -o queens"
    )]
    Prove(prove::Prove),
    /// Check a certificate, without running a solver
    #[command(after_help = "Example:\n  dudeney verify knights")]
    Verify(verify::Verify),
    /// Say whether a position obeys the rules, and which it breaks, and where
    #[command(after_help = "Example:\n  echo Qa2 Qb4 Qc1 Qd3 | dudeney judge queens - -p n=4")]
    Judge(judge::Judge),
    /// Find a minimal set of rules that cannot hold together
    #[command(after_help = "Example:\n  dudeney explain queens -p n=3")]
    Explain(explain::Explain),
    /// Count over ranges of parameters: a table, an OEIS sequence or a formula
    #[command(
        after_help = "Examples:\n  dudeney sweep queens n=1..12 --bfile total > b000170.txt\n  dudeney sweep non-attacking n=1..8 --case rooks --fit optimum"
    )]
    Sweep(sweep::Sweep),
    /// Show the turns, reflections and rolls of a permutation word
    #[command(after_help = "Example:\n  dudeney relatives 15863724")]
    Relatives(relatives::Relatives),
    /// Write a static site of models, their claims and their boards
    #[command(after_help = "Example:\n  dudeney book my-puzzles -o site")]
    Book(book::Book),
    /// Cut a count or an optimisation into independent parts, for many machines
    #[command(after_help = "Example:\n  dudeney split queens -p n=18 --parts 500 -o job")]
    Split(split::Split),
    /// Do one part of a job, or every unfinished one
    #[command(after_help = "Example:\n  dudeney work job --part 7")]
    Work(work::Work),
    /// Add up the parts of a job
    #[command(after_help = "Example:\n  dudeney merge job")]
    Merge(merge::Merge),
    /// Print the script with which a shell completes commands and options
    #[command(after_help = "Example:\n  source <( dudeney completions bash )")]
    Completions(help::Completions),
    /// Print the man page
    #[command(after_help = "Example:\n  dudeney man | man -l -")]
    Man,
}

impl Command {
    fn run(self, session: &Session) -> Result<Exit> {
        match self {
            Command::Solve(command) => command.run(session),
            Command::Count(command) => command.run(session),
            Command::List(command) => command.run(session),
            Command::Facts(command) => command.run(session),
            Command::Trim(command) => command.run(session),
            Command::Check(command) => command.run(session),
            Command::Snapshot(command) => command.run(session),
            Command::Models(command) => command.run(session),
            Command::Export(command) => command.run(session),
            Command::Decode(command) => command.run(session),
            Command::Prove(command) => command.run(session),
            Command::Verify(command) => command.run(session),
            Command::Judge(command) => command.run(session),
            Command::Explain(command) => command.run(session),
            Command::Sweep(command) => command.run(session),
            Command::Relatives(command) => command.run(session),
            Command::Book(command) => command.run(session),
            Command::Split(command) => command.run(session),
            Command::Work(command) => command.run(session),
            Command::Merge(command) => command.run(session),
            Command::Completions(command) => command.run(session),
            Command::Man => help::man_page(session),
        }
    }
}

/// Runs the command that the process's arguments give.
pub fn run() -> ExitCode {
    ExitCode::from(run_with(std::env::args_os().collect()))
}

/// Runs a command, and gives its exit status. The first argument is the program's name.
pub fn run_with(arguments: Vec<std::ffi::OsString>) -> u8 {
    let Cli { command, time_limit, work_limit, memory } = options::parse(arguments);
    work_limit.into_iter().for_each(crate::limits::set_work);
    output::choose_colours();
    let session = Session::start(time_limit, memory);
    exit::hold_panic_messages();
    let outcome = exit::catching_panics(|| command.run(session));
    session.conclude(outcome)
}
