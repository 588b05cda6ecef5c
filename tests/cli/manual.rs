//! Runs what the manual shows.
//!
//! A block fenced as `puzzle NAME` is saved under that name. In a `console` block, each `$ dudeney ...` (or
//! `$ echo ... | dudeney ...`) must print what follows it, times and the engine's name aside.

use itertools::Itertools;

use crate::desk::Desk;

fn follow(page: &str) {
    let (desk, mut commands) = (Desk::new(), 0);
    for block in page.split("```").skip(1).step_by(2) {
        let (fence, body) = block.split_once('\n').unwrap();
        if let Some(name) = fence.strip_prefix("puzzle ") {
            desk.write(name, body);
        }
        for exchange in format!("\n{body}").split("\n$ ").skip(1).filter(|_| fence == "console") {
            let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
            let (input, arguments) = command.split_once("dudeney ").unwrap();
            let run = desk.feed(arguments, input.trim_start_matches("echo ").trim_end_matches("| "));
            let printed = run.out + &run.err;
            assert_eq!(steady(&printed), steady(shown), "`{command}` printed:\n{printed}");
            commands += 1;
        }
    }
    assert!(commands > 0);
}

/// Each line's words, less those that change from run to run.
fn steady(output: &str) -> Vec<String> {
    let line = |line: &str| {
        let line = if line.starts_with("status:") { line.split(" (").next().unwrap() } else { line };
        let words = line.split_whitespace().collect_vec();
        words[..words.len() - if words.last() == Some(&"s") { 2 } else { 0 }].join(" ")
    };
    output.trim_end().lines().map(line).collect()
}

#[test]
fn the_tutorial_is_true() {
    follow(include_str!("../../docs/tutorial.md"));
}

#[test]
fn the_page_on_the_command_line_is_true() {
    follow(include_str!("../../docs/cli.md"));
}
