//! Short certificates that ask for much work or memory are stopped by a limit, and big arithmetic is right.

use lastmove_check::certificate::Certificate;
use lastmove_check::int::{self, Int};
use lastmove_check::{Limits, Rejection, check};
use serde_json::{Value, json};

fn number(value: i64) -> Value {
    json!({"int": value.to_string()})
}

fn binary(op: &str, a: Value, b: Value) -> Value {
    json!({"binary": [op, a, b]})
}

fn take(set: Vec<Value>) -> Value {
    json!({"take": {"side": null, "set": set, "clauses": []}})
}

/// Changes a true certificate of `take 1`.
fn verdict(change: impl FnOnce(&mut Value)) -> Result<(), Rejection> {
    let mut certificate = json!({
        "format": 1,
        "game": {"params": [], "position": [{"name": "n"}], "rules": [take(vec![json!({"value": number(1)})])], "symmetric": false, "misere": false},
        "claim": {"kind": "periodic", "of": "values", "period": "2", "preperiod": "0", "saltus": "0"},
        "proof": {"theorem": "subtraction", "of": "values", "period": "2", "preperiod": "0"},
    });
    change(&mut certificate);
    let limits = Limits {
        steps: 30_000_000,
        memory: 1 << 26,
        ..Limits::default()
    };
    check(Certificate::parse(&certificate.to_string())?, limits).map(drop)
}

#[test]
fn each_kind_of_work_is_counted() {
    assert_eq!(verdict(|_| ()), Ok(()));
    let (heap, power) = (json!({"name": "n"}), |exponent| {
        binary("pow", number(3), number(exponent))
    });
    let claim = |when: Value| json!({"kind": "losing", "mover": "left", "when": when});
    let changes: [&dyn Fn(&mut Value); 7] = [
        &|it| it["game"]["position"][0]["name"] = "n".repeat(100_000).into(),
        &|it| {
            it["game"]["params"] = (0..600)
                .map(|i| json!({"name": format!("p{i}"), "value": null}))
                .collect()
        },
        &|it| it["game"]["rules"][0] = take(vec![json!({"value": power(332_000)}); 300]),
        &|it| {
            let unfolded = (0..10).fold(binary("div", number(1), number(0)), |sum, _| {
                binary("add", sum.clone(), sum)
            });
            it["game"]["params"] = json!([{"name": "k", "value": [{"value": unfolded}]}]);
            it["game"]["rules"][0] = take(vec![json!({"range": [{"name": "k"}, null]}); 3000]);
        },
        &|it| it["claim"] = claim(json!({"in": [power(200_000), vec!["fibonacci"; 2000]]})),
        &|it| {
            let residue = |i| json!({"compare": [binary("mod", heap.clone(), binary("add", power(200_000), number(i))), [["eq", number(0)]]]});
            it["claim"] = claim(json!({"or": (1..30).map(residue).collect::<Vec<_>>()}));
        },
        &|it| it["game"]["rules"][0] = take(vec![json!({"value": number(1)}); 400_000]),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        assert!(
            matches!(verdict(change), Err(Rejection::Limit(_))),
            "{index}: {:?}",
            verdict(change)
        );
    }
}

