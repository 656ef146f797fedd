//! The exports of a period. In Lean the kernel checks one window, and a lemma carries it on.

use super::exports::{Exports, Offered};
use super::lean::LeanParts;
use super::lookup::Lookup;
use crate::templates::template;
use lastmove_base::pace::Pace;
use lastmove_check::{Convention, Cycle, HeapTheorem, Outcome, Periodic, Shape, Side, Subject};
use lastmove_rules::heaps::HeapGame;
use lastmove_tables::heaps::subtraction::{reach, up_to};
use minijinja::context;

/// The longest windows that Lean's kernel gets through in about a minute.
const MAX_HEAPS: u64 = 600;
const MAX_OCTAL_HEAPS: u64 = 400;
const TOO_LONG: &str = "its table is too long for Lean's kernel";

impl<H> Exports<H> for Periodic {
    fn lean(&self, _: &H, game: &HeapGame, theorem: &HeapTheorem, _: &Pace) -> Offered<LeanParts> {
        let Shape::Subtraction(takes) = &game.shape else {
            return octal(game.digits(), self);
        };
        let takes = takes.each_ref().map(|takes| up_to(takes, u64::MAX));
        let most = Some(reach(&takes))
            .filter(|&most| most as u64 <= MAX_HEAPS)
            .ok_or(TOO_LONG)?;
        let amounts =
            takes.map(|takes| Vec::from_iter(takes.into_iter().flat_map(|(low, high)| low..=high)));
        match theorem.claim().subject() {
            Subject::Values => octal(
                &Vec::from_iter((0..=most).map(|t| if amounts[0].contains(&t) { 3 } else { 0 })),
                self,
            ),
            Subject::Outcomes => subtraction(game, amounts, most as u64, self),
        }
    }

    fn lookup(&self, _: &H, game: &HeapGame, theorem: &HeapTheorem, _: &Pace) -> Option<Lookup> {
        Lookup::of_period(game, theorem)
    }
}

fn listed<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    format!(
        "[{}]",
        textwrap::fill(&items.join(", "), 100).replace('\n', "\n    ")
    )
}

fn subtraction(
    game: &HeapGame,
    amounts: [Vec<usize>; 2],
    most: u64,
    model: &Periodic,
) -> Offered<LeanParts> {
    let Cycle { period, preperiod } = model
        .least(Subject::Outcomes)
        .filter(|cycle| cycle.end() + most <= MAX_HEAPS)
        .ok_or(TOO_LONG)?;
    let player = |&side: &Side| {
        let lost = |count: u64, from: u64| {
            Vec::from_iter(
                (0..count).filter(|n| model.outcome_at(from + n, side) == Some(Outcome::Lost)),
            )
        };
        let (residues, amounts) = (
            lost(period, preperiod.next_multiple_of(period)),
            &amounts[side as usize],
        );
        let initial = residues.iter().copied().eq(0..residues.len() as u64);
        context! {
            side => side.to_string(),
            name => if game.normal.partizan { format!("{side}Loses") } else { "Pattern".into() },
            amounts => if amounts.is_empty() { "([] : List Nat)".into() } else { listed(amounts) },
            early => listed(lost(preperiod, 0)),
            late => if initial { format!("< {}", residues.len()) } else { format!("∈ {}", listed(&residues)) },
        }
    };
    let (players, misere) = (
        Vec::from_iter(game.normal.sides().iter().map(player)),
        game.normal.convention == Convention::Misere,
    );
    let values =
        context! { period, preperiod, most, players, misere, partizan => game.normal.partizan };
    Ok(LeanParts(
        vec![
            template!("lean/Period.lean"),
            template!("lean/Subtraction.lean"),
        ],
        template!("lean/subtraction.lean.txt").fill(values),
    ))
}

fn octal(digits: &[u8], model: &Periodic) -> Offered<LeanParts> {
    let Cycle { period, preperiod } = model.cycle();
    let start = preperiod.max(1);
    if digits.iter().any(|digit| digit & 8 != 0) {
        return Err("the lemmas cover splits into two heaps at most");
    } else if 2 * (start + period) + digits.len() as u64 > MAX_OCTAL_HEAPS {
        return Err(TOO_LONG);
    }
    let value = |heap| {
        model
            .value_at(heap)
            .and_then(|value| u8::try_from(value.0).ok())
            .ok_or(TOO_LONG)
    };
    let values = |from: u64, count: u64| {
        (from..from + count)
            .map(value)
            .collect::<Offered<Vec<u8>>>()
    };
    let (early, late) = (
        listed(values(0, preperiod)?),
        listed(values(preperiod.next_multiple_of(period), period)?),
    );
    let packed: String = values(0, start + period)?
        .iter()
        .rev()
        .map(|value| format!("{value:02x}"))
        .collect();
    let text = template!("lean/octal.lean.txt")
        .fill(context! { code => listed(digits), period, preperiod, start, early, late, packed });
    Ok(LeanParts(
        vec![
            template!("lean/Period.lean"),
            template!("lean/Xor.lean"),
            template!("lean/Octal.lean"),
        ],
        text,
    ))
}
