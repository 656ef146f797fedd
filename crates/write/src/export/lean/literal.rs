//! The amounts or the code of a game on one heap, where its text just lists them. Like [`super::written`], this reads the
//! syntax tree alone.

use super::written::{as_number, spliced};
use lastmove_check::{Expr, Int, Item, Rule, Side, Tree};

fn is_one_heap(tree: &Tree) -> bool {
    tree.position.len() == 1 && tree.domain.is_none()
}

/// For Left and for Right, the least and the largest amount of each item of each `take`. `None` if the rules say more.
pub fn amounts(tree: &Tree) -> Option<[Vec<(Int, Int)>; 2]> {
    let number = |expr: &Expr| as_number(expr, tree)?.constant().cloned();
    let mut amounts = [Vec::new(), Vec::new()];
    for rule in &tree.rules {
        let Rule::Take { side, set, clauses } = rule else {
            return None;
        };
        if !clauses.is_empty() {
            return None;
        }
        for item in spliced(set, tree) {
            let (low, high) = match &item {
                Item::Value(only) => (only, only),
                Item::Range(low, Some(high)) => (low, high),
                _ => return None,
            };
            let range = (number(low)?.max(Int::ONE), number(high)?);
            for taker in [Side::Left, Side::Right] {
                if *side != Some(taker.other()) && range.0 <= range.1 {
                    amounts[taker as usize].push(range.clone());
                }
            }
        }
    }
    is_one_heap(tree).then_some(amounts)
}

/// The digits, if the rules are one code that ends.
pub fn code(tree: &Tree) -> Option<&[u8]> {
    match &tree.rules[..] {
        [Rule::Code(code)] if code.repeating.is_empty() && is_one_heap(tree) => Some(&code.digits),
        _ => None,
    }
}
