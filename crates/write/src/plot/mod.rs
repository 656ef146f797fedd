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

/// More heaps than this are binned, into at most this many columns and rows.
const DOTS: usize = 2000;
const COLUMNS: usize = 400;
const ROWS: usize = 200;

/// The result of `Game::plot`.
///
/// ```
/// # use lastmove::*;
/// let plot: Plot = Game::parse("wythoff")?.plot("30", &Budget::default())?;
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Plot {
    title: String,
    notes: Vec<String>,
    axes: [String; 2],
    /// How many whole numbers lie along each axis.
    size: [usize; 2],
    /// Whether the upright axis is 0 for a loss and 1 for a win.
    outcomes: bool,
    plane: bool,
    /// The number at the foot of the upright axis. Only a margin can be below 0.
    lowest: i64,
    marks: Points,
    preperiod: usize,
    rare: Vec<[usize; 2]>,
}

#[derive(Clone, Debug)]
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
    fn new(
        points: impl Iterator<Item = [usize; 2]>,
        size: [usize; 2],
        binned: bool,
        rows: usize,
    ) -> Points {
        if !binned {
            return Points::Dots(points.collect());
        }
        let bin = [size[0].div_ceil(COLUMNS), size[1].div_ceil(rows)];
        let columns = size[0].div_ceil(bin[0]);
        let mut counts = vec![0u32; columns * size[1].div_ceil(bin[1])];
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
}

impl Plot {
    #[doc(hidden)]
    pub fn new(game: &AnyGame, last: u64, pace: &Pace) -> Result<Plot> {
        let axes = game.axes();
        let of = match axes.len() {
            1 => Quantity::usual(game),
            2 => Quantity::Losing,
            _ => {
                return Err(Error::input(
                    "a plot shows one coordinate or two; a table lists any number",
                ));
            }
        };
        let array = Array::new(game, of, (0, last), pace)?;
        let side = last as usize + 1;
        let mut plot = Plot {
            title: game.tree.with_values(),
            notes: Vec::new(),
            axes: [axes[0].clone(), axes[axes.len() - 1].clone()],
            size: [side; 2],
            outcomes: of == Quantity::Outcomes,
            plane: of == Quantity::Losing,
            lowest: 0,
            marks: Points::Dots(Vec::new()),
            preperiod: 0,
            rare: Vec::new(),
        };
        if plot.plane {
            plot.mark_losses(game, &array);
            return Ok(plot);
        }
        plot.mark_entries(game, of, &array)?;
        if let Some(game) = game.as_heaps()
            && let Numbers::Natural(column) = &array.entries
        {
            plot.mark_period(
                game,
                of.subject(game)?,
                column.values(),
                array.gaps.is_none(),
                pace,
            );
            plot.mark_rare_heaps(game, column.values());
        }
        Ok(plot)
    }

    fn mark_losses(&mut self, game: &Game, array: &Array) {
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
        self.notes.push(format!(
            "The {} positions that {mover} {}",
            losing.len(),
            if game.is_scored {
                "does not win"
            } else {
                "loses"
            }
        ));
        self.marks = Points::new(
            losing.iter().copied(),
            self.size,
            losing.len() > DOTS,
            COLUMNS,
        );
    }

    fn mark_entries(&mut self, game: &Game, of: Quantity, array: &Array) -> Result<()> {
        let (least, most) = array.extremes();
        self.lowest = least.min(0);
        let height = u32::try_from(most.max(1).abs_diff(self.lowest))
            .map_err(|_| Error::undecided("these margins are too far apart to plot"))?;
        self.size[1] = height as usize + 1;
        self.axes[1] = match of {
            Quantity::Values => "nim-value".into(),
            Quantity::Scores => "margin".into(),
            _ if game.setup.partizan => format!("{} moving first", game.first),
            _ => "the player to move".into(),
        };
        self.marks = if self.size[0] <= DOTS {
            Points::Dots(
                array
                    .positions()
                    .map(|(heap, entry)| [heap, entry.abs_diff(self.lowest) as usize])
                    .collect(),
            )
        } else {
            let bin = [self.size[0].div_ceil(COLUMNS), self.size[1].div_ceil(ROWS)];
            let columns = self.size[0].div_ceil(bin[0]);
            Points::Bins {
                bin,
                columns,
                counts: array.binned(self.lowest, bin, [columns, self.size[1].div_ceil(bin[1])]),
            }
        };
        Ok(())
    }

    fn mark_period(
        &mut self,
        game: &HeapGame,
        of: Subject,
        table: Values,
        is_whole: bool,
        pace: &Pace,
    ) {
        let proved = Prover::new(game, false).cycle(of, pace);
        let seen = || {
            let table = Some(table).filter(|table| table.len() >= LEAST_HEAPS && is_whole)?;
            let period::Repeat { period, preperiod } = period::of_table(table, 3, 0)?;
            let (cycle, start) = (
                Cycle { period, preperiod },
                (0..period + preperiod).map(|n| Entry::new(of, [table.get(n as usize); 2])),
            );
            let law = Regularity::Progression(Progression {
                cycle,
                saltus: 0,
                start: start.collect(),
            });
            // The table holds one player's outcomes, which say nothing of the other's options.
            let conjecture = Conjecture {
                of,
                law,
                held_below: table.len(),
            };
            (!game.normal.partizan && conjecture.is_credible(game, pace)).then_some(())?;
            Some((
                period,
                preperiod,
                format!("conjectured; held below {}", table.len()),
            ))
        };
        if let Some((period, preperiod, status)) = proved
            .map(|cycle| (cycle.period, cycle.preperiod, "proved".into()))
            .or_else(seen)
        {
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
    }

    fn mark_rare_heaps(&mut self, game: &HeapGame, table: Values) {
        let (Shape::Code { digits, .. }, false) = (&game.shape, self.outcomes) else {
            return;
        };
        let space = octal::Rarity::of(digits, table);
        let Some(space) = space.filter(|space| (1..self.size[0] / 5).contains(&space.rare.len()))
        else {
            return;
        };
        self.notes.push(format!(
            "× marks {} rare heaps, the last {}",
            space.rare.len(),
            space.last_rare()
        ));
        self.rare = space
            .rare
            .iter()
            .map(|&(heap, value)| [heap, value as usize])
            .collect();
        // Crosses that would cover each other are drawn once.
        let place =
            |&[x, y]: &[usize; 2]| (x * COLUMNS / 2 / self.size[0], y * ROWS / 2 / self.size[1]);
        self.rare.sort_by_key(place);
        self.rare.dedup_by_key(|point| place(point));
    }
}
