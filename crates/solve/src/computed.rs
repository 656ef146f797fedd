//! The analysis of a game with a score, an `end`, endless play or arrays. Its positions are searched, unless an induction
//! covers it.

use crate::analysis::{Analysis, Example, Request};
use crate::certainty::Certainty;
use crate::induction::{self, ByInduction};
use crate::lists::BySlices;
use crate::methods::{Asked, Ground, Method, Question};
use crate::pattern::{Pattern, Patterns};
use crate::replying::ByReplies;
use crate::scored::ByScores;
use crate::searched::searches;
use crate::sequence;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::{Established, HeapTheorem, Side, Verified};
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::lists::ListGame;
use lastmove_rules::lists::rulebook::Rulebook;
use lastmove_rules::ruleset::Ruleset;
use lastmove_tables::scores::ScoreTable;
use std::cell::OnceCell;

pub struct ComputedAnalysis<'g> {
    book: Rulebook<'g>,
    /// The game as the induction with automata takes it, if it does.
    on_heaps: Option<HeapGame>,
    theorem: OnceCell<HeapTheorem>,
}

impl<'g> ComputedAnalysis<'g> {
    pub fn new(game: &'g ListGame) -> Result<ComputedAnalysis<'g>> {
        Ok(ComputedAnalysis {
            book: Rulebook::new(game)?,
            on_heaps: HeapGame::with_endings(game),
            theorem: OnceCell::new(),
        })
    }

    fn on_heaps(&self) -> Result<&HeapGame> {
        self.on_heaps
            .as_ref()
            .ok_or_else(|| induction::why_none(self.book.game))
    }

    /// The theorem about all positions. It is looked for until it has been found.
    fn theorem(&self, pace: &Pace) -> Result<&HeapTheorem> {
        if let Some(theorem) = self.theorem.get() {
            return Ok(theorem);
        }
        let theorem = induction::theorem(self.on_heaps()?, pace)?;
        Ok(self.theorem.get_or_init(|| theorem))
    }
}

impl Analysis for ComputedAnalysis<'_> {
    fn rules(&self) -> &dyn Ruleset {
        self.book.game
    }

    fn methods(&self, question: &Question) -> Vec<Method<'_>> {
        let rules = self.rules();
        if question.is_sum || question.asked != Asked::Verdict || rules.splits() {
            return searches(rules, question);
        }

        let by_tables = Method::new(Ground::Play, &schedule::LIST_SEARCH_TURNS, move |pace| {
            Ok(match ScoreTable::new(&self.book, pace) {
                Some(table) => Box::new(ByScores { rules, table }),
                None => Box::new(BySlices::new(&self.book)?),
            })
        });
        let mut methods = match rules.setup.endless {
            true => searches(rules, question),
            false => vec![by_tables.labelled("searching")],
        };
        if self.on_heaps.is_some() {
            methods.push(Method::new(
                Ground::Theorem,
                &schedule::INDUCTION_TURNS,
                move |pace| {
                    let theorem = self.theorem(pace).map_err(Error::set_aside)?;
                    Ok(match theorem.established() {
                        Established::Replies(_, model) => Box::new(ByReplies {
                            rules: theorem.game(),
                            model,
                        }),
                        _ => Box::new(ByInduction { rules, theorem }),
                    })
                },
            ));
        }
        methods
    }

    fn patterns(&self, example: Option<Example>, pace: &Pace) -> Result<Patterns> {
        let game = self.book.game;
        if !game.tree.arrays.is_empty() {
            let statement = "A game with arrays is computed, one position at a time.".into();
            return Ok(Patterns::of_outcomes(Pattern::new(
                Certainty::Unknown,
                statement,
            )));
        }

        let allowance = if example.is_some() {
            schedule::SEARCH_ASIDE
        } else {
            schedule::INDUCTION_TURNS[0]
        };
        let Ok(theorem) = self.theorem(&pace.within(allowance)) else {
            return sequence::patterns(game, example, pace);
        };
        let mut pattern = Pattern::new(Certainty::Proved, theorem.statement());
        pattern.formula = theorem.formula(Side::Left).map(|losing| losing.to_string());
        if let Some(claim) = theorem.claim().period() {
            pattern = pattern.with_period(&claim.period, &claim.preperiod, None::<u8>);
        }
        Ok(Patterns {
            theorem: Some(Verified::Heaps(theorem.clone())),
            ..Patterns::of_outcomes(pattern)
        })
    }

    fn prove(&self, request: &Request, pace: &Pace) -> Result<Verified> {
        induction::prove(self.on_heaps()?, request, pace).map(Verified::Heaps)
    }
}
