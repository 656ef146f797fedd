//! How a contest program finds the answer for one heap.

use lastmove_base::pace::Pace;
use lastmove_check::models::law::{Doctrine, Law, Piece, REMAINDER, Regime};
use lastmove_check::{Automaton, Claim, Cycle, Digits, Expr, HeapTheorem, Int, Subject};
use lastmove_prove::heaps::argued::{losing_for, stated_value};
use lastmove_prove::pattern::conjecture::{Branch, Conjecture, Regularity};
use lastmove_rules::heaps::HeapGame;

/// Judges limit the length of a submission.
const MAX_ENTRIES: u64 = 15_000;
/// A longer formula for a period is worse than its table.
const MAX_FORMULA_BYTES: usize = 160;

/// A number that stands for an outcome is 0 exactly if the heap is lost.
pub enum Lookup {
    /// The first that applies gives the formula.
    Formulas(Vec<Regime>),
    /// The nim-value is the exponent of this power of the base.
    Power(Expr, usize),
    /// For each side the entries up to the end of the first period, and what each period adds to them.
    Cyclic(Cycle, Vec<Vec<Int>>, Int),
    /// The program computes the entries up to the end of the first period.
    Unlisted(Cycle),
    /// For each side, the positions that it loses.
    Losses(Digits, Vec<Automaton>),
    /// Reads a position and its nim-value or, with the flag, a 1 and so many zeros.
    Relation(Digits, Automaton, bool),
    /// For each class its k, step, column, row, slope and offset, with its table. A single k has the step 0, its preperiod
    /// as its column, and its period as its offset.
    Sheets(Vec<([i64; 6], Vec<u8>)>),
    Recurrence(Vec<Branch>, Vec<u32>),
    PrimeFactors {
        repeats: bool,
        plus: u32,
    },
}

impl Lookup {
    pub fn plain(period: Option<Expr>, doctrine: Doctrine) -> Lookup {
        Lookup::Formulas(vec![Regime {
            when: None,
            law: Law {
                period,
                doctrine,
                strategy: Vec::new(),
            },
        }])
    }

    /// From the formula that a theorem states.
    pub fn of_formula(game: &HeapGame, theorem: &HeapTheorem, pace: &Pace) -> Option<Lookup> {
        let doctrine = match theorem.claim() {
            Claim::Value { is, as_place: true } => {
                return Some(Lookup::Power(is.clone(), theorem.model().radix()));
            }
            claim if claim.subject() == Subject::Values => Doctrine::Values(vec![Piece {
                when: None,
                is: stated_value(theorem)?,
            }]),
            _ => Doctrine::Losing(
                game.normal
                    .sides()
                    .iter()
                    .map(|&side| losing_for(theorem, side, pace))
                    .collect::<Option<_>>()?,
            ),
        };
        Some(Lookup::plain(None, doctrine))
    }

    pub fn of_period(game: &HeapGame, theorem: &HeapTheorem) -> Option<Lookup> {
        let (claim, model, sides) = (
            theorem.claim().period()?,
            theorem.model(),
            game.normal.sides(),
        );
        let cycle = claim.cycle()?;
        let short = |&side: &_| {
            theorem
                .formula(side)
                .filter(|cond| cond.to_string().len() <= MAX_FORMULA_BYTES)
        };
        if let (Subject::Outcomes, Some(conds)) = (claim.of, sides.iter().map(short).collect()) {
            return Some(Lookup::plain(None, Doctrine::Losing(conds)));
        } else if cycle.end() * sides.len() as u64 > MAX_ENTRIES {
            return claim.saltus.is_zero().then_some(Lookup::Unlisted(cycle));
        }
        let entry = |heap: u64, side| match claim.of {
            Subject::Values => model.value(&[heap.into()]).map(|value| value.0),
            Subject::Outcomes => model
                .outcome(&[heap.into()], side)
                .map(|outcome| (outcome as u8).into()),
        };
        let columns = sides
            .iter()
            .map(|&side| (0..cycle.end()).map(|heap| entry(heap, side)).collect());
        Some(Lookup::cyclic(
            claim.of,
            cycle,
            columns.collect::<Option<_>>()?,
            claim.saltus.clone(),
        ))
    }

    /// The nim-values n, and n mod p, need no table.
    fn cyclic(of: Subject, cycle: Cycle, columns: Vec<Vec<Int>>, saltus: Int) -> Lookup {
        let counts = columns[0]
            .iter()
            .zip(0u64..)
            .all(|(entry, heap)| *entry == heap.into());
        let is = |name: &str| {
            Doctrine::Values(vec![Piece {
                when: None,
                is: Expr::name(name),
            }])
        };
        match (of, cycle.preperiod) {
            (Subject::Values, 0) if counts && saltus.is_zero() => {
                Lookup::plain(Some(Expr::int(cycle.period)), is(REMAINDER))
            }
            (Subject::Values, _) if counts && saltus == cycle.period.into() => {
                Lookup::plain(None, is(REMAINDER))
            }
            _ => Lookup::Cyclic(cycle, columns, saltus),
        }
    }

    pub fn of_conjecture(game: &HeapGame, conjecture: &Conjecture) -> Option<Lookup> {
        Some(match &conjecture.law {
            Regularity::Progression(found) => {
                let column = |&side: &_| {
                    found
                        .start
                        .iter()
                        .map(|entry| entry.number(side).into())
                        .collect()
                };
                Lookup::cyclic(
                    conjecture.of,
                    found.cycle,
                    game.normal.sides().iter().map(column).collect(),
                    found.saltus.into(),
                )
            }
            Regularity::Recurrence(cases, table) => {
                Lookup::Recurrence(cases.clone(), table[..cases.len()].into())
            }
            &Regularity::PrimeFactors { repeats, plus } => Lookup::PrimeFactors { repeats, plus },
            Regularity::Growth(_) => return None,
        })
    }
}
