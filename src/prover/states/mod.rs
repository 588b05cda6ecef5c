//! Proofs by dynamic programming across the board, with a lemma for each state (after Demirović and others,
//! *Pseudo-Boolean reasoning about states and transitions to certify dynamic programming and decision diagram
//! algorithms*, CP 2024).
//!
//! The variables are decided in the frontier engine's order. A state is a set of [`residuals`]: what is left of each
//! row. The proof has an extension variable for each residual, so a state is a short conjunction. The [`layers`] of
//! states are found from the first to the last, and their lemmas are written from the last to the first.
//!
//! | | a state's lemma says that its residuals |
//! | --- | --- |
//! | [`optimum`] | cannot be met at the cost that is left |
//! | [`count`] | are met exactly if its node of a decision diagram accepts |

mod count;
mod definitions;
mod layers;
mod optimum;
mod residuals;

pub use count::Drawer;
pub use optimum::refute;
