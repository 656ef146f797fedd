//! The digits in which sets, functions and conditions are automatic, if they need particular ones.

use crate::digits::Digits;
use crate::game::{Cond, Expr, Function, Item};

impl Digits {
    /// The digits that the first set or function of a condition needs, among those that need any.
    pub fn of_cond(cond: &Cond) -> Option<Digits> {
        match cond {
            Cond::Compare(..) => cond
                .exprs()
                .into_iter()
                .find_map(|expr| expr.find(&Digits::of_call)),
            Cond::In(member, set) => set
                .iter()
                .find_map(Digits::of_item)
                .or_else(|| member.find(&Digits::of_call)),
            Cond::Not(inner) => Digits::of_cond(inner),
            Cond::And(parts) | Cond::Or(parts) => parts.iter().find_map(Digits::of_cond),
        }
    }

    /// The digits that an item of a set needs, or else the first function in it.
    pub fn of_item(item: &Item) -> Option<Digits> {
        match item {
            Item::Fibonacci => Some(Digits::Zeckendorf),
            Item::Powers(Expr::Int(power)) => (2..=10)
                .map(Digits::Base)
                .find(|digits| digits.zeros_in(power).is_some()),
            Item::Digits(_, base) => Digits::base(base),
            _ => item
                .exprs()
                .into_iter()
                .find_map(|expr| expr.find(&Digits::of_call)),
        }
    }

    /// The digits that a call of a function of digits needs. Its arguments are not searched.
    pub fn of_call(expr: &Expr) -> Option<Digits> {
        let Expr::Call(function, arguments) = expr else {
            return None;
        };
        match function {
            Function::Golden | Function::Lowfib | Function::Highfib | Function::Fibterms => {
                Some(Digits::Zeckendorf)
            }
            Function::Lowplace | Function::Highplace | Function::Digitsum => {
                Digits::base(arguments.get(1)?)
            }
            Function::Uneven => Some(Digits::Base(2)),
            Function::UnevenIn => Digits::base(arguments.first()?),
            Function::Shift | Function::Zeros => {
                let small = |index: usize| u8::try_from(arguments.get(index)?.constant()?).ok();
                match (small(1)?, small(2)?) {
                    (1, 1) => Some(Digits::Zeckendorf),
                    (times @ ..=9, plus @ 1..) if plus <= times => {
                        Some(Digits::Recurrence { times, plus })
                    }
                    _ => None,
                }
            }
            Function::Abs | Function::Isqrt | Function::Pick | Function::Lowterm => None,
        }
    }

    /// The base that an expression names, if it is a constant from 2 to 10.
    fn base(base: &Expr) -> Option<Digits> {
        u8::try_from(base.constant()?)
            .ok()
            .filter(|base| (2..=10).contains(base))
            .map(Digits::Base)
    }
}
