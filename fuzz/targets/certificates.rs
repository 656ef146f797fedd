//! Any text is rejected or accepted within the checker's limits, and what is accepted can be printed.

#![no_main]

use lastmove_check::certificate::Certificate;
use lastmove_check::{Limits, check};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let limits = Limits {
        steps: 20_000_000,
        memory: 1 << 26,
        ..Limits::default()
    };
    if let Ok(verified) =
        Certificate::parse(text).and_then(|certificate| check(certificate, limits))
    {
        verified.to_string();
    }
});
