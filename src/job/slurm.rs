//! The array job that does every part on a Slurm cluster, wherever the folder has been moved to.

use std::sync::OnceLock;

pub const SCRIPT: &str = "slurm.sh";

/// Slurm's default `MaxArraySize` is 1001, which allows the indices up to this.
const MOST_TASKS: usize = 1000;

static COMMAND: OnceLock<Vec<String>> = OnceLock::new();

/// Gives the words that start our command line. Without them a script runs the `dudeney` on the path, since a program
/// that only calls the library has no `work` command.
#[cfg(feature = "cli")]
pub fn set_command(words: Vec<String>) {
    _ = COMMAND.set(words);
}

pub fn script(parts: usize) -> String {
    let command = COMMAND.get().and_then(|words| shlex::try_join(words.iter().map(String::as_str)).ok());
    include_str!("slurm.sh")
        .replace("@TASKS@", &parts.min(MOST_TASKS).to_string())
        .replace("@PARTS@", &parts.to_string())
        .replace("@COMMAND@", command.as_deref().unwrap_or("dudeney"))
}
