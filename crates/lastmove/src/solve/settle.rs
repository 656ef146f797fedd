//! The winner of one position, and the moves that win.

use super::answer::Answer;
use super::arbiters::canonical::Canonical;
use super::arbiters::{self, Arbiter, Sought};
use super::certainty::Certainty;
use super::oracle::Oracle;
use super::race;
use super::sums::nim::NimSums;
use super::sums::theory::total;
use super::sums::theory_for;
use crate::budget::Pace;
use crate::error::Result;
use crate::prove::prover::Prover;
use crate::rules::ending::surely_ends;
use crate::rules::position::Position;
use crate::schedule;
use crate::syntax::position::Part;
use lastmove_check::{Convention, Int, Nimber, Outcome, Subject};
use std::borrow::Cow;

/// Among more parts than this, equal ones are not looked for.
const MAX_PAIRED: usize = 1 << 12;

pub fn settle(prover: &mut Prover, position: &Position, all_moves: bool, pace: &Pace) -> Result<Answer> {
    let game = prover.game;
    let pairs = (game.normal.has_values() && position.0.len() <= MAX_PAIRED).then(|| position.odd_and_even());
    let Some((odd, even)) = pairs.filter(|(_, even)| !even.is_empty()) else {
        return answer_beside(prover, position, &[], all_moves, pace);
    };
    match answer_beside(prover, position, &[], all_moves, &pace.within(schedule::WITH_PAIRS)) {
        Err(error) if error.is_final() => Err(error),
        // Pairs of equal heaps cancel, whatever their value is, if they have one.
        Err(_) if surely_ends(game, pace) => {
            let mut answer = answer_beside(prover, &odd, &even, all_moves, pace)?;
            answer.position = position.to_string();
            if all_moves && answer.first_wins {
                answer.incomplete.get_or_insert("the heaps that cancel in pairs were out of reach".into());
            }
            Ok(answer)
        }
        Err(_) => answer_beside(prover, position, &[], all_moves, pace),
        answered => answered,
    }
}

/// The answer for a position beside heaps whose nim-values cancel. No move is made in those.
fn answer_beside(
    prover: &mut Prover,
    position: &Position,
    cancelled: &[Part],
    all_moves: bool,
    pace: &Pace,
) -> Result<Answer> {
    let game = prover.game;
    let completed = |Position(parts)| Position([parts, cancelled.to_vec()].concat());
    let mut corner = vec![Int::ZERO; game.width()];
    position.widen(&mut corner);
    let mut answer = Answer::new(position, game, all_moves);
    // The winner is known by now, and the moves get a little time of their own.
    let extra = || pace.within(schedule::FINISHING);
    let Some(theory) = theory_for(game, position.single().is_some()) else {
        let decide = |arbiter: &mut dyn Arbiter, pace: &Pace| arbiter.outcome(position, game.first, pace);
        let (outcome, mut arbiter) = arbiters::run(prover, &corner, pace, decide)?;
        (answer.first_wins, answer.basis) = (outcome == Outcome::Won, arbiter.basis());
        if answer.first_wins {
            answer.play(arbiter.moves(position, Sought::Any, &extra()).only(game, position), pace);
        }
        if answer.first_wins && all_moves {
            answer.list(arbiter.moves(position, Sought::All, &extra()).written(game, position, &[], &extra()), pace);
        }
        if game.normal.partizan {
            answer.classify(arbiter.outcome(position, game.first.other(), &extra()));
            answer.canonical = arbiter.canonical(position, &pace.within(schedule::FORM_ASIDE));
        }
        return Ok(answer);
    };
    let (asked, of) = theory.asks(game);
    let mut apply = |oracle: &mut dyn Oracle, outcome: Outcome, basis: Certainty| {
        (answer.first_wins, answer.basis) = (outcome == Outcome::Won, basis);
        if answer.first_wins {
            answer.play(theory.winning_move(oracle, position, &extra()).map(|after| after.map(completed)), pace);
        }
        if answer.first_wins && all_moves {
            let listing = theory.winning_moves(oracle, position, &extra());
            answer.list(listing.written(oracle.game(), position, cancelled, &extra()), pace);
        }
    };
    let decide = |oracle: &mut dyn Oracle, pace: &Pace| theory.decide(oracle, position, pace);
    if let Cow::Owned(twin) = &asked {
        // What is found out about another game says nothing of this one's patterns.
        let (outcome, mut oracle, basis) = race::run(&mut Prover::new(twin, true), of, &corner, pace, decide)?;
        apply(&mut *oracle, outcome, basis);
        return Ok(answer);
    }
    let (outcome, mut oracle, basis) = race::run(prover, of, &corner, pace, decide)?;
    apply(&mut *oracle, outcome, basis);

    if let Some(heap) = position.single().filter(|_| game.normal.partizan) {
        answer.classify(oracle.outcome(heap, game.first.other(), &extra()));
        let aside = pace.within(schedule::FORM_ASIDE);
        let forms = (game.normal.convention == Convention::Normal).then(|| Canonical::new(game, &corner, &aside));
        answer.canonical = forms.and_then(|mut forms| forms.canonical(position, &aside));
    }
    let nim_value = |oracle: &mut dyn Oracle, pace: &Pace| total(&NimSums, oracle, position, pace);
    let mut value = (outcome.is_lost() && game.normal.has_values()).then(Nimber::default);
    if value.is_none() && of == Subject::Values {
        value = nim_value(&mut *oracle, &extra()).ok();
    }
    prover.keep(oracle);
    if value.is_none()
        && of == Subject::Outcomes
        && game.normal.has_values()
        && let Ok((found, oracle, _)) =
            race::run(prover, Subject::Values, &corner, &pace.within(schedule::VALUES_ASIDE), nim_value)
    {
        value = Some(found);
        prover.keep(oracle);
    }
    answer.value = value.map(|value| value.0.to_string());
    Ok(answer)
}
