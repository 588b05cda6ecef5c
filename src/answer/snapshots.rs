//! Recomputes every claim of every model, and compares values and boards with the files in `snapshots/`.
//!
//! A snapshot holds only canonical boards, so it is the same for any engine and any number of threads.
//! `docs/snapshots.md` tells how to review a change.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::{env, fs, panic};

use itertools::Itertools;

use super::{Options, check, list};
use crate::model::{Model, Variant};

/// Of a puzzle with more classes than this, only the first is drawn.
const MOST_CLASSES: usize = 12;

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

fn stems(folder: &Path, extension: &str) -> BTreeSet<String> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let wanted = paths.filter(|path| path.extension().is_some_and(|found| found == extension));
    wanted.map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned()).collect()
}

/// What a model's claims come to.
#[derive(Default)]
struct Findings {
    values: Vec<String>,
    failures: Vec<String>,
    /// The puzzles whose optimum or count was taken, each with the first claim to take it.
    measured: Vec<(Variant, String)>,
}

fn recompute(model: &Model, options: &Options) -> Findings {
    let mut findings = Findings::default();
    check(std::slice::from_ref(model), &|_| true, &BTreeMap::new(), options, &mut |report| {
        let id = &report.claim.id;
        let checked = report.checked.unwrap_or_else(|error| panic!("{id}: {error}"));
        let erratum = checked.printed.as_ref().map(|printed| format!(" (printed as {printed})"));
        findings.values.push(format!("{id} = {}{}", checked.value, erratum.unwrap_or_default()));
        if !checked.holds {
            findings.failures.push(format!("{id} is {}, but claims {}", checked.value, checked.expected));
        }
        findings.measured.extend(report.measured.into_iter().map(|variant| (variant, id.clone())));
        ControlFlow::Continue(())
    })
    .unwrap();
    findings
}

/// The canonical board of each class of a puzzle's solutions.
fn gallery(model: &Model, variant: &Variant, id: &str, options: &Options) -> String {
    let puzzle = model.puzzle(variant).unwrap();
    let mut boards = Vec::new();
    list(&puzzle, options, true, &mut |placement, size| {
        let size = size.expect("classes are listed with their sizes");
        boards.push(format!("class of {size}\n{}", puzzle.diagram(placement).trim_end()));
        if boards.len() > MOST_CLASSES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })
    .unwrap();
    let contents = match boards.len() {
        0 => "no solution".to_owned(),
        1..=MOST_CLASSES => "every class".to_owned(),
        _ => {
            boards.truncate(1);
            format!("the first of more than {MOST_CLASSES} classes")
        }
    };
    [format!("== {}: {contents}", variant.heading(id))].into_iter().chain(boards).join("\n\n")
}

fn snapshot(model: &Model, findings: &Findings, options: &Options) -> String {
    let puzzles = findings.measured.iter().unique_by(|(variant, _)| variant);
    let galleries = puzzles.map(|(variant, id)| gallery(model, variant, id, options));
    [findings.values.join("\n")].into_iter().chain(galleries).join("\n\n")
}

/// From the folder, so that a changed model needs no new build.
fn load(name: &str) -> Model {
    Model::load(&folder("models").join(format!("{name}.puzzle"))).unwrap_or_else(|error| panic!("{error}"))
}

/// Compares before it looks for false claims, so that a reviewer sees what a changed rule has moved.
fn assert_pinned(name: &str, options: &Options) {
    let model = load(name);
    let findings = recompute(&model, options);
    let text = snapshot(&model, &findings, options);
    insta::with_settings!({
        snapshot_path => folder("snapshots"),
        prepend_module_to_snapshot => false,
        omit_expression => true,
    }, {
        insta::assert_snapshot!(name, text);
    });
    assert!(findings.failures.is_empty(), "{}", findings.failures.join("\n"));
}

#[test]
fn every_claim_holds_and_matches_its_snapshot() {
    let prefix = env::var("MODEL").unwrap_or_default();
    let mut names = stems(&folder("models"), "puzzle");
    names.retain(|name| name.starts_with(&prefix));
    assert!(!names.is_empty(), "no model's name starts with MODEL={prefix}");
    // One model's failure must not hide another's.
    names.retain(|name| panic::catch_unwind(|| assert_pinned(name, &Options::default())).is_err());
    assert!(names.is_empty(), "these models failed: {names:?}");
}

#[test]
fn models_and_snapshots_go_in_pairs() {
    let (models, snapshots) = (stems(&folder("models"), "puzzle"), stems(&folder("snapshots"), "snap"));
    assert_eq!(models.difference(&snapshots).join(", "), "", "these models have no snapshot");
    assert_eq!(snapshots.difference(&models).join(", "), "", "these snapshots have no model");
}

#[test]
fn a_snapshot_is_the_same_for_any_engine() {
    use super::EngineChoice::{Mip, Sat, Search};
    for model in ["296-four-lions", "308-stamp-licking", "301-eight-stars"].map(load) {
        let text = |options: Options| snapshot(&model, &recompute(&model, &options), &options);
        let usual = text(Options::default());
        for (engine, symmetry, threads) in [(Sat, false, 1), (Mip, true, 2), (Search, true, 3)] {
            assert_eq!(text(Options { engine, symmetry, threads, ..Options::default() }), usual);
        }
    }
}
