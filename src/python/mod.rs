//! `dudeney._native`, the compiled half of the Python package. It calls `library`, and `cli` for the command line.
//!
//! Each call blocks with the GIL released. `python/dudeney` runs them on a thread, so that Ctrl-C is heard, and
//! turns the dictionaries that they give into classes.

mod options;
mod params;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use self::options::Options;
use self::params::{Setting, params};
use self::setting::Question;
use crate::answer::Outsider;
use crate::render::escapes::for_terminal;
use crate::{BigInt, Error, Explanation, ExportFormat, Palette, ProofFormat};

#[global_allocator]
static ALLOCATOR: crate::Allocator = crate::Allocator;

pyo3::import_exception!(dudeney.errors, ModelError);
pyo3::import_exception!(dudeney.errors, InputError);
pyo3::import_exception!(dudeney.errors, Rejected);
pyo3::import_exception!(dudeney.errors, Stopped);
pyo3::import_exception!(dudeney.errors, Fault);

impl From<Error> for PyErr {
    fn from(error: Error) -> PyErr {
        let message = for_terminal(&error.to_string());
        match (&error, error.place()) {
            (_, Some(place)) => ModelError::new_err((message, place.line, place.column)),
            (Error::Diagnostic(_) | Error::Input(_) | Error::Declined(_) | Error::TooLarge(_), _) => {
                InputError::new_err(message)
            }
            (Error::Rejected(_), _) => Rejected::new_err(message),
            (Error::Stopped, _) => Stopped::new_err(message),
            (Error::Fault(_) | Error::OutOfWork, _) => Fault::new_err(message),
        }
    }
}

type Fields<'py> = PyResult<Bound<'py, PyDict>>;

/// A dictionary of some fields of a value, and of some more entries.
macro_rules! fields {
    ($py:ident, $value:ident: $($field:ident),* $(; $($key:ident = $entry:expr),*)?) => {{
        let fields = PyDict::new($py);
        $(fields.set_item(stringify!($field), $value.$field)?;)*
        $($(fields.set_item(stringify!($key), $entry)?;)*)?
        Ok(fields)
    }};
}

// After the macro, which it uses.
mod setting;

fn choose<T: Clone>(what: &str, name: &str, choices: &[(&str, T)]) -> PyResult<T> {
    let names = || choices.iter().map(|choice| choice.0).collect::<Vec<_>>().join(", ");
    let chosen = choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1.clone());
    chosen.ok_or_else(|| PyValueError::new_err(format!("{what} is one of {}, not {name:?}", names())))
}

fn status(status: crate::Status) -> String {
    format!("{status:?}").to_lowercase()
}

fn outsider(outsider: Option<Outsider>) -> Option<String> {
    outsider.map(|outsider| format!("{outsider:?}").to_lowercase())
}

