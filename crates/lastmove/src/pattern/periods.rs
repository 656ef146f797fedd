//! Looks for the period of a finite subtraction game, or of a game with a finite code.

use crate::budget::Pace;
use crate::error::{Error, Result};
use crate::rules::Game;
use crate::table::{octal, subtraction};
use lastmove_check::certificate::{OctalProof, Quantity, SparseSpace, SubtractionProof};
use lastmove_check::game::shape::Takes;
use lastmove_check::periodic::Cycle as Least;
use lastmove_kernels::Summary;
use lastmove_kernels::octal::Table;
use lastmove_kernels::period::{self, Cycle, Stream};

/// A certificate lists at most this many rare heaps, which keeps it under a megabyte.
const MAX_RARE: usize = 80_000;

pub fn of_subtraction(game: &Game, takes: &[Takes; 2], of: Quantity, pace: &Pace) -> Result<SubtractionProof> {
    const BEYOND: u64 = 1 << 56;
    if takes.iter().flatten().any(|(_, high)| *high > BEYOND.into()) {
        return Err(Error::undecided("No period was looked for: the largest move is beyond any table"));
    }
    let takes = takes.each_ref().map(|takes| subtraction::up_to(takes, BEYOND));
    let reach = subtraction::reach(&takes);
    let cycle = match of {
        Quantity::Outcomes => brent(&subtraction::outcomes(game, &takes, pace)?, reach, pace),
        Quantity::Values => brent(&subtraction::values(&takes, pace)?, reach, pace),
    };
    cycle.map(|Cycle { period, preperiod }| SubtractionProof { of, period, preperiod })
}

fn brent(stream: &impl Stream, reach: usize, pace: &Pace) -> Result<Cycle> {
    pace.fit(24 * reach as u128 * stream.width() as u128).map_err(|error| error.after("No period was looked for"))?;
    let (mut furthest, mut stopped) = (0, None);
    let cycle = period::of_stream(stream, reach, &mut |heaps| {
        furthest = heaps.max(furthest);
        stopped = pace.report(heaps, None).err();
        stopped.is_none()
    });
    cycle.ok_or_else(|| {
        stopped.expect("the search ends early only when told to").after(format!("No period proved in {furthest} heaps"))
    })
}

/// The search for the period of a code. It can be taken up again where it stopped.
pub struct CodeSearch<'g> {
    digits: &'g [u8],
    unequal: bool,
    table: Table,
}

impl<'g> CodeSearch<'g> {
    pub fn new(digits: &'g [u8], unequal: bool, pace: &Pace) -> CodeSearch<'g> {
        CodeSearch { digits, unequal, table: Table::new(digits, unequal, pace.backend, pace.threads()) }
    }

    /// Looks each time the table has grown by an eighth. No theorem covers unequal parts, so that search only counts.
    pub fn run(&mut self, pace: &Pace) -> Result<(Least, OctalProof)> {
        loop {
            let heaps = self.table.values().len();
            let goal = heaps + heaps / 8 + 32;
            while self.table.values().len() < goal {
                let grown = octal::advance(&mut self.table, goal, pace)
                    .and_then(|()| pace.report(self.table.values().len() as u64, None));
                if let Err(error) = grown {
                    return self.proof().ok_or_else(|| error.after(self.report(pace)));
                }
            }
            if let Some(proof) = self.proof() {
                return Ok(proof);
            }
        }
    }

    fn proof(&self) -> Option<(Least, OctalProof)> {
        let Cycle { period, preperiod } = octal::cycle(&self.table, self.digits).filter(|_| !self.unequal)?;
        let start = preperiod.max(1);
        let heaps = 2 * (start + period) + self.digits.len() as u64 - 1;
        let sparse = (heaps > 1000 && self.table.max() < 512).then(|| self.table.best_space()).flatten().map(|space| {
            SparseSpace {
                mask: space.mask,
                parity: space.parity.is_some(),
                rare: space.rare.iter().map(|&(heap, _)| heap as u64).filter(|&heap| heap < heaps).collect(),
            }
        });
        let sparse = sparse.filter(|space| space.rare.len() <= MAX_RARE.min(heaps as usize / 10));
        Some((Least { period, preperiod }, OctalProof { period, start, largest: self.table.max(), sparse }))
    }

    /// What is known of an open game.
    fn report(&self, pace: &Pace) -> String {
        let mut summary = Summary::default();
        summary.add_values(self.table.values(), pace.backend);
        let Summary { heaps, max, max_at, losing, last_losing, .. } = summary;
        let rare = self.table.best_space().map_or(String::new(), |space| {
            format!(" Rare heaps (mask {:#b}): {}, the last {}.", space.mask, space.rare.len(), space.last_rare())
        });
        let last_losing = last_losing.unwrap_or(0);
        format!(
            "Heaps computed: {heaps}. Largest value: {max}, at heap {max_at}.{rare} Losing heaps: {losing}, the last {last_losing}. So far, no period proved"
        )
    }
}
