//! A scratch folder in which to run the binary.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub struct Desk(TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

/// Runs a command that needs no files.
pub fn run(arguments: &str) -> Run {
    Desk::new().run(arguments)
}

impl Desk {
    pub fn new() -> Desk {
        Desk(TempDir::new().unwrap())
    }

    /// A desk with the model in `m.puzzle`.
    pub fn with(model: &str) -> Desk {
        let desk = Desk::new();
        desk.write("m.puzzle", model);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The arguments are split as a shell would split them.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dudeney"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command
            .env_remove("CLICOLOR_FORCE")
            .env_remove("CLICOLOR")
            .env_remove("NO_COLOR")
            .env_remove("COLUMNS");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.feed(arguments, "")
    }

    /// What a terminal would be sent.
    pub fn in_colour(&self, arguments: &str) -> String {
        Run::from(self.command(arguments).env("CLICOLOR_FORCE", "1").output().unwrap()).exits(0).out
    }

    pub fn feed(&self, arguments: &str, input: &str) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Run {
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { status: output.status.code(), out, err }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Run {
        assert_eq!(self.status, Some(status), "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn prints(self, words: &str) -> Run {
        assert!(self.out.contains(words), "no {words:?} in:\n{}", self.out);
        self
    }

    #[track_caller]
    pub fn complains(self, words: &str) -> Run {
        assert!(self.err.contains(words), "no {words:?} in:\n{}", self.err);
        self
    }

    pub fn records(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn record(&self) -> Value {
        let mut records = self.records();
        assert_eq!(records.len(), 1, "{self:?}");
        records.remove(0)
    }
}

/// One field of each object.
pub fn column<'a>(records: impl IntoIterator<Item = &'a Value>, key: &str) -> Value {
    records.into_iter().map(|record| record[key].clone()).collect()
}
