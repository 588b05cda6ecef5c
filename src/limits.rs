//! The stated limits on a model, all far above real use.
//!
//! Together they ensure that reading and grounding any text ends within about two seconds and a gibibyte,
//! on a stack of two mebibytes. Each puzzle that a claim measures has its own allowance. `docs/language.md` lists
//! them.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The most of something that is allowed.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub most: usize,
    /// What is counted, to follow the number in a message.
    pub unit: &'static str,
}

pub const FILE_SIZE: Limit = Limit { most: 4_000_000, unit: "bytes in a file" };
pub const BOARDS_SIZE: Limit =
    Limit { most: 250_000_000, unit: "bytes in a solver's answer or a list of solutions" };
pub const NESTING: Limit = Limit { most: 200, unit: "levels of nesting" };
pub const DEPTH: Limit = Limit { most: 500, unit: "levels of expressions and definitions in use at once" };
pub const SQUARES: Limit = Limit { most: 250_000, unit: "squares on a board" };
pub const KINDS: Limit = Limit { most: 10_000, unit: "kinds of piece and routes" };
pub const LAYERS: Limit = Limit { most: 100, unit: "layers" };
pub const DECISIONS: Limit = Limit {
    most: 2_000_000,
    unit: "variables (kinds times squares, plus the copies of tiles and the steps of routes)",
};
pub const LIST_LENGTH: Limit = Limit { most: 1_000_000, unit: "items in a list" };
pub const LEAP: Limit = Limit { most: 1_000_000, unit: "squares along an axis in one leap" };
pub const INTEGER_BITS: Limit = Limit { most: 300_000, unit: "bits in an integer" };
pub const SHIFTS: Limit =
    Limit { most: 50_000_000, unit: "symmetries times variables, to count or list under `shifts`" };
/// A step is about one expression evaluated, one item of a list or set made, or one input of a gate.
pub const WORK: Limit = Limit { most: 30_000_000, unit: "steps of work to spell out the rules" };

static MOST_WORK: OnceLock<usize> = OnceLock::new();
static WORK_OF_JOBS: AtomicUsize = AtomicUsize::new(0);

/// [`WORK`], unless [`set_work`] or the variable `DUDENEY_WORK_LIMIT` says otherwise. It holds for the whole
/// process, since certificates and jobs ground their models too.
pub fn work() -> Limit {
    let from_environment = || std::env::var("DUDENEY_WORK_LIMIT").ok().and_then(|text| steps(&text).ok());
    let chosen = *MOST_WORK.get_or_init(|| from_environment().unwrap_or(WORK.most));
    Limit { most: chosen.max(WORK_OF_JOBS.load(Relaxed)), ..WORK }
}

/// The limit on work, if it is above the default. Whoever grounds the same model again will need it.
pub fn raised_work() -> Option<usize> {
    Some(work().most).filter(|&most| most > WORK.most)
}

/// Allows at least as much work as a job was split with.
pub fn allow_work(raised: Option<usize>) {
    WORK_OF_JOBS.fetch_max(raised.unwrap_or(0), Relaxed);
}

/// Must come before any model is ground.
pub fn set_work(most: usize) {
    _ = MOST_WORK.set(most);
}

/// Reads a number of steps such as `100000000`, `100,000,000` or `1e8`.
pub fn steps(text: &str) -> Result<usize, &'static str> {
    let steps = text.replace([',', '_'], "").parse::<f64>().ok().filter(|&steps| steps >= 1.0);
    steps.map(|steps| steps as usize).ok_or("expected a number of steps, such as 1e8")
}

impl Limit {
    /// The words that refuse an amount past the limit.
    pub fn check(self, amount: usize) -> Result<(), String> {
        if amount <= self.most { Ok(()) } else { Err(self.refusal()) }
    }

    #[cold]
    pub fn refusal(self) -> String {
        let digits = self.most.to_string();
        let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
        format!("this passes the limit of {} {}", groups.join(","), self.unit)
    }
}
