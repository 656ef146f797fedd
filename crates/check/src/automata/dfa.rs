//! Deterministic automata: building, products, projection and minimisation.

use super::Result;
use crate::limits::{Meter, Rejection};
use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::rc::Rc;

/// Names one of the numbers that an automaton reads.
pub type Track = u32;

/// Each state has a transition for each letter, and the letters multiply with each track.
const MAX_LETTERS: usize = 1 << 14;
/// A projection can have exponentially many states, so it is given up at some size.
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

/// Classes of states, numbered in the order of their first states.
struct Partition {
    /// For each state.
    classes: Vec<u32>,
    /// For each class.
    first_states: Vec<u32>,
}

/// A state that a search has reached, and how. The search starts from the default.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Visit {
    state: u32,
    /// The index of the visit before this one.
    previous: usize,
    /// The digit that leads from there to here.
    digit: u8,
}

/// The sets of states that a projection has met. Each is held once, and counted against the limit on memory.
#[derive(Default)]
struct Subsets {
    known: HashSet<Rc<[u32]>>,
    bytes: u64,
}

impl Subsets {
    /// The one copy of a sorted set.
    fn intern(&mut self, states: Vec<u32>, meter: &Meter) -> Result<Rc<[u32]>> {
        if let Some(known) = self.known.get(&states[..]) {
            return Ok(known.clone());
        }
        self.bytes += 4 * states.len() as u64 + SUBSET_BYTES;
        meter.room(self.bytes, 1)?;
        let subset: Rc<[u32]> = states.into();
        self.known.insert(subset.clone());
        Ok(subset)
    }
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

    /// The state that each letter leads to from this one.
    pub fn row(&self, state: u32) -> &[u32] {
        &self.next[state as usize * self.letters()..][..self.letters()]
    }

    pub fn accepts_in(&self, state: u32) -> bool {
        self.accepting[state as usize]
    }

