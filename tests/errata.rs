//! `docs/errata.md` explains every misprint, with the right figures, and nothing else.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Erratum {
    id: String,
    printed: String,
    value: String,
}

impl Erratum {
    fn new(id: &str, printed: &str, value: &str) -> Erratum {
        Erratum { id: id.into(), printed: printed.into(), value: value.into() }
    }

    /// From an item's first line, such as ``- `302.tiles` is 62, printed as 32.``, and its second, which says why.
    fn of_item(line: &str, why: &str) -> Option<Erratum> {
        let (id, figures) = line.strip_prefix("- `")?.split_once("` is ")?;
        let (value, printed) = figures.strip_suffix('.')?.split_once(", printed as ")?;
        assert!(why.starts_with("  "), "no explanation: {line}");
        Some(Erratum::new(id, printed, value))
    }

    /// From a snapshot's line such as `302.tiles = 62 (printed as 32)`.
    fn of_snapshot(line: &str) -> Option<Erratum> {
        let (claim, printed) = line.strip_suffix(')')?.split_once(" (printed as ")?;
        let (id, value) = claim.split_once(" = ")?;
        Some(Erratum::new(id, printed, value))
    }
}

/// The misprints that `tests/relatives.rs` shows, since they belong to no model.
const OF_WORDS: [[&str; 3]; 4] = [
    ["relatives.quarter-turn-third", "1", "8"],
    ["relatives.chain-steps-wrong", "0", "1"],
    ["relatives.chain3-transpose", "53847162", "46152837"],
    ["symmetry.generated-order", "8", "4"],
];

/// Another test keeps the snapshots equal to what the models compute.
#[test]
fn the_page_lists_exactly_the_misprints() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut known = BTreeSet::from(OF_WORDS.map(|[id, printed, value]| Erratum::new(id, printed, value)));
    for entry in fs::read_dir(root.join("snapshots")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "snap") {
            known.extend(fs::read_to_string(path).unwrap().lines().filter_map(Erratum::of_snapshot));
        }
    }
    let page = fs::read_to_string(root.join("docs/errata.md")).unwrap();
    let pairs = page.lines().zip(page.lines().skip(1));
    let listed: BTreeSet<Erratum> = pairs.filter_map(|(line, why)| Erratum::of_item(line, why)).collect();
    assert_eq!(Vec::from_iter(known.difference(&listed)), [] as [&Erratum; 0], "missing from docs/errata.md");
    assert_eq!(Vec::from_iter(listed.difference(&known)), [] as [&Erratum; 0], "in no snapshot");
}
