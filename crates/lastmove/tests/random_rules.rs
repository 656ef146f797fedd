//! Random rules against the naive interpreter.

use crate::common::budget;
use crate::common::rules::*;
use crate::common::*;
use lastmove::{Budget, CountOptions, Game, Quantity};
use lastmove_check::Side;
use proptest::prelude::*;
use std::collections::BTreeSet;
use std::time::Duration;

/// Enough for these positions many times over. Only the search for patterns uses its share up.
fn own_budget() -> Budget {
    budget().time(Some(Duration::from_secs(2)))
}

fn values_match(rules: &str, to: i128) {
    let (game, mut naive) = both(rules);
    let rows = table(&game, to, Quantity::Values);
    let width = naive.game.position.len() as u32;
    let points = (0..(to + 1).pow(width)).map(|code| {
        (0..width)
            .map(|place| code / (to + 1).pow(place) % (to + 1))
            .collect::<Heap>()
    });
    assert_eq!(
        rows.len(),
        points.filter(|point| naive.is_position(point)).count(),
        "{rules}"
    );
    for (heap, value) in rows {
        assert_eq!(value, naive.value(&heap).to_string(), "{rules} at {heap:?}");
    }
}

/// The winner is right, the winning move is legal and wins, and the list of winning moves is exact.
fn play_matches(rules: &str, mut position: Vec<Heap>, mover: Side) {
    let (game, mut naive) = both(rules);
    let game = if mover == Side::Right {
        game.right_first()
    } else {
        game
    };
    position.retain(|heap| naive.is_position(heap));
    let text = write_position(&position);
    let answer = game
        .solve_all_moves(&text, &own_budget())
        .unwrap()
        .answer
        .unwrap_or_else(|| panic!("{rules} at {text}"));
    assert_eq!(
        answer.first_wins,
        !naive.loses(&position, mover),
        "{rules} at {text}"
    );
    assert_eq!(
        game.judge(&format!("1\n{text}"), false, &own_budget())
            .unwrap(),
        [answer.first_wins]
    );
    let mut winning = naive.successors(&position, mover);
    winning.retain(|after| naive.loses(after, mover.other()));
    assert_eq!(
        answer.winning_move.is_some(),
        !winning.is_empty(),
        "{rules} at {text}"
    );
    let moves = answer.moves.unwrap();
    if !moves.iter().any(|after| after.contains('*')) {
        let listed: BTreeSet<_> = moves
            .iter()
            .chain(&answer.winning_move)
            .map(|after| naive.tidy(read_position(after)))
            .collect();
        assert_eq!(listed, winning, "{rules} at {text}");
    }
}

