//! `--checkpoint` survives kills and a full disk, and serves only the question that it was made for.

use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::Duration;
use std::{fs, thread};

use serde_json::{Value, json};

use super::{assert_counts, contents, finish, split};
use crate::desk::{Desk, Run, column};

fn results(desk: &Desk) -> usize {
    records(desk, "job/results")
}

fn records(desk: &Desk, folder: &str) -> usize {
    let entries = fs::read_dir(desk.path(folder)).into_iter().flatten().flatten();
    entries.filter(|entry| entry.path().extension().is_some()).count()
}

fn kill(mut child: Child) {
    assert!(child.try_wait().unwrap().is_none(), "the run ended before it could be killed");
    child.kill().unwrap();
    child.wait().unwrap();
}

/// Each kill comes a random time after a random amount of progress, so all of them fall inside the run
/// on a machine of any speed.
#[test]
fn a_run_killed_at_20_random_moments_ends_with_the_exact_total() {
    let (desk, mut random) = (split("queens -p n=12 --parts 400"), fastrand::Rng::with_seed(20));
    let command = "count queens -p n=12 --checkpoint job --json";
    for _ in 0..20 {
        let wanted = results(&desk) + random.usize(..4);
        let mut child = desk.command(command).spawn().unwrap();
        while results(&desk) < wanted && child.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_millis(1));
        }
        thread::sleep(Duration::from_micros(random.u64(..8_000)));
        kill(child);
    }
    let saved = results(&desk);
    let resumed =
        format!("resuming job: {:.1}% done ({saved} of 400 parts), about ", 100.0 * (saved as f64 / 400.0));
    assert_counts(
        &desk.run(command).exits(0).complains(&resumed).complains(" left\n").record(),
        14_200,
        1_787,
    );
}

#[test]
fn a_kill_while_the_folder_is_being_written_loses_only_time() {
    let desk = Desk::new();
    let mut child = desk.command("split queens -p n=9 --parts 20000 -o job").spawn().unwrap();
    while !desk.path("job/parts/1.json").exists() && child.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(1));
    }
    kill(child);
    desk.run("merge job").exits(2).complains("it has no job.json");
    assert_counts(&desk.run("count queens -p n=9 --checkpoint job --json").exits(0).record(), 352, 46);
}

/// Starts a run, and kills it once it has saved something.
fn kill_when(desk: &Desk, command: &str, is_saved: impl Fn() -> bool) {
    let mut child = desk.command(command).spawn().unwrap();
    while !is_saved() && child.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(5));
    }
    kill(child);
}

fn note_of(desk: &Desk, engine: &str) -> Option<PathBuf> {
    let notes = fs::read_dir(desk.path("job/notes/1")).into_iter().flatten().flatten();
    notes.filter(|note| note.file_name().to_string_lossy().starts_with(engine)).map(|note| note.path()).next()
}

#[test]
fn a_long_count_that_must_list_is_cut_by_itself() {
    let desk = Desk::new();
    let command = "count queens -p n=17 --engine sat --threads 1 --checkpoint job";
    kill_when(&desk, command, || desk.path("job/job.json").exists());
    assert!(desk.path("job/parts/32.json").exists());
    let answer = desk.run(&format!("{command} --time-limit 1 --json")).exits(3).record();
    assert_eq!((&answer["status"], &answer["total"]), (&json!("stopped"), &Value::Null));
}

/// Neither count could end here. That a resumed one is exact is tested in the library.
#[cfg(unix)]
#[test]
fn a_killed_count_goes_on_from_its_note_unless_that_is_damaged() {
    for (engine, question) in [("search", "queens -p n=17"), ("frontier", "m.puzzle --total")] {
        let desk = Desk::with("board 32 by 32 piece K = king require peaceful(K)");
        let command = format!("count {question} --checkpoint job --threads 1 --json --stats");
        kill_when(&desk, &command, || note_of(&desk, engine).is_some());
        let note = note_of(&desk, engine).unwrap();
        // Runs until the note has been written again.
        let notes_read = || {
            let (before, mut child) = (fs::read(&note).unwrap(), desk.command(&command).spawn().unwrap());
            while fs::read(&note).unwrap() == before && child.try_wait().unwrap().is_none() {
                thread::sleep(Duration::from_millis(20));
            }
            Command::new("kill").arg(child.id().to_string()).status().unwrap();
            let run = Run::from(child.wait_with_output().unwrap()).exits(143).complains("resuming job");
            run.record()["stats"][engine]["notes read"].clone()
        };
        assert_eq!(notes_read(), json!(1), "{engine}");
        let mut bytes = fs::read(&note).unwrap();
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        fs::write(&note, bytes).unwrap();
        assert_eq!(notes_read(), Value::Null, "{engine}");
    }
}

#[test]
fn a_killed_optimisation_keeps_its_best_board_and_its_bound() {
    let desk = Desk::new();
    let command = "solve knight-domination -p n=30 --threads 1 --checkpoint job";
    kill_when(&desk, command, || desk.path("job/bound.json").exists() && records(&desk, "job/best") > 0);
    let saved = desk.run("merge job --json").exits(3).record();
    let [best, bound] = ["best", "bound"].map(|field| saved[field].as_i64().unwrap());
    let later = desk.run(&format!("{command} --time-limit 1 --json")).exits(3).record();
    assert!(later["best"].as_i64().unwrap() <= best && later["bound"].as_i64().unwrap() >= bound, "{later}");
}

