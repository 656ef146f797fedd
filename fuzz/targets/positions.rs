//! Positions, contest input and claims, for games of one and two coordinates.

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

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (game, end) = (
        &GAMES[text.len() % 4],
        Instant::now() + Duration::from_millis(3),
    );
    let budget = Budget::default()
        .memory(1 << 24)
        .threads(1)
        .cancel_when(move || Instant::now() > end);
    if let Ok(Some(answer)) = game
        .solve(Some(text), &budget)
        .map(|solution| solution.answer)
    {
        let again = game
            .solve(Some(&answer.position), &budget)
            .expect("a printed position can be read");
        assert!(
            again
                .answer
                .is_none_or(|again| again.first_wins == answer.first_wins)
        );
    }
    let _ = (
        game.judge(text, false, &budget),
        game.judge(text, true, &budget),
        game.prove_claim(text, &budget),
    );
});
