//! Counting the moves, with the sum that shows what each rule does to the weight.

use super::Telling;
use crate::templates::template;
use lastmove_check::lemmas::counting::CountingProof;
use lastmove_check::{Expr, HeapRules, Move, list};
use lastmove_prove::argue::tidy::tidy;
use minijinja::context;

/// More rules than this are not gone through.
const MAX_RULES: usize = 4;

impl Telling<'_> {
    pub(super) fn counting(&self, proof: &CountingProof) -> String {
        let game = self
            .heaps()
            .expect("the checker counts moves in games on heaps");
        let is_in_sum = matches!(self.theorem.certificate().conclusion, Some(lastmove_check::Conclusion::Position { ref parts, .. }) if parts.len() != 1);
        let moves: Option<Vec<_>> = game
            .moves
            .iter()
            .map(|(_, rule)| self.weighed(&game, rule, proof))
            .collect();
        let mut moves = moves
            .filter(|moves| moves.len() <= MAX_RULES)
            .unwrap_or_default();
        if game.symmetric && game.coordinates.len() > 1 && !moves.is_empty() {
            moves.push("The same goes for the coordinates in any other order.".into());
        }
        template!("proofs/counting.txt").fill(context! {
            several => game.splits() || is_in_sum,
            within => proof.within.as_ref().map(|within| self.notation.cond(within)),
            weight => self.notation.math(&proof.weight),
            exact => proof.exact,
            stuck => self.notation.cond(&proof.stuck),
            ending => self.ending(&proof.measure),
            moves,
            ..self.setting()
        })
    }

    /// What one rule does to the weight. `None` if its target has names of ours.
    fn weighed(&self, game: &HeapRules, rule: &Move, proof: &CountingProof) -> Option<String> {
        let heaps = rule.target.plain_states()?;
        if heaps
            .iter()
            .copied()
            .flatten()
            .any(|expr| expr.has_name(&|name| name.starts_with('#')))
        {
            return None;
        }
        let weight = |heap: &[Expr]| {
            self.notation
                .term(&tidy(&proof.weight.substitute(&game.names(), heap)))
        };
        let total = match &heaps[..] {
            [] => "0".into(),
            [only] => weight(only),
            _ => Vec::from_iter(heaps.iter().map(|heap| format!("({})", weight(heap)))).join(" + "),
        };
        let left = if heaps.is_empty() {
            "nothing".into()
        } else {
            list(heaps.iter().map(|heap| self.heap(heap)), "and")
        };
        let less = if proof.exact {
            "1 less"
        } else {
            "less by an odd amount"
        };
        Some(format!(
            "A move from {} to {left} leaves the weight ${total}$. That is {less} than {}.",
            self.heap(&game.here()),
            self.notation.math(&proof.weight)
        ))
    }
}
