//! A stored claim may have a `with`, which gives names to functions of digits. Those names are replaced by calls in the rule
//! language as the certificate is read, so nothing else knows of them.

use crate::claim::Claim;
use crate::digits::Digits;
use crate::game::{Cond, Expr, Function, Op, Side, Tree, vet_names};
use crate::int;
use crate::limits::{Limits, Meter, Rejection, malformed};
use serde::Deserialize;
use std::cell::Cell;

/// No single definition in a certificate nests deeper. A chain of them could, until the stack ran out.
const MAX_DEPTH: usize = 1100;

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
            _ if matches!(self.digits, Digits::Recurrence { .. }) => return None,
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

/// The two kinds of [`Claim`] that may have a `with`.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum DefiningClaim {
    Losing {
        mover: Side,
        when: Cond,
        with: Vec<Definition>,
        #[serde(default)]
        start: bool,
    },
    Value {
        is: Expr,
        with: Vec<Definition>,
        as_place: bool,
    },
}

impl DefiningClaim {
    /// The claim with the meaning of each definition in the place of its name.
    pub fn written_out(self, game: &Tree) -> Result<Claim, Rejection> {
        let (DefiningClaim::Losing { with, .. } | DefiningClaim::Value { with, .. }) = &self;
        let expansions = Expansions::new(with, game)?;
        let meaning_of = |part: &Expr| expansions.meaning_of(part);
        let claim = match self {
            DefiningClaim::Losing {
                mover, when, start, ..
            } => Claim::Losing {
                mover,
                when: when.replace(&meaning_of),
                start,
            },
            DefiningClaim::Value { is, as_place, .. } => Claim::Value {
                is: is.replace(&meaning_of),
                as_place,
            },
        };
        if expansions.is_too_large.get() {
            return Err(too_large());
        }
        Ok(claim)
    }
}

fn too_large() -> Rejection {
    Rejection::Limit("its definitions are too long or too deep when they are written out".into())
}

fn operands(expr: &Expr) -> Vec<&Expr> {
    match expr {
        Expr::Int(_) | Expr::Name(_) | Expr::Fold(..) | Expr::Entry(..) => Vec::new(),
        Expr::Neg(a) => vec![a],
        Expr::Binary(_, a, b) => vec![a, b],
        Expr::Call(_, arguments) => arguments.iter().collect(),
    }
}

/// As in the rules, 16 bits of a constant count as one node.
fn node_count(expr: &Expr) -> usize {
    let of_constant = expr.constant().map_or(0, |value| int::bits(value) / 16);
    1 + of_constant + operands(expr).into_iter().map(node_count).sum::<usize>()
}

fn depth(expr: &Expr) -> usize {
    1 + operands(expr).into_iter().map(depth).max().unwrap_or(0)
}

/// The definitions, written out.
struct Expansions {
    /// Each name, and what it stands for.
    meanings: Vec<(Expr, Expr)>,
    /// Bounds the size of all copies, since each definition can double that of the one before.
    meter: Meter<'static>,
    is_too_large: Cell<bool>,
}

impl Expansions {
    /// A definition may use those before it.
    fn new(definitions: &[Definition], game: &Tree) -> Result<Expansions, Rejection> {
        let mut expansions = Expansions {
            meanings: Vec::new(),
            meter: Meter::new(Limits::default()),
            is_too_large: Cell::new(false),
        };
        vet_names(
            definitions
                .iter()
                .map(|definition| definition.name.as_str()),
            &expansions.meter,
        )?;
        for definition in definitions {
            let name = &definition.name;
            if game.unused_name(name) != *name {
                return Err(malformed(format!("{name:?} is declared twice")));
            }
            let meaning = definition
                .meaning()
                .ok_or_else(|| malformed("a definition does not fit its digits"))?;
            if meaning.has_part(&|part| matches!(part, Expr::Fold(..))) {
                return Err(malformed("a definition speaks of a list"));
            }
            let written_out = meaning.replace(&|part| expansions.meaning_of(part));
            if depth(&written_out) > MAX_DEPTH {
                return Err(too_large());
            }
            expansions.meanings.push((Expr::name(name), written_out));
        }
        Ok(expansions)
    }

    /// A copy of what `part` stands for, if it is a defined name. Once the copies are too large, no more are made.
    fn meaning_of(&self, part: &Expr) -> Option<Expr> {
        if self.is_too_large.get() {
            return None;
        }
        let (_, meaning) = self.meanings.iter().find(|(name, _)| name == part)?;
        let spent = self.meter.spend_on_nodes(node_count(meaning));
        self.is_too_large.set(spent.is_err());
        Some(meaning.clone())
    }
}
