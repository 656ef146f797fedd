//! The strategy for Fraenkel's variants of Wythoff's game, in which the two amounts need not be equal.
//!
//! One move takes all of (k, l) for each l from k up to s·k + t − 1. So s and t are read off the first l at which that ends.

use super::task::{Fit, Strategy, Task, no_lemma};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::theorems::fraenkel::FraenkelProof;
use lastmove_check::{
    Bound, Digits, Expr, Formula, GameFormulas, HeapTheorem, Hints, Int, Linear, Relation::*,
    Scope, Side, Subject,
};
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::ruleset::Ruleset;

/// A value that a parameter is likely to be allowed, as is the next.
const TYPICAL: i64 = 10;

struct TwoAmounts<'g>(&'g HeapGame);

pub fn strategy(game: &HeapGame) -> Box<dyn Strategy + '_> {
    Box::new(TwoAmounts(game))
}

impl Strategy for TwoAmounts<'_> {
    fn fit(&self, of: Subject) -> Fit {
        let TwoAmounts(game) = self;
        if of == Subject::Outcomes
            && matches!(game.width(), 2 | 3)
            && game.has_values()
            && !game.normal.splits()
        {
            Fit::Possible
        } else {
            Fit::Aside
        }
    }

    fn attempt(&mut self, task: &Task, pace: &Pace) -> Result<HeapTheorem> {
        let proof = guess(self.0, pace)?.ok_or_else(no_lemma)?;
        task.try_lemma(Hints::Fraenkel(proof), pace)
    }
}

/// Whether each smaller pair is an option of (1, 2), as it is unless s = t = 1. That rules out most games at once.
fn may_be_variant(game: &HeapGame, pace: &Pace) -> Result<bool> {
    let state = [1, 2, TYPICAL].map(Int::from);
    let mut missing = vec![[0, 0], [0, 1], [0, 2], [1, 0], [1, 1]];
    let mut is_other = false;
    let listed = game
        .generator()?
        .each(&state[..game.width()], Side::Left, pace, &mut |option| {
            let is_at = |pair: &[u8; 2]| option.numbers.starts_with(&pair.map(Int::from));
            missing.retain(|pair| !is_at(pair));
            is_other |= !option
                .numbers
                .iter()
                .zip(&state)
                .all(|(after, before)| after <= before);
            Ok(!is_other)
        });
    pace.check()?;
    Ok(listed.is_ok() && !is_other && missing.is_empty())
}

/// s·k + t, for this value of the parameter if there is one.
fn first_too_large(game: &HeapGame, k: i64, parameter: i64, pace: &Pace) -> Result<Option<Int>> {
    let here = game.normal.here();
    let found = pace.in_space(Digits::Base(2), |space| {
        let board = GameFormulas::new(&game.normal, space.meter)?;
        let takes_all = board.can_move(Side::Left, &|heaps| {
            let numbers = heaps.iter().flat_map(|heap| &heap[..2]);
            Formula::All(
                numbers
                    .map(|number| number.clone().is(Eq, Expr::int(0)).into())
                    .collect(),
            )
        });
        let mut parts = vec![
            !takes_all,
            here[0].clone().is(Eq, Expr::int(k)).into(),
            here[1].clone().is(Ge, Expr::int(k)).into(),
        ];
        parts.extend(
            here.get(2)
                .map(|name| name.clone().is(Eq, Expr::int(parameter)).into()),
        );
        let barred = space.formula(
            &Scope::of(&game.normal.names()),
            &Formula::All(parts),
            Bound::Exact,
        )?;
        space.least(&barred, here.len())
    });
    pace.check()?;
    Ok(found.ok().flatten().map(|position| position[1].clone()))
}

fn guess(game: &HeapGame, pace: &Pace) -> Result<Option<FraenkelProof>> {
    if !may_be_variant(game, pace)? {
        return Ok(None);
    }
    let bound = |k, parameter| first_too_large(game, k, parameter, pace);
    let (Some(for_one), Some(for_two)) = (bound(1, TYPICAL)?, bound(2, TYPICAL)?) else {
        return Ok(None);
    };
    let Ok(factor) = u8::try_from(for_two - &for_one) else {
        return Ok(None);
    };
    let mut slack = Linear::number(&for_one - factor);
    if let Some(name) = game.normal.names().get(2)
        && let Some(for_next) = bound(1, TYPICAL + 1)?
    {
        let beyond_typical = Linear::name(name).plus(-1, &Linear::number(TYPICAL));
        slack = slack.plus(for_next - for_one, &beyond_typical);
    }
    Ok(Some(FraenkelProof {
        factor,
        slack: slack.expr(),
    }))
}
