//! Counts and lists what an automaton accepts.

use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Dfa, Digits, Int};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// The walks through an automaton in which the first `bounded` numbers lie from `first` to `last`.
pub struct Walks {
    /// For each place, the steps from a node to a node of the next place, with their letters.
    steps: Vec<Vec<(usize, usize, usize)>>,
    accepted: Vec<bool>,
}

impl Walks {
    pub fn new(
        set: &Dfa,
        digits: Digits,
        bounded: usize,
        [first, last]: [&Int; 2],
        pace: &Pace,
    ) -> Result<Walks> {
        let ends = [[digits.write(first)], [digits.write(last)]];
        let (length, dead) = (
            ends[1][0].len() + set.states() * usize::from(set.tracks().len() > bounded),
            set.dead(),
        );
        // A node is a state, and for each number a bit for each end with which it still agrees.
        let (mut nodes, mut steps) = (vec![(0, (1u32 << (2 * bounded)) - 1)], Vec::new());
        let mut held = 0;
        for place in 0..length {
            pace.tick((nodes.len() * set.letters()) as u64)?;
            held += steps
                .last()
                .map_or(0, |steps: &Vec<_>| size_of_val(&steps[..]));
            pace.fit(held as u128)?;
            let [low, high] = ends.each_ref().map(|end| set.letter(end, place, length));
            let (mut numbers, mut later, mut here) = (FxHashMap::default(), Vec::new(), Vec::new());
            for (index, &(state, tight)) in nodes.iter().enumerate() {
                for (letter, &next) in set
                    .row(state)
                    .iter()
                    .enumerate()
                    .filter(|(_, next)| Some(**next) != dead)
                {
                    let still = (0..bounded).try_fold(0, |still, track| {
                        let (digit, on_low, on_high) = (
                            set.digit(letter, track),
                            tight >> (2 * track) & 1 == 1,
                            tight >> (2 * track) & 2 == 2,
                        );
                        let inside = !(on_low && digit < low || on_high && digit > high);
                        inside.then(|| {
                            still
                                | (u32::from(on_low && digit == low)
                                    + 2 * u32::from(on_high && digit == high))
                                    << (2 * track)
                        })
                    });
                    if let Some(node) = still.map(|still| (next, still)) {
                        here.push((index, *numbers.entry(node).or_insert(later.len()), letter));
                        later.extend((numbers.len() > later.len()).then_some(node));
                    }
                }
            }
            nodes = later;
            steps.push(here);
        }
        Ok(Walks {
            steps,
            accepted: nodes
                .iter()
                .map(|&(state, _)| set.accepts_in(state))
                .collect(),
        })
    }

    /// Carries weights along the steps of one place.
    fn carry<T: Clone + Default>(
        steps: impl Iterator<Item = (usize, usize)>,
        weights: &[T],
        add: fn(&mut T, &T),
    ) -> Vec<T> {
        let mut next = Vec::new();
        for (from, to) in steps {
            next.resize(next.len().max(to + 1), T::default());
            weights
                .get(from)
                .into_iter()
                .for_each(|weight| add(&mut next[to], weight));
        }
        next
    }

    pub fn count(&self) -> Int {
        let ends = self.steps.iter().fold(vec![Int::ONE], |counts, steps| {
            Walks::carry(
                steps.iter().map(|&(from, to, _)| (from, to)),
                &counts,
                |sum, more| *sum += more,
            )
        });
        ends.into_iter()
            .zip(&self.accepted)
            .filter(|(_, accepted)| **accepted)
            .map(|(count, _)| count)
            .sum()
    }

    /// The binary digits of the XOR, over all accepted walks, of the number on the second track.
    pub fn xor(&self) -> Vec<u8> {
        let flip: fn(&mut bool, &bool) = |odd, more| *odd ^= more;
        let mut before = vec![vec![true]];
        self.steps.iter().for_each(|steps| {
            before.push(Walks::carry(
                steps.iter().map(|&(from, to, _)| (from, to)),
                &before[before.len() - 1],
                flip,
            ))
        });
        let (mut after, mut bits) = (self.accepted.clone(), Vec::new());
        for (steps, before) in self.steps.iter().zip(&before).rev() {
            bits.push(
                steps
                    .iter()
                    .filter(|&&(from, to, letter)| {
                        letter >= 2 && before[from] && after.get(to) == Some(&true)
                    })
                    .count() as u8
                    % 2,
            );
            after = Walks::carry(steps.iter().map(|&(from, to, _)| (to, from)), &after, flip);
        }
        bits.into_iter().rev().collect()
    }
}

/// Hands `receive` each way to complete the digits of the first few tracks to an accepted tuple, until it returns
/// false. The other numbers are at most `longer` digits longer. Smaller letters come first.
pub fn complete(
    set: &Dfa,
    radix: usize,
    given: &[Vec<u8>],
    longer: usize,
    receive: &mut dyn FnMut(Vec<Vec<u8>>) -> bool,
) {
    let length = given.iter().map(Vec::len).max().unwrap_or(0) + longer;
    let (fixed, dead) = (radix.pow(given.len() as u32), set.dead());
    let letters = |place: usize| (set.letter(given, place, length)..set.letters()).step_by(fixed);
    // First the states that can be reached at each place, then only those from which the end is accepted.
    let mut live = vec![vec![0]];
    for place in 0..length {
        let next = live[place]
            .iter()
            .flat_map(|&state| letters(place).map(move |letter| set.row(state)[letter]));
        live.push(Vec::from_iter(
            next.filter(|&state| Some(state) != dead)
                .collect::<BTreeSet<_>>(),
        ));
    }
    live[length].retain(|&state| set.accepts_in(state));
    for place in (0..length).rev() {
        let (here, later) = live.split_at_mut(place + 1);
        here[place].retain(|&state| {
            letters(place).any(|letter| later[0].binary_search(&set.row(state)[letter]).is_ok())
        });
    }
    let (mut path, mut state, mut least) = (Vec::<(u32, usize)>::new(), 0, 0);
    while !live[0].is_empty() {
        let place = path.len();
        let word = |index| {
            path.iter()
                .map(|&(_, letter)| set.digit(letter, index) as u8)
                .collect()
        };
        if place == length && !receive((given.len()..set.tracks().len()).map(word).collect()) {
            return;
        }
        let goes_on = |&letter: &usize| {
            letter >= least
                && live[place + 1]
                    .binary_search(&set.row(state)[letter])
                    .is_ok()
        };
        if let Some(letter) = (place < length)
            .then(|| letters(place).find(goes_on))
            .flatten()
        {
            path.push((state, letter));
            (state, least) = (set.row(state)[letter], 0);
        } else {
            let Some((before, letter)) = path.pop() else {
                return;
            };
            (state, least) = (before, letter + 1);
        }
    }
}
