//! The positions that a contest's input asks about. There may be millions, so they are kept in machine words where they fit.

use lastmove_check::Int;
use lastmove_rules::graph::small;
use lastmove_rules::position::Position;
use lastmove_syntax::position::{Group, Part, State};
use std::ops::Range;

/// One position.
#[derive(Clone, Copy)]
pub enum Query<'a> {
    /// It has one part, with these numbers.
    Part(&'a [i64]),
    Other(&'a Position),
}

impl<'a> Query<'a> {
    /// Its position. One part is put into `scratch`, so that no memory is asked for.
    pub fn position(self, scratch: &'a mut Scratch) -> &'a Position {
        let numbers = match self {
            Query::Other(position) => return position,
            Query::Part(numbers) => numbers,
        };
        if let Group::One(state) = &mut scratch.0.0[0].group {
            state.clear();
            state.extend(numbers.iter().copied().map(Int::from));
        }
        &scratch.0
    }

    /// Each of its parts once, and each heap of a run.
    pub fn parts(self) -> Box<dyn Iterator<Item = State> + 'a> {
        match self {
            Query::Other(position) => Box::new(position.heaps()),
            Query::Part(numbers) => {
                let state = numbers.iter().copied().map(Int::from).collect();
                Box::new(std::iter::once(state))
            }
        }
    }
}

/// A position of one part, which is written over again and again.
pub struct Scratch(Position);

impl Default for Scratch {
    fn default() -> Scratch {
        Scratch(Position::of(State::new()))
    }
}

/// A query that is not just one number from 0 up.
#[derive(Clone)]
enum Longer {
    /// Where its numbers stand among the words.
    Part(Range<usize>),
    Other(Position),
}

/// Queries, in their order.
#[derive(Clone, Default)]
pub struct Queries {
    /// For each query its one number. A slot below 0 holds the complement of an index into `longer`.
    slots: Vec<i64>,
    longer: Vec<Longer>,
    words: Vec<i64>,
}

impl Queries {
    /// What a part of so many numbers takes in memory, beside its slot.
    pub fn bytes_of_part(numbers: usize) -> u64 {
        match numbers {
            1 => 0,
            _ => (size_of::<Longer>() + numbers * size_of::<i64>()) as u64,
        }
    }

    /// About what a position takes in memory.
    pub fn bytes_of(position: &Position) -> u64 {
        let of_part = |part: &Part| match &part.group {
            Group::One(state) => size_of::<Part>() + size_of_val(&state[..]),
            Group::Run(..) => size_of::<Part>(),
        };
        let beside_slot = match position.single() {
            Some(state) => Queries::bytes_of_part(state.len()),
            None => (size_of::<Longer>() + position.0.iter().map(of_part).sum::<usize>()) as u64,
        };
        size_of::<i64>() as u64 + beside_slot
    }

    pub fn count(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Query<'_> {
        let slot = &self.slots[index];
        if *slot >= 0 {
            return Query::Part(std::slice::from_ref(slot));
        }
        match &self.longer[!*slot as usize] {
            Longer::Part(place) => Query::Part(&self.words[place.clone()]),
            Longer::Other(position) => Query::Other(position),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Query<'_>> {
        (0..self.count()).map(|index| self.get(index))
    }

    /// The positions that are not kept in machine words. All sums are among them.
    pub fn others(&mut self) -> impl Iterator<Item = &mut Position> {
        self.longer.iter_mut().filter_map(|longer| match longer {
            Longer::Other(position) => Some(position),
            Longer::Part(_) => None,
        })
    }

    pub fn has_sum(&self) -> bool {
        let is_sum =
            |longer: &Longer| matches!(longer, Longer::Other(sum) if sum.single().is_none());
        self.longer.iter().any(is_sum)
    }

    pub fn push(&mut self, position: Position) {
        match position.single().map(|state| small(state)) {
            Some(Ok(numbers)) => self.push_part(&numbers),
            _ => self.push_longer(Longer::Other(position)),
        }
    }

    /// Adds the position that has one part, with these numbers.
    #[inline]
    pub fn push_part(&mut self, numbers: &[i64]) {
        if let [number] = *numbers
            && number >= 0
        {
            return self.slots.push(number);
        }
        let start = self.words.len();
        self.words.extend_from_slice(numbers);
        self.push_longer(Longer::Part(start..self.words.len()));
    }

    pub fn push_copy(&mut self, query: Query) {
        match query {
            Query::Part(numbers) => self.push_part(numbers),
            Query::Other(position) => self.push_longer(Longer::Other(position.clone())),
        }
    }

    fn push_longer(&mut self, longer: Longer) {
        self.slots.push(!(self.longer.len() as i64));
        self.longer.push(longer);
    }

    /// Keeps only so many.
    pub fn truncate(&mut self, count: usize) {
        let dropped = self.slots.drain(count..).filter(|&slot| slot < 0).count();
        self.longer.truncate(self.longer.len() - dropped);
    }
}
