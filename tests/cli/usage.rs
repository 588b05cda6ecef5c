//! Help, bad input and files.

use crate::desk::{Desk, column, run};

#[test]
fn the_help_changes_only_on_purpose() {
    let commands =
        ["solve", "count", "list", "check", "snapshot", "models", "judge", "explain", "sweep", "book"];
    let help = commands.map(|command| run(&format!("{command} --help")).exits(0).out);
    insta::assert_snapshot!("help", help.join("\n"));
}

fn commands() -> Vec<String> {
    let help = run("--help").out;
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line[2..].split(' ').next());
    let commands: Vec<String> = names.filter(|name| !["", "help"].contains(name)).map(String::from).collect();
    assert!(commands.len() > 9, "{help}");
    commands
}

#[test]
fn every_command_has_an_example() {
    for command in commands() {
        run(&format!("{command} --help")).exits(0).prints("Example").prints(&format!(" dudeney {command} "));
    }
}

#[test]
fn the_man_page_has_every_command_with_its_options() {
    let page = run("man").exits(0).out.replace("\\-", "-");
    for command in commands() {
        let section = page.split("\n.SH ").find(|text| text.starts_with(&format!("\"dudeney {command}\"")));
        let help = run(&format!("{command} -h")).out;
        for option in help.split([' ', '\n', ',', ';', '`']).filter(|word| word.starts_with("--")) {
            assert!(section.is_some_and(|text| text.contains(option)), "{command} {option}");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn bash_completes_an_options_value() {
    let typed = "COMP_WORDS=(dudeney solve --engine s) COMP_CWORD=3; _dudeney dudeney s --engine";
    let script = format!("{}\n{typed}; echo ${{COMPREPLY[@]}}", run("completions bash").exits(0).out);
    let offered = std::process::Command::new("bash").args(["-c", &script]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&offered.stdout), "sat search\n");
}

#[test]
fn bad_input_exits_2_and_names_the_cause() {
    let desk = Desk::with("board 4 by 4\npiece Q = quen\n");
    for (arguments, cause) in [
        ("solve", "<MODEL>"),
        ("solve m.puzzle", "m.puzzle:2"),
        ("solve absent.puzzle", "absent.puzzle"),
        ("solve queens -p n", "NAME=VALUE"),
        ("solve queens -p n=eight", "`eight`"),
        ("solve queens -p n=4..8", "sweep"),
        ("solve queens -p size=4", "size"),
        ("solve queens --case absent", "absent"),
        ("solve queens --threads 0", "1 or more"),
        ("solve queens --time-limit -1", "seconds"),
        ("solve queens --time-limit nan", "seconds"),
        ("solve queens --engine mip --solver cadical", "--engine sat"),
        ("solve queens --bound 3", "objective"),
        ("explain queens --bound 3", "objective"),
        ("solve queens --svg absent/board.svg", "absent/board.svg"),
        ("sweep queens n=8..4", "empty"),
        ("sweep queens 4..8", "NAME=A..B"),
        ("judge queens absent.txt", "absent.txt"),
        ("check --only absent.", "no claim"),
        ("check queens-symmetry --case absent", "one of mirrored, a,"),
        ("solve queens --svg .", "is a directory"),
        ("solve queens --svg m.puzzle/board.svg", "m.puzzle/board.svg"),
        ("prove queens -o m.puzzle/proof", "m.puzzle is a file"),
    ] {
        assert_eq!(desk.run(arguments).exits(2).complains(cause).out, "", "{arguments}");
    }
}

#[test]
fn a_built_in_model_can_be_copied_to_a_path_with_spaces() {
    let desk = Desk::new();
    let names = column(&run("models --json").exits(0).records(), "model");
    assert!(names.as_array().unwrap().contains(&"306-crowded-chessboard".into()));
    desk.write("my puzzles/eight queens.puzzle", &run("models queens").exits(0).out);
    let answer = desk.run("solve 'my puzzles/eight queens.puzzle' --json --svg 'my puzzles/a board.svg'");
    assert_eq!(answer.exits(0).record()["model"], "eight queens");
    assert!(desk.read("my puzzles/a board.svg").starts_with("<svg"));
}

#[test]
fn a_run_that_fails_spoils_no_earlier_file() {
    let desk = Desk::new();
    desk.run("solve queens -p n=4 --svg board.svg").exits(0);
    let earlier = desk.read("board.svg");
    desk.run("solve queens -p n=3 --svg board.svg").exits(0).complains("not written");
    desk.run("solve queens -p m=3 --svg board.svg").exits(2);
    assert_eq!(desk.read("board.svg"), earlier);
    desk.run("solve queens --svg board.svg").exits(0);
    assert!(desk.read("board.svg").contains("n = 8"));
    assert_eq!(desk.path("").read_dir().unwrap().count(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let desk = Desk::new();
    desk.run("solve queens --svg /dev/full").exits(2).complains("cannot write /dev/full");
    let full = std::fs::File::create("/dev/full").unwrap();
    let run = crate::desk::Run::from(desk.command("solve queens").stdout(full).output().unwrap());
    run.exits(2).complains("cannot write to standard output");
}

#[test]
fn standard_output_may_be_named_as_a_file() {
    let desk = Desk::new();
    desk.write("log", "earlier\n");
    let log = std::fs::File::options().append(true).open(desk.path("log")).unwrap();
    assert!(
        desk.command("export queens --format opb -o /dev/stdout").stdout(log).status().unwrap().success()
    );
    assert!(desk.read("log").starts_with("earlier\n* #variable"));
    desk.run("solve queens --svg -").exits(0).prints("<svg");
}

#[test]
fn absurdly_many_threads_are_harmless() {
    run(&format!("count queens -p n=11 --threads {}", usize::MAX)).exits(0).prints("2680");
}

#[test]
fn too_many_shifts_are_refused_only_where_classes_need_them() {
    let desk = Desk::with("board 300 by 300 torus piece P symmetry shifts require count(P) == 0");
    desk.run("count m.puzzle").exits(2).complains("the limit of 50,000,000 symmetries times variables");
    desk.run("solve m.puzzle").exits(0);
}

#[test]
fn a_count_of_two_grows_no_faster_than_the_board() {
    let desk = Desk::with("board 60 by 60 piece P require count(P) >= 2");
    assert!(desk.run("export m.puzzle --format dimacs").exits(0).out.len() < 200 * 60 * 60);
}

#[test]
fn an_empty_colour_setting_counts_as_unset() {
    let is_coloured = |force| {
        let output = Desk::new().command("solve queens").env("CLICOLOR_FORCE", force).output().unwrap();
        output.stdout.contains(&0x1b)
    };
    assert_eq!(["", "0", "1"].map(is_coloured), [false, false, true]);
}

/// `cargo install --git` looks for packages in every folder that is not hidden, and refuses to choose.
#[test]
fn the_repository_shows_cargo_one_package() {
    let root = std::fs::read_dir(env!("CARGO_MANIFEST_DIR")).unwrap().flatten();
    let packages: Vec<_> =
        root.map(|entry| entry.path().join("Cargo.toml")).filter(|path| path.exists()).collect();
    assert!(packages.is_empty(), "{packages:?}");
}
