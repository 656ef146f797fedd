//! The Lean proofs that a game on a list is Nim in disguise.
//!
//! A rule that looks only at one or two entries is a small game on numbers. The head defines the moves of the list from the
//! steps of that game, and the lemmas have premises about those steps alone.

use super::head::Head;
use super::kernel::Sentence;
use super::linear::is_decided;
use super::notation::{prop, term};
use super::premises::{Premises, can_move, is_position};
use super::written::{WrittenGame, WrittenRule, with_values};
use super::{LeanParts, argued_lemmas};
use crate::templates::{Template, template};
use lastmove_base::pace::Pace;
use lastmove_check::Relation::{Eq, Le, Lt, Ne};
use lastmove_check::lemmas::LemmaProof;
use lastmove_check::lemmas::nim::Counted;
use lastmove_check::theorems::folds::{EACH, End};
use lastmove_check::{
    Binder, Clause, Cond, Convention, Digits, Dropped, Expr, Fold, Item, LemmaTheorem, List,
    ListClause, ListKind, ListMove, ListPiece, Rule, Side, Tree,
};
use minijinja::context;

/// The size to which a heap is to fall.
const GOAL: &str = "#goal";
/// How many entries a move changes.
const COUNT: &str = "#count";

/// An impartial game whose position is any list of numbers from 0 up, and nothing more.
struct PlainList<'a> {
    tree: &'a Tree,
    kind: &'a ListKind,
    rules: Vec<&'a ListMove>,
    pace: &'a Pace<'a>,
}

fn spread(binder: &Binder) -> ListPiece {
    ListPiece::Spread(List::Name(binder.name.clone()))
}

impl<'a> PlainList<'a> {
    fn of(tree: &'a Tree, pace: &'a Pace<'a>) -> Option<PlainList<'a>> {
        let kind = tree.list.as_ref().filter(|kind| !kind.signed)?;
        let has_more = tree.position.len() > 1
            || tree.domain.is_some()
            || !tree.arrays.is_empty()
            || !tree.endings.is_empty();
        if has_more || tree.params.iter().any(|param| param.value.is_none()) {
            return None;
        }
        let plain = |rule: &'a Rule| match rule {
            Rule::OnList(rule) if rule.side.is_none() && rule.score.is_none() => Some(rule),
            _ => None,
        };
        let rules = tree.rules.iter().map(plain).collect::<Option<_>>()?;
        Some(PlainList {
            tree,
            kind,
            rules,
            pace,
        })
    }

    /// The condition under which an entry stays in the list.
    fn keeps(&self, entry: &Expr) -> Cond {
        let dropped = self.kind.drop.iter();
        Cond::And(
            dropped
                .map(|Dropped(size)| entry.clone().is(Ne, Expr::Int(size.clone())))
                .collect(),
        )
    }

    /// The game of the entries that the rules change. Each pattern must have a stretch that stays just where `stretches` says.
    fn of_entries(&self, stretches: &[bool]) -> Option<WrittenGame> {
        let mut names = Vec::new();
        let mut rules = Vec::new();
        for rule in &self.rules {
            let (Some(pattern), Some(List::Pieces(pieces))) = (&rule.pattern, &rule.list) else {
                return None;
            };
            if !pattern
                .iter()
                .map(|binder| &binder.is_stretch)
                .eq(stretches)
                || pieces.len() != pattern.len()
            {
                return None;
            }
            let mut own = Vec::new();
            let mut left = Vec::new();
            for (binder, piece) in pattern.iter().zip(pieces) {
                match piece {
                    ListPiece::Entry(entry) if !binder.is_stretch => {
                        own.push(binder.name.as_str());
                        left.push(entry);
                    }
                    _ if *piece == spread(binder) => {}
                    _ => return None,
                }
            }

            // Each rule may have its own names for the entries, and those of the first serve for all.
            if names.is_empty() {
                names.extend(own.iter().map(|name| name.to_string()));
            }
            let here = Vec::from_iter(names.iter().map(|name| Expr::name(name)));
            let mut clauses = Vec::new();
            for clause in &rule.clauses {
                match clause {
                    ListClause::Plain(Clause::For(name, _)) if names.contains(name) => return None,
                    ListClause::Plain(clause) => clauses.push(clause.substitute(&own, &here)),
                    _ => return None,
                }
            }
            let left = left
                .into_iter()
                .map(|entry| entry.substitute(&own, &here))
                .collect();
            rules.push(WrittenRule::of_entries(
                rule.to_string(),
                &clauses,
                left,
                self.tree,
            ));
        }
        Some(WrittenGame::of_entries(names, rules, self.tree))
    }

