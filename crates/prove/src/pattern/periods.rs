//! Looks for the period of a finite subtraction game, by a hunt that codes use too.

use lastmove_base::checkpoint::Section;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Subject, SubtractionProof, Takes};
use lastmove_kernels::Stream;
use lastmove_kernels::period::{Hunt, Repeat};
use lastmove_rules::heaps::HeapGame;
use lastmove_tables::heaps::resume::section;
use lastmove_tables::heaps::subtraction;

/// About what a hunt does between two reports.
const STEPS_A_REPORT: u64 = 1 << 16;

pub fn of_subtraction(
    game: &HeapGame,
    takes: &[Takes; 2],
    of: Subject,
    pace: &Pace,
) -> Result<SubtractionProof> {
    const BEYOND: u64 = 1 << 56;
    if takes
        .iter()
        .flatten()
        .any(|(_, high)| *high > BEYOND.into())
    {
        return Err(Error::undecided(
            "No period was looked for: the largest move is beyond any table",
        ));
    }
    let takes = takes
        .each_ref()
        .map(|takes| subtraction::up_to(takes, BEYOND));
    let (reach, section) = (
        subtraction::reach(&takes).max(1),
        section("period", game, of, pace),
    );
    let cycle = match of {
        Subject::Outcomes => brent(
            &subtraction::outcomes(game, &takes, pace)?,
            reach,
            &section,
            pace,
        ),
        Subject::Values => brent(&subtraction::values(&takes, pace)?, reach, &section, pace),
    };
    cycle.map(|Repeat { period, preperiod }| SubtractionProof {
        of,
        period,
        preperiod,
    })
}

fn brent(stream: &impl Stream, reach: usize, section: &Section, pace: &Pace) -> Result<Repeat> {
    pace.fit(24 * reach as u128 * stream.width() as u128)
        .map_err(|error| error.after("No period was looked for"))?;
    let mut hunt = section
        .take(|hunt: Hunt| hunt.suits(stream.width(), reach).then_some(hunt))?
        .unwrap_or_default();
    pursue(&mut hunt, stream, reach, pace, |hunt, ends| {
        section.offer([hunt.progress(), 0, 0], ends, || hunt)
    })
}

/// Runs a hunt to its end. `offer` is given its state often, and is told when the work ends.
pub(super) fn pursue(
    hunt: &mut Hunt,
    stream: &impl Stream,
    reach: usize,
    pace: &Pace,
    offer: impl Fn(&Hunt, bool),
) -> Result<Repeat> {
    let (mut furthest, mut stopped) = (0, None);
    let cycle = hunt.run(stream, reach, &mut |hunt, heaps| {
        furthest = heaps.max(furthest);
        offer(hunt, false);
        pace.spend(STEPS_A_REPORT);
        stopped = pace.report(heaps, None).err();
        stopped.is_none()
    });
    offer(hunt, true);
    cycle.ok_or_else(|| {
        stopped.unwrap_or_else(|| Error::undecided("a value has outgrown the table")).after(match hunt.has_period() {
            true => "No period proved: one seems to be there, and the search for its start has not ended".into(),
            false => format!("No period proved in {furthest} heaps"),
        })
    })
}
