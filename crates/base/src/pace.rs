//! Holds running work to its budget.
//!
//! All work counts its *steps*. A piece of work gets a share of the steps that the budget's time is nominally worth, and
//! stops when it has used them. So which method finishes first does not depend on the machine's load. The wall clock only
//! says when the whole call is over.

use crate::budget::{Budget, Clock, Reporter};
use crate::checkpoint::{Checkpoint, Section};
use crate::error::{Error, ErrorKind, Result};
use crate::remedy::Remedy;
use crate::schedule::{self, Allowance};
use bytesize::ByteSize;
use lastmove_check::{Digits, Limits, Meter, Rejection, Space, list};
use lastmove_kernels::Backend;
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use web_time::Instant;

/// What a second is nominally worth. That is about the rate of the checker on a server's core. Other work weighs its steps
/// so that one takes about as long, which is 2 ns.
const STEPS_A_SECOND: f64 = 5e8;
/// The same under [`Clock::Steps`], which serves tests: with less for a second, one that fails gives up sooner.
const COUNTED_STEPS_A_SECOND: f64 = 1e8;
/// Without a deadline, shares are taken of this.
const NOMINAL_TIME: Duration = Duration::from_secs(60);
/// A need of more than these 64 TiB is not worth a figure, or a higher limit.
const MORE_THAN_ANY_COMPUTER: u128 = 1 << 46;
/// The clock is looked at after so many steps, which take a thousand times as long as the look.
const STEPS_A_LOOK: u64 = 1 << 14;
/// What a call of the checker counts as, beside its polls: it has done up to [`Limits::POLL`] steps since the last.
const STEPS_A_CHECK: u64 = 1 << 15;

/// A budget whose clock is running.
#[derive(Clone)]
pub struct Pace<'a> {
    budget: &'a Budget,
    started: Instant,
    /// The steps of the whole call so far. All its paces share them.
    steps: Rc<Cell<u64>>,
    /// When this piece of work must stop.
    limit: Limit,
    /// When the whole call must.
    limit_of_call: Limit,
    pub backend: Backend,
    checkpoint: Option<&'a Arc<Checkpoint>>,
    /// The bytes that callers hold while this work goes on.
    held: u64,
}

/// Work stops at whichever of these comes first. Both count from the start of the call.
#[derive(Clone, Copy, Default)]
struct Limit {
    steps: Option<u64>,
    time: Option<Duration>,
}

/// The vector instructions to use: the best that the CPU has, unless the user names others.
fn backend() -> Result<Backend> {
    let available = Backend::available();
    let wanted = std::env::var("LASTMOVE_SIMD").unwrap_or_default();
    let wanted = wanted.trim();
    if wanted.is_empty() {
        return Ok(available[0]);
    }
    available
        .iter()
        .copied()
        .find(|backend| backend.name().eq_ignore_ascii_case(wanted))
        .ok_or_else(|| {
            let names = list(available.iter().map(|backend| backend.name()), "or");
            Error::input(format!(
                "LASTMOVE_SIMD is {wanted:?}, but this CPU runs only {names}"
            ))
        })
}

fn steps_in(budget: &Budget, time: Duration) -> u64 {
    let rate = if budget.clock == Clock::Wall {
        STEPS_A_SECOND
    } else {
        COUNTED_STEPS_A_SECOND
    };
    (time.as_secs_f64() * rate) as u64
}

/// The time since the call started, when it has done so many steps.
fn elapsed(clock: Clock, started: Instant, steps: u64) -> Duration {
    match clock {
        Clock::Wall => started.elapsed(),
        Clock::Steps => Duration::from_secs_f64(steps as f64 / COUNTED_STEPS_A_SECOND),
    }
}

impl Limit {
    fn is_reached(self, clock: Clock, started: Instant, steps: u64) -> bool {
        self.steps.is_some_and(|last| steps >= last)
            || self
                .time
                .is_some_and(|end| elapsed(clock, started, steps) >= end)
    }
}