#[test]
fn factoring_loops_of_constants_and_the_parts_of_a_sum_are_counted() {
    let heap = json!({"name": "n"});
    let one_less = |clauses: Vec<Value>| json!({"move": {"side": null, "target": {"state": [binary("sub", heap.clone(), number(1))]}, "clauses": clauses}});
    let is_limited =
        |change: &dyn Fn(&mut Value)| matches!(verdict(change), Err(Rejection::Limit(_)));

    let factors = json!({"fold": ["sum", {"exponents": number(4_398_046_511_093)}]});
    let factoring = one_less(vec![
        json!({"for": ["k", [{"range": [number(1), number(100_000)]}]]}),
        json!({"if": {"compare": [factors, [["lt", number(0)]]]}}),
    ]);
    assert!(is_limited(&|certificate| {
        certificate["game"]["rules"]
            .as_array_mut()
            .unwrap()
            .push(factoring.clone())
    }));

    let loops = (0..40)
        .map(|index| json!({"for": [format!("k{index}"), [{"range": [number(1), number(2)]}]]}));
    let looping = one_less(loops.collect());
    assert!(is_limited(&|certificate| {
        let odd =
            json!({"next": [[0, 1, 2], [1, 0, 2], [2, 2, 2]], "accepting": [true, false, false]});
        certificate["game"]["rules"][0] = looping.clone();
        certificate["claim"] = json!({"kind": "described", "of": "outcomes"});
        certificate["proof"] = json!({
            "theorem": "automatic", "digits": {"recurrence": {"times": 2, "plus": 1}}, "measure": [[1, 0]], "pattern": {"losing": [odd]},
        });
    }));

    assert!(is_limited(&|certificate| {
        let most = binary("min", heap.clone(), number(1));
        certificate["game"]["rules"][0] = take(vec![json!({"range": [number(1), most]})]);
        certificate["claim"] = json!({"kind": "described", "of": "values"});
        certificate["proof"] = json!({"theorem": "maximum", "most": most});
        certificate["conclusion"] = json!({"about": "position", "mover": "left", "parts": vec![["131000"]; 4000], "lost": true, "winning_move": null});
    }));

    assert!(is_limited(&|certificate| {
        let long_sum = (0..6).fold(heap.clone(), |sum, _| binary("add", sum.clone(), sum));
        let rule = json!({"move": {"side": null, "target": {"state": [long_sum]}, "clauses": []}});
        certificate["game"]["rules"] = vec![rule; 32].into();
        certificate["game"]["endless"] = true.into();
        certificate["claim"] = json!({"kind": "described", "of": "outcomes"});
        certificate["proof"] = json!({
            "theorem": "replies", "digits": {"base": 2}, "measure": [[1, 0]], "losing": {"compare": [long_sum, [["lt", number(0)]]]},
        });
    }));
}

#[test]
fn a_gcd_may_meet_a_long_quotient_late() {
    for exponent in [2000, 6000, 20_000] {
        let (three, five) = (Int::from(3).pow(exponent), Int::from(5).pow(exponent / 3));
        assert_eq!(int::gcd(&(7 * (&three + five)), &(7 * three)), 7.into());
    }
}

#[test]
fn the_test_for_primes_agrees_with_trial_division() {
    let liars = [2047, 3277, 1_373_653, 25_326_001, 3_215_031_751];
    for n in (0..20_000).chain(u32::MAX - 300..=u32::MAX).chain(liars) {
        assert_eq!(
            int::is_prime(n),
            int::prime_factors(n.into()) == [u64::from(n)],
            "{n}"
        );
    }
}

#[test]
fn long_numbers_in_the_moves_of_a_quotient_and_large_amounts_of_a_gain_meet_a_limit() {
    let samples = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/limits")).unwrap();
    let verdicts = Vec::from_iter(samples.map(|sample| {
        let certificate =
            Certificate::parse(&std::fs::read_to_string(sample.unwrap().path()).unwrap()).unwrap();
        check(certificate, Limits::default()).map(drop)
    }));
    assert!(
        verdicts.len() == 5
            && verdicts
                .iter()
                .all(|verdict| matches!(verdict, Err(Rejection::Limit(_)))),
        "{verdicts:?}"
    );
}

#[test]
fn definitions_are_read_as_strictly_as_the_rest() {
    let defining = |name: &str, of: Value| json!({"name": name, "function": "lowest_place", "digits": {"base": 2}, "of": [of]});
    let with = |definitions: Vec<Value>| {
        let when = json!({"compare": [{"name": "low"}, [["ne", number(4)]]]});
        verdict(|certificate| {
            certificate["claim"] =
                json!({"kind": "losing", "mover": "left", "when": when, "with": definitions})
        })
    };
    // The lowest place of 4n is 4 exactly for the odd heaps, which are won.
    let four = binary("pow", number(2), number(2));
    let low = defining("low", binary("mul", four, json!({"name": "n"})));
    assert_eq!(with(vec![low.clone()]), Ok(()));
    for name in ["low", "n", "1 +"] {
        let result = with(vec![low.clone(), defining(name, number(1))]);
        assert!(matches!(result, Err(Rejection::Malformed(_))), "{name}");
    }

    let stored = include_str!("../../lastmove/tests/data/certificates/base2-mark.json");
    assert!(stored.contains("\"with\"") && Certificate::parse(stored).is_ok());
    let ambiguous = stored.replacen("\"misere\"", "\"misere\": true, \"misere\"", 1);
    assert!(
        Certificate::parse(&ambiguous)
            .unwrap_err()
            .to_string()
            .contains("duplicate field")
    );
}
