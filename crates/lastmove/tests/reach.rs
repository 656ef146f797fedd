//! Positions and games that are beyond a plain table, and what must not be said of them.

use crate::common::budget;
use crate::common::*;
use lastmove::{Answer, Budget, Certainty, ErrorKind, Game, Quantity, TableFormat};
use lastmove_check::Side;
use proptest::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

fn answer(rules: &str, position: &str) -> Answer {
    let solution = Game::parse(rules)
        .unwrap()
        .solve(Some(position), &budget())
        .unwrap();
    assert!(solution.is_certain(), "{solution}");
    solution.answer.unwrap()
}

fn written(
    rules: &str,
    from: &str,
    to: &str,
    format: TableFormat,
) -> Result<String, lastmove::Error> {
    let mut out = Vec::new();
    Game::parse(rules)?
        .write_table_from(from, to, None, format, &budget(), &mut out)?
        .unwrap();
    Ok(String::from_utf8(out).unwrap())
}

#[test]
fn a_run_of_equal_values_is_no_conjecture() {
    let game = Game::parse("move n/k for k in 2..6 if n > 0").unwrap();
    let solution = game.solve(Some("124416"), &budget()).unwrap();
    assert_eq!(solution.answer.unwrap().basis, Certainty::Computed);
    assert_ne!(solution.outcomes.status, Certainty::Conjectured);
    assert_ne!(solution.values.unwrap().status, Certainty::Conjectured);
}

#[test]
fn a_loop_matters_only_where_play_can_reach_it() {
    let rules = "move n*k for k in 2..9 if n < 1000";
    // The winner of the multiplication game is the first player for a goal from 325 to 2916.
    assert!(answer(rules, "1").first_wins);
    for position in [Some("0"), Some("[1, 0]"), None] {
        let error = Game::parse(rules)
            .unwrap()
            .solve(position, &budget())
            .unwrap_err();
        assert!(
            error.kind() == ErrorKind::Input && error.to_string().contains("loop"),
            "{error}"
        );
    }
    assert_eq!(
        written(rules, "999", "1000", TableFormat::Bfile).unwrap(),
        "999 1\n1000 0\n"
    );
}

#[test]
fn a_table_starts_anywhere_and_a_b_file_has_no_gap() {
    // 10^18 is 1 modulo 7, and the nim-values are 0, 0, 1, 1, 2, 2, 3.
    let far = written("stones", "10^18", "10^18+1", TableFormat::Bfile).unwrap();
    assert_eq!(far, "1000000000000000000 0\n1000000000000000001 1\n");
    assert_eq!(
        written(
            "position n where n >= 2; take 1",
            "0",
            "3",
            TableFormat::Bfile
        )
        .unwrap(),
        "2 0\n3 1\n"
    );
    let gap = written(
        "position n where n != 2; take 1",
        "0",
        "3",
        TableFormat::Bfile,
    )
    .unwrap_err();
    assert!(gap.to_string().contains("2 is not a position"));
    assert_eq!(
        written("nim", "5", "4", TableFormat::Csv)
            .unwrap_err()
            .kind(),
        ErrorKind::Input
    );
}

#[test]
fn games_whose_ending_or_pattern_is_not_plain_are_proved() {
    for (rules, of) in [
        ("0.123; misere", Quantity::Outcomes),
        (
            "position a, b; symmetric; move (k, a-k) for k in 1..a-1",
            Quantity::Outcomes,
        ),
        (
            "position n, used = 0 where used <= 1; take 1, 2; move (n, 1) if used == 0",
            Quantity::Outcomes,
        ),
        (
            "position n, last = 0 where last <= 3; move (n-k, k) for k in 1..3 if k != last",
            Quantity::Values,
        ),
    ] {
        Game::parse(rules)
            .unwrap()
            .prove(of, &Budget::default().time(None))
            .expect(rules);
    }
}

#[test]
fn copies_cancel_in_pairs_whatever_their_value() {
    assert!(!answer("grundy", "[10^30] * 10^9").first_wins);
    assert_eq!(answer("grundy", "[[10^30] * 10^9, 5]").value.unwrap(), "2");
    // Copies of a heap from which play never ends do not cancel.
    let endless = Game::parse("take 1; move n if n == 10^30").unwrap();
    let solution = endless.solve(
        Some("[10^30] * 2"),
        &budget().time(Some(std::time::Duration::from_secs(1))),
    );
    assert!(!solution.is_ok_and(|solution| solution.is_certain()));
}

