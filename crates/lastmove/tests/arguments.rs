//! Explained theorems: each sentence is held against the naive interpreter, also after the certificate is altered.

use crate::certificates::alter;
use crate::common::rules::*;
use crate::common::sentences::argument_is_true;
use crate::common::*;
use lastmove::{ErrorKind, Format, Game, Proof, ProveOptions, Quantity};
use lastmove_check::{Certificate, HeapTheorem, Limits};
use proptest::prelude::*;
use serde_json::Value;
use std::sync::LazyLock;
use std::time::Duration;

/// Each with its formula, as a person would write it.
const GAMES: [(&str, Quantity, &str); 18] = [
    ("take 2, 3, 5", Quantity::Outcomes, "n % 7 in (0, 1)"),
    ("take 1..20; misere", Quantity::Outcomes, "n % 21 == 1"),
    ("half", Quantity::Outcomes, "n+1 in (powers(2))"),
    (
        "half; misere",
        Quantity::Outcomes,
        "n+1 == 3*lowplace(n+1, 2)",
    ),
    (
        "mark",
        Quantity::Outcomes,
        "lowplace(n, 2) not in (powers(4))",
    ),
    ("take 1, primes", Quantity::Outcomes, "n % 4 == 0"),
    (
        "wythoff",
        Quantity::Outcomes,
        "min(a, b) == golden(abs(a-b))",
    ),
    (
        "fibonacci-nim",
        Quantity::Outcomes,
        "most < lowfib(n) or n == 0",
    ),
    (
        "position a, b; take 1..4; move (a, b-k) for k in 1..5",
        Quantity::Outcomes,
        "a % 5 == b % 6",
    ),
    (
        "position a, b, c; symmetric; take 1..",
        Quantity::Outcomes,
        "xor(a, b, c) == 0",
    ),
    (
        "position a, b; symmetric; take 1..; misere",
        Quantity::Outcomes,
        "(a <= 1 and b <= 1 and a != b) or ((a >= 2 or b >= 2) and a == b)",
    ),
    (
        "position a, b, c; take 1..; move (a+k, b-k, c) for k in 1..b; move (a, b+k, c-k) for k in 1..c",
        Quantity::Outcomes,
        "a == c",
    ),
    (
        "position a, b where a >= 1 and b >= 1; symmetric; move (k, a-k) for k in 1..a-1",
        Quantity::Outcomes,
        "a % 2 == 1 and b % 2 == 1",
    ),
    (
        "position a, b where b <= 1; take 1..; move (a, b-1); move (a-1, b-1)",
        Quantity::Outcomes,
        "(a == 0 and b == 0) or (a == 2 and b == 1)",
    ),
    (
        "left take 1, 3; right take 2, 3",
        Quantity::Outcomes,
        "n == 0",
    ),
    (
        "position a, b; symmetric; take 1..3",
        Quantity::Values,
        "xor(a % 4, b % 4)",
    ),
    (
        "lasker",
        Quantity::Values,
        "max(n+pick(n % 4, -1, 0, 0, 1), 0)",
    ),
    ("mock-turtles", Quantity::Values, "2*n+1-digitsum(n, 2) % 2"),
];

static PROOFS: LazyLock<Vec<Proof>> = LazyLock::new(|| {
    GAMES
        .iter()
        .map(|(rules, of, _)| Game::parse(rules).unwrap().prove(*of, &budget()).unwrap())
        .collect()
});

fn written(proof: &Proof, format: Format) -> Value {
    serde_json::from_str(&proof.write(format).unwrap()).unwrap()
}

fn checked(certificate: &Value) -> Option<HeapTheorem> {
    let limits = Limits {
        steps: 300_000_000,
        ..Limits::default()
    };
    Certificate::parse(&certificate.to_string())
        .and_then(|parsed| lastmove_check::HeapTheorem::check(parsed, limits))
        .ok()
}

/// Holds each sentence of an induction against brute force. A proof by a lemma has none, and has tests of its own.
fn induction_is_true(proof: &lastmove::Proof) {
    let certificate = written(proof, Format::Certificate);
    if certificate["proof"]["theorem"] != "lemma" {
        argument_is_true(&checked(&certificate).unwrap());
    }
}

#[test]
fn classic_games_are_explained_by_their_formulas() {
    for ((rules, of, formula), proof) in GAMES.iter().zip(&*PROOFS) {
        let (data, text) = (
            written(proof, Format::Json),
            proof.write(Format::Text).unwrap(),
        );
        assert_eq!(
            (&data["formula"], &data["explained"]),
            (&Value::from(*formula), &true.into()),
            "{rules}"
        );
        assert!(
            !text.contains("automaton") && !text.contains("machine"),
            "{text}"
        );
        induction_is_true(proof);
        // What is stated can be typed back.
        let claim = if *of == Quantity::Values {
            format!("G == {formula}")
        } else {
            formula.to_string()
        };
        Game::parse(rules)
            .unwrap()
            .prove_with(&ProveOptions::of(*of).claim(&claim), &budget())
            .unwrap();
    }
}

