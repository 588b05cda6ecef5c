//! The options of a run, as Python gives them.

use std::time::Duration;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::choose;
use crate::{Control, EngineChoice};

#[pyclass(frozen)]
pub struct Options(pub crate::Options);

#[pymethods]
impl Options {
    #[new]
    #[allow(clippy::too_many_arguments, reason = "each is a keyword in Python")]
    fn new(
        time_limit: Option<f64>,
        bound: Option<i64>,
        engine: &str,
        threads: Option<usize>,
        symmetry: bool,
        classes: bool,
        memory: Option<usize>,
        seed: u64,
    ) -> PyResult<Options> {
        use EngineChoice::*;
        let engines = [
            ("auto", Auto),
            ("cdcl", Cdcl),
            ("sat", Sat),
            ("mip", Mip),
            ("search", Search),
            ("frontier", Frontier),
            ("local", Local),
        ];
        let engine = choose("engine", engine, &engines)?;
        let limit = time_limit.map(Duration::try_from_secs_f64).transpose();
        let control = Control::with_time_limit(
            limit.map_err(|_| PyValueError::new_err("time_limit is a number of seconds"))?,
        );
        let usual = crate::Options::default().with_seed(seed);
        if threads == Some(0) {
            return Err(PyValueError::new_err("threads is 1 or more"));
        }
        let threads = threads.unwrap_or(usual.threads);
        Ok(Options(crate::Options { engine, bound, threads, symmetry, classes, memory, control, ..usual }))
    }

    fn stop(&self) {
        self.0.control.stop();
    }

    fn warnings(&self) -> Vec<String> {
        self.0.control.warnings()
    }
}
