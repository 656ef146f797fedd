//! Reads each sentence of a verified argument with the naive interpreter, on small positions.

use super::{Heap, Naive, Names, holds, number};
use lastmove_check::argument::{Case, Effect, Lemma, Reason, Thesis, Why, sum};
use lastmove_check::{Cond, Expr, HeapTheorem, Side, Tree, VALUE};

fn positions(naive: &Naive) -> Vec<Heap> {
    let width = naive.game.position.len() as u32;
    let size: i128 = [0, 40, 10, 5, 3][width as usize];
    let all = (0..size.pow(width))
        .map(|code| Vec::from_iter((0..width).map(|at| code / size.pow(at) % size)));
    all.filter(|heap| naive.is_position(heap)).collect()
}

fn with_value(mut names: Names, value: usize) -> Names {
    names.push((VALUE.into(), value as i128));
    names
}

/// The game with some of its rules.
fn by_rules(naive: &Naive, rules: &[usize], symmetric: bool) -> Naive {
    let rules = rules
        .iter()
        .filter_map(|&at| naive.game.rules.get(at).cloned())
        .collect();
    Naive::new(Tree {
        rules,
        symmetric,
        ..naive.game.clone()
    })
}

/// What the first case that applies leaves. That must be a move by one of its rules.
fn follow(naive: &Naive, cases: &[Case], heap: &[i128], side: Side, names: &Names) -> Vec<Heap> {
    let case = cases
        .iter()
        .find(|case| case.when.iter().all(|when| holds(when, names)))
        .expect("no case applies");
    let mut left = Vec::from_iter(
        case.to
            .iter()
            .map(|heap| Heap::from_iter(heap.iter().map(|x| number(x, names)))),
    );
    let mut options = by_rules(naive, &case.by, naive.game.symmetric).options(heap, side);
    options
        .iter_mut()
        .chain([&mut left])
        .for_each(|option| option.sort());
    assert!(options.contains(&left), "{left:?} is no move from {heap:?}");
    left
}

fn has_effect(naive: &Naive, effect: &Effect, from: &[i128], to: &[i128]) -> bool {
    let fall = |term: &Expr| number(term, &naive.names(from)) - number(term, &naive.names(to));
    match effect {
        Effect::Keeps(term) => fall(term) == 0,
        Effect::Changes(term) => fall(term) != 0,
        Effect::Lowers(term, by) => holds(
            &Cond::In(Expr::int(fall(term)), by.clone()),
            &naive.names(from),
        ),
        Effect::Leaves(cond) => holds(cond, &naive.names(to)),
    }
}

/// `twins` are the positions that no move from `heap` may reach.
fn reason_is_true(naive: &mut Naive, reason: &Reason, heap: &Heap, side: Side, twins: &[Heap]) {
    let names = naive.names(heap);
    if !reason.from.iter().all(|from| holds(from, &names)) {
        return;
    }
    for option in by_rules(naive, &[reason.rule], false).options(heap, side) {
        if reason
            .taking
            .iter()
            .all(|amount| option.len() == 1 && heap[0] - option[0][0] == number(amount, &names))
        {
            let is_so = match &reason.why {
                Why::NoMove => false,
                Why::Inspection => option.len() != 1 || !twins.contains(&option[0]),
                Why::Worth(cond) => holds(
                    cond,
                    &with_value(
                        names.clone(),
                        option.iter().fold(0, |all, heap| all ^ naive.value(heap)),
                    ),
                ),
                Why::Effects(effects) => effects
                    .iter()
                    .all(|effect| has_effect(naive, effect, heap, &option[0])),
            };
            assert!(is_so, "{reason:?} from {heap:?} to {option:?}");
        }
    }
    match &reason.why {
        Why::Worth(cond) => assert!(!holds(cond, &with_value(names, naive.value(heap)))),
        Why::Effects(effects) => {
            let is_related = |twin: &&Heap| {
                *twin != heap
                    && effects
                        .iter()
                        .all(|effect| has_effect(naive, effect, heap, twin))
            };
            assert_eq!(
                twins.iter().find(is_related),
                None,
                "{reason:?} from {heap:?}"
            );
        }
        Why::NoMove | Why::Inspection => {}
    }
}

fn lemma_is_true(verified: &HeapTheorem, naive: &mut Naive, lemma: &Lemma, side: Side) {
    let (all, next) = (positions(naive), verified.game().after(side));
    for heap in &all {
        let names = naive.names(heap);
        assert!(
            lemma
                .stuck
                .iter()
                .all(|stuck| holds(stuck, &names) == naive.options(heap, side).is_empty())
        );
        let twins = match &lemma.thesis {
            Thesis::Losing(when) if !holds(when, &names) => continue,
            Thesis::Losing(_) => Vec::from_iter(
                all.iter()
                    .filter(|twin| loses(verified, naive, twin, next))
                    .cloned(),
            ),
            Thesis::Value(formula) => {
                let nim_value = naive.value(heap);
                assert_eq!(number(formula, &names), nim_value as i128);
                for value in 0..nim_value {
                    let left = follow(
                        naive,
                        &lemma.cases(verified.game()),
                        heap,
                        side,
                        &with_value(names.clone(), value),
                    );
                    assert_eq!(
                        left.iter().fold(0, |all, heap| all ^ naive.value(heap)),
                        value
                    );
                }
                Vec::from_iter(
                    all.iter()
                        .filter(|twin| naive.value(twin) == nim_value)
                        .cloned(),
                )
            }
        };
        lemma
            .reasons
            .iter()
            .for_each(|reason| reason_is_true(naive, reason, heap, side, &twins));
    }
}

fn loses(verified: &HeapTheorem, naive: &mut Naive, heap: &Heap, side: Side) -> bool {
    sum_loses(verified, naive, std::slice::from_ref(heap), side)
}

fn sum_loses(verified: &HeapTheorem, naive: &mut Naive, heaps: &[Heap], side: Side) -> bool {
    match verified.game().has_values() {
        true => heaps.iter().fold(0, |all, heap| all ^ naive.value(heap)) == 0,
        false => naive.loses(heaps, side),
    }
}

pub fn argument_is_true(verified: &HeapTheorem) {
    let (Some(argument), game) = (verified.argument(), verified.game()) else {
        return;
    };
    let mut naive = Naive::new(verified.certificate().game.clone());
    assert!(!argument.sum || sum::heaps(game).is_some());
    for &side in game.sides() {
        for heap in positions(&naive) {
            let (names, lost) = (naive.names(&heap), loses(verified, &mut naive, &heap, side));
            assert_eq!(
                holds(&argument.losing(game, side), &names),
                lost,
                "{} at {heap:?}",
                verified.statement()
            );
            assert!(
                argument
                    .value(game)
                    .iter()
                    .all(|value| number(value, &names) == naive.value(&heap) as i128)
            );
            if !lost && !naive.options(&heap, side).is_empty() {
                let left = follow(&naive, &argument.cases(game, side), &heap, side, &names);
                assert!(
                    sum_loses(verified, &mut naive, &left, game.after(side)),
                    "{} from {heap:?}",
                    verified.statement()
                );
            }
        }
        if !argument.sum {
            lemma_is_true(verified, &mut naive, argument.lemma(game, side), side);
        }
    }
}
