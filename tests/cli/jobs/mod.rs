//! `split`, `work`, `merge` and `--checkpoint`. Figures for No. 316 are those that its model claims.

mod checkpoint;
mod cluster;
mod damage;
mod parts;
mod proofs;
mod released;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::desk::Desk;

/// A desk with a job in `job`.
fn split(arguments: &str) -> Desk {
    let desk = Desk::new();
    desk.run(&format!("split {arguments} -o job")).exits(0);
    desk
}

/// Does what is left of `job`, and merges it.
#[track_caller]
fn finish(desk: &Desk) -> Value {
    desk.run("work job").exits(0);
    desk.run("merge job --json").exits(0).record()
}

#[track_caller]
fn assert_counts(answer: &Value, total: u64, fundamental: u64) {
    assert_eq!((&answer["total"], &answer["fundamental"]), (&total.into(), &fundamental.into()), "{answer}");
}

/// Every file in a folder, by its path from there, but for the empty ones that are only locked.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (name, path) = (PathBuf::from(entry.file_name()), entry.path());
        match path.is_dir() {
            true if name == Path::new("locks") => {}
            true => files.extend(contents(&path).into_iter().map(|(file, bytes)| (name.join(file), bytes))),
            false => files.extend([(name, fs::read(path).unwrap())]),
        }
    }
    files
}

fn restore(folder: &Path, files: &BTreeMap<PathBuf, Vec<u8>>) {
    let _ = fs::remove_dir_all(folder);
    for (file, bytes) in files {
        fs::create_dir_all(folder.join(file).parent().unwrap()).unwrap();
        fs::write(folder.join(file), bytes).unwrap();
    }
}

/// A copy in `job` of a job that the first release wrote, with some parts done.
fn stored(name: &str) -> Desk {
    copy_of(&format!("4a44678/job-{name}"))
}

/// A copy in `job` of a folder in `tests/released`.
fn copy_of(sample: &str) -> Desk {
    let desk = Desk::new();
    restore(&desk.path("job"), &contents(&crate::released::sample(sample)));
    desk
}

/// Edits a file and puts its checksum right, by the rule in the manual.
fn reseal(desk: &Desk, file: &str, edit: impl FnOnce(&mut Value)) {
    use sha2::{Digest, Sha256};
    let mut record: Value = serde_json::from_str(&desk.read(file)).unwrap();
    record.as_object_mut().unwrap().shift_remove("sha256");
    edit(&mut record);
    let rest = format!("{}\n", &record.to_string()[1..]);
    desk.write(file, &format!("{{\"sha256\":\"{:x}\",\n{rest}", Sha256::digest(&rest)));
}
