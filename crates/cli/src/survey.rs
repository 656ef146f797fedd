//! The `survey` command.

use crate::args::{Proved, ReportFormat, SurveyArgs, SurveyTask};
use crate::guard::Allowed;
use crate::output::{self, Destination};
use crate::results::{self, Results};
use crate::{Failure, input, progress, voice};
use lastmove::ErrorKind;
use lastmove::front::{Family, Report, Shard, Survey};
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub fn run(task: SurveyTask) -> Result<String, Failure> {
    match task {
        SurveyTask::Octal { digits, run } => survey(Family::Octal { digits }, run),
        SurveyTask::Subtraction {
            largest,
            size,
            with,
            run,
        } => survey(
            Family::Subtraction {
                largest,
                sizes: size.unwrap_or([1, largest]),
                with,
            },
            run,
        ),
        SurveyTask::Rules {
            rules,
            vary,
            params,
            run,
        } => survey(
            Family::Rules {
                text: input::argument(&rules)?,
                params: by_name(params)?,
                vary: by_name(vary)?,
            },
            run,
        ),
        SurveyTask::Report { file, format } => {
            let mut rows = Vec::new();
            let report = results::report(&file, |record| {
                rows.extend(matches!(format, ReportFormat::Csv).then(|| record.to_row()))
            })?;
            let report = report
                .ok_or_else(|| Failure::Input(format!("{} holds no results", file.display())))?;
            Ok(match format {
                ReportFormat::Text => format!("{report}\n"),
                ReportFormat::Json => report.to_json() + "\n",
                ReportFormat::Csv => report.csv(rows),
            })
        }
        SurveyTask::Merge { files, output } => merge(&files, &output),
    }
}

fn by_name<T>(given: Vec<(String, T)>) -> Result<BTreeMap<String, T>, Failure> {
    given
        .into_iter()
        .try_fold(BTreeMap::new(), |mut all, (name, value)| {
            match all.insert(name.clone(), value) {
                None => Ok(all),
                Some(_) => Err(Failure::Input(format!(
                    "the parameter {name} is given twice"
                ))),
            }
        })
}

fn survey(family: Family, args: SurveyArgs) -> Result<String, Failure> {
    let target =
        Destination::open(&args.output).map_err(|error| Failure::Input(error.to_string()))?;
    let is_standard_output = target.is_standard_output;
    if target.stream.is_none() && output::is_standard_output(&args.output) {
        let file = args.output.display();
        return Err(Failure::Input(format!(
            "the report would be written into the results; send it elsewhere than {file}"
        )));
    }
    crate::warn(&family.warnings());
    // The limits are for each game, and the results are being saved throughout.
    let allowed = Allowed {
        time: None,
        memory: None,
        is_saving: true,
    };
    let budget = progress::watch(
        voice::budget().time(Some(args.time)).memory(args.memory),
        allowed,
        false,
    );
    let mut results = Results::open(
        target,
        Survey {
            family,
            outcomes: args.of == Proved::Outcomes,
            misere: args.misere || args.of == Proved::Quotient,
            sums: matches!(args.of, Proved::Quotient | Proved::Canonical),
            shard: args.shard,
        },
    )?;
    match results.fill(
        &budget,
        args.threads.map(usize::from),
        &progress::bar("games"),
    ) {
        Err(Failure::Library(error)) if error.kind() == ErrorKind::Cancelled => {
            let left = results.report.missing().count();
            Err(Failure::Stopped(format!(
                "interrupted with {left} games to go; {}",
                results.way_on()
            )))
        }
        result => result.map(|()| beside(&results.report, is_standard_output)),
    }
}

/// What to print. If the results have taken standard output, the report goes to standard error.
fn beside(report: &Report, results_are_printed: bool) -> String {
    if !results_are_printed {
        return format!("{report}\n");
    }
    progress::clear();
    let _ = writeln!(io::stderr(), "{report}");
    String::new()
}

fn merge(files: &[PathBuf], output: &Path) -> Result<String, Failure> {
    if output.exists() && !output::is_stream(output) {
        return Err(Failure::Input(format!(
            "{} exists; name a new file",
            output.display()
        )));
    }
    if let Some(pipe) = files
        .iter()
        .find(|path| output::is_dash(path) || (output::is_stream(path) && !path.is_file()))
    {
        return Err(Failure::Input(format!(
            "{}: a shard is read twice; save it in a regular file",
            pipe.display()
        )));
    }
    let target = Destination::whole(output)?;
    let mut shards: BTreeMap<Shard, Vec<(&Path, usize)>> = BTreeMap::new();
    let mut first: Option<(&Path, Report)> = None;
    for path in files {
        let Some(report) = results::report(path, drop)? else {
            continue;
        };
        shards
            .entry(report.survey.shard)
            .or_default()
            .push((path, report.missing().count()));
        match &first {
            Some((other, its))
                if its.whole() != report.whole()
                    || !its.survey.shard.is_beside(report.survey.shard) =>
            {
                let (a, b) = (other.display(), path.display());
                return Err(Failure::Input(format!(
                    "{a} is of {}, but {b} is of {}; merge the shards of one split",
                    its.survey, report.survey
                )));
            }
            Some(_) => {}
            None => first = Some((path, report)),
        }
    }
    let (_, first) = first.ok_or(Failure::Input("these files hold no results".into()))?;
    let fault = |shard: Shard| match shards.get(&shard).map_or(&[][..], Vec::as_slice) {
        [] => shard
            .indices(first.games.count)
            .next()
            .map(|_| format!("shard {shard} is missing")),
        [(_, 0)] => None,
        [(path, left)] => Some(format!(
            "shard {shard} in {} is unfinished, with {left} games to go",
            path.display()
        )),
        all => {
            let names: Vec<String> = all
                .iter()
                .map(|(path, _)| path.display().to_string())
                .collect();
            Some(format!(
                "shard {shard} is doubled, in {}",
                names.join(" and ")
            ))
        }
    };
    let faults: Vec<String> = first.survey.shard.all().filter_map(fault).collect();
    if !faults.is_empty() {
        return Err(Failure::Input(format!(
            "nothing was merged:\n  {}",
            faults.join("\n  ")
        )));
    }
    let mut whole = Report::new(first.whole())?;
    target.write(|out| {
        files.iter().try_for_each(|path| {
            let mut written = Ok(());
            let copied = results::read(path, |mut record| {
                record.survey.shard = Shard::WHOLE;
                if written.is_ok() {
                    written = out.write_all(record.to_line().as_bytes());
                }
                whole.add(&record)
            });
            copied
                .map_err(|_| {
                    io::Error::other(format!("{} changed while it was read", path.display()))
                })
                .and(written)
        })
    })?;
    Ok(beside(&whole, target.is_standard_output))
}
