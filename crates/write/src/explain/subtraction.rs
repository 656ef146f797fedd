//! The induction for a finite subtraction game: case by case where the cases are few, else by the repeating window.

use super::essay::{Explained, Outline};
use crate::templates::template;
use lastmove_check::{Cycle, Outcome, Periodic, Shape, Side, Subject, SubtractionProof};
use lastmove_rules::heaps::HeapGame;
use lastmove_tables::heaps::subtraction::{reach, up_to};
use serde::Serialize;

/// More heaps, or more moves, than these are left to the machine.
const MAX_HEAPS: u64 = 70;
const MAX_AMOUNTS: usize = 12;

#[derive(Serialize)]
struct Cases {
    period: u64,
    preperiod: u64,
    most: u64,
    /// The first heap that the induction step covers.
    start: u64,
    /// Empty if the cases are too many.
    players: Vec<PlayerCases>,
}

#[derive(Serialize)]
struct PlayerCases {
    side: String,
    other: String,
    amounts: Vec<u64>,
    /// One for each heap below the start.
    anchor: Vec<HeapCase>,
    /// One for each remainder. Its heaps stand for their remainders.
    step: Vec<HeapCase>,
}

#[derive(Serialize)]
struct HeapCase {
    heap: u64,
    value: Option<u32>,
    lost: bool,
    /// In the order of the amounts.
    options: Vec<HeapCase>,
    /// The least amount that wins, and what it leaves.
    take: Option<u64>,
    leaves: Option<u64>,
}

impl Explained for SubtractionProof {
    fn outline(&self, model: &Periodic, game: &HeapGame, of: Subject) -> Outline {
        let cycle @ Cycle { period, preperiod } = model.least(of).unwrap_or(model.cycle());
        let takes = if let Shape::Subtraction(takes) = &game.shape {
            takes.each_ref().map(|takes| up_to(takes, u64::MAX))
        } else {
            Default::default()
        };
        let amounts = |side: Side| {
            Vec::from_iter(
                takes[side as usize]
                    .iter()
                    .flat_map(|&(low, high)| low as u64..=high as u64)
                    .take(MAX_AMOUNTS + 1),
            )
        };
        let most = reach(&takes).max(1) as u64;
        let start = cycle.end().max(preperiod + most);

        let known = |heap: u64, side: Side, modulus: u64| {
            let (value, lost) = (
                model.value_at(heap).map(|value| value.0),
                model.outcome_at(heap, side) == Some(Outcome::Lost),
            );
            HeapCase {
                heap: heap % modulus,
                value,
                lost,
                options: Vec::new(),
                take: None,
                leaves: None,
            }
        };
        let player = |&side: &Side| {
            let (other, amounts) = (game.normal.after(side), amounts(side));
            let case = |heap: u64, modulus: u64| {
                let options =
                    Vec::from_iter(amounts.iter().filter_map(|&amount| {
                        Some(known(heap.checked_sub(amount)?, other, modulus))
                    }));
                let wins = options.iter().position(|option| option.lost);
                HeapCase {
                    take: wins.map(|at| amounts[at]),
                    leaves: wins.map(|at| options[at].heap),
                    options,
                    ..known(heap, side, modulus)
                }
            };
            let anchor = (0..start).map(|heap| case(heap, start)).collect();
            let step = (0..period)
                .map(|remainder| case(start.next_multiple_of(period) + remainder, period))
                .collect();
            PlayerCases {
                side: side.to_string(),
                other: other.to_string(),
                amounts,
                anchor,
                step,
            }
        };
        let few = start <= MAX_HEAPS
            && game
                .normal
                .sides()
                .iter()
                .all(|&side| amounts(side).len() <= MAX_AMOUNTS);
        let (template, players) = match of {
            _ if !few => (template!("proofs/subtraction-window.txt"), Vec::new()),
            Subject::Outcomes => (
                template!("proofs/subtraction-outcomes.txt"),
                game.normal.sides().iter().map(player).collect(),
            ),
            Subject::Values => (
                template!("proofs/subtraction-values.txt"),
                vec![player(&Side::Left)],
            ),
        };
        Outline::new(
            template,
            of == Subject::Values,
            Cases {
                period,
                preperiod,
                most,
                start,
                players,
            },
        )
    }
}
