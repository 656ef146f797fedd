//! What a caller allows: time, memory and threads, and how it cancels and hears of progress. [`crate::pace`] holds the
//! work to that.

use crate::checkpoint::Checkpoint;
use crate::remedy::{Remedy, Voice};
use lastmove_check::Limits;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// About as long as a person waits for an answer at a prompt.
const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// In bytes. An ordinary computer can spare so much.
const DEFAULT_MEMORY: u64 = 4 << 30;

/// What one call may use. By default that is 10 seconds, 4 GiB and all cores.
///
/// ```
/// # use std::time::Duration;
/// let budget = lastmove::Budget::default().time(Some(Duration::from_secs(60))).threads(1);
/// ```
#[derive(Clone)]
pub struct Budget {
    pub(crate) time: Option<Duration>,
    pub(crate) memory: u64,
    pub(crate) threads: Option<usize>,
    pub(crate) steps: u64,
    pub(crate) checkpoint: Option<Arc<Checkpoint>>,
    pub(crate) cancelled: Arc<dyn Fn() -> bool + Send + Sync>,
    pub(crate) progress: Arc<Reporter>,
    pub(crate) clock: Clock,
    pub(crate) voice: Voice,
}

/// Is told how much is done, and of how much if that is known.
pub type Reporter = dyn Fn(u64, Option<u64>) + Send + Sync;

/// What the deadline is measured by.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Clock {
    Wall,
    Steps,
}

/// A budget whose deadline is counted in steps too, so that even what is out of reach does not depend on the machine.
pub fn with_counted_time(budget: Budget) -> Budget {
    Budget {
        clock: Clock::Steps,
        ..budget
    }
}

/// The same budget with so many times its time.
pub fn with_time_multiplied(budget: &Budget, factor: u32) -> Budget {
    Budget {
        time: budget.time.and_then(|time| time.checked_mul(factor)),
        ..budget.clone()
    }
}

/// A budget whose work goes on from this checkpoint, and is saved there.
pub fn with_checkpoint(budget: Budget, checkpoint: Checkpoint) -> Budget {
    Budget {
        checkpoint: Some(Arc::new(checkpoint)),
        ..budget
    }
}

/// Whether a check within this budget has taken the earlier part of its work from the checkpoint.
pub fn has_believed_checkpoint(budget: &Budget) -> bool {
    budget
        .checkpoint
        .as_ref()
        .is_some_and(|checkpoint| checkpoint.is_believed.load(Relaxed))
}

/// A budget for results that word their remedies as a front end does.
pub fn with_voice(budget: Budget, voice: Voice) -> Budget {
    Budget { voice, ..budget }
}

impl Default for Budget {
    fn default() -> Budget {
        Budget {
            time: Some(DEFAULT_TIME),
            memory: DEFAULT_MEMORY,
            threads: None,
            steps: Limits::default().steps,
            checkpoint: None,
            cancelled: Arc::new(|| false),
            progress: Arc::new(|_, _| ()),
            clock: Clock::Wall,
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
        Budget {
            threads: Some(threads.max(1)),
            ..self
        }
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
        Budget {
            cancelled: Arc::new(cancelled),
            ..self
        }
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
    pub fn on_progress(
        self,
        progress: impl Fn(u64, Option<u64>) + Send + Sync + 'static,
    ) -> Budget {
        Budget {
            progress: Arc::new(progress),
            ..self
        }
    }
}
