//! libFuzzer's way into `src/fuzz`. `TARGET` names the parser.

#![no_main]

use std::sync::LazyLock;

static TARGET: LazyLock<String> = LazyLock::new(|| {
    // libFuzzer's hook would abort even on the checker's panics, which `verify` catches.
    drop(std::panic::take_hook());
    std::env::var("TARGET").expect("TARGET is one of those in targets.tsv")
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    dudeney::fuzz::feed(&TARGET, bytes);
});
