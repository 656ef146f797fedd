//! Answers for positions within reach, from a kernel's table or from the general search.

use super::oracle::{Census, Oracle, census_one_by_one};
use lastmove_base::error::{Error, ErrorKind, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Int, Nimber, Outcome, Shape, Side, Subject};
use lastmove_prove::pattern::doubt::{Evidence, Facts};
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::words::brief;
use lastmove_tables::heaps::feed::Chunk;
use lastmove_tables::heaps::kept::{Kept, Lined, index, keep};
use lastmove_tables::heaps::row::TableRow;
use lastmove_tables::heaps::search::Search;
use lastmove_tables::heaps::stretches::Stretches;
use lastmove_tables::heaps::{Kernel, grid, tabulate_rows};

/// An endless set is sieved up to here. Beyond, a search may still find a winning move.
const SIEVED: u64 = 1 << 30;

pub struct Computed<'g> {
    game: &'g HeapGame,
    source: Knowledge<'g>,
}

enum Knowledge<'g> {
    Table(Kept),
    Stretches(Stretches),
    Lines(Lined),
    Search(Box<Search<'g>>),
}

impl<'g> Computed<'g> {
    /// Is ready for the positions up to `corner`, coordinate by coordinate.
    pub fn new(
        game: &'g HeapGame,
        of: Subject,
        corner: &[Int],
        pace: &Pace,
    ) -> Result<Computed<'g>> {
        if let Some(stretches) = Stretches::up_to(game, of, &corner[0], pace)? {
            return Ok(Computed {
                game,
                source: Knowledge::Stretches(stretches),
            });
        }
        let last = u64::try_from(&corner[0])
            .ok()
            .filter(|&last| last < 1 << 62);
        let kernel = Kernel::of(game, of)
            .filter(|_| game.shape != Shape::Other || corner[0] <= SIEVED.into());
        let beyond = || {
            Error::undecided(format!(
                "heap {} is beyond any table",
                brief(&corner[0].to_string())
            ))
        };
        let source = kernel.map(|kernel| {
            keep(game, &kernel, of, last.ok_or_else(beyond)?, pace).map(Knowledge::Table)
        });
        // With few and huge moves, a search reaches what no table does.
        let strides = matches!(&game.shape, Shape::Subtraction(takes) if takes.iter().flatten().all(|(low, _)| low * 100_000 > corner[0]));
        let source = match source {
            Some(Err(error)) if !strides || error.kind() == ErrorKind::Time => return Err(error),
            Some(Ok(source)) => source,
            _ => match Lined::new(game, of, corner, pace) {
                Some(lined) => Knowledge::Lines(lined),
                None => Knowledge::Search(Search::new(game, of, corner, pace)?.into()),
            },
        };
        Ok(Computed { game, source })
    }
}

impl Evidence for Computed<'_> {
    fn facts(&self) -> Facts<'_> {
        match &self.source {
            Knowledge::Table(kept) => {
                Box::new((0..kept.heaps).map(|heap| (heap as u64, kept.entry(heap).facts()[0])))
            }
            // A finite subtraction game gets no conjecture, and neither does one of several coordinates.
            Knowledge::Stretches(_) | Knowledge::Lines(_) => Box::new(std::iter::empty()),
            Knowledge::Search(search) => Box::new(search.facts()),
        }
    }
}

impl Computed<'_> {
    /// For outcomes, only the [`Nimber::outcome`] of this has a meaning.
    fn look_up(&mut self, state: &[Int], side: Side, pace: &Pace) -> Result<Nimber<u32>> {
        match &mut self.source {
            Knowledge::Table(kept) => Ok(Nimber(kept.entry(index(state)).number(side))),
            Knowledge::Stretches(stretches) => Ok(stretches.value(&state[0], side)),
            Knowledge::Search(search) => search.value(state, side, pace),
            Knowledge::Lines(lined) => match lined.entry(self.game, state, pace)? {
                Some(entry) => Ok(Nimber(entry.number(side))),
                None => {
                    self.source = Knowledge::Search(
                        Search::new(self.game, lined.of, &lined.corner, pace)?.into(),
                    );
                    self.look_up(state, side, pace)
                }
            },
        }
    }
}

impl Oracle for Computed<'_> {
    fn game(&self) -> &HeapGame {
        self.game
    }

    fn value(&mut self, state: &[Int], pace: &Pace) -> Result<Nimber> {
        self.look_up(state, Side::Left, pace)
            .map(|value| Nimber(value.0.into()))
    }

    fn outcome(&mut self, state: &[Int], side: Side, pace: &Pace) -> Result<Outcome> {
        self.look_up(state, side, pace).map(|value| value.outcome())
    }

    fn census(&mut self, of: Subject, first: &Int, last: &Int, pace: &Pace) -> Result<Census> {
        let (game, mut counts) = (self.game, vec![0u64; 2]);
        let mut add = |row: TableRow| {
            if let (Chunk::Values(values), Subject::Values) = (row.chunk, of) {
                counts.resize(counts.len().max(values.max() as usize + 1), 0);
                (row.skipped..values.len())
                    .for_each(|index| counts[values.get(index) as usize] += 1);
                return Ok(());
            }
            counts[1] += (row.chunk.len() - row.skipped) as u64;
            row.each_lost(game.first, |_| {
                (counts[0], counts[1]) = (counts[0] + 1, counts[1] - 1);
                Ok(())
            })
        };
        let ends = u32::try_from(first)
            .ok()
            .zip(u32::try_from(last).ok())
            .map(|(first, last)| (first.into(), last.into()));
        match (&mut self.source, ends) {
            (Knowledge::Table(kept), _) => {
                let [skipped, last] = [first, last].map(|end| index(std::slice::from_ref(end)));
                add(TableRow {
                    point: &[0],
                    chunk: kept.chunk(last + 1),
                    skipped,
                })?
            }
            (Knowledge::Lines(_), Some(ends)) => {
                tabulate_rows(game, of, game.given_width(), ends, pace, &mut add)?
            }
            (Knowledge::Search(search), Some(ends)) => grid::walk_with(
                search,
                game,
                of,
                &vec![0; game.given_width()],
                ends,
                pace,
                &mut add,
            )?,
            _ => return census_one_by_one(self, of, first, last, pace),
        }
        Ok(counts
            .into_iter()
            .enumerate()
            .map(|(class, count)| (class.into(), count.into()))
            .collect())
    }
}
