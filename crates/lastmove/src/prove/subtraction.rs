//! The period of a finite subtraction game.

use super::{Attempt, Prover, periodic};
use crate::budget::Pace;
use crate::error::Result;
use crate::pattern::periods;
use lastmove_check::certificate::{Proof, Quantity};
use lastmove_check::game::shape::Shape;
use lastmove_check::periodic::Cycle;

pub(super) fn attempt(prover: &mut Prover, of: Quantity, pace: &Pace) -> Result<Attempt> {
    let Shape::Subtraction(takes) = &prover.game.shape else {
        return Ok(Attempt::Declined("it is not a finite subtraction game"));
    };
    let proof = periods::of_subtraction(prover.game, takes, of, pace)?;
    let claim = periodic(of, Cycle { period: proof.period, preperiod: proof.preperiod });
    prover.certify(claim, Proof::Subtraction(proof), false, pace).map(Attempt::Proved)
}
