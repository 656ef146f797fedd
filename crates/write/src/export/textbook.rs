//! The exports of the theorems that rest on one short lemma each. They have a program, and two have a file for Lean.

use super::exports::{Exports, Offered};
use super::lean::{LeanParts, NO_VALUES, multiples, replies};
use super::lookup::{Lookup, Step};
use lastmove_base::pace::Pace;
use lastmove_check::models::law::{LawFormula, Piece, REMAINDER};
use lastmove_check::theorems::blocks::{Blocks, BlocksProof};
use lastmove_check::theorems::factors::{Factors, FactorsProof};
use lastmove_check::theorems::fraenkel::{Fraenkel, FraenkelProof};
use lastmove_check::theorems::maximum::{Maximum, MaximumProof};
use lastmove_check::theorems::multiples::{Multiples, MultiplesProof};
use lastmove_check::theorems::replies::{Replies, RepliesProof};
use lastmove_check::theorems::rows::{Rows, RowsProof};
use lastmove_check::theorems::runs::RunsProof;
use lastmove_check::theorems::saltus::{Saltus, SaltusProof};
use lastmove_check::theorems::schwenk::{Schwenk, SchwenkProof};
use lastmove_check::{Automatic, Expr, HeapTheorem, Hints, Hypothesis, Op, Subject};
use lastmove_prove::heaps::smaller::values_with_all_multiples;
use lastmove_rules::heaps::HeapGame;

impl Exports<FactorsProof> for Factors {
    fn lookup(
        &self,
        _: &FactorsProof,
        game: &HeapGame,
        theorem: &HeapTheorem,
        pace: &Pace,
    ) -> Option<Lookup> {
        Lookup::of_formula(game, theorem, pace)
    }
}

impl Exports<MultiplesProof> for Multiples {
    fn lean(
        &self,
        _: &MultiplesProof,
        _: &HeapGame,
        theorem: &HeapTheorem,
        pace: &Pace,
    ) -> Offered<LeanParts> {
        if theorem.claim().subject() != Subject::Outcomes {
            return Err(NO_VALUES);
        }
        multiples::lean(self, theorem, pace).ok_or("multiples are exported where a move may take any, and leaves the other number in its place")
    }
    fn lookup(
        &self,
        proof: &MultiplesProof,
        game: &HeapGame,
        theorem: &HeapTheorem,
        pace: &Pace,
    ) -> Option<Lookup> {
        if theorem.claim().subject() == Subject::Outcomes && self.golden.is_some() {
            return Lookup::of_formula(game, theorem, pace);
        }
        let Hints::Automatic(induction) = &*proof.smaller.proof else {
            return None;
        };
        let step = match &induction.pattern {
            _ if proof.smaller.says == Some(values_with_all_multiples()) => Step::Skipping,
            Hypothesis::Values { relation, as_place } => {
                Step::Value(induction.digits, relation.clone(), *as_place)
            }
            Hypothesis::Losing(sets) => Step::Lost(induction.digits, sets[0].clone()),
        };
        Some(Lookup::Quotients(self.at_multiple, step))
    }
}

impl Exports<RepliesProof> for Replies {
    fn lean(
        &self,
        _: &RepliesProof,
        _: &HeapGame,
        theorem: &HeapTheorem,
        pace: &Pace,
    ) -> Offered<LeanParts> {
        replies::lean(self, theorem, pace)
            .ok_or("replies are exported for normal play, where the automata are small")
    }
    fn lookup(
        &self,
        _: &RepliesProof,
        game: &HeapGame,
        theorem: &HeapTheorem,
        pace: &Pace,
    ) -> Option<Lookup> {
        Lookup::of_formula(game, theorem, pace).filter(|_| self.drawn.is_none())
    }
}

impl Exports<MaximumProof> for Maximum {
    fn lookup(
        &self,
        proof: &MaximumProof,
        _: &HeapGame,
        _: &HeapTheorem,
        _: &Pace,
    ) -> Option<Lookup> {
        Some(Lookup::Maximum(proof.most.clone()))
    }
}

impl Exports<RunsProof> for Automatic {
    fn lookup(
        &self,
        _: &RunsProof,
        game: &HeapGame,
        theorem: &HeapTheorem,
        pace: &Pace,
    ) -> Option<Lookup> {
        Some(Lookup::of_automata(self, game, theorem, pace))
    }
}

impl Exports<SaltusProof> for Saltus {
    fn lookup(
        &self,
        _: &SaltusProof,
        game: &HeapGame,
        theorem: &HeapTheorem,
        _: &Pace,
    ) -> Option<Lookup> {
        Lookup::of_period(game, theorem)
    }
}

impl Exports<RowsProof> for Rows {
    fn lookup(
        &self,
        _: &RowsProof,
        game: &HeapGame,
        theorem: &HeapTheorem,
        pace: &Pace,
    ) -> Option<Lookup> {
        Lookup::of_formula(game, theorem, pace)
    }
}

impl Exports<FraenkelProof> for Fraenkel {
    fn lookup(
        &self,
        _: &FraenkelProof,
        game: &HeapGame,
        theorem: &HeapTheorem,
        pace: &Pace,
    ) -> Option<Lookup> {
        Lookup::of_formula(game, theorem, pace)
    }
}

impl Exports<SchwenkProof> for Schwenk {
    fn lookup(
        &self,
        _: &SchwenkProof,
        game: &HeapGame,
        theorem: &HeapTheorem,
        pace: &Pace,
    ) -> Option<Lookup> {
        Lookup::of_formula(game, theorem, pace)
    }
}

impl Exports<BlocksProof> for Blocks {
    fn lookup(
        &self,
        proof: &BlocksProof,
        game: &HeapGame,
        theorem: &HeapTheorem,
        _: &Pace,
    ) -> Option<Lookup> {
        let heap = [game.heap()];
        let remainder = [Expr::name(REMAINDER)];
        let gain = Expr::name(game.heap())
            .op(Op::Div, proof.period.clone())
            .op(Op::Mul, proof.saltus.clone());
        let piece = |piece: &Piece| {
            let Piece { when, is } = piece.substitute(&heap, &remainder);
            Piece {
                when,
                is: gain.clone().op(Op::Add, is),
            }
        };
        let values = LawFormula::Values(proof.first.iter().map(piece).collect());
        (theorem.claim().subject() == Subject::Values)
            .then(|| Lookup::plain(Some(proof.period.clone()), values))
    }
}
