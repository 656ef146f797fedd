//! The winning moves of Nim, of misère Nim and of Moore's Nim: for heaps whose sizes are known, and as formulas.

use super::loop_names;
use lastmove_check::argument::{Case, sum};
use lastmove_check::int::{bits, has_bit};
use lastmove_check::lemmas::nim::local::LocalGame;
use lastmove_check::lemmas::nim::{Counted, NimProof, goal};
use lastmove_check::{Cond, Convention, Expr, Int, Limits, Meter, Normal, Op, Relation::*};

/// The heaps to lower in order to win, by their indices, each with its new size. It is empty if no lowering wins.
pub fn goals(heaps: &[Int], width: usize, convention: Convention) -> Vec<(usize, Int)> {
    if width > 1 {
        return mend_columns(heaps, width);
    }
    let xor = heaps.iter().fold(Int::ZERO, |xor, heap| xor ^ heap);
    let big = heaps.iter().filter(|&heap| *heap > Int::ONE).count();
    let lowered = heaps.iter().enumerate().find_map(|(index, heap)| {
        let is_endgame = convention == Convention::Misere && big == usize::from(*heap > Int::ONE);
        let size = &xor ^ heap ^ Int::from(u8::from(is_endgame));
        (size < *heap).then_some((index, size))
    });
    Vec::from_iter(lowered)
}

/// Moore's move: from the top, gives each binary place a multiple of `width + 1` ones.
fn mend_columns(heaps: &[Int], width: usize) -> Vec<(usize, Int)> {
    // The heaps that have lost a 1, with their digits so far.
    let mut free: Vec<(usize, Int)> = Vec::new();
    for place in (0..heaps.iter().map(bits).max().unwrap_or(0)).rev() {
        let is_fixed_one = |&index: &usize| {
            has_bit(&heaps[index], place) && free.iter().all(|(freed, _)| *freed != index)
        };
        let ones = Vec::from_iter((0..heaps.len()).filter(is_fixed_one));
        let extra = ones.len() % (width + 1);
        if extra + free.len() > width {
            free.iter_mut()
                .take(width + 1 - extra)
                .for_each(|(_, size)| *size += Int::ONE << place);
        } else {
            free.extend(
                ones[..extra]
                    .iter()
                    .map(|&index| (index, &heaps[index] >> (place + 1) << (place + 1))),
            );
        }
    }
    free
}

/// Moore's move where all heaps but one may fall. The losing heaps are then all equal, so each falls to the smallest.
fn levelling(game: &Normal, proof: &NimProof) -> Option<Case> {
    let heaps = game.here();
    if proof.counted != Counted::Numbers(heaps.clone()) || proof.width + 1 != heaps.len() {
        return None;
    }
    let smallest = heaps
        .iter()
        .cloned()
        .reduce(|least, heap| least.op(Op::Min, heap))?;
    Some(Case {
        when: None,
        to: vec![vec![smallest; heaps.len()]],
        by: Vec::new(),
    })
}

/// For a game on heaps in which no counted heap rises from 0: the strategy as formulas, if it has them.
pub fn cases(game: &Normal, proof: &NimProof) -> Option<Vec<Case>> {
    if proof.width > 1 {
        return levelling(game, proof).map(|case| vec![case]);
    }
    let (Counted::Numbers(heaps), 1, []) = (&proof.counted, proof.width, &proof.climbs[..]) else {
        return None;
    };
    let local = LocalGame::new(game, &proof.counted, 1, &Meter::new(Limits::default())).ok()?;
    let mut cases = Vec::new();
    for lowering in &proof.lowerings {
        let at = lowering.at[0];
        let rule = &local.rules.moves[lowering.rule];
        let to = Vec::from_iter(
            rule.numbers
                .iter()
                .map(|number| number.substitute(&loop_names(rule), &lowering.values)),
        );
        let others = [&heaps[..at], &heaps[at + 1..]].concat();
        let xor = sum::xor(&others);
        let mut goals = vec![(None, xor.clone())];
        if game.convention == Convention::Misere {
            let largest = others
                .into_iter()
                .reduce(|most, heap| most.op(Op::Max, heap))
                .unwrap_or(Expr::int(0));
            goals = vec![
                (Some(largest.clone().is(Ge, Expr::int(2))), xor.clone()),
                (
                    Some(largest.is(Le, Expr::int(1))),
                    Expr::int(1).op(Op::Sub, xor),
                ),
            ];
        }
        for (guard, size) in goals {
            let is_lower = size.clone().is(Lt, heaps[at].clone());
            let when = Cond::all(
                guard
                    .into_iter()
                    .chain([is_lower])
                    .chain(lowering.when.clone()),
            );
            cases.push(
                Case {
                    when,
                    to: vec![to.clone()],
                    by: Vec::new(),
                }
                .substitute(&[&goal(0)], &[size]),
            );
        }
    }
    Some(cases)
}
