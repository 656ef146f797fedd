//! Puts together the guesses for one thesis: the positions without a move, the reasons and the strategy.
//!
//! A thesis gives either the losing positions or the nim-value. Its reasons say why no move joins two losing positions, or
//! two of one value. Its strategy gives a move from each other position to a losing one, or to each smaller value.

use super::mask::Mask;
use super::positions::{CounterExamples, Point, SamplePositions};
use super::rules::{each_option, xor_over};
use super::strategy::{self, StrategyProblem};
use super::targets::TargetStyle;
use super::tidy::cond_length;
use super::{hypothesis, reasons};
use lastmove_base::pace::Pace;
use lastmove_check::argument::{Case, Lemma, Thesis};
use lastmove_check::{Cond, Convention, Digits, Expr, HeapRules, Op, Side, VALUE};
use lastmove_rules::heaps::moves::Moves;
use rustc_hash::{FxHashMap, FxHashSet};

/// A longer account of the positions without a move is left out, unless it is needed.
const MAX_STUCK_LENGTH: usize = 24;
/// Up to so many losing positions, the strategy names the one to move to. That takes a case for each.
const MAX_NAMED_POSITIONS: usize = 14;
/// A strategy of named positions with so few cases is not worth a search for formulas.
const FEW_CASES: usize = 6;
/// The size of the sample for a game with splits, whose moves are many.
const SPLIT_POINTS: usize = 72;
/// The most pairs of a position and a smaller value. Each is a point of the search for a strategy.
const MAX_PAIRS: usize = 2500;
/// A longer condition takes longer to work out than to look up, so its results are remembered.
const MAX_QUICK_LENGTH: usize = 12;
/// Where any move will do, only so many of the smallest and of the largest options are kept. The largest steps and the
/// smallest are the ones with short formulas.
const SMALLEST_OPTIONS: usize = 12;
const LARGEST_OPTIONS: usize = 20;

/// What a lemma is to show, and how.
pub struct LemmaGoal<'a> {
    pub game: &'a HeapRules,
    pub side: Side,
    /// That of the player to move, and that of the player who moves next.
    pub theses: [&'a Thesis; 2],
    /// Whether a move is also due from the value 0 to the value 1, as in a misère sum.
    pub climbs: bool,
    /// Whether moves are best said as constant amounts.
    pub by_amounts: bool,
    /// As [`Lemma::as_place`].
    pub as_place: bool,
}

/// A guessed strategy, and what was learnt on the way to it.
struct FoundStrategy {
    cases: Vec<Case>,
    /// As [`Lemma::mirrored`].
    mirrored: bool,
    /// The points that have a move.
    movable: Mask,
}

/// A lemma that holds on the sample positions, if one is found.
pub fn guess(goal: &LemmaGoal, counter_examples: &CounterExamples, pace: &Pace) -> Option<Lemma> {
    let game = goal.game;
    let [thesis, next_thesis] = goal.theses;
    let sample = sample_for(game, counter_examples)?;
    let reasons = reasons::find(game, goal.side, &sample, thesis, next_thesis, pace)?;
    let strategy = match (thesis, next_thesis) {
        (Thesis::Losing(losing), Thesis::Losing(next_losing)) => {
            strategy_for_outcomes(goal, &sample, losing, next_losing, pace)?
        }
        (Thesis::Value(formula), _) | (_, Thesis::Value(formula)) => {
            strategy_for_values(goal, &sample, formula, pace)?
        }
    };

    let stuck_points = sample.all().without(&strategy.movable);
    let is_simple =
        |cond: &Cond| cond_length(cond) <= MAX_STUCK_LENGTH && Digits::of_cond(cond).is_none();
    let stuck = hypothesis::describe(game, &sample, &stuck_points, Digits::Base(2), pace)
        .filter(|cond| goal.climbs || is_simple(cond));
    Some(Lemma {
        thesis: thesis.clone(),
        stuck,
        reasons,
        strategy: strategy.cases,
        mirrored: strategy.mirrored,
        landings: Vec::new(),
        allowances: Vec::new(),
        facts: Vec::new(),
        repeats: None,
        as_place: goal.as_place,
    })
}

/// The usual sample or, for a game with splits, only its smallest points.
fn sample_for(game: &HeapRules, counter_examples: &CounterExamples) -> Option<SamplePositions> {
    let mut sample = SamplePositions::new(game, counter_examples);
    let max_points = SPLIT_POINTS << counter_examples.doublings;
    if game.splits() && sample.points.len() > max_points {
        sample.points.truncate(max_points);
        sample.side = side_around(&sample, &sample.points)?;
    }
    Some(sample)
}

/// The side of the least box that holds these points of the sample. `None` if there is none.
fn side_around(sample: &SamplePositions, points: &[Point]) -> Option<i64> {
    points.iter().map(|point| sample.extent(point) + 1).max()
}

struct Options {
    /// For each point, its options that passed the test, ascending.
    kept: Vec<Vec<Point>>,
    /// The points that have any move.
    movable: Mask,
}

