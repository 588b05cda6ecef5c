//! Stored jobs finish, whatever has become of the prover. The figures are from OEIS A000170, A002562 and A075458, and
//! the pentominoes' are Haselgrove's.

use serde_json::{Value, json};

use super::{assert_counts, contents, copy_of, finish, reseal};
use crate::desk::Desk;

const FIRST: &str = "1affbab/proof-job-domination";
const SECOND: &str = "format-2/proof-job-domination";

/// Gives the parts that it had to do.
#[track_caller]
fn certify(desk: &Desk, optimum: i64) -> Value {
    let done = desk.run("work job --json --threads 1").exits(0).records();
    desk.run("merge job -o c").exits(0);
    assert_eq!(desk.run("verify c --json").exits(0).record()["optimum"], optimum);
    done.iter().map(|record| record["part"].clone()).collect()
}

/// Edits a proof's manifest, and has the result of part 2 go with it.
fn edit_manifest(desk: &Desk, edit: impl FnOnce(&mut Value)) {
    reseal(desk, "job/proof.json", edit);
    let manifest: Value = serde_json::from_str(&desk.read("job/proof.json")).unwrap();
    reseal(desk, "job/results/2.json", |receipt| receipt["job"] = manifest["sha256"].clone());
}

#[test]
fn stored_counts_finish() {
    assert_counts(&finish(&copy_of("1affbab/job-pentominoes")), 9356, 2339);
    assert_counts(&finish(&copy_of("format-2/job-eight-queens")), 92, 12);
}

#[test]
fn a_checkpoint_outlives_the_wording_of_a_built_in_model() {
    let desk = copy_of("4a44678/job-ten-queens");
    assert_counts(&desk.run("count queens -p n=10 --checkpoint job --json").exits(0).record(), 724, 92);
    copy_of(FIRST).run("prove queen-domination -p n=9 -o c --checkpoint job").exits(0).prints("is 5");
}

#[test]
fn a_proof_job_of_version_1_finishes_with_its_own_board() {
    let desk = copy_of(FIRST);
    certify(&desk, 5);
    let manifest: Value = serde_json::from_str(&desk.read("job/proof.json")).unwrap();
    assert_eq!(manifest["solutions"], desk.read("c/solutions.txt"));
}

/// Another digest, and a method that we do not know, are what a change to the prover looks like.
#[test]
fn a_proof_job_of_version_1_is_split_again_by_another_prover() {
    for method in [None, Some(json!({"forgotten": 1}))] {
        let desk = copy_of(FIRST);
        edit_manifest(&desk, |manifest| {
            manifest["cubes_sha256"] = "0".repeat(64).into();
            manifest["method"] = method.unwrap_or(manifest["method"].clone());
        });
        let before = contents(&desk.path("job"));
        desk.run("merge job")
            .exits(2)
            .complains("2.json was written by a dudeney that split the proof in another");
        assert!(contents(&desk.path("job")) == before);
        assert_eq!(certify(&desk, 5), json!([1, 2, 3, 4]));
    }
}

#[test]
fn a_proof_job_of_version_2_keeps_its_finished_parts_under_another_prover() {
    let edits: [fn(&mut Value); 3] = [
        |_| (),
        |split| split["head"] = format!("{}% Another prover's.\n", split["head"].as_str().unwrap()).into(),
        |split| split["method"] = "forgotten".into(),
    ];
    for edit in edits {
        let desk = copy_of(SECOND);
        reseal(&desk, "job/split.json", edit);
        assert_eq!(certify(&desk, 4), json!([1, 3]));
    }
}

#[test]
fn a_split_that_is_damaged_or_has_other_counters_is_made_again() {
    let desk = copy_of(SECOND);
    desk.write("job/split.json", "{");
    certify(&desk, 4);
    let desk = copy_of(SECOND);
    let strategy = json!({"branching": "narrowest", "all_gates": false});
    reseal(&desk, "job/split.json", |split| split["method"] = json!({"cube_and_conquer": strategy}));
    certify(&desk, 4);
}

#[test]
fn a_users_file_is_not_replaced_by_a_split() {
    let desk = copy_of(FIRST);
    desk.write("job/split.json", "{\"parts\":4}");
    desk.run("work job").exits(2).complains("split.json is in the way");
    assert_eq!(desk.read("job/split.json"), "{\"parts\":4}");
}
