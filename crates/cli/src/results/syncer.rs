//! Keeps a growing file on the disk, from a thread of its own, so that neither a slow disk holds up the games nor a
//! long game holds up the lines before it.

use std::fs::File;
use std::io;
use std::sync::mpsc::{SyncSender, TrySendError, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// The rest between two syncs.
const PAUSE: Duration = Duration::from_secs(1);

/// `None` once it has stopped.
pub struct Syncer(Option<(SyncSender<()>, JoinHandle<io::Result<()>>)>);

impl Syncer {
    pub const IDLE: Syncer = Syncer(None);

    pub fn start(file: &File) -> io::Result<Syncer> {
        let (file, (requests, requested)) = (file.try_clone()?, sync_channel(1));
        let thread = thread::Builder::new().spawn(move || {
            for () in &requested {
                file.sync_data()?;
                thread::park_timeout(PAUSE);
            }
            Ok(())
        })?;
        Ok(Syncer(Some((requests, thread))))
    }

    /// Asks for a sync soon. The error is that of an earlier one.
    pub fn request(&mut self) -> io::Result<()> {
        match self.0.as_ref().map(|(requests, _)| requests.try_send(())) {
            Some(Err(TrySendError::Disconnected(()))) => self.stop(),
            _ => Ok(()),
        }
    }

    /// Waits for the syncs that were asked for.
    pub fn stop(&mut self) -> io::Result<()> {
        let Some((requests, thread)) = self.0.take() else {
            return Ok(());
        };
        drop(requests);
        // The thread may have a pause to end, and another after the last sync.
        while !thread.is_finished() {
            thread.thread().unpark();
            thread::sleep(Duration::from_millis(1));
        }
        thread
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Drop for Syncer {
    /// The thread's handle shares the file's lock, so it must not outlive the results.
    fn drop(&mut self) {
        let _ = self.stop();
    }
}
