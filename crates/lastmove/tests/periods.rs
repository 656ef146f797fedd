//! Periods, sums and claims, against published values and the definition.

use crate::common::budget;
use crate::common::*;
use lastmove::{Budget, Certainty, ErrorKind, Format, Game, Pattern, Quantity};
use lastmove_check::Side;
use proptest::prelude::*;
use std::time::Duration;

fn cycle(pattern: &Pattern) -> [usize; 2] {
    assert_eq!(pattern.status, Certainty::Proved, "{}", pattern.statement);
    [&pattern.period, &pattern.preperiod].map(|number| number.as_ref().unwrap().parse().unwrap())
}

fn least_cycle<T: PartialEq>(table: &[T]) -> [usize; 2] {
    let half = table.len() / 2;
    let period = (1..half / 2)
        .find(|&p| table[half..] == table[half - p..table.len() - p])
        .unwrap();
    [
        period,
        (0..half)
            .rfind(|&n| table[n] != table[n + period])
            .map_or(0, |n| n + 1),
    ]
}

#[test]
fn published_periods() {
    for line in include_str!("data/periods.tsv")
        .lines()
        .filter(|line| !line.starts_with('#'))
    {
        let [rules, period, preperiod] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let solution = Game::parse(rules)
            .unwrap()
            .solve(None, &Budget::default().time(None))
            .unwrap();
        assert_eq!(
            cycle(&solution.values.unwrap()),
            [period, preperiod].map(|number| number.parse::<usize>().unwrap()),
            "{rules}"
        );
    }
}

