//! Ends a run that has left its budget without noticing.
//!
//! The library estimates its memory and looks at the clock wherever it knows that work grows. This thread is for the places
//! that it does not know of. It watches the memory that the process really holds, and whether the work still asks if it
//! should stop.

use crate::{UNCERTAIN, progress, signals};
use lastmove::Budget;
use std::io::{Write, stderr};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

/// A process can fill about 40 MB between two looks.
const LOOK: Duration = Duration::from_millis(20);
/// Work that should have stopped is ended once it has not asked for so many looks, which is five seconds. Counting looks,
/// and not time, spares a process that was suspended.
const SILENT_LOOKS: u32 = 250;
/// Beside the tables and the input: the stack, the program's own pages, and what the allocator keeps.
const SPARE_BYTES: u64 = 32 << 20;

const TOO_MUCH_MEMORY: &str =
    "the work took more memory than it may use; --memory raises the limit";

/// What one piece of work may take.
pub struct Allowed {
    pub time: Option<Duration>,
    pub memory: Option<u64>,
    /// A checkpoint is saved. That takes two more copies of the tables, and it must not be cut short.
    pub is_saving: bool,
}

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Makes the work stop at a signal, an [`interrupt`] or the guard's word, and perhaps show a bar.
///
/// Call this once input has been read: until then Ctrl-C should simply end the program.
pub fn watch(budget: Budget, allowed: Allowed, show_bar: bool) -> Budget {
    signals::catch();
    let guard = Guard::start(allowed);
    let budget = budget
        .cancel_when(move || guard.should_stop() || INTERRUPTED.load(Relaxed) || signals::came());
    if show_bar {
        budget.on_progress(progress::bar("heaps"))
    } else {
        budget
    }
}

/// Stops the watched work, as a signal would.
pub fn interrupt() {
    INTERRUPTED.store(true, Relaxed);
}

/// The work's end of the guard. The watch is over when this is dropped.
pub struct Guard {
    has_asked: AtomicBool,
    is_over_memory: AtomicBool,
}

impl Guard {
    /// Starts the thread that watches the work.
    pub fn start(allowed: Allowed) -> Arc<Guard> {
        let guard = Arc::new(Guard {
            has_asked: false.into(),
            is_over_memory: false.into(),
        });
        let watched = Arc::downgrade(&guard);
        let at_start = resident_bytes();
        // Without the thread the library's own limits still hold, so that is no reason not to start.
        let _ = std::thread::Builder::new().spawn(move || keep_watch(&watched, allowed, at_start));
        guard
    }

    /// Whether the work has taken too much memory. Asking also tells the watch that the work is alive.
    pub fn should_stop(&self) -> bool {
        self.has_asked.store(true, Relaxed);
        self.is_over_memory.load(Relaxed)
    }
}

fn resident_bytes() -> u64 {
    memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem as u64)
}

/// Writes to standard error, in the place of the progress bar.
fn complain(why: &str) {
    progress::clear();
    let _ = writeln!(stderr(), "{why}");
}

