//! Lines, batches and columns against the naive interpreter, at sizes where they are used.

use crate::common::rules::fill;
use crate::common::*;
use lastmove::{CountOptions, ErrorKind, Game, Quantity, TableFormat};
use lastmove_check::Side;
use proptest::prelude::*;
use serde_json::Value;

#[rustfmt::skip]
const LINES: &[&str] = &[
    "take 1..", "take 1..a", "move (a, b-k) for k in 1..b", "move (a-k, b-k) for k in 1..min(a, b)", "move (x, b) for x in 0..a-1",
    "move (a-#*k, b-#*k) for k in 1..", "take 2*k for k in 1..a/2", "move (a-b+y, y) for y in 0..b if y < b", "move (a, b-3*k) for k in 1..",
];
/// The first ones are single moves, and the others only look like lines or lead out of the table.
#[rustfmt::skip]
const BESIDE_LINES: &[&str] = &[
    "move (a-#, b-1)", "take 1, #+1", "move (a/2, b/3) if a > 0", "move (0, b-1) if a % 3 == 1",
    "take #..", "take 1..a-1", "move (a-k, b-k) for k in 1..# + 5", "take k for k in 1.. if k <= b", "move (a+1, b-2)", "move (b, a-#)",
    "move (a-k, b-k-1) for k in 1..", "take k for k in 1.. if k != #",
];
#[rustfmt::skip]
const SINGLE_MOVES: &[&str] = &[
    "take #, #+3", "take 1..# if n % 3 != 0", "move n/(#+1) if n > 0", "move (n-40)/(#+1) + 30 if n > 70", "take (n-300) % (#+2) + 1",
    "take gcd(n, 12*#)", "take gcd(n*n, n+#)", "move xor(n, k) for k in #, 64 if xor(n, k) < n", "take 900/n if n > 0", "take 1 + n*n*n*n % (#+6)",
    "take min(#, n/50), max(1, n % 4)", "take isqrt(n)", "take 2 if n in (squares, 100..#*70)", "take # if not (20 < n <= 90 or n % 2 == 0)",
    "take i*j for i in 1, 2 for j in #..6 if i != j", "take n % (n/7 + 1)", "left take #", "right move n*2/3 if n > 0", "move [] if n == 50*#",
];
#[rustfmt::skip]
const LOOPS: &[&str] = &[
    "take k for k in 1.. if gcd(k, n+#) == 1", "take k for k in 1..n if gcd(n, k+#) > 1", "take k for k in 1..n if n % k == #",
    "move xor(n, k) for k in 1..n if xor(n, k) < n and k % 3 == 0", "move k/2 for k in 0..n-1 if k*k > #*n", "take k for k in 1..n if k*k <= 9*n",
    "move [k/2, (n-k)/3] for k in 1..n-1", "take k for k in 1..n if k == 30 or 100/max(k-30, 30-k) == #", "move n-2*k for k in 1.. if k % (#+1) == 0",
];

fn with(
    first: &'static [&'static str],
    more: &'static [&'static str],
    most: usize,
) -> impl Strategy<Value = String> {
    let rules = (
        prop::collection::vec(fill(first), 1..4),
        prop::collection::vec(fill(more), 0..=most),
    );
    rules.prop_map(|(first, more)| [first, more].concat().join("; "))
}

