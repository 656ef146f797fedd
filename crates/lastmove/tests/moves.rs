//! Moves that are named, or listed, where there are far too many to walk through.

use crate::common::budget;
use lastmove::front::Play;
use lastmove::{ErrorKind, Game};

fn made(rules: &str, from: &str, typed: &str) -> Result<String, ErrorKind> {
    let play = Play::new(lastmove::front::rules(&Game::parse(rules).unwrap()), from).unwrap();
    play.make(typed, &budget())
        .map(|(after, _)| after.to_string())
        .map_err(|error| error.kind())
}

#[test]
fn a_named_move_is_checked_at_once() {
    let odd = "take k for k in 1.. if k % 2 == 1";
    let from_all = "position bag a; drop 0; move (x-k for x in a) for k in 1..min(a)";
    for (rules, from, typed, after) in [
        (
            "staircase",
            "(0, 10^9, 5, 10^8)",
            "to (9*10^8, 10^8, 5, 10^8)",
            Some("(900000000, 100000000, 5, 100000000)"),
        ),
        (
            "staircase",
            "(0, 10^9, 5, 10^8)",
            "to (9*10^8, 10^8+1, 5, 10^8)",
            None,
        ),
        (
            "moore-bag",
            "(10^9, 10^9, 10^9)",
            "to (7*10^8, 10^9)",
            Some("(700000000, 1000000000)"),
        ),
        ("moore-bag", "(10^9, 10^9, 10^9)", "to (1, 2, 3)", None),
        (from_all, "(10^9, 10^9+5)", "to (5,)", Some("(5,)")),
        (
            "kayles",
            "2500",
            "take 2, leaving 1249 and 1249",
            Some("[1249, 1249]"),
        ),
        (
            "kayles",
            "[7, 10^9]",
            "take 1 from 10^9, leaving 499999999 and 5*10^8",
            Some("[7, 499999999, 500000000]"),
        ),
        ("kayles", "2500", "take 1, leaving 1249 and 1249", None),
        (
            "grundy",
            "10^9",
            "split 10^9 into 4*10^8 and 6*10^8",
            Some("[400000000, 600000000]"),
        ),
        (odd, "10^18", "take 10^18-1", Some("1")),
        (odd, "10^18", "to 2", None),
    ] {
        assert_eq!(
            made(rules, from, typed),
            after.map(String::from).ok_or(ErrorKind::Input),
            "{rules}: {typed}"
        );
    }
}

#[test]
fn each_move_can_be_typed_as_it_is_named() {
    for (rules, from) in [
        ("kayles", "[5, 8]"),
        ("lasker", "6"),
        ("cutcake", "[(3, 4), (2, 2)]"),
        ("wythoff", "[(3, 4), (1, 2)]"),
        ("0.137", "[1, 9]"),
        ("staircase", "(1, 0, 3, 3)"),
        ("moore-bag", "(2, 2, 3)"),
        ("wythoff", "(3, 4)"),
        ("moore", "(1, 2, 0, 3)"),
        (
            "position row a; move (...l, x, ...r) -> (...l, ...r)",
            "(1, 2, 3, 4)",
        ),
        (
            "position bag a; move (x, ...r) -> (y for y in r if x % y != 0)",
            "(1, 2, 3, 4, 6)",
        ),
        (
            "position row a; move (...l, x, ...r) -> (...l, x-k, ...r) for k in 1..x",
            "(2, 2)",
        ),
        (
            "position row a; move (...l, x, y, ...r) -> (...l, x-1, y+1, ...r) if x > 0; move (...l, x) -> (...l, x-1) if x > 0",
            "(1, 1, 1)",
        ),
    ] {
        let turn = Play::new(lastmove::front::rules(&Game::parse(rules).unwrap()), from)
            .unwrap()
            .turn(&budget())
            .unwrap();
        assert!(turn.moves.len() > 2);
        for offer in turn.moves {
            assert_eq!(
                made(rules, from, &offer.label),
                Ok(offer.to),
                "{rules}: {}",
                offer.label
            );
        }
    }
}

#[test]
fn a_move_that_is_refused_gets_its_reason_and_some_that_are_allowed() {
    for (rules, position, typed, reason) in [
        // It leaves the same bag as taking all of the 3.
        (
            "moore-bag",
            "(1, 2, 3, 4)",
            "take 1 from 1 and 1 from 2 and 1 from 3",
            "a move changes at most 2 heaps; you may take",
        ),
        ("half", "10", "take half", "leaves; you may take 1, or"),
        (
            "half",
            "10",
            "remove one stone",
            "leaves; you may take 1, or",
        ),
        ("cutcake", "(3, 4)", "cut 2", "leaves; you may split"),
    ] {
        let game = Game::parse(rules).unwrap();
        let play = Play::new(lastmove::front::rules(&game), position).unwrap();
        let said = play.make(typed, &budget()).err().unwrap().to_string();
        assert!(said.contains(reason), "{typed}: {said}");
    }
}

#[test]
fn a_pictured_heap_has_all_its_winning_moves_marked() {
    // The losing heaps are 0 and 1, which the longest moves reach.
    let play = Play::new(
        lastmove::front::rules(&Game::parse("take 2..").unwrap()),
        "400",
    )
    .unwrap();
    let turn = play.turn(&budget()).unwrap();
    let mut winning = Vec::from_iter(
        turn.moves
            .iter()
            .filter(|offer| offer.wins)
            .map(|offer| offer.to.as_str()),
    );
    winning.sort_unstable();
    assert_eq!((winning, turn.marks_all_wins), (vec!["0", "1"], true));
}

#[test]
fn a_list_of_moves_that_is_cut_short_has_the_plain_move() {
    let brief = budget().time(Some(std::time::Duration::from_secs(5)));
    let long_sum = format!("[{}]", vec!["1"; 3001].join(", "));
    for (rules, position) in [("nim", &*long_sum), ("staircase", "(0, 10^12, 5, 10^11)")] {
        let solution = Game::parse(rules)
            .unwrap()
            .solve_all_moves(position, &brief.clone().memory(32 << 20))
            .unwrap();
        let answer = solution.answer.unwrap();
        let moves = answer.moves.unwrap();
        assert!(
            answer.incomplete.is_some() && moves.contains(&answer.winning_move.unwrap()),
            "{rules}"
        );
        assert!(moves.concat().len() < 32 << 20);
    }
}

#[test]
fn moves_to_runs_count_against_the_time() {
    let brief = budget().time(Some(std::time::Duration::from_millis(100)));
    let error = Game::parse("move [k..n-1] for k in 1..n")
        .unwrap()
        .table("10^6", None, &brief)
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Time);
}
