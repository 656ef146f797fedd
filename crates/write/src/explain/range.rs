//! The proof for `take a..b`, which is the same for all a and b.

use super::essay::{Explained, Outline};
use crate::templates::template;
use lastmove_check::{Expr, Op, Range, RangeProof, Subject};
use lastmove_prove::argue::tidy::tidy;
use lastmove_rules::heaps::HeapGame;
use serde::Serialize;

#[derive(Serialize)]
struct RangeText {
    least: String,
    most: String,
    period: String,
    twice: String,
    /// The name of the remainder.
    r: String,
}

impl Explained for RangeProof {
    fn outline(&self, range: &Range, game: &HeapGame, of: Subject) -> Outline {
        let twice = tidy(&Expr::int(2).op(Op::Mul, range.least.clone()));
        let [least, most, period, twice] = [&range.least, &range.most, &range.period(), &twice]
            .map(|end| end.to_string().replace('*', "·"));
        let ends = RangeText {
            least,
            most,
            period,
            twice,
            r: game.tree.unused_name("r"),
        };
        Outline::new(template!("proofs/range.txt"), of == Subject::Values, ends)
    }
}
