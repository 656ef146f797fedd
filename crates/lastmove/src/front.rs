//! What only our own command and page need. This is no part of the API, and may change in any version.

use crate::{Budget, Game};
use lastmove_base::budget::with_checkpoint;
use lastmove_base::checkpoint::{Checkpoint, Save};
use lastmove_base::error::{Result, rejected};
use lastmove_check::{Certificate, Shape};
use lastmove_rules::kinds::AnyGame;
use std::time::Duration;

pub use lastmove_base::budget::{has_believed_checkpoint, with_counted_time, with_voice};
pub use lastmove_base::error::{Place, say};
pub use lastmove_base::remedy::Remedy;
pub use lastmove_solve::play::{Play, Turn};
pub use lastmove_solve::survey::{Family, Games, Record, Report, Shard, Survey};
pub use lastmove_solve::table::picture::Picture;
#[cfg(feature = "plots")]
pub use lastmove_write::plot::draw::svg_within;

/// The game as the other crates have it.
pub fn rules(game: &Game) -> &AnyGame {
    &game.0
}

/// A text to compare games by. Two games get the same one only if they have the same moves, and mostly do if they have.
pub fn meaning(game: &Game) -> String {
    if let Some(game) = game.0.as_heaps()
        && game.shape != Shape::Other
    {
        return format!(
            "{:?} {:?} {:?}",
            game.shape, game.setup.convention, game.setup.partizan
        );
    }
    let mut tree = game.0.tree.clone();
    tree.rules.sort_by_cached_key(ToString::to_string);
    tree.with_values()
}

/// A budget for work on this game alone, which goes on from `stored`, and saves at each interval and when it stops.
pub fn resuming(
    budget: Budget,
    game: &Game,
    stored: Option<&[u8]>,
    every: Option<Duration>,
    save: Save,
) -> Result<Budget> {
    let rules = game.0.tree.with_values();
    let checkpoint = Checkpoint::new(game.to_json(), rules, stored, every, save)?;
    Ok(with_checkpoint(budget, checkpoint))
}

/// The game that a checkpoint for the check of this certificate belongs to.
pub fn game_of_certificate(certificate: &str) -> Result<Game> {
    let certificate = Certificate::parse(certificate).map_err(rejected)?;
    AnyGame::from_tree(certificate.game).map(Game)
}
