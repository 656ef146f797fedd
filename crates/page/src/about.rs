//! What the page asks, and the state of its controls. Text from the page is never taken for a file's name.

use lastmove::front::Source;
use lastmove::{Contest, Error, Game, Language};
use serde::Deserialize;
use std::collections::BTreeMap;

/// What the page can ask.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    Classics,
    Read,
    Theorem,
    Position,
    Picture,
    Turn,
    Layout,
    Proof,
    Why,
    Claim,
    Plot,
    Program,
    Check,
}

/// The state of the page's controls, which comes with every question.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct About {
    pub(crate) rules: String,
    /// It may have values for names that the rules no longer have.
    params: BTreeMap<String, String>,
    right_first: bool,
    pub(crate) claim: String,
    pub(crate) direction: Direction,
    /// The claim is only about the positions in which a game starts.
    pub(crate) at_start: bool,
    pub(crate) to: String,
    pub(crate) position: String,
    /// The moves that have been made from the position, as they were typed.
    pub(crate) moves: Vec<String>,
    pub(crate) certificate: String,
    pub(crate) program: ProgramForm,
}

/// What a claim says of the positions that meet its condition.
#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// They are lost, and no others are.
    #[default]
    Exactly,
    Won,
    Lost,
}

/// The form in which a contest program is asked for.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ProgramForm {
    language: String,
    /// What each box holds, by its id. One that is empty leaves the default.
    boxes: BTreeMap<String, String>,
    conjecture: bool,
}

/// Puts the text of one box into a contest.
type Setter = fn(Contest, &str) -> Contest;

/// What a box holds, unless it is blank.
fn filled_in(text: Option<&String>) -> Option<&str> {
    text.map(|text| text.trim()).filter(|text| !text.is_empty())
}

impl About {
    /// The game of the rules, with the values that have been typed for its parameters.
    pub(crate) fn game(&self) -> Result<Game, Error> {
        let open = Game::parse(&self.rules)?;
        let with_value = |name| Some((name, filled_in(self.params.get(name))?));
        let values = Vec::from_iter(open.parameters().into_iter().filter_map(with_value));
        let game =
            match &values[..] {
                [] => open.clone(),
                // The rules alone were read, so a value is at fault.
                [(name, _), ..] => Game::parse_with(&self.rules, &values).map_err(|error| {
                    match error.source_text() {
                        Some(_) => error,
                        None => error.about(Source::Parameter((*name).into())),
                    }
                })?,
            };
        Ok(if self.right_first {
            game.right_first()
        } else {
            game
        })
    }
}

impl ProgramForm {
    pub fn language(&self) -> Language {
        match self.language.as_str() {
            "python" => Language::Python,
            "rust" => Language::Rust,
            "java" => Language::Java,
            _ => Language::Cpp,
        }
    }

    pub fn contest(&self) -> Result<Contest, Error> {
        let text = |id: &str| filled_in(self.boxes.get(id));
        let list = |id: &str| {
            text(id)
                .into_iter()
                .flat_map(|text| text.split(';'))
                .map(str::trim)
                .filter(|item| !item.is_empty())
        };
        let mut contest = Contest::default()
            .words(
                text("on-win").unwrap_or("First"),
                text("on-loss").unwrap_or("Second"),
            )
            .conjecture(self.conjecture);
        let setters: [(&str, Setter); 6] = [
            ("layout", Contest::input),
            ("start-of-case", Contest::position),
            ("largest", Contest::max),
            ("line", Contest::print),
            ("lost-line", Contest::print_loss),
            ("on-draw", Contest::draw),
        ];
        for (id, set) in setters {
            if let Some(text) = text(id) {
                contest = set(contest, text);
            }
        }
        // A space may be just what is meant.
        if let Some(join) = self.boxes.get("join").filter(|join| !join.is_empty()) {
            contest = contest.join(join);
        }
        contest = list("each").fold(contest, Contest::each);
        for limit in list("limits") {
            let unreadable = || {
                Error::input("write each as `n=1..100`, with semicolons between them")
                    .about(Source::Limits)
            };
            let (name, range) = limit.split_once('=').ok_or_else(unreadable)?;
            contest = contest.limit(name.trim(), range.trim());
        }
        Ok(contest)
    }
}
