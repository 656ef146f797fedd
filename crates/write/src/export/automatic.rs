//! The exports of an induction with automata. Lean gets Nim with three heaps here, and other games from their argument.

use super::dot::as_dot;
use super::exports::{Exports, Offered};
use super::lean::{LeanParts, NO_VALUES};
use super::lookup::Lookup;
use super::mona::never_true;
use crate::templates::template;
use lastmove_base::pace::Pace;
use lastmove_check::{
    Automatic, AutomaticProof, Board, Bound, Digits, Expr, Formula, HeapRules, HeapTheorem, Limits,
    Meter, Relation, Remains, Scope, Side, Space, Subject, measure_fails,
};
use lastmove_prove::pattern::automata::exported;
use lastmove_rules::heaps::HeapGame;

impl Exports<AutomaticProof> for Automatic {
    fn lean(
        &self,
        _: &AutomaticProof,
        game: &HeapGame,
        theorem: &HeapTheorem,
        pace: &Pace,
    ) -> Offered<LeanParts> {
        if theorem.claim().subject() == Subject::Values {
            Err(NO_VALUES)
        } else if game.normal.has_values()
            && !game.normal.splits()
            && !game.leaves_nothing()
            && is_nim(game, pace)
        {
            Ok(LeanParts(
                vec![template!("lean/Xor.lean"), template!("lean/Nim.lean")],
                template!("lean/nim.lean.txt").0.into(),
            ))
        } else {
            Err("it has no formula and strategy that are linear or modular")
        }
    }

    fn dot(&self, _: &AutomaticProof, game: &HeapGame, of: Subject) -> Offered<String> {
        Ok(as_dot(game, self, of))
    }

    fn mona(&self, proof: &AutomaticProof, game: &HeapGame) -> Offered<String> {
        if self.digits != Digits::Base(2) {
            return Err("it is not an induction with automata in base 2");
        }
        let file = || {
            let meter = Meter::new(Limits::default());
            let board = Board::new(&game.normal, &meter).ok()?;
            let failures = [
                proof.induction(&board).ok()?.failures,
                vec![measure_fails(&board, &proof.measure, &meter).ok()?],
            ];
            never_true(
                game,
                &board
                    .position
                    .of(&game.normal.here())
                    .and(Formula::Any(failures.concat())),
            )
        };
        file().ok_or("its moves need a gcd, a function of digits, or a set that was only bounded")
    }

    fn lookup(
        &self,
        _: &AutomaticProof,
        game: &HeapGame,
        theorem: &HeapTheorem,
        pace: &Pace,
    ) -> Option<Lookup> {
        let automaton = || match (theorem.claim().subject(), &self.values) {
            (Subject::Values, Some((values, as_place))) => {
                Lookup::Relation(self.digits, exported(values), *as_place)
            }
            _ => Lookup::Losses(self.digits, self.losing.iter().map(exported).collect()),
        };
        let listed =
            Lookup::of_period(game, theorem).filter(|own| !matches!(own, Lookup::Unlisted(_)));
        Some(
            listed
                .or_else(|| Lookup::of_formula(game, theorem, pace))
                .unwrap_or_else(automaton),
        )
    }
}

fn is_nim(game: &HeapGame, pace: &Pace) -> bool {
    let left = ["#a", "#b", "#c"];
    let moves = |game: &HeapRules, space: &Space| {
        let leaves = |heaps: &Remains| {
            Formula::All(
                heaps[0]
                    .iter()
                    .zip(left)
                    .map(|(x, name)| x.clone().is(Relation::Eq, Expr::name(name)).into())
                    .collect(),
            )
        };
        let moves = Board::new(game, space.meter)?.can_move(Side::Left, &leaves);
        space.formula(
            &Scope::of(&[game.names(), left.into()].concat()),
            &moves,
            Bound::Exact,
        )
    };
    let same = |nim: HeapGame| {
        pace.in_space(Digits::Base(2), |space| {
            Ok(moves(&game.normal, space)? == moves(&nim.normal, space)?)
        })
    };
    let nim = || {
        lastmove_syntax::rules("position a, b, c; symmetric; take 1..", &[])
            .and_then(HeapGame::from_tree)
    };
    game.width() == 3 && game.normal.domain.is_none() && nim().and_then(same) == Ok(true)
}
