//! **Working backwards.** Take some positions, and all that can arise from them in play. If those are finitely many, and no
//! play returns to one, then each gets its outcome or its nim-value from those of its options, by the definition.
//!
//! If moreover no position outside a box has a move, and all those in it are taken, that settles the whole game.

use super::{Coverage, Result, Verdicts};
use crate::english::{LISTED, Math, mover as the_player};
use crate::game::concrete::{Interpreter, State, bytes_of};
use crate::game::{Cond, Expr, Item, Normal, Outcome, Side, list};
use crate::int::{Int, decimal_rows, decimals};
use crate::limits::{Meter, require, unproved};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// For looking a position up, beside reading its numbers.
const STEPS_PER_LOOKUP: u64 = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TableProof {
    pub starts: Starts,
    /// Each part gets its nim-value. Otherwise each whole position gets its outcome.
    pub of_values: bool,
}

/// The positions that are taken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Starts {
    /// In a game on heaps, each heap whose coordinates lie between these. With `is_all`, no other heap has a move.
    Box {
        #[serde(with = "decimals")]
        first: State,
        #[serde(with = "decimals")]
        last: State,
        is_all: bool,
    },
    /// One sum.
    Position(#[serde(with = "decimal_rows")] Vec<State>),
}

/// A position with the player to move. Its parts ascend.
type Key = (Vec<State>, Side);

#[derive(Debug)]
pub struct Row {
    pub parts: Vec<State>,
    pub mover: Side,
    /// The nim-value or, in a table of outcomes, 0 for lost and 1 for won.
    pub value: usize,
    /// For each move, the indices of the rows that it leaves: one, or in a table of nim-values one for each part.
    pub options: Vec<Vec<usize>>,
}

#[derive(Debug)]
pub struct Table {
    pub rows: Vec<Row>,
    pub of_values: bool,
    /// No position that the rows lack has a move.
    pub is_all: bool,
    indices: HashMap<Key, usize>,
    /// About how much memory it takes.
    bytes: u64,
}

/// How far the work on a row has come.
#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Untouched,
    /// Its options are being worked out, so play has come through it.
    Open,
    Done,
}

impl TableProof {
    pub(super) fn verify(&self, game: &Normal, meter: &Meter) -> Result<Table> {
        require(
            !self.of_values || game.has_values(),
            "the game has no nim-values",
        )?;
        let rules = Interpreter::new(game, meter)?;
        let mut table = Table {
            rows: Vec::new(),
            of_values: self.of_values,
            is_all: false,
            indices: HashMap::new(),
            bytes: 0,
        };
        match &self.starts {
            Starts::Position(parts) => {
                parts
                    .iter()
                    .try_for_each(|part| rules.require_position(part))?;
                table.add_start(&rules, parts)?;
            }
            Starts::Box {
                first,
                last,
                is_all,
            } => {
                table.add_box(&rules, first, last)?;
                require(
                    !is_all || rules.has_moves_only_between(first, last)?,
                    "a position outside the box may have a move",
                )?;
                table.is_all = *is_all;
            }
        }
        table.work_backwards(&rules)?;
        Ok(table)
    }
}

impl Table {
    fn add_start(&mut self, rules: &Interpreter, parts: &[State]) -> Result<()> {
        for &side in rules.setup.sides() {
            self.indices_of(parts.to_vec(), side, rules.meter)?;
        }
        Ok(())
    }

    /// Adds each position of the box, counting up like an odometer.
    fn add_box(&mut self, rules: &Interpreter, first: &State, last: &State) -> Result<()> {
        let is_box =
            rules.list.is_none() && first.len() == rules.width() && last.len() == first.len();
        require(
            is_box
                && first
                    .iter()
                    .zip(last)
                    .all(|(first, last)| Int::ZERO <= *first && first <= last),
            "the box is malformed",
        )?;
        let mut heap = first.clone();
        loop {
            rules
                .meter
                .spend(STEPS_PER_LOOKUP + bytes_of(&heap) as u64)?;
            if rules.is_position(&heap)? {
                self.add_start(rules, std::slice::from_ref(&heap))?;
            }
            let Some(axis) = (0..heap.len()).find(|&axis| heap[axis] < last[axis]) else {
                return Ok(());
            };
            heap[axis] += 1;
            heap[..axis].clone_from_slice(&first[..axis]);
        }
    }

