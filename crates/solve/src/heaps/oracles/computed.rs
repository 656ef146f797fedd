//! Answers for positions within reach, from a kernel's table or from the general search.

use super::oracle::{Census, Oracle, census_one_by_one};
use lastmove_base::error::{Error, ErrorKind, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Int, Nimber, Outcome, Shape, Side, Subject};
use lastmove_prove::pattern::doubt::{Evidence, Facts};
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::words::brief;
use lastmove_tables::heaps::feed::Chunk;
use lastmove_tables::heaps::kept::{Kept, TableByLines, index, keep};
use lastmove_tables::heaps::row::TableRow;
use lastmove_tables::heaps::search::Search;
use lastmove_tables::heaps::stretches::Stretches;
use lastmove_tables::heaps::{Kernel, grid, tabulate_rows};

/// An endless set is sieved up to here. Beyond, a search may still find a winning move.
const SIEVED: u64 = 1 << 30;
/// No kernel is asked for a heap as large as this, so that sums of a few heaps fit 64 bits.
const HEAP_LIMIT: u64 = 1 << 62;
/// Where each play is shorter than this, a search is tried if a table fails.
const SHORT_PLAY: i32 = 100_000;

pub struct Computed<'g> {
    game: &'g HeapGame,
    source: Knowledge<'g>,
}

/// Where the answers are looked up.
enum Knowledge<'g> {
    Table(Kept),
    Stretches(Stretches),
    Lines(TableByLines),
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
        let source = Knowledge::choose(game, of, corner, pace)?;
        Ok(Computed { game, source })
    }
}

impl<'g> Knowledge<'g> {
    /// The first that can reach `corner`, of stretches, a kernel's table, lines and the general search.
    fn choose(
        game: &'g HeapGame,
        of: Subject,
        corner: &[Int],
        pace: &Pace,
    ) -> Result<Knowledge<'g>> {
        let heap = &corner[0];
        if let Some(stretches) = Stretches::up_to(game, of, heap, pace)? {
            return Ok(Knowledge::Stretches(stretches));
        }
        if let Some(kernel) = Kernel::of(game, of)
            && (game.shape != Shape::Other || *heap <= SIEVED.into())
        {
            match table_index(heap).and_then(|last| keep(game, &kernel, of, last, pace)) {
                Ok(kept) => return Ok(Knowledge::Table(kept)),
                // With few and huge moves, a search reaches what no table does.
                Err(error) if error.kind() != ErrorKind::Time && has_short_plays(game, heap) => {}
                Err(error) => return Err(error),
            }
        }
        if let Some(lined) = TableByLines::new(game, of, corner, pace) {
            return Ok(Knowledge::Lines(lined));
        }
        Ok(Knowledge::Search(
            Search::new(game, of, corner, pace)?.into(),
        ))
    }
}

/// The heap as a machine number, or the error that no table reaches it.
fn table_index(heap: &Int) -> Result<u64> {
    match u64::try_from(heap) {
        Ok(index) if index < HEAP_LIMIT => Ok(index),
        _ => Err(Error::undecided(format!(
            "heap {} is beyond any table",
            brief(&heap.to_string())
        ))),
    }
}

/// Whether this is a subtraction game whose moves are so large that fewer than [`SHORT_PLAY`] use up the heap.
fn has_short_plays(game: &HeapGame, heap: &Int) -> bool {
    let Shape::Subtraction(takes) = &game.shape else {
        return false;
    };
    takes
        .iter()
        .flatten()
        .all(|(least, _)| least * SHORT_PLAY > *heap)
}

/// Adds a row's positions to `counts`, which has an entry for each nim-value, or for lost and won.
fn count_row(counts: &mut Vec<u64>, row: TableRow, of: Subject, side: Side) -> Result<()> {
    if let (Chunk::Values(values), Subject::Values) = (row.chunk, of) {
        counts.resize(counts.len().max(values.max() as usize + 1), 0);
        for index in row.skipped..values.len() {
            counts[values.get(index) as usize] += 1;
        }
        return Ok(());
    }
    // All are counted as won, and then the lost ones are moved over.
    counts[1] += (row.chunk.len() - row.skipped) as u64;
    row.each_lost(side, |_| {
        counts[0] += 1;
        counts[1] -= 1;
        Ok(())
    })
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
    /// The nim-value of a position. For outcomes, only its [`Nimber::outcome`] has a meaning. Where the lines have no
    /// entry, a search takes their place for good.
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
        let game = self.game;
        let mut counts = vec![0u64; 2];
        let mut add = |row: TableRow| count_row(&mut counts, row, of, game.first);
        let ends = match (u32::try_from(first), u32::try_from(last)) {
            (Ok(first), Ok(last)) => Some((first.into(), last.into())),
            _ => None,
        };
        match (&mut self.source, ends) {
            (Knowledge::Table(kept), _) => {
                let skipped = index(std::slice::from_ref(first));
                let last = index(std::slice::from_ref(last));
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
