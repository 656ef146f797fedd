//! The smallest positions of a game on heaps, with all their moves.

use super::LemmaSearch;
use crate::argue::positions::{CounterExamples, Point, SamplePositions};
use crate::argue::rules::each_option;
use lastmove_base::pace::Pace;
use lastmove_check::{Expr, HeapRules, Rank, Side};
use lastmove_rules::heaps::moves::Moves;

/// For one to four coordinates, how many positions are taken. That gives each coordinate at least about a dozen values.
const POINTS: [usize; 4] = [40, 200, 450, 700];
/// A game with more moves than this among those is too wide for a short argument.
const MAX_MOVES: usize = 60_000;

/// The heaps that a move leaves.
pub type Leaving = Vec<Point>;

pub struct HeapSample {
    /// With its open parameters as coordinates.
    pub game: HeapRules,
    pub positions: SamplePositions,
    /// For each position, what each move leaves.
    pub options: Vec<Vec<Leaving>>,
    /// One that each of those moves lowers.
    pub measure: Vec<Rank>,
    moves: Moves<i64>,
}

impl HeapSample {
    /// `None` unless the game is impartial, automata cover its moves, and a simple measure shows that it ends.
    pub fn new(search: &LemmaSearch, pace: &Pace) -> Option<HeapSample> {
        let game = search.normal.as_heaps()?.lifted().ok()?;
        if game.partizan
            || game
                .moves
                .iter()
                .any(|(_, rule)| rule.target.plain_states().is_none())
        {
            return None;
        }
        let count = *POINTS.get(game.coordinates.len() - 1)?;
        let mut positions = SamplePositions::new(&game, &CounterExamples::default());
        positions.points.truncate(count);
        positions.side = positions
            .points
            .iter()
            .map(|point| positions.extent(point) + 1)
            .max()?;
        let mut sample = HeapSample {
            moves: Moves::of(&game),
            game,
            positions,
            options: Vec::new(),
            measure: Vec::new(),
        };
        let mut moves = 0;
        for point in sample.positions.points.clone() {
            let options = sample.options_of(&point, pace)?;
            moves += options.len();
            if moves > MAX_MOVES {
                return None;
            }
            sample.options.push(options);
        }
        sample.measure = sample.measure(search.tree.position.len())?;
        Some(sample)
    }

    /// What each move from any position leaves, once each.
    pub fn options_of(&mut self, point: &Point, pace: &Pace) -> Option<Vec<Leaving>> {
        let mut options: Vec<Leaving> = Vec::new();
        each_option(&mut self.moves, point, Side::Left, pace, |heaps| {
            options.push(heaps.chunks(point.len()).map(<[i64]>::to_vec).collect())
        })?;
        options.sort_unstable();
        options.dedup();
        Some(options)
    }

    /// The sum of the first `width` coordinates, one of them, or one and then the sum, if each move lowers that.
    fn measure(&self, width: usize) -> Option<Vec<Rank>> {
        let weights = |has: &dyn Fn(usize) -> bool| {
            Vec::from_iter(
                (0..=self.game.coordinates.len()).map(|axis| i32::from(axis < width && has(axis))),
            )
        };
        let sum = weights(&|_| true);
        let single = Vec::from_iter((0..width).map(|chosen| weights(&|axis| axis == chosen)));
        let mut measures = vec![vec![sum.clone()]];
        measures.extend(single.iter().map(|rank| vec![rank.clone()]));
        measures.extend(single.iter().flat_map(|rank| {
            [
                vec![rank.clone(), sum.clone()],
                vec![sum.clone(), rank.clone()],
            ]
        }));
        let at = |measure: &[Vec<i32>], point: &Point| -> Vec<i64> {
            measure
                .iter()
                .map(|rank| {
                    rank.iter()
                        .zip(point)
                        .map(|(&weight, size)| i64::from(weight).saturating_mul(*size))
                        .fold(0, i64::saturating_add)
                })
                .collect()
        };
        let falls = |measure: &Vec<Vec<i32>>| {
            let mut moves = self.positions.points.iter().zip(&self.options);
            moves.all(|(point, options)| {
                options
                    .iter()
                    .flatten()
                    .all(|heap| at(measure, heap) < at(measure, point))
            })
        };
        Some(
            measures
                .into_iter()
                .find(falls)?
                .into_iter()
                .map(Rank::Weights)
                .collect(),
        )
    }

    /// The value of an expression at any position.
    pub fn evaluator(&self, expr: &Expr) -> impl Fn(&Point) -> Option<i64> + use<> {
        let term = self.positions.slots().term::<i64>(expr);
        move |point| term.value(point).ok()
    }
}
