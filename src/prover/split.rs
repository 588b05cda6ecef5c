//! All of a proof in parts but the parts themselves. It is plain data, which says nothing of how it was found: a job
//! stores it, and any prover can go on from it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::certificate::{COVER_MARK, ProofFile, part_mark};
use crate::logic::{Inequality, Literal};

pub struct Split {
    pub head: Head,
    pub parts: usize,
    /// A part must leave standing, for each of its cubes, a clause of negated literals of that cube.
    pub cubes: Vec<Vec<Literal>>,
    /// The steps from those clauses to a contradiction.
    pub cover: String,
}

/// The steps that all the parts follow, and what a prover that did not write them may take from them.
pub struct Head {
    pub steps: String,
    /// The id of their last constraint.
    pub last_id: usize,
    /// The id of the constraint that the cost is less than the witness's.
    pub bound_id: Option<usize>,
    /// The constraints that break symmetry, by their ids. A part could not derive them.
    pub facts: Vec<(usize, Inequality)>,
}

impl Split {
    /// The cubes of one part, counting from 1. Neighbours are of like size, so they are dealt out in turn.
    pub fn cubes_of(&self, part: usize) -> Vec<&[Literal]> {
        self.cubes.iter().skip(part - 1).step_by(self.parts).map(Vec::as_slice).collect()
    }

    /// Writes the whole refutation, given the file of each part.
    pub fn assemble(&self, out: &mut ProofFile, path: impl Fn(usize) -> PathBuf) -> io::Result<()> {
        self.write_head(out)?;
        (1..=self.parts).try_for_each(|part| self.append_part(out, part, &path(part)))?;
        self.write_cover(out)
    }

    pub fn write_head(&self, out: &mut ProofFile) -> io::Result<()> {
        out.write_all(self.head.steps.as_bytes())
    }

    pub fn append_part(&self, out: &mut ProofFile, part: usize, steps: &Path) -> io::Result<()> {
        out.write_all(format!("{}\n", part_mark(part, self.parts)).as_bytes())?;
        out.append(steps)
    }

    pub fn write_cover(&self, out: &mut ProofFile) -> io::Result<()> {
        out.write_all(format!("{COVER_MARK}\n{}", self.cover).as_bytes())
    }
}
