//! The solver, the checker and Lean all read one normal form of the rules. Here it is held against the raw tree.

use crate::common::budget;
use crate::common::rules::*;
use crate::common::*;
use lastmove::{Budget, Format, Game, Quantity};
use lastmove_check::Verified;
use lastmove_check::concrete::Interpreter;
use lastmove_check::{Certificate, HeapTheorem, Meter, Normal, Rule, Side, Subject, Tree};
use proptest::prelude::*;
use std::collections::BTreeSet;
use std::time::Duration;

fn option_set(naive: &Naive, heap: &[i128], side: Side) -> BTreeSet<Vec<Heap>> {
    let sorted = |mut option: Vec<Heap>| {
        option.sort();
        option
    };
    naive.options(heap, side).into_iter().map(sorted).collect()
}

fn small_positions(naive: &Naive, below: i128) -> Vec<Heap> {
    let all: Vec<Heap> = match naive.game.position.len() {
        1 => (0..below).map(|n| vec![n]).collect(),
        _ => (0..49).map(|n| vec![n / 7, n % 7]).collect(),
    };
    all.into_iter()
        .filter(|heap| naive.is_position(heap))
        .collect()
}

fn has_values(naive: &Naive) -> bool {
    Normal::new(&naive.game, &Meter::new(Default::default()))
        .unwrap()
        .has_values()
}

/// What the checker prints in the rule language, read by the naive interpreter.
fn formula_is_true(verified: &HeapTheorem, naive: &mut Naive) {
    let normal_play = has_values(naive);
    for side in [Side::Left, Side::Right] {
        let Some(formula) = verified.formula(side) else {
            continue;
        };
        for heap in small_positions(naive, if normal_play { 40 } else { 12 }) {
            let mut names = naive.names(&heap);
            if verified.certificate().claim.subject() == Subject::Values {
                names.push((verified.value_name(), naive.value(&heap) as i128));
                assert!(
                    holds(&formula, &names),
                    "{} at {heap:?}",
                    verified.statement()
                );
            } else {
                let lost = if normal_play {
                    naive.value(&heap) == 0
                } else {
                    naive.loses(std::slice::from_ref(&heap), side)
                };
                assert_eq!(
                    holds(&formula, &names),
                    lost,
                    "{} at {heap:?}",
                    verified.statement()
                );
            }
        }
    }
}

fn lemma_is_true(theorem: &Verified, naive: &mut Naive) {
    let meter = Meter::new(Default::default());
    let normal = Normal::new(&naive.game, &meter).unwrap();
    let moves = Interpreter::new(&normal, &meter).unwrap();
    for heap in small_positions(naive, 12) {
        let state = Vec::from_iter(heap.iter().map(|&size| size.into()));
        if let Some(outcome) = theorem.outcome(&moves, &[state], Side::Left).unwrap() {
            assert_eq!(
                outcome.is_lost(),
                naive.loses(std::slice::from_ref(&heap), Side::Left),
                "{} at {heap:?}",
                theorem.statement()
            );
        }
    }
}

fn with_model(game: &Game, of: Quantity, budget: &Budget) -> Option<HeapTheorem> {
    match verified(game, of, budget)? {
        Verified::Heaps(theorem) => Some(theorem),
        _ => None,
    }
}

