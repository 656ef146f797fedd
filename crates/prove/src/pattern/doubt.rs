//! Tries to refute a conjecture before it is shown: by the rules at far heaps, and by whatever has been computed.

use super::conjecture::{Conjecture, LEAST_HEAPS, Regularity};
use super::sample::Sample;
use lastmove_base::pace::Pace;
use lastmove_check::{HeapTheorem, Int, Nimber, Side, Subject};
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::heaps::moves::{Each, Moves};
use lastmove_rules::number::Halt;
use lastmove_rules::validator::Validator;
use lastmove_tables::heaps::entry::Fact;
use std::collections::BTreeSet;

/// A preperiod may fill one part in so many of the table. Many games have ever longer runs of one value, and a table
/// often ends in one.
const PREPERIOD_PARTS: u64 = 8;
/// The options of all far heaps together may leave this many heaps, which takes a few milliseconds.
const MAX_HEAPS_LEFT: usize = 1 << 15;

/// Far heaps stay below this, so that their neighbours and successors fit 64 bits.
const FURTHEST: u64 = 1 << 60;

/// Heaps, each with something that is known of it.
pub type Facts<'a> = Box<dyn Iterator<Item = (u64, Fact)> + 'a>;

/// Work that has left facts about the heaps of a game with one coordinate.
pub trait Evidence {
    fn facts(&self) -> Facts<'_> {
        Box::new(std::iter::empty())
    }
}

impl Evidence for Sample {
    fn facts(&self) -> Facts<'_> {
        let positions = (0..)
            .zip(&self.entries)
            .filter_map(|(heap, &entry)| Some((heap, entry?)));
        Box::new(positions.flat_map(|(heap, entry)| entry.facts().map(|fact| (heap, fact))))
    }
}

impl Evidence for HeapTheorem {
    /// The outcomes of heaps beyond the shortest table, in a game in which each number is a heap.
    fn facts(&self) -> Facts<'_> {
        if self.game().coordinates.len() != 1 || self.game().domain.is_some() {
            return Box::new(std::iter::empty());
        }
        Box::new(far_heaps(LEAST_HEAPS as u64).filter_map(|heap| {
            let outcome = self.model().outcome(&[heap.into()], Side::Left)?;
            Some((heap, Fact::Outcome(Side::Left, outcome)))
        }))
    }
}

/// A few neighbours each, ever further from the end of a table, and then round numbers, where rules often change.
fn far_heaps(end: u64) -> impl Iterator<Item = u64> {
    let rising = std::iter::successors(Some(end), |heap| {
        Some(heap + heap / 2).filter(|&next| next < FURTHEST)
    });
    let round = [2u64, 10]
        .into_iter()
        .flat_map(|base| (1..).map_while(move |power| base.checked_pow(power)))
        .filter(move |heap| (end..FURTHEST).contains(heap));
    rising.chain(round).flat_map(|heap| heap - 1..heap + 2)
}

impl Conjecture {
    /// Whether the table is good evidence, and no far heap is at odds with what the conjecture says of its options.
    pub fn is_credible(&self, game: &HeapGame, pace: &Pace) -> bool {
        if let Regularity::Progression(progression) = &self.law
            && PREPERIOD_PARTS * progression.cycle.preperiod > self.held_below as u64
        {
            return false;
        }
        let Ok(validator) = Validator::new(game, "") else {
            return false;
        };
        let mut moves = Moves::<Int>::new(game);
        let mut allowance = MAX_HEAPS_LEFT;
        for heap in far_heaps(self.held_below as u64) {
            let Ok(Some(heap)) = validator.complete(&[heap.into()]) else {
                continue;
            };
            for &side in game.normal.sides() {
                let mut options = BTreeSet::new();
                let note = |heaps: &[Int], copies: &Int| {
                    allowance = allowance
                        .checked_sub(heaps.len().max(2))
                        .ok_or(Halt::Beyond)?;
                    let value = self.value_of_sum(game, heaps, copies, game.normal.after(side));
                    options.insert(value.ok_or(Halt::Done)?);
                    Ok(())
                };
                match moves.generate(&heap, side, pace, &mut Each(pace, note)) {
                    Ok(has_move) if self.disagrees(game, &heap, side, has_move, &options) => {
                        return false;
                    }
                    Err(Halt::Beyond | Halt::Stopped) => return true,
                    _ => {}
                }
            }
        }
        true
    }

    /// Whether what it says of a heap is at odds with what it says of that heap's options.
    fn disagrees(
        &self,
        game: &HeapGame,
        heap: &[Int],
        side: Side,
        has_move: bool,
        options: &BTreeSet<Int>,
    ) -> bool {
        let Some(said) = self.value_of_sum(game, heap, &Int::ONE, side) else {
            return false;
        };
        let mut mex = Int::ZERO;
        while options.contains(&mex) {
            mex += 1;
        }
        match self.of {
            Subject::Values => said != mex,
            Subject::Outcomes => {
                Nimber(said).outcome() != game.normal.convention.outcome(has_move, !mex.is_zero())
            }
        }
    }

    /// The nim-value that it gives to so many copies of these heaps. For outcomes it is 0 if `side` loses them, and else 1.
    fn value_of_sum(
        &self,
        game: &HeapGame,
        heaps: &[Int],
        copies: &Int,
        side: Side,
    ) -> Option<Int> {
        match (self.of, heaps) {
            (Subject::Values, _) => heaps.iter().try_fold(Int::ZERO, |nim_sum, heap| {
                Some(nim_sum ^ (self.entry(heap)?.value()? * (copies % 2u8)))
            }),
            (Subject::Outcomes, []) => Some((game.normal.convention.without_move() as u8).into()),
            (Subject::Outcomes, [heap]) if copies.is_one() => Some(self.entry(heap)?.number(side)),
            (Subject::Outcomes, _) => None,
        }
    }

    /// Whether it fits all the facts. It is not trusted if there is no time to go through them.
    pub fn fits(&self, evidence: &dyn Evidence, pace: &Pace) -> bool {
        evidence.facts().all(|(heap, fact)| {
            self.small_entry(heap).is_none_or(|entry| entry.fits(fact)) && pace.tick(1).is_ok()
        })
    }
}
