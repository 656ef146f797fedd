//! Guesses a pattern that is periodic along each coordinate on its own, from some point on.
//!
//! That is what a game has whose other coordinates are flags, or hold the last move. Its automaton can be far too
//! large to be learnt from a cube, but it follows directly from the periods. The *class* of a position is the one before the end
//! of each first period that stands at the same place in each cycle.

use super::automata::exported;
use super::sample::{Progression, Sample};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Automaton, Cycle, Digits, Hypothesis, Int, Nimber, Side, Subject, Track};
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::validator::Validator;
use lastmove_tables::heaps::entry::Entry;
use lastmove_tables::heaps::search::Search;
use rustc_hash::FxHashMap;

/// Smaller samples are left to the learner, whose automata are small.
const LEAST_ENTRIES: usize = 1 << 10;
/// A long box is computed only if it is this thin, since each of its positions is searched.
const MAX_CROSS_SECTION: usize = 256;
/// Each class is a state, and all transitions are written out before the automaton is made minimal.
const MAX_STATES: usize = 1 << 16;

/// Entries as in a [`Sample`], over a box. The first coordinate varies fastest.
struct Cuboid {
    sizes: Vec<usize>,
    entries: Vec<Option<Entry>>,
}

/// The point that has this index in a box.
fn point(mut index: usize, sizes: &[usize]) -> Vec<usize> {
    let mut point = Vec::new();
    for size in sizes {
        point.push(index % size);
        index /= size;
    }
    point
}

/// The index of this point in a box.
fn index(point: &[usize], sizes: &[usize]) -> usize {
    point
        .iter()
        .zip(sizes)
        .rfold(0, |index, (coordinate, size)| index * size + coordinate)
}

impl Cuboid {
    /// Solves each position in a box of these sizes.
    fn computed(game: &HeapGame, of: Subject, sizes: Vec<usize>, pace: &Pace) -> Result<Cuboid> {
        let validator = Validator::new(game, "")?;
        let pace = &pace.unsaved();
        let corner: Vec<Int> = sizes.iter().map(|&size| size.into()).collect();
        let mut search = Search::new(game, of, &corner, pace)?;
        let mut entries = Vec::new();
        for index in 0..sizes.iter().product() {
            let state: Vec<Int> = point(index, &sizes).into_iter().map(Int::from).collect();
            entries.push(match validator.complete(&state)? {
                Some(position) => Some(search.entry(of, &position, pace)?),
                None => None,
            });
        }
        Ok(Cuboid { sizes, entries })
    }

    fn entry(&self, point: &[usize]) -> Option<Entry> {
        self.entries[index(point, &self.sizes)]
    }

    /// How the slices across one coordinate repeat.
    fn cycle(&self, axis: usize) -> Option<Cycle> {
        let stride = self.sizes[..axis].iter().product();
        let size = self.sizes[axis];
        let mut slices = vec![Vec::new(); size];
        for (index, run) in self.entries.chunks(stride).enumerate() {
            slices[index % size].extend_from_slice(run);
        }
        // Equal slices get equal numbers, whose period is then looked for as that of nim-values.
        let mut numbers = FxHashMap::default();
        let mut numbered = Vec::new();
        for slice in slices {
            let unused = numbers.len() as u32;
            numbered.push(Entry::Value(Nimber(
                *numbers.entry(slice).or_insert(unused),
            )));
        }
        let progression = Progression::of(&numbered)?;
        if progression.saltus != 0 {
            return None;
        }
        Some(progression.cycle)
    }

    /// The automaton of the positions with their nim-values, if the box repeats with these cycles.
    fn values(&self, mut cycles: Vec<Cycle>, digits: Digits, pace: &Pace) -> Option<Hypothesis> {
        let width = self.sizes.len();
        let largest = self.entries.iter().flatten().filter_map(Entry::value).max();
        // The value is one more track, on which all numbers above the largest are one class.
        cycles.push(Cycle {
            period: 1,
            preperiod: largest.map_or(0, |largest| largest + 1).into(),
        });
        let has_value = |class: &[usize]| {
            self.entry(&class[..width]) == Some(Entry::Value(Nimber(class[width] as u32)))
        };
        Some(Hypothesis::Values {
            relation: minimal_automaton(&cycles, digits, &has_value, pace)?,
            as_place: false,
        })
    }

