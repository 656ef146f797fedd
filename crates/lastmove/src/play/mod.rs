//! A game in progress: the legal moves, what a typed move means, and perfect play.

mod coupled;
mod options;
mod shown;
mod turn;
mod typed;

pub use shown::Turn;

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::lists::rulebook::Rulebook;
use crate::rules::Game;
use crate::rules::position::Position;
use crate::rules::situation::Situation;
use crate::syntax::position::{Part, State};
use lastmove_check::{Int, Shape, list, position_text};

/// Copies and runs are spelt out, so a game has at most this many heaps.
const MAX_HEAPS: usize = 1000;

/// A position, and who moves in it.
#[derive(Clone, Debug)]
pub struct Play {
    /// Its first player is the one to move.
    game: Game,
    heaps: Vec<State>,
    /// In the place of the heaps, in a game on a list or with a score.
    standing: Option<Scoresheet>,
}

/// A position, with the points of the player to move and of the other.
#[derive(Clone, Debug)]
struct Scoresheet {
    at: Situation,
    points: [i128; 2],
}

/// A move: the index of a heap, and the heaps that take its place.
#[derive(Clone, Debug, Default)]
struct Choice {
    heap: usize,
    left: Vec<State>,
}

fn too_many() -> Error {
    Error::input(format!("a game to play has at most {MAX_HEAPS} heaps; `solve` answers for larger ones"))
}

fn spelt_out(position: &Position) -> Result<Vec<State>> {
    let mut heaps = Vec::new();
    for Part { group, copies } in &position.0 {
        let mut states: Vec<State> = group.states().take(MAX_HEAPS + 1).collect();
        states.reverse();
        for _ in 0..usize::try_from(copies).unwrap_or(usize::MAX) {
            heaps.extend_from_slice(&states);
            (heaps.len() <= MAX_HEAPS).then_some(()).ok_or_else(too_many)?;
        }
    }
    Ok(heaps)
}

fn stones(heaps: &[State]) -> Int {
    heaps.iter().map(|heap| &heap[0]).sum()
}

/// For a sentence about the position.
fn mover(game: &Game) -> String {
    if game.normal.partizan { format!("{}, who is to move,", game.first) } else { "the player to move".into() }
}

fn capital(text: String) -> String {
    text[..1].to_uppercase() + &text[1..]
}

impl Play {
    /// The game's first player is to move.
    pub fn new(game: &Game, position: &str) -> Result<Play> {
        let (budget, game) = (Budget::default(), game.clone());
        if game.tree.is_coupled() {
            let at = Rulebook::new(&game)?.position(position, &budget.start()?)?;
            return Ok(Play { game, heaps: Vec::new(), standing: Some(Scoresheet { at, points: [0; 2] }) });
        }
        Ok(Play { heaps: spelt_out(&game.position(position, &budget.start()?)?)?, game, standing: None })
    }

    pub fn is_on_list(game: &Game) -> bool {
        game.tree.list.is_some()
    }

    /// Is equal for two games only if they have the same moves, and mostly is so where they do.
    pub fn meaning(game: &Game) -> String {
        let normal = &game.normal;
        if game.shape != Shape::Other {
            return format!("{:?} {:?} {:?}", game.shape, normal.convention, normal.partizan);
        }
        let mut tree = game.tree.clone();
        tree.rules.sort_by_cached_key(ToString::to_string);
        tree.with_values()
    }

    pub fn is_scored(game: &Game) -> bool {
        game.normal.coupled.as_ref().is_some_and(|own| own.is_scored())
    }

    /// Whether a number alone, as a move, is an amount to take. Otherwise it could be several things.
    pub fn takes_numbers(&self) -> bool {
        self.heaps.len() == 1 && self.game.given_width() == 1
    }

    fn position(&self) -> Position {
        Position(self.heaps.iter().cloned().map(Part::one).collect())
    }

    fn after(&self, Choice { heap, left }: &Choice) -> Play {
        let game = Game { first: self.game.normal.after(self.game.first), ..self.game.clone() };
        Play { game, heaps: self.heaps_after(*heap, left), standing: None }
    }

    fn heaps_after(&self, heap: usize, left: &[State]) -> Vec<State> {
        [&self.heaps[..heap], left, &self.heaps[heap + 1..]].concat()
    }

    /// The first heap of each size, with its index.
    fn distinct_heaps(&self) -> impl Iterator<Item = (usize, &State)> {
        self.heaps.iter().enumerate().filter(|(index, heap)| !self.heaps[..*index].contains(heap))
    }

    fn label(&self, Choice { heap, left }: &Choice) -> String {
        let (heap, several) = (&self.heaps[*heap], self.heaps.len() > 1);
        let taken = &heap[0] - stones(left);
        let (own, parts) = (position_text(heap), list(left.iter().map(|part| position_text(part)), "and"));
        let from = if several { format!(" from {own}") } else { String::new() };
        match (self.game.given_width(), left.len(), taken.cmp(&Int::ZERO)) {
            (1, 0 | 1, std::cmp::Ordering::Greater) if !self.game.normal.splits() || taken == heap[0] => {
                format!("take {taken}{from}")
            }
            (1, _, std::cmp::Ordering::Greater) => format!("take {taken}{from}, leaving {parts}"),
            (_, 0, _) => format!("remove {own}"),
            (_, 1, _) => format!("go{from} to {parts}"),
            _ => format!("split {own} into {parts}"),
        }
    }
}

impl std::fmt::Display for Play {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.standing {
            Some(standing) => f.write_str(&standing.at.text(self.game.tree.list.as_ref())),
            None => self.position().fmt(f),
        }
    }
}
