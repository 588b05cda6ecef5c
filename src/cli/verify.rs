//! `verify`: checks a certificate, and says what it establishes.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::options::{OutputArgs, positive};
use super::{Exit, Session};
use crate::certificate::{Format, Name};
use crate::error::{Error, Result};
use crate::render::json::{self, Record};
use crate::render::{Fields, quantity};
use crate::{Certificate, Options, verify_with};

const REBUILT: &str = "is the one that the model and the claim give";

#[derive(Args)]
pub struct Verify {
    /// The certificate's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// How many parts of a proof to check at once [default: every core]
    #[arg(long, value_name = "N", value_parser = positive)]
    threads: Option<NonZeroUsize>,

    #[command(flatten)]
    output: OutputArgs,
}

impl Verify {
    pub fn run(self, session: &Session) -> Result<Exit> {
        session.begin("verifying");
        let threads = self.threads.map_or(Options::default().threads, NonZeroUsize::get);
        let outcome = verify_with(&self.folder, threads);
        if let (Err(Error::Rejected(reason)), true) = (&outcome, self.output.json) {
            session.print(Record::default().with("verified", false).with("reason", reason))?;
        }
        let certificate = outcome?;
        if self.output.json {
            session.print(
                record(&certificate, session).with("built_in", certificate.built_in).with("verified", true),
            )?;
            return Ok(Exit::Answered);
        }
        let Certificate { puzzle, statement, claim, name, boards, .. } = certificate;
        let format = claim.format;
        let has_proof = format == Format::Veripb || !claim.is_existence();
        let formula = format.formula();
        let (origin, trusted) = match format {
            Format::Drat if !claim.trusts_clauses() => (
                "follows from the plain translation of the model and the claim, by encoding.pbp",
                "that the plain translation says what the puzzle says".into(),
            ),
            Format::Drat => (
                REBUILT,
                format!("that {formula} says what the puzzle says, its counters and cliques included"),
            ),
            Format::Veripb => (REBUILT, format!("that {formula} says what the puzzle says")),
        };
        let caveat = match name {
            Name::BuiltIn => "",
            Name::Label => " (the name is only a label: read model.puzzle)",
            Name::Borrowed => {
                " (the name is only a label: model.puzzle is NOT the built-in model of that name)"
            }
        };
        let fields = Fields::default()
            .with("model", puzzle + caveat)
            .with("verified", statement)
            .maybe("refereed", (boards > 0).then(|| quantity(boards, "board", "boards")))
            .maybe(
                "counted",
                claim.diagrams.map(|it| format!("the paths of {}", quantity(it, "diagram", "diagrams"))),
            )
            .with("formula", format!("{formula} {origin}"))
            .maybe("proof", has_proof.then(|| format!("{} passes the VeriPB checker", format.proof())))
            .with("trusted", trusted);
        session.write(&|out| write!(out, "{fields}"))?;
        Ok(Exit::Answered)
    }
}

pub fn record(Certificate { claim, .. }: &Certificate, session: &Session) -> Record {
    json::heading(&claim.model, &claim.variant())
        .with("status", claim.status)
        .maybe("optimum", claim.optimum)
        .maybe("total", claim.total.as_ref())
        .maybe("fundamental", claim.fundamental.as_ref())
        .maybe("totals_by", claim.totals_by.as_ref())
        .maybe("diagrams", claim.diagrams)
        .with("format", claim.format)
        .with("seconds", json::seconds(session.seconds()))
}
