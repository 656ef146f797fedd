//! The positions on which guesses are tried: a box, and the checker's counter-examples.

use super::mask::Mask;
use super::tidy::{among, any, parts_of};
use lastmove_base::pace::Pace;
use lastmove_check::{Clause, Cond, Expr, HeapRules, Int, Rejection, Relation, Side};
use lastmove_rules::compile::Slots;
use lastmove_rules::heaps::moves::{Each, Moves};
use lastmove_rules::term::Term;

pub type Point = Vec<i64>;

/// For one to four coordinates, the side of the cube in which the bounds of `where` are looked for.
const PROBED: [i64; 4] = [300, 64, 24, 12];
/// For one to four coordinates without a bound, the side of the box.
const SIDES: [i64; 4] = [130, 40, 14, 8];
const MAX_POINTS: i64 = 4000;
/// A counter-example beyond this is not taken in.
const MAX_COORDINATE: i64 = 1 << 12;

#[derive(Clone)]
pub struct Cloud {
    pub names: Vec<String>,
    /// Ascending by their sums.
    pub points: Vec<Point>,
    /// Which coordinates have no bound.
    pub free: Vec<bool>,
    /// Those run below this, except in counter-examples.
    pub side: i64,
}

/// What the checker's counter-examples have taught: a larger box, and more points.
#[derive(Default)]
pub struct Lessons {
    pub doublings: u32,
    pub points: Vec<Point>,
}

impl Lessons {
    /// Repeats an attempt, which guesses and asks the checker. Each counter-example teaches the next guess.
    pub fn until_accepted<T>(
        game: &HeapRules,
        attempt: impl Fn(&Lessons) -> Option<Result<T, Rejection>>,
    ) -> Option<T> {
        let mut lessons = Lessons::default();
        loop {
            match attempt(&lessons)? {
                Err(Rejection::Induction(numbers) | Rejection::Refuted(numbers)) => {
                    lessons.learn(game, &numbers)?
                }
                verdict => return verdict.ok(),
            }
        }
    }

    /// `numbers` are the coordinates of one or two positions. `None` if nothing new can be learnt from them.
    fn learn(&mut self, game: &HeapRules, numbers: &[Int]) -> Option<()> {
        let small = |number: &Int| {
            i64::try_from(number)
                .ok()
                .filter(|&number| number < MAX_COORDINATE)
        };
        let point: Point = numbers[..game.coordinates.len().min(numbers.len())]
            .iter()
            .map(small)
            .collect::<Option<_>>()?;
        // A box that was too small once may only need a point more. If it fails again, it grows.
        self.doublings += u32::from(!self.points.is_empty());
        self.points.push(point);
        (self.doublings <= 2).then_some(())
    }
}

/// The XOR of a term over the heaps that a move leaves, each of `width` coordinates.
pub fn xor_over(term: &Term<i64>, heaps: &[i64], width: usize) -> Option<i64> {
    heaps
        .chunks(width)
        .try_fold(0, |all, heap| Some(all ^ term.value(heap).ok()?))
}

/// The constants of the rules that could set a period.
pub fn constants(game: &HeapRules) -> Vec<i64> {
    let exprs = game.moves.iter().flat_map(|(_, rule)| {
        let target = rule.target.plain_states().into_iter().flatten().flatten();
        rule.clauses.iter().flat_map(Clause::exprs).chain(target)
    });
    let found = parts_of(&Vec::from_iter(exprs), |part| part.constant().is_some());
    found
        .iter()
        .filter_map(|constant| i64::try_from(constant.constant()?).ok())
        .filter(|c| (1..400).contains(c))
        .collect()
}

fn cuboid(sizes: &[i64]) -> impl Iterator<Item = Point> {
    (0..sizes.iter().product()).map(move |mut index: i64| {
        let coordinate = |size: &i64| {
            let own = index % size;
            index /= size;
            own
        };
        sizes.iter().map(coordinate).collect()
    })
}

