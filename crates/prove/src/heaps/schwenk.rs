//! The strategy for Fibonacci nim with a factor above 2, or with a parameter for its factor.

use super::task::{Fit, Strategy, Task};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::theorems::schwenk::SchwenkProof;
use lastmove_check::{Expr, HeapRules, HeapTheorem, Hints, Op, Subject, Target};
use lastmove_rules::heaps::HeapGame;

/// Up to this factor, automata prove the game, and any claim can be compared with their theorem.
const LAST_AUTOMATIC: u8 = 2;

struct WithFactor(Option<Expr>);

pub fn strategy(game: &HeapGame) -> Box<dyn Strategy + '_> {
    Box::new(WithFactor(
        factor(&game.normal).filter(|_| game.has_values()),
    ))
}

/// What the first rule multiplies by, to give the new limit.
fn factor(game: &HeapRules) -> Option<Expr> {
    let Target::State(state) = &game.moves.first()?.1.target else {
        return None;
    };
    let Expr::Binary(Op::Mul, a, b) = state.get(1)? else {
        return None;
    };
    let is_factor = |expr: &&Expr| match expr {
        Expr::Int(number) => *number > LAST_AUTOMATIC.into(),
        _ => !expr.has_name(&|name| !game.names()[2..].contains(&name)),
    };
    [&**a, &**b].into_iter().find(is_factor).cloned()
}

impl Strategy for WithFactor {
    fn fit(&self, of: Subject) -> Fit {
        if self.0.is_some() && of == Subject::Outcomes {
            Fit::Possible
        } else {
            Fit::Aside
        }
    }

    fn attempt(&mut self, task: &Task, pace: &Pace) -> Result<HeapTheorem> {
        let factor = self.0.clone().expect("it is asked only if it fits");
        task.try_lemma(Hints::Schwenk(SchwenkProof { factor }), pace)
    }
}
