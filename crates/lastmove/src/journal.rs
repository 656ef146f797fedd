//! Has a certificate checked. A long check reports its progress, and keeps it in the checkpoint if there is one.

use crate::budget::{Pace, Reporter};
use crate::checkpoint::Shelf;
use lastmove_check::journal::{Bundle, Journal};
use lastmove_check::{Certificate, Limits, Rejection, Verified};
use std::sync::Mutex;

struct Log<'a> {
    shelf: Shelf,
    /// As JSON. It is kept with the work, since a section's name may fit another proof too.
    proof: Vec<u8>,
    report: &'a Reporter,
    latest: Mutex<Option<(u64, Vec<Bundle>)>>,
}

impl Journal for Log<'_> {
    fn recall(&self) -> Option<Vec<Bundle>> {
        self.shelf.believe(|(proof, bundles): (Vec<u8>, _)| (proof == self.proof).then_some(bundles))
    }

    fn note(&self, bundles: &[Bundle], done: u64, total: u64) {
        (self.report)(done, Some(total));
        self.shelf.offer([done, 0, 0], false, || (&self.proof, bundles));
        if let (Some(_), Ok(mut latest)) = (&self.shelf.0, self.latest.lock()) {
            *latest = Some((done, bundles.to_vec()));
        }
    }
}

pub fn check(certificate: Certificate, limits: Limits, pace: &Pace) -> Result<Verified, Rejection> {
    let proof = pace.is_saved().then(|| serde_json::to_vec(&certificate.proof).expect("a proof has only string keys"));
    let proof = proof.unwrap_or_default();
    let shelf = pace.shelf(|| format!("check {:08x}", crc32fast::hash(&proof)));
    let log = Log { shelf, proof, report: pace.reporter(), latest: Mutex::new(None) };
    let verdict = lastmove_check::check(certificate, Limits { journal: Some(&log), ..limits });
    if let Ok(Some((done, bundles))) = log.latest.into_inner() {
        log.shelf.offer([done, 0, 0], true, || (&log.proof, bundles));
    }
    verdict
}
