//! The answers that need no writer of proofs or programs, as JSON. The static page loads these first.

use crate::about::{About, Question};
use crate::faults::{fault, in_one_line};
use crate::voice::words;
use lastmove::front::{Picture, Play, Remedy, certificate, input_in_words, meaning, rules};
use lastmove::{Budget, Error, Game};
use serde_json::{Value, json};

/// The first of these that is a position of a game is offered to play from, if it has no picture.
#[rustfmt::skip]
const EXAMPLES: [&str; 10] = [
    "(3, 1, 4, 2)", "(3, 4, 5)", "(4, 7)", "(1, 0, 1, 1)", "((3, 1, 4), 2)", "((3, 1, 4), 2, 1)", "(1, 2, 3, 4, 5)", "(1, 2, 3, 4, 5, 6)",
    "10", "1"
];

/// The answer to a question, or an object with the key `error`. `None` if it needs the writer.
pub fn first_answer(question: Question, about: &About, budget: &Budget) -> Option<Value> {
    let reply = match question {
        Question::Classics => Ok(classics()),
        Question::Read => read_rules(about),
        Question::Theorem => theorem(about, budget),
        Question::Position => solve_position(about, budget),
        Question::Picture => picture(about, budget),
        Question::Turn => turn_after_moves(about, budget),
        Question::Layout => layout(about),
        _ => return None,
    };
    Some(reply.unwrap_or_else(|error| json!({"error": fault(&error, question, about)})))
}

/// The name and the rules of each built-in game. Their first line describes it, and starts with its title.
fn classics() -> Value {
    let classic = |(name, rules): (&str, &str)| {
        let description = rules
            .lines()
            .next()
            .unwrap_or(name)
            .trim_start_matches("# ")
            .trim_end_matches('.');
        let title = description.split(':').next();
        json!({"name": name, "rules": rules.trim(), "title": title, "description": description})
    };
    lastmove::classics().map(classic).collect()
}

/// How the rules are understood. If only a parameter's value is at fault, the parameters still come, so that their boxes stay.
fn read_rules(about: &About) -> Result<Value, Error> {
    let open = Game::parse(&about.rules)?;
    let tree = &rules(&open).tree;
    let numbers = tree
        .params
        .iter()
        .map(|param| (&param.name, false, param.value.is_none()));
    let arrays = tree
        .arrays
        .iter()
        .map(|array| (&array.name, true, array.value.is_none()));
    let params: Value = numbers
        .chain(arrays)
        .map(|(name, is_array, is_open)| json!({"name": name, "is_array": is_array, "is_open": is_open}))
        .collect();
    let game = match about.game() {
        Ok(game) => game,
        Err(error) => {
            return Ok(json!({"params": params, "fault": fault(&error, Question::Theorem, about)}));
        }
    };
    let example = EXAMPLES
        .into_iter()
        .find(|position| Play::new(rules(&game), position).is_ok());
    Ok(json!({
        "params": params,
        "words": game.describe(),
        "kind": {
            "partizan": game.is_partizan(),
            "list": rules(&game).has_list(),
            "scored": rules(&game).is_scored,
            "given": given_names(&game),
            "has_starts": rules(&game).given_width() < rules(&game).width(),
        },
        "warnings": Vec::from_iter(game.warnings().iter().map(|warning| in_one_line(warning))),
        "example": example,
        "meaning": meaning(&game),
    }))
}

/// The names of the coordinates that a user gives.
fn given_names(game: &Game) -> Vec<&str> {
    let (rules, names) = (rules(game), rules(game).setup.names());
    rules.given().map(|at| names[at]).collect()
}

/// What can be said of all the positions of the game, with its certificate if it is proved.
fn theorem(about: &About, budget: &Budget) -> Result<Value, Error> {
    let solution = about.game()?.solve(None, budget)?;
    Ok(json!({
        "is_out_of_time": solution.outcomes.statement.contains(&words(&Remedy::MoreTime)),
        "outcomes": solution.outcomes,
        "values": solution.values,
        "quotient": solution.quotient,
        "canonical": solution.canonical,
        "certificate": solution.proof().as_ref().map(certificate),
    }))
}

/// Who wins from the position, and what that answer rests on.
fn solve_position(about: &About, budget: &Budget) -> Result<Value, Error> {
    let solution = about.game()?.solve(Some(&about.position), budget)?;
    let answer = solution.answer.as_ref();
    Ok(json!({
        "basis": answer.map(|answer| answer.basis),
        "words": answer.map(|answer| answer.to_string()),
        "stopped": solution.stopped,
    }))
}

fn picture(about: &About, budget: &Budget) -> Result<Value, Error> {
    Ok(json!({"picture": Picture::new(rules(&about.game()?), budget)?}))
}

/// Replays the moves from the position. Gives each in words, with what it leaves, and the turn that follows the last.
fn turn_after_moves(about: &About, budget: &Budget) -> Result<Value, Error> {
    let mut play = Play::new(rules(&about.game()?), &about.position)?;
    let mut steps = Vec::new();
    for typed in &about.moves {
        match play.make(typed, budget) {
            Ok((next, made)) => {
                steps.push(json!({"made": made, "words": next.words()}));
                play = next;
            }
            Err(error) => {
                let mut refusal = fault(&error, Question::Turn, about);
                refusal["moves_made"] = steps.len().into();
                return Ok(json!({"error": refusal}));
            }
        }
    }
    Ok(json!({"turn": play.turn(budget)?, "steps": steps}))
}

/// What the input of the contest must have.
fn layout(about: &About) -> Result<Value, Error> {
    let (words, sample) = input_in_words(&about.game()?, &about.program.contest()?)?;
    Ok(json!({"words": words, "sample": sample}))
}