    /// What a sum is looked up by: as a whole or, in a table of nim-values, part by part.
    fn keys(&self, mut parts: Vec<State>, mover: Side) -> Vec<Key> {
        if self.of_values {
            return parts.into_iter().map(|part| (vec![part], mover)).collect();
        }
        parts.sort_unstable();
        vec![(parts, mover)]
    }

    /// The indices of the rows for a sum. Those that are new are added.
    fn indices_of(&mut self, parts: Vec<State>, mover: Side, meter: &Meter) -> Result<Vec<usize>> {
        let mut indices = Vec::new();
        for key in self.keys(parts, mover) {
            let size = key.0.iter().map(|part| bytes_of(part) as u64).sum::<u64>();
            meter.spend(STEPS_PER_LOOKUP + size / 8)?;
            self.bytes += size_of::<Vec<usize>>() as u64 * 2;
            if !self.indices.contains_key(&key) {
                self.bytes += 2 * (size + size_of::<Row>() as u64);
                self.indices.insert(key.clone(), self.rows.len());
                self.rows.push(Row {
                    parts: key.0.clone(),
                    mover,
                    value: 0,
                    options: Vec::new(),
                });
            }
            meter.room(self.bytes, 1)?;
            indices.push(self.indices[&key]);
        }
        Ok(indices)
    }

    /// Lists the options of a row, each once.
    fn add_options(&mut self, index: usize, rules: &Interpreter) -> Result<()> {
        let parts = self.rows[index].parts.clone();
        let mover = self.rows[index].mover;
        let mut options = Vec::new();
        for (at, part) in parts.iter().enumerate() {
            if at > 0 && parts[at - 1] == *part {
                continue;
            }
            rules.each_move(part, mover, &mut |found| {
                let after = [
                    &parts[..at],
                    &found.leaving.spelt_out(rules.meter)?,
                    &parts[at + 1..],
                ]
                .concat();
                let mut option = self.indices_of(after, rules.setup.after(mover), rules.meter)?;
                option.sort_unstable();
                options.push(option);
                Ok(true)
            })?;
        }
        options.sort_unstable();
        options.dedup();
        self.rows[index].options = options;
        Ok(())
    }

    /// Gives each row its value, after those of its options. It follows play depth first, and so meets any loop.
    fn work_backwards(&mut self, rules: &Interpreter) -> Result<()> {
        let mut progress = vec![Progress::Untouched; self.rows.len()];
        let mut stack = Vec::from_iter(0..self.rows.len());
        while let Some(&index) = stack.last() {
            if progress[index] != Progress::Untouched {
                if progress[index] == Progress::Open {
                    self.rows[index].value = self.value_from_options(index, rules);
                }
                progress[index] = Progress::Done;
                stack.pop();
                continue;
            }
            progress[index] = Progress::Open;
            self.add_options(index, rules)?;
            progress.resize(self.rows.len(), Progress::Untouched);
            for &next in self.rows[index].options.iter().flatten() {
                match progress[next] {
                    Progress::Untouched => stack.push(next),
                    Progress::Open => return Err(unproved("play can return to a position")),
                    Progress::Done => {}
                }
            }
        }
        Ok(())
    }

    /// The value of what a move leaves.
    pub fn value_of(&self, option: &[usize]) -> usize {
        option
            .iter()
            .fold(0, |xor, &index| xor ^ self.rows[index].value)
    }

    fn value_from_options(&self, index: usize, rules: &Interpreter) -> usize {
        let mut values = Vec::from_iter(
            self.rows[index]
                .options
                .iter()
                .map(|option| self.value_of(option)),
        );
        values.sort_unstable();
        values.dedup();
        if self.of_values {
            return (0..values.len())
                .find(|&value| values[value] != value)
                .unwrap_or(values.len());
        }
        let outcome = rules
            .setup
            .convention
            .outcome(!values.is_empty(), values.contains(&0));
        usize::from(!outcome.is_lost())
    }

    /// The value of a sum of positions, as a [`Row`] has it, if the table settles that.
    pub fn value(&self, game: &Normal, parts: &[State], mover: Side) -> Option<usize> {
        let mover = if game.partizan { mover } else { Side::Left };
        let mut xor = 0;
        for key in self.keys(parts.to_vec(), mover) {
            xor ^= match self.indices.get(&key) {
                Some(&index) => self.rows[index].value,
                None if self.is_all && key.0.len() == 1 => {
                    usize::from(!game.convention.without_move().is_lost())
                }
                None => return None,
            };
        }
        Some(xor)
    }

