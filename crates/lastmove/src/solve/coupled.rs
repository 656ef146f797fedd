//! What `solve` reports of a game on a list or with a score.

use super::answer::Answer;
use super::certainty::Certainty;
use super::oracle::{Answers, Oracle};
use super::solution::{Pattern, Solution};
use crate::budget::Pace;
use crate::error::{Error, Result};
use crate::lists::advice::manoeuvre_in_words;
use crate::lists::exact::Payoff;
use crate::lists::rulebook::Rulebook;
use crate::lists::umpire::{Grounds, RuleStatus, Umpire, folds_proof};
use crate::rules::Game;
use crate::rules::situation::Situation;
use crate::schedule;
use lastmove_check::{FoldRule, Outcome, Verified};
use std::sync::Arc;

const MAX_MOVES: usize = 1000;

impl Answers for FoldRule {
    fn oracle<'g>(self: Arc<Self>, _: &'g Game, _: &Verified) -> Result<Box<dyn Oracle + 'g>> {
        Err(Error::undecided("a theorem about lists says nothing of heaps"))
    }
}

fn answer(umpire: &mut Umpire, at: &Situation, decided: (Payoff, Grounds), all_moves: bool, pace: &Pace) -> Answer {
    let (book, side, Payoff { margin, total }) = (umpire.book, umpire.book.game.first, decided.0);
    let (is_scored, mut answer) = (book.coupled.is_scored(), Answer::blank(book.text(at), book.game, all_moves));
    answer.first_wins = margin > 0;
    answer.basis = match decided.1 {
        Grounds::Search => Certainty::Computed,
        Grounds::Theorem => Certainty::Proved,
        Grounds::Conjecture => Certainty::Conjectured,
    };
    (answer.score, answer.total) = is_scored.then(|| (margin.to_string(), total.to_string())).unzip();
    let room = (pace.memory() as usize / (64 * (1 + at.list.len()))).clamp(2, MAX_MOVES);
    let (first, stopped) = umpire.best_moves(at, side, decided, 1, pace);
    answer.winning_move = first.first().map(|(after, _)| book.text(after));
    answer.incomplete = stopped.map(|error| pace.say(&error));
    if all_moves {
        let (moves, stopped) = umpire.best_moves(at, side, decided, room, pace);
        let is_full = || (moves.len() == room).then(|| Error::undecided(format!("the list ends after {room}")));
        let stopped = stopped.or_else(is_full);
        answer.list((moves.iter().map(|(after, _)| book.text(after)).collect(), stopped), pace);
    }
    if let Some(proof) = umpire.known().and_then(RuleStatus::theorem).and_then(folds_proof)
        && let (Grounds::Theorem, [_]) = (decided.1, &first[..])
        && let Ok(Some((case, _))) = umpire.by_strategy(at, side, &pace.within(schedule::FINISHING))
    {
        answer.case = Some(manoeuvre_in_words(book.game, &proof.players[side as usize].wins, case).replace('`', ""));
    }
    if book.game.normal.partizan && !is_scored && decided.1 != Grounds::Conjecture {
        let brisk = pace.within(schedule::PERIOD_ASIDE);
        let other = umpire.decide(at, side.other(), false, [&brisk; 2]);
        answer.classify(other.map(|(payoff, _)| Outcome::lost_if(payoff != Payoff::WON)));
    }
    answer
}

fn pattern(book: &Rulebook, knowledge: &RuleStatus, pace: &Pace) -> Pattern {
    let status = match knowledge {
        RuleStatus::Proved(..) => Certainty::Proved,
        RuleStatus::Conjectured(..) => Certainty::Conjectured,
        RuleStatus::Unknown(_) => Certainty::Unknown,
    };
    let whole = knowledge.guess().filter(|own| !own.asks_for_moves && own.rule.within.is_none());
    let formula = whole.map(|own| own.rule.loses[0].to_string());
    Pattern {
        status,
        statement: knowledge.statement(book, pace),
        formula,
        period: None,
        preperiod: None,
        saltus: None,
        held_below: None,
    }
}

pub fn solution(game: &Game, position: Option<&str>, all_moves: bool, pace: &Pace) -> Result<Solution> {
    let book = Rulebook::new(game)?;
    let (mut umpire, at) = (Umpire::new(&book), position.map(|text| book.position(text, pace)).transpose()?);
    let (mut decided, mut stopped) = (None, None);
    if let Some(at) = &at {
        match umpire.decide(at, game.first, false, [&pace.within(schedule::LIST_GLANCE), pace]) {
            Ok(own) => decided = Some(own),
            Err(error) if error.is_final() => return Err(error),
            Err(error) => {
                (decided, stopped) = (umpire.by_rule(at, game.first, true, pace).ok().flatten(), Some(pace.say(&error)))
            }
        }
    }
    let unasked = pace.within(if at.is_some() { schedule::LIST_RULE_ASIDE } else { schedule::ALL });
    let mut outcomes = match umpire.knowledge(schedule::ALL, &unasked) {
        Err(error) if at.is_some() => pattern(&book, &RuleStatus::Unknown(error), pace),
        knowledge => pattern(&book, knowledge?, pace),
    };
    if let Some((at, (exact, Grounds::Search))) = at.as_ref().zip(decided) {
        match umpire.by_rule(at, game.first, true, pace) {
            Ok(Some(own @ (payoff, Grounds::Theorem))) if payoff == exact => decided = Some(own),
            Ok(Some((payoff, _))) if payoff != exact => {
                outcomes = pattern(
                    &book,
                    &RuleStatus::Unknown(Error::undecided("The rule that was guessed fails at this position")),
                    pace,
                );
            }
            _ => {}
        }
    }
    let answer = at.as_ref().zip(decided).map(|(at, decided)| answer(&mut umpire, at, decided, all_moves, pace));
    Ok(Solution::new(game, umpire.known().and_then(RuleStatus::theorem).cloned(), outcomes, answer, stopped))
}
