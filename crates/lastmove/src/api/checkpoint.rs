//! Ties a checkpoint to a game.

use crate::budget::Budget;
use crate::checkpoint::{Checkpoint, Save};
use crate::error::{Error, Result, rejected};
use crate::rules::Game;
use crate::table::search::Search;
use lastmove_check::Certificate;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

impl Checkpoint {
    /// A budget for work on this game alone, which goes on from `stored` and saves at each interval and when it stops.
    pub fn attach(
        budget: Budget,
        game: &Game,
        stored: Option<&[u8]>,
        every: Option<Duration>,
        save: Save,
    ) -> Result<Budget> {
        if !Search::covers(game) {
            return Err(Error::input("a misère or partizan game that splits heaps has no work that can be saved"));
        }
        let mut budget = budget;
        budget.checkpoint =
            Some(Arc::new(Checkpoint::new(game.to_json(), game.tree.with_values(), stored, every, save)?));
        Ok(budget)
    }

    /// Whether a check within this budget has taken the earlier part of its work from the checkpoint.
    pub fn was_believed(budget: &Budget) -> bool {
        budget.checkpoint.as_ref().is_some_and(|checkpoint| checkpoint.is_believed.load(Relaxed))
    }

    /// The game that a checkpoint for the check of this certificate belongs to.
    pub fn game_of(certificate: &str) -> Result<Game> {
        Game::from_tree(Certificate::parse(certificate).map_err(rejected)?.game)
    }
}
