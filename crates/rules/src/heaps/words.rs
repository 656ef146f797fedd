//! Says the rules of a game on heaps back in words.

use super::HeapGame;
use crate::set_words::{set, some_of};
use crate::words::{framed, moves_sentence};
use lastmove_check::english::{PLAIN, words};
use lastmove_check::{Clause, Code, Int, Item, Move, Rule, Shape, Side, Takes, Target, list};

/// Rules of more words than this fill a paragraph, which a proof does not say twice.
const MAX_REPEATED_WORDS: usize = 70;

/// The amounts in words, such as "1, 2 or 5 to 9 stones".
fn stones(takes: &Takes) -> String {
    let range = |(low, high): &(Int, Int)| match u8::try_from(high - low) {
        Ok(more @ 0..=2) => (0..=more).map(|step| (low + step).to_string()).collect(),
        _ => vec![format!("{low} to {high}")],
    };
    match some_of(takes.iter().flat_map(range).collect(), "or") {
        amounts if amounts == "1" => "1 stone".into(),
        amounts => format!("{amounts} stones"),
    }
}

/// What a digit of a code lets a move leave, such as "nothing or one heap".
fn leaves(digit: u8, unequal: bool) -> String {
    let two = if unequal {
        "two unequal heaps"
    } else {
        "two heaps"
    };
    let kinds = ["nothing", "one heap", two, "three heaps"]
        .into_iter()
        .enumerate();
    list(
        kinds
            .filter(|(parts, _)| digit >> parts & 1 == 1)
            .map(|(_, kind)| kind),
        "or",
    )
}

/// The moves of a finite code in words: a phrase for its first digit, and one for each different digit after that.
fn code(digits: &[u8], unequal: bool) -> Vec<String> {
    let mut phrases = Vec::new();
    if let Some(&digit) = digits.first()
        && digit != 0
    {
        phrases.push(format!("split a heap into {}", leaves(digit, unequal)));
    }
    let first_place = |kind: &u8| digits.iter().skip(1).position(|digit| digit == kind);
    let mut kinds: Vec<u8> = (1..16).filter(|kind| first_place(kind).is_some()).collect();
    kinds.sort_by_key(first_place);
    for kind in kinds {
        let amounts: Takes = (1..digits.len())
            .filter(|&amount| digits[amount] == kind)
            .map(|amount| (amount.into(), amount.into()))
            .collect();
        phrases.push(format!(
            "take {} from a heap, leaving {} in its place",
            stones(&amounts),
            leaves(kind, unequal)
        ));
    }
    phrases
}

/// The moves of a code in words, with those of the digits that repeat for ever.
fn repeating_code(digits: &[u8], repeating: &[u8]) -> Vec<String> {
    let mut phrases = code(digits, false);
    let period = repeating.len();
    for (amount, &digit) in (digits.len()..).zip(repeating) {
        if digit != 0 {
            phrases.push(format!(
                "take {amount}, {}, {}, … stones from a heap, leaving {} in its place",
                amount + period,
                amount + 2 * period,
                leaves(digit, false)
            ));
        }
    }
    phrases
}

/// A rule's clauses in words, each after a comma.
fn conditions(clauses: &[Clause]) -> String {
    let clause = |clause: &Clause| match clause {
        Clause::For(name, items) => match &items[..] {
            [Item::Range(low, Some(high))] => format!(", for any {name} from {low} to {high}"),
            [Item::Range(low, None)] => format!(", for any {name} from {low} up"),
            _ => format!(", where {name} is {}", set(items)),
        },
        Clause::If(cond) => format!(", if {}", words(cond, PLAIN)),
    };
    clauses.iter().map(clause).collect()
}

/// Whether a proof lists the rules by their numbers, in the place of saying them twice.
pub fn is_long(game: &HeapGame) -> bool {
    let words: usize = game
        .tree
        .rules
        .iter()
        .map(|rule| rule.to_string().split(' ').count())
        .sum();
    words > MAX_REPEATED_WORDS && game.shape == Shape::Other && game.tree.params.is_empty()
}

/// The rules in words, for the head of a proof.
pub fn preface(game: &HeapGame) -> String {
    let mut text = framed(game, sentences(game, is_long(game)));
    let is_merged = game.shape != Shape::Other && game.tree.rules.len() > 1;
    if is_merged {
        text += " The rules above are counted from 1.";
    }
    text
}

