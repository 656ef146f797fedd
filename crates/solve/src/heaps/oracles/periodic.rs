//! Answers from a proved period.
//!
//! The heaps below any number are an initial stretch, which ends within the first period, and some whole periods. So a
//! count or an XOR over any run of heaps needs only the values up to the end of the first period.

use super::oracle::{
    Answers, Census, Goal, Oracle, option_with_most_stones, scan_repeating, unknown_to_theorem,
};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{HeapTheorem, Int, Model, Nimber, Outcome, Periodic, Shape, Side, Subject};
use lastmove_prove::pattern::doubt::Evidence;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::ruleset::Repetition;
use lastmove_syntax::position::{Group, Part, State};
use std::ops::Range;
use std::sync::Arc;

/// The XOR of the values is kept for every this many heaps. That takes little memory, and leaves few values to add.
const STRIDE: u64 = 64;

struct PeriodicOracle<'g> {
    game: &'g HeapGame,
    model: Arc<Periodic>,
    /// Entry i is the XOR of the nim-values of the heaps below i · [`STRIDE`]. It grows as it is needed.
    xors: Vec<u32>,
}

impl Answers for Periodic {
    fn oracle<'g>(
        self: Arc<Self>,
        game: &'g HeapGame,
        _: &HeapTheorem,
    ) -> Result<Box<dyn Oracle + 'g>> {
        Ok(Box::new(PeriodicOracle {
            game,
            model: self,
            xors: vec![0],
        }))
    }
}

/// The heaps below some number have the values of those below `end`, and of so many more periods.
struct Reduced {
    end: u64,
    periods: Int,
}

impl Reduced {
    fn of(model: &Periodic, end: &Int) -> Reduced {
        let reduced = model.cycle().reduce(end);
        Reduced {
            end: reduced,
            periods: (end - reduced) / model.cycle().period,
        }
    }
}

impl PeriodicOracle<'_> {
    /// The XOR of the nim-values of the heaps below `end`. Whole periods cancel in pairs.
    fn xor_below(&mut self, end: &Int) -> u32 {
        let reduced = Reduced::of(&self.model, end);
        let mut xor = self.xor_below_small(reduced.end);
        if reduced.periods % 2u8 == 1 {
            xor ^= self.xor_below_small(self.model.cycle().end());
            xor ^= self.xor_below_small(self.model.cycle().preperiod);
        }
        xor
    }

    /// As [`Self::xor_below`], for an `end` that is not past the first period.
    fn xor_below_small(&mut self, end: u64) -> u32 {
        let strides = end / STRIDE;
        for stride in self.xors.len() as u64..=strides {
            let more = self.xor_over((stride - 1) * STRIDE..stride * STRIDE);
            self.xors.push(self.xors[stride as usize - 1] ^ more);
        }
        self.xors[strides as usize] ^ self.xor_over(strides * STRIDE..end)
    }

    /// The XOR of the nim-values of these heaps, one by one.
    fn xor_over(&self, heaps: Range<u64>) -> u32 {
        let model = &*self.model;
        heaps.fold(0, |xor, heap| {
            xor ^ model.value_at(heap).unwrap_or_default().0
        })
    }
}

/// Counts the heaps from `first` to `last` by their classes, which must repeat with the model's period.
fn periodic_census(
    model: &Periodic,
    class_of: impl Fn(u64) -> u32,
    first: &Int,
    last: &Int,
) -> Census {
    let before = Reduced::of(model, first);
    let through = Reduced::of(model, &(last + 1));
    let first_period = model.cycle().preperiod..model.cycle().end();
    // The difference of the two. At most one of the first two stretches has any heaps.
    let stretches = [
        (before.end..through.end, Int::ONE),
        (through.end..before.end, Int::NEG_ONE),
        (first_period, through.periods - before.periods),
    ];
    let mut census = Census::new();
    for (heaps, weight) in stretches {
        if weight.is_zero() {
            continue;
        }
        let mut counts: Vec<u64> = Vec::new();
        for heap in heaps {
            let class = class_of(heap) as usize;
            counts.resize(counts.len().max(class + 1), 0);
            counts[class] += 1;
        }
        for (class, count) in counts.into_iter().enumerate() {
            *census.entry(class.into()).or_default() += &weight * count;
        }
    }
    census
}

