//! The short arguments, and proofs about one position, against searches that share nothing with the checker.

use crate::common::rules::*;
use crate::common::twins::{text, unscored};
use crate::common::*;
use lastmove::{Budget, ErrorKind, Format, Game, Proof, ProveOptions, Quantity};
use lastmove_check::concrete::Interpreter;
use lastmove_check::{Int, Limits, Meter, Normal, Side};
use proptest::prelude::*;
use serde_json::Value;
use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

const NIM: &str = "position bag a; drop 0; move (x, ...r) -> (x-k, ...r) for k in 1..x";

/// A name, the rules, the position if there is one, and the method.
#[rustfmt::skip]
const EXERCISES: &[(&str, &str, &str, &str)] = &[
    ("chocolate", "position m, n where m >= 1 and n >= 1; symmetric; move [(a, n), (m-a, n)] for a in 1..m-1", "(6, 8)", "counting"),
    ("kayles", "kayles", "50", "mirror"),
    ("twins", "position a, b; symmetric; take 1..", "(30, 20)", "mirror"),
    ("petals", "position n, ring = 1; move (n-k, 0) for k in 1, 2 if ring == 1; move [(a, 0), (n-k-a, 0)] for k in 1, 2 for a in 0..n-k if ring == 0", "12", "mirror"),
    ("multiply", "position n where n >= 1; move n*k for k in 2..9 if n <= 1000", "1", "intervals"),
    ("add-less", "position n where n <= 100; move n+k for k in 1..n-1", "", "intervals"),
    ("squares", "take squares", "20", "table"),
    ("nim-values", "kayles", "[6, 2, 1]", "nim"),
    ("nim", NIM, "(12, 19, 27)", "nim"),
    ("misere-nim", "position bag a; drop 0; move (x, ...r) -> (x-k, ...r) for k in 1, 2; misere", "", "nim"),
    ("moore", "moore-bag", "(3, 5, 6, 7)", "nim"),
    ("staircase", "position row a; move (...l, x, y, ...r) -> (...l, x-k, y+k, ...r) for k in 1..x", "(3, 1, 2)", "nim"),
    ("nimble", "position row a; move (...l, x, ...m, y, ...r) -> (...l, x+1, ...m, y-1, ...r)", "", "nim"),
    ("silver-dollar", "position bag a where distinct(a) and min(a) > 0; move (x, ...r) -> (j, ...r) for j in max(y for y in r if y < x)+1..x-1", "", "nim"),
    ("pairs", "position bag a; move (x, ...r) -> (y for y in r if y >= x)", "", "pairing"),
    ("divisors", "position bag a; drop 0; move (y for y in a if x % y != 0) for x in a", "(1, 2, 3, 4, 5, 6, 7, 8, 9, 10)", "stealing"),
    ("first-heap", "position row a; drop 0; move (x, ...r) -> (x-k, ...r) for k in 1..x", "", "effects"),
    ("prime-powers", "take 1, primes; take pow(p, e) for p in primes for e in 2..", "10^7", "remainders"),
    ("one-two-k", "param k; take 1, 2, k", "", "remainders"),
    ("a-to-b", "param a, b; take a..b", "", "remainders"),
    ("at-least-k", "param k; take k..", "", "effects"),
];

fn outcomes() -> ProveOptions {
    ProveOptions::of(Quantity::Outcomes)
}

fn brief_budget() -> Budget {
    budget().time(Some(Duration::from_secs(1)))
}

fn json(proof: &Proof) -> Value {
    serde_json::from_str(&proof.write(Format::Json).unwrap()).unwrap()
}

/// The conclusion of the proof for a position. Its certificate is checked again, and its text is written.
fn conclusion(game: &Game, position: &str) -> Value {
    let proof = game
        .prove_with(&outcomes().position(position), &brief_budget())
        .unwrap_or_else(|error| panic!("{game} at {position}: {error}"));
    let checked = Proof::check(&proof.write(Format::Certificate).unwrap(), &budget()).unwrap();
    assert_eq!(checked.statement(), proof.statement());
    assert!(
        checked
            .write(Format::Text)
            .unwrap()
            .contains(". Conclusion")
    );
    json(&proof)["conclusion"].clone()
}

