//! Seeded random models, on which every way of answering must agree with brute force.
//!
//! `docs/reliability.md` gives the settings for longer runs. A failure is shrunk and printed. Once it is
//! mended, keep it in `regressions/`, with the corners that random models seldom reach.

mod alone;
mod arguments;
pub mod brute;
mod expressions;
mod generate;
mod large;
mod setting;
mod shrink;
mod structured;
mod trial;

use std::env;
use std::ops::Range;

use itertools::{Itertools, iproduct};

use self::trial::{Query, Trial, Way};
use crate::answer::EngineChoice;
use crate::error::Result;
use crate::model::Model;
use crate::puzzle::{Puzzle, Variant};

/// A run ends after so many failures, since shrinking each takes a while.
const MOST_FAILURES: usize = 5;

/// A model, with the puzzle of its last case.
fn ground(text: &str) -> Result<(Model, Puzzle)> {
    let model = Model::parse("random", "random.puzzle", text)?;
    let puzzle = model.puzzle(&Variant { case: model.cases().pop(), ..Variant::default() })?;
    Ok((model, puzzle))
}

/// Every way of answering or, given a seed, for each engine one setting and one query beside `solve`.
fn ways(seed: Option<u64>) -> Vec<Way> {
    use Query::*;
    let engines = [
        EngineChoice::Search,
        EngineChoice::Frontier,
        EngineChoice::Sat,
        EngineChoice::Cdcl,
        EngineChoice::Mip,
        EngineChoice::Auto,
    ];
    let mut rng = seed.map(|seed| fastrand::Rng::with_seed(!seed));
    let counts = [false, true].into_iter().filter(|&count| seed.is_none_or(|seed| count == (seed % 2 == 1)));
    let mut ways =
        counts.map(|count| Way::Certificate { count }).chain([Way::Export, Way::Split]).collect_vec();
    if seed.is_none() {
        ways.extend([Way::Diagrams, Way::Provers]);
    }
    for engine in engines {
        let mut settings = iproduct!([true, false], [1, 2]).collect_vec();
        let mut queries = vec![Solve, Count, List, Classes, Claim];
        if let Some(rng) = &mut rng {
            settings = vec![(rng.u8(..4) > 0, rng.usize(1..=2))];
            queries = vec![Solve, [Count, Count, Count, List, Classes, Claim][rng.usize(..6)]];
        }
        let way =
            |((symmetry, threads), query)| Way::Engine { engine: engine.clone(), symmetry, threads, query };
        ways.extend(iproduct!(settings, queries).map(way));
    }
    if let Ok(names) = env::var("DUDENEY_WAYS") {
        ways.retain(|way| names.split(',').any(|name| format!("{way:?}").contains(name)));
        assert!(!ways.is_empty(), "DUDENEY_WAYS names no way");
    }
    ways
}

/// The first failure on a model, shrunk, as the text of a `.puzzle` file.
fn failure(text: &str, trial: &Trial, ways: &[Way]) -> Option<String> {
    let (way, first) = ways.iter().find_map(|way| Some((way, trial.fault(way)?)))?;
    let fault = |text: &str| Trial::new(text)?.fault(way);
    let shrunk = shrink::shrink(text.to_string(), |text| fault(text).is_some());
    Some(format!("# {way:?}\n# {}\n{shrunk}", fault(&shrunk).unwrap_or(first).replace('\n', "\n# ")))
}

/// The seeds of the models to try, which are so many unless the environment says otherwise.
pub fn seeds(models: u64) -> Range<u64> {
    let setting = |name| env::var(name).ok().map(|value| value.parse().expect("the setting is a number"));
    let first = setting("DUDENEY_SEED").unwrap_or(0);
    first..first + setting("DUDENEY_MODELS").unwrap_or(models)
}

