//! The exports of a period. In Lean the kernel checks one window, and a lemma carries it on.

use super::exports::{Exports, Offered};
use super::lean::{LeanParts, literal};
use super::lookup::Lookup;
use crate::templates::template;
use lastmove_base::pace::Pace;
use lastmove_check::{Convention, Cycle, HeapTheorem, Outcome, Periodic, Shape, Side, Subject};
use lastmove_rules::heaps::HeapGame;
use lastmove_tables::heaps::subtraction::{reach, up_to};
use minijinja::{Value, context};
use std::collections::BTreeSet;

/// The longest windows that Lean's kernel gets through in about a minute.
const MAX_HEAPS: u64 = 600;
const MAX_OCTAL_HEAPS: u64 = 400;
const TOO_LONG: &str = "its table is too long for Lean's kernel";

/// Long lists are wrapped at the usual width of Lean's source files.
const LINE_WIDTH: usize = 100;

/// In a code, the digit of an amount that may be taken from any heap that has it, without a split.
const SUBTRACTS: u8 = 3;
/// The bit of a digit that allows a split into three heaps.
const SPLITS_IN_THREE: u8 = 8;

impl<H> Exports<H> for Periodic {
    fn lean(&self, _: &H, game: &HeapGame, theorem: &HeapTheorem, _: &Pace) -> Offered<LeanParts> {
        let Shape::Subtraction(takes) = &game.shape else {
            return octal(literal::code(&game.tree).unwrap_or(game.digits()), self);
        };
        let takes = literal::amounts(&game.tree).unwrap_or(takes.clone());
        let takes = takes.each_ref().map(|takes| up_to(takes, u64::MAX));
        let most = reach(&takes);
        if most as u64 > MAX_HEAPS {
            return Err(TOO_LONG);
        }
        let amounts = takes.map(|takes| {
            Vec::from_iter(BTreeSet::from_iter(
                takes.into_iter().flat_map(|(low, high)| low..=high),
            ))
        });
        match theorem.claim().subject() {
            Subject::Values => {
                // The lemmas for nim-values are about codes, so the game is written as one.
                let mut digits = vec![0; most + 1];
                for &amount in &amounts[0] {
                    digits[amount] = SUBTRACTS;
                }
                octal(&digits, self)
            }
            Subject::Outcomes => subtraction(game, amounts, most as u64, self),
        }
    }

    fn lookup(&self, _: &H, game: &HeapGame, theorem: &HeapTheorem, _: &Pace) -> Option<Lookup> {
        Lookup::of_period(game, theorem)
    }
}

/// A list in Lean's notation, wrapped and indented.
fn listed<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let lines = textwrap::fill(&items.join(", "), LINE_WIDTH);
    format!("[{}]", lines.replace('\n', "\n    "))
}

/// What the template for a subtraction game is told of one side: its amounts, and the heaps that it loses.
fn player(game: &HeapGame, model: &Periodic, cycle: Cycle, side: Side, amounts: &[usize]) -> Value {
    let is_lost = |heap: u64| model.outcome_at(heap, side) == Some(Outcome::Lost);
    let early = listed((0..cycle.preperiod).filter(|&heap| is_lost(heap)));
    let multiple = cycle.preperiod.next_multiple_of(cycle.period);
    let residues = Vec::from_iter((0..cycle.period).filter(|residue| is_lost(multiple + residue)));
    let are_the_least = residues.iter().copied().eq(0..residues.len() as u64);
    let late = if are_the_least {
        format!("< {}", residues.len())
    } else {
        format!("∈ {}", listed(&residues))
    };
    let name = if game.normal.partizan {
        format!("{side}Loses")
    } else {
        "Pattern".into()
    };
    let amounts = if amounts.is_empty() {
        "([] : List Nat)".into()
    } else {
        listed(amounts)
    };
    context! { side => side.to_string(), name, amounts, early, late }
}

/// The Lean proof of the outcomes of a subtraction game, which has these amounts for each side, up to `most`.
fn subtraction(
    game: &HeapGame,
    amounts: [Vec<usize>; 2],
    most: u64,
    model: &Periodic,
) -> Offered<LeanParts> {
    let cycle = model
        .least(Subject::Outcomes)
        .filter(|cycle| cycle.end() + most <= MAX_HEAPS)
        .ok_or(TOO_LONG)?;
    let players: Vec<Value> = game
        .normal
        .sides()
        .iter()
        .map(|&side| player(game, model, cycle, side, &amounts[side as usize]))
        .collect();
    let values = context! {
        period => cycle.period,
        preperiod => cycle.preperiod,
        most,
        players,
        misere => game.normal.convention == Convention::Misere,
        partizan => game.normal.partizan,
    };
    Ok(LeanParts {
        lemmas: vec![
            template!("lean/Period.lean"),
            template!("lean/Subtraction.lean"),
        ],
        text: template!("lean/subtraction.lean.txt").fill(values),
    })
}

/// The nim-values of so many heaps from `first`. Each must fit a byte.
fn byte_values(model: &Periodic, first: u64, count: u64) -> Offered<Vec<u8>> {
    let as_byte = |heap| u8::try_from(model.value_at(heap)?.0).ok();
    (first..first + count)
        .map(|heap| as_byte(heap).ok_or(TOO_LONG))
        .collect()
}

/// The Lean proof of the nim-values of the game with this code.
fn octal(digits: &[u8], model: &Periodic) -> Offered<LeanParts> {
    let Cycle { period, preperiod } = model.cycle();
    let start = preperiod.max(1);
    if digits.iter().any(|digit| digit & SPLITS_IN_THREE != 0) {
        return Err("the lemmas cover splits into two heaps at most");
    }
    if 2 * (start + period) + digits.len() as u64 > MAX_OCTAL_HEAPS {
        return Err(TOO_LONG);
    }
    let early = listed(byte_values(model, 0, preperiod)?);
    let late = listed(byte_values(
        model,
        preperiod.next_multiple_of(period),
        period,
    )?);
    // The table as one hexadecimal number, whose lowest byte is for the heap 0.
    let packed: String = byte_values(model, 0, start + period)?
        .iter()
        .rev()
        .map(|value| format!("{value:02x}"))
        .collect();
    let values = context! { code => listed(digits), period, preperiod, start, early, late, packed };
    Ok(LeanParts {
        lemmas: vec![
            template!("lean/Period.lean"),
            template!("lean/Xor.lean"),
            template!("lean/Octal.lean"),
        ],
        text: template!("lean/octal.lean.txt").fill(values),
    })
}
