//! The `survey` command: proves each game of a family into a file of results, reports on such a file, or merges shards.

use crate::args::{Proved, ReportFormat, SurveyArgs, SurveyTask};
use crate::guard;
use crate::guard::Allowed;
use crate::output::{self, Destination};
use crate::results::{self, Results};
use crate::{Failure, input, progress, voice};
use lastmove::ErrorKind;
use lastmove::front::{Family, Report, Shard, Survey};
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A file that is to be merged.
struct ShardFile<'a> {
    path: &'a Path,
    /// How many games of its shard have no record.
    missing: usize,
}

/// Does the task, and gives what to print.
pub fn run(task: SurveyTask) -> Result<String, Failure> {
    match task {
        SurveyTask::Octal { digits, run } => survey(Family::Octal { digits }, run),
        SurveyTask::Subtraction {
            largest,
            size,
            with,
            run,
        } => {
            let sizes = size.unwrap_or([1, largest]);
            survey(
                Family::Subtraction {
                    largest,
                    sizes,
                    with,
                },
                run,
            )
        }
        SurveyTask::Rules {
            rules,
            vary,
            params,
            run,
        } => {
            let family = Family::Rules {
                text: input::argument(&rules)?,
                params: by_name(params)?,
                vary: by_name(vary)?,
            };
            survey(family, run)
        }
        SurveyTask::Report { file, format } => report(&file, format),
        SurveyTask::Merge { files, output } => merge(&files, &output),
    }
}

/// The report on a file of results.
fn report(file: &Path, format: ReportFormat) -> Result<String, Failure> {
    let mut rows = Vec::new();
    let report = results::report(file, |record| {
        if matches!(format, ReportFormat::Csv) {
            rows.push(record.to_row());
        }
    })?;
    let Some(report) = report else {
        return Err(Failure::Input(format!(
            "{} holds no results",
            file.display()
        )));
    };
    Ok(match format {
        ReportFormat::Text => format!("{report}\n"),
        ReportFormat::Json => report.to_json() + "\n",
        ReportFormat::Csv => report.csv(rows),
    })
}

/// The parameters' values by their names. Fails if a name comes twice.
fn by_name<T>(given: Vec<(String, T)>) -> Result<BTreeMap<String, T>, Failure> {
    let mut values = BTreeMap::new();
    for (name, value) in given {
        if values.contains_key(&name) {
            return Err(Failure::Input(format!(
                "the parameter {name} is given twice"
            )));
        }
        values.insert(name, value);
    }
    Ok(values)
}

/// Works on the games of the family that the file of results lacks, and gives the report to print.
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
    let budget = guard::watch(
        voice::budget().time(Some(args.time)).memory(args.memory),
        allowed,
        false,
    );
    let survey = Survey {
        family,
        outcomes: args.of == Proved::Outcomes,
        misere: args.misere || args.of == Proved::Quotient,
        sums: matches!(args.of, Proved::Quotient | Proved::Canonical),
        shard: args.shard,
    };
    let mut results = Results::open(target, survey)?;
    let threads = args.threads.map(usize::from);
    match results.fill(&budget, threads, &progress::bar("games")) {
        Err(Failure::Library(error)) if error.kind() == ErrorKind::Cancelled => {
            let left = results.report.missing().count();
            Err(Failure::Stopped(format!(
                "interrupted with {left} games to go; {}",
                results.how_to_go_on()
            )))
        }
        Err(failure) => Err(failure),
        Ok(()) => Ok(report_to_print(&results.report, is_standard_output)),
    }
}

/// What to print. If the results have taken standard output, the report goes to standard error.
fn report_to_print(report: &Report, results_are_printed: bool) -> String {
    if !results_are_printed {
        return format!("{report}\n");
    }
    progress::clear();
    let _ = writeln!(io::stderr(), "{report}");
    String::new()
}

/// Joins the results of all the shards of a survey in a new file, and gives the report to print.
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
    let mut whole = Report::new(survey_of_shards(files)?)?;
    target.write(|out| {
        for path in files {
            copy_records(path, out, &mut whole)?;
        }
        Ok(())
    })?;
    Ok(report_to_print(&whole, target.is_standard_output))
}

/// The whole survey of which the files are the shards. Fails unless each shard is there once, and finished.
fn survey_of_shards(files: &[PathBuf]) -> Result<Survey, Failure> {
    let mut shards: BTreeMap<Shard, Vec<ShardFile>> = BTreeMap::new();
    let mut first: Option<(&Path, Report)> = None;
    for path in files {
        let Some(report) = results::report(path, drop)? else {
            continue;
        };
        let file = ShardFile {
            path,
            missing: report.missing().count(),
        };
        shards.entry(report.survey.shard).or_default().push(file);
        let Some((first_path, first_report)) = &first else {
            first = Some((path, report));
            continue;
        };
        if first_report.whole() != report.whole()
            || !first_report.survey.shard.is_beside(report.survey.shard)
        {
            return Err(Failure::Input(format!(
                "{} is of {}, but {} is of {}; merge the shards of one split",
                first_path.display(),
                first_report.survey,
                path.display(),
                report.survey
            )));
        }
    }
    let (_, first) = first.ok_or(Failure::Input("these files hold no results".into()))?;
    let mut faults = Vec::new();
    for shard in first.survey.shard.all() {
        let files = shards.get(&shard).map_or(&[][..], Vec::as_slice);
        faults.extend(shard_fault(shard, files, first.games.count));
    }
    if !faults.is_empty() {
        return Err(Failure::Input(format!(
            "nothing was merged:\n  {}",
            faults.join("\n  ")
        )));
    }
    Ok(first.whole())
}

/// What is wrong with the files of one shard, in a survey of so many games. A shard without games needs no file.
fn shard_fault(shard: Shard, files: &[ShardFile], games: u64) -> Option<String> {
    match files {
        [] if shard.indices(games).next().is_none() => None,
        [] => Some(format!("shard {shard} is missing")),
        [ShardFile { missing: 0, .. }] => None,
        [ShardFile { path, missing }] => Some(format!(
            "shard {shard} in {} is unfinished, with {missing} games to go",
            path.display()
        )),
        _ => {
            let names: Vec<String> = files
                .iter()
                .map(|file| file.path.display().to_string())
                .collect();
            Some(format!(
                "shard {shard} is doubled, in {}",
                names.join(" and ")
            ))
        }
    }
}

/// Writes a shard's records as records of the whole survey, and adds them to its report.
fn copy_records(path: &Path, out: &mut dyn Write, whole: &mut Report) -> io::Result<()> {
    let mut written = Ok(());
    let copied = results::read(path, |mut record| {
        record.survey.shard = Shard::WHOLE;
        if written.is_ok() {
            written = out.write_all(record.to_line().as_bytes());
        }
        whole.add(&record)
    });
    // The file has been read once without fault.
    if copied.is_err() {
        return Err(io::Error::other(format!(
            "{} changed while it was read",
            path.display()
        )));
    }
    written
}
