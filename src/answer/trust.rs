//! On whose word an answer rests, where that is not our own exact arithmetic.
//!
//! The referee checks every board. That there is no board, no better one or no other, it cannot check.

use std::fmt;

use super::{Answer, Options, Status};

/// A solver whose "there is none" is taken on trust. It displays as a phrase such as "on the ...'s word".
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outsider {
    /// The command of [`crate::EngineChoice::External`].
    External,
    /// microlp or HiGHS, which work in floating point.
    Mip,
}

impl Outsider {
    pub(crate) fn named(engine: &str) -> Option<Outsider> {
        match engine {
            "external" => Some(Outsider::External),
            "mip" => Some(Outsider::Mip),
            _ => None,
        }
    }
}

impl fmt::Display for Outsider {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Outsider::External => "on the external solver's word",
            Outsider::Mip => "on the MIP solver's word, in floating point",
        })
    }
}

impl Answer {
    /// `None` also if the answer says no more than that some boards exist.
    pub fn on_word_of(&self) -> Option<Outsider> {
        let excludes = self.status == Status::Impossible
            || self.optimum.or(self.bound).is_some()
            || self.total.is_some();
        Outsider::named(self.engine).filter(|_| excludes)
    }
}

impl Options {
    pub(crate) fn outsider(&self) -> Option<Outsider> {
        Outsider::named(self.engine.name())
    }

    /// For a result that has no field in which to say it.
    pub(crate) fn warn_of_outsider(&self) {
        if let Some(outsider) = self.outsider() {
            self.control.warn(format!("that there is no other or better board is taken {outsider}"));
        }
    }
}
