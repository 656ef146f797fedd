//! Looks for a rule that says who wins each list, and then for its proof.

use super::guess::rule::{HAS_MOVE, ListRule};
use super::guess::trial::TestExtent;
use super::guess::{TestedGuess, guess};
use super::proof::prove;
use crate::lemmas::LemmaSearch;
use lastmove_base::error::{Error, ErrorKind, Result};
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::lemmas::Coverage;
use lastmove_check::lemmas::nim::Counted;
use lastmove_check::{Cond, Expr, FoldRule, Side, Verified};
use lastmove_rules::lists::ListGame;
use lastmove_rules::lists::rulebook::Rulebook;

/// What is known of all lists.
pub enum RuleStatus {
    Proved(ListRule, Verified),
    /// With the reason why it is not proved.
    Conjectured(TestedGuess, Error),
    Unknown(Error),
}

impl Default for RuleStatus {
    fn default() -> RuleStatus {
        RuleStatus::Unknown(Error::new(ErrorKind::Time, "No rule has been looked for"))
    }
}

/// The rule that a short argument gives: one that folds cannot prove if `is_beyond_folds`, and else one of the others.
///
/// Folds get the first try at the rest, since their strategy is much quicker on long lists.
fn by_lemma(book: &Rulebook, is_beyond_folds: bool, pace: &Pace) -> Option<RuleStatus> {
    let search = LemmaSearch::new(book.game)?;
    let pace = &pace.within(schedule::LEMMA);
    let is_wanted = |counted: &Counted, width: usize| {
        (width > 1 || matches!(counted, Counted::Gaps { .. } | Counted::Places { .. }))
            == is_beyond_folds
    };
    let theorem = search
        .nim(&is_wanted, pace)
        .or_else(|| search.pairing(pace).filter(|_| is_beyond_folds))?;
    let Verified::Lemma(lemma) = &theorem else {
        return None;
    };
    let Coverage::Exactly { within, loses } = lemma.coverage(Side::Left) else {
        return None;
    };
    Some(RuleStatus::Proved(
        ListRule::new(book, within, vec![loses?]),
        theorem,
    ))
}

impl RuleStatus {
    /// Guesses a rule and tries to prove it, going on where the time ran out before. The error is a fault in the rules.
    pub fn advance(&mut self, book: &Rulebook, pace: &Pace) -> Result<()> {
        let tested = match std::mem::take(self) {
            RuleStatus::Conjectured(tested, why) if why.kind() == ErrorKind::Time => tested,
            RuleStatus::Unknown(why) if why.kind() == ErrorKind::Time => {
                if let Some(proved) = by_lemma(book, true, pace) {
                    *self = proved;
                    return Ok(());
                }
                match guess(book, &pace.within(schedule::LIST_GUESS)) {
                    Ok(tested) => tested,
                    Err(error) => {
                        *self = RuleStatus::Unknown(
                            error.clone().after("No rule was found").noting_exhaustion(),
                        );
                        return if error.is_final() { Err(error) } else { Ok(()) };
                    }
                }
            }
            settled => {
                *self = settled;
                return Ok(());
            }
        };
        *self = match prove(book, &tested.guess, pace) {
            Ok(theorem) => RuleStatus::Proved(tested.guess, Verified::Lists(theorem)),
            Err(why) => by_lemma(book, false, pace)
                .unwrap_or(RuleStatus::Conjectured(tested, why.noting_exhaustion())),
        };
        Ok(())
    }

    /// The rule, proved or not.
    pub fn rule(&self) -> Option<&ListRule> {
        match self {
            RuleStatus::Proved(rule, _) => Some(rule),
            RuleStatus::Conjectured(tested, _) => Some(&tested.guess),
            RuleStatus::Unknown(_) => None,
        }
    }

    /// The theorem, or why there is none.
    pub fn theorem(&self, game: &ListGame) -> Result<&Verified> {
        match self {
            RuleStatus::Proved(_, theorem) => Ok(theorem),
            RuleStatus::Conjectured(tested, why) => Err(why.between(
                format!("{}\nIt is not proved: ", tested.statement(game)),
                "",
            )),
            RuleStatus::Unknown(error) => Err(error.clone()),
        }
    }

    /// The theorem or the conjecture in words, or why there is neither.
    pub fn statement(&self, game: &ListGame, pace: &Pace) -> String {
        match self {
            RuleStatus::Proved(_, theorem) => theorem.statement(),
            RuleStatus::Conjectured(tested, _) => tested.statement(game),
            RuleStatus::Unknown(error) => pace.say(error) + ".",
        }
    }
}

impl TestedGuess {
    /// The rule in words, with how far it held.
    pub fn statement(&self, game: &ListGame) -> String {
        let solved = self.solved;
        let TestExtent {
            tested,
            longest,
            largest,
        } = self.extent;
        // A guess only ever compares this with 0.
        let in_words =
            |cond: &Cond| cond.substitute(&[HAS_MOVE], &[Expr::name("the number of moves")]);
        let FoldRule { within, loses } = &self.guess.rule;
        let rule = FoldRule {
            within: within.clone(),
            loses: loses.iter().map(in_words).collect(),
        }
        .sentences(&game.normal);
        format!(
            "{rule} This is a conjecture. It fits {solved} solved positions, and passed the one-move test on {tested} more, \
             with up to {longest} entries of up to {largest}."
        )
    }
}
