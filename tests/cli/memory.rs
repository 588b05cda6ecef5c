//! A run stays within its memory, and never aborts for the lack of it.

use std::process::Command;

use crate::desk::{Desk, Run};

const MOST_KINGS: &str = "param n = 400 board n by n piece K = king require peaceful(K) maximize count(K)";

/// Runs the binary after some shell commands. Also gives the most that it kept resident, in mebibytes.
fn measured(desk: &Desk, before: &str, arguments: &str) -> (Run, u64) {
    let script = format!("{before}\nexec time --quiet --format %M --output peak \"$0\" {arguments}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_dudeney")]).current_dir(desk.path(""));
    let run = Run::from(shell.output().unwrap());
    assert!(desk.path("peak").exists(), "this test needs GNU time (apt install time): {run:?}");
    (run, desk.read("peak").trim().parse::<u64>().unwrap() >> 10)
}

#[test]
fn whatever_outgrows_the_memory_is_stopped_within_it() {
    let desk = Desk::new();
    desk.write("kings.puzzle", MOST_KINGS);
    desk.write(
        "distinct.puzzle",
        "board 12 by 12 piece A require count(A) == 6 distinct by [A & dark, A & light]",
    );
    desk.write("strip.puzzle", "board 4 by 20000 piece K = king require peaceful(K)");
    for command in [
        "solve queens -p n=400",
        "solve kings.puzzle",
        "count distinct.puzzle",
        "count strip.puzzle --total",
        "list queens -p n=400",
    ] {
        let (run, peak) =
            measured(&desk, "", &format!("{command} --memory 48M --threads 2 --time-limit 100"));
        assert!(peak <= 48, "{command} took {peak}M");
        run.exits(3).complains("more than 48M of memory");
    }
}

#[test]
fn a_run_without_memory_still_reports() {
    let run = Desk::new().run("solve queens -p n=400 --memory 16M --json");
    assert_eq!(run.exits(3).complains("16M of memory").record()["status"], "stopped");
}

/// Writing clauses never looks at the memory, so only the allocator can stop it.
#[test]
fn work_that_never_looks_is_held_at_the_ceiling() {
    let desk = Desk::with("board 150 by 150 piece A require count(A) == 10000");
    let (run, peak) = measured(&desk, "", "export m.puzzle --format dimacs -o m.cnf --memory 48M");
    assert!(peak <= 48, "it took {peak}M");
    run.exits(3).complains("cannot go on: it needs more than 48M");
    assert!(!desk.path("m.cnf").exists());
}

#[test]
fn many_threads_fit_in_a_small_address_space() {
    // OEIS A000170.
    let (run, _) = measured(&Desk::new(), "ulimit -v 300000", "count queens -p n=12 --threads 16 --json");
    assert_eq!(run.exits(0).record()["total"], 14200);
}

#[test]
fn ulimit_is_heeded_by_default_and_above_any_option() {
    let desk = Desk::with(MOST_KINGS);
    for (limit, option) in [("-v", ""), ("-d", ""), ("-v", "--memory 8G")] {
        let command = format!("solve m.puzzle --threads 2 --time-limit 100 {option}");
        let (run, _) = measured(&desk, &format!("ulimit {limit} 150000"), &command);
        run.exits(3).complains("`ulimit` or the control group allows no more");
    }
}
