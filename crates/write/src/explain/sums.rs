//! The theorems about sums: a misère quotient as the literature writes it, and the period of canonical forms.

use super::essay::{Explained, Outline};
use crate::templates::template;
use lastmove_check::game::options::options;
use lastmove_check::monoid::Element;
use lastmove_check::{GainProof, Gaining, Limits, Meter, MisereQuotient, QuotientProof, Subject};
use lastmove_prove::pattern::quotient::presentation::Presentation;
use lastmove_rules::heaps::HeapGame;
use minijinja::context;
use serde::Serialize;

/// Longer lists are cut short.
const LISTED: usize = 240;
/// The heaps of the worked sum are at most this.
const WORKED: usize = 12;

#[derive(Serialize)]
struct Presented {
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
    most: usize,
    worked: Option<WorkedSum>,
}

/// Two heaps, and a winning move in the second.
#[derive(Serialize)]
struct WorkedSum {
    heaps: [(usize, String); 2],
    value: String,
    left: Vec<(usize, String)>,
    after: String,
}

/// The sum with the most different values in it, and among those the smallest.
fn worked(quotient: &MisereQuotient, names: &Presentation, game: &HeapGame) -> Option<WorkedSum> {
    let (monoid, meter) = (
        quotient.monoid(),
        Meter::new(Limits {
            steps: 1 << 24,
            ..Limits::default()
        }),
    );
    let value = |heap: usize| quotient.element(&heap.into());
    let named = |heap: usize| {
        (
            heap,
            value(heap).map_or(String::new(), |own| names.name(own)),
        )
    };
    let mut sums = Vec::new();
    for moved in (1..=WORKED).take_while(|&heap| value(heap).is_some()) {
        for (left, _) in options(&game.normal, moved, &meter)
            .ok()?
            .into_iter()
            .filter(|(left, copies)| left.len() <= 3 && copies.is_one())
        {
            let left = Vec::from_iter(
                left.into_iter()
                    .filter(|&heap| heap > 0 || value(0) != Some(0)),
            );
            for kept in (1..=moved).filter(|&kept| value(kept) != Some(0) || kept == moved) {
                let product = |heaps: &[usize]| {
                    heaps
                        .iter()
                        .try_fold(value(kept)?, |x, &heap| Some(monoid.times(x, value(heap)?)))
                };
                let (before, after) = (product(&[moved])?, product(&left)?);
                let variety = std::collections::BTreeSet::<Element>::from([
                    0,
                    value(kept)?,
                    value(moved)?,
                    before,
                    after,
                ])
                .len();
                sums.extend(
                    (!monoid.is_losing(before) && monoid.is_losing(after))
                        .then(|| (variety, kept, moved, left.clone(), before, after)),
                );
            }
        }
    }
    let (_, kept, moved, left, before, after) = sums
        .into_iter()
        .min_by_key(|sum| (std::cmp::Reverse(sum.0), sum.3.is_empty(), sum.2))?;
    let (heaps, left) = (
        [kept, moved].map(named),
        left.into_iter().map(named).collect(),
    );
    Some(WorkedSum {
        heaps,
        value: names.name(before),
        left,
        after: names.name(after),
    })
}

impl Explained for QuotientProof {
    fn outline(&self, quotient: &MisereQuotient, game: &HeapGame, _: Subject) -> Outline {
        let (names, values, cycle) = (
            Presentation::new(quotient),
            quotient.values(),
            quotient.cycle(),
        );
        let losing = Vec::from_iter(
            names
                .elements
                .iter()
                .filter(|&&x| quotient.monoid().is_losing(x))
                .map(|&x| names.name(x)),
        );
        // The period starts a row of its own.
        let start = cycle
            .map_or(0, |cycle| cycle.preperiod as usize)
            .min(LISTED);
        let (shown, width) = (
            values.len().min(LISTED),
            cycle
                .map(|cycle| cycle.period as usize)
                .filter(|period| (6..=16).contains(period))
                .unwrap_or(12),
        );
        let row = |first: usize, end: usize| {
            let end = end.min(first + width);
            (
                first,
                end - 1,
                values[first..end].iter().map(|&x| names.name(x)).collect(),
            )
        };
        let rows = [0..start, start..shown].into_iter().flat_map(|part| {
            part.clone()
                .step_by(width)
                .map(move |first| (first, part.end))
        });
        let most = match &game.shape {
            lastmove_check::Shape::Subtraction([takes, _]) => takes
                .last()
                .and_then(|(_, high)| high.try_into().ok())
                .unwrap_or(0),
            _ => game.digits().len().saturating_sub(1),
        };
        let steps = Presented {
            order: quotient.monoid().order(),
            generators: names
                .generators
                .iter()
                .map(|&(x, heap)| (names.name(x), heap))
                .collect(),
            relations: names.relations().take(LISTED).collect(),
            more_relations: names.relations().len().saturating_sub(LISTED),
            more_losing: losing.len().saturating_sub(LISTED),
            losing: losing.into_iter().take(LISTED).collect(),
            rows: rows.map(|(first, end)| row(first, end)).collect(),
            is_cut: values.len() > LISTED,
            period: cycle.map(|cycle| cycle.period),
            preperiod: cycle.map(|cycle| cycle.preperiod),
            last: if cycle.is_some() {
                2 * self.values.len() + most
            } else {
                values.len()
            } - 1,
            most,
            worked: worked(quotient, &names, game),
        };
        Outline::new(template!("proofs/quotient.txt"), false, steps)
    }
}

impl Explained for GainProof {
    fn outline(&self, _: &Gaining, _: &HeapGame, _: Subject) -> Outline {
        let steps = context! { period => self.period, preperiod => self.preperiod, band => self.band, is_plain => self.gain.len() == 1 };
        Outline::new(template!("proofs/gain.txt"), false, steps)
    }
}
