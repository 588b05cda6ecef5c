//! The ways in which a request can end without an answer.

use std::path::Path;

/// Why there is no answer. "No solution" is an answer, and never one of these.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A mistake at a place in a file, drawn in full with its line and a caret.
    #[error("{0}")]
    Diagnostic(String),
    /// Any other bad input: an option, a file, or a stated limit on size.
    #[error("{0}")]
    Input(String),
    /// A certificate, a position or another solver's board did not pass its check.
    #[error("{0}")]
    Rejected(String),
    /// The time limit or an interrupt came first.
    #[error("stopped before the answer was proved")]
    Stopped,
    /// Within the solver: the problem is not one for this engine, or it has nothing more to offer.
    #[doc(hidden)]
    #[error("{0}")]
    Declined(String),
    /// Within the solver: this engine would pass a limit on its memory or size.
    #[doc(hidden)]
    #[error("{0}")]
    TooLarge(String),
    /// Within the solver: an attempt has used the work that it was allowed.
    #[doc(hidden)]
    #[error("an attempt ran out of work")]
    OutOfWork,
    /// A fault of ours, such as a board that the referee rejects.
    #[error("internal fault: {0}")]
    Fault(String),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Where a mistake is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
}

impl Error {
    /// Where the caret of a [`Error::Diagnostic`] points.
    pub fn place(&self) -> Option<Place> {
        // The variant holds only its drawn text, whose second line is `--> FILE:LINE:COLUMN`.
        let Error::Diagnostic(drawn) = self else { return None };
        let mut numbers = drawn.lines().find_map(|line| line.trim().strip_prefix("--> "))?.rsplit(':');
        let (column, line) = (numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?);
        Some(Place { line, column })
    }

    pub(crate) fn declined(why: &str) -> Error {
        Error::Declined(why.to_owned())
    }

    /// Turns a failure to `action` (such as "read") the file at `path` into an error that names both.
    pub(crate) fn file(action: &str, path: &Path) -> impl Fn(std::io::Error) -> Error + use<> {
        let attempt = format!("cannot {action} {}", path.display());
        move |cause| Error::Input(format!("{attempt}: {cause}"))
    }
}
