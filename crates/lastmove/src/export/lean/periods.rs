//! Lean for subtraction and octal games: the kernel checks one window, and a lemma carries it on.

use super::{Theorem, XOR, decides};
use crate::rules::Game;
use lastmove_check::certificate::Quantity;
use lastmove_check::game::shape::{Shape, Takes};
use lastmove_check::game::tree::Side;
use lastmove_check::periodic::{Cycle, Periodic};

const PERIOD: &str = include_str!("../../../lean/Period.lean");
/// The longest windows that Lean's kernel gets through in about a minute.
const MAX_HEAPS: u64 = 600;
const MAX_OCTAL_HEAPS: u64 = 400;
const TOO_LONG: &str = "its table is too long for Lean's kernel";

fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    format!("[{}]", textwrap::fill(&items.join(", "), 100).replace('\n', "\n    "))
}

fn amounts(takes: &Takes) -> Result<Vec<u64>, &'static str> {
    let end = |end| u64::try_from(end).ok().filter(|&end| end <= MAX_HEAPS).ok_or(TOO_LONG);
    Ok(takes
        .iter()
        .map(|(low, high)| Ok(end(low)?..=end(high)?))
        .collect::<Result<Vec<_>, _>>()?
        .into_iter()
        .flatten()
        .collect())
}

pub(super) fn theorem(game: &Game, model: &Periodic, values: bool) -> Result<Theorem, &'static str> {
    match &game.shape {
        Shape::Subtraction(takes) if values => {
            let amounts = amounts(&takes[0])?;
            octal(
                &(0..=amounts.last().copied().unwrap_or(0))
                    .map(|t| if amounts.contains(&t) { 3 } else { 0 })
                    .collect::<Vec<u8>>(),
                model,
            )
        }
        Shape::Subtraction([left, right]) => subtraction(game, [amounts(left)?, amounts(right)?], model),
        Shape::Code { digits, .. } if digits.iter().all(|&digit| digit < 8) => octal(digits, model),
        _ => Err("the lemmas cover splits into two heaps at most"),
    }
}

/// A definition that is `early` below the preperiod and `late` from there on, and the proof that it repeats.
fn repeating(name: &str, Cycle { preperiod, .. }: Cycle, early: &str, late: &str) -> (String, String) {
    match preperiod {
        0 => (late.into(), format!("(fun n _ => by unfold {name}; rw [Nat.add_mod_right])")),
        _ => (
            format!("\n  if n < {preperiod} then {early}\n  else {late}"),
            format!("(fun n _ => by unfold {name}; rw [if_neg (by omega), if_neg (by omega), Nat.add_mod_right])"),
        ),
    }
}

