//! One self-contained Lean 4 file for a theorem, and conditions in Lean's notation.
//!
//! The general lemmas are the files in `templates/lean` with capital names. The others add a game, its statement, and the
//! few lines that apply the lemmas to it. In each, what stands before [`PROOF`] is for the reader to believe.

use crate::templates::{Template, template};
use lastmove_check::{Cond, Convention, Expr, Function, Item, Op, Relation};
use lastmove_rules::heaps::HeapGame;

const PROOF: &str = "/-! ## The proof -/\n";
pub const NO_VALUES: &str = "nim-values are exported where they have a plain period";

/// The lemmas that a theorem needs, and its own text.
pub struct LeanParts(pub Vec<Template>, pub String);

impl LeanParts {
    pub fn file(&self, game: &HeapGame) -> String {
        let play = match game.normal.convention {
            Convention::Normal => template!("lean/Normal.lean"),
            Convention::Misere => template!("lean/Misere.lean"),
        };
        let files = [play]
            .into_iter()
            .chain(self.0.iter().copied())
            .map(|lemmas| lemmas.0)
            .chain([self.1.as_str()]);
        let (believed, proved): (String, String) = files
            .map(|file| file.split_once(PROOF).unwrap_or(("", file)))
            .map(|(believed, proved)| (believed, format!("{}\n", proved.trim_start())))
            .unzip();
        // A line comment ends at the line's end, whatever the rules hold.
        format!(
            "-- {}\n\n{believed}{PROOF}\n{proved}#print axioms main\n",
            game.tree.with_values()
        )
    }
}

/// No word of Lean's, and no name of ours, is a single letter or has this subscript.
pub fn lean_name(name: &str) -> String {
    if let Some(before) = name.strip_suffix('\'') {
        lean_name(before) + "'"
    } else if name.len() == 1 {
        name.into()
    } else {
        format!(
            "{}{}",
            name.trim_start_matches('#'),
            if name.starts_with('#') { '₁' } else { '₀' }
        )
    }
}

/// On integers, Lean's `/` and `%` are ours when the divisor is positive.
pub fn term(expr: &Expr) -> Option<String> {
    Some(match expr {
        Expr::Int(value) if *value < 0.into() => format!("({value})"),
        Expr::Int(value) => value.to_string(),
        Expr::Name(own) => lean_name(own),
        Expr::Fold(..) => return None,
        Expr::Neg(a) => format!("(0 - {})", term(a)?),
        Expr::Call(Function::Abs, x) => term(&x[0]).map(|x| format!("(max {x} (0 - {x}))"))?,
        Expr::Call(Function::Pick, arguments) => {
            let (index, mut entries) = (
                term(&arguments[0])?,
                arguments[1..]
                    .iter()
                    .map(term)
                    .collect::<Option<Vec<_>>>()?,
            );
            let last = entries.pop()?;
            let branches: String = entries
                .iter()
                .enumerate()
                .map(|(at, entry)| format!("if {index} = ({at} : Int) then {entry} else "))
                .collect();
            format!("({branches}{last} : Int)")
        }
        Expr::Call(..) => return None,
        Expr::Binary(op @ (Op::Min | Op::Max), a, b) => {
            format!(
                "({} {} {})",
                if *op == Op::Min { "min" } else { "max" },
                term(a)?,
                term(b)?
            )
        }
        Expr::Binary(op, a, b) => {
            format!(
                "({} {} {})",
                term(a)?,
                ["+", "-", "*", "/", "%"].get(*op as usize)?,
                term(b)?
            )
        }
    })
}

pub fn prop(cond: &Cond) -> Option<String> {
    let joined = |parts: Option<Vec<String>>, sign: &str| {
        parts.map(|parts| {
            if let [only] = &parts[..] {
                only.clone()
            } else {
                format!("({})", parts.join(sign))
            }
        })
    };
    match cond {
        Cond::Compare(_, rest) => {
            let link = |(left, (relation, right)): (&Expr, &(Relation, Expr))| {
                // Two constants would be read as natural numbers, which do not go below 0.
                let cast = if left.has_name(&|_| true) || right.has_name(&|_| true) {
                    term(left)?
                } else {
                    format!("({} : Int)", term(left)?)
                };
                Some(format!(
                    "{cast} {} {}",
                    ["=", "≠", "<", "≤", ">", "≥"][*relation as usize],
                    term(right)?
                ))
            };
            joined(
                cond.exprs().into_iter().zip(rest).map(link).collect(),
                " ∧ ",
            )
        }
        Cond::Not(inner) => Some(format!("¬ ({})", prop(inner)?)),
        Cond::And(parts) => joined(parts.iter().map(prop).collect(), " ∧ "),
        Cond::Or(parts) => joined(parts.iter().map(prop).collect(), " ∨ "),
        Cond::In(x, set) => {
            let member = |item: &Item| match item {
                Item::Value(value) => prop(&x.clone().is(Relation::Eq, value.clone())),
                Item::Range(low, high) => prop(&Cond::Compare(
                    low.clone(),
                    [x].into_iter()
                        .chain(high)
                        .map(|end| (Relation::Le, end.clone()))
                        .collect(),
                )),
                _ => None,
            };
            joined(set.iter().map(member).collect(), " ∨ ")
        }
    }
}
