//! Why a certificate is not accepted, and the bounds on the work that one may cause.

use crate::int::Int;
use crate::journal::Journal;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[derive(Clone, Debug, PartialEq)]
pub enum Rejection {
    /// Not a certificate of a format that this version reads.
    Malformed(String),
    /// Well formed, but the proof does not establish the claim.
    Unproved(String),
    /// The induction fails at this position and at no smaller one.
    Induction(Vec<Int>),
    /// The measure does not show that the game ends.
    Measure,
    /// The proof holds, and shows that the claim fails at this position. No smaller one does, unless the claim divides by an
    /// open parameter.
    Refuted(Vec<Int>),
    /// Checking would pass a limit. Nothing is known about the claim.
    Limit(String),
}

impl Rejection {
    /// The cause. Where that is a text, it comes without the words that say what kind of rejection it is.
    pub fn reason(&self) -> String {
        match self {
            Rejection::Malformed(why) | Rejection::Unproved(why) | Rejection::Limit(why) => {
                why.clone()
            }
            other => other.to_string(),
        }
    }

    /// The status with which the checker's program ends.
    pub fn exit_status(&self) -> u8 {
        match self {
            Rejection::Unproved(_)
            | Rejection::Induction(_)
            | Rejection::Measure
            | Rejection::Refuted(_) => 1,
            Rejection::Malformed(_) => 2,
            Rejection::Limit(_) => 3,
        }
    }
}

/// A position of one heap, as the user would type it.
pub fn position_text(state: &[Int]) -> String {
    let coordinates: Vec<String> = state.iter().map(Int::to_string).collect();
    if state.len() == 1 {
        coordinates.concat()
    } else {
        format!("({})", coordinates.join(", "))
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Rejection::Malformed(why) => {
                write!(f, "not a certificate that this version reads: {why}")
            }
            Rejection::Unproved(why) => write!(f, "the proof fails: {why}"),
            Rejection::Induction(state) => {
                write!(
                    f,
                    "the proof fails: its induction breaks at {}",
                    position_text(state)
                )
            }
            Rejection::Measure => write!(
                f,
                "the proof fails: its measure does not show that the game ends"
            ),
            Rejection::Refuted(state) => write!(
                f,
                "the claim is false\ncounter-example: {}",
                position_text(state)
            ),
            Rejection::Limit(why) => write!(f, "not checked: {why}"),
        }
    }
}

pub(crate) fn malformed(why: impl Into<String>) -> Rejection {
    Rejection::Malformed(why.into())
}

pub(crate) fn unproved(why: impl Into<String>) -> Rejection {
    Rejection::Unproved(why.into())
}

/// The rejection of a proof whose theorem is about other games.
pub(crate) fn uncovered() -> Rejection {
    unproved("its theorem does not cover this game")
}

/// Rejects the proof, with `otherwise` as the reason, unless the fact holds.
pub(crate) fn require(fact: bool, otherwise: &str) -> Result<(), Rejection> {
    if fact {
        Ok(())
    } else {
        Err(unproved(otherwise))
    }
}

/// What one check may use, and how its caller stops or follows it.
#[derive(Clone, Copy)]
pub struct Limits<'a> {
    /// A step is about one table look-up.
    pub steps: u64,
    /// In bytes, for each table.
    pub memory: u64,
    pub threads: usize,
    /// Keep a table that the proof could do without, so that [`crate::HeapTheorem`] can answer for each heap.
    pub keep_table: bool,
    /// Asked now and then; `true` abandons the check.
    pub interrupted: &'a (dyn Fn() -> bool + Sync),
    pub journal: Option<&'a dyn Journal>,
}

impl Limits<'_> {
    /// `interrupted` is asked once in so many steps: seldom enough to cost nothing beside them.
    pub const POLL: u64 = 1 << 18;
}

impl Default for Limits<'_> {
    fn default() -> Self {
        Limits {
            steps: 200_000_000_000,
            memory: 4 << 30,
            threads: 1,
            keep_table: false,
            interrupted: &|| false,
            journal: None,
        }
    }
}

/// Whatever the limit, a count that has saturated is beyond it.
const MAX_STEPS: u64 = 1 << 62;
/// The largest size of a game in normal form, in nodes of its tree. A short text can ask for far more.
const MAX_NODES: u64 = 4_000_000;

/// Counts the work done on one certificate.
pub struct Meter<'a> {
    pub limits: Limits<'a>,
    steps: AtomicU64,
    nodes: AtomicU64,
}

impl<'a> Meter<'a> {
    pub fn new(limits: Limits<'a>) -> Meter<'a> {
        Meter {
            limits,
            steps: AtomicU64::new(0),
            nodes: AtomicU64::new(0),
        }
    }

    /// Refuses at once if `steps` more would pass the limit.
    pub fn afford(&self, steps: u64) -> Result<(), Rejection> {
        let most = self.limits.steps.min(MAX_STEPS);
        if self.steps.load(Relaxed).saturating_add(steps) > most {
            return Err(Rejection::Limit(format!(
                "it takes more than {most} steps; --steps raises the limit of a check"
            )));
        }
        Ok(())
    }

    /// Counts `steps` of work, unless they pass the limit. Once they have, it refuses all further work.
    pub fn spend(&self, steps: u64) -> Result<(), Rejection> {
        self.afford(steps)
            .inspect_err(|_| self.steps.store(MAX_STEPS, Relaxed))?;
        let before = self.steps.fetch_add(steps, Relaxed);
        let is_time_to_poll = before / Limits::POLL != (before + steps) / Limits::POLL;
        if is_time_to_poll && (self.limits.interrupted)() {
            return Err(Rejection::Limit("it was interrupted".into()));
        }
        Ok(())
    }

    /// Refuses if the work has been stopped.
    pub(crate) fn require_running(&self) -> Result<(), Rejection> {
        self.spend(Limits::POLL)
    }

    /// Counts nodes that are added to a syntax tree, and refuses once there are too many.
    pub(crate) fn spend_on_nodes(&self, nodes: usize) -> Result<(), Rejection> {
        if self.nodes.fetch_add(nodes as u64, Relaxed) + nodes as u64 > MAX_NODES {
            return Err(Rejection::Limit(
                "the rules hold too many numbers, or too many long ones".into(),
            ));
        }
        Ok(())
    }

    /// `count` as a length, if that many items of `size` bytes fit.
    pub fn room(&self, count: u64, size: usize) -> Result<usize, Rejection> {
        let fits = count.saturating_mul(size as u64) <= self.limits.memory;
        match usize::try_from(count) {
            Ok(length) if fits => Ok(length),
            _ => Err(Rejection::Limit(format!(
                "it takes more than {} bytes of memory",
                self.limits.memory
            ))),
        }
    }
}
