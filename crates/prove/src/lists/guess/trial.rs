//! The one-move test: a rule must call a position won exactly when it calls one of its options lost.
//!
//! That needs no search, so it reaches long lists and large entries. In a game that ends, a rule that fails it is false.

use super::lists::{LONGEST_EXHAUSTIVE, ListMaker, constants, each_part_of_game};
use super::rule::ListRule;
use super::samples::Batch;
use lastmove_base::dice::Dice;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Expr, Fold, Side};
use lastmove_rules::lists::evaluate::Workspace;
use lastmove_rules::lists::rulebook::Rulebook;
use lastmove_rules::lists::state::ListState;
use lastmove_rules::number::Halt;
use std::cell::Cell;

/// The longest list that is drawn, unless a constant of the rules asks for more. Options grow quickly with the length.
const LONGEST: usize = 24;
/// The first two are the likeliest to show a flaw small.
const BATCHES: [Batch; 8] = [
    Batch {
        longest: 5,
        largest: 6,
        draws: 300,
    },
    Batch {
        longest: 3,
        largest: 40,
        draws: 200,
    },
    Batch {
        longest: 9,
        largest: 4,
        draws: 200,
    },
    Batch {
        longest: 8,
        largest: 16,
        draws: 200,
    },
    Batch {
        longest: 4,
        largest: 199,
        draws: 80,
    },
    Batch {
        longest: LONGEST,
        largest: 3,
        draws: 150,
    },
    Batch {
        longest: 14,
        largest: 30,
        draws: 80,
    },
    Batch {
        longest: LONGEST,
        largest: 199,
        draws: 40,
    },
];
/// So many long lists of a few different entries are drawn. A rule about multiplicities may fail at one in a hundred.
const DRAWS_WITH_REPEATS: usize = 500;
/// The steps for the moves of one position. Any other would do as well, so one with too many moves is passed over.
const FUEL_FOR_MOVES: u64 = 500_000;
/// The steps for the guess on all its options. A guess has several folds, each of which goes through the list.
const FUEL_FOR_GUESS: u64 = 4 * FUEL_FOR_MOVES;
/// When so many positions of a batch have been passed over, the rest are likely to be, and are not drawn.
const MAX_MISSES: usize = 5;
/// Few random positions are lost. So the test follows the winning move, or else any move, through so many positions.
const POSITIONS_PER_DRAW: usize = 3;
/// A guess that was tested on fewer positions is not shown.
const LEAST_TESTED: usize = 100;
/// Each constant has batches of its own, so only so many of the largest get them.
const MAX_CONSTANTS: usize = 8;
/// Each such batch is small, since only [`LEAST_PAST_CONSTANT`] of its positions need count.
const DRAWS_OF_LARGE_ENTRIES: usize = 60;
const DRAWS_OF_LONG_LISTS: usize = 30;
/// So many positions must go past a constant, since a single one may pass by chance.
const LEAST_PAST_CONSTANT: usize = 10;
/// The usual batches have many entries past a constant up to this, and many lists longer than one below the next.
const SMALL_ENTRY: i64 = 5;
const LONG_LIST: i64 = 20;
/// A large entry may fall by only 1 in a step, so shrinking a flaw stops after so many.
const MAX_SHRINKING_STEPS: usize = 200;
/// Ways to bring a number nearer to 0, the boldest first.
const LOWERINGS: [fn(i64) -> i64; 6] = [
    |_| 0,
    |number| number.signum(),
    |number| number / 2,
    |number| number - number / 8,
    |number| number - 2 * number.signum(),
    |number| number - number.signum(),
];

/// What a guess has been tested on.
#[derive(Clone, Copy, Default)]
pub struct TestExtent {
    /// The number of positions.
    pub tested: usize,
    pub longest: usize,
    pub largest: u64,
}

/// Why a guess has not passed.
pub enum Flaw {
    /// It fails in this position, with this side to move.
    At(ListState, Side),
    /// A move leaves the positions that it is about.
    LeavesRegion,
    /// With what could not be tested.
    Untested(String),
}

