//! No hint leads to another game, and no doubtful spelling is read in silence.

use crate::common::budget;
use lastmove::Game;

fn refusal(rules: &str) -> String {
    Game::parse(rules).unwrap_err().to_string()
}

#[test]
fn common_sentences_are_translated() {
    for (sentence, rules) in [
        (
            "Players alternately remove 1, 2 or 3 matches. Whoever takes the last match loses.",
            "take 1, 2, 3; misere",
        ),
        (
            "Remove 1, 2 or 3 matches.\nWhoever takes the last match wins",
            "take 1, 2, 3",
        ),
        (
            "On each turn a player may remove 1 to 3 stones.",
            "take 1..3",
        ),
        (
            "Two players take turns removing between two and five coins from a pile of 21 coins",
            "take 2..5",
        ),
        (
            "Each player can pick up to 4 sticks at a time; the player who cannot move wins.",
            "take 1..4; misere",
        ),
        (
            "Alice and Bob play a game. In one move you must take at least 2 and at most 7 stones.",
            "take 2..7",
        ),
        (
            "Players take any number of chips, and the last player to move loses.",
            "take 1..; misere",
        ),
        (
            "A player may take 2 stones or 3 stones. The one who can't move loses the game.",
            "take 2, 3",
        ),
    ] {
        assert!(
            refusal(sentence).ends_with(&format!("write `{rules}`")),
            "{}",
            refusal(sentence)
        );
    }
}

#[test]
fn a_sentence_that_says_more_gets_an_example() {
    for sentence in [
        "Players cannot remove 2 or 3 stones, but any other number.",
        "A player may take 1 or 2 stones, but not what the other player took.",
        "Players may take 1 or 2 stones from each pile in turn.",
        "Alice may take 1 or 2 stones and Bob may take 2 or 3 stones.",
        "Players may take 1 to 3 stones. Whoever takes the last two stones loses.",
        // From one stone there is no move, so nobody takes the last.
        "Players may take 2 or 3 stones. Whoever takes the last stone loses.",
        "Each player may take 1 or 2 stones or split the heap.",
    ] {
        assert!(
            refusal(sentence).contains("as an example"),
            "{}",
            refusal(sentence)
        );
    }
}

#[test]
fn no_hint_changes_the_meaning() {
    for (rules, says, never) in [
        ("take odd", "`take k for k in 1.. if k is odd`", "param"),
        ("take an even number", "example", "param"),
        ("take floor(n*(1+sqrt(5))/4)", "golden(x)", "isqrt(5)"),
        (
            "take k for k in 1..n if k < sqrt(n)",
            "compare squares",
            "isqrt(n)",
        ),
        ("take ceil(sqrt(n))", "compare squares", "isqrt(n)"),
        ("take 2*n^0.5", "whole number", "isqrt(n)"),
        (
            "take k for k in 1..n if k <= sqrt(n)",
            "k <= isqrt(n)",
            "compare squares",
        ),
        (
            "PartizanTakeAndBreak(\"0.77\", \"0.3\")",
            "left take",
            "write `0.77`",
        ),
        ("TakeAndBreak(\"0.77\").Misere", "", "write `0.77`"),
        (
            "take 1..3; whoever takes the last two stones loses",
            "",
            "write `misere`",
        ),
        (
            "position row a; move (x, ...r) => r",
            "`move (x, ...r) -> r`",
            "unknown name",
        ),
        ("take 1 if n => 3", "`take 1 if n >= 3`", "->"),
    ] {
        let message = refusal(rules);
        assert!(
            message.contains(says) && !message.contains(never),
            "{message}"
        );
    }
    let message = Game::parse("half")
        .unwrap()
        .prove_claim("n = 2^k - 1", &budget())
        .unwrap_err()
        .to_string();
    assert!(
        message.contains("n+1 in powers(2)") && !message.contains("param"),
        "{message}"
    );
}

#[test]
fn a_caret_between_numbers_that_vary_gets_a_word_about_xor() {
    let warnings = |rules| Game::parse(rules).unwrap().warnings().concat();
    assert!(warnings("take k for k in 1..n if (n ^ k) < n").contains("xor(n, k)"));
    assert!(warnings("move n ^ 1 if n is odd").contains("xor(n, 1)"));
    for power in [
        "take 2^k for k in 0..",
        "take k^2 for k in 1..",
        "param b; take b^k for k in 0..9",
        "take 1 if pow(n, n) > 4",
    ] {
        assert_eq!(warnings(power), "");
    }
}

#[test]
fn a_sign_without_a_comma_is_refused_in_a_list() {
    let solved = |position| {
        Game::parse("coins")
            .unwrap()
            .solve(Some(position), &budget())
            .map(|all| all.answer.unwrap().position)
    };
    assert!(
        solved("(4 -5 -1)")
            .unwrap_err()
            .to_string()
            .contains("`(4, -5, -1)`")
    );
    assert!(solved("(1, 4 +5)").is_err());
    assert_eq!(
        [solved("(4-5, 9 - 1)").unwrap(), solved("[-1, 8]").unwrap()],
        ["(-1, 8)", "(-1, 8)"]
    );
}

#[test]
fn rules_that_break_off_are_not_called_a_sentence() {
    let error = Game::parse("take 2, 3,").unwrap_err().to_string();
    assert!(error.starts_with("expected"), "{error}");
}
