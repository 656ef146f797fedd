//! Names the checkpoint's sections.

use lastmove_base::checkpoint::Section;
use lastmove_base::pace::Pace;
use lastmove_check::{Convention, Subject};
use lastmove_rules::heaps::HeapGame;

/// The section for one kind of work. Work on a misère game may need the same moves in normal play.
pub fn section(work: &str, game: &HeapGame, of: Subject, pace: &Pace) -> Section {
    let subject = match of {
        Subject::Values => "values",
        Subject::Outcomes => "outcomes",
    };
    let is_misere = game.normal.convention == Convention::Misere;
    let convention = if is_misere { "misere" } else { "normal" };
    pace.section(|| format!("{work} {subject} {convention}"))
}
