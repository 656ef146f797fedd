//! Answers from the short arguments, which may settle a position although the game has no theorem.

use crate::analysis::Advice;
use crate::certainty::Certainty;
use crate::listing::Listing;
use crate::methods::{Ground, Method};
use crate::pattern::{PartialPattern, Pattern, Patterns};
use crate::proving::{covers_all, short_for_all};
use crate::solver::{Solver, Sought, Verdict};
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::concrete::State;
use lastmove_check::lemmas::mirror::unpaired;
use lastmove_check::{Outcome, Side, Verified};
use lastmove_prove::lemmas::conclusion::names_no_move;
use lastmove_prove::lemmas::{LemmaSearch, Wanted};
use lastmove_rules::game::Game;
use lastmove_rules::position::{Change, Position};
use lastmove_rules::ruleset::Ruleset;
use lastmove_syntax::position::Part;

/// A proof names each part of its position, so it takes no more than these.
const MAX_PARTS: usize = 1000;

/// Each copy of each part of a position.
pub fn parts_of(position: &Position) -> Result<Vec<State>> {
    let mut parts = Vec::new();
    for Part { group, copies } in &position.0 {
        let copies = usize::try_from(copies).unwrap_or(usize::MAX);
        for state in group.states().take(MAX_PARTS + 1) {
            if copies > MAX_PARTS - parts.len() {
                return Err(Error::undecided(format!(
                    "a proof is for a position of up to {MAX_PARTS} heaps; `solve` takes any number"
                )));
            }
            parts.extend(std::iter::repeat_n(state.to_vec(), copies));
        }
    }
    Ok(parts)
}

/// The winning move that a lemma gives. Each part of the position must stand for itself alone.
pub fn advice(game: &Game, theorem: &Verified, position: &Position, pace: &Pace) -> Option<Advice> {
    let search = LemmaSearch::new(game).filter(|_| !names_no_move(theorem))?;
    let parts = parts_of(position).ok()?;
    let lead = search.lead(theorem, &parts, pace);
    let winning = search.winning_move(theorem, &parts, lead.as_ref(), pace)?;
    let from = &parts[winning.part];
    let left = search.interpreting(u64::MAX, pace, |rules| {
        rules
            .play(from, game.first, &winning.choice)?
            .map(|leaving| leaving.spelt_out(rules.meter))
            .transpose()
    })??;
    let (part, from) = position
        .indexed_parts()
        .find(|(_, state)| state[..] == from[..])?;
    let change = Change::new(
        part,
        from,
        left.into_iter()
            .map(|state| Part::one(state.into()))
            .collect(),
    );
    Some(Advice {
        change,
        case: lead.map(|lead| lead.advice),
    })
}

/// A lemma that is about all positions, or all but some empty heaps.
fn for_all(search: &LemmaSearch, is_sum: bool, pace: &Pace) -> Option<Verified> {
    short_for_all(search, is_sum, pace)
        .or_else(|| search.table(search.finite_box(pace)?, is_sum, pace))
}

/// The short argument that settles most positions, if one is found at once.
pub fn at_a_glance(game: &Game, pace: &Pace) -> Option<Verified> {
    let search = LemmaSearch::new(game)?;
    let pace = &pace.within(schedule::LEMMA_ASIDE);
    for_all(&search, false, pace)
        .or_else(|| search.mirror(Wanted::Many, pace))
        .or_else(|| search.stealing(Wanted::Many, pace))
}

/// Adds to the patterns what short arguments show, where the outcomes have no theorem.
pub fn add_to_patterns(game: &Game, patterns: &mut Patterns, pace: &Pace) {
    if patterns.outcomes.status == Certainty::Proved {
        return;
    }
    let found = at_a_glance(game, pace);
    let Some(theorem @ Verified::Lemma(lemma)) = &found else {
        return;
    };
    let coverage = lemma.coverage(game.first);
    if covers_all(theorem) {
        let formula = lemma
            .coverage(Side::Left)
            .losing()
            .map(|cond| cond.to_string());
        patterns.outcomes = Pattern {
            formula,
            ..Pattern::new(Certainty::Proved, theorem.statement())
        };
        patterns.theorem = found.clone();
        patterns.prediction = None;
        return;
    }
    for (outcome, winner) in [(Outcome::Won, "first"), (Outcome::Lost, "second")] {
        if let Some(when) = coverage.giving(outcome) {
            patterns.outcomes.partly.push(PartialPattern {
                winner,
                statement: lemma.each_in_words(&when, outcome),
                when: when.to_string(),
            });
        }
    }
}

/// The method that looks for a short argument for each position that it is asked about.
pub fn by_lemmas(rules: &dyn Ruleset) -> Method<'_> {
    Method::new(Ground::Values, &schedule::LEMMA_TURNS, move |_| {
        let search = LemmaSearch::new(rules)
            .filter(|_| !rules.setup.partizan)
            .ok_or_else(no_argument)?;
        Ok(Box::new(ByLemmas {
            rules,
            search,
            theorems: Vec::new(),
        }))
    })
}

fn no_argument() -> Error {
    Error::undecided("no short argument settles it")
}

struct ByLemmas<'a> {
    rules: &'a dyn Ruleset,
    search: LemmaSearch<'a>,
    /// Those that earlier positions have needed.
    theorems: Vec<Verified>,
}

impl ByLemmas<'_> {
    /// The index of a theorem that settles the position, and what it says.
    fn settle(&mut self, position: &Position, pace: &Pace) -> Result<(usize, Outcome)> {
        let parts = parts_of(position)?;
        let search = &self.search;
        if let Some(known) = self
            .theorems
            .iter()
            .enumerate()
            .find_map(|(index, theorem)| Some((index, search.outcome(theorem, &parts, pace)?)))
        {
            return Ok(known);
        }
        let settling = |theorem: Option<Verified>| {
            Some((search.outcome(theorem.as_ref()?, &parts, pace)?, theorem?))
        };
        let odd = unpaired(&parts);
        let at = odd.first().map(|part| Wanted::At(part));
        let found = settling(for_all(search, parts.len() != 1, pace))
            .or_else(|| settling(search.mirror(at?, pace)))
            .or_else(|| settling(search.stealing(at?, pace)));
        pace.check()?;
        let (outcome, theorem) = found.ok_or_else(no_argument)?;
        self.theorems.push(theorem);
        Ok((self.theorems.len() - 1, outcome))
    }
}

impl Solver for ByLemmas<'_> {
    fn verdict(&mut self, position: &Position, _: Side, pace: &Pace) -> Result<Verdict> {
        Ok(Verdict {
            payoff: self.settle(position, pace)?.1.into(),
            basis: Certainty::Proved,
        })
    }

    fn best_moves(&mut self, position: &Position, sought: Sought, pace: &Pace) -> Listing {
        let index = match self.settle(position, pace) {
            Ok((index, _)) => index,
            Err(error) => return Listing::of(Err(error)),
        };
        let is_stuck = || {
            position
                .heaps()
                .all(|state| self.rules.has_move(&state, self.rules.first, pace) == Ok(false))
        };
        match advice(self.rules, &self.theorems[index], position, pace) {
            Some(Advice { change, .. }) if sought == Sought::Any => Listing::of(Ok(Some(change))),
            Some(Advice { change, .. }) => Listing {
                moves: vec![change],
                stopped: Some(Error::undecided("the argument names only one")),
            },
            None if is_stuck() => Listing::of(Ok(None)),
            None => Listing::of(Err(Error::undecided(
                "the argument shows that there is one, but names none",
            ))),
        }
    }
}
