//! The file of a survey's results, and the threads that fill it. The Python package uses this too.

mod syncer;

use crate::output::{self, Destination};
use crate::{Failure, STACK};
use lastmove::Budget;
use lastmove::front::{Record, Report, Survey};
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use syncer::Syncer;

/// More than the longest certificate.
const MAX_LINE: u64 = 70 << 20;
/// Quick games are written together, but none waits for longer than this and the next game.
const PATIENCE: Duration = Duration::from_millis(20);

fn refuse(path: &Path, why: impl Display) -> Failure {
    Failure::Input(format!("{}: {why}", path.display()))
}

/// Visits each record. A last line that a kill cut off is skipped, and its length returned.
pub fn read(
    path: &Path,
    mut visit: impl FnMut(Record) -> Result<(), lastmove::Error>,
) -> Result<u64, Failure> {
    let file: Box<dyn Read> = if output::is_dash(path) {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(|error| refuse(path, error))?)
    };
    let (mut reader, mut bytes) = (
        BufReader::with_capacity(1 << 16, encoding_rs_io::DecodeReaderBytes::new(file)),
        Vec::new(),
    );
    for number in 1u64.. {
        bytes.clear();
        if (&mut reader)
            .take(MAX_LINE)
            .read_until(b'\n', &mut bytes)
            .map_err(|error| refuse(path, error))?
            == 0
        {
            break;
        }
        let line = String::from_utf8_lossy(&bytes);
        if !line.ends_with('\n') && (bytes.len() as u64) < MAX_LINE && Record::is_cut_off(&line) {
            return Ok(bytes.len() as u64);
        }
        if !line.trim().is_empty() {
            Record::parse(&line)
                .and_then(&mut visit)
                .map_err(|error| refuse(path, format!("line {number}: {error}")))?;
        }
    }
    Ok(0)
}

/// `None` if the file has no records.
pub fn report(path: &Path, mut also: impl FnMut(Record)) -> Result<Option<Report>, Failure> {
    let mut report = None;
    read(path, |record| {
        let own = report
            .take()
            .map_or_else(|| Report::new(record.survey.clone()), Ok)?;
        report.insert(own).add(&record).map(|()| also(record))
    })?;
    Ok(report)
}

pub struct Results {
    path: PathBuf,
    file: File,
    /// A stream is only written: it is not read back, locked or synced.
    is_stream: bool,
    syncer: Syncer,
    pub report: Report,
}

impl Results {
    /// Takes a file for this process, and reads what it holds. A family that repeats its games is refused only if
    /// there are no results yet, so that those which exist stay usable.
    pub fn open(target: Destination, survey: Survey) -> Result<Results, Failure> {
        let (mut report, path) = (Report::new(survey)?, target.name);
        if let Some(file) = target.stream
            && (target.is_standard_output || !path.is_file())
        {
            report.games.require_variety()?;
            return Ok(Results {
                path,
                file,
                is_stream: true,
                syncer: Syncer::IDLE,
                report,
            });
        }
        let is_new = !path.exists();
        if is_new {
            report.games.require_variety()?;
        }
        let mut file = output::lock(
            File::options()
                .read(true)
                .append(true)
                .create(true)
                .open(&path),
            &path,
        )
        .map_err(|error| refuse(&path, error))?;
        let mut records = 0u64;
        let cut_off = read(&path, |record| report.add(&record).map(|()| records += 1))?;
        if records == 0 {
            report.games.require_variety()?;
        }
        if report.missing().next().is_some() {
            prepare(&mut file, cut_off).map_err(|error| refuse(&path, error))?;
        }
        if is_new {
            // A crash would lose a synced file whose name is not on the disk. Not every system can sync a folder.
            let _ = File::open(output::folder(&output::followed(&path)))
                .and_then(|folder| folder.sync_all());
        }
        Ok(Results {
            syncer: Syncer::start(&file)?,
            path,
            file,
            is_stream: false,
            report,
        })
    }

