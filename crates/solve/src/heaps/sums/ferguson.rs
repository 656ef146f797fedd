//! Misère play of a subtraction game (Ferguson). Take the nim-values of normal play. If one is 2 or more, a sum is lost
//! exactly when their XOR is 0; otherwise, when it is 1.

use super::nim::NimSums;
use super::tally::{all_sums, with_xor_zero};
use super::theory::{Chosen, Theory};
use crate::count::{Tally, Totals};
use crate::heaps::oracles::oracle::{Census, Goal, Oracle};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::{Int, Nimber, Outcome, Subject};
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::position::Position;
use lastmove_syntax::position::{Group, State};

pub struct Ferguson;

/// What decides the outcome of a sum.
#[derive(Default)]
pub struct Summary {
    xor: Nimber,
    /// How many heaps have a value of 2 or more, counted up to [`SEVERAL`].
    large_heaps: usize,
}

/// A move changes one heap, so two large heaps are as good as more: one of them stays.
const SEVERAL: usize = 2;

/// Up to [`SEVERAL`] heaps of the group whose value is 2 or more.
fn large_heaps(oracle: &mut dyn Oracle, heaps: &Group, pace: &Pace) -> Result<Vec<State>> {
    let mut large = Vec::new();
    for heap in oracle.candidates_for_large_values(heaps) {
        pace.tick(16)?;
        if oracle.value(&heap, pace)?.0 > Int::ONE {
            large.push(heap);
        }
        if large.len() == SEVERAL {
            break;
        }
    }
    Ok(large)
}

/// The largest heap of a position. Of equal ones it is the last.
fn largest_heap(position: &Position) -> Chosen {
    let parts = position.0.iter().enumerate();
    parts
        .filter_map(|(index, part)| Some((index, part.group.states().next()?)))
        .max_by_key(|(_, heap)| heap.clone())
}

/// The heap whose value is 2 or more, in a position that has just one.
fn only_large_heap(oracle: &mut dyn Oracle, position: &Position, pace: &Pace) -> Result<Chosen> {
    let mut found = None;
    for (index, part) in position.0.iter().enumerate() {
        if let Some(heap) = large_heaps(oracle, &part.group, pace)?.pop() {
            found.get_or_insert((index, heap));
        }
    }
    Ok(found)
}

impl Theory for Ferguson {
    type Value = Summary;

    fn applies(&self, game: &HeapGame, _: bool) -> bool {
        game.is_subtraction()
    }

    fn needs<'g>(&self, game: &'g HeapGame) -> (&'g HeapGame, Subject) {
        (game.in_normal_play(), Subject::Values)
    }

    fn value(&self, oracle: &mut dyn Oracle, heaps: &Group, pace: &Pace) -> Result<Summary> {
        Ok(Summary {
            xor: NimSums.value(oracle, heaps, pace)?,
            large_heaps: large_heaps(oracle, heaps, pace)?.len(),
        })
    }

    fn add(&self, sum: Summary, more: Summary, copies: &Int) -> Summary {
        let counted_copies = if copies.is_one() { 1 } else { SEVERAL };
        Summary {
            xor: NimSums.add(sum.xor, more.xor, copies),
            large_heaps: (sum.large_heaps + more.large_heaps * counted_copies).min(SEVERAL),
        }
    }

    fn outcome(&self, sum: &Summary) -> Outcome {
        let losing_xor = Int::from(sum.large_heaps == 0);
        Outcome::lost_if(sum.xor.0 == losing_xor)
    }

    fn goal(&self, sum: &Summary, heap: Summary) -> Goal {
        let others_are_small = sum.large_heaps == heap.large_heaps;
        let losing_xor = Nimber(others_are_small.into());
        Goal::Value(heap.xor ^ sum.xor.clone() ^ losing_xor)
    }

    fn heap_to_move(
        &self,
        oracle: &mut dyn Oracle,
        position: &Position,
        sum: &Summary,
        pace: &Pace,
    ) -> Result<Chosen> {
        match sum.large_heaps {
            // A heap of value 0 that has a move has one to the value 1, so the largest heap can change the XOR if any can.
            0 => Ok(largest_heap(position)),
            1 => only_large_heap(oracle, position, pace),
            _ => NimSums.heap_to_move(oracle, position, &sum.xor, pace),
        }
    }

    fn count(&self, oracle: &mut dyn Oracle, tally: &Tally, pace: &Pace) -> Result<Totals> {
        let census = oracle.census(Subject::Values, &tally.first, &tally.last, pace)?;
        // Where all values are 0 or 1, won and lost change places.
        let small: Census = census
            .range(..Int::from(2))
            .map(|(value, count)| (value.clone(), count.clone()))
            .collect();
        let pace = &pace.within(schedule::FINISHING);
        let lost_beyond_normal_play =
            all_sums(&small, tally, pace)? - 2 * with_xor_zero(&small, tally, pace)?;
        Ok(Totals::of(
            all_sums(&census, tally, pace)?,
            with_xor_zero(&census, tally, pace)? + lost_beyond_normal_play,
        ))
    }
}
