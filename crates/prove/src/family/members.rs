//! Computes and keeps the tables of single games of a family, which are called its members.
//!
//! A table is doubled in length until it shows a cycle, or has been doubled too often.

use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Cycle, Side, Subject};
use lastmove_kernels::{Values, period};
use lastmove_rules::compile::{Slots, Test};
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::heaps::moves::{Moves, Sink};
use lastmove_rules::number::Flow;
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

/// A table starts with so many heaps for each unit of the parameters, since the periods sought are linear in them.
const HEAPS_A_UNIT: usize = 16;
/// So many units are added, so that a game with tiny parameters gets a table too.
const SPARE_UNITS: usize = 8;
/// So many lengths are tried, each twice the last. A longer period is hardly a small multiple of the parameters.
const LENGTHS_TRIED: usize = 4;
/// A cycle is believed if the table holds its preperiod and period so many times. One repeat could be chance.
const CYCLES_SEEN: usize = 3;
/// No table is made for larger parameters, since its length grows with them.
pub const MAX_PARAMETER: i64 = 4000;
/// A heap beyond any lower bound that is a small multiple of the parameters.
const LARGE_HEAP: i64 = 8 * MAX_PARAMETER;
/// The memory for one heap: up to four columns of `u32`.
const BYTES_A_HEAP: usize = 16;
/// The steps that are charged for generating the moves of a heap, and for looking for a lost heap in one range of options.
const STEPS_A_HEAP: u64 = 48;
const STEPS_A_RANGE: u64 = 12;

/// The values of the parameters.
pub type Parameters = Vec<i64>;

/// The table of one game.
pub struct Member {
    /// The nim-values. Or for each side 0 if it loses and 1 if it wins, and then for each side the least amount that wins.
    pub columns: Vec<Vec<u32>>,
    /// Those of the columns, where the table shows one.
    pub cycles: Vec<Option<Cycle>>,
    /// The most that a move takes.
    pub max_amount: usize,
}

/// The tables of a family's games, each computed when it is first asked for.
pub struct MemberTables<'g> {
    pub game: &'g HeapGame,
    pub of: Subject,
    moves: Moves<i64>,
    domain: Option<Test<i64>>,
    known: FxHashMap<Parameters, Rc<Member>>,
}

/// The least cycle that the table is long enough to show.
pub fn cycle_of(table: Values) -> Option<Cycle> {
    period::of_table(table, CYCLES_SEEN, 0).map(|found| Cycle {
        period: found.period,
        preperiod: found.preperiod,
    })
}

