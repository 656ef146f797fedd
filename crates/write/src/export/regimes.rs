//! The exports of a formula for each case of the parameters. In Lean, a lemma relates the remainders before and after a
//! move, and the rest is linear arithmetic.

use super::exports::{Exports, Offered};
use super::lean::notation::{guard_prop, lean_name, prop, term, terms};
use super::lean::written::{WrittenGame, WrittenRule, primed};
use super::lean::{LeanParts, NO_VALUES, argued_lemmas, vocabulary};
use super::lookup::Lookup;
use crate::templates::template;
use lastmove_base::pace::Pace;
use lastmove_check::models::law::{CaseLaw, Law, REMAINDER};
use lastmove_check::theorems::cases::Ground;
use lastmove_check::{
    CaseLaws, CasesProof, Cond, Convention, Expr, HeapRules, HeapTheorem, Op, Relation, Side,
    Subject,
};
use lastmove_rules::heaps::HeapGame;
use minijinja::{Value, context};

/// Lean gets through a proof of this length in about a minute.
const MAX_BYTES: usize = 9000;

impl Exports<CasesProof> for CaseLaws {
    fn lean(
        &self,
        proof: &CasesProof,
        game: &HeapGame,
        _: &HeapTheorem,
        _: &Pace,
    ) -> Offered<LeanParts> {
        if self.of == Subject::Values {
            return Err(NO_VALUES);
        }
        let rounds = most_rounds(proof)?;
        if self
            .regimes
            .iter()
            .any(|regime| regime.law.strategy.is_empty())
        {
            return Err("no strategy was found for one of its cases");
        }
        let written =
            WrittenGame::of(&game.tree).filter(|written| written.is_read_as(&game.normal));
        let text = written
            .and_then(|written| template_values(self, &written, &game.normal, rounds))
            .map(|values| template!("lean/cases.lean.txt").fill(values))
            .filter(|text| vocabulary(text).is_empty())
            .ok_or("its rules are more than amounts under linear conditions")?;
        if text.len() > MAX_BYTES {
            return Err("its cases are too many for Lean's arithmetic");
        }
        let lemmas = vec![
            template!("lean/Descent.lean"),
            template!("lean/Remainders.lean"),
            argued_lemmas(game.normal.convention),
        ];
        Ok(LeanParts { lemmas, text })
    }

    fn lookup(&self, _: &CasesProof, _: &HeapGame, _: &HeapTheorem, _: &Pace) -> Option<Lookup> {
        Some(Lookup::Formulas(self.regimes.clone()))
    }
}

/// The most periods, over all the cases, that one move may cross.
fn most_rounds(proof: &CasesProof) -> Offered<u8> {
    let mut most = 1;
    for case in &proof.cases {
        match &case.by {
            Ground::Linear(linear) => {
                if let Some(period) = &linear.period {
                    most = most.max(period.rounds + 1);
                }
            }
            Ground::Range(_) => {}
            Ground::Pair(_) => {
                return Err("it divides by a parameter, which is beyond linear arithmetic");
            }
        }
    }
    Ok(most)
}

fn mentions_heap(game: &WrittenGame, cond: &Cond) -> bool {
    cond.exprs()
        .iter()
        .any(|expr| expr.mentions(&game.names[0]))
}

/// A rule, without bound names.
struct Step {
    /// When it leads from the heap to the one with a prime.
    leads: Cond,
    /// Heaps of which it can leave one, if it can leave any.
    witnesses: Vec<Expr>,
}

