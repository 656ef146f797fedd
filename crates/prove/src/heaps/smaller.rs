//! The strategies that reduce a game to a smaller one, which the checker derives: for dividing, and for taking multiples.

use super::argued::{shortest_losing, shortest_value, worded};
use super::automatic;
use super::prover::Prover;
use super::task::{Effort, Fit, Strategy, Task};
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::theorems::factors::{self, EXPONENT, FactorsProof, Way};
use lastmove_check::theorems::multiples::{self, MultiplesProof, Translation};
use lastmove_check::theorems::smaller::{SMALLER_VALUE, SmallerGame, SmallerProof};
use lastmove_check::value::value_at;
use lastmove_check::{
    Claim, Cond, Expr, HeapTheorem, Hints, Limits, Meter, Op, Outcome, Relation::*, Side, Subject,
};
use lastmove_rules::heaps::HeapGame;

/// A plain formula for the smaller game is tried on the heaps below this, which is past the exponents of 64 bits.
const EXPONENTS_TRIED: u32 = 200;

/// The smaller game, and the theorem about it.
pub fn solved(smaller: &SmallerGame, pace: &Pace) -> Result<(HeapGame, HeapTheorem)> {
    let game = HeapGame::from_tree(smaller.tree.clone())?;
    let theorem = Prover::new(&game, true).prove(smaller.of, &pace.unsaved());
    // A fault there is in none of the user's words, and the search of the game itself will meet it.
    let theorem = theorem.map_err(Error::set_aside)?;
    Ok((game, theorem))
}

fn hints(theorem: &HeapTheorem, says: Option<Cond>) -> SmallerProof {
    SmallerProof {
        proof: theorem.certificate().proof.clone().into(),
        says,
    }
}

struct Dividing(Option<(Way, SmallerGame)>);

pub fn dividing(game: &HeapGame) -> Box<dyn Strategy + '_> {
    Box::new(Dividing(factors::translated(&game.normal)))
}

impl Strategy for Dividing {
    fn fit(&self, of: Subject) -> Fit {
        match &self.0 {
            Some((_, smaller)) if of == Subject::Outcomes || smaller.of == of => Fit::Possible,
            _ => Fit::Aside,
        }
    }

    fn attempt(&mut self, task: &Task, pace: &Pace) -> Result<HeapTheorem> {
        let (way, smaller) = self.0.as_ref().expect("it is asked only if it fits");
        let (game, theorem) = solved(smaller, pace)?;
        // Such a game is won by one move to 1. An induction says that more plainly, and any claim can be compared with it.
        let is_won =
            |count: u32| theorem.model().outcome(&[count.into()], Side::Left) == Some(Outcome::Won);
        let is_to_be_read = task.is_for_claim || !task.keep_table;
        if task.of == Subject::Outcomes
            && is_to_be_read
            && (1..EXPONENTS_TRIED).all(is_won)
            && *way == Way::OnSum
        {
            let by_induction =
                automatic::strategy(task.game).attempt(task, &pace.within(schedule::WORDING));
            if by_induction.is_ok() {
                return by_induction;
            }
        }

        let pace = &pace.within(schedule::WORDING);
        let in_words = || worded(&game, theorem.clone(), pace);
        let says = match smaller.of {
            Subject::Outcomes => shortest_losing(&in_words(), Side::Left, pace),
            Subject::Values => plain_value(&theorem)
                .or_else(|| shortest_value(&in_words(), pace))
                .map(|value| Expr::name(SMALLER_VALUE).is(Eq, value)),
        };
        if says.is_none() {
            pace.check()?;
            return Err(Error::undecided(
                "no formula was found for the game on its exponents",
            ));
        }
        let proof = Hints::Factors(FactorsProof {
            smaller: hints(&theorem, says),
        });
        task.certify(Claim::Described { of: task.of }, proof, Effort::Small, pace)
    }
}

/// The heap, perhaps less 1 or 2, or the remainder of that, if it is the nim-value.
fn plain_value(theorem: &HeapTheorem) -> Option<Expr> {
    let heap = Expr::name(EXPONENT);
    let less = |count: u8| {
        heap.clone()
            .op(Op::Sub, Expr::int(count))
            .op(Op::Max, Expr::int(0))
    };
    let mut formulas = vec![heap.clone(), less(1), less(2)];
    if let Some(claim) = theorem.claim().period() {
        let remainder = |whole: &Expr| whole.clone().op(Op::Mod, Expr::Int(claim.period.clone()));
        formulas.extend(Vec::from_iter(formulas.iter().map(remainder)));
    }
    formulas.into_iter().find(|formula| {
        (0..EXPONENTS_TRIED).all(|size| {
            value_at(formula, size).ok()
                == theorem.model().value(&[size.into()]).map(|value| value.0)
        })
    })
}

struct TakingMultiples(Option<Translation>);

pub fn taking_multiples(game: &HeapGame) -> Box<dyn Strategy + '_> {
    let translation = multiples::translated(&game.normal, &Meter::new(Limits::default()));
    Box::new(TakingMultiples(translation.ok().flatten()))
}

impl Strategy for TakingMultiples {
    fn fit(&self, _: Subject) -> Fit {
        if self.0.is_some() {
            Fit::Possible
        } else {
            Fit::Aside
        }
    }

    fn attempt(&mut self, task: &Task, pace: &Pace) -> Result<HeapTheorem> {
        let translation = self.0.as_ref().expect("it is asked only if it fits");
        let (_, theorem) = solved(&translation.smaller, pace)?;
        let is_nim = translation.allows_all && translation.smaller.of == Subject::Values;
        let smaller = hints(&theorem, is_nim.then(values_with_all_multiples));
        let proof = Hints::Multiples(MultiplesProof { smaller });
        task.certify(Claim::Described { of: task.of }, proof, Effort::Small, pace)
    }
}

/// Where q may fall by any amount, its values from 1 on are the numbers other than t, in order.
pub fn values_with_all_multiples() -> Cond {
    let [q, t, value] = ["q", "t", SMALLER_VALUE].map(Expr::name);
    let case = |when: Cond, is: Expr| Cond::And(vec![when, value.clone().is(Eq, is)]);
    Cond::Or(vec![
        case(q.clone().is(Eq, Expr::int(0)), t.clone()),
        case(
            Cond::Compare(Expr::int(1), vec![(Le, q.clone()), (Le, t.clone())]),
            q.clone().op(Op::Sub, Expr::int(1)),
        ),
        case(q.clone().is(Gt, t), q),
    ])
}
