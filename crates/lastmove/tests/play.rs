//! Play, tables in memory and plots, against the naive interpreter.

use crate::common::budget;
use crate::common::rules::*;
use crate::common::*;
use lastmove::front::Play;
use lastmove::{Entries, Game, Quantity};
use lastmove_check::Side;
use proptest::prelude::*;
use std::collections::BTreeSet;

fn one_turn(rules: &str, mut position: Vec<Heap>, other: &Heap) {
    let ((game, mut naive), budget) = (both(rules), budget());
    position.retain(|heap| naive.is_position(heap));
    let play = Play::new(lastmove::front::rules(&game), &write_position(&position)).unwrap();
    let (turn, legal) = (
        play.turn(&budget).unwrap(),
        naive.successors(&position, Side::Left),
    );
    let listed: BTreeSet<_> = turn
        .moves
        .iter()
        .map(|each| naive.tidy(read_position(&each.to)))
        .collect();
    assert_eq!(listed, legal, "{rules} at {play}");
    assert_eq!(
        turn.mover_wins,
        !naive.loses(&position, Side::Left),
        "{rules} at {play}"
    );
    if let Some(best) = &turn.best {
        let after = naive.tidy(read_position(&play.follow(best).to_string()));
        assert!(
            legal.contains(&after) && naive.loses(&after, Side::Right) == turn.mover_wins,
            "{rules} at {play}"
        );
    }
    for each in &turn.moves {
        // A name that fits several moves is refused, and one that is read means its own move.
        if let Ok((after, _)) = play.make(&each.label, &budget) {
            assert_eq!(
                naive.tidy(read_position(&after.to_string())),
                naive.tidy(read_position(&each.to)),
                "{rules}: {}",
                each.label
            );
        }
        let (after, _) = play
            .make(&format!("to {}", each.to), &budget)
            .unwrap_or_else(|error| panic!("{rules}: {error}"));
        assert_eq!(
            naive.tidy(read_position(&after.to_string())),
            naive.tidy(read_position(&each.to))
        );
    }
    for typed in [
        format!("take {}", other[0]),
        format!("to {}", write_position(std::slice::from_ref(other))),
    ] {
        if let Ok((after, _)) = play.make(&typed, &budget) {
            assert!(
                legal.contains(&naive.tidy(read_position(&after.to_string()))),
                "{rules} at {play}: {typed}"
            );
        }
    }
}

fn heap(width: usize, below: i128) -> impl Strategy<Value = Heap> {
    prop::collection::vec(0..below, width)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn one_coordinate(
        rules in with_ending(prop_oneof![one_heap(), splitting(), partizan()]),
        position in prop::collection::vec(heap(1, 8), 1..3),
        other in heap(1, 5),
    ) {
        one_turn(&rules, position, &other);
    }

    #[test]
    fn two_of_them(rules in two_coordinates(), position in heap(2, 7), other in heap(2, 5)) {
        one_turn(&rules, vec![position], &other);
    }

    #[test]
    fn a_table_in_memory_is_the_table_that_is_written(rules in prop_oneof![one_heap(), two_coordinates()]) {
        let game = Game::parse(&rules).unwrap();
        let held = game.table("9", None, &budget()).unwrap();
        let Entries::U8(entries) = &held.entries else { panic!("small values are bytes") };
        let is_position = |index: &usize| held.gaps.as_ref().is_none_or(|gaps| !gaps[*index]);
        let written = table(&game, 9, Quantity::Values).into_iter().map(|(heap, value)| (heap.iter().rfold(0, |index, x| 10 * index + *x as usize), value));
        prop_assert!(written.eq((0..held.shape.iter().product()).filter(is_position).map(|index| (index, entries[index].to_string()))));
    }
}

#[test]
fn typed_moves() {
    for (rules, position, typed, result) in [
        ("stones", "9", " Take 2 stones", "7"),
        ("stones", "9", "5", "4"),
        ("stones", "9", "4", "you may take 2, or take 3, or take 5"),
        ("stones", "4", "5", "there are not 5 stones"),
        ("nim", "[3, 5]", "2", "a number alone is not clear"),
        ("nim", "[3, 5]", "take 2", "`to [1, 5]`, or `to [3, 3]`"),
        ("nim", "[3, 5]", "2 from 5", "[3, 3]"),
        ("nim", "[3, 5]", "to 5", "[0, 5]"),
        ("nim", "[3, 5]", "[2, 4]", "this changes 2"),
        ("nim", "10^40", "take 10^40-7", "7"),
        ("wythoff", "(10^40, 10^40+1)", "go to (1, 2)", "(1, 2)"),
        (
            "position a, b; symmetric; take 1..",
            "(4, 9)",
            "take 2",
            "that names no move here; you may take 1 from a",
        ),
        (
            "kayles",
            "10^40",
            "to [10^40-8, 7]",
            "[9999999999999999999999999999999999999992, 7]",
        ),
        ("fibonacci-nim", "20", "3", "(17, 6)"),
        ("kayles", "[4, 1, 3]", "take 1 from 1", "[4, 3]"),
        ("kayles", "1", "1", "0"),
        ("wythoff", "(10^9, 10^9+5)", "Take 10^9 from both", "(0, 5)"),
        ("wythoff", "(4, 9)", "take 2 stones from B", "(4, 7)"),
        ("wythoff", "(4, 9)", "take 2 from a and b", "(2, 7)"),
        (
            "wythoff",
            "(4, 9)",
            "take 2 from a, 1 from b",
            "the rules have no such move",
        ),
        (
            "wythoff",
            "(4, 9)",
            "take 5 from a",
            "the rules have no such move",
        ),
        ("coins", "(4, 5, 1)", "left", "(5, 1)"),
        ("coins", "(3, 3)", "take the right coin", "(3,)"),
        ("coins", "(4, 5, 1)", "take 1", "you may take the left coin"),
        (
            "staircase",
            "(0, 2, 10^9)",
            "move 10^9 from step 2",
            "(0, 1000000002, 0)",
        ),
        (
            "staircase",
            "(0, 2, 3)",
            "move 1 from step 2 to the floor",
            "the rules have no such move",
        ),
        (
            "moore-bag",
            "(5, 5, 10^9)",
            "take 5 from 5 and 999999999 from 10^9",
            "that names no move",
        ),
        (
            "moore-bag",
            "(5, 5, 9000)",
            "take 5 from the 5 and 8999 from the heap of 9000",
            "(1, 5)",
        ),
    ] {
        let made = Play::new(
            lastmove::front::rules(&Game::parse(rules).unwrap()),
            position,
        )
        .unwrap()
        .make(typed, &budget());
        match made {
            Ok((after, _)) => assert_eq!(after.to_string(), result),
            Err(error) => assert!(
                error.to_string().contains(result) && result.len() > 9,
                "{typed}: {error}"
            ),
        }
    }
}

#[test]
fn plots_mark_what_is_known() {
    let svg = |rules: &str, to| {
        Game::parse(rules)
            .unwrap()
            .plot(to, &budget())
            .unwrap()
            .svg()
    };
    // Gangolli and Plambeck: 0.16 has its last rare heap at 13,935.
    let sparse = svg("0.16", "10^6");
    assert!(sparse.contains("Period 149459 from heap 105351") && sparse.contains("the last 13935"));
    assert!(sparse.len() < 100_000 && !sparse.contains("<circle"));
    // (0, 0), and (1, 2), (3, 5), (4, 7) and (6, 10) in both orders.
    assert_eq!(svg("wythoff", "10").matches("<circle").count(), 9);
    assert!(svg("take 1 if n<5", "0").contains("n &lt; 5"));
}
