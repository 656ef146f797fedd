//! The graph of whole sums, for values that do not add up.
//!
//! Each different part gets a number when it is first met. A key has, for each number in ascending order, that number and
//! how many copies the sum has. Parts in which nobody can move are left out.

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

pub struct SumGraph<'g> {
    rules: &'g dyn Ruleset,
    generator: Box<dyn Generator + 'g>,
    /// `None` for a part without moves.
    numbers: FxHashMap<State, Option<i64>>,
    parts: Vec<KnownPart>,
    bytes: usize,
}

struct KnownPart {
    state: State,
    size: u64,
    /// For each side, once they are needed: what its moves leave, as keys.
    options: [Option<Rc<[Key]>>; 2],
}

fn too_many() -> Error {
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

fn part_count(key: &[i64]) -> i64 {
    key.chunks(2).map(|pair| pair[1]).sum()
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

    pub fn key(&mut self, parts: &[Part], pace: &Pace) -> Result<Key> {
        let mut key = Key::new();
        let mut count = 0;
        for Part { group, copies } in parts {
            for state in group.states() {
                pace.tick(64 + key.len() as u64)?;
                let Some(number) = self.number(state, pace)? else {
                    continue;
                };
                let copies = i64::try_from(copies)
                    .ok()
                    .filter(|&copies| copies <= MAX_PARTS - count)
                    .ok_or_else(too_many)?;
                add(&mut key, number, copies);
                count += copies;
            }
        }
        Ok(key)
    }

    fn number(&mut self, state: State, pace: &Pace) -> Result<Option<i64>> {
        if let Some(&number) = self.numbers.get(&state) {
            return Ok(number);
        }
        self.bytes += 2 * (ITEM_BYTES + NUMBER_BYTES * state.len());
        pace.fit(self.bytes as u128)?;
        let mut has_move = false;
        for &side in self.rules.setup.sides() {
            self.generator.each(&state, side, pace, &mut |_| {
                has_move = true;
                Ok(false)
            })?;
        }
        let number = has_move.then_some(self.parts.len() as i64);
        if has_move {
            let size = state.iter().fold(1u64, |size, number| {
                size.saturating_add(number.unsigned_abs().try_into().unwrap_or(u64::MAX))
            });
            self.parts.push(KnownPart {
                state: state.clone(),
                size,
                options: [None, None],
            });
        }
        self.numbers.insert(state, number);
        Ok(number)
    }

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
                pace.fit(bytes as u128).map(|()| true)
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
        for number in key.iter().copied().step_by(2) {
            for left in self.options(number as usize, side, pace)?.iter() {
                let mut next = Key::from_slice(key);
                add(&mut next, number, -1);
                for pair in left.chunks(2) {
                    add(&mut next, pair[0], pair[1]);
                }
                if part_count(&next) > MAX_PARTS {
                    return Err(too_many());
                }
                if !visit(&Move::to(&next, 0))? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn text(&self, key: &[i64]) -> String {
        let part = |pair: &[i64]| Part {
            group: Group::One(self.parts[pair[0] as usize].state.clone()),
            copies: pair[1].into(),
        };
        self.rules
            .text(&Position(key.chunks(2).map(part).collect()))
    }

    fn size(&self, key: &[i64]) -> u64 {
        key.chunks(2).fold(0, |size: u64, pair| {
            size.saturating_add(
                self.parts[pair[0] as usize]
                    .size
                    .saturating_mul(pair[1] as u64),
            )
        })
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

    fn adopt(&mut self, dictionary: &[u8], pace: &Pace) -> bool {
        let Some(parts) = decode::<Vec<Vec<String>>>(dictionary) else {
            return false;
        };
        (0..).zip(parts).all(|(number, state)| {
            let state = state
                .iter()
                .map(|number| number.parse().ok())
                .collect::<Option<State>>();
            state.is_some_and(|state| self.number(state, &pace.untimed()) == Ok(Some(number)))
        })
    }
}
