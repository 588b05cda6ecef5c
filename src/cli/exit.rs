//! Exit statuses. Every way in which a command can end, a panic included, has exactly one.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;

use crate::Status;
use crate::error::{Error, Result};
use crate::scratch::locked;

/// Of two outcomes in one run, the greater decides the status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    /// "No solution" is an answer too.
    Answered,
    Stopped,
    /// A claim, position, decoded board or certificate failed.
    Failed,
    BadInput,
    Fault,
}

/// What can stop a run from outside, with the status that shells give it.
#[derive(Clone, Copy)]
pub enum Signal {
    Interrupt = 130,
    #[cfg(unix)]
    Terminate = 143,
    #[cfg(unix)]
    Hangup = 129,
}

impl Exit {
    pub fn status(self, signal: Option<Signal>) -> u8 {
        match self {
            Exit::Answered => 0,
            Exit::Failed => 1,
            Exit::BadInput => 2,
            Exit::Stopped => signal.map_or(3, |signal| signal as u8),
            Exit::Fault => 4,
        }
    }
}

impl From<&Error> for Exit {
    fn from(error: &Error) -> Exit {
        match error {
            Error::Diagnostic(_) | Error::Input(_) | Error::Declined(_) | Error::TooLarge(_) => {
                Exit::BadInput
            }
            Error::Rejected(_) => Exit::Failed,
            Error::Stopped => Exit::Stopped,
            Error::Fault(_) | Error::OutOfWork => Exit::Fault,
        }
    }
}

impl From<Status> for Exit {
    fn from(status: Status) -> Exit {
        if status == Status::Stopped { Exit::Stopped } else { Exit::Answered }
    }
}

/// The words for an error on standard error. A diagnostic has its own heading.
pub fn complaint(error: &Error) -> String {
    match error {
        Error::Diagnostic(drawn) => drawn.trim_end().to_owned(),
        Error::Stopped => error.to_string(),
        _ => format!("error: {error}"),
    }
}

static PANICS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Keeps the messages of panics back, since an engine may catch a library's panic and carry on.
pub fn hold_panic_messages() {
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        panic::set_hook(Box::new(|info| locked(&PANICS).push(info.to_string().replace('\n', " "))));
    }
}

pub fn catching_panics(command: impl FnOnce() -> Result<Exit>) -> Result<Exit> {
    panic::catch_unwind(AssertUnwindSafe(command)).unwrap_or_else(|_| {
        let mut lines = std::mem::take(&mut *locked(&PANICS));
        lines.push("this is a bug in dudeney: please report it, with the model and the command".to_owned());
        Err(Error::Fault(lines.join("\n")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_a_fault_with_status_4() {
        let error = catching_panics(|| panic!("oh")).unwrap_err();
        assert_eq!(Exit::from(&error).status(None), 4);
        assert!(complaint(&error).contains("a bug in dudeney"));
    }
}
