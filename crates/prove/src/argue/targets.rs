//! Guesses formulas for the position that a winning move leaves, one coordinate after the other.
//!
//! A few winning moves serve as seeds. For each coordinate, many short formulas are fitted to the seed by their constant: if
//! the seed goes from (7, 3) to (3, 3), the first coordinate may become `a - 4`, `3` or `b`. A beam search keeps the formulas
//! that also agree with winning moves from many other points.

use super::mask::Mask;
use super::positions::Point;
use super::terms::Feature;
use super::tidy::tidy;
use lastmove_check::{Expr, Op};
use smallvec::SmallVec;

/// Seeds are taken from so many points, and so many moves of each. Every seed costs a whole beam search.
const SEED_POINTS: usize = 5;
const SEEDS_A_POINT: usize = 3;
/// Formulas are scored on only so many points, since the formulas are many.
const SCORED_POINTS: usize = 64;
/// So many unfinished targets are kept. Each is tried with every formula for the next coordinate.
const BEAM: usize = 5;
/// The next beam is chosen from so many of the best extensions. Many of them agree with the same moves, and count as one.
const BEST_EXTENSIONS: usize = 8 * BEAM;
/// A formula that needs a larger constant fits its seed by chance, unless it is a plain amount or a plain position.
const MAX_OFFSET: i64 = 6;
/// What a case of the strategy costs, however short its target is, so that one long case can beat several short ones.
pub const CASE_COST: usize = 20;
/// The fractional part of the golden ratio. Its multiples keep out of step with any period of the game.
const GOLDEN_FRACTION: f64 = 0.618_033_988_75;

/// What one coordinate becomes: a sum of features and a constant, and perhaps of a multiple of one remainder.
#[derive(Clone, PartialEq)]
pub struct CoordinateFormula {
    summands: SmallVec<[Summand; 4]>,
    constant: i64,
    remainder: Option<Remainder>,
}

/// `factor * feature`, with the feature given by its index.
#[derive(Clone, Copy, PartialEq)]
struct Summand {
    factor: i64,
    feature: usize,
}

/// `factor * ((feature - less) % modulus)`.
#[derive(Clone, Copy, PartialEq)]
struct Remainder {
    factor: i64,
    feature: usize,
    less: i64,
    modulus: i64,
}

/// One formula for each coordinate of each heap that is left.
pub type Target = Vec<CoordinateFormula>;

/// A winning move from the point with the index `from`.
#[derive(Clone, Copy, PartialEq)]
struct WinningMove<'a> {
    from: usize,
    option: &'a Point,
}

/// Formulas for the first coordinates of a target.
struct Unfinished<'a> {
    target: Target,
    /// The winning moves from the scored points that agree with them, point by point.
    agreeing: Vec<WinningMove<'a>>,
}

/// A formula for the next coordinate of the entry `parent` of the beam.
struct Extension {
    parent: usize,
    formula: CoordinateFormula,
    /// How many points agree with it, for its cost.
    score: f64,
}

/// How moves are best said.
#[derive(Clone, Copy, PartialEq)]
pub enum TargetStyle {
    /// "Take 3."
    Amounts,
    /// "Move to (1, 2)."
    Positions,
    Any,
}

pub struct TargetSearch<'a> {
    /// The coordinates come first.
    pub features: &'a [Feature],
    /// The number of coordinates of one heap.
    pub width: usize,
    pub moduli: &'a [i64],
    /// For each point, what its winning moves leave.
    pub wins: &'a [Vec<Point>],
    pub style: TargetStyle,
}

impl CoordinateFormula {
    fn zero() -> CoordinateFormula {
        CoordinateFormula {
            summands: SmallVec::new(),
            constant: 0,
            remainder: None,
        }
    }

    /// The feature with this index, and nothing else.
    fn of(feature: usize) -> CoordinateFormula {
        CoordinateFormula::zero().plus(1, feature)
    }

    /// `self + factor * feature`, with like summands collected.
    fn plus(mut self, factor: i64, feature: usize) -> CoordinateFormula {
        match self
            .summands
            .iter_mut()
            .find(|known| known.feature == feature)
        {
            Some(known) => known.factor += factor,
            None => self.summands.push(Summand { factor, feature }),
        }
        self.summands.retain(|summand| summand.factor != 0);
        self
    }

    fn times(mut self, factor: i64) -> CoordinateFormula {
        for summand in &mut self.summands {
            summand.factor *= factor;
        }
        if let Some(remainder) = &mut self.remainder {
            remainder.factor *= factor;
        }
        self.constant *= factor;
        self
    }
}

/// So many of the points, spread out over them, or all if there are no more.
fn spread(points: &[usize], count: usize) -> Vec<usize> {
    if points.len() <= count {
        return points.to_vec();
    }
    let pick = |index: usize| {
        let fraction = (index as f64 * GOLDEN_FRACTION).fract();
        points[(fraction * points.len() as f64) as usize]
    };
    (0..count).map(pick).collect()
}

