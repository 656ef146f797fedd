//! Chooses the positions from which the checker is to work backwards.

use super::LemmaSearch;
use lastmove_base::pace::Pace;
use lastmove_check::concrete::{Interpreter, State};
use lastmove_check::lemmas::LemmaProof;
use lastmove_check::lemmas::table::{Starts, TableProof};
use lastmove_check::{Int, Rejection, Verified};

/// No larger box is worked through, since the checker keeps all the moves of all its positions.
const MAX_POSITIONS: u64 = 1 << 22;
/// A box starts at most here, if no smaller coordinate has a move.
const MAX_FIRST: u64 = 16;
/// The work for finding the box. Each try takes a few thousand steps.
const STEPS_FOR_BOX: u64 = 20_000_000;
/// Up to this heap, all smaller ones are worked out too, so that the table has no holes.
const MAX_FILLED: u64 = 2000;

impl LemmaSearch<'_> {
    /// A box outside which no position has a move, if the game is on heaps and has a small one.
    pub fn finite_box(&self, pace: &Pace) -> Option<Starts> {
        self.normal.as_heaps()?;
        self.interpreting(STEPS_FOR_BOX, pace, |rules| least_box(&rules))?
    }

    /// The theorem by working backwards from these positions. Those may be sums if `has_sums`.
    pub fn table(&self, starts: Starts, has_sums: bool, pace: &Pace) -> Option<Verified> {
        let splits = self.normal.as_heaps().is_some_and(|game| game.splits());
        let of_values = self.normal.has_values() && (has_sums || splits);
        self.certify(LemmaProof::Table(TableProof { starts, of_values }), pace)
    }

    /// In a game of one coordinate: the box of the heaps from 0 up to the largest of these, if that is small.
    pub fn box_up_to(&self, parts: &[State]) -> Option<Starts> {
        let last = parts
            .iter()
            .max()
            .filter(|_| self.normal.as_heaps().is_some())?;
        let is_small = last.len() == 1 && last[0] <= MAX_FILLED.into();
        is_small.then(|| Starts::Box {
            first: vec![Int::ZERO],
            last: last.clone(),
            is_all: false,
        })
    }
}

fn least_box(rules: &Interpreter) -> Result<Option<Starts>, Rejection> {
    let state = |numbers: &[u64]| Vec::from_iter(numbers.iter().copied().map(Int::from));
    let holds_all =
        |first: &[u64], last: &[u64]| rules.has_moves_only_between(&state(first), &state(last));
    let width = rules.width();
    let mut last = vec![MAX_POSITIONS; width];
    // A product such as `a*b <= 100` bounds one coordinate only once the other is known to be at least 1.
    let mut first = vec![0; width];
    if !holds_all(&first, &last)? {
        first = vec![1; width];
        if !holds_all(&first, &last)? {
            return Ok(None);
        }
    }
    for axis in 0..width {
        // The table of one heap is read as runs of heaps, so it must lack none.
        if width == 1 {
            first[axis] = 0;
        }
        while width > 1 && first[axis] < MAX_FIRST {
            first[axis] += 1;
            if !holds_all(&first, &last)? {
                first[axis] -= 1;
                break;
            }
        }
        let mut too_small = first[axis];
        let mut enough = last[axis];
        while too_small < enough {
            last[axis] = (too_small + enough) / 2;
            if holds_all(&first, &last)? {
                enough = last[axis]
            } else {
                too_small = last[axis] + 1
            }
        }
        last[axis] = enough;
    }
    let count = first
        .iter()
        .zip(&last)
        .fold(1, |count: u64, (first, last)| {
            count.saturating_mul(last - first + 1)
        });
    Ok((count <= MAX_POSITIONS).then(|| Starts::Box {
        first: state(&first),
        last: state(&last),
        is_all: true,
    }))
}
