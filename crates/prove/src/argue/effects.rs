//! Finds what all of some moves do, and the least of that which sets losing positions apart.
//!
//! An *effect* is such as "keeps b" or "changes a mod 3". In Wythoff's game, taking from both heaps keeps a - b, and no two
//! losing positions agree in a - b. So that one effect shows that the rule never joins two losing positions.

use super::positions::{Point, SamplePositions};
use super::terms::Feature;
use super::tidy::{among, cond_length, negative};
use lastmove_base::pace::Pace;
use lastmove_check::argument::Effect;
use lastmove_check::{Cond, Expr, Item, Op};
use std::collections::BTreeSet;

/// A sentence with more effects is hard to follow, and the search grows exponentially with their number.
const MAX_EFFECTS: usize = 3;
/// The most amounts, or remainders, that an effect lists. More cannot be taken in at a glance.
const MAX_LISTED: usize = 6;

// What each kind of effect adds to the length of its term. The less a reader has to check, the less it costs.
const KEEPS_COST: usize = 1;
const CHANGES_COST: usize = 2;
const REMAINDER_COST: usize = 2;
const AMOUNTS_COST: usize = 3;
const LEAST_FALL_COST: usize = 4;
const GREATEST_FALL_COST: usize = 5;
const LEAVES_COST: usize = 4;
/// For each listed amount by which a term other than a coordinate falls. For a coordinate it is 1, as the rule names those.
const TERM_AMOUNT_COST: usize = 3;

/// A move that was met in the sample.
pub struct SampleMove {
    pub from: Point,
    /// The coordinates of what it leaves, one heap after the other.
    pub to: Point,
}

/// An effect as a test of two points. The *fall* is the feature's value at the first, less that at the second.
enum PairTest {
    /// The modulus 0 asks for no fall at all.
    FallIsMultiple {
        modulus: i64,
    },
    FallIsNoMultiple {
        modulus: i64,
    },
    FallIsBetween {
        least: i64,
        most: i64,
    },
    FallIsAmong(BTreeSet<i64>),
    /// For each point, whether it passes as the second point. The first does not matter.
    LandsOn(Vec<bool>),
}

/// An effect that each of some moves has.
pub struct ObservedEffect {
    pub effect: Effect,
    pub cost: usize,
    /// The index of the feature that it is about, or 0 if it is about none.
    feature: usize,
    test: PairTest,
}

/// Effects that together rule out every forbidden pair.
pub struct SeparatingEffects {
    pub effects: Vec<Effect>,
    pub cost: usize,
}

fn is_multiple(fall: i64, modulus: i64) -> bool {
    if modulus == 0 {
        fall == 0
    } else {
        fall % modulus == 0
    }
}

/// Looks for effects, and tests them against the pairs of points that no move may join.
pub struct EffectSearch<'a> {
    pub sample: &'a SamplePositions,
    /// The coordinates come first.
    pub features: &'a [Feature],
    pub moduli: &'a [i64],
    /// What a move may be said to land on.
    pub landings: &'a [Cond],
    /// The index of each source, with those of the points that it must not reach.
    pub forbidden: Vec<(usize, &'a [usize])>,
}

