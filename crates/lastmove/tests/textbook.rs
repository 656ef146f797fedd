//! The theorems that rest on one lemma each, against the naive interpreter, on random games of their families.

use crate::common::grammar::Generator;
use crate::common::{Heap, both, budget, read_position};
use lastmove::{Budget, Contest, Format, Game, ProveOptions, Quantity};
use lastmove_check::{Certificate, HeapTheorem, Hints, Int, Limits, Outcome, Side};
use std::time::Duration;

fn patient() -> Budget {
    budget().time(Some(Duration::from_secs(20)))
}

/// The game's theorem as the checker reads it, if that is the one with this name.
fn theorem(game: &Game, of: Quantity, name: &str, budget: &Budget) -> Option<HeapTheorem> {
    let proof = game.prove(of, budget).ok()?;
    assert!(!proof.write(Format::Text).unwrap().contains("{{"));
    let text = proof.write(Format::Certificate).unwrap();
    let json: serde_json::Value = serde_json::from_str(&text).unwrap();
    let is_named = json["proof"]["theorem"] == name;
    is_named
        .then(|| HeapTheorem::check(Certificate::parse(&text).unwrap(), Limits::default()).unwrap())
}

fn ints(heap: &[i128]) -> Vec<Int> {
    heap.iter().copied().map(Int::from).collect()
}

/// Compares the named theorem about the game with the naive interpreter, and says whether there was such a theorem.
fn agrees(rules: &str, name: &str, heaps: impl Iterator<Item = Heap>) -> bool {
    let (game, mut naive) = both(rules);
    let has_values = !rules.contains("misere") && !rules.contains("max(exponents");
    let of = if has_values {
        Quantity::Values
    } else {
        Quantity::Outcomes
    };
    let Some(theorem) = theorem(
        &game,
        of,
        name,
        &budget().time(Some(Duration::from_secs(3))),
    ) else {
        println!("no theorem on {name} for {rules}");
        return false;
    };
    for heap in heaps {
        if !naive.is_position(&heap) {
            continue;
        }
        let is_lost = naive.loses(std::slice::from_ref(&heap), Side::Left);
        let state = ints(&heap);
        assert_eq!(
            theorem.model().outcome(&state, Side::Left),
            Some(Outcome::lost_if(is_lost)),
            "{rules} at {heap:?}"
        );
        if has_values {
            assert_eq!(
                theorem.model().value(&state).unwrap().0,
                naive.value(&heap).into(),
                "{rules} at {heap:?}"
            );
        }
    }
    true
}

fn below(end: i128) -> impl Iterator<Item = Heap> {
    (0..end).map(|heap| vec![heap])
}

fn pairs(end: i128) -> impl Iterator<Item = Heap> {
    (0..end * end).map(move |index| vec![index / end, index % end])
}

/// How many of so many random games agree. Each takes one choice from each list, and `SMALL` is a small number.
fn agreeing(count: u64, choices: &[&[&str]], test: impl Fn(&str) -> bool) -> usize {
    let rules = |seed| {
        let generator = &mut Generator::new(seed);
        let picked = String::from_iter(choices.iter().map(|list| generator.one_of(list)));
        generator.expand(&picked, &[])
    };
    (0..count).filter(|&seed| test(&rules(seed))).count()
}

#[test]
fn dividing() {
    let choices: &[&[&str]] = &[
        &["", "position n where n >= 1; "],
        &[
            "move n/d for d in divisors(n) if d > 1",
            "move d for d in 2..n-1 if n % d == 0",
            "move n/d for d in divisors(n) if d in (primes) or d == n and d != 1",
            "move n/d for d in divisors(n) if sum(exponents(d)) in (2, SMALL)",
            "move n/pow(p, k) for p in divisors(n) if p in (primes) for k in SMALL, 2 if n % pow(p, k) == 0",
            "move n/pow(p, k) for p in divisors(n) if p in (primes) for k in 1..6 if k is odd and n % pow(p, k) == 0",
            "move n/d for d in divisors(n) if len(exponents(d)) == 1",
        ],
        &["", "", "; misere"],
    ];
    assert!(agreeing(14, choices, |rules| agrees(rules, "factors", below(129))) >= 9);
    for rules in [
        "move n/d for d in divisors(n) if max(exponents(d)) == 1",
        "move n/d for d in divisors(n) if d > 1 and max(exponents(d)) <= 2",
        "move [d, n/d] for d in divisors(n) if 1 < d < n",
    ] {
        assert!(agrees(rules, "factors", below(73)), "{rules}");
    }
}

