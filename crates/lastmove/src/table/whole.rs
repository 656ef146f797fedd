//! A search over whole positions, for the misère and partizan sums that no theorem takes apart.

use super::entry::Entry;
use super::search::loop_error;
use crate::budget::Pace;
use crate::error::{Error, Result};
use crate::rules::Game;
use crate::rules::moves::{Each, Moves};
use crate::rules::number::Halt;
use crate::rules::position::Position;
use crate::syntax::position::{Part, State};
use lastmove_check::{Int, Outcome, Side};
use rustc_hash::FxHashMap;
use std::rc::Rc;

const MAX_HEAPS: usize = 1 << 16;

/// The numbers of a position's heaps, sorted. Heaps from which nobody can move are left out.
type Key = Rc<[u32]>;
type HeapOptions = Rc<[Vec<(State, usize)>]>;

pub struct Whole<'g> {
    pub game: &'g Game,
    moves: Moves<Int>,
    /// `None` for a heap without moves.
    numbers: FxHashMap<State, Option<u32>>,
    heaps: Vec<(State, [HeapOptions; 2])>,
    /// `None` while the outcome is being found.
    results: [FxHashMap<Key, Option<Outcome>>; 2],
    bytes: usize,
}

struct Visit {
    key: Key,
    side: Side,
    /// The option that is tried next.
    heap: usize,
    option: usize,
    moved: bool,
}

fn too_many() -> Error {
    Error::undecided(format!("no theorem covers this sum, and a search takes at most {MAX_HEAPS} heaps"))
}

impl<'g> Whole<'g> {
    pub fn new(game: &'g Game) -> Whole<'g> {
        Whole {
            game,
            moves: Moves::new(game),
            numbers: Default::default(),
            heaps: Vec::new(),
            results: Default::default(),
            bytes: 0,
        }
    }

    fn number(&mut self, state: &State, pace: &Pace) -> Result<Option<u32>> {
        if let Some(&number) = self.numbers.get(state) {
            return Ok(number);
        }
        let mut all: [HeapOptions; 2] = Default::default();
        for &side in self.game.normal.sides() {
            let mut options = Vec::new();
            let note = |heaps: &[Int], copies: &Int| {
                let copies = usize::try_from(copies).unwrap_or(usize::MAX);
                options.push(heaps.chunks(state.len()).map(|heap| (heap.iter().cloned().collect(), copies)).collect());
                self.bytes += 96 + 48 * heaps.len();
                pace.fit(self.bytes as u128).map_err(|_| Halt::Done)
            };
            let halted = self.moves.generate(state, side, pace, &mut Each(pace, note)).err();
            pace.fit(self.bytes as u128)?;
            if let Some(halt) = halted {
                return Err(self.moves.explain(halt, self.game, state, pace));
            }
            all[side as usize] = options.into();
        }
        let number = all.iter().any(|options| !options.is_empty()).then_some(self.heaps.len() as u32);
        self.heaps.extend(number.map(|_| (state.clone(), all)));
        self.numbers.insert(state.clone(), number);
        Ok(number)
    }

    fn add(&mut self, key: &mut Vec<u32>, state: &State, copies: usize, pace: &Pace) -> Result<()> {
        if let Some(number) = self.number(state, pace)? {
            (key.len().saturating_add(copies) <= MAX_HEAPS).then_some(()).ok_or_else(too_many)?;
            key.extend(std::iter::repeat_n(number, copies));
        }
        Ok(())
    }

    pub fn entry(&mut self, heap: &State, pace: &Pace) -> Result<Entry> {
        let (position, other) = (Position(vec![Part::one(heap.clone())]), self.game.normal.after(Side::Left));
        Ok(Entry::Outcomes([self.outcome(&position, Side::Left, pace)?, self.outcome(&position, other, pace)?]))
    }

    pub fn outcome(&mut self, position: &Position, side: Side, pace: &Pace) -> Result<Outcome> {
        let mut key = Vec::new();
        for Part { group, copies } in &position.0 {
            for state in group.states() {
                pace.tick(64)?;
                self.add(&mut key, &state, usize::try_from(copies).unwrap_or(usize::MAX), pace)?;
            }
        }
        key.sort_unstable();
        let mut frames = Vec::new();
        let result = self.search(key.into(), side, &mut frames, pace);
        for frame in frames {
            self.results[frame.side as usize].remove(&frame.key);
        }
        result.map_err(|error| {
            error.after(format!("the search stopped after {} positions", self.results[0].len() + self.results[1].len()))
        })
    }

    fn search(&mut self, root: Key, root_side: Side, frames: &mut Vec<Visit>, pace: &Pace) -> Result<Outcome> {
        let mut next = Some((root.clone(), root_side));
        loop {
            if let Some((key, side)) = next.take() {
                match self.results[side as usize].get(&key) {
                    Some(&Some(outcome)) => match frames.last_mut() {
                        None => return Ok(outcome),
                        Some(frame) if outcome == Outcome::Won => frame.option += 1,
                        Some(_) => self.finish(frames, Outcome::Won),
                    },
                    Some(None) => return Err(self.looping(frames, &key, side)),
                    None => {
                        self.bytes += 160 + 4 * key.len();
                        pace.fit(self.bytes as u128)?;
                        self.results[side as usize].insert(key.clone(), None);
                        frames.push(Visit { key, side, heap: 0, option: 0, moved: false });
                    }
                }
            }
            let Some(frame) = frames.last_mut() else {
                next = Some((root.clone(), root_side));
                continue;
            };
            pace.tick(32 + frame.key.len() as u64)?;
            let Some(&number) = frame.key.get(frame.heap) else {
                let outcome = self.game.normal.convention.outcome(frame.moved, false);
                self.finish(frames, outcome);
                continue;
            };
            let options = self.heaps[number as usize].1[frame.side as usize].clone();
            let Some(option) = options.get(frame.option) else {
                (frame.heap, frame.option) = (frame.key.partition_point(|&other| other <= number), 0);
                continue;
            };
            frame.moved = true;
            let mut key = [&frame.key[..frame.heap], &frame.key[frame.heap + 1..]].concat();
            option.iter().try_for_each(|(state, copies)| self.add(&mut key, state, *copies, pace))?;
            key.sort_unstable();
            next = Some((key.into(), self.game.normal.after(frame.side)));
        }
    }

    fn finish(&mut self, frames: &mut Vec<Visit>, outcome: Outcome) {
        if let Some(frame) = frames.pop() {
            self.results[frame.side as usize].insert(frame.key, Some(outcome));
        }
    }

    fn looping(&self, frames: &[Visit], again: &Key, side: Side) -> Error {
        let path = frames.iter().skip_while(|frame| (&frame.key, frame.side) != (again, side)).map(|frame| &frame.key);
        let text = |key: &Key| {
            Position(key.iter().map(|&number| Part::one(self.heaps[number as usize].0.clone())).collect()).to_string()
        };
        loop_error(path.chain([again]).map(text).collect())
    }
}
