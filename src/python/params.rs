//! Parameters as Python gives them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pyo3::prelude::*;

use crate::error::Result;
use crate::{Grids, Param};

#[derive(FromPyObject)]
pub enum Setting {
    #[pyo3(annotation = "int")]
    Integer(i64),
    #[pyo3(annotation = "str")]
    Diagram(String),
    #[pyo3(annotation = "os.PathLike")]
    File(PathBuf),
    #[pyo3(annotation = "list")]
    List(Vec<Setting>),
}

impl Setting {
    pub fn param(&self) -> Result<Param> {
        match self {
            Setting::Integer(integer) => Ok((*integer).into()),
            Setting::Diagram(text) => Ok(text.as_str().into()),
            Setting::File(path) => Param::read(path),
            Setting::List(items) => {
                items.iter().map(Setting::param).collect::<Result<_, _>>().map(Param::List)
            }
        }
    }

    /// As the grids of a batch, unless it is a number or a list of numbers.
    pub fn grids(&self, name: &str) -> Option<Result<Grids>> {
        match self {
            Setting::Integer(_) => None,
            Setting::Diagram(text) => Some(Ok(Grids::parse(name, text))),
            Setting::File(path) => Some(Grids::read(path)),
            Setting::List(items) => {
                let each = items.iter().enumerate().map(|(at, item)| item.grids(&format!("{name}[{at}]")));
                let each = each.collect::<Option<Vec<_>>>().filter(|each| !each.is_empty())?;
                Some(each.into_iter().collect())
            }
        }
    }
}

pub fn params(settings: &BTreeMap<String, Setting>) -> Result<Vec<(&str, Param)>> {
    settings.iter().map(|(name, setting)| Ok((name.as_str(), setting.param()?))).collect()
}
