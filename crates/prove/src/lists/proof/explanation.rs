//! Says what the moves of a proved rule do to the quantities in it. Each candidate sentence is put to the checker.

use super::facts::{FactFinder, folds_of};
use super::{Obligation, certify, check_obligation};
use crate::argue::tidy::{clauses, negated, negative, parts_of, tidy};
use crate::lists::{is_row, push_new, whole_list};
use lastmove_base::pace::Pace;
use lastmove_check::theorems::folds::{
    Explanation, Landing, ListEffect, ListReason, PlayerHints, REST, StrategyMove,
};
use lastmove_check::{
    Cond, Expr, Fold, FoldsProof, Item, List, ListTheorem, Op, Relation::*, Side,
};
use lastmove_rules::lists::rulebook::Rulebook;

/// The constant amounts by which a quantity may be said to fall.
const FALLS: [i64; 5] = [0, 1, -1, 2, -2];
/// Of so many quantities it is said where a winning move leaves them.
const MAX_LANDING_EFFECTS: usize = 2;

/// Looks for the explanation of one player's part of a proof.
struct Explainer<'a> {
    book: &'a Rulebook<'a>,
    proof: &'a FoldsProof,
    loses: &'a Cond,
    opponent_loses: &'a Cond,
    pace: &'a Pace<'a>,
}

/// The theorem with an explanation for each player, if one is found.
pub fn explained(book: &Rulebook, theorem: &ListTheorem, pace: &Pace) -> Option<ListTheorem> {
    let mut proof = theorem.proof().clone();
    // The facts that the theorem can do without may be needed to say what a move does.
    let stated = Vec::from_iter(
        proof
            .players
            .iter()
            .flat_map(|player| player.loses.exprs())
            .cloned(),
    );
    let ends = [Fold::First, Fold::Last]
        .into_iter()
        .filter(|_| is_row(book))
        .map(|fold| fold.of(whole_list(book)));
    let mentioned = Vec::from_iter(stated.into_iter().chain(ends));
    let is_inductive = |facts: &[Cond], fact: &Cond| {
        Ok(check_obligation(book, None, facts, pace, &|stage| stage.keeps(fact))?.is_ok())
    };
    for fact in FactFinder::new(book)
        .about(
            folds_of(book, &Vec::from_iter(&mentioned)),
            &is_inductive,
            pace,
        )
        .ok()?
    {
        push_new(&mut proof.facts, fact);
    }
    let normal = &book.game.normal;
    for &side in normal.sides() {
        let mut player = proof.players[side as usize].clone();
        let opponent_loses = &proof.players[normal.after(side) as usize].loses;
        let explainer = Explainer {
            book,
            proof: &proof,
            loses: &proof.players[side as usize].loses,
            opponent_loses,
            pace,
        };
        player.explanation = Some(explainer.explanation(side, &mut player)?);
        proof.players[side as usize] = player;
    }
    certify(book, &proof, pace).ok()
}

/// What a condition is about: its folds, its numbers, and the sums that it tests.
fn quantities(cond: &Cond, list: &str) -> Vec<Expr> {
    let mut found = Vec::new();
    for expr in cond.exprs() {
        let term = match expr {
            Expr::Binary(Op::Mod, whole, _) => whole,
            _ => expr,
        };
        if matches!(term, Expr::Binary(Op::Add | Op::Sub, ..)) {
            push_new(&mut found, term.clone());
        }
        let mut folds = parts_of(&[term], |part| matches!(part, Expr::Fold(..)));
        folds.retain(|fold| *fold == *term || !matches!(term, Expr::Fold(..)));
        let numbers = parts_of(
            &[term],
            |part| matches!(part, Expr::Name(name) if name != list && !matches!(term, Expr::Fold(..))),
        );
        folds
            .into_iter()
            .chain(numbers)
            .for_each(|part| push_new(&mut found, part));
    }
    found
}

fn falls_by(term: &Expr, amount: i64) -> ListEffect {
    ListEffect::Lowers(term.clone(), vec![Item::Value(Expr::int(amount))])
}

fn falls_by_at_least(term: &Expr, least: i64) -> ListEffect {
    ListEffect::Lowers(term.clone(), vec![Item::Range(Expr::int(least), None)])
}