#[test]
fn a_game_takes_its_path_by_meaning() {
    for (theorem, spellings) in [
        (
            "subtraction",
            &[
                "take 2, 3, 5",
                "move n-k for k in 5, 3, 2",
                "octal 0.03303",
                "take k for k in 1..min(5, n) if k != 1 and k != 4",
            ][..],
        ),
        (
            "octal",
            &[
                "0.77",
                "move [i, n-k-i] for k in 1, 2 for i in 0..n-k",
                "take 1, 2; move [n-k-j, j] for k in 1..2 for j in 1..(n-k)/2",
            ],
        ),
        (
            "octal",
            &[
                "hex 0.F",
                "move [i, j, n-1-i-j] for i in 0..n for j in 0..n",
            ],
        ),
    ] {
        let prove = |rules: &&str| {
            Game::parse(rules)
                .unwrap()
                .prove(Quantity::Values, &budget())
                .unwrap()
        };
        for proof in spellings.iter().map(prove) {
            assert!(
                proof
                    .write(Format::Certificate)
                    .unwrap()
                    .contains(&format!(r#""theorem":"{theorem}""#)),
                "{proof}"
            );
            assert_eq!(proof.statement(), prove(&spellings[0]).statement());
        }
    }
}

#[test]
fn an_open_game_gets_a_report_and_no_period() {
    for rules in ["0.6", "0.007", "grundy"] {
        let solution = Game::parse(rules)
            .unwrap()
            .solve(None, &budget().time(Some(Duration::from_millis(200))))
            .unwrap();
        assert!(!solution.is_certain() && solution.outcomes.period.is_none());
        for words in [
            "Heaps computed",
            "Largest value",
            "Rare heaps",
            "Losing heaps",
            "no period proved",
        ] {
            assert!(solution.outcomes.statement.contains(words), "{solution}");
        }
    }
}

#[test]
fn a_position_is_computed_although_no_period_fits() {
    let solution = Game::parse("take 1, 2, 10^12")
        .unwrap()
        .solve(Some("3*10^6"), &budget())
        .unwrap();
    let answer = solution.answer.unwrap();
    assert_eq!(
        (solution.outcomes.status, answer.basis, answer.first_wins),
        (Certainty::Unknown, Certainty::Computed, false)
    );
}

#[test]
fn copies_and_runs_stay_symbolic() {
    let after = |rules, position| {
        Game::parse(rules)
            .unwrap()
            .solve(Some(position), &budget())
            .unwrap()
            .answer
            .unwrap()
            .winning_move
    };
    assert_eq!(
        after("take 1..3", "[99] * (10^9+1)").unwrap(),
        "[[99] * 1000000000, 96]"
    );
    // The values are n mod 4, whose XOR over four heaps in a row is 0.
    assert_eq!(after("take 1..3", "[4..10^16-1]"), None);
    assert_eq!(
        after("take 1..3", "[4..10^16+1]")
            .unwrap()
            .matches("..")
            .count(),
        2
    );
}

#[test]
fn a_counter_example_may_be_of_any_size() {
    let game = Game::parse("take 2, 3, 5").unwrap();
    let refute = |claim| {
        game.prove_claim(claim, &budget())
            .unwrap_err()
            .to_string()
            .rsplit(' ')
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(
        refute("n % 7 < 2 and n != 7*10^40"),
        format!("7{}", "0".repeat(40))
    );
    assert_eq!(
        refute("n % 7 < 2 or n % 10^30 == 10^29"),
        format!("1{}", "0".repeat(29))
    );
    // The moduli differ by 2, so one turn of the first meets both remainders. The next pair needs half a billion turns.
    assert_eq!(
        refute("n % 7 < 2 or n % 1000000007 == 5 and n % 1000000009 == 3"),
        "1000000012"
    );
    let found: u128 = refute("n % 7 < 2 or n % 1000000007 == 5 and n % 1000000009 == 4")
        .parse()
        .unwrap();
    assert!(
        found > 10u128.pow(17)
            && (found % 1_000_000_007, found % 1_000_000_009) == (5, 4)
            && found < 2 * 10u128.pow(18)
    );
    assert!(
        game.prove_claim("n % 7 < 2 and (n % (7*10^20) != 3 or n > 10^50)", &budget())
            .is_ok()
    );
}

fn claims() -> impl Strategy<Value = String> {
    let modulus = prop::sample::select(vec![2u32, 7, 14, 1031, 1033, 2100]);
    let atom = prop_oneof![
        (
            modulus,
            prop::sample::select(vec!["==", "!=", "<", ">="]),
            0..1200u32
        )
            .prop_map(|(m, sign, r)| format!("n % {m} {sign} {}", r % m)),
        (0..9000u32).prop_map(|cut| format!("n > {cut}")),
    ];
    (prop::collection::vec(atom, 1..4), any::<bool>()).prop_map(|(atoms, adds)| {
        format!(
            "n % 7 < 2 {} ({})",
            if adds { "or" } else { "and not" },
            atoms.join(" and ")
        )
    })
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn least_cycles_match(left in prop::collection::btree_set(1..12u32, 1..5), right in prop::option::of(prop::collection::btree_set(1..9u32, 1..3)), misere: bool) {
        let rules = right.map_or(format!("take {}", listed(&left)), |right| format!("left take {}; right take {}", listed(&left), listed(&right)));
        let (game, mut naive) = both(&(rules + if misere { "; misere" } else { "" }));
        let solution = game.solve(None, &budget()).unwrap();
        let outcomes: Vec<_> = (0..700).map(|n| [Side::Left, Side::Right].map(|side| naive.loses(&[vec![n]], side))).collect();
        prop_assert_eq!(cycle(&solution.outcomes), least_cycle(&outcomes));
        if let Some(values) = solution.values {
            prop_assert_eq!(cycle(&values), least_cycle(&(0..700).map(|n| naive.value(&[n])).collect::<Vec<_>>()));
        }
    }

    #[test]
    fn a_run_is_its_heaps(amounts in prop::collection::btree_set(1..9u32, 1..4), low in 0..60u32, more in 0..200u32, copies in 1..4usize, misere: bool) {
        let game = Game::parse(&format!("take {}{}", listed(&amounts), if misere { "; misere" } else { "" })).unwrap();
        let spelt = vec![listed(&(low..=low + more).collect()); copies].join(", ");
        let [run, heaps] = [format!("[[{low}..{}] * {copies}, 7]", low + more), format!("[{spelt}, 7]")].map(|position| game.solve(Some(&position), &budget()).unwrap().answer.unwrap());
        prop_assert_eq!((run.first_wins, run.value), (heaps.first_wins, heaps.value));
        if let Some(after) = run.winning_move {
            prop_assert!(!game.solve(Some(&after), &budget()).unwrap().answer.unwrap().first_wins);
        }
    }

    #[test]
    fn a_claim_fails_first_where_it_is_said_to(claim in claims()) {
        let tree: lastmove_check::Tree = serde_json::from_str(&Game::parse(&format!("position n where {claim}; take 1")).unwrap().to_json()).unwrap();
        let wrong = |n: &i128| holds(tree.domain.as_ref().unwrap(), &vec![("n".into(), *n)]) != (n % 7 < 2);
        let said = Game::parse("take 2, 3, 5").unwrap().prove_claim(&claim, &budget()).err().map(|error| {
            assert_eq!(error.kind(), ErrorKind::Refuted, "{error}");
            error.to_string().rsplit(' ').next().unwrap().parse::<i128>().unwrap()
        });
        prop_assert!(said.iter().all(wrong));
        prop_assert_eq!((0..said.unwrap_or(200_000).min(200_000)).find(wrong), None);
    }
}
