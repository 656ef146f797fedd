//! The Lean proof by multiples, where the golden ratio gives the lost positions of Euclid's game.
//!
//! The lemma is about moves that take any multiple. Our automata first decide whether the few facts that Lean's arithmetic is
//! told of a product show that the rules say just that.

use super::LeanParts;
use super::head::{Head, Says};
use super::linear::is_decided;
use super::notation::{lean_name, prop, terms};
use super::written::{WrittenGame, WrittenRule};
use crate::templates::template;
use lastmove_base::pace::Pace;
use lastmove_check::Relation::{Eq, Le};
use lastmove_check::theorems::multiples::{AtMultiple, Multiples};
use lastmove_check::{Cond, Expr, Formula, HeapTheorem, Item, Op, Side};
use minijinja::context;

/// The names for the factor k, the product k·b and the quotient a/b.
const UNKNOWNS: [&str; 3] = ["#factor", "#product", "#quotient"];
/// What `multiple_bounds` in `Multiples.lean` says of those, for k from 1 up.
const FACTS: &str = "(b >= 1 and k <= p and ((k == 1 and p == b) or (k >= 2 and 2*b <= p)) and ((k <= q and p <= a) or (k > q and p > a))) or (b == 0 and p == 0 and q == 0)";

/// A rule that takes a multiple of one number from the other.
struct Taking {
    /// The index of the number that it lowers.
    lowered: usize,
    /// Whether it has each move that lowers that number.
    is_complete: bool,
}

impl Taking {
    /// `None` unless the facts show that each of its moves takes a multiple, and leaves at least so much.
    fn of(game: &WrittenGame, rule: &WrittenRule, least: u8, pace: &Pace) -> Option<Taking> {
        let (here, [factor], [target]) = (game.here(), &rule.bound[..], &rule.left[..]) else {
            return None;
        };
        let lowered = usize::from(target[0] == here[0]);
        let (larger, smaller, factor) = (&here[lowered], &here[1 - lowered], Expr::name(factor));
        let [k, product, quotient] = UNKNOWNS.map(Expr::name);
        let named = |expr: &Expr| match expr {
            Expr::Binary(Op::Mul, a, b)
                if [[&factor, smaller], [smaller, &factor]].contains(&[a, b]) =>
            {
                Some(product.clone())
            }
            Expr::Binary(Op::Div, a, b) if [&**a, b] == [larger, smaller] => Some(quotient.clone()),
            _ => (*expr == factor).then(|| k.clone()),
        };
        let left = larger.clone().op(Op::Sub, product.clone());
        let starts_at_one = matches!(rule.sets()[0], [Item::Range(low, _)] if *low == Expr::int(1));
        if !starts_at_one
            || target[lowered].replace(&named) != left
            || target[1 - lowered] != *smaller
        {
            return None;
        }
        let stays = game.position.substitute(&game.names(), target);
        let is_move = Cond::And([rule.conditions.clone(), vec![stays]].concat()).replace(&named);
        if !is_decided(&is_move) {
            return None;
        }

        let names = lastmove_syntax::rules("position a, b, k, p, q; take 1", &[]).ok()?;
        let (facts, _) = lastmove_syntax::claim(FACTS, &names).ok()?;
        let values = [
            larger.clone(),
            smaller.clone(),
            k.clone(),
            product,
            quotient,
        ];
        let facts = facts.substitute(&["a", "b", "k", "p", "q"], &values);
        let takes = Cond::And(vec![
            Expr::int(1).is(Le, smaller.clone()),
            Expr::int(least).is(Le, left),
        ]);
        let never = |holds: &Cond, fails: &Cond| {
            let fault = Cond::And(vec![
                Expr::int(1).is(Le, k.clone()),
                facts.clone(),
                holds.clone(),
                !fails.clone(),
            ]);
            let bind =
                |fault: Formula, name: &str| Formula::Exists(name.into(), None, fault.into());
            game.never(UNKNOWNS.into_iter().fold(fault.into(), bind), pace)
        };
        never(&is_move, &takes).then(|| Taking {
            lowered,
            is_complete: never(&takes, &is_move),
        })
    }
}

/// `None` unless the golden ratio gives the outcomes.
pub fn lean(model: &Multiples, theorem: &HeapTheorem, pace: &Pace) -> Option<LeanParts> {
    let game = &WrittenGame::of(&theorem.certificate().game)?;
    if !game.is_read_as(theorem.game()) || game.is_partizan() || !is_decided(&game.position) {
        return None;
    }
    let (pattern, least) = (
        model.golden.as_ref()?,
        u8::from(model.at_multiple == AtMultiple::DownToEqual),
    );
    let here = game.here();
    // Where a 0 is no position, the pattern need not speak of it.
    let zero_is_position = !game.never(
        Cond::Or(
            here.iter()
                .map(|name| name.clone().is(Eq, Expr::int(0)))
                .collect(),
        )
        .into(),
        pace,
    );
    if zero_is_position && least == 1 && !matches!(pattern, Cond::Or(_)) {
        return None;
    }

    let mut rules = Vec::new();
    let mut complete = [None, None];
    for (rule, path) in game.ordered_rules(Side::Left) {
        let Taking {
            lowered,
            is_complete,
        } = Taking::of(game, &rule, least, pace)?;
        rules.push(context! { lowered, factor => lean_name(&rule.bound[0]) });
        if is_complete {
            complete[lowered] = Some(path);
        }
    }
    let head = Head::of(game)?;
    let values = context! {
        rules,
        least,
        paths => complete.into_iter().collect::<Option<Vec<_>>>()?,
        before => terms(&here)?,
        after => terms(&game.there())?,
        by_rules => game.step_pattern(Side::Left, |rule| format!("⟨{}, rule⟩", lean_name(&rule.bound[0]))),
        ..head.values.clone()
    };
    let total = here[0].clone().op(Op::Add, here[1].clone());
    let parts = [
        head.with_statement(&[prop(pattern)?], Says::Outcomes),
        template!("lean/multiples.lean.txt").fill(values.clone()),
        head.ends(&[total], vec!["exact descends move".into()])?,
        template!("lean/induction.lean.txt").fill(context! { pattern => "Pattern", ..values }),
    ];
    Some(LeanParts::on_numbers(
        parts.concat(),
        theorem.game().convention,
        vec![template!("lean/Multiples.lean")],
    ))
}
