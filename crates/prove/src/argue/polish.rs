//! Makes a strategy easy to check: plain targets, conditions that stand alone, and the rule for each move.
//!
//! The cases of a strategy are tried in order, so a rough case's condition may hold where its move fails, if an earlier case
//! takes those points. A condition *stands alone* if the move wins wherever it holds.

use super::atoms::{Atom, Atoms};
use super::cover::{covering_conjunction, disjunction, short_list};
use super::mask::Mask;
use super::positions::{Point, SamplePositions};
use super::rules::{each_option, rules_of_side};
use super::tidy::{against_zero, among, cond_length, length, tidy};
use lastmove_base::pace::Pace;
use lastmove_check::argument::Case;
use lastmove_check::{Cond, Expr, HeapRules, Op, Relation, Side};
use lastmove_rules::heaps::moves::Moves;
use std::collections::BTreeSet;

/// The most remainders, or positions, that a condition spells out. More cannot be taken in at a glance.
const MAX_SPELT: usize = 6;
/// A condition that stands alone may be so much longer, since it spares the reader the earlier cases.
const STANDING_ALONE_BONUS: usize = 20;
/// The greatest length of such a condition if it has several clauses. A longer one is no gain over the earlier cases.
const MAX_DISJUNCTION_LENGTH: usize = 24;
/// Rules are compared on the smallest so many points, whose moves are the quickest to list.
const POINTS_FOR_A_RULE: usize = 24;
/// A condition that a move needs in order to be legal costs at most this, however long, so that it beats chance fits.
const MAX_LEGALITY_COST: usize = 5;

pub struct StrategySimplifier<'a> {
    pub game: &'a HeapRules,
    pub side: Side,
    /// The points from which a move is due.
    pub sample: &'a SamplePositions,
    /// For each point, what its winning moves leave.
    pub wins: &'a [Vec<Point>],
    pub atoms: &'a Atoms,
    pub pace: &'a Pace<'a>,
}

/// For each coordinate of a move's target, the atoms "it is smaller than before" and "it is at least 0", unless constant.
pub fn legality_atoms(sample: &SamplePositions, target: &[Vec<Expr>]) -> Vec<Atom> {
    let mut atoms = Vec::new();
    for heap in target {
        for (after, before) in heap.iter().zip(sample.coordinates()) {
            let is_smaller = against_zero(&before.op(Op::Sub, after.clone()), Relation::Gt);
            let is_natural = against_zero(&tidy(after), Relation::Ge);
            for cond in [is_smaller, is_natural] {
                if cond.exprs().iter().any(|expr| expr.has_name(&|_| true)) {
                    atoms.push(Atom {
                        mask: sample.holding(&cond),
                        cost: cond_length(&cond).min(MAX_LEGALITY_COST),
                        cond,
                    });
                }
            }
        }
    }
    atoms
}

/// The value of the expression, if it has the same one at all the points, of which there must be some.
fn constant_on(points: &SamplePositions, expr: &Expr) -> Option<Expr> {
    let values = points.values(expr)?;
    if values.iter().any(|value| *value != values[0]) {
        return None;
    }
    Some(Expr::int(values[0]))
}

/// Rewrites a heap of a target for the points that use it: each coordinate as unchanged, as a constant, or as short as can be.
fn plainer_heap(heap: &[Expr], points: &SamplePositions) -> Vec<Expr> {
    let coordinates = points.coordinates();
    let names = Vec::from_iter(points.names.iter().map(String::as_str));
    let constants_or_names = Vec::from_iter(
        coordinates
            .iter()
            .map(|name| constant_on(points, name).unwrap_or(name.clone())),
    );
    let stays = Vec::from_iter(
        heap.iter()
            .zip(&coordinates)
            .map(|(after, before)| points.values(after) == points.values(before)),
    );
    let only_one_changes = stays.iter().filter(|stays| !**stays).count() == 1;

    let mut plainer = Vec::new();
    for (axis, after) in heap.iter().enumerate() {
        let before = &coordinates[axis];
        let varies = constants_or_names[axis] == *before;
        let amount = before.clone().op(Op::Sub, after.clone());
        let expr = if stays[axis] && (only_one_changes || varies) {
            before.clone()
        } else if only_one_changes && coordinates.len() == 1 && tidy(&amount).constant().is_some() {
            // A constant amount reads well as it is.
            after.clone()
        } else if let Some(constant) = constant_on(points, after) {
            constant
        } else {
            let substituted = tidy(&after.substitute(&names, &constants_or_names));
            constant_on(points, &amount)
                .map(|amount| tidy(&before.clone().op(Op::Sub, amount)))
                .filter(|by_amount| length(by_amount) <= length(&substituted))
                .unwrap_or(substituted)
        };
        plainer.push(expr);
    }
    plainer
}

