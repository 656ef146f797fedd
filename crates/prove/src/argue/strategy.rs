//! Orders winning moves into cases, each with the condition under which it wins: "If a > b, lower a to b. Otherwise …".
//!
//! The search is greedy. In each round [`super::targets`] offers formulas for a move, and [`super::cover`] finds conditions
//! for the best of them. The case that settles the most open points for its length is taken, until no point is open.

use super::atoms::{Atom, Atoms, Modulus};
use super::cover::{conjunction, short_list};
use super::mask::Mask;
use super::polish::{StrategySimplifier, legality_atoms};
use super::positions::{Point, SamplePositions};
use super::rules::moduli_of_rules;
use super::targets::{CASE_COST, Target, TargetSearch, TargetStyle};
use super::terms::{self, Feature, is_golden_multiple};
use super::tidy::{any, cond_length, moduli_of, parts_of};
use lastmove_base::pace::Pace;
use lastmove_check::argument::Case;
use lastmove_check::{Cond, Digits, Expr, Function, HeapRules, Linear, Side};

/// A strategy with more cases helps no reader.
const MAX_CASES: usize = 32;
/// The search may go further, since merging drops some cases.
const MAX_DRAFTS: usize = 2 * MAX_CASES;
/// The search for a condition is the dear part, so in each round only so many targets get one, unless none has succeeded.
const TARGETS_A_ROUND: usize = 5;
/// A flat charge for each round, since the search for targets counts no steps itself.
const STEPS_A_ROUND: u64 = 200_000;
/// A larger modulus would repeat too seldom in a sample of a few thousand points.
const MAX_MODULUS: i64 = 1000;
/// Tried even if neither the rules nor the hypothesis have them. Then all but parity are likely to fit by chance, and are dear.
const SPARE_MODULI: [Modulus; 3] = [
    Modulus {
        value: 2,
        extra_cost: 1,
    },
    Modulus {
        value: 3,
        extra_cost: 9,
    },
    Modulus {
        value: 4,
        extra_cost: 9,
    },
];

/// The points that need a move, the moves that would do, and what the cases may be built from.
pub struct StrategyProblem<'a> {
    pub game: &'a HeapRules,
    pub side: Side,
    /// The points from which a move is due.
    pub sample: &'a SamplePositions,
    /// For each point, what its winning moves leave.
    pub wins: &'a [Vec<Point>],
    /// The conditions that cases may borrow. The last, if there is one, holds where a winning move lands.
    pub hypothesis: &'a [Cond],
    /// More terms that they may borrow.
    pub terms: &'a [Expr],
    pub style: TargetStyle,
}

/// A case before it is simplified.
struct Draft {
    target: Target,
    when: Option<Cond>,
    /// The points at which its condition holds.
    applies: Mask,
    /// The points from which its move wins.
    winning: Mask,
}

/// A target that has no condition yet, with the points from which it wins.
struct Offer {
    target: Target,
    winning: Mask,
}

/// Cases of which the first that applies gives a winning move, from every point of the problem.
pub fn find(problem: &StrategyProblem, pace: &Pace) -> Option<Vec<Case>> {
    let sample = problem.sample;
    let borrowed = problem.hypothesis.iter().flat_map(Cond::exprs);
    let stated = Vec::from_iter(borrowed.chain(problem.terms));
    let moduli = problem.moduli(&stated);
    let features = problem.features(&stated);
    let atoms = problem.atoms(&stated, &features, &moduli);
    let targets = TargetSearch {
        features: &features,
        width: problem.game.coordinates.len(),
        moduli: &moduli,
        wins: problem.wins,
        style: problem.style,
    };

    let mut open = sample.all();
    let mut drafts = Vec::new();
    while !open.is_empty() {
        pace.tick(STEPS_A_ROUND).ok()?;
        if drafts.len() >= MAX_DRAFTS {
            return None;
        }
        let draft = problem.best_draft(&targets, &atoms, &open, pace)?;
        open = open.without(&draft.applies);
        drafts.push(draft);
    }

    let mut rough = Vec::new();
    for draft in merged(drafts, &sample.all()) {
        rough.push(Case {
            when: draft.when,
            to: targets.exprs(&draft.target),
            by: Vec::new(),
        });
    }
    let simplifier = StrategySimplifier {
        game: problem.game,
        side: problem.side,
        sample,
        wins: problem.wins,
        atoms: &atoms,
        pace,
    };
    simplifier
        .simplified(rough)
        .filter(|cases| cases.len() <= MAX_CASES)
}

/// How many points a case settles, for what it costs to read.
fn score(targets: &TargetSearch, target: &Target, cond_cost: usize, settled: usize) -> f64 {
    settled as f64 / (targets.cost(target) + cond_cost + CASE_COST) as f64
}

/// Targets for the open points, the best first. Of neighbours that win from the same open points, the first is kept.
fn ranked_offers(targets: &TargetSearch, open: &Mask) -> Vec<Offer> {
    let mut offers = Vec::new();
    for target in targets.promising(open) {
        let winning = targets.winning(&target);
        offers.push(Offer { target, winning });
    }
    let best_score = |offer: &Offer| score(targets, &offer.target, 0, offer.winning.shared(open));
    offers.sort_by(|a, b| best_score(b).total_cmp(&best_score(a)));
    offers.dedup_by_key(|offer| offer.winning.and(open));
    offers
}