/// How a guess fares in one position.
enum Verdict {
    /// With an option to try next.
    Passes(Option<ListState>),
    Fails,
    LeavesRegion,
    TooManyMoves,
}

/// Why the test ends early.
enum Stop {
    Flaw(Flaw),
    Error(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Error(error)
    }
}

type Tested<T = ()> = std::result::Result<T, Stop>;

struct OneMoveTest<'a> {
    book: &'a Rulebook<'a>,
    guess: &'a ListRule,
    maker: ListMaker<'a>,
    pace: &'a Pace<'a>,
    extent: TestExtent,
}

/// Runs the whole test. Gives what the guess has passed on, or its flaw.
pub fn run(
    book: &Rulebook,
    guess: &ListRule,
    pace: &Pace,
) -> Result<std::result::Result<TestExtent, Flaw>> {
    let mut maker = ListMaker::new(book, guess.rule.within.as_ref());
    // Another seed than that of the samples, which the guess was made to fit.
    maker.dice = Dice(2);
    let mut test = OneMoveTest {
        book,
        guess,
        maker,
        pace,
        extent: TestExtent::default(),
    };
    match test.try_all() {
        Ok(()) => Ok(Ok(test.extent)),
        Err(Stop::Flaw(flaw)) => Ok(Err(flaw)),
        Err(Stop::Error(error)) => Err(error),
    }
}

