//! Deterministic automata: building, products, projection and minimisation.

use super::Result;
use crate::limits::{Meter, Rejection};
use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::rc::Rc;

/// Names one of the numbers that an automaton reads.
pub type Track = u32;

const MAX_LETTERS: usize = 1 << 14;
const MAX_STATES: usize = 1 << 18;
/// What one transition costs, in the meter's steps.
const STEP: u64 = 40;
/// What a set of states takes beside its members, in the tables that hold it.
const SUBSET_BYTES: u64 = 160;

/// State 0 is the start. A letter holds one digit for each track, that of the first track in its lowest place.
#[derive(Clone, Debug, PartialEq)]
pub struct Dfa {
    /// Ascending.
    pub(super) tracks: Vec<Track>,
    pub(super) radix: usize,
    pub(super) next: Vec<u32>,
    pub(super) accepting: Vec<bool>,
}

impl Dfa {
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    pub fn states(&self) -> usize {
        self.accepting.len()
    }

    pub fn letters(&self) -> usize {
        self.next.len() / self.states()
    }

    pub fn row(&self, state: u32) -> &[u32] {
        &self.next[state as usize * self.letters()..][..self.letters()]
    }

    pub fn accepts_in(&self, state: u32) -> bool {
        self.accepting[state as usize]
    }

    /// Every state is reachable.
    pub fn is_empty(&self) -> bool {
        !self.accepting.contains(&true)
    }

    /// The state from which nothing is accepted.
    pub fn dead(&self) -> Option<u32> {
        (0..self.states() as u32).find(|&state| {
            !self.accepts_in(state) && self.row(state).iter().all(|&next| next == state)
        })
    }

    /// The digit that a letter holds for the track at this index.
    pub fn digit(&self, letter: usize, index: usize) -> usize {
        letter / self.radix.pow(index as u32) % self.radix
    }

    /// The minimal automaton of all that can be reached from `start`. `step` gets the index of a letter.
    pub(super) fn build<S: Clone + Eq + Hash>(
        tracks: Vec<Track>,
        radix: usize,
        start: S,
        mut step: impl FnMut(&S, usize) -> Result<S>,
        accepts: impl Fn(&S) -> bool,
        meter: &Meter,
    ) -> Result<Dfa> {
        let letters = letter_count(radix, tracks.len())?;
        let (mut states, mut next) = (vec![start.clone()], Vec::new());
        let mut numbers = HashMap::from([(start, 0)]);
        while let Some(state) = states.get(next.len() / letters).cloned() {
            meter.spend(STEP * letters as u64)?;
            meter.room((states.len() * letters) as u64, 64)?;
            if states.len() > MAX_STATES {
                return Err(Rejection::Limit(format!(
                    "an automaton has more than {MAX_STATES} states"
                )));
            }
            for letter in 0..letters {
                let target = step(&state, letter)?;
                // Most letters lead where the one before did.
                next.push(match next.last() {
                    Some(&last) if states[last as usize] == target => last,
                    _ => *numbers.entry(target).or_insert_with_key(|new| {
                        states.push(new.clone());
                        states.len() as u32 - 1
                    }),
                });
            }
        }
        Dfa {
            tracks,
            radix,
            next,
            accepting: states.iter().map(accepts).collect(),
        }
        .minimal(meter)
    }

    /// Moore's method: split classes of states until each letter takes a class into one class.
    fn minimal(self, meter: &Meter) -> Result<Dfa> {
        let mut class: Vec<u32> = self
            .accepting
            .iter()
            .map(|&accepts| (accepts != self.accepting[0]).into())
            .collect();
        loop {
            meter.spend(STEP / 4 * self.next.len() as u64 + STEP * self.states() as u64)?;
            // For each state, its class and those of the states after it.
            let mut keys = Vec::with_capacity(self.states() + self.next.len());
            for (&own, row) in class.iter().zip(self.next.chunks(self.letters())) {
                keys.push(own);
                keys.extend(row.iter().map(|&next| class[next as usize]));
            }
            let (mut numbers, mut members) = (HashMap::with_capacity(self.states()), Vec::new());
            let refine = |(state, key)| {
                *numbers.entry(key).or_insert_with(|| {
                    members.push(state);
                    members.len() as u32 - 1
                })
            };
            let finer: Vec<u32> = (0..)
                .zip(keys.chunks(1 + self.letters()))
                .map(refine)
                .collect();
            if finer == class {
                let next = members
                    .iter()
                    .flat_map(|&state| self.row(state))
                    .map(|&next| class[next as usize])
                    .collect();
                return Ok(Dfa {
                    next,
                    accepting: members
                        .iter()
                        .map(|&state| self.accepts_in(state))
                        .collect(),
                    ..self
                });
            }
            class = finer;
        }
    }

