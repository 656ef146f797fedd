//! The proof for `take a..b`, which is the same for all a and b.

use super::essay::{Explained, Outline};
use crate::templates::template;
use lastmove_check::{Expr, Op, Range, RangeProof, Subject};
use lastmove_prove::argue::notation::Notation;
use lastmove_prove::argue::tidy::tidy;
use lastmove_rules::heaps::HeapGame;
use serde::Serialize;

/// What the template is told. The amounts are mathematics.
#[derive(Serialize)]
struct Steps {
    least: String,
    most: String,
    period: String,
    /// Twice the least amount.
    twice: String,
    /// The name of the remainder.
    r: String,
}

impl Explained for RangeProof {
    fn outline(&self, range: &Range, game: &HeapGame, of: Subject) -> Outline {
        let notation = Notation::new(&game.tree, &game.normal);
        let math = |expr: &Expr| notation.term(expr);
        let steps = Steps {
            least: math(&range.least),
            most: math(&range.most),
            period: math(&range.period()),
            twice: math(&tidy(&Expr::int(2).op(Op::Mul, range.least.clone()))),
            r: game.tree.unused_name("r"),
        };
        Outline::new(template!("proofs/range.txt"), of == Subject::Values, steps)
            .by_method("remainders")
    }
}
