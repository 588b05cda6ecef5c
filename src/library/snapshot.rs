//! The snapshots of a user's files and folders: compared, updated and reported on.

use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexMap;
use itertools::Itertools;

use super::Model;
use super::sources::{PUZZLE, files_in, has_extension, no_model_in};
use crate::answer::Options;
use crate::error::{Error, Result};
use crate::lang::file_name;
use crate::snapshot::{Comparison, Failure, Standing, markdown, picture, store, take, text};

impl Model {
    /// The text of its snapshot. Each optimum, count and set of boards that it pins may take `pin_time`.
    pub fn snapshot(&self, pin_time: Duration, options: &Options) -> Result<String> {
        options.warn_of_outsider();
        let taken = take(&self.0, pin_time, options);
        match taken.failures.into_iter().next() {
            None => Ok(taken.snapshot.to_string()),
            Some(Failure { cause: Error::Stopped, .. }) if options.control.check().is_err() => {
                Err(Error::Stopped)
            }
            Some(Failure { cause: Error::Stopped | Error::Input(_), message }) => Err(Error::Input(message)),
            Some(failure) => Err(failure.cause),
        }
    }
}

/// The models in some files and folders, and their stored snapshots.
///
/// ```
/// use dudeney::{Options, Snapshots};
///
/// let folder = tempfile::tempdir()?;
/// let model = |side| format!("board {side} by {side} piece K = king require peaceful(K) maximize count(K)");
/// std::fs::write(folder.path().join("kings.puzzle"), model(3))?;
/// let snapshots = Snapshots::find(&[folder.path().into()])?;
/// snapshots.update(Snapshots::PIN_TIME, &Options::default())?;
///
/// std::fs::write(folder.path().join("kings.puzzle"), model(5))?;
/// let review = snapshots.compare(Snapshots::PIN_TIME, &Options::default())?;
/// assert!(!review.passes() && review.diff().contains("-optimum = 4\n+optimum = 9"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Snapshots {
    models: Vec<PathBuf>,
    /// The snapshots that have no model.
    orphans: Vec<PathBuf>,
}

impl Snapshots {
    /// How long the command line allows for each thing that is pinned.
    pub const PIN_TIME: Duration = Duration::from_secs(60);

    /// Takes `.puzzle` files, and folders, which are searched in depth.
    pub fn find(paths: &[PathBuf]) -> Result<Snapshots> {
        let (mut models, mut stored) = (Vec::new(), Vec::new());
        for path in paths {
            if !path.is_dir() {
                models.push(model_file(path)?);
                continue;
            }
            let found = files_in(path, PUZZLE)?;
            let mut snapshots = files_in(&store::folder_for(path), store::EXTENSION)?;
            snapshots.extend(files_in(path, store::EXTENSION)?);
            snapshots.retain(|file| is_orphan(file));
            if found.is_empty() && snapshots.is_empty() {
                return Err(no_model_in(path));
            }
            models.extend(found);
            stored.extend(snapshots);
        }
        let mut by_snapshot = IndexMap::new();
        for model in models.into_iter().unique_by(|model| identity(model)) {
            if let Some(other) = by_snapshot.insert(identity(&store::path_for(&model)), model.clone()) {
                let [one, other] = [other, model].map(|path| file_name(&path));
                return Err(Error::Input(format!("{one} and {other} would share one snapshot: rename one")));
            }
        }
        let orphans = stored.into_iter().unique_by(|file| identity(file)).collect();
        Ok(Snapshots { models: by_snapshot.into_values().collect(), orphans })
    }

    /// Compares each model with its snapshot, and writes nothing.
    pub fn compare(&self, pin_time: Duration, options: &Options) -> Result<Review> {
        self.review(false, pin_time, options)
    }

    /// The same, but writes the snapshots that are new or changed, and removes those that have no model.
    pub fn update(&self, pin_time: Duration, options: &Options) -> Result<Review> {
        self.review(true, pin_time, options)
    }

    fn review(&self, update: bool, pin_time: Duration, options: &Options) -> Result<Review> {
        let mut review = self.blank_review();
        self.compare_each(update, pin_time, options, &mut |comparison| {
            review.add(comparison);
            Ok(ControlFlow::Continue(()))
        })?;
        if !review.passes() {
            options.control.check()?;
        }
        Ok(review)
    }

