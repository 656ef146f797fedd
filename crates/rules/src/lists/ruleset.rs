//! Games on a list or with a score as a [`Ruleset`].

use super::aim::Aim;
use super::evaluate::Workspace;
use super::graph::ListGraph;
use super::positions::{self, ListCompleter};
use super::rulebook::Rulebook;
use super::{ListGame, referee, words};
use crate::completer::Completer;
use crate::graph::PartGraph;
use crate::lists::state::ListState;
use crate::number::Halt;
use crate::position::Position;
use crate::reading::Reading;
use crate::ruleset::{Generator, Move, OnMove, Ruleset, Wanted};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Int, Side, position_text};
use lastmove_syntax::position::{Part, State};
use std::ops::Range;

impl Ruleset for ListGame {
    fn generator(&self) -> Result<Box<dyn Generator + '_>> {
        Ok(Box::new(Rulebook::new(self)?))
    }

    fn sentences(&self) -> Vec<String> {
        words::sentences(self)
    }

    fn graph(&self) -> Result<Box<dyn PartGraph + '_>> {
        Ok(Box::new(ListGraph::new(Rulebook::new(self)?)))
    }

    fn read(&self, text: &str, range: Range<usize>, reading: &Reading) -> Result<Position> {
        positions::read(self, text, range, reading)
    }

    fn completer(&self, is_given: &dyn Fn(usize) -> bool) -> Result<Box<dyn Completer + '_>> {
        Ok(Box::new(ListCompleter::new(self, is_given)))
    }

    fn state_text(&self, state: &[Int]) -> String {
        ListState::of(state, self).map_or_else(
            |_| position_text(state),
            |state| state.text(self.normal.list.as_ref()),
        )
    }

    fn allows(&self, from: &[Int], side: Side, left: &[Part], parameters: &[Int]) -> Option<bool> {
        if !self.has_list() {
            return crate::referee::judge_parts(&self.tree, parameters, from, side, left);
        }
        let after = ListState::of(Position(left.to_vec()).single()?, self).ok()?;
        referee::judge(&self.tree, &ListState::of(from, self).ok()?, side, &after)
    }
}

impl Rulebook<'_> {
    /// Hands over the moves or, with an aim, at least those that reach it.
    fn each_as_state(
        &self,
        from: &[Int],
        side: Side,
        aim: Option<Aim>,
        pace: &Pace,
        visit: OnMove,
    ) -> Result<()> {
        let from = ListState::of(from, self.game)?;
        let mut frame = Workspace::at(&from, pace);
        frame.aim = aim;
        let mut state = State::new();
        let mut stopped = Ok(());
        let flow = self.each_move(&mut frame, side, pace, &mut |next| {
            state.clear();
            state.extend(next.numbers.iter().chain(next.list).copied().map(Int::from));
            match pace
                .tick(2 * state.len() as u64)
                .and_then(|()| visit(&Move::to(&state, next.score)))
            {
                Ok(true) => Ok(()),
                result => {
                    stopped = result.map(drop);
                    Err(Halt::Done)
                }
            }
        });
        match flow {
            Ok(()) | Err(Halt::Done) => stopped,
            Err(halt) => Err(self.explain(halt, &from, pace)),
        }
    }
}

impl Generator for Rulebook<'_> {
    fn each(&mut self, from: &[Int], side: Side, pace: &Pace, visit: OnMove) -> Result<()> {
        self.each_as_state(from, side, None, pace, visit)
    }

    fn each_wanted(
        &mut self,
        from: &[Int],
        side: Side,
        wanted: &Wanted,
        pace: &Pace,
        visit: OnMove,
    ) -> Result<()> {
        let aim = match wanted {
            Wanted::Exactly([target]) => {
                Some(Aim::new(&ListState::of(target, self.game)?, self.dropped()))
            }
            _ => None,
        };
        self.each_as_state(from, side, aim, pace, visit)
    }
}