fn verified(game: &Game, of: Quantity, budget: &Budget) -> Option<Verified> {
    let certificate = game
        .prove(of, budget)
        .ok()?
        .write(Format::Certificate)
        .unwrap();
    Some(
        lastmove_check::check(
            Certificate::parse(&certificate).unwrap(),
            Default::default(),
        )
        .unwrap(),
    )
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_normal_form_has_the_moves_of_the_tree(
        rules in prop_oneof![3 => mixed(), 1 => one_heap(), 1 => splitting(), 1 => two_coordinates(), 1 => with_functions()]
    ) {
        let (_, raw) = both(&rules);
        let normal = Normal::new(&raw.game, &Meter::new(Default::default())).unwrap().into_heaps().unwrap();
        let moves = normal.moves.iter().map(|(_, rule)| Rule::Move(rule.clone())).collect();
        let cooked = Naive::new(Tree { rules: moves, domain: normal.domain.clone(), ..raw.game.clone() });
        for heap in small_positions(&raw, 14) {
            for side in [Side::Left, Side::Right] {
                prop_assert_eq!(option_set(&cooked, &heap, side), option_set(&raw, &heap, side), "at {:?}", heap);
            }
        }
    }

    #[test]
    fn tables_of_mixed_statements(rules in with_ending(mixed())) {
        let (game, mut naive) = both(&rules);
        if has_values(&naive) {
            for (heap, value) in table(&game, 30, Quantity::Values) {
                prop_assert_eq!(value, naive.value(&heap).to_string(), "at {:?}", heap);
            }
        }
        for (heap, winner) in table(&game, 8, Quantity::Outcomes) {
            let [left, right] = [Side::Left, Side::Right].map(|side| usize::from(!naive.loses(std::slice::from_ref(&heap), side)));
            prop_assert_eq!(&winner, ["second", "left", "right", "first"][left + 2 * right], "at {:?}", heap);
        }
    }

    #[test]
    fn tables_with_functions(rules in with_functions()) {
        let (game, mut naive) = both(&rules);
        for (heap, value) in table(&game, 60, Quantity::Values) {
            prop_assert_eq!(value, naive.value(&heap).to_string(), "at {:?}", heap);
        }
    }
}

#[test]
fn whatever_is_proved_of_mixed_statements_is_true() {
    let proved = std::cell::Cell::new(0);
    proptest!(seeded(100), |(rules in with_ending(prop_oneof![3 => mixed(), 1 => with_functions()]), values: bool)| {
        let (game, mut naive) = both(&rules);
        let of = if values && has_values(&naive) { Quantity::Values } else { Quantity::Outcomes };
        if let Some(theorem) = verified(&game, of, &budget().time(Some(Duration::from_millis(150)))) {
            proved.set(proved.get() + 1);
            match &theorem {
                Verified::Heaps(theorem) => formula_is_true(theorem, &mut naive),
                _ => lemma_is_true(&theorem, &mut naive),
            }
        }
    });
    assert!(
        proved.get() >= 56,
        "only {} games were proved",
        proved.get()
    );
}

#[test]
fn the_formula_beside_a_statement_is_true_and_can_be_typed_back() {
    let patient = Budget::default().time(None);
    for rules in [
        "take 2, 4, 7",
        "take 3..20; misere",
        "wythoff",
        "half",
        "fibonacci-nim",
        "0.123; misere",
    ] {
        let (game, mut naive) = both(rules);
        let theorem = with_model(&game, Quantity::Outcomes, &patient).expect(rules);
        formula_is_true(&theorem, &mut naive);
        game.prove_claim(
            &theorem.formula(Side::Left).expect(rules).to_string(),
            &patient,
        )
        .expect(rules);
    }
    for rules in [
        "take 2, 4, 7",
        "take 3..20",
        "lasker",
        "dim",
        "mock-turtles",
    ] {
        let (game, mut naive) = both(rules);
        let theorem = with_model(&game, Quantity::Values, &patient).expect(rules);
        assert!(theorem.formula(Side::Left).is_some(), "{rules}");
        formula_is_true(&theorem, &mut naive);
    }
}

#[test]
fn leaving_nothing_is_not_a_move_to_heap_zero() {
    let value = |rules| {
        Game::parse(rules)
            .unwrap()
            .solve(Some("2"), &budget())
            .unwrap()
            .answer
            .unwrap()
            .value
    };
    // From 2 one may leave nothing, of value 0, or heap 1, which can be taken whole.
    assert_eq!(value("position n where n >= 1; octal 0.33").unwrap(), "2");
    // Heap 0 has the value 1 here. Heap 1 still leaves nothing, so it has the value 1.
    assert_eq!(value("octal 0.33; move [] if n == 0").unwrap(), "2");
}

#[test]
fn a_statement_has_one_reading() {
    let statement = |claim| {
        Game::parse("half")
            .unwrap()
            .prove_claim(claim, &budget())
            .unwrap()
            .statement()
    };
    assert!(statement("n+1 in (powers(2), 4)").contains("n+1 is a power of 2, or n+1 is 4"));
    assert!(statement("n+1 in (powers(4-2))").contains("a power of (4-2)"));
}
