//! Says the rules of a game on heaps back in words.

use super::HeapGame;
use crate::set_words::{set, some_of};
use crate::words::framed;
use lastmove_check::english::{PLAIN, words};
use lastmove_check::{Clause, Code, Int, Item, Rule, Shape, Side, Takes, Target, list};

/// Rules of more words than this fill a paragraph, which a proof does not say twice.
const MAX_REPEATED_WORDS: usize = 70;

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

fn code(digits: &[u8], unequal: bool) -> Vec<String> {
    let first_place = |kind: &u8| digits.iter().skip(1).position(|digit| digit == kind);
    let mut kinds: Vec<u8> = (1..16).filter(|kind| first_place(kind).is_some()).collect();
    kinds.sort_by_key(first_place);
    let split = digits
        .first()
        .filter(|&&digit| digit != 0)
        .map(|&digit| format!("split a heap into {}", leaves(digit, unequal)));
    let take = |kind: u8| {
        let amounts = (1..digits.len())
            .filter(|&t| digits[t] == kind)
            .map(|t| (t.into(), t.into()));
        format!(
            "take {} from a heap, leaving {} in its place",
            stones(&amounts.collect()),
            leaves(kind, unequal)
        )
    };
    split
        .into_iter()
        .chain(kinds.into_iter().map(take))
        .collect()
}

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

/// For the head of a proof.
pub fn preface(game: &HeapGame) -> String {
    let is_merged = game.shape != Shape::Other && game.tree.rules.len() > 1;
    framed(game, sentences(game, is_long(game)))
        + if is_merged {
            " The rules above are counted from 1."
        } else {
            ""
        }
}

/// The positions and the moves. With `by_reference` the moves are left to a list of the rules.
pub(super) fn sentences(game: &HeapGame, by_reference: bool) -> Vec<String> {
    let normal = &game.normal;
    let mut sentences = Vec::new();
    if game.width() > 1 || normal.domain.is_some() {
        let names = normal.names();
        let whole = if game.width() > 1 {
            format!("({}), whole numbers", names.join(", "))
        } else {
            format!("{}, a whole number", names[0])
        };
        let domain = game.tree.domain.as_ref().map_or(String::new(), |cond| {
            format!(" for which {}", words(cond, PLAIN))
        });
        sentences.push(format!(
            "A position is {whole} from 0 up{domain}, and no move may leave these bounds."
        ));
    }
    let started = game.tree.position.iter().filter_map(|c| {
        Some(format!(
            "Unless it is given, {} starts as {}.",
            c.name,
            c.start.as_ref()?
        ))
    });
    sentences.extend(started);
    sentences.extend(by_reference.then(|| "A player may move by any of the rules below.".into()));
    for &side in normal.sides().iter().filter(|_| !by_reference) {
        let who = if normal.partizan {
            side.to_string()
        } else {
            "A player".into()
        };
        sentences.push(match choices(game, side) {
            choices if choices.is_empty() => format!("{who} never has a move."),
            choices => format!("{who} may {}.", choices.join("; or ")),
        });
    }
    let rounds = game.shape == Shape::Other
        && game
            .tree
            .rules
            .iter()
            .any(|rule| rule.to_string().contains('/'));
    sentences.extend(rounds.then(|| "Division rounds down.".into()));
    sentences.extend(
        (normal.symmetric && game.width() > 1)
            .then(|| "The same goes for the coordinates in any other order.".into()),
    );
    sentences
}

fn choices(game: &HeapGame, side: Side) -> Vec<String> {
    match &game.shape {
        Shape::Subtraction(takes) if takes[side as usize].is_empty() => return Vec::new(),
        Shape::Subtraction(takes) => {
            return vec![format!(
                "take {} from a heap",
                stones(&takes[side as usize])
            )];
        }
        Shape::Code { digits, unequal } => return code(digits, *unequal),
        Shape::Other => {}
    }
    let heap = if game.width() > 1 {
        game.heap().into()
    } else {
        format!("a heap of {} stones", game.heap())
    };
    let choice = |rule: &Rule| match rule {
        Rule::Take {
            side,
            set: amounts,
            clauses,
        } => (
            *side,
            vec![format!(
                "take {} from {heap}{}",
                set(amounts),
                conditions(clauses)
            )],
        ),
        Rule::TakeAllBut { side, set: amounts } => (
            *side,
            vec![format!("take any amount but {} from {heap}", set(amounts))],
        ),
        Rule::Move(rule) => {
            let verb = if game.width() > 1 {
                "move to".into()
            } else {
                format!("replace {heap} by")
            };
            let noun = if matches!(rule.target, Target::Heaps { .. }) {
                "the separate heaps "
            } else {
                ""
            };
            (
                rule.side,
                vec![format!(
                    "{verb} {noun}{}{}",
                    rule.target,
                    conditions(&rule.clauses)
                )],
            )
        }

        Rule::Code(Code {
            digits, repeating, ..
        }) => {
            let step = repeating.len();
            let again = (digits.len()..)
                .zip(repeating)
                .filter(|(_, digit)| **digit != 0)
                .map(|(t, &digit)| {
                    format!(
                        "take {t}, {}, {}, … stones from a heap, leaving {} in its place",
                        t + step,
                        t + 2 * step,
                        leaves(digit, false)
                    )
                });
            (None, code(digits, false).into_iter().chain(again).collect())
        }
        _ => (None, Vec::new()),
    };
    let own = game
        .tree
        .rules
        .iter()
        .map(choice)
        .zip(1..)
        .filter(|((owner, _), _)| *owner != Some(side.other()));
    let numbered = |((_, choices), number): ((_, Vec<String>), usize)| match game.tree.rules.len() {
        1 => choices,
        _ => choices
            .into_iter()
            .map(|choice| format!("{choice} (rule {number})"))
            .collect(),
    };
    own.flat_map(numbered).collect()
}
