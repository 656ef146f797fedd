//! What a search for a pattern ends with.

use super::argued::worded;
use crate::pattern::conjecture::Conjecture;
use lastmove_base::error::{Error, ErrorKind};
use lastmove_base::pace::Pace;
use lastmove_check::HeapTheorem;
use lastmove_rules::heaps::HeapGame;

/// What is known of the outcomes, or the nim-values, of all positions.
#[derive(Clone, Debug)]
pub enum Finding {
    Proved(HeapTheorem),
    /// With the reason why it is not proved.
    Conjectured(Conjecture, Error),
    /// Why the search stopped, and how far it had looked.
    Unknown(Error),
}

impl Finding {
    pub fn theorem(&self) -> Option<&HeapTheorem> {
        if let Finding::Proved(theorem) = self {
            Some(theorem)
        } else {
            None
        }
    }

    /// With a formula in the place of an automaton, if one is found in time.
    pub fn worded(self, game: &HeapGame, pace: &Pace) -> Finding {
        let Finding::Proved(theorem) = self else {
            return self;
        };
        Finding::Proved(worded(&game.as_in(&theorem), theorem, pace))
    }

    /// Whether more time would change nothing.
    pub fn is_final(&self) -> bool {
        match self {
            Finding::Proved(_) => true,
            Finding::Conjectured(_, why) | Finding::Unknown(why) => why.kind() != ErrorKind::Time,
        }
    }

    /// The theorem or the conjecture in words, or why there is neither.
    pub fn statement(&self, game: &HeapGame, pace: &Pace) -> String {
        match self {
            Finding::Proved(theorem) => theorem.statement(),
            Finding::Conjectured(conjecture, _) => {
                conjecture.statement(game.heap(), game.normal.sides())
            }
            Finding::Unknown(error) => pace.say(error) + ".",
        }
    }
}
