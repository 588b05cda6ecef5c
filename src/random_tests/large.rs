//! Models too large for brute force, where the engines' shortcuts come into play: whichever ways of answering
//! finish in time must agree with each other.

use std::time::Duration;

use itertools::Itertools;

use super::trial::{caught, count_in_parts};
use super::{generate, ground, seeds, shrink};
use crate::answer::EngineChoice::{self, Auto, Frontier, Sat, Search};
use crate::answer::{self, Answer, Options, Status};
use crate::compile::translate;
use crate::engine::Engine;
use crate::engine::bands::Bands;
use crate::engine::lp::BranchAndBound;
use crate::error::{Error, Result};
use crate::model::Puzzle;
use crate::runtime::{Config, Context, Control, Incumbent, Meter, finish};
use crate::symmetry::{Task, detect};

/// SAT lists what it counts, so it is asked only about so few solutions.
const MOST_LISTED: u32 = 3_000;

pub fn briefly(engine: EngineChoice, symmetry: bool, threads: usize) -> Options {
    let control = Control::with_time_limit(Some(Duration::from_secs(1)));
    let config = Config { search_with_frontier: false, ..Config::DEFAULT };
    Options { engine, symmetry, threads, control, config, ..Options::default() }
}

/// `None` if the time ran out, or the model is past some limit.
fn finished(answer: Result<Answer>) -> Result<Option<Answer>> {
    match answer {
        Err(Error::Stopped | Error::Input(_)) => Ok(None),
        answer => answer.map(|answer| Some(answer).filter(|answer| answer.status != Status::Stopped)),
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
    let seeds = seeds(12);
    let (mut solved, mut counted) = (0, 0);
    for seed in seeds.clone() {
        let text = generate::large(seed);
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
    assert!(6 * counted >= seeds.end - seeds.start, "too few counts were compared");
}

/// In `auto` another engine would be first on models like these, so these two are run by themselves.
#[test]
fn branch_and_bound_and_bands_agree_with_the_search() {
    let (seeds, mut optima, mut bounds) = (seeds(200), 0, 0);
    for seed in seeds.clone() {
        let text = if seed % 16 == 0 { generate::large(seed) } else { generate::small(seed) };
        let puzzle = ground(&text).expect("it is a model").1;
        let Some(objective) = &puzzle.objective else { continue };
        let Some(answer) = finished(answer::solve(&puzzle, &briefly(Search, false, 1))).unwrap() else {
            continue;
        };
        let (problem, least) = (&translate(&puzzle), answer.optimum.map(|best| objective.sense.orient(best)));
        let alone = |engine: &dyn Engine| {
            let (incumbent, control) = (Incumbent::default(), briefly(Auto, true, 1).control);
            let task = Task { problem, group: &detect(problem) };
            (
                finish(engine.optimize(task, &incumbent, Context::alone(&control, &Meter::default()))),
                incumbent,
            )
        };
        if let (Ok(()), incumbent) = alone(&BranchAndBound) {
            assert_eq!(incumbent.cost(), least, "{text}");
            optima += 1;
        }
        if let Some((bound, least)) = alone(&Bands).1.bound().zip(least) {
            assert!(bound <= least, "{text}");
            bounds += 1;
        }
    }
    println!("{optima} optima and {bounds} bounds were compared");
    let models = seeds.end - seeds.start;
    assert!(8 * optima >= models && 50 * bounds >= models, "too few were compared");
}
