//! What a sceptic must read to trust `verify` or an export holds no solver.

use std::fs;
use std::path::Path;

/// Gives the number of files that were read.
fn assert_no_solver(folder: &Path) -> usize {
    let read = |path: &Path| {
        if path.is_dir() {
            return assert_no_solver(path);
        } else if path.extension().is_none_or(|end| end != "rs") || path.ends_with("tests.rs") {
            return 0;
        }
        // `Projection` only projects a placement on the sets that tell solutions apart.
        let text = fs::read_to_string(path).unwrap().replace("crate::answer::Projection;", "");
        for solver in
            ["crate::engine", "crate::prover", "crate::answer", "crate::job", "varisat::", "microlp::"]
        {
            assert!(!text.contains(solver), "{} uses {solver}", path.display());
        }
        1
    };
    folder.read_dir().unwrap().map(|entry| read(&entry.unwrap().path())).sum()
}

#[test]
fn checking_and_exporting_import_no_solver() {
    for stage in ["certificate", "export", "encode", "referee"] {
        assert!(
            assert_no_solver(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(stage)) > 0,
            "{stage}"
        );
    }
}

/// Stored certificates must not depend on what is tuned for speed.
#[test]
fn checking_imports_no_heuristic() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/certificate");
    for entry in folder.read_dir().unwrap().chain(folder.join("version_1").read_dir().unwrap()) {
        let path = entry.unwrap().path();
        let text = if path.is_file() { fs::read_to_string(&path).unwrap() } else { continue };
        for heuristic in ["presolve", "encode::cnf", "Cnf", "Clausal", "export::export", "runtime"] {
            assert!(!text.contains(heuristic), "{} uses {heuristic}", path.display());
        }
    }
}
