//! Values for the bound names of a rule.
//!
//! A rule says that a move exists *for some* values of its bound names, and Lean's arithmetic cannot find those. So they
//! are solved for here. In `take t for t in 1..3`, a move from n to n' has the *witness* t = n − n'. With its witnesses
//! put in, a rule is a plain condition on the two positions, which the arithmetic decides.

use lastmove_check::{Cond, Expr, Linear, Op, Relation, int};
use lastmove_prove::argue::tidy::tidy;

/// The likely values for some bound names, in terms of both positions.
pub struct Witnesses {
    /// Each has a value for every bound name.
    pub all: Vec<Vec<Expr>>,
    /// Whether the positions settle each name, so that every move has its witness here.
    pub are_complete: bool,
}

/// The witnesses of a rule that has these conditions.
pub fn witnesses(bound: &[&str], conditions: &[Cond]) -> Witnesses {
    // Each name starts by standing for itself, and they are put out of the way one by one.
    let mut all = vec![Vec::from_iter(bound.iter().copied().map(Expr::name))];
    let mut are_complete = true;
    for (index, &name) in bound.iter().enumerate() {
        let mut refined = Vec::new();
        for values in &all {
            let solved = |cond: &Cond| solve_for(name, cond.substitute(bound, values));
            let mut required = conditions.iter().rev().flat_map(Cond::conjuncts);
            let only = required.find_map(solved);
            are_complete &= only.is_some();
            let choices = only.map_or_else(
                || likely_values(bound, values, index, conditions),
                |only| vec![only],
            );
            for choice in choices {
                let put_in =
                    |value: &Expr| tidy(&value.substitute(&[name], std::slice::from_ref(&choice)));
                refined.push(values.iter().map(put_in).collect());
            }
        }
        all = refined;
    }
    Witnesses { all, are_complete }
}

/// What the bound name at `index` may be, if no equation settles it: the start of each set that it is in, and the solution
/// of any equation. The bound names have these values so far.
fn likely_values(bound: &[&str], values: &[Expr], index: usize, conditions: &[Cond]) -> Vec<Expr> {
    let mut choices = Vec::new();
    for atom in conditions.iter().flat_map(Cond::atoms) {
        let choice = match atom {
            Cond::In(member, set) if *member == values[index] => {
                let start = set.first().and_then(|item| item.exprs().into_iter().next());
                start.map(|start| start.substitute(bound, values))
            }
            _ => solve_for(bound[index], atom.substitute(bound, values)),
        };
        choices.extend(choice);
    }
    choices.sort_by_key(Expr::to_string);
    choices.dedup();
    choices
}

/// The value of a name, if the condition is an equation that is linear in it, with the coefficient 1 or −1.
fn solve_for(name: &str, cond: Cond) -> Option<Expr> {
    let Cond::Compare(left, rest) = cond else {
        return None;
    };
    let [(Relation::Eq, right)] = &rest[..] else {
        return None;
    };
    let gap = left.op(Op::Sub, right.clone());
    let mut as_atom = |part: &Expr| {
        let is_other = part.constant().is_none() && !part.mentions(name);
        is_other.then(|| Linear::name(&part.to_string()))
    };
    let coefficient = Linear::read(&gap, &mut as_atom)?.coefficient(name);
    if int::bits(&coefficient) != 1 {
        return None;
    }
    let rest = gap.substitute(&[name], &[Expr::int(0)]);
    Some(tidy(&Expr::Int(-coefficient).op(Op::Mul, rest)))
}
