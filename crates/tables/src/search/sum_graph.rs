//! The graph of whole sums, for values that do not add up.
//!
//! Each different part gets a number when it is first met. A key has, for each number in ascending order, that number and
//! how many copies the sum has. Parts in which nobody can move are left out. So in Nim, if the heaps 5 and 3 were met in
//! that order, the sum `[3, 0, 5, 3]` has the key `[0, 1, 1, 2]`.

use dashu_int::ops::UnsignedAbs;
use lastmove_base::checkpoint::{decode, encode};
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Int, Side};
use lastmove_rules::graph::{Graph, Key};
use lastmove_rules::position::Position;
use lastmove_rules::ruleset::{Generator, Move, OnMove, Ruleset};
use lastmove_syntax::position::{Group, Part, State};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A sum of more parts than this has far too many followers for any search.
const MAX_PARTS: i64 = 1 << 16;
/// About what a part or a move takes in memory, and each of its numbers.
const ITEM_BYTES: usize = 128;
const NUMBER_BYTES: usize = 48;
/// The steps that it counts as to find a part's number, which takes a look into a hash map.
const STEPS_A_PART: u64 = 64;

pub struct SumGraph<'g> {
    rules: &'g dyn Ruleset,
    generator: Box<dyn Generator + 'g>,
    /// The number of each part that has been met, or `None` for one without moves.
    numbers: FxHashMap<State, Option<i64>>,
    /// By their numbers.
    parts: Vec<KnownPart>,
    bytes: usize,
}

struct KnownPart {
    state: State,
    size: u64,
    /// For each side, once they are needed: what its moves leave, as keys.
    options: [Option<Rc<[Key]>>; 2],
}

fn too_many_parts() -> Error {
    Error::undecided(format!(
        "no theorem covers this sum, and a search takes at most {MAX_PARTS} heaps"
    ))
}

/// Adds copies of a part to a key, or with a negative number takes some away.
fn add(key: &mut Key, number: i64, copies: i64) {
    let place = 2 * key.chunks(2).take_while(|pair| pair[0] < number).count();
    if key.get(place) != Some(&number) {
        key.insert_from_slice(place, &[number, 0]);
    }
    key[place + 1] += copies;
    if key[place + 1] == 0 {
        key.drain(place..place + 2);
    }
}

/// The number of each part in a key, with how many copies of it the sum has.
fn numbers_and_copies(key: &[i64]) -> impl Iterator<Item = (i64, i64)> {
    key.chunks(2).map(|pair| (pair[0], pair[1]))
}

fn part_count(key: &[i64]) -> i64 {
    numbers_and_copies(key).map(|(_, copies)| copies).sum()
}

/// One more than the sum of a part's numbers without their signs, as far as that fits.
fn rough_size(state: &State) -> u64 {
    let mut size = 1u64;
    for number in state {
        size = size.saturating_add(number.unsigned_abs().try_into().unwrap_or(u64::MAX));
    }
    size
}

