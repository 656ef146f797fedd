//! Sums, nim-values, tables and counts of games on lists, against their twins.

use crate::common::twins::{Entries, Twin, scored, text, unscored};
use crate::common::{budget, seeded};
use lastmove::{Budget, CountOptions, Game, Quantity};
use proptest::prelude::*;
use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

/// Enough for these small positions, and too little to look for a rule.
fn brief() -> Budget {
    budget().time(Some(Duration::from_millis(200)))
}

fn nim_value(twin: &Twin, list: &[i64], known: &mut HashMap<Entries, usize>) -> usize {
    if let Some(&value) = known.get(list) {
        return value;
    }
    let options = twin.moves(list, true);
    let values: BTreeSet<usize> = options
        .iter()
        .map(|(next, _)| nim_value(twin, next, known))
        .collect();
    let mex = (0..).find(|value| !values.contains(value)).unwrap();
    known.insert(list.to_vec(), mex);
    mex
}

fn wins_sum(
    twin: &Twin,
    parts: &[Entries],
    is_left: bool,
    known: &mut HashMap<(Vec<Entries>, bool), bool>,
) -> bool {
    if let Some(&wins) = known.get(&(parts.to_vec(), is_left)) {
        return wins;
    }
    let mut options = Vec::new();
    for (place, part) in parts.iter().enumerate() {
        for (next, _) in twin.moves(part, is_left) {
            options.push([&parts[..place], &[next], &parts[place + 1..]].concat());
        }
    }
    let wins = if options.is_empty() {
        twin.rules.contains("misere")
    } else {
        options
            .iter()
            .any(|option| !wins_sum(twin, option, !is_left, known))
    };
    known.insert((parts.to_vec(), is_left), wins);
    wins
}

/// The lists of three entries from 0 to 2, in the order of a table.
fn tabled_lists(twin: &Twin) -> Vec<Entries> {
    (0..27)
        .map(|index| twin.settled(vec![index % 3, index / 3 % 3, index / 9]))
        .collect()
}

#[test]
fn a_sum_of_lists_has_the_winner_and_the_nim_value_of_the_definition() {
    let sums = prop::collection::vec(prop::collection::vec(0..4i64, 0..4), 2..4);
    proptest!(seeded(150), |(twin in unscored(), parts in sums)| {
        let parts: Vec<Entries> = parts.into_iter().map(|part| twin.settled(part)).collect();
        let position = format!("[{}]", Vec::from_iter(parts.iter().map(|part| text(part))).join(", "));
        let game = Game::parse(&twin.rules).unwrap();
        let answer = game.solve(Some(&position), &brief()).unwrap().answer.unwrap();
        prop_assert_eq!(answer.first_wins, wins_sum(&twin, &parts, true, &mut HashMap::new()));
        if !game.is_partizan() && !twin.rules.contains("misere") {
            let values = parts.iter().map(|part| nim_value(&twin, part, &mut HashMap::new()));
            prop_assert_eq!(answer.value, Some(values.fold(0, |sum, value| sum ^ value).to_string()));
        }
    });
}

#[test]
fn a_table_of_lists_has_their_outcomes_and_nim_values() {
    proptest!(seeded(60), |(twin in unscored())| {
        let game = Game::parse(&twin.rules).unwrap().with_length(3).unwrap();
        let table = |of| game.table("2", Some(of), &budget()).unwrap().entries;
        let lists = tabled_lists(&twin);
        let wins = lists.iter().map(|list| twin.points(list, true, &mut HashMap::new())[0] as u8);
        prop_assert_eq!(table(Quantity::Outcomes), lastmove::Entries::U8(wins.collect()));
        if !game.is_partizan() && !twin.rules.contains("misere") {
            let values = lists.iter().map(|list| nim_value(&twin, list, &mut HashMap::new()) as u8);
            prop_assert_eq!(table(Quantity::Values), lastmove::Entries::U8(values.collect()));
        }
    });
}

#[test]
fn a_table_of_scores_has_the_margins_and_a_count_has_their_signs() {
    proptest!(seeded(60), |(twin in scored())| {
        let game = Game::parse(&twin.rules).unwrap().with_length(3).unwrap();
        let points = tabled_lists(&twin).into_iter().map(|list| twin.points(&list, true, &mut HashMap::new()));
        let margins: Vec<i64> = points.map(|[movers, others]| movers - others).collect();
        let with_sign = |sign| margins.iter().filter(|margin| margin.signum() == sign).count().to_string();
        let count = game.count(&CountOptions::to("2").from("0"), &budget()).unwrap();
        prop_assert_eq!((count.winning, count.losing, count.drawn), (with_sign(1), with_sign(-1), Some(with_sign(0))));
        prop_assert_eq!(game.table("2", None, &budget()).unwrap().entries, lastmove::Entries::I64(margins));
    });
}

#[test]
fn sorted_bags_count_once() {
    let nim = Game::parse("position bag a; move (x, ...r) -> (x-k, ...r) for k in 1..x").unwrap();
    let nim = nim.with_length(3).unwrap();
    let losing = |sorted| {
        nim.count(&CountOptions::to("3").heaps(1, sorted), &budget())
            .unwrap()
            .losing
    };
    // Only 1, 2 and 3 have the XOR 0.
    assert_eq!((losing(false), losing(true)), ("6".into(), "1".into()));
}