    /// The files of a lemma about lists, after those that it builds on.
    fn lemma(&self, text: String, own: &[Template]) -> LeanParts {
        let (convention, alike) = match self.tree.misere {
            true => (Convention::Misere, template!("lean/AlikeMisere.lean")),
            false => (Convention::Normal, template!("lean/AlikeNormal.lean")),
        };
        LeanParts::with(
            text,
            [
                &[
                    template!("lean/Digits.lean"),
                    argued_lemmas(convention),
                    alike,
                ],
                own,
            ]
            .concat(),
        )
    }

    /// The files about Nim in which a move changes one heap.
    fn of_nim(&self, own: Template) -> [Template; 6] {
        let by_convention = match self.tree.misere {
            true => template!("lean/DisguiseMisere.lean"),
            false => template!("lean/DisguiseNormal.lean"),
        };
        [
            template!("lean/Xor.lean"),
            template!("lean/XorOfIntegers.lean"),
            template!("lean/Disguise.lean"),
            by_convention,
            template!("lean/XorOfList.lean"),
            own,
        ]
    }

    /// A bag in which a move changes one entry, and each entry is a heap of this size.
    fn by_entry(&self, size: &Expr) -> Option<LeanParts> {
        let game = &self.of_entries(&[false, true])?;
        let mut premises = Premises::new(game, Digits::Base(2), self.pace)?;
        let (entry, zero) = (&game.here()[0], &Expr::int(0));
        let heap = |entry: &Expr| size.substitute(&[EACH], std::slice::from_ref(entry));
        let can = |goal: &dyn Fn(&Expr) -> Cond| {
            can_move(game, Side::Left, &|to| {
                is_position(game, to).and(Sentence::from(&goal(&to[0])))
            })
        };

        let changes = |next: &Expr| {
            let signs = [entry, next].map(|entry| zero.clone().is(Le, heap(entry)));
            Cond::And(
                [
                    &[
                        next.clone().is(Lt, entry.clone()),
                        heap(entry).is(Ne, heap(next)),
                    ],
                    &signs[..],
                ]
                .concat(),
            )
        };
        premises.refute("unchanged", &can(&|next| !changes(next)))?;
        let vanishes = Cond::And(vec![!self.keeps(entry), heap(entry).is(Ne, zero.clone())]);
        premises.refute("vanishes", &Sentence::from(&vanishes))?;
        let goal = Expr::name(GOAL);
        let missed = Sentence::compare(&goal, Lt, &heap(entry))
            .and(!can(&|next| heap(next).is(Eq, goal.clone())));
        premises
            .kernel
            .refute("missed", &[GOAL.into(), game.names[0].clone()], &missed)?;
        if game.is_misere {
            let is_empty = Sentence::compare(&heap(entry), Le, zero);
            let climbs = can(&|next| heap(next).is(Le, Expr::int(1)));
            let has_move = can_move(game, Side::Left, &|to| is_position(game, to));
            premises.refute("stranded", &is_empty.and(has_move.and(!climbs)))?;
        }

        let (head, decided) = premises.written()?;
        let values = context! {
            decided,
            keeps => prop(&self.keeps(entry))?,
            heap => term(&heap(entry))?,
            changes => prop(&changes(&game.there()[0]))?,
            ..head.values
        };
        let text = head.steps + &template!("lean/entry.lean.txt").fill(values);
        Some(self.lemma(text, &self.of_nim(template!("lean/Entry.lean"))))
    }

    /// A row in which a move changes two neighbours, and the entries in even places are the heaps.
    fn by_neighbours(&self) -> Option<LeanParts> {
        let game = &self.of_entries(&[true, false, false, true])?;
        let mut premises = Premises::new(game, Digits::Base(2), self.pace)?;
        let (here, goal) = (game.here(), Expr::name(GOAL));
        let changes = |to: &[Expr]| {
            Cond::And(vec![
                here[0].clone().is(Ne, to[0].clone()),
                to[1].clone().is(Lt, here[1].clone()),
            ])
        };
        let unchanged = can_move(game, Side::Left, &|to| {
            is_position(game, to).and(!Sentence::from(&changes(to)))
        });
        premises.refute("unchanged", &unchanged)?;
        let lowers = can_move(game, Side::Left, &|to| {
            is_position(game, to).and(Sentence::compare(&to[1], Eq, &goal))
        });
        let scope = [&[GOAL.to_string()], &game.names[..]].concat();
        premises.kernel.refute(
            "missed",
            &scope,
            &Sentence::compare(&goal, Lt, &here[1]).and(!lowers),
        )?;

        let (head, decided) = premises.written()?;
        let text = head.steps + &template!("lean/neighbours.lean.txt").fill(context! { decided });
        Some(self.lemma(text, &self.of_nim(template!("lean/Neighbours.lean"))))
    }

