//! The public interface, from outside. Counts are from OEIS A000170.

use std::ops::ControlFlow;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Mutex;
use std::time::Duration;

use dudeney::{
    Certification, Control, Error, Explanation, ExportFormat, Job, JobEvent, Listener, Model, Options,
    Palette, ProofFormat, Proving, Puzzle, Status,
};

fn queens(n: i64) -> Puzzle {
    Model::find("queens").unwrap().puzzle(None, &[("n", n)]).unwrap()
}

const QUIET: Listener = &|_| Ok(());

#[test]
fn a_job_is_split_worked_and_merged() {
    let (folder, options) = (tempfile::tempdir().unwrap(), Options::default());
    let job = queens(8).split(folder.path(), true, 3, &options).unwrap();
    assert_eq!([(); 2].map(|()| job.work(Some(2), &options, QUIET).unwrap()), [true, false]);
    let job = Job::open(folder.path()).unwrap();
    let merged = job.merge(None, &options).unwrap();
    assert_eq!(
        (job.parts(), merged.answer.unwrap().status, merged.missing),
        (3, Status::Stopped, vec![1, 3])
    );
    let done = Mutex::new(Vec::new());
    let listen = |event: JobEvent| {
        if let JobEvent::Done { part, .. } = event {
            done.lock().unwrap().push(part);
        }
        Ok(())
    };
    job.work(None, &options, &listen).unwrap();
    assert_eq!(*done.lock().unwrap(), [1, 3]);
    assert_eq!(job.merge(None, &options).unwrap().answer.unwrap().total, Some(92u32.into()));
}

#[test]
fn a_proof_is_split_or_saved_in_a_checkpoint() {
    let (folder, options) = (tempfile::tempdir().unwrap(), Options::default());
    let [job, saved, proof] = ["job", "saved", "proof"].map(|name| folder.path().join(name));
    queens(6).split_proof(&job, true, 3, &options).unwrap().work(None, &options, QUIET).unwrap();
    let merged = Job::open(&job).unwrap().merge(None, &options).unwrap();
    assert_eq!(dudeney::verify(merged.certificate.unwrap().folder).unwrap().total, Some(4u8.into()));
    queens(3).checkpoint(&saved, QUIET).prove(&proof, false, &options).unwrap();
    assert_eq!(dudeney::verify(&proof).unwrap().status, Status::Impossible);
}

#[test]
fn a_checkpoint_keeps_its_own_question() {
    let (folder, options) = (tempfile::tempdir().unwrap(), Options::default());
    let count = |puzzle: Puzzle| puzzle.checkpoint(folder.path(), QUIET).count(&options);
    let by_corner = Model::find("queens").unwrap().counting_by(None, "count(Q & {a1})").unwrap();
    assert!(matches!(count(by_corner.puzzle(None, &[]).unwrap()), Err(Error::Input(_))));
    assert_eq!(count(queens(7)).unwrap().total, Some(40u32.into()));
    assert!(Job::open(folder.path()).unwrap().merge(None, &options).unwrap().missing.is_empty());
    assert!(matches!(count(queens(6)), Err(Error::Input(_))));
}

/// Three rooks stand in 3! ways, which make 2 classes.
fn rooks() -> Model {
    let text = r#"board 3 by 3 piece R = rook require count(R) == 3 and peaceful(R)
        claim "right": total is 6  claim "wrong": total is 7  claim "sized": classes_of(2) is 1"#;
    Model::parse("rooks", text).unwrap()
}

#[test]
fn claims_are_certified_if_they_can_be() {
    let folder = tempfile::tempdir().unwrap();
    let proving = Proving { folder: Some(folder.path()), time: Duration::from_secs(600) };
    let claims = rooks().certify("", &[], proving, &Options::default()).unwrap();
    let Some(Certification::By(folders)) = &claims[0].certification else { panic!("{claims:?}") };
    assert_eq!(dudeney::verify(&folders[0]).unwrap().total, Some(6u8.into()));
    assert_eq!((claims[1].holds, &claims[1].certification), (false, &None));
    assert!(matches!(claims[2].certification, Some(Certification::Lacking(_))));
}

#[test]
#[cfg(feature = "book")]
fn a_book_is_written_and_a_stopped_run_leaves_it() {
    let (folder, options) = (tempfile::tempdir().unwrap(), Options::default());
    let book = dudeney::Book { title: "Rooks", gallery_time: Duration::from_secs(600), on_work: &|_, _| {} };
    let claims = book.write(&[rooks()], folder.path(), &options).unwrap();
    assert_eq!(claims.into_iter().flatten().collect::<Vec<_>>(), [true, false, true]);
    options.control.stop();
    assert!(matches!(book.write(&[rooks()], folder.path(), &options), Err(Error::Stopped)));
    assert_eq!(std::fs::read_to_string(folder.path().join("rooks.html")).unwrap().matches("<img").count(), 2);
}

