//! Guesses a pattern that is periodic along each coordinate on its own, from some point on.
//!
//! That is what a game has whose other coordinates are flags, or hold the last move. Its automaton can be far too
//! large to be learnt from a cube, but it follows directly from the periods.

use super::automata::exported;
use super::sample::{Progression, Sample};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Automaton, Cycle, Digits, Hypothesis, Int, Nimber, Subject, Track};
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::validator::Validator;
use lastmove_tables::heaps::entry::Entry;
use lastmove_tables::heaps::search::Search;
use rustc_hash::FxHashMap;

/// Smaller samples are left to the learner, whose automata are small.
const LEAST_ENTRIES: usize = 1 << 10;
const MAX_CROSS_SECTION: usize = 256;
const MAX_STATES: usize = 1 << 16;

/// Entries as in a [`Sample`], over a box. The first coordinate varies fastest.
struct Cuboid {
    sizes: Vec<usize>,
    entries: Vec<Option<Entry>>,
}

fn point(mut index: usize, sizes: &[usize]) -> Vec<usize> {
    let mut point = Vec::new();
    for size in sizes {
        point.push(index % size);
        index /= size;
    }
    point
}

fn index(point: &[usize], sizes: &[usize]) -> usize {
    point
        .iter()
        .zip(sizes)
        .rfold(0, |index, (x, size)| index * size + x)
}

impl Cuboid {
    /// How the slices across one coordinate repeat.
    fn cycle(&self, axis: usize) -> Option<Cycle> {
        let (stride, size) = (
            self.sizes[..axis].iter().product::<usize>(),
            self.sizes[axis],
        );
        let mut slices = vec![Vec::new(); size];
        self.entries
            .chunks(stride)
            .enumerate()
            .for_each(|(at, row)| slices[at % size].extend_from_slice(row));
        let mut numbers = FxHashMap::default();
        let number = |slice| {
            let next = numbers.len() as u32;
            Entry::Value(Nimber(*numbers.entry(slice).or_insert(next)))
        };
        let found = Progression::of(&slices.into_iter().map(number).collect::<Vec<_>>())?;
        (found.saltus == 0).then_some(found.cycle)
    }

    fn computed(game: &HeapGame, of: Subject, sizes: Vec<usize>, pace: &Pace) -> Result<Cuboid> {
        let (validator, pace) = (Validator::new(game, "")?, &pace.unsaved());
        let corner: Vec<Int> = sizes.iter().map(|&size| size.into()).collect();
        let mut search = Search::new(game, of, &corner, pace)?;
        let entry = |at| {
            let state: Vec<Int> = point(at, &sizes).into_iter().map(Int::from).collect();
            validator
                .complete(&state)?
                .map(|state| search.entry(of, &state, pace))
                .transpose()
        };
        let entries = (0..sizes.iter().product())
            .map(entry)
            .collect::<Result<_>>()?;
        Ok(Cuboid { sizes, entries })
    }
}

pub fn guess(
    game: &HeapGame,
    sample: &Sample,
    digits: Digits,
    pace: &Pace,
) -> Result<Option<Hypothesis>> {
    if sample.width == 1 || sample.entries.len() < LEAST_ENTRIES {
        return Ok(None);
    }
    let mut block = Cuboid {
        sizes: vec![sample.size; sample.width],
        entries: sample.entries.clone(),
    };
    let mut cycles: Vec<Option<Cycle>> = (0..sample.width).map(|axis| block.cycle(axis)).collect();
    // Where one coordinate alone has shown no period, a long thin box may.
    let across: usize = cycles
        .iter()
        .flatten()
        .map(|cycle| cycle.end() as usize)
        .product();
    if let ([axis], true) = (
        &Vec::from_iter((0..sample.width).filter(|&axis| cycles[axis].is_none()))[..],
        across <= MAX_CROSS_SECTION,
    ) {
        let long = (sample.entries.len() / across)
            .max(4 * sample.size)
            .min(8 * sample.size);
        let sizes = cycles
            .iter()
            .map(|cycle| cycle.map_or(long, |cycle| cycle.end() as usize))
            .collect();
        block = Cuboid::computed(game, sample.of, sizes, pace)?;
        cycles[*axis] = block.cycle(*axis);
    }
    let Some(cycles) = cycles.into_iter().collect::<Option<Vec<Cycle>>>() else {
        return Ok(None);
    };
    let entry = |class: &[usize]| block.entries[index(&class[..sample.width], &block.sizes)];
    let build = |cycles: &[Cycle], accepts: &dyn Fn(&[usize]) -> bool| {
        let tracks: Vec<Track> = (0..cycles.len() as Track).collect();
        let raw = automaton(cycles, digits.radix(), accepts)?;
        pace.in_space(digits, |space| Ok(exported(&space.import(&raw, &tracks)?)))
            .ok()
    };
    Ok(if sample.of == Subject::Values {
        // All numbers above the largest value are one class.
        let above = block
            .entries
            .iter()
            .flatten()
            .filter_map(Entry::value)
            .max()
            .map_or(0, |most| most + 1);
        let cycles = [
            &cycles[..],
            &[Cycle {
                period: 1,
                preperiod: above.into(),
            }],
        ]
        .concat();
        let relation = build(&cycles, &|class| {
            entry(class) == Some(Entry::Value(Nimber(class[sample.width] as u32)))
        });
        relation.map(|relation| Hypothesis::Values {
            relation,
            as_place: false,
        })
    } else {
        let losing = |&side| {
            build(&cycles, &|class| {
                entry(class).is_some_and(|entry| entry.outcome(side).is_lost())
            })
        };
        game.normal
            .sides()
            .iter()
            .map(losing)
            .collect::<Option<_>>()
            .map(Hypothesis::Losing)
    })
}

/// Its state is the class, in each cycle, of the digits read so far.
fn automaton(
    cycles: &[Cycle],
    radix: usize,
    accepts: &dyn Fn(&[usize]) -> bool,
) -> Option<Automaton> {
    let ends: Vec<usize> = cycles.iter().map(|cycle| cycle.end() as usize).collect();
    let states = ends
        .iter()
        .try_fold(1usize, |all, &end| all.checked_mul(end))
        .filter(|&all| all <= MAX_STATES)?;
    let radices = vec![radix; cycles.len()];
    let row = |state: usize| {
        let class = point(state, &ends);
        let after = |letter: usize| {
            let longer = class
                .iter()
                .zip(point(letter, &radices))
                .map(|(so_far, digit)| so_far * radix + digit);
            let reduced = longer
                .zip(cycles)
                .map(|(number, cycle)| cycle.reduce(&number.into()) as usize);
            index(&reduced.collect::<Vec<_>>(), &ends) as u32
        };
        (0..radices.iter().product::<usize>()).map(after).collect()
    };
    let accepting = (0..states)
        .map(|state| accepts(&point(state, &ends)))
        .collect();
    Some(Automaton {
        next: (0..states).map(row).collect(),
        accepting,
    })
}
