//! The line that a survey writes for one game.

use super::family::{Family, Games, Shard};
use crate::analysis::analysis;
use crate::certainty::Certainty;
use crate::pattern::Pattern;
use lastmove_base::budget::Budget;
use lastmove_base::error::{Error, ErrorKind, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Subject, Verified};
use lastmove_rules::kinds::AnyGame;
use lastmove_tables::heaps::faults::Starts;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// The version of the layout of a line. A line of another version is refused.
const FORMAT: u32 = 1;

/// What all lines of one file share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Survey {
    pub family: Family,
    /// Whether outcomes are asked for even of games that have nim-values.
    pub outcomes: bool,
    /// Whether each game is in misère play, whatever its rules say.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub misere: bool,
    /// Whether the misère quotient, or the period of the canonical forms, is asked for, in a game that can have one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sums: bool,
    pub shard: Shard,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Status {
    Proved,
    Conjectured,
    Unknown,
    /// With these parameters the rules are no game.
    Invalid,
}

/// What a survey found of one game. It is stored as one line of JSON.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    format: u32,
    pub survey: Survey,
    pub index: u64,
    pub(super) rules: String,
    /// The parameters that have a value.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    params: BTreeMap<String, String>,
    pub(super) status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) of: Option<Subject>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) period: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) preperiod: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) saltus: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    held_below: Option<String>,
    /// The order of a misère quotient, and the largest heap that it covers if it does not cover all.
    #[serde(skip_serializing_if = "Option::is_none")]
    order: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    up_to: Option<String>,
    /// Left out where a proved period says enough.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) statement: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    certificate: Option<Box<RawValue>>,
}

/// What an analysis has found for a survey.
pub struct Surveyed {
    /// `None` for scores, and for what is said of sums.
    pub of: Option<Subject>,
    /// Its statement is empty where a proved period says enough.
    pub pattern: Pattern,
    /// The order of a misère quotient, and the largest heap that it covers if it does not cover all.
    pub order: Option<String>,
    pub up_to: Option<String>,
    pub theorem: Option<Verified>,
}

impl Surveyed {
    pub fn new(of: Option<Subject>, pattern: Pattern, theorem: Option<Verified>) -> Surveyed {
        Surveyed {
            of,
            pattern,
            order: None,
            up_to: None,
            theorem,
        }
    }
}

/// Checks one game for faults, and finds the pattern that the survey asks for.
fn surveyed(game: &AnyGame, survey: &Survey, pace: &Pace) -> Result<Surveyed> {
    let written = game.recognised(pace);
    let game = written.for_all_values(pace)?;
    let analysis = analysis(&game, false)?;
    analysis.look_for_faults(Starts::All, pace)?;
    analysis.surveyed(survey, pace)
}

impl Record {
    /// A record that says nothing of its game yet, and that game, unless its rules are invalid.
    fn blank(survey: &Survey, games: &Games, index: u64) -> Result<(Record, Result<AnyGame>)> {
        if index >= games.count {
            return Err(Error::input(format!("the family has no game {index}")));
        }
        let (rules, game) = games.game(index, survey.misere);
        let record = Record {
            format: FORMAT,
            survey: survey.clone(),
            index,
            rules,
            params: games.family.values(index).into_iter().collect(),
            status: Status::Unknown,
            of: None,
            period: None,
            preperiod: None,
            saltus: None,
            held_below: None,
            order: None,
            up_to: None,
            statement: None,
            certificate: None,
        };
        Ok((record, game))
    }

    /// The record of a game that is left unsolved for this reason. No work is done on it.
    pub fn given_up(survey: &Survey, games: &Games, index: u64, why: &str) -> Result<Record> {
        Ok(Record {
            statement: Some(why.into()),
            ..Record::blank(survey, games, index)?.0
        })
    }

    /// Works on one game. A game that was cancelled has no record.
    pub fn new(survey: &Survey, games: &Games, index: u64, budget: &Budget) -> Result<Record> {
        let (mut record, game) = Record::blank(survey, games, index)?;
        let pace = Pace::start(budget)?;
        match game.and_then(|game| surveyed(&game, survey, &pace)) {
            Ok(found) => record.enter(found),
            Err(error) => {
                record.status = if error.kind() == ErrorKind::Input {
                    Status::Invalid
                } else {
                    Status::Unknown
                };
                record.statement = Some(pace.say(&error));
            }
        }
        if record.status != Status::Proved {
            pace.untimed().check()?;
        }
        Ok(record)
    }

    /// Fills in what was found.
    fn enter(&mut self, found: Surveyed) {
        let Surveyed {
            of,
            pattern,
            order,
            up_to,
            theorem,
        } = found;
        self.status = match pattern.status {
            Certainty::Proved => Status::Proved,
            Certainty::Conjectured => Status::Conjectured,
            Certainty::Computed | Certainty::Unknown => Status::Unknown,
        };
        self.of = of;
        self.period = pattern.period;
        self.preperiod = pattern.preperiod;
        self.saltus = pattern.saltus;
        self.held_below = pattern.held_below;
        self.order = order;
        self.up_to = up_to;
        self.statement = Some(pattern.statement).filter(|statement| !statement.is_empty());
        self.certificate =
            theorem.and_then(|theorem| serde_json::value::to_raw_value(theorem.certificate()).ok());
    }

    /// Reads a line.
    pub fn parse(line: &str) -> Result<Record> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let malformed = |error: serde_json::Error| {
            let why = error.to_string().replace(" at line 1 column", " at column");
            Error::input(format!(
                "it is not a survey's record ({why}); remove that line, or name another file"
            ))
        };
        let later = |format| {
            Error::input(format!(
                "it has format {format}, and this version knows format {FORMAT}; use a later lastmove"
            ))
        };
        match serde_json::from_str::<Record>(line) {
            Ok(record) if record.format == FORMAT => Ok(record),
            Ok(record) => Err(later(record.format)),
            Err(error) => Err(match serde_json::from_str(line) {
                Ok(Version { format }) if format > FORMAT => later(format),
                _ => malformed(error),
            }),
        }
    }

    /// Whether text without a line break can be the start of a record that was being written.
    pub fn is_cut_off(text: &str) -> bool {
        let opening = format!(r#"{{"format":{FORMAT},"survey":"#);
        let early = serde_json::from_str::<&RawValue>(text).is_err_and(|error| error.is_eof());
        opening.starts_with(text) || (text.starts_with(&opening) && early)
    }

    /// With its line break.
    pub fn to_line(&self) -> String {
        serde_json::to_string(self).expect("a record has only string keys") + "\n"
    }
}

impl std::fmt::Display for Survey {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}", self.family)?;
        if self.misere {
            f.write_str(", in misère play")?;
        }
        if self.outcomes {
            f.write_str(", outcomes only")?;
        }
        if self.shard != Shard::WHOLE {
            write!(f, ", shard {}", self.shard)?;
        }
        Ok(())
    }
}