impl Step {
    /// `None` unless the rule goes to one target, or takes a set of amounts, under conditions that do not divide the heap.
    fn of(game: &WrittenGame, rule: &WrittenRule) -> Option<Step> {
        let (heap, after) = (Expr::name(&game.names[0]), primed(&game.names[0]));
        let [target] = &rule.left[..] else {
            return None;
        };
        let less = |amount: Expr| heap.clone().op(Op::Sub, amount);
        let mut conditions = rule.conditions.clone();
        let mut witnesses = Vec::new();
        match &rule.bound[..] {
            [] => {
                conditions.push(after.is(Relation::Eq, target[0].clone()));
                witnesses.push(target[0].clone());
            }
            [amount] if target[0] == less(Expr::name(amount)) => {
                // It has no condition on the amount but its set, and that it is positive.
                let is_positive = Expr::int(1).is(Relation::Le, Expr::name(amount));
                let is_on_amount = |cond: &&Cond| {
                    **cond != is_positive && cond.exprs().iter().any(|expr| expr.mentions(amount))
                };
                if rule.sets()[0].is_empty() || conditions.iter().filter(is_on_amount).count() > 1 {
                    return None;
                }
                for cond in &mut conditions {
                    *cond = cond.substitute(&[amount], &[less(after.clone())]);
                }
                // If any amount of an item can be taken, so can its least.
                for item in rule.sets()[0] {
                    let least = (*item.exprs().first()?).clone();
                    witnesses.push(less(least.op(Op::Max, Expr::int(1))));
                }
            }
            _ => return None,
        }
        let divides_heap = |cond: &Cond| !cond.divisors().is_empty() && mentions_heap(game, cond);
        if conditions.iter().any(divides_heap) {
            return None;
        }
        Some(Step {
            leads: Cond::all(conditions)?,
            witnesses,
        })
    }
}

/// What the template is told of one side's rules.
fn moves_in_lean(game: &WrittenGame, side: Side) -> Option<Value> {
    let mut ways = Vec::new();
    let mut witnesses = Vec::new();
    for rule in game.rules_of(side) {
        let step = Step::of(game, rule)?;
        ways.push(step.leads);
        witnesses.extend(step.witnesses);
    }
    let step = if ways.is_empty() {
        "False".into()
    } else {
        prop(&Cond::Or(ways))?
    };
    Some(context! { step, witnesses => terms(&witnesses)? })
}

/// What the template is told of one side in one case: where it loses, and its strategy.
fn law_in_lean(game: &HeapRules, law: &Law, side: Side) -> Option<Value> {
    let remainder = [law.remainder(game.names()[0])];
    let mut strategy = Vec::new();
    for piece in &law.strategy[side as usize] {
        let when = piece
            .when
            .as_ref()
            .map(|when| when.substitute(&[REMAINDER], &remainder));
        let amount = piece.is.substitute(&[REMAINDER], &remainder);
        let guard = guard_prop(when.as_ref())?;
        let target = term(&game.here().remove(0).op(Op::Sub, amount))?;
        strategy.push(context! { guard, target });
    }
    let pattern = prop(&law.losing(side)?.substitute(&[REMAINDER], &remainder))?;
    Some(context! { pattern, strategy })
}

/// What the template is told of one case of the parameters.
fn case_in_lean(game: &HeapRules, CaseLaw { when, law }: &CaseLaw) -> Option<Value> {
    let players = game
        .sides()
        .iter()
        .map(|&side| law_in_lean(game, law, side));
    Some(context! {
        guard => guard_prop(when.as_ref())?,
        period => law.period.as_ref().map_or(Some(String::new()), term)?,
        players => players.collect::<Option<Vec<_>>>()?,
    })
}

/// The condition on the parameters. `None` if the domain restricts the heap too.
fn parameter_domain(game: &WrittenGame) -> Option<Cond> {
    // The first part says that the heap is not negative.
    Cond::all(game.position.conjuncts()[1..].to_vec()).filter(|all| !mentions_heap(game, all))
}

/// All that the template is told. `None` if something is beyond Lean's linear arithmetic.
fn template_values(
    model: &CaseLaws,
    written: &WrittenGame,
    game: &HeapRules,
    rounds: u8,
) -> Option<Value> {
    let players = game
        .sides()
        .iter()
        .map(|&side| moves_in_lean(written, side));
    let cases = model
        .regimes
        .iter()
        .map(|regime| case_in_lean(game, regime));
    Some(context! {
        n => lean_name(game.names()[0]),
        parameters => Vec::from_iter(game.names().into_iter().skip(1).map(lean_name)).join(" "),
        domain => prop(&parameter_domain(written)?)?,
        partizan => game.partizan,
        misere => game.convention == Convention::Misere,
        players => players.collect::<Option<Vec<_>>>()?,
        cases => cases.collect::<Option<Vec<_>>>()?,
        rounds,
    })
}
