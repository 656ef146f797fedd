//! Nim in disguise: which heaps count, and how this game's moves change them.

use super::{Telling, math};
use crate::templates::template;
use lastmove_check::lemmas::Coverage;
use lastmove_check::lemmas::nim::local::{LocalGame, target_pieces};
use lastmove_check::lemmas::nim::{Counted, NimProof, chosen, goal};
use lastmove_check::list_words::amount;
use lastmove_check::theorems::folds::EACH;
use lastmove_check::{Clause, Conclusion, Expr, ListClause, ListMove, ListPiece, Op, Side, list};
use lastmove_prove::argue::tidy::tidy;
use lastmove_prove::lists::advice::descent_in_words;
use lastmove_rules::game::Game;
use minijinja::context;

/// The indices of the entries that a rule's pattern names.
fn named_entries(rule: &ListMove) -> Vec<usize> {
    rule.pattern
        .iter()
        .flatten()
        .enumerate()
        .filter(|(_, binder)| !binder.is_stretch)
        .map(|(index, _)| index)
        .collect()
}

/// Whether the counted heaps are just the parities of the entries, in normal play. Their XOR is then said as a count.
pub fn is_of_parities(proof: &NimProof, game: &Game) -> bool {
    let size = Expr::name(EACH).op(Op::Mod, Expr::int(2));
    proof.counted == Counted::Entries { size } && proof.width == 1 && !game.is_misere()
}

