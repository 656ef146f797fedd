//! What can be asked of a game, and the formats of a table.

use lastmove_base::error::{Error, Result};
use lastmove_check::Subject;
use lastmove_rules::game::Game;

/// What a table or a proof is about.
///
/// ```
/// # use lastmove::*;
/// let table = Game::parse("take 2")?.table("4", Some(Quantity::Outcomes), &Budget::default())?;
/// assert_eq!(table.entries, Entries::U8(vec![0, 0, 1, 1, 0]));
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Quantity {
    /// Nim-values, which exist in normal play when both players have the same moves.
    Values,
    /// Who wins.
    Outcomes,
    /// The positions that the player to move loses.
    Losing,
    /// The misère quotient, which decides the sums of an impartial game of one coordinate.
    Quotient,
    /// Canonical forms, which decide sums in normal play.
    Canonical,
    /// In a game with a score, the points of the player to move less the other's.
    Scores,
}

/// For the other crates of lastmove.
#[doc(hidden)]
impl Quantity {
    /// What a table of this game holds unless something else is asked for.
    pub fn usual(game: &Game) -> Quantity {
        if game.is_scored {
            Quantity::Scores
        } else if game.has_values() {
            Quantity::Values
        } else {
            Quantity::Outcomes
        }
    }

    /// What must be computed for it. That is refused if the game has no such thing.
    pub fn subject(self, game: &Game) -> Result<Subject> {
        match self {
            Quantity::Values => game.require_values().map(|()| Subject::Values),
            Quantity::Scores if !game.is_scored => {
                Err(Error::input("this game has no score; ask for its outcomes"))
            }
            Quantity::Outcomes | Quantity::Losing | Quantity::Scores => Ok(Subject::Outcomes),
            Quantity::Quotient | Quantity::Canonical => Err(Error::input(
                "a claim or a start is about outcomes or nim-values",
            )),
        }
    }

    /// Whether it is the quotient or the canonical forms, which decide sums. Their entries are text.
    pub fn is_of_sums(self) -> bool {
        matches!(self, Quantity::Quotient | Quantity::Canonical)
    }
}

/// The ways to write a table.
///
/// ```
/// # use lastmove::*;
/// let mut out = Vec::new();
/// Game::parse("nim")?.write_table("1", None, TableFormat::Csv, &Budget::default(), &mut out)?.unwrap();
/// assert_eq!(out, b"n,value\n0,0\n1,1\n");
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableFormat {
    /// A position and its entry on each line, or a grid for two coordinates.
    Text,
    /// With a header row.
    Csv,
    /// As the OEIS wants it: two integers on each line.
    Bfile,
    /// One JSON object of totals in place of the table.
    Summary,
}
