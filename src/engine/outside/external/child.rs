//! Runs another program so that it cannot outlive us, ignore a stop or fill the disk with its output.

use std::fs::File;
use std::io;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use crate::error::{Error, Result};
use crate::runtime::Control;

/// The most bytes that one run may print.
const MOST_OUTPUT: u64 = 256 << 20;

const LONGEST_NAP: Duration = Duration::from_millis(10);

/// Runs a command to its end, with its two streams going to files. `name` is what errors call it.
pub fn run(mut command: Command, name: &str, streams: [&Path; 2], control: &Control) -> Result<ExitStatus> {
    let [output, errors] = streams.map(|path| File::create(path).map_err(Error::file("write", path)));
    command.stdin(Stdio::null()).stdout(output?).stderr(errors?);
    let trouble = |cause: io::Error| match cause.kind() {
        io::ErrorKind::NotFound => Error::Input(format!("cannot run {name}: there is no such program")),
        _ => Error::Input(format!("cannot run {name}: {cause}")),
    };
    let keeper = Keeper::adopt(&mut command);
    let mut running = Running { child: command.spawn().map_err(trouble)?, _keeper: keeper };
    let mut nap = Duration::from_micros(100);
    loop {
        let status = running.child.try_wait().map_err(trouble)?;
        control.check()?;
        if streams.iter().filter_map(|path| path.metadata().ok()).any(|file| file.len() > MOST_OUTPUT) {
            return Err(Error::Input(format!(
                "{name} printed more than the limit of {} MiB",
                MOST_OUTPUT >> 20
            )));
        }
        if let Some(status) = status {
            return Ok(status);
        }
        std::thread::sleep(nap);
        nap = LONGEST_NAP.min(nap * 3 / 2);
    }
}

struct Running {
    child: Child,
    _keeper: Option<Keeper>,
}

impl Drop for Running {
    fn drop(&mut self) {
        // These fail only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A shell that leads a new process group, and kills that group when our end of its input closes. So a
/// solver behind a wrapper script ends too, and does so even if we are killed outright.
struct Keeper(Child);

impl Keeper {
    #[cfg(unix)]
    fn adopt(command: &mut Command) -> Option<Keeper> {
        use std::os::unix::process::CommandExt;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read line; kill -s KILL -- -$$"]).process_group(0);
        let keeper = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()?;
        command.process_group(keeper.id() as i32);
        Some(Keeper(keeper))
    }

    #[cfg(not(unix))]
    fn adopt(_: &mut Command) -> Option<Keeper> {
        None
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        // Waiting closes its input first.
        let _ = self.0.wait();
    }
}