impl Explainer<'_> {
    fn accepts(&self, obligation: Obligation) -> bool {
        check_obligation(
            self.book,
            self.proof.within.as_ref(),
            &self.proof.facts,
            self.pace,
            obligation,
        )
        .is_ok_and(|verdict| verdict.is_ok())
    }

    /// The explanation. The choices of the player's strategy may be put into another order for it.
    fn explanation(&self, side: Side, player: &mut PlayerHints) -> Option<Explanation> {
        let mut reasons = Vec::new();
        for rule in self.book.rules_of(side) {
            reasons.extend(self.reasons(rule)?);
        }
        let mut landings = Vec::new();
        for index in 0..player.wins.len() {
            let (case, of_case) = self.landings(player, index)?;
            player.wins[index] = case;
            landings.push(of_case);
        }
        Some(Explanation {
            count: self.count(),
            reasons,
            landings,
        })
    }

    /// A number of moves that the game is sure to last, or that has the parity of that.
    fn count(&self) -> Option<Expr> {
        if self.book.game.normal.partizan {
            return None;
        }
        let length = Fold::Len.of(whole_list(self.book));
        let sum = Fold::Sum.of(whole_list(self.book));
        let terms = [
            length.clone(),
            sum.clone(),
            sum.clone().op(Op::Sub, length.clone()),
            sum.op(Op::Add, length),
        ];
        let shifted = terms.into_iter().chain(self.quantities()).flat_map(|term| {
            let less_one = tidy(&term.clone().op(Op::Sub, Expr::int(1)));
            [term, less_one.clone(), less_one.op(Op::Max, Expr::int(0))]
        });
        shifted
            .into_iter()
            .find(|count| self.accepts(&|stage| stage.counts(count, self.loses)))
    }

    fn quantities(&self) -> Vec<Expr> {
        let mut all = quantities(self.opponent_loses, self.book.game.heap());
        all.retain(
            |term| !matches!(term, Expr::Name(name) if !self.book.names.numbers.contains(name)),
        );
        all
    }

    /// One reason for all the rule's moves, or else one for each clause of the hypothesis.
    fn reasons(&self, rule: usize) -> Option<Vec<ListReason>> {
        let by_clauses = |may_restate| {
            let clauses = Some(clauses(self.loses)).filter(|clauses| clauses.len() > 1)?;
            clauses
                .iter()
                .map(|clause| self.reason(rule, Some(clause), may_restate))
                .collect::<Option<Vec<_>>>()
        };
        let whole = |may_restate| {
            self.reason(rule, None, may_restate)
                .map(|reason| vec![reason])
        };
        whole(false)
            .or_else(|| by_clauses(false))
            .or_else(|| by_clauses(true))
            .or_else(|| whole(true))
    }

    /// The fewest effects that keep the rule's moves from losing positions. With `may_restate` they may be parts of the hypothesis.
    fn reason(&self, rule: usize, from: Option<&Cond>, may_restate: bool) -> Option<ListReason> {
        let with = |effects: Option<Vec<ListEffect>>| ListReason {
            rule,
            from: from.cloned(),
            forced: None,
            effects,
        };
        let is_true = |effects| {
            self.accepts(&|stage| stage.has_reason(&with(Clone::clone(&effects)), self.loses))
        };
        if is_true(None) {
            return Some(with(None));
        }
        // Of each group, the first that is true says most.
        let mut groups = Vec::new();
        let atoms = self.opponent_loses.atoms();
        if may_restate {
            groups.extend(atoms.iter().map(|&atom| {
                vec![
                    ListEffect::Leaves(negated(atom)),
                    ListEffect::Leaves(atom.clone()),
                ]
            }));
        }
        for term in self.quantities() {
            let mut effects = Vec::from_iter(FALLS.map(|amount| falls_by(&term, amount)));
            effects.extend([
                ListEffect::ChangesParity(term.clone()),
                falls_by_at_least(&term, 1),
                falls_by_at_least(&negative(&term), 1),
            ]);
            groups.push(effects);
        }
        groups.extend(
            atoms
                .iter()
                .map(|&atom| vec![ListEffect::KeepsWhether(atom.clone())]),
        );
        let mut effects = Vec::from_iter(groups.into_iter().filter_map(|group| {
            group
                .into_iter()
                .find(|effect| is_true(Some(vec![effect.clone()])))
        }));
        let suffice = |effects: &[ListEffect]| {
            self.accepts(&|stage| {
                stage.is_reason(
                    &with(Some(effects.to_vec())),
                    self.loses,
                    self.opponent_loses,
                )
            })
        };
        if !suffice(&effects) {
            return None;
        }
        let mut index = 0;
        while index < effects.len() {
            let effect = effects.remove(index);
            if !suffice(&effects) {
                effects.insert(index, effect);
                index += 1;
            }
        }
        let reason = with(Some(effects));
        Some(ListReason {
            forced: self.forced(&reason),
            ..reason
        })
    }

    /// What losing positions with a move have in common, and is all that the effects need. `None` if those need nothing.
    fn forced(&self, reason: &ListReason) -> Option<Cond> {
        let holds_under = |cond: &Cond| {
            self.accepts(&|stage| {
                stage.has_reason(
                    &ListReason {
                        from: None,
                        ..reason.clone()
                    },
                    cond,
                )
            })
        };
        if holds_under(&Cond::And(Vec::new())) {
            return None;
        }
        let ends = [Fold::First, Fold::Last]
            .into_iter()
            .filter(|_| is_row(self.book));
        let mut conds = Vec::from_iter(
            ends.chain([Fold::Max])
                .map(|fold| fold.of(whole_list(self.book)).is(Eq, Expr::int(1))),
        );
        conds.extend(
            self.quantities()
                .into_iter()
                .map(|term| term.is(Ge, Expr::int(2))),
        );
        let is_forced = |cond: &Cond| {
            self.accepts(&|stage| {
                stage.has_reason(
                    &ListReason {
                        forced: Some(cond.clone()),
                        ..reason.clone()
                    },
                    self.loses,
                )
            })
        };
        conds
            .into_iter()
            .find(|cond| holds_under(cond) && is_forced(cond))
    }

    /// One case of the strategy, with a test for each of its choices but the last, and what each does.
    fn landings(&self, player: &PlayerHints, index: usize) -> Option<(StrategyMove, Vec<Landing>)> {
        let lands = |case: &StrategyMove, landings: &[Landing]| {
            self.accepts(&|stage| {
                stage.lands(
                    &stage.premises_of_case(player, index),
                    case,
                    landings,
                    self.opponent_loses,
                )
            })
        };
        let mut reversed = player.wins[index].clone();
        reversed.choices.reverse();
        let choices = reversed.choices.len();
        let mut plans = vec![Vec::new()];
        for _ in 1..choices {
            let tests = self.tests(&reversed);
            plans = plans
                .iter()
                .flat_map(|plan| {
                    tests
                        .iter()
                        .map(move |test| [&plan[..], &[Some(test.clone())]].concat())
                })
                .collect();
        }
        let (case, mut landings) = plans.into_iter().find_map(|tests| {
            let landings = Vec::from_iter(tests.into_iter().chain([None]).map(|test| Landing {
                test,
                effects: Vec::new(),
            }));
            let case = [&player.wins[index], &reversed]
                .into_iter()
                .find(|case| lands(case, &landings))?;
            Some((case.clone(), landings))
        })?;
        for choice in 0..choices {
            for group in self.landing_effects(choices > 1) {
                for effect in group {
                    landings[choice].effects.push(effect);
                    if lands(&case, &landings) {
                        break;
                    }
                    landings[choice].effects.pop();
                }
            }
        }
        Some((case, landings))
    }

    /// What may decide between the choices of a case: the hypothesis and its parts for the other entries, and a small entry.
    fn tests(&self, case: &StrategyMove) -> Vec<Cond> {
        let of_rest = |cond: &Cond| cond.substitute(&[self.book.game.heap()], &[Expr::name(REST)]);
        let mut tests = vec![of_rest(self.opponent_loses)];
        for entry in case.cuts.iter().filter_map(|cut| cut.entry()) {
            tests.extend([1, 2].map(|size| Expr::name(entry).is(Eq, Expr::int(size))));
        }
        tests.extend(self.opponent_loses.atoms().into_iter().map(of_rest));
        tests.push(
            Fold::Len
                .of(List::name(REST))
                .op(Op::Mod, Expr::int(2))
                .is(Eq, Expr::int(0)),
        );
        tests
    }

    /// Groups of effects, of each of which the first that is true is said.
    fn landing_effects(&self, speaks_of_rest: bool) -> Vec<Vec<ListEffect>> {
        let is_tested = |term: &Expr| {
            self.opponent_loses.exprs().into_iter().any(|expr| {
                expr == term || matches!(expr, Expr::Binary(Op::Mod, whole, _) if **whole == *term)
            })
        };
        let mut terms = self.quantities();
        terms.retain(is_tested);
        // A quantity whose remainder is tested tells most.
        terms.sort_by_key(|term| self.opponent_loses.exprs().contains(&term));
        terms.truncate(if clauses(self.opponent_loses).len() > 1 {
            1
        } else {
            MAX_LANDING_EFFECTS
        });
        let mut groups = Vec::new();
        for term in terms {
            let mut effects = Vec::from_iter(
                [0, 1].map(|value| ListEffect::Becomes(term.clone(), Expr::int(value))),
            );
            effects.extend(FALLS.map(|amount| falls_by(&term, amount)));
            if speaks_of_rest {
                let of_rest = term.substitute(&[self.book.game.heap()], &[Expr::name(REST)]);
                effects.push(ListEffect::Becomes(
                    term.clone(),
                    of_rest.op(Op::Add, Expr::int(1)),
                ));
            }
            effects.push(ListEffect::ChangesParity(term));
            groups.push(effects);
        }
        groups.push(
            clauses(self.opponent_loses)
                .iter()
                .cloned()
                .map(ListEffect::Leaves)
                .collect(),
        );
        groups
    }
}
