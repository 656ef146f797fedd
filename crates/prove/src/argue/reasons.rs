//! Guesses, for each rule, why it never joins two losing positions, or two of one nim-value.
//!
//! One reason for all the rule's moves is best, and it mostly names their [effects](super::effects). Failing that, there is a
//! reason for each amount that the rule takes, or for each clause of the hypothesis. The points whose moves are looked at are
//! called *sources*.

use super::atoms::{Atoms, Modulus};
use super::cover::{disjunction, short_list};
use super::effects::{EffectSearch, SampleMove, SeparatingEffects};
use super::hypothesis::plainly;
use super::mask::Mask;
use super::positions::{Point, SamplePositions};
use super::rules::{each_option, moduli_of_rules, rules_of_side};
use super::terms::{self, Feature};
use super::tidy::{against_zero, among, any, clauses, cond_length, moduli_of, negated, tidy};
use super::worth::by_option_values;
use lastmove_base::pace::Pace;
use lastmove_check::argument::{Effect, Reason, Thesis, Why};
use lastmove_check::{Cond, Expr, HeapRules, Item, Linear, Op, Side, value};
use lastmove_rules::heaps::moves::Moves;
use std::collections::{BTreeMap, BTreeSet};

/// About the most sources, and the most points that they must not reach. Each pair of the two is tested many times.
const MAX_SOURCES: usize = 150;
const MAX_FORBIDDEN: usize = 500;
/// About so many positions of any kind show what a rule always does. They only add to the sources, so fewer will do.
const TYPICAL_POINTS: usize = 60;
/// Of very many moves from one point, so many at each end, and about as many between, show what they do.
const END_MOVES: usize = 40;
/// More reasons for one rule are no longer an explanation.
const MAX_REASONS: usize = 9;
/// Among a few positions, looking at them is better than effects that cost more than this.
const INSPECTION_COST: usize = 14;
/// An effect that the rule has from the sources only is harder to see than one that it always has, and costs so much more.
const SOURCES_ONLY_COST: usize = 5;
/// A move may be said to break a part of the hypothesis only if that has so few parts, which a reader can keep in mind.
const MAX_RESTATED: usize = 3;
/// The greatest length of a list or a period that says where one amount leads, since each amount gets one.
const MAX_IMAGE_LENGTH: usize = 30;
/// A condition that is merely fitted to where moves land explains little, so it must be short.
const MAX_FITTED_LENGTH: usize = 14;

/// Up to so many clauses of a hypothesis are each followed through a move.
const MAX_SHIFTED_CLAUSES: usize = 4;

/// A [`Reason`] that does not yet name its rule.
pub struct RuleReason {
    /// It is about the moves from these positions only.
    pub from: Option<Cond>,
    /// It is about the moves that lower the first coordinate by this much only.
    pub taking: Option<i64>,
    pub why: Why,
}

impl RuleReason {
    fn for_all_moves(why: Why) -> RuleReason {
        RuleReason {
            from: None,
            taking: None,
            why,
        }
    }
}

/// The class of the losing positions, for a thesis about outcomes. For one about nim-values, a point's class is its value.
const LOSING_CLASS: i64 = 0;

struct ReasonSearch<'a> {
    sample: &'a SamplePositions,
    side: Side,
    features: Vec<Feature>,
    moduli: Vec<i64>,
    /// What a move may be said to land on.
    landings: Vec<Cond>,
    /// For the index of each point that a reason is about, its class. No move from it may lead into that class.
    class_of: BTreeMap<usize, i64>,
    /// For each class, the indices of some points that such a move must not reach.
    forbidden: BTreeMap<i64, Vec<usize>>,
    pace: &'a Pace<'a>,
}

/// About `count` of the indices: the first for two thirds of that, and a spread of the others.
fn thinned(indices: impl Iterator<Item = usize>, count: usize) -> Vec<usize> {
    let all = Vec::from_iter(indices);
    let (first, others) = all.split_at(all.len().min(2 * count / 3));
    // An odd stride does not keep in step with parity.
    let stride = (3 * others.len() / count) | 1;
    let spread = others.iter().rev().step_by(stride);
    first.iter().chain(spread).copied().collect()
}