impl<'a> TargetSearch<'a> {
    /// The value of the formula at the point with this index.
    fn value(&self, formula: &CoordinateFormula, point: usize) -> i64 {
        let value_of = |feature: usize| self.features[feature].values[point];
        let mut sum = 0;
        for summand in &formula.summands {
            sum += summand.factor * value_of(summand.feature);
        }
        sum += formula.constant;
        if let Some(remainder) = formula.remainder {
            let dividend = value_of(remainder.feature) - remainder.less;
            sum += remainder.factor * dividend.rem_euclid(remainder.modulus);
        }
        sum
    }

    /// About the length of a formula for this coordinate. The coordinate itself costs nothing, since "take 3" does not name it.
    fn formula_cost(&self, formula: &CoordinateFormula, axis: usize) -> usize {
        if formula.summands.is_empty() && formula.remainder.is_none() {
            return 1;
        }
        let mut cost = 2 * usize::from(formula.constant != 0);
        for &Summand { factor, feature } in &formula.summands {
            if feature != axis || factor != 1 {
                cost += self.features[feature].cost + factor.unsigned_abs().min(2) as usize;
            }
        }
        if let Some(Remainder { feature, less, .. }) = formula.remainder {
            cost += self.features[feature].cost + 3 + 2 * usize::from(less != 0);
        }
        cost
    }

    /// What a formula adds to the cost of those before it. One that repeats an earlier formula is read at a glance.
    fn added_cost(&self, before: &[CoordinateFormula], formula: &CoordinateFormula) -> usize {
        let cost = self.formula_cost(formula, before.len() % self.width);
        if before.contains(formula) {
            cost.min(1)
        } else {
            cost
        }
    }

    /// About how long the target is to read.
    pub fn cost(&self, target: &Target) -> usize {
        target
            .iter()
            .enumerate()
            .map(|(place, formula)| self.added_cost(&target[..place], formula))
            .sum()
    }

    /// The formula as a tidy expression.
    fn expr(&self, formula: &CoordinateFormula) -> Expr {
        let mut sum = Expr::int(formula.constant);
        for summand in &formula.summands {
            let term = self.features[summand.feature].expr.clone();
            sum = sum.op(Op::Add, Expr::int(summand.factor).op(Op::Mul, term));
        }
        if let Some(remainder) = formula.remainder {
            let term = self.features[remainder.feature]
                .expr
                .clone()
                .op(Op::Sub, Expr::int(remainder.less))
                .op(Op::Mod, Expr::int(remainder.modulus));
            sum = sum.op(Op::Add, Expr::int(remainder.factor).op(Op::Mul, term));
        }
        tidy(&sum)
    }

    /// The coordinates of each heap of the target, as expressions.
    pub fn exprs(&self, target: &Target) -> Vec<Vec<Expr>> {
        target
            .chunks(self.width)
            .map(|heap| heap.iter().map(|formula| self.expr(formula)).collect())
            .collect()
    }

    /// The points from which moving to the target is a winning move.
    pub fn winning(&self, target: &Target) -> Mask {
        let wins_from = |point: usize| {
            let values = target.iter().map(|formula| self.value(formula, point));
            let reached: SmallVec<[i64; 4]> = values.collect();
            self.wins[point]
                .iter()
                .any(|option| option[..] == reached[..])
        };
        (0..self.wins.len())
            .map(|point| !self.wins[point].is_empty() && wins_from(point))
            .collect()
    }

    /// Formulas that give `wanted` at the point `seed`, for the coordinate after those of `before`.
    fn formulas(&self, seed: usize, wanted: i64, before: &Target) -> Vec<CoordinateFormula> {
        let axis = before.len() % self.width;
        let fitted = |formula: CoordinateFormula| CoordinateFormula {
            constant: formula.constant + wanted - self.value(&formula, seed),
            ..formula
        };
        let by_amount = fitted(CoordinateFormula::of(axis));
        let by_position = fitted(CoordinateFormula::zero());
        let mut formulas = match self.style {
            TargetStyle::Amounts => return vec![by_amount],
            TargetStyle::Positions => return vec![by_position],
            TargetStyle::Any => vec![by_amount, by_position],
        };

        let mut unfitted = self.formulas_from_earlier(axis, before);
        for feature in 0..self.features.len() {
            for sign in [1, -1] {
                unfitted.push(CoordinateFormula::zero().plus(sign, feature));
            }
            for sign in [1, -1] {
                unfitted.push(CoordinateFormula::of(axis).plus(sign, feature));
            }
            if self.features[feature].is_linear() {
                self.add_remainder_formulas(axis, feature, seed, wanted, &mut unfitted);
            } else {
                self.add_two_feature_formulas(axis, feature, &mut unfitted);
            }
        }
        for formula in unfitted.into_iter().map(fitted) {
            if formula.constant.abs() <= MAX_OFFSET {
                formulas.push(formula);
            }
        }
        formulas
    }

    /// Formulas by which this coordinate loses, gains or becomes what an earlier one lost, or twice that, or copies it.
    fn formulas_from_earlier(&self, axis: usize, before: &Target) -> Vec<CoordinateFormula> {
        let mut formulas = Vec::new();
        for (place, earlier) in before.iter().enumerate() {
            let lost = earlier.clone().times(-1).plus(1, place % self.width);
            for factor in [-1, 1, -2, 2] {
                formulas.push(lost.clone().times(factor).plus(1, axis));
            }
            formulas.extend([lost.clone(), lost.times(2), earlier.clone()]);
        }
        formulas
    }

