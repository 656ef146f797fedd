//! What only our own command and page need. This is no part of the API, and may change in any version.

use crate::{Budget, Contest, Game, Proof};
use lastmove_base::budget::with_checkpoint;
use lastmove_base::checkpoint::{Checkpoint, Save};
use lastmove_base::error::{Result, rejected};
use lastmove_check::{Certificate, Shape};
use lastmove_rules::kinds::AnyGame;
use lastmove_solve::contest::layout::Token;
use lastmove_solve::contest::setting::Setting;
use std::time::Duration;

#[cfg(feature = "plots")]
pub use crate::plot::plot_with_dots;
pub use lastmove_base::budget::{has_believed_checkpoint, with_counted_time, with_voice};
pub use lastmove_base::error::{Place, Source, say};
pub use lastmove_base::remedy::Remedy;
pub use lastmove_solve::play::{Play, Turn};
pub use lastmove_solve::survey::{Family, Games, Record, Report, Shard, Survey};
pub use lastmove_solve::table::picture::Picture;

/// The game as the other crates have it.
pub fn rules(game: &Game) -> &AnyGame {
    &game.0
}

/// A proof's certificate. Unlike [`Proof::write`], this needs none of the code that writes the other formats.
pub fn certificate(proof: &Proof) -> String {
    proof.theorem.certificate().to_json() + "\n"
}

/// What a contest's input must have, as the end of a sentence, and the lines of a sample.
pub fn input_in_words(game: &Game, contest: &Contest) -> Result<(String, Vec<Vec<Token>>)> {
    let layout = Setting::new(&game.0, contest)?.layout;
    Ok((layout.in_words(&game.0), layout.sample()))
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
