//! What every long computation shares: thresholds, statistics, cancellation, and threads shared by counted work.

mod config;
mod context;
mod control;
mod floor;
mod incumbent;
mod memory;
mod scheduler;
mod stats;

pub use config::Config;
pub use context::{Context, Meter, Permit, Seat, spawn};
pub use control::{Control, Known, Progress};
pub use floor::Floor;
pub use incumbent::Incumbent;
pub use memory::{default_memory, size_in_words};
pub use scheduler::{Forecast, Scheduler, Ticks};
pub use stats::{Counters, Stats};