/// The table, its totals from a later start, a count and some single positions.
fn all_match(rules: &str, to: i128) {
    let (game, mut naive) = both(rules);
    let has_values =
        !rules.contains("misere") && !rules.contains("left") && !rules.contains("right");
    let mut lost = Vec::new();
    for (heap, winner) in table(&game, to, Quantity::Outcomes) {
        let mut wins = |side| {
            if has_values {
                naive.value(&heap) > 0
            } else {
                !naive.loses(std::slice::from_ref(&heap), side)
            }
        };
        let [left, right] = [Side::Left, Side::Right].map(|side| usize::from(wins(side)));
        assert_eq!(
            winner,
            ["second", "left", "right", "first"][left + 2 * right],
            "{rules} at {heap:?}"
        );
        lost.extend((left == 0 && heap.iter().all(|&coordinate| coordinate >= 2)).then_some(heap));
    }
    let mut sum = 0;
    for (heap, value) in if has_values {
        table(&game, to, Quantity::Values)
    } else {
        Vec::new()
    } {
        assert_eq!(value, naive.value(&heap).to_string(), "{rules} at {heap:?}");
        sum += if heap.iter().all(|&coordinate| coordinate >= 2) {
            naive.value(&heap)
        } else {
            0
        };
    }
    let (mut out, of) = (
        Vec::new(),
        if has_values {
            Quantity::Values
        } else {
            Quantity::Outcomes
        },
    );
    game.write_table_from(
        "2",
        &to.to_string(),
        Some(of),
        TableFormat::Summary,
        &budget(),
        &mut out,
    )
    .unwrap()
    .unwrap();
    let totals: Value = serde_json::from_slice(&out).unwrap();
    let (losing, sum) = (lost.len().to_string(), sum.to_string());
    assert!(
        totals["losing"] == losing && (!has_values || totals["sum"] == sum),
        "{rules}"
    );
    let last_losing = totals["last_losing"]
        .as_str()
        .map(|text| read_position(text).remove(0));
    assert_eq!(last_losing.as_ref(), lost.last(), "{rules}");
    let count = game
        .count(&CountOptions::to(&to.to_string()).from("2"), &budget())
        .unwrap();
    assert_eq!(count.losing, lost.len().to_string(), "{rules}");
    let corner = vec![to; naive.game.position.len()];
    let positions: Vec<&Heap> = lost.iter().rev().take(3).chain([&corner]).collect();
    let input = positions
        .iter()
        .fold(positions.len().to_string(), |input, &heap| {
            input + "\n" + &write_position(std::slice::from_ref(heap))
        });
    let wins: Vec<bool> = positions.iter().map(|&heap| !lost.contains(heap)).collect();
    assert_eq!(
        game.judge(&input, false, &budget()).unwrap(),
        wins,
        "{rules}"
    );
}

proptest! {
    #![proptest_config(sampled(24))]

    #[test]
    fn lines_in_two_coordinates(rules in with(LINES, BESIDE_LINES, 1), more in prop::sample::select(&["", "; symmetric", "; misere"][..])) {
        // Seen from the other side, these two would undo each other.
        prop_assume!(more != "; symmetric" || !rules.contains("a+1"));
        all_match(&format!("position a, b; {rules}{more}"), if more.contains("misere") { 24 } else { 66 });
    }

    #[test]
    fn batches(rules in with(SINGLE_MOVES, SINGLE_MOVES, 1), misere: bool) {
        all_match(&(rules + if misere { "; misere" } else { "" }), 1300);
    }

    #[test]
    fn loops_in_columns(rules in with(LOOPS, LOOPS, 0)) {
        all_match(&rules, 150);
    }
}

#[test]
fn lines_in_three_coordinates() {
    let heaps = "position a, b, c; symmetric; take 1..; move (a-k, b-k, c) for k in 1..a";
    all_match(&format!("{heaps}; move (a-k, b-k, c-k) for k in 1..a"), 16);
    all_match(&format!("{heaps}; misere"), 6);
    all_match(
        "position a, b, c; move (a-k, b, c-2*k) for k in 1..; move (a, b-k, c) for k in 1..; move (a-1, b-1, c-1)",
        16,
    );
}

#[test]
fn a_fault_is_not_hidden_by_a_batch() {
    for (rules, place) in [
        ("take 1; move 100/(900-n) if n > 800", "at position 900"),
        ("take 1 for k in 1, 5/(700-n)", "at position 700"),
        (
            "take k for k in 1..n if n % (100-k) == 1",
            "at position 100",
        ),
    ] {
        let error = Game::parse(rules)
            .unwrap()
            .table("2000", None, &budget())
            .unwrap_err();
        assert!(
            error.kind() == ErrorKind::Input && error.to_string().contains(place),
            "{error}"
        );
    }
}

#[test]
fn lines_and_batches_heed_the_budget() {
    for (rules, to) in [("wythoff", "3000"), ("take 1; move n/2 if n > 0", "10^7")] {
        let mut out = Vec::new();
        let mut stop = |budget| {
            Game::parse(rules).unwrap().write_table(
                to,
                None,
                TableFormat::Summary,
                &budget,
                &mut out,
            )
        };
        assert_eq!(
            stop(budget().time(Some(std::time::Duration::from_millis(40))))
                .unwrap_err()
                .kind(),
            ErrorKind::Time
        );
        assert_eq!(
            stop(budget().memory(1_000_000)).unwrap_err().kind(),
            ErrorKind::Memory
        );
    }
}
