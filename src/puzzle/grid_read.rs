//! What was made of a diagram that was given as a parameter.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

use crate::board::{Grid, Skipped};

/// The size at which a given diagram was read, and what was left out of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct GridRead {
    /// The parameter's name.
    pub param: String,
    /// The number of files.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// The lines that are no rows.
    pub skipped: Vec<Skipped>,
    /// The signs, such as `0` or `-`, that were taken for empty cells.
    pub read_as_empty: Vec<String>,
    #[serde(skip)]
    pub(crate) grid: Arc<Grid>,
}

/// Such as `grid: 9 by 9; skipped line 1 (note), lines 5, 9 (frame)`.
impl fmt::Display for GridRead {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {} by {}", self.param, self.width, self.height)?;
        let with_role = |role: &str| {
            let lines = self
                .skipped
                .iter()
                .filter(|line| line.role == role)
                .map(|line| line.line)
                .dedup()
                .collect_vec();
            format!("line{} {} ({role})", if lines.len() > 1 { "s" } else { "" }, lines.iter().join(", "))
        };
        if !self.skipped.is_empty() {
            write!(
                out,
                "; skipped {}",
                self.skipped.iter().map(|line| line.role).unique().map(with_role).join(", ")
            )?;
        }
        if !self.read_as_empty.is_empty() {
            write!(
                out,
                "; read as empty: {}",
                self.read_as_empty.iter().map(|sign| format!("`{sign}`")).join(", ")
            )?;
        }
        Ok(())
    }
}
