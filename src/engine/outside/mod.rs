//! Solvers that we did not write. Each runs only when it is chosen, and cannot pause.

pub mod external;
pub mod mip;
pub mod repeat;
