//! The winning move that a theorem's strategy gives, so that one plays by the invariant of the proof.

use crate::analysis::Advice;
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::value::{evaluate, holds};
use lastmove_check::{Expr, HeapTheorem};
use lastmove_prove::argue::notation::plain;
use lastmove_prove::argue::phrases::Phrases;
use lastmove_prove::argue::tidy::tidy_case;
use lastmove_prove::heaps::argued::explained;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::position::Change;
use lastmove_syntax::position::{Part, State};

/// The strategy's move from one heap that is won, with its case in words. `None` if no strategy is found at once.
pub fn advice(
    game: &HeapGame,
    theorem: &HeapTheorem,
    state: &State,
    pace: &Pace,
) -> Option<Advice> {
    if !theorem.parameters().is_empty() {
        return None;
    }
    let theorem = explained(
        game,
        theorem.clone(),
        &pace.within(schedule::EXPLAINING_ASIDE),
    );
    let argument = theorem.argument()?;
    let here = theorem.game().here();
    let lookup = |expr: &Expr| {
        here.iter()
            .position(|name| name == expr)
            .map(|index| state[index].clone())
    };
    let cases = argument.cases(theorem.game(), game.first);
    let case = cases.iter().find(|case| {
        case.when
            .iter()
            .all(|when| holds(when, &lookup) == Ok(true))
    })?;
    let mut left = Vec::new();
    for heap in &case.to {
        let coordinates = heap.iter().map(|expr| evaluate(expr, &lookup).ok());
        left.push(Part::one(coordinates.collect::<Option<_>>()?));
    }
    let words =
        Phrases::new(&game.tree, theorem.game(), argument).case(&tidy_case(case), &[], None, false);
    Some(Advice {
        change: Change::new(0, state.clone(), left),
        case: Some(plain(&words)),
    })
}
