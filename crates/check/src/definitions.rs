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

/// `name` stands for the `function` of the numbers `of`, written in these `digits`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Definition {
    name: String,
    function: DigitFunction,
    digits: Digits,
    of: Vec<Expr>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum DigitFunction {
    /// The worth of the lowest place whose digit is not 0, or 0 for the number 0.
    LowestPlace,
    /// The same for the highest such place.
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
        use DigitFunction::*;
        let base = Expr::int(self.digits.radix());
        let is_fibonacci = self.digits == Digits::Zeckendorf;
        let call = |in_base, in_fibonacci, number: &Expr| {
            if is_fibonacci {
                Expr::Call(in_fibonacci, vec![number.clone()])
            } else {
                Expr::Call(in_base, vec![number.clone(), base.clone()])
            }
        };
        Some(match (self.function, &self.of[..]) {
            (LowestPlace, [number]) => call(Function::Lowplace, Function::Lowfib, number),
            (HighestPlace, [number]) => call(Function::Highplace, Function::Highfib, number),
            (DigitParity, [number]) => {
                call(Function::Digitsum, Function::Fibterms, number).op(Op::Mod, Expr::int(2))
            }
            (Golden, [number]) => Expr::Call(Function::Golden, vec![number.clone()]),
            (Columns(_), []) if !is_fibonacci => Expr::int(0),
            (Columns(modulus), numbers) if self.digits == Digits::Base(2) => {
                Expr::Call(Function::Uneven, [&[Expr::int(modulus)], numbers].concat())
            }
            (Columns(modulus), numbers) if !is_fibonacci => Expr::Call(
                Function::UnevenIn,
                [&[base, Expr::int(modulus)], numbers].concat(),
            ),
            _ => return None,
        })
    }
}

/// The definitions that have been written out so far.
struct Expansions {
    /// Each name, and what it stands for.
    meanings: Vec<(Expr, Expr)>,
    /// Bounds the size of all copies, since each definition can double that of the one before.
    meter: Meter<'static>,
    is_too_large: Cell<bool>,
}

impl Expansions {
    fn defines(&self, name: &Expr) -> bool {
        self.meanings.iter().any(|(known, _)| known == name)
    }

    /// A copy of what `part` stands for, if it is a defined name. Once the copies are too large, no more are made.
    fn meaning_of(&self, part: &Expr) -> Option<Expr> {
        if self.is_too_large.get() {
            return None;
        }
        let (_, meaning) = self.meanings.iter().find(|(name, _)| name == part)?;
        let spent = self.meter.spend_on_nodes(meaning.cost() as usize);
        self.is_too_large.set(spent.is_err());
        Some(meaning.clone())
    }
}

/// Puts the meaning of each definition in the place of its name. A definition may use those before it.
pub fn expand(claim: &mut Claim, definitions: &[Definition], game: &Tree) -> Result<(), Rejection> {
    let mut expansions = Expansions {
        meanings: Vec::new(),
        meter: Meter::new(Limits::default()),
        is_too_large: Cell::new(definitions.len() > MAX_DEFINITIONS),
    };
    for definition in definitions.iter().take(MAX_DEFINITIONS) {
        let name = Expr::name(&definition.name);
        if game.unused_name(&definition.name) != definition.name || expansions.defines(&name) {
            return Err(malformed(format!(
                "{:?} is declared twice",
                definition.name
            )));
        }
        let meaning = definition
            .meaning()
            .ok_or_else(|| malformed("a definition does not fit its digits"))?;
        let written_out = meaning.replace(&|part| expansions.meaning_of(part));
        expansions.meanings.push((name, written_out));
    }
    match claim {
        Claim::Losing { when, .. } => *when = when.replace(&|part| expansions.meaning_of(part)),
        Claim::Value { is, .. } => *is = is.replace(&|part| expansions.meaning_of(part)),
        _ => return Err(malformed("a claim of this kind has no `with`")),
    }
    if expansions.is_too_large.get() {
        return Err(Rejection::Limit(
            "its definitions are too many, or too long when they are written out".into(),
        ));
    }
    Ok(())
}