#[test]
fn taking_multiples() {
    let choices: &[&[&str]] = &[
        &[
            "position a, b; symmetric; ",
            "position a, b where a > 0 and b > 0; symmetric; ",
        ],
        &[
            "move (a-k*b, b) if b > 0 ",
            "move (b, a-b*k) if b >= 1 ",
            "move (a-k*b, b) if b != 0 and a % b != 0 ",
        ],
        &[
            "for k in 1..a",
            "for k in 1, SMALL",
            "for k in 1..a if k is odd",
            "for k in 1..a if k*b < a",
        ],
        &["", "", "; misere"],
    ];
    assert!(agreeing(12, choices, |rules| agrees(rules, "multiples", pairs(24))) >= 10);
}

#[test]
fn the_golden_ratio_decides_euclids_game() {
    let euclid = "symmetric; move (a-k*b, b) for k in 1..a if b > 0";
    for (position, ending) in [
        ("a, b", ""),
        ("a, b", "; misere"),
        ("a, b where a >= 1 and b >= 1", ""),
        ("a, b", " and k*b < a"),
    ] {
        let (game, mut naive) = both(&format!("position {position}; {euclid}{ending}"));
        let theorem = theorem(&game, Quantity::Outcomes, "multiples", &patient()).unwrap();
        let losing = theorem.formula(Side::Left).unwrap();
        for heap in pairs(36).filter(|heap| heap.iter().all(|&size| size > 0) || position == "a, b")
        {
            let is_lost = naive.loses(std::slice::from_ref(&heap), Side::Left);
            assert_eq!(
                crate::common::holds(&losing, &naive.names(&heap)),
                is_lost,
                "{position}{ending} at {heap:?}"
            );
        }
    }
}

#[test]
fn taking_a_share() {
    let choices: &[&[&str]] = &[&[
        "take 1..n/(SMALL + 1)",
        "take 1..(n + SMALL)/3",
        "take 1..(2*n - SMALL)/5",
        "take k for k in 1..n if 3*k <= 2*n",
    ]];
    assert!(agreeing(6, choices, |rules| agrees(rules, "maximum", below(100))) >= 5);
}

#[test]
fn runs_of_heaps() {
    for rules in [
        "move [k..n-1] for k in 1..n",
        "move [k..n-1] for k in 0..n if n > 0",
        "move [n-k..n-1] for k in 0..2 if n > 0",
    ] {
        let (game, mut naive) = both(rules);
        let theorem = theorem(&game, Quantity::Values, "runs", &patient()).expect(rules);
        for heap in below(70) {
            assert_eq!(
                theorem.model().value(&ints(&heap)).unwrap().0,
                naive.value(&heap).into(),
                "{rules} at {heap:?}"
            );
        }
    }
}

#[test]
fn hexadecimal_games_with_a_saltus() {
    let mut proved = 0;
    for code in [
        "0.3F", "0.28", "0.29", "0.9C", "0.169", "0.8", "0.B", "0.1A", "0.2C", "0.3C",
    ] {
        let (game, mut naive) = both(&format!("hex {code}"));
        let Some(theorem) = theorem(
            &game,
            Quantity::Values,
            "saltus",
            &budget().time(Some(Duration::from_secs(2))),
        ) else {
            continue;
        };
        proved += 1;
        for heap in below(90) {
            assert_eq!(
                theorem.model().value(&ints(&heap)).unwrap().0,
                naive.value(&heap).into(),
                "{code} at {heap:?}"
            );
        }
    }
    assert!(proved >= 4, "{proved}");
}

#[test]
fn families_with_a_saltus() {
    for moves in [
        "take k..",
        "take all but k",
        "take 2*k+1..",
        "take all but 3*k",
    ] {
        let game = Game::parse(&format!("param k; {moves}")).unwrap();
        let theorem = theorem(&game, Quantity::Values, "blocks", &patient()).expect(moves);
        for k in 1..7 {
            let (_, mut naive) = both(
                &moves
                    .replace(" k", &format!(" {k}"))
                    .replace("*k", &format!("*{k}")),
            );
            for heap in 0..60 {
                let value = theorem.model().value(&ints(&[heap, k])).unwrap().0;
                assert_eq!(
                    value,
                    naive.value(&[heap]).into(),
                    "{moves} with {k} at {heap}"
                );
            }
        }
    }
}

