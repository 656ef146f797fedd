//! The exports of a formula for each case of the parameters. In Lean, a lemma relates the remainders before and after a
//! move, and the rest is linear arithmetic.

use super::exports::{Exports, Offered};
use super::lean::notation::{guard_prop, lean_name, prop, term, terms};
use super::lean::{LeanParts, NO_VALUES, argued_lemmas, is_decided, vocabulary};
use super::lookup::Lookup;
use crate::templates::template;
use lastmove_base::pace::Pace;
use lastmove_check::models::law::{CaseLaw, Law, REMAINDER};
use lastmove_check::theorems::cases::Ground;
use lastmove_check::{
    CaseLaws, CasesProof, Clause, Cond, Convention, Expr, HeapRules, HeapTheorem, Move, Op,
    Relation, Side, Subject,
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
        let text = template_values(self, &game.normal, rounds)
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

/// The name of the heap after a move.
fn after(game: &HeapRules) -> Expr {
    Expr::Name(format!("{}'", game.names()[0]))
}

fn mentions_heap(game: &HeapRules, cond: &Cond) -> bool {
    let heap = game.names()[0];
    cond.exprs().iter().any(|expr| expr.mentions(heap))
}

/// The condition, unless it both divides and mentions the heap.
fn if_linear(game: &HeapRules, cond: Cond) -> Option<Cond> {
    if !cond.divisors().is_empty() && mentions_heap(game, &cond) {
        return None;
    }
    Some(cond)
}

/// The conditions of these clauses, if each is an `if` with a linear one.
fn linear_guards(game: &HeapRules, clauses: &[Clause]) -> Option<Vec<Cond>> {
    let guard = |clause: &Clause| match clause {
        Clause::If(cond) => if_linear(game, cond.clone()),
        _ => None,
    };
    clauses.iter().map(guard).collect()
}

/// A rule, without bound names.
struct Step {
    /// When it leads from the heap to [`after`].
    leads: Cond,
    /// Heaps of which it can leave one, if it can leave any.
    witnesses: Vec<Expr>,
}

impl Step {
    /// `None` unless the rule goes to one target, or takes a set of amounts, under linear conditions.
    fn of(game: &HeapRules, rule: &Move) -> Option<Step> {
        let target = rule.target.plain_states()?[0][0].clone();
        let Some(mut conditions) = linear_guards(game, &rule.clauses) else {
            return Step::of_amounts(game, rule);
        };
        conditions.push(if_linear(
            game,
            after(game).is(Relation::Eq, target.clone()),
        )?);
        Some(Step {
            leads: Cond::all(conditions)?,
            witnesses: vec![target],
        })
    }

    /// For a rule that has guards, and then runs through a set of amounts.
    fn of_amounts(game: &HeapRules, rule: &Move) -> Option<Step> {
        let is_loop = |clause: &Clause| matches!(clause, Clause::For(..));
        let (guards, looping) = rule
            .clauses
            .split_at(rule.clauses.iter().position(is_loop)?);
        let without_guards = Move {
            clauses: looping.to_vec(),
            ..rule.clone()
        };
        let (items, must_be_positive) = without_guards.amounts(game.names()[0])?;

        // If any amount of an item can be taken, so can its least.
        let heap = game.here().remove(0);
        let mut witnesses = Vec::new();
        for item in &items {
            let least = (*item.exprs().first()?).clone().op(Op::Max, Expr::int(1));
            witnesses.push(heap.clone().op(Op::Sub, least));
        }

        let amount = heap.op(Op::Sub, after(game));
        let mut conditions = linear_guards(game, guards)?;
        conditions.push(if_linear(game, Cond::In(amount.clone(), items))?);
        if must_be_positive {
            conditions.push(amount.is(Relation::Ge, Expr::int(1)));
        }
        Some(Step {
            leads: Cond::all(conditions)?,
            witnesses,
        })
    }
}

/// What the template is told of one side's rules.
fn moves_in_lean(game: &HeapRules, side: Side) -> Option<Value> {
    let mut ways = Vec::new();
    let mut witnesses = Vec::new();
    for rule in game.moves_of(side) {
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

/// The condition on the parameters. `None` if the domain restricts the heap too, or is beyond Lean's arithmetic.
fn parameter_domain(game: &HeapRules) -> Option<Cond> {
    let parameters = game.here().into_iter().skip(1);
    let signs = parameters.map(|name| Expr::int(0).is(Relation::Le, name));
    let domain = game.domain.iter().flat_map(Cond::conjuncts).cloned();
    Cond::all(signs.chain(domain)).filter(|all| !mentions_heap(game, all) && is_decided(all))
}

/// All that the template is told. `None` if something is beyond Lean's linear arithmetic.
fn template_values(model: &CaseLaws, game: &HeapRules, rounds: u8) -> Option<Value> {
    let players = game.sides().iter().map(|&side| moves_in_lean(game, side));
    let cases = model
        .regimes
        .iter()
        .map(|regime| case_in_lean(game, regime));
    Some(context! {
        n => lean_name(game.names()[0]),
        parameters => Vec::from_iter(game.names().into_iter().skip(1).map(lean_name)).join(" "),
        domain => prop(&parameter_domain(game)?)?,
        partizan => game.partizan,
        misere => game.convention == Convention::Misere,
        players => players.collect::<Option<Vec<_>>>()?,
        cases => cases.collect::<Option<Vec<_>>>()?,
        rounds,
    })
}