    pub(crate) fn blank_review(&self) -> Review {
        Review { comparisons: Vec::new(), left: self.models.len() + self.orphans.len() }
    }

    /// Reports on each snapshot as soon as it has been compared and, if it is to be, written.
    pub(crate) fn compare_each(
        &self,
        update: bool,
        pin_time: Duration,
        options: &Options,
        listen: &mut dyn FnMut(Comparison) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        options.warn_of_outsider();
        let mut is_sound = true;
        for model in &self.models {
            let comparison = Comparison::of_model(model, update, pin_time, options);
            is_sound &= comparison.standing != Standing::Error;
            if listen(comparison)?.is_break() || options.control.check().is_err() {
                return Ok(());
            }
        }
        for orphan in &self.orphans {
            // The model that failed may be this one's, under a new name.
            if listen(Comparison::of_orphan(orphan, update && is_sound))?.is_break() {
                break;
            }
        }
        Ok(())
    }
}

fn model_file(path: &Path) -> Result<PathBuf> {
    if has_extension(path, PUZZLE) {
        return Ok(path.into());
    }
    let name = file_name(path);
    let is_built_in =
        !path.exists() && path.to_str().is_some_and(|name| name != "-" && Model::find(name).is_ok());
    Err(Error::Input(match is_built_in {
        true => format!(
            "a snapshot is kept beside a file: save this model with `dudeney models {name} > {name}.puzzle`"
        ),
        false => format!("{name} is neither a .puzzle file nor a folder"),
    }))
}

/// Whether a file is one of our snapshots, and of no model, whichever paths were given.
fn is_orphan(file: &Path) -> bool {
    let name = Path::new(file.file_name().unwrap_or_default());
    // The usual spelling also finds a model whose name differs in case, where the file system takes it as the same.
    let is_in = |folder: PathBuf| {
        let is_its = |model: PathBuf| model.file_stem() == name.file_stem() && has_extension(&model, PUZZLE);
        folder.join(name.with_extension(PUZZLE)).exists()
            || fs::read_dir(folder).map_or(true, |all| all.flatten().any(|entry| is_its(entry.path())))
    };
    !store::folders_served(file.parent().unwrap_or(Path::new("."))).any(is_in) && store::holds_snapshot(file)
}

/// The same for every spelling of a path.
fn identity(file: &Path) -> PathBuf {
    let folder = fs::canonicalize(Path::new(".").join(file.parent().unwrap_or(file)));
    folder.ok().zip(file.file_name()).map_or(file.into(), |(folder, name)| folder.join(name))
}

/// What [`Snapshots::compare`] or [`Snapshots::update`] has found.
#[derive(Clone, Debug)]
pub struct Review {
    comparisons: Vec<Comparison>,
    /// How many snapshots have not been compared yet.
    pub(crate) left: usize,
}

impl Review {
    /// One for each model, and then one for each snapshot that has no model.
    pub fn comparisons(&self) -> &[Comparison] {
        &self.comparisons
    }

    /// Whether every stored snapshot is now right.
    pub fn passes(&self) -> bool {
        self.left == 0 && self.comparisons.iter().all(Comparison::passes)
    }

    /// What `dudeney snapshot` prints, errors included.
    pub fn diff(&self) -> String {
        let each = self.comparisons.iter().map(|comparison| {
            text::diff(comparison, false)
                + comparison.errors().iter().map(|error| format!("{error}\n")).join("").as_str()
        });
        format!("{}{}\n", each.format(""), self.summary())
    }

    /// A summary for a pull request: a table of what has moved, and the boards before and after.
    pub fn markdown(&self) -> String {
        markdown::page(&self.comparisons, self.left)
    }

    /// The same as a picture.
    pub fn svg(&self) -> String {
        picture::svg(&self.comparisons, self.left)
    }

    pub(crate) fn summary(&self) -> String {
        text::summary(&self.comparisons, self.left)
    }

    pub(crate) fn add(&mut self, comparison: Comparison) {
        self.comparisons.push(comparison);
        self.left -= 1;
    }
}
