//! Patterns that are not plain periods: automata, whole families and conjectures.

use crate::common::budget;
use crate::common::rules::*;
use crate::common::*;
use lastmove::{Answer, Budget, Certainty, CountOptions, Game, Quantity};
use lastmove_check::{Certificate, Int, Side};
use proptest::prelude::*;
use std::time::Duration;

fn patient() -> Budget {
    budget().time(Some(Duration::from_secs(120)))
}

fn answer(rules: &str, position: &str) -> Answer {
    let answer = Game::parse(rules)
        .unwrap()
        .solve(Some(position), &budget())
        .unwrap()
        .answer
        .unwrap();
    assert_eq!(answer.basis, Certainty::Proved, "{rules}");
    answer
}

#[test]
fn classic_theorems_are_found_and_stated() {
    for (rules, of, words) in [
        (
            "position a, b, c; symmetric; take 1..",
            Quantity::Outcomes,
            "the XOR of a, b and c is 0",
        ),
        (
            "wythoff",
            Quantity::Outcomes,
            "min(a, b) = golden(abs(a-b)). Here golden(x) is x times the golden ratio",
        ),
        ("fibonacci-nim", Quantity::Outcomes, "most < lowfib(n)"),
        ("half", Quantity::Outcomes, "n+1 is a power of 2"),
        (
            "moore",
            Quantity::Outcomes,
            "each binary place has a multiple of 3 ones",
        ),
        ("take 1, primes", Quantity::Outcomes, "n mod 4 is 0"),
        ("take powers(3)", Quantity::Outcomes, "n mod 2 is 0"),
        (
            "take 1..; move []",
            Quantity::Values,
            "G(n+1) = G(n)+1. The values start 1.",
        ),
        ("lasker", Quantity::Values, "4k+3 and 4k+4 swap"),
        (
            "dim",
            Quantity::Values,
            "1 more than the number of times that 2 divides n",
        ),
        ("mock-turtles", Quantity::Values, "2*n+1-digitsum(n, 2) % 2"),
        (
            "take all but 2, 3, 7",
            Quantity::Values,
            "G(4k) = 2k, G(4k+1) = 2k+1",
        ),
        (
            "param a, b; take a..b",
            Quantity::Values,
            "with r for n mod (a+b), the nim-value is r/a",
        ),
        (
            "param k; take 1..k",
            Quantity::Outcomes,
            "With r for n mod (k+1), the player to move loses exactly when r = 0",
        ),
        (
            "param a, b, c, d; take a+b..c+d",
            Quantity::Outcomes,
            "For all whole numbers with 1 <= a+b <= c+d",
        ),
    ] {
        let statement = Game::parse(rules)
            .unwrap()
            .prove(of, &patient())
            .unwrap()
            .statement();
        assert!(statement.contains(words), "{rules}: {statement}");
    }
}

#[test]
fn huge_positions_get_a_move_from_the_theorem() {
    // A double-precision test of the golden ratio is wrong here.
    assert!(!answer("wythoff", "(165580140, 267914295)").first_wins);
    assert_eq!(answer("nim", "[10^100, 5]").winning_move.unwrap(), "[5, 5]");
    assert_eq!(
        answer("take 3..10^18", "10^19").winning_move.unwrap(),
        "9000000000000000027"
    );
    assert!(answer("take 1, 2; take 3 if n == 3 * 10^12", "3 * 10^12").first_wins);
    for (rules, position) in [
        ("wythoff", "(10^100, 10^99)"),
        ("fibonacci-nim", "10^100"),
        ("lasker", "[10^100, 4..10^30]"),
        ("dim", "[10^100, 3^70]"),
    ] {
        assert!(
            !answer(rules, &answer(rules, position).winning_move.unwrap()).first_wins,
            "{rules}"
        );
    }
}

#[test]
fn counts_come_from_the_theorem() {
    let losing = |rules, to| {
        Game::parse(rules)
            .unwrap()
            .count(&CountOptions::to(to), &budget())
            .unwrap()
            .losing
    };
    assert_eq!(losing("half", "2^300"), "300");
    // Any two heaps below a power of two have exactly one third heap that makes the XOR 0.
    let triples = Game::parse("nim").unwrap().count(
        &CountOptions::to("2^40-1").from("0").heaps(3, false),
        &budget(),
    );
    assert_eq!(triples.unwrap().losing, (1u128 << 80).to_string());
    // There are 86 different Fibonacci numbers up to 10^18.
    assert_eq!(losing("fibonacci-nim", "10^18"), "86");
    assert_eq!(
        losing("position a, b; symmetric; take 1..", "10^30"),
        format!("1{}", "0".repeat(30))
    );
}

#[test]
fn claims_over_all_coordinates() {
    let verdict = |rules, claim| {
        Game::parse(rules)
            .unwrap()
            .prove_claim(claim, &patient())
            .map(drop)
            .map_err(|error| error.to_string().lines().last().unwrap().to_owned())
    };
    assert_eq!(
        verdict("position a, b, c; symmetric; take 1..", "xor(a, b) == c"),
        Ok(())
    );
    assert_eq!(verdict("half", "n+1 in (powers(2))"), Ok(()));
    assert_eq!(
        verdict("half", "n+1 in (powers(2)) and n != 2^90-1"),
        Err(format!("counter-example: {}", (1u128 << 90) - 1))
    );
    assert_eq!(
        verdict("wythoff", "a == b"),
        Err("counter-example: (1, 1)".into())
    );
    assert_eq!(verdict("take 2, 3, 5", "n/7*7 + 2 > n"), Ok(()));
    assert_eq!(verdict("take 1..20; misere", "n % 21 == 1"), Ok(()));
    assert_eq!(verdict("take 1..20", "n/21*21 == n"), Ok(()));
    assert_eq!(
        verdict("take 2..10^18", "n % (10^18+2) < 2 and n != 10^19+21"),
        Err("counter-example: 10000000000000000021".into())
    );
    assert_eq!(
        verdict("take squares", "n % 5 in (0, 2)"),
        Err("counter-example: 25".into())
    );
}