#[test]
fn periods_that_grow_with_the_square_of_k() {
    let game = Game::parse("param k; take k, 2*k+1, 3*k+1").unwrap();
    let theorem = theorem(&game, Quantity::Outcomes, "rows", &patient()).unwrap();
    for k in [1, 2, 3, 8, 23, 30] {
        let mut is_lost: Vec<bool> = Vec::new();
        for heap in 0..10 * k * k + 50 {
            is_lost.push(
                [k, 2 * k + 1, 3 * k + 1]
                    .iter()
                    .all(|&taken| taken > heap || !is_lost[heap - taken]),
            );
            let outcome = theorem
                .model()
                .outcome(&[heap.into(), k.into()], Side::Left);
            assert_eq!(
                outcome,
                Some(Outcome::lost_if(is_lost[heap])),
                "{heap} with {k}"
            );
        }
    }
}

#[test]
fn replies_against_the_search_of_loops() {
    let choices: &[&[&str]] = &[
        &[
            "endless draw; take 1..SMALL; ",
            "endless draw; take 1, SMALL; ",
        ],
        &[
            "move n+SMALL if n % 4 == 1 and n < 20",
            "move n if n % 3 == 2",
            "move n+1 if n == SMALL",
            "move n if n > SMALL",
        ],
        &["", "; misere"],
    ];
    let agrees = |rules: &str| {
        let game = Game::parse(rules).unwrap();
        let Some(theorem) = theorem(&game, Quantity::Outcomes, "replies", &budget()) else {
            return false;
        };
        // The table comes from the search, which `endings` holds against a fixed point.
        for (heap, winner) in crate::common::table(&game, 60, Quantity::Outcomes) {
            let expected = match theorem.model().outcome(&ints(&heap), Side::Left) {
                Some(Outcome::Won) => "first",
                Some(Outcome::Lost) => "second",
                None => "draw",
            };
            assert_eq!(winner, expected, "{rules} at {heap:?}");
        }
        true
    };
    assert!(agreeing(12, choices, agrees) >= 8);
}

/// Compares the outcomes of a theorem with the naive interpreter, and its formula too if it has one.
fn assert_outcomes(rules: &str, name: &str, heaps: impl Iterator<Item = Heap>) {
    let (game, mut naive) = both(rules);
    let theorem = theorem(&game, Quantity::Outcomes, name, &patient()).expect(rules);
    for heap in heaps {
        let is_lost = naive.loses(std::slice::from_ref(&heap), Side::Left);
        let outcome = theorem.model().outcome(&ints(&heap), Side::Left);
        assert_eq!(
            outcome,
            Some(Outcome::lost_if(is_lost)),
            "{rules} at {heap:?}"
        );
        if let Some(losing) = theorem.formula(Side::Left) {
            assert_eq!(
                crate::common::holds(&losing, &naive.names(&heap)),
                is_lost,
                "{rules} at {heap:?}"
            );
        }
    }
}

fn fraenkels(factor: u8, slack: &str) -> String {
    format!(
        "position a, b; symmetric; take 1..; move (a-k, b-l) for k in 1..a for l in k..{factor}*k+{slack}-1"
    )
}

fn schwenks(factor: &str) -> String {
    format!("position n, most = n-1; move (n-k, {factor}*k) for k in 1..min(n, most)")
}

#[test]
fn other_digits() {
    let rules =
        "position a, b; symmetric; take 1..; move (a-k, b-k-j) for k in 1..a for j in 0..1; misere";
    assert_outcomes(rules, "automatic", pairs(20));
}

#[test]
fn two_amounts_that_may_differ() {
    for (factor, slack) in [(1, "2"), (1, "7"), (2, "1"), (2, "3"), (3, "1"), (4, "2")] {
        assert_outcomes(&fraenkels(factor, slack), "fraenkel", pairs(26));
    }
}

#[test]
fn fibonacci_nim_with_other_factors() {
    for factor in ["3", "4", "7"] {
        assert_outcomes(&schwenks(factor), "schwenk", pairs(36));
    }
}

