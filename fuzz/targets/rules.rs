//! Any text is refused or read. What is read prints as text for the same game, and can be solved without a panic.

#![no_main]

use lastmove::{Budget, Game};
use std::time::{Duration, Instant};

// Small limits let the fuzzer try many inputs.
const TIME: Duration = Duration::from_millis(3);
const MEMORY: u64 = 1 << 24;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(game) = Game::parse(text) else { return };
    game.describe();
    match Game::parse(&game.to_string()) {
        Ok(again) => assert_eq!(again.to_string(), game.to_string()),
        Err(error) => panic!("{game}\n{error}"),
    }
    let deadline = Instant::now() + TIME;
    let budget = Budget::default()
        .memory(MEMORY)
        .threads(1)
        .cancel_when(move || Instant::now() > deadline);
    let _ = game.solve(None, &budget);
});
