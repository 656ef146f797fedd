//! A game in progress: the legal moves, what a typed move means, and perfect play.

mod board;
mod choices;
mod drawing;
mod edits;
mod named;
mod shown;
mod turn;
mod typed;

pub use shown::Turn;

use board::Board;
use lastmove_base::budget::Budget;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::{Int, list};
use lastmove_rules::kinds::AnyGame;
use lastmove_rules::position::{Change, Position};
use lastmove_rules::words::brief;
use lastmove_syntax::position::{Part, State};
use std::fmt;

/// Copies and runs are spelt out, so a game has at most this many heaps.
const MAX_HEAPS: usize = 1000;

/// A position, and who moves in it.
#[derive(Clone, Debug)]
pub struct Play {
    /// Its first player is the one to move.
    game: AnyGame,
    parts: Vec<State>,
    /// The points so far of the player to move, and of the other.
    points: [i128; 2],
    board: Board,
    /// Whether a heap that has been emptied is dropped, as it is in a game that splits heaps if it has no move.
    drops_empty: bool,
}

/// A move: the index of a part, the parts that take its place, and what it scores.
#[derive(Clone, Debug, Default, PartialEq)]
struct Choice {
    part: usize,
    left: Vec<State>,
    score: i64,
}

/// The error for a position of more than [`MAX_HEAPS`] heaps.
fn too_many() -> Error {
    Error::input(format!(
        "a game to play has at most {MAX_HEAPS} heaps; `solve` answers for larger ones"
    ))
}

/// Each copy, and each heap of a run, as a part of its own.
fn spelt_out(parts: &[Part]) -> Result<Vec<State>> {
    let mut all = Vec::new();
    for Part { group, copies } in parts {
        let mut states: Vec<State> = group.states().take(MAX_HEAPS + 1).collect();
        states.reverse();
        for _ in 0..usize::try_from(copies).unwrap_or(usize::MAX) {
            all.extend_from_slice(&states);
            if all.len() > MAX_HEAPS {
                return Err(too_many());
            }
        }
    }
    Ok(all)
}

/// The sum of the first coordinates of these heaps.
fn stones(heaps: &[State]) -> Int {
    heaps.iter().map(|heap| &heap[0]).sum()
}

fn position_of(parts: &[State]) -> Position {
    Position(parts.iter().cloned().map(Part::one).collect())
}

impl Choice {
    fn of(change: &Change) -> Result<Choice> {
        Ok(Choice {
            part: change.part,
            left: spelt_out(&change.left)?,
            score: change.score,
        })
    }
}

impl Play {
    /// Starts a game from the position that this text gives. The game's first player is to move.
    pub fn new(game: &AnyGame, position: &str) -> Result<Play> {
        let budget = Budget::default();
        let pace = &Pace::start(&budget)?;
        let parts = spelt_out(&game.position(position, pace)?.0)?;
        game.generator()?;
        let glance = &pace.within(schedule::ADORNING);
        let mut play = Play {
            game: game.clone(),
            board: parts
                .first()
                .map_or(Board::Stones, |start| Board::of(game, start, glance)),
            parts,
            points: [0; 2],
            drops_empty: false,
        };
        play.drops_empty = game.splits() && play.empty_heaps_are_idle(pace);
        Ok(play)
    }

    /// Whether a number alone, as a move, is an amount to take. Otherwise it could be several things.
    pub fn takes_numbers(&self) -> bool {
        self.parts.len() == 1 && self.names_amounts()
    }

    /// Whether a move can be named by the stones that it takes.
    fn names_amounts(&self) -> bool {
        self.game.takes_stones() && self.game.given_width() == 1
    }

    fn position(&self) -> Position {
        position_of(&self.parts)
    }

    /// The game after a move, with the other player to move.
    fn after(&self, choice: &Choice) -> Play {
        let [mover, other] = self.points;
        let game = self.game.with_first(self.game.setup.after(self.game.first));
        Play {
            game,
            parts: self.parts_after(choice),
            points: [other, mover + i128::from(choice.score)],
            ..*self
        }
    }

    fn parts_after(&self, Choice { part, left, .. }: &Choice) -> Vec<State> {
        let mut left = left.clone();
        let is_empty = |heap: &State| heap.iter().all(Int::is_zero);
        if self.drops_empty && (self.parts.len() > 1 || !left.iter().all(is_empty)) {
            left.retain(|heap| !is_empty(heap));
        }
        [&self.parts[..*part], &left, &self.parts[part + 1..]].concat()
    }

    /// The first of each different part, with its index.
    fn distinct_parts(&self) -> impl Iterator<Item = (usize, &State)> {
        self.parts
            .iter()
            .enumerate()
            .filter(|(index, part)| !self.parts[..*index].contains(part))
    }

    /// One part as text. A long list is shortened.
    fn part_text(&self, state: &[Int]) -> String {
        let text = self.game.state_text(state);
        if self.game.has_list() {
            brief(&text)
        } else {
            text
        }
    }

    /// The move in words, as a player may type it.
    fn label(&self, choice: &Choice) -> String {
        let Choice { part, left, score } = choice;
        let state = &self.parts[*part];
        let before = self.part_text(state);
        let after = list(left.iter().map(|part| self.part_text(part)), "and");
        let from = if self.parts.len() > 1 {
            format!(" from {before}")
        } else {
            String::new()
        };
        if self.names_amounts() && state[0] > stones(left) {
            let taken = &state[0] - stones(left);
            let may_split = self
                .game
                .as_heaps()
                .is_some_and(|game| game.normal.splits());
            let amount_tells_all = left.len() <= 1 && (taken == state[0] || !may_split);
            return if amount_tells_all {
                format!("take {taken}{from}")
            } else {
                format!("take {taken}{from}, leaving {after}")
            };
        }
        let points = if self.game.is_scored {
            format!(", scoring {score}")
        } else {
            String::new()
        };
        if self.names_edits()
            && let Some(edit) = self.edits(choice).first()
        {
            return self.edit_name(edit) + &points;
        }
        match left.len() {
            0 => format!("remove {before}"),
            1 => format!("go{from} to {after}{points}"),
            _ => format!("split {before} into {after}"),
        }
    }
}

impl fmt::Display for Play {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.game.text(&self.position()))
    }
}
