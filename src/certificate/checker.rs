//! Runs the VeriPB checker on files of our own making, once it has shown that it was built with overflow checks.
//!
//! VeriPB 3.0.2 lets a degree wrap round to a contradiction. Our Cargo profiles turn that into a panic, but a
//! crate that depends on this one builds with its own profiles.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::panic;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::sections::{HEADER, footer};
use crate::error::{Error, Result};
use crate::scratch::Scratch;

/// A formula that has solutions, and a proof that refutes it unless overflow is caught.
const SATISFIABLE: &str = include_str!("forgery/formula.opb");
const FORGERY: &str = include_str!("forgery/proof.pbp");

const STEPS: &str = "steps.pbp";

const UNSOUND: &str = "this build cannot verify: its VeriPB checker has no overflow checks, and accepts a known \
    forgery. Build it with CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS=true, or with `overflow-checks = true` in the \
    profile of the crate that depends on dudeney";

/// Stands for the knowledge that the checker catches overflow.
#[derive(Clone, Copy)]
pub struct Checker {
    checked_deletion: bool,
}

impl Checker {
    pub fn new() -> Result<Checker> {
        static TESTED: OnceLock<Result<Checker>> = OnceLock::new();
        TESTED.get_or_init(self_test).clone()
    }

    /// Lets a proof delete any row of the formula. It can then no longer show that there is a solution.
    pub fn allowing_deletion(self) -> Checker {
        Checker { checked_deletion: false }
    }

    /// `name` is what a complaint calls the proof.
    pub fn check(self, formula: &Path, mut steps: Excerpt, conclusion: &str, name: &str) -> Result<()> {
        steps.add(footer(conclusion).trim_end())?;
        let complaint = match run(formula, steps.path()?, self.checked_deletion) {
            Ok(Ok(())) => return Ok(()),
            Ok(Err(complaint)) => steps.restated(&complaint, name),
            Err(_) => "the checker broke down on it, as it does when a number overflows".into(),
        };
        let complaint: String = console::strip_ansi_codes(&complaint).chars().take(600).collect();
        Err(Error::Rejected(format!("{name} does not prove the claim: {complaint}")))
    }
}

/// Lines for the checker, in a private file that nobody can change once they have been vetted.
pub struct Excerpt {
    out: BufWriter<File>,
    path: PathBuf,
    length: u64,
    lines: usize,
    /// A line from which on it follows the proof again, and that line's number in the proof.
    resumes: (usize, usize),
    _folder: Scratch,
}

impl Excerpt {
    pub fn named(name: &str) -> Result<Excerpt> {
        let folder = Scratch::temporary()?;
        let path = folder.path().join(name);
        let file = File::create(&path).map_err(Error::file("write", &path))?;
        Ok(Excerpt {
            out: BufWriter::with_capacity(1 << 16, file),
            path,
            length: 0,
            lines: 0,
            resumes: (1, 1),
            _folder: folder,
        })
    }

    /// A proof that has only its header.
    pub fn proof() -> Result<Excerpt> {
        let mut proof = Excerpt::named(STEPS)?;
        proof.add(HEADER).map(|()| proof)
    }

    pub fn add(&mut self, line: &str) -> Result<()> {
        self.length += line.len() as u64 + 1;
        self.lines += 1;
        let written = self.out.write_all(line.as_bytes()).and_then(|()| self.out.write_all(b"\n"));
        written.map_err(|cause| Error::file("write", &self.path)(cause))
    }

    /// Has complaints number the next line so.
    pub fn resume_at(&mut self, line: usize) {
        self.resumes = (self.lines + 1, line);
    }

    /// A complaint of the checker's, with the proof's own name and line.
    fn restated(&self, complaint: &str, name: &str) -> String {
        let Some((before, after)) = complaint.split_once(&format!("{}:", self.path.display())) else {
            return complaint.replace(&*self.path.to_string_lossy(), name);
        };
        let rest = after.trim_start_matches(|c: char| c.is_ascii_digit());
        let (own, original) = self.resumes;
        match after[..after.len() - rest.len()].parse::<usize>() {
            Ok(line) if line >= own => format!("{before}{name}:{}{rest}", line - own + original),
            _ => format!("{before}{name}:{after}"),
        }
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    /// A proof that has the first so many bytes of this one.
    pub fn copy(&mut self, length: u64) -> Result<Excerpt> {
        let mut copy = Excerpt { length, lines: self.lines, ..Excerpt::named(STEPS)? };
        let copied =
            File::open(self.path()?).and_then(|file| io::copy(&mut file.take(length), &mut copy.out));
        copied.map_err(Error::file("write", &copy.path)).map(|_| copy)
    }

    /// Where the lines so far can be read.
    pub fn path(&mut self) -> Result<&Path> {
        self.out.flush().map_err(Error::file("write", &self.path)).map(|()| self.path.as_path())
    }
}

fn self_test() -> Result<Checker> {
    let scratch = Scratch::temporary()?;
    let [formula, proof] = ["formula.opb", "proof.pbp"].map(|name| scratch.path().join(name));
    let written = fs::write(&formula, SATISFIABLE).and_then(|()| fs::write(&proof, FORGERY));
    written.map_err(Error::file("write in", scratch.path()))?;
    // The panic is expected, so nobody is told of it.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = run(&formula, &proof, true);
    panic::set_hook(hook);
    match outcome {
        Err(_) => Ok(Checker { checked_deletion: true }),
        Ok(Ok(())) => Err(Error::Fault(UNSOUND.into())),
        Ok(Err(cause)) => Err(Error::Fault(format!("the checker failed its self-test: {cause}"))),
    }
}

/// The checker's complaint if it has one, unless it panics.
type Checked = std::thread::Result<Result<(), String>>;

#[cfg(not(target_family = "wasm"))]
fn run(formula: &Path, proof: &Path, checked_deletion: bool) -> Checked {
    let args = veripb::args::Args {
        formula: formula.into(),
        derivation: proof.into(),
        checked_deletion,
        print_verification_result: false,
        show_warnings: false,
        ..Default::default()
    };
    panic::catch_unwind(panic::AssertUnwindSafe(|| {
        veripb::run_checker(args).map_err(|cause| format!("{cause:#}"))
    }))
}

#[cfg(target_family = "wasm")]
fn run(_: &Path, _: &Path, _: bool) -> Checked {
    Ok(Err("it is not built for WebAssembly".into()))
}