/// Lists the options of each point, and keeps those that pass the test, which is also given the point's index.
fn list_options(
    game: &HeapRules,
    side: Side,
    sample: &SamplePositions,
    mut test: impl FnMut(usize, &[i64]) -> bool,
    pace: &Pace,
) -> Option<Options> {
    let mut moves = Moves::of(game);
    let mut kept = Vec::new();
    let mut movable = Mask::none(sample.points.len());
    for (index, point) in sample.points.iter().enumerate() {
        let mut options = Vec::new();
        let has_move = each_option(&mut moves, point, side, pace, |option| {
            if test(index, option) {
                options.push(option.to_vec());
            }
        })?;
        if has_move {
            movable.insert(index);
        }
        options.sort_unstable();
        options.dedup();
        kept.push(options);
    }
    Some(Options { kept, movable })
}

/// For each point that is not lost, its options of one heap at which the next player loses.
fn winning_options(
    goal: &LemmaGoal,
    sample: &SamplePositions,
    lost: &Mask,
    next_losing: &Cond,
    pace: &Pace,
) -> Option<Options> {
    let test = sample.slots().test::<i64>(next_losing);
    let is_slow =
        Digits::of_cond(next_losing).is_some() || cond_length(next_losing) > MAX_QUICK_LENGTH;
    let mut remembered: FxHashMap<Point, bool> = FxHashMap::default();
    let is_winning = |index: usize, option: &[i64]| {
        if lost.has(index) || option.len() != sample.names.len() {
            return !lost.has(index)
                && option.is_empty()
                && goal.game.convention == Convention::Normal;
        }
        if let Some(&loses) = remembered.get(option) {
            return loses;
        }
        let loses = test.holds(option) == Ok(true);
        if is_slow {
            remembered.insert(option.to_vec(), loses);
        }
        loses
    };
    list_options(goal.game, goal.side, sample, is_winning, pace)
}

/// Whether there are two coordinates and some winning moves, and those look the same with the coordinates swapped.
fn is_symmetric(sample: &SamplePositions, wins: &[Vec<Point>]) -> bool {
    if sample.names.len() != 2 {
        return false;
    }
    let mut moves = FxHashSet::default();
    for (from, options) in sample.points.iter().zip(wins) {
        moves.extend(options.iter().map(|to| (from, to)));
    }
    let swapped = |point: &Point| Vec::from_iter(point.iter().rev().copied());
    // The mirror image of a counter-example beyond the box need not be in the sample.
    let has_mirror_image = |(from, to): &(&Point, &Point)| {
        sample.extent(from) >= sample.side || moves.contains(&(&swapped(from), &swapped(to)))
    };
    !moves.is_empty() && moves.iter().all(has_mirror_image)
}

/// The search for moves to the positions that the next player loses.
struct WinningMoveSearch<'a> {
    goal: &'a LemmaGoal<'a>,
    sample: &'a SamplePositions,
    /// For each point, what its winning moves leave.
    wins: &'a [Vec<Point>],
    /// Where the player to move loses, and where the next one does.
    hypothesis: &'a [Cond],
    /// Whether the positions to move to are few enough to be named.
    has_few_targets: bool,
}

impl WinningMoveSearch<'_> {
    /// A strategy for the points of `due`, with its targets in this style.
    fn in_style(&self, due: &Mask, style: TargetStyle, pace: &Pace) -> Option<Vec<Case>> {
        let wins = Vec::from_iter(due.indices().map(|index| self.wins[index].clone()));
        let problem = StrategyProblem {
            game: self.goal.game,
            side: self.goal.side,
            sample: &self.sample.only(due),
            wins: &wins,
            hypothesis: self.hypothesis,
            terms: &[],
            style,
        };
        strategy::find(&problem, pace)
    }

    /// A strategy for the points of `due`, in the style that is easiest to check.
    fn in_best_style(&self, due: &Mask, pace: &Pace) -> Option<Vec<Case>> {
        if self.goal.by_amounts {
            return self.in_style(due, TargetStyle::Amounts, pace);
        }
        if !self.has_few_targets {
            return self.in_style(due, TargetStyle::Any, pace);
        }
        // Named positions are the easiest to check, unless formulas need far fewer cases.
        let Some(named) = self.in_style(due, TargetStyle::Positions, pace) else {
            return self.in_style(due, TargetStyle::Any, pace);
        };
        if named.len() > FEW_CASES
            && let Some(formulas) = self.in_style(due, TargetStyle::Any, pace)
            && 2 * formulas.len() <= named.len()
        {
            return Some(formulas);
        }
        Some(named)
    }
}