impl Cloud {
    /// For a game of up to four coordinates.
    pub fn new(game: &HeapRules, lessons: &Lessons) -> Cloud {
        let (names, width) = (
            Vec::from_iter(game.names().into_iter().map(String::from)),
            game.coordinates.len(),
        );
        let domain = game
            .domain
            .as_ref()
            .map(|cond| Slots(names.clone()).test::<i64>(cond));
        let is_position = |point: &Point| {
            domain
                .as_ref()
                .is_none_or(|test| test.holds(point) == Ok(true))
        };
        let (probed, mut ends) = (PROBED[width - 1], vec![0; width]);
        for point in cuboid(&vec![probed; width]).filter(is_position) {
            ends.iter_mut()
                .zip(point)
                .for_each(|(end, x)| *end = (x + 1).max(*end));
        }
        let free = Vec::from_iter(ends.iter().map(|&end| 5 * end > 4 * probed));
        let (count, across) =
            free.iter()
                .zip(&ends)
                .fold((0, 1), |(count, across), (&free, end)| {
                    if free {
                        (count + 1, across)
                    } else {
                        (count, across * end.max(&1))
                    }
                });
        let largest = constants(game).into_iter().max().unwrap_or(0);
        let wanted = match count {
            0 | 1 => (if width == 1 { 2 * SIDES[0] } else { SIDES[0] }).max(8 * largest),
            2 => SIDES[1].max(2 * largest + 8),
            _ => SIDES[count - 1],
        };
        let fits =
            |side: &i64| side.pow(count as u32) * across <= MAX_POINTS << (2 * lessons.doublings);
        let side = (6..=wanted << lessons.doublings)
            .rev()
            .find(fits)
            .unwrap_or(6);
        let sizes = Vec::from_iter(
            free.iter()
                .zip(ends)
                .map(|(&free, end)| if free { side } else { end }),
        );
        let taught = lessons
            .points
            .iter()
            .filter(|point| point.len() == width)
            .cloned();
        let mut points = Vec::from_iter(cuboid(&sizes).chain(taught).filter(is_position));
        points.sort_by_cached_key(|point| (point.iter().sum::<i64>(), point.clone()));
        points.dedup();
        Cloud {
            names,
            points,
            free,
            side,
        }
    }

    pub fn slots(&self) -> Slots {
        Slots(self.names.clone())
    }

    pub fn here(&self) -> Vec<Expr> {
        self.names.iter().map(|name| Expr::name(name)).collect()
    }

    pub fn such(&self, test: impl FnMut(&Point) -> bool) -> Mask {
        self.points.iter().map(test).collect()
    }

    pub fn all(&self) -> Mask {
        self.such(|_| true)
    }

    pub fn only(&self, kept: &Mask) -> Cloud {
        Cloud {
            points: kept
                .indices()
                .map(|index| self.points[index].clone())
                .collect(),
            ..self.clone()
        }
    }

    /// Where the condition has a value, and holds.
    pub fn holding(&self, cond: &Cond) -> Mask {
        let test = self.slots().test::<i64>(cond);
        self.such(|point| test.holds(point) == Ok(true))
    }

    /// `None` if it has no value at some point.
    pub fn values(&self, expr: &Expr) -> Option<Vec<i64>> {
        let term = self.slots().term::<i64>(expr);
        self.points
            .iter()
            .map(|point| term.value(point).ok())
            .collect()
    }

    /// The largest coordinate without a bound.
    pub fn reach(&self, point: &Point) -> i64 {
        point
            .iter()
            .zip(&self.free)
            .filter(|(_, free)| **free)
            .map(|(&x, _)| x)
            .max()
            .unwrap_or(0)
    }

    /// The outer part of the box. A set that has no point there seems to be finite.
    pub fn far(&self) -> Mask {
        self.such(|point| 10 * self.reach(point) >= 6 * self.side)
    }

    /// That the position is one of these. `None` if there is none.
    pub fn listed(&self, set: &Mask) -> Option<Cond> {
        let (here, points) = (
            self.here(),
            Vec::from_iter(set.indices().map(|index| &self.points[index])),
        );
        if let ([heap], [_, ..]) = (&here[..], &points[..]) {
            return Some(among(
                heap.clone(),
                &Vec::from_iter(points.iter().map(|point| point[0])),
            ));
        }
        let fixed = |point: &&Point| {
            Cond::And(
                here.iter()
                    .zip(*point)
                    .map(|(name, &x)| name.clone().is(Relation::Eq, Expr::int(x)))
                    .collect(),
            )
        };
        any(points.iter().map(fixed))
    }
}

/// Hands over the coordinates of what each move leaves, one heap after the other. `None` if that cannot be done.
pub fn each_option(
    moves: &mut Moves<i64>,
    point: &[i64],
    side: Side,
    pace: &Pace,
    mut receive: impl FnMut(&[i64]),
) -> Option<bool> {
    let mut sink = Each(pace, |heaps: &[i64], _: &i64| {
        receive(heaps);
        Ok(())
    });
    pace.tick(64).ok()?;
    moves.generate(point, side, pace, &mut sink).ok()
}
