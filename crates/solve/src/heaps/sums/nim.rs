//! In normal play a sum is lost exactly when the XOR of its nim-values is 0 (Sprague and Grundy).

use super::tally::{all_sums, with_xor_zero};
use super::theory::{Chosen, Theory};
use crate::count::{Tally, Totals};
use crate::heaps::oracles::oracle::{Goal, Oracle};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::{Int, Nimber, Outcome, Subject, int};
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::position::Position;
use lastmove_syntax::position::{Group, Part};

pub struct NimSums;

/// Whether a nim-value has a 1 at the place of the highest bit of `sum`.
fn has_highest_bit_of(sum: &Nimber, value: Nimber) -> bool {
    (value.0 >> (int::bits(&sum.0) - 1)) % 2u8 == 1
}

/// Halves a run whose XOR has the highest bit of `sum`, down to one heap whose value has it.
fn bisect_run(
    oracle: &mut dyn Oracle,
    mut low: Int,
    mut high: Int,
    sum: &Nimber,
    pace: &Pace,
) -> Result<Int> {
    while low < high {
        pace.check()?;
        let middle: Int = (&low + &high) / 2;
        if has_highest_bit_of(sum, oracle.xor_of_run(&low, &middle, pace)?) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    Ok(low)
}

impl Theory for NimSums {
    type Value = Nimber;

    fn applies(&self, game: &HeapGame, _: bool) -> bool {
        game.normal.has_values()
    }

    fn needs<'g>(&self, game: &'g HeapGame) -> (&'g HeapGame, Subject) {
        (game, Subject::Values)
    }

    fn value(&self, oracle: &mut dyn Oracle, heaps: &Group, pace: &Pace) -> Result<Nimber> {
        match heaps {
            Group::One(state) => oracle.value(state, pace),
            Group::Run(low, high) => oracle.xor_of_run(low, high, pace),
        }
    }

    fn add(&self, sum: Nimber, more: Nimber, copies: &Int) -> Nimber {
        if copies % 2u8 == 1 { sum ^ more } else { sum }
    }

    fn outcome(&self, sum: &Nimber) -> Outcome {
        sum.outcome()
    }

    fn goal(&self, sum: &Nimber, heap: Nimber) -> Goal {
        Goal::Value(heap ^ sum.clone())
    }

    /// A heap whose value has the highest bit of the sum.
    fn heap_to_move(
        &self,
        oracle: &mut dyn Oracle,
        position: &Position,
        sum: &Nimber,
        pace: &Pace,
    ) -> Result<Chosen> {
        for (index, Part { group, .. }) in position.0.iter().enumerate() {
            pace.tick(16)?;
            if !has_highest_bit_of(sum, self.value(oracle, group, pace)?) {
                continue;
            }
            let heap = match group.clone() {
                Group::One(state) => state,
                Group::Run(low, high) => [bisect_run(oracle, low, high, sum, pace)?].into(),
            };
            return Ok(Some((index, heap)));
        }
        Ok(None)
    }

    fn count(&self, oracle: &mut dyn Oracle, tally: &Tally, pace: &Pace) -> Result<Totals> {
        let counted_directly = oracle.sums_of_value_zero(tally, pace);
        // Outcomes are cheaper to count by, and will do unless values must be added.
        let of = if tally.heaps == 1 || counted_directly.is_some() {
            Subject::Outcomes
        } else {
            Subject::Values
        };
        let census = oracle.census(of, &tally.first, &tally.last, pace)?;
        let pace = &pace.within(schedule::FINISHING);
        let all = all_sums(&census, tally, pace)?;
        let lost = match counted_directly {
            Some(lost) => lost,
            None => with_xor_zero(&census, tally, pace)?,
        };
        Ok(Totals::of(all, lost))
    }
}