    /// For a whole game of one coordinate: the heaps that the player loses, as ranges. Numbers that are no position may be among them.
    fn losing_heaps(&self, game: &Normal, mover: Side) -> Option<Cond> {
        if !self.is_all || game.coordinates.len() != 1 {
            return None;
        }
        // The heaps that differ from one without a move.
        let is_stuck_lost = game.convention.without_move().is_lost();
        let differs = |row: &&Row| {
            row.parts.len() == 1
                && (row.mover == mover || !game.partizan)
                && (row.value == 0) != is_stuck_lost
        };
        let mut heaps =
            Vec::from_iter(self.rows.iter().filter(differs).map(|row| &row.parts[0][0]));
        heaps.sort_unstable();
        let range = |low: Int, high: Int| {
            if low == high {
                Item::Value(Expr::Int(low))
            } else {
                Item::Range(Expr::Int(low), Some(Expr::Int(high)))
            }
        };
        let mut items = Vec::new();
        let mut next = Int::ZERO;
        for run in heaps.chunk_by(|&heap, &later| heap + 1 == *later) {
            let (low, high) = (run[0].clone(), run[run.len() - 1].clone());
            if !is_stuck_lost {
                items.push(range(low, high.clone()));
            } else if next < low {
                items.push(range(next, low - 1));
            }
            next = high + 1;
        }
        if is_stuck_lost {
            items.push(Item::Range(Expr::Int(next), None));
        }
        let items = within_positions(game, items);
        (1..=4 * LISTED)
            .contains(&items.len())
            .then(|| Cond::In(game.here().remove(0), items))
    }
}

/// The ranges without the numbers at their ends that a plain bound in the `where` rules out.
fn within_positions(game: &Normal, items: Vec<Item>) -> Vec<Item> {
    let is_ruled_out = |heap: &Int| {
        game.domain
            .as_ref()
            .is_some_and(|domain| crate::game::value::holds_at(domain, heap.clone()) == Ok(false))
    };
    let is_no_position =
        |item: &Item| matches!(item, Item::Value(Expr::Int(heap)) if is_ruled_out(heap));
    items
        .into_iter()
        .filter(|item| !is_no_position(item))
        .collect()
}

impl Verdicts for Table {
    fn coverage(&self, game: &Normal, mover: Side) -> Coverage {
        if self.is_all {
            return Coverage::Exactly {
                within: None,
                loses: self.losing_heaps(game, mover),
            };
        }
        Coverage::Partly {
            lost: None,
            won: None,
        }
    }

    fn outcome(
        &self,
        game: &Normal,
        _: &Interpreter,
        parts: &[State],
        mover: Side,
    ) -> Result<Option<Outcome>> {
        Ok(self
            .value(game, parts, mover)
            .map(|value| Outcome::lost_if(value == 0)))
    }

    fn statement(&self, game: &Normal, _: Math) -> Option<String> {
        if game
            .sides()
            .iter()
            .all(|&side| self.losing_heaps(game, side).is_some())
        {
            return None;
        }
        let meter = Meter::new(Default::default());
        let rules = Interpreter::new(game, &meter).ok()?;
        let mut sentences = Vec::new();
        for &side in game.sides() {
            let rows = Vec::from_iter(
                self.rows
                    .iter()
                    .filter(|row| row.mover == side && !row.options.is_empty())
                    // A whole game has endlessly many sums, of which the table has only some.
                    .filter(|row| !self.is_all || row.parts.len() == 1),
            );
            let mut lost = Vec::from_iter(
                rows.iter()
                    .filter(|row| row.value == 0)
                    .map(|row| &row.parts),
            );
            lost.sort_unstable();
            let which = match lost.len() {
                0 => "at none".into(),
                1..=LISTED => format!(
                    "exactly at {}",
                    list(lost.iter().map(|parts| rules.sum_text(parts)), "and")
                ),
                count => format!("at {count} positions"),
            };
            let scope = if self.is_all {
                ""
            } else {
                " that were worked out and"
            };
            let player = the_player(game, side);
            sentences.push(format!(
                "There are {} positions{scope} that have a move. {player} loses {which} among those.",
                rows.len()
            ));
        }
        Some(sentences.join(" "))
    }
}