/// The positions and the moves. With `by_reference` the moves are left to a list of the rules.
pub(super) fn sentences(game: &HeapGame, by_reference: bool) -> Vec<String> {
    let normal = &game.normal;
    let mut sentences = Vec::new();
    if game.width() > 1 || normal.domain.is_some() {
        sentences.push(position(game));
    }
    for coordinate in &game.tree.position {
        if let Some(start) = &coordinate.start {
            let name = &coordinate.name;
            sentences.push(format!("Unless it is given, {name} starts as {start}."));
        }
    }
    if by_reference {
        sentences.push("A player may move by any of the rules below.".into());
    } else {
        for &side in normal.sides() {
            sentences.push(moves_sentence(game, side, &choices(game, side)));
        }
    }
    let divides = |rule: &Rule| rule.to_string().contains('/');
    if game.shape == Shape::Other && game.tree.rules.iter().any(divides) {
        sentences.push("Division rounds down.".into());
    }
    if normal.symmetric && game.width() > 1 {
        sentences.push("The same goes for the coordinates in any other order.".into());
    }
    sentences
}

/// The sentence that says what a position is.
fn position(game: &HeapGame) -> String {
    let names = game.normal.names();
    let whole = if game.width() > 1 {
        format!("({}), whole numbers", names.join(", "))
    } else {
        format!("{}, a whole number", names[0])
    };
    let domain = match &game.tree.domain {
        Some(cond) => format!(" for which {}", words(cond, PLAIN)),
        None => String::new(),
    };
    format!("A position is {whole} from 0 up{domain}, and no move may leave these bounds.")
}

/// A phrase for each thing that the side may do. Where there are several rules, it names its rule.
fn choices(game: &HeapGame, side: Side) -> Vec<String> {
    match &game.shape {
        Shape::Subtraction(takes) if takes[side as usize].is_empty() => return Vec::new(),
        Shape::Subtraction(takes) => {
            let amounts = stones(&takes[side as usize]);
            return vec![format!("take {amounts} from a heap")];
        }
        Shape::Code { digits, unequal } => return code(digits, *unequal),
        Shape::Other => {}
    }
    let mut choices = Vec::new();
    for (rule, number) in game.tree.rules.iter().zip(1..) {
        if owner(rule) == Some(side.other()) {
            continue;
        }
        for phrase in phrases(game, rule) {
            choices.push(match game.tree.rules.len() {
                1 => phrase,
                _ => format!("{phrase} (rule {number})"),
            });
        }
    }
    choices
}

/// The side that alone may use the rule, if there is one.
fn owner(rule: &Rule) -> Option<Side> {
    match rule {
        Rule::Take { side, .. } | Rule::TakeAllBut { side, .. } | Rule::Move(Move { side, .. }) => {
            *side
        }
        _ => None,
    }
}

/// What one rule lets a player do, in words.
fn phrases(game: &HeapGame, rule: &Rule) -> Vec<String> {
    let heap = if game.width() > 1 {
        game.heap().into()
    } else {
        format!("a heap of {} stones", game.heap())
    };
    let phrase = match rule {
        Rule::Take {
            set: amounts,
            clauses,
            ..
        } => {
            let has_digits = amounts.iter().any(|item| matches!(item, Item::Digits(..)));
            let but_zero = if has_digits { ", other than 0," } else { "" };
            format!(
                "take {}{but_zero} from {heap}{}",
                set(amounts),
                conditions(clauses)
            )
        }
        Rule::TakeAllBut { set: amounts, .. } => {
            format!("take any amount but {} from {heap}", set(amounts))
        }
        Rule::Move(Move {
            target, clauses, ..
        }) => {
            let verb = if game.width() > 1 {
                "move to".into()
            } else {
                format!("replace {heap} by")
            };
            let noun = match target {
                Target::Heaps { .. } => "the separate heaps ",
                Target::State(_) => "",
            };
            format!("{verb} {noun}{target}{}", conditions(clauses))
        }
        Rule::Code(Code {
            digits, repeating, ..
        }) => return repeating_code(digits, repeating),
        _ => return Vec::new(),
    };
    vec![phrase]
}
