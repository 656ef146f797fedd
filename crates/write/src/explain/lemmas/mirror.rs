//! The mirror: the move that leaves equal parts, and the copying that follows.

use super::Telling;
use crate::templates::template;
use lastmove_check::lemmas::MoveCase;
use lastmove_check::lemmas::mirror::{MirrorProof, unpaired};
use lastmove_check::{Expr, Move, Op, list};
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
            _ => format!(
                "If {when}, {}leave {}.",
                self.taking(case),
                list(parts, "and")
            ),
        }
    }

    /// "take 2 from the middle, and ", if the move of a game of one coordinate takes a constant amount at all the small heaps of its case.
    fn taking(&self, case: &MoveCase) -> String {
        let heap = self.game.setup.here().remove(0);
        let mut amounts = (0..64).filter_map(|size: i64| {
            let at = |expr: &Expr| tidy(&expr.substitute(&[self.game.heap()], &[Expr::int(size)]));
            let applies = lastmove_check::value::holds(&case.when, &|part| {
                (*part == heap).then(|| size.into())
            }) == Ok(true);
            applies.then(|| {
                at(&case
                    .to
                    .iter()
                    .fold(heap.clone(), |rest, left| rest.op(Op::Sub, left[0].clone())))
            })
        });
        match amounts.next() {
            Some(Expr::Int(taken))
                if self.game.has_code()
                    && taken > 0.into()
                    && amounts.all(|other| other == Expr::Int(taken.clone())) =>
            {
                format!("take {taken}, and ")
            }
            _ => String::new(),
        }
    }
}
