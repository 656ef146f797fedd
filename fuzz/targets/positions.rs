//! Any text is refused or answered without a panic: as a position, as contest input and as a claim, for games of one and
//! two coordinates.

#![no_main]

use lastmove::{Budget, Game};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

const RULES: [&str; 4] = [
    "take 2, 3, 5",
    "take 1..99; misere",
    "position a, b = a where a >= b; take 1",
    "position a, b; move (0, 0) if a > b",
];
static GAMES: LazyLock<[Game; 4]> =
    LazyLock::new(|| RULES.map(|rules| Game::parse(rules).unwrap()));

// Small limits let the fuzzer try many inputs.
const TIME: Duration = Duration::from_millis(3);
const MEMORY: u64 = 1 << 24;

/// If the text is a position with an answer, then the position as it is printed can be read, and has no other winner.
fn solve_twice(game: &Game, text: &str, budget: &Budget) {
    let Ok(solution) = game.solve(Some(text), budget) else {
        return;
    };
    let Some(answer) = solution.answer else {
        return;
    };
    let again = game
        .solve(Some(&answer.position), budget)
        .expect("a printed position can be read");
    if let Some(second_answer) = again.answer {
        assert_eq!(second_answer.first_wins, answer.first_wins);
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let game = &GAMES[text.len() % RULES.len()];
    let deadline = Instant::now() + TIME;
    let budget = Budget::default()
        .memory(MEMORY)
        .threads(1)
        .cancel_when(move || Instant::now() > deadline);
    solve_twice(game, text, &budget);
    let _ = game.judge(text, false, &budget);
    let _ = game.judge(text, true, &budget);
    let _ = game.prove_claim(text, &budget);
});
