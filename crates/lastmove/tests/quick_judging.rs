//! The fast paths of `judge`, each against the general path.

use crate::common::{budget, seeded};
use lastmove::{Contest, Game};
use proptest::prelude::*;

fn judged(rules: &str, contest: &Contest, input: &str) -> Result<String, String> {
    let game = Game::parse(rules).unwrap();
    match game.judge_with(input, contest, &budget()) {
        Ok(judged) => Ok(judged.output),
        Err(error) => Err(error.to_string().lines().next().unwrap().into()),
    }
}

/// The words as an input. An invisible blank at the start of each line keeps it from the fast path of reading.
fn input(cases: &[Vec<String>], is_plain: bool) -> String {
    let start = if is_plain { " " } else { "\u{2060}" };
    let lines = cases
        .iter()
        .map(|words| format!("{start}{}\r\n", words.join("\t")));
    lines.collect()
}

/// Mostly small numbers, and some words at the edge of what the fast path takes.
fn word() -> impl Strategy<Value = String> {
    let odd = [
        "0", "-0", "-3", "007", "+4", "2*2", "1e1", "5x", "-", "13", "99",
    ];
    prop_oneof![
        30 => (1..7u8).prop_map(|number| number.to_string()),
        1 => prop::sample::select(odd.to_vec()).prop_map(String::from),
    ]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn plain_cases_are_read_as_any_others(words in prop::collection::vec([word(), word(), word()], 0..6), game in 0..6usize) {
        let cases: Vec<Vec<String>> = match game {
            0..3 => words.iter().map(|words| words[..2].to_vec()).collect(),
            _ => words.iter().map(|words| [&["3".to_string()], &words[..]].concat()).collect(),
        };
        let layout = |text| Contest::default().input(text).max("20");
        let (rules, contest) = [
            ("param k where k != 5; take 1, k", layout("(n k)*").print("{take}")),
            ("wythoff", layout("(b a)*").limit("a", "2..12").print("{move}")),
            ("position n, m = n where n != 3; move (n-1, m)", layout("(n unused)*")),
            ("coins", layout("(c a*c)*").print("{score} {total}")),
            ("position bag a; drop 2; move (x, ...r) -> (x-1, ...r) if x > 0", layout("(c a*c)*").print("{move}")),
            ("nim", layout("(c heaps*c)*")),
        ][game].clone();
        prop_assert_eq!(judged(rules, &contest, &input(&cases, true)), judged(rules, &contest, &input(&cases, false)));
    }
}

/// Whether a move is wanted or not, the winners are the same. With one, no answer comes from a formula in machine words.
fn assert_same_winners(rules: &str, layout: &str, input: &str) {
    let winners = |template| {
        let contest = Contest::default().input(layout).print(template);
        let output = judged(rules, &contest, input).unwrap();
        Vec::from_iter(output.lines().map(|line| line.starts_with("First")))
    };
    let quick = winners("{word}");
    assert!(quick.contains(&true) && quick.contains(&false), "{rules}");
    assert_eq!(quick, winners("{word} {move}"), "{rules}");
}

#[test]
fn formulas_in_machine_words_give_the_checker_s_answers() {
    let edge = i128::from(i64::MAX);
    let numbers = || {
        (0..14)
            .chain(edge - 3..edge + 3)
            .chain([10i128.pow(19) - 1, 1 << 64])
    };
    let heaps: String = numbers().map(|heap| format!("{heap}\n")).collect();
    for rules in [
        "take 2, 3, 5",
        "take 2, 4, 7; misere",
        "left take 1, 3; right take 2, 3",
    ] {
        assert_same_winners(rules, "n*", &heaps);
    }

    let pairs = |heap| {
        numbers()
            .skip(1)
            .map(move |value| format!("{heap} {value}\n"))
    };
    let pairs: String = numbers().flat_map(pairs).collect();
    for rules in [
        "param k; take 1, 2, k",
        "param k; take 1..k; misere",
        "param k; left take 1; right take 1, k",
    ] {
        assert_same_winners(rules, "(n k)*", &pairs);
    }

    let lists = format!("0\n1 {edge}\n3 7 {edge} {edge}\n4 1 900000 2 900000\n4 5 1 5 2000000\n");
    assert_same_winners("staircase", "(c a*c)*", &lists);
}

proptest! {
    #![proptest_config(seeded(40))]

    /// A condition on the heap leaves the game to the search.
    #[test]
    fn a_table_of_scores_agrees_with_the_search(takes in prop::collection::vec((1..9, -4..9), 1..4)) {
        let rules = |condition: &str| {
            let rule = |(amount, score): &(i32, i32)| format!("take {amount}{condition} score {score}");
            Vec::from_iter(takes.iter().map(rule)).join("; ")
        };
        let heaps: String = (0..40).chain(1990..2010).rev().map(|heap| format!("{heap}\n")).collect();
        let contest = Contest::default().input("n*").print("{score} {total} {count}");
        let searched = judged(&rules(" if n < 5000"), &contest, &heaps).unwrap();
        prop_assert_eq!(judged(&rules(""), &contest, &heaps).unwrap(), searched);
    }
}

#[test]
fn scores_repeat_up_to_the_largest_heaps() {
    let contest = Contest::default().input("n").print("{score} {total}");
    // Each takes 2 in turn, and the first player gets the last stone as well.
    let shared = judged("take k for k in 1, 2 score k", &contest, "10^18+1");
    assert_eq!(shared.unwrap(), "1 500000000000000001\n");
    let too_much = judged("take 1 score 100", &contest, "10^18").unwrap_err();
    assert!(too_much.contains("a score passes 2^63"), "{too_much}");
}