impl<'g> MemberTables<'g> {
    pub fn new(game: &'g HeapGame, of: Subject) -> MemberTables<'g> {
        let slots = Slots(game.normal.names().into_iter().map(String::from).collect());
        let domain = game.normal.domain.as_ref().map(|cond| slots.test(cond));
        MemberTables {
            game,
            of,
            moves: Moves::new(game),
            domain,
            known: FxHashMap::default(),
        }
    }

    /// Whether the game's `where` allows the state, which is a heap and then the parameters.
    pub fn is_position(&self, state: &[i64]) -> bool {
        self.domain
            .as_ref()
            .is_none_or(|domain| domain.holds(state) == Ok(true))
    }

    /// Whether the family has such a game, small enough for a table. A heap may have a lower bound, so a large one is tried too.
    pub fn has(&self, parameters: &[i64]) -> bool {
        let allows = |heap: i64| self.is_position(&[&[heap], parameters].concat());
        let are_in_range = parameters
            .iter()
            .all(|value| (0..=MAX_PARAMETER).contains(value));
        are_in_range && (allows(0) || allows(LARGE_HEAP))
    }

    /// The table of the game with these parameters.
    pub fn get(&mut self, parameters: &[i64], pace: &Pace) -> Result<Rc<Member>> {
        if let Some(member) = self.known.get(parameters) {
            return Ok(member.clone());
        }
        let member = Rc::new(self.compute(parameters, pace)?);
        self.known.insert(parameters.into(), member.clone());
        Ok(member)
    }

    /// Computes ever longer tables of one game, until each side's pattern shows a cycle or the last length is reached.
    fn compute(&mut self, parameters: &[i64], pace: &Pace) -> Result<Member> {
        let sides = self.game.normal.sides().len();
        let column_count = match self.of {
            Subject::Values => 1,
            Subject::Outcomes => 2 * sides,
        };
        let mut member = Member {
            columns: vec![Vec::new(); column_count],
            cycles: Vec::new(),
            max_amount: 0,
        };
        let units = SPARE_UNITS + parameters.iter().sum::<i64>() as usize;
        for doublings in 0..LENGTHS_TRIED {
            let heaps = (HEAPS_A_UNIT * units) << doublings;
            pace.fit((BYTES_A_HEAP * heaps * (self.known.len() + 1)) as u128)?;
            self.fill(&mut member, parameters, heaps, pace)?;
            member.cycles = member
                .columns
                .iter()
                .map(|column| cycle_of(Values::U32(column)))
                .collect();
            // Where a move may take any amount, no table is long enough, so one doubling must do.
            let outlasts_the_moves = 3 * member.max_amount < heaps || doublings > 0;
            if member.cycles[..sides].iter().all(Option::is_some) && outlasts_the_moves {
                break;
            }
        }
        Ok(member)
    }

    /// Fills the member's columns afresh, for so many heaps.
    fn fill(
        &mut self,
        member: &mut Member,
        parameters: &[i64],
        heaps: usize,
        pace: &Pace,
    ) -> Result<()> {
        let rules = &self.game.normal;
        let sides = rules.sides();
        let mut state = [&[0], parameters].concat();
        let mut options = Options::default();
        let mut seen = Vec::new();
        // For each side and each heap, the largest heap up to it that the side loses.
        let mut last_lost = vec![Vec::<Option<usize>>::new(); sides.len()];
        let columns = &mut member.columns;
        columns.iter_mut().for_each(Vec::clear);

        for heap in 0..heaps {
            state[0] = heap as i64;
            for &side in sides {
                self.list_options(&state, side, &mut options, pace)?;
                for range in &options.ranges {
                    member.max_amount = member.max_amount.max(heap - range.heaps.start());
                }
                if self.of == Subject::Values {
                    let value = options.mex(&columns[0], &mut seen, pace)?;
                    columns[0].push(value);
                    continue;
                }

                let next = rules.after(side) as usize;
                let winning = options.largest_lost(&columns[next], &last_lost[next]);
                let outcome = rules
                    .convention
                    .outcome(!options.ranges.is_empty(), winning.is_some());
                pace.tick(STEPS_A_HEAP + STEPS_A_RANGE * options.ranges.len() as u64)?;
                let amount = winning.map_or(0, |option| heap - option);
                columns[side as usize].push(outcome as u32);
                columns[sides.len() + side as usize].push(amount as u32);
                let lost_by_side = &mut last_lost[side as usize];
                lost_by_side.push(if outcome.is_lost() {
                    Some(heap)
                } else {
                    lost_by_side.last().copied().flatten()
                });
            }
        }
        Ok(())
    }

    /// Puts the side's options from the state into `options`. It is an error if one of them is no smaller heap.
    fn list_options(
        &mut self,
        state: &[i64],
        side: Side,
        options: &mut Options,
        pace: &Pace,
    ) -> Result<()> {
        options.ranges.clear();
        let heap = state[0] as usize;
        let failed =
            self.is_position(state) && self.moves.generate(state, side, pace, options).is_err();
        if failed
            || options
                .ranges
                .iter()
                .any(|range| *range.heaps.end() >= heap)
        {
            pace.check()?;
            return Err(Error::undecided(
                "a move does not lower the heap, or cannot be worked out",
            ));
        }
        Ok(())
    }
}

/// Every `step`-th heap of a range, with both its ends.
struct SteppedRange {
    heaps: RangeInclusive<usize>,
    step: usize,
}

/// The heaps that the moves from one heap leave.
#[derive(Default)]
struct Options {
    ranges: Vec<SteppedRange>,
}

impl Options {
    /// The least number that is not the nim-value of an option. `seen` is scratch space.
    fn mex(&self, values: &[u32], seen: &mut Vec<bool>, pace: &Pace) -> Result<u32> {
        let mut count = 0;
        for SteppedRange { heaps, step } in &self.ranges {
            count += (heaps.end() - heaps.start()) / step + 1;
        }
        pace.tick(STEPS_A_HEAP + count as u64)?;
        seen.clear();
        seen.resize(count + 1, false);
        for SteppedRange { heaps, step } in &self.ranges {
            for &value in values[heaps.clone()].iter().step_by(*step) {
                seen[(value as usize).min(count)] = true;
            }
        }
        Ok(seen.iter().position(|is_seen| !is_seen).unwrap_or(count) as u32)
    }

    /// The largest option whose outcome is 0, for lost. `last_lost` gives the largest lost heap up to each heap.
    fn largest_lost(&self, outcomes: &[u32], last_lost: &[Option<usize>]) -> Option<usize> {
        let largest_in = |SteppedRange { heaps, step }: &SteppedRange| {
            if *step == 1 {
                return last_lost[*heaps.end()].filter(|lost| heaps.contains(lost));
            }
            let mut descending = heaps.clone().rev().step_by(*step);
            descending.find(|&option| outcomes[option] == 0)
        };
        self.ranges.iter().filter_map(largest_in).max()
    }
}

impl Sink<i64> for Options {
    fn one(&mut self, heaps: &[i64], _: &i64) -> Flow {
        self.many(heaps, &[1], &1)
    }

    fn many(&mut self, first: &[i64], step: &[i64], count: &i64) -> Flow {
        if *count > 0 {
            let last = first[0].saturating_add(step[0].saturating_mul(count - 1)) as usize;
            let first = first[0] as usize;
            self.ranges.push(SteppedRange {
                heaps: first.min(last)..=first.max(last),
                step: step[0].unsigned_abs().max(1) as usize,
            });
        }
        Ok(())
    }
}
