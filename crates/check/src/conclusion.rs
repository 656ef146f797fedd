//! What a certificate may conclude from its theorem: the winner of one position, or of all that meet a condition.

use crate::game::concrete::{Choice, Interpreter, State};
use crate::game::{Cond, Side};
use crate::int::decimal_rows;
use crate::limits::{Rejection, unproved};
use serde::{Deserialize, Serialize};

type Result<T> = std::result::Result<T, Rejection>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "about", rename_all = "snake_case", deny_unknown_fields)]
pub enum Conclusion {
    /// Each position that meets the condition is lost, or won, for this player as the first to move.
    Each { mover: Side, when: Cond, lost: bool },
    /// So is this sum of parts.
    Position {
        mover: Side,
        #[serde(with = "decimal_rows")]
        parts: Vec<State>,
        lost: bool,
        winning_move: Option<PartMove>,
    },
}

/// A move in the part with this index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PartMove {
    pub part: usize,
    pub choice: Choice,
}

impl PartMove {
    /// The sum after this move. It is refused unless the move is legal.
    pub fn made(&self, rules: &Interpreter, parts: &[State], mover: Side) -> Result<Vec<State>> {
        let illegal = || unproved("the winning move is illegal");
        let leaving = rules
            .play(
                parts.get(self.part).ok_or_else(illegal)?,
                mover,
                &self.choice,
            )?
            .ok_or_else(illegal)?;
        Ok([
            &parts[..self.part],
            &leaving.spelt_out(rules.meter)?,
            &parts[self.part + 1..],
        ]
        .concat())
    }
}