    /// For each letter over `tracks`, the letter that this automaton reads if its track i is called `names[i]`.
    fn view(&self, names: &[Track], tracks: &[Track]) -> Result<Vec<usize>> {
        let places: Vec<usize> = names
            .iter()
            .map(|name| tracks.partition_point(|track| track < name))
            .collect();
        let own = |letter| {
            places.iter().rfold(0, |own, &place| {
                own * self.radix + self.digit(letter, place)
            })
        };
        Ok((0..letter_count(self.radix, tracks.len())?)
            .map(own)
            .collect())
    }

    /// Calls track i `names[i]`. Two tracks with one name read the same number.
    pub(super) fn renamed(&self, names: &[Track], meter: &Meter) -> Result<Dfa> {
        let tracks = united(names, &[]);
        let view = self.view(names, &tracks)?;
        Dfa::build(
            tracks,
            self.radix,
            0,
            |&state, letter| Ok(self.row(state)[view[letter]]),
            |&state| self.accepts_in(state),
            meter,
        )
    }

    pub(super) fn product(
        &self,
        other: &Dfa,
        op: fn(bool, bool) -> bool,
        meter: &Meter,
    ) -> Result<Dfa> {
        let tracks = united(&self.tracks, &other.tracks);
        let (mine, theirs) = (
            self.view(&self.tracks, &tracks)?,
            other.view(&other.tracks, &tracks)?,
        );
        // Pairs from which nothing can be accepted are one state, `None`, from the start.
        let lost = (
            self.dead()
                .filter(|_| !op(false, true) && !op(false, false)),
            other
                .dead()
                .filter(|_| !op(true, false) && !op(false, false)),
        );
        let (width, other_width) = (self.letters(), other.letters());
        let step = |pair: &Option<(u32, u32)>, letter: usize| {
            let pair = pair.map(|(a, b)| {
                (
                    self.next[a as usize * width + mine[letter]],
                    other.next[b as usize * other_width + theirs[letter]],
                )
            });
            Ok(pair.filter(|&(a, b)| Some(a) != lost.0 && Some(b) != lost.1))
        };
        let accepts = |pair: &Option<(u32, u32)>| {
            pair.is_some_and(|(a, b)| op(self.accepts_in(a), other.accepts_in(b)))
        };
        Dfa::build(tracks, self.radix, Some((0, 0)), step, accepts, meter)
    }

    /// "There is a number on this track", by the subset construction.
    pub(super) fn project(&self, track: Track, meter: &Meter) -> Result<Dfa> {
        let Ok(index) = self.tracks.binary_search(&track) else {
            return Ok(self.clone());
        };
        let (below, dead, width) = (self.radix.pow(index as u32), self.dead(), self.letters());
        let mut held = 0;
        let mut subsets: HashSet<Rc<[u32]>> = HashSet::new();
        let mut step = |states: &Rc<[u32]>, letter: usize| {
            let base = letter / below * below * self.radix + letter % below;
            let targets = |&state: &u32| {
                (0..self.radix)
                    .map(move |digit| self.next[state as usize * width + base + digit * below])
            };
            let mut next: Vec<u32> = states
                .iter()
                .flat_map(targets)
                .filter(|&state| Some(state) != dead)
                .collect();
            next.sort_unstable();
            next.dedup();
            meter.spend(STEP / 4 * states.len() as u64 + STEP)?;
            if let Some(known) = subsets.get(&next[..]) {
                return Ok(known.clone());
            }
            held += 4 * next.len() as u64 + SUBSET_BYTES;
            meter.room(held, 1)?;
            let subset: Rc<[u32]> = next.into();
            subsets.insert(subset.clone());
            Ok(subset)
        };
        // The hidden number may be longer than the others, which are then padded with zeros.
        let mut start: Rc<[u32]> = Rc::new([0]);
        loop {
            let more = united(&start, &step(&start, 0)?).into();
            if more == start {
                break;
            }
            start = more;
        }
        let tracks = self
            .tracks
            .iter()
            .copied()
            .filter(|&other| other != track)
            .collect();
        Dfa::build(
            tracks,
            self.radix,
            start,
            step,
            |states| states.iter().any(|&state| self.accepts_in(state)),
            meter,
        )
    }

