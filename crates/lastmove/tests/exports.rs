//! Theorems for Lean and MONA. `.ci/run` installs both, and runs the ignored tests.

use crate::common;
use crate::common::budget;
use lastmove::{Budget, ErrorKind, Format, Game, ProveOptions, Quantity};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use std::process::Command;

fn export(rules: &str, of: Quantity, format: Format) -> Result<String, lastmove::Error> {
    Game::parse(rules)
        .unwrap()
        .prove(of, &Budget::default().time(None))
        .unwrap()
        .write(format)
}

/// Whether the program accepted the file, and what it printed.
fn give(program: &[&str], file: &str, text: &str) -> (bool, String) {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(file);
    std::fs::write(&path, text).unwrap();
    let output = Command::new(program[0])
        .args(&program[1..])
        .arg(&path)
        .output()
        .unwrap_or_else(|error| panic!("{program:?}: {error}"));
    (
        output.status.success(),
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
    )
}

fn lean(file: &str, text: &str) -> Result<(), String> {
    let (accepted, printed) = give(&["lean", "-DwarningAsError=true"], file, text);
    let axioms = printed
        .trim()
        .strip_prefix("'main' depends on axioms: [")
        .and_then(|list| list.strip_suffix(']'));
    let standard = axioms.is_some_and(|list| {
        list.split(',')
            .all(|axiom| ["propext", "Classical.choice", "Quot.sound"].contains(&axiom.trim()))
    });
    if accepted && standard {
        Ok(())
    } else {
        Err(printed)
    }
}

fn altered(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "{from} is not in\n{text}");
    text.replacen(from, to, 1)
}

#[test]
fn the_manuals_table_is_right() {
    let manual = std::fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../docs/trust/exports.md"
    ))
    .unwrap();
    let rows: Vec<Vec<&str>> = manual
        .lines()
        .filter(|line| line.ends_with("yes |") || line.ends_with("no |"))
        .map(|line| line.split('|').map(str::trim).collect())
        .collect();
    assert!(rows.len() >= 10);
    for row in rows {
        let all = [
            Quantity::Outcomes,
            Quantity::Values,
            Quantity::Quotient,
            Quantity::Canonical,
        ];
        let (rules, of) = (
            row[2].trim_matches('`'),
            all.into_iter()
                .find(|quantity| quantity.to_string() == row[3])
                .unwrap(),
        );
        for (format, listed) in [(Format::Lean, row[4]), (Format::Mona, row[5])] {
            match export(rules, of, format) {
                Ok(_) => assert_eq!(listed, "yes", "{rules} as {format:?}"),
                Err(error) => assert!(
                    listed == "no"
                        && error.kind() == ErrorKind::Undecided
                        && error.to_string().contains("certificate")
                        && error.to_string().contains("json"),
                    "{rules}: {error}"
                ),
            }
        }
    }
}

#[test]
fn what_a_reader_must_believe_is_short() {
    let file = export("stones", Quantity::Outcomes, Format::Lean).unwrap();
    let believed = file.split("/-! ## The proof").next().unwrap();
    assert!(
        believed.lines().count() <= 20
            && believed.contains("n % 7 < 2")
            && !file.contains("sorry")
            && !file.contains("native_decide")
    );
}

#[test]
#[ignore = "needs lean"]
fn lean_accepts_each_kind_and_rejects_it_altered() {
    for (rules, from, to) in [
        ("stones", "n % 7 < 2", "n % 7 < 3"),
        ("take 2, 4, 7; misere", "n % 3 ", "n % 4 "),
        (
            "left take 2, 3; right take 1, 6; misere",
            "[2, 3]",
            "[2, 4]",
        ),
        ("kayles", "[0, 1, 2, 3, 1", "[0, 1, 2, 3, 2"),
        ("param a, b; take a..b", ") < a", ") ≤ a"),
        ("param k; take 1, k; misere", "= k)", "= k + 1)"),
        (
            "param a, b where a < b; left take a; right take b",
            ") < b",
            ") < a",
        ),
        (
            "position a, b, c; symmetric; take 1..",
            "b) c) = 0",
            "b) c) = 1",
        ),
        (
            "position a, b; symmetric; take 1..",
            "Prop := a = b",
            "Prop := a = b + 1",
        ),
        (
            "position a, b; symmetric; take 1..; misere",
            "a ≤ 1",
            "a ≤ 2",
        ),
        (
            "position a, b; left take 1, 2; right move (a, b-1); misere",
            "b' = (b - 1)",
            "b' = (b - 2)",
        ),
    ] {
        let file = export(rules, Quantity::Outcomes, Format::Lean).unwrap();
        assert_accepted_unless_altered("kind.lean", &file, from, to);
    }
}

