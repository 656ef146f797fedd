//! The small positions of a game, laid out so that the pattern shows: a strip wrapped at the period, or a grid.

use lastmove_base::budget::Budget;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Int, Subject, position_text};
use lastmove_prove::heaps::prover::Prover;
use lastmove_prove::pattern::sample::Sample;
use lastmove_rules::kinds::AnyGame;
use lastmove_tables::heaps::entry::Entry;
use lastmove_tables::heaps::faults::{Starts, look_for_faults};
use serde::Serialize;

const MAX_COLUMNS: u64 = 40;
const MAX_CELLS: usize = 480;
const GRID: usize = 16;

#[derive(Clone, Debug, Serialize)]
pub struct Picture {
    pub caption: String,
    /// The names of a grid's coordinates, across and down.
    pub axes: Option<[String; 2]>,
    pub columns: usize,
    /// Row by row. `None` is not a position.
    pub cells: Vec<Option<Tile>>,
    /// How far a plot should reach.
    pub plot_to: u64,
    /// A position that is worth playing from, if there is one.
    pub start: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Tile {
    pub position: String,
    pub loses: bool,
    pub value: Option<u32>,
}

impl Picture {
    /// `None` unless it is a game on heaps of one coordinate or two.
    pub fn new(game: &AnyGame, budget: &Budget) -> Result<Option<Picture>> {
        let pace = Pace::start(budget)?;
        let game = game.recognised(&pace);
        let Some(game) = game.as_heaps() else {
            return Ok(None);
        };
        game.require_params()?;
        look_for_faults(game, Starts::Between(&0.into(), &GRID.into()), &pace)?;
        let of = if game.normal.has_values() {
            Subject::Values
        } else {
            Subject::Outcomes
        };
        let (columns, size, plot_to, caption) = match game.width() {
            1 => {
                let mut prover = Prover::new(game, true);
                let mut cycle = |of| prover.cycle(of, &pace);
                let cycles: Vec<_> = [of, Subject::Outcomes]
                    .into_iter()
                    .filter_map(&mut cycle)
                    .collect();
                let fitting = cycles
                    .iter()
                    .find(|cycle| (2..=MAX_COLUMNS).contains(&cycle.period));
                let columns =
                    fitting.map_or(10, |cycle| cycle.period * 6u64.div_ceil(cycle.period)) as usize;
                let rows =
                    fitting.map_or(5, |cycle| (cycle.preperiod as usize).div_ceil(columns) + 4);
                let caption = fitting.map_or("Ten heaps to a row.".into(), |cycle| {
                    let periods = columns as u64 / cycle.period;
                    let each = if periods > 1 {
                        format!("{periods} periods")
                    } else {
                        "one period".into()
                    };
                    let from = if cycle.preperiod > 0 {
                        format!(" from heap {} on", cycle.preperiod)
                    } else {
                        String::new()
                    };
                    format!(
                        "A row is {each} of {} heaps, so the pattern lines up in columns{from}.",
                        cycle.period
                    )
                });
                // Without a theorem for sums, a split leads to a search over whole positions, which must stay small.
                let most = if game.normal.splits() && !game.normal.has_values() {
                    30
                } else {
                    MAX_CELLS
                };
                let size = columns * rows.min(most / columns).max(1);
                let open = if most < MAX_CELLS {
                    size as u64 - 1
                } else {
                    1000
                };
                let plot_to = cycles.first().map_or(open, |cycle| {
                    (2 * cycle.end() + 2 * cycle.period).clamp(40, 2_000_000)
                });
                (columns, size, plot_to, caption)
            }
            2 if game.normal.splits() && !game.normal.has_values() => (6, 6, 5, String::new()),
            2 => (GRID, GRID, 100, String::new()),
            _ => return Ok(None),
        };
        let sample = Sample::new(game, of, size, &pace)?;
        let cell = |(index, &entry): (usize, &Option<Entry>)| {
            let position = position_text(
                &sample
                    .point(index)
                    .into_iter()
                    .map(Int::from)
                    .collect::<Vec<_>>(),
            );
            entry.map(|entry| Tile {
                position,
                loses: entry.outcome(game.first).is_lost(),
                value: entry.value(),
            })
        };
        let cells: Vec<_> = sample.entries.iter().enumerate().map(cell).collect();
        let axes =
            (game.width() == 2).then(|| [0, 1].map(|at| game.normal.coordinates[at].name.clone()));
        let caption = axes.as_ref().map_or(caption, |[across, down]| {
            format!("{across} runs across, and {down} down.")
        });
        let from = if axes.is_some() {
            columns * (columns / 2 + 1) - columns / 4
        } else {
            19
        };
        let start = cells[..from.min(cells.len())]
            .iter()
            .flatten()
            .rfind(|cell| !cell.loses);
        Ok(Some(Picture {
            caption,
            axes,
            columns,
            start: start.map(|cell| cell.position.clone()),
            cells,
            plot_to,
        }))
    }
}
