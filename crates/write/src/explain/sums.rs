//! The theorems about sums: a misère quotient as the literature writes it, and the period of canonical forms.

use super::essay::{Explained, Outline};
use crate::templates::template;
use lastmove_check::monoid::Element;
use lastmove_check::theorems::quotient::options;
use lastmove_check::{
    GainProof, Limits, Meter, MisereQuotient, PeriodicGain, QuotientProof, Shape, Subject,
};
use lastmove_prove::pattern::quotient::presentation::Presentation;
use lastmove_rules::heaps::HeapGame;
use minijinja::context;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// Longer lists are cut short. It is a whole number of usual rows.
const LISTED: usize = 240;
/// A row of the table of values is one period, if that has such a length.
const ROW_LENGTHS: RangeInclusive<usize> = 6..=16;
/// Otherwise it has so many values.
const USUAL_ROW_LENGTH: usize = 12;
/// The heaps of the worked sum are at most this, so that a reader can follow it by hand.
const WORKED: usize = 12;
/// For the same reason, its move leaves at most so many heaps.
const WORKED_HEAPS_LEFT: usize = 3;
/// The worked sum is only an illustration, and is left out if its moves take more steps to list.
const WORKED_STEPS: u64 = 1 << 24;
/// The value of a heap that changes no sum.
const IDENTITY: Element = 0;

/// What the template for a quotient is told. Elements are given by their names.
#[derive(Serialize)]
struct QuotientSteps {
    order: usize,
    /// Each with the first heap that has it.
    generators: Vec<(String, usize)>,
    relations: Vec<String>,
    more_relations: usize,
    losing: Vec<String>,
    more_losing: usize,
    /// The first and the last heap of each row, and its values.
    rows: Vec<(usize, usize, Vec<String>)>,
    is_cut: bool,
    period: Option<u64>,
    preperiod: Option<u64>,
    /// The last heap that the machine has looked at.
    last: usize,
    /// The most stones that a move takes.
    most: usize,
    worked: Option<WorkedSum>,
}

/// Two heaps, and a winning move in the second. Each heap comes with the name of its value.
#[derive(Serialize)]
struct WorkedSum {
    heaps: [(usize, String); 2],
    value: String,
    left: Vec<(usize, String)>,
    after: String,
}

/// A sum of two heaps that is won, and a winning move in it.
struct WinningMove {
    kept: usize,
    moved: usize,
    /// What becomes of the heap that is moved.
    left: Vec<usize>,
    /// The value of the sum before the move.
    before: Element,
    after: Element,
    /// How many different values the heaps and the two sums have, with the identity.
    variety: usize,
}

/// The winning moves in sums of two heaps up to [`WORKED`], which are made in the larger heap.
fn small_winning_moves(quotient: &MisereQuotient, game: &HeapGame) -> Option<Vec<WinningMove>> {
    let monoid = quotient.monoid();
    let meter = Meter::new(Limits {
        steps: WORKED_STEPS,
        ..Limits::default()
    });
    let value = |heap: usize| quotient.element(&heap.into());
    let mut found = Vec::new();
    for moved in (1..=WORKED).take_while(|&heap| value(heap).is_some()) {
        for (heaps, copies) in options(&game.normal, moved, &meter).ok()? {
            if heaps.len() > WORKED_HEAPS_LEFT || !copies.is_one() {
                continue;
            }
            let matters = |&heap: &usize| heap > 0 || value(0) != Some(IDENTITY);
            let left = Vec::from_iter(heaps.into_iter().filter(matters));
            for kept in (1..=moved).filter(|&kept| value(kept) != Some(IDENTITY) || kept == moved) {
                let before = monoid.times(value(kept)?, value(moved)?);
                let mut after = value(kept)?;
                for &heap in &left {
                    after = monoid.times(after, value(heap)?);
                }
                if monoid.is_losing(before) || !monoid.is_losing(after) {
                    continue;
                }
                let values = BTreeSet::from([IDENTITY, value(kept)?, value(moved)?, before, after]);
                found.push(WinningMove {
                    kept,
                    moved,
                    left: left.clone(),
                    before,
                    after,
                    variety: values.len(),
                });
            }
        }
    }
    Some(found)
}

