//! A solver that asks an oracle about single heaps, and has a theory of sums put the answers together.

use super::HeapAnalysis;
use super::sums::theory::{Sums, total};
use crate::certainty::Certainty;
use crate::count::{Tally, Totals};
use crate::heaps::oracles::oracle::Oracle;
use crate::heaps::sums::nim::NimSums;
use crate::listing::Listing;
use crate::solver::{Solver, Sought, Verdict};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Nimber, Side, Subject};
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::position::Position;
use lastmove_tables::search::payoffs::Payoff;

pub struct ByTheory<'a, 'g> {
    game: &'g HeapGame,
    theory: &'static dyn Sums,
    oracle: Box<dyn Oracle + 'g>,
    basis: Certainty,
    /// Whether the oracle knows the game itself, and not its moves in normal play.
    is_of_game: bool,
    /// Whether it knows the game's nim-values.
    has_values: bool,
    /// Where the oracle goes in the end.
    analysis: Option<&'a HeapAnalysis<'g>>,
}

impl<'a, 'g> ByTheory<'a, 'g> {
    pub fn new(
        game: &'g HeapGame,
        theory: &'static dyn Sums,
        oracle: Box<dyn Oracle + 'g>,
        basis: Certainty,
    ) -> Self {
        let (asked, of) = theory.asks(game);
        let is_of_game = asked.is_misere() == game.is_misere();
        ByTheory {
            game,
            theory,
            oracle,
            basis,
            is_of_game,
            has_values: is_of_game && of == Subject::Values,
            analysis: None,
        }
    }

    /// In the end, the oracle goes to this analysis as evidence.
    pub fn handing_back_to(self, analysis: &'a HeapAnalysis<'g>) -> Self {
        ByTheory {
            analysis: Some(analysis),
            ..self
        }
    }
}

impl Solver for ByTheory<'_, '_> {
    fn verdict(&mut self, position: &Position, mover: Side, pace: &Pace) -> Result<Verdict> {
        let outcome = match position.single() {
            Some(heap) if self.is_of_game => self.oracle.outcome(heap, mover, pace)?,
            _ => self.theory.decide(&mut *self.oracle, position, pace)?,
        };
        Ok(Verdict {
            payoff: outcome.into(),
            basis: self.basis,
        })
    }

    fn quick_payoff(&mut self, part: &[i64], mover: Side, _: &Pace) -> Option<Payoff> {
        if !self.is_of_game {
            return None;
        }
        self.oracle.quick_outcome(part, mover).map(Payoff::from)
    }

    fn best_moves(&mut self, position: &Position, sought: Sought, pace: &Pace) -> Listing {
        let oracle = &mut *self.oracle;
        match sought {
            Sought::Any => Listing::of(self.theory.winning_move(oracle, position, pace)),
            Sought::Least => Listing::of(self.theory.least_move(oracle, position, pace)),
            Sought::All(_) => self
                .theory
                .winning_moves(self.game, oracle, position, sought, pace),
        }
    }

    fn count(&mut self, tally: &Tally, pace: &Pace) -> Result<Option<Totals>> {
        self.theory.tally(&mut *self.oracle, tally, pace).map(Some)
    }

    fn nim_value(&mut self, position: &Position, pace: &Pace) -> Result<Option<Nimber>> {
        if !self.has_values {
            return Ok(None);
        }
        total(&NimSums, &mut *self.oracle, position, pace).map(Some)
    }

    fn hand_back(self: Box<Self>) {
        // What is found out about another game says nothing of this one's patterns.
        if self.is_of_game
            && let Some(analysis) = self.analysis
        {
            analysis.prover().keep(self.oracle);
        }
    }
}
