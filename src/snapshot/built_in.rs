//! The built-in models: their claims hold, and their snapshots are those in `snapshots/`, where `insta` keeps them.
//!
//! `docs/reliability.md` tells how to review a change.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, panic};

use itertools::Itertools;

use super::format::Snapshot;
use super::stored_board::StoredBoard;
use super::{store, take};
use crate::answer::{self, EngineChoice, Options};
use crate::model::{Model, Params};

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

fn stems(folder: &Path, extension: &str) -> BTreeSet<String> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let wanted = paths.filter(|path| path.extension().is_some_and(|found| found == extension));
    wanted.map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned()).collect()
}

/// From the folder, so that a changed model needs no new build.
fn load(name: &str) -> Model {
    Model::load(&folder("models").join(format!("{name}.puzzle"))).unwrap_or_else(|error| panic!("{error}"))
}

/// Tries each model whose name starts with `$MODEL`. One model's failure must not hide another's.
fn for_each_model(test: fn(&str)) {
    let prefix = env::var("MODEL").unwrap_or_default();
    let mut names = stems(&folder("models"), "puzzle");
    names.retain(|name| name.starts_with(&prefix));
    assert!(!names.is_empty(), "no model's name starts with MODEL={prefix}");
    names.retain(|name| panic::catch_unwind(|| test(name)).is_err());
    assert!(names.is_empty(), "these models failed: {names:?}");
}

/// With no time limit, since a test may run on any machine.
fn text(model: &Model, options: &Options) -> String {
    let taken = take(model, Duration::MAX, options);
    assert_eq!(taken.failures.iter().map(|failure| &failure.message).join("\n"), "");
    taken.snapshot.to_string()
}

/// A snapshot counts few solutions by listing them, so this tries the other methods on the same claims.
#[test]
fn every_claim_holds() {
    for_each_model(|name| {
        let mut failures = Vec::new();
        answer::check(&[load(name)], &|_| true, &Params::new(), &Options::default(), &mut |report| {
            let id = &report.claim.id;
            let checked = report.checked.unwrap_or_else(|error| panic!("{id}: {error}"));
            if !checked.holds {
                failures.push(format!("{id} is {}, but claims {}", checked.value, checked.expected));
            }
            ControlFlow::Continue(())
        })
        .unwrap();
        assert_eq!(failures.join("\n"), "");
    });
}

#[test]
fn every_claim_and_board_matches_its_snapshot() {
    for_each_model(|name| {
        insta::with_settings!({
            snapshot_path => folder("snapshots"),
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, {
            insta::assert_snapshot!(name, text(&load(name), &Options::default()));
        });
    });
}

#[test]
fn models_and_snapshots_go_in_pairs() {
    let (models, snapshots) = (stems(&folder("models"), "puzzle"), stems(&folder("snapshots"), "snap"));
    assert_eq!(models.difference(&snapshots).join(", "), "", "these models have no snapshot");
    assert_eq!(snapshots.difference(&models).join(", "), "", "these snapshots have no model");
}

#[test]
fn the_command_finds_and_understands_what_insta_has_stored() {
    for name in stems(&folder("models"), "puzzle") {
        let path = store::path_for(&folder("models").join(format!("{name}.puzzle")));
        let stored = store::read(&path).unwrap().expect(&name);
        for class in
            Snapshot::read(&stored.text).expect(&name).entries.iter().flat_map(|entry| &entry.classes)
        {
            assert!(StoredBoard::read(&class.diagram).is_some(), "{name}:\n{}", class.diagram);
        }
    }
}

#[test]
fn a_snapshot_is_the_same_for_any_engine() {
    use EngineChoice::{Mip, Sat, Search};
    for model in ["296-four-lions", "308-stamp-licking", "301-eight-stars"].map(load) {
        let usual = text(&model, &Options::default());
        for (engine, symmetry, threads) in [(Sat, false, 1), (Mip, true, 2), (Search, true, 3)] {
            assert_eq!(text(&model, &Options { engine, symmetry, threads, ..Options::default() }), usual);
        }
    }
}
