//! The one-move test: a rule must call a position won exactly when it calls one of its options lost.
//!
//! That needs no search, so it reaches long lists and large entries. In a game that ends, a rule that fails it is false.

use super::lists::{ListMaker, constants, each_part_of_game};
use super::rule::ListRule;
use lastmove_base::dice::Dice;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Expr, Fold, Side};
use lastmove_rules::lists::evaluate::Workspace;
use lastmove_rules::lists::rulebook::Rulebook;
use lastmove_rules::lists::state::ListState;
use lastmove_rules::number::Halt;
use std::cell::Cell;

/// Each with the longest list, the largest entry, and how many are drawn. The first two are the likeliest to show a flaw small.
const SIZES: [(usize, i64, usize); 8] = [
    (5, 6, 300),
    (3, 40, 200),
    (9, 4, 200),
    (8, 16, 200),
    (4, 199, 80),
    (24, 3, 150),
    (14, 30, 80),
    (24, 199, 40),
];
/// So many long lists of a few different entries are drawn. A rule about multiplicities may fail at one in a hundred.
const WITH_REPEATS: usize = 500;
/// The steps that one position may take, and how often that may be too few for a size.
const FUEL: u64 = 500_000;
const MISSES: usize = 5;
/// So many positions must go past each constant of the rules.
const PAST: usize = 10;
/// From a won position the test follows the winning move, and from a lost one any move, so many times.
const FOLLOWED: usize = 3;

/// What a guess has been tested on.
#[derive(Clone, Copy, Default)]
pub struct Credentials {
    pub solved: usize,
    pub tested: usize,
    pub longest: usize,
    pub largest: u64,
}

pub enum Flaw {
    At(ListState, Side),
    LeavesRegion,
    Untested(String),
}

enum Tried {
    /// With an option to try next.
    Passes(Option<ListState>),
    Fails,
    Leaves,
    TooLong,
}

struct Examination<'a> {
    book: &'a Rulebook<'a>,
    guess: &'a ListRule,
    maker: ListMaker<'a>,
    pace: &'a Pace<'a>,
    evidence: Credentials,
}

/// A number of positions that were settled, or a flaw.
type Session = Result<std::result::Result<usize, Flaw>>;