#[test]
fn a_factor_or_a_slack_may_be_a_parameter() {
    type Rules<'a> = &'a dyn Fn(&str) -> String;
    let families: [(&str, Rules); 2] = [
        ("schwenk", &schwenks),
        ("fraenkel", &|slack| fraenkels(2, slack)),
    ];
    for (name, rules) in families {
        let game = Game::parse(&format!("param p; {}", rules("p"))).unwrap();
        let theorem = theorem(&game, Quantity::Outcomes, name, &patient()).expect(name);
        for parameter in 1..4 {
            let (_, mut naive) = both(&rules(&parameter.to_string()));
            for heap in pairs(18) {
                let outcome = theorem
                    .model()
                    .outcome(&ints(&[heap[0], heap[1], parameter]), Side::Left);
                let is_lost = naive.loses(std::slice::from_ref(&heap), Side::Left);
                assert_eq!(
                    outcome,
                    Some(Outcome::lost_if(is_lost)),
                    "{name} with {parameter} at {heap:?}"
                );
            }
        }
    }
}

#[test]
fn the_lemmas_name_each_winning_move() {
    for rules in [fraenkels(3, "2"), fraenkels(1, "3"), schwenks("3")] {
        let (game, mut naive) = both(&rules);
        // A huge case makes all of them go by the theorem.
        let mut input = String::from("100000000000000000 150000000000000000\n");
        input.extend(pairs(22).map(|heap| format!("{} {}\n", heap[0], heap[1])));
        let layout = if rules.contains("most") {
            "(n most)*"
        } else {
            "(a b)*"
        };
        let contest = Contest::default().input(layout).print("{move}");
        let output = game
            .judge_with(&input, &contest, &patient())
            .unwrap()
            .output;
        for (heap, line) in pairs(22).zip(output.lines().skip(1)) {
            let mut winning = naive.options(&heap, Side::Left);
            winning.retain(|after| naive.loses(after, Side::Left));
            let stones = |heap: &[i128]| {
                if rules.contains("most") {
                    heap[0]
                } else {
                    heap[0] + heap[1]
                }
            };
            let after: Option<Heap> = line.split(' ').map(|number| number.parse().ok()).collect();
            assert_eq!(
                after.as_deref().map(stones),
                winning.iter().map(|after| stones(&after[0])).max(),
                "{rules} at {heap:?}"
            );
            assert!(
                after.is_none_or(|after| winning.contains(&vec![after])),
                "{rules} at {heap:?}"
            );
        }
    }
}

#[test]
fn fibonacci_nim_is_lost_at_its_start_just_on_the_terms() {
    let game = Game::parse(&schwenks("3")).unwrap();
    let claim = ProveOptions::of(Quantity::Outcomes).claim("n == lowterm(n, 3)");
    assert!(
        game.prove_with(&claim.clone().at_start(), &patient())
            .is_ok()
    );
    assert!(game.prove_with(&claim, &patient()).is_err());
}

#[test]
fn a_claim_may_use_the_functions_of_other_digits() {
    let game = Game::parse(&fraenkels(2, "1")).unwrap();
    let claim = |parity: u8| {
        let pair = |x: &str, y: &str| {
            format!("{y} == shift({x}, 2, 2) and zeros({x}, 2, 2) % 2 == {parity}")
        };
        format!("{} or {}", pair("a", "b"), pair("b", "a"))
    };
    assert!(game.prove_claim(&claim(0), &patient()).is_ok());
    assert!(game.prove_claim(&claim(1), &patient()).is_err());
}

/// Each record of a family `take F, k` is accepted, and gives the table of members of each of its classes with drifting stripes.
#[test]
fn the_records_of_drifting_stripes_agree_with_plain_tables() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../records/one-more-amount");
    let files = Vec::from_iter(std::fs::read_dir(folder).unwrap());
    assert_eq!(files.len(), 9);
    for path in files.into_iter().map(|file| file.unwrap().path()) {
        let certificate = Certificate::parse(&std::fs::read_to_string(&path).unwrap()).unwrap();
        let Hints::Pumping(proof) = certificate.proof.clone() else {
            panic!("{path:?} is by pumping");
        };
        let theorem = HeapTheorem::check(certificate, Limits::default()).unwrap();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let fixed = Vec::from_iter(
            name.split('-')
                .map(|amount| amount.parse::<usize>().unwrap()),
        );
        assert!(!proof.drifts.is_empty());
        for drift in &proof.drifts {
            for k in [drift.k, drift.k + 2 * drift.step].map(usize::from) {
                assert_member(&theorem, &fixed, k);
            }
        }
    }
}