impl EffectSearch<'_> {
    /// Whether a step from the one point to the other would have the effect.
    fn has_effect(&self, observed: &ObservedEffect, from: usize, to: usize) -> bool {
        let values = &self.features[observed.feature].values;
        let fall = values[from] - values[to];
        match &observed.test {
            PairTest::FallIsMultiple { modulus } => is_multiple(fall, *modulus),
            PairTest::FallIsNoMultiple { modulus } => !is_multiple(fall, *modulus),
            PairTest::FallIsBetween { least, most } => (*least..=*most).contains(&fall),
            PairTest::FallIsAmong(falls) => falls.contains(&fall),
            PairTest::LandsOn(passes) => passes[to],
        }
    }

    /// The cheapest effects that no forbidden pair has together. Each pair that a choice lets through constrains the next.
    pub fn separate(&self, observed: &[ObservedEffect], pace: &Pace) -> Option<SeparatingEffects> {
        let pair_count: usize = self.forbidden.iter().map(|(_, others)| others.len()).sum();
        // For each effect, a bit for each such pair that it rules out.
        let mut rules_out = vec![0u128; observed.len()];
        for known_pairs in 0..u128::BITS {
            let mut best = None;
            let all_known = (1 << known_pairs) - 1;
            find_cheapest(observed, &rules_out, all_known, &mut Vec::new(), &mut best);
            let Choice { indices, cost } = best?;
            let chosen = Vec::from_iter(indices.into_iter().map(|index| &observed[index]));
            pace.tick(8 * pair_count as u64).ok()?;
            let Some((from, to)) = self.pair_with_all(&chosen) else {
                let effects = in_reading_order(chosen);
                return Some(SeparatingEffects { effects, cost });
            };
            for (bits, effect) in rules_out.iter_mut().zip(observed) {
                if !self.has_effect(effect, from, to) {
                    *bits |= 1 << known_pairs;
                }
            }
        }
        None
    }

    /// The first forbidden pair of two different points that has all these effects.
    fn pair_with_all(&self, effects: &[&ObservedEffect]) -> Option<(usize, usize)> {
        for &(from, others) in &self.forbidden {
            for &to in others {
                if from != to
                    && effects
                        .iter()
                        .all(|effect| self.has_effect(effect, from, to))
                {
                    return Some((from, to));
                }
            }
        }
        None
    }

    /// The effects that every one of the moves has.
    pub fn common_effects(&self, moves: &[&SampleMove]) -> Vec<ObservedEffect> {
        let slots = self.sample.slots();
        let mut found = Vec::new();
        for (index, feature) in self.features.iter().enumerate() {
            let term = slots.term::<i64>(&feature.expr);
            let fall = |step: &&SampleMove| {
                Some(term.value(&step.from).ok()? - term.value(&step.to).ok()?)
            };
            let Some(fall_by_move) = moves.iter().map(fall).collect::<Option<Vec<i64>>>() else {
                continue;
            };
            let mut falls = fall_by_move.clone();
            falls.sort_unstable();
            falls.dedup();

            found.extend(self.keeps_or_changes(index, &falls, 0));
            if !feature.is_linear() || falls == [0] {
                continue;
            }
            for &modulus in self.moduli {
                found.extend(self.keeps_or_changes(index, &falls, modulus));
            }
            // A bound is believed if the outer half of the box does not push it further.
            let is_met_in_inner_half = |bound: &i64| {
                moves.iter().zip(&fall_by_move).any(|(step, fall)| {
                    fall == bound && 2 * self.sample.extent(&step.from) < self.sample.side
                })
            };
            let least = falls.first().copied().filter(is_met_in_inner_half);
            let most = falls.last().copied().filter(is_met_in_inner_half);
            found.extend(self.lowerings(index, &falls, least, most));
        }

        let mut conds = self.remainders_reached(moves);
        conds.extend_from_slice(self.landings);
        found.extend(
            conds
                .into_iter()
                .filter_map(|cond| self.leaves(cond, moves)),
        );
        found
    }

    /// That these falls all keep, or all change, a feature's remainder or, with the modulus 0, the feature itself.
    fn keeps_or_changes(
        &self,
        feature: usize,
        falls: &[i64],
        modulus: i64,
    ) -> Option<ObservedEffect> {
        let mut term = self.features[feature].expr.clone();
        let mut cost = self.features[feature].cost;
        if modulus != 0 {
            term = term.op(Op::Mod, Expr::int(modulus));
            cost += REMAINDER_COST;
        }
        if falls.iter().all(|&fall| is_multiple(fall, modulus)) {
            Some(ObservedEffect {
                effect: Effect::Keeps(term),
                cost: cost + KEEPS_COST,
                feature,
                test: PairTest::FallIsMultiple { modulus },
            })
        } else if falls.iter().all(|&fall| !is_multiple(fall, modulus)) {
            Some(ObservedEffect {
                effect: Effect::Changes(term),
                cost: cost + CHANGES_COST,
                feature,
                test: PairTest::FallIsNoMultiple { modulus },
            })
        } else {
            None
        }
    }

    /// The ways to say by how much a feature falls: by the bounds that are known and, if both are, by a list of the falls.
    fn lowerings(
        &self,
        feature: usize,
        falls: &[i64],
        least: Option<i64>,
        most: Option<i64>,
    ) -> Vec<ObservedEffect> {
        let Feature { expr, cost, .. } = &self.features[feature];
        let range =
            |low: i64, high: Option<i64>| vec![Item::Range(Expr::int(low), high.map(Expr::int))];
        let mut found = Vec::new();
        if let Some(least) = least {
            found.push(ObservedEffect {
                effect: Effect::Lowers(expr.clone(), range(least, None)),
                cost: cost + LEAST_FALL_COST,
                feature,
                test: PairTest::FallIsBetween {
                    least,
                    most: i64::MAX,
                },
            });
        }
        if let Some(most) = most {
            found.push(ObservedEffect {
                effect: Effect::Lowers(negative(expr), range(-most, None)),
                cost: cost + GREATEST_FALL_COST,
                feature,
                test: PairTest::FallIsBetween {
                    least: i64::MIN,
                    most,
                },
            });
        }
        let (Some(least), Some(most)) = (least, most) else {
            return found;
        };
        found.push(ObservedEffect {
            effect: Effect::Lowers(expr.clone(), range(least, Some(most))),
            cost: cost + GREATEST_FALL_COST,
            feature,
            test: PairTest::FallIsBetween { least, most },
        });
        if falls.len() <= MAX_LISTED {
            let is_coordinate = feature < self.sample.names.len();
            let cost_of_each = if is_coordinate { 1 } else { TERM_AMOUNT_COST };
            let amounts = falls.iter().map(|&fall| Item::Value(Expr::int(fall)));
            found.push(ObservedEffect {
                effect: Effect::Lowers(expr.clone(), amounts.collect()),
                cost: cost + AMOUNTS_COST + falls.len() * cost_of_each,
                feature,
                test: PairTest::FallIsAmong(falls.iter().copied().collect()),
            });
        }
        found
    }

    /// For each feature that is a remainder and has few values after these moves, the condition that lists those.
    fn remainders_reached(&self, moves: &[&SampleMove]) -> Vec<Cond> {
        let slots = self.sample.slots();
        let mut conds = Vec::new();
        for Feature { expr, .. } in self.features {
            if !matches!(expr, Expr::Binary(Op::Mod, ..)) {
                continue;
            }
            let term = slots.term::<i64>(expr);
            let reached: Option<BTreeSet<i64>> =
                moves.iter().map(|step| term.value(&step.to).ok()).collect();
            if let Some(reached) = reached
                && reached.len() <= MAX_LISTED
            {
                conds.push(among(expr.clone(), &Vec::from_iter(reached)));
            }
        }
        conds
    }

    /// The effect that the new position meets the condition, if all the moves have it.
    fn leaves(&self, cond: Cond, moves: &[&SampleMove]) -> Option<ObservedEffect> {
        let test = self.sample.slots().test::<i64>(&cond);
        let holds = |point: &Point| test.holds(point) == Ok(true);
        if !moves.iter().all(|step| holds(&step.to)) {
            return None;
        }
        Some(ObservedEffect {
            cost: cond_length(&cond) + LEAVES_COST,
            effect: Effect::Leaves(cond),
            feature: 0,
            test: PairTest::LandsOn(self.sample.points.iter().map(holds).collect()),
        })
    }
}

