//! The sample of positions on which guesses are tried: a box at the origin, and the checker's counter-examples.
//!
//! A coordinate is *free* if the game's `where` seems to set it no bound. The box holds every value of the other
//! coordinates, and the values of the free ones below its *side*. A position of the sample is called a *point*.

use super::mask::Mask;
use super::rules::constants;
use super::tidy::{among, any};
use lastmove_check::{Cond, Expr, HeapRules, Int, Rejection, Relation};
use lastmove_rules::compile::Slots;

pub type Point = Vec<i64>;

/// For one to four coordinates, the side of the cube in which the bounds of `where` are looked for. Each of its points is
/// tested, so the side shrinks as the coordinates grow in number.
const PROBED_SIDES: [i64; 4] = [300, 64, 24, 12];
/// For one to four free coordinates, the side of the box. None gives much more than [`MAX_POINTS`].
const SIDES: [i64; 4] = [130, 40, 14, 8];
/// The box keeps this side even if it then has too many points, since a smaller one shows no pattern.
const MIN_SIDE: i64 = 6;
/// The size of the box before any doubling. Every candidate formula is worked out at every point.
const MAX_POINTS: i64 = 4000;
/// A counter-example beyond this is not taken in, since all its options would have to be listed.
const MAX_COORDINATE: i64 = 1 << 12;
/// Each doubling allows four times the points, so after this many the search gives up.
const MAX_DOUBLINGS: u32 = 2;

#[derive(Clone)]
pub struct SamplePositions {
    /// The names of the coordinates.
    pub names: Vec<String>,
    /// Ascending by their sums.
    pub points: Vec<Point>,
    /// Which coordinates have no bound.
    pub free: Vec<bool>,
    /// The free coordinates run below this, except in counter-examples.
    pub side: i64,
}

/// The positions at which the checker has refuted guesses, and how often they have made the box double.
#[derive(Default)]
pub struct CounterExamples {
    pub doublings: u32,
    pub points: Vec<Point>,
}

impl CounterExamples {
    /// Repeats an attempt, which guesses and asks the checker. Each counter-example is passed to the next attempt.
    pub fn until_accepted<T>(
        game: &HeapRules,
        attempt: impl Fn(&CounterExamples) -> Option<Result<T, Rejection>>,
    ) -> Option<T> {
        let mut counter_examples = CounterExamples::default();
        loop {
            match attempt(&counter_examples)? {
                Err(Rejection::Induction(numbers) | Rejection::Refuted(numbers)) => {
                    counter_examples.add(game, &numbers)?
                }
                verdict => return verdict.ok(),
            }
        }
    }

    /// Adds the first of the one or two positions in `numbers`. `None` if it is too large, or the box may grow no more.
    fn add(&mut self, game: &HeapRules, numbers: &[Int]) -> Option<()> {
        let mut point = Point::new();
        for number in numbers.iter().take(game.coordinates.len()) {
            let coordinate = i64::try_from(number).ok()?;
            if coordinate >= MAX_COORDINATE {
                return None;
            }
            point.push(coordinate);
        }
        // A box that was too small once may only need a point more. If it fails again, it grows.
        if !self.points.is_empty() {
            self.doublings += 1;
        }
        self.points.push(point);
        if self.doublings > MAX_DOUBLINGS {
            return None;
        }
        Some(())
    }
}

/// Every point whose coordinates run from 0 to below these sizes.
fn cuboid(sizes: &[i64]) -> impl Iterator<Item = Point> {
    (0..sizes.iter().product()).map(move |mut index: i64| {
        let mut point = Point::with_capacity(sizes.len());
        for size in sizes {
            point.push(index % size);
            index /= size;
        }
        point
    })
}

/// For each coordinate, one more than its largest value in a position of the probed cube. `None` if the coordinate is free.
fn probe_bounds(width: usize, is_position: impl Fn(&Point) -> bool) -> Vec<Option<i64>> {
    let probed = PROBED_SIDES[width - 1];
    let mut ends = vec![0; width];
    for point in cuboid(&vec![probed; width]).filter(is_position) {
        for (end, coordinate) in ends.iter_mut().zip(point) {
            *end = (coordinate + 1).max(*end);
        }
    }
    // A coordinate that reaches the last fifth of the cube is taken to go on for ever.
    let bound = |end: i64| {
        if 5 * end > 4 * probed {
            None
        } else {
            Some(end)
        }
    };
    ends.into_iter().map(bound).collect()
}

