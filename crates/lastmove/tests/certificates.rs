//! The checker accepts nothing false: whenever an altered certificate passes, brute force agrees with it.

use crate::common::budget;
use crate::common::*;
use lastmove::{ErrorKind, Format, Game, Proof, Quantity};
use lastmove_check::{Certificate, Claim, HeapTheorem, Int, Limits, Period, Side, Subject};
use proptest::prelude::*;
use serde_json::{Value, json};
use std::sync::LazyLock;

fn written(proof: Result<Proof, lastmove::Error>) -> Value {
    serde_json::from_str(&proof.unwrap().write(Format::Certificate).unwrap()).unwrap()
}

fn certificate(rules: &str, of: Quantity) -> Value {
    written(Game::parse(rules).unwrap().prove(of, &budget()))
}

fn verdict(certificate: &Value) -> Result<String, ErrorKind> {
    Proof::check(&certificate.to_string(), &budget())
        .map(|proof| proof.statement())
        .map_err(|error| error.kind())
}

static VALID: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let values = [
        "take 2, 3, 5",
        "take 2, 4, 7",
        "take 1..3, 9",
        "0.77",
        "0.07",
        "0.123",
        "4.7",
        "0.45",
        "move [k, n-k-1] for k in 1..n-2",
    ];
    let outcomes = [
        "take 4, 6, 11, 14",
        "take 2, 5, 7; misere",
        "left take 1, 3; right take 2, 3",
        "0.137",
        "move n-k for k in 1..4 if k != 2",
    ];
    let automatic = [
        "nim",
        "wythoff",
        "half",
        "take 1, primes; misere",
        "aliquot",
        "take 3..20",
        "left take 1..n/2; right take 2..",
    ];
    let claim = Game::parse("take 2, 3, 5")
        .unwrap()
        .prove_claim("n % 7 in (0, 1) and n >= 0", &budget());
    let proved = values
        .map(|rules| certificate(rules, Quantity::Values))
        .into_iter()
        .chain(outcomes.map(|rules| certificate(rules, Quantity::Outcomes)));
    let more = automatic
        .map(|rules| certificate(rules, Quantity::Outcomes))
        .into_iter()
        .chain(
            ["lasker", "dim", "take all but 2"].map(|rules| certificate(rules, Quantity::Values)),
        );
    // Arguments are altered by a test of their own.
    let bare = |mut certificate: Value| {
        certificate.as_object_mut().unwrap().remove("argument");
        certificate
    };
    proved
        .chain(more)
        .chain([written(claim)])
        .map(bare)
        .collect()
});

fn pointers(value: &Value, here: String, all: &mut Vec<String>) {
    match value {
        Value::Object(fields) => fields
            .iter()
            .for_each(|(key, value)| pointers(value, format!("{here}/{key}"), all)),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(index, value)| pointers(value, format!("{here}/{index}"), all)),
        _ => {}
    }
    all.push(here);
}

/// Changes one place. A number is changed wherever it stands, if `everywhere`, so that claim and proof stay in step.
pub fn alter(certificate: &mut Value, place: usize, how: i64, everywhere: bool) {
    const SWAPS: &[&[&str]] = &[
        &["values", "outcomes"],
        &["left", "right"],
        &["add", "sub", "mul", "min", "max"],
        &["eq", "ne", "lt", "le", "gt", "ge"],
    ];
    let mut all = Vec::new();
    pointers(certificate, String::new(), &mut all);
    let pointer = &all[place % all.len()];
    let old = certificate.pointer(pointer).unwrap().clone();
    let moved = |x: i64| (if how == 0 { x / 2 } else { x + how }).max(0);
    let new = match &old {
        Value::Bool(flag) => json!(!flag),
        Value::Number(x) => json!(moved(x.as_i64().unwrap())),
        Value::String(text) => match SWAPS.iter().find(|words| words.contains(&text.as_str())) {
            Some(words) => json!(words[how.unsigned_abs() as usize % words.len()]),
            None => text
                .parse()
                .map_or(old.clone(), |x| json!(moved(x).to_string())),
        },
        Value::Array(items) if !items.is_empty() => json!(items[1..]),
        Value::Null => json!("left"),
        _ => old.clone(),
    };
    let key = pointer.rsplit('/').next();
    for other in all.iter().filter(|other| {
        *other == pointer || (everywhere && old.is_string() && other.rsplit('/').next() == key)
    }) {
        certificate
            .pointer_mut(other)
            .filter(|value| **value == old)
            .into_iter()
            .for_each(|value| *value = new.clone());
    }
}