#[test]
fn one_huge_move() {
    // Below 10^15 the value is the heap's parity. From 10^15 both an odd and an even heap can be reached.
    assert_eq!(answer("take 1, 10^15", "10^15").value.unwrap(), "2");
    assert!(!answer("take 1, 10^15", "10^15+1").first_wins);
}

#[test]
fn many_heaps_get_the_answers_that_each_gets_alone() {
    for rules in ["lasker", "half", "mock-turtles", "half; misere"] {
        let (game, mut naive) = both(rules);
        let heaps: Vec<i128> = (0..600).map(|index| index * 7 % 90).collect();
        let input = heaps.iter().fold(heaps.len().to_string(), |text, heap| {
            format!("{text} {heap}")
        });
        // A huge last heap makes the theorem answer.
        let input = input.replacen("600", "601", 1) + " 10^30";
        let judged = game
            .judge(&input, false, &Budget::default().time(None))
            .unwrap();
        for (&heap, wins) in heaps.iter().zip(judged) {
            let lost = if naive.game.misere {
                naive.loses(&[vec![heap]], Side::Left)
            } else {
                naive.value(&[heap]) == 0
            };
            assert_eq!(wins, !lost, "{rules} at {heap}");
        }
    }
}

#[test]
fn nested_loops_over_constants_can_be_cancelled() {
    let rules = "take 1 for a in 1..1000 for b in 1..1000 for c in 1..1000 for d in 1..1000 if a+b+c+d == 0";
    let asked = Arc::new(AtomicU32::new(0));
    let budget = Budget::default()
        .time(None)
        .cancel_when(move || asked.fetch_add(1, Ordering::Relaxed) > 20);
    assert_eq!(
        Game::parse(rules)
            .unwrap()
            .prove(Quantity::Outcomes, &budget)
            .unwrap_err()
            .kind(),
        ErrorKind::Cancelled
    );
}

#[test]
fn long_input_is_held_to_the_budget() {
    let input = format!("1 300000{}", " 7".repeat(300_000));
    let judge = |budget| {
        Game::parse("nim")
            .unwrap()
            .judge(&input, true, &budget)
            .unwrap_err()
            .kind()
    };
    assert_eq!(judge(budget().cancel_when(|| true)), ErrorKind::Cancelled);
    assert_eq!(judge(budget().memory(2 << 20)), ErrorKind::Memory);
}

#[test]
fn primes_are_right_across_the_segments_of_their_sieve() {
    let is_prime = |x: u32| x > 1 && (2..=x.isqrt()).all(|d| !x.is_multiple_of(d));
    let picked = Game::parse("take p for p in primes if p > 261600 and p < 263000").unwrap();
    let moves = picked
        .solve_all_moves("263000", &budget())
        .unwrap()
        .answer
        .unwrap()
        .moves
        .unwrap();
    let mut taken: Vec<u32> = moves
        .iter()
        .map(|left| 263_000 - left.parse::<u32>().unwrap())
        .collect();
    taken.sort_unstable();
    assert_eq!(
        taken,
        (261_601..263_000)
            .filter(|&x| is_prime(x))
            .collect::<Vec<_>>()
    );
}

proptest! {
    #![proptest_config(seeded(12))]

    /// A heap far beyond the others makes the solver work in stretches, and a table checks those others.
    #[test]
    fn stretches_match_the_table(
        small in prop::collection::btree_set(1..9u32, 1..3),
        huge in 30_000..40_000u32,
        ending in prop::sample::select(&["", "; misere", "; left take 11"][..]),
    ) {
        let game = Game::parse(&format!("take {}, {huge}, 2^70{ending}", listed(&small))).unwrap();
        let heaps: Vec<u32> = (0..5).flat_map(|round| (0..40).map(move |offset| (round * huge + offset).saturating_sub(9))).collect();
        let input = |last: u32| heaps.iter().chain([&last]).fold((heaps.len() + 1).to_string(), |text, heap| format!("{text} {heap}"));
        let judge = |last| game.judge(&input(last), false, &budget()).unwrap()[..heaps.len()].to_vec();
        prop_assert_eq!(judge((1 << 26) + 1), judge(0));
    }
}
