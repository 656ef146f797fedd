//! What a move does to a part, as a person would see it: it lowers some numbers, removes entries, or shifts stones between two.
//!
//! That is read off the part before and after, whatever the rules say. Numbers that have a start value are not looked at.

use lastmove_check::Int;
use lastmove_rules::game::Game;
use std::cmp::Ordering;

/// Each index is into the part's state, which has the game's numbers and then the entries of its list.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Lowers(Vec<(usize, Int)>),
    Removes(Vec<usize>),
    Shifts { from: usize, to: usize, amount: Int },
}

/// The indices in a state of the numbers that a user gives.
pub fn given_numbers(game: &Game) -> Vec<usize> {
    let first = game.numbers().start;
    game.given()
        .filter_map(|at| at.checked_sub(first))
        .collect()
}

/// Each way to see the move. There are several where entries are equal, and none if it is of no simple kind.
pub fn edits(game: &Game, before: &[Int], after: &[Int]) -> Vec<Edit> {
    let given = given_numbers(game);
    let Some(kind) = &game.tree.list else {
        return Vec::from_iter(lowering(before, after, given));
    };
    if given.iter().any(|&at| before[at] != after[at]) {
        return Vec::new();
    }
    let first = game.numbers().len();
    if !kind.is_row {
        return in_bag(before, after, first, kind.drop.is_some());
    }
    match after.len().cmp(&before.len()) {
        Ordering::Less => removals(before, after, first),
        Ordering::Equal => {
            let entries = first..before.len();
            Vec::from_iter(
                lowering(before, after, entries.clone()).or_else(|| shift(before, after, entries)),
            )
        }
        Ordering::Greater => Vec::new(),
    }
}

/// The edit, if some of the numbers at these indices fall and none rises.
fn lowering(
    before: &[Int],
    after: &[Int],
    indices: impl IntoIterator<Item = usize>,
) -> Option<Edit> {
    let mut falls = Vec::new();
    for at in indices {
        match after[at].cmp(&before[at]) {
            Ordering::Less => falls.push((at, &before[at] - &after[at])),
            Ordering::Equal => {}
            Ordering::Greater => return None,
        }
    }
    (!falls.is_empty()).then_some(Edit::Lowers(falls))
}

/// The edit, if one entry gains just what another loses.
fn shift(before: &[Int], after: &[Int], entries: impl Iterator<Item = usize>) -> Option<Edit> {
    let changed = Vec::from_iter(entries.filter(|&at| before[at] != after[at]));
    let [first, second] = changed[..] else {
        return None;
    };
    let (from, to) = if after[first] < before[first] {
        (first, second)
    } else {
        (second, first)
    };
    let amount = &before[from] - &after[from];
    (&after[to] - &before[to] == amount).then_some(Edit::Shifts { from, to, amount })
}

/// The stretches of a row whose removal leaves the shorter one. If one at an end does, those within are left out.
fn removals(before: &[Int], after: &[Int], first: usize) -> Vec<Edit> {
    let (before, after) = (&before[first..], &after[first..]);
    let is_same = |(old, new): &(&Int, &Int)| old == new;
    let same_left = before.iter().zip(after).take_while(is_same).count();
    let same_right = before
        .iter()
        .rev()
        .zip(after.iter().rev())
        .take_while(is_same)
        .count();
    let mut starts = Vec::from_iter(after.len() - same_right..=same_left);
    let is_at_end = |start: &usize| *start == 0 || *start == after.len();
    if starts.iter().any(is_at_end) {
        starts.retain(is_at_end);
    }
    let count = before.len() - after.len();
    starts
        .into_iter()
        .map(|start| Edit::Removes((first + start..).take(count).collect()))
        .collect()
}

/// The edits of a bag, whose entries are in ascending order. The largest entry that goes becomes the largest that is new, and so on.
fn in_bag(before: &[Int], after: &[Int], first: usize, may_vanish: bool) -> Vec<Edit> {
    let mut added = Vec::new();
    let mut gone = Vec::new();
    let mut kept = after[first..].iter().peekable();
    for (at, entry) in before.iter().enumerate().skip(first) {
        while let Some(smaller) = kept.next_if(|&new| new < entry) {
            added.push(smaller.clone());
        }
        if kept.next_if_eq(&entry).is_none() {
            gone.push(at);
        }
    }
    added.extend(kept.cloned());
    let edit_of = |gone: &[usize]| {
        if added.is_empty() {
            return Some(Edit::Removes(gone.to_vec()));
        }
        let vanished = gone
            .len()
            .checked_sub(added.len())
            .filter(|&count| count == 0 || may_vanish)?;
        let sizes = std::iter::repeat_n(Int::ZERO, vanished).chain(added.iter().cloned());
        let falls = Vec::from_iter(
            gone.iter()
                .zip(sizes)
                .map(|(&at, size)| (at, &before[at] - size)),
        );
        falls
            .iter()
            .all(|(_, amount)| *amount > Int::ZERO)
            .then_some(Edit::Lowers(falls))
    };
    match gone[..] {
        [] => Vec::new(),
        [only] => (first..before.len())
            .filter(|&at| before[at] == before[only])
            .filter_map(|at| edit_of(&[at]))
            .collect(),
        _ => Vec::from_iter(edit_of(&gone)),
    }
}
