//! Any text is rejected or accepted within the checker's limits, and what is accepted can be printed.

#![no_main]

use lastmove_check::certificate::Certificate;
use lastmove_check::{Limits, check};

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Small limits let the fuzzer try many inputs.
    let limits = Limits {
        steps: 20_000_000,
        memory: 1 << 26,
        ..Limits::default()
    };
    let Ok(certificate) = Certificate::parse(text) else {
        return;
    };
    if let Ok(verified) = check(certificate, limits) {
        verified.to_string();
    }
});