/// Compares the claim, and all that the verified model says, with brute force on small heaps.
fn agrees_with_brute_force(verified: &HeapTheorem) {
    let Certificate { game, claim, .. } = verified.certificate();
    let mut naive = Naive::new(game.clone());
    let (normal, width) = (verified.game().has_values(), game.position.len() as u32);
    let size = [0, 200, 14, 6, 4][width as usize];
    let points = (0..i128::pow(size, width)).map(|code| {
        (0..width)
            .map(|place| code / size.pow(place) % size)
            .collect::<Heap>()
    });
    let mut sequence = Vec::new();
    for heap in points
        .filter(|heap| naive.is_position(heap))
        .collect::<Vec<_>>()
    {
        let state: Vec<Int> = heap.iter().map(|&x| x.into()).collect();
        let value = if normal { naive.value(&heap) } else { 0 };
        let lost = [Side::Left, Side::Right].map(|side| {
            if normal {
                value == 0
            } else {
                naive.loses(std::slice::from_ref(&heap), side)
            }
        });
        assert_eq!(
            [Side::Left, Side::Right].map(|side| verified
                .model()
                .outcome(&state, side)
                .unwrap()
                .is_lost()),
            lost,
            "{} at {heap:?}",
            verified.statement()
        );
        assert!(
            verified
                .model()
                .value(&state)
                .is_none_or(|said| said.0 == value.into()),
            "{} at {heap:?}",
            verified.statement()
        );
        match claim {
            Claim::Losing {
                mover,
                when,
                start: false,
            } => {
                assert_eq!(
                    holds(when, &naive.names(&heap)),
                    lost[*mover as usize],
                    "{}",
                    verified.statement()
                )
            }
            Claim::Periodic(Period {
                of: Subject::Values,
                ..
            }) => sequence.push(value),
            _ => sequence.push(usize::from(lost[0]) + 2 * usize::from(lost[1])),
        }
    }
    if let Claim::Periodic(Period {
        period,
        preperiod,
        saltus,
        ..
    }) = claim
    {
        let [period, preperiod, saltus] =
            [period, preperiod, saltus].map(|x| usize::try_from(x).unwrap());
        let repeats = |p: usize, from: usize| {
            (from..sequence.len().saturating_sub(p))
                .all(|n| (sequence[n + p] * period) == sequence[n] * period + saltus * p)
        };
        assert!(repeats(period, preperiod), "{}", verified.statement());
        if preperiod + 3 * period < sequence.len() {
            assert!(
                (1..period).all(|p| !repeats(p, preperiod))
                    && (preperiod == 0 || !repeats(period, preperiod - 1)),
                "{}",
                verified.statement()
            );
        }
    }
}

#[test]
fn altered_certificates_are_true_or_rejected() {
    let accepted = std::cell::Cell::new(0);
    let changes = prop::collection::vec((0..10_000usize, -3..4i64, any::<bool>()), 1..3);
    proptest!(sampled(4000), |(index in 0..VALID.len(), changes in changes)| {
        let mut altered = VALID[index].clone();
        changes.into_iter().for_each(|(place, how, everywhere)| alter(&mut altered, place, how, everywhere));
        let limits = Limits { steps: 300_000_000, ..Limits::default() };
        if altered != VALID[index] && let Ok(verified) = Certificate::parse(&altered.to_string()).and_then(|parsed| lastmove_check::HeapTheorem::check(parsed, limits)) {
            accepted.set(accepted.get() + 1);
            agrees_with_brute_force(&verified);
        }
    });
    assert!(
        accepted.get() >= 20,
        "only {} altered certificates were still true",
        accepted.get()
    );
}

fn octal_claim(rules: &str, period: u32, preperiod: u32, start: u32) -> Value {
    let game: Value = serde_json::from_str(&Game::parse(rules).unwrap().to_json()).unwrap();
    let [period, preperiod, start] = [period, preperiod, start].map(|x| x.to_string());
    json!({"format": 1, "game": game,
        "claim": {"kind": "periodic", "of": "values", "period": period, "preperiod": preperiod, "saltus": "0"},
        "proof": {"theorem": "octal", "period": period, "start": start, "largest": 255}})
}

