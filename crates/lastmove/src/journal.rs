//! Has a certificate checked. A long check reports its progress, and keeps it in the checkpoint if there is one.

use crate::budget::{Pace, Reporter};
use crate::checkpoint::Shelf;
use lastmove_check::journal::{Bundle, Journal};
use lastmove_check::{Certificate, Limits, Rejection, Verified};
use std::sync::Mutex;

struct Log<'a> {
    shelf: Shelf,
    report: &'a Reporter,
    latest: Mutex<Option<(u64, Vec<Bundle>)>>,
}

impl Journal for Log<'_> {
    fn recall(&self) -> Option<Vec<Bundle>> {
        self.shelf.believe()
    }

    fn note(&self, bundles: &[Bundle], done: u64, total: u64) {
        (self.report)(done, Some(total));
        self.shelf.offer([done, 0, 0], false, || bundles);
        if let Ok(mut latest) = self.latest.lock() {
            *latest = Some((done, bundles.to_vec()));
        }
    }
}

pub fn check(certificate: Certificate, limits: Limits, pace: &Pace) -> Result<Verified, Rejection> {
    let shelf = pace.shelf(|| {
        let proof = serde_json::to_vec(&certificate.proof).expect("a proof has only string keys");
        format!("check {} {:08x}", proof.len(), crc32fast::hash(&proof))
    });
    let log = Log { shelf, report: pace.reporter(), latest: Mutex::new(None) };
    let verdict = lastmove_check::check(certificate, Limits { journal: Some(&log), ..limits });
    if let Ok(Some((done, bundles))) = log.latest.into_inner() {
        log.shelf.offer([done, 0, 0], true, || bundles);
    }
    verdict
}
