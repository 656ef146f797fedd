//! The proof for a family of games, case by case.

use super::essay::{Explained, Outline};
use crate::templates::template;
use lastmove_check::english::{PLAIN, words};
use lastmove_check::models::law::{Piece, REMAINDER};
use lastmove_check::theorems::cases::{CaseProof, Ground};
use lastmove_check::{CasesProof, Expr, Op, Regimes, Side, Subject};
use lastmove_prove::argue::tidy::tidy;
use lastmove_rules::heaps::HeapGame;
use serde::Serialize;

#[derive(Serialize)]
struct CaseByCase {
    r: String,
    cases: Vec<Paragraphs>,
}

/// What is said of one case. Amounts and heaps are mathematics.
#[derive(Default, Serialize)]
struct Paragraphs {
    kind: &'static str,
    when: Option<String>,
    period: Option<String>,
    /// The ends of a range, or the two amounts.
    a: String,
    b: String,
    twice: String,
    /// For a linear period: from where it holds, and where the check ends.
    from: String,
    end: String,
    /// For each side, its name and its advice.
    strategy: Vec<(String, Vec<Counsel>)>,
}

#[derive(Serialize)]
struct Counsel {
    when: Option<String>,
    take: String,
}

fn paragraphs(CaseProof { when, by }: &CaseProof, game: &HeapGame, r: &str) -> Paragraphs {
    let named = |expr: &Expr| expr.substitute(&[REMAINDER], &[Expr::name(r)]);
    let math = |expr: &Expr| tidy(&named(expr)).to_string().replace('*', "·");
    let amounts = |kind, a: &Expr, b: &Expr| Paragraphs {
        kind,
        period: Some(math(&a.clone().op(Op::Add, b.clone()))),
        a: math(a),
        b: math(b),
        twice: math(&Expr::int(2).op(Op::Mul, a.clone())),
        ..Paragraphs::default()
    };
    let own = match by {
        Ground::Range(ends) => amounts("range", &ends.least, &ends.most),
        Ground::Pair(pair) => amounts("pair", &pair.smaller, &pair.larger),
        Ground::Linear(proof) => {
            let counsel = |Piece { when, is }: &Piece| Counsel {
                when: when
                    .as_ref()
                    .map(|when| words(&when.substitute(&[REMAINDER], &[Expr::name(r)]), PLAIN)),
                take: named(is).to_string(),
            };
            let of_side = |(side, pieces): (&Side, &Vec<Piece>)| {
                (side.to_string(), pieces.iter().map(counsel).collect())
            };
            Paragraphs {
                kind: "linear",
                period: proof.period.as_ref().map(|period| math(&period.length)),
                from: proof
                    .period
                    .as_ref()
                    .map(|period| math(&period.from))
                    .unwrap_or_default(),
                end: proof
                    .period
                    .as_ref()
                    .map(|period| math(&period.end()))
                    .unwrap_or_default(),
                strategy: game
                    .normal
                    .sides()
                    .iter()
                    .zip(&proof.strategy)
                    .map(of_side)
                    .collect(),
                ..Paragraphs::default()
            }
        }
    };
    Paragraphs {
        when: when.as_ref().map(|when| words(when, PLAIN)),
        ..own
    }
}

impl Explained for CasesProof {
    fn outline(&self, _: &Regimes, game: &HeapGame, _: Subject) -> Outline {
        let r = game.tree.unused_name("r");
        let cases = self
            .cases
            .iter()
            .map(|case| paragraphs(case, game, &r))
            .collect();
        Outline::new(
            template!("proofs/cases.txt"),
            self.of == Subject::Values,
            CaseByCase { r, cases },
        )
    }
}
