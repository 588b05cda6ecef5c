//! Models too large for brute force, where the engines' shortcuts come into play: whichever ways of answering
//! finish within their work must agree with each other.

use itertools::Itertools;

use super::trial::{caught, count_in_parts};
use super::{generate, ground, seeds, shrink};
use crate::answer::EngineChoice::{self, Auto, Frontier, Sat, Search};
use crate::answer::{self, Answer, Options};
use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::runtime::{Config, Ticks};

/// SAT lists what it counts, so it is asked only about so few solutions.
const MOST_LISTED: u32 = 3_000;

/// What each engine is allowed for one question.
const WORK: Ticks = 300_000_000;

pub fn briefly(engine: EngineChoice, symmetry: bool, threads: usize) -> Options {
    let config = Config { search_with_frontier: false, most_work: WORK, ..Config::DEFAULT };
    Options { engine, symmetry, threads, config, ..Options::default() }
}

/// `None` if the work ran out, or the model is past some limit.
fn finished(answer: Result<Answer>) -> Result<Option<Answer>> {
    match answer {
        Err(Error::OutOfWork | Error::TooLarge(_) | Error::Input(_)) => Ok(None),
        answer => answer.map(Some),
    }
}

/// Whether the search and SAT both gave the optimum or verdict, and whether they both gave the count.
fn compare(puzzle: &Puzzle) -> Result<[bool; 2]> {
    let solve =
        |engine, symmetry, threads| finished(answer::solve(puzzle, &briefly(engine, symmetry, threads)));
    let count =
        |engine, symmetry, threads| finished(answer::count(puzzle, &briefly(engine, symmetry, threads)));
    let solved =
        [solve(Search, true, 1)?, solve(Sat, true, 1)?, solve(Auto, false, 2)?, solve(Frontier, true, 2)?];
    let mut counted = Vec::new();
    if let Some(first) = solved[0].as_ref().map(|_| count(Search, true, 1)).transpose()?.flatten() {
        let is_listed = first.total <= Some(MOST_LISTED.into());
        counted = vec![
            Some(first),
            is_listed.then(|| count(Sat, true, 1)).transpose()?.flatten(),
            count(Search, false, 2)?,
            count(Frontier, true, 1)?,
            finished(count_in_parts(puzzle, &briefly(Auto, true, 1)))?,
        ];
    }
    let verdicts = solved.iter().chain(&counted).flatten().map(|answer| (answer.status, answer.optimum));
    if !verdicts.clone().all_equal() || !counted.iter().flatten().map(|answer| &answer.classes_of).all_equal()
    {
        let counts = counted.iter().map(|answer| answer.as_ref().map(|answer| &answer.classes_of));
        return Err(Error::Fault(format!("{:?}\n{:?}", verdicts.collect_vec(), counts.collect_vec())));
    }
    Ok([solved[..2].iter().all(Option::is_some), counted.get(1).is_some_and(Option::is_some)])
}

#[test]
fn the_engines_agree_on_large_models() {
    let seeds = seeds(24);
    let (mut solved, mut counted) = (0, 0);
    for seed in seeds.clone() {
        let text = generate::large(seed);
        ground(&text).unwrap_or_else(|error| panic!("seed {seed} gave a bad model: {error}\n{text}"));
        // Shrinking may make text that is no model, which is not the fault in question.
        let try_out =
            |text: &str| ground(text).map_or(Ok([false; 2]), |(_, puzzle)| caught(|| compare(&puzzle)));
        let [is_solved, is_counted] = try_out(&text).unwrap_or_else(|fault| {
            println!("# Seed {seed}\n# {fault}\n{text}");
            panic!("shrunk:\n{}", shrink::shrink(text.clone(), |text| try_out(text).is_err()))
        });
        (solved, counted) = (solved + u64::from(is_solved), counted + u64::from(is_counted));
    }
    println!(
        "{} large models: the search and SAT both solved {solved}, and both counted {counted}",
        seeds.end - seeds.start
    );
    assert!(2 * solved >= seeds.end - seeds.start, "too few optima were compared");
    assert!(4 * counted >= seeds.end - seeds.start, "too few counts were compared");
}