impl StrategySimplifier<'_> {
    /// Rewrites each case that some point uses, and names its rules. `None` if the rules of a move are not found.
    pub fn simplified(&self, rough: Vec<Case>) -> Option<Vec<Case>> {
        let mut open = self.sample.all();
        let mut cases = Vec::new();
        for case in rough {
            let taken = self.applying(&case.when, &open);
            if taken.is_empty() {
                continue;
            }
            let points = self.sample.only(&taken);
            let to = Vec::from_iter(case.to.iter().map(|heap| plainer_heap(heap, &points)));
            let is_only_case = cases.is_empty() && taken == open;
            let when = if is_only_case {
                None
            } else {
                self.plainest_condition(case.when, &to, &taken)
            };

            let taken = self.applying(&when, &open);
            open = open.without(&taken);
            let by = self.rules_for(&to, &self.sample.only(&taken))?;
            cases.push(Case { when, to, by });
        }
        Some(cases)
    }

    /// Those of the open points at which a case with this condition applies.
    fn applying(&self, when: &Option<Cond>, open: &Mask) -> Mask {
        match when {
            Some(when) => open.and(&self.sample.holding(when)),
            None => open.clone(),
        }
    }

    /// The points from which moving to the target is no winning move.
    fn failing(&self, target: &[Vec<Expr>]) -> Mask {
        let slots = self.sample.slots();
        let terms = Vec::from_iter(target.iter().flatten().map(|expr| slots.term::<i64>(expr)));
        let fails = |(point, wins): (&Point, &Vec<Point>)| {
            let option: Option<Point> = terms.iter().map(|term| term.value(point).ok()).collect();
            option.is_none_or(|option| !wins.contains(&option))
        };
        self.sample
            .points
            .iter()
            .zip(self.wins)
            .map(fails)
            .collect()
    }

    /// A condition that holds at the points that are taken and, if that is soon said, stands alone.
    fn plainest_condition(
        &self,
        rough: Option<Cond>,
        target: &[Vec<Expr>],
        taken: &Mask,
    ) -> Option<Cond> {
        let failing = self.failing(target);
        let standing_alone = self.separating(target, taken, &failing);
        let listed = if taken.count() <= MAX_SPELT {
            short_list(self.sample, taken)
        } else {
            None
        };
        let rough = rough.filter(|rough| {
            let stands_alone = !self.sample.holding(rough).meets(&failing);
            let is_much_shorter = standing_alone
                .as_ref()
                .is_none_or(|other| cond_length(rough) + STANDING_ALONE_BONUS < cond_length(other));
            stands_alone || (listed.is_none() && is_much_shorter)
        });

        let candidates = [listed, standing_alone, rough].into_iter().flatten();
        let best = candidates.min_by_key(cond_length)?;
        let parts = best.conjuncts().iter();
        Cond::all(parts.map(|part| self.spelt_out(part, taken).unwrap_or(part.clone())))
    }

    /// A conjunction, or else a short disjunction, that holds at all the taken points and at no failing one.
    fn separating(&self, target: &[Vec<Expr>], taken: &Mask, failing: &Mask) -> Option<Cond> {
        let extra = legality_atoms(self.sample, target);
        if let Some(found) = covering_conjunction(self.atoms, &extra, taken, failing, self.pace)
            && let Some(cond) = found.cond()
        {
            return Some(cond);
        }
        disjunction(self.sample, self.atoms, taken, failing, self.pace)
            .filter(|cond| cond_length(cond) <= MAX_DISJUNCTION_LENGTH)
    }

    /// For a comparison of a remainder with constants: the list of the remainders that the points really have, if they are few.
    fn spelt_out(&self, cond: &Cond, taken: &Mask) -> Option<Cond> {
        let exprs = cond.exprs();
        let remainder = exprs[0];
        let is_against_constants =
            cond.atoms().len() == 1 && exprs[1..].iter().all(|expr| expr.constant().is_some());
        if !is_against_constants || !matches!(remainder, Expr::Binary(Op::Mod, ..)) {
            return None;
        }
        let values = self.sample.values(remainder)?;
        let met = BTreeSet::from_iter(taken.indices().map(|index| values[index]));
        if !taken.meets(&self.sample.outer_part()) || met.len() > MAX_SPELT {
            return None;
        }
        Some(among(remainder.clone(), &Vec::from_iter(met)))
    }

    /// A few rules that between them allow the move to the target from all these points, chosen greedily.
    fn rules_for(&self, target: &[Vec<Expr>], points: &SamplePositions) -> Option<Vec<usize>> {
        let rules = BTreeSet::from_iter(rules_of_side(self.game, self.side));
        if rules.len() == 1 {
            return Some(rules.into_iter().collect());
        }
        let mut open = points.clone();
        let mut used = BTreeSet::new();
        while !open.points.is_empty() {
            let first_few = (0..open.points.len()).map(|index| index < POINTS_FOR_A_RULE);
            let smallest = open.only(&first_few.collect());
            let mut best_rule = None;
            let mut best_count = 1;
            // The earliest rule wins a tie.
            for &rule in rules.iter().rev() {
                let count = self.allowed_by(rule, target, &smallest)?.count();
                if count >= best_count {
                    best_rule = Some(rule);
                    best_count = count;
                }
            }
            let rule = best_rule?;
            open = open.only(&open.all().without(&self.allowed_by(rule, target, &open)?));
            used.insert(rule);
        }
        Some(used.into_iter().collect())
    }

    /// Those of the points from which this rule allows the move to the target.
    fn allowed_by(
        &self,
        rule: usize,
        target: &[Vec<Expr>],
        points: &SamplePositions,
    ) -> Option<Mask> {
        let mut target_values = Vec::new();
        for expr in target.iter().flatten() {
            target_values.push(points.values(expr)?);
        }
        let mut game = self.game.clone();
        game.moves.retain(|(index, _)| *index == rule);
        let mut moves = Moves::of(&game);

        let mut allowed = Mask::none(points.points.len());
        for (index, point) in points.points.iter().enumerate() {
            // A point may have the wanted nim-value as one more coordinate.
            let position = &point[..game.coordinates.len()];
            each_option(&mut moves, position, self.side, self.pace, |option| {
                if option
                    .iter()
                    .eq(target_values.iter().map(|values| &values[index]))
                {
                    allowed.insert(index);
                }
            })?;
        }
        Some(allowed)
    }
}