#[test]
fn a_checkpoint_does_the_work_of_a_plain_run() {
    let desk = Desk::new();
    let stats = |flags: &str| {
        let command = format!("solve knight-domination -p n=10 --threads 1 --json --stats {flags}");
        let answer = desk.run(&command).exits(0).record();
        // OEIS A006075.
        assert_eq!(answer["optimum"], 16);
        answer["stats"].as_object().unwrap().values().filter_map(|stage| stage["ticks"].as_f64()).sum::<f64>()
    };
    let (plain, saved) = (stats(""), stats("--checkpoint job"));
    assert!(plain > 0.0 && saved < 1.3 * plain, "{plain} {saved}");
}

#[test]
fn a_finished_checkpoint_gives_its_answer_again_and_is_not_rewritten() {
    let desk = Desk::new();
    let solve = || desk.run("solve queen-domination -p n=5 --checkpoint job --json").exits(0).record();
    let (first, files) = (solve(), contents(&desk.path("job")));
    assert_eq!(first["optimum"], 3);
    assert_eq!(solve()["solution"], first["solution"]);
    assert_eq!(contents(&desk.path("job")), files);
}

#[test]
fn a_folder_for_another_question_is_refused_and_left_untouched() {
    let desk = Desk::new();
    desk.run("count queens -p n=6 --checkpoint job").exits(0);
    desk.run("sweep queens n=4..5 --checkpoint sweep").exits(0);
    desk.write("notes/mine.txt", "mine");
    let before = contents(&desk.path("."));
    for (command, complaint) in [
        ("count queens -p n=7 --checkpoint job", "the checkpoint job was made with n = 6, not with n = 7"),
        ("solve queens -p n=6 --checkpoint job", "was made to count, not to solve"),
        ("count queen-domination -p n=6 --checkpoint job", "was made from another model"),
        ("count queens --checkpoint notes", "notes is neither empty nor a job's folder"),
        ("count queens --checkpoint sweep", "sweep is neither empty nor a job's folder"),
        ("sweep queens n=6..7 --checkpoint job", "job is neither empty nor a sweep's folder"),
        ("sweep queen-domination n=2..3 --checkpoint sweep", "was made from another model"),
    ] {
        desk.run(command).exits(2).complains(complaint);
    }
    assert_eq!(contents(&desk.path(".")), before);
}

#[test]
fn a_sweep_keeps_a_job_for_each_value_and_may_be_extended() {
    let desk = Desk::new();
    desk.run("sweep queens n=3..6 --checkpoint sweep").exits(0);
    let six = contents(&desk.path("sweep/n=6"));
    let rows = desk.run("sweep queens n=3..8 --checkpoint sweep --json").exits(0).records();
    assert_eq!(column(&rows, "total"), json!([0, 2, 10, 4, 40, 92]));
    assert_eq!(contents(&desk.path("sweep/n=6")), six);
    assert_counts(&desk.run("merge sweep/n=8 --json").exits(0).record(), 92, 12);
}

/// Runs a shell script on the desk, with the program as `$0`.
#[cfg(unix)]
fn shell(desk: &Desk, shell: &[&str], script: &str) -> Run {
    let mut command = Command::new(shell[0]);
    command.args(&shell[1..]).args(["-c", script, env!("CARGO_BIN_EXE_dudeney")]).current_dir(desk.path("."));
    command.output().unwrap().into()
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_is_a_clear_error_and_spoils_nothing() {
    let desk = split("queens -p n=9 --parts 4");
    desk.run("work job --part 1").exits(0);
    let before = contents(&desk.path("job"));
    let script = r#"trap "" XFSZ; ulimit -f 0; exec "$0" count queens -p n=9 --checkpoint job"#;
    shell(&desk, &["sh"], script).exits(2).complains("cannot write job/results/2.json: File too large");
    assert_eq!(contents(&desk.path("job")), before);
    assert_counts(&finish(&desk), 352, 46);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs root, to mount a small disk"]
fn a_full_disk_is_a_clear_error_and_spoils_nothing() {
    let script = r#"set -e
        mkdir disk; mount -t tmpfs -o size=256k small disk; cd disk
        "$0" split queens -p n=9 --parts 4 -o job >/dev/null; "$0" work job --part 1 >/dev/null
        cat /dev/zero >filler 2>/dev/null || true
        "$0" count queens -p n=9 --checkpoint job || echo "status $?" >&2
        "$0" count queens -p n=6 --checkpoint new || echo "status $?" >&2
        rm filler
        "$0" count queens -p n=9 --checkpoint job --json; "$0" count queens -p n=6 --checkpoint new --json"#;
    let run = shell(&Desk::new(), &["unshare", "--mount", "sh"], script).exits(0);
    let full = "No space left on device (os error 28)\nstatus 2\n";
    let run = run.complains(&format!("cannot write job/results/2.json: {full}"));
    let run = run.complains(&format!("cannot write new/parts/1.json: {full}resuming job: 25.0% done"));
    assert_eq!(column(&run.records(), "total"), json!([352, 4]));
}

#[test]
fn a_checkpoint_tells_apart_two_diagrams_that_begin_alike() {
    let desk = Desk::with(
        "param clues = diagram \"\"\"\n. x\n\"\"\"\nboard clues piece P require P == clues[\"x\"]",
    );
    let blank = ". . . .\n".repeat(8);
    desk.write("a.txt", &format!("{blank}. . . x\n"));
    desk.write("b.txt", &format!("{blank}. . x x\n"));
    for _ in 0..2 {
        desk.run("solve m.puzzle -p clues=@a.txt --checkpoint job").exits(0);
    }
    desk.run("solve m.puzzle -p clues=@b.txt --checkpoint job")
        .exits(2)
        .complains("the checkpoint job was made");
}