    /// The letter at a place, when the numbers are padded to `length` digits.
    pub fn letter(&self, numbers: &[Vec<u8>], place: usize, length: usize) -> usize {
        let digit = |digits: &Vec<u8>| {
            (place + digits.len())
                .checked_sub(length)
                .map_or(0, |at| digits[at].into())
        };
        numbers
            .iter()
            .rfold(0, |letter, digits| letter * self.radix + digit(digits))
    }

    pub fn accepts(&self, numbers: &[Vec<u8>]) -> bool {
        let length = numbers.iter().map(Vec::len).max().unwrap_or(0);
        self.accepts_in((0..length).fold(0, |state, place| {
            self.row(state)[self.letter(numbers, place, length)]
        }))
    }

    /// Digits for the last track that are accepted with the given ones, and are at most `longer` digits longer.
    pub fn last_number(&self, given: &[Vec<u8>], longer: usize) -> Option<Vec<u8>> {
        let (length, dead) = (
            given.iter().map(Vec::len).max().unwrap_or(0) + longer,
            self.dead(),
        );
        // For each place, the states that are reached there, each with the entry before it and a digit that leads on.
        let mut reached = vec![vec![(0, 0, 0)]];
        for place in 0..length {
            let letters = (self.letter(given, place, length)..self.letters())
                .step_by(self.letters() / self.radix);
            let mut next = Vec::new();
            for (from, &(state, ..)) in reached[place].iter().enumerate() {
                next.extend(
                    (0..)
                        .zip(letters.clone())
                        .map(|(digit, letter)| (self.row(state)[letter], from, digit)),
                );
            }
            next.retain(|&(state, ..)| Some(state) != dead);
            next.sort_unstable();
            next.dedup_by_key(|&mut (state, ..)| state);
            reached.push(next);
        }
        let mut at = reached[length]
            .iter()
            .position(|&(state, ..)| self.accepts_in(state))?;
        let mut digits = vec![0; length];
        for place in (0..length).rev() {
            (_, at, digits[place]) = reached[place + 1][at];
        }
        Some(digits)
    }

    /// The digits of the least number that an automaton of one track accepts, by a search in breadth.
    pub(super) fn least(&self) -> Option<Vec<u8>> {
        let (mut queue, mut seen) = (vec![(0, 0, 0)], vec![false; self.states()]);
        let mut at = 0;
        while !self.accepts_in(queue.get(at)?.0) {
            for (digit, &next) in self.row(queue[at].0).iter().enumerate() {
                queue.extend(
                    (!std::mem::replace(&mut seen[next as usize], true)).then_some((
                        next,
                        at,
                        digit as u8,
                    )),
                );
            }
            at += 1;
        }
        let back =
            std::iter::successors(Some(at), |&at| Some(queue[at].1)).take_while(|&at| at > 0);
        Some(
            back.map(|at| queue[at].2)
                .collect::<Vec<_>>()
                .into_iter()
                .rev()
                .collect(),
        )
    }
}

pub(super) fn united(a: &[u32], b: &[u32]) -> Vec<u32> {
    let mut all = [a, b].concat();
    all.sort_unstable();
    all.dedup();
    all
}

pub(super) fn letter_count(radix: usize, tracks: usize) -> Result<usize> {
    let count = radix
        .checked_pow(tracks as u32)
        .filter(|&count| count <= MAX_LETTERS);
    count.ok_or_else(|| Rejection::Limit("an automaton reads too many numbers at once".into()))
}