/// The reasons for every rule that the side may use. `next_thesis` is that of the player who moves next.
pub fn find(
    game: &HeapRules,
    side: Side,
    sample: &SamplePositions,
    thesis: &Thesis,
    next_thesis: &Thesis,
    pace: &Pace,
) -> Option<Vec<Reason>> {
    let search = ReasonSearch::new(game, side, sample, thesis, next_thesis, pace)?;
    let mut rules = Vec::from_iter(rules_of_side(game, side));
    rules.dedup();

    let mut reasons = Vec::new();
    for rule in rules {
        let mut one_rule = HeapRules {
            symmetric: false,
            ..game.clone()
        };
        one_rule.moves.retain(|(index, _)| *index == rule);
        for RuleReason { from, taking, why } in search.of_rule(&one_rule, thesis)? {
            reasons.push(Reason {
                rule,
                from,
                taking: taking.map(Expr::int),
                why,
            });
        }
    }
    Some(reasons)
}

/// Whether it only says again what the rule takes. A range of amounts from 1 up says more than that.
fn restates_amounts(why: &Why, width: usize) -> bool {
    let Why::Effects(effects) = why else {
        return false;
    };
    effects.iter().any(|effect| {
        let Effect::Lowers(_, amounts) = effect else {
            return false;
        };
        let is_from_one = matches!(&amounts[..], [Item::Range(low, _)] if *low == Expr::int(1));
        !is_from_one && (width == 1 || amounts.len() > 1)
    })
}

/// Whether it takes several amounts, or an amount and a landing, to see why the effects settle it.
fn is_roundabout(why: &Why) -> bool {
    let Why::Effects(effects) = why else {
        return false;
    };
    let count = |test: fn(&&Effect) -> bool| effects.iter().filter(test).count();
    let lowered = count(|effect| matches!(effect, Effect::Lowers(..)));
    lowered > 1
        || (count(|effect| matches!(effect, Effect::Leaves(_))) > 0
            && count(|effect| !matches!(effect, Effect::Leaves(_))) > 0)
}

/// For a rule that always changes the coordinates by the same amounts: where that takes each clause of the hypothesis.
fn by_shifted_clauses(
    sample: &SamplePositions,
    losing: &Cond,
    moves: &[SampleMove],
) -> Option<Vec<RuleReason>> {
    let falls =
        BTreeSet::from_iter(moves.iter().map(|step| {
            Point::from_iter(step.from.iter().zip(&step.to).map(|(from, to)| from - to))
        }));
    let fall = falls
        .first()
        .filter(|_| falls.len() == 1 && clauses(losing).len() <= MAX_SHIFTED_CLAUSES)?;
    let names = Vec::from_iter(sample.names.iter().map(String::as_str));
    let before = Vec::from_iter(
        names
            .iter()
            .zip(fall)
            .map(|(name, &fall)| Expr::name(name).op(Op::Add, Expr::int(fall))),
    );
    let mut reasons = Vec::new();
    for clause in clauses(losing) {
        let sources = sample.only(&sample.holding(clause));
        let why = if moves.iter().any(|step| sources.points.contains(&step.from)) {
            let parts = clause
                .conjuncts()
                .iter()
                .map(|part| plain_comparison(&part.substitute(&names, &before)));
            leaving(Cond::all(parts.collect::<Option<Vec<_>>>()?)?)
        } else {
            Why::NoMove
        };
        reasons.push(RuleReason {
            from: Some(clause.clone()).filter(|_| clauses(losing).len() > 1),
            taking: None,
            why,
        });
    }
    Some(reasons)
}

