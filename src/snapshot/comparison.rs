//! One model against its stored snapshot, or one snapshot that has no model.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use similar::TextDiff;

use super::changes::{Change, Moved};
use super::format::{Snapshot, tidied};
use super::store;
use super::take::{Failure, Taken, take};
use crate::answer::Options;
use crate::error::{Error, Result};
use crate::lang::file_name;
use crate::model::Model;

/// How a model stands to its stored snapshot, before any update.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Standing {
    /// They agree.
    Same,
    /// They differ.
    Changed,
    /// The model has no snapshot.
    New,
    /// The snapshot has no model.
    Orphan,
    /// The snapshot could not be taken in full, read or written.
    Error,
}

/// A model and its stored snapshot, compared.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// `None` if the snapshot has no model.
    pub model: Option<PathBuf>,
    /// Where the snapshot is, or belongs.
    pub snapshot: PathBuf,
    /// How the two stood.
    pub standing: Standing,
    /// Whether the snapshot has been written or removed.
    pub is_updated: bool,
    /// The IDs of the claims that do not hold.
    pub false_claims: Vec<String>,
    pub(crate) failures: Vec<Failure>,
    pub(super) moved: Vec<Moved>,
    /// A diff of the two texts, if they differ in some way that is no change of a value or a board.
    pub(super) patch: Option<String>,
}

impl Comparison {
    pub(crate) fn of_model(path: &Path, update: bool, pin_time: Duration, options: &Options) -> Comparison {
        let mut comparison = Comparison::blank(Some(path), store::path_for(path), Standing::Error);
        if let Err(error) = comparison.compare(path, update, pin_time, options) {
            comparison.fail(error);
        }
        comparison
    }

    pub(crate) fn of_orphan(path: &Path, remove: bool) -> Comparison {
        let mut comparison = Comparison::blank(None, path.into(), Standing::Orphan);
        if remove {
            // Reading refuses the format of a later release, which may find its models by other rules.
            match store::read(path).and_then(|_| fs::remove_file(path).map_err(Error::file("remove", path))) {
                Ok(()) => comparison.is_updated = true,
                Err(error) => comparison.fail(error),
            }
        }
        comparison
    }

    fn blank(model: Option<&Path>, snapshot: PathBuf, standing: Standing) -> Comparison {
        Comparison {
            model: model.map(Path::to_owned),
            snapshot,
            standing,
            is_updated: false,
            false_claims: Vec::new(),
            failures: Vec::new(),
            moved: Vec::new(),
            patch: None,
        }
    }

    fn compare(&mut self, path: &Path, update: bool, pin_time: Duration, options: &Options) -> Result<()> {
        let model = Model::load(path)?;
        let stored = store::read(&self.snapshot)?;
        let Taken { snapshot, failures, false_claims } = take(&model, pin_time, options);
        (self.failures, self.false_claims) = (failures, false_claims);
        let (text, is_whole) = (tidied(&snapshot.to_string()), self.failures.is_empty());
        self.standing = match &stored {
            _ if !is_whole => Standing::Error,
            None => Standing::New,
            Some(stored) if stored.text == text => Standing::Same,
            Some(_) => Standing::Changed,
        };
        if self.standing == Standing::Same {
            return Ok(());
        }
        let before = match &stored {
            Some(stored) => Snapshot::read(&stored.text),
            None => is_whole.then(Snapshot::default),
        };
        let moved = before.and_then(|before| Moved::between(&before, &snapshot, is_whole, &model));
        self.moved = moved.unwrap_or_default();
        let stored = stored.unwrap_or_default();
        if self.standing == Standing::Changed && self.moved.is_empty() {
            self.patch = Some(TextDiff::from_lines(&stored.text, &text).unified_diff().to_string());
        }
        if update && is_whole {
            store::write(&self.snapshot, &stored, &text)?;
            self.is_updated = true;
        }
        Ok(())
    }

    fn fail(&mut self, error: Error) {
        self.standing = Standing::Error;
        self.failures.push(error.into());
    }

    /// Whether the stored snapshot is now right.
    pub fn passes(&self) -> bool {
        self.standing == Standing::Same || self.is_updated
    }

    /// The values and boards that have moved.
    pub fn changes(&self) -> Vec<Change> {
        self.moved.iter().flat_map(Moved::changes).collect()
    }

    /// What went wrong, if the standing is [`Standing::Error`].
    pub fn errors(&self) -> Vec<String> {
        self.failures.iter().map(|failure| failure.message.clone()).collect()
    }

    /// The model's file, or else the snapshot's.
    pub(crate) fn name(&self) -> String {
        file_name(self.model.as_ref().unwrap_or(&self.snapshot))
    }
}