/// An example: the sum with the most different values in it, and among those the smallest whose move leaves a heap.
fn worked_sum(
    quotient: &MisereQuotient,
    names: &Presentation,
    game: &HeapGame,
) -> Option<WorkedSum> {
    let best = small_winning_moves(quotient, game)?
        .into_iter()
        .min_by_key(|sum| (Reverse(sum.variety), sum.left.is_empty(), sum.moved))?;
    let with_name = |heap: usize| {
        let value = quotient.element(&heap.into());
        (heap, value.map_or(String::new(), |value| names.name(value)))
    };
    Some(WorkedSum {
        heaps: [best.kept, best.moved].map(with_name),
        value: names.name(best.before),
        left: best.left.into_iter().map(with_name).collect(),
        after: names.name(best.after),
    })
}

/// The table of the heaps' values: the first and the last heap of each row, and the names of its values.
fn value_rows(quotient: &MisereQuotient, names: &Presentation) -> Vec<(usize, usize, Vec<String>)> {
    let values = quotient.values();
    let cycle = quotient.cycle();
    let row_length = cycle
        .map(|cycle| cycle.period as usize)
        .filter(|period| ROW_LENGTHS.contains(period))
        .unwrap_or(USUAL_ROW_LENGTH);
    // The period starts a row of its own.
    let start = cycle
        .map_or(0, |cycle| cycle.preperiod as usize)
        .min(LISTED);
    let mut rows = Vec::new();
    for heaps in [0..start, start..values.len().min(LISTED)] {
        for first in heaps.clone().step_by(row_length) {
            let end = heaps.end.min(first + row_length);
            let named = values[first..end].iter().map(|&value| names.name(value));
            rows.push((first, end - 1, named.collect()));
        }
    }
    rows
}

/// The most stones that a move takes, in a subtraction game or a game with a code.
fn most_taken(game: &HeapGame) -> usize {
    match &game.shape {
        Shape::Subtraction([takes, _]) => takes
            .last()
            .and_then(|(_, high)| high.try_into().ok())
            .unwrap_or(0),
        _ => game.digits().len().saturating_sub(1),
    }
}

impl Explained for QuotientProof {
    fn outline(&self, quotient: &MisereQuotient, game: &HeapGame, _: Subject) -> Outline {
        let names = Presentation::new(quotient);
        let cycle = quotient.cycle();
        let losing: Vec<String> = names
            .elements
            .iter()
            .filter(|&&element| quotient.monoid().is_losing(element))
            .map(|&element| names.name(element))
            .collect();
        let most = most_taken(game);
        let heaps_checked = if cycle.is_some() {
            2 * self.values.len() + most
        } else {
            quotient.values().len()
        };
        let steps = QuotientSteps {
            order: quotient.monoid().order(),
            generators: names
                .generators
                .iter()
                .map(|&(element, heap)| (names.name(element), heap))
                .collect(),
            relations: names.relations().take(LISTED).collect(),
            more_relations: names.relations().len().saturating_sub(LISTED),
            more_losing: losing.len().saturating_sub(LISTED),
            losing: losing.into_iter().take(LISTED).collect(),
            rows: value_rows(quotient, &names),
            is_cut: quotient.values().len() > LISTED,
            period: cycle.map(|cycle| cycle.period),
            preperiod: cycle.map(|cycle| cycle.preperiod),
            last: heaps_checked - 1,
            most,
            worked: worked_sum(quotient, &names, game),
        };
        Outline::new(template!("proofs/quotient.txt"), false, steps)
    }
}

impl Explained for GainProof {
    fn outline(&self, _: &PeriodicGain, _: &HeapGame, _: Subject) -> Outline {
        let steps = context! {
            period => self.period,
            preperiod => self.preperiod,
            band => self.band,
            is_plain => self.gain.len() == 1,
        };
        Outline::new(template!("proofs/gain.txt"), false, steps)
    }
}
