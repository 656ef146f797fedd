//! Games on heaps as a [`Ruleset`].
//!
//! Their moves often come as long progressions, such as "any heap from 0 to 10^18". So a wanted move is solved for, and a
//! move that passes a test is looked for from both ends.

use super::HeapGame;
use super::moves::{Each, Moves, Sink, unfold};
use crate::graph::{Graph, PartGraph, too_large};
use crate::number::{Flow, Halt, Number, to_ints};
use crate::referee;
use crate::ruleset::{Generator, Move, OnMove, Repetition, Ruleset, Wanted};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Int, Side, position_text};
use lastmove_syntax::position::{Part, State};

/// How far from its ends a progression is tried at first. Most winning moves are that near, and it takes under a millisecond.
const FIRST_DEPTH: u32 = 1 << 10;
/// Each round goes so many times as deep as the last, so the earlier rounds add only a third to the work.
const DEPTH_FACTOR: u32 = 4;
/// Where all members of a progression leave equally many stones, so many are enough to show that there is a choice.
const EXAMPLES: usize = 8;

impl Ruleset for HeapGame {
    fn generator(&self) -> Result<Box<dyn Generator + '_>> {
        Ok(Box::new(HeapMoves::<Int>::new(self)))
    }

    fn sentences(&self) -> Vec<String> {
        super::words::sentences(self, false)
    }

    fn graph(&self) -> Result<Box<dyn PartGraph + '_>> {
        Ok(Box::new(HeapMoves::<i64>::new(self)))
    }

    fn splits(&self) -> bool {
        self.normal.splits() || self.leaves_nothing()
    }

    fn takes_stones(&self) -> bool {
        true
    }

    fn allows(&self, from: &[Int], side: Side, left: &[Part], parameters: &[Int]) -> Option<bool> {
        referee::judge_parts(&self.tree, parameters, from, side, left)
    }
}

/// The moves of a game on heaps: a [`Graph`] in machine integers, and a [`Generator`] in integers of any size.
struct HeapMoves<'g, N> {
    game: &'g HeapGame,
    moves: Moves<N>,
}

/// Passes the heaps that a [`Sink`] is given on to a visitor, and keeps the visitor's error.
struct Forwarder<'v, N> {
    /// How many numbers make one heap.
    width: usize,
    visit: OnMove<'v, N>,
    result: Result<()>,
}

impl<'v, N: Number> Forwarder<'v, N> {
    fn new(width: usize, visit: OnMove<'v, N>) -> Forwarder<'v, N> {
        Forwarder {
            width,
            visit,
            result: Ok(()),
        }
    }

    /// Hands the visitor the move that leaves so many copies of these heaps. It halts if the visitor fails, or has seen enough.
    fn forward(&mut self, heaps: &[N], copies: &N) -> Flow {
        let option = Move {
            numbers: heaps,
            part_count: heaps.len() / self.width,
            copies: copies.clone(),
            score: 0,
        };
        match (self.visit)(&option) {
            Ok(true) => Ok(()),
            stopped => {
                self.result = stopped.map(drop);
                Err(Halt::Done)
            }
        }
    }
}

impl<'g, N: Number> HeapMoves<'g, N> {
    fn new(game: &'g HeapGame) -> HeapMoves<'g, N> {
        HeapMoves {
            game,
            moves: Moves::new(game),
        }
    }

    /// Gives the sink this side's moves until it has seen enough. Returns whether it was given all.
    fn generate(
        &mut self,
        from: &[N],
        side: Side,
        pace: &Pace,
        sink: &mut dyn Sink<N>,
    ) -> Result<bool> {
        match self.moves.generate(from, side, pace, sink) {
            Ok(_) => Ok(true),
            Err(Halt::Done) => Ok(false),
            Err(Halt::Overflow) => Err(too_large()),
            Err(halt) => Err(self.moves.explain(halt, self.game, from, pace)),
        }
    }

    /// Hands over the moves one by one, with each progression unfolded.
    fn each_in_order(
        &mut self,
        from: &[N],
        side: Side,
        pace: &Pace,
        visit: OnMove<N>,
    ) -> Result<()> {
        let mut forwarder = Forwarder::new(from.len(), visit);
        let mut sink = Each(pace, |heaps: &[N], copies: &N| {
            forwarder.forward(heaps, copies)
        });
        self.generate(from, side, pace, &mut sink)?;
        forwarder.result
    }
}

impl Graph for HeapMoves<'_, i64> {
    fn each_move(
        &mut self,
        key: &[i64],
        side: Side,
        pace: &Pace,
        visit: OnMove<i64>,
    ) -> Result<()> {
        self.each_in_order(key, side, pace, visit)
    }

    fn text(&self, key: &[i64]) -> String {
        position_text(&to_ints::<i64, State>(key))
    }

    fn name(&self) -> String {
        "heaps".into()
    }
}

impl PartGraph for HeapMoves<'_, i64> {}

impl Generator for HeapMoves<'_, Int> {
    fn each(&mut self, from: &[Int], side: Side, pace: &Pace, visit: OnMove) -> Result<()> {
        self.each_in_order(from, side, pace, visit)
    }

    fn each_wanted(
        &mut self,
        from: &[Int],
        side: Side,
        wanted: &Wanted,
        pace: &Pace,
        visit: OnMove,
    ) -> Result<()> {
        if let Some(state) = only_candidate(self.game, wanted)
            && let Some(is_legal) = self
                .game
                .allows(from, side, &[Part::one(state.clone())], &[])
        {
            if is_legal {
                visit(&Move::to(&state, 0))?;
            }
            return Ok(());
        }
        let mut sink = WantedMembers {
            wanted,
            forwarder: Forwarder::new(from.len(), visit),
        };
        self.generate(from, side, pace, &mut sink)?;
        sink.forwarder.result
    }