/// A strategy that moves from each won position with a move to one that the next player loses.
fn strategy_for_outcomes(
    goal: &LemmaGoal,
    sample: &SamplePositions,
    losing: &Cond,
    next_losing: &Cond,
    pace: &Pace,
) -> Option<FoundStrategy> {
    let lost = sample.holding(losing);
    let Options {
        kept: wins,
        movable,
    } = winning_options(goal, sample, &lost, next_losing, pace)?;
    let due = movable.without(&lost);
    let targets = sample.holding(next_losing);
    let search = WinningMoveSearch {
        goal,
        sample,
        wins: &wins,
        hypothesis: &[losing.clone(), next_losing.clone()],
        has_few_targets: targets.count() <= MAX_NAMED_POSITIONS
            && !targets.meets(&sample.outer_part()),
    };
    let found = |cases, mirrored| FoundStrategy {
        cases,
        mirrored,
        movable,
    };

    // Where the game looks the same with its two coordinates swapped, half of it is enough.
    if is_symmetric(sample, &wins) {
        let ordered = due.and(&sample.such(|point| point[0] <= point[1]));
        if let Some(half) = search.in_best_style(&ordered, pace) {
            if half.len() <= 1
                && let Some(whole) = search.in_best_style(&due, pace)
                && whole.len() == 1
            {
                return Some(found(whole, false));
            }
            return Some(found(half, true));
        }
    }
    Some(found(search.in_best_style(&due, pace)?, false))
}

/// Cases that give any move at all, from each position that meets the condition.
pub fn some_move(game: &HeapRules, side: Side, from: &Cond, pace: &Pace) -> Option<Vec<Case>> {
    let sample = SamplePositions::new(game, &CounterExamples::default());
    let sample = sample.only(&sample.holding(from));
    let mut wins = list_options(game, side, &sample, |_, _| true, pace)?.kept;
    for options in &mut wins {
        if options.len() > SMALLEST_OPTIONS + LARGEST_OPTIONS {
            options.drain(SMALLEST_OPTIONS..options.len() - LARGEST_OPTIONS);
        }
    }
    let problem = StrategyProblem {
        game,
        side,
        sample: &sample,
        wins: &wins,
        hypothesis: &[],
        terms: &[],
        style: TargetStyle::Any,
    };
    strategy::find(&problem, pace)
}

/// A strategy that moves from each position to each smaller nim-value. The wanted value counts as one more coordinate.
fn strategy_for_values(
    goal: &LemmaGoal,
    sample: &SamplePositions,
    formula: &Expr,
    pace: &Pace,
) -> Option<FoundStrategy> {
    let term = sample.slots().term::<i64>(formula);
    let values = sample.values(formula)?;
    let used = points_within_max_pairs(&values);
    let options = list_options(goal.game, goal.side, sample, |index, _| index < used, pace)?;

    let mut points = Vec::new();
    let mut wins = Vec::new();
    for (index, point) in sample.points[..used].iter().enumerate() {
        let mut by_value: FxHashMap<i64, Vec<Point>> = FxHashMap::default();
        for option in &options.kept[index] {
            let value = xor_over(&term, option, sample.names.len())?;
            by_value.entry(value).or_default().push(option.clone());
        }
        let must_climb = goal.climbs && values[index] == 0 && options.movable.has(index);
        let wanted_values = if must_climb { 1..2 } else { 0..values[index] };
        for wanted in wanted_values.filter(|wanted| !goal.as_place || wanted.count_ones() == 1) {
            points.push([&point[..], &[wanted]].concat());
            let mut reaching = by_value.remove(&wanted)?;
            reaching.sort_by_key(|heaps| (heaps.len(), heaps.iter().copied().min()));
            wins.push(reaching);
        }
    }

    let largest_value = values.iter().max();
    let values_grow = largest_value.is_some_and(|&largest| 4 * largest > sample.side);
    let side = side_around(sample, &sample.points[..used]).unwrap_or(0);
    let pairs = SamplePositions {
        names: [&sample.names[..], &[VALUE.into()]].concat(),
        points,
        free: [&sample.free[..], &[values_grow]].concat(),
        side: side.min(sample.side),
    };
    let problem = StrategyProblem {
        game: goal.game,
        side: goal.side,
        sample: &pairs,
        wins: &wins,
        hypothesis: &[],
        terms: &terms_with_value(goal.game, sample, formula, values_grow),
        style: if goal.by_amounts {
            TargetStyle::Amounts
        } else {
            TargetStyle::Any
        },
    };
    Some(FoundStrategy {
        cases: strategy::find(&problem, pace)?,
        mirrored: false,
        movable: options.movable,
    })
}

/// How many of the first points, which have these nim-values, give at most [`MAX_PAIRS`] pairs with a smaller value.
fn points_within_max_pairs(values: &[i64]) -> usize {
    let mut pairs = 0;
    for (index, &value) in values.iter().enumerate() {
        pairs += value as usize;
        if pairs > MAX_PAIRS {
            return index;
        }
    }
    values.len()
}

/// Terms in the nim-value's formula and the wanted value, from which a move to that value may be built.
fn terms_with_value(
    game: &HeapRules,
    sample: &SamplePositions,
    formula: &Expr,
    values_grow: bool,
) -> Vec<Expr> {
    let wanted = Expr::name(VALUE);
    let mut terms = vec![
        formula.clone(),
        wanted.clone().op(Op::Div, Expr::int(2)),
        formula.clone().op(Op::Sub, wanted.clone()),
    ];
    if values_grow {
        for name in sample.coordinates() {
            terms.push(Expr::int(2).op(Op::Mul, name).op(Op::Sub, wanted.clone()));
        }
    }
    if sample.names.len() == 1 {
        terms.push(formula.substitute(&game.names(), &[wanted]));
    }
    terms
}
