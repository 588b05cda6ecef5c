//! Certificates in parts. The optima are from OEIS A075458 and A250000, and the count from A000170.

use std::fs;

use itertools::Itertools;
use serde_json::json;

use super::{contents, split};
use crate::desk::{Desk, Run};

const GUARDS: &str = "queen-domination -p n=8";

/// A desk with a certificate of four parts in `c`.
fn merged(model: &str) -> Desk {
    let desk = split(&format!("{model} --prove --parts 4"));
    desk.run("work job").exits(0);
    desk.run("merge job -o c").exits(0).prints("dudeney verify c");
    desk
}

#[test]
fn parts_done_in_any_order_make_one_certificate() {
    let desk = split("peaceable-queens -p n=7 --prove --parts 3");
    desk.run("work job --part 3").exits(0).prints("part 3 of 3 done");
    desk.run("work job --part 3").exits(0).complains("part 3 was done already");
    desk.run("work job --part 4").exits(2).complains("has the parts 1 to 3");
    assert_eq!(desk.run("merge job --json").exits(3).record()["missing"], json!([1, 2]));
    desk.run("work job --threads 2").exits(0);
    desk.run("merge job").exits(0);
    for threads in [1, 3] {
        let verified =
            desk.run(&format!("verify job/certificate --json --threads {threads}")).exits(0).record();
        assert_eq!(verified["optimum"], 7);
    }
}

#[test]
fn every_sort_of_claim_can_be_split() {
    for (model, words) in [
        ("queens --count", "exactly 92 solutions"),
        ("queens", "Some placement obeys the rules"),
        ("queens -p n=3", "No placement"),
        ("319", "is 14"),
    ] {
        merged(model).run("verify c").exits(0).prints(words);
    }
}

#[test]
fn a_part_that_is_missing_doubled_or_swapped_is_rejected() {
    let desk = merged(GUARDS);
    let (proof, other) = (desk.read("c/proof.pbp"), merged("queen-domination -p n=9").read("c/proof.pbp"));
    let sections = |proof: &str| -> Vec<String> {
        let starts = proof
            .match_indices("% part ")
            .chain(proof.match_indices("% the parts cover"))
            .map(|found| found.0);
        [0].into_iter()
            .chain(starts)
            .chain([proof.len()])
            .tuple_windows()
            .map(|(a, b)| proof[a..b].into())
            .collect()
    };
    let (own, other) = (sections(&proof), sections(&other));
    assert_eq!(own.len(), 6);
    let refused = |sections: &[&str], reason: &str| {
        desk.write("c/proof.pbp", &sections.concat());
        for threads in [1, 4] {
            desk.run(&format!("verify c --threads {threads}")).exits(1).complains(reason);
        }
    };
    for order in [&[0, 1, 2, 4, 5][..], &[0, 1, 2, 2, 3, 4, 5], &[0, 2, 1, 3, 4, 5], &[0, 1, 2, 3, 5]] {
        refused(
            &order.iter().map(|&index| &*own[index]).collect_vec(),
            "a part is missing, doubled or out of place",
        );
    }
    // With the marks put right, it is the checker that finds a gap in the cover, or a step that does not follow.
    let unproved = "% part 2 of 4\nrup >= 1;\n";
    for second in ["% part 2 of 4\n", &own[1].replace("part 1 of", "part 2 of"), &other[2], unproved] {
        refused(&[&own[0], &own[1], second, &own[3], &own[4], &own[5]], "does not prove the claim");
    }
}

#[test]
fn a_damaged_or_misplaced_result_is_named_and_done_again() {
    let desk = merged(GUARDS);
    let proof = desk.read("c/proof.pbp");
    desk.write("job/results/1.pbp", "rup >= 1;\n");
    fs::copy(desk.path("job/results/2.json"), desk.path("job/results/3.json")).unwrap();
    desk.run("merge job -o c").exits(2).complains("1.pbp is damaged").complains("3.json belongs to part 2");
    assert_eq!(desk.run("work job --json").exits(0).records().len(), 2);
    desk.run("merge job -o c").exits(0);
    assert!(desk.read("c/proof.pbp") == proof);
}

#[test]
fn a_proof_that_is_killed_resumes() {
    let desk = split("queen-domination -p n=11 --prove --parts 60");
    let command = "prove queen-domination -p n=11 -o c --checkpoint job --threads 1";
    let mut child = desk.command(command).spawn().unwrap();
    while !desk.path("job/results/2.json").exists() {
        assert!(child.try_wait().unwrap().is_none() || desk.path("job/results/2.json").exists());
        std::thread::yield_now();
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    let first = desk.read("job/results/1.json");
    desk.run(command).exits(0);
    assert_eq!(desk.read("job/results/1.json"), first, "it records the time that it took");
    desk.run("verify c").exits(0).prints("is 5");
}

#[test]
fn a_checkpoint_serves_only_its_own_claim() {
    let desk = Desk::new();
    desk.run(&format!("prove {GUARDS} -o c --checkpoint job")).exits(0);
    desk.run("verify c").exits(0).prints("is 5");
    let before = contents(&desk.path("job"));
    desk.run("prove queen-domination -p n=7 -o d --checkpoint job")
        .exits(2)
        .complains("n = 8, not with n = 7");
    desk.run(&format!("prove {GUARDS} --count -o c --checkpoint job")).exits(2).complains("not to count");
    desk.run(&format!("prove {GUARDS} --format drat -o c --checkpoint job")).exits(2).complains("no parts");
    assert!(contents(&desk.path("job")) == before);
}

#[test]
fn a_certificate_may_share_a_folder_with_its_job() {
    for (certificate, job) in [("c", "c"), ("c", "c/job"), ("job/c", "job")] {
        let desk = Desk::new();
        for _ in 0..2 {
            desk.run(&format!("prove queens -p n=3 -o {certificate} --checkpoint {job}")).exits(0);
        }
    }
    merged("queens -p n=3").run("prove queens -o c").exits(2).complains("another puzzle");
}

/// The workers have a limit that is too low for the model, as the default is for a large one.
#[test]
fn a_job_keeps_the_limit_on_work_that_it_was_split_with() {
    for (question, answer) in [("", "92"), ("--prove", "verify job/certificate --work-limit 1000000000")] {
        let desk = split(&format!("queens {question} --parts 2 --work-limit 1e9"));
        let run =
            |command| Run::from(desk.command(command).env("DUDENEY_WORK_LIMIT", "10").output().unwrap());
        run("count queens").exits(2).complains("steps of work");
        run("work job").exits(0);
        run("merge job").exits(0).prints(answer);
    }
}
