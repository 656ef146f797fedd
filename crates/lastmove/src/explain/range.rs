//! The proof for `take a..b`, which is the same for all a and b.

use super::{Block, Block::*, MEX, XOR_STRATEGY};
use crate::rules::Game;
use lastmove_check::certificate::Quantity;
use lastmove_check::{Range, Verified};

pub fn parts(game: &Game, theorem: &Verified, range: &Range) -> [Vec<Block>; 4] {
    let values = theorem.certificate().claim.subject() == Quantity::Values;
    let (n, misere) = (game.heap(), game.normal.misere);
    let names = format!(
        "Write $A$ for `{}`, $B$ for `{}`, and $r$ for the remainder ${n} mod (A + B)$. The checker confirmed that the game has this form; the argument below holds for all $1 ≤ A ≤ B$.",
        range.least, range.most
    );
    let reach = format!(
        "Taking $A$ to $B$ stones from a large heap gives every remainder but the $A - 1$ on either side of $r$, and $r$ itself. Taking at most $r$ is possible from any heap, since ${n} ≥ r$."
    );
    let (claim, anchor, step): (String, &str, Vec<&str>) = match (values, misere) {
        (true, _) => (
            format!("{MEX} We show that it is $g = ⌊r / A⌋$."),
            "A heap below $A$ has no move, so its nim-value is 0, and $g$ is 0 too.",
            vec![
                "Remainders with the same $g$ differ by less than $A$, so no option has the value $g$.",
                "For each $j < g$, taking $r - jA$ leaves the remainder $jA$, with the value $j$, if that amount is at most $B$. If it is more, then $j = 0$, and taking $B$ leaves a remainder below $A$.",
            ],
        ),
        (false, false) => (
            "We show that a heap is losing exactly when $r < A$.".into(),
            "A heap below $A$ has no move, so it is losing, and $r < A$.",
            vec![
                "If $r < A$, every move leaves a remainder from $A$ up, which is winning. So the heap is losing.",
                "If $r ≥ A$, take $r$ stones, or $B$ if $r > B$. That leaves a remainder below $A$, which is losing. So the heap is winning.",
            ],
        ),
        (false, true) => (
            "We show that a heap is losing exactly when $A ≤ r < 2A$.".into(),
            "A heap below $A$ has no move, so it is winning, and $r < A$.",
            vec![
                "If $A ≤ r < 2A$, there is a move, and every move leaves a remainder outside that block, which is winning. So the heap is losing.",
                "If $r ≥ 2A$, take $r - A$ stones, which leaves the remainder $A$. If $r < A$ and there is a move, the heap is at least $A + B$, and taking $B$ leaves the remainder $r + A$. Both are losing, so the heap is winning.",
            ],
        ),
    };
    let invariant = if values {
        Paragraph(XOR_STRATEGY.into())
    } else {
        super::strategy(game, if misere { "with $A ≤ r < 2A$" } else { "with $r < A$" }, "by the move named above")
    };
    [
        vec![Paragraph(theorem.statement()), Paragraph(format!("{names} {claim} We use strong induction on ${n}$."))],
        vec![Paragraph(anchor.into())],
        vec![
            Paragraph(format!("Assume the hypothesis for all smaller heaps. {reach}")),
            List(step.into_iter().map(String::from).collect()),
        ],
        vec![invariant],
    ]
}
