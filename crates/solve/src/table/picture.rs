//! The small positions of a game, laid out so that the pattern shows: a strip wrapped at the period, or a grid.

use super::cell::Cell;

use super::rows;
use lastmove_base::budget::Budget;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Cycle, Int, Subject, position_text};
use lastmove_prove::heaps::prover::Prover;
use lastmove_prove::pattern::sample::Sample;
use lastmove_rules::game::Game;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::kinds::AnyGame;
use lastmove_tables::heaps::faults::{Starts, look_for_faults};
use lastmove_tables::heaps::grid;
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
    /// What a tile's value is.
    pub value_name: &'static str,
    /// Whether the players differ, and a tile's winner says what happens whichever of them starts.
    pub is_for_both_sides: bool,
    /// How far a plot should reach.
    pub plot_to: u64,
    /// A position that is worth playing from, if there is one.
    pub start: Option<Start>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Tile {
    pub position: String,
    /// `first`, `second`, `left`, `right` or `draw`.
    pub winner: &'static str,
    pub value: Option<i64>,
    /// Whether the game's first player wins it.
    #[serde(skip)]
    is_won: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Start {
    /// As its tile has it, and without the numbers that have start values.
    pub cell: String,
    pub typed: String,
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
    /// For one coordinate. A row is a whole number of periods, if one of the cycles fits.
    fn strip(cycles: &[Cycle], is_searched: bool) -> Layout {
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
    fn grid(game: &Game, is_searched: bool) -> Layout {
        let side = if is_searched { SEARCHED_GRID } else { GRID };
        let [across, down] = [0, 1].map(|at| game.setup.coordinates[at].name.clone());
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

impl Tile {
    fn new(game: &Game, point: &[i64], cell: Cell) -> Tile {
        let value = match cell {
            Cell::Value(value) => Some(value as i64),
            Cell::Score(payoff) if game.is_scored => Some(payoff.margin),
            Cell::Score(_) | Cell::Outcomes(_) => None,
        };
        Tile {
            position: position_text(&Vec::from_iter(point.iter().copied().map(Int::from))),
            winner: cell.winner(),
            value,
            is_won: !cell.is_lost(game.first) && cell.winner() != "draw",
        }
    }
}

/// The layout and the tiles of a game on heaps, from its fast tables. The numbers with start values are axes too.
fn of_heaps(game: &HeapGame, pace: &Pace) -> Result<(Layout, Vec<Option<Tile>>)> {
    look_for_faults(game, Starts::Between(&0.into(), &GRID.into()), pace)?;
    let of = if game.normal.has_values() {
        Subject::Values
    } else {
        Subject::Outcomes
    };
    let layout = if game.width() == 1 {
        let mut prover = Prover::new(game, true);
        let cycles = Vec::from_iter(
            [of, Subject::Outcomes]
                .into_iter()
                .filter_map(|of| prover.cycle(of, pace)),
        );
        Layout::strip(&cycles, needs_whole_search(game))
    } else {
        Layout::grid(game, needs_whole_search(game))
    };
    let sample = Sample::new(game, of, layout.size, pace)?;
    let entries = sample.entries.iter().enumerate();
    let tiles = entries.map(|(index, entry)| {
        entry.map(|entry| Tile::new(game, &sample.point(index), entry.into()))
    });
    Ok((layout, tiles.collect()))
}

/// The layout and the tiles of a game with a score, an `end`, loops or arrays, whose positions are searched.
fn of_searched(game: &AnyGame, pace: &Pace) -> Result<(Layout, Vec<Option<Tile>>)> {
    let layout = if game.width() == 1 {
        Layout::strip(&[], game.splits())
    } else {
        Layout::grid(game, game.splits())
    };
    let of = if game.has_values() {
        Subject::Values
    } else {
        Subject::Outcomes
    };
    let mut tiles = vec![None; layout.size.pow(game.width() as u32)];
    rows::each(
        game,
        of,
        (0, layout.size as u64 - 1),
        pace,
        |point, cell| {
            tiles[grid::index(point, layout.size)] = Some(Tile::new(game, point, cell));
            Ok(())
        },
    )?;
    Ok((layout, tiles))
}

/// The last of the early tiles that is won. Where the second number has a start value, it is one that has that.
fn start(game: &AnyGame, layout: &Layout, tiles: &[Option<Tile>], pace: &Pace) -> Option<Start> {
    if game.given_width() == game.width() {
        let tile = tiles
            .iter()
            .take(layout.start_before)
            .flatten()
            .rfind(|tile| tile.is_won)?;
        return Some(Start {
            cell: tile.position.clone(),
            typed: tile.position.clone(),
        });
    }
    (0..layout.size * 3 / 4 + 1).rev().find_map(|heap| {
        let typed = heap.to_string();
        let cell = game.text(&game.position(&typed, pace).ok()?);
        tiles
            .iter()
            .flatten()
            .any(|tile| tile.is_won && tile.position == cell)
            .then_some(Start { cell, typed })
    })
}

impl Picture {
    /// Solves the small positions and lays them out. `None` unless a position is one number or two.
    pub fn new(game: &AnyGame, budget: &Budget) -> Result<Option<Picture>> {
        let pace = &Pace::start(budget)?;
        let game = game.recognised(pace);
        game.require_params()?;
        let (layout, cells) = match game.as_heaps() {
            _ if game.has_list() || game.width() > 2 => return Ok(None),
            Some(heaps) => of_heaps(heaps, pace)?,
            None if game.given_width() == game.width() => of_searched(&game, pace)?,
            None => return Ok(None),
        };
        Ok(Some(Picture {
            start: start(&game, &layout, &cells, pace),
            caption: layout.caption,
            axes: layout.axes,
            columns: layout.columns,
            cells,
            value_name: if game.is_scored {
                "margin of the player to move"
            } else {
                "nim-value"
            },
            is_for_both_sides: game.setup.partizan && !game.may_draw(),
            plot_to: layout.plot_to,
        }))
    }
}
