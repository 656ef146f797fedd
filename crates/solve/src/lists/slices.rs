//! Exact answers for one list: from a table of its slices where the game allows that, and else by the search.

use crate::certainty::Certainty;
use crate::listing::{Gatherer, Listing};
use crate::solver::{Solver, Sought, Verdict};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::Side;
use lastmove_rules::lists::evaluate::Workspace;
use lastmove_rules::lists::rulebook::Rulebook;
use lastmove_rules::lists::state::ListState;
use lastmove_rules::number::Halt;
use lastmove_rules::position::Position;
use lastmove_syntax::position::Part;
use lastmove_tables::rows::slices::SliceTable;
use lastmove_tables::search::payoffs::Payoffs;
use lastmove_tables::search::whole::WholeSearch;

pub struct BySlices<'a> {
    book: &'a Rulebook<'a>,
    /// The last row that got a table.
    table: Option<(ListState, SliceTable)>,
    search: WholeSearch<'a>,
}

impl<'a> BySlices<'a> {
    pub fn new(book: &'a Rulebook<'a>) -> Result<BySlices<'a>> {
        Ok(BySlices {
            book,
            table: None,
            search: WholeSearch::new(book.game)?,
        })
    }

    /// The position as a row with its table, if it has one.
    fn table(
        &mut self,
        position: &Position,
        pace: &Pace,
    ) -> Result<Option<&(ListState, SliceTable)>> {
        if !self.book.is_of_slices {
            return Ok(None);
        }
        let Some(state) = position.single() else {
            return Ok(None);
        };
        let row = ListState::of(state, self.book.game)?;
        if self.table.as_ref().is_none_or(|(tabled, _)| *tabled != row) {
            // The old table goes first, to make room.
            self.table = None;
            self.table = SliceTable::new(self.book, &row, pace)?.map(|table| (row, table));
        }
        Ok(self.table.as_ref())
    }
}

/// Offers the moves that reach the row's payoff.
fn offer_best_moves(
    book: &Rulebook,
    row: &ListState,
    table: &SliceTable,
    pace: &Pace,
    gatherer: &mut Gatherer,
) -> Result<()> {
    let game = book.game;
    let from = row.to_state();
    let best = table.get(0..row.list.len(), game.first);
    let mut wants_more = Ok(true);
    let opponent = game.setup.after(game.first);
    let mut workspace = Workspace::at(row, pace);
    let flow = book.each_move(&mut workspace, game.first, pace, &mut |next| {
        let of_opponent = table.get(next.part.clone(), opponent);
        if Payoffs::of(game).before(of_opponent, next.score) == Ok(best) {
            let left = vec![Part::one(next.state().to_state())];
            wants_more = gatherer.add(0, &from, left, next.score);
        }
        if wants_more == Ok(true) {
            Ok(())
        } else {
            Err(Halt::Done)
        }
    });
    match flow {
        Ok(()) | Err(Halt::Done) => wants_more.map(drop),
        Err(halt) => Err(book.explain(halt, row, pace)),
    }
}

impl Solver for BySlices<'_> {
    fn verdict(&mut self, position: &Position, mover: Side, pace: &Pace) -> Result<Verdict> {
        match self.table(position, pace)? {
            Some((row, table)) => Ok(Verdict {
                payoff: table.get(0..row.list.len(), mover),
                basis: Certainty::Computed,
            }),
            None => self.search.verdict(position, mover, pace),
        }
    }

    fn best_moves(&mut self, position: &Position, sought: Sought, pace: &Pace) -> Listing {
        let book = self.book;
        match self.table(position, pace) {
            Ok(Some((row, table))) => Listing::gather(
                book.game,
                position.indexed_parts(),
                sought,
                pace,
                |_, _, gatherer| offer_best_moves(book, row, table, pace, gatherer),
            ),
            Ok(None) => self.search.best_moves(position, sought, pace),
            Err(error) => Listing::of(Err(error)),
        }
    }
}
