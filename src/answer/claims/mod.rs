//! Recomputes the claims of models.

mod gallery;
mod memory;

use std::ops::ControlFlow;

pub use gallery::{Gallery, MOST_CLASSES};
pub use memory::Memory;

use super::Options;
use crate::error::Result;
use crate::model::{Checked, Claim, Model, Params};
use crate::puzzle::Variant;

pub struct ClaimReport<'a> {
    pub model: &'a Model,
    pub claim: Claim,
    pub checked: Result<Checked>,
    /// The puzzles whose optimum or count the claim took.
    pub measured: Vec<Variant>,
    pub seconds: f64,
}

/// Reports on the selected claims, in order.
pub fn check(
    models: &[Model],
    select: &dyn Fn(&Claim) -> bool,
    params: &Params,
    options: &Options,
    report: &mut dyn FnMut(ClaimReport) -> ControlFlow<()>,
) -> Result<()> {
    for model in models {
        let mut memory = Memory::new(model, options);
        for claim in model.claims().into_iter().filter(select) {
            if report(memory.check(claim, params)).is_break() {
                return Ok(());
            }
        }
    }
    Ok(())
}
