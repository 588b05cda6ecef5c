//! Every target on its seeds, whole and damaged.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use itertools::Itertools;

use super::feed;

/// Cuts, copies and replaces a few pieces of a text.
fn damaged(rng: &mut Rng, text: &str) -> String {
    let spare = "( ) [ ] { } , \" \"\"\" # \n .. - ^ / % * 0 -1 99 9223372036854775807 for in if not true Q a1 z9:9 é ♛ ≤ \0 \r : | +";
    let mut pieces = text.split_inclusive(|c: char| !c.is_alphanumeric()).collect_vec();
    for _ in 0..rng.usize(1..=3) {
        let (at, other) = (rng.usize(..pieces.len()), pieces[rng.usize(..pieces.len())]);
        let spare = rng.choice(spare.split(' ').collect_vec()).unwrap();
        match rng.u8(..5) {
            0 => pieces[at] = "",
            1 => pieces[at] = other,
            2 => pieces[at] = spare,
            3 => pieces.insert(at, other),
            _ => pieces.insert(at, spare),
        }
    }
    pieces.concat()
}

/// The text of a file, or of each in a folder.
fn seeds(path: &Path) -> Vec<String> {
    match fs::read_dir(path) {
        Ok(entries) => {
            entries.map(|entry| entry.unwrap().path()).sorted().flat_map(|path| seeds(&path)).collect()
        }
        Err(_) => vec![fs::read_to_string(path).unwrap()],
    }
}

#[test]
fn damaged_input_is_read_or_refused() {
    let mut rng = Rng::with_seed(4);
    for line in include_str!("../../fuzz/targets.tsv").lines() {
        let (target, path) = line.split_once('\t').unwrap();
        let seeds = seeds(&Path::new(env!("CARGO_MANIFEST_DIR")).join(path));
        seeds.iter().for_each(|seed| assert!(feed(target, seed.as_bytes()), "{target} refuses {seed}"));
        let rounds = if ["position", "answer"].contains(&target) { 10_000 } else { 500 };
        let refused = (0..rounds).filter(|_| {
            let seed = rng.choice(&seeds).unwrap();
            !feed(target, damaged(&mut rng, seed).as_bytes())
        });
        assert!((rounds / 10..rounds).contains(&refused.count()), "{target}");
    }
}