/// A comparison of linear terms, or a test of the remainder of one, with its constants gathered. `None` for any other condition.
fn plain_comparison(cond: &Cond) -> Option<Cond> {
    let exprs = cond.exprs();
    if let [Expr::Binary(Op::Mod, whole, modulus), others @ ..] = &exprs[..] {
        let constant = Expr::Int(Linear::of(whole)?.constant);
        let whole = tidy(&(**whole).clone().op(Op::Sub, constant.clone()));
        let holds_at = |rest: &i64| {
            let shifted = Expr::int(*rest)
                .op(Op::Add, constant.clone())
                .op(Op::Mod, (**modulus).clone());
            value::holds(
                &cond.replace(&|part| (part == exprs[0]).then(|| shifted.clone())),
                &|_| None,
            ) == Ok(true)
        };
        let rests = Vec::from_iter((0..i64::try_from(modulus.constant()?).ok()?).filter(holds_at));
        let is_plain = others.iter().all(|other| other.constant().is_some()) && !rests.is_empty();
        return is_plain.then(|| among(whole.op(Op::Mod, (**modulus).clone()), &rests));
    }
    let Cond::Compare(left, links) = cond else {
        return None;
    };
    let [(relation, right)] = &links[..] else {
        return None;
    };
    let gap = left.clone().op(Op::Sub, right.clone());
    Linear::of(&gap).map(|_| against_zero(&gap, *relation))
}

/// The reason that every move lands where the condition holds.
fn leaving(cond: Cond) -> Why {
    Why::Effects(vec![Effect::Leaves(cond)])
}

impl<'a> ReasonSearch<'a> {
    /// Sorts the points into classes, and gathers the terms for effects. `None` if a nim-value cannot be worked out.
    fn new(
        game: &HeapRules,
        side: Side,
        sample: &'a SamplePositions,
        thesis: &Thesis,
        next_thesis: &Thesis,
        pace: &'a Pace<'a>,
    ) -> Option<ReasonSearch<'a>> {
        let mut class_of = BTreeMap::new();
        let mut forbidden: BTreeMap<i64, Vec<usize>> = BTreeMap::new();
        let mut landings = Vec::new();
        let stated = match (thesis, next_thesis) {
            (Thesis::Losing(losing), Thesis::Losing(next_losing)) => {
                for index in sample.holding(losing).indices() {
                    class_of.insert(index, LOSING_CLASS);
                }
                let next_lost = sample.holding(next_losing);
                forbidden.insert(LOSING_CLASS, thinned(next_lost.indices(), MAX_FORBIDDEN));
                let atoms = next_losing.atoms();
                if atoms.len() <= MAX_RESTATED {
                    for atom in atoms {
                        landings.extend([negated(atom), atom.clone()]);
                    }
                }
                [losing.exprs(), next_losing.exprs()].concat()
            }
            (Thesis::Value(formula), _) | (_, Thesis::Value(formula)) => {
                class_of.extend(sample.values(formula)?.into_iter().enumerate());
                for index in thinned(0..sample.points.len(), MAX_FORBIDDEN) {
                    forbidden.entry(class_of[&index]).or_default().push(index);
                }
                vec![formula]
            }
        };

