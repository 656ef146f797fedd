//! The strategy for a game in which a move takes up to some share of the heap, such as `take 1..n/2`.

use super::task::{Effort, Fit, Strategy, Task};
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::theorems::maximum::MaximumProof;
use lastmove_check::value::value_at;
use lastmove_check::{
    Claim, Expr, HeapTheorem, Hints, Int, Item, Linear, Op, Shape, Side, Subject,
};
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::ruleset::Ruleset;
use std::collections::BTreeSet;

/// The moves of the heaps below this are counted.
const HEAPS: u32 = 48;
/// Where the rules do not spell out the share, its denominator is looked for up to this.
const MAX_DENOMINATOR: i32 = 12;
/// The share, and what it leaves, must still grow past this heap. Otherwise the values have a period, which says more.
const FAR: u64 = 1 << 40;

struct Shares<'g>(&'g HeapGame);

pub fn strategy(game: &HeapGame) -> Box<dyn Strategy + '_> {
    Box::new(Shares(game))
}

impl Strategy for Shares<'_> {
    fn fit(&self, _: Subject) -> Fit {
        let Shares(game) = self;
        let is_of_one_heap =
            game.width() == 1 && game.setup.open.is_empty() && game.setup.domain.is_none();
        if is_of_one_heap
            && !game.is_subtraction()
            && game.has_values()
            && game.shape == Shape::Other
            && !game.normal.splits()
        {
            Fit::Possible
        } else {
            Fit::Aside
        }
    }

    fn attempt(&mut self, task: &Task, pace: &Pace) -> Result<HeapTheorem> {
        let no_share =
            || Error::undecided("No pattern proved: no move takes up to a share of the heap");
        let counts = most_taken(self.0, pace)?.ok_or_else(no_share)?;
        let fits = |most: &Expr| {
            (0..HEAPS).all(|heap| value_at(most, heap) == Ok(counts[heap as usize].into()))
        };
        let most = candidates(self.0)
            .into_iter()
            .find(fits)
            .filter(grows_with_its_rest)
            .ok_or_else(no_share)?;
        let proof = Hints::Maximum(MaximumProof { most });
        task.certify(Claim::Described { of: task.of }, proof, Effort::Small, pace)
    }
}

fn grows_with_its_rest(most: &Expr) -> bool {
    let gain = value_at(most, 2 * FAR)
        .ok()
        .zip(value_at(most, FAR).ok())
        .map(|(later, earlier)| later - earlier);
    gain.is_some_and(|gain| gain > Int::ZERO && gain < FAR.into())
}

/// The most that a move takes from each small heap. `None` unless each smaller amount may be taken too.
fn most_taken(game: &HeapGame, pace: &Pace) -> Result<Option<Vec<usize>>> {
    let mut generator = game.generator()?;
    let mut counts = Vec::new();
    for heap in (0..HEAPS).map(Int::from) {
        let mut amounts = BTreeSet::new();
        generator.each(
            std::slice::from_ref(&heap),
            Side::Left,
            pace,
            &mut |option| {
                amounts.insert(&heap - option.numbers.iter().sum::<Int>());
                Ok(amounts.len() <= HEAPS as usize)
            },
        )?;
        if !amounts
            .iter()
            .cloned()
            .eq((1..=amounts.len()).map(Int::from))
        {
            return Ok(None);
        }
        counts.push(amounts.len());
    }
    Ok(Some(counts))
}

/// The upper ends that the rules write, and then small fractions of the heap. Each is also cut off at 0 and at the heap.
fn candidates(game: &HeapGame) -> Vec<Expr> {
    let mut shares = Vec::new();
    for (_, rule) in &game.normal.moves {
        if let Some((items, _)) = rule.amounts(game.heap())
            && let [Item::Range(_, Some(most))] = &items[..]
        {
            shares.push(most.clone());
        }
    }
    for denominator in 2..=MAX_DENOMINATOR {
        for numerator in 1..denominator {
            for offset in -denominator..=denominator {
                let form = Linear::name(game.heap())
                    .times(numerator)
                    .plus(offset, &Linear::number(1));
                shares.push(form.expr().op(Op::Div, Expr::int(denominator)));
            }
        }
    }
    let cut_off = |share: Expr| {
        let from_zero = share.clone().op(Op::Max, Expr::int(0));
        [
            share.clone(),
            from_zero,
            share.op(Op::Min, Expr::name(game.heap())),
        ]
    };
    shares.into_iter().flat_map(cut_off).collect()
}
