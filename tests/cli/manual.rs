//! Runs what the README and the manual show.
//!
//! A block fenced as `puzzle NAME` or `text NAME` is saved under that name. In a `console` block, each `$ dudeney ...` (or
//! `$ echo ... | dudeney ...`) must print what follows it, times and the engine's name aside. In an `sh` block, each
//! `dudeney ...` must answer. Lines that need another program are left to the tests of that program.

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
        let words = line.split_whitespace().collect_vec();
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
