//! Guesses the outcomes of a game as a short formula, and turns that into automata.

use super::cloud::{Cloud, Lessons};
use super::hypothesis;
use crate::pattern::automata::exported;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Bound, Digits, Hypothesis, Int, Scope, Side, Subject, Track};
use lastmove_rules::heaps::HeapGame;
use lastmove_tables::heaps::search::Search;

/// In any digits but base 2, only a formula that needs them is offered.
pub fn guess(game: &HeapGame, digits: Digits, pace: &Pace) -> Result<Option<Hypothesis>> {
    let (normal, pace) = (&game.normal, &pace.unsaved());
    let cloud = Cloud::new(normal, &Lessons::default());
    let corner = Vec::from_iter((0..game.width()).map(|at| {
        Int::from(
            cloud
                .points
                .iter()
                .map(|point| point[at])
                .max()
                .unwrap_or(0),
        )
    }));
    let mut search = Search::new(game, Subject::Outcomes, &corner, pace)?;
    let entry = |point: &Vec<i64>| {
        search.entry(
            Subject::Outcomes,
            &Vec::from_iter(point.iter().map(|&x| x.into())),
            pace,
        )
    };
    let entries = cloud.points.iter().map(entry).collect::<Result<Vec<_>>>()?;
    let automaton = |&side: &Side| {
        let lost = entries
            .iter()
            .map(|entry| entry.outcome(side).is_lost())
            .collect();
        let cond = hypothesis::losing(normal, &cloud, &lost, digits, pace)?;
        let tracks = Vec::from_iter(0..game.width() as Track);
        let set = pace.in_space(digits, |space| {
            space.and(
                &space.cond(&Scope::of(&normal.names()), &cond, Bound::Exact)?,
                &space.all(&tracks)?,
            )
        });
        set.ok()
            .filter(|_| Digits::of_cond(&cond).unwrap_or(Digits::Base(2)) == digits)
            .map(|set| exported(&set))
    };
    Ok(normal
        .sides()
        .iter()
        .map(automaton)
        .collect::<Option<_>>()
        .map(Hypothesis::Losing))
}
