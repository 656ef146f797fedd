//! Fills in the template for each case.

use super::amounts::no_amount;
use super::cases::{Query, Scratch};
use super::rulings::Ruling;
use super::setting::Setting;
use super::template::{NO_MOVE, Segment};
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::Int;
use lastmove_rules::game::Game;
use lastmove_rules::kinds::AnyGame;
use lastmove_rules::position::Position;
use lastmove_syntax::position::Group;
use std::fmt::Write;

/// The numbers that the input would have for a position, with a space between them. A list's entries come first.
fn numbers(game: &Game, setting: &Setting, position: &Position) -> Result<String> {
    let mut written = Vec::new();
    for part in &position.0 {
        let (Group::One(state), Ok(copies)) = (&part.group, u16::try_from(&part.copies)) else {
            return Err(Error::undecided(
                "the position after the move is too long to write out; `solve` gives it",
            ));
        };
        let (numbers, entries) = state.split_at(game.numbers().len());
        let mut of_part: Vec<&Int> = entries.iter().collect();
        for (coordinate, number) in game.numbers().zip(numbers) {
            if setting.layout.reads(coordinate) {
                of_part.push(number);
            }
        }
        for _ in 0..copies {
            written.extend(of_part.iter().map(|number| number.to_string()));
        }
    }
    Ok(written.join(" "))
}

/// How many stones the move to `after` takes.
fn amount(game: &AnyGame, query: &Query, after: &Position) -> Result<Int> {
    let mut scratch = Scratch::default();
    let before = query.position(&mut scratch);
    let amount = game.stones(&before.0) - game.stones(&after.0);
    if amount > Int::ZERO {
        Ok(amount)
    } else {
        Err(no_amount(&**game, before, after))
    }
}

/// A line for each case. The queries are needed only for `{take}`.
pub fn printed(
    game: &AnyGame,
    setting: &Setting,
    queries: &[Query],
    rulings: &[Ruling],
    pace: &Pace,
) -> Result<String> {
    let mut output = String::new();
    for (case, Ruling { payoff, after }) in rulings.iter().enumerate() {
        for segment in &setting.lines[usize::from(payoff.is_lost())] {
            // Writing to a string cannot fail.
            let _ = match (segment, after) {
                (Segment::Text(text), _) => output.write_str(text),
                (Segment::Word, _) if payoff.margin == 0 => output.write_str(&setting.draw),
                (Segment::Word, _) => {
                    output.write_str(&setting.words[usize::from(payoff.is_lost())])
                }
                (Segment::Score, _) => write!(output, "{}", payoff.margin),
                (Segment::Total, _) => write!(output, "{}", payoff.total),
                (Segment::Case, _) => write!(output, "{}", case + 1),
                (Segment::Take, None) => output.write_str("0"),
                (Segment::Take, Some(after)) => {
                    let taken = amount(game, &queries[case], after)
                        .map_err(|error| error.in_case(case + 1))?;
                    write!(output, "{taken}")
                }
                (Segment::Move, None) => output.write_str(NO_MOVE),
                (Segment::Move, Some(after)) => output.write_str(&numbers(game, setting, after)?),
            };
        }
        output.push('\n');
        pace.fit(output.len() as u128)?;
    }
    Ok(output)
}
