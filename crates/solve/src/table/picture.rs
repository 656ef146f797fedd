//! The small positions of a game, laid out so that the pattern shows: a strip wrapped at the period, or a grid.

use lastmove_base::budget::Budget;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Cycle, Int, Subject, position_text};
use lastmove_prove::heaps::prover::Prover;
use lastmove_prove::pattern::sample::Sample;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::kinds::AnyGame;
use lastmove_tables::heaps::faults::{Starts, look_for_faults};
use serde::Serialize;

/// A longer period makes a row too wide to take in.
const MAX_COLUMNS: u64 = 40;
/// A shorter period is repeated in its row, so that the strip is not a narrow column.
const MIN_COLUMNS: u64 = 6;
/// The rows after the preperiod, in which the repetition is seen.
const PERIODIC_ROWS: usize = 4;
/// Without a period, a row has ten heaps, so that a heap is found by its digits.
const PLAIN_COLUMNS: usize = 10;
/// Without a period there is nothing to line up, so a few rows do.
const PLAIN_ROWS: usize = 5;
/// A strip has at most twelve of the widest rows, however long the preperiod is.
const MAX_CELLS: usize = 480;
/// The side of a grid, which has fewer cells than the longest strip.
const GRID: usize = 16;
/// The most cells of a strip, and the side of a grid, where each cell needs a search over whole positions.
const MAX_SEARCHED_CELLS: usize = 30;
const SEARCHED_GRID: usize = 6;
/// How far a plot reaches without a period: well past the picture, and still quick to compute.
const STRIP_PLOT: u64 = 1000;
const GRID_PLOT: u64 = 100;
/// A plot of a period has enough heaps to show a shape, and few enough to be made while the user waits.
const MIN_PERIOD_PLOT: u64 = 40;
const MAX_PERIOD_PLOT: u64 = 2_000_000;
/// Play on a strip starts below this heap, so that a game is short.
const START_BELOW: usize = 19;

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

/// Which positions a picture shows, and how they are arranged.
struct Layout {
    columns: usize,
    /// Each coordinate runs from 0 to below this.
    size: usize,
    plot_to: u64,
    caption: String,
    axes: Option<[String; 2]>,
    /// Play starts from the last position that is won among the cells before this one.
    start_before: usize,
}

/// Whether a move may split a heap in a game without nim-values. That leads to a search over whole positions, which
/// must stay small.
fn needs_whole_search(game: &HeapGame) -> bool {
    game.normal.splits() && !game.normal.has_values()
}

/// Says how a strip of so many columns is wrapped at the period.
fn period_caption(cycle: &Cycle, columns: usize) -> String {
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
}

impl Layout {
    /// For one coordinate. A row is a whole number of periods, if one that fits is proved at once.
    fn strip(game: &HeapGame, of: Subject, pace: &Pace) -> Layout {
        let mut prover = Prover::new(game, true);
        let cycles: Vec<Cycle> = [of, Subject::Outcomes]
            .into_iter()
            .filter_map(|of| prover.cycle(of, pace))
            .collect();
        let mut columns = PLAIN_COLUMNS;
        let mut rows = PLAIN_ROWS;
        let mut caption = "Ten heaps to a row.".to_string();
        if let Some(cycle) = cycles
            .iter()
            .find(|cycle| (2..=MAX_COLUMNS).contains(&cycle.period))
        {
            columns = (cycle.period * MIN_COLUMNS.div_ceil(cycle.period)) as usize;
            rows = (cycle.preperiod as usize).div_ceil(columns) + PERIODIC_ROWS;
            caption = period_caption(cycle, columns);
        }
        let is_searched = needs_whole_search(game);
        let most_cells = if is_searched {
            MAX_SEARCHED_CELLS
        } else {
            MAX_CELLS
        };
        let size = columns * rows.min(most_cells / columns).max(1);
        let plot_to = match cycles.first() {
            Some(cycle) => {
                (2 * cycle.end() + 2 * cycle.period).clamp(MIN_PERIOD_PLOT, MAX_PERIOD_PLOT)
            }
            None if is_searched => size as u64 - 1,
            None => STRIP_PLOT,
        };
        Layout {
            columns,
            size,
            plot_to,
            caption,
            axes: None,
            start_before: START_BELOW,
        }
    }

    /// For two coordinates.
    fn grid(game: &HeapGame) -> Layout {
        let is_searched = needs_whole_search(game);
        let side = if is_searched { SEARCHED_GRID } else { GRID };
        let [across, down] = [0, 1].map(|at| game.normal.coordinates[at].name.clone());
        Layout {
            columns: side,
            size: side,
            plot_to: if is_searched {
                side as u64 - 1
            } else {
                GRID_PLOT
            },
            caption: format!("{across} runs across, and {down} down."),
            axes: Some([across, down]),
            // Half way down and three quarters of the way across, which is off the diagonal.
            start_before: side * (side / 2 + 1) - side / 4,
        }
    }
}

/// The tile for each point of the sample. `None` is not a position.
fn tiles(game: &HeapGame, sample: &Sample) -> Vec<Option<Tile>> {
    let mut tiles = Vec::new();
    for (index, entry) in sample.entries.iter().enumerate() {
        let point: Vec<Int> = sample.point(index).into_iter().map(Int::from).collect();
        tiles.push(entry.map(|entry| Tile {
            position: position_text(&point),
            loses: entry.outcome(game.first).is_lost(),
            value: entry.value(),
        }));
    }
    tiles
}

impl Picture {
    /// Solves the small positions and lays them out. `None` unless it is a game on heaps of one coordinate or two.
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
        let layout = match game.width() {
            1 => Layout::strip(game, of, &pace),
            2 => Layout::grid(game),
            _ => return Ok(None),
        };
        let cells = tiles(game, &Sample::new(game, of, layout.size, &pace)?);
        let early_cells = &cells[..layout.start_before.min(cells.len())];
        let start = early_cells.iter().flatten().rfind(|tile| !tile.loses);
        Ok(Some(Picture {
            caption: layout.caption,
            axes: layout.axes,
            columns: layout.columns,
            start: start.map(|tile| tile.position.clone()),
            cells,
            plot_to: layout.plot_to,
        }))
    }
}