    /// Tries each progression from both ends, and deeper in each round, so that a progression without a hit cannot hold up the rest.
    fn each_passing(
        &mut self,
        from: &[Int],
        side: Side,
        repetition: Option<Repetition>,
        pace: &Pace,
        passes: OnMove,
        found: OnMove,
    ) -> Result<()> {
        let mut depth = match &repetition {
            Some(repetition) => &repetition.depth + 1,
            None => Int::from(FIRST_DEPTH),
        };
        let mut earlier_hits = None;
        loop {
            let mut hits = 0u64;
            let mut test = |option: &Move| {
                if !passes(option)? {
                    return Ok(true);
                }
                hits += 1;
                found(option)
            };
            let mut sink = FromBothEnds {
                pace,
                depth: depth.clone(),
                is_cut: false,
                forwarder: Forwarder::new(from.len(), &mut test),
            };
            let wants_more = self.generate(from, side, pace, &mut sink)?;
            if !wants_more || !sink.is_cut {
                return sink.forwarder.result;
            }
            // What was left out only repeats what was tried. If repeats are wanted, they are over once a round finds no new one.
            if let Some(repetition) = &repetition
                && (!repetition.wants_repeats || earlier_hits == Some(hits))
            {
                return Ok(());
            }
            earlier_hits = Some(hits);
            depth *= DEPTH_FACTOR;
        }
    }
}

/// The one heap that a wanted move must leave, in a game whose moves all leave one. The referee can often judge that move
/// at once, where the rule's loop is no progression.
fn only_candidate(game: &HeapGame, wanted: &Wanted) -> Option<State> {
    if game.splits() || game.has_code() {
        return None;
    }
    match wanted {
        Wanted::Leaving(stones) if game.width() == 1 => Some([stones.clone()].into()),
        Wanted::Exactly([only]) => Some(only.clone()),
        Wanted::Exactly([]) if game.width() == 1 => Some([Int::ZERO].into()),
        _ => None,
    }
}

/// Of each progression, hands over the members that may be wanted.
struct WantedMembers<'a, 'v> {
    wanted: &'a Wanted<'a>,
    forwarder: Forwarder<'v, Int>,
}

/// The place at which a progression of numbers comes to the goal, or as near as it can. `None` if it stands still.
fn place_of(goal: &Int, first: &Int, step: &Int) -> Option<Int> {
    if step.is_zero() {
        return None;
    }
    Some((goal - first) / step)
}

/// The heaps at this place of a progression, which starts at place 0.
fn member_at(first: &[Int], step: &[Int], place: &Int) -> Vec<Int> {
    first
        .iter()
        .zip(step)
        .map(|(first, step)| first + step * place)
        .collect()
}

impl WantedMembers<'_, '_> {
    /// The places at which a progression may have a wanted move. They may lie beyond its ends.
    fn places_to_try(&self, first: &[Int], step: &[Int]) -> Vec<Int> {
        let stones = |heaps: &[Int]| heaps.iter().step_by(self.forwarder.width).sum::<Int>();
        let mut places = Vec::new();
        match self.wanted {
            Wanted::Some(most) => places.extend((0..*most).map(Int::from)),
            Wanted::Leaving(goal) => places.extend(place_of(goal, &stones(first), &stones(step))),
            Wanted::Exactly(heaps) => {
                for goal in heaps.iter().flatten().chain([&Int::ZERO]) {
                    for (first, step) in first.iter().zip(step) {
                        places.extend(place_of(goal, first, step));
                    }
                }
            }
        }
        if places.is_empty() {
            places.extend((0..EXAMPLES).map(Int::from));
        }
        places
    }
}

impl Sink<Int> for WantedMembers<'_, '_> {
    fn one(&mut self, heaps: &[Int], copies: &Int) -> Flow {
        self.forwarder.forward(heaps, copies)
    }

    fn many(&mut self, first: &[Int], step: &[Int], count: &Int) -> Flow {
        for place in self.places_to_try(first, step) {
            if (&Int::ZERO..count).contains(&&place) {
                self.forwarder
                    .forward(&member_at(first, step, &place), &Int::ONE)?;
            }
        }
        Ok(())
    }
}

/// Of each progression, hands over the members within some depth of its ends, the smaller end first.
struct FromBothEnds<'a, 'v> {
    pace: &'a Pace<'a>,
    depth: Int,
    /// Whether members have been left out.
    is_cut: bool,
    forwarder: Forwarder<'v, Int>,
}

impl FromBothEnds<'_, '_> {
    /// Hands over the members from one end on: as many as the depth, but at most those that are `available`.
    fn walk_from(&mut self, end: &[Int], step: &[Int], available: Int) -> Flow {
        let count = available.min(self.depth.clone());
        unfold(end, step, &count, self.pace, |heaps| {
            self.forwarder.forward(heaps, &Int::ONE)
        })
    }
}

impl Sink<Int> for FromBothEnds<'_, '_> {
    fn one(&mut self, heaps: &[Int], copies: &Int) -> Flow {
        self.forwarder.forward(heaps, copies)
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
        let [(smaller_end, upward), (larger_end, downward)] = ends;
        self.is_cut |= *count > &self.depth * 2;
        self.walk_from(smaller_end, upward, count.clone())?;
        self.walk_from(larger_end, downward, count - &self.depth)
    }
}
