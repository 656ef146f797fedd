//! Answers for one list from a rule for all lists. Where the rule is silent, a search answers.

use super::slices::BySlices;
use crate::analysis::Advice;
use crate::answer::NO_MOVE_BY_CONJECTURE;
use crate::certainty::Certainty;
use crate::lemma;
use crate::listing::Listing;
use crate::solver::{Solver, Sought, Verdict};
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Int, Outcome, Side, Verified};
use lastmove_prove::argue::notation::plain;
use lastmove_prove::lists::advice::StrategyWords;
use lastmove_prove::lists::prover::RuleStatus;
use lastmove_prove::lists::strategy::perform;
use lastmove_rules::lists::evaluate::{Contents, Workspace};
use lastmove_rules::lists::rulebook::Rulebook;
use lastmove_rules::lists::state::ListState;
use lastmove_rules::position::{Change, Position};
use lastmove_syntax::position::Part;
use lastmove_tables::search::payoffs::Payoff;
use std::cell::RefCell;

/// The move of a short argument takes time by the square of the length, so a longer list keeps that of the folds.
const MAX_EXPLAINED: usize = 200;

pub struct ByRule<'a> {
    pub book: &'a Rulebook<'a>,
    pub status: &'a RefCell<RuleStatus>,
    pub search: BySlices<'a>,
    /// The memory in which the rule is evaluated.
    pub contents: Contents,
}

/// The move that the theorem's strategy makes in a list that is won.
pub fn advice(
    book: &Rulebook,
    theorem: &Verified,
    position: &Position,
    pace: &Pace,
) -> Result<Option<Advice>> {
    let game = book.game;
    let Verified::Lists(theorem) = theorem else {
        let advice = lemma::advice(game, theorem, position, pace);
        return pace.check().map(|()| advice);
    };
    let Some(from) = position.single() else {
        return Ok(None);
    };
    let state = ListState::of(from, game)?;
    let players = &theorem.proof().players;
    let goal = &players[game.setup.after(game.first) as usize].loses;
    let words = StrategyWords::new(game, &players[game.first as usize], goal);
    if !words.is_plain()
        && from.len() <= MAX_EXPLAINED
        && let Some(lemma) = lemma::at_a_glance(game, pace)
        && let Some(advice) = lemma::advice(game, &lemma, position, pace)
    {
        return Ok(Some(advice));
    }

    let found = perform(book, &state, &players[game.first as usize].wins, goal, pace)
        .map_err(|halt| book.explain(halt, &state, pace))?;
    let Some((case, after)) = found else {
        return Ok(None);
    };
    let change = Change::new(0, from.clone(), vec![Part::one(after.to_state())]);
    let case = words.is_plain().then(|| plain(&words.case(case)));
    Ok(Some(Advice { change, case }))
}

impl ByRule<'_> {
    /// Whether the rule says that `mover` loses this list. `None` where it is silent.
    fn loses(&self, state: &[Int], mover: Side, pace: &Pace) -> Result<Option<bool>> {
        let status = self.status.borrow();
        let Some(rule) = status.rule() else {
            return Ok(None);
        };
        let state = ListState::of(state, self.book.game)?;
        rule.loses(self.book, &state, mover, pace)
    }

    /// Whether the rule says that `mover` loses this position. `None` where it is silent, as it is on any sum.
    fn loses_position(
        &self,
        position: &Position,
        mover: Side,
        pace: &Pace,
    ) -> Result<Option<bool>> {
        match position.single() {
            Some(state) => self.loses(state, mover, pace),
            None => Ok(None),
        }
    }
}

impl Solver for ByRule<'_> {
    fn verdict(&mut self, position: &Position, mover: Side, pace: &Pace) -> Result<Verdict> {
        let Some(loses) = self.loses_position(position, mover, pace)? else {
            return self.search.verdict(position, mover, pace);
        };
        let basis = if matches!(*self.status.borrow(), RuleStatus::Proved(..)) {
            Certainty::Proved
        } else {
            Certainty::Conjectured
        };
        Ok(Verdict {
            payoff: Outcome::lost_if(loses).into(),
            basis,
        })
    }

    fn quick_payoff(&mut self, part: &[i64], mover: Side, pace: &Pace) -> Option<Payoff> {
        let status = self.status.borrow();
        let rule = status.rule()?;
        let (numbers, list) = part.split_at(self.book.game.numbers().len());
        let mut frame = Workspace::with_contents(std::mem::take(&mut self.contents), pace);
        frame.load(list, numbers);
        let loses = rule.loses_in(self.book, &mut frame, mover, pace);
        self.contents = frame.into_contents();
        Some(Outcome::lost_if(loses.ok()??).into())
    }

    fn best_moves(&mut self, position: &Position, sought: Sought, pace: &Pace) -> Listing {
        let game = self.book.game;
        let status = self.status;
        let RuleStatus::Proved(rule, theorem) = &*status.borrow() else {
            return Listing::of(Err(Error::undecided(NO_MOVE_BY_CONJECTURE)));
        };
        if rule.rule.within.is_some() && self.loses_position(position, game.first, pace) == Ok(None)
        {
            return self.search.best_moves(position, sought, pace);
        }
        if !sought.is_all() {
            let found = advice(self.book, theorem, position, pace);
            return Listing::of(found.map(|found| found.map(|advice| advice.change)));
        }
        Listing::by_trying(game, position, sought, pace, |_, _, option| {
            Ok(self.loses(option.numbers, game.setup.after(game.first), pace)? == Some(true))
        })
    }
}