fn answer(py: Python<'_>, it: crate::Answer) -> Fields<'_> {
    fields!(py, it: optimum, best, bound, total, fundamental, classes_of, totals_by, at_least;
        status = status(it.status), on_word_of = outsider(it.on_word_of),
        symmetries = it.symmetries.map(|it| BTreeMap::from([("declared", it.declared), ("kept", it.kept)])),
        solution = it.solution.map(Solution))
}

fn explanation(py: Python<'_>, it: Explanation) -> Fields<'_> {
    let (solution, conflict, minimal, on_word_of) = match it {
        Explanation::Solution(solution) => (Some(Solution(solution)), Vec::new(), true, None),
        Explanation::Conflict { rules, is_minimal, on_word_of, .. } => (None, rules, is_minimal, on_word_of),
    };
    fields!(py, it: ; solution = solution, rules = rules(py, conflict)?, minimal = minimal, on_word_of = outsider(on_word_of))
}

fn certificate(py: Python<'_>, it: crate::Certificate) -> Fields<'_> {
    fields!(py, it: puzzle, built_in, optimum, total, fundamental, totals_by, statement; status = status(it.status))
}

fn rules(py: Python<'_>, rules: Vec<crate::Rule>) -> PyResult<Vec<Bound<'_, PyDict>>> {
    rules.into_iter().map(|it| fields!(py, it: line, label, instance, text, squares)).collect()
}

#[pyclass(frozen)]
struct Model(crate::Model);

#[pymethods]
impl Model {
    #[staticmethod]
    fn parse(name: &str, file: &str, text: &str) -> PyResult<Model> {
        Ok(Model(crate::Model(crate::model::Model::parse(name, file, text)?)))
    }

    #[staticmethod]
    fn find(wanted: &str) -> PyResult<Model> {
        Ok(Model(crate::Model::find(wanted)?))
    }

    #[staticmethod]
    fn built_in() -> PyResult<Vec<String>> {
        Ok(crate::Model::built_in()?.iter().map(|model| model.name().to_owned()).collect())
    }

    fn counting_by(&self, case: Option<&str>, expression: &str) -> PyResult<Model> {
        Ok(Model(self.0.counting_by(case, expression)?))
    }

    fn name(&self) -> &str {
        self.0.name()
    }

    fn file(&self) -> &str {
        self.0.0.file()
    }

    fn text(&self) -> &str {
        self.0.text()
    }

    fn cases(&self) -> Vec<String> {
        self.0.cases()
    }

    fn parameters(&self, case: Option<&str>) -> PyResult<Vec<&str>> {
        Ok(self.0.parameters(case)?)
    }

    fn puzzle(
        &self,
        py: Python<'_>,
        case: Option<&str>,
        settings: BTreeMap<String, Setting>,
        options: &Options,
    ) -> PyResult<Puzzle> {
        Ok(Puzzle(py.detach(|| self.0.puzzle_under(case, &params(&settings)?, &options.0))?))
    }

    fn batch<'py>(
        &self,
        py: Python<'py>,
        question: &str,
        case: Option<&str>,
        settings: BTreeMap<String, Setting>,
        options: &Options,
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let question = choose("question", question, &Question::ALL)?;
        let rows = py.detach(|| question.ask_of_each(&self.0, case, &settings, &options.0))?;
        rows.into_iter().map(|row| setting::row(py, row)).collect()
    }

    fn snapshot(&self, py: Python<'_>, pin_time: Option<f64>, options: &Options) -> PyResult<String> {
        let pin_time = pin_duration(pin_time)?;
        Ok(py.detach(|| self.0.snapshot(pin_time, &options.0))?)
    }

    fn check<'py>(
        &self,
        py: Python<'py>,
        prefix: &str,
        settings: BTreeMap<String, Setting>,
        options: &Options,
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let claims = py.detach(|| self.0.check(prefix, &params(&settings)?, &options.0))?;
        claims.into_iter().map(|it| fields!(py, it: id, line, value, expected, printed, holds)).collect()
    }
}

#[pyclass(frozen)]
struct Puzzle(crate::Puzzle);

#[pymethods]
impl Puzzle {
    fn kinds(&self) -> Vec<&str> {
        self.0.kinds()
    }

    fn grids<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let describe = |it: crate::puzzle::GridRead| {
            let skipped: PyResult<Vec<_>> =
                it.skipped.into_iter().map(|it| fields!(py, it: line, role, text)).collect();
            fields!(py, it: param, width, height, read_as_empty; skipped = skipped?)
        };
        self.0.grids().iter().cloned().map(describe).collect()
    }

    fn solve<'py>(&self, py: Python<'py>, options: &Options) -> Fields<'py> {
        answer(py, py.detach(|| self.0.solve(&options.0))?)
    }

    fn count<'py>(&self, py: Python<'py>, options: &Options) -> Fields<'py> {
        answer(py, py.detach(|| self.0.count(&options.0))?)
    }

    fn another(&self, py: Python<'_>, first: &str, options: &Options) -> PyResult<Option<Solution>> {
        Ok(py.detach(|| self.0.other_than_diagram(first, &options.0))?.map(Solution))
    }

    fn facts<'py>(&self, py: Python<'py>, position: Option<&str>, options: &Options) -> Fields<'py> {
        let found = py.detach(|| match position {
            Some(position) => self.0.facts_from("position", position, &options.0),
            None => self.0.facts(&options.0),
        });
        setting::facts(py, found?)
    }

    fn finish<'py>(&self, py: Python<'py>, position: &str, options: &Options) -> Fields<'py> {
        match py.detach(|| self.0.finish("position", position, &options.0))? {
            it if it.status == crate::Status::Stopped => Err(Error::Stopped.into()),
            it => fields!(py, it: notes; solution = it.solution.map(Solution)),
        }
    }

    fn trim<'py>(
        &self,
        py: Python<'py>,
        param: &str,
        symmetric: Vec<String>,
        blank: String,
        options: &Options,
    ) -> Fields<'py> {
        let it = py.detach(|| self.0.trim(param, &crate::Trimming { symmetric, blank }, &options.0))?;
        fields!(py, it: grid, clues, spare, removed; status = status(it.status), on_word_of = outsider(it.on_word_of),
            picture = Picture(it.puzzle.unsolved()), solution = Solution(it.solution))
    }

    /// Goes on while `visit` returns true.
    fn visit(&self, py: Python<'_>, classes: bool, visit: Py<PyAny>, options: &Options) -> PyResult<()> {
        let mut outcome = Ok(true);
        let mut call = |solution, size: Option<u64>| {
            outcome = Python::attach(|py| visit.call1(py, (Solution(solution), size))?.is_truthy(py));
            if matches!(outcome, Ok(true)) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        py.detach(|| match classes {
            true => self.0.list_classes(&options.0, |solution, size| call(solution, Some(size))),
            false => self.0.list(&options.0, |solution| call(solution, None)),
        })?;
        outcome.map(drop)
    }

    fn progress<'py>(&self, py: Python<'py>, options: &Options) -> Fields<'py> {
        let it = py.detach(|| self.0.progress(&options.0.control));
        fields!(py, it: best, bound, share; solution = it.solution.map(Solution))
    }

    fn answer_so_far<'py>(&self, py: Python<'py>, options: &Options) -> Fields<'py> {
        answer(py, py.detach(|| self.0.answer_so_far(&options.0.control))?)
    }

    fn judge<'py>(&self, py: Python<'py>, position: &str) -> Fields<'py> {
        let it = py.detach(|| self.0.judge(position))?;
        fields!(py, it: valid, score, notes; broken = rules(py, it.broken)?, picture = Picture(it.picture))
    }

    fn explain<'py>(&self, py: Python<'py>, options: &Options) -> Fields<'py> {
        explanation(py, py.detach(|| self.0.explain(&options.0))?)
    }

    fn explanation_so_far<'py>(&self, py: Python<'py>, options: &Options) -> Fields<'py> {
        explanation(py, self.0.explanation_so_far(&options.0.control)?)
    }

    fn unsolved(&self) -> Picture {
        Picture(self.0.unsolved())
    }

    fn prove<'py>(
        &self,
        py: Python<'py>,
        folder: PathBuf,
        count: bool,
        format: &str,
        compress: bool,
        options: &Options,
    ) -> Fields<'py> {
        let options = crate::Options { compress, ..options.0.clone() };
        let format =
            choose("format", format, &[("veripb", ProofFormat::Veripb), ("drat", ProofFormat::Drat)])?;
        certificate(py, py.detach(|| self.0.prove(folder, count, format, &options))?)
    }

    fn export(
        &self,
        py: Python<'_>,
        format: &str,
        break_symmetry: bool,
        options: &Options,
    ) -> PyResult<String> {
        use ExportFormat::*;
        let formats = [("dimacs", Dimacs), ("wcnf", Wcnf), ("opb", Opb), ("lp", Lp), ("icnf", Icnf)];
        let (format, mut bytes) = (choose("format", format, &formats)?, Vec::new());
        py.detach(|| self.0.export(&mut bytes, format, options.0.bound, break_symmetry))?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn decode(&self, py: Python<'_>, text: &str, options: &Options) -> PyResult<Option<Solution>> {
        Ok(py.detach(|| self.0.decode("the answer", text, options.0.bound))?.map(Solution))
    }
}

