//! Time, memory, threads, cancellation and progress.

use crate::checkpoint::{Checkpoint, Shelf};
use crate::error::{Error, ErrorKind, Result};
use crate::remedy::{Remedy, Voice};
use crate::schedule::{self, Allowance};
use bytesize::ByteSize;
use lastmove_check::{Digits, Limits, Meter, Rejection, Space, list};
use lastmove_kernels::Backend;
use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use web_time::Instant;

/// What one call may use. By default that is 10 seconds, 4 GiB and all cores.
///
/// ```
/// # use std::time::Duration;
/// let budget = lastmove::Budget::default().time(Some(Duration::from_secs(60))).threads(1);
/// ```
#[derive(Clone)]
pub struct Budget {
    time: Option<Duration>,
    memory: u64,
    threads: Option<usize>,
    steps: u64,
    pub(crate) checkpoint: Option<Arc<Checkpoint>>,
    cancelled: Arc<dyn Fn() -> bool + Send + Sync>,
    progress: Arc<Reporter>,
    /// Is told about how many steps have been done since it was last asked, and gives the time.
    clock: Arc<dyn Fn(u64) -> Duration + Send + Sync>,
    voice: Voice,
}

pub(crate) type Reporter = dyn Fn(u64, Option<u64>) + Send + Sync;

static START: LazyLock<Instant> = LazyLock::new(Instant::now);

/// A budget whose clock counts steps of work, so that results do not depend on the machine or its load.
pub fn with_counted_time(budget: Budget) -> Budget {
    const NANOSECONDS_A_STEP: u64 = 10;
    let done = AtomicU64::new(0);
    let clock = move |steps| Duration::from_nanos(NANOSECONDS_A_STEP * (done.fetch_add(steps, Relaxed) + steps));
    Budget { clock: Arc::new(clock), ..budget }
}

/// A budget for results that word their remedies as a front end does.
pub fn with_voice(budget: Budget, voice: Voice) -> Budget {
    Budget { voice, ..budget }
}

impl Default for Budget {
    fn default() -> Budget {
        let time = Some(Duration::from_secs(10));
        Budget {
            time,
            memory: 4 << 30,
            threads: None,
            steps: Limits::default().steps,
            checkpoint: None,
            cancelled: Arc::new(|| false),
            progress: Arc::new(|_, _| ()),
            clock: Arc::new(|_| START.elapsed()),
            voice: Remedy::to_string,
        }
    }
}

impl Budget {
    /// How long to search; `None` is for ever. A period that is found in time is checked even if that takes longer.
    ///
    /// ```
    /// # use lastmove::*;
    /// let no_time = Budget::default().time(Some(std::time::Duration::ZERO));
    /// assert!(!Game::parse("officers")?.solve(None, &no_time)?.is_certain());
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn time(self, time: Option<Duration>) -> Budget {
        Budget { time, ..self }
    }

    /// How many bytes the tables may take.
    ///
    /// ```
    /// # use lastmove::*;
    /// let error = Game::parse("nim")?.table("10^6", None, &Budget::default().memory(1000)).unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::Memory);
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn memory(self, memory: u64) -> Budget {
        Budget { memory, ..self }
    }

    /// How many threads may run.
    ///
    /// ```
    /// # use lastmove::*;
    /// let table = |threads| Game::parse("officers")?.table("10^4", None, &Budget::default().threads(threads));
    /// assert_eq!(table(1)?.entries, table(2)?.entries);
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn threads(self, threads: usize) -> Budget {
        Budget { threads: Some(threads.max(1)), ..self }
    }

    /// How much work the checker may do on one certificate. A step is about one table look-up; the default is 2×10^11.
    ///
    /// ```
    /// # use lastmove::*;
    /// let certificate = Game::parse("kayles")?.prove(Quantity::Values, &Budget::default())?.write(Format::Certificate)?;
    /// assert!(Proof::check(&certificate, &Budget::default().steps(100)).is_err());
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn steps(self, steps: u64) -> Budget {
        Budget { steps, ..self }
    }

