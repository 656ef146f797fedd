//! Totals over the records of a survey: how many games are settled, the longest periods, and the games left open.
//!
//! A report is printed as text, as JSON or as CSV.

use super::family::{Games, Shard};
use super::record::{Record, Status, Survey};
use lastmove_base::error::{Error, Result};
use serde::Serialize;
use std::cmp::Reverse;
use std::fmt;

/// How many record periods, and in text how many open games, are listed.
const LISTED: usize = 10;
/// The columns of the report in CSV. One for each parameter follows.
const COLUMNS: [&str; 8] = [
    "index",
    "rules",
    "status",
    "of",
    "period",
    "preperiod",
    "saltus",
    "statement",
];

/// A game with a proved period.
#[derive(Clone, Serialize)]
struct PeriodicGame {
    rules: String,
    period: String,
    preperiod: String,
    #[serde(skip)]
    index: u64,
}

/// The [`LISTED`] games whose period, or whose preperiod, is longest. The longest comes first.
struct Longest {
    games: Vec<PeriodicGame>,
    /// The length that they are ranked by, in decimal.
    length_of: fn(&PeriodicGame) -> &str,
}

impl Longest {
    fn by(length_of: fn(&PeriodicGame) -> &str) -> Longest {
        Longest {
            games: Vec::new(),
            length_of,
        }
    }

    /// Lists the game if it is among the longest. A length of 0 is never listed.
    fn offer(&mut self, game: &PeriodicGame) {
        let length_of = self.length_of;
        let new_rank = rank(length_of(game), game.index);
        let place = self
            .games
            .partition_point(|listed| rank(length_of(listed), listed.index) > new_rank);
        if place < LISTED && length_of(game) != "0" {
            self.games.insert(place, game.clone());
            self.games.truncate(LISTED);
        }
    }

    /// Prints the games as a table, unless there are none.
    fn write_table(&self, f: &mut fmt::Formatter, title: &str) -> fmt::Result {
        if self.games.is_empty() {
            return Ok(());
        }
        write!(
            f,
            "\n\nLongest proved {title}\n  {:>12} {:>12}  rules",
            "period", "preperiod"
        )?;
        for game in &self.games {
            write!(
                f,
                "\n  {:>12} {:>12}  {}",
                game.period, game.preperiod, game.rules
            )?;
        }
        Ok(())
    }
}

/// What the records so far say. It prints as a short report.
pub struct Report {
    pub survey: Survey,
    pub games: Games,
    /// A bit for each game of the family.
    recorded: Vec<u64>,
    /// How many games have each [`Status`].
    counts: [u64; 4],
    longest_periods: Longest,
    longest_preperiods: Longest,
    /// The index and the rules of each game that is conjectured or unknown.
    open: Vec<(u64, String)>,
}

impl Report {
    pub fn new(mut survey: Survey) -> Result<Report> {
        let games = survey.family.games()?;
        survey.family = games.family.clone();
        let recorded = vec![0; games.count.div_ceil(64) as usize];
        Ok(Report {
            survey,
            games,
            recorded,
            counts: [0; 4],
            longest_periods: Longest::by(|game| &game.period),
            longest_preperiods: Longest::by(|game| &game.preperiod),
            open: Vec::new(),
        })
    }

    /// Counts a record. It must be of this survey and shard, and the first for its game.
    pub fn add(&mut self, record: &Record) -> Result<()> {
        self.require_new(record)?;
        let index = record.index;
        self.recorded[index as usize / 64] |= 1 << (index % 64);
        self.counts[record.status as usize] += 1;
        match (record.status, &record.period, &record.preperiod) {
            (Status::Proved, Some(period), Some(preperiod)) => {
                let game = PeriodicGame {
                    rules: record.rules.clone(),
                    period: period.clone(),
                    preperiod: preperiod.clone(),
                    index,
                };
                self.longest_periods.offer(&game);
                self.longest_preperiods.offer(&game);
            }
            (Status::Conjectured | Status::Unknown, ..) => {
                self.open.push((index, record.rules.clone()))
            }
            _ => {}
        }
        Ok(())
    }

    /// Refuses a record of another survey or shard, and a second record of a game.
    fn require_new(&self, record: &Record) -> Result<()> {
        let index = record.index;
        if record.survey != self.survey {
            let whole_of_record = Survey {
                shard: Shard::WHOLE,
                ..record.survey.clone()
            };
            let mend = if whole_of_record == self.whole() {
                "each shard needs its own file, and `survey merge` joins them"
            } else {
                "name another file"
            };
            return Err(Error::input(format!(
                "it belongs to the survey of {}, and this one is of {}; {mend}",
                record.survey, self.survey
            )));
        }
        if index >= self.games.count || !self.survey.shard.holds(index) {
            return Err(Error::input(format!(
                "its survey has no game {index}; remove the line"
            )));
        }
        if self.is_recorded(index) {
            return Err(Error::input(format!(
                "game {index} is recorded twice; remove one of the lines"
            )));
        }
        Ok(())
    }

