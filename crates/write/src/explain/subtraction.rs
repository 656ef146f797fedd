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

/// What the templates are told.
#[derive(Serialize)]
struct Steps {
    period: u64,
    preperiod: u64,
    /// The most stones that a move takes.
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

/// An induction that goes through each heap below `start`, and then through each remainder of the period.
struct Induction<'a> {
    model: &'a Periodic,
    game: &'a HeapGame,
    /// For each side, the ranges of its amounts.
    takes: [Vec<(usize, usize)>; 2],
    period: u64,
    start: u64,
}

impl Induction<'_> {
    /// A side's amounts. Past [`MAX_AMOUNTS`] only one more is listed, to show that they are too many.
    fn amounts(&self, side: Side) -> Vec<u64> {
        self.takes[side as usize]
            .iter()
            .flat_map(|&(low, high)| low as u64..=high as u64)
            .take(MAX_AMOUNTS + 1)
            .collect()
    }

    /// Whether the cases are few enough to be printed.
    fn is_short(&self) -> bool {
        let has_few_amounts = |&side: &Side| self.amounts(side).len() <= MAX_AMOUNTS;
        self.start <= MAX_HEAPS && self.game.normal.sides().iter().all(has_few_amounts)
    }

    /// What the model says of a heap, which is shown by its remainder.
    fn case_without_options(&self, heap: u64, side: Side, modulus: u64) -> HeapCase {
        HeapCase {
            heap: heap % modulus,
            value: self.model.value_at(heap).map(|value| value.0),
            lost: self.model.outcome_at(heap, side) == Some(Outcome::Lost),
            options: Vec::new(),
            take: None,
            leaves: None,
        }
    }

    /// As [`Self::case_without_options`], with the heap's options and its least winning move.
    fn case(&self, heap: u64, side: Side, modulus: u64) -> HeapCase {
        let other = self.game.normal.after(side);
        let mut case = self.case_without_options(heap, side, modulus);
        for amount in self.amounts(side) {
            let Some(left) = heap.checked_sub(amount) else {
                continue;
            };
            let option = self.case_without_options(left, other, modulus);
            if option.lost && case.take.is_none() {
                case.take = Some(amount);
                case.leaves = Some(option.heap);
            }
            case.options.push(option);
        }
        case
    }

    /// All the cases for one side.
    fn player(&self, side: Side) -> PlayerCases {
        let first_of_step = self.start.next_multiple_of(self.period);
        PlayerCases {
            side: side.to_string(),
            other: self.game.normal.after(side).to_string(),
            amounts: self.amounts(side),
            anchor: (0..self.start)
                .map(|heap| self.case(heap, side, self.start))
                .collect(),
            step: (0..self.period)
                .map(|remainder| self.case(first_of_step + remainder, side, self.period))
                .collect(),
        }
    }
}

impl Explained for SubtractionProof {
    fn outline(&self, model: &Periodic, game: &HeapGame, of: Subject) -> Outline {
        let cycle @ Cycle { period, preperiod } = model.least(of).unwrap_or(model.cycle());
        let takes = match &game.shape {
            Shape::Subtraction(takes) => takes.each_ref().map(|takes| up_to(takes, u64::MAX)),
            _ => Default::default(),
        };
        let most = reach(&takes).max(1) as u64;
        let start = cycle.end().max(preperiod + most);
        let induction = Induction {
            model,
            game,
            takes,
            period,
            start,
        };
        let (template, sides): (_, &[Side]) = match of {
            _ if !induction.is_short() => (template!("proofs/subtraction-window.txt"), &[]),
            Subject::Outcomes => (
                template!("proofs/subtraction-outcomes.txt"),
                game.normal.sides(),
            ),
            Subject::Values => (template!("proofs/subtraction-values.txt"), &[Side::Left]),
        };
        let players = sides.iter().map(|&side| induction.player(side)).collect();
        let steps = Steps {
            period,
            preperiod,
            most,
            start,
            players,
        };
        let outline = Outline::new(template, of == Subject::Values, steps);
        if induction.is_short() {
            outline.by_method("remainders")
        } else {
            outline
        }
    }
}