impl OneMoveTest<'_> {
    /// Tries each kind of position in turn, up to the first flaw.
    fn try_all(&mut self) -> Tested {
        let pace = self.pace;
        self.try_equal_entries()?;
        for batch in &BATCHES {
            let draw = |maker: &mut ListMaker, round| {
                maker.position(length_in_round(batch.longest, round), batch.largest, pace)
            };
            self.try_batch(batch.draws, draw, |_| true)?;
        }
        self.try_batch(
            DRAWS_WITH_REPEATS,
            |maker, _| maker.position_with_repeats(pace),
            |_| true,
        )?;

        // A constant may bound an entry or, in rules that count, the length.
        let counts = counts_entries(self.book);
        for &constant in constants(self.book)
            .range(SMALL_ENTRY + 1..)
            .rev()
            .take(MAX_CONSTANTS)
        {
            self.try_entries_past(constant)?;
            if counts && constant >= LONG_LIST {
                self.try_lengths_past(constant)?;
            }
        }
        if self.extent.tested < LEAST_TESTED {
            return Err(Stop::Flaw(Flaw::Untested(
                "too few lists could be tested".into(),
            )));
        }
        Ok(())
    }

    /// Tries the long lists that repeat one small entry. The shorter plain lists are among the samples.
    fn try_equal_entries(&mut self) -> Tested {
        for position in self.maker.plainest(LONGEST, self.pace)? {
            if position.list.len() <= LONGEST_EXHAUSTIVE {
                continue;
            }
            for &side in self.book.game.normal.sides() {
                if let Verdict::Fails = self.try_position(&position, side)? {
                    return Err(Stop::Flaw(Flaw::At(self.shrink(position, side)?, side)));
                }
            }
        }
        Ok(())
    }

    /// Tries short lists with entries above the constant. It is a flaw if too few of them can be tested.
    fn try_entries_past(&mut self, constant: i64) -> Tested {
        let pace = self.pace;
        let far_past = constant.saturating_mul(3).min(i64::MAX / 4);
        let just_past = far_past / 3 + 2;
        let is_past = |position: &ListState| largest_entry(position) > constant as u64;
        let mut passed = 0;
        for length in [1, 2, 4] {
            let draw = |maker: &mut ListMaker, round| {
                let top = if round % 2 == 0 { far_past } else { just_past };
                maker.position(length, top, pace)
            };
            passed += self.try_batch(DRAWS_OF_LARGE_ENTRIES, draw, is_past)?;
        }
        if passed < LEAST_PAST_CONSTANT {
            return Err(untested_past("entries", constant));
        }
        Ok(())
    }

    /// Tries lists of small entries that are longer than the constant. It is a flaw if too few of them can be tested.
    fn try_lengths_past(&mut self, constant: i64) -> Tested {
        let pace = self.pace;
        let length = constant.min(FUEL_FOR_MOVES as i64) as usize;
        let draw = |maker: &mut ListMaker, _| {
            let more = 1 + maker.index_below(4);
            let top = 1 + maker.below(4);
            maker.position(length + more, top, pace)
        };
        let passed = self.try_batch(DRAWS_OF_LONG_LISTS, draw, |position| {
            position.list.len() > length
        })?;
        if passed < LEAST_PAST_CONSTANT || length < constant as usize {
            return Err(untested_past("lengths", constant));
        }
        Ok(())
    }

    /// Draws so many positions, and tries them and what follows them. Gives how many passed that `is_counted` accepts.
    fn try_batch(
        &mut self,
        rounds: usize,
        draw: impl Fn(&mut ListMaker, usize) -> Result<Option<ListState>>,
        is_counted: impl Fn(&ListState) -> bool,
    ) -> Tested<usize> {
        let normal = &self.book.game.normal;
        let mut misses = 0;
        let mut counted = 0;
        for round in 0..rounds {
            let mut next = draw(&mut self.maker, round)?;
            let mut side = normal.sides()[self.maker.index_below(2) % normal.sides().len()];
            for _ in 0..POSITIONS_PER_DRAW {
                let Some(position) = next.take() else { break };
                match self.try_position(&position, side)? {
                    Verdict::Passes(option) => {
                        self.extent.include(&position);
                        counted += usize::from(is_counted(&position));
                        next = option;
                        side = normal.after(side);
                    }
                    Verdict::Fails => {
                        return Err(Stop::Flaw(Flaw::At(self.shrink(position, side)?, side)));
                    }
                    Verdict::LeavesRegion => return Err(Stop::Flaw(Flaw::LeavesRegion)),
                    Verdict::TooManyMoves => misses += 1,
                }
            }
            if misses >= MAX_MISSES {
                break;
            }
        }
        Ok(counted)
    }

    /// Compares what the guess says of one position with what it says of that position's options.
    fn try_position(&mut self, position: &ListState, side: Side) -> Result<Verdict> {
        let OneMoveTest {
            book, guess, pace, ..
        } = *self;
        let Some(loses) = guess.loses(book, position, side, pace)? else {
            return Ok(self.verdict_on_silence());
        };
        let opponent = book.game.normal.after(side);
        let mut frame = Workspace::at(position, pace);
        frame.fuel = FUEL_FOR_MOVES;
        let mut option_frame = Workspace::new(pace);
        option_frame.fuel = FUEL_FOR_GUESS;

        let mut options = 0;
        let mut to_follow = None;
        // What the guess says of the latest option. The moves end at the first that it does not call won.
        let mut is_option_lost = Some(false);
        let mut error_in_guess = None;
        let flow = book.each_move(&mut frame, side, pace, &mut |option| {
            option_frame.load(option.list, option.numbers);
            is_option_lost = guess
                .loses_in(book, &mut option_frame, opponent, pace)
                .inspect_err(|&halt| {
                    error_in_guess = Some(guess.explain(book, halt, &option.state(), pace))
                })?;
            options += 1;
            // Without a lost option, each is as likely to be followed as each other.
            if is_option_lost == Some(true) || self.maker.dice.next().is_multiple_of(options) {
                to_follow = Some(option.state());
            }
            match is_option_lost {
                Some(false) => Ok(()),
                _ => Err(Halt::Done),
            }
        });
        match flow {
            Ok(()) | Err(Halt::Done) => {}
            Err(Halt::Beyond | Halt::Overflow) => return Ok(Verdict::TooManyMoves),
            Err(halt) => {
                return Err(error_in_guess.unwrap_or_else(|| book.explain(halt, position, pace)));
            }
        }
        let Some(has_lost_option) = is_option_lost else {
            return Ok(self.verdict_on_silence());
        };
        let wins = has_lost_option || (options == 0 && book.game.is_misere());
        if wins == loses {
            return Ok(Verdict::Fails);
        }
        Ok(Verdict::Passes(to_follow))
    }

    /// What it means that the guess says nothing of a position. One about all lists is silent only where it has no value.
    fn verdict_on_silence(&self) -> Verdict {
        match self.guess.rule.within {
            Some(_) => Verdict::LeavesRegion,
            None => Verdict::Fails,
        }
    }

    /// Makes a failing position smaller, step by step, for as long as it still fails.
    fn shrink(&mut self, mut position: ListState, side: Side) -> Result<ListState> {
        for _ in 0..MAX_SHRINKING_STEPS {
            match self.smaller_failure(&position, side)? {
                Some(smaller) => position = smaller,
                None => break,
            }
        }
        Ok(position)
    }

    /// The first position that fails and that comes from this one by taking entries out or by lowering numbers.
    fn smaller_failure(&mut self, position: &ListState, side: Side) -> Result<Option<ListState>> {
        let values = [&position.list[..], &position.numbers].concat();
        for mut list in shortened(&values, position.list.len()).chain(lowered(&values)) {
            if size(&list) >= size(&values) {
                continue;
            }
            let numbers = list.split_off(list.len() - position.numbers.len());
            let numbers = Vec::from_iter(numbers.into_iter().map(Some));
            if let Some(smaller) = self.maker.admitted(list, &numbers, self.pace)?
                && let Verdict::Fails = self.try_position(&smaller, side)?
            {
                return Ok(Some(smaller));
            }
        }
        Ok(None)
    }
}