/// Compares a theorem about `take F, k` with the table of one k, at about a thousand heaps that reach past its first period.
fn assert_member(theorem: &HeapTheorem, fixed: &[usize], k: usize) {
    let heaps = k * k / 4 + 40 * k;
    let stride = (heaps / 1000) | 1;
    let mut is_lost: Vec<bool> = Vec::new();
    for heap in 0..heaps {
        is_lost.push(
            fixed
                .iter()
                .chain([&k])
                .all(|&taken| taken > heap || !is_lost[heap - taken]),
        );
        if heap % stride == 0 {
            let outcome = theorem
                .model()
                .outcome(&[heap.into(), k.into()], Side::Left);
            assert_eq!(
                outcome,
                Some(Outcome::lost_if(is_lost[heap])),
                "{fixed:?} with {k} at {heap}"
            );
        }
    }
}

#[test]
fn drifting_stripes_are_found_from_the_rules() {
    for fixed in [&[4, 6, 10][..], &[2, 3, 6, 7, 9]] {
        let amounts = String::from_iter(fixed.iter().map(|amount| format!("{amount}, ")));
        let game = Game::parse(&format!("param k; take {amounts}k")).unwrap();
        let theorem = theorem(&game, Quantity::Outcomes, "pumping", &patient()).unwrap();
        assert!(theorem.statement().contains("k^2"));
        for k in (1..30).chain(150..185) {
            assert_member(&theorem, fixed, k);
        }
    }
}

#[test]
fn a_winning_move_from_a_huge_position_leaves_a_lost_one() {
    for (rules, position) in [
        ("move d for d in divisors(n) if d < n", "[10^18, 3^30]"),
        (
            "position a, b; symmetric; move (a-k*b, b) for k in 1..a if b > 0",
            "[(10^18+3, 10^9+7), (7, 300)]",
        ),
        (
            "position a, b; symmetric; move (a-k*b, b) for k in 1..a if b > 0; misere",
            "(10^18, 5)",
        ),
        (&fraenkels(3, "2"), "(10^18, 3*10^18+77)"),
        (&schwenks("5"), "10^18"),
        ("take 1..n/3", "[10^18, 10^15+1]"),
        ("move [k..n-1] for k in 1..n", "[2^50, 3*2^20, 7]"),
        ("hex 0.28", "[10^18, 10^12, 9]"),
        ("endless draw; take 1..4; move n+2 if n % 5 == 1", "10^18+1"),
    ] {
        let game = Game::parse(rules).unwrap();
        let answer = |position: &str| {
            serde_json::to_value(game.solve(Some(position), &patient()).unwrap().answer).unwrap()
        };
        let before = answer(position);
        assert_eq!(
            (&before["winner"], &before["basis"]),
            (&"first".into(), &"proved".into()),
            "{rules}"
        );
        let after = before["move"].as_str().expect(rules);
        assert!(after.contains("..") || !read_position(after).is_empty());
        assert_eq!(answer(after)["winner"], "second", "{rules} at {after}");
    }
}

#[test]
fn a_constant_loop_may_be_a_factor_and_a_claim_may_rely_on_where() {
    let game =
        Game::parse("position a, b where b <= 2; move (a-k*b, b) for k in 1..2 if b > 0").unwrap();
    assert!(game.prove(Quantity::Outcomes, &patient()).is_ok());
    let nim = Game::parse("position a, b where a >= 1 and b >= 1; symmetric; take 1..").unwrap();
    assert!(nim.prove_claim("xor(a-1, b-1) == 0", &patient()).is_ok());
    assert!(nim.prove_claim("xor(a-2, b-2) == 0", &patient()).is_err());
}

#[test]
fn stored_certificates_are_still_accepted() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/textbook");
    let files = Vec::from_iter(std::fs::read_dir(folder).unwrap());
    assert!(files.len() >= 13);
    for path in files.into_iter().map(|file| file.unwrap().path()) {
        let text = std::fs::read_to_string(&path).unwrap();
        let proof = lastmove::Proof::check(&text, &patient()).unwrap();
        for format in [Format::Text, Format::Latex, Format::Json] {
            assert!(proof.write(format).is_ok(), "{path:?} as {format}");
        }
    }
}

#[test]
fn a_row_gets_a_name_that_the_game_does_not_use() {
    let game = Game::parse("param i_; position i; take i_, 2*i_+1, 3*i_+1").unwrap();
    let statement = theorem(&game, Quantity::Outcomes, "rows", &patient())
        .unwrap()
        .statement();
    assert!(statement.contains("Write i as i__*i_ + x,"), "{statement}");
}
