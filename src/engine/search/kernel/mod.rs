//! The inner loop: a draft's rules as bit sets of one width, and depth-first walks over them.

/// Compiles a function once for each level of vector instructions, and picks among them at run time.
macro_rules! for_this_processor {
    ($function:item) => {
        #[multiversion::multiversion(targets(
            "x86_64+avx512f+avx512vl+avx512bw+avx512dq+avx512vpopcntdq+avx2+bmi1+bmi2+lzcnt+popcnt",
            "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt",
        ))]
        $function
    };
}

mod count;
mod examine;
mod residue;
mod rules;
mod sweep;
mod walk;

pub use examine::{Fork, Rest};
pub use rules::{Rules, State, items};
pub use sweep::Sweep;
pub use walk::{Halt, Walker};
