//! Any bytes, even with a right checksum, are refused or worked on without a panic.

#![no_main]

use lastmove::front::resuming;
use lastmove::{Budget, Game, Quantity, TableFormat};
use std::time::Duration;

/// The games of the samples, and how far their tables go.
const RUNS: [(&str, &str, Quantity); 5] = [
    ("0.6", "2000", Quantity::Values),
    ("0.106", "320000", Quantity::Values),
    ("take 2, 16, 61, 75, 77", "9000", Quantity::Values),
    ("take squares", "9000", Quantity::Losing),
    ("wythoff", "12", Quantity::Values),
];

// Small limits let the fuzzer try many inputs.
const TIME: Duration = Duration::from_millis(2);
const MEMORY: u64 = 1 << 24;

/// The same bytes, with the checksum of the others in the place of the last four.
fn with_right_checksum(bytes: &[u8]) -> Vec<u8> {
    let body = &bytes[..bytes.len().saturating_sub(4)];
    [body, &crc32fast::hash(body).to_le_bytes()].concat()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let stored = with_right_checksum(bytes);
    for (rules, to, of) in RUNS {
        let game = Game::parse(rules).unwrap();
        let budget = Budget::default().time(Some(TIME)).memory(MEMORY).threads(1);
        if let Ok(budget) = resuming(budget, &game, Some(&stored), None, Box::new(|_| ())) {
            let _ = game.write_table(
                to,
                Some(of),
                TableFormat::Summary,
                &budget,
                &mut std::io::sink(),
            );
            let _ = game.prove(Quantity::Values, &budget);
        }
    }
});
