//! Draws the small positions of a game. This needs the feature `plots`.

use crate::Game;
use lastmove_base::budget::Budget;
use lastmove_base::error::Result;
use lastmove_write::plot::{DOTS, Plot};

impl Game {
    /// Plots heaps 0 to `to`: their nim-values, or their outcomes where a game has none, with the preperiod and the
    /// rare heaps marked. For two coordinates it plots the losing positions.
    ///
    /// ```
    /// let plot = lastmove::Game::parse("kayles")?.plot("200", &Default::default())?;
    /// assert!(plot.svg().contains("Period 12 from heap 71 (proved)"));
    /// assert!(plot.png().starts_with(b"\x89PNG"));
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn plot(&self, to: &str, budget: &Budget) -> Result<Plot> {
        plot_with_dots(self, to, DOTS, budget)
    }
}

/// A plot in which up to so many points are dots of their own.
pub fn plot_with_dots(game: &Game, to: &str, most_dots: usize, budget: &Budget) -> Result<Plot> {
    let last = game.last_heap(to)?;
    game.work(budget, |game, pace| Plot::new(game, last, most_dots, pace))
}