/// Lean accepts the text, and rejects it with this change in what the reader must believe.
fn assert_accepted_unless_altered(file: &str, text: &str, from: &str, to: &str) {
    let (rules, rest) = text.split_once('\n').unwrap();
    lean(file, text).unwrap_or_else(|printed| panic!("{rules}: {printed}"));
    let (believed, proof) = rest.split_once("/-! ## The proof").unwrap();
    let spoilt = format!("{}/-! ## The proof{proof}", altered(believed, from, to));
    assert!(lean(file, &spoilt).is_err(), "{rules}");
}

/// For each lemma and each file of facts: the rules, the position that is asked about, its name, and a change that makes
/// the statement false.
#[rustfmt::skip]
const BY_LEMMA: [(&str, &str, &str, &str, &str); 24] = [
    ("position x, y; symmetric; take 1..3; misere", "", "theorem disguised", "t₁ ≤ 3", "t₁ ≤ 4"),
    ("moore", "", "theorem balances", "Balanced 3", "Balanced 2"),
    ("move [k, n-k] for k in 1..n-1; misere", "[10, 15]", "theorem counting", "% 2 = 1", "% 2 = 0"),
    ("officers", "10^18+1", "theorem mirror", "% 2) = 1", "% 2) = 0"),
    ("mock-turtles", "", "theorem mirror", "((True) ∧ left = [])", "((n ≥ 1) ∧ left = [])"),
    (CHOMP, "", "theorem stealing", "a ≥ 2", "a ≥ 1"),
    ("aliquot", "", "theorem divisor_bounds", "∧ d < n", "∧ d ≤ n"),
    ("take 1, primes", "", "theorem prime_bounds", "IsPrime t₁", "IsPrime (t₁ + 1)"),
    ("take powers(2)", "", "theorem power_bounds", "Power t₁ 2", "Power t₁ 3"),
    ("position a, b where a != b; symmetric; take 1..", "", "theorem plain", "(XOR a b) = 1", "(XOR a b) = 2"),
    ("half", "", "theorem Decides.power", "Power (n + 1) 2", "Power (n + 2) 2"),
    ("mark", "", "theorem Decides.lowplace", "(lowplace n 2) 4", "(lowplace n 2) 8"),
    ("wythoff", "", "golden_by_shift x0", "(min a b) = (golden", "(max a b) = (golden"),
    ("fibonacci-nim", "", "theorem Decides.lowfib", "most₀ < (lowfib n)", "most₀ ≤ (lowfib n)"),
    ("position a, b; symmetric; move (k, b) for k in 0..a-1 if xor(k, b) < xor(a, b)", "", "theorem Decides.xor", "Prop := a = b", "Prop := a = b + 1"),
    ("take 2; move n/2 if n > 0", "", "theorem Decides.reads", "state ∈ [0, 3, 6]", "state ∈ [0, 3]"),
    ("take 1..4; move n+2 if n % 5 == 1; endless draw", "", "theorem undrawn", "(n % 5) = 0", "(n % 5) = 1"),
    ("position a, b; symmetric; take 1..; move (a, b) if a+b > 0; endless draw", "", "theorem cornered", "a = 0 ∧ b = 0", "a = b"),
    ("euclid", "", "theorem multiples_win", "a ≠ b ∧ ", ""),
    ("euclid; misere", "", "theorem multiples_win", "(min a b) > 0", "(min a b) ≥ 0"),
    (NIM_IN_A_BAG, "", "theorem as_in_place", "(bag.map heap) = 0", "(bag.map heap) = 1"),
    ("position bag a; drop 0; move (x, ...r) -> (x-k, ...r) for k in 1..x; misere", "", "theorem climbs", "size ≤ 1", "size ≤ 2"),
    ("moore-bag", "", "theorem in_entries", "count₁ ≤ 2", "count₁ ≤ 3"),
    ("staircase", "", "theorem in_neighbours", "xorOf (evenPlaces row)", "xorOf row"),
];
const NIM_IN_A_BAG: &str = "position bag a; drop 0; move (x, ...r) -> (x-k, ...r) for k in 1..x";
const CHOMP: &str = "position a, b, c where a >= b >= c and a >= 1; move (k, min(k,b), min(k,c)) for k in 1..a-1; move (a, k, min(k,c)) for k in 0..b-1; move (a, b, k) for k in 0..c-1";

