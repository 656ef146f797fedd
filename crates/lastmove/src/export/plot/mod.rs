//! What a plot shows: nim-values against heaps, or the losing positions of a plane.

pub(crate) mod draw;
mod measured;

use super::array::Array;
use crate::budget::Pace;
use crate::error::{Error, Result};
use crate::pattern::conjecture::{Conjecture, LEAST_HEAPS, Regularity};
use crate::pattern::sample::Progression;
use crate::prove::prover::Prover;
use crate::rules::Game;
use crate::table::entry::Entry;
use lastmove_check::{Cycle, Shape, Subject};
use lastmove_kernels::{octal, period};

/// More heaps than this are binned, into at most this many columns and rows.
const DOTS: usize = 2000;
const COLUMNS: usize = 400;
const ROWS: usize = 200;

/// The result of [`Game::plot`].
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
    fn new(points: impl Iterator<Item = [usize; 2]>, size: [usize; 2], binned: bool, rows: usize) -> Points {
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
        Points::Bins { bin, columns, counts }
    }
}

impl Plot {
    pub(crate) fn new(game: &Game, last: u64, pace: &Pace) -> Result<Plot> {
        let names = game.given_names();
        if names.len() > 2 {
            return Err(Error::input("a plot shows one coordinate or two; a table lists any number"));
        }
        let (plane, side) = (names.len() == 2, last as usize + 1);
        let of = if game.normal.has_values() && !plane { Subject::Values } else { Subject::Outcomes };
        let array = Array::new(game, of, (0, last), pace)?;
        let mover =
            if game.normal.partizan { format!("{}, moving first,", game.first) } else { "the player to move".into() };
        let mut plot = Plot {
            title: game.tree.with_values(),
            notes: Vec::new(),
            axes: [names[0].into(), if of == Subject::Values { "nim-value".into() } else { mover.replace(',', "") }],
            size: [side, array.entries.values().max().max(1) as usize + 1],
            outcomes: of == Subject::Outcomes && !plane,
            plane,
            marks: Points::Dots(Vec::new()),
            preperiod: 0,
            rare: Vec::new(),
        };
        if plane {
            let losing =
                array.positions().filter(|(_, entry)| *entry == 0).map(|(index, _)| [index % side, index / side]);
            let losing: Vec<_> = losing.collect();
            (plot.axes[1], plot.size[1]) = (names[1].into(), side);
            plot.notes.push(format!("The {} positions that {mover} loses", losing.len()));
            plot.marks = Points::new(losing.iter().copied(), plot.size, losing.len() > DOTS, COLUMNS);
        } else {
            let points = array.positions().map(|(heap, entry)| [heap, entry as usize]);
            plot.marks = Points::new(points, plot.size, side > DOTS, ROWS);
            plot.mark_period(game, of, &array, pace);
            plot.mark_rare_heaps(game, &array);
        }
        Ok(plot)
    }

    fn mark_period(&mut self, game: &Game, of: Subject, array: &Array, pace: &Pace) {
        let proved = Prover::new(game, false).cycle(of, pace);
        let seen = || {
            let table =
                Some(array.entries.values()).filter(|table| table.len() >= LEAST_HEAPS && array.gaps.is_none())?;
            let period::Repeat { period, preperiod } = period::of_table(table, 3, 0)?;
            let (cycle, start) = (
                Cycle { period, preperiod },
                (0..period + preperiod).map(|n| Entry::new(of, [table.get(n as usize); 2])),
            );
            let law = Regularity::Progression(Progression { cycle, saltus: 0, start: start.collect() });
            // The table holds one player's outcomes, which say nothing of the other's options.
            let conjecture = Conjecture { of, law, held_below: table.len() };
            (!game.normal.partizan && conjecture.is_credible(game, pace)).then_some(())?;
            Some((period, preperiod, format!("conjectured; held below {}", table.len())))
        };
        if let Some((period, preperiod, status)) =
            proved.map(|cycle| (cycle.period, cycle.preperiod, "proved".into())).or_else(seen)
        {
            self.preperiod = usize::try_from(preperiod).map_or(self.size[0], |heap| heap.min(self.size[0]));
            let shaded = if preperiod > 0 { "; the preperiod is shaded" } else { "" };
            self.notes.push(format!("Period {period} from heap {preperiod} ({status}){shaded}"));
        }
    }

    fn mark_rare_heaps(&mut self, game: &Game, array: &Array) {
        let (Shape::Code { digits, .. }, false) = (&game.shape, self.outcomes) else { return };
        let space = octal::Rarity::of(digits, array.entries.values());
        let Some(space) = space.filter(|space| (1..self.size[0] / 5).contains(&space.rare.len())) else { return };
        self.notes.push(format!("× marks {} rare heaps, the last {}", space.rare.len(), space.last_rare()));
        self.rare = space.rare.iter().map(|&(heap, value)| [heap, value as usize]).collect();
        // Crosses that would cover each other are drawn once.
        let place = |&[x, y]: &[usize; 2]| (x * COLUMNS / 2 / self.size[0], y * ROWS / 2 / self.size[1]);
        self.rare.sort_by_key(place);
        self.rare.dedup_by_key(|point| place(point));
    }
}
