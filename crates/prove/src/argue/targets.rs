//! Guesses formulas for the position that a winning move leaves, one coordinate after the other.

use super::cloud::Point;
use super::mask::Mask;
use super::terms::Feature;
use super::tidy::tidy;
use lastmove_check::{Expr, Op};
use smallvec::{SmallVec, smallvec};

const SEEDS: usize = 5;
const MOVES_OF_A_SEED: usize = 3;
const SAMPLE: usize = 64;
const BEAM: usize = 5;
const MAX_OFFSET: i64 = 6;
/// What a case of the strategy costs, however short its target is.
pub const CASE: usize = 20;

/// A sum of features and a constant, and perhaps of a multiple of one remainder.
#[derive(Clone, PartialEq)]
pub struct Recipe {
    terms: SmallVec<[(usize, i64); 4]>,
    constant: i64,
    remainder: Option<Remainder>,
}

/// `factor * ((feature - less) % modulus)`.
#[derive(Clone, Copy, PartialEq)]
struct Remainder {
    factor: i64,
    feature: usize,
    less: i64,
    modulus: i64,
}

/// One recipe for each coordinate of each heap that is left.
pub type Aim = Vec<Recipe>;

/// Recipes for the first coordinates, and the winning moves from points of the sample that agree with them.
type Partial<'a> = (Aim, Vec<(usize, &'a Point)>);

/// How moves are best said.
#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    /// "Take 3."
    Amounts,
    /// "Move to (1, 2)."
    Positions,
    Any,
}

pub struct Aims<'a> {
    /// The coordinates come first.
    pub features: &'a [Feature],
    pub width: usize,
    pub moduli: &'a [i64],
    /// For each point, what its winning moves leave.
    pub wins: &'a [Vec<Point>],
    pub manner: Manner,
}

impl Recipe {
    fn new(terms: &[(usize, i64)]) -> Recipe {
        Recipe {
            terms: smallvec![],
            constant: 0,
            remainder: None,
        }
        .plus(terms)
    }

    fn plus(mut self, terms: &[(usize, i64)]) -> Recipe {
        for &(feature, factor) in terms {
            match self.terms.iter_mut().find(|(known, _)| *known == feature) {
                Some((_, own)) => *own += factor,
                None => self.terms.push((feature, factor)),
            }
        }
        self.terms.retain(|(_, factor)| *factor != 0);
        self
    }

    fn times(mut self, by: i64) -> Recipe {
        self.terms.iter_mut().for_each(|(_, factor)| *factor *= by);
        self.remainder.iter_mut().for_each(|own| own.factor *= by);
        Recipe {
            constant: self.constant * by,
            ..self
        }
    }
}

