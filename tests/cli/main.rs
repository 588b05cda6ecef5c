//! Drives the binary as a user would. Figures for the queens are from OEIS A000170 and A002562.

mod answers;
mod arguments;
mod batches;
mod book;
mod certificates;
mod check;
mod constructs;
mod counts;
mod desk;
mod explain;
mod exports;
mod facts;
mod grids;
mod imports;
mod jobs;
mod judge;
mod manual;
#[cfg(target_os = "linux")]
mod memory;
mod optima;
mod pictures;
mod released;
mod snapshot;
mod stopping;
mod sweep;
mod trim;
mod unique;
mod usage;