fn by_lemma(rules: &str, position: &str) -> String {
    let mut options = ProveOptions::of(Quantity::Outcomes);
    if rules == CHOMP {
        options = options.won("a == c and a > 1");
    } else if !position.is_empty() {
        options = options.position(position);
    }
    let proof = Game::parse(rules).unwrap().prove_with(&options, &budget());
    proof.unwrap().write(Format::Lean).unwrap()
}

#[test]
fn each_lemma_is_used_for_its_games() {
    for (rules, position, lemma, from, _) in BY_LEMMA {
        let file = by_lemma(rules, position);
        assert!(file.contains(lemma) && file.contains(from), "{file}");
    }
}

#[test]
fn each_classic_whose_outcomes_are_proved_has_a_file() {
    let mut exported = 0;
    for (name, _) in lastmove::classics() {
        let game = Game::parse(name).unwrap();
        if let Ok(proof) = game.prove(Quantity::Outcomes, &budget()) {
            let file = proof.write(Format::Lean);
            assert!(file.is_ok(), "{name}: {file:?}");
            exported += 1;
        }
    }
    assert!(exported >= 18, "{exported}");
}

#[test]
fn a_long_formula_is_not_left_to_the_arithmetic() {
    for rules in [
        "move n-k for k in 11, 21, 35, 37",
        "position a, b where b >= a; move (a-k, b) for k in 2, 4; move (a, b-k) for k in 2, 4; move (a-k, b-k) for k in 2, 4",
    ] {
        let file = export(rules, Quantity::Outcomes, Format::Lean).unwrap();
        assert!(!file.contains("theorem shown"), "{rules}");
    }
}

#[test]
fn the_head_has_the_rules_as_they_are_written() {
    let game = Game::parse_with(
        "param S; position a, b; symmetric; take S",
        &[("S", "1, 3")],
    )
    .unwrap();
    let proof = game.prove(Quantity::Outcomes, &budget()).unwrap();
    let file = proof.write(Format::Lean).unwrap();
    let believed = file.split("/-! ## The proof").next().unwrap();
    for line in [
        "  -- take S\n  (∃ t₁ : Int, (t₁ = 1 ∨ t₁ = 3) ∧ 1 ≤ t₁ ∧ a' = (a - t₁) ∧ b' = b)\n",
        "(Rules a b a' b' ∨ Rules b a b' a')",
    ] {
        assert!(believed.contains(line), "{believed}");
    }
}

#[test]
#[ignore = "needs lean"]
fn lean_accepts_each_lemma_and_rejects_it_spoilt() {
    for (rules, position, _, from, to) in BY_LEMMA {
        assert_accepted_unless_altered("lemma.lean", &by_lemma(rules, position), from, to);
    }
}

#[test]
#[ignore = "needs lean"]
fn lean_accepts_many_games() {
    #[rustfmt::skip]
    let outcomes = [
        "dawson", "4.7", "take 3..10^18", "nim", "left take 1, 3; right take 2, 3", "take 1, 4, 13, 17", "left take 2",
        "position x, y where 1 <= x <= 15 and 1 <= y <= 15; symmetric; move (x-2, y+1); move (x-2, y-1)",
        "position at, fun where at >= 1 and fun >= 1; symmetric; take 1; move (at-1, fun-1)", "position a, b; symmetric; take 1..3",
        "position a, b; symmetric; move (k, b) for k in 0..a-1 if xor(k, b) < xor(a, b); misere", "left take 1..n/2; right move n/2 if n > 0",
    ];
    let mut games: Vec<(String, Quantity)> = outcomes
        .map(|rules| (rules.into(), Quantity::Outcomes))
        .to_vec();
    games.push(("take 2, 5, 7".into(), Quantity::Values));
    let mut runner = proptest::test_runner::TestRunner::new(common::seeded(1));
    let set = || prop::collection::btree_set(1..10u32, 1..4).prop_map(|set| common::listed(&set));
    let rules = prop_oneof![
        set().prop_map(|set| format!("take {set}")),
        (set(), set()).prop_map(|(left, right)| format!("left take {left}; right take {right}"))
    ];
    let random = common::rules::with_ending(rules);
    games.extend((0..8).map(|_| {
        (
            random.new_tree(&mut runner).unwrap().current(),
            Quantity::Outcomes,
        )
    }));
    for (rules, of) in games {
        lean("many.lean", &export(&rules, of, Format::Lean).unwrap())
            .unwrap_or_else(|printed| panic!("{rules}: {printed}"));
    }
}