impl Telling<'_> {
    pub(super) fn nim(&self, proof: &NimProof) -> String {
        let game = self.theorem.game();
        let local = LocalGame::new(game, &proof.counted, proof.width, &self.meter)
            .expect("the checker has made it");
        let is_plain = match &proof.counted {
            Counted::Numbers(heaps) => *heaps == game.here(),
            counted => {
                *counted
                    == Counted::Entries {
                        size: Expr::name(EACH),
                    }
            }
        };
        let in_words = |term: &Expr| {
            if self.game.has_list() {
                amount(term, self.game.heap())
            } else {
                self.notation.math(term)
            }
        };
        let order = match (&proof.counted, self.theorem.coverage(Side::Left)) {
            (
                Counted::Gaps { spacing, floor, .. },
                Coverage::Exactly {
                    within: Some(_), ..
                },
            ) => {
                format!(
                    "Let {}, and be at least {floor}. ",
                    if *spacing == 0 {
                        "the entries never fall"
                    } else {
                        "each entry exceed the one before"
                    }
                )
            }
            _ => String::new(),
        };
        let is_in_sum = matches!(&self.theorem.certificate().conclusion, Some(Conclusion::Position { parts, .. }) if parts.len() != 1);
        let heaps = proof.counted.words(game, math)
            + if is_in_sum {
                ", for each part of the position"
            } else {
                ""
            };
        template!("proofs/nim.txt").fill(context! {
            scope => order,
            heaps => if is_in_sum && is_plain && game.coordinates.len() == 1 && !self.game.has_list() { "the parts of the position".into() } else { heaps },
            is_plain,
            is_parity => is_of_parities(proof, self.game),
            parity_move => list(self.loop_values(proof, &local), "or"),
            is_of_places => matches!(proof.counted, Counted::Places { .. }),
            width => proof.width,
            rises => !proof.climbs.is_empty() || !is_plain,
            descent => descent_in_words(&Vec::from_iter(proof.descent.terms.iter().map(in_words)), proof.descent.then_row),
            change => self.change(&local, is_plain),
            lowering => self.lowering(proof, &local, is_plain),
            ..self.setting()
        })
    }

    /// Premise 1, with what the form of the rules shows of why it holds.
    fn change(&self, local: &LocalGame, is_plain: bool) -> String {
        let each_rule = |test: &dyn Fn(&[usize]) -> bool| {
            local
                .rules
                .moves
                .iter()
                .all(|rule| test(&named_entries(rule)))
        };
        let has_plain_sizes = local
            .counted
            .size()
            .is_none_or(|size| *size == Expr::name(EACH));
        let premise = "exactly one counted heap";
        match &local.counted {
            _ if is_plain => "Each move changes exactly one heap.".into(),
            Counted::Places { first: 0, .. } => {
                "Each move changes the parity of one or two entries. One in place 0 does not count, as it adds 0 to the XOR.".into()
            }
            Counted::Places { .. } => "Each move changes the parity of one or two entries.".into(),
            Counted::Entries {
                size: Expr::Binary(Op::Mod, whole, modulus),
            } if **whole == Expr::name(EACH) && each_rule(&|entries| entries.len() == 1) => {
                let modulus = self.notation.math(modulus);
                format!(
                    "A move changes one entry, and never by a multiple of {modulus}. So it changes {premise}."
                )
            }
            Counted::Entries { .. } if each_rule(&|entries| entries.len() == 1) => {
                format!(
                    "A move changes one entry, and never by an amount that keeps its counted heap. So it changes {premise}."
                )
            }
            Counted::Alternate { .. }
                if has_plain_sizes
                    && each_rule(
                        &|entries| matches!(entries, [first, second] if first + 1 == *second),
                    ) =>
            {
                format!(
                    "A move changes two neighbouring entries, of which exactly one is counted. So it changes {premise}."
                )
            }
            Counted::Gaps { .. } if has_plain_sizes && each_rule(&|entries| entries.len() == 1) => {
                format!(
                    "A move keeps the order of the entries. It changes the gap of one entry, and that of the next larger one if there is one. \
                 Exactly one of these is counted, so it changes {premise}."
                )
            }
            Counted::Numbers(heaps) if !self.game.tree.symmetric => {
                let changed = |rule: &ListMove| {
                    let after = |heap: &Expr| {
                        tidy(&heap.substitute(&local.rules.names()[1..], &rule.numbers))
                    };
                    let changed =
                        Vec::from_iter(heaps.iter().filter(|heap| after(heap) != tidy(heap)));
                    changed
                        .first()
                        .filter(|_| changed.len() == 1)
                        .map(|heap| self.notation.math(heap))
                };
                match local
                    .rules
                    .moves
                    .iter()
                    .map(changed)
                    .collect::<Option<Vec<_>>>()
                {
                    Some(changed)
                        if changed.len() > 1 && changed.len() == self.game.tree.rules.len() =>
                    {
                        let each = changed
                            .iter()
                            .enumerate()
                            .map(|(index, heap)| format!("rule {} changes {heap}", index + 1));
                        format!("Each move changes {premise}: {}.", list(each, "and"))
                    }
                    _ => format!("Each move changes {premise}."),
                }
            }
            _ => format!("Each move changes {premise}."),
        }
    }

    /// Premise 2, with the move that does it.
    fn lowering(&self, proof: &NimProof, local: &LocalGame, is_plain: bool) -> String {
        let premise = "Each counted heap $h$ can be lowered to any smaller size $v$, by a move that changes no other";
        let has_plain_sizes = proof
            .counted
            .size()
            .is_some_and(|size| *size == Expr::name(EACH));
        match &proof.counted {
            _ if is_plain => {
                "Each heap can be lowered to any smaller size, by a move that changes no other."
                    .into()
            }
            Counted::Places { first, .. } => {
                let at_zero = if *first == 0 {
                    "a move changes the parity in place $h$, and in no other but place 0"
                } else {
                    "a move changes the parity in place $h$ alone"
                };
                format!(
                    "Let the entry in place $h$ be odd, and let $v < h$. If $v > 0$, the rules have a move that changes the parity in just \
                     the places $h$ and $v$. If $v = 0$, {at_zero}."
                )
            }
            Counted::Gaps { .. } if has_plain_sizes => {
                format!("{premise}: lower its entry by $h-v$.")
            }
            Counted::Alternate { .. } if has_plain_sizes => format!(
                "{premise}: take $h-v$ from its entry. The neighbours of that entry are not counted."
            ),
            _ => match self.loop_values(proof, local)[..] {
                [] => format!("{premise}."),
                ref values => format!("{premise}: {}.", list(values, "or")),
            },
        }
    }

    /// What the lowerings take, each once: "take h-v", "take 2". It is empty unless each has one plain amount.
    fn loop_values(&self, proof: &NimProof, local: &LocalGame) -> Vec<String> {
        let mut amounts = Vec::new();
        for lowering in &proof.lowerings {
            let rule = &local.rules.moves[lowering.rule];
            let names = Vec::from_iter(rule.clauses.iter().filter_map(|clause| match clause {
                ListClause::Plain(Clause::For(name, _)) => Some(name.as_str()),
                _ => None,
            }));
            let Counted::Numbers(heaps) = &proof.counted else {
                let size = proof
                    .counted
                    .size()
                    .map(|size| size.substitute(&[EACH], &[Expr::name(&chosen(0))]));
                let entry = rule
                    .pattern
                    .as_ref()
                    .map(|pattern| Expr::name(&pattern[lowering.at[0]].name));
                let after = target_pieces(rule)
                    .into_iter()
                    .find_map(|piece| match piece {
                        ListPiece::Entry(after)
                            if entry
                                .as_ref()
                                .is_some_and(|entry| after.mentions(&entry.to_string())) =>
                        {
                            Some(after)
                        }
                        _ => None,
                    });
                let (Some(size), Some(entry), Some(after)) = (size, entry, after) else {
                    return Vec::new();
                };
                let fall = entry
                    .clone()
                    .op(Op::Sub, after.substitute(&names, &lowering.values));
                amounts.push(in_h_and_v(
                    &fall.substitute(&[&entry.to_string()], &[Expr::name(&chosen(0))]),
                    &size,
                ));
                continue;
            };
            let heap = &heaps[lowering.at[0]];
            let falls = local
                .rules
                .here()
                .into_iter()
                .skip(1)
                .zip(&rule.numbers)
                .filter(|(before, after)| before != *after && heap.mentions(&before.to_string()));
            let mut falls = falls.map(|(before, after)| {
                before.op(Op::Sub, after.substitute(&names, &lowering.values))
            });
            amounts.push(falls.next().and_then(|fall| in_h_and_v(&fall, heap)));
        }
        let mut said = Vec::new();
        for amount in amounts {
            let Some(mut amount) = amount else {
                return Vec::new();
            };
            if is_of_parities(proof, self.game) {
                amount = tidy(&amount.substitute(&["h", "v"], &[Expr::int(1), Expr::int(0)]));
            }
            let words = format!("take {}", self.notation.math(&amount));
            if !said.contains(&words) {
                said.push(words);
            }
        }
        said
    }
}

/// An amount in terms of the heap's size h and its goal v. `None` if it needs more than those.
fn in_h_and_v(amount: &Expr, size: &Expr) -> Option<Expr> {
    let amount = amount.substitute(&[&goal(0)], &[Expr::name("#v")]);
    let by_size = |factor: i64| {
        let rest = tidy(
            &amount
                .clone()
                .op(Op::Sub, Expr::int(factor).op(Op::Mul, size.clone())),
        );
        let is_plain = !rest.has_name(&|name| name != "#v");
        is_plain.then(|| {
            tidy(
                &Expr::int(factor)
                    .op(Op::Mul, Expr::name("h"))
                    .op(Op::Add, rest.substitute(&["#v"], &[Expr::name("v")])),
            )
        })
    };
    (0..=3).find_map(by_size)
}