#[test]
fn every_way_of_answering_agrees_with_brute_force() {
    let seeds = seeds(400);
    let models = seeds.end - seeds.start;
    let is_thorough = env::var_os("DUDENEY_THOROUGH").is_some();
    let (mut solvable, mut telling, mut beyond_mip, mut failures) = (0, 0, 0, 0);
    let mut beyond_frontier = 0;
    for seed in seeds {
        let text = generate::small(seed);
        let trial = Trial::new(&text).unwrap_or_else(|| panic!("seed {seed} gave a bad model:\n{text}"));
        let (good, tried) = (trial.truth.good.len(), trial.truth.tried);
        solvable += u64::from(good > 0);
        telling += u64::from(0 < good && good < tried);
        if let Some(failure) = failure(&text, &trial, &ways((!is_thorough).then_some(seed))) {
            println!("# Seed {seed}\n{failure}");
            failures += 1;
            assert!(failures < MOST_FAILURES, "too many failures");
        }
        beyond_frontier += u64::from(trial.is_beyond_frontier.get());
        beyond_mip += u64::from(trial.is_beyond_mip.get());
    }
    println!(
        "{models} models: {solvable} have solutions, and in {telling} some placements are good and some are not; \
         on {beyond_mip} the mip engine gave up, and on {beyond_frontier} the frontier engine"
    );
    assert_eq!(failures, 0, "the failures are printed above");
    assert!(models < 100 || telling * 3 > models * 2, "too many of the models are trivial");
    assert!(models < 100 || beyond_frontier * 10 < models, "the frontier engine is hardly compared");
    assert!(models < 100 || beyond_mip * 4 < models, "the mip engine is hardly compared");
}

#[test]
fn diagrams_and_the_engines_proofs_agree_with_brute_force() {
    let (seeds, mut certified_by) = (seeds(300), Vec::new());
    let models = seeds.clone().count();
    for seed in seeds {
        let text = generate::small(seed);
        let trial = Trial::new(&text).expect("it is a small model");
        if let Some(failure) = failure(&text, &trial, &[Way::Diagrams, Way::Provers]) {
            panic!("# Seed {seed}\n{failure}");
        }
        certified_by.extend(trial.certified_by.take());
    }
    let times = certified_by.into_iter().counts();
    println!("{times:?}");
    for way in ["one diagram", "several diagrams", "BranchAndBound", "Dolls", "States"] {
        assert!(models < 100 || times.get(way).is_some_and(|&times| 30 * times > models), "{way}: {times:?}");
    }
}

#[test]
fn every_board_reads_back_from_its_diagram_and_its_json() {
    for seed in seeds(300) {
        let text = generate::small(seed);
        let Trial { puzzle, truth, .. } = Trial::new(&text).expect("it is a small model");
        for placement in truth.valid.iter().step_by(1 + truth.valid.len() / 6) {
            let json = format!("{{\"solution\": {}}}", crate::render::json::solution(&puzzle, placement));
            for printed in [puzzle.diagram(placement), json] {
                let read = crate::position::read_position(&puzzle, "printed", &printed)
                    .map_err(|why| why.to_string());
                assert_eq!(read.as_ref(), Ok(placement), "seed {seed}\n{text}\n{printed}");
            }
        }
    }
}

#[test]
fn the_text_and_the_circuit_agree_on_every_board() {
    for seed in seeds(2_000) {
        let (text, placements) = generate::one_expression(seed);
        let puzzle = ground(&text).expect("it was ground before").1;
        for placement in &placements {
            crate::referee::confirmed(&puzzle, placement)
                .unwrap_or_else(|error| panic!("seed {seed}\n{text}\n{error}"));
        }
    }
}

#[test]
fn past_failures_stay_mended() {
    let folder = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src/random_tests/regressions");
    assert!(folder.files().count() > 0);
    for file in folder.files() {
        let trial = file.contents_utf8().and_then(Trial::new).expect("it is a small model");
        // The linear solver would take most of the time, so it only solves.
        let is_slow = |way: &Way| matches!(way, Way::Engine { engine: EngineChoice::Mip, query, .. } if *query != Query::Solve);
        for way in ways(None).into_iter().filter(|way| !is_slow(way)) {
            assert_eq!(trial.fault(&way), None, "{} with {way:?}", file.path().display());
        }
    }
}