    /// Adds records, given with their lines.
    pub fn append(&mut self, records: &[Record], lines: &str) -> Result<(), Failure> {
        records
            .iter()
            .try_for_each(|record| self.report.add(record))?;
        self.file
            .write_all(lines.as_bytes())
            .and_then(|()| self.syncer.request())
            .map_err(|error| self.failed(error))
    }

    /// Waits until all lines are on the disk. None may be added after this.
    pub fn finish(&mut self) -> Result<(), Failure> {
        self.syncer.stop().map_err(|error| self.failed(error))
    }

    fn failed(&self, error: io::Error) -> Failure {
        if error.kind() == io::ErrorKind::BrokenPipe {
            return Failure::Output(error);
        }
        Failure::Stopped(format!(
            "error: cannot write {}: {error}; {}",
            self.path.display(),
            self.way_on()
        ))
    }

    /// What to tell a user whose survey has stopped.
    pub fn way_on(&self) -> &'static str {
        if self.is_stream {
            "to go on, give --output a file with the lines so far"
        } else {
            "the same command goes on from what the file holds"
        }
    }

    /// Works on the missing games. `progress` is told how many are done, of how many.
    pub fn fill(
        &mut self,
        budget: &Budget,
        threads: Option<usize>,
        progress: &(dyn Fn(u64, Option<u64>) + Sync),
    ) -> Result<(), Failure> {
        let (survey, games, budget) = (
            self.report.survey.clone(),
            self.report.games.clone(),
            budget.clone().threads(1),
        );
        let missing: Vec<u32> = self.report.missing().map(|index| index as u32).collect();
        let (queue, failed, sink) = (
            Mutex::new(missing.iter()),
            AtomicBool::new(false),
            Mutex::new((&mut *self, 0, true)),
        );
        let deliver = |records: &mut Vec<Record>| {
            let lines: String = records.iter().map(Record::to_line).collect();
            let (results, done, sound) = &mut *sink.lock().expect("no thread has panicked");
            // After a failed write the file may end inside a line, and nothing may follow that.
            if *sound {
                results
                    .append(records, &lines)
                    .inspect_err(|_| *sound = false)?;
            }
            *done += records.drain(..).count() as u64;
            progress(*done, Some(missing.len() as u64));
            Ok::<_, Failure>(())
        };
        let work = || {
            let (mut records, mut since) = (Vec::new(), Instant::now());
            let next = || {
                queue
                    .lock()
                    .expect("no thread has panicked")
                    .next()
                    .filter(|_| !failed.load(Relaxed))
            };
            let result = std::iter::from_fn(next).try_for_each(|&index| {
                records.push(Record::new(&survey, &games, index.into(), &budget)?);
                if since.elapsed() >= PATIENCE {
                    deliver(&mut records)?;
                    since = Instant::now();
                }
                Ok(())
            });
            deliver(&mut records)
                .and(result)
                .inspect_err(|_| failed.store(true, Relaxed))
        };
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let result = std::thread::scope(|scope| {
            let start = |_| {
                std::thread::Builder::new()
                    .stack_size(STACK)
                    .spawn_scoped(scope, work)
            };
            let all = (0..threads.map_or(cores, |threads| threads.min(cores)))
                .map(start)
                .collect::<io::Result<Vec<_>>>()?;
            all.into_iter().try_for_each(|thread| {
                thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        });
        self.finish().and(result)
    }
}

/// Makes the file end after a whole line.
fn prepare(file: &mut File, cut_off: u64) -> io::Result<()> {
    let (length, mut byte) = (file.metadata()?.len(), [0]);
    if length > 0 {
        file.read_exact(&mut byte)?;
        if byte >= [0xfe] {
            return Err(io::Error::other(
                "lines cannot be added to UTF-16; save it as UTF-8",
            ));
        }
    }
    file.set_len(length - cut_off)?;
    if length > cut_off {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut byte)?;
        if byte != *b"\n" {
            file.write_all(b"\n")?;
        }
    }
    Ok(())
}
