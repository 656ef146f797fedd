//! The user's own rule for a game on a list: proved, or refuted by a small list.

use super::guess::guess;
use super::guess::trial::{self, Flaw};
use super::proof::prove;
use crate::lists::guess::lists::ListMaker;
use crate::lists::guess::rule::ListRule;
use crate::lists::guess::samples::Samples;
use lastmove_base::error::{Error, ErrorKind, Result, rejected};
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::english::the_mover;
use lastmove_check::{Cond, ListTheorem, Meter};
use lastmove_rules::lists::rulebook::Rulebook;
use lastmove_rules::lists::state::ListState;
use lastmove_rules::words::brief;

/// Proves that the first player loses exactly where the claim holds, or refutes that by a small list.
pub fn prove_claim(book: &Rulebook, claim: &Cond, pace: &Pace) -> Result<ListTheorem> {
    let (game, side) = (book.game, book.game.first);
    if game.is_scored {
        return Err(Error::undecided(
            "no claim is proved of a game with a score",
        ));
    }
    let claim = pace
        .checking(false, |limits| {
            game.tree.normal_condition(claim, &Meter::new(limits))
        })
        .map_err(rejected)?;
    let mut loses = vec![claim.clone(); game.normal.sides().len()];
    let (mut samples, mut within) = (Samples::new(ListMaker::new(book, None), pace)?, None);
    let refuted = |at: &ListState, loses: bool| {
        let (who, verb) = (
            the_mover(&game.normal, side),
            if loses { "loses" } else { "wins" },
        );
        Error::new(
            ErrorKind::Refuted,
            format!(
                "the claim is false: {who} {verb} this position\ncounter-example: {}",
                book.text(at)
            ),
        )
    };
    let (own, mut solved) = (
        ListRule::of_claim(book, None, loses.clone()),
        samples.solved[side as usize].clone(),
    );
    solved.sort_by_key(|(own, _)| {
        (
            own.list
                .iter()
                .chain(&own.numbers)
                .map(|own| own.unsigned_abs() + 1)
                .sum::<u64>(),
            own.list.clone(),
        )
    });
    for (at, lost) in &solved {
        if own.loses(book, at, side, pace)? != Some(*lost) {
            return Err(refuted(at, *lost));
        }
    }
    if game.normal.partizan {
        let other = guess(book, &pace.within(schedule::LIST_GUESS)).map_err(|error| {
            error.after(
                "The claim fits the small lists, but its proof needs a rule for the other player",
            )
        })?;
        (loses, within) = (other.guess.rule.loses, other.guess.rule.within);
        loses[side as usize] = claim;
    }
    let own = ListRule::of_claim(book, within, loses);
    let evidence = match trial::run(book, &own, pace)? {
        Ok(evidence) => format!("passed the one-move test on {} positions", evidence.tested),
        Err(Flaw::At(at, mover)) => match samples.mistake(&own, &at, mover, pace)? {
            Some((at, mover, lost)) if mover == side => return Err(refuted(&at, lost)),
            _ => format!(
                "fails the one-move test at {}, which is too large to solve",
                brief(&book.text(&at))
            ),
        },
        Err(Flaw::LeavesRegion | Flaw::Untested(_)) => "fits the small lists".into(),
    };
    prove(book, &own, pace)
        .map_err(|error| error.between(format!("The claim {evidence}. It is not proved: "), ""))
}