    /// A bag in which a move lowers up to so many entries at will, as in Moore's Nim.
    fn by_entries(&self, width: usize) -> Option<LeanParts> {
        let [rule] = self.rules[..] else {
            return None;
        };
        let [
            ListClause::Plain(Clause::If(many)),
            ListClause::Between(changed, low, high),
        ] = &rule.clauses[..]
        else {
            return None;
        };
        let [part, rest] = &rule.pattern.as_ref()?[..] else {
            return None;
        };
        let part_list = List::Name(part.name.clone());
        let left = List::Pieces(vec![
            ListPiece::Spread(List::Name(changed.clone())),
            spread(rest),
        ]);
        let is_shape = part.is_stretch
            && rest.is_stretch
            && rule.list == Some(left)
            && low.of == part_list
            && low.test.is_none();
        let keeps_heaps = self.kind.drop.iter().all(|Dropped(size)| size.is_zero());
        if !is_shape || !keeps_heaps {
            return None;
        }

        let (entry, count) = (Expr::name(&low.name), Expr::name(COUNT));
        let length = Fold::Len.of(part_list);
        let many = with_values(
            &many.replace(&|expr| (*expr == length).then(|| count.clone())),
            self.tree,
        );
        let range = vec![Item::Range(low.value.clone(), Some(high.clone()))];
        let step = WrittenRule::of_entries(
            rule.to_string(),
            &[Clause::For(GOAL.into(), range)],
            vec![Expr::name(GOAL)],
            self.tree,
        );
        let is_step = step.conditions[0].clone();
        let game = WrittenGame::of_entries(vec![low.name.clone()], vec![step], self.tree);

        // The lemma is about just these counts and steps.
        let counts = Cond::In(
            count.clone(),
            vec![Item::Range(Expr::int(1), Some(Expr::int(width)))],
        );
        let falls = Expr::name(GOAL).is(Lt, entry.clone());
        let both = WrittenGame::of_entries(
            vec![low.name.clone(), GOAL.into(), COUNT.into()],
            Vec::new(),
            self.tree,
        );
        let are_same = |a: &Cond, b: &Cond| {
            let only_first = |a: &Cond, b: &Cond| Cond::And(vec![a.clone(), !b.clone()]);
            is_decided(a)
                && both.never(
                    Cond::Or(vec![only_first(a, b), only_first(b, a)]).into(),
                    self.pace,
                )
        };
        if !are_same(&many, &counts) || !are_same(&is_step, &falls) {
            return None;
        }
        let head = Head::of(&game)?;
        let values = context! { modulus => width + 1, many => prop(&many)?, keeps => prop(&self.keeps(&entry))?, ..head.values };
        let text = head.steps + &template!("lean/entries.lean.txt").fill(values);
        Some(self.lemma(
            text,
            &[template!("lean/Moore.lean"), template!("lean/Entries.lean")],
        ))
    }
}

/// The Lean proof of a game on a list, if it is Nim in one of these disguises.
pub fn lean(theorem: &LemmaTheorem, pace: &Pace) -> Option<LeanParts> {
    let LemmaProof::Nim(proof) = theorem.proof() else {
        return None;
    };
    let list = PlainList::of(&theorem.certificate().game, pace)?;
    let is_plain_nim = !list.tree.misere && proof.counted.size() == Some(&Expr::name(EACH));
    match (&proof.counted, proof.width) {
        (Counted::Entries { size }, 1) if !list.kind.is_row => list.by_entry(size),
        (Counted::Entries { .. }, width) if !list.kind.is_row && is_plain_nim => {
            list.by_entries(width)
        }
        (
            Counted::Alternate {
                from: End::Front,
                skips: true,
                ..
            },
            1,
        ) if list.kind.is_row && list.kind.drop.is_none() && is_plain_nim => list.by_neighbours(),
        _ => None,
    }
}