fn subtraction(game: &Game, amounts: [Vec<u64>; 2], model: &Periodic) -> Result<Theorem, &'static str> {
    let cycle @ Cycle { period, preperiod } = model.least(Quantity::Outcomes).ok_or(TOO_LONG)?;
    let (most, misere) = (amounts.iter().flatten().copied().max().unwrap_or(0), game.normal.misere);
    (cycle.end() + most <= MAX_HEAPS).then_some(()).ok_or(TOO_LONG)?;
    let name = |side: Side| if game.normal.partizan { format!("{side}Loses") } else { "Pattern".into() };
    let pattern = |side: Side| {
        let lost = |count: u64, from: u64| {
            (0..count).filter(|n| model.loses(from + n, side) == Some(true)).collect::<Vec<u64>>()
        };
        let residues = lost(period, preperiod.next_multiple_of(period));
        let initial = residues.iter().copied().eq(0..residues.len() as u64);
        let late = if initial {
            format!("n % {period} < {}", residues.len())
        } else {
            format!("n % {period} ∈ {}", list(residues))
        };
        repeating(&name(side), cycle, &format!("n ∈ {}", list(lost(preperiod, 0))), &late)
    };
    let set = |side: Side| {
        if amounts[side as usize].is_empty() { "([] : List Nat)".into() } else { list(&amounts[side as usize]) }
    };
    let (mut patterns, mut steps) = (String::new(), String::new());
    for &side in game.normal.sides() {
        let (own, other) = (side, game.after(side));
        patterns += &format!("abbrev {} (n : Nat) : Prop := {}\n\n", name(own), pattern(own).0).replace(" \n", "\n");
        steps += &format!(
            "  have step{own} := subtraction_step {misere} {} {} {} {preperiod} {most} {period} (by decide) (by decide +kernel)\n    {}\n    {} (by decide +kernel)\n  have takes{own} : ∀ t ∈ {}, 0 < t := by decide +kernel\n",
            set(own),
            name(own),
            name(other),
            pattern(own).1,
            pattern(other).1,
            set(own),
        );
    }
    let (statement, finish) = if game.normal.partizan {
        let moves = format!(
            "/-- A position is whether Left is to move, and the heap. -/\ndef Move : Bool × Nat → Bool × Nat → Prop\n  | (true, n), (false, m) => ∃ t ∈ {}, n = m + t\n  | (false, n), (true, m) => ∃ t ∈ {}, n = m + t\n  | _, _ => False",
            set(Side::Left),
            set(Side::Right)
        );
        (
            format!(
                "{moves}\n\n{patterns}def Pattern : Bool × Nat → Prop\n  | (true, n) => LeftLoses n\n  | (false, n) => RightLoses n\n\ndef Statement : Prop := ∀ p, {}",
                decides("p", "Pattern p", "Move")
            ),
            "  refine solved (·.2) Pattern ?_ ?_\n  · rintro ⟨_ | _, n⟩ ⟨_ | _, m⟩ move\n    · exact move.elim\n    · obtain ⟨t, allowed, _⟩ := move; have := takesRight t allowed; show m < n; omega\n    · obtain ⟨t, allowed, _⟩ := move; have := takesLeft t allowed; show m < n; omega\n    · exact move.elim\n  · rintro ⟨_ | _, n⟩\n    · exact (stepRight n).trans (by simp [Move, Pattern])\n    · exact (stepLeft n).trans (by simp [Move, Pattern])",
        )
    } else {
        (
            format!(
                "def Move (n m : Nat) : Prop := ∃ t ∈ {}, n = m + t\n\n{patterns}def Statement : Prop := ∀ n, {}",
                set(Side::Left),
                decides("n", "Pattern n", "Move")
            ),
            "  exact solved (fun n => n) Pattern (fun n m ⟨t, allowed, _⟩ => by have := takesLeft t allowed; omega)\n    fun n => (stepLeft n).trans (by simp [Move])",
        )
    };
    Ok(Theorem {
        lemmas: vec![PERIOD, include_str!("../../../lean/Subtraction.lean")],
        statement,
        proof: format!("set_option maxRecDepth 4000 in\ntheorem main : Statement := by\n{steps}{finish}"),
    })
}

fn octal(digits: &[u8], model: &Periodic) -> Result<Theorem, &'static str> {
    let cycle @ Cycle { period, preperiod } = model.cycle();
    let start = preperiod.max(1);
    (2 * (start + period) + digits.len() as u64 <= MAX_OCTAL_HEAPS).then_some(()).ok_or(TOO_LONG)?;
    let values = |from: u64, count: u64| {
        (from..from + count)
            .map(|heap| model.value(heap).and_then(|value| u8::try_from(value).ok()).ok_or(TOO_LONG))
            .collect::<Result<Vec<u8>, _>>()
    };
    let (early, late) = (list(values(0, preperiod)?), list(values(preperiod.next_multiple_of(period), period)?));
    let (definition, repeats) =
        repeating("G", cycle, &format!("{early}.getD n 0"), &format!("{late}.getD (n % {period}) 0"));
    let packed: String = values(0, start + period)?.iter().rev().map(|value| format!("{value:02x}")).collect();
    let statement = format!(
        "def code : List Nat := {}\n\ndef G (n : Nat) : Nat := {definition}\n\ndef Statement : Prop := ∀ heaps,\n  {}",
        list(digits),
        decides("heaps", "total G heaps = 0", "(Octal code)")
    );
    Ok(Theorem {
        lemmas: vec![PERIOD, XOR, include_str!("../../../lean/Octal.lean")],
        statement: statement.replace(" \n", "\n"),
        proof: format!(
            "theorem main : Statement :=\n  solved weight _ (octal_ends (by decide +kernel) (by decide)) <| sprague_grundy <|\n    octal_step {start} {period} 0x{packed} (by decide +kernel) (by decide)\n      {repeats}\n      (by decide +kernel) (by decide +kernel)"
        ),
    })
}