/// What the watch makes of one look.
#[derive(Debug, PartialEq)]
enum Verdict {
    GoOn,
    AskToStop,
    End(&'static str),
}

/// What one look sees.
struct Sight {
    /// More than at the start.
    bytes: u64,
    elapsed: Duration,
    has_signal: bool,
    /// Whether the work has asked since the last look.
    has_asked: bool,
}

struct Watch {
    allowed: Allowed,
    silent_looks: u32,
}

impl Watch {
    /// Judges one look, and counts it if the work should have stopped and has not asked.
    fn look(&mut self, sight: &Sight) -> Verdict {
        let Allowed {
            time,
            memory,
            is_saving,
        } = self.allowed;
        let is_due = sight.has_signal || time.is_some_and(|time| sight.elapsed > time);
        self.silent_looks = if is_due && !sight.has_asked {
            self.silent_looks + 1
        } else {
            0
        };
        if self.silent_looks >= SILENT_LOOKS && !is_saving {
            return Verdict::End(if sight.has_signal {
                "interrupted"
            } else {
                "the time ran out; --time raises the limit"
            });
        }
        // The library's estimates are rough, so the work is asked to stop at one and a half times the limit, and ended at twice.
        let memory = memory
            .unwrap_or(u64::MAX)
            .saturating_mul(if is_saving { 3 } else { 1 });
        match sight.bytes.saturating_sub(SPARE_BYTES) {
            bytes if bytes > memory.saturating_mul(2) => Verdict::End(TOO_MUCH_MEMORY),
            bytes if bytes > memory.saturating_add(memory / 2) => Verdict::AskToStop,
            _ => Verdict::GoOn,
        }
    }
}

/// Looks at the process until the guard is dropped, and acts on each verdict.
fn keep_watch(watched: &Weak<Guard>, allowed: Allowed, bytes_at_start: u64) {
    let start = Instant::now();
    let mut watch = Watch {
        allowed,
        silent_looks: 0,
    };
    loop {
        std::thread::sleep(LOOK);
        let Some(guard) = watched.upgrade() else {
            return;
        };
        let sight = Sight {
            bytes: resident_bytes().saturating_sub(bytes_at_start),
            elapsed: start.elapsed(),
            has_signal: signals::came(),
            has_asked: guard.has_asked.swap(false, Relaxed),
        };
        match watch.look(&sight) {
            Verdict::GoOn => {}
            Verdict::AskToStop => {
                let was_asked = guard.is_over_memory.swap(true, Relaxed);
                if !was_asked {
                    complain(TOO_MUCH_MEMORY);
                }
            }
            Verdict::End(why) => {
                if why != TOO_MUCH_MEMORY || !guard.is_over_memory.load(Relaxed) {
                    complain(why);
                }
                std::process::exit(UNCERTAIN.into());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GIB: u64 = 1 << 30;

    /// The verdict after so many equal looks, at work that may take a second and a GiB.
    fn after(looks: u32, is_saving: bool, sight: Sight) -> Verdict {
        let allowed = Allowed {
            time: Some(Duration::from_secs(1)),
            memory: Some(GIB),
            is_saving,
        };
        let mut watch = Watch {
            allowed,
            silent_looks: 0,
        };
        (0..looks).map(|_| watch.look(&sight)).last().unwrap()
    }

    const CALM: Sight = Sight {
        bytes: GIB,
        elapsed: Duration::ZERO,
        has_signal: false,
        has_asked: false,
    };
    const LATE: Sight = Sight {
        elapsed: Duration::from_secs(2),
        ..CALM
    };

    #[test]
    fn only_work_that_is_due_to_stop_and_does_not_ask_is_ended() {
        assert_eq!(after(SILENT_LOOKS, false, CALM), Verdict::GoOn);
        let asking = Sight {
            has_asked: true,
            ..LATE
        };
        assert_eq!(after(SILENT_LOOKS, false, asking), Verdict::GoOn);
        assert_eq!(after(SILENT_LOOKS - 1, false, LATE), Verdict::GoOn);
        assert_eq!(after(SILENT_LOOKS, true, LATE), Verdict::GoOn);
        assert!(
            matches!(after(SILENT_LOOKS, false, LATE), Verdict::End(why) if why.contains("--time"))
        );
        let signalled = Sight {
            has_signal: true,
            ..CALM
        };
        assert_eq!(
            after(SILENT_LOOKS, false, signalled),
            Verdict::End("interrupted")
        );
    }

    #[test]
    fn work_with_too_much_memory_is_asked_to_stop_before_it_is_ended() {
        let holding = |bytes| Sight { bytes, ..CALM };
        assert_eq!(after(1, false, holding(2 * GIB)), Verdict::AskToStop);
        assert_eq!(
            after(1, false, holding(3 * GIB)),
            Verdict::End(TOO_MUCH_MEMORY)
        );
        assert_eq!(after(1, true, holding(3 * GIB)), Verdict::GoOn);
    }

    #[test]
    fn memory_that_nobody_counts_is_noticed() {
        // The other tests of this program take far less than would end it.
        let guard = Guard::start(Allowed {
            time: None,
            memory: Some(GIB / 4),
            is_saving: false,
        });
        let held = std::hint::black_box(vec![1u8; 450 << 20]);
        let start = Instant::now();
        while !guard.should_stop() {
            assert!(
                start.elapsed() < Duration::from_secs(120),
                "{} bytes went unnoticed",
                held.len()
            );
            std::thread::sleep(LOOK);
        }
    }
}