        let mut moduli = [vec![2], moduli_of(&stated), moduli_of_rules(game)].concat();
        moduli.sort_unstable();
        moduli.dedup();
        let mut exprs = terms::linear(sample);
        exprs.extend(terms::of_hypothesis(sample, &stated));
        if game.coordinates.len() == 2 {
            exprs.extend(terms::scaled(sample, &[2, 3, 4, 5]));
        }
        exprs.extend(terms::of_powers(sample, &landings));
        Some(ReasonSearch {
            sample,
            side,
            features: terms::features(sample, exprs),
            moduli,
            landings,
            class_of,
            forbidden,
            pace,
        })
    }

    /// The moves from the points with these indices, thinned out where a point has very many.
    fn moves_from(&self, game: &HeapRules, sources: &[usize]) -> Option<Vec<SampleMove>> {
        let mut generator = Moves::of(game);
        let mut moves = Vec::new();
        for &source in sources {
            let point = &self.sample.points[source];
            let mut options: Vec<Point> = Vec::new();
            each_option(&mut generator, point, self.side, self.pace, |option| {
                options.push(option.to_vec())
            })?;
            let count = options.len();
            let stride = count / (END_MOVES + 1) + 1;
            for (index, to) in options.into_iter().enumerate() {
                let is_near_an_end = index < END_MOVES || index + END_MOVES >= count;
                if is_near_an_end || index.is_multiple_of(stride) {
                    let from = point.clone();
                    moves.push(SampleMove { from, to });
                }
            }
        }
        Some(moves)
    }

    /// The indices of some points of the set that a reason is about.
    fn sources(&self, within: &Mask) -> Vec<usize> {
        let indices = self.class_of.keys().copied();
        thinned(indices.filter(|&index| within.has(index)), MAX_SOURCES)
    }

    /// The reasons for the one rule that `game` has.
    fn of_rule(&self, game: &HeapRules, thesis: &Thesis) -> Option<Vec<RuleReason>> {
        let width = game.coordinates.len();
        let sources = self.sources(&self.sample.all());
        let moves = self.moves_from(game, &sources)?;
        let typical_points = thinned(0..self.sample.points.len(), TYPICAL_POINTS);
        let typical = self.moves_from(game, &typical_points)?;
        let leaves_one_heap = moves.iter().all(|step| step.to.len() == width);

        let losing = match thesis {
            Thesis::Losing(losing) if leaves_one_heap => losing,
            Thesis::Losing(_) => return None,
            Thesis::Value(formula) => {
                let by_effects = if leaves_one_heap {
                    self.by_effects(&sources, &moves, &typical, usize::MAX)
                } else {
                    None
                };
                let for_all_moves = |why: Why| vec![RuleReason::for_all_moves(why)];
                if by_effects.as_ref().is_some_and(|why| !is_roundabout(why)) {
                    return by_effects.map(for_all_moves);
                }
                return by_option_values(self.sample, formula, &moves)
                    .or(by_effects.map(for_all_moves));
            }
        };
        let for_all_moves = self.plainest(&sources, &moves, &typical);
        if for_all_moves
            .as_ref()
            .is_none_or(|why| restates_amounts(why, width))
            && let Some(reasons) = self.by_amounts(game, &moves)
        {
            return Some(reasons);
        }
        if for_all_moves.as_ref().is_some_and(is_roundabout)
            && let Some(reasons) = by_shifted_clauses(self.sample, losing, &moves)
        {
            return Some(reasons);
        }
        match for_all_moves {
            Some(why) => Some(vec![RuleReason::for_all_moves(why)]),
            None => self.by_clauses(game, losing, &typical),
        }
    }

    /// A reason for the moves from each clause of the hypothesis. Clauses with the same reason share it.
    fn by_clauses(
        &self,
        game: &HeapRules,
        losing: &Cond,
        typical: &[SampleMove],
    ) -> Option<Vec<RuleReason>> {
        let mut reasons: Vec<RuleReason> = Vec::new();
        for clause in clauses(losing) {
            let sources = self.sources(&self.sample.holding(clause));
            let moves = self.moves_from(game, &sources)?;
            let why = self
                .plainest(&sources, &moves, typical)
                .or_else(|| self.by_image(&moves))?;
            match reasons.iter_mut().find(|known| known.why == why) {
                Some(known) => {
                    known.from = any(known.from.take().into_iter().chain([clause.clone()]));
                }
                None => reasons.push(RuleReason {
                    from: Some(clause.clone()),
                    taking: None,
                    why,
                }),
            }
        }
        if let [only] = &mut reasons[..] {
            only.from = None;
        }
        if reasons.len() > MAX_REASONS {
            return None;
        }
        Some(reasons)
    }

    /// The moves' effects, unless it is plainer to list where they lead, or to leave a few sources to the reader.
    fn plainest(
        &self,
        sources: &[usize],
        moves: &[SampleMove],
        typical: &[SampleMove],
    ) -> Option<Why> {
        let targets = BTreeSet::from_iter(moves.iter().map(|step| &step.to));
        let reached = self.sample.such(|point| targets.contains(point));
        if reached.count() == targets.len()
            && let Some(list) = short_list(self.sample, &reached)
        {
            let list_cost = INSPECTION_COST.min(INSPECTION_COST / 2 + targets.len());
            let effects = self.by_effects(sources, moves, typical, list_cost);
            return Some(effects.unwrap_or(leaving(list)));
        }
        if short_list(self.sample, &self.mask_of(sources)).is_some() {
            let effects = self.by_effects(sources, moves, typical, INSPECTION_COST);
            return Some(effects.unwrap_or(Why::Inspection));
        }
        self.by_effects(sources, moves, typical, usize::MAX)
    }

    /// The cheapest effects of the moves that keep each source from its class, unless they cost more than `max_cost`.
    /// `typical` are moves of the rule from any positions.
    fn by_effects(
        &self,
        sources: &[usize],
        moves: &[SampleMove],
        typical: &[SampleMove],
        max_cost: usize,
    ) -> Option<Why> {
        if moves.is_empty() {
            return Some(Why::NoMove);
        }
        let with_forbidden = |&source: &usize| {
            let forbidden = self.forbidden.get(&self.class_of[&source]);
            (source, forbidden.map_or(&[][..], Vec::as_slice))
        };
        let search = EffectSearch {
            sample: self.sample,
            features: &self.features,
            moduli: &self.moduli,
            landings: &self.landings,
            forbidden: sources.iter().map(with_forbidden).collect(),
        };

        let typical = typical
            .iter()
            .filter(|step| step.from.len() == step.to.len());
        let mut observed = search.common_effects(&Vec::from_iter(moves.iter().chain(typical)));
        let mut of_sources_only = search.common_effects(&Vec::from_iter(moves));
        of_sources_only.retain(|new| observed.iter().all(|known| known.effect != new.effect));
        for mut effect in of_sources_only {
            effect.cost += SOURCES_ONLY_COST;
            observed.push(effect);
        }

        let SeparatingEffects { effects, cost } = search.separate(&observed, self.pace)?;
        if cost > max_cost {
            return None;
        }
        Some(Why::Effects(effects))
    }

    /// The set of the points with these indices.
    fn mask_of(&self, indices: &[usize]) -> Mask {
        let mut mask = Mask::none(self.sample.points.len());
        for &index in indices {
            mask.insert(index);
        }
        mask
    }

    /// For a rule whose moves, as far as `seen`, take a few amounts: a reason for each, which says where it leads.
    fn by_amounts(&self, game: &HeapRules, seen: &[SampleMove]) -> Option<Vec<RuleReason>> {
        let amount_of = |step: &SampleMove| step.from[0] - step.to[0];
        let amounts = BTreeSet::from_iter(seen.iter().map(amount_of));
        if amounts.len() > MAX_REASONS || amounts.contains(&0) {
            return None;
        }
        let moves = self.moves_from(game, &Vec::from_iter(self.class_of.keys().copied()))?;
        // The outermost points are left out, since the moves to them start beyond the sample.
        let side = self.sample.side - amounts.iter().map(|amount| amount.abs()).max()?;
        let inner_points = self.sample.such(|point| self.sample.extent(point) < side);
        let inner = SamplePositions {
            side,
            ..self.sample.only(&inner_points)
        };

        let mut reasons = Vec::new();
        for amount in amounts {
            let taking = moves.iter().filter(|step| amount_of(step) == amount);
            let targets = BTreeSet::from_iter(taking.map(|step| &step.to));
            let image = plainly(&inner, &inner.such(|point| targets.contains(point)))?;
            if cond_length(&image) > MAX_IMAGE_LENGTH {
                return None;
            }
            reasons.push(RuleReason {
                from: None,
                taking: Some(amount),
                why: leaving(image),
            });
        }
        Some(reasons)
    }

    /// A short condition that holds where the moves land, and at no losing position.
    fn by_image(&self, moves: &[SampleMove]) -> Option<Why> {
        let targets = BTreeSet::from_iter(moves.iter().map(|step| &step.to));
        let reached = self.sample.such(|point| targets.contains(point));
        let losing = self.mask_of(&self.forbidden[&LOSING_CLASS]);
        let moduli = Vec::from_iter(self.moduli.iter().copied().map(Modulus::without_extra_cost));
        let atoms = Atoms::new(self.sample, &self.features, &moduli);
        let image = disjunction(self.sample, &atoms, &reached, &losing, self.pace)?;
        if cond_length(&image) > MAX_FITTED_LENGTH {
            return None;
        }
        Some(leaving(image))
    }
}
