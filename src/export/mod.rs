//! Files for other solvers, and their answers read back.
