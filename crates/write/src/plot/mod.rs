//! What a plot shows: nim-values against heaps, or the losing positions of a plane.

pub mod draw;
mod measured;

use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Cycle, Shape, Subject};
use lastmove_kernels::{Values, octal, period};
use lastmove_prove::heaps::prover::Prover;
use lastmove_prove::pattern::conjecture::{Conjecture, LEAST_HEAPS, Regularity};
use lastmove_prove::pattern::sample::Progression;
use lastmove_rules::game::Game;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::kinds::AnyGame;
use lastmove_solve::table::array::{Array, Numbers};
use lastmove_solve::table::quantity::Quantity;
use lastmove_tables::heaps::entry::Entry;
use serde::Serialize;

/// More points than this are counted in bins, since their dots would cover each other.
pub const DOTS: usize = 2000;
/// Bins stand in at most so many columns and rows, so that each is about two pixels wide in a plot of the usual size. A plane
/// is square, and has as many rows as columns.
const COLUMNS: usize = 400;
const ROWS: usize = 200;
/// A period is conjectured only if the table is so many times as long as the preperiod and one period together.
const TABLE_PARTS: usize = 3;
/// Rare heaps are marked only if they are fewer than one in so many. More crosses would hide the plot.
const RARE_ONE_IN: usize = 5;

