//! What `solve` reports of all sums of a misère or a partizan game.

use super::oracles::oracle::Answers;
use crate::certainty::Certainty;
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::{Cycle, Gaining, HeapTheorem, MisereQuotient};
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

fn decimal(cycle: Option<Cycle>) -> (Option<String>, Option<String>) {
    cycle
        .map(|cycle| (cycle.period.to_string(), cycle.preperiod.to_string()))
        .unzip()
}

impl Quotient {
    /// With its theorem. `None` for a game of another kind.
    pub(crate) fn find(
        prover: &mut Prover,
        pace: &Pace,
    ) -> Option<(Quotient, Option<HeapTheorem>)> {
        let coverage = if may_repeat(prover.game) {
            Coverage::All
        } else {
            Coverage::UpTo(UNASKED)
        };
        let found = has_quotient(prover.game).then(|| prover.about_sums(coverage, pace))?;
        let stopped = found.as_ref().err().map(|error| pace.say(error) + ".");
        let theorem = found
            .or_else(|_| {
                prover.about_sums(Coverage::SoFar, &pace.resumed().within(schedule::APPLYING))
            })
            .ok();
        let model = theorem.as_ref().and_then(quotient_of);
        let cycle = model.and_then(|model| model.cycle());
        let (period, preperiod) = decimal(cycle);
        let quotient = Quotient {
            status: model.map_or(Certainty::Unknown, |_| {
                if cycle.is_some() {
                    Certainty::Proved
                } else {
                    Certainty::Computed
                }
            }),
            statement: theorem
                .as_ref()
                .map(HeapTheorem::statement)
                .or(stopped)
                .unwrap_or_default(),
            order: model.map(|model| model.monoid().order().to_string()),
            losing: model.map(|model| model.losing().count().to_string()),
            period,
            preperiod,
            up_to: model
                .filter(|_| cycle.is_none())
                .map(|model| (model.values().len() - 1).to_string()),
        };
        Some((quotient, theorem))
    }
}

impl CanonicalPattern {
    /// With its theorem. `None` for a game of another kind.
    pub(crate) fn find(
        game: &HeapGame,
        pace: &Pace,
    ) -> Option<(CanonicalPattern, Option<HeapTheorem>)> {
        lastmove_prove::pattern::gain::most_taken(game)?;
        let mut values = PartSearch::of_parts(game, Forms::default()).ok()?;
        let (status, (period, preperiod, gain, held_below)) =
            (Certainty::Unknown, Default::default());
        let mut pattern = CanonicalPattern {
            status,
            statement: String::new(),
            period,
            preperiod,
            gain,
            held_below,
        };
        let (found, theorem) = match gain::find(game, &mut values, pace)? {
            Ok(found) => found,
            Err(error) => {
                return Some((
                    CanonicalPattern {
                        statement: pace.say(&error) + ".",
                        ..pattern
                    },
                    None,
                ));
            }
        };
        (pattern.period, pattern.preperiod) = decimal(Some(found.cycle));
        pattern.gain = values
            .valuation
            .text(found.gain, &pace.untimed())
            .ok()
            .flatten();
        (pattern.status, pattern.statement, pattern.held_below) = match &theorem {
            Some(theorem) => (Certainty::Proved, theorem.statement(), None),
            None => {
                let statement =
                    gain::conjecture(&found, pattern.gain.as_deref().unwrap_or_default());
                (
                    Certainty::Conjectured,
                    statement,
                    Some(found.held_below.to_string()),
                )
            }
        };
        Some((pattern, theorem))
    }
}

impl fmt::Display for Quotient {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({}", self.status)?;
        self.up_to
            .iter()
            .try_for_each(|last| write!(f, "; up to heap {last}"))?;
        write!(f, ")\n  {}", self.statement)
    }
}

impl fmt::Display for CanonicalPattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({}", self.status)?;
        self.gain
            .iter()
            .filter(|gain| *gain != "0")
            .try_for_each(|gain| write!(f, "; gain {gain}"))?;
        write!(f, ")\n  {}", self.statement)
    }
}

// These theorems are about sums, and have no oracle for single heaps.
impl Answers for MisereQuotient {}
impl Answers for Gaining {}