    /// Adds `coordinate - feature + other` and `feature ± other`, for every other feature.
    fn add_two_feature_formulas(
        &self,
        axis: usize,
        feature: usize,
        formulas: &mut Vec<CoordinateFormula>,
    ) {
        for other in 0..self.features.len() {
            formulas.push(CoordinateFormula::of(axis).plus(-1, feature).plus(1, other));
        }
        for other in 0..self.features.len() {
            for sign in [1, -1] {
                formulas.push(CoordinateFormula::of(feature).plus(sign, other));
            }
        }
    }

    /// Adds the formulas that take or leave a remainder of the feature, shifted so that they give `wanted` at the seed.
    fn add_remainder_formulas(
        &self,
        axis: usize,
        feature: usize,
        seed: usize,
        wanted: i64,
        formulas: &mut Vec<CoordinateFormula>,
    ) {
        let value = self.features[feature].values[seed];
        let taken = self.features[axis].values[seed] - wanted;
        for &modulus in self.moduli {
            let remainder = |factor: i64, at_seed: i64| Remainder {
                factor,
                feature,
                less: (value - at_seed).rem_euclid(modulus),
                modulus,
            };
            if (0..modulus).contains(&taken) {
                formulas.push(CoordinateFormula {
                    remainder: Some(remainder(-1, taken)),
                    ..CoordinateFormula::of(axis)
                });
            }
            if (0..modulus).contains(&wanted) {
                formulas.push(CoordinateFormula {
                    remainder: Some(remainder(1, wanted)),
                    ..CoordinateFormula::zero()
                });
            }
        }
    }

    /// Targets that win from many of the open points for their cost, each once.
    pub fn promising(&self, open: &Mask) -> Vec<Target> {
        let points = Vec::from_iter(open.indices());
        let scored = spread(&points, SCORED_POINTS);
        let mut targets = Vec::new();
        for from in spread(&points, SEED_POINTS) {
            let options = &self.wins[from];
            let stride = options.len().div_ceil(SEEDS_A_POINT).max(1);
            for option in options.iter().step_by(stride) {
                for found in self.beam_search(WinningMove { from, option }, &scored) {
                    if !targets.contains(&found.target) {
                        targets.push(found.target);
                    }
                }
            }
        }
        targets
    }

    /// The last beam of targets that give the seed's move, and agree with winning moves from many of the scored points.
    fn beam_search(&self, seed: WinningMove, scored: &[usize]) -> Vec<Unfinished<'a>> {
        let mut agreeing = Vec::new();
        for &from in scored {
            for option in &self.wins[from] {
                if option.len() == seed.option.len() {
                    agreeing.push(WinningMove { from, option });
                }
            }
        }
        let mut beam = vec![Unfinished {
            target: Vec::new(),
            agreeing,
        }];
        for &wanted in seed.option {
            let mut extensions = Vec::new();
            for (parent, entry) in beam.iter().enumerate() {
                for formula in self.formulas(seed.from, wanted, &entry.target) {
                    extensions.push(Extension {
                        parent,
                        score: self.score(entry, &formula),
                        formula,
                    });
                }
            }
            beam = self.next_beam(&beam, extensions);
        }
        beam
    }

    /// How many points still have a winning move that agrees if the formula comes next, for the cost of such a case.
    fn score(&self, entry: &Unfinished, formula: &CoordinateFormula) -> f64 {
        let place = entry.target.len();
        let mut points = 0usize;
        for moves in entry.agreeing.chunk_by(|a, b| a.from == b.from) {
            let value = self.value(formula, moves[0].from);
            if moves.iter().any(|winning| winning.option[place] == value) {
                points += 1;
            }
        }
        let cost = self.cost(&entry.target) + self.added_cost(&entry.target, formula) + CASE_COST;
        points as f64 / cost as f64
    }

    /// The beam after its best extensions, of which no two agree with the same moves.
    fn next_beam(
        &self,
        beam: &[Unfinished<'a>],
        mut extensions: Vec<Extension>,
    ) -> Vec<Unfinished<'a>> {
        extensions.sort_by(|a, b| b.score.total_cmp(&a.score));
        let mut next: Vec<Unfinished> = Vec::new();
        for Extension {
            parent, formula, ..
        } in extensions.into_iter().take(BEST_EXTENSIONS)
        {
            let parent = &beam[parent];
            let place = parent.target.len();
            let agrees =
                |winning: &WinningMove| winning.option[place] == self.value(&formula, winning.from);
            let agreeing = Vec::from_iter(parent.agreeing.iter().copied().filter(agrees));
            if next.len() < BEAM && next.iter().all(|known| known.agreeing != agreeing) {
                next.push(Unfinished {
                    target: [&parent.target[..], &[formula]].concat(),
                    agreeing,
                });
            }
        }
        next
    }
}
