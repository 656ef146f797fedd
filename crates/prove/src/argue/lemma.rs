//! Puts together the guesses for one thesis: the positions without a move, the reasons and the strategy.

use super::cloud::{Cloud, Lessons, Point, each_option, xor_over};
use super::mask::Mask;
use super::strategy::{self, Demand};
use super::targets::Manner;
use super::tidy::cond_length;
use super::{hypothesis, reasons};
use lastmove_base::pace::Pace;
use lastmove_check::argument::{Case, Lemma, Thesis};
use lastmove_check::{Cond, Digits, Expr, HeapRules, Op, Side, VALUE};
use lastmove_rules::heaps::moves::Moves;
use rustc_hash::{FxHashMap, FxHashSet};

/// A longer account of the positions without a move is left out, unless it is needed.
const MAX_STUCK: usize = 24;
/// Up to so many losing positions, the strategy names the one to move to.
const MAX_GOALS: usize = 14;
const FEW_CASES: usize = 6;
/// Of a game with splits, whose moves are many.
const SPLIT_POINTS: usize = 72;
/// Of the pairs of a position and a smaller value.
const MAX_PAIRS: usize = 2500;

pub struct Brief<'a> {
    pub game: &'a HeapRules,
    pub side: Side,
    /// The player's own, and that of the player who moves next.
    pub theses: [&'a Thesis; 2],
    /// Whether a move is also due from the value 0 to the value 1, as in a misère sum.
    pub climbs: bool,
    /// Whether moves are best said as constant amounts.
    pub by_amounts: bool,
}

pub fn guess(brief: &Brief, lessons: &Lessons, pace: &Pace) -> Option<Lemma> {
    let Brief {
        game,
        side,
        theses,
        climbs,
        ..
    } = *brief;
    let mut cloud = Cloud::new(game, lessons);
    if game.splits() && cloud.points.len() > SPLIT_POINTS << lessons.doublings {
        cloud.points.truncate(SPLIT_POINTS << lessons.doublings);
        cloud.side = cloud
            .points
            .iter()
            .map(|point| cloud.reach(point) + 1)
            .max()?;
    }
    let reasons = reasons::find(game, side, &cloud, theses, pace)?;
    let (strategy, mirrored, movable) = match theses {
        [Thesis::Losing(own), Thesis::Losing(next)] => to_losing(brief, &cloud, own, next, pace)?,
        [Thesis::Value(value), _] | [_, Thesis::Value(value)] => {
            to_values(brief, &cloud, value, pace)?
        }
    };
    let stuck = hypothesis::describe(
        game,
        &cloud,
        &cloud.all().without(&movable),
        Digits::Base(2),
        pace,
    );
    let stuck = stuck.filter(|cond| {
        climbs || (cond_length(cond) <= MAX_STUCK && Digits::of_cond(cond).is_none())
    });
    Some(Lemma {
        thesis: theses[0].clone(),
        stuck,
        reasons,
        strategy,
        mirrored,
    })
}

/// The strategy, whether it is mirrored, and the points that have a move.
type Playbook = (Vec<Case>, bool, Mask);

/// For each point, what those of its moves leave that pass the test. Also the points that have any move.
fn options(
    brief: &Brief,
    cloud: &Cloud,
    mut test: impl FnMut(usize, &[i64]) -> bool,
    pace: &Pace,
) -> Option<(Vec<Vec<Point>>, Mask)> {
    let (mut moves, mut all, mut movable) = (Moves::of(brief.game), Vec::new(), Vec::new());
    for (index, point) in cloud.points.iter().enumerate() {
        let mut own = Vec::new();
        movable.push(each_option(&mut moves, point, brief.side, pace, |heaps| {
            own.extend(test(index, heaps).then(|| heaps.to_vec()))
        })?);
        own.sort_unstable();
        own.dedup();
        all.push(own);
    }
    Some((all, movable.into_iter().collect()))
}

