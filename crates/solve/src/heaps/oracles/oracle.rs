//! Whatever knows about single heaps: a theorem, a table or a search.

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

/// What an option should be.
pub enum Goal {
    /// Lost for the player who moves next.
    Lost,
    Value(Nimber),
}

/// How many positions have each nim-value. For outcomes, 0 stands for lost and 1 for won.
pub type Census = BTreeMap<Int, Int>;

pub type Collector<'a> = &'a mut dyn FnMut(Vec<Part>) -> bool;

/// An oracle that was made for outcomes is never asked for a nim-value.
pub trait Oracle: Evidence {
    fn game(&self) -> &HeapGame;

    fn value(&mut self, state: &[Int], pace: &Pace) -> Result<Nimber>;

    fn outcome(&mut self, state: &[Int], side: Side, pace: &Pace) -> Result<Outcome>;

    /// Different heaps of the group. If it has one or two whose value is 2 or more, so have these.
    fn telling_heaps(&self, group: &Group) -> Box<dyn Iterator<Item = State>> {
        Box::new(group.states())
    }

    fn xor_of_run(&mut self, low: &Int, high: &Int, pace: &Pace) -> Result<Nimber> {
        let (mut heap, mut all) = ([low.clone()], Nimber::default());
        while heap[0] <= *high {
            pace.tick(8)?;
            all = all ^ self.value(&heap, pace)?;
            heap[0] += 1;
        }
        Ok(all)
    }

    /// Over the positions whose given coordinates all lie from `first` to `last`.
    fn census(&mut self, of: Subject, first: &Int, last: &Int, pace: &Pace) -> Result<Census> {
        census_one_by_one(self, of, first, last, pace)
    }

    /// How many sums of such positions have an XOR of 0, if that can be had without a census.
    fn sums_of_value_zero(
        &self,
        _heaps: usize,
        _sorted: bool,
        _ends: [&Int; 2],
        _pace: &Pace,
    ) -> Option<Int> {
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
        fullest_of(&game, |receive| {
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
pub fn fullest_of(
    game: &HeapGame,
    list: impl FnOnce(Collector) -> Result<()>,
) -> Result<Option<Vec<Part>>> {
    let mut best = None;
    list(&mut |option| {
        best = best
            .take()
            .into_iter()
            .chain([option])
            .min_by_key(|option| rank(game, option));
        true
    })?;
    Ok(best)
}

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
    fn oracle<'g>(
        self: Arc<Self>,
        _game: &'g HeapGame,
        _theorem: &HeapTheorem,
    ) -> Result<Box<dyn Oracle + 'g>> {
        Err(unknown_to_theorem())
    }
}

impl Goal {
    /// Whether what a move leaves, with `side` to move in it, meets the goal.
    pub fn is_met<O: Oracle + ?Sized>(
        &self,
        oracle: &mut O,
        heaps: &[Int],
        copies: &Int,
        side: Side,
        pace: &Pace,
    ) -> Result<bool> {
        let (width, convention) = (oracle.game().width(), oracle.game().normal.convention);
        match self {
            Goal::Lost if heaps.is_empty() => return Ok(convention.without_move().is_lost()),
            Goal::Lost if heaps.len() == width && copies.is_one() => {
                return Ok(oracle.outcome(heaps, side, pace)?.is_lost());
            }
            Goal::Lost | Goal::Value(_) => {}
        }
        let mut odd = heaps.chunks(width).filter(|_| copies % 2u8 == 1);
        let value = odd.try_fold(Nimber::default(), |all, state| {
            oracle.value(state, pace).map(|value| all ^ value)
        })?;
        Ok(if let Goal::Value(wanted) = self {
            value == *wanted
        } else {
            value.outcome().is_lost()
        })
    }
}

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
        pace.fit(128 * census.len() as u128)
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

/// The same, where the values may be known to repeat along a progression of moves.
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

pub fn unknown_to_theorem() -> Error {
    Error::undecided("the theorem does not give this")
}