/// The side of the box: long enough to show periods that the rules' constants set, if the limit on the points allows it.
fn box_side(game: &HeapRules, bounds: &[Option<i64>], doublings: u32) -> i64 {
    let free_count = bounds.iter().filter(|bound| bound.is_none()).count();
    let bounded_points: i64 = bounds.iter().flatten().map(|&end| end.max(1)).product();
    let largest_constant = constants(game).into_iter().max().unwrap_or(0);
    let wanted = match free_count {
        0 | 1 if bounds.len() == 1 => (2 * SIDES[0]).max(8 * largest_constant),
        0 | 1 => SIDES[0].max(8 * largest_constant),
        2 => SIDES[1].max(2 * largest_constant + 8),
        _ => SIDES[free_count - 1],
    };
    let max_points = MAX_POINTS << (2 * doublings);
    (MIN_SIDE..=wanted << doublings)
        .rev()
        .find(|side| side.pow(free_count as u32) * bounded_points <= max_points)
        .unwrap_or(MIN_SIDE)
}

impl SamplePositions {
    /// The positions in the box and the counter-examples, for a game of up to four coordinates.
    pub fn new(game: &HeapRules, counter_examples: &CounterExamples) -> SamplePositions {
        let names = Vec::from_iter(game.names().into_iter().map(String::from));
        let width = game.coordinates.len();
        let domain = game
            .domain
            .as_ref()
            .map(|cond| Slots(names.clone()).test::<i64>(cond));
        let is_position = |point: &Point| {
            domain
                .as_ref()
                .is_none_or(|test| test.holds(point) == Ok(true))
        };

        let bounds = probe_bounds(width, is_position);
        let side = box_side(game, &bounds, counter_examples.doublings);
        let sizes = Vec::from_iter(bounds.iter().map(|bound| bound.unwrap_or(side)));
        let refuting = counter_examples
            .points
            .iter()
            .filter(|point| point.len() == width)
            .cloned();
        let mut points = Vec::from_iter(cuboid(&sizes).chain(refuting).filter(is_position));
        points.sort_by_cached_key(|point| (point.iter().sum::<i64>(), point.clone()));
        points.dedup();
        SamplePositions {
            names,
            points,
            free: bounds.iter().map(Option::is_none).collect(),
            side,
        }
    }

    /// Compiles terms and conditions so that they can be worked out at a point.
    pub fn slots(&self) -> Slots {
        Slots(self.names.clone())
    }

    /// The name of each coordinate, as an expression.
    pub fn coordinates(&self) -> Vec<Expr> {
        self.names.iter().map(|name| Expr::name(name)).collect()
    }

    /// The set of the points that pass the test.
    pub fn such(&self, test: impl FnMut(&Point) -> bool) -> Mask {
        self.points.iter().map(test).collect()
    }

    /// The set of all the points.
    pub fn all(&self) -> Mask {
        self.such(|_| true)
    }

    /// A sample with the same box, and only the points of the set.
    pub fn only(&self, kept: &Mask) -> SamplePositions {
        SamplePositions {
            points: kept
                .indices()
                .map(|index| self.points[index].clone())
                .collect(),
            ..self.clone()
        }
    }

    /// The points at which the condition has a value, and holds.
    pub fn holding(&self, cond: &Cond) -> Mask {
        let test = self.slots().test::<i64>(cond);
        self.such(|point| test.holds(point) == Ok(true))
    }

    /// The value of the expression at each point. `None` if it has no value at some point.
    pub fn values(&self, expr: &Expr) -> Option<Vec<i64>> {
        let term = self.slots().term::<i64>(expr);
        self.points
            .iter()
            .map(|point| term.value(point).ok())
            .collect()
    }

    /// How far out a point lies: its largest free coordinate, or 0 if there is none.
    pub fn extent(&self, point: &Point) -> i64 {
        point
            .iter()
            .zip(&self.free)
            .filter(|(_, free)| **free)
            .map(|(&coordinate, _)| coordinate)
            .max()
            .unwrap_or(0)
    }

    /// The points in the outer two fifths of the box. A set that has no point there seems to be finite.
    pub fn outer_part(&self) -> Mask {
        self.such(|point| 10 * self.extent(point) >= 6 * self.side)
    }

    /// The condition that the position is one of the set's points. `None` if the set is empty.
    pub fn listed(&self, set: &Mask) -> Option<Cond> {
        let coordinates = self.coordinates();
        let points = Vec::from_iter(set.indices().map(|index| &self.points[index]));
        if let [heap] = &coordinates[..]
            && !points.is_empty()
        {
            let heaps = Vec::from_iter(points.iter().map(|point| point[0]));
            return Some(among(heap.clone(), &heaps));
        }
        any(points.iter().map(|point| is_at(&coordinates, point)))
    }
}

/// The condition that each coordinate has the value that it has in the point.
fn is_at(coordinates: &[Expr], point: &Point) -> Cond {
    let equations = coordinates
        .iter()
        .zip(point)
        .map(|(name, &value)| name.clone().is(Relation::Eq, Expr::int(value)));
    Cond::And(equations.collect())
}
