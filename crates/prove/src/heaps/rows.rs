//! The strategy for a subtraction game with one parameter k whose period is a linear number of rows of k heaps.

use super::task::{Fit, Restates, Strategy, Task};
use crate::pattern::polygons::{self, Cell};
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::theorems::linear_takes::LinearTakes;
use lastmove_check::theorems::rows::{Rows, RowsProof};
use lastmove_check::{Claim, Cycle, HeapTheorem, Hints, Limits, Subject};
use lastmove_kernels::{Values, period};
use lastmove_rules::heaps::HeapGame;

/// The members from 1 to this are solved.
const MEMBERS: u16 = 19;
/// The period is read off these two. A prime shares no factor with it by chance.
const TYPICAL: [u16; 2] = [17, 19];
/// A member's table has up to so many rows for each unit of k.
const ROWS_PER_K: usize = 60;

/// The checker's work on the guess, which is under a second.
const CHECK_STEPS: u64 = 400_000_000;

struct InRows(Option<LinearTakes>);

pub fn strategy(game: &HeapGame) -> Box<dyn Strategy + '_> {
    Box::new(InRows(
        LinearTakes::of(&game.normal).filter(|_| !game.setup.partizan),
    ))
}

impl Strategy for InRows {
    fn fit(&self, of: Subject) -> Fit {
        if self.0.is_some() && of == Subject::Outcomes {
            Fit::Possible
        } else {
            Fit::Aside
        }
    }

    fn attempt(&mut self, task: &Task, pace: &Pace) -> Result<HeapTheorem> {
        let amounts = self.0.as_ref().expect("it is asked only if it fits");
        let no_pattern = || {
            Error::undecided(
                "No pattern proved: no pattern of rows held for all values of the parameter",
            )
        };
        let proof = guess(amounts, pace)?.ok_or_else(no_pattern)?;
        let certificate = task.certificate(Claim::Described { of: task.of }, Hints::Rows(proof));
        // A guess that fits all the members is seldom false, so its check is not cut short by the end of a turn.
        let verdict = pace.untimed().checking(false, |limits| {
            HeapTheorem::check(
                certificate,
                Limits {
                    steps: CHECK_STEPS.min(limits.steps),
                    ..limits
                },
            )
        });
        verdict.map_err(|_| pace.check().err().unwrap_or_else(no_pattern))
    }
}

impl Restates for Rows {}

/// The outcomes of one member, 0 where a heap is lost. `None` if a move does not lower the heap.
fn table(amounts: &LinearTakes, k: u16, rows: usize, pace: &Pace) -> Result<Option<Vec<u8>>> {
    let Some(takes) = amounts.at(k) else {
        return Ok(None);
    };
    let heaps = rows * usize::from(k);
    pace.tick((heaps * takes[0].len()) as u64)?;
    let mut table = Vec::new();
    amounts.extend(&takes, Subject::Outcomes, &mut table, heaps);
    Ok(Some(table))
}

/// The cycle of a member, in rows. `None` unless the period is a whole number of them.
fn rows_of(amounts: &LinearTakes, k: u16, pace: &Pace) -> Result<Option<Cycle>> {
    let Some(table) = table(amounts, k, ROWS_PER_K * usize::from(k), pace)? else {
        return Ok(None);
    };
    let repeat = period::of_table(Values::U8(&table), 3, 0)
        .filter(|repeat| repeat.period.is_multiple_of(k.into()));
    Ok(repeat.map(|repeat| Cycle {
        preperiod: repeat.preperiod.div_ceil(k.into()),
        period: repeat.period / u64::from(k),
    }))
}

/// The factor of k and the constant of the line that has these heights at the two typical members.
fn line_through(first: u64, second: u64) -> [i64; 2] {
    let [low, high] = TYPICAL.map(i64::from);
    let factor = (second as i64 - first as i64) / (high - low);
    [factor, first as i64 - factor * low]
}

fn guess(amounts: &LinearTakes, pace: &Pace) -> Result<Option<RowsProof>> {
    let [low, high] = TYPICAL;
    let (Some(first), Some(second)) = (rows_of(amounts, low, pace)?, rows_of(amounts, high, pace)?)
    else {
        return Ok(None);
    };
    let preperiod =
        line_through(first.preperiod, second.preperiod).map(|number| number.max(0) as u16);
    let period = line_through(first.period, second.period).map(|number| number as i16);
    // A period of a fixed number of rows is for pumping.
    let [rows_per_k, _] = period;
    if rows_per_k <= 0 {
        return Ok(None);
    }
    let rows_for = |k: i64, [factor, constant]: [i64; 2]| factor * k + constant;

    let mut cells = Vec::new();
    for member in 1..=MEMBERS {
        let k = i64::from(member);
        let rows = rows_for(k, preperiod.map(i64::from)) + rows_for(k, period.map(i64::from));
        let Some(table) = table(amounts, member, rows.max(0) as usize, pace)? else {
            return Ok(None);
        };
        cells.extend((0..).zip(table).map(|(heap, entry)| Cell {
            row: heap / k,
            column: heap % k,
            k,
            is_lost: entry == 0,
        }));
    }
    Ok(polygons::describe(&cells, pace)?.map(|losing| RowsProof {
        preperiod,
        period,
        losing,
    }))
}