impl StrategyProblem<'_> {
    /// The moduli in the stated expressions and in the rules, ascending.
    fn moduli(&self, stated: &[&Expr]) -> Vec<i64> {
        let mut moduli = [moduli_of(stated), moduli_of_rules(self.game)].concat();
        moduli.retain(|modulus| (2..=MAX_MODULUS).contains(modulus));
        moduli.sort_unstable();
        moduli.dedup();
        moduli
    }

    /// Linear terms, those that the stated expressions suggest, and the nonlinear ones to which the rules move.
    fn features(&self, stated: &[&Expr]) -> Vec<Feature> {
        let mut exprs = terms::linear(self.sample);
        exprs.extend(terms::of_hypothesis(self.sample, stated));
        exprs.extend(terms::of_powers(self.sample, self.hypothesis));
        let coordinates = self.game.names();
        for (_, rule) in &self.game.moves {
            for expr in rule.target.plain_states().into_iter().flatten().flatten() {
                let has_other_names = expr.has_name(&|name| !coordinates.contains(&name));
                if !has_other_names && Linear::of(expr).is_none() {
                    exprs.push(expr.clone());
                }
            }
        }
        terms::features(self.sample, exprs)
    }

    /// The atoms for the conditions of cases: comparisons of the features, and the parts of the hypothesis.
    fn atoms(&self, stated: &[&Expr], features: &[Feature], moduli: &[i64]) -> Atoms {
        let mut priced = Vec::from_iter(moduli.iter().copied().map(Modulus::without_extra_cost));
        for spare in SPARE_MODULI {
            if !moduli.contains(&spare.value) {
                priced.push(spare);
            }
        }
        let mut atoms = Atoms::new(self.sample, features, &priced);
        for atom in self.hypothesis.iter().flat_map(Cond::atoms) {
            atoms.add_with_opposite(self.sample, atom.clone());
        }
        let is_golden = |part: &Expr| matches!(part, Expr::Call(Function::Golden, _));
        if !parts_of(stated, is_golden).is_empty() {
            for name in self.sample.coordinates() {
                atoms.add_with_opposite(self.sample, is_golden_multiple(&name));
            }
        }
        atoms
    }

    /// The case that settles the most open points for its length, among those that are tried.
    fn best_draft(
        &self,
        targets: &TargetSearch,
        atoms: &Atoms,
        open: &Mask,
        pace: &Pace,
    ) -> Option<Draft> {
        let sample = self.sample;
        let mut best = None;
        let mut best_score = 0.0;
        for (tried, Offer { target, winning }) in
            ranked_offers(targets, open).into_iter().enumerate()
        {
            let wanted = open.and(&winning);
            let unwanted = open.without(&winning);
            let cannot_win = score(targets, &target, 0, wanted.count()) <= best_score;
            if cannot_win || (tried >= TARGETS_A_ROUND && best.is_some()) {
                break;
            }

            let heaps = targets.exprs(&target);
            let mut extra = legality_atoms(sample, &heaps);
            extra.extend(self.target_is_losing(&heaps));
            let mut conditions = Vec::new();
            if let Some(found) = conjunction(atoms, &extra, &wanted, &unwanted, pace) {
                conditions.push(found.cond());
            }
            if let Some(list) = short_list(sample, &wanted) {
                conditions.push(Some(list));
            }

            for when in conditions {
                let applies = match &when {
                    Some(when) => sample.holding(when),
                    None => sample.all(),
                };
                let cond_cost = when.as_ref().map_or(0, cond_length);
                let case_score = score(targets, &target, cond_cost, applies.shared(open));
                if case_score > best_score {
                    best_score = case_score;
                    best = Some(Draft {
                        target: target.clone(),
                        when,
                        applies,
                        winning: winning.clone(),
                    });
                }
            }
        }
        best
    }

    /// The atom that a target of one number is losing, if the hypothesis is one test of its digits. Then no other condition
    /// may tell when a move wins.
    fn target_is_losing(&self, target: &[Vec<Expr>]) -> Option<Atom> {
        let losing = self.hypothesis.last()?;
        let [heap] = target else {
            return None;
        };
        if heap.len() != 1 || losing.atoms().len() != 1 || Digits::of_cond(losing).is_none() {
            return None;
        }
        let cond = losing.substitute(&[&self.sample.names[0]], heap);
        Some(Atom {
            mask: self.sample.holding(&cond),
            cost: cond_length(&cond),
            cond,
        })
    }
}

/// Whether at every point some case applies, and the first that does wins.
fn wins_everywhere<'a>(drafts: impl Iterator<Item = &'a Draft>, all_points: &Mask) -> bool {
    let mut open = all_points.clone();
    for draft in drafts {
        if !open.and(&draft.applies).without(&draft.winning).is_empty() {
            return false;
        }
        open = open.without(&draft.applies);
    }
    open.is_empty()
}

/// Drops the cases that the others can stand in for, and joins those that make one move.
fn merged(mut drafts: Vec<Draft>, all_points: &Mask) -> Vec<Draft> {
    for index in (0..drafts.len()).rev() {
        let others = drafts[..index].iter().chain(&drafts[index + 1..]);
        if wins_everywhere(others, all_points) {
            drafts.remove(index);
            continue;
        }

        let draft = &drafts[index];
        let has_same_target = |earlier: &Draft| earlier.target == draft.target;
        let Some(earlier_index) = drafts[..index].iter().rposition(has_same_target) else {
            continue;
        };
        let (before, after) = drafts.split_at(earlier_index + 1);
        let moved_up = before.iter().chain([draft]).chain(after);
        if draft.when.is_some() && wins_everywhere(moved_up, all_points) {
            let later = drafts.remove(index);
            let earlier = &mut drafts[earlier_index];
            earlier.when = any(earlier.when.take().into_iter().chain(later.when));
            earlier.applies = earlier.applies.or(&later.applies);
        }
    }
    drafts
}
