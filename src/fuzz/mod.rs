//! Gives arbitrary bytes to each of our parsers. `fuzz/run` drives this with libFuzzer, and the tests with
//! seeded damage.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use include_dir::{Dir, include_dir};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::answer::{self, EngineChoice, Options};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::model::Model;
use crate::position::read_position;
use crate::puzzle::{Puzzle, Variant};
use crate::runtime::Control;
use crate::{certificate, export, lang, referee};

static CERTIFICATE: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/released/4a44678/two-rooks");
static IN_PARTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/released/format-2/domination-in-parts");
static DRAT: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/released/format-2/domination-drat");
static JOB: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/released/4a44678/job-domination");

static PUZZLES: LazyLock<[Puzzle; 3]> = LazyLock::new(|| {
    [
        "board 4 by 3 piece Q = queen require peaceful(Q) maximize count(attacks(Q))",
        "board 30 by 1 by 2 piece L[1..12] route R = king",
        "board 2 by 2 route R = king closed",
    ]
    .map(|text| Model::parse("m", "m", text).and_then(|model| model.puzzle(&Variant::default())))
    .map(|puzzle| puzzle.expect("the models are sound"))
});

/// Says whether the input was accepted, and panics if it shows a fault of ours.
///
/// The target is `model`, `position`, `answer`, or a file to replace in a sample folder, such as
/// `certificate/proof.pbp`, `in-parts/proof.pbp`, `drat/encoding.pbp` or `job/parts/3.json`.
pub fn feed(target: &str, bytes: &[u8]) -> bool {
    let text = &String::from_utf8_lossy(bytes);
    let with_each_puzzle = |read: &dyn Fn(&Puzzle) -> Result<()>| {
        PUZZLES.iter().filter(|puzzle| is_accepted(read(puzzle))).count() > 0
    };
    match target.split_once('/').unwrap_or((target, "")) {
        ("model", _) => is_accepted(model(text)),
        ("position", _) => with_each_puzzle(&|puzzle| position(puzzle, text)),
        ("answer", _) => with_each_puzzle(&|puzzle| export::decode(puzzle, "answer", text).map(drop)),
        ("certificate", file) => is_accepted(certificate(&CERTIFICATE, 2, file, bytes)),
        ("in-parts", file) => is_accepted(certificate(&IN_PARTS, 3, file, bytes)),
        ("drat", file) => is_accepted(certificate(&DRAT, 3, file, bytes)),
        // Results that have their checksums and yet do not add up can only be put down to us, so a fault is in order.
        ("job", file) => job(file, bytes).is_ok(),
        _ => panic!("there is no target {target}"),
    }
}

fn is_accepted(outcome: Result<()>) -> bool {
    assert!(!matches!(outcome, Err(Error::Fault(_))), "{outcome:?}");
    outcome.is_ok()
}

fn briefly(engine: EngineChoice) -> Options {
    let control = Control::with_time_limit(Some(Duration::from_millis(10)));
    Options { engine, threads: 1, control, ..Options::default() }
}

fn model(text: &str) -> Result<()> {
    assert!(lang::highlight(text).iter().all(|(place, _)| text.get(place.clone()).is_some()));
    let model = Model::parse("m", "m", text)?;
    model.puzzle(&Variant { case: model.cases().pop(), ..Variant::default() })?;
    answer::check(&[model], &|_| true, &BTreeMap::new(), &briefly(EngineChoice::Sat), &mut |report| {
        is_accepted(report.checked.map(drop));
        ControlFlow::Break(())
    })
}

fn position(puzzle: &Puzzle, text: &str) -> Result<()> {
    let placement = read_position(puzzle, "position", text)?;
    let diagram = puzzle.diagram(&placement);
    if referee::confirmed(puzzle, &placement)?.is_valid() {
        assert_eq!(read_position(puzzle, "diagram", &diagram).ok(), Some(placement), "{diagram}");
    }
    Ok(())
}

/// Two rooks are the most on 2 by 2, and three queens the fewest that guard 5 by 5. A proof that is accepted must also
/// pass one whole run of the checker, and no proof may show that there is no solution.
fn certificate(sample: &Dir, optimum: i64, file: &str, bytes: &[u8]) -> Result<()> {
    let folder = altered(sample, file, bytes);
    let verify =
        |threads| certificate::verify(folder.path(), threads).map(|verified| verified.statement.claim);
    let outcome = verify(1);
    if let Ok(claim) = &outcome {
        assert_eq!(claim.optimum, Some(optimum));
    }
    if file == "proof.pbp" {
        assert_eq!(verify(3).is_ok(), outcome.is_ok(), "the verdict depends on the threads");
        assert!(outcome.is_err() || passes_whole(folder.path()), "one whole run rejects it");
        let [formula, text] = ["formula.opb", file].map(|name| folder.path().join(name));
        let forged = fs::read_to_string(text)
            .unwrap_or_default()
            .replace(&format!("BOUNDS {optimum} {optimum}"), "BOUNDS INF INF");
        let source = certificate::Source { name: file, text: forged.as_bytes(), length: forged.len() as u64 };
        assert!(
            certificate::check_proof(&formula, source, "BOUNDS INF INF", 2).is_err(),
            "a false claim passes"
        );
    }
    outcome.map(drop)
}

/// Whether the checker, run as a sceptic would, accepts a folder's formula and proof.
pub(crate) fn passes_whole(folder: &Path) -> bool {
    let args = veripb::args::Args {
        formula: folder.join("formula.opb"),
        derivation: folder.join("proof.pbp"),
        print_verification_result: false,
        show_warnings: false,
        ..Default::default()
    };
    veripb::run_checker(args).is_ok()
}

/// The checksum is put right, or no damage would get past it.
fn job(file: &str, bytes: &[u8]) -> Result<()> {
    let rest = bytes.splitn(2, |&byte| byte == b'\n').last().unwrap_or_default();
    let checksum = format!("{{\"sha256\":\"{:x}\",\n", Sha256::digest(rest));
    let folder = altered(&JOB, file, &[checksum.as_bytes(), rest].concat());
    let job = Job::open(folder.path())?;
    job.merge()?;
    match job.work(&briefly(EngineChoice::Search), &mut |_| Ok(())) {
        Err(Error::Stopped) => Ok(()),
        worked => worked.and_then(|()| job.merge().map(drop)),
    }
}

fn altered(sample: &Dir, file: &str, bytes: &[u8]) -> TempDir {
    let folder = TempDir::new().expect("there is room for a folder");
    let written = sample.extract(folder.path()).and_then(|()| fs::write(folder.path().join(file), bytes));
    written.expect("there is room for the sample");
    folder
}
