//! Answers for `take a..b` from its formula, whatever the size of a and b.
//!
//! The heap n has the nim-value ⌊(n mod (a + b)) / a⌋. So a period is cut into *blocks* of a heaps with one value, of
//! which the last may be shorter. For `take 2..5` the values are 0 0 1 1 2 2 3, again and again.

use super::oracle::{Answers, Census, Collector, Goal, Oracle, unknown_to_theorem};
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::int::modulo;
use lastmove_check::{HeapTheorem, Int, Nimber, Outcome, Range, Side, Subject};
use lastmove_prove::pattern::doubt::Evidence;
use lastmove_rules::heaps::HeapGame;
use lastmove_syntax::position::{Group, Part, State};
use std::sync::Arc;

/// A census holds an entry in memory for each nim-value, so it is refused if there are more.
const MAX_VALUES: u32 = 1 << 22;

struct RangeOracle<'g> {
    game: &'g HeapGame,
    /// The least amount, a, which is the length of a block.
    least: Int,
    /// a + b.
    period: Int,
    /// The nim-value of the heaps that are lost.
    lost: Int,
}

impl Answers for Range {
    fn oracle<'g>(
        self: Arc<Self>,
        game: &'g HeapGame,
        _: &HeapTheorem,
    ) -> Result<Box<dyn Oracle + 'g>> {
        let (least, period) = self.constants().ok_or_else(unknown_to_theorem)?;
        Ok(Box::new(RangeOracle {
            game,
            least: least.clone(),
            period,
            lost: self.lost_value().into(),
        }))
    }
}

impl RangeOracle<'_> {
    /// The remainders that have this nim-value.
    fn block(&self, value: &Int) -> std::ops::Range<Int> {
        let start = (value * &self.least).min(self.period.clone());
        let end = ((value + Int::ONE) * &self.least).min(self.period.clone());
        start..end
    }

    /// The heaps from `low` to `high` whose remainders lie in the block.
    fn heaps(
        &self,
        block: std::ops::Range<Int>,
        low: &Int,
        high: Int,
    ) -> impl Iterator<Item = Int> + use<> {
        let period = self.period.clone();
        let first_from = move |heap: Int| {
            if block.is_empty() {
                None
            } else if block.contains(&(&heap % &period)) {
                Some(heap)
            } else {
                Some(modulo(&(&block.start - &heap), &period) + heap)
            }
        };
        std::iter::successors(first_from(low.clone()), move |heap| first_from(heap + 1))
            .take_while(move |heap| *heap <= high)
    }

    /// The XOR of the nim-values of the heaps below `end`. Whole periods cancel in pairs.
    fn xor_below(&self, end: &Int) -> Int {
        let of_last_period = self.xor_within_period(&(end % &self.period));
        let of_periods = self.xor_within_period(&self.period) * (end / &self.period % 2u8);
        of_last_period ^ of_periods
    }

    /// As [`Self::xor_below`], for an `end` that is at most the period. Heaps of one block cancel in pairs.
    fn xor_within_period(&self, end: &Int) -> Int {
        let whole_blocks = end / &self.least;
        let rest = end % &self.least;
        let of_whole_blocks = xor_of_numbers_below(&whole_blocks) * (&self.least % 2u8);
        of_whole_blocks ^ (whole_blocks * (rest % 2u8))
    }

    /// How many heaps from `first` to `last` have this nim-value.
    fn count_with_value(&self, value: &Int, first: &Int, last: &Int) -> Int {
        let block = self.block(value);
        // This is too large by the start of the block, which cancels in the difference.
        let below = |end: &Int| {
            end / &self.period * (&block.end - &block.start)
                + (end % &self.period).clamp(block.start.clone(), block.end.clone())
        };
        below(&(last + 1)) - below(first)
    }
}

/// 0 ^ 1 ^ … ^ (end − 1). Each four numbers from a multiple of 4 cancel.
fn xor_of_numbers_below(end: &Int) -> Int {
    match end % 4usize {
        0 => Int::ZERO,
        1 => end - 1,
        2 => Int::ONE,
        _ => end.clone(),
    }
}

impl Evidence for RangeOracle<'_> {}

impl Oracle for RangeOracle<'_> {
    fn game(&self) -> &HeapGame {
        self.game
    }

    fn value(&mut self, state: &[Int], _: &Pace) -> Result<Nimber> {
        Ok(Nimber(&state[0] % &self.period / &self.least))
    }

    fn outcome(&mut self, state: &[Int], _: Side, pace: &Pace) -> Result<Outcome> {
        Ok(Outcome::lost_if(self.value(state, pace)?.0 == self.lost))
    }

    fn candidates_for_large_values(&self, group: &Group) -> Box<dyn Iterator<Item = State>> {
        let Group::Run(low, high) = group else {
            return Box::new(group.states());
        };
        let with_large_values = self.block(&2.into()).start..self.period.clone();
        let heaps = self.heaps(with_large_values, low, high.clone());
        Box::new(heaps.map(|heap| [heap].into()))
    }

    fn xor_of_run(&mut self, low: &Int, high: &Int, _: &Pace) -> Result<Nimber> {
        Ok(Nimber(self.xor_below(low) ^ self.xor_below(&(high + 1))))
    }

    fn census(&mut self, of: Subject, first: &Int, last: &Int, _: &Pace) -> Result<Census> {
        if of == Subject::Outcomes {
            let lost = self.count_with_value(&self.lost, first, last);
            let won = last + 1 - first - &lost;
            return Ok([(Int::ZERO, lost), (Int::ONE, won)].into());
        }
        let largest = match u32::try_from(last.min(&self.period) / &self.least) {
            Ok(largest) if largest < MAX_VALUES => largest,
            _ => return Err(Error::undecided("the nim-values are too many to count by")),
        };
        Ok((0..=largest)
            .map(|value| {
                (
                    value.into(),
                    self.count_with_value(&value.into(), first, last),
                )
            })
            .collect())
    }

    fn options(
        &mut self,
        state: &[Int],
        _: Side,
        goal: &Goal,
        _: &Pace,
        receive: Collector,
    ) -> Result<()> {
        let block = self.block(goal.value_or(&self.lost));
        let lowest = (&state[0] + &self.least - &self.period).max(Int::ZERO);
        let highest = &state[0] - &self.least;
        for heap in self.heaps(block, &lowest, highest) {
            if !receive(vec![Part::one([heap].into())]) {
                break;
            }
        }
        Ok(())
    }

    fn least_option(
        &mut self,
        state: &[Int],
        _: Side,
        goal: &Goal,
        _: &Pace,
    ) -> Result<Option<Vec<Part>>> {
        let block = self.block(goal.value_or(&self.lost));
        if block.is_empty() {
            return Ok(None);
        }
        let highest = &state[0] - &self.least;
        let remainder = modulo(&highest, &self.period);
        let heap = if block.contains(&remainder) {
            highest
        } else {
            // Go down to the last heap of the block.
            highest - modulo(&(remainder - &block.end + 1), &self.period)
        };
        let largest_amount = &self.period - &self.least;
        if heap < Int::ZERO || &state[0] - &heap > largest_amount {
            return Ok(None);
        }
        Ok(Some(vec![Part::one([heap].into())]))
    }
}