impl Examination<'_> {
    fn try_at(&mut self, at: &ListState, side: Side) -> Result<Tried> {
        let Examination {
            book, guess, pace, ..
        } = *self;
        // A guess about all lists is silent only where it has no value.
        let silence = if guess.rule.within.is_some() {
            Tried::Leaves
        } else {
            Tried::Fails
        };
        let Some(loses) = guess.loses(book, at, side, pace)? else {
            return Ok(silence);
        };
        let (mut frame, mut inner, dice) = (
            Workspace::at(at, pace),
            Workspace::new(pace),
            &mut self.maker.dice,
        );
        (frame.fuel, inner.fuel) = (FUEL, 4 * FUEL);
        let (mut count, mut next, mut verdict, mut fault) = (0, None, Some(false), None);
        let flow = book.each_move(&mut frame, side, pace, &mut |own| {
            inner.load(own.list, own.numbers);
            let own_verdict = guess.loses_in(book, &mut inner, book.game.normal.after(side), pace);
            verdict = own_verdict
                .inspect_err(|&halt| fault = Some(guess.explain(book, halt, &own.state(), pace)))?;
            count += 1;
            if verdict == Some(true) || dice.next() % count == 0 {
                next = Some(own.state());
            }
            if verdict == Some(false) {
                Ok(())
            } else {
                Err(Halt::Done)
            }
        });
        let wins = verdict == Some(true) || (count == 0 && book.game.is_misere());
        Ok(match flow {
            Err(Halt::Beyond | Halt::Overflow) => Tried::TooLong,
            Err(halt) if halt != Halt::Done => {
                return Err(fault.unwrap_or_else(|| book.explain(halt, at, pace)));
            }
            _ if verdict.is_none() => silence,
            _ if wins == loses => Tried::Fails,
            _ => Tried::Passes(next),
        })
    }

    /// A position that fails too, and from which no entry or two can be taken and no number lowered.
    fn shrink(&mut self, mut at: ListState, side: Side) -> Result<ListState> {
        'smaller: for _ in 0..200 {
            let (length, all) = (at.list.len(), [&at.list[..], &at.numbers].concat());
            let cuts = [length / 2, 2, 1]
                .into_iter()
                .filter(|width| (1..=length).contains(width));
            let shorter =
                cuts.flat_map(|width| (0..=length - width).map(move |first| (first, width)));
            let shorter =
                shorter.map(|(first, width)| [&all[..first], &all[first + width..]].concat());
            let steps: [fn(i64) -> i64; 6] = [
                |_| 0,
                |own| own.signum(),
                |own| own / 2,
                |own| own - own / 8,
                |own| own - 2 * own.signum(),
                |own| own - own.signum(),
            ];
            let together = steps
                .iter()
                .map(|step| Vec::from_iter(all.iter().map(|&own| step(own))));
            let lower = steps.iter().flat_map(|step| {
                (0..all.len()).map(|at| [&all[..at], &[step(all[at])], &all[at + 1..]].concat())
            });
            let size = |numbers: &[i64]| {
                numbers
                    .iter()
                    .map(|own| 1 + u128::from(own.unsigned_abs()))
                    .sum::<u128>()
            };
            for mut list in shorter
                .chain(together)
                .chain(lower)
                .filter(|own| size(own) < size(&all))
            {
                let numbers = Vec::from_iter(
                    list.split_off(list.len() - at.numbers.len())
                        .into_iter()
                        .map(Some),
                );
                if let Some(own) = self.maker.admitted(list, &numbers, self.pace)?
                    && let Tried::Fails = self.try_at(&own, side)?
                {
                    at = own;
                    continue 'smaller;
                }
            }
            break;
        }
        Ok(at)
    }

    /// Tries so many positions, and what follows them. Counts the settled ones that pass `counts`.
    fn session(
        &mut self,
        rounds: usize,
        draw: impl Fn(&mut ListMaker, usize) -> Result<Option<ListState>>,
        counts: impl Fn(&ListState) -> bool,
    ) -> Session {
        let (normal, mut misses, mut settled) = (&self.book.game.normal, 0, 0);
        for round in 0..rounds {
            let (mut at, mut side) = (
                draw(&mut self.maker, round)?,
                normal.sides()[self.maker.below(2) as usize % normal.sides().len()],
            );
            for _ in 0..FOLLOWED {
                let Some(own) = at.take() else { break };
                match self.try_at(&own, side)? {
                    Tried::Passes(next) => {
                        let (
                            Credentials {
                                tested,
                                longest,
                                largest,
                                ..
                            },
                            most,
                        ) = (
                            &mut self.evidence,
                            own.list.iter().map(|own| own.unsigned_abs()).max(),
                        );
                        (*tested, *longest, *largest) = (
                            *tested + 1,
                            own.list.len().max(*longest),
                            most.unwrap_or(0).max(*largest),
                        );
                        (at, side, settled) = (
                            next,
                            normal.after(side),
                            settled + usize::from(counts(&own)),
                        );
                    }
                    Tried::Fails => return Ok(Err(Flaw::At(self.shrink(own, side)?, side))),
                    Tried::Leaves => return Ok(Err(Flaw::LeavesRegion)),
                    Tried::TooLong => misses += 1,
                }
            }
            if misses >= MISSES {
                break;
            }
        }
        Ok(Ok(settled))
    }

    /// A constant may bound an entry or, in rules that count, the length.
    fn past(&mut self, constant: i64, counts: bool) -> Session {
        let untested = |what: &str| {
            Ok(Err(Flaw::Untested(format!(
                "a rule fits the small lists, but could not be tested on {what} past {constant}"
            ))))
        };
        let (top, is_past) = (
            constant.saturating_mul(3).min(i64::MAX / 4),
            |own: &ListState| {
                own.list
                    .iter()
                    .any(|own| own.unsigned_abs() > constant as u64)
            },
        );
        let (pace, mut settled) = (self.pace, 0);
        for longest in [1, 2, 4] {
            let draw = |maker: &mut ListMaker, round| {
                maker.position(
                    longest,
                    if round % 2 == 0 { top } else { top / 3 + 2 },
                    pace,
                )
            };
            match self.session(60, draw, is_past)? {
                Ok(more) => settled += more,
                flaw => return Ok(flaw),
            }
        }
        if settled < PAST {
            return untested("entries");
        } else if !counts || constant < 20 {
            return Ok(Ok(settled));
        }
        let length = constant.min(FUEL as i64) as usize;
        match self.session(
            30,
            |maker, _| {
                let (more, top) = (1 + maker.below(4) as usize, 1 + maker.below(4));
                maker.position(length + more, top, pace)
            },
            |own| own.list.len() > length,
        )? {
            Ok(settled) if settled < PAST || length < constant as usize => untested("lengths"),
            own => Ok(own),
        }
    }
}

pub fn run(
    book: &Rulebook,
    guess: &ListRule,
    pace: &Pace,
) -> Result<std::result::Result<Credentials, Flaw>> {
    let maker = ListMaker::new(book, guess.rule.within.as_ref());
    let mut own = Examination {
        book,
        guess,
        maker,
        pace,
        evidence: Credentials::default(),
    };
    own.maker.dice = Dice(2);
    for at in own
        .maker
        .plainest(24, pace)?
        .iter()
        .filter(|at| at.list.len() > 4)
    {
        for &side in book.game.normal.sides() {
            if let Tried::Fails = own.try_at(at, side)? {
                return Ok(Err(Flaw::At(own.shrink(at.clone(), side)?, side)));
            }
        }
    }
    for (longest, top, rounds) in SIZES {
        let length = |round: usize| {
            if longest <= 5 {
                round % (longest + 1)
            } else {
                longest - round % (2 * longest / 3)
            }
        };
        if let Err(flaw) = own.session(
            rounds,
            |maker, round| maker.position(length(round), top, pace),
            |_| true,
        )? {
            return Ok(Err(flaw));
        }
    }
    if let Err(flaw) = own.session(
        WITH_REPEATS,
        |maker, _| maker.position_with_repeats(pace),
        |_| true,
    )? {
        return Ok(Err(flaw));
    }
    let counts = Cell::new(false);
    each_part_of_game(book, &|part| {
        counts.set(
            counts.get()
                || matches!(
                    part,
                    Expr::Fold(Fold::Len | Fold::Repeats | Fold::Lead | Fold::Argmin, _)
                ),
        )
    });
    for constant in constants(book)
        .into_iter()
        .rev()
        .take(8)
        .filter(|&own| own > 5)
    {
        if let Err(flaw) = own.past(constant, counts.get())? {
            return Ok(Err(flaw));
        }
    }
    let is_enough = own.evidence.tested >= 100;
    Ok(if is_enough {
        Ok(own.evidence)
    } else {
        Err(Flaw::Untested("too few lists could be tested".into()))
    })
}