/// The result of `Game::plot`.
///
/// ```
/// # use lastmove::*;
/// let plot: Plot = Game::parse("wythoff")?.plot("30", &Budget::default())?;
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Plot {
    title: String,
    notes: Vec<String>,
    axes: [String; 2],
    /// How many whole numbers lie along each axis.
    size: [usize; 2],
    /// The words for the heights 0 and 1, if it shows outcomes.
    levels: Option<[&'static str; 2]>,
    /// Whether it shows the losing positions of two coordinates.
    plane: bool,
    /// The number at the foot of the upright axis. Only a margin can be below 0.
    lowest: i64,
    marks: Points,
    /// So many heaps from 0 are shaded.
    preperiod: usize,
    /// The points that get a cross.
    rare: Vec<[usize; 2]>,
}

/// The points of a plot: each on its own, or counted in bins.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
enum Points {
    Dots(Vec<[usize; 2]>),
    /// How many points lie in each bin, row by row.
    Bins {
        bin: [usize; 2],
        columns: usize,
        counts: Vec<u32>,
    },
}

impl Points {
    /// The points of a plane of this size, in bins if they are more than `most_dots`.
    fn of_plane(points: Vec<[usize; 2]>, size: [usize; 2], most_dots: usize) -> Points {
        if points.len() <= most_dots {
            return Points::Dots(points);
        }
        let bin = size.map(|length| length.div_ceil(COLUMNS));
        let columns = size[0].div_ceil(bin[0]);
        let rows = size[1].div_ceil(bin[1]);
        let mut counts = vec![0u32; columns * rows];
        for [x, y] in points {
            let count = &mut counts[y / bin[1] * columns + x / bin[0]];
            *count = count.saturating_add(1);
        }
        Points::Bins {
            bin,
            columns,
            counts,
        }
    }

    /// A point for each heap of the array, as high as its entry is above `lowest`. They are in bins if they are many.
    fn of_entries(array: &Array, lowest: i64, size: [usize; 2], most_dots: usize) -> Points {
        if size[0] <= most_dots {
            let dots = array
                .positions()
                .map(|(heap, entry)| [heap, entry.abs_diff(lowest) as usize]);
            return Points::Dots(dots.collect());
        }
        let bin = [size[0].div_ceil(COLUMNS), size[1].div_ceil(ROWS)];
        let columns = size[0].div_ceil(bin[0]);
        let rows = size[1].div_ceil(bin[1]);
        Points::Bins {
            bin,
            columns,
            counts: array.binned(lowest, bin, [columns, rows]),
        }
    }
}

/// The period that a table without gaps seems to have, if that is a credible conjecture.
fn conjectured_cycle(
    game: &HeapGame,
    subject: Subject,
    table: Values,
    pace: &Pace,
) -> Option<Cycle> {
    // The table holds one player's outcomes, which say nothing of the other's options.
    if game.normal.partizan || table.len() < LEAST_HEAPS {
        return None;
    }
    let period::Repeat { period, preperiod } = period::of_table(table, TABLE_PARTS, 0)?;
    let cycle = Cycle { period, preperiod };
    let start = (0..period + preperiod)
        .map(|heap| Entry::new(subject, [table.get(heap as usize); 2]))
        .collect();
    let conjecture = Conjecture {
        of: subject,
        law: Regularity::Progression(Progression {
            cycle,
            saltus: 0,
            start,
        }),
        held_below: table.len(),
    };
    if !conjecture.is_credible(game, pace) {
        return None;
    }
    Some(cycle)
}

impl Plot {
    /// Works out the plot of a game whose coordinates run from 0 to `last`. More points than `most_dots` are counted in bins.
    #[doc(hidden)]
    pub fn new(game: &AnyGame, last: u64, most_dots: usize, pace: &Pace) -> Result<Plot> {
        let axes = game.axes();
        let quantity = match axes.len() {
            1 => Quantity::usual(game),
            2 => Quantity::Losing,
            _ => {
                return Err(Error::input(
                    "a plot shows one coordinate or two; a table lists any number",
                ));
            }
        };
        let array = Array::new(game, quantity, (0, last), pace)?;
        let side = last as usize + 1;
        let not_won = if game.may_draw() { "no win" } else { "loses" };
        let mut plot = Plot {
            title: game.tree.with_values(),
            notes: Vec::new(),
            axes: [axes[0].clone(), axes[axes.len() - 1].clone()],
            size: [side; 2],
            levels: (quantity == Quantity::Outcomes).then_some([not_won, "wins"]),
            plane: quantity == Quantity::Losing,
            lowest: 0,
            marks: Points::Dots(Vec::new()),
            preperiod: 0,
            rare: Vec::new(),
        };
        if plot.plane {
            plot.mark_losses(game, &array, most_dots);
            return Ok(plot);
        }
        plot.mark_entries(game, quantity, &array, most_dots)?;
        if let Some(game) = game.as_heaps()
            && let Numbers::Natural(column) = &array.entries
        {
            let subject = quantity.subject(game)?;
            plot.mark_period(game, subject, column.values(), array.gaps.is_none(), pace);
            plot.mark_rare_heaps(game, column.values());
        }
        Ok(plot)
    }

    /// Puts a point on each position of the plane that the player to move does not win, and notes how many there are.
    fn mark_losses(&mut self, game: &Game, array: &Array, most_dots: usize) {
        let side = self.size[0];
        let losing: Vec<[usize; 2]> = array
            .indices_of(0)
            .into_iter()
            .map(|index| [index % side, index / side])
            .collect();
        let mover = if game.setup.partizan {
            format!("{}, moving first,", game.first)
        } else {
            "the player to move".into()
        };
        let fate = if game.may_draw() {
            "does not win"
        } else {
            "loses"
        };
        self.notes.push(format!(
            "The {} positions that {mover} {fate}",
            losing.len()
        ));
        self.marks = Points::of_plane(losing, self.size, most_dots);
    }

    /// Puts a point on each heap's entry, and fits the upright axis to them.
    fn mark_entries(
        &mut self,
        game: &Game,
        quantity: Quantity,
        array: &Array,
        most_dots: usize,
    ) -> Result<()> {
        let (least, most) = array.extremes();
        self.lowest = least.min(0);
        let height = u32::try_from(most.max(1).abs_diff(self.lowest))
            .map_err(|_| Error::undecided("these margins are too far apart to plot"))?;
        self.size[1] = height as usize + 1;
        self.axes[1] = match quantity {
            Quantity::Values => "nim-value".into(),
            Quantity::Scores => "margin".into(),
            _ if game.setup.partizan => format!("{} moving first", game.first),
            _ => "the player to move".into(),
        };
        self.marks = Points::of_entries(array, self.lowest, self.size, most_dots);
        Ok(())
    }

    /// Notes the period that is proved, or else one that the table suggests. `is_whole` says that the table has no gaps.
    fn mark_period(
        &mut self,
        game: &HeapGame,
        subject: Subject,
        table: Values,
        is_whole: bool,
        pace: &Pace,
    ) {
        if let Some(cycle) = Prover::new(game, false).cycle(subject, pace) {
            self.note_cycle(cycle, "proved");
        } else if is_whole && let Some(cycle) = conjectured_cycle(game, subject, table, pace) {
            self.note_cycle(cycle, &format!("conjectured; held below {}", table.len()));
        }
    }

    /// Shades the preperiod, and adds a note on the period. `status` says how sure it is.
    fn note_cycle(&mut self, cycle: Cycle, status: &str) {
        let Cycle { period, preperiod } = cycle;
        self.preperiod =
            usize::try_from(preperiod).map_or(self.size[0], |heap| heap.min(self.size[0]));
        let shaded = if preperiod > 0 {
            "; the preperiod is shaded"
        } else {
            ""
        };
        self.notes.push(format!(
            "Period {period} from heap {preperiod} ({status}){shaded}"
        ));
    }

    /// In a plot of an octal game's nim-values, puts a cross on each heap with a rare value, if those are few.
    fn mark_rare_heaps(&mut self, game: &HeapGame, table: Values) {
        let Shape::Code { digits, .. } = &game.shape else {
            return;
        };
        if self.levels.is_some() {
            return;
        }
        let Some(rarity) = octal::Rarity::of(digits, table) else {
            return;
        };
        let [width, height] = self.size;
        if rarity.rare.is_empty() || rarity.rare.len() >= width / RARE_ONE_IN {
            return;
        }
        self.notes.push(format!(
            "× marks {} rare heaps, the last {}",
            rarity.rare.len(),
            rarity.last_rare()
        ));
        self.rare = rarity
            .rare
            .iter()
            .map(|&(heap, value)| [heap, value as usize])
            .collect();
        // Crosses that would cover each other are drawn once.
        let place = |&[x, y]: &[usize; 2]| (x * COLUMNS / 2 / width, y * ROWS / 2 / height);
        self.rare.sort_by_key(place);
        self.rare.dedup_by_key(|point| place(point));
    }
}