impl Evidence for PeriodicOracle<'_> {}

impl Oracle for PeriodicOracle<'_> {
    fn game(&self) -> &HeapGame {
        self.game
    }

    fn value(&mut self, state: &[Int], _: &Pace) -> Result<Nimber> {
        self.model.value(state).ok_or_else(unknown_to_theorem)
    }

    fn outcome(&mut self, state: &[Int], side: Side, _: &Pace) -> Result<Outcome> {
        self.model
            .outcome(state, side)
            .ok_or_else(unknown_to_theorem)
    }

    fn quick_outcome(&mut self, state: &[i64], side: Side) -> Option<Outcome> {
        let cycle = self.model.cycle();
        let heap = u64::try_from(state[0]).ok()?;
        let past_preperiod = heap.saturating_sub(cycle.preperiod);
        let reduced = heap - past_preperiod + past_preperiod % cycle.period;
        self.model.outcome_at(reduced, side)
    }

    /// The start of a run, long enough to pass the preperiod and hold the period twice.
    fn candidates_for_large_values(&self, group: &Group) -> Box<dyn Iterator<Item = State>> {
        let Group::Run(low, high) = group else {
            return Box::new(group.states());
        };
        let last = (low + 2 * self.model.cycle().end()).min(high.clone());
        Box::new(Group::Run(low.clone(), last).states())
    }

    /// Far from both ends of a run, a heap's value and those of its options are as one period further up.
    fn heaps_with_all_amounts(&self, group: &Group) -> Box<dyn Iterator<Item = State>> {
        let largest_amount = match &self.game.shape {
            Shape::Subtraction(takes) => takes
                .iter()
                .flatten()
                .map(|(_, most)| most.clone())
                .max()
                .unwrap_or_default(),
            Shape::Code { digits, .. } => digits.len().into(),
            Shape::Other => return Box::new(group.states()),
        };
        // A move leaves up to three heaps, each of which may have to pass the preperiod.
        let margin = largest_amount + 4 * self.model.cycle().end();
        match group {
            Group::Run(low, high) if high - low > &margin * 2 => {
                let top = Group::Run(high - &margin, high.clone());
                let bottom = Group::Run(low.clone(), low + &margin);
                Box::new(top.states().chain(bottom.states()))
            }
            _ => Box::new(group.states()),
        }
    }

    /// In a long progression of moves, those past the first period from either end only repeat the values.
    fn least_option(
        &mut self,
        state: &[Int],
        side: Side,
        goal: &Goal,
        pace: &Pace,
    ) -> Result<Option<Vec<Part>>> {
        let repetition = Repetition {
            depth: self.model.cycle().end().into(),
            wants_repeats: false,
        };
        option_with_most_stones(self.game, |receive| {
            scan_repeating(self, state, side, goal, Some(repetition), pace, receive)
        })
    }

    fn xor_of_run(&mut self, low: &Int, high: &Int, _: &Pace) -> Result<Nimber> {
        let xor = self.xor_below(low) ^ self.xor_below(&(high + 1));
        Ok(Nimber(xor.into()))
    }

    fn census(&mut self, of: Subject, first: &Int, last: &Int, _: &Pace) -> Result<Census> {
        let model = &*self.model;
        let class_of = |heap| {
            if of == Subject::Values {
                model.value_at(heap).unwrap_or_default().0
            } else {
                (model.outcome_at(heap, self.game.first) == Some(Outcome::Won)).into()
            }
        };
        Ok(periodic_census(model, class_of, first, last))
    }
}
