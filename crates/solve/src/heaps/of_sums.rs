//! What `solve` reports of all sums of a misère or a partizan game.

use super::oracles::oracle::Answers;
use crate::certainty::Certainty;
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::{HeapTheorem, MisereQuotient, PeriodicGain};
use lastmove_prove::heaps::gain;
use lastmove_prove::heaps::prover::Prover;
use lastmove_prove::heaps::quotient::{has_quotient, may_repeat, quotient_of};
use lastmove_prove::heaps::task::Coverage;
use lastmove_rules::heaps::HeapGame;
use lastmove_tables::forms::Forms;
use lastmove_tables::search::PartSearch;
use serde::Serialize;
use std::fmt;

/// Where no period can come, a quotient that nobody asked for is followed to this heap.
const UNASKED: u64 = 100;

/// The misère quotient of a game of one coordinate. Integers are in decimal.
///
/// ```
/// # use lastmove::*;
/// let quotient = Game::parse("kayles; misere")?.solve(None, &Budget::default())?.quotient.unwrap();
/// assert_eq!((quotient.order.as_deref(), quotient.period.as_deref()), (Some("40"), Some("12")));
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Quotient {
    /// Proved if it covers all heaps, computed if it covers those up to some size, and else unknown.
    pub status: Certainty,
    /// What is known, in words.
    pub statement: String,
    /// How many elements it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<String>,
    /// How many of them are losing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub losing: Option<String>,
    /// The least period of the heaps' values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub period: Option<String>,
    /// The first heap, counted from 0, from which that holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preperiod: Option<String>,
    /// The largest heap that it covers, if it does not cover all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub up_to: Option<String>,
}

/// How the canonical forms of a partizan subtraction game repeat. Integers are in decimal.
///
/// ```
/// # use lastmove::*;
/// let forms = Game::parse("left take 3; right take 5")?.solve(None, &Budget::default())?.canonical.unwrap();
/// assert_eq!((forms.status, forms.period.as_deref(), forms.gain.as_deref()), (Certainty::Proved, Some("8"), Some("0")));
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CanonicalPattern {
    /// Proved, conjectured or unknown.
    pub status: Certainty,
    /// The pattern in words, or how far the search looked.
    pub statement: String,
    /// So many more stones are worth the gain more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub period: Option<String>,
    /// The first heap, counted from 0, from which that holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preperiod: Option<String>,
    /// A canonical form, which is `0` for a plain period.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gain: Option<String>,
    /// A conjecture has been tested on the heaps below this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held_below: Option<String>,
}

impl Quotient {
    /// Seeks the misère quotient, and returns what is known of it with its theorem. `None` for a game of another kind.
    pub(crate) fn find(
        prover: &mut Prover,
        pace: &Pace,
    ) -> Option<(Quotient, Option<HeapTheorem>)> {
        if !has_quotient(prover.game) {
            return None;
        }
        let coverage = if may_repeat(prover.game) {
            Coverage::All
        } else {
            Coverage::UpTo(UNASKED)
        };
        let theorem = match prover.about_sums(coverage, pace) {
            Ok(theorem) => theorem,
            Err(error) => {
                let why_stopped = pace.say(&error) + ".";
                // The heaps that the search did reach may still have a theorem.
                let pace = pace.resumed().within(schedule::APPLYING);
                match prover.about_sums(Coverage::SoFar, &pace) {
                    Ok(theorem) => theorem,
                    Err(_) => return Some((Quotient::unknown(why_stopped), None)),
                }
            }
        };
        Some((Quotient::of_theorem(&theorem), Some(theorem)))
    }

    fn unknown(statement: String) -> Quotient {
        Quotient {
            status: Certainty::Unknown,
            statement,
            order: None,
            losing: None,
            period: None,
            preperiod: None,
            up_to: None,
        }
    }

    /// What a theorem says of the quotient.
    fn of_theorem(theorem: &HeapTheorem) -> Quotient {
        let mut quotient = Quotient::unknown(theorem.statement());
        let Some(model) = quotient_of(theorem) else {
            return quotient;
        };
        quotient.order = Some(model.monoid().order().to_string());
        quotient.losing = Some(model.losing().count().to_string());
        if let Some(cycle) = model.cycle() {
            quotient.status = Certainty::Proved;
            quotient.period = Some(cycle.period.to_string());
            quotient.preperiod = Some(cycle.preperiod.to_string());
        } else {
            quotient.status = Certainty::Computed;
            quotient.up_to = Some((model.values().len() - 1).to_string());
        }
        quotient
    }
}

impl CanonicalPattern {
    /// Seeks the pattern, and returns what is known of it with its theorem. `None` for a game of another kind.
    pub(crate) fn find(
        game: &HeapGame,
        pace: &Pace,
    ) -> Option<(CanonicalPattern, Option<HeapTheorem>)> {
        lastmove_prove::pattern::gain::most_taken(game)?;
        let mut values = PartSearch::of_parts(game, Forms::default()).ok()?;
        let (found, theorem) = match gain::find(game, &mut values, pace)? {
            Ok(found) => found,
            Err(error) => return Some((CanonicalPattern::unknown(pace.say(&error) + "."), None)),
        };
        let gain_text = values.valuation.text(found.gain, &pace.untimed());
        let mut pattern = CanonicalPattern {
            period: Some(found.cycle.period.to_string()),
            preperiod: Some(found.cycle.preperiod.to_string()),
            gain: gain_text.ok().flatten(),
            ..CanonicalPattern::unknown(String::new())
        };
        if let Some(theorem) = &theorem {
            pattern.status = Certainty::Proved;
            pattern.statement = theorem.statement();
        } else {
            pattern.status = Certainty::Conjectured;
            pattern.statement =
                gain::conjecture(&found, pattern.gain.as_deref().unwrap_or_default());
            pattern.held_below = Some(found.held_below.to_string());
        }
        Some((pattern, theorem))
    }

    fn unknown(statement: String) -> CanonicalPattern {
        CanonicalPattern {
            status: Certainty::Unknown,
            statement,
            period: None,
            preperiod: None,
            gain: None,
            held_below: None,
        }
    }
}

impl fmt::Display for Quotient {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({}", self.status)?;
        if let Some(last) = &self.up_to {
            write!(f, "; up to heap {last}")?;
        }
        write!(f, ")\n  {}", self.statement)
    }
}

impl fmt::Display for CanonicalPattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({}", self.status)?;
        if let Some(gain) = &self.gain
            && gain != "0"
        {
            write!(f, "; gain {gain}")?;
        }
        write!(f, ")\n  {}", self.statement)
    }
}

// These theorems are about sums, and have no oracle for single heaps.
impl Answers for MisereQuotient {}
impl Answers for PeriodicGain {}