fn conclusion_is_true(rules: &str, mut position: Vec<Heap>) {
    let (game, mut naive) = both(rules);
    position.retain(|heap| naive.is_position(heap));
    if position.is_empty() {
        return;
    }
    let found = conclusion(&game, &write_position(&position));
    let is_lost = naive.loses(&position, Side::Left);
    assert_eq!(
        found["winner"] == "second",
        is_lost,
        "{rules} at {position:?}"
    );
    if let Some(after) = found["move"].as_str() {
        let after = naive.tidy(read_position(after));
        assert!(
            naive.successors(&position, Side::Left).contains(&after),
            "{rules}: {position:?} to {after:?}"
        );
        assert!(
            naive.loses(&after, Side::Right),
            "{rules}: {position:?} to {after:?}"
        );
    }
}

/// The checker's interpreter lists the moves that the naive one does, but for heaps that have no move.
fn moves_match(rules: &str, heap: &[i128]) {
    let (_, naive) = both(rules);
    if !naive.is_position(heap) {
        return;
    }
    let meter = Meter::new(Limits::default());
    let normal = Normal::new(&naive.game, &meter).unwrap();
    let interpreter = Interpreter::new(&normal, &meter).unwrap();
    let from = Vec::from_iter(heap.iter().copied().map(Int::from));
    for side in [Side::Left, Side::Right] {
        let mut listed = BTreeSet::new();
        let plain = |part: &Vec<Int>| {
            Vec::from_iter(part.iter().map(|number| i128::try_from(number).unwrap()))
        };
        interpreter
            .each_move(&from, side, &mut |found| {
                listed.insert(
                    naive.tidy(found.leaving.spelt_out(&meter)?.iter().map(plain).collect()),
                );
                Ok(true)
            })
            .unwrap();
        assert_eq!(
            listed,
            naive.successors(&[heap.to_vec()], side),
            "{rules} at {heap:?}"
        );
    }
}

fn sums(width: usize, end: i128) -> impl Strategy<Value = Vec<Heap>> {
    prop::collection::vec(prop::collection::vec(0..end, width), 1..=2)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_checker_lists_the_moves_of_one_heap(rules in prop_oneof![one_heap(), splitting(), partizan(), mixed()], heap in 0..20i128) {
        moves_match(&rules, &[heap]);
    }

    #[test]
    fn the_checker_lists_the_moves_of_two_coordinates(rules in two_coordinates(), heap in [0..9i128, 0..9i128]) {
        moves_match(&rules, &heap);
    }
}

proptest! {
    #![proptest_config(sampled(40))]

    #[test]
    fn conclusions_about_heaps_are_true(rules in with_ending(prop_oneof![one_heap(), splitting(), partizan()]), position in sums(1, 10)) {
        conclusion_is_true(&rules, position);
    }

    #[test]
    fn conclusions_about_two_coordinates_are_true(rules in with_ending(two_coordinates()), position in sums(2, 5)) {
        conclusion_is_true(&rules, position);
    }

    #[test]
    fn conclusions_about_lists_are_true(twin in unscored(), list in prop::collection::vec(0..5i64, 0..4)) {
        let list = twin.settled(list);
        let [movers, others] = twin.points(&list, true, &mut HashMap::new());
        let found = conclusion(&Game::parse(&twin.rules).unwrap(), &text(&list));
        prop_assert_eq!(found["winner"] == "first", movers > others);
    }

    #[test]
    fn a_claim_in_one_direction_is_proved_only_if_true(rules in prop_oneof![one_heap(), splitting()], least in 0..6i128, parity in 0..2i128, is_won: bool) {
        let (game, mut naive) = both(&rules);
        let claim = format!("n >= {least} and n % 2 == {parity}");
        let options = if is_won { outcomes().won(&claim) } else { outcomes().lost(&claim) };
        let claimed = Vec::from_iter((least..30).filter(|heap| heap % 2 == parity && naive.is_position(&[*heap])));
        let exception = claimed.into_iter().find(|&heap| (naive.value(&[heap]) == 0) == is_won);
        let result = game.prove_with(&options, &brief_budget());
        if let Some(heap) = exception {
            let error = result.unwrap_err();
            prop_assert_eq!(error.kind(), ErrorKind::Refuted);
            prop_assert!(error.to_string().ends_with(&format!("counter-example: {heap}")), "{}", error);
        }
    }
}

