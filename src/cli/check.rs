//! `check`: recomputes claims. The status is 0 only if every chosen claim was recomputed and holds.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use clap::Args;
use console::Style;
use itertools::Itertools;

use super::exit::complaint;
use super::options::{EngineArgs, OutputArgs, ParamArgs, SourceArgs, seconds};
use super::{Exit, Session};
use crate::answer::ClaimReport;
use crate::error::{Error, Result};
use crate::lang::file_name;
use crate::model::{Checked, Claim};
use crate::render::escapes::style;
use crate::render::json::{self, Record};
use crate::render::quantity;
use crate::scratch::locked;
use crate::{Certification, Model, Proving};

/// Of the entries in which a list differs from its claim, so many are named.
const MOST_NAMED: usize = 10;

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    sources: SourceArgs,

    /// Check only the claims whose ID starts with this
    #[arg(long, value_name = "PREFIX")]
    only: Option<String>,

    /// Check only the claims that correct a printed figure
    #[arg(long)]
    errata: bool,

    /// Check only the claims in this case and the cases within it
    #[arg(long, value_name = "NAME")]
    case: Option<String>,

    /// Also make and verify a certificate for each claim that can have one, and say why the others cannot
    #[arg(long)]
    prove: bool,

    /// With --prove, keep the certificates in this folder
    #[arg(short = 'o', long = "output", value_name = "DIR", requires = "prove")]
    certificates: Option<PathBuf>,

    /// With --prove, how long to look for each proof
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds, requires = "prove")]
    prove_time: Duration,

    #[command(flatten)]
    params: ParamArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Check {
    pub fn run(self, session: &Session) -> Result<Exit> {
        let (models, unread) = self.read(session)?;
        let chosen: Vec<Claim> =
            models.iter().flat_map(|model| model.0.claims()).filter(|claim| self.selects(claim)).collect();
        if chosen.is_empty() && unread.is_empty() && (self.only.is_some() || self.case.is_some()) {
            let cases = models.iter().flat_map(Model::cases).unique().join(", ");
            let advice = match &self.case {
                Some(_) if !cases.is_empty() => format!("--case takes one of {cases}"),
                Some(_) => "there are no cases".into(),
                None => "--only takes the start of an ID".into(),
            };
            return Err(Error::Input(format!("no claim matches: {advice}")));
        }
        let width = chosen.iter().map(|claim| claim.id.chars().count()).max().unwrap_or(0);
        let options = self.engine.options(session.begin("checking"))?;
        let proving =
            self.prove.then_some(Proving { folder: self.certificates.as_deref(), time: self.prove_time });
        let unclaimed = models.iter().filter(|model| model.0.claims().is_empty() && !self.is_choosy());
        let unclaimed =
            unclaimed.map(|model| self.name_unclaimed(model, session)).process_results(|all| all.count())?;
        let tally = Arc::new(Mutex::new(Tally { unread, unclaimed, ..Tally::default() }));
        let conclude = {
            let (tally, claims, is_json, is_proving) =
                (tally.clone(), chosen.len(), self.output.json, self.prove);
            move |session: &Session| locked(&tally).conclude(claims, is_json, is_proving, session)
        };
        let (select, params) = (|claim: &Claim| self.selects(claim), self.params.values()?);
        let mut listen = |report: ClaimReport, certification: Option<Certification>| {
            let (exit, mut tally) =
                (exit_for(report.checked.as_ref().map(|checked| checked.holds)), locked(&tally));
            tally.exits.push(exit);
            session.print(if self.output.json {
                self.with_certification(json::claim(&report), certification.as_ref()).to_string()
            } else {
                row(&report, width) + certification.as_ref().map(remark).unwrap_or_default().as_str()
            })?;
            tally.certifications.extend(certification);
            if let Some(error) =
                report.checked.as_ref().err().filter(|error| !matches!(error, Error::Stopped))
            {
                session.note(complaint(error));
            }
            let is_over = session.is_unheard() || exit == Exit::Stopped;
            Ok(if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        session.guard(conclude.clone(), || {
            Model::check_each(&models, &select, &params, proving, &options, &mut listen)
        })?;
        conclude(session)
    }

    /// The models that can be read, and an exit status for each that cannot.
    fn read(&self, session: &Session) -> Result<(Vec<Model>, Vec<Exit>)> {
        if self.sources.paths.is_empty() {
            session
                .note("checking the built-in models; for your own, give a PATH, such as `dudeney check .`");
            return Ok((self.sources.models()?, Vec::new()));
        }
        let (mut models, mut unread) = (Vec::new(), Vec::new());
        for (path, found) in Model::find_each(&self.sources.paths) {
            match found {
                Ok(model) => models.push(model),
                Err(error) => {
                    let file = file_name(&path);
                    session.print(if self.output.json {
                        Record::default().with("file", file).with("error", error.to_string()).to_string()
                    } else {
                        format!("{:7} {file} cannot be read", style("ERROR").red().bold())
                    })?;
                    session.note(complaint(&error));
                    unread.push(Exit::from(&error));
                }
            }
        }
        Ok((models, unread))
    }

    /// Under `--json` it goes to standard error, so that each line of output is still a claim or an error.
    fn name_unclaimed(&self, model: &Model, session: &Session) -> Result<()> {
        let words = format!("{} has no claim, so nothing of it is checked", model.0.file());
        if self.output.json {
            session.note(words);
            return Ok(());
        }
        session.print(format!("{:7} {words}", style("none").with(Style::yellow)))
    }

    /// Whether only some claims are asked for.
    fn is_choosy(&self) -> bool {
        self.only.is_some() || self.case.is_some() || self.errata
    }

    fn with_certification(&self, record: Record, certification: Option<&Certification>) -> Record {
        match certification {
            None => record,
            Some(Certification::Lacking(reason)) => record.with("certified", false).with("reason", reason),
            Some(Certification::By(folders)) => {
                let kept = self
                    .certificates
                    .as_ref()
                    .map(|_| folders.iter().map(|path| path.display().to_string()).collect_vec());
                record.with("certified", true).maybe("certificates", kept)
            }
        }
    }

    fn selects(&self, claim: &Claim) -> bool {
        let is_within = |outer: &String| {
            claim.case.as_ref().is_some_and(|case| format!("{case}.").starts_with(&format!("{outer}.")))
        };
        self.only.as_ref().is_none_or(|prefix| claim.id.starts_with(prefix))
            && self.case.as_ref().is_none_or(is_within)
            && (claim.has_printed || !self.errata)
    }
}

/// What a check has found so far.
#[derive(Default)]
struct Tally {
    /// For each claim.
    exits: Vec<Exit>,
    certifications: Vec<Certification>,
    /// For each model that cannot be read.
    unread: Vec<Exit>,
    /// The number of models that have no claim.
    unclaimed: usize,
}

impl Tally {
    fn conclude(
        &mut self,
        claims: usize,
        is_json: bool,
        is_proving: bool,
        session: &Session,
    ) -> Result<Exit> {
        self.exits.resize(claims, Exit::Stopped);
        if !is_json {
            let models = [(self.unread.len(), "not read"), (self.unclaimed, "with no claim")];
            let models = models.into_iter().filter(|&(number, _)| number > 0);
            let models =
                models.map(|(number, words)| format!("{} {words}", quantity(number, "model", "models")));
            session.print([summary(&self.exits)].into_iter().chain(models).join("; "))?;
            is_proving.then(|| session.print(certified_summary(&self.certifications))).transpose()?;
        }
        Ok(self.exits.iter().chain(&self.unread).copied().max().unwrap_or(Exit::Answered))
    }
}

pub fn exit_for(holds: Result<bool, &Error>) -> Exit {
    match holds {
        Ok(true) => Exit::Answered,
        Ok(false) => Exit::Failed,
        Err(error) => Exit::from(error),
    }
}

fn row(report: &ClaimReport, width: usize) -> String {
    let place = format!("{}:{}", report.model.file(), report.claim.line);
    let (verdict, details) = match &report.checked {
        Ok(Checked { value, expected, printed, holds, .. }) => {
            let erratum =
                printed.as_ref().map(|printed| format!(" (printed as {printed})")).unwrap_or_default();
            let details = match holds {
                true => format!("{value}{erratum}"),
                false if value != expected => {
                    format!("is {value}, but {place} claims {expected}{}", named(value.differences(expected)))
                }
                false => format!("is {value}, so the printed figure at {place} is no mistake"),
            };
            (if *holds { style("ok").green() } else { style("FAILED").red().bold() }, details)
        }
        Err(Error::Stopped) => (style("stopped").with(Style::yellow), "not checked".to_owned()),
        Err(_) => (style("ERROR").red().bold(), format!("at {place}")),
    };
    format!("{verdict:7} {:width$}  {details}", report.claim.id)
}

/// A line for each of the first few differences.
fn named(differences: Vec<String>) -> String {
    let more =
        (differences.len() > MOST_NAMED).then(|| format!("and {} more", differences.len() - MOST_NAMED));
    differences.into_iter().take(MOST_NAMED).chain(more).map(|line| format!("\n{:10}{line}", "")).join("")
}

fn remark(certification: &Certification) -> String {
    match certification {
        Certification::By(folders) if folders.is_empty() => "  (needs no certificate)".into(),
        Certification::By(folders) => {
            format!("  ({} verified)", quantity(folders.len(), "certificate", "certificates"))
        }
        Certification::Lacking(reason) => format!("  (not certified: {reason})"),
    }
}

fn certified_summary(certifications: &[Certification]) -> String {
    let kinds = certifications.iter().map(|certification| match certification {
        Certification::By(folders) => Some(folders.is_empty()),
        Certification::Lacking(_) => None,
    });
    let kinds = kinds.counts();
    let [certified, direct, lacking] =
        [Some(false), Some(true), None].map(|kind| kinds.get(&kind).unwrap_or(&0));
    format!("{certified} certified, {direct} settled by the referee alone, {lacking} not certified")
}

/// Such as "5 claims: 4 hold, 1 failed".
pub fn summary(exits: &[Exit]) -> String {
    let number = |wanted: &[Exit]| exits.iter().filter(|exit| wanted.contains(exit)).count();
    let held = number(&[Exit::Answered]);
    let parts = [
        (held, if held == 1 { "holds" } else { "hold" }),
        (number(&[Exit::Failed]), "failed"),
        (number(&[Exit::BadInput, Exit::Fault]), "in error"),
        (number(&[Exit::Stopped]), "not checked"),
    ];
    let parts: Vec<String> = parts
        .iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, verb)| format!("{number} {verb}"))
        .collect();
    match exits.len() {
        0 => "no claims to check".to_owned(),
        claims => format!("{}: {}", quantity(claims, "claim", "claims"), parts.join(", ")),
    }
}
