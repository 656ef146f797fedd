//! The Lean proofs by counting the moves, by the mirror and by stealing. Their premises are those of the checker's lemmas.

use super::LeanParts;
use super::disguise::Disguise;
use super::head::Says;
use super::linear::{is_decided, is_linear};
use super::moves::{Mover, Opening};
use super::notation::{prop, term, terms};
use super::sums::{Argument, Sums};
use super::written::WrittenGame;
use crate::templates::template;
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::lemmas::counting::CountingProof;
use lastmove_check::lemmas::mirror::MirrorProof;
use lastmove_check::lemmas::stealing::StealingProof;
use lastmove_check::lemmas::{LemmaProof, MoveCase};
use lastmove_check::{
    Cond, Expr, GameFormulas, HeapRules, LemmaTheorem, Limits, Meter, Op, Rank, Side, Verified,
};
use lastmove_prove::argue::lemma::some_move;
use lastmove_prove::lemmas::{LemmaSearch, Wanted};
use lastmove_rules::heaps::HeapGame;
use minijinja::context;

/// A game as it is written, and as the checker's lemma has it.
struct LemmaGame<'a> {
    game: &'a WrittenGame,
    rules: &'a HeapRules,
    pace: &'a Pace<'a>,
}

/// The condition that one of the cases applies.
fn any_of(cases: &[MoveCase]) -> Cond {
    Cond::Or(cases.iter().map(|case| case.when.clone()).collect())
}

/// A condition as a proposition, if the arithmetic decides it.
fn decided(cond: &Cond) -> Option<String> {
    prop(cond).filter(|_| is_decided(cond))
}

/// Whether it is linear, or a sum of products of what is.
fn is_polynomial(expr: &Expr) -> bool {
    match expr {
        Expr::Binary(Op::Add | Op::Sub | Op::Mul, left, right) => {
            is_polynomial(left) && is_polynomial(right)
        }
        _ => is_linear(expr),
    }
}

impl LemmaGame<'_> {
    fn ranks(&self, measure: &[Rank]) -> Option<Vec<Expr>> {
        let ranks = measure.iter();
        ranks
            .map(|rank| rank.expr(&self.rules.coordinates))
            .collect()
    }

    fn by_counting(&self, proof: &CountingProof) -> Option<LeanParts> {
        let sums = Sums::of(self.game, self.pace)?;
        let has_move = Cond::all(proof.within.iter().cloned().chain([!proof.stuck.clone()]))?;
        if !is_polynomial(&proof.weight) || !is_decided(&has_move) {
            return None;
        }
        let cases = some_move(self.rules, Side::Left, &has_move, self.pace)?;
        let moves = cases
            .into_iter()
            .map(|case| (case.when.unwrap_or(has_move.clone()), case.to));
        let values = context! {
            within => proof.within.as_ref().map_or(Some(String::new()), prop)?,
            weight => term(&proof.weight)?,
            stuck => prop(&proof.stuck)?,
            ways => sums.ways(&Vec::from_iter(moves), has_move.clone())?,
        };
        let argument = Argument {
            lemma: template!("lean/Counting.lean"),
            text: template!("lean/counting.lean.txt"),
            values,
            ranks: self.ranks(&proof.measure)?,
            unfolded: &[
                "Counted",
                "weight",
                "List.map",
                "List.sum_cons",
                "List.sum_nil",
            ],
        };
        sums.proof(argument, self.rules.convention)
    }

    fn by_mirror(&self, proof: &MirrorProof) -> Option<LeanParts> {
        let won = any_of(&proof.won);
        let sums = Sums::of(self.game, self.pace).filter(|_| !proof.twins)?;
        let moves = proof
            .won
            .iter()
            .map(|case| (case.when.clone(), case.to.clone()));
        let values = context! {
            won => decided(&won)?,
            lost => proof.lost.as_ref().map_or(Some("False".into()), decided)?,
            ways => sums.ways(&Vec::from_iter(moves), won.clone())?,
        };
        let argument = Argument {
            lemma: template!("lean/Mirror.lean"),
            text: template!("lean/mirror.lean.txt"),
            values,
            ranks: self.ranks(&proof.measure)?,
            unfolded: &[
                "Won",
                "Lost",
                "List.count_cons",
                "List.count_nil",
                "beq_iff_eq",
                "Prod.mk.injEq",
            ],
        };
        sums.proof(argument, self.rules.convention)
    }

    /// It is for normal play.
    fn by_stealing(&self, proof: &StealingProof) -> Option<LeanParts> {
        let mover = Mover::of(self.game, Side::Left)?;
        let mut cases = Vec::new();
        for MoveCase { when, to } in &proof.won {
            let target = Some(to.concat()).filter(|target| target.iter().all(is_linear))?;
            cases.push(context! { guard => prop(when)?, target => terms(&target)? });
        }
        if !mover.is_exact || self.game.is_misere {
            return None;
        }
        let opening = Opening {
            game: self.game,
            players: vec![(&mover, decided(&any_of(&proof.won))?)],
            says: Says::SomeWins,
            ranks: self.ranks(&proof.measure)?,
            definitions: String::new(),
            unfolded: vec!["Pattern".into()],
        };
        let (text, shared) = opening.written()?;
        let text = text + &template!("lean/stealing.lean.txt").fill(context! { cases, ..shared });
        Some(LeanParts::with(
            text,
            vec![
                template!("lean/Linear.lean"),
                template!("lean/Stealing.lean"),
            ],
        ))
    }
}

/// The proof of all outcomes by the mirror, if that wins each heap that has a move.
pub fn by_mirror_alone(game: &HeapGame, pace: &Pace) -> Option<LeanParts> {
    let search = LemmaSearch::new(game)?;
    let Verified::Lemma(theorem) =
        search.mirror(Wanted::Many, &pace.within(schedule::LEMMA_ASIDE))?
    else {
        return None;
    };
    let LemmaProof::Mirror(proof) = theorem.proof() else {
        return None;
    };
    let lemma_game = LemmaGame {
        game: &WrittenGame::of(&theorem.certificate().game)?,
        rules: &theorem.game().as_heaps()?.lifted().ok()?,
        pace,
    };
    let lost = !any_of(&proof.won);
    let board = GameFormulas::new(lemma_game.rules, &Meter::new(Limits::default())).ok()?;
    let has_move = board.can_move(Side::Left, &|heaps| board.are_positions(heaps));
    if !lemma_game.game.never(has_move.and(lost.clone()), pace) {
        return None;
    }
    lemma_game.by_mirror(&MirrorProof {
        lost: Some(lost),
        ..proof.clone()
    })
}

/// The Lean proof by a lemma about a game on numbers, if that lemma has one.
pub fn lean(theorem: &LemmaTheorem, pace: &Pace) -> Option<LeanParts> {
    let game = &WrittenGame::of(&theorem.certificate().game)?;
    if let (LemmaProof::Nim(proof), rules) = (theorem.proof(), theorem.game()) {
        let disguise =
            Disguise::of_lemma(rules, proof).filter(|_| game.names() == rules.names())?;
        return disguise.lean(game, rules.convention);
    }
    let rules = &theorem.game().as_heaps()?.lifted().ok()?;
    let lemma_game = LemmaGame { game, rules, pace };
    match theorem.proof() {
        _ if game.names() != rules.names() => None,
        LemmaProof::Counting(proof) => lemma_game.by_counting(proof),
        LemmaProof::Mirror(proof) => lemma_game.by_mirror(proof),
        LemmaProof::Stealing(proof) => lemma_game.by_stealing(proof),
        _ => None,
    }
}
