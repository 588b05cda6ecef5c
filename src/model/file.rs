//! A model as it was written: parsed and checked, with no case or parameter settled yet.

use std::path::Path;
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use itertools::Itertools;

use super::names::Names;
use crate::error::{Error, Result};
use crate::lang::syntax::{Name, Statement, StatementKind, Tree};
use crate::lang::{self, Diagnostic};
use crate::limits;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/models");

/// A puzzle in the model language. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Model(Arc<Parsed>);

#[derive(Debug)]
struct Parsed {
    name: String,
    file: String,
    text: String,
    tree: Tree,
    names: Names,
    /// Where the statement starts that says what totals are counted by, if one was added.
    count_by: Option<usize>,
}

impl Model {
    /// Reads a model's text. Answers carry its `name`, and messages its `file`.
    pub fn parse(name: &str, file: &str, text: &str) -> Result<Model> {
        Model::parse_and_edit(name, file, text, None, |_| {})
    }

    /// This model, with its totals counted by an expression that may use the names of a case.
    pub fn counting_by(&self, case: Option<&str>, expression: &str) -> Result<Model> {
        self.statements_in_force(case)?;
        let name = std::iter::successors(Some("counted_by".to_owned()), |name| Some(format!("{name}_")));
        let name = name.into_iter().find(|name| !self.text().contains(name)).expect("there are many names");
        let (start, text) = (self.text().len() + 1, format!("{}\nlet {name} = ({expression})", self.text()));
        let mut is_one_statement = false;
        let model = Model::parse_and_edit(
            self.name(),
            &format!("--by, after {}", self.file()),
            &text,
            Some(start),
            |tree| {
                let added = tree.statements.split_off(self.statements().len());
                is_one_statement = added.len() == 1;
                let block = case.iter().flat_map(|path| path.split('.')).fold(
                    &mut tree.statements,
                    |block, wanted| {
                        let inner = block.iter_mut().find_map(|statement| match &mut statement.kind {
                            StatementKind::Case { name, statements } if name == wanted => Some(statements),
                            _ => None,
                        });
                        inner.expect("the case has been found before")
                    },
                );
                block.extend(added);
            },
        )?;
        // Its brackets may close ours, and go on to state rules.
        let refusal = || Error::Input(format!("`{}` is not one expression", lang::printable(expression)));
        is_one_statement.then_some(model).ok_or_else(refusal)
    }

    /// The model as it was before [`Model::counting_by`], and the expression that this added.
    pub(crate) fn uncounted(&self) -> Result<(Model, Option<String>)> {
        let Some(start) = self.0.count_by else { return Ok((self.clone(), None)) };
        let (text, added) = (&self.text()[..start - 1], &self.text()[start..]);
        let expression = added.split_once('(').and_then(|(_, rest)| rest.strip_suffix(')'));
        Ok((Model::parse(self.name(), self.file(), text)?, expression.map(String::from)))
    }

    /// Whether a statement was added by [`Model::counting_by`].
    pub(crate) fn is_count_by(&self, statement: &Statement) -> bool {
        self.0.count_by == Some(statement.span.range().start)
    }

    fn parse_and_edit(
        name: &str,
        file: &str,
        text: &str,
        count_by: Option<usize>,
        edit: impl FnOnce(&mut Tree),
    ) -> Result<Model> {
        limits::FILE_SIZE
            .check(text.len())
            .map_err(|why| Error::Input(format!("cannot read {file}: {why}")))?;
        let draw = |mistake: Diagnostic| mistake.draw(file, text);
        let mut tree = lang::parse(text).map_err(draw)?;
        edit(&mut tree);
        let names = Names::resolve(&tree, text).map_err(draw)?;
        let model = Model(Arc::new(Parsed {
            name: name.into(),
            file: file.into(),
            text: text.into(),
            tree,
            names,
            count_by,
        }));
        model.check_references().map_err(draw)?;
        Ok(model)
    }

    /// Reads a file, and names the model after it.
    pub fn load(path: &Path) -> Result<Model> {
        Model::parse(&stem(path), &lang::file_name(path), &lang::read_text(path, limits::FILE_SIZE)?)
    }

    /// The built-in models, sorted by name.
    pub fn builtins() -> Result<Vec<Model>> {
        built_in().map(|(name, text)| Model::parse_built_in(&name, text)).collect()
    }

    /// The model at a path or, if no file is there, the built-in one of that name or number.
    pub fn find(wanted: &str) -> Result<Model> {
        let path = Path::new(wanted);
        if wanted == "-" || path.exists() && !path.is_dir() {
            return Model::load(path);
        }
        let is_number = wanted.bytes().all(|byte| byte.is_ascii_digit());
        let is_meant = |name: &str| name == wanted || is_number && name.starts_with(&format!("{wanted}-"));
        if let Some((name, text)) = built_in().find(|(name, _)| is_meant(name)) {
            return Model::parse_built_in(&name, text);
        }
        if path.is_dir() || path.extension().is_some() || path.components().count() > 1 {
            return Model::load(path);
        }
        let names: Vec<String> = built_in().map(|(name, _)| name).collect();
        let with_extension = format!("{wanted}.puzzle");
        let near = (Path::new(&with_extension).exists().then_some(with_extension.as_str()))
            .or_else(|| lang::nearest(wanted, names.iter().map(String::as_str)))
            .or_else(|| names.iter().map(String::as_str).find(|name| name.contains(wanted)));
        let advice =
            near.map_or("`dudeney models` lists them".into(), |near| format!("did you mean `{near}`?"));
        Err(Error::Input(format!("`{wanted}` is neither a file nor a built-in model; {advice}")))
    }

    fn parse_built_in(name: &str, text: &[u8]) -> Result<Model> {
        Model::parse(name, &format!("models/{name}.puzzle"), &String::from_utf8_lossy(text))
    }

    /// Such as `306-crowded-chessboard`.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The file that messages name.
    pub fn file(&self) -> &str {
        &self.0.file
    }

    /// The source.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The opening comment, line by line, without its `#`s.
    pub fn statement(&self) -> String {
        let lines = self.text().trim_start_matches('\u{feff}').trim_start().lines();
        let comments = lines.map_while(|line| line.trim().strip_prefix('#'));
        comments.map(|comment| comment.strip_prefix(char::is_whitespace).unwrap_or(comment)).join("\n")
    }

    /// Whether the two are clones of one.
    pub(crate) fn is(&self, other: &Model) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn statements(&self) -> &[Statement] {
        &self.0.tree.statements
    }

    pub(crate) fn names(&self) -> &Names {
        &self.0.names
    }

    pub(crate) fn word(&self, name: Name) -> &str {
        &self.text()[name.span.range()]
    }
}

fn stem(path: &Path) -> String {
    lang::printable(&path.file_stem().unwrap_or_default().to_string_lossy())
}

fn built_in() -> impl Iterator<Item = (String, &'static [u8])> {
    let files = BUILT_IN.files().filter(|file| file.path().extension().is_some_and(|end| end == "puzzle"));
    files.map(|file| (stem(file.path()), file.contents())).sorted()
}
