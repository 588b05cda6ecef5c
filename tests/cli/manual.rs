//! Runs what the README and the manual show.
//!
//! A block fenced as `puzzle NAME` or `text NAME` is saved under that name. In a `console` block, each `$ dudeney ...` (or
//! `$ echo ... | dudeney ...`) must print what follows it, but for times, the engine's name and the amounts of
//! `--stats`. In an `sh` block, each `dudeney ...` must answer. Lines that need another program are left to the tests of
//! that program. Every link must lead to a file, and to a heading in it.

use std::fs;
use std::path::Path;

use itertools::Itertools;

use crate::desk::Desk;

/// Gives the number of commands that were run.
fn follow(page: &str) -> usize {
    let (desk, mut commands) = (Desk::new(), 0);
    for block in page.split("```").skip(1).step_by(2) {
        let (fence, body) = block.split_once('\n').unwrap();
        match fence.split_once(' ').unwrap_or((fence, "")) {
            ("puzzle" | "text", name) if !name.is_empty() => desk.write(name, body),
            ("console", _) => commands += compare(&desk, body),
            ("sh", _) => commands += attempt(&desk, body),
            _ => assert!(!body.contains("$ dudeney "), "fence this as `console`:\n{body}"),
        }
    }
    commands
}

fn compare(desk: &Desk, block: &str) -> usize {
    let block = format!("\n{block}");
    let exchanges = block.split("\n$ ").skip(1).collect_vec();
    for exchange in &exchanges {
        let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
        let (input, arguments) = command.split_once("dudeney ").unwrap();
        let run =
            desk.feed(&arguments.replace('\'', ""), input.trim_start_matches("echo ").trim_end_matches("| "));
        let printed = run.out + &run.err;
        assert_eq!(steady(&printed), steady(shown), "`{command}` printed:\n{printed}");
    }
    exchanges.len()
}

fn attempt(desk: &Desk, block: &str) -> usize {
    let commands = block.lines().filter_map(|line| line.strip_prefix("dudeney "));
    let commands = commands.filter(|command| !command.contains("--solver")).collect_vec();
    for command in &commands {
        let (arguments, file) = command.split_once(" > ").unwrap_or((command, ""));
        // A long run is only begun, so it stops, and a merge finds its parts missing.
        if arguments.contains("--checkpoint") || arguments.starts_with("merge ") {
            desk.run(&format!("--time-limit 1 {arguments}")).exits(3);
        } else {
            let run = desk.run(arguments).exits(0);
            // A later command may read it, unless it is outside the desk.
            if !file.is_empty() && !file.contains('/') {
                desk.write(file, &run.out);
            }
        }
    }
    commands.len()
}

/// Each line's words, less those that change from run to run.
fn steady(output: &str) -> Vec<String> {
    let line = |line: &str| {
        let line = if line.starts_with("status:") || line.contains(" grids: ") {
            line.split(" (").next().unwrap()
        } else {
            line
        };
        let is_counter = line.split_at_checked(15).is_some_and(|(amount, name)| {
            amount.trim_start().parse::<u64>().is_ok() && name.starts_with("  ")
        });
        let words = line.split_whitespace().skip(usize::from(is_counter)).collect_vec();
        words[..words.len() - if words.last() == Some(&"s") { 2 } else { 0 }].join(" ")
    };
    output.trim_end().lines().map(line).collect()
}

#[test]
fn the_readme_is_true() {
    assert!(follow(include_str!("../../README.md")) > 5);
}

#[test]
fn every_page_of_the_manual_is_true() {
    let pages = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs")).unwrap();
    let commands: usize = pages.map(|page| follow(&fs::read_to_string(page.unwrap().path()).unwrap())).sum();
    assert!(commands > 20, "only {commands} commands were found");
}

/// The text outside fenced blocks.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// The anchor that GitHub gives a heading.
fn anchor(line: &str) -> Option<String> {
    let title = line.strip_prefix('#')?.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    Some(title.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect())
}

#[test]
fn every_link_leads_somewhere() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|page| page.unwrap().path());
    let others = ["README.md", "CHANGELOG.md", "benches/README.md"].map(|page| root.join(page));
    let mut broken = Vec::new();
    for page in pages.filter(|page| page.extension().is_some_and(|end| end == "md")).chain(others) {
        let text = prose(&page);
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = || prose(&target).lines().filter_map(anchor).any(|found| found == heading);
            if !(target.exists() && (heading.is_empty() || has_heading())) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}
