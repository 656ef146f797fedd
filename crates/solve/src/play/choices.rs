//! The different moves of one part.

use super::{Choice, MAX_HEAPS, Play, spelt_out, stones, too_many};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::Int;
use lastmove_rules::ruleset::Wanted;
use lastmove_syntax::position::State;
use std::collections::HashSet;

/// The parts in sorted order, and without the empty heaps if `drops_empty`. Moves that leave the same essence are one.
fn essence(parts: &[State], drops_empty: bool) -> Vec<State> {
    let mut parts: Vec<State> = parts
        .iter()
        .filter(|part| !(drops_empty && part.iter().all(Int::is_zero)))
        .cloned()
        .collect();
    parts.sort();
    parts
}

impl Play {
    /// Up to `most` different moves of one part. Those that leave the same, and score the same, are one.
    pub(super) fn choices(
        &self,
        part: usize,
        wanted: &Wanted,
        most: usize,
        pace: &Pace,
    ) -> Result<Vec<Choice>> {
        let drops_empty = self.empty_heaps_are_idle(pace);
        let mut found = Vec::new();
        let mut seen = HashSet::new();
        self.game.generator()?.each_wanted(
            &self.parts[part],
            self.game.first,
            wanted,
            pace,
            &mut |option| {
                let left = spelt_out(&option.parts())?;
                if self.parts.len() - 1 + left.len() > MAX_HEAPS {
                    return Err(too_many());
                }
                let essence = essence(&left, drops_empty);
                let fits = match wanted {
                    Wanted::Some(_) => true,
                    Wanted::Leaving(count) => stones(&left) == *count,
                    Wanted::Exactly(parts) => essence == *parts,
                };
                if fits && seen.insert((essence.clone(), option.score)) {
                    let has_idle_heaps = !essence.is_empty() && essence.len() < left.len();
                    found.push(Choice {
                        part,
                        left: if has_idle_heaps { essence } else { left },
                        score: option.score,
                    });
                }
                Ok(found.len() < most)
            },
        )?;
        Ok(found)
    }

    /// Parts in a form that ignores their order, and the empty heaps where those do not matter.
    pub(super) fn essence(&self, parts: &[State], pace: &Pace) -> Vec<State> {
        essence(parts, self.empty_heaps_are_idle(pace))
    }

    /// Whether a heap of 0 is as good as none.
    pub(super) fn empty_heaps_are_idle(&self, pace: &Pace) -> bool {
        let empty = vec![Int::ZERO; self.game.width()];
        self.game.takes_stones()
            && self
                .game
                .setup
                .sides()
                .iter()
                .all(|&side| self.game.has_move(&empty, side, pace) != Ok(true))
    }
}
