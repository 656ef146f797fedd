//! The exports of an induction with automata. Its file for Lean is made in [`super::lean`], and this says why it may have none.

use super::dot::as_dot;
use super::exports::{Exports, Offered};
use super::lean::{LeanParts, NO_VALUES};
use super::lookup::Lookup;
use super::mona::never_true;

use lastmove_base::pace::Pace;
use lastmove_check::{
    Automatic, AutomaticProof, Digits, Formula, GameFormulas, HeapTheorem, Limits, Meter, Subject,
    measure_fails,
};

use lastmove_rules::heaps::HeapGame;

impl Exports<AutomaticProof> for Automatic {
    fn lean(
        &self,
        _: &AutomaticProof,
        game: &HeapGame,
        theorem: &HeapTheorem,
        _: &Pace,
    ) -> Offered<LeanParts> {
        if theorem.claim().subject() == Subject::Values {
            return Err(NO_VALUES);
        }
        if !game.setup.endings.is_empty() {
            return Err("the game has an `end`");
        }
        if game.normal.splits() {
            return Err("a move leaves several heaps");
        }
        Err(
            "its automata are too large for Lean's kernel, or need digits, sets or operations that our Lean files do not have",
        )
    }

    fn dot(&self, _: &AutomaticProof, game: &HeapGame, of: Subject) -> Offered<String> {
        Ok(as_dot(game, self, of))
    }

    fn mona(&self, proof: &AutomaticProof, game: &HeapGame) -> Offered<String> {
        if self.digits != Digits::Base(2) {
            return Err("it is not an induction with automata in base 2");
        }
        mona_file(proof, game)
            .ok_or("its moves need a gcd, a function of digits, or a set that was only bounded")
    }

    fn lookup(
        &self,
        _: &AutomaticProof,
        game: &HeapGame,
        theorem: &HeapTheorem,
        pace: &Pace,
    ) -> Option<Lookup> {
        Some(Lookup::of_automata(self, game, theorem, pace))
    }
}

/// The file for MONA which says that at no position does the induction step or the measure fail.
fn mona_file(proof: &AutomaticProof, game: &HeapGame) -> Option<String> {
    let meter = Meter::new(Limits::default());
    let board = GameFormulas::new(&game.normal, &meter).ok()?;
    let mut failures = proof.induction(&board).ok()?.failures;
    failures.push(measure_fails(&board, &proof.measure, &meter).ok()?);
    let is_position = board.position.of(&game.normal.here());
    never_true(game, &is_position.and(Formula::Any(failures)))
}