impl<'a> Pace<'a> {
    /// Starts the clock.
    pub fn start(budget: &'a Budget) -> Result<Pace<'a>> {
        let limit = Limit {
            steps: None,
            time: budget.time,
        };
        Ok(Pace {
            budget,
            started: Instant::now(),
            steps: Rc::default(),
            limit,
            limit_of_call: limit,
            backend: backend()?,
            checkpoint: budget.checkpoint.as_ref(),
            held: 0,
        })
    }

    /// The pace for a piece of this work.
    pub fn within(&self, allowance: Allowance) -> Pace<'a> {
        let done = self.steps.get();
        let mut limit = self.limit;
        let of_share = allowance
            .share
            .map(|share| (self.steps_to_share() as f64 * share) as u64);
        let at_most = allowance.at_most.map(|time| steps_in(self.budget, time));
        if let Some(steps) = of_share.into_iter().chain(at_most).min() {
            limit.steps = Some(
                done.saturating_add(steps)
                    .min(limit.steps.unwrap_or(u64::MAX)),
            );
        }
        if let Some(time) = allowance.at_least {
            let now = elapsed(self.budget.clock, self.started, done);
            let latest = self
                .limit_of_call
                .time
                .map_or(Duration::MAX, |end| end.saturating_add(schedule::OVERTIME));
            limit.steps = limit
                .steps
                .map(|last| last.max(done.saturating_add(steps_in(self.budget, time))));
            limit.time = limit
                .time
                .map(|end| end.max(now.saturating_add(time)).min(latest));
        }
        Pace {
            limit,
            ..self.clone()
        }
    }

