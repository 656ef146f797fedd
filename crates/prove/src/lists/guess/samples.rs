//! Small positions with their exact outcomes.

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

/// Each with the longest list, the largest entry, and how many are drawn.
const SIZES: [(usize, i64, usize); 7] = [
    (2, 4, 60),
    (4, 3, 150),
    (3, 9, 200),
    (5, 5, 250),
    (8, 3, 150),
    (3, 20, 100),
    (6, 11, 100),
];
/// The steps that one of those may take, and how often that may be too few for a size.
const FUEL: u64 = 600_000;
const MISSES: usize = 4;
/// The steps for a position at which a guess has failed.
const MUCH_FUEL: u64 = 120_000_000;

pub struct Samples<'b> {
    book: &'b Rulebook<'b>,
    search: PartSearch<'b, Payoffs>,
    /// For each side, positions and whether it loses them.
    pub solved: [Vec<(ListState, bool)>; 2],
    seen: FxHashSet<(ListState, Side)>,
}

impl<'b> Samples<'b> {
    pub fn empty(book: &'b Rulebook) -> Result<Samples<'b>> {
        let search = PartSearch::of_parts(book.game, Payoffs::of(book.game))?;
        Ok(Samples {
            book,
            search,
            solved: Default::default(),
            seen: FxHashSet::default(),
        })
    }

    pub fn new(mut maker: ListMaker<'b>, pace: &Pace) -> Result<Samples<'b>> {
        let (book, mut samples) = (maker.book, Samples::empty(maker.book)?);
        for own in maker.plainest(0, pace)? {
            book.game
                .normal
                .sides()
                .iter()
                .try_for_each(|&side| samples.add_with_reply(&own, side, pace).map(drop))?;
        }
        for (longest, top, count) in SIZES {
            let mut misses = 0;
            for round in 0..count {
                let length = if longest <= 2 {
                    round % 3
                } else {
                    1 + round % longest
                };
                let Some(own) = maker.position(length, top, pace)? else {
                    continue;
                };
                for &side in book.game.normal.sides() {
                    misses += usize::from(!samples.add_with_reply(&own, side, pace)?);
                }
                if misses >= MISSES {
                    break;
                }
            }
        }
        if samples.count() < 30 {
            Err(Error::undecided(
                "too few small lists are positions that a search can settle",
            ))
        } else {
            Ok(samples)
        }
    }

    pub fn count(&self) -> usize {
        self.seen.len()
    }

    /// Whether the side loses. `None` if the fuel does not reach.
    fn add(&mut self, own: &ListState, side: Side, fuel: u64, pace: &Pace) -> Result<Option<bool>> {
        let loses =
            match self
                .search
                .value(&own.to_state(), side, &pace.unsaved().within_steps(fuel))
            {
                Err(error) if matches!(error.kind(), ErrorKind::Undecided | ErrorKind::Time) => {
                    return pace.check().map(|()| None);
                }
                payoff => payoff? != Payoff::WON,
            };
        if self.seen.insert((own.clone(), side)) {
            self.solved[side as usize].push((own.clone(), loses));
        }
        Ok(Some(loses))
    }

    /// Few positions are lost, so the one that a winning move reaches is added too.
    fn add_with_reply(&mut self, own: &ListState, side: Side, pace: &Pace) -> Result<bool> {
        let (Some(loses), other) = (
            self.add(own, side, FUEL, pace)?,
            self.book.game.normal.after(side),
        ) else {
            return Ok(false);
        };
        if !loses {
            let lost = self.book.moves(own, side, 1, pace, |next| {
                self.search.known(&next.state().to_state(), other) == Some(Payoff::LOST)
            })?;
            lost.iter()
                .try_for_each(|next| self.add(next, other, FUEL, pace).map(drop))?;
        }
        Ok(true)
    }

    /// A position that the guess has wrong, with whether it is lost: this one, or else one of its options.
    pub fn mistake(
        &mut self,
        guess: &ListRule,
        at: &ListState,
        side: Side,
        pace: &Pace,
    ) -> Result<Option<(ListState, Side, bool)>> {
        let other = self.book.game.normal.after(side);
        let options = self
            .book
            .moves(at, side, 2000, pace, |_| true)?
            .into_iter()
            .map(|own| (own, other));
        for (own, side) in [(at.clone(), side)].into_iter().chain(options) {
            let Some(loses) = self.add(&own, side, MUCH_FUEL, pace)? else {
                break;
            };
            if guess.loses(self.book, &own, side, pace)? != Some(loses) {
                return Ok(Some((own, side, loses)));
            }
        }
        Ok(None)
    }

    /// Whether a position has been added that the guess has wrong.
    pub fn learn_from(
        &mut self,
        guess: &ListRule,
        at: &ListState,
        side: Side,
        pace: &Pace,
    ) -> Result<bool> {
        self.mistake(guess, at, side, pace)
            .map(|found| found.is_some())
    }
}
