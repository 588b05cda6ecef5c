//! Says how large a proof will be, before it is written.

use crate::runtime::Control;

/// A smaller proof is written before anyone could act on the news.
const LEAST_BYTES: f64 = 2e8;

pub fn announce_size(bytes: f64, control: &Control) {
    if bytes >= LEAST_BYTES {
        control.warn(format!(
            "the proof is likely to take about {}, or a fifth of that with --compress",
            size(bytes)
        ));
    }
}

/// For a method whose end cannot be foreseen.
pub fn announce_attempt(bytes: f64, control: &Control) {
    if bytes >= 5.0 * LEAST_BYTES {
        control.warn(format!(
            "no proof yet, and its size cannot be foreseen: the next attempt may write {}",
            size(bytes)
        ));
    }
}

/// To two figures.
fn size(bytes: f64) -> String {
    let units = [(1e15, "PB"), (1e12, "TB"), (1e9, "GB")];
    let (unit, name) = units.into_iter().find(|&(unit, _)| bytes >= unit).unwrap_or((1e6, "MB"));
    let step = 10f64.powf(bytes.log10().floor() - 1.0);
    format!("{} {name}", (bytes / step).round() * step / unit)
}

#[test]
fn a_size_has_two_figures() {
    assert_eq!([2.34e8, 1.26e9, 4.49e13].map(size), ["230 MB", "1.3 GB", "45 TB"]);
}