    /// Whether it accepts nothing. Every state is reachable, so that is when none accepts.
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
        let mut states = vec![start.clone()];
        let mut next = Vec::new();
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
        let accepting = states.iter().map(accepts).collect();
        Dfa {
            tracks,
            radix,
            next,
            accepting,
        }
        .minimal(meter)
    }

    /// The minimal automaton, by Moore's method: split classes of states until each letter takes a class into one class.
    fn minimal(self, meter: &Meter) -> Result<Dfa> {
        let differs_from_start = |&accepts: &bool| u32::from(accepts != self.accepting[0]);
        let mut classes: Vec<u32> = self.accepting.iter().map(differs_from_start).collect();
        loop {
            meter.spend(STEP / 4 * self.next.len() as u64 + STEP * self.states() as u64)?;
            let finer = self.refine(&classes);
            if finer.classes == classes {
                return Ok(self.merged(&finer));
            }
            classes = finer.classes;
        }
    }

    /// Splits classes of states by the classes that their letters lead to.
    fn refine(&self, classes: &[u32]) -> Partition {
        // For each state, its class and those of the states after it.
        let mut keys = Vec::with_capacity(self.states() + self.next.len());
        for (&class, row) in classes.iter().zip(self.next.chunks(self.letters())) {
            keys.push(class);
            keys.extend(row.iter().map(|&next| classes[next as usize]));
        }
        let mut numbers = HashMap::with_capacity(self.states());
        let mut finer = Partition {
            classes: Vec::with_capacity(self.states()),
            first_states: Vec::new(),
        };
        for (state, key) in (0..).zip(keys.chunks(1 + self.letters())) {
            let class = *numbers.entry(key).or_insert_with(|| {
                finer.first_states.push(state);
                finer.first_states.len() as u32 - 1
            });
            finer.classes.push(class);
        }
        finer
    }

    /// The automaton with one state for each class.
    fn merged(self, partition: &Partition) -> Dfa {
        let Partition {
            classes,
            first_states,
        } = partition;
        let targets = first_states.iter().flat_map(|&state| self.row(state));
        let next = targets.map(|&next| classes[next as usize]).collect();
        let accepting = first_states
            .iter()
            .map(|&state| self.accepts_in(state))
            .collect();
        Dfa {
            next,
            accepting,
            ..self
        }
    }

    /// For each letter over `tracks`, the letter that this automaton reads if its track i is called `names[i]`.
    fn view(&self, names: &[Track], tracks: &[Track]) -> Result<Vec<usize>> {
        let places: Vec<usize> = names
            .iter()
            .map(|name| tracks.partition_point(|track| track < name))
            .collect();
        let as_read = |letter| {
            places.iter().rfold(0, |read, &place| {
                read * self.radix + self.digit(letter, place)
            })
        };
        Ok((0..letter_count(self.radix, tracks.len())?)
            .map(as_read)
            .collect())
    }

    /// Calls track i `names[i]`. Two tracks with one name read the same number.
    pub(super) fn renamed(&self, names: &[Track], meter: &Meter) -> Result<Dfa> {
        let tracks = united(names, &[]);
        let view = self.view(names, &tracks)?;
        let step = |&state: &u32, letter: usize| Ok(self.row(state)[view[letter]]);
        Dfa::build(
            tracks,
            self.radix,
            0,
            step,
            |&state| self.accepts_in(state),
            meter,
        )
    }

    /// Runs both automata on the tracks of either, and accepts where `op` of their answers is true.
    pub(super) fn product(
        &self,
        other: &Dfa,
        op: fn(bool, bool) -> bool,
        meter: &Meter,
    ) -> Result<Dfa> {
        let tracks = united(&self.tracks, &other.tracks);
        let view = self.view(&self.tracks, &tracks)?;
        let other_view = other.view(&other.tracks, &tracks)?;
        // Pairs from which nothing can be accepted are one state, `None`, from the start.
        let needs_self = !op(false, true) && !op(false, false);
        let needs_other = !op(true, false) && !op(false, false);
        let hopeless = if needs_self { self.dead() } else { None };
        let other_hopeless = if needs_other { other.dead() } else { None };
        let letters = self.letters();
        let other_letters = other.letters();
        let step = |pair: &Option<(u32, u32)>, letter: usize| {
            let Some((a, b)) = *pair else { return Ok(None) };
            let a = self.next[a as usize * letters + view[letter]];
            let b = other.next[b as usize * other_letters + other_view[letter]];
            if Some(a) == hopeless || Some(b) == other_hopeless {
                return Ok(None);
            }
            Ok(Some((a, b)))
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
        // What a 1 on the hidden track adds to a letter.
        let worth = self.radix.pow(index as u32);
        let dead = self.dead();
        let letters = self.letters();
        let mut subsets = Subsets::default();
        let mut step = |states: &Rc<[u32]>, letter: usize| {
            let with_zero = letter / worth * worth * self.radix + letter % worth;
            let targets = |&state: &u32| {
                (0..self.radix).map(move |digit| {
                    self.next[state as usize * letters + with_zero + digit * worth]
                })
            };
            let mut next: Vec<u32> = states
                .iter()
                .flat_map(targets)
                .filter(|&state| Some(state) != dead)
                .collect();
            next.sort_unstable();
            next.dedup();
            meter.spend(STEP / 4 * states.len() as u64 + STEP)?;
            subsets.intern(next, meter)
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
        let tracks = self.tracks_without(track);
        let accepts = |states: &Rc<[u32]>| states.iter().any(|&state| self.accepts_in(state));
        Dfa::build(tracks, self.radix, start, step, accepts, meter)
    }

    pub(super) fn tracks_without(&self, track: Track) -> Vec<Track> {
        self.tracks
            .iter()
            .copied()
            .filter(|&other| other != track)
            .collect()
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

    /// Whether it accepts these numbers, given as digits, one for each track.
    pub fn accepts(&self, numbers: &[Vec<u8>]) -> bool {
        let length = numbers.iter().map(Vec::len).max().unwrap_or(0);
        let mut state = 0;
        for place in 0..length {
            state = self.row(state)[self.letter(numbers, place, length)];
        }
        self.accepts_in(state)
    }

    /// Digits for the last track that are accepted with the given ones, and are at most `longer` digits longer.
    pub fn last_number(&self, given: &[Vec<u8>], longer: usize) -> Option<Vec<u8>> {
        let length = given.iter().map(Vec::len).max().unwrap_or(0) + longer;
        let dead = self.dead();
        // For each place, the live states that are reached there.
        let mut reached = vec![vec![Visit::default()]];
        for place in 0..length {
            let letters = (self.letter(given, place, length)..self.letters())
                .step_by(self.letters() / self.radix);
            let mut next = Vec::new();
            for (previous, visit) in reached[place].iter().enumerate() {
                for (digit, letter) in (0..).zip(letters.clone()) {
                    let state = self.row(visit.state)[letter];
                    if Some(state) != dead {
                        next.push(Visit {
                            state,
                            previous,
                            digit,
                        });
                    }
                }
            }
            next.sort_unstable();
            next.dedup_by_key(|visit| visit.state);
            reached.push(next);
        }
        let mut index = reached[length]
            .iter()
            .position(|visit| self.accepts_in(visit.state))?;
        let mut digits = vec![0; length];
        for place in (0..length).rev() {
            let visit = reached[place + 1][index];
            digits[place] = visit.digit;
            index = visit.previous;
        }
        Some(digits)
    }

    /// The digits of the least number that an automaton of one track accepts, by a search in breadth.
    pub(super) fn least(&self) -> Option<Vec<u8>> {
        let mut queue = vec![Visit::default()];
        let mut seen = vec![false; self.states()];
        let mut index = 0;
        while !self.accepts_in(queue.get(index)?.state) {
            for (digit, &state) in self.row(queue[index].state).iter().enumerate() {
                if !seen[state as usize] {
                    seen[state as usize] = true;
                    queue.push(Visit {
                        state,
                        previous: index,
                        digit: digit as u8,
                    });
                }
            }
            index += 1;
        }
        let mut digits = Vec::new();
        while index > 0 {
            digits.push(queue[index].digit);
            index = queue[index].previous;
        }
        digits.reverse();
        Some(digits)
    }
}

/// The members of either list, ascending, each once.
pub(super) fn united(a: &[u32], b: &[u32]) -> Vec<u32> {
    let mut all = [a, b].concat();
    all.sort_unstable();
    all.dedup();
    all
}

/// How many letters an automaton of so many tracks has, unless that is too many.
pub(super) fn letter_count(radix: usize, tracks: usize) -> Result<usize> {
    let count = radix
        .checked_pow(tracks as u32)
        .filter(|&count| count <= MAX_LETTERS);
    count.ok_or_else(|| Rejection::Limit("an automaton reads too many numbers at once".into()))
}
