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

/// The XOR, and how many heaps have a value of 2 or more, counted up to two.
type Standing = (Nimber, usize);

fn large_heaps(oracle: &mut dyn Oracle, heaps: &Group, pace: &Pace) -> Result<Vec<State>> {
    let telling = oracle.telling_heaps(heaps);
    let is_large = |heap: State| {
        let value = pace.tick(16).and_then(|()| oracle.value(&heap, pace));
        value
            .map(|value| (value.0 > Int::ONE).then_some(heap))
            .transpose()
    };
    telling.filter_map(is_large).take(2).collect()
}

impl Theory for Ferguson {
    type Value = Standing;

    fn applies(&self, game: &HeapGame, _: bool) -> bool {
        game.is_subtraction()
    }

    fn needs<'g>(&self, game: &'g HeapGame) -> (&'g HeapGame, Subject) {
        (game.in_normal_play(), Subject::Values)
    }

    fn value(&self, oracle: &mut dyn Oracle, heaps: &Group, pace: &Pace) -> Result<Standing> {
        Ok((
            NimSums.value(oracle, heaps, pace)?,
            large_heaps(oracle, heaps, pace)?.len(),
        ))
    }

    fn add(&self, sum: Standing, more: Standing, copies: &Int) -> Standing {
        (
            NimSums.add(sum.0, more.0, copies),
            (sum.1 + more.1 * if copies.is_one() { 1 } else { 2 }).min(2),
        )
    }

    fn outcome(&self, (xor, large): &Standing) -> Outcome {
        Outcome::lost_if(xor.0 == (*large == 0).into())
    }

    fn goal(&self, sum: &Standing, heap: Standing) -> Goal {
        Goal::Value(heap.0 ^ sum.0.clone() ^ Nimber((sum.1 == heap.1).into()))
    }

    fn heap_to_move(
        &self,
        oracle: &mut dyn Oracle,
        position: &Position,
        sum: &Standing,
        pace: &Pace,
    ) -> Result<Chosen> {
        let mut parts = position.0.iter().enumerate();
        match sum.1 {
            // A heap of value 0 that has a move has one to the value 1, so the largest heap can change the XOR if any can.
            0 => Ok(parts
                .filter_map(|(index, part)| Some((index, part.group.states().next()?)))
                .max_by_key(|(_, heap)| heap.clone())),
            1 => parts.try_fold(None, |found: Chosen, (index, part)| {
                Ok(found.or(large_heaps(oracle, &part.group, pace)?
                    .pop()
                    .map(|heap| (index, heap))))
            }),
            _ => NimSums.heap_to_move(oracle, position, &sum.0, pace),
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
        let changed = all_sums(&small, tally, pace)? - 2 * with_xor_zero(&small, tally, pace)?;
        Ok(Totals::of(
            all_sums(&census, tally, pace)?,
            with_xor_zero(&census, tally, pace)? + changed,
        ))
    }
}
