//! A solver's command: how it is run, and what is made of its answer.

use std::path::Path;
use std::process::{Command, ExitStatus};

use super::child;
use crate::encode::{Reply, reply};
use crate::error::{Error, Result};
use crate::runtime::Control;

const OUTPUT: &str = "output";
const ERRORS: &str = "errors";

pub struct Program {
    words: Vec<String>,
    /// What errors call it.
    pub name: String,
}

impl Program {
    pub fn new(command: &str) -> Result<Program> {
        let name = format!("the solver `{command}`");
        let words = split(command, cfg!(windows) || command.contains(":\\"))
            .filter(|words| !words.is_empty())
            .ok_or_else(|| {
                Error::Input(format!("cannot run {name}: the command is empty or has an unclosed quote"))
            })?;
        Ok(Program { words, name })
    }

    /// Runs it on some files, and gives the answer that it prints. Its streams go to files in `folder`.
    pub fn ask(&self, files: &[&Path], folder: &Path, control: &Control) -> Result<Reply> {
        let (status, printed) = self.run(files, folder, control)?;
        self.believe(status, Reply::parse(&printed), folder)
    }

    pub(super) fn run(
        &self,
        files: &[&Path],
        folder: &Path,
        control: &Control,
    ) -> Result<(ExitStatus, String)> {
        let [output, errors] = [OUTPUT, ERRORS].map(|name| folder.join(name));
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).args(files);
        Ok((child::run(command, &self.name, [&output, &errors], control)?, read(&output)))
    }

    /// The answer of the latest run, if its exit status agrees.
    pub(super) fn believe(
        &self,
        status: ExitStatus,
        reply: Result<Reply, String>,
        folder: &Path,
    ) -> Result<Reply> {
        let trouble = match (reply, status.code()) {
            (Ok(reply @ Reply::Found(_)), Some(0 | 10)) => return Ok(reply),
            (Ok(reply @ Reply::Unsatisfiable), Some(0 | 20)) => return Ok(reply),
            (Ok(_), Some(10 | 20)) => format!("printed an answer that disagrees with its {status}"),
            (Err(flaw), Some(0 | 10 | 20)) => format!("gave no usable answer: {flaw}"),
            _ => format!("failed ({status})"),
        };
        let errors = read(&folder.join(ERRORS));
        let last_words = errors.lines().rfind(|line| !line.trim().is_empty());
        let last_words = last_words.map(|line| format!("; it said {}", reply::quote(line)));
        Err(Error::Input(format!("{} {trouble}{}", self.name, last_words.unwrap_or_default())))
    }
}

/// The words of a command, as a shell splits them. With Windows paths, a backslash escapes nothing.
fn split(command: &str, has_windows_paths: bool) -> Option<Vec<String>> {
    // No argument can hold a NUL, so one can stand in for a backslash.
    let shielded = if has_windows_paths { command.replace('\\', "\0") } else { command.into() };
    Some(shlex::split(&shielded)?.into_iter().map(|word| word.replace('\0', "\\")).collect())
}

/// A file that the solver has removed counts as empty.
pub(super) fn read(path: &Path) -> String {
    String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned()
}

#[test]
fn a_windows_path_keeps_its_backslashes() {
    let words = split(r#"\\host\bin\kissat.exe -c "C:\Program Files\" 'a\b'"#, true).unwrap();
    assert_eq!(words, [r"\\host\bin\kissat.exe", "-c", r"C:\Program Files\", r"a\b"]);
    assert_eq!(split(r"my\ solver -q", false).unwrap(), ["my solver", "-q"]);
}
