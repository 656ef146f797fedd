//! Finds particular moves of a heap. A long progression of moves is solved for them, not walked through.

use super::{Choice, MAX_HEAPS, Play, too_many};
use crate::budget::Pace;
use crate::error::Result;
use crate::rules::moves::{Moves, Sink};
use crate::rules::number::{Flow, Halt};
use crate::rules::referee;
use crate::syntax::position::State;
use lastmove_check::Int;

/// Which moves are looked for.
pub(super) enum Wanted<'a> {
    All,
    /// Those that leave this many stones.
    Leaving(Int),
    /// Those that leave these heaps, given as [`Play::essence`] gives them.
    Exactly(&'a [State]),
}

struct Finder<'a> {
    play: &'a Play,
    heap: usize,
    wanted: &'a Wanted<'a>,
    idle: bool,
    most: usize,
    found: Vec<Choice>,
    crowded: bool,
}

impl Sink<Int> for Finder<'_> {
    fn one(&mut self, heaps: &[Int], copies: &Int) -> Flow {
        let (width, copies) = (self.play.game.width(), usize::try_from(copies).unwrap_or(usize::MAX));
        if (heaps.len() / width).saturating_mul(copies) > MAX_HEAPS + 1 - self.play.heaps.len() {
            self.crowded = true;
            return Err(Halt::Done);
        }
        let copy = |heap: &[Int]| std::iter::repeat_n(heap.iter().cloned().collect::<State>(), copies);
        let left: Vec<State> = heaps.chunks(width).flat_map(copy).collect();
        let own = essence(&left, self.idle);
        let fits = match self.wanted {
            Wanted::All => true,
            Wanted::Leaving(stones) => super::stones(&left) == *stones,
            Wanted::Exactly(heaps) => own == *heaps,
        };
        if fits && self.found.iter().all(|other| essence(&other.left, self.idle) != own) {
            let left = if left.len() > 1 && !own.is_empty() && own.len() < left.len() { own } else { left };
            self.found.push(Choice { heap: self.heap, left });
        }
        if self.found.len() < self.most { Ok(()) } else { Err(Halt::Done) }
    }

    fn many(&mut self, first: &[Int], step: &[Int], count: &Int) -> Flow {
        let total = |numbers: &[Int]| numbers.iter().step_by(self.play.game.width()).sum::<Int>();
        let reaching = |from: &Int, step: &Int, goal: &Int| (!step.is_zero()).then(|| (goal - from) / step);
        let mut indices: Vec<Int> = match self.wanted {
            Wanted::All => Vec::new(),
            Wanted::Leaving(stones) => reaching(&total(first), &total(step), stones).into_iter().collect(),
            Wanted::Exactly(heaps) => (heaps.iter().flatten().chain([&Int::ZERO]))
                .flat_map(|goal| first.iter().zip(step).filter_map(|(from, step)| reaching(from, step, goal)))
                .collect(),
        };
        if indices.is_empty() {
            indices = (0..self.most).map(Int::from).collect();
        }
        indices.iter().filter(|index| (&Int::ZERO..count).contains(index)).try_for_each(|index| {
            self.one(&first.iter().zip(step).map(|(first, step)| first + step * index).collect::<Vec<_>>(), &Int::ONE)
        })
    }
}

fn essence(heaps: &[State], idle: bool) -> Vec<State> {
    let mut heaps: Vec<State> = heaps.iter().filter(|heap| !(idle && heap.iter().all(Int::is_zero))).cloned().collect();
    heaps.sort();
    heaps
}

impl Play {
    /// Up to `most` different moves of one heap.
    pub(super) fn choices(&self, heap: usize, wanted: &Wanted, most: usize, pace: &Pace) -> Result<Vec<Choice>> {
        if let Some(state) = self.only_candidate(wanted)
            && let Some(is_legal) =
                referee::judge(&self.game.tree, &self.heaps[heap], self.game.first, [(state.to_vec(), Int::ONE)])
        {
            return Ok(if is_legal { vec![Choice { heap, left: vec![state] }] } else { Vec::new() });
        }
        let idle = self.empty_heaps_are_idle(pace);
        let mut finder = Finder { play: self, heap, wanted, idle, most, found: Vec::new(), crowded: false };
        let mut moves = Moves::<Int>::new(&self.game);
        match moves.generate(&self.heaps[heap], self.game.first, pace, &mut finder) {
            _ if finder.crowded => Err(too_many()),
            Ok(_) | Err(Halt::Done) => Ok(finder.found),
            Err(halt) => Err(moves.explain(halt, &self.game, &self.heaps[heap], pace)),
        }
    }

    /// The one heap that a wanted move must leave, in a game whose moves all leave one. The referee can often judge that
    /// move at once, where the rule's loop is no progression.
    fn only_candidate(&self, wanted: &Wanted) -> Option<State> {
        if self.game.normal.splits() || self.game.leaves_nothing() || self.game.has_code() {
            return None;
        }
        match wanted {
            Wanted::Leaving(stones) if self.game.width() == 1 => Some([stones.clone()].into()),
            Wanted::Exactly([only]) => Some(only.clone()),
            Wanted::Exactly([]) if self.game.width() == 1 => Some([Int::ZERO].into()),
            _ => None,
        }
    }

    /// Heaps in a form that ignores their order, and the empty ones where those do not matter.
    pub(super) fn essence(&self, heaps: &[State], pace: &Pace) -> Vec<State> {
        essence(heaps, self.empty_heaps_are_idle(pace))
    }

    fn empty_heaps_are_idle(&self, pace: &Pace) -> bool {
        let (mut moves, empty) = (Moves::<Int>::new(&self.game), vec![Int::ZERO; self.game.width()]);
        let mut stop = crate::rules::moves::Each(pace, |_: &[Int], _: &Int| Err(Halt::Done));
        self.game
            .normal
            .sides()
            .iter()
            .all(|&side| !matches!(moves.generate(&empty, side, pace, &mut stop), Err(Halt::Done)))
    }
}
