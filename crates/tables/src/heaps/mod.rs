//! Tables of nim-values and outcomes for games on heaps.
//!
//! [`tabulate_rows`] takes the fastest method that serves the game: a [`Kernel`] for subtraction games and octal games,
//! lines for games such as Wythoff's, and otherwise the general [`search`].

mod batcher;
pub mod entry;
pub mod faults;
pub mod feed;
pub mod grid;
pub mod kept;
mod lines;
mod mex;
pub mod octal;
pub mod resume;
pub mod row;
pub mod search;
mod store;
pub mod stretches;
pub mod subtraction;

use entry::Entry;
use feed::{Feed, Receiver};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Shape, Subject};
use lastmove_kernels::Summary;
use lastmove_rules::heaps::HeapGame;
use lines::Lines;
use row::{RowVisitor, TableRow};

/// A fast way to the table of a game's heaps from 0 up.
pub struct Kernel<'g> {
    game: &'g HeapGame,
    of: Subject,
}

impl<'g> Kernel<'g> {
    /// The kernel that computes this subject for the game, if there is one.
    pub fn of(game: &'g HeapGame, of: Subject) -> Option<Kernel<'g>> {
        let has_kernel = match game.shape {
            Shape::Subtraction(_) => true,
            Shape::Code { .. } => game.normal.has_values(),
            Shape::Other => of == Subject::Outcomes && game.is_subtraction(),
        };
        if has_kernel {
            Some(Kernel { game, of })
        } else {
            None
        }
    }

    /// Hands over heaps 0 to `last`, in order. Outcomes may come as nim-values.
    pub fn stream(&self, last: u64, pace: &Pace, receive: Receiver) -> Result<()> {
        self.fill(Feed {
            game: self.game,
            last,
            pace,
            totals: &mut Summary::default(),
            rows: Some(receive),
        })
    }

    /// Totals heaps 0 to `last`, or after an error as many as were done.
    pub fn total(&self, last: u64, pace: &Pace, totals: &mut Summary) -> Result<()> {
        self.fill(Feed {
            game: self.game,
            last,
            pace,
            totals,
            rows: None,
        })
    }

    /// Runs the kernel for the game's family. An error is told how far the table got.
    fn fill(&self, mut feed: Feed) -> Result<()> {
        let result = match &self.game.shape {
            Shape::Subtraction(takes) => subtraction::finite(takes, self.of, &mut feed),
            Shape::Code { digits, unequal } => octal::fill(digits, *unequal, &mut feed),
            Shape::Other => subtraction::endless(&mut feed),
        };
        result.map_err(|error| match feed.totals.heaps {
            0 => error.after(format!("no table to heap {} was made", feed.last)),
            done => error.after(format!("the table stopped after {done} heaps")),
        })
    }
}

/// Visits each position whose `numbers` given coordinates lie from `first` to `last`, the first coordinate fastest.
#[inline(always)]
pub fn tabulate(
    game: &HeapGame,
    of: Subject,
    numbers: usize,
    (first, last): (u64, u64),
    pace: &Pace,
    mut visit: impl FnMut(&[i64], Entry) -> Result<()>,
) -> Result<()> {
    tabulate_rows(game, of, numbers, (first, last), pace, &mut |row| {
        row.each(of, &mut visit)
    })
}

/// As [`tabulate`], but visits a row of positions at a time. Outcomes may come as nim-values.
pub fn tabulate_rows(
    game: &HeapGame,
    of: Subject,
    numbers: usize,
    (first, last): (u64, u64),
    pace: &Pace,
    visit: RowVisitor,
) -> Result<()> {
    let mut visit = |row: TableRow| match row.from(first) {
        Some(wanted) => visit(wanted),
        None => Ok(()),
    };
    if let Some(kernel) = Kernel::of(game, of) {
        let mut next_heap = 0;
        return kernel.stream(last, pace, &mut |chunk| {
            let point = [next_heap];
            next_heap += chunk.len() as i64;
            visit(TableRow::whole(&point, chunk))
        });
    }
    let mut start = vec![0; numbers];
    if numbers == game.width()
        && first <= last
        && let Some(lines) = Lines::of(game, of, vec![last + 1; numbers], pace)
    {
        match lines.walk(pace, &mut visit)? {
            Some(first_undone) => start = first_undone,
            None => return Ok(()),
        }
    }
    grid::walk(game, of, &start, (first, last), pace, &mut visit)
}
