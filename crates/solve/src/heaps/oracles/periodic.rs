//! Answers from a proved period.

use super::oracle::{Answers, Census, Goal, Oracle, fullest_of, unknown_to_theorem};
use crate::heaps::oracles::oracle::scan_repeating;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{HeapTheorem, Int, Model, Nimber, Outcome, Periodic, Shape, Side, Subject};
use lastmove_prove::pattern::doubt::Evidence;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::ruleset::Repetition;
use lastmove_syntax::position::{Group, Part, State};
use std::sync::Arc;

/// The XOR of the values is kept for every this many heaps.
const STRIDE: u64 = 64;

struct Cyclic<'g> {
    game: &'g HeapGame,
    model: Arc<Periodic>,
    xors: Vec<u32>,
}

impl Answers for Periodic {
    fn oracle<'g>(
        self: Arc<Self>,
        game: &'g HeapGame,
        _: &HeapTheorem,
    ) -> Result<Box<dyn Oracle + 'g>> {
        Ok(Box::new(Cyclic {
            game,
            model: self,
            xors: vec![0],
        }))
    }
}

/// The heaps below `end` are those below the first result, and as many more periods as the second says.
fn fold(model: &Periodic, end: &Int) -> (u64, Int) {
    let rest = model.cycle().reduce(end);
    (rest, (end - rest) / model.cycle().period)
}

fn xor_below(model: &Periodic, xors: &mut Vec<u32>, end: &Int) -> u32 {
    let over = |heaps: std::ops::Range<u64>| {
        heaps.fold(0, |all, heap| {
            all ^ model.value_at(heap).unwrap_or_default().0
        })
    };
    let mut below = |end: u64| {
        for block in xors.len() as u64..=end / STRIDE {
            xors.push(xors[block as usize - 1] ^ over((block - 1) * STRIDE..block * STRIDE));
        }
        xors[(end / STRIDE) as usize] ^ over(end / STRIDE * STRIDE..end)
    };
    let (rest, periods) = fold(model, end);
    below(rest)
        ^ if periods % 2u8 == 1 {
            below(model.cycle().end()) ^ below(model.cycle().preperiod)
        } else {
            0
        }
}

fn periodic_census(
    model: &Periodic,
    class: impl Fn(u64) -> u32,
    first: &Int,
    last: &Int,
) -> Census {
    let ((start, skipped), (end, periods)) = (fold(model, first), fold(model, &(last + 1)));
    let stretches = [
        (start..end, Int::ONE),
        (end..start, Int::NEG_ONE),
        (
            model.cycle().preperiod..model.cycle().end(),
            periods - skipped,
        ),
    ];
    let mut census = Census::new();
    for (heaps, weight) in stretches
        .into_iter()
        .filter(|(_, weight)| !weight.is_zero())
    {
        let mut counts: Vec<u64> = Vec::new();
        for class in heaps.map(|heap| class(heap) as usize) {
            counts.resize(counts.len().max(class + 1), 0);
            counts[class] += 1;
        }
        counts
            .into_iter()
            .enumerate()
            .for_each(|(class, count)| *census.entry(class.into()).or_default() += &weight * count);
    }
    census
}

impl Evidence for Cyclic<'_> {}

impl Oracle for Cyclic<'_> {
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

    fn telling_heaps(&self, group: &Group) -> Box<dyn Iterator<Item = State>> {
        let Group::Run(low, high) = group else {
            return Box::new(group.states());
        };
        Box::new(
            Group::Run(
                low.clone(),
                (low + 2 * self.model.cycle().end()).min(high.clone()),
            )
            .states(),
        )
    }

    /// Far from both ends of a run, a heap's value and those of its options are as one period further up.
    fn heaps_with_all_amounts(&self, group: &Group) -> Box<dyn Iterator<Item = State>> {
        let reach = match &self.game.shape {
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
        let each = reach + 4 * self.model.cycle().end();
        match group {
            Group::Run(low, high) if high - low > &each * 2 => {
                let (top, bottom) = (
                    Group::Run(high - &each, high.clone()),
                    Group::Run(low.clone(), low + &each),
                );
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
        fullest_of(self.game, |receive| {
            scan_repeating(self, state, side, goal, Some(repetition), pace, receive)
        })
    }

    fn xor_of_run(&mut self, low: &Int, high: &Int, _: &Pace) -> Result<Nimber> {
        let [below, up_to] =
            [low, &(high + 1)].map(|end| xor_below(&self.model, &mut self.xors, end));
        Ok(Nimber((below ^ up_to).into()))
    }

    fn census(&mut self, of: Subject, first: &Int, last: &Int, _: &Pace) -> Result<Census> {
        let model = &*self.model;
        let class = |heap| {
            if of == Subject::Values {
                model.value_at(heap).unwrap_or_default().0
            } else {
                (model.outcome_at(heap, self.game.first) == Some(Outcome::Won)).into()
            }
        };
        Ok(periodic_census(model, class, first, last))
    }
}