impl TestExtent {
    /// Counts one more position that has passed.
    fn include(&mut self, position: &ListState) {
        self.tested += 1;
        self.longest = self.longest.max(position.list.len());
        self.largest = self.largest.max(largest_entry(position));
    }
}

/// The largest absolute value in the list, or 0.
fn largest_entry(position: &ListState) -> u64 {
    let sizes = position.list.iter().map(|entry| entry.unsigned_abs());
    sizes.max().unwrap_or(0)
}

/// A batch of short lists goes through all lengths, and one of long lists through the upper two thirds.
fn length_in_round(longest: usize, round: usize) -> usize {
    if longest <= 5 {
        round % (longest + 1)
    } else {
        longest - round % (2 * longest / 3)
    }
}

/// Whether the rules have a fold that gives a count or a place, which a constant may then be compared with.
fn counts_entries(book: &Rulebook) -> bool {
    let counts = Cell::new(false);
    each_part_of_game(book, &|part| {
        if let Expr::Fold(Fold::Len | Fold::Repeats | Fold::Lead | Fold::Argmin, _) = part {
            counts.set(true);
        }
    });
    counts.get()
}

fn untested_past(what: &str, constant: i64) -> Stop {
    Stop::Flaw(Flaw::Untested(format!(
        "a rule fits the small lists, but could not be tested on {what} past {constant}"
    )))
}

/// What shrinking lowers: each value counts its absolute value, and one more.
fn size(values: &[i64]) -> u128 {
    values
        .iter()
        .map(|value| 1 + u128::from(value.unsigned_abs()))
        .sum()
}

/// The values without a run of the first `length` of them: of half of those, of two, or of one.
fn shortened(values: &[i64], length: usize) -> impl Iterator<Item = Vec<i64>> {
    [length / 2, 2, 1]
        .into_iter()
        .filter(move |width| (1..=length).contains(width))
        .flat_map(move |width| {
            (0..=length - width)
                .map(move |first| [&values[..first], &values[first + width..]].concat())
        })
}

/// The values with each of the [`LOWERINGS`] applied to all of them, and then to one at a time.
fn lowered(values: &[i64]) -> impl Iterator<Item = Vec<i64>> {
    let together = LOWERINGS
        .into_iter()
        .map(|lower| values.iter().copied().map(lower).collect());
    let singly = LOWERINGS.into_iter().flat_map(move |lower| {
        (0..values.len()).map(move |place| {
            let mut changed = values.to_vec();
            changed[place] = lower(values[place]);
            changed
        })
    });
    together.chain(singly)
}
