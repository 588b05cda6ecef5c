//! The folder of a sweep, which holds a job for each value of the parameters.

use std::path::{Path, PathBuf};

use super::checkpoint::{expect_same, other_question};
use super::checksum::{self, refusal, with_checksum};
use super::format::{Subject, SweepRecord, VERSION, decode_versioned};
use crate::answer::Question;
use crate::error::{Error, Result};
use crate::model::Model;
use crate::puzzle::Variant;

const SWEEP: &str = "sweep.json";

pub struct SweepFolder<'a> {
    pub folder: &'a Path,
    pub parameters: &'a [&'a str],
}

impl SweepFolder<'_> {
    /// The job's folder for one variant. The range may change from run to run, and nothing else.
    pub fn job(&self, model: &Model, variant: &Variant, question: Question) -> Result<PathBuf> {
        let (folder, parameter) = (self.folder, self.parameters.join(","));
        let mut subject = Subject::new(question, model, variant, None);
        let setting = |&name: &&str| {
            format!("{name}={}", subject.params.remove(name).expect("a sweep sets its parameters"))
        };
        let settings: Vec<String> = self.parameters.iter().map(setting).collect();
        let path = folder.join(SWEEP);
        if checksum::is_vacant(folder)? {
            let record =
                SweepRecord { version: VERSION, parameter: parameter.clone(), subject: subject.clone() };
            checksum::save(&path, &with_checksum(&record).0)?;
        }
        let stranger = || Error::Input(format!("{} is neither empty nor a sweep's folder", folder.display()));
        let bytes = checksum::read(&path)?.ok_or_else(stranger)?;
        let (record, _): (SweepRecord, _) = decode_versioned(&bytes).map_err(refusal(&path))?;
        if record.subject.is_about(model) && record.parameter != parameter {
            return Err(other_question(folder, format!("to sweep {}, not {parameter}", record.parameter)));
        }
        expect_same(folder, &record.subject, model, &subject)?;
        Ok(folder.join(settings.join(",")))
    }
}
