//! Looks for the period of a finite subtraction game, by a hunt that codes use too.
//!
//! Each value follows from a window of those before it, so a window that comes again gives a period. The *hunt* finds one by
//! Brent's method, which keeps a few windows and no table.

use lastmove_base::checkpoint::Section;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Subject, SubtractionProof, Takes};
use lastmove_kernels::Stream;
use lastmove_kernels::period::{CycleSearch, Repeat};
use lastmove_rules::heaps::HeapGame;
use lastmove_tables::heaps::resume::section;
use lastmove_tables::heaps::subtraction;

/// About what a hunt does between two reports.
const STEPS_A_REPORT: u64 = 1 << 16;
/// No memory holds a window for a larger move, and sizes up to this cannot overflow.
const LARGEST_MOVE: u64 = 1 << 56;

/// The period and preperiod of the outcomes or the nim-values, as a proof for the checker.
pub fn of_subtraction(
    game: &HeapGame,
    takes: &[Takes; 2],
    of: Subject,
    pace: &Pace,
) -> Result<SubtractionProof> {
    if takes
        .iter()
        .flatten()
        .any(|(_, high)| *high > LARGEST_MOVE.into())
    {
        return Err(Error::undecided(
            "No period was looked for: the largest move is beyond any table",
        ));
    }
    let takes = takes
        .each_ref()
        .map(|takes| subtraction::up_to(takes, LARGEST_MOVE));
    let reach = subtraction::reach(&takes).max(1);
    let section = section("period", game, of, pace);
    let Repeat { period, preperiod } = match of {
        Subject::Outcomes => {
            let outcomes = subtraction::outcomes(game, &takes, pace)?;
            hunt_with_checkpoint(&outcomes, reach, &section, pace)?
        }
        Subject::Values => {
            let values = subtraction::values(&takes, pace)?;
            hunt_with_checkpoint(&values, reach, &section, pace)?
        }
    };
    Ok(SubtractionProof {
        of,
        period,
        preperiod,
    })
}

/// Hunts for the period of a stream whose windows have `reach` values, going on from the checkpoint and saving to it.
fn hunt_with_checkpoint(
    stream: &impl Stream,
    reach: usize,
    section: &Section,
    pace: &Pace,
) -> Result<Repeat> {
    pace.fit(24 * reach as u128 * stream.width() as u128)
        .map_err(|error| error.after("No period was looked for"))?;
    let saved = section
        .take(|hunt: CycleSearch| Some(hunt).filter(|hunt| hunt.suits(stream.width(), reach)))?;
    let mut hunt = saved.unwrap_or_default();
    run_hunt(&mut hunt, stream, reach, pace, |hunt, ends| {
        section.offer([hunt.progress(), 0, 0], ends, || hunt)
    })
}

/// Runs a hunt to its end. `offer` is given its state often, and is told when the work ends.
pub(super) fn run_hunt(
    hunt: &mut CycleSearch,
    stream: &impl Stream,
    reach: usize,
    pace: &Pace,
    offer: impl Fn(&CycleSearch, bool),
) -> Result<Repeat> {
    let mut furthest = 0;
    let mut stopped = None;
    let cycle = hunt.run(stream, reach, &mut |hunt, heaps| {
        furthest = heaps.max(furthest);
        offer(hunt, false);
        pace.spend(STEPS_A_REPORT);
        stopped = pace.report(heaps, None).err();
        stopped.is_none()
    });
    offer(hunt, true);
    if let Some(cycle) = cycle {
        return Ok(cycle);
    }
    let cause = stopped.unwrap_or_else(|| Error::undecided("a value has outgrown the table"));
    if hunt.has_period() {
        return Err(cause.after(
            "No period proved: one seems to be there, and the search for its start has not ended",
        ));
    }
    Err(cause.after(format!("No period proved in {furthest} heaps")))
}
