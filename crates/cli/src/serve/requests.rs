//! What the page asks, and the library's answers as JSON. Text from the page is never taken for a file's name.

use lastmove::front::{Picture, Place, Play, Remedy, say};
use lastmove::{Budget, Certainty, Error, ErrorKind, Format, Game, Proof, Quantity};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    Classics,
    Read,
    Theorem,
    Claim,
    Picture,
    Plot,
    Turn,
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
    position: String,
    /// A move to make from the position first.
    typed: Option<String>,
}

impl About {
    fn game(&self) -> Result<Game, Error> {
        let open = Game::parse(&self.rules)?;
        let value = |name| Some((name, self.params.get(name).filter(|value| !value.trim().is_empty())?.as_str()));
        let game = match &open.parameters().into_iter().filter_map(value).collect::<Vec<_>>()[..] {
            [] => open,
            values => Game::parse_with(&self.rules, values)?,
        };
        Ok(if self.right_first { game.right_first() } else { game })
    }
}

pub fn answer(question: Question, about: &About, budget: &Budget) -> Value {
    reply(question, about, budget).unwrap_or_else(|error| {
        let (kind, place) = (error.kind(), Place::of(&error));
        // The page counts in UTF-16.
        let offset = |byte: usize| Some(about.rules.get(..byte)?.encode_utf16().count());
        let in_rules = place.filter(|place| question == Question::Read || place.in_rules);
        let span = in_rules.map(|place| [place.bytes.start, place.bytes.end].map(offset));
        let message = place.map_or(say(&error, voice), |place| place.said(voice));
        json!({"error": {"message": message, "refuted": kind == ErrorKind::Refuted, "span": span}})
    })
}

/// The page has no options, so advice about them points to the command.
pub fn voice(remedy: &Remedy) -> String {
    match remedy {
        Remedy::MoreTime => "the lastmove command can go further, with --time".into(),
        Remedy::MoreMemory => "the lastmove command can go further, with --memory".into(),
        Remedy::Parameter(_) | Remedy::ValueElsewhere => "a parameter's value goes in its box, below the rules".into(),
        other => other.to_string(),
    }
}

fn reply(question: Question, about: &About, budget: &Budget) -> Result<Value, Error> {
    Ok(match question {
        Question::Classics => {
            lastmove::classics().map(|(name, rules)| json!({"name": name, "rules": rules.trim()})).collect()
        }
        Question::Read => {
            let names = json!(Game::parse(&about.rules)?.parameters());
            match about.game() {
                Ok(game) => {
                    json!({"params": names, "words": game.describe(), "partizan": game.is_partizan(), "warnings": game.warnings()})
                }
                Err(error) => json!({"params": names, "fault": say(&error, voice)}),
            }
        }
        Question::Theorem => theorem(&about.game()?, budget)?,
        Question::Claim => {
            let game = about.game()?;
            let statement = game.prove_claim(&about.claim, budget)?.statement();
            json!({"statement": statement, "warnings": game.claim_warnings(&about.claim)})
        }
        Question::Picture => json!({"picture": Picture::new(&about.game()?, budget)?}),
        Question::Plot => json!({"svg": about.game()?.plot(&about.to, budget)?.svg()}),
        Question::Turn => {
            let play = Play::new(&about.game()?, &about.position)?;
            let (play, made) = match &about.typed {
                Some(typed) => play.make(typed, budget).map(|(play, made)| (play, Some(made)))?,
                None => (play, None),
            };
            json!({"turn": play.turn(budget)?, "made": made})
        }
    })
}

fn theorem(game: &Game, budget: &Budget) -> Result<Value, Error> {
    let written = |proof: Proof| {
        let proof = proof.explained(budget)?;
        let lean = proof.write_within(Format::Lean, budget).map_err(|error| say(&error, voice));
        let (html, certificate) = (proof.write(Format::Html)?, proof.write(Format::Certificate)?);
        Ok(
            json!({"html": html, "certificate": certificate, "lean": lean.as_ref().ok(), "no_lean": lean.as_ref().err()}),
        )
    };
    let solution = match game.solve(None, budget) {
        Ok(solution) => solution,
        // Some theorems hold for all values of the parameters.
        Err(error) if !game.parameters().is_empty() => {
            let proof = game.prove(Quantity::Outcomes, budget).map_err(|_| error)?;
            let outcomes = json!({"status": Certainty::Proved, "statement": proof.statement()});
            return Ok(json!({"outcomes": outcomes, "proof": written(proof)?}));
        }
        Err(error) => return Err(error),
    };
    Ok(
        json!({"outcomes": solution.outcomes, "values": solution.values, "quotient": solution.quotient, "canonical": solution.canonical, "proof": solution.proof().map(written).transpose()?}),
    )
}
