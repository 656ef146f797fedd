//! Guesses the outcomes of a game as a short formula, and turns that into automata.

use super::hypothesis;
use super::positions::{CounterExamples, SamplePositions};
use crate::pattern::automata::exported;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Bound, Digits, Hypothesis, Int, Scope, Subject, Track};
use lastmove_rules::heaps::HeapGame;
use lastmove_tables::heaps::entry::Entry;
use lastmove_tables::heaps::search::Search;

/// For each side, an automaton for the positions that it seems to lose. In any digits but base 2, only a formula that
/// needs them is offered.
pub fn guess(game: &HeapGame, digits: Digits, pace: &Pace) -> Result<Option<Hypothesis>> {
    let rules = &game.normal;
    let pace = &pace.unsaved();
    let sample = SamplePositions::new(rules, &CounterExamples::default());
    let outcomes = solve_each(game, &sample, pace)?;
    let tracks = Vec::from_iter(0..game.width() as Track);

    let mut automata = Vec::new();
    for &side in rules.sides() {
        let lost = outcomes
            .iter()
            .map(|entry| entry.outcome(side).is_lost())
            .collect();
        let Some(cond) = hypothesis::losing(rules, &sample, &lost, digits, pace) else {
            return Ok(None);
        };
        let automaton = pace.in_space(digits, |space| {
            space.and(
                &space.cond(&Scope::of(&rules.names()), &cond, Bound::Exact)?,
                &space.all(&tracks)?,
            )
        });
        let Ok(automaton) = automaton else {
            return Ok(None);
        };
        if Digits::of_cond(&cond).unwrap_or(Digits::Base(2)) != digits {
            return Ok(None);
        }
        automata.push(exported(&automaton));
    }
    Ok(Some(Hypothesis::Losing(automata)))
}

/// The outcomes at each point of the sample, by search.
fn solve_each(game: &HeapGame, sample: &SamplePositions, pace: &Pace) -> Result<Vec<Entry>> {
    let mut corner = Vec::new();
    for axis in 0..game.width() {
        let largest = sample.points.iter().map(|point| point[axis]).max();
        corner.push(Int::from(largest.unwrap_or(0)));
    }
    let mut search = Search::new(game, Subject::Outcomes, &corner, pace)?;
    let mut outcomes = Vec::new();
    for point in &sample.points {
        let position = Vec::from_iter(point.iter().copied().map(Int::from));
        outcomes.push(search.entry(Subject::Outcomes, &position, pace)?);
    }
    Ok(outcomes)
}
