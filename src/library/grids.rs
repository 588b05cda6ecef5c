//! The grids of a file or a folder, before a model has read them.

use std::path::Path;

use super::sources::all_files_in;
use crate::board::{Part, split};
use crate::error::{Error, Result};
use crate::lang::{file_name, printable, read_text};
use crate::limits;
use crate::model::Param;
use crate::runtime::Control;

/// One grid that could be cut into so many gets a warning.
const LEAST_DOUBTED: usize = 64;

/// Many values for one diagram parameter, for [`Model::batch`](crate::Model::batch).
#[derive(Clone, Debug)]
pub struct Grids {
    /// Each text with its name. It may hold many grids.
    texts: Vec<(String, Result<String>)>,
}

/// One grid of a batch.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub source: String,
    pub title: Option<String>,
    pub value: Result<Param>,
}

impl Grids {
    /// Those of a file, or of each file in a folder and the folders in it, in the order of their names.
    pub fn read(path: &Path) -> Result<Grids> {
        let read = |path: &Path| read_text(path, limits::FILE_SIZE);
        if !path.is_dir() {
            return Ok(Grids::parse(&file_name(path), &read(path)?));
        }
        match all_files_in(path)? {
            files if files.is_empty() => Err(Error::Input(format!("there is no file in {}", path.display()))),
            files => Ok(Grids { texts: files.iter().map(|file| (file_name(file), read(file))).collect() }),
        }
    }

    /// Those of a text. `name` stands for it in the rows.
    pub fn parse(name: &str, text: &str) -> Grids {
        Grids { texts: vec![(printable(name), Ok(text.to_owned()))] }
    }

    /// The text, if there is just one.
    pub(crate) fn whole(&self) -> Option<Param> {
        match &self.texts[..] {
            [(_, Ok(text))] => Some(text.as_str().into()),
            _ => None,
        }
    }

    /// A text that could be cut up stays whole if `is_one` says that it is one grid.
    pub(super) fn entries(
        &self,
        is_one: impl Fn(Param) -> Result<bool>,
        control: &Control,
    ) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for (name, text) in &self.texts {
            let value = text.as_deref().map(Param::from).map_err(Error::clone);
            match (text.as_deref().ok().and_then(split), &value) {
                (Some(parts), Ok(whole)) if !is_one(whole.clone())? => {
                    entries.extend(parts.into_iter().map(|Part { place, title, text }| Entry {
                        source: format!("{name}:{place}"),
                        title: title.as_deref().map(printable),
                        value: text.as_deref().map(Param::from).map_err(|why| Error::Input(why.clone())),
                    }));
                }
                (parts, _) => {
                    // As many sudokus as one has cells make a square of characters.
                    if let Some(lines) =
                        parts.map(|parts| parts.len()).filter(|&lines| lines >= LEAST_DOUBTED)
                    {
                        let advice = "`--batch` takes each for a grid";
                        control.warn(format!("the {lines} parts of {name} are read as one grid; {advice}"));
                    }
                    entries.push(Entry { source: name.clone(), title: None, value });
                }
            }
        }
        Ok(entries)
    }
}

/// One after another.
impl FromIterator<Grids> for Grids {
    fn from_iter<I: IntoIterator<Item = Grids>>(all: I) -> Grids {
        Grids { texts: all.into_iter().flat_map(|grids| grids.texts).collect() }
    }
}
