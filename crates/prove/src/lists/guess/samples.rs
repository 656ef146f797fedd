//! Small positions with their exact outcomes, which each guess has to fit.

use super::lists::ListMaker;
use super::rule::ListRule;
use lastmove_base::error::{Error, ErrorKind, Result};
use lastmove_base::pace::Pace;
use lastmove_check::Side;
use lastmove_rules::lists::rulebook::Rulebook;
use lastmove_rules::lists::state::ListState;
use lastmove_tables::search::PartSearch;
use lastmove_tables::search::payoffs::{Payoff, Payoffs};
use rustc_hash::FxHashSet;

/// So many random lists of one size.
pub struct Batch {
    pub longest: usize,
    pub largest: i64,
    pub draws: usize,
}

/// A search has to solve these, so the longer lists have the smaller entries.
const BATCHES: [Batch; 7] = [
    Batch {
        longest: 2,
        largest: 4,
        draws: 60,
    },
    Batch {
        longest: 4,
        largest: 3,
        draws: 150,
    },
    Batch {
        longest: 3,
        largest: 9,
        draws: 200,
    },
    Batch {
        longest: 5,
        largest: 5,
        draws: 250,
    },
    Batch {
        longest: 8,
        largest: 3,
        draws: 150,
    },
    Batch {
        longest: 3,
        largest: 20,
        draws: 100,
    },
    Batch {
        longest: 6,
        largest: 11,
        draws: 100,
    },
];
/// The steps that one of those may take. Any other would do as well, so a hard one is passed over.
const STEPS_PER_SAMPLE: u64 = 1_800_000;
/// When so many positions of a batch have been too hard, the rest are likely to be, and are not drawn.
const MAX_MISSES: usize = 4;
/// The steps for a position at which a guess has failed. That one tells much, so it gets many more.
const STEPS_PER_MISTAKE: u64 = 360_000_000;
/// So many options of that position are looked at. Each may need a search of its own.
const MAX_OPTIONS: usize = 2000;
/// Almost any rule would fit fewer samples.
const LEAST_SAMPLES: usize = 30;

/// A position, and whether the player to move loses it.
pub struct Solved {
    pub position: ListState,
    pub is_lost: bool,
}

pub struct Samples<'b> {
    book: &'b Rulebook<'b>,
    search: PartSearch<'b, Payoffs>,
    /// For each side as the player to move.
    solved: [Vec<Solved>; 2],
    seen: FxHashSet<(ListState, Side)>,
}

impl<'b> Samples<'b> {
    /// Solves the plainest positions, and random small ones. Fails if too few can be solved.
    pub fn new(mut maker: ListMaker<'b>, pace: &Pace) -> Result<Samples<'b>> {
        let book = maker.book;
        let mut samples = Samples {
            book,
            search: PartSearch::of_parts(book.game, Payoffs::of(book.game))?,
            solved: Default::default(),
            seen: FxHashSet::default(),
        };
        for position in maker.plainest(0, pace)? {
            for &side in book.game.normal.sides() {
                samples.add_with_reply(&position, side, pace)?;
            }
        }
        for batch in &BATCHES {
            samples.add_batch(&mut maker, batch, pace)?;
        }
        if samples.count() < LEAST_SAMPLES {
            return Err(Error::undecided(
                "too few small lists are positions that a search can settle",
            ));
        }
        Ok(samples)
    }

    /// Those in which this side is to move, in the order in which they were added.
    pub fn of(&self, side: Side) -> &[Solved] {
        &self.solved[side as usize]
    }

    /// How many there are, for both sides together.
    pub fn count(&self) -> usize {
        self.seen.len()
    }

    /// Draws and solves the positions of a batch, until too many have been too hard.
    fn add_batch(&mut self, maker: &mut ListMaker, batch: &Batch, pace: &Pace) -> Result<()> {
        let mut misses = 0;
        for draw in 0..batch.draws {
            // Only the batch of the shortest lists has the empty one.
            let length = if batch.longest <= 2 {
                draw % 3
            } else {
                1 + draw % batch.longest
            };
            let Some(position) = maker.position(length, batch.largest, pace)? else {
                continue;
            };
            for &side in self.book.game.normal.sides() {
                if !self.add_with_reply(&position, side, pace)? {
                    misses += 1;
                }
            }
            if misses >= MAX_MISSES {
                break;
            }
        }
        Ok(())
    }

    /// Solves and keeps the position, and says whether the side loses it. `None` if the steps do not reach.
    fn add(
        &mut self,
        position: &ListState,
        side: Side,
        steps: u64,
        pace: &Pace,
    ) -> Result<Option<bool>> {
        let limited = pace.unsaved().within_steps(steps);
        let is_lost = match self.search.value(&position.to_state(), side, &limited) {
            Ok(payoff) => payoff != Payoff::WON,
            Err(error) if matches!(error.kind(), ErrorKind::Undecided | ErrorKind::Time) => {
                pace.check()?;
                return Ok(None);
            }
            Err(error) => return Err(error),
        };
        if self.seen.insert((position.clone(), side)) {
            self.solved[side as usize].push(Solved {
                position: position.clone(),
                is_lost,
            });
        }
        Ok(Some(is_lost))
    }

    /// Adds the position and, since few are lost, the one that a winning move reaches. `false` if it is too hard to solve.
    fn add_with_reply(&mut self, position: &ListState, side: Side, pace: &Pace) -> Result<bool> {
        let Some(is_lost) = self.add(position, side, STEPS_PER_SAMPLE, pace)? else {
            return Ok(false);
        };
        if !is_lost {
            let opponent = self.book.game.normal.after(side);
            let lost_options = self.book.moves(position, side, 1, pace, |option| {
                self.search.known(&option.state().to_state(), opponent) == Some(Payoff::LOST)
            })?;
            for option in &lost_options {
                self.add(option, opponent, STEPS_PER_SAMPLE, pace)?;
            }
        }
        Ok(true)
    }

    /// Solves and adds this position, and then its options, up to the first that the guess has wrong. Gives that one, with
    /// the side that is to move in it.
    pub fn find_mistake(
        &mut self,
        guess: &ListRule,
        position: &ListState,
        side: Side,
        pace: &Pace,
    ) -> Result<Option<(Solved, Side)>> {
        let opponent = self.book.game.normal.after(side);
        let mut suspects = vec![(position.clone(), side)];
        for option in self
            .book
            .moves(position, side, MAX_OPTIONS, pace, |_| true)?
        {
            suspects.push((option, opponent));
        }
        for (position, mover) in suspects {
            let Some(is_lost) = self.add(&position, mover, STEPS_PER_MISTAKE, pace)? else {
                break;
            };
            if guess.loses(self.book, &position, mover, pace)? != Some(is_lost) {
                return Ok(Some((Solved { position, is_lost }, mover)));
            }
        }
        Ok(None)
    }
}