/// Gives `check` the export of each generated game that has one with this text, until it has had `wanted` of them.
fn generated(
    rules: impl Strategy<Value = String>,
    (format, text): (Format, &str),
    wanted: usize,
    check: impl Fn(&str, &str),
) {
    let mut runner = proptest::test_runner::TestRunner::new(common::seeded(1));
    let budget = budget().time(Some(std::time::Duration::from_millis(500)));
    let games = (0..20 * wanted).map(|_| rules.new_tree(&mut runner).unwrap().current());
    let exported = games.filter_map(|rules| {
        let file = Game::parse(&rules)
            .unwrap()
            .prove(Quantity::Outcomes, &budget)
            .ok()?
            .write(format)
            .ok()?;
        file.contains(text).then(|| check(&rules, &file))
    });
    assert_eq!(exported.take(wanted).count(), wanted);
}

#[test]
#[ignore = "needs lean"]
fn lean_accepts_generated_games() {
    let check = |rules: &str, file: &str| {
        lean("generated.lean", file).unwrap_or_else(|printed| panic!("{rules}: {printed}"))
    };
    let staircase = "position a, b, c; take 1..; move (a+k, b-k, c) for k in 1..; move (a, b+k, c-k) for k in 1..";
    check(
        staircase,
        &export(staircase, Quantity::Outcomes, Format::Lean).unwrap(),
    );
    generated(
        common::rules::with_ending(common::rules::linear()),
        (Format::Lean, ""),
        12,
        check,
    );
    generated(common::rules::octal(), (Format::Lean, ""), 3, check);
    generated(
        (1..40u32, 17..99u32).prop_map(|(a, more)| format!("take {a}..{}", a + more)),
        (Format::Lean, ""),
        1,
        check,
    );
    generated(
        common::rules::with_ending(common::rules::one_heap()),
        (Format::Lean, "Decides digits"),
        3,
        check,
    );
}

#[test]
#[ignore = "needs mona"]
fn mona_accepts_generated_games() {
    use crate::common::rules::*;
    let rules = with_ending(prop_oneof![
        linear(),
        one_heap(),
        mixed(),
        partizan(),
        two_coordinates(),
        splitting()
    ]);
    generated(rules, (Format::Mona, ""), 30, |rules, file| {
        let (_, printed) = give(&["mona", "-q"], "generated.mona", file);
        assert!(printed.contains("Formula is valid"), "{rules}: {printed}");
    });
}

#[test]
#[ignore = "needs mona"]
fn mona_accepts_the_induction_and_rejects_it_altered() {
    let valid = |text: &str| {
        let (ran, printed) = give(&["mona", "-q"], "induction.mona", text);
        assert!(ran, "{printed}");
        printed.contains("Formula is valid")
    };
    #[rustfmt::skip]
    let games = [
        ("half", false), ("mark", false), ("nim; misere", false), ("take powers(4)", false), ("left take 1..n/2; right take 2..", false),
        ("position a, b, c; symmetric; take 1..", false), ("position a, b where a % 3 != 1; move (a-k, max(b, 2*k)) for k in 1..min(3, a)", false),
        ("lasker", true), ("mock-turtles", true), ("take (n+1)/2..n", true), ("take all but 2, 3, 7", true),
    ];
    for (rules, values) in games {
        let file = export(
            rules,
            if values {
                Quantity::Values
            } else {
                Quantity::Outcomes
            },
            Format::Mona,
        )
        .unwrap();
        assert!(valid(&file), "{rules}");
        assert!(!valid(&altered(&file, ": ((0 ", ": ~((0 ")), "{rules}");
    }
}
