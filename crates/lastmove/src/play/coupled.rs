//! A game in progress on a list, or with a score.

use super::shown::{Offer, Row, Turn};
use super::{Choice, Play, Scoresheet, capital, mover};
use crate::budget::Pace;
use crate::error::{Error, Result};
use crate::lists::exact::{Payoff, Ply};
use crate::lists::rulebook::Rulebook;
use crate::lists::umpire::{RuleStatus, Umpire};
use crate::rules::Game;
use crate::rules::words::brief;
use crate::schedule;
use lastmove_check::list;
use std::cmp::Ordering;

const LISTED: usize = 200;
const NAMED: usize = 6;
const DRAWN: i64 = 60;
pub const FORMS: &str = "`to` and the position that it leaves";

fn label(book: &Rulebook, (after, score): &Ply) -> String {
    let points = if book.coupled.is_scored() { format!(", scoring {score}") } else { String::new() };
    format!("go to {}{points}", brief(&book.text(after)))
}

impl Scoresheet {
    pub fn after(&self, game: &Game, (at, score): &Ply) -> Play {
        let standing = Scoresheet { at: at.clone(), points: [self.points[1], self.points[0] + i128::from(*score)] };
        Play {
            game: Game { first: game.normal.after(game.first), ..game.clone() },
            heaps: Vec::new(),
            standing: Some(standing),
        }
    }

    pub fn turn(&self, game: &Game, pace: &Pace) -> Result<Turn> {
        let (book, side, at) = (&Rulebook::new(game)?, game.first, &self.at);
        let (mut umpire, is_scored) = (Umpire::new(book), book.coupled.is_scored());
        let decided = umpire.decide(at, side, false, [&pace.within(schedule::LIST_GLANCE), pace])?;
        let moves = book.moves(at, side, LISTED, &pace.within(schedule::FINISHING), |_| true)?;
        let best = match umpire.best_moves(at, side, decided, 1, pace) {
            (found, Some(why)) if found.is_empty() => return Err(why.after("no winning move was found")),
            (mut found, _) => found.pop().or_else(|| {
                moves
                    .iter()
                    .max_by_key(|(own, _)| own.list.iter().map(|&own| 1 + i128::from(own)).sum::<i128>())
                    .cloned()
            }),
        };
        let lead = self.points[0] - self.points[1] + i128::from(decided.0.margin);
        let verdict = match lead.cmp(&0) {
            Ordering::Equal => "With best play it ends in a draw.".into(),
            order => {
                let by = if is_scored { format!(" by {}", lead.abs()) } else { String::new() };
                capital(format!("{} {}{by}.", mover(game), if order.is_gt() { "wins" } else { "loses" }))
            }
        };
        let hint = match &best {
            Some(best) if is_scored => format!("A best move is to {}.", label(book, best)),
            Some(best) if decided.0 == Payoff::WON => format!("A winning move is to {}.", label(book, best)),
            _ => "Every move leaves a position that the other player wins.".into(),
        };
        let invariant = match umpire.known().and_then(RuleStatus::theorem) {
            _ if is_scored => {
                "A best move makes its score, less the other player's margin after it, as large as it can be.".into()
            }
            Some(theorem) => format!("The winner always leaves a losing position. {}", theorem.statement()),
            None => "The winner always leaves a position that the player to move loses.".into(),
        };
        let offer = |ply: &Ply| Offer {
            label: label(book, ply),
            to: book.text(&ply.0),
            wins: lead > 0 && best.as_ref() == Some(ply),
            leaves: Vec::new(),
            stones: Vec::new(),
            choice: Choice::default(),
            ply: Some(ply.clone()),
        };
        let row = |label: String, stones: i64| Row {
            label,
            stones: usize::try_from(stones).ok().filter(|_| stones <= DRAWN),
        };
        let numbers =
            book.names.numbers.iter().zip(&at.numbers).map(|(name, &own)| row(format!("{name} = {own}"), own));
        Ok(Turn {
            position: book.text(at),
            mover: game.normal.partizan.then(|| side.to_string()),
            mover_wins: lead > 0,
            points: is_scored.then(|| self.points.map(|own| own.to_string())),
            is_draw: lead == 0,
            rows: at.list.iter().map(|&own| row(own.to_string(), own)).chain(numbers).collect(),
            marks_all_wins: false,
            more_moves: moves.len() == LISTED,
            moves: moves.iter().map(offer).collect(),
            best: best.as_ref().map(offer),
            verdict,
            hint,
            invariant,
        })
    }

    /// Of several moves to one position, the one that scores most is made.
    pub fn make(&self, game: &Game, typed: &str, pace: &Pace) -> Result<(Play, String)> {
        let (book, side) = (Rulebook::new(game)?, game.first);
        let target = ["move to", "go to", "move", "to"].iter().find_map(|word| typed.strip_prefix(word));
        let target = target
            .or(typed.starts_with('(').then_some(typed))
            .ok_or_else(|| Error::input(format!("write a move as {FORMS}")))?;
        let target = book.position(target.split(", scoring").next().unwrap_or(target).trim(), pace)?;
        let found = book.moves_to(&self.at, side, &target, pace)?;
        if let Some(ply) = found.iter().max_by_key(|(_, score)| *score) {
            return Ok((self.after(game, ply), label(&book, ply)));
        }
        let some = book.moves(&self.at, side, NAMED + 1, pace, |_| true)?;
        let names = some
            .iter()
            .take(NAMED)
            .map(|(own, _)| brief(&book.text(own)))
            .chain((some.len() > NAMED).then(|| "others".into()));
        Err(Error::input(format!(
            "the rules have no move to {}; you may go to {}",
            brief(&book.text(&target)),
            list(names, "or")
        )))
    }
}
