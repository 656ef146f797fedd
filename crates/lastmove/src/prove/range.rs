//! `take a..b`, for a range too long to go through case by case, or with its ends left open.

use super::{Attempt, Prover};
use crate::budget::Pace;
use crate::error::Result;
use lastmove_check::Range;
use lastmove_check::certificate::{Claim, Proof, Quantity};
use lastmove_check::int::Int;

/// Up to this period, the induction for a subtraction game reads better.
const SHORT: u32 = 16;

pub(super) fn attempt(prover: &mut Prover, of: Quantity, pace: &Pace) -> Result<Attempt> {
    match Range::of(&prover.game.normal, &prover.game.shape) {
        Some(range) if range.constants().is_none_or(|(_, period)| period > SHORT.into()) => {
            prover.certify(claim(&range, of), Proof::Range {}, false, pace).map(Attempt::Proved)
        }
        _ => prover.game.require_params().map(|()| Attempt::Declined("it is not one long range of amounts")),
    }
}

pub(super) fn claim(range: &Range, of: Quantity) -> Claim {
    range.constants().map_or(Claim::Described { of }, |(_, period)| Claim::Periodic {
        of,
        period,
        preperiod: Int::ZERO,
        saltus: Int::ZERO,
    })
}
