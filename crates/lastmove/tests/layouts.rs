//! What a contest's input means, and the files that `tests` writes for it.

use crate::common::budget;
use lastmove::{Contest, ErrorKind, Game, TestFile};
use std::collections::BTreeSet;

fn judged(rules: &str, contest: Contest, input: &str) -> Result<String, String> {
    let judged = Game::parse(rules)
        .unwrap()
        .judge_with(input, &contest.words("W", "L"), &budget());
    judged
        .map(|judged| judged.output.trim().replace('\n', " "))
        .map_err(|error| error.to_string())
}

fn layout(text: &str) -> Contest {
    Contest::default().input(text)
}

fn files(rules: &str, contest: Contest) -> Vec<TestFile> {
    Game::parse(rules)
        .unwrap()
        .tests(&contest, 1, &budget())
        .unwrap()
}

#[test]
fn rounds_end_at_a_round_of_zeros_a_count_of_zero_or_a_last_zero() {
    for (rules, text, input, expected) in [
        ("wythoff", "(a b)* until 0", "0 5  1 2  0 0", "W L"),
        ("wythoff", "(a b)* until 0", "5 0  0", "W"),
        ("nim", "(c heaps*c)* until 0", "2 0 0  1 4  0", "L W"),
        (
            "param k; take 1..k",
            "(c k heaps*c)* until 0",
            "1 2 3  0 0",
            "L",
        ),
        (
            "param S; take S",
            "(n c S*c)* until 0",
            "0 1 2  2 1 2  0 0",
            "L W",
        ),
        (
            "wythoff",
            "t ((a b)* until 0)*t",
            "2  0 1  0 0  3 5  0 0",
            "W L",
        ),
    ] {
        assert_eq!(
            judged(rules, layout(text), input).as_deref(),
            Ok(expected),
            "{text}: {input}"
        );
    }
}

#[test]
fn a_name_that_nothing_uses_is_refused_with_a_layout_for_the_game() {
    for (rules, text, mend) in [
        ("fibonacci-nim", "n Most", "write most"),
        (
            "param k; take 1..k",
            "t, then t lines of n k",
            "`t (n k)*t`",
        ),
        ("param S; take S", "q n c S*c", "`t (n m S*m)*t`"),
        ("staircase", "size c a*c", "`t (c a*c)*t`"),
    ] {
        assert!(
            judged(rules, layout(text), "").unwrap_err().contains(mend),
            "{text}"
        );
    }
    assert_eq!(
        judged("nim", layout("_ (_id n)*"), "9  1 0  2 5").as_deref(),
        Ok("L W")
    );
}

#[test]
fn a_no_break_space_before_three_digits_is_refused() {
    for space in ['\u{a0}', '\u{202f}', '\u{2009}'] {
        for contest in [Contest::default(), layout("_ n*")] {
            assert!(
                judged("nim", contest.clone(), &format!("2 12{space}345"))
                    .unwrap_err()
                    .contains("`12345`")
            );
            assert_eq!(
                judged("nim", contest, &format!("2{space}0{space}45")).as_deref(),
                Ok("L W")
            );
        }
        assert!(
            Game::parse(&format!("take 1{space}500"))
                .unwrap_err()
                .to_string()
                .contains("`1500`")
        );
    }
}

#[test]
fn a_row_may_have_any_number_and_either_kind_of_brackets() {
    for (contest, input) in [
        (Contest::default(), "1 2 -10^3 5"),
        (Contest::default(), "1\n[-1e3,5]"),
        (Contest::default(), "1\n(−1000, 5)"),
        (layout("a*"), "[-1000, 5]"),
        (layout("c a*c").limit("a", "-10^3..5"), "2\n[-1000,5]"),
    ] {
        assert_eq!(
            judged("coins", contest.print("{score}"), input).as_deref(),
            Ok("1005"),
            "{input}"
        );
    }
    assert!(
        judged("coins", layout("c a*c"), "3 [1,2]")
            .unwrap_err()
            .contains("has 2 entries")
    );
}

