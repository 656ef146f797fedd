//! The exports of a formula for each case of the parameters. In Lean, a lemma relates the remainders before and after a
//! move, and the rest is linear arithmetic.

use super::exports::{Exports, Offered};
use super::lean::{LeanParts, NO_VALUES, lean_name, prop, term};
use super::lookup::Lookup;
use crate::templates::template;
use lastmove_base::pace::Pace;
use lastmove_check::models::law::{Piece, REMAINDER, Regime};
use lastmove_check::theorems::cases::Ground;
use lastmove_check::{
    CasesProof, Clause, Cond, Convention, Expr, HeapRules, HeapTheorem, Item, Move, Op, Regimes,
    Relation, Side, Subject,
};
use lastmove_rules::heaps::HeapGame;
use minijinja::{Value, context};

/// Lean gets through a proof of this length in about a minute.
const MAX_BYTES: usize = 9000;

impl Exports<CasesProof> for Regimes {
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
        let rounds = |by: &Ground| match by {
            Ground::Linear(own) => Ok(own.period.as_ref().map_or(1, |period| period.rounds + 1)),
            Ground::Range(_) => Ok(1),
            Ground::Pair(_) => Err("it divides by a parameter, which is beyond linear arithmetic"),
        };
        let rounds = proof
            .cases
            .iter()
            .try_fold(1, |most, case| rounds(&case.by).map(|own| own.max(most)))?;
        if self
            .regimes
            .iter()
            .any(|regime| regime.law.strategy.is_empty())
        {
            return Err("no strategy was found for one of its cases");
        }
        let values = values(self, &game.normal, rounds)
            .ok_or("its rules are more than amounts under linear conditions")?;
        let misere = game.normal.convention == Convention::Misere;
        let play = if misere {
            template!("lean/ArguedMisere.lean")
        } else {
            template!("lean/ArguedNormal.lean")
        };
        let lemmas = vec![
            template!("lean/Descent.lean"),
            template!("lean/Remainders.lean"),
            play,
        ];
        let text = template!("lean/cases.lean.txt").fill(values);
        if text.len() <= MAX_BYTES {
            Ok(LeanParts(lemmas, text))
        } else {
            Err("its cases are too many for Lean's arithmetic")
        }
    }

    fn lookup(&self, _: &CasesProof, _: &HeapGame, _: &HeapTheorem, _: &Pace) -> Option<Lookup> {
        Some(Lookup::Formulas(self.regimes.clone()))
    }
}

/// The name of the heap after a move.
fn after(game: &HeapRules) -> Expr {
    Expr::Name(format!("{}'", game.names()[0]))
}

/// When a rule leads from the heap to [`after`], and heaps of which it can leave one if it can leave any.
fn step(game: &HeapRules, rule: &Move) -> Option<(Cond, Vec<Expr>)> {
    let (heap, target) = (
        game.here().remove(0),
        rule.target.plain_states()?[0][0].clone(),
    );
    let is_linear = |cond: &Cond| {
        cond.divisors().is_empty() || !cond.exprs().iter().any(|own| own.mentions(game.names()[0]))
    };
    let guard = |clause: &Clause| {
        if let Clause::If(cond) = clause {
            Some(cond.clone()).filter(is_linear)
        } else {
            None
        }
    };
    if let Some(guards) = rule.clauses.iter().map(guard).collect::<Option<Vec<_>>>() {
        let reaches = Some(after(game).is(Relation::Eq, target.clone())).filter(is_linear)?;
        return Some((
            Cond::all(guards.into_iter().chain([reaches]))?,
            vec![target],
        ));
    }
    let at = rule
        .clauses
        .iter()
        .position(|clause| matches!(clause, Clause::For(..)))?;
    let (items, is_guarded) = Move {
        clauses: rule.clauses[at..].to_vec(),
        ..rule.clone()
    }
    .amounts(game.names()[0])?;
    let amount = heap.clone().op(Op::Sub, after(game));
    let positive = is_guarded.then(|| amount.clone().is(Relation::Ge, Expr::int(1)));
    let least = |item: &Item| {
        Some(heap.clone().op(
            Op::Sub,
            (*item.exprs().first()?).clone().op(Op::Max, Expr::int(1)),
        ))
    };
    let (witnesses, guards) = (
        items.iter().map(least).collect::<Option<_>>()?,
        rule.clauses[..at].iter().map(guard),
    );
    let taken = Some(Cond::In(amount, items)).filter(is_linear);
    Some((
        Cond::all(
            guards
                .chain([taken])
                .collect::<Option<Vec<_>>>()?
                .into_iter()
                .chain(positive),
        )?,
        witnesses,
    ))
}

fn case(Regime { when, law }: &Regime, game: &HeapRules) -> Option<Value> {
    let remainder = [law.remainder(game.names()[0])];
    let player = |&side: &Side| {
        let advice = |Piece { when, is }: &Piece| {
            let guard = when.as_ref().map_or(Some("True".into()), |when| {
                prop(&when.substitute(&[REMAINDER], &remainder))
            })?;
            Some(
                context! { guard, target => term(&game.here().remove(0).op(Op::Sub, is.substitute(&[REMAINDER], &remainder)))? },
            )
        };
        let strategy = law.strategy[side as usize]
            .iter()
            .map(advice)
            .collect::<Option<Vec<_>>>()?;
        Some(
            context! { pattern => prop(&law.losing(side)?.substitute(&[REMAINDER], &remainder))?, strategy },
        )
    };
    Some(context! {
        guard => when.as_ref().map_or(Some("True".into()), prop)?,
        period => law.period.as_ref().map_or(Some(String::new()), term)?,
        players => game.sides().iter().map(player).collect::<Option<Vec<_>>>()?,
    })
}

fn values(model: &Regimes, game: &HeapRules, rounds: u8) -> Option<Value> {
    let player = |&side: &Side| {
        let (rules, witnesses): (Vec<Cond>, Vec<_>) = game
            .moves_of(side)
            .map(|rule| step(game, rule))
            .collect::<Option<_>>()?;
        Some(context! {
            step => if rules.is_empty() { "False".into() } else { prop(&Cond::Or(rules))? },
            witnesses => witnesses.concat().iter().map(term).collect::<Option<Vec<_>>>()?,
        })
    };
    let domain = game.domain.iter().flat_map(Cond::conjuncts).cloned();
    let signs = game
        .here()
        .into_iter()
        .skip(1)
        .map(|name| Expr::int(0).is(Relation::Le, name));
    let domain = Cond::all(signs.chain(domain))
        .filter(|all| all.exprs().iter().all(|own| !own.mentions(game.names()[0])))?;
    Some(context! {
        n => lean_name(game.names()[0]),
        parameters => Vec::from_iter(game.names().into_iter().skip(1).map(lean_name)).join(" "),
        domain => prop(&domain)?,
        partizan => game.partizan,
        misere => game.convention == Convention::Misere,
        players => game.sides().iter().map(player).collect::<Option<Vec<_>>>()?,
        cases => model.regimes.iter().map(|regime| case(regime, game)).collect::<Option<Vec<_>>>()?,
        rounds,
    })
}