#[test]
fn exercises_are_proved_as_a_teacher_would() {
    let mut texts = String::new();
    for &(name, rules, position, method) in EXERCISES {
        let options = if position.is_empty() {
            outcomes()
        } else {
            outcomes().position(position)
        };
        let proof = Game::parse(rules)
            .unwrap()
            .prove_with(&options, &budget())
            .unwrap();
        assert_eq!(json(&proof)["method"], method, "{name}");
        for format in [Format::Markdown, Format::Latex, Format::Html] {
            assert!(proof.write(format).unwrap().len() > 500, "{name}");
        }
        for format in [Format::Lean, Format::Mona, Format::Dot] {
            let refusal = proof.write(format).err().map(|error| error.to_string());
            assert!(
                refusal.is_none_or(|why| why.contains("the formats that work are")),
                "{name}"
            );
        }
        texts += &proof.write(Format::Text).unwrap();
        texts += "\n";
    }
    insta::assert_snapshot!(texts);
}

#[test]
fn stored_certificates_of_exercises_still_hold() {
    for &(name, _, _, method) in EXERCISES {
        let path = format!(
            "{}/tests/data/exercises/{name}.json",
            env!("CARGO_MANIFEST_DIR")
        );
        let proof = Proof::check(&std::fs::read_to_string(path).unwrap(), &budget()).unwrap();
        assert_eq!(json(&proof)["method"], method, "{name}");
    }
}

#[test]
fn a_table_names_the_heaps_that_never_have_a_move() {
    let game = Game::parse("position n where n <= 12; move n+k for k in 1..n-1 if n != 5").unwrap();
    let text = game
        .prove(Quantity::Outcomes, &budget())
        .unwrap()
        .write(Format::Text)
        .unwrap();
    assert!(
        text.contains("loses exactly at 0 to 2, 5 or 6, or at 12"),
        "{text}"
    );
}

#[test]
fn a_claim_in_one_direction_follows_from_a_theorem_without_a_formula() {
    let game = Game::parse("position a, b, c; symmetric; move (a-1, b-1, c)").unwrap();
    let all_even = "a % 2 == 0 and b % 2 == 0 and c % 2 == 0";
    let proof = game
        .prove_with(&outcomes().lost(all_even), &budget())
        .unwrap();
    let mut certificate: Value =
        serde_json::from_str(&proof.write(Format::Certificate).unwrap()).unwrap();
    certificate["conclusion"]["lost"] = false.into();
    let rejection = Proof::check(&certificate.to_string(), &budget()).unwrap_err();
    assert_eq!(rejection.kind(), ErrorKind::Refuted);
    assert!(
        game.prove_with(
            &outcomes().won("a == b and b == c and a % 4 == 1"),
            &budget()
        )
        .is_ok()
    );
}

#[test]
fn a_strategy_for_heaps_is_never_in_words() {
    for rules in ["moore", "move [k, n-k] for k in 1..n-1"] {
        let proof = Game::parse(rules)
            .unwrap()
            .prove_with(&outcomes(), &budget())
            .unwrap();
        assert_eq!(
            json(&proof)["strategy"],
            Value::Array(Vec::new()),
            "{rules}"
        );
    }
}

#[test]
fn solve_uses_a_theorem_about_some_positions() {
    let solution = Game::parse("officers")
        .unwrap()
        .solve(Some("10^18+1"), &brief_budget())
        .unwrap();
    assert!(solution.answer.unwrap().first_wins);
    assert_eq!(solution.outcomes.partly[0].winner, "first");
}

#[test]
fn a_statement_says_no_more_than_was_checked() {
    for (name, words) in [
        ("places-beside-base-3", "2^G = 1+n % 2"),
        ("table-of-a-square", "loses exactly at (1, 1) among those"),
        ("table-with-sums", "There are 3 positions that have a move"),
        ("nim-removes-an-entry", "XOR"),
    ] {
        let path = format!(
            "{}/tests/data/statements/{name}.json",
            env!("CARGO_MANIFEST_DIR")
        );
        let proof = Proof::check(&std::fs::read_to_string(path).unwrap(), &budget()).unwrap();
        assert!(proof.statement().contains(words), "{proof}");
    }
}
