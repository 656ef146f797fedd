//! The mirror: the move that leaves equal parts, and the copying that follows.

use super::Telling;
use crate::templates::template;
use lastmove_check::lemmas::MoveCase;
use lastmove_check::lemmas::mirror::{MirrorProof, unpaired};
use lastmove_check::{Expr, Int, Move, Op, Relation, list};
use lastmove_prove::argue::tidy::tidy;
use minijinja::context;

impl Telling<'_> {
    pub(super) fn mirror(&self, proof: &MirrorProof) -> String {
        let game = self.heaps().expect("the checker mirrors in games on heaps");
        let mut claims = Vec::new();
        if proof.twins {
            claims.push(format!(
                "The player to move loses whenever ${} = {}$.",
                game.names()[0],
                game.names()[1]
            ));
        }
        if !proof.won.is_empty() {
            let whens = Vec::from_iter(proof.won.iter().map(|case| self.notation.cond(&case.when)));
            claims.push(format!(
                "The player to move wins whenever {}.",
                whens.join("; or ")
            ));
        }
        claims.extend(proof.lost.iter().map(|lost| {
            format!(
                "The player to move loses whenever {}.",
                self.notation.cond(lost)
            )
        }));
        if claims.is_empty() {
            claims.push("The player to move loses whenever the heaps form equal pairs.".into());
        }
        let lost_moves = game
            .moves
            .iter()
            .filter_map(|(index, rule)| self.only_heap(*index, rule));
        template!("proofs/mirror.txt").fill(context! {
            statement => self.theorem.scope(super::math).unwrap_or_default() + &claims.join(" "),
            ending => self.ending(&proof.measure),
            twins => proof.twins,
            names => Vec::from_iter(game.names().iter().map(ToString::to_string)),
            has_idle => !proof.twins && (proof.won.is_empty() || proof.won.iter().any(|case| !unpaired(&case.to).is_empty())),
            won => Vec::from_iter(proof.won.iter().map(|case| self.mirror_move(case, proof.twins))),
            lost => proof.lost.as_ref().map(|lost| self.notation.cond(lost)),
            lost_moves => Vec::from_iter(lost_moves),
        })
    }

    /// Where a rule leads, if it leaves one heap and that has none of our names.
    fn only_heap(&self, index: usize, rule: &Move) -> Option<String> {
        let [heap] = rule.target.plain_states()?[..] else {
            return None;
        };
        let is_plain = !heap
            .iter()
            .any(|expr| expr.has_name(&|name| name.starts_with('#')));
        is_plain.then(|| format!("Rule {} leaves {}.", index + 1, self.heap(heap)))
    }

    fn mirror_move(&self, case: &MoveCase, twins: bool) -> String {
        if let Some(halving) = self.halving(case) {
            return format!("If {}, {halving}.", self.notation.cond(&case.when));
        }
        let idle = unpaired(&case.to);
        let mut pairs = case.to.clone();
        pairs.retain(|heap| !idle.contains(heap));
        pairs.dedup();
        let mut parts = Vec::from_iter(pairs.iter().map(|heap| {
            let count = case.to.iter().filter(|other| *other == heap).count();
            format!(
                "{} heaps of {}",
                if count == 2 { "two" } else { "four" },
                self.heap(heap)
            )
        }));
        for heap in &idle {
            let count = case.to.iter().filter(|other| *other == heap).count();
            let each = if count > 1 { "three heaps" } else { "a heap" };
            parts.push(if twins {
                self.heap(heap)
            } else {
                format!("{each} of {}, which has no move", self.heap(heap))
            });
        }
        let when = self.notation.cond(&case.when);
        match (&parts[..], twins) {
            ([], _) => format!("If {when}, a move leaves nothing at all."),
            (_, true) => format!("If {when}, move to {}.", list(parts, "and")),
            _ => format!("If {when}, leave {}.", list(parts, "and")),
        }
    }

    /// The order for a move that halves one coordinate: "take 2, and split the rest into two heaps of (n-2)/2".
    fn halving(&self, case: &MoveCase) -> Option<String> {
        let [heap, twin] = &case.to[..] else {
            return None;
        };
        let is_half = |number: &&Expr| matches!(number, Expr::Binary(Op::Div, _, divisor) if **divisor == Expr::int(2));
        let [half @ Expr::Binary(_, rest, _)] = Vec::from_iter(heap.iter().filter(is_half))[..]
        else {
            return None;
        };
        let name = &self.game.setup.here()[heap.iter().position(|number| number == half)?];
        let taken = tidy(&name.clone().op(Op::Sub, (**rest).clone()))
            .constant()?
            .clone();
        if heap != twin || taken < Int::ZERO {
            return None;
        }

        let rest_is_even = name
            .clone()
            .op(Op::Mod, Expr::int(2))
            .is(Relation::Eq, Expr::Int(&taken % Int::from(2)));
        let is_exact = case.when.conjuncts().contains(&rest_is_even);
        let mut notation = self.notation.clone();
        if is_exact {
            let rest = notation.term(rest);
            let said = if taken.is_zero() {
                format!("{rest}/2")
            } else {
                format!("({rest})/2")
            };
            notation
                .abbreviations
                .extend([(half.clone(), said.clone()), (tidy(half), said)]);
        }
        let parts = notation.heap(&Vec::from_iter(
            heap[..self.game.tree.position.len()].iter().map(tidy),
        ));
        let name = notation.math(name);
        Some(match (is_exact, taken.is_zero()) {
            (true, true) => format!("split {name} in the middle, into two heaps of {parts}"),
            (true, false) => {
                format!("take {taken} from the middle of {name}, which leaves two heaps of {parts}")
            }
            (false, _) => format!(
                "take {taken} or {} from the middle of {name}, so that an even number is left. That makes two heaps of {parts}",
                &taken + 1
            ),
        })
    }
}