impl<'g> SumGraph<'g> {
    pub fn new(rules: &'g dyn Ruleset) -> Result<SumGraph<'g>> {
        Ok(SumGraph {
            rules,
            generator: rules.generator()?,
            numbers: FxHashMap::default(),
            parts: Vec::new(),
            bytes: 0,
        })
    }

    /// The key of the sum of these parts. Those that are new get their numbers.
    pub fn key(&mut self, parts: &[Part], pace: &Pace) -> Result<Key> {
        let mut key = Key::new();
        let mut count = 0;
        for Part { group, copies } in parts {
            for state in group.states() {
                pace.tick(STEPS_A_PART + key.len() as u64)?;
                let Some(number) = self.number(state, pace)? else {
                    continue;
                };
                let copies = match i64::try_from(copies) {
                    Ok(copies) if copies <= MAX_PARTS - count => copies,
                    _ => return Err(too_many_parts()),
                };
                add(&mut key, number, copies);
                count += copies;
            }
        }
        Ok(key)
    }

    /// The number of a part, which is the next free one if the part is new. `None` if nobody can move in it.
    fn number(&mut self, state: State, pace: &Pace) -> Result<Option<i64>> {
        if let Some(&number) = self.numbers.get(&state) {
            return Ok(number);
        }
        // The state is kept twice: in the map and in the list.
        self.bytes += 2 * (ITEM_BYTES + NUMBER_BYTES * state.len());
        pace.fit(self.bytes as u128)?;
        let mut number = None;
        if self.has_move(&state, pace)? {
            number = Some(self.parts.len() as i64);
            self.parts.push(KnownPart {
                state: state.clone(),
                size: rough_size(&state),
                options: [None, None],
            });
        }
        self.numbers.insert(state, number);
        Ok(number)
    }

    /// Whether either player can move in this part.
    fn has_move(&mut self, state: &State, pace: &Pace) -> Result<bool> {
        let mut has_move = false;
        for &side in self.rules.setup.sides() {
            self.generator.each(state, side, pace, &mut |_| {
                has_move = true;
                Ok(false)
            })?;
        }
        Ok(has_move)
    }

    /// The keys of what this side's moves leave of one part. They are listed once, and then kept.
    fn options(&mut self, number: usize, side: Side, pace: &Pace) -> Result<Rc<[Key]>> {
        if let Some(options) = &self.parts[number].options[side as usize] {
            return Ok(options.clone());
        }
        let mut listed = Vec::new();
        let mut bytes = 0;
        self.generator
            .each(&self.parts[number].state, side, pace, &mut |option| {
                listed.push(option.parts());
                bytes += ITEM_BYTES + NUMBER_BYTES * option.numbers.len();
                pace.fit(bytes as u128)?;
                Ok(true)
            })?;
        let options: Rc<[Key]> = listed
            .iter()
            .map(|left| self.key(left, pace))
            .collect::<Result<_>>()?;
        self.bytes += ITEM_BYTES * options.len();
        self.parts[number].options[side as usize] = Some(options.clone());
        Ok(options)
    }
}

impl Graph for SumGraph<'_> {
    fn each_move(
        &mut self,
        key: &[i64],
        side: Side,
        pace: &Pace,
        visit: OnMove<i64>,
    ) -> Result<()> {
        for (number, _) in numbers_and_copies(key) {
            for left in self.options(number as usize, side, pace)?.iter() {
                let mut next = Key::from_slice(key);
                add(&mut next, number, -1);
                for (left_number, copies) in numbers_and_copies(left) {
                    add(&mut next, left_number, copies);
                }
                if part_count(&next) > MAX_PARTS {
                    return Err(too_many_parts());
                }
                if !visit(&Move::to(&next, 0))? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn text(&self, key: &[i64]) -> String {
        let parts = numbers_and_copies(key).map(|(number, copies)| Part {
            group: Group::One(self.parts[number as usize].state.clone()),
            copies: copies.into(),
        });
        self.rules.text(&Position(parts.collect()))
    }

    fn size(&self, key: &[i64]) -> u64 {
        let mut size = 0u64;
        for (number, copies) in numbers_and_copies(key) {
            let part_size = self.parts[number as usize].size;
            size = size.saturating_add(part_size.saturating_mul(copies as u64));
        }
        size
    }

    fn bytes(&self) -> u128 {
        self.bytes as u128
    }

    fn name(&self) -> String {
        "sums".into()
    }

    /// The parts in the order of their numbers, in decimal.
    fn dictionary(&self) -> Vec<u8> {
        let in_decimal =
            |part: &KnownPart| -> Vec<String> { part.state.iter().map(Int::to_string).collect() };
        encode(&self.parts.iter().map(in_decimal).collect::<Vec<_>>())
    }

    /// Meets the stored parts in their order, and returns whether each gets the number that it had.
    fn adopt(&mut self, dictionary: &[u8], pace: &Pace) -> bool {
        let Some(parts) = decode::<Vec<Vec<String>>>(dictionary) else {
            return false;
        };
        for (number, decimals) in (0..).zip(parts) {
            let state: Option<State> = decimals
                .iter()
                .map(|decimal| decimal.parse().ok())
                .collect();
            let Some(state) = state else {
                return false;
            };
            if self.number(state, &pace.untimed()) != Ok(Some(number)) {
                return false;
            }
        }
        true
    }
}
