//! Has a certificate checked. A long check reports its progress, and keeps it in the checkpoint if there is one.

use crate::budget::Reporter;
use crate::checkpoint::Section;
use crate::pace::Pace;
use lastmove_check::journal::{Bundle, Journal, Passage};
use lastmove_check::{Certificate, Limits, Rejection};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::sync::Mutex;

/// The journal that the checker is given.
struct Log<'a> {
    section: Section,
    /// As JSON. It is kept with the work, since a section's name may fit another proof too.
    proof: Vec<u8>,
    report: &'a Reporter,
    /// Is kept where there is a checkpoint, to be saved when the check stops.
    latest: Mutex<Option<Note>>,
}

/// How far a check had come, and what it needs to go on from there.
struct Note {
    done: u64,
    state: State,
}

/// A proof has only one kind of state, so which it is need not be stored.
#[derive(Serialize)]
#[serde(untagged)]
enum State {
    Bundles(Vec<Bundle>),
    Passage(Passage),
}

impl Log<'_> {
    fn recall<T: DeserializeOwned>(&self) -> Option<T> {
        self.section
            .believe(|(proof, state): (Vec<u8>, T)| (proof == self.proof).then_some(state))
    }

    fn note(&self, state: impl FnOnce() -> State, done: u64, total: u64) {
        (self.report)(done, Some(total));
        if self.section.0.is_none() {
            return;
        }
        let state = state();
        self.section
            .offer([done, 0, 0], false, || (&self.proof, &state));
        if let Ok(mut latest) = self.latest.lock() {
            *latest = Some(Note { done, state });
        }
    }
}

impl Journal for Log<'_> {
    fn recall_bundles(&self) -> Option<Vec<Bundle>> {
        self.recall()
    }

    fn recall_passage(&self) -> Option<Passage> {
        self.recall()
    }

    fn note_bundles(&self, bundles: &[Bundle], done: u64, total: u64) {
        self.note(|| State::Bundles(bundles.to_vec()), done, total);
    }

    fn note_passage(&self, passage: &dyn Fn() -> Passage, done: u64, total: u64) {
        self.note(|| State::Passage(passage()), done, total);
    }
}

/// Runs one of the checker's entry points, such as [`lastmove_check::check`], with a journal.
pub fn check<T>(
    checker: impl FnOnce(Certificate, Limits) -> Result<T, Rejection>,
    certificate: Certificate,
    limits: Limits,
    pace: &Pace,
) -> Result<T, Rejection> {
    let proof = if pace.is_saved() {
        serde_json::to_vec(&certificate.proof).expect("a proof has only string keys")
    } else {
        Vec::new()
    };
    let section = pace.section(|| format!("check {:08x}", crc32fast::hash(&proof)));
    let log = Log {
        section,
        proof,
        report: pace.reporter(),
        latest: Mutex::new(None),
    };
    let verdict = checker(
        certificate,
        Limits {
            journal: Some(&log),
            ..limits
        },
    );
    if let Ok(Some(Note { done, state })) = log.latest.into_inner() {
        log.section
            .offer([done, 0, 0], true, || (&log.proof, state));
    }
    verdict
}
