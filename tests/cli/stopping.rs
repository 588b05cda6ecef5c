//! Time limits, signals and closed pipes. Most of these runs could not finish, so to end at all is to pass.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::json;

use crate::desk::{Desk, Run, run};

/// Peaceable armies of queens (OEIS A250000): a board is quickly found, but a proof is far out of reach.
const ARMIES: &str = "board 14 by 14 piece W = queen piece B = queen
    require count(W) == count(B) and reach(W) & B == {}
    maximize count(W)
    claim \"armies\": optimum is 28";

/// Starts a command, and waits for its first line.
fn started(desk: &Desk, arguments: &str) -> Child {
    let mut child = desk.command(arguments).spawn().unwrap();
    assert!(
        BufReader::with_capacity(1, child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap()
            > 0
    );
    child
}

#[test]
fn a_stopped_proof_shows_the_board_that_it_has() {
    let desk = Desk::new();
    let run = desk.run("prove 316 -p n=14 -o proof --time-limit 2 --json").exits(3);
    assert!(run.record()["best"].is_number() && !desk.path("proof/claim.json").exists());
    run.complains("no certificate was written");
}

#[test]
fn a_stopped_solve_gives_its_best_board_and_no_optimum() {
    let desk = Desk::with(ARMIES);
    let answer = desk.run("solve m.puzzle --json --time-limit 5").exits(3).record();
    assert_eq!((&answer["status"], answer.get("optimum")), (&json!("stopped"), None));
    assert_eq!(answer["best"], answer["solution"]["W"].as_array().unwrap().len());
}

#[test]
fn a_stopped_count_gives_no_total() {
    let answer = run("count queens -p n=28 --json --time-limit 0.3").exits(3).record();
    assert_eq!((&answer["status"], answer.get("total")), (&json!("stopped"), None));
}

#[test]
fn a_stopped_claim_neither_holds_nor_fails() {
    let run = Desk::with(ARMIES).run("check m.puzzle --json --time-limit 0.3").exits(3);
    assert!(run.records().iter().all(|claim| claim.get("holds").is_none()));
}

#[test]
fn a_stopped_size_is_marked_and_stays_out_of_a_b_file() {
    run("sweep queens n=28..30 --time-limit 0.3").exits(3).prints("stopped");
    assert_eq!(
        run("sweep queens n=28..30 --time-limit 0.3 --bfile total").exits(3).complains("n = 28").out,
        ""
    );
}

#[test]
fn the_time_limit_ends_work_that_never_looks_at_it() {
    let desk = Desk::new();
    let mut child = desk.command("judge queens - --time-limit 0.1").spawn().unwrap();
    let _left_open = child.stdin.take();
    Run::from(child.wait_with_output().unwrap()).exits(3);
}

#[test]
fn the_time_limit_ends_a_run_whose_reader_does_not_read() {
    let desk = Desk::with("board 8 by 8 piece P");
    let mut child = desk.command("list m.puzzle --time-limit 1").spawn().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let desk = Desk::with("board 8 by 8 piece P");
    let mut child = started(&desk, "list m.puzzle");
    drop(child.stdout.take());
    assert_eq!(Run::from(child.wait_with_output().unwrap()).exits(0).err, "");
}

#[test]
fn a_closed_pipe_hides_no_failure_and_loses_no_file() {
    let desk = Desk::with("board 2 by 2 piece P claim \"wrong\": total is 15");
    desk.run("split queens --parts 3 -o job").exits(0);
    for (arguments, status) in [
        ("check m.puzzle", 1),
        ("merge job", 3),
        ("work job", 0),
        ("merge job", 0),
        ("solve queens --svg q.svg", 0),
    ] {
        let (reader, closed) = std::io::pipe().unwrap();
        drop(reader);
        Run::from(desk.command(arguments).stdout(closed).output().unwrap()).exits(status);
    }
    assert!(desk.read("q.svg").starts_with("<svg"));
}

#[cfg(unix)]
fn send(signal: &str, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_stops_a_run_and_marks_the_answer_unless_it_was_ignored() {
    for (signal, status) in [("HUP", 129), ("INT", 130), ("TERM", 143)] {
        for (disposition, limit, status) in [("default", "600", status), ("ignore", "2", 3)] {
            let mut command = std::process::Command::new("env");
            command.arg(format!("--{disposition}-signal={signal}")).arg(env!("CARGO_BIN_EXE_dudeney"));
            command.args(["sweep", "queens", "n=4,30", "--json", "--time-limit", limit]);
            let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
            BufReader::with_capacity(1, child.stdout.as_mut().unwrap())
                .read_line(&mut String::new())
                .unwrap();
            // `timeout` sends it twice too.
            send(signal, &child);
            send(signal, &child);
            let rows = Run::from(child.wait_with_output().unwrap()).exits(status).records();
            assert_eq!(rows.last().unwrap()["status"], "stopped");
        }
    }
}

/// With a large `n`, grounding this or refereeing a board takes far longer than a command has to stop, and never looks at the time.
const SLOW: &str = "param n = 3000 board 2 by 2 piece P
    require count(P) <= sum(sum((i * j) % 7 for i in 1..n) for j in 1..n) + 9
    claim \"all\": total is 16";

#[test]
fn a_run_that_is_stopped_while_grounding_still_reports() {
    let desk = Desk::with(SLOW);
    let stopped = |command: &str| {
        desk.run(&format!("{command} --work-limit 1000000000000 --time-limit 1 -p n=30000")).exits(3)
    };
    for command in ["solve", "solve --unique", "count", "explain"] {
        assert_eq!(stopped(&format!("{command} m.puzzle --json")).record()["status"], "stopped");
    }
    stopped("list m.puzzle").complains("stopped after 0");
    stopped("sweep m.puzzle n=1,2,30000 --oeis total").prints("16, 16\n").complains("n = 30000");
    desk.write("quick.puzzle", "board 1 by 1 piece P claim \"both\": total is 2");
    desk.write("slow.puzzle", &SLOW.replace("3000", "30000"));
    let book = "book quick.puzzle slow.puzzle -o site --work-limit 1000000000000 --time-limit 2";
    desk.run(book).exits(3).prints("2 claims: 1 holds, 1 not checked");
    assert!(desk.read("site/quick.html").contains("verdict holds"));
}

#[test]
#[cfg(unix)]
fn a_stopped_run_gives_its_board_however_long_the_referee_takes() {
    let desk = Desk::with(&format!("{SLOW} require count(P) <= 3 maximize count(P)"));
    // It finds the empty board, and has the run stopped when it is asked for a better one.
    let solver = "[ -e asked ] && kill -TERM $PPID && exec sleep 600
        touch asked; echo s SATISFIABLE; echo v -1 -2 -3 -4 0";
    desk.write("solver.sh", solver);
    let run = desk.run("solve m.puzzle --solver 'sh solver.sh' --work-limit 1000000000000 --json");
    let answer = run.exits(143).record();
    assert_eq!(
        [&answer["best"], &answer["bound"], &answer["solution"]],
        [&json!(0), &json!(4), &json!({"P": []})]
    );
}

#[test]
fn the_drafts_of_dead_runs_are_cleared_and_those_of_live_ones_kept() {
    let desk = Desk::new();
    let names = [
        ".dudeney-draft-Dead0001/draft",
        ".dudeney-draft-Dead0001/.lock",
        ".dudeney-draft-Live0001/.lock",
        ".dudeney-config",
    ];
    names.iter().for_each(|name| desk.write(name, "half"));
    let live = std::fs::File::options().write(true).open(desk.path(names[2])).unwrap();
    live.lock().unwrap();
    desk.run("export queens --format opb -o f.opb").exits(0);
    assert_eq!(names.map(|name| desk.path(name).exists()), [false, false, true, true]);
}

#[test]
#[cfg(target_os = "linux")]
fn an_output_that_cannot_be_written_is_refused_before_the_search() {
    let desk = Desk::with(ARMIES);
    for command in [
        "prove m.puzzle -o",
        "split m.puzzle --parts 9 -o",
        "solve m.puzzle --checkpoint",
        "export m.puzzle --format lp -o",
    ] {
        desk.run(&format!("{command} /proc/nowhere --time-limit 1.5")).exits(2).complains("cannot write");
    }
}

#[test]
#[cfg(unix)]
fn a_file_that_is_being_written_does_not_outlive_a_signal() {
    // The count of colours settles this at once, but the proof does not use it.
    let desk = Desk::with("board 9 by 9 route R = knight closed require R == squares");
    let mut child = desk.command("prove m.puzzle --format drat -o c").spawn().unwrap();
    let is_begun = || desk.path("c").read_dir().is_ok_and(|mut entries| entries.next().is_some());
    while !is_begun() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    send("TERM", &child);
    Run::from(child.wait_with_output().unwrap()).exits(143);
    assert!(!is_begun());
}
