//! What earlier releases stored, in `tests/released`, must open for ever.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::desk::{Desk, Run};

pub fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(name)
}

/// The figures are Dudeney's, or from OEIS A000170, A003763, A075458, A250000, A274616 and A331968, or as the
/// sample's model explains. Jobs are finished in `jobs`.
#[test]
fn every_stored_certificate_verifies() {
    let claims = [
        ("4a44678/knight-guards", "optimum", json!(14), true),
        ("4a44678/peaceable-4", "optimum", json!(2), true),
        ("4a44678/rook-tour", "status", json!("proved"), false),
        ("4a44678/six-queens-counted", "total", json!(4), true),
        ("4a44678/three-queens-drat", "status", json!("impossible"), true),
        ("4a44678/two-rooks", "optimum", json!(2), false),
        ("1affbab/counted-drat", "total", json!(4), true),
        ("1affbab/crowded-drat", "optimum", json!(9), true),
        ("1affbab/domination-in-parts", "optimum", json!(5), true),
        ("1affbab/full-drat", "optimum", json!(4), false),
        ("1affbab/mutilated-tiles", "status", json!("impossible"), true),
        ("1affbab/nurikabe-counted", "total", json!(1), true),
        ("1affbab/queen-domination-search", "optimum", json!(5), true),
        ("1affbab/ring-drat", "optimum", json!(8), false),
        ("1affbab/snake-cuts", "optimum", json!(17), false),
        ("1affbab/sudoku-from-text", "total", json!(1), true),
        ("1affbab/triangle-lp", "optimum", json!(7), false),
        ("1affbab/weights-drat", "status", json!("proved"), false),
        ("format-2/counted-in-parts", "total", json!(2), true),
        ("format-2/cycles-by-length", "totals_by", json!({"4": 4, "6": 4, "8": 5}), false),
        ("format-2/kings-by-diagrams", "total", json!(2731), false),
        ("format-2/regions-compressed", "total", json!(218), false),
        ("format-2/domination-drat", "optimum", json!(3), true),
        ("format-2/domination-in-parts", "optimum", json!(3), true),
        ("format-2/five-queens", "status", json!("proved"), true),
        ("format-2/sudoku-from-cells", "total", json!(1), true),
        ("format-2/three-queens-in-parts", "status", json!("impossible"), true),
    ];
    let releases =
        sample("").read_dir().unwrap().flatten().filter_map(|release| release.path().read_dir().ok());
    let stored = releases.flatten().flatten().filter(|entry| entry.path().join("claim.json").exists());
    assert_eq!(stored.count(), claims.len());
    for (name, key, value, is_built_in) in claims {
        let output = Desk::new().command("verify --json").arg(sample(name)).output().unwrap();
        let record = Run::from(output).exits(0).record();
        assert_eq!((&record[key], &record["built_in"]), (&value, &json!(is_built_in)), "{name}");
    }
}