#[test]
fn periods_that_a_short_window_suggests_are_rejected() {
    assert!(verdict(&octal_claim("0.77", 12, 71, 71)).is_ok());
    let from_zero = ["4.0", "0.4", "0.04", "0.004"]
        .into_iter()
        .flat_map(|code| [0, 1].map(|start| (code, 1, 0, start)));
    for (rules, period, preperiod, start) in from_zero.chain([
        ("0.6", 3, 22, 22),
        ("0.14", 30, 117, 117),
        ("grundy", 3, 3, 3),
        ("0.77; misere", 12, 71, 71),
    ]) {
        assert_eq!(
            verdict(&octal_claim(rules, period, preperiod, start)),
            Err(ErrorKind::Refuted),
            "{rules}"
        );
    }
}

#[test]
fn a_sparse_space_is_a_hint_and_no_more() {
    let valid = certificate("0.156", Quantity::Values);
    assert!(verdict(&valid).is_ok());
    for dropped in 0..valid["proof"]["sparse"]["rare"].as_array().unwrap().len() {
        let mut altered = valid.clone();
        altered["proof"]["sparse"]["rare"]
            .as_array_mut()
            .unwrap()
            .remove(dropped);
        assert_eq!(verdict(&altered), Err(ErrorKind::Refuted));
    }
    let mut three_way = certificate("hex 0.F", Quantity::Values);
    three_way["proof"]["sparse"] = json!({"mask": 1, "parity": false, "rare": [2, 4]});
    assert_eq!(verdict(&three_way), Err(ErrorKind::Refuted));
}

#[test]
fn what_is_unknown_or_huge_is_refused() {
    let changed = |pointer: &str, key: &str, value: Value| {
        let mut altered = VALID[0].clone();
        altered.pointer_mut(pointer).unwrap()[key] = value;
        verdict(&altered).unwrap_err()
    };
    for pointer in ["", "/game", "/claim", "/proof", "/game/rules/0/take"] {
        assert_eq!(
            changed(pointer, "trusted", json!(true)),
            ErrorKind::Input,
            "{pointer}"
        );
    }
    assert_eq!(changed("", "format", json!(2)), ErrorKind::Input);
    assert_eq!(
        changed("/proof", "theorem", json!("magic")),
        ErrorKind::Input
    );
    assert_eq!(
        changed("/proof", "period", json!(u64::MAX.to_string())),
        ErrorKind::Undecided
    );
    assert_eq!(
        verdict(&octal_claim("0.6", u32::MAX, 1, 1)),
        Err(ErrorKind::Undecided)
    );
    assert_eq!(
        Proof::check(&"{\"a\":".repeat(100_000), &budget())
            .unwrap_err()
            .kind(),
        ErrorKind::Undecided
    );
}

#[test]
fn the_deepest_rules_survive_a_certificate() {
    let rules = format!(
        "take 1; take 2 if {}0{} == 0",
        "not ".repeat(254),
        "+0".repeat(256)
    );
    let proof = Game::parse(&rules)
        .unwrap()
        .prove(Quantity::Outcomes, &budget())
        .unwrap();
    assert_eq!(
        Proof::check(&proof.write(Format::Certificate).unwrap(), &budget())
            .unwrap()
            .statement(),
        proof.statement()
    );
}

#[test]
fn stored_certificates_still_pass() {
    let files: Vec<_> = std::fs::read_dir(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/data/certificates"
    ))
    .unwrap()
    .collect();
    assert!(files.len() >= 40);
    for path in files.into_iter().map(|file| file.unwrap().path()) {
        let parsed = Certificate::parse(&std::fs::read_to_string(&path).unwrap()).unwrap();
        let verified = lastmove_check::HeapTheorem::check(parsed, Limits::default()).unwrap();
        if verified.game().open.is_empty() {
            agrees_with_brute_force(&verified);
            sentences::argument_is_true(&verified);
        } else {
            assert!(
                verified
                    .statement()
                    .starts_with("For all whole numbers with 1 <= "),
                "{}",
                verified.statement()
            );
        }
    }
}
