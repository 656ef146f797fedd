//! What the page asks, and the library's answers as JSON. Text from the page is never taken for a file's name.

use crate::voice::words;
use lastmove::front::{Picture, Place, Play, meaning, rules, say, svg_within};
use lastmove::{Budget, Contest, Error, ErrorKind, Format, Game, Language, Program, Proof};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// The first of these that is a position of a game is offered to play from, if it has no picture.
#[rustfmt::skip]
const EXAMPLES: [&str; 10] = [
    "(3, 1, 4, 2)", "(3, 4, 5)", "(4, 7)", "(1, 0, 1, 1)", "((3, 1, 4), 2)", "((3, 1, 4), 2, 1)", "(1, 2, 3, 4, 5)", "(1, 2, 3, 4, 5, 6)",
    "10", "1"
];

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    Classics,
    Read,
    Theorem,
    Proof,
    Position,
    Claim,
    Picture,
    Plot,
    Turn,
    Program,
    Check,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct About {
    rules: String,
    /// The page keeps values for names that the rules may no longer have.
    params: BTreeMap<String, String>,
    right_first: bool,
    claim: String,
    to: String,
    /// The room for a plot, in pixels.
    width: Option<u32>,
    position: String,
    /// The moves that have been made from the position, as they were typed.
    moves: Vec<String>,
    certificate: String,
    program: ProgramForm,
}

/// An empty text leaves the default.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ProgramForm {
    language: String,
    layout: String,
    largest: String,
    line: String,
    words: [String; 2],
    conjecture: bool,
}

impl About {
    fn game(&self) -> Result<Game, Error> {
        let open = Game::parse(&self.rules)?;
        let value = |name| {
            Some((
                name,
                self.params
                    .get(name)
                    .filter(|value| !value.trim().is_empty())?
                    .as_str(),
            ))
        };
        let game = match &open
            .parameters()
            .into_iter()
            .filter_map(value)
            .collect::<Vec<_>>()[..]
        {
            [] => open,
            values => Game::parse_with(&self.rules, values)?,
        };
        Ok(if self.right_first {
            game.right_first()
        } else {
            game
        })
    }
}

impl ProgramForm {
    fn write(&self, game: &Game, budget: &Budget) -> Result<Program, Error> {
        let given = |text: &String| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let [win, loss] = [(&self.words[0], "First"), (&self.words[1], "Second")]
            .map(|(own, usual)| given(own).unwrap_or(usual.into()));
        let contest = Contest::default()
            .words(&win, &loss)
            .conjecture(self.conjecture);
        let contest = given(&self.layout)
            .iter()
            .fold(contest, |contest, layout| contest.input(layout));
        let contest = given(&self.largest)
            .iter()
            .fold(contest, |contest, largest| contest.max(largest));
        let contest = given(&self.line)
            .iter()
            .fold(contest, |contest, line| contest.print(line));
        let language = match self.language.as_str() {
            "python" => Language::Python,
            "rust" => Language::Rust,
            _ => Language::Cpp,
        };
        game.program(language, &contest, budget)
    }
}

pub fn answer(question: Question, about: &About, budget: &Budget) -> Value {
    reply(question, about, budget).unwrap_or_else(|error| {
        let (kind, place) = (error.kind(), Place::of(&error));
        // The page counts in UTF-16.
        let offset = |byte: usize| Some(about.rules.get(..byte)?.encode_utf16().count());
        let in_rules = place.filter(|place| question == Question::Read || place.in_rules);
        let span = in_rules.map(|place| [place.bytes.start, place.bytes.end].map(offset));
        let message = match place {
            _ if kind == ErrorKind::Cancelled => {
                "this takes longer than the page allows; the installed program has no such limit".into()
            }
            Some(place) => place.said(words),
            None => say(&error, words),
        };
        let warnings = match about.game() {
            Ok(game) if question == Question::Claim => game.claim_warnings(&about.claim),
            _ => Vec::new(),
        };
        json!({"error": {"message": message, "refuted": kind == ErrorKind::Refuted, "span": span, "warnings": warnings}})
    })
}

fn reply(question: Question, about: &About, budget: &Budget) -> Result<Value, Error> {
    Ok(match question {
        Question::Classics => lastmove::classics()
            .map(|(name, rules)| json!({"name": name, "rules": rules.trim()}))
            .collect(),
        Question::Read => {
            let names = json!(Game::parse(&about.rules)?.parameters());
            match about.game() {
                Ok(game) => {
                    let example = EXAMPLES
                        .into_iter()
                        .find(|position| Play::new(rules(&game), position).is_ok());
                    let (words, partizan, warnings) =
                        (game.describe(), game.is_partizan(), game.warnings());
                    let kind = json!({"partizan": partizan, "list": rules(&game).has_list(), "scored": rules(&game).is_scored});
                    json!({"params": names, "words": words, "kind": kind, "warnings": warnings, "example": example, "meaning": meaning(&game)})
                }
                Err(error) => json!({"params": names, "fault": say(&error, words)}),
            }
        }
        Question::Theorem => {
            let solution = about.game()?.solve(None, budget)?;
            let certificate = solution
                .proof()
                .map(|proof| proof.write(Format::Certificate))
                .transpose()?;
            let (outcomes, values, quotient, canonical) = (
                solution.outcomes,
                solution.values,
                solution.quotient,
                solution.canonical,
            );
            json!({"outcomes": outcomes, "values": values, "quotient": quotient, "canonical": canonical, "certificate": certificate})
        }
        // The theorem is shown while its explanation is looked for.
        Question::Proof => {
            let proof = Proof::check(&about.certificate, budget)?.explained(budget)?;
            let lean = proof.write_within(Format::Lean, budget).ok();
            json!({"html": proof.write_within(Format::Html, budget)?, "certificate": proof.write(Format::Certificate)?, "lean": lean})
        }
        Question::Position => {
            let solution = about.game()?.solve(Some(&about.position), budget)?;
            json!({"basis": solution.answer.as_ref().map(|own| own.basis), "words": solution.answer.map(|own| own.to_string()), "stopped": solution.stopped})
        }
        Question::Claim => {
            let game = about.game()?;
            json!({"statement": game.prove_claim(&about.claim, budget)?.statement(), "warnings": game.claim_warnings(&about.claim)})
        }
        Question::Picture => json!({"picture": Picture::new(rules(&about.game()?), budget)?}),
        Question::Plot => {
            json!({"svg": svg_within(&about.game()?.plot(&about.to, budget)?, about.width.unwrap_or(u32::MAX))})
        }
        Question::Turn => {
            let start = (
                Play::new(rules(&about.game()?), &about.position)?,
                String::new(),
            );
            let (play, made) = about
                .moves
                .iter()
                .try_fold(start, |(play, _), typed| play.make(typed, budget))?;
            json!({"turn": play.turn(budget)?, "made": made})
        }
        Question::Program => {
            let program = about.program.write(&about.game()?, budget)?;
            json!({"program": program.source, "warnings": program.warning.as_slice()})
        }
        Question::Check => Proof::check(&about.certificate, budget)
            .map(|proof| json!({"rules": proof.rules(), "statement": proof.statement()}))?,
    })
}