#[test]
fn an_error_names_its_own_case() {
    for (rules, text, input) in [
        (
            "param k; position row a; move (x, ...r) -> r score k/x",
            "(c k a*c)*",
            "2 2 1 1  2 2 1 2  2 2 0 5",
        ),
        (
            "param k; take k if 6/abs(n-99) >= 0",
            "(n k)*",
            "5 1  7 2  99 1",
        ),
        ("take 1 if 6/abs(n-99) >= 0", "n*", "5 7 99"),
    ] {
        let error = judged(rules, layout(text), input).unwrap_err();
        assert!(error.starts_with("case 3"), "{error}");
    }
}

#[test]
fn take_is_refused_where_a_move_may_remove_no_stones() {
    let late = "take 1; move [1, n-1] if n == 1000";
    for (rules, text, input) in [
        ("cutcake", "r c", "2 8"),
        ("grundy", "n", "3"),
        ("lasker", "n", "2"),
        (late, "n", "1000"),
    ] {
        assert!(
            judged(rules, layout(text).print("{take}"), input)
                .unwrap_err()
                .contains("{move}"),
            "{rules}"
        );
    }
    assert_eq!(
        judged("wythoff", layout("a b").print("{take}"), "4 6").as_deref(),
        Ok("2")
    );
}

#[test]
fn the_least_amount_needs_no_walk_through_a_heap_or_a_run() {
    let least = |rules, input| judged(rules, Contest::default().print("{take}"), input).unwrap();
    // Taking the middle pin leaves two equal rows.
    assert_eq!(least("kayles", "1 1000000001"), "1");
    // The nim-value is the number of binary digits. Their XOR is 15, so heap 128 must go from 8 digits to 7.
    assert_eq!(
        least("move k for k in 0..n/2 if n > 0", "1\n[1..12346]"),
        "64"
    );
    assert_eq!(least("take 1..3", "1\n[1..10^18+1]"), "1");
    assert_eq!(least("half", "1 2^60+4"), "5");
}

#[test]
fn a_limit_that_equals_the_largest_number_holds() {
    let last = files("nim", layout("t / (n /)*t").max("500").limit("t", "500"))
        .pop()
        .unwrap();
    assert_eq!(last.cases, 500);
}

#[test]
fn no_test_file_is_written_twice() {
    for max in ["5", "30", "10^9"] {
        let all = files("stones", layout("n").max(max));
        assert_eq!(
            BTreeSet::from_iter(all.iter().map(|file| &file.input)).len(),
            all.len()
        );
        assert!(
            all.len() >= if max == "5" { 5 } else { 25 },
            "{max}: {}",
            all.len()
        );
    }
}

#[test]
fn test_files_hold_no_round_that_ends_them_early() {
    let from_zero = |text, names: &[&str]| {
        names
            .iter()
            .fold(layout(text), |contest, name| contest.limit(name, "0..3"))
    };
    for (rules, contest) in [
        ("wythoff", from_zero("(a b)* until 0", &["a", "b"])),
        (
            "param k; take 1..k",
            from_zero("(n k)* until 0", &["n", "k"]),
        ),
        ("nim", from_zero("(c heaps*c)* until 0", &["c", "heaps"])),
    ] {
        assert_eq!(files(rules, contest).pop().unwrap().cases, 100, "{rules}");
    }
}

#[test]
fn test_files_keep_to_the_memory() {
    let contest = layout("t / (n /)*t").max("10^99999").limit("t", "10^5");
    let error = Game::parse("stones")
        .unwrap()
        .tests(&contest, 1, &budget().memory(16 << 20))
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Memory);
}

#[test]
fn test_files_may_have_empty_cases_beside_a_number_for_all_cases() {
    for (rules, layout) in [
        ("position n, b; take 1..b", "b t (c heaps*c)*t"),
        (
            "position row a, b; move (x, ...r) -> (r, b) if x < b",
            "b t (c a*c)*t",
        ),
    ] {
        let game = Game::parse(rules).unwrap();
        let contest = Contest::default().input(layout).limit("c", "0..3").max("9");
        for file in game.tests(&contest, 1, &budget()).unwrap() {
            assert_eq!(
                game.judge_with(&file.input, &contest, &budget())
                    .unwrap()
                    .output,
                file.output
            );
        }
    }
}
