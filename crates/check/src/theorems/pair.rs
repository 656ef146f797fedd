//! **Two amounts.** Let 1 ≤ a ≤ b, and r = n mod (a + b). In `take a, b` the nim-value is 1 if ⌊r / a⌋ is odd. Otherwise it
//! is 0 if r < b, and 2 if not. In misère play, one heap is lost exactly when that value is 1 (Ferguson).
//!
//! Cut the remainders into blocks of a. From r ≥ a, taking a leads into the block before; from r < a it leaves a
//! remainder of at least b, if it is legal. From r ≥ b, taking b leads into block 0; from r < b it leads into the next
//! block, if it is legal. So from an odd block there is a move to the value 0 and none to 1; from an even block below b
//! there is none to 0; and from an even block from b on, the moves lead to 1 and to 0.

use super::cell::Cell;
use super::range::Range;
use crate::claim::Subject;
use crate::game::{Cond, Convention, Expr, Item, Op, Relation::*};
use crate::limits::Rejection;
use crate::models::law::{Doctrine, Law, Piece, REMAINDER};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PairProof {
    pub smaller: Expr,
    pub larger: Expr,
}

impl PairProof {
    pub(super) fn verify(&self, cell: &Cell, of: Subject) -> Result<Law, Rejection> {
        let (a, b, r) = (&self.smaller, &self.larger, Expr::name(REMAINDER));
        cell.takes(a, b, |amount| {
            Cond::In(amount, vec![Item::Value(a.clone()), Item::Value(b.clone())])
        })?;
        let parity = |odd: u8| {
            r.clone()
                .op(Op::Div, a.clone())
                .op(Op::Mod, Expr::int(2))
                .is(Eq, Expr::int(odd))
        };
        let (low, piece) = (r.clone().is(Lt, b.clone()), |when, value: u8| Piece {
            when,
            is: Expr::int(value),
        });
        let doctrine = match (of, cell.board.game.convention) {
            (Subject::Values, _) => Doctrine::Values(vec![
                piece(Some(parity(1)), 1),
                piece(Some(low), 0),
                piece(None, 2),
            ]),
            (Subject::Outcomes, Convention::Normal) => {
                Doctrine::Losing(vec![Cond::And(vec![low, parity(0)])])
            }
            (Subject::Outcomes, Convention::Misere) => Doctrine::Losing(vec![parity(1)]),
        };
        // Taking a wins if it leaves the value 0 or, in misère play, the value 1.
        let wraps_to_odd = r
            .clone()
            .op(Op::Add, b.clone())
            .op(Op::Div, a.clone())
            .op(Op::Mod, Expr::int(2))
            .is(Eq, Expr::int(1));
        let by_smaller = match cell.board.game.convention {
            Convention::Normal => parity(1),
            Convention::Misere => Cond::Or(vec![r.clone().is(Ge, a.clone()), wraps_to_odd]),
        };
        let advice = vec![
            Piece {
                when: Some(by_smaller),
                is: a.clone(),
            },
            Piece {
                when: None,
                is: b.clone(),
            },
        ];
        let strategy = if of == Subject::Outcomes {
            vec![advice]
        } else {
            Vec::new()
        };
        Ok(Law {
            period: Some(Range::period_of(a, b)),
            doctrine,
            strategy,
        })
    }
}
