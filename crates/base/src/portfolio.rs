//! The one loop in which methods take turns.
//!
//! Nobody knows beforehand which method will answer, so each gets a short turn, then a longer one, and so on. The user
//! then waits only a few times as long as the quickest method needs. A method that ran out of time comes back in the next
//! round, and may go on where it was. One that failed for another reason is out.

use crate::error::{Error, ErrorKind, Result};
use crate::pace::Pace;
use crate::schedule::{self, Allowance};

/// One method's chance to answer.
pub struct Turn<'a> {
    /// The index of the method.
    pub method: usize,
    pub pace: Pace<'a>,
    /// All others are out, so it has all the time that is left.
    pub is_alone: bool,
}

/// Why no method answered.
pub enum Stop {
    /// A method found that the question is at fault, so no other was asked.
    Final(Error),
    /// The last error of each method.
    Exhausted(Vec<Error>),
}

impl Stop {
    /// One error, which `summary` makes of those of all methods unless one was final.
    pub fn into_error(self, summary: impl FnOnce(Vec<Error>) -> Error) -> Error {
        match self {
            Stop::Final(error) => error,
            Stop::Exhausted(errors) => summary(errors),
        }
    }
}

/// The result of the first attempt that succeeds. `turns` has, for each method, its allowance in each round.
///
/// Each method gets its first turn however little time there is, so that each has an error to report.
pub fn take_turns<'a, T>(
    turns: &[&[Allowance]],
    pace: &Pace<'a>,
    mut attempt: impl FnMut(Turn<'a>) -> Result<T>,
) -> std::result::Result<T, Stop> {
    let mut errors: Vec<Option<Error>> = vec![None; turns.len()];
    let mut is_out = vec![false; turns.len()];
    let mut round = 0;
    while is_out.contains(&false) {
        for method in 0..turns.len() {
            if is_out[method] || (round > 0 && pace.check().is_err()) {
                is_out[method] = true;
                continue;
            }
            let is_alone = is_out.iter().filter(|&&is_out| !is_out).count() == 1;
            let allowance = if is_alone {
                schedule::ALL
            } else {
                turns[method][round]
            };
            let error = match attempt(Turn {
                method,
                pace: pace.within(allowance),
                is_alone,
            }) {
                Ok(result) => return Ok(result),
                Err(error) if error.is_final() => return Err(Stop::Final(error)),
                Err(error) => error,
            };
            is_out[method] =
                is_alone || error.kind() != ErrorKind::Time || round + 1 == turns[method].len();
            errors[method] = Some(error);
        }
        round += 1;
    }
    Err(Stop::Exhausted(errors.into_iter().flatten().collect()))
}