/// The effects with the coordinates that are kept first, and then in the order of their features.
fn in_reading_order(mut chosen: Vec<&ObservedEffect>) -> Vec<Effect> {
    chosen.sort_by_key(|observed| {
        let keeps_coordinate = matches!(observed.effect, Effect::Keeps(Expr::Name(_)));
        (!keeps_coordinate, observed.feature)
    });
    chosen
        .iter()
        .map(|observed| observed.effect.clone())
        .collect()
}

/// Some of the observed effects, by their indices.
struct Choice {
    indices: Vec<usize>,
    cost: usize,
}

/// Extends `chosen` in every way that rules out the pairs whose bits are set in `open`, and keeps the cheapest in `best`.
/// It branches on the first such pair.
fn find_cheapest(
    observed: &[ObservedEffect],
    rules_out: &[u128],
    open: u128,
    chosen: &mut Vec<usize>,
    best: &mut Option<Choice>,
) {
    let cost = chosen.iter().map(|&index| observed[index].cost).sum();
    if best.as_ref().is_some_and(|best| cost >= best.cost) {
        return;
    }
    if open == 0 {
        let indices = chosen.clone();
        *best = Some(Choice { indices, cost });
        return;
    }
    if chosen.len() >= MAX_EFFECTS {
        return;
    }
    let first_pair = 1 << open.trailing_zeros();
    for (index, &pairs) in rules_out.iter().enumerate() {
        if pairs & first_pair != 0 {
            chosen.push(index);
            find_cheapest(observed, rules_out, open & !pairs, chosen, best);
            chosen.pop();
        }
    }
}
