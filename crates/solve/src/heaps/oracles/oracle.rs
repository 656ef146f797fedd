//! The [`Oracle`] trait, for whatever knows about single heaps: a theorem, a table or a search.
//!
//! An oracle must give the outcome or the nim-value of one heap. Each other method has a default that goes through the
//! heaps or the moves one by one. An oracle that knows a pattern overrides those, and so answers for heaps of any size.

use crate::count::Tally;
use crate::listing::rank;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{HeapTheorem, Int, Nimber, Outcome, Side, Subject};
use lastmove_prove::pattern::doubt::Evidence;
use lastmove_rules::completer::Points;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::ruleset::{Move, Repetition, Ruleset};
use lastmove_syntax::position::{Group, Part, State};
use std::collections::BTreeMap;
use std::sync::Arc;

/// About what one class of a census takes in memory: two integers, and their share of the map.
const CLASS_BYTES: u128 = 128;

/// What an option should be.
pub enum Goal {
    /// Lost for the player who moves next.
    Lost,
    /// Of this nim-value.
    Value(Nimber),
}

/// How many positions have each nim-value. For outcomes, 0 stands for lost and 1 for won.
pub type Census = BTreeMap<Int, Int>;

/// Is given the parts that a move leaves, and returns whether it wants more moves.
pub type Collector<'a> = &'a mut dyn FnMut(Vec<Part>) -> bool;

/// An oracle that was made for outcomes is never asked for a nim-value.
pub trait Oracle: Evidence {
    fn game(&self) -> &HeapGame;

    fn value(&mut self, state: &[Int], pace: &Pace) -> Result<Nimber>;

    fn outcome(&mut self, state: &[Int], side: Side, pace: &Pace) -> Result<Outcome>;

    /// The outcome, worked out in machine words. `None` leaves it to [`Oracle::outcome`].
    fn quick_outcome(&mut self, _state: &[i64], _side: Side) -> Option<Outcome> {
        None
    }

    /// Different heaps of the group. If it has one or two whose value is 2 or more, so have these.
    fn candidates_for_large_values(&self, group: &Group) -> Box<dyn Iterator<Item = State>> {
        Box::new(group.states())
    }

    /// The XOR of the nim-values of the heaps from `low` to `high`.
    fn xor_of_run(&mut self, low: &Int, high: &Int, pace: &Pace) -> Result<Nimber> {
        let mut heap = [low.clone()];
        let mut xor = Nimber::default();
        while heap[0] <= *high {
            pace.tick(8)?;
            xor = xor ^ self.value(&heap, pace)?;
            heap[0] += 1;
        }
        Ok(xor)
    }

    /// Counts, by nim-value or by outcome, the positions whose given coordinates all lie from `first` to `last`.
    fn census(&mut self, of: Subject, first: &Int, last: &Int, pace: &Pace) -> Result<Census> {
        census_one_by_one(self, of, first, last, pace)
    }

    /// How many of the sums that `tally` describes have an XOR of 0, if that can be had without a census.
    fn sums_of_value_zero(&self, _tally: &Tally, _pace: &Pace) -> Option<Int> {
        None
    }

    /// Hands over what each move to the goal leaves, until `receive` returns false. One may come more than once.
    fn options(
        &mut self,
        state: &[Int],
        side: Side,
        goal: &Goal,
        pace: &Pace,
        receive: Collector,
    ) -> Result<()> {
        scan_options(self, state, side, goal, pace, receive)
    }

    /// Heaps of the group, the largest first. If one of the group can reach a goal by taking some amount, so can one of
    /// these.
    fn heaps_with_all_amounts(&self, group: &Group) -> Box<dyn Iterator<Item = State>> {
        Box::new(group.states())
    }

    /// What the move to the goal leaves that takes the fewest [stones](Game::stones).
    fn least_option(
        &mut self,
        state: &[Int],
        side: Side,
        goal: &Goal,
        pace: &Pace,
    ) -> Result<Option<Vec<Part>>> {
        let game = self.game().clone();
        option_with_most_stones(&game, |receive| {
            self.options(state, side, goal, pace, receive)
        })
    }

    /// How many stones that move takes.
    fn least_amount(
        &mut self,
        state: &[Int],
        side: Side,
        goal: &Goal,
        pace: &Pace,
    ) -> Result<Option<Int>> {
        amount_of_least_option(self, state, side, goal, pace)
    }
}

