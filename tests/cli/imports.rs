//! Data flows one way through the stages, and what a sceptic must read holds no solver.

use std::fs;
use std::path::{Path, PathBuf};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The stages in order, from the first column of the table in `docs/architecture.md`.
fn stages() -> Vec<String> {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let rows = page
        .lines()
        .skip_while(|line| !line.starts_with("| stage |"))
        .take_while(|line| line.starts_with('|'));
    let names = rows.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2));
    names.map(str::to_owned).collect()
}

/// Each file of a stage, with its text less comments and tests.
fn sources(path: &Path) -> Vec<(PathBuf, String)> {
    if path.file_stem().unwrap().to_string_lossy().ends_with("tests") {
        return Vec::new();
    } else if path.is_dir() {
        return path.read_dir().unwrap().flat_map(|entry| sources(&entry.unwrap().path())).collect();
    } else if path.extension().is_none_or(|end| end != "rs") {
        return Vec::new();
    }
    let text = fs::read_to_string(path).unwrap();
    let code = text.lines().take_while(|line| !["mod tests {", "#[test]"].contains(line));
    vec![(path.to_owned(), code.filter(|line| !line.trim().starts_with("//")).collect::<Vec<_>>().join("\n"))]
}

fn sources_of(stage: &str) -> Vec<(PathBuf, String)> {
    let folder = root().join("src").join(stage);
    sources(&if folder.is_dir() { folder } else { folder.with_extension("rs") })
}

/// The names that follow `crate::`, also in braces.
fn imports(text: &str) -> Vec<&str> {
    let paths = text.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(group) => group.split('}').next().unwrap().split(',').map(str::trim).collect(),
        None => vec![rest],
    });
    paths.map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()).collect()
}

#[test]
fn each_stage_imports_only_earlier_ones() {
    let stages = stages();
    for entry in root().join("src").read_dir().unwrap() {
        let name = entry.unwrap().path().file_stem().unwrap().to_string_lossy().into_owned();
        assert!(stages.contains(&name) || ["lib", "main"].contains(&&*name), "the table lacks `{name}`");
    }
    for (place, stage) in stages.iter().enumerate() {
        for (path, text) in sources_of(stage) {
            let later =
                imports(&text).into_iter().find(|name| stages[place + 1..].iter().any(|later| later == name));
            assert_eq!(later, None, "{} imports a later stage", path.display());
        }
    }
}

#[test]
fn checking_and_exporting_import_no_solver() {
    let stages = stages();
    let place = |name: &str| stages.iter().position(|stage| stage == name).unwrap();
    for stage in ["referee", "encode", "export", "certificate"] {
        assert!(place(stage) < place("cdcl") && place(stage) < place("engine"), "{stage}");
        for (path, text) in sources_of(stage) {
            assert!(!text.contains("varisat::") && !text.contains("microlp::"), "{}", path.display());
        }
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