#[pyclass(frozen)]
struct Solution(crate::Solution);

#[pymethods]
impl Solution {
    fn squares(&self) -> BTreeMap<&str, Vec<String>> {
        self.0.names().filter_map(|name| Some((name, self.0.squares(name)?.to_vec()))).collect()
    }

    fn copies(&self) -> BTreeMap<&str, Vec<Vec<String>>> {
        self.0.names().filter_map(|name| Some((name, self.0.copies(name)?.to_vec()))).collect()
    }

    fn diagram(&self) -> String {
        self.0.to_string()
    }

    fn picture(&self) -> Picture {
        Picture(self.0.picture())
    }
}

#[pyclass(frozen)]
struct Picture(crate::Picture);

#[pymethods]
impl Picture {
    fn text(&self) -> String {
        self.0.to_string()
    }

    fn draw(&self, as_tikz: bool, black_and_white: bool) -> String {
        let palette = palette(black_and_white);
        if as_tikz { self.0.tikz(palette) } else { self.0.svg(palette) }
    }
}

#[pyfunction]
fn sheet(pictures: Vec<(String, PyRef<Picture>)>, as_tikz: bool, black_and_white: bool) -> PyResult<String> {
    let pictures: Vec<_> =
        pictures.into_iter().map(|(caption, picture)| (caption, picture.0.clone())).collect();
    let draw = if as_tikz { crate::Picture::tikz_sheet } else { crate::Picture::svg_sheet };
    draw(&pictures, palette(black_and_white)).ok_or_else(|| PyValueError::new_err("a sheet needs a picture"))
}

