//! What games on lists add to searching: a table of slices, and a rule for all lists, proved or conjectured.

mod rule;
mod slices;

use crate::analysis::{Advice, Analysis, Example, Guess, Request};
use crate::certainty::Certainty;
use crate::methods::{Asked, Ground, Method, Question};
use crate::pattern::{Pattern, Patterns, Prediction};
use crate::searched::searches;

use crate::table::quantity::Quantity;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::schedule::{self, Allowance};
use lastmove_check::{Outcome, Verified};

use lastmove_prove::lists::claim::prove_claim;
use lastmove_prove::lists::guess::TestedGuess;
use lastmove_prove::lists::prover::RuleStatus;
use lastmove_rules::lists::ListGame;
use lastmove_rules::lists::rulebook::Rulebook;
use lastmove_rules::lists::state::ListState;
use lastmove_rules::position::Position;
use lastmove_rules::ruleset::Ruleset;
use rule::ByRule;
pub use slices::BySlices;
use std::cell::RefCell;

/// A short search cannot get through a longer list, since each of its moves copies it. So the rule is looked for first.
const LONG_LIST: usize = 10_000;

/// The analysis of a game on a list.
pub struct ListAnalysis<'g> {
    book: Rulebook<'g>,
    /// How far the search for a rule has come.
    status: RefCell<RuleStatus>,
}

impl<'g> ListAnalysis<'g> {
    pub fn new(game: &'g ListGame) -> Result<ListAnalysis<'g>> {
        Ok(ListAnalysis {
            book: Rulebook::new(game)?,
            status: RefCell::default(),
        })
    }

    /// Looks for the rule and its proof, as far as the pace allows. The error is a fault in the rules.
    fn advance(&self, pace: &Pace) -> Result<()> {
        self.status.borrow_mut().advance(&self.book, pace)
    }

    /// The theorem that has been proved so far, or the reason why there is none.
    fn theorem(&self) -> Result<Verified> {
        self.status.borrow().theorem(self.book.game).cloned()
    }

    /// A solver that answers from the rule, whether that is proved or conjectured.
    fn by_rule(&self) -> Result<ByRule<'_>> {
        Ok(ByRule {
            book: &self.book,
            status: &self.status,
            search: BySlices::new(&self.book)?,
            contents: Default::default(),
        })
    }

    /// A method that looks for a rule and its proof, and then answers from the rule.
    fn by_theorem(&self, turns: &'static [Allowance]) -> Method<'_> {
        Method::new(Ground::Theorem, turns, |pace| {
            // A fault at some other small position need not matter to the ones that are asked about.
            self.advance(pace)
                .and_then(|()| self.theorem())
                .map_err(Error::set_aside)?;
            Ok(Box::new(self.by_rule()?))
        })
    }

    /// What a conjectured rule says of a position.
    fn prediction(&self, position: &Position, pace: &Pace) -> Option<Prediction> {
        let RuleStatus::Conjectured(TestedGuess { guess, .. }, _) = &*self.status.borrow() else {
            return None;
        };
        let state = ListState::of(position.single()?, self.book.game).ok()?;
        let pace = pace.within(schedule::APPLYING);
        let loses = guess
            .loses(&self.book, &state, self.book.game.first, &pace)
            .ok()??;
        Some(Prediction {
            payoff: Outcome::lost_if(loses).into(),
            nim_value: None,
        })
    }

    /// The rule as it is reported.
    fn pattern(&self, pace: &Pace) -> Pattern {
        let status = self.status.borrow();
        let certainty = match *status {
            RuleStatus::Proved(..) => Certainty::Proved,
            RuleStatus::Conjectured(..) => Certainty::Conjectured,
            RuleStatus::Unknown(_) => Certainty::Unknown,
        };
        let for_all_lists = status
            .rule()
            .filter(|guess| !guess.asks_for_moves && guess.rule.within.is_none());
        let formula = for_all_lists.map(|guess| guess.rule.loses[0].to_string());
        Pattern {
            formula,
            ..Pattern::new(certainty, status.statement(self.book.game, pace))
        }
    }
}

impl Analysis for ListAnalysis<'_> {
    fn rules(&self) -> &dyn Ruleset {
        self.book.game
    }

    fn methods(&self, question: &Question) -> Vec<Method<'_>> {
        if question.is_sum || question.asked != Asked::Verdict {
            return searches(self.rules(), question);
        }
        let turns: &[Allowance] = if question.has_fallback {
            &schedule::LIST_SHORT_SEARCH_TURNS
        } else {
            &schedule::LIST_SEARCH_TURNS
        };
        let search = Method::new(Ground::Play, turns, |_| {
            Ok(Box::new(BySlices::new(&self.book)?))
        })
        .labelled("searching");
        if question.reports_pattern || (question.longest > LONG_LIST && !self.book.is_of_slices) {
            vec![self.by_theorem(&schedule::LIST_RULE_FIRST_TURNS), search]
        } else {
            vec![search, self.by_theorem(&schedule::LIST_RULE_TURNS)]
        }
    }

    fn guess(&self, question: &Question, pace: &Pace) -> Result<Option<Guess<'_>>> {
        if question.is_sum {
            return Ok(None);
        }
        if self
            .advance(&pace.within(schedule::LIST_RULE_TURNS[0]))
            .is_err()
        {
            return Ok(None);
        }
        let RuleStatus::Conjectured(conjecture, _) = &*self.status.borrow() else {
            return Ok(None);
        };
        Ok(Some(Guess {
            solver: Box::new(self.by_rule()?),
            caveat: conjecture.statement(self.book.game),
        }))
    }

    fn patterns(&self, example: Option<Example>, pace: &Pace) -> Result<Patterns> {
        match example {
            None => self.advance(pace)?,
            // For one list the rule has had its turns already. A fault stays in the status, as the reason why there is no rule.
            Some(example) if example.position.single().is_none() => {
                drop(self.advance(&pace.within(schedule::LIST_RULE_FIRST_TURNS[0])))
            }
            Some(_) => {}
        }
        let prediction = example.and_then(|example| self.prediction(example.position, pace));
        let settled = example.and_then(|example| example.settled);
        if let (Some(prediction), Some(settled)) = (&prediction, settled)
            && prediction.is_refuted_by(settled)
        {
            self.status.replace(RuleStatus::Unknown(Error::undecided(
                "The rule that was guessed fails at this position",
            )));
        }
        Ok(Patterns {
            theorem: self.theorem().ok(),
            prediction,
            ..Patterns::of_outcomes(self.pattern(pace))
        })
    }

    fn prove(&self, request: &Request, pace: &Pace) -> Result<Verified> {
        if request.of != Quantity::Outcomes || request.at_start || request.up_to.is_some() {
            return Err(Error::input(
                "of a game on a list, only the outcomes of all positions are proved",
            ));
        }
        match request.claim {
            Some(claim) => {
                let (cond, _) = lastmove_syntax::claim(claim, &self.book.game.tree)?;
                prove_claim(&self.book, &cond, pace).map(Verified::Lists)
            }

            None => self.advance(pace).and_then(|()| self.theorem()),
        }
    }

    fn theorem_at_a_glance(&self, pace: &Pace) -> Option<Verified> {
        crate::lemma::at_a_glance(self.book.game, pace).or_else(|| {
            self.advance(&pace.within(schedule::ADORNING))
                .and_then(|()| self.theorem())
                .ok()
        })
    }

    fn advice(&self, theorem: &Verified, position: &Position, pace: &Pace) -> Option<Advice> {
        rule::advice(
            &self.book,
            theorem,
            position,
            &pace.within(schedule::FINISHING),
        )
        .ok()?
    }
}
