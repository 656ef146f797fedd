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

    /// One whose value has the highest bit of the sum. A run is halved towards it.
    fn heap_to_move(
        &self,
        oracle: &mut dyn Oracle,
        position: &Position,
        sum: &Nimber,
        pace: &Pace,
    ) -> Result<Chosen> {
        let has_bit = |value: Nimber| (value.0 >> (int::bits(&sum.0) - 1)) % 2u8 == 1;
        for (index, Part { group, .. }) in position.0.iter().enumerate() {
            pace.tick(16)?;
            match group.clone() {
                _ if !has_bit(self.value(oracle, group, pace)?) => {}
                Group::One(state) => return Ok(Some((index, state))),
                Group::Run(mut low, mut high) => {
                    while low < high {
                        pace.check()?;
                        let middle: Int = (&low + &high) / 2;
                        if has_bit(oracle.xor_of_run(&low, &middle, pace)?) {
                            high = middle
                        } else {
                            low = middle + 1
                        }
                    }
                    return Ok(Some((index, [low].into())));
                }
            }
        }
        Ok(None)
    }

    fn count(&self, oracle: &mut dyn Oracle, tally: &Tally, pace: &Pace) -> Result<Totals> {
        let direct = oracle.sums_of_value_zero(
            tally.heaps as usize,
            tally.sorted,
            [&tally.first, &tally.last],
            pace,
        );
        let of = if tally.heaps == 1 || direct.is_some() {
            Subject::Outcomes
        } else {
            Subject::Values
        };
        let (census, pace) = (
            oracle.census(of, &tally.first, &tally.last, pace)?,
            &pace.within(schedule::FINISHING),
        );
        Ok(Totals::of(
            all_sums(&census, tally, pace)?,
            direct.map_or_else(|| with_xor_zero(&census, tally, pace), Ok)?,
        ))
    }
}
