//! Has a certificate checked. A long check reports its progress, and keeps it in the checkpoint if there is one.

use crate::budget::Reporter;
use crate::checkpoint::Section;
use crate::pace::Pace;
use lastmove_check::journal::{Bundle, Journal};
use lastmove_check::{Certificate, Limits, Rejection};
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
    bundles: Vec<Bundle>,
}

impl Journal for Log<'_> {
    fn recall(&self) -> Option<Vec<Bundle>> {
        self.section
            .believe(|(proof, bundles): (Vec<u8>, _)| (proof == self.proof).then_some(bundles))
    }

    fn note(&self, bundles: &[Bundle], done: u64, total: u64) {
        (self.report)(done, Some(total));
        self.section
            .offer([done, 0, 0], false, || (&self.proof, bundles));
        if self.section.0.is_some()
            && let Ok(mut latest) = self.latest.lock()
        {
            *latest = Some(Note {
                done,
                bundles: bundles.to_vec(),
            });
        }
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
    if let Ok(Some(Note { done, bundles })) = log.latest.into_inner() {
        log.section
            .offer([done, 0, 0], true, || (&log.proof, bundles));
    }
    verdict
}
