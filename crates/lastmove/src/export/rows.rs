//! The rows of a table, from whichever method suits its ends.

use crate::budget::Pace;
use crate::error::{Error, Result};
use crate::prove::prover::Prover;
use crate::rules::Game;
use crate::rules::position::{Position, Validator};
use crate::solve::{arbiters, race};
use crate::syntax::position::Part;
use crate::table::entry::Entry;
use crate::table::search::Search;
use crate::table::{grid, tabulate};
use lastmove_check::{Int, Nimber, Side, Subject};

/// A short table that starts beyond this is answered heap by heap, by a theorem if there is one.
const FAR: u64 = 1 << 24;

/// Whether the rows are asked for one by one: they are few and far out, or their moves leave sums without nim-values.
pub fn are_asked_singly(game: &Game, (first, last): (u64, u64)) -> bool {
    (first >= FAR && last - first < first / 64) || !Search::covers(game)
}

/// Visits each position whose given coordinates lie from `first` to `last`, the first coordinate fastest.
#[inline(always)]
pub fn each(
    game: &Game,
    of: Subject,
    (first, last): (u64, u64),
    pace: &Pace,
    mut visit: impl FnMut(&[i64], Entry<u64>) -> Result<()>,
) -> Result<()> {
    if !Search::covers(game) {
        return by_arbiter(game, (first, last), pace, &mut visit);
    } else if are_asked_singly(game, (first, last)) {
        return far(game, of, (first, last), pace, &mut visit);
    }
    tabulate(game, of, game.given_width(), (first, last), pace, |point, entry| visit(point, entry.map(u64::from)))
}

fn far(
    game: &Game,
    of: Subject,
    (first, last): (u64, u64),
    pace: &Pace,
    visit: &mut impl FnMut(&[i64], Entry<u64>) -> Result<()>,
) -> Result<()> {
    let validator = Validator::new(game, "")?;
    let mut point = vec![first as i64; game.given_width()];
    let corner = validator.corner(&vec![last.into(); point.len()]);
    let needed = if game.normal.splits() { Subject::Values } else { of };
    // A failure to write ends the work, and is no reason to try another method.
    let mut written = Ok(());
    race::run(&mut Prover::new(game, true), needed, &corner, pace, |oracle, pace| {
        loop {
            pace.tick(64)?;
            if let Some(state) = validator.complete(&point.iter().map(|&x| x.into()).collect::<Vec<Int>>())? {
                let entry = if of == Subject::Values {
                    let too_large = |_| Error::undecided("a nim-value does not fit 64 bits; `solve` gives it");
                    Entry::Value(Nimber(u64::try_from(oracle.value(&state, pace)?.0).map_err(too_large)?))
                } else {
                    let other = game.normal.after(Side::Left);
                    Entry::Outcomes([oracle.outcome(&state, Side::Left, pace)?, oracle.outcome(&state, other, pace)?])
                };
                written = visit(&point, entry);
            }
            if written.is_err() || !grid::next_point(&mut point, first as i64, last as i64) {
                return Ok(());
            }
        }
    })?;
    written
}

fn by_arbiter(
    game: &Game,
    (first, last): (u64, u64),
    pace: &Pace,
    visit: &mut impl FnMut(&[i64], Entry<u64>) -> Result<()>,
) -> Result<()> {
    let (validator, mut point) = (Validator::new(game, "")?, vec![first as i64; game.given_width()]);
    let (corner, mut written) = (validator.corner(&vec![last.into(); point.len()]), Ok(()));
    arbiters::run(&mut Prover::new(game, true), &corner, pace, |arbiter, pace| {
        loop {
            pace.tick(64)?;
            if let Some(heap) = validator.complete(&point.iter().map(|&x| x.into()).collect::<Vec<Int>>())? {
                let (heap, other) = (Position(vec![Part::one(heap)]), game.normal.after(Side::Left));
                written = visit(
                    &point,
                    Entry::Outcomes([arbiter.outcome(&heap, Side::Left, pace)?, arbiter.outcome(&heap, other, pace)?]),
                );
            }
            if written.is_err() || !grid::next_point(&mut point, first as i64, last as i64) {
                return Ok(());
            }
        }
    })?;
    written
}
