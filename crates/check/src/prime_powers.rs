//! Bounds on the powers of the primes, for a rule such as `take p^e for p in primes for e in 2..`.
//!
//! They are at least those below [`LISTED`]. They are at most those, and the larger numbers that no two of 2, 3 and 5 divide.

use crate::game::{Clause, Cond, Expr, Heaps, Item, Move, Op, Relation::*, Target};
use crate::int::{Int, prime_factors};

/// Each number that is listed costs states, so they are few.
const LISTED: u64 = 32;
/// The name of the power.
const POWER: &str = "#power";

/// What is known of whether [`POWER`] is a power of a prime.
pub struct PowerBounds {
    /// Then it is one.
    pub is_listed: Cond,
    /// Otherwise it is one only if this holds.
    pub may_be_large: Cond,
}

/// For a rule that uses a prime p and any exponent e from some least one up, and only as `p^e`: the rule with one loop over all
/// numbers in the place of those two, and bounds on when its number is such a power.
pub fn as_one_loop(rule: &Move) -> Option<(Move, PowerBounds)> {
    let at = rule
        .clauses
        .iter()
        .position(|clause| matches!(clause, Clause::For(_, set) if *set == [Item::Primes]))?;
    let [
        Clause::For(prime, _),
        Clause::For(exponent, exponents),
        later @ ..,
    ] = &rule.clauses[at..]
    else {
        return None;
    };
    let [Item::Range(Expr::Int(least), None)] = &exponents[..] else {
        return None;
    };
    let power = Expr::name(prime).op(Op::Pow, Expr::name(exponent));
    let named = |part: &Expr| (*part == power).then(|| Expr::name(POWER));
    let mut clauses = rule.clauses[..at].to_vec();
    clauses.push(Clause::For(
        POWER.into(),
        vec![Item::Range(Expr::int(1), None)],
    ));
    for clause in later {
        let Clause::If(cond) = clause else {
            return None;
        };
        clauses.push(Clause::If(cond.replace(&named)));
    }
    let heaps = rule
        .target
        .plain_states()?
        .into_iter()
        .map(|state| Vec::from_iter(state.iter().map(|expr| expr.replace(&named))));
    let heaps = Vec::from_iter(heaps);
    let mut exprs = clauses
        .iter()
        .flat_map(Clause::exprs)
        .chain(heaps.iter().flatten());
    if *least < Int::ZERO || exprs.any(|expr| expr.mentions(prime) || expr.mentions(exponent)) {
        return None;
    }
    let target = Target::Heaps {
        heaps: heaps.into_iter().map(Heaps::State).collect(),
        copies: None,
    };
    Some((
        Move {
            side: rule.side,
            target,
            clauses,
        },
        bounds(least),
    ))
}

/// For the powers with at least this exponent.
fn bounds(least: &Int) -> PowerBounds {
    let is_listed = |&number: &u64| match prime_factors(number)[..] {
        [] => least.is_zero(),
        [prime] => Int::from(number.ilog(prime)) >= *least,
        _ => false,
    };
    let listed = (1..LISTED)
        .filter(is_listed)
        .map(|number| Item::Value(Expr::int(number)));
    let power = Expr::name(POWER);
    let lacks = |divisor: u8| {
        power
            .clone()
            .op(Op::Mod, Expr::int(divisor))
            .is(Ne, Expr::int(0))
    };
    let may_be_large = Cond::And(vec![
        power.clone().is(Ge, Expr::int(LISTED)),
        lacks(6),
        lacks(10),
        lacks(15),
    ]);
    PowerBounds {
        is_listed: Cond::In(power.clone(), listed.collect()),
        may_be_large,
    }
}