    /// A test that is made often, from any thread. Once it is true, the work stops and reports what it knows.
    ///
    /// ```
    /// # use lastmove::*;
    /// let error = Game::parse("officers")?.table("10^7", None, &Budget::default().cancel_when(|| true)).unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::Cancelled);
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn cancel_when(self, cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Budget {
        Budget { cancelled: Arc::new(cancelled), ..self }
    }

    /// Is told how many heaps or positions the current step has done, and how many it will do if that is known.
    ///
    /// ```
    /// # use lastmove::*;
    /// let (sender, reports) = std::sync::mpsc::channel();
    /// let budget = Budget::default().on_progress(move |_done, total| sender.send(total).unwrap());
    /// Game::parse("officers")?.table("999", None, &budget)?;
    /// assert_eq!(reports.recv(), Ok(Some(1000)));
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn on_progress(self, progress: impl Fn(u64, Option<u64>) + Send + Sync + 'static) -> Budget {
        Budget { progress: Arc::new(progress), ..self }
    }

    pub(crate) fn with_time_multiplied(&self, factor: u32) -> Budget {
        Budget { time: self.time.and_then(|time| time.checked_mul(factor)), ..self.clone() }
    }

    pub(crate) fn start(&self) -> Result<Pace<'_>> {
        let available = Backend::available();
        let backend = match std::env::var("LASTMOVE_SIMD").unwrap_or_default().trim() {
            "" => available[0],
            name => *available.iter().find(|backend| backend.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
                let names = list(available.iter().map(|backend| backend.name()), "or");
                Error::input(format!("LASTMOVE_SIMD is {name:?}, but this CPU runs only {names}"))
            })?,
        };
        let deadline = self.time.and_then(|time| (self.clock)(0).checked_add(time));
        Ok(Pace {
            budget: self,
            deadline,
            end: deadline,
            backend,
            checkpoint: self.checkpoint.as_ref(),
            held: 0,
            work: Cell::new(0),
        })
    }
}

/// The clock is looked at after so many steps.
const LOOK: u64 = 1 << 14;

/// A budget whose clock is running.
#[derive(Clone)]
pub(crate) struct Pace<'a> {
    budget: &'a Budget,
    deadline: Option<Duration>,
    /// The deadline of the whole call.
    end: Option<Duration>,
    pub backend: Backend,
    checkpoint: Option<&'a Arc<Checkpoint>>,
    /// The bytes that callers hold while this work goes on.
    held: u64,
    work: Cell<u64>,
}

impl<'a> Pace<'a> {
    pub fn memory(&self) -> u64 {
        self.budget.memory.saturating_sub(self.held)
    }

