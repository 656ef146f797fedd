//! The tables of single games of a family.

use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Cycle, Subject};
use lastmove_kernels::{Values, period};
use lastmove_rules::compile::{Slots, Test};
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::heaps::moves::{Moves, Sink};
use lastmove_rules::number::Flow;
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

/// A table starts with so many heaps for each unit of the parameters, and is doubled so often.
const HEAPS_A_UNIT: usize = 16;
const DOUBLINGS: usize = 4;
/// No table is made for larger parameters.
pub const MAX_PARAMETER: i64 = 4000;

/// The values of the parameters.
pub type Parameters = Vec<i64>;

pub struct Member {
    /// The nim-values. Or for each side 0 if it loses and 1 if it wins, and then for each side the least amount that wins.
    pub columns: Vec<Vec<u32>>,
    /// Those of the columns, where the table shows one.
    pub cycles: Vec<Option<Cycle>>,
    /// The most that a move takes.
    pub reach: usize,
}

pub struct Library<'g> {
    pub game: &'g HeapGame,
    pub of: Subject,
    moves: Moves<i64>,
    domain: Option<Test<i64>>,
    known: FxHashMap<Parameters, Rc<Member>>,
}

pub fn cycle_of(table: Values) -> Option<Cycle> {
    period::of_table(table, 3, 0).map(|found| Cycle {
        period: found.period,
        preperiod: found.preperiod,
    })
}

impl<'g> Library<'g> {
    pub fn new(game: &'g HeapGame, of: Subject) -> Library<'g> {
        let slots = Slots(game.normal.names().into_iter().map(String::from).collect());
        let domain = game.normal.domain.as_ref().map(|cond| slots.test(cond));
        Library {
            game,
            of,
            moves: Moves::new(game),
            domain,
            known: FxHashMap::default(),
        }
    }

    pub fn is_position(&self, state: &[i64]) -> bool {
        self.domain
            .as_ref()
            .is_none_or(|domain| domain.holds(state) == Ok(true))
    }

    /// Whether the family has such a game. A heap may have a lower bound, so a large one is tried.
    pub fn has(&self, choice: &[i64]) -> bool {
        choice
            .iter()
            .all(|value| (0..=MAX_PARAMETER).contains(value))
            && [0, 8 * MAX_PARAMETER]
                .into_iter()
                .any(|heap| self.is_position(&[&[heap], choice].concat()))
    }

    pub fn get(&mut self, choice: &[i64], pace: &Pace) -> Result<Rc<Member>> {
        if let Some(member) = self.known.get(choice) {
            return Ok(member.clone());
        }
        let sides = self.game.normal.sides().len();
        let columns = vec![
            Vec::new();
            if self.of == Subject::Values {
                1
            } else {
                2 * sides
            }
        ];
        let mut member = Member {
            columns,
            cycles: Vec::new(),
            reach: 0,
        };
        for doublings in 0..DOUBLINGS {
            let heaps = (HEAPS_A_UNIT * (8 + choice.iter().sum::<i64>() as usize)) << doublings;
            pace.fit((16 * heaps * (self.known.len() + 1)) as u128)?;
            self.fill(&mut member, choice, heaps, pace)?;
            member.cycles = member
                .columns
                .iter()
                .map(|column| cycle_of(Values::U32(column)))
                .collect();
            // Where a move may take any amount, no table is long enough.
            if member.cycles[..sides].iter().all(Option::is_some)
                && (3 * member.reach < heaps || doublings > 0)
            {
                break;
            }
        }
        Ok(self
            .known
            .entry(choice.into())
            .or_insert(member.into())
            .clone())
    }

    fn fill(
        &mut self,
        member: &mut Member,
        choice: &[i64],
        heaps: usize,
        pace: &Pace,
    ) -> Result<()> {
        let (normal, mut state, mut options) = (
            &self.game.normal,
            [&[0], choice].concat(),
            Reached::default(),
        );
        let (Member { columns, reach, .. }, mut seen) = (member, Vec::new());
        // For each side and each heap, the largest heap up to it that the side loses.
        let mut last_lost = vec![Vec::<Option<usize>>::new(); normal.sides().len()];
        columns.iter_mut().for_each(Vec::clear);
        for heap in 0..heaps {
            state[0] = heap as i64;
            for &side in normal.sides() {
                options.0.clear();
                let failed = self.is_position(&state)
                    && self
                        .moves
                        .generate(&state, side, pace, &mut options)
                        .is_err();
                if failed || options.0.iter().any(|(heaps, _)| *heaps.end() >= heap) {
                    pace.check()?;
                    return Err(Error::undecided(
                        "a move does not lower the heap, or cannot be worked out",
                    ));
                }
                *reach = options
                    .0
                    .iter()
                    .fold(*reach, |most, (heaps, _)| most.max(heap - heaps.start()));
                if self.of == Subject::Values {
                    let count: usize = options
                        .0
                        .iter()
                        .map(|(heaps, step)| (heaps.end() - heaps.start()) / step + 1)
                        .sum();
                    pace.tick(16 + count as u64)?;
                    seen.clear();
                    seen.resize(count + 1, false);
                    let values = options
                        .0
                        .iter()
                        .flat_map(|(heaps, step)| columns[0][heaps.clone()].iter().step_by(*step));
                    values.for_each(|&value| seen[(value as usize).min(count)] = true);
                    columns[0].push(seen.iter().position(|seen| !seen).unwrap_or(count) as u32);
                    continue;
                }
                let next = normal.after(side) as usize;
                let best = |(heaps, step): &(RangeInclusive<usize>, usize)| match step {
                    1 => last_lost[next][*heaps.end()].filter(|lost| heaps.contains(lost)),
                    _ => heaps
                        .clone()
                        .rev()
                        .step_by(*step)
                        .find(|&option| columns[next][option] == 0),
                };
                let best = options.0.iter().filter_map(best).max();
                let outcome = normal
                    .convention
                    .outcome(!options.0.is_empty(), best.is_some());
                pace.tick(16 + 4 * options.0.len() as u64)?;
                columns[side as usize].push(outcome as u32);
                columns[normal.sides().len() + side as usize]
                    .push(best.map_or(0, |option| (heap - option) as u32));
                let own = &mut last_lost[side as usize];
                own.push(if outcome.is_lost() {
                    Some(heap)
                } else {
                    own.last().copied().flatten()
                });
            }
        }
        Ok(())
    }
}

/// The heaps that moves leave, as ranges with their steps.
#[derive(Default)]
struct Reached(Vec<(RangeInclusive<usize>, usize)>);

impl Sink<i64> for Reached {
    fn one(&mut self, heaps: &[i64], _: &i64) -> Flow {
        self.many(heaps, &[1], &1)
    }

    fn many(&mut self, first: &[i64], step: &[i64], count: &i64) -> Flow {
        let (first, last) = (
            first[0] as usize,
            first[0].saturating_add(step[0].saturating_mul(count - 1)) as usize,
        );
        self.0.extend((*count > 0).then(|| {
            (
                first.min(last)..=first.max(last),
                step[0].unsigned_abs().max(1) as usize,
            )
        }));
        Ok(())
    }
}
