//! **Two amounts.** Let 1 ≤ a ≤ b, and r = n mod (a + b). In `take a, b` the nim-value is 1 if ⌊r / a⌋ is odd. Otherwise it
//! is 0 if r < b, and 2 if not. In misère play, one heap is lost exactly when that value is 1 (Ferguson).
//!
//! Cut the remainders into blocks of a. From r ≥ a, taking a leads into the block before; from r < a it leaves a
//! remainder of at least b, if it is legal. From r ≥ b, taking b leads into block 0; from r < b it leads into the next
//! block, if it is legal. So from an odd block there is a move to the value 0 and none to 1; from an even block below b
//! there is none to 0; and from an even block from b on, the moves lead to 1 and to 0.

use super::case::Case;
use super::range::Range;
use crate::claim::Subject;
use crate::game::{Cond, Convention, Expr, Item, Op, Relation::*};
use crate::limits::Rejection;
use crate::models::law::{Law, LawFormula, Piece, REMAINDER};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PairProof {
    pub smaller: Expr,
    pub larger: Expr,
}

impl PairProof {
    /// Checks that the moves of the case are `take a, b`, and gives the theorem's law.
    pub(super) fn verify(&self, case: &Case, of: Subject) -> Result<Law, Rejection> {
        let PairProof { smaller, larger } = self;
        case.require_takes(smaller, larger, |amount| {
            Cond::In(
                amount,
                vec![Item::Value(smaller.clone()), Item::Value(larger.clone())],
            )
        })?;
        let convention = case.board.game.convention;
        let strategy = match of {
            Subject::Outcomes => vec![self.winning_amount(convention)],
            Subject::Values => Vec::new(),
        };
        Ok(Law {
            period: Some(Range::period_of(smaller, larger)),
            doctrine: self.formula(of, convention),
            strategy,
        })
    }

    /// That ⌊`stones` / a⌋ has this parity.
    fn block_has_parity(&self, stones: Expr, parity: u8) -> Cond {
        let block = stones.op(Op::Div, self.smaller.clone());
        block.op(Op::Mod, Expr::int(2)).is(Eq, Expr::int(parity))
    }

    /// The nim-values or the losing heaps, in terms of the remainder.
    fn formula(&self, of: Subject, convention: Convention) -> LawFormula {
        let in_even_block = self.block_has_parity(Expr::name(REMAINDER), 0);
        let in_odd_block = self.block_has_parity(Expr::name(REMAINDER), 1);
        let below_larger = Expr::name(REMAINDER).is(Lt, self.larger.clone());
        match (of, convention) {
            (Subject::Values, _) => LawFormula::Values(vec![
                Piece::guarded(in_odd_block, Expr::int(1)),
                Piece::guarded(below_larger, Expr::int(0)),
                Piece::always(Expr::int(2)),
            ]),
            (Subject::Outcomes, Convention::Normal) => {
                LawFormula::Losing(vec![Cond::And(vec![below_larger, in_even_block])])
            }
            (Subject::Outcomes, Convention::Misere) => LawFormula::Losing(vec![in_odd_block]),
        }
    }

    /// The least amount that wins, wherever one does. Taking a wins if it leaves the value 0 or, in misère play, the value 1.
    fn winning_amount(&self, convention: Convention) -> Vec<Piece> {
        let remainder = Expr::name(REMAINDER);
        let smaller_wins = match convention {
            Convention::Normal => self.block_has_parity(remainder, 1),
            Convention::Misere => {
                let wrapped = remainder.clone().op(Op::Add, self.larger.clone());
                Cond::Or(vec![
                    remainder.is(Ge, self.smaller.clone()),
                    self.block_has_parity(wrapped, 1),
                ])
            }
        };
        vec![
            Piece::guarded(smaller_wins, self.smaller.clone()),
            Piece::always(self.larger.clone()),
        ]
    }
}