    /// A pace for work that must fit beside so many bytes.
    pub fn beside(&self, bytes: u128) -> Pace<'a> {
        Pace { held: self.held.saturating_add(bytes.try_into().unwrap_or(u64::MAX)), ..self.clone() }
    }

    pub fn threads(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.budget.threads.map_or_else(cores, |threads| if threads > 1 { threads.min(cores()) } else { 1 })
    }

    /// The pace for a piece of work.
    pub fn within(&self, Allowance { share, at_most, at_least }: Allowance) -> Pace<'a> {
        let now = self.spend(0);
        let left = self.deadline.map_or(Duration::from_secs(60), |end| end.saturating_sub(now));
        let limits = share.map(|share| left.mul_f64(share)).into_iter().chain(at_most);
        let mut deadline = limits.filter_map(|time| now.checked_add(time)).chain(self.deadline).min();
        if let Some(time) = at_least {
            let latest = self.end.map_or(Duration::MAX, |end| end.saturating_add(schedule::OVERTIME));
            deadline = deadline.map(|deadline| deadline.max(now + time).min(latest));
        }
        Pace { deadline, ..self.clone() }
    }

    /// Tells the clock of work that is done in large pieces, and returns the time.
    pub fn spend(&self, steps: u64) -> Duration {
        (self.budget.clock)(steps)
    }

    /// For an error that becomes part of a result.
    pub fn say(&self, error: &Error) -> String {
        error.said(self.budget.voice)
    }

    pub fn word(&self, remedy: Remedy) -> String {
        (self.budget.voice)(&remedy)
    }

    /// The pace of the whole call again, for work that a share of it has made possible.
    pub fn resumed(&self) -> Pace<'a> {
        Pace { deadline: self.end, ..self.clone() }
    }

    pub fn untimed(&self) -> Pace<'a> {
        Pace { deadline: None, end: None, ..self.clone() }
    }

    /// A pace for small work on the side, which the checkpoint need not know of.
    pub fn unsaved(&self) -> Pace<'a> {
        Pace { checkpoint: None, ..self.clone() }
    }

    pub fn is_saved(&self) -> bool {
        self.checkpoint.is_some()
    }

    pub fn shelf(&self, name: impl FnOnce() -> String) -> Shelf {
        Shelf(self.checkpoint.map(|checkpoint| (checkpoint.clone(), name())))
    }

    pub fn check(&self) -> Result<()> {
        self.check_after(LOOK)
    }

    fn check_after(&self, steps: u64) -> Result<()> {
        if (self.budget.cancelled)() {
            return Err(Error::new(ErrorKind::Cancelled, "interrupted"));
        }
        if self.deadline.is_some_and(|deadline| self.spend(steps) >= deadline) {
            return Err(Error::new(ErrorKind::Time, "the time ran out").with(Remedy::MoreTime));
        }
        Ok(())
    }

    /// Counts small steps, and looks at the clock now and then.
    #[inline]
    pub fn tick(&self, steps: u64) -> Result<()> {
        let work = self.work.get() + steps;
        self.work.set(work % LOOK);
        if work < LOOK { Ok(()) } else { self.check_after(work) }
    }

    pub fn report(&self, done: u64, total: Option<u64>) -> Result<()> {
        (self.budget.progress)(done, total);
        self.check()
    }

    /// For work that reports from several threads.
    pub fn reporter(&self) -> &'a Reporter {
        &*self.budget.progress
    }

    pub fn fit(&self, bytes: u128) -> Result<()> {
        let bytes = bytes.saturating_add(self.held.into());
        if bytes <= self.budget.memory.into() {
            return Ok(());
        }
        let [needed, allowed] = [bytes.try_into().unwrap_or(u64::MAX), self.budget.memory]
            .map(|bytes| ByteSize(bytes).to_string().replace(".0 ", " "));
        Err(Error::new(ErrorKind::Memory, format!("it needs {needed}, and may use {allowed}")).with(Remedy::MoreMemory))
    }

    /// Works with the checker's automata, within this pace.
    pub fn in_space<T>(
        &self,
        digits: Digits,
        work: impl FnOnce(&Space) -> std::result::Result<T, Rejection>,
    ) -> Result<T> {
        self.checking(false, |limits| work(&Space::new(digits, &Meter::new(limits))?)).map_err(|rejection| {
            match rejection {
                Rejection::Unproved(why) | Rejection::Limit(why) => self.check().err().unwrap_or(Error::undecided(why)),
                other => Error::undecided(other.to_string()),
            }
        })
    }

    /// Runs the checker within this pace's memory, threads and time. `parallel` says whether threads would pay.
    pub fn checking<T>(&self, parallel: bool, check: impl FnOnce(Limits) -> T) -> T {
        let (Budget { cancelled, clock, .. }, deadline) = (self.budget, self.deadline);
        let interrupted = || cancelled() || deadline.is_some_and(|deadline| clock(Limits::POLL) >= deadline);
        let threads = if parallel { self.threads() } else { 1 };
        check(Limits {
            steps: self.budget.steps,
            memory: self.memory(),
            threads,
            interrupted: &interrupted,
            ..Limits::default()
        })
    }
}
