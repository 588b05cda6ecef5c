//! A model, before its case and parameters are settled.

use std::path::Path;
use std::sync::Arc;

use super::Puzzle;
use crate::answer::Options;
use crate::error::Result;
use crate::model::{self, Param, Params};
use crate::puzzle::Variant;
use crate::runtime::Control;
use crate::{lang, limits, render};

/// A model whose text has been read and checked.
#[derive(Clone)]
pub struct Model(pub(crate) model::Model);

impl Model {
    /// That of a main thread. The limits on a model's depth need a quarter of it in an optimised build.
    pub(crate) const STACK: usize = 8 << 20;

    /// Reads a model from its text. `name` stands for it in messages.
    pub fn parse(name: &str, text: &str) -> Result<Model> {
        model::Model::parse(name, name, text).map(Model)
    }

    /// Finds a model as the command line does: by path, by built-in name, or by a puzzle's number.
    pub fn find(wanted: &str) -> Result<Model> {
        model::Model::find(wanted).map(Model)
    }

    /// The built-in models, sorted by name.
    pub fn built_in() -> Result<Vec<Model>> {
        Ok(model::Model::builtins()?.into_iter().map(Model).collect())
    }

    /// Such as `306-crowded-chessboard`.
    pub fn name(&self) -> &str {
        self.0.name()
    }

    /// The start of its opening comment.
    pub fn title(&self) -> String {
        render::title(&self.0)
    }

    /// The source.
    pub fn text(&self) -> &str {
        self.0.text()
    }

    /// The full name of each case, such as `a.b`.
    pub fn cases(&self) -> Vec<String> {
        self.0.cases()
    }

    /// The names of the parameters in a case, or outside them all.
    pub fn parameters(&self, case: Option<&str>) -> Result<Vec<&str>> {
        self.0.params(case)
    }

    /// The same model, whose counts in this case also give the total for each value of an expression.
    pub fn counting_by(&self, case: Option<&str>, expression: &str) -> Result<Model> {
        self.0.counting_by(case, expression).map(Model)
    }

    /// The puzzle that the model states in one of its cases, or outside them, with some parameters changed.
    pub fn puzzle(&self, case: Option<&str>, params: &[(&str, i64)]) -> Result<Puzzle> {
        let params = params.iter().map(|&(name, value)| (name.to_owned(), value.into())).collect();
        self.ground(&Variant { case: case.map(str::to_owned), params })
    }

    /// The same, with parameters that may be diagrams.
    ///
    /// ```
    /// let empty = dudeney::Model::find("sudoku")?.puzzle_with(None, &[("grid", "....\n....\n....\n....".into())])?;
    /// assert_eq!(empty.count(&dudeney::Options::default())?.total, Some(288u32.into()));
    /// # Ok::<(), dudeney::Error>(())
    /// ```
    pub fn puzzle_with(&self, case: Option<&str>, params: &[(&str, Param)]) -> Result<Puzzle> {
        self.ground(&Variant { case: case.map(str::to_owned), params: owned(params) })
    }

    /// The same, but if `control` stops first, or the memory runs out, this gives [`Error::Stopped`](crate::Error::Stopped).
    pub fn puzzle_within(
        &self,
        case: Option<&str>,
        params: &[(&str, Param)],
        control: &Control,
    ) -> Result<Puzzle> {
        self.puzzle_under(case, params, &Options { control: control.clone(), ..Options::default() })
    }

    pub(crate) fn puzzle_under(
        &self,
        case: Option<&str>,
        params: &[(&str, Param)],
        options: &Options,
    ) -> Result<Puzzle> {
        self.ground_under(&Variant { case: case.map(str::to_owned), params: owned(params) }, options)
    }

    /// Grounds under the options' control, and within their memory.
    pub(crate) fn ground_under(&self, variant: &Variant, options: &Options) -> Result<Puzzle> {
        let options = options.clone();
        let stop_check = move || {
            options.control.check()?;
            options.reserve(0, "spell out the rules")
        };
        Ok(Puzzle { model: self.0.clone(), ground: Arc::new(self.0.puzzle_until(variant, stop_check)?) })
    }

    pub(crate) fn ground(&self, variant: &Variant) -> Result<Puzzle> {
        Ok(Puzzle { model: self.0.clone(), ground: Arc::new(self.0.puzzle(variant)?) })
    }
}

impl Param {
    /// The diagram in a file.
    pub fn read(path: &Path) -> Result<Param> {
        Ok(lang::read_text(path, limits::FILE_SIZE)?.as_str().into())
    }
}

impl From<&str> for Param {
    fn from(diagram: &str) -> Param {
        Param::Diagram(diagram.trim_start_matches('\u{feff}').into())
    }
}

pub(super) fn owned(params: &[(&str, Param)]) -> Params {
    params.iter().map(|(name, value)| (name.to_string(), value.clone())).collect()
}
