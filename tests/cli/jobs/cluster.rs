//! Jobs on a real Slurm, and under GNU parallel.

use std::fs;
use std::process::Command;

use serde_json::Value;

use super::{assert_counts, split};
use crate::desk::{Desk, Run};

fn require(program: &str, packages: &str) {
    let is_there = Command::new(program).arg("--version").output().is_ok();
    assert!(is_there, "{program} is missing: apt-get install --no-install-recommends {packages}");
}

/// Runs a shell command with a cluster up, and merges the job in `folder`.
fn on_slurm(desk: &Desk, script: &str, folder: &str) -> Value {
    require("sbatch", "slurmctld slurmd slurm-client munge iproute2");
    let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/with-slurm"));
    let run = Run::from(command.args(["bash", "-ec", script]).current_dir(desk.path(".")).output().unwrap());
    let logs = fs::read_to_string(desk.path("slurm-1.out")).unwrap_or_default();
    assert_eq!(run.status, Some(0), "{run:?}\n{logs}");
    desk.run(&format!("merge '{folder}' --json")).exits(0).record()
}

#[test]
#[ignore = "needs Slurm, and root"]
fn slurm_counts_14_queens_in_a_folder_that_was_moved() {
    let desk = split("queens -p n=14 --parts 8");
    fs::rename(desk.path("job"), desk.path("moved job")).unwrap();
    assert_counts(&on_slurm(&desk, "sbatch --wait 'moved job/slurm.sh'", "moved job"), 365_596, 45_752);
}

#[test]
#[ignore = "needs Slurm, and root"]
fn slurm_finds_and_counts_the_best_of_no_316() {
    let answer = on_slurm(&split("316 --parts 6"), "sbatch --wait job/slurm.sh", "job");
    assert_eq!(answer["optimum"], 11);
    assert_counts(&answer, 48, 7);
}

/// Slurm accepts the script as written. It is then run in two tasks, one of which is requeued mid-way.
/// On a busy machine that task has been seen not to run again; the script is then resubmitted, as the manual says.
#[test]
#[ignore = "needs Slurm, and root"]
fn slurm_takes_more_parts_than_an_array_holds_and_may_requeue() {
    let script = "
        sbatch --test-only job/slurm.sh
        id=$(sbatch --parsable --array=1-2 job/slurm.sh)
        timeout 300 sh -c 'until [ -e job/results/1.json ]; do sleep 0.01; done'
        scontrol requeue ${id}_1
        for _ in $(seq 100); do squeue --noheader --job ${id}_1 --format=%t | grep -q PD && break; sleep 0.2; done
        sleep 2
        scontrol update JobId=${id}_1 StartTime=now || true
        while squeue --noheader | grep -q .; do sleep 0.2; done
        [ -e job/results/1099.json ] || sbatch --wait --array=1-2 --output=slurm-$id.out job/slurm.sh";
    let desk = split("queens -p n=10 --parts 1100");
    assert_counts(&on_slurm(&desk, script, "job"), 724, 92);
    assert!(desk.read("slurm-2.out").contains("part 1 was done already"));
}

#[test]
#[ignore = "needs GNU parallel"]
fn gnu_parallel_does_the_parts_by_the_line_in_the_manual() {
    require("parallel", "parallel");
    let manual = include_str!("../../../docs/long-runs.md");
    let line = manual.lines().find(|line| line.contains("| parallel ")).unwrap();
    let line = line.replace("dudeney", &shlex::try_quote(env!("CARGO_BIN_EXE_dudeney")).unwrap());
    let desk = split("queens -p n=11 --parts 100");
    Run::from(Command::new("sh").args(["-c", &line]).current_dir(desk.path(".")).output().unwrap()).exits(0);
    assert_counts(&desk.run("merge job --json").exits(0).record(), 2680, 341);
}

/// Runs the script as Slurm would, with `echo` for the program.
#[test]
#[cfg(unix)]
fn a_resubmitted_index_does_the_same_parts_as_before() {
    let desk = split("queens -p n=6 --parts 10");
    let parts = |index: usize, array: &[usize]| {
        let mut task = Command::new("bash");
        task.args(["job/slurm.sh", "job"]).current_dir(desk.path(".")).env("DUDENEY", "echo");
        for (name, value) in
            [("ID", index), ("MIN", array[0]), ("MAX", array[array.len() - 1]), ("COUNT", array.len())]
        {
            task.env(format!("SLURM_ARRAY_TASK_{name}"), value.to_string());
        }
        let run = Run::from(task.output().unwrap()).exits(0);
        run.out.lines().map(|line| line.split(' ').nth(2).unwrap().parse().unwrap()).collect::<Vec<usize>>()
    };
    assert_eq!(parts(3, &[3]), [3]);
    assert_eq!(parts(2, &[1, 2, 3, 4]), [2, 6, 10]);
    assert_eq!(parts(2, &[2]), [2, 6, 10]);
    assert_eq!(parts(1, &[1]), [1, 5, 9]);
    assert_eq!(parts(3, &[1, 3]), [3, 7]);
    assert_eq!(parts(2, &[1, 2]), [2, 4, 6, 8, 10]);
}

/// A script stands in for the interpreter, and shows how it is started.
#[test]
#[cfg(unix)]
fn a_job_that_python_split_is_done_by_its_module() {
    use std::os::unix::fs::PermissionsExt;
    let desk = Desk::new();
    desk.write("my python", "#!/bin/sh\necho \"$@\"\n");
    fs::set_permissions(desk.path("my python"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut split = desk.command("split queens --parts 1 -o job");
    Run::from(split.env("DUDENEY_PYTHON", desk.path("my python")).output().unwrap()).exits(0);
    let mut task = Command::new("bash");
    task.args(["job/slurm.sh", "job"]).current_dir(desk.path(".")).env("SLURM_ARRAY_TASK_ID", "1");
    Run::from(task.output().unwrap()).exits(0).prints("-m dudeney work --part 1");
}