    /// The pace for a piece of work that gets so many steps, whatever the budget's time.
    pub fn within_steps(&self, steps: u64) -> Pace<'a> {
        let last = self
            .steps
            .get()
            .saturating_add(steps)
            .min(self.limit.steps.unwrap_or(u64::MAX));
        Pace {
            limit: Limit {
                steps: Some(last),
                ..self.limit
            },
            ..self.clone()
        }
    }

    /// What is left of this piece's steps. The whole call has no limit in steps, so its shares are of all its time.
    fn steps_to_share(&self) -> u64 {
        match self.limit.steps {
            Some(last) => last.saturating_sub(self.steps.get()),
            None => steps_in(self.budget, self.limit_of_call.time.unwrap_or(NOMINAL_TIME)),
        }
    }

    /// The pace of the whole call again, for work that a share of it has made possible.
    pub fn resumed(&self) -> Pace<'a> {
        Pace {
            limit: self.limit_of_call,
            ..self.clone()
        }
    }

    /// A pace that only cancelling stops. Its steps are taken from nobody's share.
    pub fn untimed(&self) -> Pace<'a> {
        Pace {
            steps: Rc::default(),
            limit: Limit::default(),
            limit_of_call: Limit::default(),
            ..self.clone()
        }
    }

    /// Counts steps without looking at the clock.
    pub fn spend(&self, steps: u64) {
        self.steps.set(self.steps.get().wrapping_add(steps));
    }

    /// Counts steps, and looks at the clock now and then. A step is about one table look-up.
    #[inline]
    pub fn tick(&self, steps: u64) -> Result<()> {
        let before = self.steps.get();
        let after = before.wrapping_add(steps);
        self.steps.set(after);
        if before ^ after < STEPS_A_LOOK {
            Ok(())
        } else {
            self.look()
        }
    }

    /// Looks at the clock after a piece of work that has not counted its steps.
    pub fn check(&self) -> Result<()> {
        self.spend(STEPS_A_LOOK);
        self.look()
    }

    fn look(&self) -> Result<()> {
        if (self.budget.cancelled)() {
            return Err(Error::new(ErrorKind::Cancelled, "interrupted"));
        }
        if self
            .limit
            .is_reached(self.budget.clock, self.started, self.steps.get())
        {
            return Err(Error::new(ErrorKind::Time, "the time ran out").with(Remedy::MoreTime));
        }
        Ok(())
    }

    /// Tells the caller of the progress, and looks at the clock.
    pub fn report(&self, done: u64, total: Option<u64>) -> Result<()> {
        (self.budget.progress)(done, total);
        self.check()
    }

    /// For work that reports from several threads.
    pub fn reporter(&self) -> &'a Reporter {
        &*self.budget.progress
    }

    /// The bytes that this work may take.
    pub fn memory(&self) -> u64 {
        self.budget.memory.saturating_sub(self.held)
    }

    /// A pace for work that must fit beside so many bytes.
    pub fn beside(&self, bytes: u128) -> Pace<'a> {
        Pace {
            held: self
                .held
                .saturating_add(bytes.try_into().unwrap_or(u64::MAX)),
            ..self.clone()
        }
    }

    /// Refuses work that needs more bytes than it may take.
    #[inline]
    pub fn fit(&self, bytes: u128) -> Result<()> {
        let bytes = bytes.saturating_add(self.held.into());
        if bytes <= self.budget.memory.into() {
            return Ok(());
        }
        self.refuse_memory(bytes)
    }

    #[cold]
    fn refuse_memory(&self, bytes: u128) -> Result<()> {
        let in_words = |bytes: u64| ByteSize(bytes).to_string().replace(".0 ", " ");
        let needed = in_words(bytes.try_into().unwrap_or(u64::MAX));
        let allowed = in_words(self.budget.memory);
        if bytes > MORE_THAN_ANY_COMPUTER {
            let message =
                format!("it needs more memory than a computer has, and the limit is {allowed}");
            return Err(Error::new(ErrorKind::Memory, message));
        }
        let message = if needed == allowed {
            format!("it needs a little more memory than the limit of {allowed}")
        } else {
            format!("it needs {needed} of memory, and the limit is {allowed}")
        };
        Err(Error::new(ErrorKind::Memory, message).with(Remedy::MoreMemory))
    }

    /// How many threads may run: no more than there are cores.
    pub fn threads(&self) -> usize {
        if self.budget.threads == Some(1) {
            return 1;
        }
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        cores.min(self.budget.threads.unwrap_or(cores))
    }

    /// The message of an error that becomes part of a result.
    pub fn say(&self, error: &Error) -> String {
        error.said(self.budget.voice)
    }

    /// A remedy in the caller's words.
    pub fn word(&self, remedy: Remedy) -> String {
        (self.budget.voice)(&remedy)
    }

    /// A pace for small work on the side, which the checkpoint need not know of.
    pub fn unsaved(&self) -> Pace<'a> {
        Pace {
            checkpoint: None,
            ..self.clone()
        }
    }

    pub fn is_saved(&self) -> bool {
        self.checkpoint.is_some()
    }

    /// The checkpoint's section of this name.
    pub fn section(&self, name: impl FnOnce() -> String) -> Section {
        Section(
            self.checkpoint
                .map(|checkpoint| (checkpoint.clone(), name())),
        )
    }

    /// Works with the checker's automata, within this pace.
    pub fn in_space<T>(
        &self,
        digits: Digits,
        work: impl FnOnce(&Space) -> std::result::Result<T, Rejection>,
    ) -> Result<T> {
        let result = self.checking(false, |limits| {
            work(&Space::new(digits, &Meter::new(limits))?)
        });
        result.map_err(|rejection| {
            self.check()
                .err()
                .unwrap_or(Error::undecided(rejection.reason()))
        })
    }

    /// Runs the checker within this pace's memory, threads and time. `parallel` says whether threads would pay.
    pub fn checking<T>(&self, parallel: bool, check: impl FnOnce(Limits) -> T) -> T {
        let Pace {
            budget,
            started,
            limit,
            ..
        } = *self;
        let steps = AtomicU64::new(self.steps.get() + STEPS_A_CHECK);
        let interrupted = || {
            let done = steps.fetch_add(Limits::POLL, Relaxed);
            (budget.cancelled)() || limit.is_reached(budget.clock, started, done + Limits::POLL)
        };
        let threads = if parallel { self.threads() } else { 1 };
        let before = self.steps.get();
        let result = check(Limits {
            steps: budget.steps,
            memory: self.memory(),
            threads,
            interrupted: &interrupted,
            ..Limits::default()
        });
        self.spend(steps.into_inner() - before);
        result
    }
}