fn to_losing(
    brief: &Brief,
    cloud: &Cloud,
    own: &Cond,
    next: &Cond,
    pace: &Pace,
) -> Option<Playbook> {
    let (test, mut known) = (
        cloud.slots().test::<i64>(next),
        FxHashMap::<Point, bool>::default(),
    );
    let (lost, is_slow) = (
        cloud.holding(own),
        Digits::of_cond(next).is_some() || cond_length(next) > 12,
    );
    let is_goal = |index: usize, heap: &[i64]| match known.get(heap) {
        _ if lost.has(index) || heap.len() != cloud.names.len() => false,
        Some(&loses) => loses,
        None if is_slow => *known
            .entry(heap.to_vec())
            .or_insert(test.holds(heap) == Ok(true)),
        None => test.holds(heap) == Ok(true),
    };
    let (wins, movable) = options(brief, cloud, is_goal, pace)?;
    let due = movable.without(&lost);
    // Where the game looks the same with its two coordinates swapped, half of it is enough.
    let moves = FxHashSet::from_iter(
        cloud
            .points
            .iter()
            .zip(&wins)
            .flat_map(|(from, all)| all.iter().map(move |to| (from, to))),
    );
    let swapped = |point: &Point| Vec::from_iter(point.iter().rev().copied());
    let has_mirror = |(from, to): &(&Point, &Point)| {
        cloud.reach(from) >= cloud.side || moves.contains(&(&swapped(from), &swapped(to)))
    };
    let mirrored = cloud.names.len() == 2 && !moves.is_empty() && moves.iter().all(has_mirror);
    let search = |due: &Mask, manner: Manner| {
        let (wins, hypothesis) = (
            Vec::from_iter(due.indices().map(|index| wins[index].clone())),
            [own.clone(), next.clone()],
        );
        let Brief { game, side, .. } = *brief;
        strategy::find(
            &Demand {
                game,
                side,
                cloud: &cloud.only(due),
                wins: &wins,
                hypothesis: &hypothesis,
                terms: &[],
                manner,
            },
            pace,
        )
    };
    let goals = cloud.holding(next);
    let plan = |due: &Mask| match (
        brief.by_amounts,
        goals.count() <= MAX_GOALS && !goals.meets(&cloud.far()),
    ) {
        (true, _) => search(due, Manner::Amounts),
        (_, false) => search(due, Manner::Any),
        // Named positions are the easiest to check, unless formulas need far fewer cases.
        (_, true) => match search(due, Manner::Positions) {
            Some(named) if named.len() <= FEW_CASES => Some(named),
            Some(named) => Some(
                search(due, Manner::Any)
                    .filter(|cases| 2 * cases.len() <= named.len())
                    .unwrap_or(named),
            ),
            None => search(due, Manner::Any),
        },
    };
    let half = if mirrored {
        plan(&due.and(&cloud.such(|point| point[0] <= point[1])))
    } else {
        None
    };
    match half {
        Some(half) if half.len() > 1 => Some((half, true, movable)),
        Some(half) => match plan(&due) {
            Some(whole) if whole.len() == 1 => Some((whole, false, movable)),
            _ => Some((half, true, movable)),
        },
        None => Some((plan(&due)?, false, movable)),
    }
}

/// Any move at all, from each position that meets the condition.
pub fn some_move(game: &HeapRules, side: Side, from: &Cond, pace: &Pace) -> Option<Vec<Case>> {
    let (cloud, thesis) = (
        Cloud::new(game, &Lessons::default()),
        Thesis::Losing(from.clone()),
    );
    let (cloud, brief) = (
        cloud.only(&cloud.holding(from)),
        Brief {
            game,
            side,
            theses: [&thesis; 2],
            climbs: false,
            by_amounts: false,
        },
    );
    let (mut wins, _) = options(&brief, &cloud, |_, _| true, pace)?;
    // The smallest steps and the largest are the ones with short formulas.
    wins.iter_mut()
        .filter(|own| own.len() > 32)
        .for_each(|own| drop(own.drain(12..own.len() - 20)));
    strategy::find(
        &Demand {
            game,
            cloud: &cloud,
            wins: &wins,
            hypothesis: &[],
            terms: &[],
            side,
            manner: Manner::Any,
        },
        pace,
    )
}

/// The value that is wanted counts as one more coordinate.
fn to_values(brief: &Brief, cloud: &Cloud, formula: &Expr, pace: &Pace) -> Option<Playbook> {
    let (term, own, width) = (
        cloud.slots().term::<i64>(formula),
        cloud.values(formula)?,
        cloud.names.len(),
    );
    let so_far = own.iter().scan(0, |pairs, value| {
        *pairs += *value as usize;
        Some(*pairs)
    });
    let count = so_far.take_while(|&pairs| pairs <= MAX_PAIRS).count();
    let (options, movable) = options(brief, cloud, |index, _| index < count, pace)?;
    let (mut points, mut wins) = (Vec::new(), Vec::new());
    for (index, point) in cloud.points[..count].iter().enumerate() {
        let mut by_value: FxHashMap<i64, Vec<Point>> = FxHashMap::default();
        for option in &options[index] {
            let total = xor_over(&term, option, width)?;
            by_value.entry(total).or_default().push(option.clone());
        }
        let climb = (brief.climbs && own[index] == 0 && movable.has(index)).then_some(1);
        for value in (0..own[index]).chain(climb) {
            points.push([&point[..], &[value]].concat());
            let mut moves = by_value.remove(&value)?;
            moves.sort_by_key(|heaps| (heaps.len(), heaps.iter().copied().min()));
            wins.push(moves);
        }
    }
    let side = cloud.points[..count]
        .iter()
        .map(|point| cloud.reach(point) + 1)
        .max()
        .unwrap_or(0)
        .min(cloud.side);
    let grows = own.iter().max().is_some_and(|&most| 4 * most > cloud.side);
    let (names, free) = (
        [&cloud.names[..], &[VALUE.into()]].concat(),
        [&cloud.free[..], &[grows]].concat(),
    );
    let value = Expr::name(VALUE);
    let mut terms = vec![
        formula.clone(),
        value.clone().op(Op::Div, Expr::int(2)),
        formula.clone().op(Op::Sub, value.clone()),
    ];
    terms.extend(
        cloud
            .here()
            .into_iter()
            .map(|x| Expr::int(2).op(Op::Mul, x).op(Op::Sub, value.clone()))
            .filter(|_| grows),
    );
    terms.extend((width == 1).then(|| formula.substitute(&brief.game.names(), &[value])));
    let wanted = Demand {
        game: brief.game,
        cloud: &Cloud {
            names,
            points,
            free,
            side,
        },
        wins: &wins,
        hypothesis: &[],
        terms: &terms,
        side: brief.side,
        manner: if brief.by_amounts {
            Manner::Amounts
        } else {
            Manner::Any
        },
    };
    Some((strategy::find(&wanted, pace)?, false, movable))
}
