//! A game in the terminal, against perfect play.

use crate::voice::say;
use crate::{Failure, input};
use lastmove::front::{Play, Turn, rules};
use lastmove::{Budget, ErrorKind, Game};
use std::io::{BufRead, Write, stdin};

/// The list of moves fills a few screens at most.
const LISTED_BYTES: usize = 16 << 10;
/// A longer position is not given with its move, since nobody would type it.
const MAX_TARGET_BYTES: usize = 200;
/// More heaps than this would not fit on a screen, so they are not drawn.
const MAX_DRAWN_ROWS: usize = 20;

fn help(play: &Play) -> String {
    format!(
        "Type a move as {}; or hint, moves, undo or quit.",
        play.forms()
    )
}

/// Plays from the position, against the user on standard input, until the game is over or the user quits.
pub fn play(
    game: &Game,
    position: &str,
    you_start: bool,
    budget: &Budget,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let mut play = Play::new(rules(game), position)?;
    let mut is_your_turn = you_start;
    // The game before each of the user's moves, for `undo`.
    let mut earlier = Vec::new();
    writeln!(out, "{}\n{}", game.describe(), help(&play))?;
    loop {
        let turn = play.turn(budget)?;
        draw(&turn, out)?;
        if let Some([mover, other]) = &turn.points {
            let (yours, mine) = if is_your_turn {
                (mover, other)
            } else {
                (other, mover)
            };
            writeln!(out, "Points: you {yours}, I {mine}.")?;
        }
        let Some(best) = &turn.best else {
            writeln!(out, "{}", ending(&turn, is_your_turn))?;
            return Ok(());
        };
        if !is_your_turn {
            writeln!(out, "I {}.", best.label)?;
            play = play.follow(best);
            is_your_turn = true;
            continue;
        }
        match ask(&play, &turn, !earlier.is_empty(), budget, out)? {
            Reply::Move(next) => {
                earlier.push(play);
                play = *next;
                is_your_turn = false;
            }
            Reply::Undo => play = earlier.pop().unwrap_or(play),
            Reply::Quit => return Ok(()),
        }
    }
}

/// The line for a turn that has no move: who is stuck, and who wins.
fn ending(turn: &Turn, is_your_turn: bool) -> String {
    let stuck = if is_your_turn { "You have" } else { "I have" };
    let result = if turn.is_draw {
        "It is a draw."
    } else if turn.mover_wins == is_your_turn {
        "You win."
    } else {
        "I win."
    };
    format!("{stuck} no move{}. {result}", turn.ending)
}

enum Reply {
    Move(Box<Play>),
    Undo,
    Quit,
}

/// Prints the position, and its heaps as stones in groups of five.
fn draw(turn: &Turn, out: &mut dyn Write) -> std::io::Result<()> {
    let mover = turn
        .mover
        .as_ref()
        .map_or(String::new(), |mover| format!(", {mover} to move"));
    writeln!(out, "\nPosition {}{mover}", turn.position)?;
    if turn.rows.len() > MAX_DRAWN_ROWS {
        return Ok(());
    }
    let width = turn
        .rows
        .iter()
        .map(|row| row.label.len())
        .max()
        .unwrap_or(0);
    for row in &turn.rows {
        if let Some(stones @ 1..) = row.stones {
            let fives: Vec<String> = (0..stones)
                .step_by(5)
                .map(|first| "o".repeat((stones - first).min(5)))
                .collect();
            writeln!(out, "  {:>width$}  {}", row.label, fives.join(" "))?;
        }
    }
    Ok(())
}

/// Prints the moves, as many as fit in [`LISTED_BYTES`].
fn list_moves(turn: &Turn, out: &mut dyn Write) -> std::io::Result<()> {
    let mut room = LISTED_BYTES;
    let mut has_more = turn.more_moves;
    for option in &turn.moves {
        let line = if option.to.len() <= MAX_TARGET_BYTES {
            format!("  {}: `to {}`\n", option.label, option.to)
        } else {
            format!("  {}\n", option.label)
        };
        if line.len() > room {
            has_more = true;
            break;
        }
        room -= line.len();
        out.write_all(line.as_bytes())?;
    }
    if has_more {
        writeln!(out, "  and more")?;
    }
    Ok(())
}

/// The next line of standard input, trimmed and in lower case. `None` at the end, or if it cannot be read.
fn read_line() -> Option<String> {
    let mut line = Vec::new();
    match stdin().lock().read_until(b'\n', &mut line) {
        Ok(1..) => Some(input::text(&line).trim().to_lowercase()),
        _ => None,
    }
}

/// Prompts until the user moves, undoes or quits. Anything else is answered on the way.
fn ask(
    play: &Play,
    turn: &Turn,
    can_undo: bool,
    budget: &Budget,
    out: &mut dyn Write,
) -> Result<Reply, Failure> {
    let prompt = if play.takes_numbers() {
        "How many do you take?"
    } else {
        "Your move?"
    };
    loop {
        write!(out, "{prompt} ")?;
        out.flush()?;
        let Some(line) = read_line() else {
            writeln!(out)?;
            return Ok(Reply::Quit);
        };
        match line.as_str() {
            "" => {}
            "quit" | "exit" | "q" => return Ok(Reply::Quit),
            "undo" if can_undo => return Ok(Reply::Undo),
            "undo" => writeln!(out, "You have not moved yet.")?,
            "help" | "?" => writeln!(out, "{}", help(play))?,
            "hint" => writeln!(out, "{} {}\n{}", turn.verdict, turn.hint, turn.invariant)?,
            "moves" => list_moves(turn, out)?,
            typed => match play.make(typed, budget) {
                Ok((next, _)) => return Ok(Reply::Move(Box::new(next))),
                Err(error) if error.kind() == ErrorKind::Input => {
                    writeln!(out, "Not a move: {}", say(&error))?
                }
                Err(error) => writeln!(out, "That move could not be checked: {}", say(&error))?,
            },
        }
    }
}
