//! A game in the terminal, against perfect play.

use crate::Failure;
use crate::voice::say;
use lastmove::front::{Play, Turn, rules};
use lastmove::{Budget, ErrorKind, Game};
use std::io::{BufRead, Write, stdin};

const LISTED_BYTES: usize = 16 << 10;

fn help(play: &Play) -> String {
    format!(
        "Type a move as {}; or hint, moves, undo or quit.",
        play.forms()
    )
}

pub fn play(
    game: &Game,
    position: &str,
    you_start: bool,
    budget: &Budget,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let (mut play, mut yours, mut earlier) =
        (Play::new(rules(game), position)?, you_start, Vec::new());
    writeln!(out, "{}\n{}", game.describe(), help(&play))?;
    loop {
        let turn = play.turn(budget)?;
        draw(&turn, out)?;
        if let Some([mover, other]) = &turn.points {
            writeln!(
                out,
                "Points: you {}, I {}.",
                if yours { mover } else { other },
                if yours { other } else { mover }
            )?;
        }
        let Some(best) = &turn.best else {
            let (stuck, winner) = (
                if yours { "You have" } else { "I have" },
                if turn.mover_wins == yours { "You" } else { "I" },
            );
            let result = if turn.is_draw {
                "It is a draw.".into()
            } else {
                format!("{winner} win.")
            };
            return Ok(writeln!(out, "{stuck} no move. {result}")?);
        };
        if !yours {
            writeln!(out, "I {}.", best.label)?;
            (play, yours) = (play.follow(best), true);
            continue;
        }
        match ask(&play, &turn, !earlier.is_empty(), budget, out)? {
            Reply::Move(next) => {
                (
                    earlier.push(std::mem::replace(&mut play, *next)),
                    yours = false,
                )
                    .0
            }
            Reply::Undo => play = earlier.pop().unwrap_or(play),
            Reply::Quit => return Ok(()),
        }
    }
}

enum Reply {
    Move(Box<Play>),
    Undo,
    Quit,
}

fn draw(turn: &Turn, out: &mut dyn Write) -> std::io::Result<()> {
    let mover = turn
        .mover
        .as_ref()
        .map_or(String::new(), |mover| format!(", {mover} to move"));
    writeln!(out, "\nPosition {}{mover}", turn.position)?;
    let width = turn
        .rows
        .iter()
        .map(|row| row.label.len())
        .max()
        .unwrap_or(0);
    for row in turn.rows.iter().filter(|_| turn.rows.len() <= 20) {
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

/// A few screens at most.
fn list_moves(turn: &Turn, out: &mut dyn Write) -> std::io::Result<()> {
    let (mut room, mut more) = (LISTED_BYTES, turn.more_moves);
    for each in &turn.moves {
        let line = match each.to.len() {
            ..=200 => format!("  {}: `to {}`\n", each.label, each.to),
            _ => format!("  {}\n", each.label),
        };
        if line.len() > room {
            more = true;
            break;
        }
        room -= line.len();
        out.write_all(line.as_bytes())?;
    }
    write!(out, "{}", if more { "  and more\n" } else { "" })
}

fn ask(
    play: &Play,
    turn: &Turn,
    can_undo: bool,
    budget: &Budget,
    out: &mut dyn Write,
) -> Result<Reply, Failure> {
    loop {
        write!(
            out,
            "{} ",
            if play.takes_numbers() {
                "How many do you take?"
            } else {
                "Your move?"
            }
        )?;
        out.flush()?;
        let mut line = Vec::new();
        if stdin()
            .lock()
            .read_until(b'\n', &mut line)
            .is_ok_and(|bytes| bytes > 0)
        {
            match crate::input::text(&line).trim().to_lowercase().as_str() {
                "" => {}
                "quit" | "exit" | "q" => return Ok(Reply::Quit),
                "undo" if can_undo => return Ok(Reply::Undo),
                "undo" => writeln!(out, "You have not moved yet.")?,
                "help" | "?" => writeln!(out, "{}", help(play))?,
                "hint" => writeln!(out, "{} {}\n{}", turn.verdict, turn.hint, turn.invariant)?,
                "moves" => list_moves(turn, out)?,
                typed => match play.make(typed, budget) {
                    Ok(next) => return Ok(Reply::Move(Box::new(next.0))),
                    Err(error) if error.kind() == ErrorKind::Input => {
                        writeln!(out, "Not a move: {}", say(&error))?
                    }
                    Err(error) => writeln!(out, "That move could not be checked: {}", say(&error))?,
                },
            }
        } else {
            return Ok(writeln!(out).map(|()| Reply::Quit)?);
        }
    }
}