/// Of the options that `list` hands over, the one with the most stones. Among those it has the smallest heaps first.
pub fn option_with_most_stones(
    game: &HeapGame,
    list: impl FnOnce(Collector) -> Result<()>,
) -> Result<Option<Vec<Part>>> {
    let mut best: Option<Vec<Part>> = None;
    list(&mut |option| {
        best = Some(match best.take() {
            Some(earlier) if rank(game, &earlier) <= rank(game, &option) => earlier,
            _ => option,
        });
        true
    })?;
    Ok(best)
}

/// How many stones the move of [`Oracle::least_option`] takes.
pub fn amount_of_least_option<O: Oracle + ?Sized>(
    oracle: &mut O,
    state: &[Int],
    side: Side,
    goal: &Goal,
    pace: &Pace,
) -> Result<Option<Int>> {
    let option = oracle.least_option(state, side, goal, pace)?;
    let game = oracle.game();
    Ok(option.map(|option| game.piles(state).iter().sum::<Int>() - game.stones(&option)))
}

/// Is implemented by each kind of model. Every number in an answer comes from the checker's own model.
pub trait Answers {
    /// The oracle that answers from this model. The default is for a model that has none.
    fn oracle<'g>(
        self: Arc<Self>,
        _game: &'g HeapGame,
        _theorem: &HeapTheorem,
    ) -> Result<Box<dyn Oracle + 'g>> {
        Err(unknown_to_theorem())
    }
}

impl Goal {
    /// The nim-value that is wanted, where `lost` is that of a lost position.
    pub fn value_or<'a>(&'a self, lost: &'a Int) -> &'a Int {
        match self {
            Goal::Lost => lost,
            Goal::Value(value) => &value.0,
        }
    }
    /// Whether what a move leaves, with `side` to move in it, meets the goal.
    pub fn is_met<O: Oracle + ?Sized>(
        &self,
        oracle: &mut O,
        heaps: &[Int],
        copies: &Int,
        side: Side,
        pace: &Pace,
    ) -> Result<bool> {
        let width = oracle.game().width();
        let convention = oracle.game().normal.convention;
        match self {
            Goal::Lost if heaps.is_empty() => return Ok(convention.without_move().is_lost()),
            Goal::Lost if heaps.len() == width && copies.is_one() => {
                return Ok(oracle.outcome(heaps, side, pace)?.is_lost());
            }
            Goal::Lost | Goal::Value(_) => {}
        }
        // An even number of copies cancels.
        let mut xor = Nimber::default();
        if copies % 2u8 == 1 {
            for state in heaps.chunks(width) {
                xor = xor ^ oracle.value(state, pace)?;
            }
        }
        Ok(match self {
            Goal::Lost => xor.outcome().is_lost(),
            Goal::Value(wanted) => xor == *wanted,
        })
    }
}

/// Makes an [`Oracle::census`] by asking the oracle about each position.
pub fn census_one_by_one<O: Oracle + ?Sized>(
    oracle: &mut O,
    of: Subject,
    first: &Int,
    last: &Int,
    pace: &Pace,
) -> Result<Census> {
    let game = oracle.game().clone();
    let mut census = Census::new();
    Points::new(&game)?.each_between(first, last, pace, |state| {
        let class = if of == Subject::Values {
            oracle.value(&state, pace)?.0
        } else {
            (oracle.outcome(&state, game.first, pace)? as u8).into()
        };
        *census.entry(class).or_default() += 1;
        pace.fit(CLASS_BYTES * census.len() as u128)
    })?;
    Ok(census)
}

/// Hands over the options that meet the goal, by trying the moves.
pub fn scan_options<O: Oracle + ?Sized>(
    oracle: &mut O,
    state: &[Int],
    side: Side,
    goal: &Goal,
    pace: &Pace,
    receive: Collector,
) -> Result<()> {
    scan_repeating(oracle, state, side, goal, None, pace, receive)
}

/// As [`scan_options`], where the values may be known to repeat along a progression of moves.
pub fn scan_repeating<O: Oracle + ?Sized>(
    oracle: &mut O,
    state: &[Int],
    side: Side,
    goal: &Goal,
    repetition: Option<Repetition>,
    pace: &Pace,
    receive: Collector,
) -> Result<()> {
    let game = oracle.game().clone();
    let mut is_met = |option: &Move| {
        goal.is_met(
            oracle,
            option.numbers,
            &option.copies,
            game.setup.after(side),
            pace,
        )
    };
    game.generator()?
        .each_passing(state, side, repetition, pace, &mut is_met, &mut |option| {
            Ok(receive(option.parts()))
        })
}

/// The error for a question that a theorem does not answer.
pub fn unknown_to_theorem() -> Error {
    Error::undecided("the theorem does not give this")
}
