//! The models that a list of files and folders stands for, in an order that the file system does not change.

use std::fs;
use std::path::{Path, PathBuf};

use super::Model;
use crate::error::{Error, Result};
use crate::model;

/// The extension of a model's file.
pub(super) const PUZZLE: &str = "puzzle";

impl Model {
    /// The models that some files, folders of `.puzzle` files and built-in names stand for.
    pub fn find_all(paths: &[PathBuf]) -> Result<Vec<Model>> {
        Model::find_each(paths).into_iter().map(|(_, found)| found).collect()
    }

    /// The same, each with its path, so that one that cannot be read does not hide the others.
    pub fn find_each(paths: &[PathBuf]) -> Vec<(PathBuf, Result<Model>)> {
        let (mut models, load) = (Vec::new(), |path: &Path| model::Model::load(path).map(Model));
        for path in paths {
            if !path.is_dir() {
                models.push((path.clone(), path.to_str().map_or_else(|| load(path), Model::find)));
                continue;
            }
            match files_in(path, PUZZLE) {
                Ok(files) if files.is_empty() => models.push((path.clone(), Err(no_model_in(path)))),
                Ok(files) => models.extend(files.iter().map(|file| (file.clone(), load(file)))),
                Err(error) => models.push((path.clone(), Err(error))),
            }
        }
        models
    }
}

pub(super) fn no_model_in(folder: &Path) -> Error {
    Error::Input(format!("there is no .puzzle file in {}", folder.display()))
}

pub(super) fn files_in(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    Ok(all_files_in(folder)?.into_iter().filter(|path| has_extension(path, extension)).collect())
}

/// Hidden entries are skipped, and links to folders are not followed, since they could lead in a circle.
pub(super) fn all_files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(Error::file("read", folder))?;
    paths.retain(|path| path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b".")));
    paths.sort();
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() && !path.is_symlink() {
            files.extend(all_files_in(&path)?);
        } else {
            files.push(path);
        }
    }
    Ok(files)
}

pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