#[test]
fn a_count_is_certified_and_a_puzzle_exported() {
    let folder = tempfile::tempdir().unwrap();
    queens(5).prove(folder.path(), true, ProofFormat::Veripb, &Options::default()).unwrap();
    assert_eq!(dudeney::verify(folder.path()).unwrap().total, Some(10u8.into()));
    let mut file = Vec::new();
    queens(4).export(&mut file, ExportFormat::Dimacs, None, false).unwrap();
    assert!(String::from_utf8(file).unwrap().contains("\np cnf "));
}

#[test]
fn positions_are_judged_drawn_and_explained() {
    let (puzzle, options) = (queens(4), Options::default());
    let verdict = puzzle.judge("a1 b4 c2 d3").unwrap();
    assert_eq!(verdict.broken[0].squares, ["c2", "d3"]);
    assert_eq!(verdict.picture.svg(Palette::Colour).matches("class=\"marked\"").count(), 2);
    let first = puzzle.solve(&options).unwrap().solution.unwrap();
    assert_ne!(puzzle.another(&first, &options).unwrap().unwrap(), first);
    let explanation = queens(3).explain(&options).unwrap();
    assert!(matches!(explanation, Explanation::Conflict { rules, is_minimal: true, .. } if rules.len() == 2));
}

#[test]
fn a_mistake_has_a_place() {
    let place = Model::parse("a:b", "board 3 by 3\npiece Q = quen").err().unwrap().place().unwrap();
    assert_eq!((place.line, place.column), (2, 11));
}

#[test]
fn a_time_limit_covers_grounding() {
    let control = Control::with_time_limit(Some(Duration::ZERO));
    let slow =
        Model::parse("slow", "board 1 by 1 require sum(1 for a in 1..1000 for b in 1..1000) > 0").unwrap();
    assert!(matches!(slow.puzzle_within(None, &[], &control), Err(Error::Stopped)));
}

#[test]
fn a_watcher_sees_refereed_boards_and_may_stop_the_run() {
    let puzzle = Model::find("peaceable-queens").unwrap().puzzle(None, &[("n", 16)]).unwrap();
    let (options, mut seen) = (Options::default(), None);
    let report = |progress: dudeney::Progress| {
        seen = progress.solution.inspect(|_| options.control.stop());
    };
    assert_eq!(
        puzzle.watch(&options.control, report, || puzzle.solve(&options)).unwrap().status,
        Status::Stopped
    );
    assert!(puzzle.is_valid(&seen.unwrap().to_string()).unwrap());
}

#[test]
fn results_cross_threads_and_caught_panics() {
    fn across<T: Send + Sync + UnwindSafe + RefUnwindSafe + 'static>(value: T) -> T {
        std::thread::spawn(|| value).join().unwrap()
    }
    let puzzle = across(across(rooks()).puzzle(None, &[]).unwrap());
    let answer = across(puzzle.solve(&across(Options::default())).unwrap());
    assert_eq!(across(answer.solution.unwrap()).squares("R").unwrap().len(), 3);
}

#[test]
fn an_answer_says_what_it_takes_on_trust() {
    let puzzle =
        Model::parse("corner", "board 2 by 2 piece P require P == {a1}").unwrap().puzzle(None, &[]).unwrap();
    let own = puzzle.count(&Options::default()).unwrap();
    // The identity and the reflection in the diagonal through a1.
    assert_eq!(own.symmetries.map(|it| (it.kept, it.declared)), Some((2, 8)));
    assert_eq!(own.on_word_of, None);
    let mut options = Options::default();
    options.engine = dudeney::EngineChoice::Mip;
    assert!(puzzle.count(&options).unwrap().on_word_of.unwrap().to_string().contains("MIP"));
    puzzle.list_classes(&options, |_, _| ControlFlow::Continue(())).unwrap();
    let warnings = options.control.warnings().join("\n");
    assert!(warnings.contains("MIP solver's word") && warnings.contains("only 2 of the 8"), "{warnings}");
}

#[test]
fn what_a_run_has_found_can_be_had_without_its_result() {
    let text = "board 3 by 3 piece K = king require peaceful(K)";
    let model = Model::parse("kings", text).unwrap().counting_by(None, "count(K)").unwrap();
    let (puzzle, options) = (model.puzzle(None, &[]).unwrap(), Options::default());
    let board = puzzle.solve(&options).unwrap().solution;
    assert!(board.is_some() && puzzle.answer_so_far(&options.control).unwrap().solution == board);
    puzzle.count(&options).unwrap();
    let so_far = puzzle.answer_so_far(&options.control).unwrap();
    // OEIS A063443, and the four corners.
    assert_eq!((so_far.total, &so_far.totals_by.unwrap()[&4]), (Some(35u8.into()), &1u8.into()));
}
