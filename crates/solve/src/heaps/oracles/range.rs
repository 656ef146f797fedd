//! Answers for `take a..b` from its formula, whatever the size of a and b.

use super::oracle::{Answers, Census, Collector, Goal, Oracle, unknown_to_theorem};
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::int::modulo;
use lastmove_check::{HeapTheorem, Int, Nimber, Outcome, Range, Side, Subject};
use lastmove_prove::pattern::doubt::Evidence;
use lastmove_rules::heaps::HeapGame;
use lastmove_syntax::position::{Group, Part, State};
use std::sync::Arc;

const MAX_VALUES: u32 = 1 << 22;

struct Blocks<'g> {
    game: &'g HeapGame,
    least: Int,
    period: Int,
    lost: Int,
}

impl Answers for Range {
    fn oracle<'g>(
        self: Arc<Self>,
        game: &'g HeapGame,
        _: &HeapTheorem,
    ) -> Result<Box<dyn Oracle + 'g>> {
        let (least, period) = self.constants().ok_or_else(unknown_to_theorem)?;
        Ok(Box::new(Blocks {
            game,
            least: least.clone(),
            period,
            lost: self.lost_value().into(),
        }))
    }
}

impl Blocks<'_> {
    /// The remainders that have this nim-value.
    fn block(&self, value: &Int) -> std::ops::Range<Int> {
        (value * &self.least).min(self.period.clone())
            ..((value + Int::ONE) * &self.least).min(self.period.clone())
    }

    /// The heaps from `low` to `high` whose remainders lie in the block.
    fn heaps(
        &self,
        block: std::ops::Range<Int>,
        low: &Int,
        high: Int,
    ) -> impl Iterator<Item = Int> + use<> {
        let period = self.period.clone();
        let from = move |heap: Int| {
            if block.contains(&(&heap % &period)) {
                Some(heap)
            } else {
                (!block.is_empty()).then(|| modulo(&(&block.start - &heap), &period) + heap)
            }
        };
        std::iter::successors(from(low.clone()), move |heap| from(heap + 1))
            .take_while(move |heap| *heap <= high)
    }

    fn xor_below(&self, end: &Int) -> Int {
        let within_period = |end: &Int| {
            let (blocks, rest) = (end / &self.least, end % &self.least);
            let below: Int =
                [Int::ZERO, &blocks - 1, Int::ONE, blocks.clone()][&blocks % 4usize].clone();
            (below * (&self.least % 2u8)) ^ (blocks * (rest % 2u8))
        };
        within_period(&(end % &self.period))
            ^ (within_period(&self.period) * (end / &self.period % 2u8))
    }
}

impl Evidence for Blocks<'_> {}

impl Oracle for Blocks<'_> {
    fn game(&self) -> &HeapGame {
        self.game
    }

    fn value(&mut self, state: &[Int], _: &Pace) -> Result<Nimber> {
        Ok(Nimber(&state[0] % &self.period / &self.least))
    }

    fn outcome(&mut self, state: &[Int], _: Side, pace: &Pace) -> Result<Outcome> {
        Ok(Outcome::lost_if(self.value(state, pace)?.0 == self.lost))
    }

    fn telling_heaps(&self, group: &Group) -> Box<dyn Iterator<Item = State>> {
        let Group::Run(low, high) = group else {
            return Box::new(group.states());
        };
        Box::new(
            self.heaps(
                self.block(&2.into()).start..self.period.clone(),
                low,
                high.clone(),
            )
            .map(|heap| [heap].into()),
        )
    }

    fn xor_of_run(&mut self, low: &Int, high: &Int, _: &Pace) -> Result<Nimber> {
        Ok(Nimber(self.xor_below(low) ^ self.xor_below(&(high + 1))))
    }

    fn census(&mut self, of: Subject, first: &Int, last: &Int, _: &Pace) -> Result<Census> {
        let count = |value: &Int| {
            let block = self.block(value);
            let below = |end: &Int| {
                end / &self.period * (&block.end - &block.start)
                    + (end % &self.period).clamp(block.start.clone(), block.end.clone())
            };
            below(&(last + 1)) - below(first)
        };
        if of == Subject::Outcomes {
            return Ok([
                (Int::ZERO, count(&self.lost)),
                (Int::ONE, last + 1 - first - count(&self.lost)),
            ]
            .into());
        }
        let largest = u32::try_from(last.min(&self.period) / &self.least)
            .ok()
            .filter(|&largest| largest < MAX_VALUES);
        Ok((0..=largest
            .ok_or_else(|| Error::undecided("the nim-values are too many to count by"))?)
            .map(|value| (value.into(), count(&value.into())))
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
        let block = self.block(if let Goal::Value(value) = goal {
            &value.0
        } else {
            &self.lost
        });
        let lowest = (&state[0] + &self.least - &self.period).max(Int::ZERO);
        self.heaps(block, &lowest, &state[0] - &self.least)
            .all(|heap| receive(vec![Part::one([heap].into())]));
        Ok(())
    }

    fn least_option(
        &mut self,
        state: &[Int],
        _: Side,
        goal: &Goal,
        _: &Pace,
    ) -> Result<Option<Vec<Part>>> {
        let (block, top) = (
            self.block(if let Goal::Value(value) = goal {
                &value.0
            } else {
                &self.lost
            }),
            &state[0] - &self.least,
        );
        let remainder = modulo(&top, &self.period);
        let heap = if block.contains(&remainder) {
            top
        } else {
            top - modulo(&(remainder - &block.end + 1), &self.period)
        };
        let is_option = !block.is_empty()
            && heap >= Int::ZERO
            && &state[0] - &heap <= &self.period - &self.least;
        Ok(is_option.then(|| vec![Part::one([heap].into())]))
    }
}