    fn is_recorded(&self, index: u64) -> bool {
        self.recorded[index as usize / 64] >> (index % 64) & 1 == 1
    }

    /// The games of the shard that have no record.
    pub fn missing(&self) -> impl Iterator<Item = u64> + Send {
        self.survey
            .shard
            .indices(self.games.count)
            .filter(|&index| !self.is_recorded(index))
    }

    /// The survey of which this is a shard.
    pub fn whole(&self) -> Survey {
        Survey {
            shard: Shard::WHOLE,
            ..self.survey.clone()
        }
    }

    /// The rules of the open games, in the family's order.
    fn open(&self) -> Vec<&str> {
        let mut open: Vec<_> = self.open.iter().collect();
        open.sort_unstable();
        open.into_iter().map(|(_, rules)| rules.as_str()).collect()
    }

    pub fn to_json(&self) -> String {
        let [proved, conjectured, unknown, invalid] = self.counts;
        let json = serde_json::json!({
            "format": 1,
            "survey": self.survey,
            "missing": self.missing().count(),
            "proved": proved,
            "conjectured": conjectured,
            "unknown": unknown,
            "invalid": invalid,
            "longest_periods": self.longest_periods.games,
            "longest_preperiods": self.longest_preperiods.games,
            "open": self.open(),
        });
        format!("{json:#}")
    }

    /// A table of the rows of [`Record::to_row`], in the family's order.
    pub fn csv(&self, mut rows: Vec<(u64, String)>) -> String {
        rows.sort_unstable();
        let mut parameter_columns = Vec::new();
        for (name, _) in self.survey.family.values(0) {
            parameter_columns.push(if COLUMNS.contains(&name.as_str()) {
                format!("param {name}")
            } else {
                name
            });
        }
        let mut table = csv_line((COLUMNS, parameter_columns));
        for (_, row) in &rows {
            table += row;
        }
        table
    }
}

impl Record {
    /// Its index, and its line of CSV.
    pub fn to_row(self) -> (u64, String) {
        let findings = [self.period, self.preperiod, self.saltus, self.statement]
            .map(|field| field.map(escape_formula));
        let mut values = Vec::new();
        for (_, value) in self.survey.family.values(self.index) {
            let is_number = value.parse::<i64>().is_ok();
            values.push(if is_number {
                value
            } else {
                escape_formula(value)
            });
        }
        let rules = escape_formula(self.rules);
        let line = csv_line((self.index, rules, self.status, self.of, findings, values));
        (self.index, line)
    }
}

/// Puts a quote before a field that starts like a formula, which a spreadsheet would run.
fn escape_formula(field: String) -> String {
    if field.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        format!("'{field}")
    } else {
        field
    }
}

/// The fields as one line of CSV, with its line end.
fn csv_line(fields: impl Serialize) -> String {
    // A writer is made for each line, so its buffer is kept small.
    let mut writer = csv::WriterBuilder::new()
        .has_headers(false)
        .buffer_capacity(128)
        .from_writer(Vec::new());
    let bytes = writer
        .serialize(fields)
        .ok()
        .and_then(|()| writer.into_inner().ok());
    bytes
        .and_then(|bytes| String::from_utf8(bytes).ok())
        .expect("plain fields are written to memory as text")
}

/// Orders decimal numbers by size, and the earlier game first among equals.
fn rank(number: &str, index: u64) -> (usize, &str, Reverse<u64>) {
    (number.len(), number, Reverse(index))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [proved, conjectured, unknown, invalid] = self.counts;
        let missing = self.missing().count();
        write!(
            f,
            "Survey of {}\n  {proved} proved, {conjectured} conjectured, {unknown} unknown",
            self.survey
        )?;
        if invalid > 0 {
            write!(f, ", {invalid} invalid")?;
        }
        if missing > 0 {
            write!(f, ", {missing} not yet tried")?;
        }
        self.longest_periods.write_table(f, "periods")?;
        self.longest_preperiods.write_table(f, "preperiods")?;
        let open = self.open();
        if !open.is_empty() {
            write!(
                f,
                "\n\nOpen games\n  {}",
                open[..open.len().min(LISTED)].join("\n  ")
            )?;
        }
        if open.len() > LISTED {
            write!(
                f,
                "\n  and {} more; the report in JSON or CSV has them all",
                open.len() - LISTED
            )?;
        }
        Ok(())
    }
}
