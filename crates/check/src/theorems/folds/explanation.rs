//! What a reader is told of a rule for lists: what each move does to the quantities in it. The theorem needs none of this,
//! but each sentence is checked.

use super::Result;
use super::deduction::{Deduction, FoldsContext, Move};
use super::hints::{ListEffect, ListReason, PlayerHints};
use super::summaries::Bindings;
use crate::arithmetic::Prop;
use crate::game::{Cond, Convention, Expr, Item, Op, Relation::*, Side};
use crate::limits::{require, unproved};

impl Deduction<'_> {
    /// That the step from the position `before` to that `after` has all the effects.
    pub(super) fn has_effects(
        &mut self,
        effects: &[ListEffect],
        before: &Bindings,
        after: &Bindings,
    ) -> Result<Prop> {
        let summaries = &mut self.summaries;
        let mut props = Vec::new();
        for effect in effects {
            props.push(match effect {
                ListEffect::Lowers(term, amounts) => {
                    let fall = summaries
                        .number(before, term)?
                        .plus(-1, &summaries.number(after, term)?);
                    summaries.member(before, &fall, amounts)?
                }
                ListEffect::ChangesParity(term) => {
                    let fall = summaries
                        .number(before, term)?
                        .plus(-1, &summaries.number(after, term)?);
                    summaries
                        .unknowns
                        .remainder(&fall, &2.into())
                        .is_number(Eq, 1)
                }
                ListEffect::KeepsWhether(cond) => {
                    let held = summaries.cond(before, cond)?;
                    let holds = summaries.cond(after, cond)?;
                    held.clone().and(holds.clone()).or((!held).and(!holds))
                }
                ListEffect::Leaves(cond) => summaries.cond(after, cond)?,
                ListEffect::Becomes(term, value) => summaries
                    .number(after, term)?
                    .is(Eq, &summaries.number(before, value)?),
            });
        }
        Ok(Prop::all(props))
    }
}

impl FoldsContext<'_> {
    /// Checks one player's explanation, if there is one.
    pub(super) fn explains(
        self,
        side: Side,
        mover: &PlayerHints,
        opponent: &PlayerHints,
    ) -> Result<()> {
        let Some(explanation) = &mover.explanation else {
            return Ok(());
        };
        if let Some(count) = &explanation.count {
            self.counts(count, &mover.loses)?;
        }
        for reason in &explanation.reasons {
            self.has_reason(reason, &mover.loses)?;
            self.is_reason(reason, &mover.loses, &opponent.loses)?;
        }
        for (index, rule) in self.rules.iter().enumerate() {
            if rule.side != Some(side.other()) {
                self.has_reasons(index, &explanation.reasons, &mover.loses)?;
            }
        }
        require(
            explanation.landings.len() == mover.wins.len(),
            "each case of the strategy needs its landings",
        )?;
        for (index, landings) in explanation.landings.iter().enumerate() {
            self.lands(
                &self.premises_of_case(mover, index),
                &mover.wins[index],
                landings,
                &opponent.loses,
            )?;
        }
        Ok(())
    }

    /// What holds where the strategy's case with this index is the first that applies.
    pub fn premises_of_case(self, mover: &PlayerHints, index: usize) -> Vec<Cond> {
        let earlier = mover.wins[..index]
            .iter()
            .filter_map(|case| case.when.clone());
        let is_stuck = mover
            .stuck
            .clone()
            .filter(|_| self.game.convention == Convention::Misere);
        let failed = [mover.loses.clone()]
            .into_iter()
            .chain(is_stuck)
            .chain(earlier);
        failed
            .map(|cond| !cond)
            .chain(mover.wins[index].when.clone())
            .collect()
    }

    /// Each move lowers the count by 1, and its parity says who loses.
    pub fn counts(self, count: &Expr, loses: &Cond) -> Result<()> {
        for rule in self.rules {
            let mut deduction = self.deduction();
            let Move { before, after, .. } = deduction.any_move(rule)?;
            let falls = deduction.has_effects(
                &[ListEffect::Lowers(
                    count.clone(),
                    vec![Item::Value(Expr::int(1))],
                )],
                &before,
                &after,
            )?;
            deduction.show(falls, "a move may not lower the count by 1")?;
        }
        let losing_parity = Expr::int(u8::from(self.game.convention == Convention::Misere));
        let by_parity = count
            .clone()
            .op(Op::Mod, Expr::int(2))
            .is(Eq, losing_parity);
        let agrees = Cond::Or(vec![
            Cond::And(vec![loses.clone(), by_parity.clone()]),
            Cond::And(vec![!loses.clone(), !by_parity]),
        ]);
        self.implies(&Cond::And(Vec::new()), &agrees)
    }

    /// The one condition implies the other, at each of the theorem's positions.
    pub fn implies(self, given: &Cond, goal: &Cond) -> Result<()> {
        let mut deduction = self.deduction();
        let list = deduction.any_list()?;
        let position = deduction.any_position(list)?;
        deduction.assume(&position, given)?;
        deduction.show_cond(
            &position,
            goal,
            "one condition on the list may not imply the other",
        )
    }

    /// The moves that the reason is about are as it says.
    pub fn has_reason(self, reason: &ListReason, loses: &Cond) -> Result<()> {
        let rule = self
            .rules
            .get(reason.rule)
            .ok_or_else(|| unproved("a reason is for no rule"))?;
        let mut deduction = self.deduction();
        let Move { before, after, .. } = deduction.any_move(rule)?;
        for cond in [loses].into_iter().chain(&reason.from) {
            deduction.assume(&before, cond)?;
        }
        let is_forced = deduction.meets(&before, reason.forced.as_ref())?;
        let has_effects = match &reason.effects {
            Some(effects) => deduction.has_effects(effects, &before, &after)?,
            None => Prop::truth(false),
        };
        deduction.show(
            is_forced.and(has_effects),
            "a move may not be as its reason says",
        )
    }

    /// No step with the reason's effects joins two losing positions, whatever the rules are.
    pub fn is_reason(self, reason: &ListReason, loses: &Cond, opponent_loses: &Cond) -> Result<()> {
        let Some(effects) = &reason.effects else {
            return Ok(());
        };
        let mut deduction = self.deduction();
        let (before, _) = deduction.any_match(None)?;
        let (after, _) = deduction.any_match(None)?;
        for cond in [loses]
            .into_iter()
            .chain(&reason.from)
            .chain(&reason.forced)
        {
            deduction.assume(&before, cond)?;
        }
        let has_effects = deduction.has_effects(effects, &before, &after)?;
        deduction.assume_prop(has_effects);
        deduction.show_cond(
            &after,
            &!opponent_loses.clone(),
            "the effects of a reason may join two losing positions",
        )
    }

    /// Each losing position falls under a reason for this rule.
    fn has_reasons(self, rule: usize, reasons: &[ListReason], loses: &Cond) -> Result<()> {
        let sources = reasons
            .iter()
            .filter(|reason| reason.rule == rule)
            .map(|reason| reason.from.clone().unwrap_or(Cond::And(Vec::new())));
        self.implies(loses, &Cond::Or(sources.collect()))
    }
}
