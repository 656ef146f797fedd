//! A stored claim may have a `with`, which gives names to functions of digits. Those names are replaced by calls in the rule
//! language as the certificate is read, so nothing else knows of them.

use crate::claim::Claim;
use crate::digits::Digits;
use crate::game::{Expr, Function, Op, Tree};
use crate::limits::{Limits, Meter, Rejection, malformed};
use serde::Deserialize;
use std::cell::Cell;

/// Each is looked up one by one, as the names in the rules are.
const MAX_DEFINITIONS: usize = 512;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Definition {
    name: String,
    function: Defined,
    digits: Digits,
    of: Vec<Expr>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Defined {
    /// The worth of the lowest place whose digit is not 0, or 0 for the number 0.
    LowestPlace,
    HighestPlace,
    /// The sum of the digits, modulo 2.
    DigitParity,
    /// Has a 1 in each place where the sum of the numbers' digits is not a multiple of this.
    Columns(u8),
    /// The number times the golden ratio, rounded down.
    Golden,
}

impl Definition {
    /// The same in the rule language, or `None` if the parts do not fit together.
    fn meaning(&self) -> Option<Expr> {
        let (base, fibonacci) = (
            Expr::int(self.digits.radix()),
            self.digits == Digits::Zeckendorf,
        );
        let of_digits = |in_base, in_fibonacci, x: &Expr| match fibonacci {
            true => Expr::Call(in_fibonacci, vec![x.clone()]),
            false => Expr::Call(in_base, vec![x.clone(), base.clone()]),
        };
        Some(match (self.function, &self.of[..]) {
            (Defined::LowestPlace, [x]) => of_digits(Function::Lowplace, Function::Lowfib, x),
            (Defined::HighestPlace, [x]) => of_digits(Function::Highplace, Function::Highfib, x),
            (Defined::DigitParity, [x]) => {
                of_digits(Function::Digitsum, Function::Fibterms, x).op(Op::Mod, Expr::int(2))
            }
            (Defined::Golden, [x]) => Expr::Call(Function::Golden, vec![x.clone()]),
            (Defined::Columns(_), []) if !fibonacci => Expr::int(0),
            (Defined::Columns(modulus), numbers) if self.digits == Digits::Base(2) => {
                Expr::Call(Function::Uneven, [&[Expr::int(modulus)], numbers].concat())
            }
            (Defined::Columns(modulus), numbers) if !fibonacci => Expr::Call(
                Function::UnevenIn,
                [&[base, Expr::int(modulus)], numbers].concat(),
            ),
            _ => return None,
        })
    }
}

/// Puts the meaning of each definition in the place of its name. A definition may use those before it.
pub fn expand(claim: &mut Claim, definitions: &[Definition], game: &Tree) -> Result<(), Rejection> {
    let meter = Meter::new(Limits::default());
    let is_too_large = Cell::new(definitions.len() > MAX_DEFINITIONS);
    let mut meanings: Vec<(Expr, Expr)> = Vec::new();
    let meaning_of = |part: &Expr, meanings: &[(Expr, Expr)]| {
        let (_, meaning) = meanings
            .iter()
            .find(|(name, _)| name == part && !is_too_large.get())?;
        is_too_large.set(meter.spend_on_nodes(meaning.cost() as usize).is_err());
        Some(meaning.clone())
    };
    for definition in definitions.iter().take(MAX_DEFINITIONS) {
        let name = Expr::name(&definition.name);
        if game.unused_name(&definition.name) != definition.name
            || meanings.iter().any(|(known, _)| *known == name)
        {
            return Err(malformed(format!(
                "{:?} is declared twice",
                definition.name
            )));
        }
        let meaning = definition
            .meaning()
            .ok_or_else(|| malformed("a definition does not fit its digits"))?;
        meanings.push((name, meaning.replace(&|part| meaning_of(part, &meanings))));
    }
    match claim {
        Claim::Losing { when, .. } => *when = when.replace(&|part| meaning_of(part, &meanings)),
        Claim::Value { is, .. } => *is = is.replace(&|part| meaning_of(part, &meanings)),
        _ => return Err(malformed("a claim of this kind has no `with`")),
    }
    if is_too_large.get() {
        return Err(Rejection::Limit(
            "its definitions are too many, or too long when they are written out".into(),
        ));
    }
    Ok(())
}
