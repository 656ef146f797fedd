//! The proof for a family of games, case by case.
//!
//! In each case of the parameters, the game is a range of amounts, a pair of amounts, or has a linear formula.

use super::essay::{Explained, Outline};
use crate::templates::template;
use lastmove_check::english::{PLAIN, words};
use lastmove_check::models::law::{Piece, REMAINDER};
use lastmove_check::theorems::cases::{CaseProof, Ground};
use lastmove_check::{CaseLaws, CasesProof, Expr, Op, Subject};
use lastmove_prove::argue::tidy::tidy;
use lastmove_rules::heaps::HeapGame;
use serde::Serialize;

/// What the template is told.
#[derive(Serialize)]
struct Steps {
    /// The name of the remainder.
    r: String,
    cases: Vec<CaseText>,
}

/// What is said of one case. Amounts and heaps are mathematics.
#[derive(Default, Serialize)]
struct CaseText {
    kind: &'static str,
    when: Option<String>,
    period: Option<String>,
    /// The ends of a range, or the two amounts.
    a: String,
    b: String,
    /// Twice `a`.
    twice: String,
    /// For a linear period: from where it holds, and where the check ends.
    from: String,
    end: String,
    /// For each side, its name and its advice.
    strategy: Vec<(String, Vec<Advice>)>,
}

/// What to take, and when.
#[derive(Serialize)]
struct Advice {
    when: Option<String>,
    take: String,
}

/// An expression as it is printed, with this name for the remainder.
fn math(expr: &Expr, remainder: &str) -> String {
    let named = expr.substitute(&[REMAINDER], &[Expr::name(remainder)]);
    tidy(&named).to_string().replace('*', "·")
}

/// One piece of a strategy in words, with this name for the remainder.
fn advice(piece: &Piece, remainder: &str) -> Advice {
    let name = [Expr::name(remainder)];
    let when = piece.when.as_ref();
    Advice {
        when: when.map(|when| words(&when.substitute(&[REMAINDER], &name), PLAIN)),
        take: piece.is.substitute(&[REMAINDER], &name).to_string(),
    }
}

impl CaseText {
    fn new(case: &CaseProof, game: &HeapGame, remainder: &str) -> CaseText {
        let mut text = match &case.by {
            Ground::Range(ends) => {
                CaseText::of_amounts("range", &ends.least, &ends.most, remainder)
            }
            Ground::Pair(pair) => {
                CaseText::of_amounts("pair", &pair.smaller, &pair.larger, remainder)
            }
            Ground::Linear(proof) => {
                let mut text = CaseText {
                    kind: "linear",
                    ..CaseText::default()
                };
                if let Some(period) = &proof.period {
                    text.period = Some(math(&period.length, remainder));
                    text.from = math(&period.from, remainder);
                    text.end = math(&period.end(), remainder);
                }
                for (side, pieces) in game.normal.sides().iter().zip(&proof.strategy) {
                    let pieces = pieces.iter().map(|piece| advice(piece, remainder));
                    text.strategy.push((side.to_string(), pieces.collect()));
                }
                text
            }
        };
        text.when = case.when.as_ref().map(|when| words(when, PLAIN));
        text
    }

    /// For a range or a pair of amounts. Either has their sum as its period.
    fn of_amounts(kind: &'static str, smaller: &Expr, larger: &Expr, remainder: &str) -> CaseText {
        CaseText {
            kind,
            period: Some(math(
                &smaller.clone().op(Op::Add, larger.clone()),
                remainder,
            )),
            a: math(smaller, remainder),
            b: math(larger, remainder),
            twice: math(&Expr::int(2).op(Op::Mul, smaller.clone()), remainder),
            ..CaseText::default()
        }
    }
}

impl Explained for CasesProof {
    fn outline(&self, _: &CaseLaws, game: &HeapGame, _: Subject) -> Outline {
        let remainder = game.tree.unused_name("r");
        let cases = self
            .cases
            .iter()
            .map(|case| CaseText::new(case, game, &remainder))
            .collect();
        let steps = Steps {
            r: remainder,
            cases,
        };
        Outline::new(
            template!("proofs/cases.txt"),
            self.of == Subject::Values,
            steps,
        )
    }
}