fn heaps(width: usize, below: i128, most: usize) -> impl Strategy<Value = Vec<Heap>> {
    prop::collection::vec(prop::collection::vec(0..below, width), 1..=most)
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn nim_values_of_one_heap(rules in one_heap()) {
        values_match(&rules, 120);
    }

    #[test]
    fn nim_values_with_splits(rules in splitting()) {
        values_match(&rules, 40);
    }

    #[test]
    fn nim_values_of_two_coordinates(rules in two_coordinates()) {
        values_match(&rules, 11);
    }

    #[test]
    fn outcomes_in_misere_and_partizan_play(rules in with_ending(prop_oneof![one_heap(), partizan()])) {
        let (game, mut naive) = both(&rules);
        for (heap, winner) in table(&game, if rules.contains('[') { 9 } else { 90 }, Quantity::Outcomes) {
            let [left, right] = [Side::Left, Side::Right].map(|side| usize::from(!naive.loses(std::slice::from_ref(&heap), side)));
            prop_assert_eq!(&winner, ["second", "left", "right", "first"][left + 2 * right], "at {:?}", heap);
        }
    }

    #[test]
    fn printed_rules_read_back(rules in prop_oneof![one_heap(), splitting(), two_coordinates(), partizan()]) {
        let game = Game::parse(&rules).unwrap();
        prop_assert_eq!(Game::parse(&game.to_string()).unwrap().to_json(), game.to_json());
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn sums_of_heaps(rules in with_ending(one_heap()), position in heaps(1, 13, 3)) {
        play_matches(&rules, position, Side::Left);
    }

    #[test]
    fn sums_with_splits(rules in with_ending(splitting()), position in heaps(1, 8, 2)) {
        play_matches(&rules, position, Side::Left);
    }

    #[test]
    fn sums_of_two_coordinates(rules in with_ending(two_coordinates()), position in heaps(2, 6, 2)) {
        play_matches(&rules, position, Side::Left);
    }

    #[test]
    fn partizan_sums(rules in with_ending(partizan()), position in heaps(1, 9, 2), right: bool) {
        play_matches(&rules, position, if right { Side::Right } else { Side::Left });
    }

    #[test]
    fn counts_match_an_enumeration(rules in with_ending(one_heap()), count in 1..4usize, from in 0..4i128, sorted: bool) {
        let (game, mut naive) = both(&rules);
        let heaps: Vec<Heap> = (from..=9).map(|heap| vec![heap]).filter(|heap| naive.is_position(heap)).collect();
        let mut positions = (0..count).fold(vec![vec![]], |all: Vec<Vec<Heap>>, _| {
            all.iter().flat_map(|rest| heaps.iter().map(|heap| [rest.clone(), vec![heap.clone()]].concat())).collect()
        });
        positions.retain(|position| !sorted || position.is_sorted());
        let losing = positions.iter().filter(|position| naive.loses(position, Side::Left)).count();
        let found = game.count(&CountOptions::to("9").from(&from.to_string()).heaps(count as u32, sorted), &own_budget()).unwrap();
        prop_assert_eq!([found.losing, found.winning], [losing, positions.len() - losing].map(|count| count.to_string()));
    }
}

#[test]
fn sliding_windows_in_two_coordinates() {
    values_match("wythoff", 45);
    values_match("position n, k where k >= 1; take 1..n/k", 70);
}

#[test]
fn integers_that_outgrow_the_machine() {
    let game =
        Game::parse("position n, x = 1; move (n-1, x*1000); move (n-2, x*1000) if x % 7 == 1")
            .unwrap();
    // 1000 is −1 mod 7, so the second move is there after an even number of moves.
    let wins = (0..30).fold(vec![], |mut wins: Vec<[bool; 2]>, n| {
        wins.push([
            n >= 1 && !wins[n - 1][1] || n >= 2 && !wins[n - 2][1],
            n >= 1 && !wins[n - 1][0],
        ]);
        wins
    });
    let input: String = (0..30).map(|n| format!(" {n}")).collect();
    assert_eq!(
        game.judge(&format!("30{input}"), false, &own_budget())
            .unwrap(),
        wins.iter().map(|wins| wins[0]).collect::<Vec<_>>()
    );
}

#[test]
fn a_search_reaches_far_where_few_positions_matter() {
    let value = |rules, position| {
        Game::parse(rules)
            .unwrap()
            .solve(Some(position), &own_budget())
            .unwrap()
            .answer
            .unwrap()
    };
    // The nim-value is the number of prime factors, and 10^13 has 26.
    assert_eq!(
        value("move d for d in divisors(n) if d < n", "[10^13, 1]")
            .value
            .unwrap(),
        "26"
    );
    // The second player keeps to the diagonal, and wins if no step fits after its last point, (7071, 7071).
    assert!(
        !value(
            "position x, y where x^2 + y^2 <= 10^8; symmetric; move (x+1, y)",
            "(0, 0)"
        )
        .first_wins
    );
    assert_eq!(
        value("euclid", "(10^18, 1)").winning_move.unwrap(),
        "(0, 1)"
    );
    assert_ne!(
        value("euclid", "(8944394323791464, 5527939700884757)").first_wins,
        value("euclid", "(5527939700884757, 3416454622906707)").first_wins
    );
}
