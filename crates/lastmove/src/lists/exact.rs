//! Exact payoffs and best moves, from a table of slices or else from the search.

use super::aim::Aim;
use super::evaluate::Workspace;
use super::rulebook::{Rulebook, Successor};
use super::search::{Explorer, before};
use super::slices::SliceTable;
use crate::budget::Pace;
use crate::error::{Error, Result};
use crate::rules::number::Halt;
use crate::rules::situation::Situation;
use lastmove_check::Side;

pub use super::search::Payoff;
pub use super::slices::Trimming;

/// A move, by where it leads and what it scores.
pub type Ply = (Situation, i64);

pub struct Reckoner<'b> {
    book: &'b Rulebook<'b>,
    explorer: Explorer<'b>,
    /// The last row that got a table.
    table: Option<(Situation, SliceTable)>,
}

impl<'b> Reckoner<'b> {
    pub fn new(book: &'b Rulebook) -> Reckoner<'b> {
        Reckoner { book, explorer: Explorer::saved(book), table: None }
    }

    pub fn payoff(&mut self, start: &Situation, side: Side, pace: &Pace) -> Result<Payoff> {
        if self.table.as_ref().is_none_or(|(row, _)| row != start) {
            self.table = None;
            self.table = SliceTable::new(self.book, start, pace)?.map(|table| (start.clone(), table));
        }
        match &self.table {
            Some((_, table)) => Ok(table.get(0..start.list.len(), side)),
            None => self.explorer.of(start, side, u64::MAX, pace),
        }
    }

    /// Up to so many different moves that reach the position's payoff, and why there may be more.
    pub fn best_moves(&mut self, start: &Situation, side: Side, most: usize, pace: &Pace) -> (Vec<Ply>, Option<Error>) {
        let (book, mut found, mut stopped) = (self.book, Vec::new(), None);
        let payoff = match self.payoff(start, side, pace) {
            Ok(payoff) => payoff,
            Err(error) => return (found, Some(error)),
        };
        let (mut inner, next_side) = (self.explorer.enter(start, pace), book.game.normal.after(side));
        let mut consider = |own: Successor| {
            let next = match &self.table {
                Some((_, table)) => Ok(table.get(own.part.clone(), next_side)),
                None => self.explorer.payoff(&own, next_side, &mut inner, pace),
            };
            let next = next.map_err(|error| (stopped = Some(error), Halt::Done).1)?;
            if before(next, own.score, book.coupled.is_scored())? == payoff
                && !found.contains(&(own.situation(), own.score))
            {
                found.push((own.situation(), own.score));
            }
            if found.len() < most { Ok(()) } else { Err(Halt::Done) }
        };
        let halt = book
            .each_move(&mut Workspace::at(start, pace), side, pace, &mut consider)
            .err()
            .filter(|halt| *halt != Halt::Done);
        (found, stopped.or(halt.map(|halt| book.explain(halt, start, pace))))
    }
}

impl Rulebook<'_> {
    /// Up to so many different moves that pass the test.
    pub fn moves(
        &self,
        start: &Situation,
        side: Side,
        most: usize,
        pace: &Pace,
        mut test: impl FnMut(&Successor) -> bool,
    ) -> Result<Vec<Ply>> {
        let mut found = Vec::new();
        self.add_moves(&mut Workspace::at(start, pace), start, side, most, &mut found, &mut test)?;
        Ok(found)
    }

    /// The moves to one position. They differ in their scores.
    pub fn moves_to(&self, start: &Situation, side: Side, target: &Situation, pace: &Pace) -> Result<Vec<Ply>> {
        let mut frame = Workspace::at(start, pace);
        frame.aim = Some(Aim::new(target, self.dropped()));
        let most = if self.coupled.is_scored() { usize::MAX } else { 1 };
        let mut is_target = |next: &Successor| next.list == target.list && next.numbers == target.numbers;
        let mut found = Vec::new();
        self.add_moves(&mut frame, start, side, most, &mut found, &mut is_target)?;
        Ok(found)
    }

    /// The frame holds `start`. What has been found stays, even if the work is stopped.
    pub fn add_moves(
        &self,
        frame: &mut Workspace,
        start: &Situation,
        side: Side,
        most: usize,
        found: &mut Vec<Ply>,
        test: &mut dyn FnMut(&Successor) -> bool,
    ) -> Result<()> {
        let pace = frame.pace;
        let flow = self.each_move(frame, side, pace, &mut |own| {
            let ply = test(&own).then(|| (own.situation(), own.score));
            found.extend(ply.filter(|ply| !found.contains(ply)));
            if found.len() < most { Ok(()) } else { Err(Halt::Done) }
        });
        match flow {
            Ok(()) | Err(Halt::Done) => Ok(()),
            Err(halt) => Err(self.explain(halt, start, pace)),
        }
    }
}