#[test]
fn what_is_not_proved_is_not_called_certain() {
    let budget = budget().time(Some(Duration::from_secs(5)));
    // Here G(2k) = k and G(2k+1) = G(k), so the heaps have the values 5*10^49 and 0.
    let game = Game::parse("half").unwrap();
    let solution = game.solve(Some("[10^50, 7]"), &budget).unwrap();
    let values = solution.values.clone().unwrap();
    let is_proved = values.status == Certainty::Proved;
    assert!(is_proved || values.statement.contains("G(2k) = k and G(2k+1) = G(k)"));
    assert_eq!(values.held_below.is_none(), is_proved);
    assert_eq!(solution.is_certain(), is_proved);
    let answer = solution.answer.unwrap();
    assert!(answer.first_wins && answer.basis == values.status);
    assert_eq!(
        game.judge("1\n[10^50, 7]", false, &budget).ok(),
        is_proved.then(|| vec![true])
    );

    // The losing heaps have density 0 (Sárközy, 1978) and never end, so they have no period.
    let squares = Game::parse("take squares")
        .unwrap()
        .solve(None, &budget)
        .unwrap();
    assert_eq!(squares.outcomes.period, None);
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn the_range_formula_matches_the_definition(least in 1..12i128, more in 0..15i128, misere: bool, low in 0..70i128, count in 0..60i128) {
        let (game, mut naive) = both(&format!("take {least}..{}{}", least + more + 16, if misere { "; misere" } else { "" }));
        let values: Vec<usize> = (low..=low + count).map(|heap| naive.value(&[heap])).collect();
        let aim = usize::from(misere && values.iter().all(|&value| value < 2));
        let found = game.solve(Some(&format!("[{low}..{}]", low + count)), &budget()).unwrap().answer.unwrap();
        prop_assert_eq!(found.first_wins, values.iter().fold(0, |all, value| all ^ value) != aim);
        let lost = (low..=low + count).filter(|&heap| naive.loses(&[vec![heap]], Side::Left)).count();
        prop_assert_eq!(game.count(&CountOptions::to(&(low + count).to_string()).from(&low.to_string()), &budget()).unwrap().losing, lost.to_string());
    }
}

#[test]
fn whatever_is_proved_of_random_rules_is_true() {
    let proved = std::cell::Cell::new(0);
    proptest!(seeded(150), |(rules in with_ending(prop_oneof![one_heap(), splitting(), two_coordinates(), partizan()]), values: bool)| {
        let (game, mut naive) = both(&rules);
        let normal = !rules.contains("misere") && !rules.contains("left");
        let of = if values && normal { Quantity::Values } else { Quantity::Outcomes };
        if let Ok(proof) = game.prove(of, &budget().time(Some(Duration::from_millis(150)))) {
            proved.set(proved.get() + 1);
            prop_assert!(proof.write(lastmove::Format::Text).unwrap().contains("4. Invariant"));
            let certificate = Certificate::parse(&proof.write(lastmove::Format::Certificate).unwrap()).unwrap();
            let meter = lastmove_check::Meter::new(Default::default());
            let meaning = lastmove_check::Normal::new(&certificate.game, &meter).unwrap();
            let moves = lastmove_check::concrete::Interpreter::new(&meaning, &meter).unwrap();
            let verified = lastmove_check::check(certificate, Default::default()).unwrap();
            // The naive search has to go through each sum that a misère heap splits into.
            let end = if !normal && meaning.as_heaps().unwrap().splits() { 20 } else { 60 };
            let heaps: Vec<Heap> = if naive.game.position.len() == 1 { (0..end).map(|n| vec![n]).collect() } else { (0..100).map(|n| vec![n / 10, n % 10]).collect() };
            for heap in heaps.iter().filter(|heap| naive.is_position(heap)).collect::<Vec<_>>() {
                let state: Vec<Int> = heap.iter().map(|&x| x.into()).collect();
                let lost = if normal { naive.value(heap) == 0 } else { naive.loses(std::slice::from_ref(heap), Side::Right) };
                let outcome = verified.outcome(&moves, std::slice::from_ref(&state), Side::Right).unwrap();
                let lastmove_check::Verified::Heaps(theorem) = &verified else {
                    // A lemma may leave out heaps that play never reaches.
                    prop_assert!(outcome.is_none_or(|outcome| outcome.is_lost() == lost), "at {:?}", heap);
                    continue;
                };
                prop_assert_eq!(outcome.map(|outcome| outcome.is_lost()), Some(lost), "at {:?}", heap);
                prop_assert!(theorem.model().value(&state).is_none_or(|value| value.0 == naive.value(heap).into()), "at {:?}", heap);
            }
        }
    });
    assert!(
        proved.get() >= 55,
        "only {} games were proved",
        proved.get()
    );
}