impl Aims<'_> {
    fn value(&self, recipe: &Recipe, point: usize) -> i64 {
        let at = |feature: usize| self.features[feature].values[point];
        let rest = recipe.remainder.map_or(0, |own| {
            own.factor * (at(own.feature) - own.less).rem_euclid(own.modulus)
        });
        recipe
            .terms
            .iter()
            .map(|&(feature, factor)| factor * at(feature))
            .sum::<i64>()
            + recipe.constant
            + rest
    }

    /// A coordinate that stays costs nothing, and neither does saying that an amount is taken from it.
    fn own_cost(&self, recipe: &Recipe, place: usize) -> usize {
        let others = recipe
            .terms
            .iter()
            .filter(|term| **term != (place % self.width, 1));
        let terms: usize = others
            .map(|&(feature, factor)| {
                self.features[feature].cost + factor.unsigned_abs().min(2) as usize
            })
            .sum();
        let rest = recipe.remainder.map_or(0, |own| {
            self.features[own.feature].cost + 3 + 2 * usize::from(own.less != 0)
        });
        terms
            + rest
            + if recipe.terms.is_empty() && rest == 0 {
                1
            } else {
                2 * usize::from(recipe.constant != 0)
            }
    }

    /// One that repeats an earlier recipe is read at a glance.
    fn next_cost(&self, before: &[Recipe], recipe: &Recipe) -> usize {
        self.own_cost(recipe, before.len())
            .min(if before.contains(recipe) {
                1
            } else {
                usize::MAX
            })
    }

    pub fn cost(&self, aim: &Aim) -> usize {
        aim.iter()
            .enumerate()
            .map(|(place, recipe)| self.next_cost(&aim[..place], recipe))
            .sum()
    }

    pub fn exprs(&self, aim: &Aim) -> Vec<Vec<Expr>> {
        let expr = |recipe: &Recipe| {
            let rest = recipe.remainder.map(
                |Remainder {
                     factor,
                     feature,
                     less,
                     modulus,
                 }| {
                    (
                        self.features[feature]
                            .expr
                            .clone()
                            .op(Op::Sub, Expr::int(less))
                            .op(Op::Mod, Expr::int(modulus)),
                        factor,
                    )
                },
            );
            let terms = recipe
                .terms
                .iter()
                .map(|&(feature, factor)| (self.features[feature].expr.clone(), factor));
            let add =
                |sum: Expr, (term, factor)| sum.op(Op::Add, Expr::int(factor).op(Op::Mul, term));
            tidy(&terms.chain(rest).fold(Expr::int(recipe.constant), add))
        };
        aim.chunks(self.width)
            .map(|heap| heap.iter().map(expr).collect())
            .collect()
    }

    /// The points from which it is a winning move.
    pub fn winning(&self, aim: &Aim) -> Mask {
        let wins = |point: usize| {
            let left: SmallVec<[i64; 4]> =
                aim.iter().map(|recipe| self.value(recipe, point)).collect();
            self.wins[point].iter().any(|option| option[..] == left[..])
        };
        (0..self.wins.len())
            .map(|point| !self.wins[point].is_empty() && wins(point))
            .collect()
    }

    /// Recipes that give `wanted` at the seed, for the coordinate after those of `before`.
    fn recipes(&self, seed: usize, wanted: i64, before: &Aim) -> Vec<Recipe> {
        let own = before.len() % self.width;
        let fitted = |recipe: Recipe| Recipe {
            constant: recipe.constant + wanted - self.value(&recipe, seed),
            ..recipe
        };
        let mut plain = vec![fitted(Recipe::new(&[(own, 1)]))];
        match self.manner {
            Manner::Amounts => return plain,
            Manner::Positions => return vec![fitted(Recipe::new(&[]))],
            Manner::Any => plain.push(fitted(Recipe::new(&[]))),
        }
        let (all, mut others) = (0..self.features.len(), Vec::new());
        for (place, earlier) in before.iter().enumerate() {
            // What an earlier coordinate lost may be what this one loses, gains or becomes.
            let lost = earlier.clone().times(-1).plus(&[(place % self.width, 1)]);
            others.extend([-1, 1, -2, 2].map(|by| lost.clone().times(by).plus(&[(own, 1)])));
            others.extend([lost.clone(), lost.times(2), earlier.clone()]);
        }
        for feature in all.clone() {
            others.extend([Recipe::new(&[(feature, 1)]), Recipe::new(&[(feature, -1)])]);
            others.extend([1, -1].map(|sign| Recipe::new(&[(own, 1), (feature, sign)])));
            if !self.features[feature].is_linear() {
                others.extend(
                    all.clone()
                        .map(|other| Recipe::new(&[(own, 1), (feature, -1), (other, 1)])),
                );
                others.extend(all.clone().flat_map(|other| {
                    [1, -1].map(|sign| Recipe::new(&[(feature, 1), (other, sign)]))
                }));
                continue;
            }
            for &modulus in self.moduli {
                let (value, here) = (
                    self.features[feature].values[seed],
                    self.features[own].values[seed],
                );
                let lowered = (here - wanted, -1, vec![(own, 1)]);
                for (rest, factor, terms) in [lowered, (wanted, 1, vec![])]
                    .into_iter()
                    .filter(|own| (0..modulus).contains(&own.0))
                {
                    let remainder = Some(Remainder {
                        factor,
                        feature,
                        less: (value - rest).rem_euclid(modulus),
                        modulus,
                    });
                    others.push(Recipe {
                        remainder,
                        ..Recipe::new(&terms)
                    });
                }
            }
        }
        plain.extend(
            others
                .into_iter()
                .map(fitted)
                .filter(|recipe| recipe.constant.abs() <= MAX_OFFSET),
        );
        plain
    }

    /// Those that win from many of the open points for their cost, the best first.
    pub fn best(&self, open: &Mask) -> Vec<Aim> {
        let points = Vec::from_iter(open.indices());
        // The golden ratio keeps the choice out of step with any period of the game.
        let spread = |count: usize| -> Vec<usize> {
            let pick = |index: usize| {
                points[((index as f64 * 0.618_033_988_75).fract() * points.len() as f64) as usize]
            };
            if points.len() <= count {
                points.clone()
            } else {
                (0..count).map(pick).collect()
            }
        };
        let (sample, mut found) = (spread(SAMPLE), Vec::new());
        for seed in spread(SEEDS) {
            let moves = &self.wins[seed];
            for left in moves
                .iter()
                .step_by(moves.len().div_ceil(MOVES_OF_A_SEED).max(1))
            {
                // For each point of the sample, the winning moves that agree with the recipes so far.
                let alike = |&point: &usize| {
                    self.wins[point]
                        .iter()
                        .filter(|own| own.len() == left.len())
                        .map(move |own| (point, own))
                };
                let mut beam: Vec<Partial> =
                    vec![(Vec::new(), sample.iter().flat_map(alike).collect())];
                for (place, &wanted) in left.iter().enumerate() {
                    let mut longer = Vec::new();
                    for (index, (aim, agreeing)) in beam.iter().enumerate() {
                        for recipe in self.recipes(seed, wanted, aim) {
                            let agrees = |own: &&[(usize, &Point)]| {
                                let value = self.value(&recipe, own[0].0);
                                own.iter().any(|(_, left)| left[place] == value)
                            };
                            let count = agreeing.chunk_by(|a, b| a.0 == b.0).filter(agrees).count();
                            let cost = self.cost(aim) + self.next_cost(aim, &recipe) + CASE;
                            longer.push((count as f64 / cost as f64, index, recipe));
                        }
                    }
                    longer.sort_by(|a, b| b.0.total_cmp(&a.0));
                    let mut next: Vec<Partial> = Vec::new();
                    for (_, index, recipe) in longer.into_iter().take(8 * BEAM) {
                        let (aim, agreeing) = &beam[index];
                        let agreeing =
                            Vec::from_iter(agreeing.iter().copied().filter(|(point, left)| {
                                left[place] == self.value(&recipe, *point)
                            }));
                        if next.len() < BEAM && next.iter().all(|known| known.1 != agreeing) {
                            next.push(([&aim[..], &[recipe]].concat(), agreeing));
                        }
                    }
                    beam = next;
                }
                found.extend(beam.into_iter().map(|(aim, _)| aim));
            }
        }
        let mut unique: Vec<Aim> = Vec::new();
        found
            .into_iter()
            .for_each(|aim| unique.extend((!unique.contains(&aim)).then_some(aim)));
        unique
    }
}
