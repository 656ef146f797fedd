//! Whatever knows about single heaps: a theorem, a table or a search.

use crate::budget::Pace;
use crate::error::{Error, Result};
use crate::pattern::doubt::Evidence;
use crate::rules::Game;
use crate::rules::moves::{Moves, Sink, unfold};
use crate::rules::number::{Flow, Halt, Number};
use crate::rules::position::Validator;
use crate::syntax::position::{Group, Part, State};
use lastmove_check::{Int, Nimber, Outcome, Side, Subject, Verified};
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
    fn game(&self) -> &Game;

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
    fn sums_of_value_zero(&self, _heaps: usize, _sorted: bool, _ends: [&Int; 2], _pace: &Pace) -> Option<Int> {
        None
    }

    /// Hands over what each move to the goal leaves, until `receive` returns false. One may come more than once.
    fn options(&mut self, state: &[Int], side: Side, goal: &Goal, pace: &Pace, receive: Collector) -> Result<()> {
        scan_options(self, state, side, goal, pace, receive)
    }

    /// Heaps of the group, the largest first. If one of the group can reach a goal by taking some amount, so can one of
    /// these.
    fn heaps_with_all_amounts(&self, group: &Group) -> Box<dyn Iterator<Item = State>> {
        Box::new(group.states())
    }

    /// What the move to the goal leaves that takes the fewest [stones](Game::stones).
    fn least_option(&mut self, state: &[Int], side: Side, goal: &Goal, pace: &Pace) -> Result<Option<Vec<Part>>> {
        let game = self.game().clone();
        fullest_of(&game, |receive| self.options(state, side, goal, pace, receive))
    }

    /// How many stones that move takes.
    fn least_amount(&mut self, state: &[Int], side: Side, goal: &Goal, pace: &Pace) -> Result<Option<Int>> {
        amount_of_least_option(self, state, side, goal, pace)
    }
}

/// Of the options that `list` hands over, the one with the most stones. Among those it has the smallest heaps first.
pub fn fullest_of(game: &Game, list: impl FnOnce(Collector) -> Result<()>) -> Result<Option<Vec<Part>>> {
    let rank = |option: &Vec<Part>| {
        (-game.stones(option), Vec::from_iter(option.iter().map(|part| part.group.states().next())))
    };
    let mut best = None;
    list(&mut |option| {
        best = best.take().into_iter().chain([option]).min_by_key(rank);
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
    fn oracle<'g>(self: Arc<Self>, game: &'g Game, theorem: &Verified) -> Result<Box<dyn Oracle + 'g>>;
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
        let value = odd.try_fold(Nimber::default(), |all, state| oracle.value(state, pace).map(|value| all ^ value))?;
        Ok(if let Goal::Value(wanted) = self { value == *wanted } else { value.outcome().is_lost() })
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
    Validator::new(&game, "")?.each_between(first, last, pace, |state| {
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

pub fn parts(heaps: &[Int], copies: &Int, width: usize) -> Vec<Part> {
    heaps
        .chunks(width)
        .map(|state| Part { group: Group::One(state.iter().cloned().collect()), copies: copies.clone() })
        .collect()
}

pub fn scan_options<O: Oracle + ?Sized>(
    oracle: &mut O,
    state: &[Int],
    side: Side,
    goal: &Goal,
    pace: &Pace,
    receive: Collector,
) -> Result<()> {
    let game = oracle.game().clone();
    let is_met = |heaps: &[Int], copies: &Int| goal.is_met(oracle, heaps, copies, game.normal.after(side), pace);
    scan(&game, state, side, None, pace, is_met, receive)
}

/// Hands over the options that pass a test. It tries both ends of each long progression, further in each round, so that one
/// without a hit cannot hold up the rest. `enough` is a depth past which the test only repeats itself, and whether those
/// repeats are wanted too.
pub fn scan(
    game: &Game,
    state: &[Int],
    side: Side,
    enough: Option<(Int, bool)>,
    pace: &Pace,
    mut passes: impl FnMut(&[Int], &Int) -> Result<bool>,
    receive: Collector,
) -> Result<()> {
    struct Scan<'a, F> {
        pace: &'a Pace<'a>,
        depth: Int,
        cut: bool,
        test: F,
    }
    impl<F: FnMut(&[Int], &Int) -> Flow> Sink<Int> for Scan<'_, F> {
        fn one(&mut self, heaps: &[Int], copies: &Int) -> Flow {
            (self.test)(heaps, copies)
        }

        fn many(&mut self, first: &[Int], step: &[Int], count: &Int) -> Flow {
            let last = first
                .iter()
                .zip(step)
                .map(|(first, step)| first.plus(&(step * (count - 1))))
                .collect::<Flow<Vec<_>>>()?;
            let back: Vec<Int> = step.iter().map(|step| -step).collect();
            let mut ends = [(first, step), (&last, &back)];
            ends.sort_by_key(|(heaps, _)| heaps.iter().sum::<Int>());
            self.cut |= *count > &self.depth * 2;
            for ((from, step), count) in ends.into_iter().zip([count.clone(), count - &self.depth]) {
                unfold(from, step, &count.min(self.depth.clone()), self.pace, |heaps| (self.test)(heaps, &Int::ONE))?;
            }
            Ok(())
        }
    }
    let (mut moves, mut earlier_hits) = (Moves::<Int>::new(game), None);
    let mut depth = enough.as_ref().map_or(Int::from(1 << 10), |(depth, _)| depth + 1);
    loop {
        let (mut result, mut hits) = (Ok(()), 0u64);
        let test =
            |heaps: &[Int], copies: &Int| match passes(heaps, copies).inspect(|&passes| hits += u64::from(passes)) {
                Ok(passes) if !passes || receive(parts(heaps, copies, state.len())) => Ok(()),
                other => {
                    result = other.map(drop);
                    Err(Halt::Done)
                }
            };
        let mut scan = Scan { pace, depth: depth.clone(), cut: false, test };
        let (generated, is_cut) = (moves.generate(state, side, pace, &mut scan), scan.cut);
        let may_find_more = enough.as_ref().is_none_or(|(_, all)| *all && earlier_hits.replace(hits) != Some(hits));
        match generated {
            Ok(_) if is_cut && may_find_more => depth *= 4,
            Ok(_) | Err(Halt::Done) => return result,
            Err(halt) => return Err(moves.explain(halt, game, state, pace)),
        }
    }
}

pub fn unknown_to_theorem() -> Error {
    Error::undecided("the theorem does not give this")
}
