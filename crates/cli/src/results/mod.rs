//! The file of a survey's results, and the threads that fill it. The Python package uses this too.
//!
//! The file has a line of JSON for each game, in the order in which they were finished. Lines are only appended, so a run
//! that is killed leaves at worst a last line that is cut off. The next run drops that, and does the games that are missing.

mod syncer;

use crate::output::{self, Destination};
use crate::{Failure, STACK};
use lastmove::Budget;
use lastmove::front::{Games, Record, Report, Survey};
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
    let mut reader =
        BufReader::with_capacity(1 << 16, encoding_rs_io::DecodeReaderBytes::new(file));
    let mut bytes = Vec::new();
    for number in 1u64.. {
        bytes.clear();
        let read = (&mut reader).take(MAX_LINE).read_until(b'\n', &mut bytes);
        if read.map_err(|error| refuse(path, error))? == 0 {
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

/// The report on a file, or `None` if it has no records. Each record is `also` handed to the caller.
pub fn report(path: &Path, mut also: impl FnMut(Record)) -> Result<Option<Report>, Failure> {
    let mut report = None;
    read(path, |record| {
        let report = match &mut report {
            Some(report) => report,
            None => report.insert(Report::new(record.survey.clone())?),
        };
        report.add(&record)?;
        also(record);
        Ok(())
    })?;
    Ok(report)
}

/// A file of results that is open for appending, and the report on what it holds.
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
        let mut report = Report::new(survey)?;
        let path = target.name;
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
        let opened = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(&path);
        let mut file = output::lock(opened, &path).map_err(|error| refuse(&path, error))?;
        let mut is_empty = true;
        let cut_off = read(&path, |record| {
            is_empty = false;
            report.add(&record)
        })?;
        if is_empty {
            report.games.require_variety()?;
        }
        if report.missing().next().is_some() {
            prepare_to_append(&mut file, cut_off).map_err(|error| refuse(&path, error))?;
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
        for record in records {
            self.report.add(record)?;
        }
        self.file
            .write_all(lines.as_bytes())
            .and_then(|()| self.syncer.request())
            .map_err(|error| self.failed(error))
    }

    /// Waits until all lines are on the disk. None may be added after this.
    pub fn finish(&mut self) -> Result<(), Failure> {
        self.syncer.stop().map_err(|error| self.failed(error))
    }

    /// The failure for a write or a sync that went wrong.
    fn failed(&self, error: io::Error) -> Failure {
        if error.kind() == io::ErrorKind::BrokenPipe {
            return Failure::Output(error);
        }
        Failure::Stopped(format!(
            "error: cannot write {}: {error}; {}",
            self.path.display(),
            self.how_to_go_on()
        ))
    }

    /// What to tell a user whose survey has stopped.
    pub fn how_to_go_on(&self) -> &'static str {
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
        let missing: Vec<u32> = self.report.missing().map(|index| index as u32).collect();
        let workers = Workers {
            survey: self.report.survey.clone(),
            games: self.report.games.clone(),
            budget: budget.clone().threads(1),
            queue: Mutex::new(missing.iter()),
            total: missing.len() as u64,
            has_failed: AtomicBool::new(false),
            sink: Mutex::new(Sink {
                results: self,
                done: 0,
                is_broken: false,
            }),
            progress,
        };
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let result = workers.run(threads.map_or(cores, |threads| threads.min(cores)));
        self.finish().and(result)
    }
}

/// What the threads that fill a file share.
struct Workers<'a> {
    survey: Survey,
    games: Games,
    /// For each game.
    budget: Budget,
    /// The indices of the games that no thread has taken yet.
    queue: Mutex<std::slice::Iter<'a, u32>>,
    total: u64,
    /// Once a thread has failed, the others take no more games.
    has_failed: AtomicBool,
    sink: Mutex<Sink<'a>>,
    progress: &'a (dyn Fn(u64, Option<u64>) + Sync),
}

/// Where the threads put their records, one at a time.
struct Sink<'a> {
    results: &'a mut Results,
    done: u64,
    /// After a failed write the file may end inside a line, and nothing may follow that.
    is_broken: bool,
}

impl Workers<'_> {
    /// Works through the queue on so many threads, and waits for them all.
    fn run(&self, count: usize) -> Result<(), Failure> {
        std::thread::scope(|scope| {
            let mut threads = Vec::new();
            for _ in 0..count {
                let builder = std::thread::Builder::new().stack_size(STACK);
                threads.push(builder.spawn_scoped(scope, || self.work())?);
            }
            for thread in threads {
                thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            }
            Ok(())
        })
    }

    /// The work of one thread. The games that it has finished are delivered even if a later one fails.
    fn work(&self) -> Result<(), Failure> {
        let mut records = Vec::new();
        let solved = self.solve_games(&mut records);
        let result = self.deliver(&mut records).and(solved);
        if result.is_err() {
            self.has_failed.store(true, Relaxed);
        }
        result
    }

    /// Solves games from the queue, and delivers them from time to time. The last ones are left in `records`.
    fn solve_games(&self, records: &mut Vec<Record>) -> Result<(), Failure> {
        let mut last_delivery = Instant::now();
        while let Some(index) = self.next_game() {
            records.push(Record::new(
                &self.survey,
                &self.games,
                index.into(),
                &self.budget,
            )?);
            if last_delivery.elapsed() >= PATIENCE {
                self.deliver(records)?;
                last_delivery = Instant::now();
            }
        }
        Ok(())
    }

    fn next_game(&self) -> Option<u32> {
        if self.has_failed.load(Relaxed) {
            return None;
        }
        self.queue
            .lock()
            .expect("no thread has panicked")
            .next()
            .copied()
    }

    /// Moves the records into the file, and tells of the progress.
    fn deliver(&self, records: &mut Vec<Record>) -> Result<(), Failure> {
        let lines: String = records.iter().map(Record::to_line).collect();
        let mut sink = self.sink.lock().expect("no thread has panicked");
        if !sink.is_broken
            && let Err(failure) = sink.results.append(records, &lines)
        {
            sink.is_broken = true;
            return Err(failure);
        }
        sink.done += records.len() as u64;
        records.clear();
        (self.progress)(sink.done, Some(self.total));
        Ok(())
    }
}

/// Makes the file end after a whole line, by dropping the last `cut_off` bytes or adding a line break. Refuses UTF-16.
fn prepare_to_append(file: &mut File, cut_off: u64) -> io::Result<()> {
    let length = file.metadata()?.len();
    let mut byte = [0];
    if length > 0 {
        file.read_exact(&mut byte)?;
        // Both byte-order marks of UTF-16 start so, and no UTF-8 does.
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