#[test]
fn whatever_is_explained_of_random_rules_is_true() {
    let explained = std::cell::Cell::new(0);
    let rules = with_ending(prop_oneof![
        linear(),
        one_heap(),
        two_coordinates(),
        partizan(),
        mixed()
    ]);
    proptest!(seeded(60), |(rules in rules, values: bool)| {
        let of = if values && !rules.contains("misere") && !rules.contains("left") { Quantity::Values } else { Quantity::Outcomes };
        if let Ok(proof) = Game::parse(&rules).unwrap().prove(of, &budget().time(Some(Duration::from_millis(500)))) {
            explained.set(explained.get() + usize::from(written(&proof, Format::Json)["explained"] == true));
            prop_assert!(proof.write(Format::Html).unwrap().contains("4. Invariant"));
            induction_is_true(&proof);
        }
    });
    assert!(
        explained.get() >= 15,
        "only {} games were explained",
        explained.get()
    );
}

#[test]
fn altered_arguments_are_true_or_rejected() {
    let valid = Vec::from_iter(
        PROOFS
            .iter()
            .map(|proof| written(proof, Format::Certificate)),
    );
    let verdicts = std::cell::Cell::new([0, 0]);
    proptest!(seeded(2500), |(index in 0..valid.len(), place in 0..10_000usize, how in -3..4i64, everywhere: bool)| {
        let mut altered = valid[index].clone();
        alter(&mut altered["argument"], place, how, everywhere);
        if altered != valid[index] {
            let (verdict, mut counts) = (checked(&altered), verdicts.get());
            counts[usize::from(verdict.is_some())] += 1;
            verdicts.set(counts);
            verdict.iter().for_each(argument_is_true);
        }
    });
    assert!(
        verdicts.get().iter().all(|&count| count >= 10),
        "{:?} were rejected and accepted",
        verdicts.get()
    );
}

#[test]
fn claims_at_the_start_and_on_nim_values() {
    let verdict = |rules: &str, options: ProveOptions| {
        let proof = Game::parse(rules).unwrap().prove_with(&options, &budget());
        proof.map(drop).map_err(|error| {
            (
                error.kind(),
                error.to_string().lines().last().unwrap().to_owned(),
            )
        })
    };
    let refuted = |place: &str| Err((ErrorKind::Refuted, format!("counter-example: {place}")));
    let (outcomes, values) = (
        |claim| ProveOptions::of(Quantity::Outcomes).claim(claim),
        |claim| ProveOptions::of(Quantity::Values).claim(claim),
    );
    assert_eq!(
        verdict("fibonacci-nim", outcomes("n in (fibonacci)").at_start()),
        Ok(())
    );
    assert_eq!(
        verdict("fibonacci-nim", outcomes("n in (fibonacci)")),
        refuted("(0, 0)")
    );
    assert_eq!(
        verdict("fibonacci-nim", outcomes("n in (1, 2, 3, 5)").at_start()),
        refuted("(8, 7)")
    );
    assert_eq!(
        verdict("stones", outcomes("n == 0").at_start())
            .unwrap_err()
            .0,
        ErrorKind::Input
    );
    assert_eq!(verdict("stones", values("G <= 3")), Ok(()));
    assert_eq!(verdict("stones", values("G <= 2")), refuted("6"));
    assert_eq!(
        verdict("take 1..10^18", values("G == n % (10^18+1)")),
        Ok(())
    );
    assert_eq!(verdict("take 3..30", values("G < 10")), refuted("30"));
    assert_eq!(
        verdict("dim", values("2^G == max(1, 2*lowplace(n, 2))")),
        Ok(())
    );
    assert_eq!(verdict("grundy", values("G <= 3")), refuted("18"));
    assert_eq!(verdict("position G; take 1", values("G_ == G % 2")), Ok(()));
}

#[test]
fn a_move_comes_with_its_case() {
    let answer = Game::parse("half")
        .unwrap()
        .solve(Some("100"), &budget())
        .unwrap()
        .answer
        .unwrap();
    assert_eq!(
        (answer.winning_move.unwrap(), answer.case.unwrap()),
        ("63".into(), "Move to highplace(n, 2)-1.".into())
    );
    let play = lastmove::front::Play::new(
        lastmove::front::rules(&Game::parse("stones").unwrap()),
        "11",
    )
    .unwrap();
    assert!(
        play.turn(&budget())
            .unwrap()
            .hint
            .ends_with("If n mod 7 = 4, take 3.")
    );
}

#[test]
fn a_theorem_is_given_if_there_is_no_time_to_explain_it() {
    let rules = "position a, b; symmetric; take 1..; move (a-k, b-k) for k in 1..";
    let proof = Game::parse(rules)
        .unwrap()
        .solve(None, &budget())
        .unwrap()
        .proof()
        .unwrap();
    let proof = proof
        .explained(&budget().time(Some(Duration::ZERO)))
        .unwrap();
    assert_eq!(written(&proof, Format::Json)["explained"], false);
    // The pairs of Wythoff's game are read in Zeckendorf digits, from the start state.
    let picture = proof.write(Format::Dot).unwrap();
    assert!(
        picture.contains("Zeckendorf") && picture.contains("losing0 -> losing0 [label = \"00\"]"),
        "{picture}"
    );
}
