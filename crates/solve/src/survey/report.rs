//! Totals over the records of a survey.

use super::family::{Games, Shard};
use super::record::{Record, Status, Survey};
use lastmove_base::error::{Error, Result};
use serde::Serialize;
use std::cmp::Reverse;
use std::fmt;

/// How many record periods, and in text how many open games, are listed.
const LISTED: usize = 10;
/// Of the report in CSV. One for each parameter follows.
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

#[derive(Clone, Serialize)]
struct Champion {
    rules: String,
    period: String,
    preperiod: String,
    #[serde(skip)]
    index: u64,
}

/// What the records so far say. It prints as a short report.
pub struct Report {
    pub survey: Survey,
    pub games: Games,
    /// A bit for each game of the family.
    recorded: Vec<u64>,
    counts: [u64; 4],
    /// By period, and by preperiod.
    longest: [Vec<Champion>; 2],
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
            longest: Default::default(),
            open: Vec::new(),
        })
    }

    pub fn add(&mut self, record: &Record) -> Result<()> {
        let Record { index, rules, .. } = record;
        if record.survey != self.survey {
            let shards = Survey {
                shard: Shard::WHOLE,
                ..record.survey.clone()
            } == self.whole();
            let mend = if shards {
                "each shard needs its own file, and `survey merge` joins them"
            } else {
                "name another file"
            };
            return Err(Error::input(format!(
                "it belongs to the survey of {}, and this one is of {}; {mend}",
                record.survey, self.survey
            )));
        }
        if *index >= self.games.count || !self.survey.shard.holds(*index) {
            return Err(Error::input(format!(
                "its survey has no game {index}; remove the line"
            )));
        }
        if self.has(*index) {
            return Err(Error::input(format!(
                "game {index} is recorded twice; remove one of the lines"
            )));
        }
        self.recorded[*index as usize / 64] |= 1 << (index % 64);
        self.counts[record.status as usize] += 1;
        match (record.status, &record.period, &record.preperiod) {
            (Status::Proved, Some(period), Some(preperiod)) => {
                for (by, longest) in self.longest.iter_mut().enumerate() {
                    let own = rank([period, preperiod][by], *index);
                    let place = longest.partition_point(|other| {
                        rank([&other.period, &other.preperiod][by], other.index) > own
                    });
                    if place < LISTED && own.1 != "0" {
                        longest.insert(
                            place,
                            Champion {
                                rules: rules.clone(),
                                period: period.clone(),
                                preperiod: preperiod.clone(),
                                index: *index,
                            },
                        );
                        longest.truncate(LISTED);
                    }
                }
            }
            (Status::Conjectured | Status::Unknown, ..) => self.open.push((*index, rules.clone())),
            _ => {}
        }
        Ok(())
    }

    fn has(&self, index: u64) -> bool {
        self.recorded[index as usize / 64] >> (index % 64) & 1 == 1
    }

    /// The games of the shard that have no record.
    pub fn missing(&self) -> impl Iterator<Item = u64> + Send {
        self.survey
            .shard
            .indices(self.games.count)
            .filter(|&index| !self.has(index))
    }

    /// The survey of which this is a shard.
    pub fn whole(&self) -> Survey {
        Survey {
            shard: Shard::WHOLE,
            ..self.survey.clone()
        }
    }

    fn open(&self) -> Vec<&str> {
        let mut open: Vec<_> = self.open.iter().collect();
        open.sort_unstable();
        open.into_iter().map(|(_, rules)| rules.as_str()).collect()
    }

    pub fn to_json(&self) -> String {
        let [proved, conjectured, unknown, invalid] = self.counts;
        let json = serde_json::json!({
            "format": 1, "survey": self.survey, "missing": self.missing().count(),
            "proved": proved, "conjectured": conjectured, "unknown": unknown, "invalid": invalid,
            "longest_periods": self.longest[0], "longest_preperiods": self.longest[1], "open": self.open(),
        });
        format!("{json:#}")
    }

    /// A table of the rows of [`Record::to_row`], in the family's order.
    pub fn csv(&self, mut rows: Vec<(u64, String)>) -> String {
        rows.sort_unstable();
        let column = |(name, _): (String, _)| {
            if COLUMNS.contains(&name.as_str()) {
                format!("param {name}")
            } else {
                name
            }
        };
        let header = csv_line((
            COLUMNS,
            Vec::from_iter(self.survey.family.values(0).into_iter().map(column)),
        ));
        rows.iter().fold(header, |table, (_, row)| table + row)
    }
}

impl Record {
    /// Its index, and its line of CSV.
    pub fn to_row(self) -> (u64, String) {
        // A spreadsheet would run a field that starts like a formula.
        let text = |field: String| {
            if field.starts_with(['=', '+', '-', '@', '\t', '\r']) {
                format!("'{field}")
            } else {
                field
            }
        };
        let rest =
            [self.period, self.preperiod, self.saltus, self.statement].map(|field| field.map(text));
        let value = |(_, value): (_, String)| {
            if value.parse::<i64>().is_ok() {
                value
            } else {
                text(value)
            }
        };
        let values = Vec::from_iter(self.survey.family.values(self.index).into_iter().map(value));
        (
            self.index,
            csv_line((
                self.index,
                text(self.rules),
                self.status,
                self.of,
                rest,
                values,
            )),
        )
    }
}

fn csv_line(fields: impl Serialize) -> String {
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
        let ([proved, conjectured, unknown, invalid], missing) =
            (self.counts, self.missing().count());
        write!(
            f,
            "Survey of {}\n  {proved} proved, {conjectured} conjectured, {unknown} unknown",
            self.survey
        )?;
        [(invalid, "invalid"), (missing as u64, "not yet tried")]
            .iter()
            .filter(|(count, _)| *count > 0)
            .try_for_each(|(count, what)| write!(f, ", {count} {what}"))?;
        for (title, longest) in ["periods", "preperiods"]
            .iter()
            .zip(&self.longest)
            .filter(|(_, longest)| !longest.is_empty())
        {
            write!(
                f,
                "\n\nLongest proved {title}\n  {:>12} {:>12}  rules",
                "period", "preperiod"
            )?;
            longest.iter().try_for_each(
                |Champion {
                     rules,
                     period,
                     preperiod,
                     ..
                 }| { write!(f, "\n  {period:>12} {preperiod:>12}  {rules}") },
            )?;
        }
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