    /// The automata of the positions that each side loses, if the box repeats with these cycles.
    fn losses(
        &self,
        cycles: &[Cycle],
        sides: &[Side],
        digits: Digits,
        pace: &Pace,
    ) -> Option<Hypothesis> {
        let mut sets = Vec::new();
        for &side in sides {
            let is_lost = |class: &[usize]| {
                self.entry(class)
                    .is_some_and(|entry| entry.outcome(side).is_lost())
            };
            sets.push(minimal_automaton(cycles, digits, &is_lost, pace)?);
        }
        Some(Hypothesis::Losing(sets))
    }
}

/// The automata for a sample of several coordinates, if it repeats along each of them.
pub fn guess(
    game: &HeapGame,
    sample: &Sample,
    digits: Digits,
    pace: &Pace,
) -> Result<Option<Hypothesis>> {
    if sample.width == 1 || sample.entries.len() < LEAST_ENTRIES {
        return Ok(None);
    }
    let mut cuboid = Cuboid {
        sizes: vec![sample.size; sample.width],
        entries: sample.entries.clone(),
    };
    let mut cycles: Vec<Option<Cycle>> = (0..sample.width).map(|axis| cuboid.cycle(axis)).collect();
    // Where one coordinate alone has shown no period, a long thin box may.
    let without_period = Vec::from_iter((0..sample.width).filter(|&axis| cycles[axis].is_none()));
    if let [axis] = without_period[..]
        && let Some(sizes) = long_box(sample, &cycles)
    {
        cuboid = Cuboid::computed(game, sample.of, sizes, pace)?;
        cycles[axis] = cuboid.cycle(axis);
    }
    let Some(cycles) = cycles.into_iter().collect::<Option<Vec<Cycle>>>() else {
        return Ok(None);
    };
    Ok(match sample.of {
        Subject::Values => cuboid.values(cycles, digits, pace),
        Subject::Outcomes => cuboid.losses(&cycles, game.normal.sides(), digits, pace),
    })
}

/// The sizes of a box that ends with each known cycle, and is 4 to 8 times the sample's side where there is none. `None` if
/// that would be too thick.
fn long_box(sample: &Sample, cycles: &[Option<Cycle>]) -> Option<Vec<usize>> {
    let ends = cycles
        .iter()
        .map(|cycle| cycle.map(|cycle| cycle.end() as usize));
    let cross_section: usize = ends.clone().flatten().product();
    if cross_section > MAX_CROSS_SECTION {
        return None;
    }
    let length = (sample.entries.len() / cross_section).clamp(4 * sample.size, 8 * sample.size);
    Some(ends.map(|end| end.unwrap_or(length)).collect())
}

/// The automaton of [`class_automaton`], as the checker reduces it. `None` if it is too large, or the pace stops.
fn minimal_automaton(
    cycles: &[Cycle],
    digits: Digits,
    accepts: &dyn Fn(&[usize]) -> bool,
    pace: &Pace,
) -> Option<Automaton> {
    let tracks: Vec<Track> = (0..cycles.len() as Track).collect();
    let automaton = class_automaton(cycles, digits.radix(), accepts)?;
    pace.in_space(digits, |space| {
        Ok(exported(&space.import(&automaton, &tracks)?))
    })
    .ok()
}

/// An automaton whose state is the class, in each cycle, of the digits read so far. `None` if there are too many classes.
fn class_automaton(
    cycles: &[Cycle],
    radix: usize,
    accepts: &dyn Fn(&[usize]) -> bool,
) -> Option<Automaton> {
    let ends: Vec<usize> = cycles.iter().map(|cycle| cycle.end() as usize).collect();
    let states = ends
        .iter()
        .try_fold(1usize, |product, &end| product.checked_mul(end))
        .filter(|&states| states <= MAX_STATES)?;
    let radices = vec![radix; cycles.len()];
    let letters =
        Vec::from_iter((0..radices.iter().product()).map(|letter| point(letter, &radices)));
    let mut automaton = Automaton {
        next: Vec::new(),
        accepting: Vec::new(),
    };
    for state in 0..states {
        let class = point(state, &ends);
        let row = letters
            .iter()
            .map(|digits| index(&class_after(&class, digits, cycles, radix), &ends) as u32);
        automaton.next.push(row.collect());
        automaton.accepting.push(accepts(&class));
    }
    Some(automaton)
}

/// The class of the numbers of this class, once each has had one more digit appended.
fn class_after(class: &[usize], digits: &[usize], cycles: &[Cycle], radix: usize) -> Vec<usize> {
    let longer = class
        .iter()
        .zip(digits)
        .map(|(number, digit)| number * radix + digit);
    longer
        .zip(cycles)
        .map(|(number, cycle)| cycle.reduce(&number.into()) as usize)
        .collect()
}