fn palette(black_and_white: bool) -> Palette {
    if black_and_white { Palette::BlackAndWhite } else { Palette::Colour }
}

fn pin_duration(seconds: Option<f64>) -> PyResult<Duration> {
    let time = seconds.map_or(Ok(crate::Snapshots::PIN_TIME), Duration::try_from_secs_f64);
    time.map_err(|_| PyValueError::new_err("pin_time is a number of seconds"))
}

fn comparison(py: Python<'_>, it: crate::Comparison) -> Fields<'_> {
    let changes = it.changes().into_iter().map(|it| fields!(py, it: entry, name, before, after));
    let (changes, errors) = (changes.collect::<PyResult<Vec<_>>>()?, it.errors());
    fields!(py, it: model, snapshot, false_claims; standing = format!("{:?}", it.standing).to_lowercase(),
        updated = it.is_updated, changes = changes, errors = errors)
}

#[pyfunction]
fn snapshot<'py>(
    py: Python<'py>,
    paths: Vec<PathBuf>,
    update: bool,
    pin_time: Option<f64>,
    options: &Options,
) -> Fields<'py> {
    let pin_time = pin_duration(pin_time)?;
    let review = if update { crate::Snapshots::update } else { crate::Snapshots::compare };
    let it = py.detach(|| review(&crate::Snapshots::find(&paths)?, pin_time, &options.0))?;
    let comparisons = it.comparisons().iter().map(|each| comparison(py, each.clone()));
    fields!(py, it: ; passes = it.passes(), comparisons = comparisons.collect::<PyResult<Vec<_>>>()?,
        diff = it.diff(), markdown = it.markdown(), svg = it.svg())
}

#[pyfunction]
fn verify(py: Python<'_>, folder: PathBuf) -> Fields<'_> {
    certificate(py, py.detach(|| crate::verify(folder))?)
}

#[pyfunction]
fn fit<'py>(
    py: Python<'py>,
    variable: &str,
    terms: BTreeMap<i64, BigInt>,
) -> PyResult<Option<Bound<'py, PyDict>>> {
    let describe = |it: crate::Conjecture| {
        fields!(py, it: ; kind = it.kind(), formula = it.formula(), holds_from = it.holds_from(),
            fitted = it.fitted(), confirmed = it.confirmed())
    };
    py.detach(|| crate::fit(variable, &terms)).map(describe).transpose()
}

#[pyfunction]
fn run_command_line(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| crate::cli::run_with(arguments))
}

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use super::{Model, Options, Picture, Puzzle, Solution, fit, run_command_line, sheet, snapshot, verify};
}
