//! The search over whole positions, as an arbiter.

use super::arbiter::{Arbiter, Sought};
use crate::budget::Pace;
use crate::error::Result;
use crate::rules::moves::{Each, Moves};
use crate::rules::number::Halt;
use crate::rules::position::{Position, Validator};
use crate::solve::certainty::Certainty;
use crate::solve::listing::{Listing, MAX_MOVES};
use crate::solve::oracle::parts;
use crate::solve::sums::tally::Tally;
use crate::syntax::position::Part;
use crate::table::whole::Whole;
use lastmove_check::{Int, Outcome, Side};

impl Arbiter for Whole<'_> {
    fn basis(&self) -> Certainty {
        Certainty::Computed
    }

    fn outcome(&mut self, position: &Position, mover: Side, pace: &Pace) -> Result<Outcome> {
        Whole::outcome(self, position, mover, pace)
    }

    fn moves(&mut self, position: &Position, sought: Sought, pace: &Pace) -> Listing {
        let (game, mut moves) = (self.game, Moves::<Int>::new(self.game));
        let most = match sought {
            Sought::Any => 1,
            Sought::Least => usize::MAX,
            Sought::All => MAX_MOVES,
        };
        let mut listing = Listing::new(position, most, pace, |index, heap, add| {
            let mut result = Ok(());
            let test = |heaps: &[Int], copies: &Int| {
                let option = parts(heaps, copies, heap.len());
                match self.outcome(&position.replace(index, heap, option.clone()), game.normal.after(game.first), pace)
                {
                    Ok(outcome) if outcome == Outcome::Won || add(option) => Ok(()),
                    other => {
                        result = other.map(drop);
                        Err(Halt::Done)
                    }
                }
            };
            match moves.generate(heap, game.first, pace, &mut Each(pace, test)) {
                Ok(_) | Err(Halt::Done) => result,
                Err(halt) => Err(moves.explain(halt, game, heap, pace)),
            }
        });
        match sought {
            Sought::Any => listing.stopped = listing.stopped.filter(|_| listing.moves.is_empty()),
            Sought::Least => listing
                .moves
                .sort_by_key(|change| game.stones(&[Part::one(change.heap.clone())]) - game.stones(&change.option)),
            Sought::All => {}
        }
        listing
    }

    fn count(&mut self, tally: &Tally, pace: &Pace) -> Result<[Int; 2]> {
        let (game, mut heaps) = (self.game, Vec::new());
        Validator::new(game, "")?.each_between(&tally.first, &tally.last, pace, |state| {
            heaps.push(Part::one(state));
            pace.fit(256 * heaps.len() as u128)
        })?;
        let (mut chosen, mut total, mut losing) = (vec![0; tally.heaps as usize], 0u64, 0u64);
        while !heaps.is_empty() {
            pace.tick(64)?;
            let position = Position(chosen.iter().map(|&heap| heaps[heap].clone()).collect());
            (total, losing) = (total + 1, losing + u64::from(self.outcome(&position, game.first, pace)?.is_lost()));
            let Some(place) = chosen.iter().position(|&heap| heap + 1 < heaps.len()) else { break };
            chosen[place] += 1;
            let restart = if tally.sorted { chosen[place] } else { 0 };
            chosen[..place].fill(restart);
        }
        Ok([total.into(), losing.into()])
    }
}
